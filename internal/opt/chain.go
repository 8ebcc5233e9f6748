// Chains of tests.
//
// Successive tests of one value that lead to the same place become one range
// test, or else a Switch, which selection can turn into a bit test. IfConvert
// does this first.

package opt

import (
	"cmp"
	"slices"

	"lucc/internal/opt/rules"
	"lucc/ir"
)

// leavingRange returns the values of x for which block b's branch takes successor i.
func leavingRange(f *ir.Func, b ir.Block, i int) (x ir.Value, r rules.Range, ok bool) {
	x, r, ok = rules.TestedRange(f, f.Arg(f.Last(b), 0))
	if i == 1 {
		r = r.Complement()
	}
	return x, r, ok && r.Type.IsInt()
}

// nextTest returns the successor by which block b leaves like exit, if b does nothing but test x.
func nextTest(f *ir.Func, b ir.Block, x ir.Value, exit ir.Edge) (side int, r rules.Range, ok bool) {
	branch := f.Last(b)
	if f.Op(branch) != ir.Branch || len(f.Preds(b)) != 1 {
		return 0, r, false
	}
	if side = slices.IndexFunc(f.Succs(b), func(succ ir.Edge) bool { return sameEdge(f, succ, exit) }); side < 0 {
		return 0, r, false
	}
	tested, r, ok := leavingRange(f, b, side)
	if !ok || tested != x {
		return 0, r, false
	}
	cond := f.Arg(branch, 0)
	for v := f.First(b); v != branch; v = f.Next(v) {
		if v != cond && (v != f.Arg(cond, 0) || f.Op(v) != ir.Add) {
			return 0, r, false
		}
	}
	return side, r, true
}

// A testChain is successive blocks that each leave by the same edge if one value lies in some range.
type testChain struct {
	length int
	blocks [maxChain]ir.Block
	sides  [maxChain]int // the successor that leaves
	ranges [maxChain]rules.Range
}

const maxChain = 16

func joinTests(f *ir.Func, s *Scratch, head ir.Block) {
	for side := range 2 {
		x, r, ok := leavingRange(f, head, side)
		if !ok {
			return
		}
		exit := f.Succs(head)[side]
		if _, _, ok := nextTest(f, f.Succs(head)[1-side].Block, x, exit); !ok {
			continue
		}
		var chain testChain
		for b, leaving := head, side; ok && chain.length < maxChain; {
			chain.blocks[chain.length], chain.sides[chain.length], chain.ranges[chain.length] = b, leaving, r
			chain.length++
			b = f.Succs(b)[1-leaving].Block
			leaving, r, ok = nextTest(f, b, x, exit)
		}
		if chain.join(f, s, x) {
			return
		}
	}
}

// join replaces the chain, or as much of its start as makes one range.
func (c *testChain) join(f *ir.Func, s *Scratch, x ir.Value) bool {
	const minSwitchTests, maxSwitchSpan = 3, 64
	branch, staying, joined := f.Last(c.blocks[0]), c.ranges[0].Complement(), 1
	for ; joined < c.length; joined++ {
		both, ok := staying.Intersect(c.ranges[joined].Complement())
		if !ok {
			break
		}
		staying = both
	}
	cases := c.cases()
	isSwitch := joined < c.length && len(cases) >= minSwitchTests && uint64(cases[len(cases)-1].High-cases[0].Low) < maxSwitchSpan
	if !isSwitch && joined == 1 || !s.explain("join-tests", f, branch, "these comparisons of one value are made at once") {
		return false
	}
	if isSwitch {
		joined = c.length
	}
	head, last := c.blocks[0], c.blocks[joined-1]
	for i := 1; i < joined; i++ {
		speculate(f, f.Last(c.blocks[i]), branch)
	}
	onward := f.Succs(last)[1-c.sides[joined-1]]
	for phi := range f.Phis(onward.Block) {
		f.AddArg(phi, f.Arg(phi, int(onward.Index)))
	}
	f.Redirect(head, 1-c.sides[0], onward.Block)
	for _, b := range slices.Backward(c.blocks[1:joined]) {
		f.RemoveBlock(b)
	}
	if c.sides[0] == 0 {
		f.SwapSuccs(head)
	}
	if build := f.Before(branch); isSwitch {
		f.Rewrite(branch, ir.Switch, 0, x)
		f.SetCases(branch, cases)
	} else {
		f.SetArg(branch, 0, staying.Test(&build, x))
	}
	return true
}

// cases returns the chain's ranges as cases that lead to successor 1, or nil if they are not disjoint.
func (c *testChain) cases() []ir.Case {
	var cases []ir.Case
	for _, r := range c.ranges[:c.length] {
		cases = append(cases, ir.Case{Low: r.Low, High: r.High(), Succ: 1})
	}
	slices.SortFunc(cases, func(a, b ir.Case) int { return cmp.Compare(a.Low, b.Low) })
	for i, c := range cases {
		if c.Low > c.High || i > 0 && c.Low <= cases[i-1].High {
			return nil
		}
	}
	return cases
}
