// What is known of the C library: facts for calls, and functions that are operations.

package lower

import (
	"bytes"
	"strings"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// A knownFunc is a library function that need not be called.
type knownFunc uint8

const (
	unknownFunc knownFunc = iota
	knownMemcpy
	knownMempcpy
	knownMemmove
	knownMemset
	knownBzero
	knownStrlen
	knownAbs
	knownAlloca
	knownFabs
	knownCopysign
	knownSqrt
)

// knownArguments gives the types that each must be called with. Void stands for the result's.
var knownArguments = [...][]ir.Type{
	knownMemcpy:   {ir.Ptr, ir.Ptr, ir.I64},
	knownMempcpy:  {ir.Ptr, ir.Ptr, ir.I64},
	knownMemmove:  {ir.Ptr, ir.Ptr, ir.I64},
	knownMemset:   {ir.Ptr, ir.I32, ir.I64},
	knownBzero:    {ir.Ptr, ir.I64},
	knownStrlen:   {ir.Ptr},
	knownAbs:      {ir.Void},
	knownAlloca:   {ir.I64},
	knownFabs:     {ir.Void},
	knownCopysign: {ir.Void, ir.Void},
	knownSqrt:     {ir.Void},
}

// describeCallee returns what a direct call of d may assume.
func (p *Program) describeCallee(d ast.Decl, name string) (flags ir.Flags, known knownFunc) {
	n := p.unit.Decl(d)
	if n.Is(ast.Library) && !n.Is(ast.Defined) {
		flags, known = p.libraryFacts(name), knownNamed(name)
	} else {
		flags = ir.NoBuiltin
	}
	flags |= choose(n.Is(ast.ConstFunc), ir.NoReads|ir.NoWrites, 0) | choose(n.Is(ast.Pure), ir.NoWrites, 0) |
		choose(n.Is(ast.NoReturn), ir.NoReturn, 0) | choose(n.Is(ast.ReturnsTwice), ir.ReturnsTwice, 0) |
		choose(n.Is(ast.Malloc), ir.Fresh, 0) | choose(n.Is(ast.Cold), ir.Cold, 0)
	if flags&(ir.NoReturn|ir.ReturnsTwice) != 0 {
		flags &^= ir.NoReads | ir.NoWrites
	}
	return flags, known
}

func knownNamed(name string) knownFunc {
	switch name {
	case "memcpy", "__memcpy_chk":
		return knownMemcpy
	case "mempcpy", "__mempcpy_chk":
		return knownMempcpy
	case "memmove", "__memmove_chk":
		return knownMemmove
	case "memset", "__memset_chk":
		return knownMemset
	case "bzero":
		return knownBzero
	case "strlen":
		return knownStrlen
	case "abs", "labs", "llabs", "imaxabs":
		return knownAbs
	case "alloca":
		return knownAlloca
	case "fabs", "fabsf", "fabsl":
		return knownFabs
	case "copysign", "copysignf", "copysignl":
		return knownCopysign
	case "sqrt", "sqrtf", "sqrtl":
		return knownSqrt
	}
	return unknownFunc
}

func (p *Program) libraryFacts(name string) ir.Flags {
	switch name {
	case "strlen", "strnlen", "strcmp", "strncmp", "strchr", "strrchr", "strstr", "strspn", "strcspn", "strpbrk",
		"strcasecmp", "strncasecmp", "memcmp", "bcmp", "memchr":
		return ir.NoWrites
	case "malloc", "calloc", "aligned_alloc", "strdup", "strndup":
		return ir.Fresh
	case "abort":
		return ir.NoReturn | ir.Cold
	case "exit", "_exit", "_Exit":
		return ir.NoReturn
	}
	if flags := p.mathFacts(name); flags != 0 {
		return flags
	}
	if strings.HasSuffix(name, "f") || strings.HasSuffix(name, "l") {
		return p.mathFacts(name[:len(name)-1])
	}
	return 0
}

// mathFacts describes a function of doubles. The rounding mode counts as memory.
func (p *Program) mathFacts(name string) ir.Flags {
	rounds := choose(p.options.Traits&ir.RoundingMath != 0, ir.NoWrites, ir.NoReads|ir.NoWrites)
	switch name {
	case "floor", "ceil", "trunc", "round", "fmin", "fmax", "nearbyint":
		return choose(name == "nearbyint", ir.NoWrites, ir.NoReads|ir.NoWrites)
	case "sin", "cos", "tan", "atan", "tanh", "asinh", "cbrt", "erf", "rint", "fma":
		return rounds
	case "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "asin", "acos", "atan2",
		"sinh", "cosh", "acosh", "atanh", "hypot", "fmod", "remainder", "ldexp", "scalbn", "lrint", "lround":
		return choose(p.options.NoMathErrno, rounds, 0)
	}
	return 0
}

// knownCall lowers a call as an operation. It evaluates nothing unless it can.
func (l *lowerer) knownCall(n *ast.ExprNode, callee *entity) (operand, bool) {
	args, result, known := l.u.Args(n), l.typeOf(n.Type), callee.known
	checked := strings.HasSuffix(callee.sym.Name, "_chk")
	if !l.suitsKnown(known, args, result, checked) {
		return operand{}, false
	}
	if known == knownStrlen {
		length, ok := l.literalLength(args[0])
		return scalar(l.f.Int(result, length), n.Type), ok
	}
	var values [4]operand
	for i, arg := range args {
		values[i] = l.operand(arg)
	}
	l.at(n)
	x, y := values[0].value, values[1].value
	switch known {
	case knownBzero:
		l.b.Emit(ir.Fill, ir.Void, 0, x, l.f.Int(ir.I8, 0), y)
	case knownAbs:
		x = l.b.Unary(ir.Abs, 0, x)
	case knownAlloca:
		x = l.alloca(x, 0)
	case knownFabs:
		x = l.b.Unary(ir.FAbs, l.floatFlags, x)
	case knownCopysign:
		x = l.b.Binary(ir.FCopySign, l.floatFlags, x, y)
	case knownSqrt:
		x = l.squareRoot(callee.sym, values[0])
	default:
		if checked {
			l.checkBounds(callee.sym, values)
		}
		x = l.memoryOperation(known, x, y, values[2].value)
	}
	return scalar(x, n.Type), true
}

// suitsKnown reports whether a call has the right types, which one without a prototype may lack.
func (l *lowerer) suitsKnown(known knownFunc, args []ast.Expr, result ir.Type, checked bool) bool {
	wanted := knownArguments[known]
	if len(args) != len(wanted)+choose(checked, 1, 0) {
		return false
	}
	for i, arg := range args {
		t := ir.I64
		if i < len(wanted) {
			t = choose(wanted[i] == ir.Void, result, wanted[i])
		}
		if l.typeOf(l.u.TypeOf(arg)) != t {
			return false
		}
	}
	switch known {
	case knownBzero:
		return result == ir.Void
	case knownStrlen, knownAbs:
		return result.IsInt()
	case knownFabs, knownCopysign, knownSqrt:
		return result.IsFloat() && (known != knownSqrt || result == ir.F32 || result == ir.F64)
	}
	return result == ir.Ptr
}

func (l *lowerer) literalLength(e ast.Expr) (int64, bool) {
	n := l.u.Expr(e)
	for n.Op == ast.Decay || n.Op == ast.Cast && n.Cast() == ast.CastNoOp {
		n = l.u.Expr(n.X)
	}
	if n.Op != ast.StringLit {
		return 0, false
	}
	return int64(bytes.IndexByte(l.u.StringBytes(n.Str()), 0)), true
}

func (l *lowerer) memoryOperation(known knownFunc, to, source, size ir.Value) ir.Value {
	switch known {
	case knownMemset:
		l.b.Emit(ir.Fill, ir.Void, 0, to, l.resize(source, ir.I8, false), size)
	case knownMemmove:
		l.b.Emit(ir.Move, ir.Void, 0, to, source, size)
	default:
		l.b.Emit(ir.Copy, ir.Void, 0, to, source, size)
	}
	if known == knownMempcpy {
		return l.pointerAdd(to, size)
	}
	return to
}

// checkBounds calls a _chk function only when it is going to fail, so that the
// test folds away wherever the room is unknown or known to suffice.
func (l *lowerer) checkBounds(checker *ir.Symbol, args [4]operand) {
	fails, fits := l.newTarget(), l.newTarget()
	l.fork(l.b.Compare(ir.UGt, args[2].value, args[3].value), fails, fits, bias{ir.UnlikelyWeight, ir.LikelyWeight})
	l.land(fails)
	l.callSymbol(checker, ir.NoReturn|ir.Cold|ir.NoBuiltin, ast.VoidPtr, args[:]...)
	l.land(fits)
}

// squareRoot leaves only a negative operand to the library, which sets errno.
func (l *lowerer) squareRoot(function *ir.Symbol, x operand) ir.Value {
	if l.options.NoMathErrno {
		return l.b.Unary(ir.FSqrt, l.floatFlags, x.value)
	}
	t := l.f.Type(x.value)
	m, negative, valid := l.newMerge(), l.newTarget(), l.newTarget()
	l.fork(l.b.Compare(ir.FLt, x.value, l.f.Int(t, 0)), negative, valid, bias{ir.UnlikelyWeight, ir.LikelyWeight})
	l.land(valid)
	l.yield(m, l.b.Unary(ir.FSqrt, l.floatFlags, x.value))
	l.land(negative)
	l.yield(m, l.callSymbol(function, ir.Cold|ir.NoBuiltin, x.at.typ, x).value)
	return l.merged(m, t)
}
