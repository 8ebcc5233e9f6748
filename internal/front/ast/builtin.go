package ast

// A Builtin is an operation that has no C function behind it. The __builtin_
// forms of library functions are not here: they are Calls of a declaration
// marked Library. Those that always have a constant value never reach the tree.
type Builtin uint16

// The builtins, with their checked arguments. The result has the node's type.
const (
	BuiltinNone Builtin = iota

	BuiltinExpect                // (long x, long likely) x
	BuiltinExpectWithProbability // (long x, long likely, IntConst probability in millionths) x
	BuiltinUnreachable           // ()
	BuiltinTrap                  // ()
	BuiltinAssumeAligned         // (void *p, size_t align, size_t offset) p
	BuiltinPrefetch              // (void *p, IntConst write, IntConst locality)
	BuiltinClearCache            // (void *begin, void *end)
	// BuiltinConstantP (x) is whether x, which is not evaluated and has no
	// effects, is constant. It was not when checked; inlining may change that.
	BuiltinConstantP
	// BuiltinObjectSize (void *p, IntConst kind) is the bytes left in the object,
	// when the checker could not tell; p is not evaluated and has no effects.
	// Unknown is -1 for kinds 0 and 1, and 0 for kinds 2 and 3.
	BuiltinObjectSize
	BuiltinDynamicObjectSize

	BuiltinAlloca        // (size_t size, IntConst alignment in bytes)
	BuiltinFrameAddress  // (IntConst level)
	BuiltinReturnAddress // (IntConst level)
	BuiltinThreadPointer // ()
	BuiltinSetjmp        // (void *buffer of five words) int
	BuiltinLongjmp       // (void *buffer)

	// Each list is the address of a va_list's storage.
	BuiltinVaStart // (list)
	BuiltinVaEnd   // (list)
	BuiltinVaCopy  // (to, from)
	BuiltinVaArg   // (list) the next argument, of any complete object type
	// BuiltinVaArgPack () appears only as the last argument of a Call, and stands
	// for the variadic arguments of the always-inlined function around it.
	BuiltinVaArgPack
	BuiltinVaArgPackLen // () int

	// These take one integer of 32, 64 or 128 bits, and give an int.
	BuiltinClz // undefined for zero
	BuiltinCtz // undefined for zero
	BuiltinClrsb
	BuiltinFfs
	BuiltinPopcount
	BuiltinParity
	BuiltinBswap // (x) of 16 to 128 bits
	BuiltinAbs   // (x) of a signed integer type

	// These take (a, b, r), store the exact result wrapped to *r, and give
	// whether that changed it, as a bool. The integer types of a, b and *r may
	// all differ. In the _p forms r is an integer, not a pointer: it is evaluated,
	// only its type matters, and nothing is stored.
	BuiltinAddOverflow
	BuiltinSubOverflow
	BuiltinMulOverflow

	// The operands of these have one real floating type.
	BuiltinFabs     // (x)
	BuiltinCopysign // (x, sign)
	BuiltinSignbit  // (x) int, 0 or 1
	BuiltinIsNaN
	BuiltinIsInf
	BuiltinIsInfSign // (x) int: -1, 0 or 1
	BuiltinIsFinite
	BuiltinIsNormal
	BuiltinFpclassify // (int nan, int infinite, int normal, int subnormal, int zero, x)
	BuiltinIsGreater  // (x, y) int; this and the next five raise no exception
	BuiltinIsGreaterEqual
	BuiltinIsLess
	BuiltinIsLessEqual
	BuiltinIsLessGreater
	BuiltinIsUnordered
	BuiltinComplex // (re, im), which may also be integers

	// The atomic builtins stand for the __atomic and __sync families. p points to
	// a T of 1, 2, 4, 8 or 16 bytes: an integer, bool or pointer. Each v is a T,
	// and is never scaled. An order is an int with the value of an __ATOMIC_
	// macro, often but not always an IntConst.
	BuiltinAtomicLoad            // (p, order) T
	BuiltinAtomicStore           // (p, v, order)
	BuiltinAtomicExchange        // (p, v, order) the old value
	BuiltinAtomicCompareExchange // (p, T *expected, v, bool weak, order, failure order) bool
	BuiltinSyncBoolCompareSwap   // (p, T old, v) bool; sequentially consistent
	BuiltinSyncValCompareSwap    // (p, T old, v) the old value; likewise
	BuiltinAtomicFetchAdd        // (p, v, order) the old value
	BuiltinAtomicFetchSub
	BuiltinAtomicFetchAnd
	BuiltinAtomicFetchOr
	BuiltinAtomicFetchXor
	BuiltinAtomicFetchNand
	BuiltinAtomicAddFetch // (p, v, order) the new value
	BuiltinAtomicSubFetch
	BuiltinAtomicAndFetch
	BuiltinAtomicOrFetch
	BuiltinAtomicXorFetch
	BuiltinAtomicNandFetch
	BuiltinAtomicThreadFence // (order)
	BuiltinAtomicSignalFence // (order)

	// BuiltinShuffle (a, mask) or (a, b, mask) picks lanes of the concatenated
	// vectors by an integer vector, modulo their number.
	BuiltinShuffle
	// BuiltinShuffleVector (a, b, IntConst...) does so by constants; -1 is any lane.
	BuiltinShuffleVector
	// BuiltinConvertVector (a) converts each lane.
	BuiltinConvertVector

	NumBuiltins
)

// The memory orders, as the __ATOMIC_ macros number them.
const (
	OrderRelaxed = iota
	OrderConsume
	OrderAcquire
	OrderRelease
	OrderAcqRel
	OrderSeqCst
)
