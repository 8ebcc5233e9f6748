// Which loops can run on several threads.
//
// A counting loop can if its iterations share only totals and memory that none
// of them writes. Whether they do is mostly asked of the running program, by
// interval arithmetic on addresses: a store and another access are safe if they
// cover separate ranges in the whole loop, or if both move by the same stride
// and stay within one stride of each other. The checks are built in a block of
// their own, which is dropped if some address turns out not to be linear.
//
// Needs: loops that are not yet rotated. Cost: linear for each level of nesting;
// quadratic in the accesses of a loop, which are bounded.

package loop

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxParallelSize     = 2000
	maxParallelAccesses = 64
	maxParallelLoops    = 32      // in one function
	minParallelWork     = 1 << 20 // instructions that repay starting threads
	guessedTrips        = 256     // of an inner loop whose bounds are not constant
)

// A parallelLoop is a candidate for threads.
type parallelLoop struct {
	*Scratch
	countingLoop
	blocks   []ir.Block
	accesses []ir.Value
	totals   []total
	inputs   []ir.Value // what the threads get from the function

	at          ir.Builder // adds to the checks
	safe        ir.Value   // their outcome
	access      ir.Value   // whose address is being bounded
	usesCounter bool
}

// A total is a header phi that only accumulates, by an operation that may be regrouped.
type total struct {
	phi   ir.Value
	op    ir.Op
	steps []ir.Value
}

// Parallelize hands the outermost loops that can run on Threads threads to the
// runtime. It leaves the function that those threads run in s.Outlined.
func Parallelize(f *ir.Func, s *Scratch) bool {
	if s.Threads < 2 || f.Has(ir.CallsSetjmp|ir.RoundingMath|ir.OptimizeSize) || f.Sym.Has(ir.Rare) || !s.survey(f) {
		return false
	}
	s.aliases = s.Aliases(f)
	var chosen []*parallelLoop
	for _, l := range slices.Backward(slices.Collect(s.reducible)) {
		isAround := func(p *parallelLoop) bool { return s.loops.Contains(p.Loop, s.loops.Header(l)) }
		c, ok := s.countingLoop(l)
		if !ok || len(chosen) == maxParallelLoops || len(s.loops.Blocks(l)) > maxParallelSize || slices.ContainsFunc(chosen, isAround) {
			continue
		}
		p := &parallelLoop{Scratch: s, countingLoop: c, blocks: s.loops.Blocks(l), at: f.AtEnd(f.NewBlock())}
		test := f.Last(c.Header)
		p.at.Loc = f.Loc(test)
		reason := p.objection()
		if reason == "" && s.allow("parallelize", test, "the loop runs on several threads when it is long enough and its accesses are apart") {
			chosen = append(chosen, p)
			continue
		}
		if f.RemoveBlock(p.at.Block); reason != "" && s.Gate.Recording() {
			s.Gate.Miss("parallelize", f.Loc(test).Pos, "the loop stays on one thread: %s", reason)
		}
	}
	if len(chosen) > 0 {
		s.outline(chosen)
	}
	return len(chosen) > 0
}

func (p *parallelLoop) insts(yield func(ir.Value) bool) {
	for _, b := range p.blocks {
		for v := range p.f.Insts(b) {
			if !yield(v) {
				return
			}
		}
	}
}

// objection says why the loop cannot run in parallel, or returns "".
func (p *parallelLoop) objection() string {
	f := p.f
	for v := range p.insts {
		switch op := f.Op(v); {
		case (op == ir.Load || op == ir.Store && f.Block(v) != p.Header) && f.Flags(v).IsPlain():
			p.accesses = append(p.accesses, v)
		case op == ir.Call && f.Flags(v)&(ir.NoReads|ir.NoWrites) == ir.NoReads|ir.NoWrites && f.Type(v).IsFloat():
			// Another constant function may be so only within a thread, as errno's address is.
		case op == ir.Jump, op == ir.Branch, op == ir.Switch:
		case op != ir.Phi && !op.IsPure():
			return "it has a call or another effect"
		}
	}
	switch {
	case p.endsEarly(&p.countingLoop):
		return "it can end early"
	case len(p.accesses) > maxParallelAccesses || analysis.BlocksSize(f, p.blocks...) > maxParallelSize:
		return "it is too large to analyze"
	case !p.isFixed(p.limit, maxSlopeDepth):
		return "its bound may change"
	case p.trips(&p.countingLoop, minParallelWork) < p.minTrips():
		return "it does too little work"
	case !p.findTotals():
		return "a value passes from one iteration to the next"
	case !p.findInputs():
		return "it uses a value that cannot be passed to a thread"
	case !p.addChecks():
		return "an iteration may touch what another writes"
	}
	return ""
}

func (p *parallelLoop) endsEarly(c *countingLoop) bool {
	leaves := func(succ ir.Edge) bool { return !p.loops.Contains(c.Loop, succ.Block) }
	return slices.ContainsFunc(p.loops.Blocks(c.Loop)[1:], func(b ir.Block) bool { return slices.ContainsFunc(p.f.Succs(b), leaves) })
}

// trips returns how often a loop runs if its bounds are constants, and otherwise a guess.
func (p *parallelLoop) trips(c *countingLoop, guess int64) int64 {
	start, startKnown := p.f.Const(c.counter.Start)
	if limit, ok := p.f.Const(c.limit); ok && startKnown && limit-start >= 0 {
		return min(limit-start, minParallelWork) + 1
	}
	return guess
}

// minTrips returns how many iterations repay the threads.
func (p *parallelLoop) minTrips() int64 {
	var work int64
	for _, b := range p.blocks {
		size := int64(analysis.BlocksSize(p.f, b))
		for l := p.loops.Of(b); l != p.Loop && size < minParallelWork; l = p.loops.Parent(l) {
			if c, ok := p.Scratch.countingLoop(l); ok {
				size *= p.trips(&c, guessedTrips)
			} else {
				size *= guessedTrips
			}
		}
		work += size
	}
	return max(2, minParallelWork/max(work, 1))
}

func (p *parallelLoop) findTotals() bool {
	for phi := range p.f.Phis(p.Header) {
		if phi == p.counter.Phi {
			continue
		}
		t, ok := p.total(phi)
		if p.totals = append(p.totals, t); !ok || len(p.totals) > maxParallelAccesses {
			return false
		}
	}
	return true
}

// total follows a phi through the loop. All that uses it must be a step or a merge of steps.
func (p *parallelLoop) total(phi ir.Value) (t total, ok bool) {
	f := p.f
	t.phi = phi
	p.marked.Reset(f.NumValues())
	p.marked.Add(phi)
	for v := range p.insts {
		if slices.ContainsFunc(f.Args(v), p.marked.Has) {
			p.marked.Add(v)
		}
	}
	for v := range p.insts {
		args, op := f.Args(v), f.Op(v)
		switch {
		case v == phi || !slices.ContainsFunc(args, p.marked.Has):
			continue
		case op == ir.Phi && !slices.ContainsFunc(args, func(arg ir.Value) bool { return !p.marked.Has(arg) }):
			continue
		case len(args) != 2 || p.marked.Has(args[0]) == p.marked.Has(args[1]) || f.Block(v) == p.Header:
			return t, false
		case op == ir.Sub && p.marked.Has(args[0]):
			op = ir.Add
		case (op == ir.FAdd || op == ir.FMul) && f.Flags(v)&ir.Reassociate != 0:
		case op != ir.Add && op != ir.Mul && op != ir.And && op != ir.Or && op != ir.Xor && (op < ir.SMin || op > ir.UMax):
			return t, false
		}
		if t.op != ir.Invalid && t.op != op {
			return t, false
		}
		t.op, t.steps = op, append(t.steps, v)
	}
	typ := f.Type(phi)
	return t, t.op != ir.Invalid && p.marked.Has(f.Arg(phi, p.Back)) && !typ.IsWide() && typ != ir.Bool && typ != ir.F16
}

// isFixed reports whether v is the same in every iteration, and can be computed before the first.
func (p *parallelLoop) isFixed(v ir.Value, depth int) bool {
	f := p.f
	switch {
	case p.IsInvariant(v):
		return true
	case depth == 0:
		return false
	case f.Op(v) == ir.Load:
		overwrites := func(other ir.Value) bool { return f.Op(other) == ir.Store && p.mayOverlap(v, other) }
		if f.Block(v) != p.Header && !p.aliases.CanLoad(p.aliases.Location(v)) || slices.ContainsFunc(p.accesses, overwrites) {
			return false
		}
	case !f.CanSpeculate(v) || f.NumArgs(v) > 2:
		return false
	}
	return !slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return !p.isFixed(arg, depth/2) })
}

// fixed adds to the checks a copy of a fixed value.
func (p *parallelLoop) fixed(old ir.Value) ir.Value {
	f := p.f
	if p.IsInvariant(old) {
		return old
	}
	args := slices.Clone(f.Args(old))
	for i := range args {
		args[i] = p.fixed(args[i])
	}
	p.cloner.Begin(f, f)
	v := p.cloner.Inst(old, &p.at)
	f.SetArgs(v, args...)
	return v
}

// A span is the least and the greatest that a value can be, as I64s.
type span struct{ low, high ir.Value }

// extension returns how a loop's test reads its counter.
func (c *countingLoop) extension(f *ir.Func) ir.Op {
	switch {
	case f.Type(c.counter.Phi).Bits() >= 64:
		return ir.Invalid
	case c.op == ir.ULt:
		return ir.ZExt
	}
	return ir.SExt
}

// counterSpan bounds the counter of the loop or of one inside it, in their bodies.
func (p *parallelLoop) counterSpan(c *countingLoop, depth int) (span, bool) {
	extension := c.extension(p.f)
	start, startOK := p.bounds(c.counter.Start, extension, nil, depth)
	limit, limitOK := p.bounds(c.limit, extension, nil, depth)
	if limitOK && c.op != ir.SLe {
		limit.high = p.at.Binary(ir.Add, 0, limit.high, p.f.Int(ir.I64, -1))
	}
	return span{start.low, limit.high}, startOK && limitOK
}

// bounds adds code that bounds v, once it is extended. The counter is taken to
// be in its given span if there is one, except in the bounds of inner loops.
func (p *parallelLoop) bounds(v ir.Value, extension ir.Op, counter *span, depth int) (span, bool) {
	f, at, op := p.f, &p.at, p.f.Op(v)
	promise := [...]ir.Flags{ir.SExt: ir.NoSignedWrap, ir.ZExt: ir.NoUnsignedWrap}[extension]
	switch {
	case depth == 0 || extension == ir.Invalid && f.Type(v).Bits() != 64:
		return span{}, false
	case p.isFixed(v, maxSlopeDepth):
		if v = p.fixed(v); f.Type(v) == ir.Ptr {
			v = at.Convert(ir.PtrToInt, ir.I64, v)
		}
		if op != ir.Const {
			v = at.Unary(ir.Freeze, 0, v) // the loop might not have used it
		}
		v = at.Resize(extension, ir.I64, v)
		return span{v, v}, true
	case op == ir.Phi:
		l, user := p.loops.Of(f.Block(v)), f.Block(p.access)
		c, ok := p.Scratch.countingLoop(l)
		if !ok || c.counter.Phi != v || c.extension(f) != extension || !p.loops.Contains(l, user) || user == c.Header {
			return span{}, false
		}
		if l == p.Loop && counter != nil {
			p.usesCounter = true
			return *counter, true
		}
		if extension == ir.Invalid && p.endsEarly(&c) {
			return span{}, false // a limit that is never reached may be so large that bounds wrap
		}
		return p.counterSpan(&c, depth-1)
	case op == ir.SExt || op == ir.ZExt:
		own := ir.ZExt
		if analysis.ExtensionPromise(f, v) == ir.NoSignedWrap {
			own = ir.SExt
		}
		bounds, ok := p.bounds(f.Arg(v, 0), own, counter, depth-1)
		return bounds, ok && (extension == ir.Invalid || extension == own)
	case op != ir.Add && op != ir.PtrAdd && op != ir.Sub && op != ir.Mul && op != ir.Shl || f.Flags(v)&promise != promise:
		return span{}, false
	}
	left, right := f.Arg(v, 0), f.Arg(v, 1)
	if op == ir.Mul && p.isFixed(left, maxSlopeDepth) {
		left, right = right, left
	}
	x, leftOK := p.bounds(left, extension, counter, depth-1)
	y, rightOK := p.bounds(right, extension, counter, depth-1)
	switch shift, isConst := f.Const(right); {
	case !leftOK || !rightOK:
		return span{}, false
	case op == ir.Add || op == ir.PtrAdd:
		return span{at.Binary(ir.Add, 0, x.low, y.low), at.Binary(ir.Add, 0, x.high, y.high)}, true
	case op == ir.Sub:
		return span{at.Binary(ir.Sub, 0, x.low, y.high), at.Binary(ir.Sub, 0, x.high, y.low)}, true
	case op == ir.Shl:
		return span{at.Binary(op, 0, x.low, y.low), at.Binary(op, 0, x.high, y.low)}, isConst && shift < 30
	}
	low, high := at.Binary(op, 0, x.low, y.low), at.Binary(op, 0, x.high, y.low)
	reverses := at.Compare(ir.SLt, y.low, f.Int(ir.I64, 0))
	return span{at.Select(reverses, high, low), at.Select(reverses, low, high)}, p.isFixed(right, maxSlopeDepth)
}

// A reach is the bytes that an access may touch; each high is just past them.
type reach struct {
	whole, first span     // in all iterations, and in the first
	stride       ir.Value // by which first moves
}

func (p *parallelLoop) reachOf(access ir.Value) (r reach, ok bool) {
	f, at := p.f, &p.at
	p.access, p.usesCounter = access, false
	all, ok := p.counterSpan(&p.countingLoop, maxSlopeDepth)
	if !ok {
		return r, false
	}
	bytes := func(counter span) span {
		address, linear := p.bounds(f.Arg(access, 0), ir.Invalid, &counter, maxSlopeDepth)
		if ok = ok && linear; !ok {
			return all
		}
		offset := int64(f.Offset(access))
		return span{
			at.Binary(ir.Add, 0, address.low, f.Int(ir.I64, offset)),
			at.Binary(ir.Add, 0, address.high, f.Int(ir.I64, offset+f.AccessType(access).Size())),
		}
	}
	second := at.Binary(ir.Add, 0, all.low, f.Int(ir.I64, 1))
	r.whole, r.first = bytes(all), bytes(span{all.low, all.low})
	r.stride = at.Binary(ir.Sub, 0, bytes(span{second, second}).low, r.first.low)
	return r, ok && (p.usesCounter || f.Op(access) == ir.Load)
}

// surelyCollide reports whether two accesses are a whole number of iterations apart, or more.
func (p *parallelLoop) surelyCollide(a, b ir.Value) bool {
	x, y := analysis.AffineAddress(p.f, a), analysis.AffineAddress(p.f, b)
	distance := max(x.Offset-y.Offset, y.Offset-x.Offset)
	return x.Terms == y.Terms && slices.ContainsFunc(x.Terms[:], func(t analysis.Term) bool {
		return t.Value == p.counter.Phi && distance >= max(t.Factor, -t.Factor)
	})
}

// addChecks adds code that says whether the iterations are independent.
func (p *parallelLoop) addChecks() bool {
	f, at := p.f, &p.at
	reaches := map[ir.Value]reach{}
	safe := f.Bool(true)
	for i, a := range p.accesses {
		for _, b := range p.accesses[:i+1] {
			if f.Op(a) != ir.Store && f.Op(b) != ir.Store || !p.mayOverlap(a, b) {
				continue
			}
			for _, v := range [...]ir.Value{a, b} {
				_, ok := reaches[v]
				if !ok {
					reaches[v], ok = p.reachOf(v)
				}
				if !ok || p.surelyCollide(a, b) {
					return false
				}
			}
			x, y := reaches[a], reaches[b]
			apart := at.Binary(ir.Or, 0, at.Compare(ir.SLe, x.whole.high, y.whole.low), at.Compare(ir.SLe, y.whole.high, x.whole.low))
			width := at.Binary(ir.Sub, 0, at.Binary(ir.SMax, 0, x.first.high, y.first.high), at.Binary(ir.SMin, 0, x.first.low, y.first.low))
			inStep := at.Binary(ir.And, 0, at.Compare(ir.Eq, x.stride, y.stride), at.Compare(ir.ULe, width, at.Unary(ir.Abs, 0, x.stride)))
			safe = at.Binary(ir.And, 0, safe, at.Binary(ir.Or, 0, apart, inStep))
		}
	}
	p.safe = safe
	return true
}
