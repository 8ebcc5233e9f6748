package ir

// An Op is an operation. Unless its comment says otherwise, its operands and
// result share one type, and on vectors it works lane by lane.
type Op uint8

// The operations. Their order groups them for the range tests below.
const (
	Invalid Op = iota // no value, or one that was removed
	forward           // replaced by its operand

	Const     // a scalar of up to 64 bits; floats as their bits; true is -1
	WideConst // any other constant of up to 128 bits
	Poison    // where it must have a value, passes choose zero
	Param     // aux is the index
	Addr      // the address of a symbol; of this thread's copy if it is thread-local
	SlotAddr  // the address of a stack slot

	Add
	Sub
	Mul
	SMulHi // the upper half of the full product
	UMulHi
	SDiv
	UDiv
	SRem
	URem
	And
	Or
	Xor
	Shl
	LShr
	AShr
	RotL // the count is taken modulo the width
	SMin
	SMax
	UMin
	UMax

	Neg
	Not
	Abs
	Clz // poison for zero
	Ctz // poison for zero
	Popcount
	ByteSwap

	// Comparisons take integers or pointers and yield Bool. On vectors they
	// yield integer lanes of the same width, all ones or all zeros.

	Eq
	Ne
	SLt
	SGe
	SGt
	SLe
	ULt
	UGe
	UGt
	ULe
	FEq
	FNe // true if either is NaN, unlike the others
	FLt
	FLe
	FUnordered

	// These yield Bool: whether the exact result would not fit.

	SAddOverflows
	UAddOverflows
	SSubOverflows
	SMulOverflows
	UMulOverflows

	FAdd
	FSub
	FMul
	FDiv
	FCopySign
	FNeg
	FAbs
	FSqrt // never sets errno

	Trunc // never to Bool
	ZExt
	SExt
	FConvert // between float types
	SToF
	UToF
	FToS
	FToU
	Bitcast  // between types of one size, neither a pointer
	PtrToInt // to I64
	IntToPtr // from I64

	PtrAdd // pointer, I64 byte offset
	Select // Bool, value if true, value if false
	Freeze
	Proj // result aux of a tuple; follows it directly, or opens a successor of AsmGoto

	Splat   // a scalar in every lane
	Extract // lane aux of a vector
	Insert  // a vector, with a scalar put into lane aux
	Shuffle // lanes of two vectors, chosen by Func.Lanes

	IsConstant // Bool: whether the operand became a constant; false at the latest before selection
	ObjectSize // I64: bytes from a pointer to the end of its object; aux is __builtin_object_size's mode

	FrameAddress  // of the frame aux levels up
	ReturnAddress // likewise

	Load     // address; see Func.Access
	Store    // address, value
	Copy     // destination, source, I64 size; the two are disjoint or identical
	Move     // like Copy, but they may overlap
	Fill     // destination, I8 byte, I64 size
	Atomic   // address, operand; applies AtomicOp aux and yields the old value
	CmpXchg  // address, expected, desired; yields the old value
	Fence    // orders memory; with Relaxed ordering, only against the compiler
	Prefetch // address; aux is locality | forWrite<<2

	LifeStart    // a SlotAddr, whose contents become arbitrary
	LifeEnd      // a SlotAddr, which is dead until its next LifeStart
	Alloca       // I64 size; yields stack memory aligned to aux bytes
	StackSave    // yields a pointer for StackRestore
	StackRestore // frees what Alloca gave since that StackSave
	VaStart      // the address of a va_list
	VaArg        // a va_list's address, scratch memory; yields the next argument's address
	VaPack       // I32: if aux is 0, a last argument that stands for this function's variadic ones; if 1, their count
	Trap

	Phi    // one operand for each predecessor, in their order
	Vector // one scalar for each lane
	Call   // callee, arguments; see Func.Signature
	Asm    // see Func.Assembly

	AsmGoto      // successor 0 if it falls through, then one for each label
	Ret          // the results
	Jump         // to successor 0
	Branch       // Bool; to successor 0 if true, else 1
	Switch       // an integer of up to 64 bits; see Func.Cases; successor 0 is the default
	IndirectJump // the address of a Label, whose block is a successor
	Unreachable

	NumOps
)

// An AtomicOp is what an Atomic instruction does to memory.
type AtomicOp uint32

// The atomic operations.
const (
	AtomicSwap AtomicOp = iota
	AtomicAdd
	AtomicSub
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicNand
)

// IsFloating reports whether values of op are interned and belong to no block.
func (op Op) IsFloating() bool { return Const <= op && op <= SlotAddr }

// IsIntCompare reports whether op compares integers or pointers.
func (op Op) IsIntCompare() bool { return Eq <= op && op <= ULe }

// IsCompare reports whether op is any comparison.
func (op Op) IsCompare() bool { return Eq <= op && op <= FUnordered }

// IsConversion reports whether op changes its one operand's type.
func (op Op) IsConversion() bool { return Trunc <= op && op <= IntToPtr }

// IsDivision reports whether op is an integer division or remainder.
func (op Op) IsDivision() bool { return SDiv <= op && op <= URem }

// IsPure reports whether op computes its result from its operands, aux and
// detail alone, so that two equal instructions give equal results.
func (op Op) IsPure() bool { return Add <= op && op <= ObjectSize || op == Vector }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= AsmGoto }

// IsVariadic reports whether op takes any number of operands.
func (op Op) IsVariadic() bool { return Phi <= op && op <= Ret }

// IsCommutative reports whether op's two operands may change places.
func (op Op) IsCommutative() bool { return opTable[op].traits&commutes != 0 }

// Arity returns the number of operands of an op that is not variadic.
func (op Op) Arity() int { return int(opTable[op].arity) }

// Negated returns the integer comparison that holds when op does not.
func (op Op) Negated() Op { return Eq + ((op - Eq) ^ 1) }

// Swapped returns the integer comparison that holds with the operands exchanged.
func (op Op) Swapped() Op {
	switch op {
	case SLt, SGe, ULt, UGe:
		return op + 2
	case SGt, SLe, UGt, ULe:
		return op - 2
	}
	return op
}

func (op Op) String() string { return opTable[op].name }

// OpNamed returns the operation that the text form calls name, or Invalid.
func OpNamed(name string) Op {
	for op := Const; op < NumOps; op++ {
		if opTable[op].name == name {
			return op
		}
	}
	return Invalid
}

type opTraits uint8

const (
	commutes  opTraits = 1 << iota
	hasAux             // aux is a plain number
	hasDetail          // aux indexes Func.details
	accesses           // flags hold an alignment, volatility and an ordering
	writes             // always counts as writing memory
)

type opInfo struct {
	name   string
	arity  uint8
	traits opTraits
}

// opTable has 256 rows so that indexing it needs no bounds check.
var opTable = [256]opInfo{
	Invalid: {"invalid", 0, 0},
	forward: {"forward", 1, 0},

	Const:     {"const", 0, 0},
	WideConst: {"wideconst", 0, 0},
	Poison:    {"poison", 0, 0},
	Param:     {"param", 0, hasAux},
	Addr:      {"addr", 0, hasDetail},
	SlotAddr:  {"slotaddr", 0, hasAux},

	Add:    {"add", 2, commutes},
	Sub:    {"sub", 2, 0},
	Mul:    {"mul", 2, commutes},
	SMulHi: {"smulhi", 2, commutes},
	UMulHi: {"umulhi", 2, commutes},
	SDiv:   {"sdiv", 2, 0},
	UDiv:   {"udiv", 2, 0},
	SRem:   {"srem", 2, 0},
	URem:   {"urem", 2, 0},
	And:    {"and", 2, commutes},
	Or:     {"or", 2, commutes},
	Xor:    {"xor", 2, commutes},
	Shl:    {"shl", 2, 0},
	LShr:   {"lshr", 2, 0},
	AShr:   {"ashr", 2, 0},
	RotL:   {"rotl", 2, 0},
	SMin:   {"smin", 2, commutes},
	SMax:   {"smax", 2, commutes},
	UMin:   {"umin", 2, commutes},
	UMax:   {"umax", 2, commutes},

	Neg:      {"neg", 1, 0},
	Not:      {"not", 1, 0},
	Abs:      {"abs", 1, 0},
	Clz:      {"clz", 1, 0},
	Ctz:      {"ctz", 1, 0},
	Popcount: {"popcount", 1, 0},
	ByteSwap: {"byteswap", 1, 0},

	Eq:         {"eq", 2, commutes},
	Ne:         {"ne", 2, commutes},
	SLt:        {"slt", 2, 0},
	SGe:        {"sge", 2, 0},
	SGt:        {"sgt", 2, 0},
	SLe:        {"sle", 2, 0},
	ULt:        {"ult", 2, 0},
	UGe:        {"uge", 2, 0},
	UGt:        {"ugt", 2, 0},
	ULe:        {"ule", 2, 0},
	FEq:        {"feq", 2, commutes},
	FNe:        {"fne", 2, commutes},
	FLt:        {"flt", 2, 0},
	FLe:        {"fle", 2, 0},
	FUnordered: {"funordered", 2, commutes},

	SAddOverflows: {"saddoverflows", 2, commutes},
	UAddOverflows: {"uaddoverflows", 2, commutes},
	SSubOverflows: {"ssuboverflows", 2, 0},
	SMulOverflows: {"smuloverflows", 2, commutes},
	UMulOverflows: {"umuloverflows", 2, commutes},

	FAdd:      {"fadd", 2, commutes},
	FSub:      {"fsub", 2, 0},
	FMul:      {"fmul", 2, commutes},
	FDiv:      {"fdiv", 2, 0},
	FCopySign: {"fcopysign", 2, 0},

	FNeg:  {"fneg", 1, 0},
	FAbs:  {"fabs", 1, 0},
	FSqrt: {"fsqrt", 1, 0},

	Trunc:    {"trunc", 1, 0},
	ZExt:     {"zext", 1, 0},
	SExt:     {"sext", 1, 0},
	FConvert: {"fconvert", 1, 0},
	SToF:     {"stof", 1, 0},
	UToF:     {"utof", 1, 0},
	FToS:     {"ftos", 1, 0},
	FToU:     {"ftou", 1, 0},
	Bitcast:  {"bitcast", 1, 0},
	PtrToInt: {"ptrtoint", 1, 0},
	IntToPtr: {"inttoptr", 1, 0},

	PtrAdd: {"ptradd", 2, 0},
	Select: {"select", 3, 0},
	Freeze: {"freeze", 1, 0},
	Proj:   {"proj", 1, hasAux},

	Splat:   {"splat", 1, 0},
	Extract: {"extract", 1, hasAux},
	Insert:  {"insert", 2, hasAux},
	Shuffle: {"shuffle", 2, hasDetail},

	IsConstant:    {"isconstant", 1, 0},
	ObjectSize:    {"objectsize", 1, hasAux},
	FrameAddress:  {"frameaddress", 0, hasAux},
	ReturnAddress: {"returnaddress", 0, hasAux},

	Load:     {"load", 1, accesses},
	Store:    {"store", 2, accesses | writes},
	Copy:     {"copy", 3, accesses | writes},
	Move:     {"move", 3, accesses | writes},
	Fill:     {"fill", 3, accesses | writes},
	Atomic:   {"atomic", 2, accesses | writes | hasAux},
	CmpXchg:  {"cmpxchg", 3, accesses | writes},
	Fence:    {"fence", 0, accesses | writes},
	Prefetch: {"prefetch", 1, hasAux},

	LifeStart:    {"lifestart", 1, writes},
	LifeEnd:      {"lifeend", 1, writes},
	Alloca:       {"alloca", 1, hasAux | writes},
	StackSave:    {"stacksave", 0, writes},
	StackRestore: {"stackrestore", 1, writes},
	VaStart:      {"vastart", 1, writes},
	VaArg:        {"vaarg", 2, hasDetail | writes},
	VaPack:       {"vapack", 0, hasAux},
	Trap:         {"trap", 0, writes},

	Phi:    {"phi", 0, 0},
	Vector: {"vector", 0, 0},
	Call:   {"call", 0, hasDetail},
	Asm:    {"asm", 0, hasDetail},

	AsmGoto:      {"asmgoto", 0, hasDetail},
	Ret:          {"ret", 0, 0},
	Jump:         {"jump", 0, 0},
	Branch:       {"branch", 1, 0},
	Switch:       {"switch", 1, hasDetail},
	IndirectJump: {"indirectjump", 1, 0},
	Unreachable:  {"unreachable", 0, 0},
}
