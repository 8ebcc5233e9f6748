// Expressions. None has a side effect, so the order of evaluation is free.

package loops

import (
	"fmt"
	"slices"
)

func (g *generator) subscript() string {
	if g.fixed != "" {
		return g.fixed
	}
	if len(g.counters) == 0 || !g.regular && g.chance(10) {
		return g.oneOf("0", "1", "-1", "n", "(k & 7)")
	}
	i := g.oneOf(g.counters[len(g.counters)-1], g.oneOf(g.counters...))
	if g.regular && g.chance(70) {
		return i
	}
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("(long)%s - %d", i, 1+g.IntN(8))
	case 1:
		return fmt.Sprintf("%s + %d", i, 1+g.IntN(8))
	case 2:
		return fmt.Sprintf("2 * %s + %d", i, g.IntN(2))
	case 3:
		return fmt.Sprintf("n - (int)%s", i)
	case 4:
		return fmt.Sprintf("%s + %s", i, g.oneOf(g.counters...))
	}
	return i
}

func (g *generator) element() variable {
	if len(g.counters) == 2 && g.chance(30) {
		first := g.IntN(2)
		return variable{fmt.Sprintf("grid[%s + %d][%s + %d]", g.counters[first], g.IntN(2), g.counters[1-first], g.IntN(2)), scalars[4]}
	}
	p := g.oneOf(g.pointers...)
	return variable{fmt.Sprintf("%s[%s]", p.name, g.subscript()), p.scalar}
}

func (g *generator) member() variable {
	member := g.oneOf(
		variable{"tag", scalars[0]}, variable{"small", scalars[3]}, variable{"count", scalars[4]}, variable{"low", scalars[4]},
		variable{"high", scalars[5]}, variable{"wide", scalars[6]}, variable{"real", scalars[9]},
	)
	member.name = fmt.Sprintf("%s[%s].%s", g.oneOf("r", "r", "(records + 100)"), g.subscript(), member.name)
	return member
}

// leaf returns a variable, of the kind asked for if one turns up soon.
func (g *generator) leaf(isFloat bool) (leaf variable) {
	for range 4 {
		switch kind := g.IntN(10); {
		case kind < 6 || g.regular:
			leaf = g.element()
		case kind < 9 || g.plain:
			leaf = g.oneOf(g.locals...)
		default:
			leaf = g.member()
		}
		if leaf.isFloat == isFloat {
			break
		}
	}
	return leaf
}

// integer returns an expression of some integer type.
func (g *generator) integer(depth int) string {
	if depth == 0 {
		return g.integerLeaf()
	}
	x, y, unsigned := g.integer(depth-1), g.integer(g.IntN(depth)), g.oneOf("u32", "u32", "u64")
	switch g.IntN(14) {
	case 0:
		return fmt.Sprintf("((%s)%s %s %d)", unsigned, x, g.oneOf("<<", ">>"), g.IntN(32))
	case 1:
		return fmt.Sprintf("((%s)%s >> %s)", g.oneOf("i32", "i64", "u32"), x, g.oneOf("1", "8", "31", "(k & 31)"))
	case 2:
		return fmt.Sprintf("((%s)%s %s %d)", g.oneOf("i32", "u32", "i64", "u64", "u8", "i16"), x, g.oneOf("/", "%"), g.oneOf(2, 3, 7, 10, 16, 255, 1000, -5))
	case 3:
		return fmt.Sprintf("(%s ? %s : %s)", g.condition(depth-1), x, y)
	case 4: // signed, and too narrow to overflow
		return fmt.Sprintf("((%s)%s %s (%s)%s)", g.oneOf("u8", "i8", "i16"), x, g.oneOf("+", "-", "*"), g.oneOf("u8", "i16"), y)
	case 5:
		return fmt.Sprintf("clamp(%s, %s)", x, g.oneOf("0, 255", "-32768, 32767", "-5, 90"))
	case 6:
		return fmt.Sprintf("(%s)%s", g.oneOf(scalars[:8]...).name, x)
	case 7:
		return fmt.Sprintf("(%s)", g.condition(depth-1))
	case 9:
		return fmt.Sprintf(g.oneOf("clamp((u8)%s + (u8)%s, -999, 255)", "clamp((u16)%s - (u16)%s, 0, 99999)", "__builtin_abs((u8)%s - (u8)%s)"), x, y)
	case 8:
		return fmt.Sprintf("(((u8)%s + (u8)%s + 1) >> 1)", x, y)
	}
	return fmt.Sprintf("((%s)%s %s (%[1]s)%[4]s)", unsigned, x, g.oneOf("+", "+", "-", "*", "&", "|", "^"), y)
}

func (g *generator) integerLeaf() string {
	switch kind := g.IntN(10); {
	case kind == 0:
		return g.oneOf("0", "1", "3", "255", "256", "65535u", "0x80000000u", "(-1)", "k", "n")
	case kind == 1 && len(g.counters) > 0:
		return g.oneOf(g.counters...)
	case kind == 2 && !g.plain:
		return g.oneOf("total", "peek(k)", "pun.half[0]", "pun.byte[k & 7]", "pun.whole")
	}
	leaf := g.leaf(false)
	if leaf.isFloat {
		return "to_int(" + leaf.name + ")"
	}
	return "(+" + leaf.name + ")"
}

// real returns an expression of some floating type.
func (g *generator) real(depth int) string {
	if depth == 0 {
		if g.chance(20) {
			return g.oneOf("0.5f", "0.1", "1.0f", "(-0.0f)", "0.0", "3.0f", "2.0")
		}
		leaf := g.leaf(true)
		if !leaf.isFloat {
			return fmt.Sprintf("(%s)%s", g.oneOf("f32", "f64"), leaf.name)
		}
		return leaf.name
	}
	x, y := g.real(depth-1), g.real(g.IntN(depth))
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("(%s %s %s ? %[1]s : %[3]s)", x, g.oneOf("<", ">", "<=", ">="), y)
	case 1:
		return fmt.Sprintf("%s(%s)", g.oneOf("(f32)", "(f64)", "__builtin_fabs", "(f64)-"), x)
	case 2:
		return fmt.Sprintf("(%s)%s", g.oneOf("f32", "f64"), g.integer(depth-1))
	}
	return fmt.Sprintf("(%s %s %s)", x, g.oneOf("+", "+", "-", "*", "*", "/"), y)
}

func (g *generator) condition(depth int) string {
	comparison := g.oneOf("<", "<=", ">", ">=", "==", "!=")
	switch kind := g.IntN(8); {
	case kind == 0 && depth > 0:
		return fmt.Sprintf("(%s %s %s)", g.condition(depth-1), g.oneOf("&&", "||"), g.condition(depth-1))
	case kind == 1:
		return fmt.Sprintf("(%s & %d)", g.integer(depth), 1<<g.IntN(4))
	case kind == 2 && len(g.counters) > 0:
		return fmt.Sprintf("(%s %s %d)", g.oneOf(g.counters...), comparison, g.IntN(10))
	case kind < 5 && slices.ContainsFunc(g.pointers, func(p variable) bool { return p.isFloat }):
		return fmt.Sprintf("%s(%s %s %s)", g.oneOf("", "!"), g.real(depth), comparison, g.real(0))
	}
	return fmt.Sprintf("(%s %s %s)", g.integer(depth), comparison, g.integer(0))
}
