// Dead stores.
//
// Going backwards, the pass keeps a short list of locations that will be
// overwritten, or will end their lives, before anything reads them. A write
// within one of those is dead. At a fork only what all successors agree on
// survives, and nothing crosses a back edge. Besides, an object that nothing
// else can reach and that is never read loses all its writes.
//
// Keeps: the CFG. Cost: linear; the list is bounded.

package opt

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/internal/dense"
	"lucc/ir"
)

const maxDeadLocations = 16

type storeSweeper struct {
	*Scratch
	f       *ir.Func
	dead    []deadBytes    // at the current point
	atStart []locationSpan // by block
	saved   []deadBytes
	locals  []deadBytes // the slots that are written
}

// deadBytes are not read before they are overwritten.
type deadBytes struct {
	analysis.Location
	typed bool // only because no read had their tag
}

type locationSpan struct{ start, end uint32 }

// DeadStores removes the writes that nothing reads.
func DeadStores(f *ir.Func, s *Scratch) {
	if f.Has(ir.CallsSetjmp) {
		return // its second return reads along edges that the CFG lacks
	}
	order := s.Reachable(f).Blocks
	d := &s.sweeper
	d.Scratch, d.f, d.saved = s, f, d.saved[:0]
	d.atStart = dense.Zeroed(d.atStart, f.NumBlocks())
	s.Aliases(f)
	d.dropUnread()
	for _, b := range slices.Backward(order) {
		d.meetSuccessors(b)
		for v := f.Last(b); v != 0; {
			previous := f.Prev(v)
			if f.Op(v) >= ir.Load {
				d.step(v)
			}
			v = previous
		}
		d.atStart[b] = locationSpan{uint32(len(d.saved)), uint32(len(d.saved) + len(d.dead))}
		if len(f.Preds(b)) > 0 {
			d.saved = append(d.saved, d.dead...)
		}
	}
}

func isPlainWrite(f *ir.Func, v ir.Value) bool {
	return ir.Store <= f.Op(v) && f.Op(v) <= ir.Fill && f.Flags(v).IsPlain()
}

// dropUnread removes the writes to slots that are never read, and lists the other slots that are written.
func (d *storeSweeper) dropUnread() {
	f, read, writes := d.f, &d.seen, d.values[:0]
	d.locals = d.locals[:0]
	if len(f.Slots) == 0 {
		return
	}
	read.Reset(f.NumValues())
	for v := range f.Values() {
		switch op := f.Op(v); op {
		case ir.Load:
			read.Add(d.aliases.Object(f.Arg(v, 0)))
		case ir.Copy, ir.Move:
			read.Add(d.aliases.Object(f.Arg(v, 1)))
		}
		if isPlainWrite(f, v) && f.Op(d.aliases.Object(f.Arg(v, 0))) == ir.SlotAddr {
			writes = append(writes, v)
		}
	}
	for _, v := range writes {
		slot := d.aliases.Object(f.Arg(v, 0))
		if whole := d.whole(slot); !read.Has(slot) && d.aliases.IsPrivate(slot) {
			d.remove(v)
		} else if len(d.locals) < maxDeadLocations/2 && !slices.Contains(d.locals, whole) {
			d.locals = append(d.locals, whole)
		}
	}
	d.values = writes
}

func (d *storeSweeper) whole(slot ir.Value) deadBytes {
	return deadBytes{Base: slot, Object: slot, Size: analysis.ObjectSize(d.f, slot)}
}

func (d *storeSweeper) remove(v ir.Value) {
	if d.explain("dead-store", d.f, v, "nothing reads what is stored here") {
		d.f.Remove(v)
	}
}

func (d *storeSweeper) meetSuccessors(b ir.Block) {
	d.dead = d.dead[:0]
	if d.f.Op(d.f.Last(b)) == ir.Ret {
		d.dead = append(d.dead, d.locals...)
	}
	for i, succ := range d.f.Succs(b) {
		span := d.atStart[succ.Block] // still empty across a back edge
		theirs := d.saved[span.start:span.end]
		if i == 0 {
			d.dead = append(d.dead, theirs...)
		} else {
			d.intersect(theirs)
		}
	}
}

func (d *storeSweeper) intersect(theirs []deadBytes) {
	kept := d.dead[:0]
	for _, ours := range d.dead {
		for _, other := range theirs {
			both := ours
			if ours.includes(other.Location) {
				both = other
			}
			if ours.includes(both.Location) && other.includes(both.Location) {
				both.typed = ours.typed || other.typed
				kept = append(kept, both)
				break
			}
		}
	}
	d.dead = kept
}

func (dead *deadBytes) includes(loc analysis.Location) bool {
	return dead.Covers(loc) && (!dead.typed || dead.Tag == loc.Tag)
}

func (d *storeSweeper) isDead(loc analysis.Location) bool {
	for i := range d.dead {
		if d.dead[i].includes(loc) {
			return true
		}
	}
	return false
}

func (d *storeSweeper) step(v ir.Value) {
	f := d.f
	switch op := f.Op(v); {
	case isPlainWrite(f, v):
		written := d.written(v)
		if d.isDead(written) || f.Op(written.Object) == ir.SlotAddr && d.isDead(d.whole(written.Object).Location) {
			if d.remove(v); f.Block(v) == 0 {
				return
			}
		}
		d.add(written)
		if op == ir.Copy || op == ir.Move {
			d.dropRead(d.aliases.Operand(v, 1))
		}
	case op == ir.LifeEnd || op == ir.LifeStart:
		d.add(d.whole(f.Arg(v, 0)).Location)
	case len(d.dead) == 0:
	case op == ir.Load && f.Flags(v).IsPlain():
		d.dropRead(d.aliases.Location(v))
	case op == ir.Load || op == ir.Store || op == ir.Copy || op == ir.Move || op == ir.Fill:
		d.dead = d.dead[:0]
	case f.ReadsMemory(v) || f.WritesMemory(v):
		// A call that only writes may yet end the program, whose handlers read.
		d.dead = slices.DeleteFunc(d.dead, func(loc deadBytes) bool {
			return f.Op(loc.Object) != ir.SlotAddr || !d.aliases.IsPrivate(loc.Object)
		})
	}
}

func (d *storeSweeper) written(v ir.Value) analysis.Location {
	if d.f.Op(v) == ir.Store {
		return d.aliases.Location(v)
	}
	return d.aliases.Operand(v, 0)
}

func (d *storeSweeper) dropRead(read analysis.Location) {
	tag, kept := read.Tag, d.dead[:0]
	read.Tag = 0
	for _, dead := range d.dead {
		if d.aliases.MayAlias(read, dead.Location) {
			if read.Base == dead.Base || tag.MayAlias(dead.Tag) {
				continue
			}
			dead.typed = true
		}
		kept = append(kept, dead)
	}
	d.dead = kept
}

func (d *storeSweeper) add(loc analysis.Location) {
	if loc.Size == analysis.UnknownSize {
		return
	}
	d.push(loc)
	// With its neighbour, it may cover a wider write. It keeps its own entry for its own tag.
	for _, other := range slices.Backward(d.dead) {
		if other.Base == loc.Base && !other.typed && (other.Offset == loc.Offset+loc.Size || loc.Offset == other.Offset+other.Size) {
			other.Offset, other.Size, other.Tag = min(other.Offset, loc.Offset), other.Size+loc.Size, 0
			d.push(other.Location)
			return
		}
	}
}

func (d *storeSweeper) push(loc analysis.Location) {
	if len(d.dead) == maxDeadLocations {
		d.dead = slices.Delete(d.dead, 0, 1)
	}
	d.dead = append(d.dead, deadBytes{Location: loc})
}
