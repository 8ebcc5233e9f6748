// Switches.

package opt

import (
	"lucc/internal/dense"
	"lucc/internal/opt/rules"
	"lucc/ir"
)

// simplifySwitch gives each destination of a Switch one edge, drops the cases
// that equal the default, and makes a Branch of it if one range remains.
func simplifySwitch(f *ir.Func, s *Scratch, b ir.Block) {
	last := f.Last(b)
	if leaders, ok := findLeaders(f, s, b); ok && s.Allow("merge-cases", f, last) {
		mergeSuccessors(f, b, leaders)
	}
	cases := f.Cases(last)
	if len(cases) > 1 || len(f.Succs(b)) != len(cases)+1 || len(cases) == 1 && cases[0].Succ == 0 || !s.Allow("switch-to-branch", f, last) {
		return
	}
	if len(cases) == 0 {
		f.JumpTo(b, 0)
		return
	}
	x, build := f.Arg(last, 0), f.Before(last)
	r := rules.Between(f.Type(x), cases[0].Low, cases[0].High)
	if r.IsFull() {
		return
	}
	f.Rewrite(last, ir.Branch, 0, rules.Test{X: x, Mask: -1, Range: r}.Build(&build))
	f.SwapSuccs(b)
}

// findLeaders returns, for each successor of b, an earlier one that is the same
// or else itself; and whether any is an earlier one.
func findLeaders(f *ir.Func, s *Scratch, b ir.Block) ([]int32, bool) {
	succs, found := f.Succs(b), false
	s.leaders = dense.Sized(s.leaders, len(succs))
	s.lastEdge = dense.Extended(s.lastEdge, f.NumBlocks())
	for i, succ := range succs {
		// The table is never cleared, so an entry counts only if it makes sense.
		earlier := &s.lastEdge[succ.Block]
		switch {
		case i > 0 && sameEdge(f, succs[0], succ):
			s.leaders[i], found = 0, true
		case int(*earlier) < i && s.leaders[*earlier] == *earlier && sameEdge(f, succs[*earlier], succ):
			s.leaders[i], found = *earlier, true
		default:
			s.leaders[i], *earlier = int32(i), int32(i)
		}
	}
	return s.leaders, found
}

func mergeSuccessors(f *ir.Func, b ir.Block, leaders []int32) {
	succs, last := f.Succs(b), f.Last(b)
	numbers, kept := make([]int, len(succs)), 0
	for i, leader := range leaders {
		if int(leader) == i {
			numbers[i] = kept
			kept++
		} else {
			numbers[i] = numbers[leader]
			succs[leader].Weight += succs[i].Weight
		}
	}
	var cases []ir.Case
	for _, c := range f.Cases(last) {
		if c.Succ = numbers[c.Succ]; c.Succ != 0 {
			cases = appendCase(cases, c)
		}
	}
	f.SetCases(last, cases)
	f.RemoveSuccs(b, func(i int) bool { return int(leaders[i]) != i })
}

// appendCase adds a case above the others, or extends the last of them.
func appendCase(cases []ir.Case, c ir.Case) []ir.Case {
	if n := len(cases) - 1; n >= 0 && cases[n].Succ == c.Succ && cases[n].High+1 == c.Low {
		cases[n].High = c.High
		return cases
	}
	return append(cases, c)
}
