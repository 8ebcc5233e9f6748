// Warnings about conversions that may change a value, and about arguments.

package sema

import (
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// An origin remembers what a constant was written as, which folding forgets.
type origin struct {
	e     ast.Expr
	pos   source.Pos
	value int64

	enum     ast.Type // of an enumerator
	measured ast.Type // by sizeof
	variable ast.Decl // the operand of sizeof, if it is one
}

// remember notes the origin of the constant e. Only the latest few are kept.
func (c *Checker) remember(e ast.Expr, o origin) ast.Expr {
	if c.vigilant {
		n := c.u.Expr(e)
		o.e, o.pos, o.value = e, n.Pos, n.Int()
		copy(c.origins[1:], c.origins[:])
		c.origins[0] = o
	}
	return e
}

func (c *Checker) originOf(e ast.Expr) origin {
	if n := c.u.Expr(e); n.Op == ast.IntConst {
		for _, o := range c.origins {
			if o.e == e && o.pos == n.Pos && o.value == n.Int() {
				return o
			}
		}
	}
	return origin{}
}

// forgetOrigin is called as e is folded into another constant.
func (c *Checker) forgetOrigin(e ast.Expr) {
	for i := range c.origins {
		if c.origins[i].e == e {
			c.origins[i].e = 0
		}
	}
}

// enumOf returns the named enumeration that e belongs to, or zero.
func (c *Checker) enumOf(e ast.Expr) ast.Type {
	t := c.u.Bare(c.u.TypeOf(e))
	if c.u.Enum(t) == nil {
		if t = c.originOf(e).enum; t == 0 || c.u.Enum(t).Name == 0 {
			return 0 // an anonymous enumeration is often just a list of numbers
		}
	}
	return t
}

// isPlain reports whether e may have any value of its type, as far as can be seen.
func (c *Checker) isPlain(e ast.Expr, depth int) bool {
	u := c.u
	n := u.Expr(e)
	if depth == 0 || !c.varies(n) || u.Enum(n.Type) != nil || u.Kind(n.Type) == ast.KindBool {
		return false
	}
	switch n.Op {
	case ast.Load, ast.PreInc, ast.PreDec, ast.PostInc, ast.PostDec:
		return u.BitField(u.Expr(n.X)) == nil
	case ast.Call:
		// A compiler may know the sign of a library function's result, or that it is whole.
		return !u.Decl(u.Callee(n)).Is(ast.Library) || u.Kind(n.Type).IsInteger() && !u.IsSigned(n.Type)
	case ast.PtrDiff:
		return true
	case ast.Neg:
		return c.isPlain(n.X, depth-1)
	case ast.Add, ast.Sub:
		return c.isPlain(n.X, depth-1) || c.isPlain(n.Y, depth-1)
	case ast.Mul, ast.Div:
		if u.Kind(n.Type).IsFloat() {
			return c.isPlain(n.X, depth-1) || c.isPlain(n.Y, depth-1)
		}
		return n.Op == ast.Mul && c.isPlain(n.X, depth-1) && u.Expr(n.Y).Op <= ast.FloatConst && !c.isZero(n.Y)
	}
	return false
}

// warnSignCompare warns if comparing in the unsigned type t may change an operand's value.
func (c *Checker) warnSignCompare(op ast.Op, pos source.Pos, x, y ast.Expr, t ast.Type) {
	if !c.u.Kind(t).IsInteger() || c.u.IsSigned(t) || c.unevaluated > 0 {
		return
	}
	if !c.mayBeNegative(x) {
		x, y = y, x
	}
	other := c.u.Expr(y)
	if !c.mayBeNegative(x) || op <= ast.Ne && (!c.varies(other) && other.Op != ast.IntConst ||
		other.Op == ast.IntConst && c.fits(other.Int(), other.Type, c.withSign(t, true))) {
		return
	}
	d := c.warnf(diag.SignCompare, pos, "comparison of integers of different signedness: %s and %s", c.quoteTypeOf(x), c.quoteTypeOf(y))
	c.underline(c.underline(d, x), y)
}

// mayBeNegative reports whether e is plainly a signed value of unknown sign.
func (c *Checker) mayBeNegative(e ast.Expr) bool {
	n := c.u.Expr(e)
	return c.u.IsSigned(n.Type) && (n.Op == ast.IntConst && n.Int() < 0 || c.isPlain(e, maxLookDepth))
}

// warnConversion is called when the value e is converted, unasked, to the arithmetic type t.
func (c *Checker) warnConversion(e ast.Expr, t ast.Type) {
	u := c.u
	n := u.Expr(e)
	if u.Enum(t) != nil {
		if from := c.enumOf(e); from != 0 && from != u.Bare(t) {
			c.underline(c.warnf(diag.EnumConversion, n.Pos, "implicit conversion from %s to %s", c.quote(from), c.quote(t)), e)
		}
		return
	}
	from, to := u.Kind(n.Type), u.Kind(t)
	if c.unevaluated > 0 || !from.IsReal() || !to.IsReal() || to == ast.KindBool {
		return
	}
	w, what := diag.Conversion, "value"
	switch plain := c.isPlain(e, maxLookDepth); {
	case from.IsFloat():
		plain = plain || to.IsInteger() && (n.Op == ast.Mul || n.Op == ast.Div) && n.Is(ast.Runtime)
		if w = diag.FloatConversion; !plain || to.IsFloat() && u.Format(t) >= u.Format(n.Type) {
			return
		}
	case to.IsFloat():
		if !plain || u.Size(n.Type) < u.Size(t) {
			return
		}
	case plain && u.Bits(t) < u.Bits(n.Type):
	case !u.IsSigned(t) && c.mayBeNegative(e), plain && u.IsSigned(t) && !u.IsSigned(n.Type) && u.Bits(t) == u.Bits(n.Type):
		w, what = diag.SignConversion, "sign"
	default:
		return
	}
	if c.diags.Enabled(w) {
		c.underline(c.warnf(w, n.Pos, "conversion from %s to %s may change the %s", c.quote(n.Type), c.quote(t), what), e)
	}
}

// warnPointeeCast is called for a cast between pointer types.
func (c *Checker) warnPointeeCast(pos source.Pos, from, to ast.Type) {
	u := c.u
	a, b := u.Elem(from), u.Elem(to)
	if u.Kind(a) != ast.KindFunc || u.Kind(b) != ast.KindFunc {
		if a.Quals()&^b.Quals()&(ast.Const|ast.Volatile) != 0 && u.Kind(a) != ast.KindArray && u.Kind(b) != ast.KindFunc {
			c.warnf(diag.CastQual, pos, "cast from %s to %s discards qualifiers", c.quote(from), c.quote(to))
		}
		return
	}
	// As in gcc, void (*)(void) stands for any function.
	isExact := func(t ast.Type) bool {
		return u.Style(t) == ast.Prototyped && (len(u.Params(t)) > 0 || u.Kind(u.Result(t)) != ast.KindVoid)
	}
	if isExact(a) && isExact(b) && len(u.Params(a)) != len(u.Params(b)) {
		c.warnf(diag.CastFunctionType, pos, "cast between the incompatible function types %s and %s", c.quote(from), c.quote(to))
	}
}

func (c *Checker) warnSizeofDivision(pos source.Pos, x, y ast.Expr) {
	whole, part := c.originOf(x), c.originOf(y)
	if whole.variable != 0 && part.measured != 0 && c.u.Kind(whole.measured) == ast.KindPointer &&
		!c.u.Decl(whole.variable).Is(wasArray) && c.compatibleBare(c.u.Elem(whole.measured), part.measured) && c.unevaluated == 0 {
		c.warnf(diag.SizeofPointerDiv, pos, "dividing the size of the pointer %s does not count elements", c.quote(whole.measured))
	}
}

// warnArguments is called with the arguments of a call of d, before they are converted.
func (c *Checker) warnArguments(d ast.Decl, pos source.Pos, args []ast.Expr) {
	const maxCompared = 8 // pairs are quadratic
	for i, x := range args[:min(len(args), maxCompared)] {
		for _, y := range args[:i] {
			if (c.u.Expr(x).Flags|c.u.Expr(y).Flags)&ast.HasEffects != 0 {
				c.warnUnsequenced(c.u.Expr(x).Pos, x, y)
			}
		}
	}
	if !c.u.Decl(d).Is(ast.Library) || len(args) == 0 || c.unevaluated > 0 {
		return
	}
	switch name := strings.TrimPrefix(c.spell(c.u.Decl(d).Name), builtinPrefix); name {
	case "abs", "labs", "llabs":
		c.warnAbsoluteValue(name, pos, args[0], c.u.Result(c.u.Decl(d).Type))
	case "fabs", "fabsf", "fabsl":
		if c.kindOf(args[0]).IsInteger() {
			c.underline(c.warnf(diag.AbsoluteValue, pos, "'%s' does not suit an argument of type %s", name, c.quoteTypeOf(args[0])), args[0])
		}
	case "free":
		if n := c.u.Expr(args[0]); n.Op == ast.AddrOf && c.u.Expr(n.X).Op == ast.DeclRef && c.handWritten(pos) ||
			n.Op == ast.DeclRef && c.u.Kind(n.Type) == ast.KindArray && c.handWritten(pos) {
			c.underline(c.warnf(diag.FreeNonheapObject, pos, "'free' called on an object that is not on the heap"), args[0])
		}
	case "strlen", "strdup", "strchr", "strrchr":
		c.warnPointerArguments(name, args[:1], 0)
	case "strcpy", "strcat", "strcmp", "strstr":
		c.warnPointerArguments(name, args[:min(len(args), 2)], 0)
	case "memcpy", "memmove", "memcmp", "strncpy", "strncmp", "memset":
		if len(args) != 3 {
			return
		}
		c.warnPointerArguments(name, args[:choose(name == "memset", 1, 2)], args[2])
		if size := c.u.Expr(args[2]); name == "memset" && c.isZero(args[2]) && !size.Is(ast.Folded) && !c.isZero(args[1]) && c.handWritten(size.Pos) {
			c.warnf(diag.MemsetTransposedArgs, pos, "'memset' with a length of zero; are the arguments swapped?")
		}
	}
}

func (c *Checker) warnAbsoluteValue(name string, pos source.Pos, arg ast.Expr, result ast.Type) {
	t := c.u.TypeOf(arg)
	kind := c.u.Kind(t)
	isUnsigned := kind.IsInteger() && kind > ast.KindInt && !c.u.IsSigned(t) && c.u.Enum(t) == nil && c.u.BitField(c.u.Expr(arg)) == nil
	if kind.IsFloat() || isUnsigned || kind.IsInteger() && c.u.Size(t) > c.u.Size(result) {
		c.underline(c.warnf(diag.AbsoluteValue, pos, "'%s' does not suit an argument of type %s", name, c.quote(t)), arg)
	}
}

// warnPointerArguments checks the pointers that a string function gets, and any size that goes with them.
func (c *Checker) warnPointerArguments(name string, pointers []ast.Expr, size ast.Expr) {
	measured := c.originOf(size)
	for i, arg := range pointers {
		switch pos := c.u.Expr(arg).Pos; {
		case c.isNull(arg) && !c.opts.Expanding():
			c.warnf(diag.Nonnull, c.diags.Files.Site(pos), "argument %d of '%s' is null", i+1, name)
		case measured.variable != 0 && measured.variable == c.variable(arg) && c.u.Kind(measured.measured) == ast.KindPointer:
			c.warnf(diag.SizeofPointerMemaccess, measured.pos, "'%s' is given the size of the pointer '%s', not of what it points to",
				name, c.spell(c.u.Decl(measured.variable).Name))
			return
		}
	}
}
