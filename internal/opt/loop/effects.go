// What a loop does to memory, and which of its instructions surely run.

package loop

import (
	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

// effects lists a function's instructions that touch memory in the order of
// Loops.Order, so that those of a loop are one stretch.
type effects struct {
	loops           *analysis.Loops
	writes, reads   []ir.Value
	writeAt, readAt []int32 // by position of a block: where its instructions start
}

func (e *effects) compute(f *ir.Func, loops *analysis.Loops) {
	e.loops, e.writes, e.reads = loops, e.writes[:0], e.reads[:0]
	e.writeAt = dense.Sized(e.writeAt, len(loops.Order)+1)
	e.readAt = dense.Sized(e.readAt, len(loops.Order)+1)
	for i, b := range loops.Order {
		e.writeAt[i], e.readAt[i] = int32(len(e.writes)), int32(len(e.reads))
		for v := f.First(b); v != 0 && loops.Of(b) != 0; v = f.Next(v) {
			if f.Op(v) < ir.Load {
				continue
			}
			if f.WritesMemory(v) {
				e.writes = append(e.writes, v)
			}
			if f.ReadsMemory(v) {
				e.reads = append(e.reads, v)
			}
		}
	}
	e.writeAt[len(loops.Order)], e.readAt[len(loops.Order)] = int32(len(e.writes)), int32(len(e.reads))
}

// writers returns the instructions of l and its inner loops that may change memory.
func (e *effects) writers(l analysis.Loop) []ir.Value { return e.within(l, e.writes, e.writeAt) }

// readers returns those that may read it.
func (e *effects) readers(l analysis.Loop) []ir.Value { return e.within(l, e.reads, e.readAt) }

func (e *effects) within(l analysis.Loop, list []ir.Value, starts []int32) []ir.Value {
	first := e.loops.Position(e.loops.Header(l))
	return list[starts[first]:starts[first+len(e.loops.Blocks(l))]]
}

// markCertain puts into s.marked the instructions that run whenever l is
// entered, before anything that could end the program or be observed.
func (s *Scratch) markCertain(l analysis.Loop) {
	f := s.f
	s.marked.Reset(f.NumValues())
	farthest := 0 // the last position that an edge seen so far goes to
	for _, b := range s.loops.Blocks(l) {
		if s.loops.Of(b) != l {
			return // an inner loop might not end
		}
		onEveryPath := farthest <= s.loops.Position(b)
		for v := range f.Insts(b) {
			if onEveryPath {
				s.marked.Add(v)
			}
			if mayStop(f, v) {
				return
			}
		}
		for _, succ := range f.Succs(b) {
			if !s.loops.Contains(l, succ.Block) || s.loops.IsBackEdge(b, succ.Block) {
				return
			}
			farthest = max(farthest, s.loops.Position(succ.Block))
		}
	}
}

// mayStop reports whether the program can end at v, or be seen to have got there.
func mayStop(f *ir.Func, v ir.Value) bool {
	switch f.Op(v) {
	case ir.Call, ir.Asm, ir.Trap:
		return f.HasEffect(v)
	case ir.Load, ir.Store, ir.Copy, ir.Move, ir.Fill:
		return !f.Flags(v).IsPlain()
	case ir.Atomic, ir.CmpXchg, ir.Fence:
		return true
	}
	return false
}
