package loops

import (
	"fmt"
	"math/rand/v2"
)

// loop writes a loop of at most maxTrips iterations, in one of the many ways that people do.
func (g *generator) loop() {
	i, bound, end := g.newName("at"), g.oneOf("n", "n", "n", "n / 2", "3", "4", "8", "16", "37"), ""
	counter := i
	t := g.oneOf("int", "long", "unsigned", "u64")
	if !g.regular && g.chance(30) {
		t = g.oneOf("u8", "i16")
	}
	switch g.IntN(12) {
	case 0:
		g.open("for (int %s = %s - 1; %[1]s >= 0; %[1]s--)", i, bound)
	case 1:
		g.open("for (%s %s = %s; %[2]s-- > 0;)", t, i, bound)
	case 2:
		g.open("for (%s %s = 0; %[2]s != (%[1]s)(%[3]s); ++%[2]s)", t, i, bound)
	case 3:
		g.open("for (%s %s = %d; %[2]s <= (%[1]s)(%[4]s); %[2]s += %[5]d)", t, i, g.IntN(3), bound, 1+g.IntN(3))
	case 4: // ends at the largest int
		g.open("for (int %s = 2147483647 - %s; %[1]s < 2147483647; %[1]s++)", i, bound)
		counter = fmt.Sprintf("(2147483647 - %s)", i)
	case 5: // the counter wraps
		t = g.oneOf("u8", "u16", "u32")
		g.open("for (%s %s = -9; %[2]s != (%[1]s)(%[3]s - 9); %[2]s++)", t, i, bound)
		counter = fmt.Sprintf("(%s)(%s + 9u)", t, i)
	case 6:
		p := g.pointers[1+g.IntN(2)]
		g.open("for (%s *%s = %s; %[2]s < %[3]s + %[4]s; %[2]s++)", p.scalar.name, i, p.name, bound)
		counter = fmt.Sprintf("(%s - %s)", i, p.name)
	case 7:
		g.line("%s %s = 0;", t, i)
		g.open("do")
		end = fmt.Sprintf(" while (++%s < (%s)(%s));", i, t, bound)
	default:
		g.open("for (%s %s = 0; %[2]s < (%[1]s)(%[3]s); %[2]s++)", t, i, bound)
	}
	g.counters = append(g.counters, counter)
	g.statements()
	g.counters = g.counters[:len(g.counters)-1]
	g.close(end)
}

func (g *generator) statements() {
	for range 1 + g.IntN(g.oneOf(1, 2, 4)) {
		g.statement()
	}
}

func (g *generator) statement() {
	switch kind := g.IntN(20); {
	case kind < 2 && len(g.counters) < 2 && g.indent < 4:
		g.loop()
	case kind < 5 && g.indent < 5:
		g.open("if (%s)", g.condition(2))
		g.statements()
		if g.chance(40) {
			g.close("")
			g.open("else")
			g.statements()
		}
		g.close("")
	case kind < 8 && g.regular:
		g.alikeStatements()
	case kind < 11 && !g.plain:
		g.awkwardStatement()
	case kind < 15:
		g.assign(g.element())
	default:
		g.assign(g.oneOf(g.locals...))
	}
}

// alikeStatements writes one statement for each of some neighbouring elements.
func (g *generator) alikeStatements() {
	counter, count := g.counters[len(g.counters)-1], g.oneOf(2, 2, 3, 4, 4, 8)
	first := counter
	if count == 2 || g.chance(50) {
		first = fmt.Sprintf("%d * ((int)%s - 20)", min(count, 4), counter)
	}
	seed, random := g.Uint64(), g.Rand
	for i := range count {
		// Each statement makes the same choices, with another subscript.
		g.Rand, g.fixed = rand.New(rand.NewPCG(seed, 0)), fmt.Sprint(first, " + ", i)
		g.assign(g.element())
	}
	g.Rand, g.fixed = random, ""
}

// assign writes an assignment. A compound one on an integer is done in an unsigned type, so it cannot overflow.
func (g *generator) assign(to variable) {
	depth := g.IntN(4)
	switch {
	case to.isFloat:
		g.line("%s %s %s;", to.name, g.oneOf("=", "=", "+=", "-=", "*="), g.real(depth))
	case g.chance(15):
		value := g.newName("v")
		g.line("{ %s %s = %s; if (%[2]s %[4]s %[5]s) %[5]s = %[2]s; }", to.scalar.name, value, g.integer(depth), g.oneOf("<", ">"), to.name)
	default:
		g.line("%s %s (u%d)%s;", to.name, g.oneOf("=", "=", "+=", "+=", "-=", "^=", "|=", "&="), max(to.bits, 32), g.integer(depth))
	}
}

// awkwardStatement writes one of the things that must stop an optimization.
func (g *generator) awkwardStatement() {
	switch p := g.oneOf(g.pointers...); g.IntN(12) {
	case 0:
		g.line("if (%s) %s;", g.condition(1), g.oneOf("break", "continue"))
	case 1:
		g.line("touch(%s);", g.integer(1))
	case 2:
		g.line("r[%s] = bumped(r[%s], %s);", g.subscript(), g.subscript(), g.integer(1))
	case 3:
		g.line("r[%s] = r[%s];", g.subscript(), g.subscript())
	case 4:
		g.line("memmove(%s + %s, %[1]s + %[3]s, %[4]d * sizeof *%[1]s);", p.name, g.subscript(), g.subscript(), 1+g.IntN(6))
	case 5:
		g.line("memset(%s + %s, 0, %d * sizeof *%[1]s);", p.name, g.subscript(), 1+g.IntN(6))
	case 6:
		if !p.isFloat { // the bytes of a NaN are not portable
			g.line("((u8 *)%s)[%s] ^= %s;", p.name, g.subscript(), g.integer(1))
		}
	case 7:
		g.line("pun.%s = %s;", g.oneOf("whole", "half[1]", "half[k & 1]", "byte[3]", "byte[k & 7]"), g.integer(1))
	case 8:
		g.open("switch (%s %% 7)", g.integer(1))
		for _, label := range []string{"case 0", "case 1: case 4", "default", "case 2", "case 6"} {
			g.line("%s:", label)
			g.assign(g.oneOf(g.locals...))
			g.line("%s", g.oneOf("break;", "break;", ""))
		}
		g.close("")
	default:
		g.assign(g.member())
	}
}
