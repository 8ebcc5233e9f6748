// Builtins that have no C function behind them.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/ir"
)

// maxBuiltinArgs is how many operands any builtin but a shuffle has at most.
const maxBuiltinArgs = 6

// A builtinCall is a builtin with its operands evaluated.
type builtinCall struct {
	which  ast.Builtin
	result ast.Type
	args   [maxBuiltinArgs]ir.Value
	types  [maxBuiltinArgs]ast.Type
	exprs  []ast.Expr
}

func (l *lowerer) builtin(n *ast.ExprNode) operand {
	c := builtinCall{which: n.Builtin(), result: n.Type, exprs: l.u.Args(n)}
	switch c.which {
	case ast.BuiltinConstantP:
		return scalar(l.isConstant(c.exprs[0], l.typeOf(n.Type)), n.Type)
	case ast.BuiltinObjectSize, ast.BuiltinDynamicObjectSize:
		return scalar(l.objectSize(c.exprs[0], l.u.Expr(c.exprs[1]).Int()), n.Type)
	case ast.BuiltinShuffle:
		return scalar(l.shuffle(n), n.Type)
	case ast.BuiltinShuffleVector:
		return scalar(l.shuffleVector(n), n.Type)
	case ast.BuiltinConvertVector:
		return scalar(l.convertVector(n), n.Type)
	}
	for i, arg := range c.exprs {
		c.args[i], c.types[i] = l.value(arg), l.u.TypeOf(arg)
	}
	l.at(n)
	var v ir.Value
	switch {
	case c.which == ast.BuiltinVaArg:
		return l.vaArg(c.args[0], n.Type)
	case c.which == ast.BuiltinComplex:
		result := l.temporary(n.Type)
		l.storeNumber(result, number{c.args[0], c.args[1]})
		return operand{at: result}
	case c.which >= ast.BuiltinAtomicLoad:
		v = l.atomicBuiltin(&c)
	case c.which >= ast.BuiltinFabs:
		v = l.floatBuiltin(&c)
	case c.which >= ast.BuiltinAddOverflow:
		v = l.overflowBuiltin(&c)
	case c.which >= ast.BuiltinClz:
		v = l.bitBuiltin(c.which, c.args[0])
	case c.which >= ast.BuiltinAlloca:
		v = l.frameBuiltin(&c)
	default:
		v = l.hintBuiltin(&c)
	}
	if v != 0 && l.f.Type(v) == ir.Bool {
		v = l.resize(v, l.typeOf(n.Type), false)
	}
	return scalar(v, n.Type)
}

// isConstant leaves the question to the optimizer, which also removes the operand.
func (l *lowerer) isConstant(e ast.Expr, t ir.Type) ir.Value {
	if !l.optimize || !l.u.Kind(l.u.TypeOf(e)).IsReal() {
		return l.f.Int(t, 0)
	}
	return l.resize(l.b.Emit(ir.IsConstant, ir.Bool, 0, l.value(e)), t, false)
}

func (l *lowerer) objectSize(pointer ast.Expr, mode int64) ir.Value {
	const lowerBound = 2
	if !l.optimize {
		return l.f.Int(ir.I64, choose[int64](mode&lowerBound != 0, 0, -1))
	}
	return l.b.EmitAux(ir.ObjectSize, ir.I64, 0, uint32(mode), l.value(pointer))
}

// constant returns an operand that the checker made sure is one.
func (l *lowerer) constant(v ir.Value) uint32 {
	c, _ := l.f.Const(v)
	return uint32(c)
}

func (l *lowerer) hintBuiltin(c *builtinCall) ir.Value {
	switch c.which {
	case ast.BuiltinTrap:
		l.b.Emit(ir.Trap, ir.Void, 0)
		l.unreachable()
	case ast.BuiltinUnreachable:
		l.check(CheckUnreachable, l.f.Bool(true), "execution reached an unreachable program point")
		l.unreachable()
	case ast.BuiltinPrefetch:
		l.b.EmitAux(ir.Prefetch, ir.Void, 0, l.constant(c.args[2])|l.constant(c.args[1])<<2, c.args[0])
	case ast.BuiltinClearCache:
		l.callLibrary("__clear_cache", 0, ast.Void, scalar(c.args[0], ast.VoidPtr), scalar(c.args[1], ast.VoidPtr))
	default:
		return c.args[0]
	}
	return 0
}

// jumpBufferSize is room for the jmp_buf of any C library.
const jumpBufferSize = 512

func (l *lowerer) frameBuiltin(c *builtinCall) ir.Value {
	x := c.args[0]
	switch c.which {
	case ast.BuiltinAlloca:
		return l.alloca(x, int64(l.constant(c.args[1])))
	case ast.BuiltinFrameAddress:
		l.f.Traits |= ir.KeepFramePointer
		return l.b.EmitAux(ir.FrameAddress, ir.Ptr, 0, l.constant(x))
	case ast.BuiltinReturnAddress:
		return l.b.EmitAux(ir.ReturnAddress, ir.Ptr, 0, l.constant(x))
	case ast.BuiltinThreadPointer:
		read := &ir.Assembly{Text: l.layout.ReadThreadPointer, Operands: []ir.AsmOperand{{Constraint: "r", Type: ir.Ptr, Output: true}}}
		return l.b.Asm(read, ir.NoReads|ir.NoWrites, nil)
	case ast.BuiltinSetjmp:
		// The program's five words point to a real jmp_buf, which lives as long as the jump is valid.
		buffer := l.f.NewSlot(ir.Slot{Size: jumpBufferSize, Align: l.layout.MaxAlign, Loc: l.b.Loc})
		l.b.Store(x, buffer, ir.Access{})
		return l.callLibrary("_setjmp", ir.ReturnsTwice, ast.Int, scalar(buffer, ast.VoidPtr)).value
	case ast.BuiltinLongjmp:
		buffer := l.b.Load(ir.Ptr, x, ir.Access{})
		l.callLibrary("_longjmp", ir.NoReturn, ast.Void, scalar(buffer, ast.VoidPtr), scalar(l.f.Int(ir.I32, 1), ast.Int))
	case ast.BuiltinVaStart:
		l.b.Emit(ir.VaStart, ir.Void, 0, x)
	case ast.BuiltinVaCopy:
		l.copy(l.placeAt(x, l.u.VaList()), l.placeAt(c.args[1], l.u.VaList()))
	case ast.BuiltinVaArgPack:
		return l.b.EmitAux(ir.VaPack, ir.I32, 0, 0)
	case ast.BuiltinVaArgPackLen:
		return l.b.EmitAux(ir.VaPack, ir.I32, 0, 1)
	}
	return 0
}

func (l *lowerer) bitBuiltin(which ast.Builtin, x ir.Value) ir.Value {
	b, t := &l.b, l.f.Type(x)
	one := l.f.Int(t, 1)
	if l.checks&CheckBuiltin != 0 && (which == ast.BuiltinClz || which == ast.BuiltinCtz) {
		name := choose(which == ast.BuiltinClz, "clz", "ctz")
		l.check(CheckBuiltin, l.isNonzero(number{re: x}, false), "passing zero to "+name+"(), which is not a valid argument")
	}
	switch which {
	case ast.BuiltinBswap:
		return b.Unary(ir.ByteSwap, 0, x)
	case ast.BuiltinAbs:
		return b.Unary(ir.Abs, 0, x)
	case ast.BuiltinClz:
		x = b.Unary(ir.Clz, 0, x)
	case ast.BuiltinCtz:
		x = b.Unary(ir.Ctz, 0, x)
	case ast.BuiltinPopcount:
		x = b.Unary(ir.Popcount, 0, x)
	case ast.BuiltinParity:
		x = b.Binary(ir.And, 0, b.Unary(ir.Popcount, 0, x), one)
	case ast.BuiltinFfs:
		position := b.Binary(ir.Add, 0, b.Unary(ir.Ctz, 0, x), one)
		x = b.Emit(ir.Select, t, 0, l.isNonzero(number{re: x}, true), position, l.f.Int(t, 0))
	case ast.BuiltinClrsb:
		differs := b.Binary(ir.Xor, 0, x, l.shift(ir.AShr, x, t.Bits()-1))
		x = b.Unary(ir.Clz, 0, b.Binary(ir.Or, 0, l.shift(ir.Shl, differs, 1), one))
	}
	return l.resize(x, ir.I32, false)
}
