// -fsanitize=undefined and -ftrapv.
//
// A check is a comparison and an unlikely branch, put in before any optimization
// so that it finds the same at every level. The failing side calls the runtime
// with the position, a message and up to two values, which the message shows
// with %i (signed), %u, %p or %f (the bits of a double).

package lower

import (
	"fmt"
	"hash/fnv"
	"math"
	"strings"

	"lucc/internal/front/ast"
	"lucc/internal/front/sema"
	"lucc/ir"
)

// Checks is a set of run-time checks for undefined behaviour.
type Checks uint16

// The checks.
const (
	CheckOverflow Checks = 1 << iota
	CheckDivision
	CheckShiftCount
	CheckShiftBase
	CheckNull
	CheckAlignment
	CheckBounds
	CheckBool
	CheckFloatCast
	CheckVLABound
	CheckUnreachable
	CheckBuiltin

	AllChecks = CheckBuiltin<<1 - 1
)

// ChecksNamed returns the checks that a word of -fsanitize= stands for, or zero.
func ChecksNamed(name string) Checks {
	for i, known := range [...]string{
		"signed-integer-overflow", "integer-divide-by-zero", "shift-exponent", "shift-base", "null", "alignment",
		"bounds", "bool", "float-cast-overflow", "vla-bound", "unreachable", "builtin",
	} {
		if name == known {
			return 1 << i
		}
	}
	switch name {
	case "undefined":
		return AllChecks
	case "shift":
		return CheckShiftCount | CheckShiftBase
	}
	return 0
}

// Sanitize says which checks are made, and what follows when one fails.
// By default that is a report, after which the program goes on.
type Sanitize struct {
	Checks Checks
	Fatal  Checks // exit after the report
	Trap   Checks // trap, with no report
	Trapv  bool   // -ftrapv: signed overflow that is not otherwise checked aborts
}

// chooseChecks sets the checks of the current function.
func (l *lowerer) chooseChecks(options *Options) {
	l.checks = options.Sanitize.Checks
	if l.u.Decl(l.decl).Is(ast.NoSanitizeUndefined) {
		l.checks = 0
	}
	for name := range strings.FieldsFuncSeq(l.u.Attrs(l.decl).NoSanitize, isSeparator) {
		l.checks &^= choose(name == "all", AllChecks, ChecksNamed(name))
	}
	if l.aborts = options.Sanitize.Trapv && l.checks&CheckOverflow == 0; l.aborts {
		l.checks |= CheckOverflow
	}
	if options.Wrapv {
		l.checks &^= CheckOverflow | CheckShiftBase
	}
	if l.checks&CheckOverflow != 0 {
		l.signedFlags = 0
	}
}

// check reports a message with its values where the Bool fails holds.
func (l *lowerer) check(which Checks, fails ir.Value, message string, values ...operand) {
	if l.checks&which == 0 || !l.live() || l.f.IsConst(fails, 0) {
		return
	}
	report, end := l.newTarget(), l.newTarget()
	l.fork(fails, report, end, bias{ir.UnlikelyWeight, ir.LikelyWeight})
	l.land(report)
	switch how := &l.options.Sanitize; {
	case which == CheckOverflow && l.aborts:
		l.callLibrary("abort", ir.NoReturn, ast.Void)
	case how.Trap&which != 0:
		l.b.Emit(ir.Trap, ir.Void, 0)
		l.unreachable()
	case how.Fatal&which != 0 || which == CheckUnreachable:
		l.report("__lucc_undefined_exit", ir.NoReturn, message, values)
	default:
		l.report("__lucc_undefined", 0, message, values)
	}
	l.land(end)
}

func (l *lowerer) report(handler string, flags ir.Flags, message string, values []operand) {
	where := l.diags.Files.Location(l.b.Loc.Pos).String()
	text := strings.ReplaceAll(where, "%", "%%") + ": runtime error: " + message
	args := []operand{scalar(l.f.Addr(l.messageSymbol(text)), ast.VoidPtr)}
	for i := range 2 {
		word := l.f.Int(ir.I128, 0)
		if i < len(values) {
			word = l.reportedBits(values[i])
		}
		args = append(args, scalar(word, ast.Int128))
	}
	l.callLibrary(handler, flags, ast.Void, args...)
}

func (l *lowerer) reportedBits(x operand) ir.Value {
	v := x.value
	if t := l.f.Type(v); t == ir.Ptr {
		v = l.pointerToInt(v)
	} else if t.IsFloat() {
		v = l.reinterpret(l.convert(v, ast.CastFloat, x.at.typ, ast.Double), ir.I64)
	}
	return l.resize(v, ir.I128, l.u.IsSigned(x.at.typ))
}

// messageSymbol returns the string constant for text, named so that no order of lowering matters.
func (p *Program) messageSymbol(text string) *ir.Symbol {
	if sym, ok := p.messages.Load(text); ok {
		return sym.(*ir.Symbol)
	}
	image, hash := append([]byte(text), 0), fnv.New64a()
	_, _ = hash.Write(image) // it cannot fail
	sym := &ir.Symbol{Size: int64(len(image)), Align: 1, Attrs: ir.Mergeable | ir.CString, Data: &ir.Data{Runs: []ir.Run{{Bytes: image}}}}
	p.addConstant(sym, ".Lcheck.", int(hash.Sum64()>>1))
	kept, _ := p.messages.LoadOrStore(text, sym)
	return kept.(*ir.Symbol)
}

func (l *lowerer) quoted(t ast.Type) string { return "'" + l.u.TypeString(l.u.Bare(t)) + "'" }

func (l *lowerer) both(x, y ir.Value) ir.Value { return l.b.Binary(ir.And, 0, x, y) }

// isChecked reports whether operations in the type t are checked. Vectors and bit-precise integers are not.
func (l *lowerer) isChecked(t ast.Type) bool {
	return l.u.Kind(t) >= ast.KindInt && l.u.Kind(t) <= ast.KindUInt128
}

// checkArithmetic checks a binary operator, and returns the right operand to go on with.
func (l *lowerer) checkArithmetic(op ast.Op, t ast.Type, x, y ir.Value) ir.Value {
	if !l.isChecked(t) {
		return y
	}
	word, signed := l.typeOf(t), l.u.IsSigned(t)
	left, right := scalar(x, t), scalar(y, t)
	switch {
	case op <= ast.Mul && signed && l.checks&CheckOverflow != 0:
		message := fmt.Sprintf("signed integer overflow: %%i %c %%i cannot be represented in type %s", "+-*"[op-ast.Add], l.quoted(t))
		l.check(CheckOverflow, l.b.Compare(overflowTest(op, true), x, y), message, left, right)
	case op == ast.Div || op == ast.Rem:
		if c, constant := l.f.Const(y); constant && c > 0 {
			break
		}
		l.check(CheckDivision, l.isNonzero(number{re: y}, false), "division by zero")
		if signed && l.checks&CheckOverflow != 0 {
			overflows := l.both(l.b.Compare(ir.Eq, y, l.f.Int(word, -1)), l.negationOverflows(x))
			l.check(CheckOverflow, overflows, "division of %i by -1 cannot be represented in type "+l.quoted(t), left)
		}
	case (op == ast.Shl || op == ast.Shr) && l.checks&(CheckShiftCount|CheckShiftBase) != 0:
		return l.checkShift(op, t, x, y)
	}
	return y
}

func (l *lowerer) negationOverflows(x ir.Value) ir.Value {
	return l.b.Compare(ir.SSubOverflows, l.f.Int(l.f.Type(x), 0), x)
}

func (l *lowerer) checkNegation(t ast.Type, x ir.Value) {
	if l.isChecked(t) && l.u.IsSigned(t) {
		message := "negation of %i cannot be represented in type " + l.quoted(t) + "; cast to an unsigned type to negate this value to itself"
		l.check(CheckOverflow, l.negationOverflows(x), message, scalar(x, t))
	}
}

func (l *lowerer) checkShift(op ast.Op, t ast.Type, x, y ir.Value) ir.Value {
	b, word := &l.b, l.typeOf(t)
	zero, last := l.f.Int(word, 0), l.f.Int(word, int64(word.Bits()-1))
	count, valid := scalar(y, ast.Int128), b.Compare(ir.ULe, y, last) // the count is shown as signed
	if c, constant := l.f.Const(y); !constant || c < 0 || c >= int64(word.Bits()) {
		l.check(CheckShiftCount, b.Compare(ir.SLt, y, zero), "shift exponent %i is negative", count)
		message := fmt.Sprintf("shift exponent %%i is too large for %d-bit type %s", word.Bits(), l.quoted(t))
		l.check(CheckShiftCount, b.Compare(ir.SGt, y, last), message, count)
		y = b.Binary(ir.And, 0, y, last)
	}
	if op == ast.Shl && l.u.IsSigned(t) && l.checks&CheckShiftBase != 0 {
		l.check(CheckShiftBase, l.both(valid, b.Compare(ir.SLt, x, zero)), "left shift of negative value %i", scalar(x, t))
		lost := b.Compare(ir.SGt, b.Binary(ir.AShr, 0, x, b.Binary(ir.Sub, 0, last, y)), zero)
		l.check(CheckShiftBase, l.both(valid, lost), "left shift of %i by %i places cannot be represented in type "+l.quoted(t), scalar(x, t), count)
	}
	return y
}

func (l *lowerer) checkFloatCast(x ir.Value, from, to ast.Type) {
	constant := func(v float64) ir.Value { return l.float(from, sema.EncodeFloat(l.u.Format(from), v)) }
	low, high := 0.0, math.Ldexp(1, l.u.Bits(to))
	if l.u.IsSigned(to) {
		low, high = -high/2, high/2
	}
	// The format may have nothing between low and low-1, but the difference from low is exact near it.
	above := l.b.Compare(ir.FLt, constant(-1), l.b.Binary(ir.FSub, 0, x, constant(low)))
	fits := l.both(above, l.b.Compare(ir.FLt, x, constant(high)))
	l.check(CheckFloatCast, l.b.Unary(ir.Not, 0, fits), "%f is outside the range of representable values of type "+l.quoted(to), scalar(x, from))
}

// A watch names the pointer through which an lvalue is being accessed.
type watch struct {
	pointer ast.Expr
	action  string
}

// accessed is place for an lvalue that is loaded or stored, as action says.
func (l *lowerer) accessed(e ast.Expr, action string) place {
	if l.checks&(CheckNull|CheckAlignment) == 0 {
		return l.place(e)
	}
	n := l.u.Expr(e)
	for n.Op == ast.Member || n.Op == ast.Decay || n.Op == ast.Index && l.u.Expr(n.X).Op == ast.Decay {
		n, action = l.u.Expr(n.X), "member access within"
	}
	outer := l.watch
	if n.Op == ast.Deref || n.Op == ast.Index || n.Op == ast.Arrow {
		l.watch = watch{n.X, choose(n.Op == ast.Arrow, "member access within", action)}
	}
	p := l.place(e)
	l.watch = outer
	return p
}

func (l *lowerer) checkPointer(p place) {
	action := l.watch.action
	l.check(CheckNull, l.isNonzero(number{re: p.addr}, false), action+" null pointer of type "+l.quoted(p.typ))
	if p.align > 1 && l.checks&CheckAlignment != 0 {
		excess := l.b.Binary(ir.And, 0, l.pointerToInt(p.addr), l.f.Int(ir.I64, p.align-1))
		message := fmt.Sprintf("%s misaligned address %%p for type %s, which requires %d byte alignment", action, l.quoted(p.typ), p.align)
		l.check(CheckAlignment, l.isNonzero(number{re: excess}, true), message, scalar(p.addr, ast.VoidPtr))
	}
}

// checkIndex checks the Index n.
func (l *lowerer) checkIndex(n *ast.ExprNode, index ir.Value, onlyAddress bool) {
	u := l.u
	if n.Op != ast.Index || u.Expr(n.X).Op != ast.Decay {
		return
	}
	array := u.Expr(u.Expr(n.X).X)
	if u.EndsRecord(array) {
		return
	}
	position, limit := index, l.f.Int(ir.I64, u.Len(array.Type))
	if u.IsVLA(array.Type) && u.Len(array.Type) < 0 {
		position, limit = l.b.Binary(ir.Mul, 0, index, l.sizeOf(n.Type)), l.sizeOf(array.Type)
	} else if u.Len(array.Type) <= 0 {
		return
	}
	outside := l.b.Compare(choose(onlyAddress, ir.UGt, ir.UGe), position, limit)
	l.check(CheckBounds, outside, "index %i out of bounds for type "+l.quoted(array.Type), scalar(index, ast.Long))
}

// checkVLA checks each variable length of the array type t.
func (l *lowerer) checkVLA(t ast.Type) {
	if !l.u.IsVLA(t) {
		return
	}
	l.checkVLA(l.u.Elem(t))
	zero, step := l.f.Int(ir.I64, 0), l.sizeOf(l.u.Elem(t))
	known := l.b.Compare(ir.SGt, step, zero)
	length := l.b.Binary(ir.SDiv, 0, l.sizeOf(t), l.b.Emit(ir.Select, ir.I64, 0, known, step, l.f.Int(ir.I64, 1)))
	fails := l.both(known, l.b.Compare(ir.SLe, length, zero))
	l.check(CheckVLABound, fails, "variable length array bound evaluates to non-positive value %i", scalar(length, ast.Long))
}
