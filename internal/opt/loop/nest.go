// Nests of two counting loops, and the order that their memory accesses need.
//
// A nest is looked at before rotation, while it has the shape that was written:
//
//	for j { before; for k { body }; after }
//
// Each part is one block, and the bounds depend on neither counter. As in the
// vectorizer, accesses with the same terms form a stream. A stream that is
// written must not bring different iterations to the same bytes, in a way that
// the new order would show; two streams must be apart. What cannot be proved
// here, such as a row's length or whether pointers overlap, is left for a check.
//
// Cost: quadratic in the accesses of a nest, of which there are few.

package loop

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxNestSize   = 200
	maxNestChecks = 12
	maxSlope      = 1 << 30
)

// The two loops, as indices.
const (
	outer = iota
	inner
)

// A nest is a loop whose only inner loop is innermost.
type nest struct {
	*Scratch
	loop                analysis.Loop
	ranges              [2]countingLoop
	before, body, after ir.Block // before may be zero

	sums     []accumulator
	streams  []*stream
	streamOf map[ir.Value]*stream
	varies   map[ir.Value]variation
	apart    [][2]*stream // to be checked
}

// A countingLoop tests at its top whether "counter op limit" holds, and counts up by one.
type countingLoop struct {
	analysis.Cycle
	counter analysis.Induction
	op      ir.Op
	limit   ir.Value
}

// An accumulator is a phi of the inner loop, and a store after that loop whose place can hold it.
type accumulator struct{ phi, home ir.Value }

// A variation is a set of things that a value depends on.
type variation uint8

const (
	onOuter       variation = 1 << outer
	onInner       variation = 1 << inner
	onMemory      variation = 1 << 2 // or on an accumulator
	onOverwritten variation = 1 << 3 // on a load ahead of the inner loop, of what the nest writes
)

// A slope is how far an address moves when a counter does.
type slope struct {
	bytes    int64
	symbolic bool // by an invariant, whatever bytes says
}

type stream struct {
	terms     analysis.Terms
	slopes    [2]slope
	linear    bool
	written   bool
	accesses  []ir.Value
	offsets   []int64
	low, high int64 // the bytes that an iteration touches, from the sum of the terms
	extent    int64 // how many of them must not meet those of another row
}

// countingLoop recognises one.
func (s *Scratch) countingLoop(l analysis.Loop) (c countingLoop, ok bool) {
	f := s.f
	if c.Cycle, ok = s.loops.Cycle(f, l); !ok || !s.exits(l, c.Header) || !s.loops.Contains(l, f.Succs(c.Header)[0].Block) {
		return c, false
	}
	test := f.Arg(f.Last(c.Header), 0)
	if c.op = f.Op(test); !c.op.IsIntCompare() {
		return c, false
	}
	tested := f.Arg(test, 0)
	if c.limit = f.Arg(test, 1); f.Block(c.limit) == c.Header && f.Op(c.limit) == ir.Phi {
		tested, c.op, c.limit = c.limit, c.op.Swapped(), tested
	}
	if c.counter, ok = c.Induction(tested); !ok || !f.IsConst(c.counter.Step, 1) || !f.Type(tested).IsInt() {
		return c, false
	}
	return c, c.op == ir.SLt || c.op == ir.ULt || c.op == ir.SLe && f.NoSignedWrap(c.counter.Next)
}

// findNest returns the nest around an innermost loop, if it has that shape and only computes, loads and stores.
func (s *Scratch) findNest(l analysis.Loop) *nest {
	f, parent := s.f, s.loops.Parent(l)
	if parent == 0 || len(s.loops.Blocks(l)) != 2 || len(s.loops.Blocks(parent)) > 5 {
		return nil
	}
	out, outerOK := s.countingLoop(parent)
	in, innerOK := s.countingLoop(l)
	if !outerOK || !innerOK || f.Succs(in.Header)[1].Block != out.Latch || analysis.BlocksSize(f, s.loops.Blocks(parent)...) > maxNestSize {
		return nil
	}
	n := &nest{Scratch: s, loop: parent, ranges: [2]countingLoop{out, in}, body: in.Latch, after: out.Latch}
	if in.Preheader != out.Header {
		n.before = in.Preheader
	}
	for _, b := range s.loops.Blocks(parent) {
		isHeader := b == out.Header || b == in.Header
		if !isHeader && (b != n.before && b != n.body && b != n.after || f.Op(f.Last(b)) != ir.Jump) {
			return nil
		}
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.Phi && (b == in.Header || v == out.counter.Phi), op.IsPure(), op.IsTerminator():
			case (op == ir.Load || op == ir.Store && !isHeader) && f.Flags(v).IsPlain():
			default:
				return nil
			}
		}
	}
	return n
}

// insts yields the nest's instructions, each after its operands unless it is a phi.
func (n *nest) insts(yield func(ir.Value) bool) {
	for _, b := range n.loops.Blocks(n.loop) {
		for v := range n.f.Insts(b) {
			if !yield(v) {
				return
			}
		}
	}
}

func (n *nest) contains(v ir.Value) bool { return n.loops.Contains(n.loop, n.f.Block(v)) }

// mayOverlap reports whether two accesses may touch the same bytes, in any two iterations.
func (s *Scratch) mayOverlap(a, b ir.Value) bool {
	x, y := s.aliases.Location(a), s.aliases.Location(b)
	return s.aliases.MayShare(x.Object, y.Object) && (x.Object == y.Object || x.Tag.MayAlias(y.Tag))
}

// findStreams works out what each value varies with, and sorts the accesses.
func (n *nest) findStreams() {
	f := n.f
	var stores []ir.Value
	for v := range n.insts {
		if f.Op(v) == ir.Store {
			stores = append(stores, v)
		}
	}
	n.varies, n.streamOf = map[ir.Value]variation{}, map[ir.Value]*stream{}
	for v := range n.insts {
		var varies variation
		for _, arg := range f.Args(v) {
			varies |= n.varies[arg]
		}
		switch op := f.Op(v); {
		case v == n.ranges[outer].counter.Phi:
			varies = onOuter
		case v == n.ranges[inner].counter.Phi:
			varies = onInner
		case op == ir.Phi:
			varies = onMemory
			n.sums = append(n.sums, accumulator{phi: v})
		case op == ir.Load && varies == 0 && !slices.ContainsFunc(stores, func(store ir.Value) bool { return n.mayOverlap(v, store) }):
		case op == ir.Load || op == ir.Store:
			varies |= onMemory
			n.addAccess(v)
		}
		n.varies[v] = varies
	}
}

func (n *nest) addAccess(v ir.Value) {
	f := n.f
	address := analysis.AffineAddress(f, v)
	i := slices.IndexFunc(n.streams, func(s *stream) bool { return s.terms == address.Terms })
	if i < 0 {
		s := &stream{terms: address.Terms, linear: true, low: address.Offset, high: address.Offset}
		for which := range s.slopes {
			var ok bool
			s.slopes[which], ok = n.slope(f.Arg(v, 0), which, 0, maxSlopeDepth)
			s.linear = s.linear && ok
		}
		i, n.streams = len(n.streams), append(n.streams, s)
	}
	s := n.streams[i]
	s.accesses, s.offsets = append(s.accesses, v), append(s.offsets, address.Offset)
	s.low, s.high = min(s.low, address.Offset), max(s.high, address.Offset+f.AccessType(v).Size())
	s.linear = s.linear && max(address.Offset, -address.Offset) < maxSlope
	s.written = s.written || f.Op(v) == ir.Store
	n.streamOf[v] = s
}

const maxSlopeDepth = 10

// slope returns how v moves with one counter, if it is linear in both. Every
// operation must make the promise, so that an extension of v moves likewise.
func (n *nest) slope(v ir.Value, which int, promise ir.Flags, depth int) (slope, bool) {
	f, c := n.f, &n.ranges[which]
	switch varies := n.varies[v]; {
	case varies&onMemory != 0 || depth == 0:
		return slope{}, false
	case varies&(1<<which) == 0:
		return slope{}, true
	case v == c.counter.Phi:
		kept := f.Flags(c.counter.Next) | ir.NoSignedWrap
		if c.op == ir.ULt {
			kept = f.Flags(c.counter.Next) | ir.NoUnsignedWrap
		}
		return slope{bytes: 1}, kept&promise == promise
	}
	op := f.Op(v)
	if op == ir.SExt || op == ir.ZExt {
		own := analysis.ExtensionPromise(f, v)
		moved, ok := n.slope(f.Arg(v, 0), which, own, depth-1)
		return moved, ok && (promise == 0 || promise == own)
	}
	if op.Arity() != 2 || f.Flags(v)&promise != promise || promise == 0 && f.Type(v).Bits() != 64 {
		return slope{}, false
	}
	left, right := f.Arg(v, 0), f.Arg(v, 1)
	if op == ir.Mul && n.varies[left] == 0 {
		left, right = right, left
	}
	x, leftOK := n.slope(left, which, promise, depth-1)
	y, rightOK := n.slope(right, which, promise, depth-1)
	factor, isConst := f.Const(right)
	switch isScaling := n.varies[right] == 0; {
	case op == ir.Add || op == ir.PtrAdd:
		x = slope{x.bytes + y.bytes, x.symbolic || y.symbolic}
	case op == ir.Sub:
		x = slope{x.bytes - y.bytes, x.symbolic || y.symbolic}
	case op == ir.Shl && isConst && 0 <= factor && factor < 30:
		x.bytes <<= factor
	case op == ir.Mul && isConst && max(factor, -factor) < maxSlope && factor > -maxSlope && (factor > 0 || promise != ir.NoUnsignedWrap):
		x.bytes *= factor
	case op == ir.Mul && isScaling:
		x = slope{symbolic: true}
	default:
		return slope{}, false
	}
	return x, leftOK && rightOK && max(x.bytes, -x.bytes) < maxSlope
}

// objection says why the loops cannot change places, or returns "".
func (n *nest) objection() string {
	if n.varies[n.ranges[outer].limit]|n.varies[n.ranges[inner].limit]|n.varies[n.ranges[inner].counter.Start] != 0 {
		return "a bound changes within the nest, or a store may change it"
	}
	for i, s := range n.streams {
		if s.written && !s.findExtent(n.f) {
			return "an iteration may depend on one that would come after it"
		}
		for _, other := range n.streams[:i] {
			if !n.separate(s, other) {
				return "two of its accesses may overlap; try restrict"
			}
		}
	}
	for i := range n.sums {
		if n.sums[i].home = n.findHome(n.sums[i].phi); n.sums[i].home == 0 {
			return "a value that the inner loop accumulates is not stored in an element of its own"
		}
	}
	if !n.canPart() {
		return "a value passes from one part of it to another, or out of it"
	}
	return ""
}

// findExtent reports whether a written stream keeps its order, given that its
// rows do not overlap. Iterations that meet then agree in one counter or the other.
func (s *stream) findExtent(f *ir.Func) bool {
	across, down := s.slopes[outer], s.slopes[inner]
	if s.extent = s.high - s.low; !s.linear || across.symbolic {
		return false
	}
	if across.bytes == 0 {
		return down.symbolic || s.extent <= max(down.bytes, -down.bytes)
	}
	if !down.symbolic && down.bytes != 0 && s.extent > max(across.bytes, -across.bytes) {
		s.extent = 0 // perhaps one column, in several rows
		for i, offset := range s.offsets {
			if (offset-s.low)%down.bytes != 0 {
				return false
			}
			s.extent = max(s.extent, f.AccessType(s.accesses[i]).Size())
		}
	}
	return s.extent <= max(across.bytes, -across.bytes)
}

// separate reports whether two streams are known to be independent, or a check can tell.
func (n *nest) separate(x, y *stream) bool {
	for _, a := range x.accesses {
		for _, b := range y.accesses {
			if n.f.Op(a) != ir.Store && n.f.Op(b) != ir.Store || !n.mayOverlap(a, b) {
				continue
			}
			n.apart = append(n.apart, [2]*stream{x, y})
			return x.linear && y.linear && n.aliases.Location(a).Object != n.aliases.Location(b).Object && len(n.apart) <= maxNestChecks
		}
	}
	return true
}

// findHome returns a store after the inner loop whose place nothing looks at between the start of that loop and the store.
func (n *nest) findHome(phi ir.Value) ir.Value {
	f := n.f
	for store := range f.Insts(n.after) {
		if f.Op(store) != ir.Store || f.AccessType(store) != f.Type(phi) ||
			slices.ContainsFunc(n.sums, func(sum accumulator) bool { return sum.home == store }) {
			continue
		}
		isInTheWay := func(v ir.Value) bool { return v != store && f.Block(v) != n.before }
		if !slices.ContainsFunc(n.streamOf[store].accesses, isInTheWay) {
			return store
		}
	}
	return 0
}

// canPart reports whether each part can compute again what it takes from the others, and nothing leaves the nest.
func (n *nest) canPart() bool {
	f := n.f
	var uses, usesInside int32
	for v := range n.insts {
		b := f.Block(v)
		if s := n.streamOf[v]; s != nil && b != n.body && b != n.after {
			if b != n.before {
				return false
			}
			if s.written {
				n.varies[v] |= onOverwritten
			}
		}
		uses += n.uses[v]
		for i, arg := range f.Args(v) {
			if n.contains(arg) {
				usesInside++
			}
			if f.Op(v) != ir.Phi {
				n.varies[v] |= n.varies[arg] & onOverwritten
			} else if i == n.ranges[inner].Back && b == n.ranges[inner].Header && f.Block(arg) != n.body && n.contains(arg) {
				return false
			}
		}
		if b == n.body && n.varies[v]&onOverwritten != 0 || b == n.after && n.varies[v]&(onOverwritten|onInner) != 0 {
			return false
		}
	}
	return uses == usesInside
}
