// Memory in the walk.
//
// Loads and stores go in the table of available instructions under their
// address. A load that finds one there takes its value, if memory SSA shows
// that nothing between them wrote those bytes. Most loads find none, and cost
// no search. Only for an object of the function's own does a load also look
// back for a wider write that covers it.

package opt

import (
	"math"

	"lucc/internal/analysis"
	"lucc/ir"
)

// foldOffset moves a constant part of an access's address into its offset.
func (w *walk) foldOffset(v ir.Value) {
	f := w.f
	addr := f.Arg(v, 0)
	if f.Op(addr) != ir.PtrAdd {
		return
	}
	access := f.Access(v)
	const limit = math.MaxInt32 / 4 // leaves room for later passes to add to it
	if step, ok := f.Const(f.Arg(addr, 1)); ok && -limit < step && step < limit && -limit < access.Offset && access.Offset < limit {
		access.Offset += int32(step)
		f.SetAccess(v, access)
		w.setArg(v, 0, f.Arg(addr, 0))
	}
}

// earlierAccess returns the nearest dominating access to v's address, or zero,
// and the bucket where v belongs.
func (w *walk) earlierAccess(v ir.Value) (ir.Value, *ir.Value) {
	f := w.f
	addr, offset := f.Arg(v, 0), f.Offset(v)
	head := w.bucket(mix(uint32(offset), uint32(addr)))
	for other, probes := *head, 0; other != 0 && probes < maxProbes; other, probes = w.values[other].next, probes+1 {
		if op := f.Op(other); (op == ir.Load || op == ir.Store) && f.Offset(other) == offset && f.Arg(other, 0) == addr {
			return other, head
		}
	}
	return 0, head
}

// accessed returns the value that a Load read or a Store wrote.
func accessed(f *ir.Func, access ir.Value) ir.Value {
	if f.Op(access) == ir.Store {
		return f.Arg(access, 1)
	}
	return access
}

// canForward reports whether taking a part of a value beats loading it. For a vector in a register it does not.
func canForward(f *ir.Func, whole ir.Value, offset int64, t ir.Type) bool {
	from := f.Type(whole)
	return canExtract(from, offset, t) && (!from.IsVector() || t.IsVector() || f.Op(whole) == ir.WideConst)
}

func (w *walk) visitLoad(v ir.Value) ir.Value {
	f := w.f
	w.foldOffset(v)
	if !f.Flags(v).IsPlain() {
		return v
	}
	loc, t := w.location(v), f.Type(v)
	w.assumeAccessed(v, f.Arg(v, 0))
	readOnly := w.aliases.IsReadOnly(loc.Object)
	if readOnly {
		if value := w.loadConstant(v, loc); value != 0 {
			return w.replace(v, value)
		}
	}
	if w.state(loc.Object).copy != 0 && w.readOriginal(v, loc) {
		return w.Visit(v)
	}
	earlier, head := w.earlierAccess(v)
	if earlier != 0 && canForward(f, accessed(f, earlier), 0, t) &&
		(readOnly || w.memory.Unchanged(loc, w.memory.After(earlier), w.memory.Before(v))) &&
		w.explain("redundant-load", f, v, "this value is already in a register, so it is not loaded again") {
		return w.replace(v, w.editor(v).extract(accessed(f, earlier), 0, t))
	}
	if op := f.Op(loc.Object); op == ir.SlotAddr || op == ir.Call {
		if value := w.loadFromWrite(v, loc); value != 0 {
			return w.replace(v, value)
		}
	}
	w.addTo(head, v)
	return v
}

func (w *walk) editor(v ir.Value) *editor {
	w.edit = editor{Builder: w.f.Before(v), host: w}
	return &w.edit
}

// loadFromWrite returns the value of a load that lies within a wider write, or zero.
func (w *walk) loadFromWrite(v ir.Value, loc analysis.Location) ir.Value {
	f, t := w.f, w.f.Type(v)
	write := w.memory.LastWrite(loc, w.memory.Before(v), 12).Write()
	switch f.Op(write) {
	case ir.Store:
		stored := w.location(write)
		offset := loc.Offset - stored.Offset
		if f.Flags(write).IsPlain() && stored.Covers(loc) && canForward(f, f.Arg(write, 1), offset, t) && w.Allow("load-from-store", f, v) {
			return w.editor(v).extract(f.Arg(write, 1), offset, t)
		}
	case ir.Fill:
		filler, ok := f.Const(f.Arg(write, 1))
		if ok && f.Flags(write).IsPlain() && w.aliases.Operand(write, 0).Covers(loc) && t.Size() <= 16 && w.Allow("load-from-fill", f, v) {
			return repeatedByte(f, t, filler)
		}
	case ir.Copy:
		return w.loadFromCopy(v, loc, write)
	}
	return 0
}

// loadFromCopy makes a load read from the source of a copy, which may leave the copy dead.
func (w *walk) loadFromCopy(v ir.Value, loc analysis.Location, copied ir.Value) ir.Value {
	f := w.f
	target, source := w.aliases.Operand(copied, 0), w.aliases.Operand(copied, 1)
	distance := loc.Offset - target.Offset
	source.Offset, source.Size = source.Offset+distance, loc.Size
	older, now := w.memory.Before(copied), w.memory.Before(v)
	if !f.Flags(copied).IsPlain() || !target.Covers(loc) || source.Offset != int64(int32(source.Offset)) ||
		!w.aliases.IsReadOnly(source.Object) && !w.memory.Unchanged(source, older, now) || !w.Allow("load-from-copy", f, v) {
		return 0
	}
	b := f.Before(v)
	flags := ir.Aligned(f.Flags(copied).Align() | distance)
	load := b.Load(f.Type(v), source.Base, ir.Access{Offset: int32(source.Offset), Flags: flags})
	w.memory.AddRead(load, now)
	return w.Visit(load)
}

// readOriginal makes a load from a local table, at any index, read the constant that the table was copied from.
func (w *walk) readOriginal(v ir.Value, loc analysis.Location) bool {
	f, copied := w.f, w.values[loc.Object].copy
	addr := f.Arg(v, 0)
	if f.Op(addr) != ir.PtrAdd || f.Arg(addr, 0) != loc.Object || !w.blocks[f.Block(copied)].inScope ||
		!w.memory.Unchanged(w.aliases.Operand(copied, 0), analysis.Version(copied), w.memory.Before(v)) ||
		!w.explain("constant-table", f, v, "this local array never changes, so its initializer is read instead") {
		return false
	}
	w.setArg(v, 0, w.editor(v).binary(ir.PtrAdd, f.Arg(copied, 1), f.Arg(addr, 1)))
	f.SetFlags(v, ir.Aligned(min(f.Flags(v).Align(), f.Flags(copied).Align())))
	return true
}

func (w *walk) visitStore(v ir.Value) {
	f := w.f
	w.foldOffset(v)
	if !f.Flags(v).IsPlain() {
		return
	}
	w.assumeAccessed(v, f.Arg(v, 0))
	value := f.Arg(v, 1)
	earlier, head := w.earlierAccess(v)
	needless := f.Op(value) == ir.Poison || earlier != 0 && accessed(f, earlier) == value && f.Tag(earlier) == f.Tag(v) &&
		w.memory.Unchanged(w.untagged(v), w.memory.After(earlier), w.memory.Before(v))
	if needless && w.explain("redundant-store", f, v, "memory already holds this value") {
		f.Remove(v)
		return
	}
	w.addTo(head, v)
}

// untagged returns what a store touches. Unlike a load, it may follow a write of any type.
func (w *walk) untagged(store ir.Value) analysis.Location {
	loc := w.location(store)
	loc.Tag = 0
	return loc
}

// visitBulk simplifies a Copy, Move or Fill.
func (w *walk) visitBulk(v ir.Value) {
	f := w.f
	if !f.Flags(v).IsPlain() {
		return
	}
	op := f.Op(v)
	size, _ := f.Const(f.Arg(v, 2))
	switch t := ir.IntOfSize(size); {
	case f.IsConst(f.Arg(v, 2), 0) || op != ir.Fill && f.Arg(v, 0) == f.Arg(v, 1):
		if w.Allow("empty-copy", f, v) {
			f.Remove(v)
		}
	case f.Op(f.Arg(v, 2)) == ir.Const && t != ir.Void && t != ir.I128 && w.Allow("scalar-copy", f, v):
		w.storeInstead(v, t)
	case op == ir.Copy && f.Op(f.Arg(v, 0)) == ir.SlotAddr && f.IsConst(f.Arg(v, 2), analysis.ObjectSize(f, f.Arg(v, 0))) &&
		w.aliases.IsReadOnly(f.Arg(v, 1)):
		w.state(f.Arg(v, 0)).copy = v
	case op == ir.Move && !w.aliases.MayAlias(w.aliases.Operand(v, 0), w.aliases.Operand(v, 1)) && w.Allow("disjoint-move", f, v):
		f.Rewrite(v, ir.Copy, f.Flags(v), f.Args(v)...)
	}
}

// storeInstead turns a Copy, Move or Fill of one integer into a Store, which keeps its place in memory SSA.
func (w *walk) storeInstead(v ir.Value, t ir.Type) {
	f := w.f
	access, value := ir.Access{Flags: f.Flags(v)}, f.Arg(v, 1)
	if b := w.editor(v); f.Op(v) == ir.Fill {
		value = b.spread(value, t)
	} else {
		value = b.Load(t, value, access)
		w.memory.AddRead(value, w.memory.Before(v))
		value = w.Visit(value)
	}
	f.Rewrite(v, ir.Store, 0, f.Arg(v, 0), value)
	f.SetAccess(v, access)
	w.visitStore(v)
}
