// The blocks around a vector loop.
//
//	preheader  how many iterations it can do; the checks  -> setup, or resume
//	setup      what the body does not change
//	body       -> body, or finish
//	finish     totals; are any iterations left?           -> resume, or the exit
//	resume     where the scalar loop now starts

package vector

import "lucc/ir"

// A builder is the vector loop being built.
type builder struct {
	setup, body ir.Builder
	lanes       int
	widest      int64      // of the lanes of any value
	index       ir.Value   // how many iterations are done
	totals      []ir.Value // the vector of each reduction, after an iteration
	fused       []ir.Value // instructions that the target does as part of another
	advances    []ir.Value // of the progressions; they go last, so that each can keep its register
	masks       []blockMask
	failed      bool
}

// buildLoop builds the blocks setup and body, which nothing leads to yet.
func (z *Vectorizer) buildLoop(lanes int) bool {
	f, b := z.f, &z.build
	*b = builder{
		setup: f.AtEnd(f.NewBlock()), body: f.AtEnd(f.NewBlock()), lanes: lanes,
		totals: b.totals[:0], masks: b.masks[:0], fused: b.fused[:0], advances: b.advances[:0],
	}
	b.setup.Loc = f.Loc(f.Last(z.cycle.Latch))
	b.body.Loc = b.setup.Loc
	for i := range z.nodes {
		z.nodes[i].vectors = [4]ir.Value{}
	}
	preheader := f.Before(f.Last(z.cycle.Preheader))
	for i := range z.streams {
		if s := &z.streams[i]; s.base == 0 {
			s.base = z.cycle.EmitFirstTerms(&preheader, &s.terms)
		}
	}
	b.index = f.NewPhi(b.body.Block, ir.I64, f.Int(ir.I64, 0))
	for i := range z.accesses {
		if a := &z.accesses[i]; a.isStore && a.leader == i {
			z.buildStore(i)
		}
	}
	for i := range z.reductions {
		b.totals = append(b.totals, z.buildReduction(&z.reductions[i]))
	}
	if b.failed {
		z.discard()
		return z.refuse("one of its operations has no vector form")
	}
	return true
}

func (z *Vectorizer) discard() {
	z.f.RemoveBlock(z.build.setup.Block)
	z.f.RemoveBlock(z.build.body.Block)
}

// connect puts the vector loop ahead of the scalar one.
func (z *Vectorizer) connect() {
	f, c, b := z.f, z.cycle, &z.build
	word := func(x int) ir.Value { return f.Int(ir.I64, int64(x)) }
	resume := f.SplitEdge(c.Preheader, 0)
	finish := f.AtEnd(f.NewBlock())
	finish.Loc = b.body.Loc

	f.ClearSuccs(c.Preheader)
	f.Remove(f.Last(c.Preheader))
	at := f.AtEnd(c.Preheader)
	at.Loc = b.body.Loc
	repeats := z.count.EmitRepeats(&at)
	trips := repeats
	if !z.leavesOne {
		trips = at.Binary(ir.Add, 0, repeats, word(1))
	}
	done := at.Binary(ir.And, 0, trips, word(-b.lanes))
	goes := at.Compare(ir.UGe, trips, word(b.lanes))
	for _, check := range z.checks {
		goes = at.Binary(ir.And, 0, goes, z.emitCheck(&at, check, repeats))
	}
	at.Branch(goes, b.setup.Block, resume)
	weigh(f, c.Preheader, 7, 1)

	b.setup.Jump(b.body.Block)
	next := b.body.Binary(ir.Add, ir.NoSignedWrap|ir.NoUnsignedWrap, b.index, word(b.lanes))
	f.AddArg(b.index, next)
	for _, advance := range b.advances {
		f.MoveBefore(advance, next)
	}
	b.body.Branch(b.body.Compare(ir.Ne, next, done), b.body.Block, finish.Block)

	z.finish(&finish, resume, done, trips)
	// What is left of the scalar loop is short, and so not worth vectorizing again.
	f.Succs(c.Latch)[z.count.Exit].Weight, f.Succs(c.Latch)[1-z.count.Exit].Weight = 2, 3
}

func weigh(f *ir.Func, b ir.Block, ifTrue, ifFalse uint32) {
	f.Succs(b)[0].Weight, f.Succs(b)[1].Weight = ifTrue, ifFalse
}

// finish computes the values that the scalar loop, or what follows it, goes on with.
func (z *Vectorizer) finish(at *ir.Builder, resume ir.Block, done, trips ir.Value) {
	f, c := z.f, z.cycle
	var totals []ir.Value
	for i := range z.reductions {
		totals = append(totals, z.total(at, &z.reductions[i], z.build.totals[i]))
	}
	if !z.leavesOne {
		z.addLiveOut(at, totals, done)
	}
	resumeWith := func(phi, value ir.Value) {
		f.SetArg(phi, c.Entry, f.NewPhi(resume, f.Type(phi), f.Arg(phi, c.Entry), value))
	}
	for i, r := range z.reductions {
		resumeWith(r.phi, totals[i])
	}
	for _, iv := range z.inductions {
		resumeWith(iv.Phi, advance(at, iv.Start, iv.Step, done))
	}
	if z.leavesOne {
		at.Jump(resume)
		return
	}
	exit := f.Succs(c.Latch)[z.count.Exit]
	at.Branch(at.Compare(ir.Eq, done, trips), exit.Block, resume)
	for phi := range f.Phis(exit.Block) {
		f.AddArg(phi, f.Arg(phi, int(exit.Index)))
	}
}

// addLiveOut gives each value that is used after the loop a second definition.
func (z *Vectorizer) addLiveOut(at *ir.Builder, totals []ir.Value, done ir.Value) {
	f := z.f
	for _, n := range z.nodes {
		if !z.usedOutside.Has(n.value) {
			continue
		}
		if i := z.reductionEndingIn(n.value); i >= 0 {
			z.repairer.Add(f, n.value, totals[i])
			continue
		}
		stride, _ := z.cycle.Stride(n.value)
		step := f.Int(ir.I64, stride)
		last := at.Binary(ir.Sub, 0, done, f.Int(ir.I64, 1))
		z.repairer.Add(f, n.value, advance(at, z.cycle.EmitFirst(at, n.value), step, last))
	}
}

// advance returns start + step*times, in the type of start.
func advance(at *ir.Builder, start, step, times ir.Value) ir.Value {
	t := at.Func.Type(start)
	distance := at.Binary(ir.Mul, 0, times, at.Resize(ir.SExt, ir.I64, step))
	if t == ir.Ptr {
		return at.Binary(ir.PtrAdd, 0, start, distance)
	}
	return at.Binary(ir.Add, 0, start, at.Resize(ir.SExt, t, distance))
}
