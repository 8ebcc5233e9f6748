// Chains of tests.
//
// Successive tests of one value that lead to the same place become one test, of
// a range or of several bits; or else a Switch, which selection can turn into a
// bit test.
//
// Leaves: dead code. Cost: linear; a chain's length is bounded.

package opt

import (
	"cmp"
	"slices"

	"lucc/internal/opt/rules"
	"lucc/ir"
)

const (
	maxChain       = 16
	maxTestLength  = 4 // instructions, the branch aside
	minSwitchTests = 3
	maxSwitchSpan  = 64
)

// A link is a block that leaves the chain by one successor if a test holds.
type link struct {
	block ir.Block
	side  int
	test  rules.Test
}

// JoinTests joins successive tests of one value.
func JoinTests(f *ir.Func, s *Scratch) {
	// Going backwards lets a joined test join the one before it in turn.
	for _, b := range slices.Backward(s.Reachable(f).Blocks) {
		for side := 0; side < 2 && f.Op(f.Last(b)) == ir.Branch; side++ {
			if !continuesChain(f, b, side) {
				joinFrom(f, s, b, side)
			}
		}
	}
}

func linkOf(f *ir.Func, b ir.Block, side int) (link, bool) {
	test, ok := rules.TestOf(f, f.Arg(f.Last(b), 0))
	if side == 1 {
		test = test.Negated()
	}
	return link{b, side, test}, ok
}

// continuesChain reports whether b would be the next link after its predecessor.
func continuesChain(f *ir.Func, b ir.Block, side int) bool {
	preds := f.Preds(b)
	if len(preds) != 1 || f.Op(f.Last(preds[0].Block)) != ir.Branch {
		return false
	}
	if f.Succs(preds[0].Block)[1-preds[0].Index].Block != f.Succs(b)[side].Block {
		return false
	}
	before, ok := linkOf(f, preds[0].Block, int(1-preds[0].Index))
	if ok {
		_, ok = before.next(f)
	}
	return ok
}

// next returns the following link: a block that only tests the same value, and leaves by the same edge.
func (l link) next(f *ir.Func) (link, bool) {
	exit, b := f.Succs(l.block)[l.side], f.Succs(l.block)[1-l.side].Block
	branch := f.Last(b)
	if f.Op(branch) != ir.Branch || len(f.Preds(b)) != 1 {
		return l, false
	}
	side := slices.IndexFunc(f.Succs(b), func(succ ir.Edge) bool { return sameEdge(f, succ, exit) })
	if side < 0 {
		return l, false
	}
	for v, length := f.First(b), 0; v != branch; v, length = f.Next(v), length+1 {
		if op := f.Op(v); length == maxTestLength || !op.IsIntCompare() && op != ir.Add && op != ir.And && op != ir.LShr {
			return l, false
		}
	}
	following, ok := linkOf(f, b, side)
	return following, ok && following.test.X == l.test.X
}

func joinFrom(f *ir.Func, s *Scratch, head ir.Block, side int) {
	var storage [maxChain]link
	chain := storage[:0]
	for l, ok := linkOf(f, head, side); ok && len(chain) < maxChain; l, ok = l.next(f) {
		chain = append(chain, l)
	}
	for len(chain) > 1 {
		chain = chain[joinLinks(f, s, chain):]
	}
}

// joinLinks replaces the chain, or as much of its start as makes one test. It returns how many links it dealt with.
func joinLinks(f *ir.Func, s *Scratch, chain []link) int {
	first := chain[0]
	branch, staying, joined := f.Last(first.block), first.test.Negated(), 1
	for ; joined < len(chain); joined++ {
		both, ok := staying.And(chain[joined].test.Negated())
		if !ok {
			break
		}
		staying = both
	}
	var cases []ir.Case
	if joined < len(chain) {
		if cases = casesOf(chain); cases != nil {
			joined = len(chain)
		}
	}
	if joined == 1 || !s.explain("join-tests", f, branch, "these comparisons of one value are made at once") {
		return 1
	}
	last := chain[joined-1]
	onward := f.Succs(last.block)[1-last.side]
	for phi := range f.Phis(onward.Block) {
		f.AddArg(phi, f.Arg(phi, int(onward.Index)))
	}
	f.Redirect(first.block, 1-first.side, onward.Block)
	for _, l := range chain[1:joined] {
		speculate(f, f.Last(l.block), branch)
		f.RemoveBlock(l.block)
	}
	if first.side == 0 {
		f.SwapSuccs(first.block)
	}
	if build := f.Before(branch); cases == nil {
		f.SetArg(branch, 0, staying.Build(&build))
	} else {
		f.Rewrite(branch, ir.Switch, 0, first.test.X)
		f.SetCases(branch, cases)
	}
	return joined
}

// casesOf returns the chain's ranges as cases that lead to successor 1, or nil if a Switch would not pay.
func casesOf(chain []link) []ir.Case {
	if len(chain) < minSwitchTests {
		return nil
	}
	var cases []ir.Case
	for _, l := range chain {
		if l.test.Mask != -1 {
			return nil
		}
		cases = append(cases, ir.Case{Low: l.test.Low, High: l.test.High(), Succ: 1})
	}
	slices.SortFunc(cases, func(a, b ir.Case) int { return cmp.Compare(a.Low, b.Low) })
	for i, c := range cases {
		if c.Low > c.High || i > 0 && c.Low <= cases[i-1].High || uint64(c.High-cases[0].Low) >= maxSwitchSpan {
			return nil
		}
	}
	return cases
}
