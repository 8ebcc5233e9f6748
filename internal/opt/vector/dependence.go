// Which iterations may run at once.
//
// The vector loop does each access for all its lanes before the next access.
// That goes wrong only if an access touches what one ahead of it in the body
// touches a few iterations later. Accesses whose addresses differ by a constant
// form a stream, within which this is decided now; between streams that may
// overlap it is checked before the loop.

package vector

import (
	"math"
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxAccesses    = 64
	maxChecks      = 10
	maxStride      = 1 << 20
	maxInterleaved = 4
	// A load that straddles two stores this many bytes back waits for both to finish.
	forwardingReach = 128
)

// An access is a Load or a Store.
type access struct {
	value        ir.Value
	stream       int
	offset, size int64
	isStore      bool

	// Accesses that between them cover each stride of a stream form a group,
	// which is done at once: at its first load, or at its last store.
	leader int   // the index of that access; its own if it is in no group
	start  int64 // the offset of the group's first element
	group  bool
}

// A stream is a base address that moves by a constant in each iteration.
type stream struct {
	terms     analysis.Terms
	stride    int64
	low, high int64    // the bytes that an iteration touches, from the base
	base      ir.Value // in the first iteration
	current   ir.Value // in the first lane of the vector body that is block
	block     ir.Block
}

// A check is two streams that may overlap.
type check struct{ x, y int }

func (z *Vectorizer) findStreams() bool {
	f := z.f
	for i := range z.nodes {
		v := z.nodes[i].value
		if f.Op(v) != ir.Load && f.Op(v) != ir.Store {
			continue
		}
		z.nodes[i].access = int32(len(z.accesses))
		if len(z.accesses) == maxAccesses || !z.addAccess(v) {
			return false
		}
	}
	if len(z.reductions) == 0 && !slices.ContainsFunc(z.accesses, func(a access) bool { return a.isStore }) {
		return false
	}
	for i := range z.accesses {
		if !z.canSpeculate(&z.accesses[i]) {
			return z.refuse("it accesses memory only under a condition")
		}
		z.findGroup(i)
	}
	return z.findChecks()
}

func (z *Vectorizer) addAccess(v ir.Value) bool {
	f := z.f
	address := analysis.AffineAddress(f, v)
	a := access{value: v, offset: address.Offset, size: f.AccessType(v).Size(), isStore: f.Op(v) == ir.Store, leader: len(z.accesses)}
	stride, linear := z.cycle.TermsStride(&address.Terms)
	switch {
	case !linear || max(stride, -stride) > maxStride || max(a.offset, -a.offset) > maxStride<<8:
		return z.refuse("an address does not move by a constant step")
	case a.isStore && max(stride, -stride) < a.size:
		return z.refuse("every iteration stores to the same place, which another access may alias; try restrict or a local variable")
	}
	a.stream = slices.IndexFunc(z.streams, func(s stream) bool { return s.terms == address.Terms })
	if a.stream < 0 {
		a.stream = len(z.streams)
		z.streams = append(z.streams, stream{terms: address.Terms, stride: stride, low: a.offset, high: a.offset})
	}
	s := &z.streams[a.stream]
	s.low, s.high = min(s.low, a.offset), max(s.high, a.offset+a.size)
	if stride != 0 {
		z.narrowest = min(z.narrowest, a.size)
	}
	z.accesses = append(z.accesses, a)
	return true
}

// canSpeculate reports whether every iteration could do an access, so that a
// mask will do for its condition. A store needs one: another thread may own the rest.
func (z *Vectorizer) canSpeculate(a *access) bool {
	covers := func(b ir.Block) bool {
		return slices.ContainsFunc(z.accesses, func(other access) bool {
			return z.f.Block(other.value) == b && other.stream == a.stream && other.offset == a.offset &&
				other.size == a.size && (other.isStore || !a.isStore)
		})
	}
	return z.f.Block(a.value) == z.cycle.Header || z.runsAlways(covers)
}

// findGroup gathers the accesses that are interleaved with access i, if it is the first of them.
func (z *Vectorizer) findGroup(i int) {
	f, first := z.f, z.accesses[i]
	stride := z.streams[first.stream].stride
	factor := stride / first.size
	if first.group || stride%first.size != 0 || factor < 2 || factor > maxInterleaved {
		return
	}
	var storage [maxInterleaved]int
	members, low, high := storage[:0], first.offset, first.offset
	for j := i; j < len(z.accesses); j++ {
		a := &z.accesses[j]
		isTaken := slices.ContainsFunc(members, func(m int) bool { return z.accesses[m].offset == a.offset })
		if !a.group && !isTaken && a.stream == first.stream && a.isStore == first.isStore &&
			f.AccessType(a.value) == f.AccessType(first.value) && (a.offset-first.offset)%a.size == 0 &&
			max(high, a.offset)-min(low, a.offset) < stride && z.isUnconditional(f.Block(a.value)) {
			members, low, high = append(members, j), min(low, a.offset), max(high, a.offset)
		}
	}
	leader := i
	switch isWhole := len(members) == int(factor); {
	case len(members) == 0 || first.isStore && !isWhole:
		return
	case first.isStore:
		leader = members[len(members)-1]
	case high-low+first.size < stride:
		z.leavesOne = true // so the gap after the last element is within the array
	}
	for _, m := range members {
		z.accesses[m].group, z.accesses[m].leader, z.accesses[m].start = true, leader, low
	}
}

// conflicts yields each pair of accesses, not both loads, in the order that the
// vector loop does them, and the first distance in iterations that it reverses.
func (z *Vectorizer) conflicts(yield func(pair conflict) bool) {
	for i := range z.accesses {
		for j := i + 1; j < len(z.accesses); j++ {
			pair := conflict{&z.accesses[i], &z.accesses[j], 1}
			if pair.early.leader > pair.late.leader {
				pair = conflict{pair.late, pair.early, 0}
			}
			if (pair.early.isStore || pair.late.isStore) && !yield(pair) {
				return
			}
		}
	}
}

type conflict struct {
	early, late *access
	nearest     int64
}

// overlapsAt reports whether the early access, that many iterations on, meets the late one.
func (c conflict) overlapsAt(distance, stride int64) bool {
	moved := c.early.offset + distance*stride
	return moved < c.late.offset+c.late.size && c.late.offset < moved+c.early.size
}

// isIndependent reports whether the accesses within each stream let that many iterations run at once.
func (z *Vectorizer) isIndependent(lanes int) bool {
	for pair := range z.conflicts {
		if pair.early.stream != pair.late.stream {
			continue
		}
		stride := z.streams[pair.early.stream].stride
		for distance := pair.nearest; distance < int64(lanes); distance++ {
			if pair.overlapsAt(distance, stride) {
				return false
			}
		}
		if pair.stalls(stride, int64(lanes)) {
			return false
		}
	}
	return true
}

// stalls reports whether the load of a pair reads parts of two recent vector stores.
func (c conflict) stalls(stride, lanes int64) bool {
	store, load := c.early, c.late
	if load.isStore {
		store, load = load, store
	}
	behind := store.offset - load.offset
	if stride < 0 {
		behind, stride = -behind, -stride
	}
	return !load.isStore && behind >= stride && behind < forwardingReach && behind/stride%lanes != 0
}

func (z *Vectorizer) mayOverlap(pair conflict) bool {
	if z.aliases == nil {
		z.aliases = z.Aliases(z.f)
	}
	x, y := z.aliases.Location(pair.early.value), z.aliases.Location(pair.late.value)
	return z.aliases.MayShare(x.Object, y.Object) && (x.Object == y.Object || x.Tag.MayAlias(y.Tag))
}

func (z *Vectorizer) findChecks() bool {
	for pair := range z.conflicts {
		x, y := pair.early.stream, pair.late.stream
		if c := (check{min(x, y), max(x, y)}); x != y && !slices.Contains(z.checks, c) && z.mayOverlap(pair) {
			z.checks = append(z.checks, c)
		}
	}
	if len(z.checks) > maxChecks {
		return z.refuse("too many of its pointers may overlap; try restrict")
	}
	return true
}

// emitCheck adds code that says whether two streams are safely apart.
func (z *Vectorizer) emitCheck(at *ir.Builder, c check, repeats ir.Value) ir.Value {
	f := z.f
	x, y := &z.streams[c.x], &z.streams[c.y]
	distance := at.Binary(ir.Sub, 0, at.Convert(ir.PtrToInt, ir.I64, y.base), at.Convert(ir.PtrToInt, ir.I64, x.base))
	var low, high ir.Value // the distances at which they collide lie strictly between
	if x.stride == y.stride {
		near, far := z.collisions(c)
		low, high = f.Int(ir.I64, near), f.Int(ir.I64, far)
	} else {
		travel := func(offset, stride int64) ir.Value {
			return at.Binary(ir.Add, 0, at.Binary(ir.Mul, 0, repeats, f.Int(ir.I64, stride)), f.Int(ir.I64, offset))
		}
		low = travel(x.low-y.high, min(x.stride, 0)-max(y.stride, 0))
		high = travel(x.high-y.low, max(x.stride, 0)-min(y.stride, 0))
	}
	low = at.Binary(ir.Add, 0, low, f.Int(ir.I64, 1))
	return at.Compare(ir.UGe, at.Binary(ir.Sub, 0, distance, low), at.Binary(ir.Sub, 0, high, low))
}

// collisions bounds the distances from x to y, streams of one stride, at which the vector loop would be wrong.
func (z *Vectorizer) collisions(c check) (low, high int64) {
	stride := z.streams[c.x].stride
	low, high = math.MaxInt64, math.MinInt64
	for pair := range z.conflicts {
		early, late := pair.early, pair.late
		if c != (check{min(early.stream, late.stream), max(early.stream, late.stream)}) {
			continue
		}
		near, far := pair.nearest*stride, int64(z.build.lanes-1)*stride
		from := early.offset + min(near, far) - late.offset - late.size
		to := early.offset + max(near, far) + early.size - late.offset
		if early.stream == c.y {
			from, to = -to, -from
		}
		low, high = min(low, from), max(high, to)
	}
	return low, high
}
