// __builtin_tgmath, behind the type-generic macros of <tgmath.h>.

package sema

import (
	"slices"

	"lucc/internal/front/ast"
)

// tgmath calls the function, among those that lead the arguments, that suits
// the rest. A parameter is generic if its type differs among the functions.
func (c *Checker) tgmath(call *builtinCall) ast.Expr {
	u := c.u
	var types []ast.Type
	for _, arg := range call.args {
		t := u.TypeOf(arg)
		if u.Kind(t) == ast.KindPointer {
			t = u.Elem(t)
		}
		if u.Kind(t) != ast.KindFunc || u.Style(t) != ast.Prototyped {
			break
		}
		types = append(types, t)
	}
	args := call.args[len(types):]
	if len(types) < 2 || slices.ContainsFunc(types, func(t ast.Type) bool { return len(u.Params(t)) != len(args) }) {
		return c.fail(call.pos, "'%s' needs two or more functions, and then the arguments for one of them", call.spelling)
	}
	generic, wanted, isComplex := -1, ast.Invalid, false
	// Functions that round to a narrower type share their result type.
	narrows := !slices.ContainsFunc(types, func(t ast.Type) bool { return u.Bare(u.Result(t)) != u.Bare(u.Result(types[0])) })
	forIntegers := ast.Double
	if result := u.Kind(u.Result(types[0])); narrows && result.IsFloat() && result != ast.KindFloat && result != ast.KindDouble {
		forIntegers = ast.Float64
	}
	for i, arg := range args {
		if !slices.ContainsFunc(types, func(t ast.Type) bool { return u.Bare(u.Params(t)[i]) != u.Bare(u.Params(types[0])[i]) }) {
			continue
		}
		t := c.realType(u.TypeOf(arg)).Unqualified()
		if u.Kind(t).IsInteger() {
			t = forIntegers
		} else if !u.Kind(t).IsFloat() {
			return c.badArgument(call, len(types)+i, "of an arithmetic type")
		}
		if generic < 0 || c.rank(t) > c.rank(wanted) {
			wanted = t
		}
		generic, isComplex = i, isComplex || c.kindOf(arg) == ast.KindComplex
	}
	if chosen := c.tgmathChoice(types, generic, wanted, isComplex); chosen >= 0 {
		return c.Call(call.args[chosen], args, call.pos)
	}
	return c.fail(call.pos, "no function of this type-generic macro takes %s", c.quote(wanted))
}

// tgmathChoice returns the function whose generic parameter is wanted, or else
// the first that can hold it, or -1. A complex one serves a real argument only
// when there is nothing else.
func (c *Checker) tgmathChoice(types []ast.Type, generic int, wanted ast.Type, isComplex bool) int {
	best, bestCost := -1, 0
	for i, t := range types {
		if generic < 0 {
			break
		}
		param := c.u.Params(t)[generic]
		part, takesComplex := c.realType(param), c.u.Kind(param) == ast.KindComplex
		if !c.u.Kind(part).IsFloat() || c.u.Format(part) < c.u.Format(wanted) || isComplex && !takesComplex {
			continue
		}
		cost := int(2*boolToInt(takesComplex) + boolToInt(c.u.Bare(part) != c.u.Bare(wanted)))
		if best < 0 || cost < bestCost {
			best, bestCost = i, cost
		}
	}
	return best
}
