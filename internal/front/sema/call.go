// Function calls.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/source"
)

// Call returns callee(args), whose closing parenthesis is at end. It may change
// the elements of args, and does not keep the slice.
func (c *Checker) Call(callee ast.Expr, args []ast.Expr, end source.Pos) ast.Expr {
	u := c.u
	var d ast.Decl
	n := u.Expr(callee)
	pos, t := n.Pos, n.Type
	if n.Op == ast.DeclRef && u.Kind(t) == ast.KindFunc {
		if d = n.Decl(); u.Decl(d).Is(isBuiltin) {
			return c.callBuiltin(c.builtins[u.Decl(d).Index], u.Decl(d).Name, pos, args)
		}
	} else {
		callee = c.value(callee)
		if t = u.TypeOf(callee); u.Kind(t) != ast.KindPointer || u.Kind(u.Elem(t)) != ast.KindFunc {
			return c.reject(pos, callee, "called object of type %s is not a function or a pointer to one", c.quote(t))
		}
		t = u.Elem(t)
	}
	decl, result := u.Decl(d), u.Result(t)
	if c.vigilant {
		c.warnArguments(d, pos, args)
	}
	if !c.convertArguments(t, d, args, end) || result == ast.Invalid {
		return Invalid
	}
	if !u.IsComplete(result) && u.Kind(result) != ast.KindVoid {
		return c.reject(pos, callee, "calling a function with the incomplete return type %s", c.quote(result))
	}
	if decl.Is(ast.ReturnsTwice) && c.fn != nil {
		c.fn.CallsReturnsTwice = true
	}
	if decl.Is(hasFormat|ast.Library) && c.warnsOfFormats {
		c.checkFormat(d, args)
	}
	if decl.Is(ast.Library) {
		if e := c.expandLibraryCall(d, t, pos, args); e != 0 {
			return e
		}
	}
	return u.NewExpr(ast.Call, inherited, result, pos, callee, u.NewArgs(args))
}

// convertArguments converts args for a function of type t, which d declares if it is not zero.
func (c *Checker) convertArguments(t ast.Type, d ast.Decl, args []ast.Expr, end source.Pos) bool {
	u := c.u
	params, name := u.Params(t), u.Decl(d).Name
	if len(args) < len(params) || len(args) > len(params) && u.Style(t) == ast.Prototyped {
		c.wrongArgumentCount(d, len(params), args, end)
		return false
	}
	for i, arg := range args {
		switch {
		case i >= len(params):
			args[i] = c.promoteArgument(arg)
		case u.IsTransparent(params[i]):
			args[i] = c.transparentArgument(arg, params[i], destination{toArgument, int32(i + 1), name})
		case !u.IsComplete(params[i]):
			args[i] = c.reject(u.Expr(arg).Pos, arg, "parameter %d has the incomplete type %s", i+1, c.quote(params[i]))
		default:
			args[i] = c.assignable(arg, params[i], destination{toArgument, int32(i + 1), name})
		}
	}
	return true
}

func (c *Checker) wrongArgumentCount(d ast.Decl, wanted int, args []ast.Expr, pos source.Pos) {
	problem, callee := "few", c.u.Decl(d)
	if len(args) > wanted {
		problem, pos = "many", c.u.Expr(args[wanted]).Pos
		if pos == 0 {
			return // that argument is invalid
		}
	}
	if d == 0 {
		c.errorf(pos, "too %s arguments in call: expected %d, have %d", problem, wanted, len(args))
		return
	}
	report := c.errorf(pos, "too %s arguments to function '%s': expected %d, have %d", problem, c.spell(callee.Name), wanted, len(args))
	if callee.Pos != 0 && !callee.Is(ast.ImplicitlyDeclared) {
		report.Notef(callee.Pos, "declared here")
	}
}

// transparentArgument converts e to the first member of a transparent union,
// by way of whichever member accepts it.
func (c *Checker) transparentArgument(e ast.Expr, union ast.Type, d destination) ast.Expr {
	u := c.u
	e = c.value(e)
	from, record := u.TypeOf(e), u.Record(union)
	first := u.Field(record.First).Type.Unqualified()
	asFirst := func(e ast.Expr) ast.Expr {
		return u.NewExpr(ast.Member, u.Expr(e).Flags&inherited, first, u.Expr(e).Pos, e, ast.Expr(record.First))
	}
	if c.compatibleBare(from, union) {
		return asFirst(e)
	}
	for f := range record.Fields() {
		member := u.Field(f).Type.Unqualified()
		fits := c.compatible(from, member)
		if !fits && u.Kind(member) == ast.KindPointer {
			fits = c.isNull(e)
			if u.Kind(from) == ast.KindPointer {
				warning, _ := c.pointerMismatch(from, member)
				fits = warning != diag.IncompatiblePointerTypes
			}
		}
		if !fits {
			continue
		}
		if e = c.assignable(e, member, d); u.Kind(member) == u.Kind(first) && u.Kind(first).IsScalar() {
			return c.convert(e, first)
		}
		return asFirst(c.cast(ast.CastToUnion, union, e))
	}
	return c.assignable(e, first, d)
}
