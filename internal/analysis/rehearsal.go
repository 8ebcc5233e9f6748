// Rehearsal: what would be left of some blocks if certain values were constants.
//
// One walk evaluates what it can and follows only the edges that can be
// taken. Nothing is assumed across a back edge. The inliner rehearses a
// callee with its arguments; the unroller, each iteration of a loop.
//
// Cost: linear in the blocks walked.

package analysis

import (
	"lucc/internal/dense"
	"lucc/internal/fold"
	"lucc/ir"
)

// A Rehearsal folds constants through blocks without changing them.
type Rehearsal struct {
	// Incomplete means that the last walk found a way back to a block that it
	// had skipped, as a loop with several entries allows. It then proves nothing.
	Incomplete bool

	f      *ir.Func
	params []constant
	values []constant
	blocks []rehearsedBlock
	given  []given
	walk   uint32 // what carries another number is left from an earlier walk
}

type constant struct {
	bits int64
	walk uint32
}

type given struct {
	phi  ir.Value
	bits int64
}

type rehearsedBlock struct {
	reached, passed uint32 // in which walk
	only            int32  // 1 + the one successor that it can go to, or zero
}

// Reset starts on a function, with no parameter known.
func (r *Rehearsal) Reset(f *ir.Func) {
	r.f, r.given = f, r.given[:0]
	r.params = dense.Zeroed(r.params, len(f.Sig.Params))
	r.values = dense.Extended(r.values, f.NumValues())
	r.blocks = dense.Extended(r.blocks, f.NumBlocks())
}

// SetParam makes parameter i a constant. An i beyond the parameters is ignored.
func (r *Rehearsal) SetParam(i int, c int64) {
	if i < len(r.params) {
		r.params[i] = constant{bits: c, walk: 1}
	}
}

// SetPhi makes a phi that a back edge feeds a constant for the next walk.
func (r *Rehearsal) SetPhi(phi ir.Value, c int64) { r.given = append(r.given, given{phi, c}) }

// Walk enters the first of blocks, which must precede their successors except
// along back edges, and returns the size of what does not fold.
func (r *Rehearsal) Walk(blocks []ir.Block) (size int) {
	f := r.f
	r.walk++
	r.Incomplete = false
	for _, g := range r.given {
		r.values[g.phi] = constant{g.bits, r.walk}
	}
	r.given = r.given[:0]
	r.blocks[blocks[0]].reached = r.walk
	for _, b := range blocks {
		for v := f.First(b); v != 0 && r.blocks[b].reached == r.walk; v = f.Next(v) {
			if c, ok := r.evaluate(v); ok {
				r.values[v] = constant{c, r.walk}
			} else if !f.Op(v).IsTerminator() || !r.follow(b) {
				size += Size(f, v)
			}
		}
		r.blocks[b].passed = r.walk
	}
	return size
}

// Value returns the constant that v was in the last walk, if it was one.
func (r *Rehearsal) Value(v ir.Value) (int64, bool) {
	switch r.f.Op(v) {
	case ir.Const:
		return r.f.Const(v)
	case ir.Param:
		param := r.params[r.f.Aux(v)]
		return param.bits, param.walk != 0
	}
	return r.values[v].bits, r.values[v].walk == r.walk
}

// CanTake reports whether the last walk could go from b to its successor i.
func (r *Rehearsal) CanTake(b ir.Block, i int) bool {
	state := r.blocks[b]
	return state.reached == r.walk && (state.only == 0 || int(state.only) == i+1)
}

func (r *Rehearsal) evaluate(v ir.Value) (int64, bool) {
	f := r.f
	switch op := f.Op(v); {
	case op == ir.Phi:
		return r.evaluatePhi(v)
	case op == ir.Select:
		if c, ok := r.Value(f.Arg(v, 0)); ok {
			return r.Value(f.Arg(v, 2+int(c))) // true is -1
		}
	case op >= ir.Add && op <= ir.Bitcast && !f.Type(v).IsWide():
		x, xKnown := r.Value(f.Arg(v, 0))
		y, yKnown := r.Value(f.Arg(v, op.Arity()-1))
		if from := f.Type(f.Arg(v, 0)); xKnown && yKnown && !from.IsFloat() && !f.Type(v).IsFloat() {
			return fold.Scalar(op, f.Type(v), from, x, y)
		}
	}
	return 0, false
}

func (r *Rehearsal) evaluatePhi(phi ir.Value) (result int64, found bool) {
	for i, pred := range r.f.Preds(r.f.Block(phi)) {
		if r.blocks[pred.Block].passed != r.walk {
			return 0, false
		}
		if !r.CanTake(pred.Block, int(pred.Index)) {
			continue
		}
		c, ok := r.Value(r.f.Arg(phi, i))
		if !ok || found && c != result {
			return 0, false
		}
		result, found = c, true
	}
	return result, found
}

// follow marks the successors that b can go to, and reports whether its terminator folds.
func (r *Rehearsal) follow(b ir.Block) bool {
	f, last := r.f, r.f.Last(b)
	r.blocks[b].only = 0
	if op := f.Op(last); op == ir.Branch || op == ir.Switch {
		if c, ok := r.Value(f.Arg(last, 0)); ok {
			taken := Taken(f, last, c)
			r.blocks[b].only = int32(taken + 1)
			r.reach(f.Succs(b)[taken].Block)
			return true
		}
	}
	for _, succ := range f.Succs(b) {
		r.reach(succ.Block)
	}
	return false
}

func (r *Rehearsal) reach(b ir.Block) {
	state := &r.blocks[b]
	r.Incomplete = r.Incomplete || state.passed == r.walk && state.reached != r.walk
	state.reached = r.walk
}
