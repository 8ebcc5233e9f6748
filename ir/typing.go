// What an operation implies about types. The text form leaves out whatever
// is implied, and the verifier checks it.

package ir

// impliedResult returns the type that op yields from operands of those
// types, or false if the instruction has to say.
func impliedResult(op Op, args []Type) (Type, bool) {
	switch {
	case op.IsCompare() || SAddOverflows <= op && op <= UMulOverflows:
		return args[0].comparison(), true
	case Add <= op && op <= FSqrt, op == Freeze, op == Insert:
		return args[0], true
	}
	switch op {
	case Select, Atomic, CmpXchg:
		return args[1], true
	case Extract:
		return args[0].Elem(), true
	case IsConstant:
		return Bool, true
	case PtrToInt, ObjectSize:
		return I64, true
	case VaPack:
		return I32, true
	case IntToPtr, PtrAdd, FrameAddress, ReturnAddress, Alloca, StackSave, VaArg:
		return Ptr, true
	case Store, Copy, Move, Fill, Fence, Prefetch, LifeStart, LifeEnd, StackRestore, VaStart, Trap,
		Ret, Jump, Branch, Switch, IndirectJump, Unreachable:
		return Void, true
	}
	return Void, false
}

// impliedOperand returns the type that operand i must have, given the result
// and the other operands, or Void if it is free. An unknown type is Void too.
func impliedOperand(op Op, result Type, args []Type, i int) Type {
	if Add <= op && op <= FSqrt && len(args) == 2 {
		return args[1-i]
	}
	switch op {
	case Phi:
		return result
	case Vector, Splat:
		return result.Elem()
	case Select:
		return [...]Type{Bool, args[2], args[1]}[i]
	case CmpXchg:
		return [...]Type{Ptr, args[2], args[1]}[i]
	case Insert:
		return [...]Type{Void, args[0].Elem()}[i]
	case Shuffle:
		return args[1-i]
	case PtrAdd:
		return [...]Type{Ptr, I64}[i]
	case Copy, Move:
		return [...]Type{Ptr, Ptr, I64}[i]
	case Fill:
		return [...]Type{Ptr, I8, I64}[i]
	case Store, Atomic:
		return [...]Type{Ptr, Void}[i]
	case Load, Prefetch, LifeStart, LifeEnd, StackRestore, VaStart, VaArg, IndirectJump, PtrToInt, ObjectSize:
		return Ptr
	case IntToPtr, Alloca:
		return I64
	case Branch:
		return Bool
	}
	return Void
}

// argTypes returns the types of v's operands.
func (f *Func) argTypes(v Value, types []Type) []Type {
	for i := range f.NumArgs(v) {
		types = append(types, f.Type(f.Arg(v, i)))
	}
	return types
}
