// Dead code elimination.
//
// A value is live if it has an effect or a live value uses it. Marking from
// the effects, unlike counting uses, also removes dead cycles, such as a loop
// counter that feeds only itself.
//
// Keeps: the CFG. Cost: linear in operands.

package opt

import "lucc/ir"

// DeadCode removes the instructions on which nothing depends.
func DeadCode(f *ir.Func, s *Scratch) {
	live, pending, suspects := &s.seen, s.values[:0], s.suspects[:0]
	live.Reset(f.NumValues())
	// Most operands are older than their users, so going backwards reaches them
	// in passing. Only a newer one needs the worklist.
	for v := ir.Value(f.NumValues() - 1); v > 0; v-- {
		if f.Block(v) == 0 {
			continue
		}
		if !live.Has(v) && (f.Op(v) < ir.Load || !f.HasEffect(v)) {
			suspects = append(suspects, v)
			continue
		}
		live.Add(v)
		for user := v; ; user = pop(&pending) {
			for _, arg := range f.Args(user) {
				if live.Add(arg) && arg > v {
					pending = append(pending, arg)
				}
			}
			if len(pending) == 0 {
				break
			}
		}
	}
	s.values, s.suspects = pending, suspects
	allowed := false
	for _, v := range suspects {
		if live.Has(v) {
			continue
		}
		// Dead values use each other, so they go together or not at all.
		if allowed = allowed || s.Allow("dead-code", f, v); !allowed {
			return
		}
		f.Remove(v)
	}
}
