// Package loop holds the loop passes.
//
// Each pass finds the loops afresh and gives them preheaders, so it can run
// alone; it leaves irreducible loops as they are. It reports whether it changed
// the function, and may leave dead code, empty blocks and foldable constants.
package loop

import (
	"iter"
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/internal/opt"
	"lucc/internal/opt/duplicate"
	"lucc/internal/opt/vector"
	"lucc/ir"
)

// Scratch is the memory that one worker's loop passes borrow. Set the
// exported fields; the rest is ready to use when zero.
type Scratch struct {
	*opt.Scratch

	// UnrolledSize bounds the instructions of a loop that grows by being unrolled fully.
	UnrolledSize int
	// Threads is how many Parallelize may use, and Outlined the last function that it made for them.
	Threads  int
	Outlined *ir.Func

	f           *ir.Func
	epoch       uint64 // of f when loops was computed
	loops       analysis.Loops
	frequencies analysis.Frequencies
	rehearsal   analysis.Rehearsal
	cloner      ir.Cloner
	repairer    duplicate.Repairer
	effects     effects
	aliases     *analysis.Aliases

	vectorizer vector.Vectorizer
	hoister    hoister
	promoter   promoter
	addresser  addresser
	edges      []ir.Edge
	values     []ir.Value
	uses       []int32    // by value
	latches    []ir.Block // by value
	marked     dense.Set[ir.Value]
}

// survey computes the loops of f, unless they are known, and reports whether there are any.
func (s *Scratch) survey(f *ir.Func) bool {
	if s.f != f || s.epoch != f.Epoch() {
		s.loops.Compute(f, &s.Reachable(f).Order)
		s.f, s.epoch = f, f.Epoch()
	}
	return s.loops.Len() > 1
}

// find is like survey, but first gives each reducible loop a preheader.
func (s *Scratch) find(f *ir.Func) bool {
	s.survey(f)
	for l := range s.reducible {
		s.addPreheader(l)
	}
	return s.survey(f)
}

func (s *Scratch) countUses() {
	s.uses = dense.Zeroed(s.uses, s.f.NumValues())
	for v := range s.f.Values() {
		for _, arg := range s.f.Args(v) {
			s.uses[arg]++
		}
	}
}

// reducible yields the loops that have one header, inner ones first.
func (s *Scratch) reducible(yield func(analysis.Loop) bool) {
	for l := range s.loops.All() {
		if !s.loops.IsIrreducible(l) && !yield(l) {
			return
		}
	}
}

// cycles yields the loops that have one latch, inner ones first.
func (s *Scratch) cycles(yield func(*analysis.Cycle) bool) {
	var c analysis.Cycle
	for l := range s.loops.All() {
		var ok bool
		if c, ok = s.loops.Cycle(s.f, l); ok && !yield(&c) {
			return
		}
	}
}

// addPreheader makes the only edge into l from outside come from a block that ends in a Jump.
func (s *Scratch) addPreheader(l analysis.Loop) {
	f, header := s.f, s.loops.Header(l)
	s.edges = s.edges[:0]
	for _, pred := range f.Preds(header) {
		if !s.loops.Contains(l, pred.Block) {
			s.edges = append(s.edges, pred)
		}
	}
	if only := s.edges[0]; len(s.edges) == 1 {
		if f.Op(f.Last(only.Block)) != ir.Jump {
			f.SplitEdge(only.Block, int(only.Index))
		}
		return
	}
	at := f.AtEnd(f.NewBlock())
	at.Loc = f.Loc(f.Last(header))
	s.values = s.values[:0]
	for phi := range f.Phis(header) {
		merged := at.Emit(ir.Phi, f.Type(phi), 0)
		for _, edge := range s.edges {
			f.AddArg(merged, f.Arg(phi, int(f.Succs(edge.Block)[edge.Index].Index)))
		}
		s.values = append(s.values, merged)
	}
	for _, edge := range s.edges {
		f.Redirect(edge.Block, int(edge.Index), at.Block)
	}
	at.Jump(header)
	s.addOperands(header)
}

// entry returns the edge from the preheader of l, as a predecessor of its header.
func (s *Scratch) entry(l analysis.Loop) ir.Edge {
	preds := s.f.Preds(s.loops.Header(l))
	return preds[slices.IndexFunc(preds, func(pred ir.Edge) bool { return !s.loops.Contains(l, pred.Block) })]
}

// takeOperands sets s.values to what an edge, given as a predecessor, passes to the phis at its end.
func (s *Scratch) takeOperands(edge ir.Edge) {
	succ := s.f.Succs(edge.Block)[edge.Index]
	s.values = s.values[:0]
	for phi := range s.f.Phis(succ.Block) {
		s.values = append(s.values, s.f.Arg(phi, int(succ.Index)))
	}
}

// addOperands appends s.values to the phis of b, one each.
func (s *Scratch) addOperands(b ir.Block) {
	i := 0
	for phi := range s.f.Phis(b) {
		s.f.AddArg(phi, s.values[i])
		i++
	}
}

// divert sends an edge, given as a predecessor, to a block whose phis match those of its present target.
func (s *Scratch) divert(edge ir.Edge, to ir.Block) {
	s.takeOperands(edge)
	s.f.Redirect(edge.Block, int(edge.Index), to)
	s.addOperands(to)
}

// insts yields the instructions of l, outside its inner loops.
func (s *Scratch) insts(l analysis.Loop) iter.Seq[ir.Value] {
	return func(yield func(ir.Value) bool) {
		for b := range s.ownBlocks(l) {
			for v := range s.f.Insts(b) {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// ownBlocks yields the blocks of l that are in no inner loop.
func (s *Scratch) ownBlocks(l analysis.Loop) iter.Seq[ir.Block] {
	return func(yield func(ir.Block) bool) {
		blocks := s.loops.Blocks(l)
		for i := 0; i < len(blocks); {
			if inner := s.loops.Of(blocks[i]); inner != l {
				i += len(s.loops.Blocks(inner))
			} else if i++; !yield(blocks[i-1]) {
				return
			}
		}
	}
}

// hasOneExit reports whether an innermost loop is left only at its latch.
func (s *Scratch) hasOneExit(c *analysis.Cycle) bool {
	for _, b := range s.loops.Blocks(c.Loop) {
		for _, succ := range s.f.Succs(b) {
			if b != c.Latch && !s.loops.Contains(c.Loop, succ.Block) {
				return false
			}
		}
	}
	return true
}

// canCopy reports whether the blocks of l may be duplicated.
func (s *Scratch) canCopy(l analysis.Loop) bool {
	return !s.f.Has(ir.CallsSetjmp) && !slices.ContainsFunc(s.loops.Blocks(l), func(b ir.Block) bool {
		op := s.f.Op(s.f.Last(b))
		return op == ir.IndirectJump || op == ir.AsmGoto
	})
}

// copyLoop copies the blocks of l; the cloner then names the copies. No edge enters them yet.
func (s *Scratch) copyLoop(l analysis.Loop) {
	s.cloner.Begin(s.f, s.f)
	s.cloner.Blocks(s.loops.Blocks(l))
	s.repairer.AddBlocks(s.f, &s.cloner, s.loops.Blocks(l)...)
}

// preheaderEnd returns a builder that adds code to run once before the loop.
func (s *Scratch) preheaderEnd(c *analysis.Cycle) *ir.Builder {
	return new(s.f.Before(s.f.Last(c.Preheader)))
}

// allow asks the gate whether l may be changed, and says what was done.
func (s *Scratch) allow(name string, v ir.Value, sentence string) bool {
	if !s.Allow(name, s.f, v) {
		return false
	}
	if s.Gate.Recording() {
		s.Gate.Describe("%s", sentence)
	}
	return true
}
