// Checking the arguments of printf and scanf against their format strings.

package sema

import (
	"strings"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
)

// formatOf returns the format attribute of d, which the library's functions have implicitly.
func (c *Checker) formatOf(d ast.Decl) ast.Format {
	n := c.u.Decl(d)
	if n.Is(hasFormat) || !c.u.IsVariadic(n.Type) {
		return c.u.Attrs(d).Format
	}
	count := uint8(len(c.u.Params(n.Type)))
	format := ast.Format{Style: ast.PrintfFormat, String: count, FirstArg: count + 1}
	if strings.Contains(c.spell(n.Name), "scanf") {
		format.Style = ast.ScanfFormat
	}
	return format
}

// checkFormat checks a call of d with converted arguments.
func (c *Checker) checkFormat(d ast.Decl, args []ast.Expr) {
	format := c.formatOf(d)
	if format.Style == ast.NoFormat || format.String == 0 || format.FirstArg <= format.String || int(format.FirstArg) > len(args)+1 {
		return
	}
	arg, rest := args[format.String-1], args[format.FirstArg-1:]
	n := c.written(arg)
	text, known := evaluator{c.u, initializer}.text(arg)
	switch {
	case len(rest) > 0 && c.u.Expr(rest[len(rest)-1]).Op == ast.BuiltinCall && c.u.Expr(rest[len(rest)-1]).Builtin() == ast.BuiltinVaArgPack:
	case known && len(text) == 0:
		c.warnf(diag.FormatZeroLength, n.Pos, "format string is empty")
	case known:
		check := formatCheck{c: c, format: arg, args: rest, first: int(format.FirstArg), scans: format.Style == ast.ScanfFormat}
		check.run(string(text))
	case !c.isVariableText(n):
	case len(rest) > 0:
		c.underline(c.warnf(diag.FormatNonliteral, n.Pos, "format is not a string literal, so the arguments are not checked"), arg)
	default:
		c.underline(c.warnf(diag.FormatSecurity, n.Pos, "format is not a string literal, and there are no format arguments"), arg)
	}
}

// isVariableText reports whether n is surely not constant text, nor a translation of some.
func (c *Checker) isVariableText(n *ast.ExprNode) bool {
	switch n.Op {
	case ast.DeclRef, ast.Member, ast.Arrow, ast.Index, ast.Deref:
		return !n.Type.Is(ast.Const)
	case ast.Call:
		for _, arg := range c.u.Args(n) {
			if c.written(arg).Op == ast.StringLit || c.written(arg).Op == ast.Cond {
				return false
			}
		}
		return true
	}
	return false
}

type formatCheck struct {
	c      *Checker
	format ast.Expr
	args   []ast.Expr
	first  int // the number of args[0] in the call
	scans  bool
}

func (f *formatCheck) run(text string) {
	for {
		_, rest, found := strings.Cut(text, "%")
		if !found {
			break
		}
		options := rest[:len(rest)-len(strings.TrimLeft(rest, "-+ #0'I123456789.*$"))]
		length := rest[len(options):]
		length = length[:len(length)-len(strings.TrimLeft(length, "hlLqjzZt"))]
		end := len(options) + len(length)
		if end == len(rest) || strings.Contains(options, "$") || !f.conversion("%"+rest[:end+1], options, length) {
			return
		}
		if text = rest[end+1:]; rest[end] == '[' {
			_, text, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "^"), "]"), "]")
		}
	}
	if len(f.args) > 0 {
		f.c.underline(f.c.warnf(diag.FormatExtraArgs, f.c.u.Expr(f.args[0]).Pos, "too many arguments for the format"), f.args[0])
	}
}

// conversion checks one directive, and reports whether the rest can be checked too.
func (f *formatCheck) conversion(directive, options, length string) bool {
	letter := directive[len(directive)-1]
	if letter == '%' || letter == 'm' && !f.scans || f.scans && strings.Contains(options, "*") {
		return true
	}
	for range strings.Count(options, "*") {
		if !f.take(directive, ast.Int) {
			return false
		}
	}
	t := f.expected(letter, length)
	switch {
	case t == ast.Invalid:
		if strings.IndexByte("cCsSmHDw[", letter) < 0 {
			f.c.warnf(diag.Format, f.c.u.Expr(f.format).Pos, "unknown conversion %q in the format", directive)
		}
		return false
	case letter == 's' || letter == '[' || letter == 'n' || f.scans:
		t = f.c.u.PointerTo(t)
	default:
		t = f.c.argumentType(t)
	}
	return f.take(directive, t)
}

// expected returns the type that a conversion handles, or Invalid if it is not known.
func (f *formatCheck) expected(letter byte, length string) ast.Type {
	switch {
	case letter == 'p':
		return ast.VoidPtr
	case strings.IndexByte("cs[", letter) >= 0 && length == "":
		return ast.Char
	case strings.IndexByte("aAeEfFgG", letter) >= 0:
		if length == "L" {
			return ast.LongDouble
		} else if f.scans && length == "" {
			return ast.Float
		}
		return ast.Double
	case strings.IndexByte("diouxXbBn", letter) < 0:
		return ast.Invalid
	}
	t := ast.Int
	switch length {
	case "hh":
		t = ast.SChar
	case "h":
		t = ast.Short
	case "l":
		t = ast.Long
	case "ll", "q", "L":
		t = ast.LongLong
	case "j":
		t = f.c.integerOfSize(8, true)
	case "z", "Z", "t":
		t = f.c.u.Model.PtrdiffT
	}
	return f.c.withSign(t, letter == 'd' || letter == 'i' || letter == 'n')
}

// take matches the next argument with the type t, and reports whether there was one.
func (f *formatCheck) take(directive string, t ast.Type) bool {
	c := f.c
	if len(f.args) == 0 {
		c.warnf(diag.Format, c.u.Expr(f.format).Pos, "format '%s' expects a matching %s argument", directive, c.quote(t))
		return false
	}
	arg := f.args[0]
	if !f.matches(c.u.TypeOf(arg), t) {
		c.underline(c.warnf(diag.Format, c.u.Expr(arg).Pos, "format '%s' expects an argument of type %s, but argument %d has type %s",
			directive, c.quote(t), f.first, c.quoteTypeOf(arg)), arg)
	}
	f.args, f.first = f.args[1:], f.first+1
	return true
}

func (f *formatCheck) matches(have, want ast.Type) bool {
	c, u := f.c, f.c.u
	switch h, w := u.Kind(have), u.Kind(want); {
	case h == ast.KindInvalid || w == ast.KindVoid:
		return true
	case h == ast.KindPointer && w == ast.KindPointer:
		return f.matches(u.Elem(have), u.Elem(want))
	case h == ast.KindBitInt && w.IsInteger(): // what a wide bit-field computes in
		return u.Size(have) == u.Size(want)
	case h.IsInteger() && w.IsInteger():
		return c.withSign(have, true) == c.withSign(want, true)
	case h.IsFloat() && w.IsFloat():
		return u.Format(have) == u.Format(want)
	default:
		return h == ast.KindNullptr && w == ast.KindPointer
	}
}
