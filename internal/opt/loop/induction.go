// Induction variables.
//
// A 32-bit counter that is extended to index memory becomes a 64-bit one, if
// it cannot wrap, and the extension moves out to the invariants. A product of
// a counter and an invariant becomes a counter of its own. Last, addresses are
// regrouped around the counters.
//
// Keeps: the CFG, but for preheaders. Cost: linear.

package loop

import (
	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxTermDepth   = 5
	maxNewCounters = 4 // of each kind, for one loop
)

// Inductions widens counters and reduces the strength of what is computed from them.
func Inductions(f *ir.Func, s *Scratch) (changed bool) {
	if !s.find(f) {
		return false
	}
	s.frequencies.Compute(f, &s.loops)
	for c := range s.cycles {
		s.promiseNoWrap(c)
		changed = s.widen(c) || changed
		if !f.Has(ir.OptimizeSize) {
			changed = s.reduceProducts(c) || changed
			changed = s.regroupAddresses(c) || changed
		}
	}
	return changed
}

// promiseNoWrap marks a counter that its limit keeps from wrapping.
func (s *Scratch) promiseNoWrap(c *analysis.Cycle) {
	f := s.f
	count, ok := c.Count()
	if !ok || count.Step != 1 || count.Offset != 1 || count.Op != ir.ULt {
		return
	}
	next := count.Induction.Next
	if start, ok := f.Const(count.Induction.Start); ok && start != -1 && f.Op(next) == ir.Add && s.Allow("counter-no-wrap", f, next) {
		f.SetFlags(next, f.Flags(next)|ir.NoUnsignedWrap)
	}
}

// A widened is an induction variable with its 64-bit twin.
type widened struct {
	narrow, wide analysis.Induction
	extension    ir.Op
}

// A widener moves one kind of extension out of a loop.
type widener struct {
	*Scratch
	cycle     *analysis.Cycle
	extension ir.Op
	promise   ir.Flags
	twins     []widened
}

func (s *Scratch) widen(c *analysis.Cycle) bool {
	f := s.f
	var storage [maxNewCounters]widened
	w := widener{Scratch: s, cycle: c, twins: storage[:0]}
	for v := range s.insts(c.Loop) {
		if op := f.Op(v); op != ir.SExt && op != ir.ZExt || f.Type(v) != ir.I64 || c.IsInvariant(f.Arg(v, 0)) {
			continue
		}
		w.extension, w.promise = ir.SExt, analysis.ExtensionPromise(f, v)
		if w.promise == ir.NoUnsignedWrap {
			w.extension = ir.ZExt
		}
		if x := f.Arg(v, 0); w.canWiden(x, maxTermDepth) && s.allow("widen", v, "widened the loop's counter to 64 bits") {
			f.Replace(v, w.emitWide(x, new(f.Before(v))))
		}
	}
	for _, twin := range w.twins {
		w.retire(twin)
	}
	return len(w.twins) > 0
}

func (w *widener) canWiden(v ir.Value, depth int) bool {
	f := w.f
	if w.cycle.IsInvariant(v) {
		return true
	}
	if iv, ok := w.cycle.Induction(v); ok {
		if twin := w.twinOf(v); twin != nil {
			return twin.extension == w.extension
		}
		return f.Flags(iv.Next)&w.promise != 0 && len(w.twins) < maxNewCounters
	}
	switch f.Op(v) {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		if f.Flags(v)&w.promise == 0 {
			return false
		}
	case ir.Or:
		if f.Flags(v)&ir.Exact == 0 {
			return false
		}
	default:
		return false
	}
	return depth > 0 && w.canWiden(f.Arg(v, 0), depth-1) && w.canWiden(f.Arg(v, 1), depth-1)
}

func (w *widener) twinOf(phi ir.Value) *widened {
	for i := range w.twins {
		if w.twins[i].narrow.Phi == phi {
			return &w.twins[i]
		}
	}
	return nil
}

// emitWide adds code that computes the extension of v in 64 bits.
func (w *widener) emitWide(v ir.Value, at *ir.Builder) ir.Value {
	f, c := w.f, w.cycle
	if bits, ok := f.Const(v); ok {
		if w.extension == ir.ZExt {
			bits = int64(f.Type(v).Unsigned(bits))
		}
		return f.Int(ir.I64, bits)
	}
	if c.IsInvariant(v) {
		return w.preheaderEnd(c).Convert(w.extension, ir.I64, v)
	}
	if iv, ok := c.Induction(v); ok {
		if w.twinOf(v) == nil {
			wide := w.newCounter(c, w.emitWide(iv.Start, at), w.emitWide(iv.Step, at), iv.Next, w.promise)
			w.twins = append(w.twins, widened{iv, wide, w.extension})
		}
		return w.twinOf(v).wide.Phi
	}
	op := f.Op(v)
	if op == ir.Or {
		op = ir.Add
	}
	return at.Binary(op, w.promise, w.emitWide(f.Arg(v, 0), at), w.emitWide(f.Arg(v, 1), at))
}

// retire makes a narrow counter the low half of its twin, and has the loop's test use the twin.
func (w *widener) retire(twin widened) {
	f, c := w.f, w.cycle
	w.extension = twin.extension
	if count, ok := c.Count(); ok && count.Induction.Phi == twin.narrow.Phi {
		// Zero extension keeps only the unsigned order; sign extension keeps both.
		if twin.extension == ir.SExt || count.Op <= ir.Ne || count.Op >= ir.ULt {
			tested := twin.wide.Phi
			if count.Offset != 0 {
				tested = twin.wide.Next
			}
			op := count.Op
			if count.Exit == 0 {
				op = op.Negated()
			}
			branch := f.Last(c.Latch)
			at := f.Before(branch)
			f.SetArg(branch, 0, at.Compare(op, tested, w.emitWide(count.Limit, &at)))
		}
	}
	t := f.Type(twin.narrow.Phi)
	at := f.Before(twin.narrow.Next)
	f.Replace(twin.narrow.Next, at.Convert(ir.Trunc, t, twin.wide.Next))
	at = f.Before(f.FirstNonPhi(c.Header))
	f.Replace(twin.narrow.Phi, at.Convert(ir.Trunc, t, twin.wide.Phi))
}

// newCounter adds an induction variable, which advances just ahead of the instruction before.
func (s *Scratch) newCounter(c *analysis.Cycle, start, step, before ir.Value, flags ir.Flags) analysis.Induction {
	f, op := s.f, ir.Add
	if f.Type(start) == ir.Ptr {
		op = ir.PtrAdd
	}
	phi := f.NewPhi(c.Header, f.Type(start), start, start)
	at := f.Before(before)
	next := at.Binary(op, flags, phi, step)
	f.SetArg(phi, c.Back, next)
	return analysis.Induction{Phi: phi, Start: start, Next: next, Step: step}
}

// latchEnd returns the instruction ahead of which a new counter advances: before the test, which sets flags.
func (s *Scratch) latchEnd(c *analysis.Cycle) ir.Value {
	f, last := s.f, s.f.Last(c.Latch)
	if f.Op(last) == ir.Branch && f.Prev(last) == f.Arg(last, 0) && f.Op(f.Prev(last)).IsCompare() {
		return f.Prev(last)
	}
	return last
}

// isFrequent reports whether v runs in most iterations of the loop.
func (s *Scratch) isFrequent(c *analysis.Cycle, v ir.Value) bool {
	return 2*s.frequencies.Block(s.f.Block(v)) > s.frequencies.Block(c.Header)
}

// reduceProducts replaces each product of a linear value and a variable invariant by a running sum.
func (s *Scratch) reduceProducts(c *analysis.Cycle) bool {
	f, count := s.f, 0
	for v := range s.insts(c.Loop) {
		if f.Op(v) != ir.Mul || f.Type(v).IsWide() || count == maxNewCounters || !s.isFrequent(c, v) {
			continue
		}
		x, factor := f.Arg(v, 0), f.Arg(v, 1)
		if c.IsInvariant(x) {
			x, factor = factor, x
		}
		if !c.IsInvariant(factor) || f.Op(factor) == ir.Const {
			continue
		}
		if stride, ok := c.Stride(x); ok && stride != 0 && s.allow("reduce-strength", v, "replaced this product by a running sum") {
			at := s.preheaderEnd(c)
			start := at.Binary(ir.Mul, 0, c.EmitFirst(at, x), factor)
			step := at.Binary(ir.Mul, 0, factor, f.Int(f.Type(v), stride))
			f.Replace(v, s.newCounter(c, start, step, s.latchEnd(c), 0).Phi)
			count++
		}
	}
	return count > 0
}
