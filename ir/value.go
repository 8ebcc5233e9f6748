package ir

// A Value names an instruction and its result. Zero means none.
type Value uint32

// An inst is 40 bytes and holds no pointers; a test pins both facts.
type inst struct {
	op    Op
	typ   Type
	flags Flags
	// A variadic op keeps a span of Func.operands here, a constant its bits,
	// and a Load or Store its tag in the last word.
	args       [3]Value
	aux        uint32 // meaning depends on op
	block      Block
	prev, next Value
	loc        Loc
}

func (in *inst) span() span { return span{uint32(in.args[0]), uint32(in.args[1]), uint32(in.args[2])} }

func (in *inst) setSpan(s span) { in.args = [3]Value{Value(s.start), Value(s.len), Value(s.cap)} }

// NumValues returns a bound on f's values: the size for a table indexed by them.
func (f *Func) NumValues() int { return len(f.insts) }

// Op returns the operation that computes v.
func (f *Func) Op(v Value) Op { return f.insts[v].op }

// Type returns the type of v.
func (f *Func) Type(v Value) Type { return f.insts[v].typ }

// Flags returns the flags of v.
func (f *Func) Flags(v Value) Flags { return f.insts[v].flags }

// Aux returns the number that v's operation carries: see each Op.
func (f *Func) Aux(v Value) uint32 { return f.insts[v].aux }

// Loc returns where v came from.
func (f *Func) Loc(v Value) Loc { return f.insts[v].loc }

// Block returns the block that holds v, or zero if v floats or was removed.
func (f *Func) Block(v Value) Block { return f.insts[v].block }

// NoSignedWrap reports whether arithmetic v promises no signed overflow.
func (f *Func) NoSignedWrap(v Value) bool { return f.insts[v].flags&NoSignedWrap != 0 }

// NoUnsignedWrap reports whether arithmetic v promises no unsigned overflow.
func (f *Func) NoUnsignedWrap(v Value) bool { return f.insts[v].flags&NoUnsignedWrap != 0 }

// Offset returns what a Load or Store adds to its address.
func (f *Func) Offset(v Value) int32 { return int32(f.insts[v].aux) }

// Tag returns the alias tag of a Load or Store.
func (f *Func) Tag(v Value) Tag { return Tag(f.insts[v].args[2]) }

// Access describes a Load or Store.
func (f *Func) Access(v Value) Access {
	in := &f.insts[v]
	return Access{Offset: int32(in.aux), Tag: Tag(in.args[2]), Flags: in.flags}
}

// AccessType returns the type that a Load reads or a Store writes.
func (f *Func) AccessType(v Value) Type {
	if f.Op(v) == Store {
		v = f.Arg(v, 1)
	}
	return f.Type(v)
}

// Resolve returns the value that now stands for v: itself, unless it was replaced.
func (f *Func) Resolve(v Value) Value {
	for f.insts[v].op == forward {
		v = f.insts[v].args[0]
	}
	return v
}

// Arg returns operand i of v.
func (f *Func) Arg(v Value, i int) Value {
	in := &f.insts[v]
	if in.op-Phi <= Ret-Phi { // IsVariadic, spelt out so that Arg is inlined
		return f.Resolve(f.operands[int(in.args[0])+i])
	}
	return f.Resolve(in.args[i])
}

// Args returns the operands of v. The slice is f's own storage: writing to it
// changes v, but only until the next value is added to f.
func (f *Func) Args(v Value) []Value {
	args := f.rawArgs(&f.insts[v])
	for i, arg := range args {
		if f.insts[arg].op == forward {
			args[i] = f.shorten(arg)
		}
	}
	return args
}

// NumArgs returns the number of operands of v.
func (f *Func) NumArgs(v Value) int { return len(f.rawArgs(&f.insts[v])) }

func (f *Func) rawArgs(in *inst) []Value {
	if in.op.IsVariadic() {
		return f.operands.items(in.span())
	}
	return in.args[:opTable[in.op].arity]
}

// shorten resolves v and points its whole chain of marks at the end.
func (f *Func) shorten(v Value) Value {
	end := f.Resolve(v)
	for v != end {
		mark := &f.insts[v].args[0]
		v, *mark = *mark, end
	}
	return end
}

// WritesMemory reports whether v may change memory, or orders accesses to it.
func (f *Func) WritesMemory(v Value) bool {
	switch in := &f.insts[v]; in.op {
	case Load:
		return in.flags.Ordering() > Relaxed
	case Call, Asm, AsmGoto:
		return in.flags&NoWrites == 0
	default:
		return opTable[in.op].traits&writes != 0
	}
}

// ReadsMemory reports whether v may read memory, or publish it to another thread.
func (f *Func) ReadsMemory(v Value) bool {
	switch in := &f.insts[v]; in.op {
	case Load, Copy, Move, Atomic, CmpXchg, Fence, VaArg:
		return true
	case Store:
		return in.flags.Ordering() > Relaxed
	case Call, Asm, AsmGoto:
		return in.flags&NoReads == 0
	}
	return false
}

// HasEffect reports whether v must run even if nothing uses its result.
func (f *Func) HasEffect(v Value) bool {
	switch in := &f.insts[v]; in.op {
	case Load:
		return !in.flags.IsPlain()
	case Call:
		return in.flags&(NoWrites|NoReturn|ReturnsTwice) != NoWrites
	case Asm:
		return in.flags&NoWrites == 0 || f.Assembly(v).Volatile
	case Prefetch:
		return true
	case Alloca, StackSave:
		return false
	default:
		return opTable[in.op].traits&writes != 0 || in.op.IsTerminator()
	}
}

// CanSpeculate reports whether v may run, and be moved to, wherever its operands are available.
func (f *Func) CanSpeculate(v Value) bool {
	op := f.Op(v)
	if op.IsDivision() {
		divisor, ok := f.Const(f.Arg(v, 1))
		return ok && divisor != 0 && (divisor != -1 || op == UDiv || op == URem)
	}
	if f.Has(RoundingMath) && (FAdd <= op && op <= FSqrt || FConvert <= op && op <= FToU) {
		return false
	}
	return op.IsPure() && op != Proj
}

// MayRaise reports whether v must not run where the program would not have run
// it, lest it raise a floating-point exception. Programs guard quotients and
// square roots for that reason; other operations count only under [TrappingMath].
func (f *Func) MayRaise(v Value) bool {
	switch op := f.Op(v); {
	case f.Has(TrappingMath):
		return FAdd <= op && op <= FSqrt || FConvert <= op && op <= FToU || op.IsCompare() && f.Type(f.Arg(v, 0)).Elem().IsFloat()
	case op == FDiv:
		bits, isConst := f.Const(f.Arg(v, 1))
		isNonZero := isConst && !f.Type(v).IsVector() && bits<<(65-f.Type(v).Bits()) != 0 // apart from the sign
		return f.Flags(v)&Finite == 0 && !isNonZero
	default:
		return op == FSqrt && f.Flags(v)&Finite == 0
	}
}
