// The checks of particular builtins.

package sema

import (
	"math/big"
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

func (c *Checker) bitsBuiltin(call *builtinCall) ast.Expr {
	operand, result := call.typ, ast.Int
	switch call.id {
	case ast.BuiltinBswap:
		result = operand
	case ast.BuiltinClz, ast.BuiltinCtz, ast.BuiltinPopcount, ast.BuiltinParity:
		operand = c.withSign(operand, false)
	}
	return c.foldedBuiltin(call.id, result, call.pos, c.argument(call, 0, operand))
}

func (c *Checker) floatTest(call *builtinCall) ast.Expr {
	args, last := call.args, len(call.args)-1
	t, result := c.u.TypeOf(args[last]), ast.Int
	if len(args) == 2 && c.kindOf(args[0]).IsReal() && c.kindOf(args[1]).IsReal() {
		t = c.commonType(c.u.Expr(args[0]), c.u.Expr(args[1]))
	}
	if !strings.HasSuffix(call.spelling, call.name) {
		t = call.typ
	}
	if !c.u.Kind(t).IsFloat() {
		return c.badArgument(call, last, "of a real floating type")
	}
	for i := range args {
		if call.id == ast.BuiltinFpclassify && i < last {
			args[i] = c.argument(call, i, ast.Int)
		} else {
			args[i] = c.argument(call, i, t)
		}
	}
	if call.id == ast.BuiltinComplex {
		result = c.u.ComplexOf(t)
	}
	return c.foldedBuiltin(call.id, result, call.pos, args...)
}

// nan returns the NaN whose payload the string e spells, or zero if that is not known.
func (c *Checker) nan(t ast.Type, pos source.Pos, e ast.Expr, quiet bool) ast.Expr {
	text, ok := evaluator{c.u, anywhere}.text(e)
	payload := new(big.Int)
	if ok && len(text) > 0 {
		_, ok = payload.SetString(string(text), 0)
	}
	if !ok {
		return 0
	}
	return c.u.NewFloatConst(t, pos, makeNaN(c.u.Format(t), false, quiet, payload))
}

func (c *Checker) overflowBuiltin(call *builtinCall) ast.Expr {
	u, args := c.u, call.args
	if call.check == checkTypedOverflow {
		t := c.withSign(call.typ, call.name[0] == 's')
		return c.builtinNode(call.id, ast.Bool, call.pos, c.argument(call, 0, t), c.argument(call, 1, t), c.argument(call, 2, u.PointerTo(t)))
	}
	for i := range 2 {
		if !c.kindOf(args[i]).IsInteger() {
			return c.badArgument(call, i, "an integer")
		}
		args[i] = c.promote(args[i])
	}
	result := u.TypeOf(args[2])
	if call.check == checkOverflowTest {
		if !u.Kind(result).IsInteger() || u.Kind(result) == ast.KindBool {
			return c.badArgument(call, 2, "an integer")
		}
		if f := c.sourceBitField(u.Expr(args[2])); f != nil && int(f.Width) < u.Bits(result) {
			result = u.BitInt(int(f.Width), u.IsSigned(result))
		}
		return c.foldedBuiltin(call.id, ast.Bool, call.pos, args[0], args[1], c.after(args[2], c.convert(c.intConst(ast.Int, 0, call.pos), result)))
	}
	if elem := u.Elem(result); u.Kind(result) != ast.KindPointer || !u.Kind(elem).IsInteger() || u.Kind(elem) == ast.KindBool || elem.Is(ast.Const|ast.Atomic) {
		return c.badArgument(call, 2, "a pointer to a modifiable integer")
	}
	return c.builtinNode(call.id, ast.Bool, call.pos, args...)
}

// vaListAddress returns the address of the va_list e.
func (c *Checker) vaListAddress(e ast.Expr) ast.Expr {
	u := c.u
	n, list := u.Expr(e), u.VaList()
	if u.Kind(list) == ast.KindArray {
		if e = c.value(e); c.kindOf(e) == ast.KindPointer && c.compatibleBare(u.Elem(u.TypeOf(e)), u.Elem(list)) {
			return e
		}
	} else if c.compatibleBare(n.Type, list) {
		return c.addressOf(n.Pos, e)
	}
	return c.reject(n.Pos, e, "expected a 'va_list', not %s", c.quote(n.Type))
}

func (c *Checker) varargsBuiltin(call *builtinCall) ast.Expr {
	list := c.vaListAddress(call.args[0])
	switch {
	case call.id == ast.BuiltinVaCopy:
		return c.builtinNode(call.id, ast.Void, call.pos, list, c.vaListAddress(call.args[1]))
	case call.id == ast.BuiltinVaStart && (c.fn == nil || !c.u.IsVariadic(c.u.Decl(c.fn.decl).Type)):
		return c.fail(call.pos, "'va_start' used in a function with fixed arguments")
	case call.id == ast.BuiltinVaStart && len(call.args) == 2 && !c.isC23() && len(c.fn.Params) > 0:
		if n := c.u.Expr(call.args[1]); n.Op != ast.DeclRef || n.Decl() != c.fn.Params[len(c.fn.Params)-1] {
			c.warnf(diag.Varargs, call.pos, "the second argument of 'va_start' is not the last named parameter")
		}
	}
	return c.builtinNode(call.id, ast.Void, call.pos, list)
}

// VaArg returns __builtin_va_arg(list, t).
func (c *Checker) VaArg(pos source.Pos, list ast.Expr, t ast.Type) ast.Expr {
	t = t.Unqualified()
	switch {
	case t == ast.Invalid:
		return Invalid
	case !c.u.IsComplete(t) || c.u.Kind(t) == ast.KindArray:
		return c.fail(pos, "'va_arg' cannot fetch a value of type %s", c.quote(t))
	}
	passed := c.argumentType(t)
	if c.u.Size(passed) != c.u.Size(t) {
		c.warnf(diag.Varargs, pos, "%s is promoted to %s when passed through '...'", c.quote(t), c.quote(passed))
	}
	return c.convert(c.builtinNode(ast.BuiltinVaArg, passed, pos, c.vaListAddress(list)), t)
}

func (c *Checker) alloca(pos source.Pos, size ast.Expr, align int64) ast.Expr {
	if c.fn != nil {
		c.fn.CallsAlloca = true
	}
	return c.builtinNode(ast.BuiltinAlloca, ast.VoidPtr, pos, size, c.intConst(ast.Int, align, pos))
}

func (c *Checker) hintBuiltin(call *builtinCall) ast.Expr {
	args := call.args
	switch call.id {
	case 0:
		return args[0]
	case ast.BuiltinExpect:
		return c.foldedBuiltin(call.id, call.result, call.pos, args...)
	case ast.BuiltinExpectWithProbability:
		v, ok := c.constant(args[2])
		probability, _ := hostFloat(ast.Binary64, v.Float)
		if !ok || !(probability >= 0 && probability <= 1) {
			return c.badArgument(call, 2, "a constant from 0 to 1")
		}
		args[2] = c.intConst(ast.Int, int64(probability*1e6), call.pos)
	case ast.BuiltinAssumeAligned:
		if len(args) == 2 {
			args = append(args, c.sizeConst(0, call.pos))
		}
	case ast.BuiltinPrefetch:
		args = []ast.Expr{args[0], c.constantArgument(call, 1, 0, 1, 0), c.constantArgument(call, 2, 0, 3, 3)}
	case ast.BuiltinFrameAddress, ast.BuiltinReturnAddress:
		args[0] = c.constantArgument(call, 0, 0, 255, 0)
	case ast.BuiltinAlloca:
		return c.alloca(call.pos, args[0], max(int64(c.alignment(args[1]))/8, int64(c.u.Model.MaxAlign)))
	case ast.BuiltinSetjmp:
		if c.fn != nil {
			c.fn.CallsReturnsTwice = true
		}
	case ast.BuiltinLongjmp:
		c.constantArgument(call, 1, 1, 1, 1)
		args = args[:1]
	}
	return c.builtinNode(call.id, call.result, call.pos, args...)
}

func (c *Checker) queryBuiltin(call *builtinCall) ast.Expr {
	pos := call.pos
	switch call.name {
	case "constant_p":
		n := c.u.Expr(call.args[0])
		v, known := evaluate(c.u, call.args[0], anywhere)
		if known = known && (v.Kind != AddressValue || v.Addr.Base == ast.BaseString && v.Addr.Addend == 0); known ||
			!c.opts.Optimize || c.fn == nil || n.Is(ast.HasEffects) || !c.u.Kind(n.Type).IsReal() {
			return c.boolConst(ast.Int, known, pos)
		}
		return c.builtinNode(call.id, ast.Int, pos, call.args...)
	case "classify_type":
		return c.intConst(ast.Int, classifyType(c.kindOf(call.args[0])), pos)
	case "LINE":
		return c.intConst(ast.Int, int64(c.diags.Files.Location(pos).Line), pos)
	case "FILE":
		return c.value(c.stringNode([]byte(c.diags.Files.Location(pos).File), ast.Char.With(ast.Const), pos))
	case "FUNCTION":
		return c.value(c.FunctionName(pos))
	}
	kind := c.constantArgument(call, 1, 0, 3, 0)
	which := c.u.Expr(kind).Int()
	if size, ok := c.objectSize(call.args[0], which&1 != 0); ok {
		return c.sizeConst(size, pos)
	}
	if !c.opts.Optimize || c.fn == nil || c.u.Expr(call.args[0]).Is(ast.HasEffects) {
		return c.sizeConst(-boolToInt(which < 2), pos)
	}
	return c.builtinNode(call.id, call.result, pos, call.args[0], kind)
}

// classifyType returns gcc's number for a kind of type.
func classifyType(kind ast.Kind) int64 {
	switch {
	case kind.IsInteger():
		return 1
	case kind.IsFloat():
		return 8
	}
	return [ast.KindFunc + 1]int64{ast.KindPointer: 5, ast.KindComplex: 9, ast.KindStruct: 12, ast.KindUnion: 13, ast.KindVector: -1}[kind]
}

// objectSize returns the bytes from the pointer e to the end of the variable
// that it is written to point into, or of the innermost member if closest is set.
func (c *Checker) objectSize(e ast.Expr, closest bool) (int64, bool) {
	u := c.u
	offset, limit := int64(0), int64(-1)
	if u.Expr(e).Is(ast.HasEffects) {
		return 0, false
	}
	for n := u.Expr(e); ; n = u.Expr(n.X) {
		switch {
		case n.Op == ast.AddrOf, n.Op == ast.Decay, n.Op == ast.Deref, n.Op == ast.Cast && n.Cast() == ast.CastNoOp:
		case (n.Op == ast.Index || n.Op == ast.PtrAdd) && u.Expr(n.Y).Op == ast.IntConst:
			offset += u.Expr(n.Y).Int() * u.Size(u.Elem(u.TypeOf(n.X)))
		case n.Op == ast.Member || n.Op == ast.Arrow:
			if closest && limit < 0 && u.IsComplete(n.Type) {
				limit = max(u.Size(n.Type)-offset, 0)
			}
			offset += u.Field(n.Field()).Offset
		case (n.Op == ast.DeclRef || n.Op == ast.StringLit) && u.IsComplete(n.Type) && !u.IsVLA(n.Type):
			if u.Kind(n.Type).IsRecord() && u.Record(n.Type).Flexible {
				return 0, false
			}
			size := max(u.Size(n.Type)-offset, 0) * boolToInt(offset >= 0)
			if limit >= 0 {
				size = min(size, limit)
			}
			return size, true
		default:
			return 0, false
		}
	}
}

func (c *Checker) shuffle(call *builtinCall) ast.Expr {
	u, args := c.u, call.args
	t, other, mask := u.TypeOf(args[0]), u.TypeOf(args[1]), u.TypeOf(args[len(args)-1])
	if u.Kind(t) != ast.KindVector {
		return c.badArgument(call, 0, "a vector")
	}
	if len(args) > 2 && u.Bare(other) != u.Bare(t) {
		return c.badArgument(call, 1, "a vector like the first")
	}
	if call.id == ast.BuiltinShuffle {
		if u.Kind(mask) != ast.KindVector || !u.Kind(u.Elem(mask)).IsInteger() || u.Len(mask) != u.Len(t) || u.Size(mask) != u.Size(t) {
			return c.badArgument(call, len(args)-1, "an integer vector of the same shape")
		}
		return c.builtinNode(call.id, t, call.pos, args...)
	}
	lanes := int64(len(args) - 2)
	if lanes&(lanes-1) != 0 {
		return c.fail(call.pos, "the number of indices of '%s' must be a power of 2", call.spelling)
	}
	for i := 2; i < len(args); i++ {
		args[i] = c.constantArgument(call, i, -1, 2*u.Len(t)-1, 0)
	}
	return c.builtinNode(call.id, u.VectorOf(u.Elem(t), lanes), call.pos, args...)
}

// ConvertVector returns __builtin_convertvector(e, t).
func (c *Checker) ConvertVector(pos source.Pos, e ast.Expr, t ast.Type) ast.Expr {
	e = c.value(e)
	if from := c.u.TypeOf(e); c.u.Kind(from) != ast.KindVector || c.u.Kind(t) != ast.KindVector || c.u.Len(from) != c.u.Len(t) {
		return c.reject(pos, e, "'%s' needs two vector types with the same number of lanes", lex.KwBuiltinConvertVector)
	}
	return c.builtinNode(ast.BuiltinConvertVector, t.Unqualified(), pos, e)
}
