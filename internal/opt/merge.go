// Merging of narrow accesses.
//
// Portable code reads and writes integers a byte at a time. Here each byte of
// a value is traced to where it came from: zero, a byte of memory, or a byte of
// another value. If the bytes lie in order, one load or store moves them all;
// if in reverse, a ByteSwap joins it. Constants stored side by side merge too.
//
// Keeps: the CFG. Cost: linear; each trace is bounded.

package opt

import (
	"cmp"
	"slices"

	"lucc/ir"
)

// A byteSource says where a byte came from. Its zero value is the constant zero.
type byteSource struct {
	value ir.Value
	index int64
}

type byteSources [8]byteSource

const (
	traceBudget   = 48
	maxMergeReach = 96 // instructions between the loads that merge and their user
	maxStoreRun   = 32
)

// MergeAccesses joins adjacent loads and adjacent stores, and recognises byte swaps.
func MergeAccesses(f *ir.Func, s *Scratch) {
	within := &s.seen // the Ors that a larger one has taken in
	within.Reset(f.NumValues())
	for b := range f.Blocks() {
		run := s.values[:0]
		for v := f.Last(b); v != 0; {
			previous, op := f.Prev(v), f.Op(v)
			if mayJoinBytes(f, v) && !within.Has(v) {
				mergeBytes(f, s, v)
			} else if op >= ir.Load {
				isPlainStore := op == ir.Store && f.Flags(v).IsPlain()
				if len(run) > 0 && (!isPlainStore || f.Arg(v, 0) != f.Arg(run[0], 0) || len(run) == maxStoreRun) {
					mergeStores(f, s, run)
					run = run[:0]
				}
				if isPlainStore {
					run = append(run, v)
				}
			}
			v = previous
		}
		mergeStores(f, s, run)
		s.values = run
	}
}

// mayJoinBytes reports whether v is an Or, or a sum that looks like one.
func mayJoinBytes(f *ir.Func, v ir.Value) bool {
	if f.Op(v) != ir.Add {
		return f.Op(v) == ir.Or
	}
	return slices.ContainsFunc(f.Args(v), func(arg ir.Value) bool { return f.Op(arg) == ir.Shl || f.Op(arg) == ir.ZExt }) &&
		f.Op(f.Arg(v, 1)) != ir.Const
}

// trace returns the source of each byte of an integer of up to 64 bits.
func trace(f *ir.Func, v ir.Value, budget *int) (bytes byteSources) {
	size := f.Type(v).Size()
	if *budget--; *budget > 0 && traceOperation(f, v, budget, bytes[:size]) {
		return bytes
	}
	for i := range size {
		bytes[i] = byteSource{v, i}
	}
	return bytes
}

func traceOperation(f *ir.Func, v ir.Value, budget *int, result []byteSource) bool {
	op, size := f.Op(v), int64(len(result))
	var c int64
	switch op {
	case ir.Shl, ir.LShr, ir.AShr, ir.RotL, ir.And:
		var ok bool
		if c, ok = f.Const(f.Arg(v, 1)); !ok || op != ir.And && (c%8 != 0 || c < 0 || c >= 8*size) {
			return false
		}
	case ir.Or, ir.Add, ir.ByteSwap, ir.ZExt, ir.Trunc:
	default:
		return false
	}
	if from := f.Type(f.Arg(v, 0)); from == ir.Bool || from.IsWide() {
		return false
	}
	x := trace(f, f.Arg(v, 0), budget)
	copy(result, x[:])
	switch op {
	case ir.Shl, ir.LShr, ir.AShr, ir.RotL:
		shiftBytes(op, v, result, x[:size], c/8)
	case ir.ByteSwap:
		slices.Reverse(result)
	case ir.And:
		for i := range size {
			if mask := uint8(c >> (8 * i)); mask == 0 {
				result[i] = byteSource{}
			} else if mask != 0xff && result[i].value != 0 {
				return false
			}
		}
	case ir.Or, ir.Add:
		y := trace(f, f.Arg(v, 1), budget)
		for i := range size {
			if result[i].value != 0 && y[i].value != 0 {
				return false
			}
			result[i] = cmp.Or(result[i], y[i])
		}
	}
	return true
}

func shiftBytes(op ir.Op, v ir.Value, result, x []byteSource, count int64) {
	size := int64(len(x))
	for i := range size {
		from := i + count
		if op == ir.Shl || op == ir.RotL {
			from = i - count
		}
		switch {
		case 0 <= from && from < size:
			result[i] = x[from]
		case op == ir.RotL:
			result[i] = x[from+size]
		case op == ir.AShr:
			result[i] = byteSource{v, i}
		default:
			result[i] = byteSource{}
		}
	}
}

// direction returns 1 if the positions count up by one, -1 if they count down, and otherwise 0.
func direction(positions []int64) int64 {
	step := positions[1] - positions[0]
	for i, position := range positions {
		if step != 1 && step != -1 || position != positions[0]+int64(i)*step {
			return 0
		}
	}
	return step
}

// swapped reverses the bytes of x if step is negative.
func (e *editor) swapped(x ir.Value, step int64) ir.Value {
	if step > 0 {
		return x
	}
	return e.Unary(ir.ByteSwap, 0, x)
}

// fromValue returns the integer made of those bytes, if they are a stretch of one value; or else zero.
func (e *editor) fromValue(bytes []byteSource, allow func() bool) ir.Value {
	var positions [8]int64
	for i, source := range bytes {
		if positions[i] = source.index; source.value != bytes[0].value || source.value == 0 {
			return 0
		}
	}
	step := direction(positions[:len(bytes)])
	if step == 0 || !allow() {
		return 0
	}
	return e.swapped(e.extract(bytes[0].value, slices.Min(positions[:len(bytes)]), ir.IntOfSize(int64(len(bytes)))), step)
}

// fromMemory returns the integer made of those bytes, if they are a stretch of memory; or else zero.
func (e *editor) fromMemory(bytes []byteSource, allow func() bool) ir.Value {
	f, first := e.Func, bytes[0].value
	var positions [8]int64
	access := f.Access(first)
	for i, source := range bytes {
		load := source.value
		if f.Op(load) != ir.Load || !f.Flags(load).IsPlain() || f.Arg(load, 0) != f.Arg(first, 0) {
			return 0
		}
		positions[i] = int64(f.Offset(load)) + source.index
		access.Tag = access.Tag.Merge(f.Tag(load))
	}
	step := direction(positions[:len(bytes)])
	if step == 0 {
		return 0
	}
	last := lastOfUndisturbed(f, e.Before, bytes)
	if last == 0 || !allow() {
		return 0
	}
	access.Offset, access.Flags = int32(slices.Min(positions[:len(bytes)])), 0
	at := f.Before(last)
	return e.swapped(at.Load(ir.IntOfSize(int64(len(bytes))), f.Arg(first, 0), access), step)
}

// lastOfUndisturbed returns the last of the loads, if they shortly precede user with no write among them.
func lastOfUndisturbed(f *ir.Func, user ir.Value, loads []byteSource) ir.Value {
	var last ir.Value
	found := 0
	for v, distance := f.Prev(user), 0; v != 0 && distance < maxMergeReach; v, distance = f.Prev(v), distance+1 {
		for _, source := range loads {
			if source.value == v {
				last, found = cmp.Or(last, v), found+1
			}
		}
		if found == len(loads) {
			return last
		}
		if last != 0 && f.WritesMemory(v) {
			break
		}
	}
	return 0
}

// mergeBytes replaces an Or of bytes that are a stretch of memory or of one value, with zeros around them.
func mergeBytes(f *ir.Func, s *Scratch, v ir.Value) {
	t, budget := f.Type(v), traceBudget
	if t < ir.I16 || t > ir.I64 {
		return
	}
	all := trace(f, v, &budget)
	bytes, skipped := all[:], int64(0)
	for len(bytes) > 0 && bytes[len(bytes)-1].value == 0 {
		bytes = bytes[:len(bytes)-1]
	}
	for len(bytes) > 0 && bytes[0].value == 0 {
		bytes, skipped = bytes[1:], skipped+1
	}
	if size := len(bytes); size != 2 && size != 4 && size != 8 || bytes[0].value == v {
		return
	}
	e := &editor{Builder: f.Before(v)}
	merged := e.fromValue(bytes, func() bool { return s.explain("byte-swap", f, v, "these shifts and masks only move whole bytes") })
	if merged == 0 {
		merged = e.fromMemory(bytes, func() bool { return s.explain("merge-loads", f, v, "these bytes are loaded at once") })
	}
	if merged != 0 {
		markOrs(f, s, v)
		f.Replace(v, e.shift(ir.Shl, e.convert(ir.ZExt, t, merged), 8*skipped))
	}
}

// markOrs spares the pass from merging the parts of what it has merged whole.
func markOrs(f *ir.Func, s *Scratch, v ir.Value) {
	s.seen.Extend(f.NumValues())
	for _, arg := range f.Args(v) {
		if mayJoinBytes(f, arg) && s.seen.Add(arg) {
			markOrs(f, s, arg)
		}
	}
}

// mergeStores merges among stores through one pointer that have no other access between them. The latest comes first.
func mergeStores(f *ir.Func, s *Scratch, run []ir.Value) {
	if len(run) < 2 {
		return
	}
	e := &editor{Builder: f.Before(run[0])}
	slices.SortFunc(run, func(a, b ir.Value) int { return cmp.Compare(f.Offset(a), f.Offset(b)) })
	for i, store := range run[1:] {
		if storeEnd(f, run[i]) > int64(f.Offset(store)) {
			return // their order matters
		}
	}
	var merged [maxStoreRun]ir.Value
	gone := merged[:0]
	for len(run) > 1 {
		count := 0
		for size := int64(16); size >= 2 && count == 0; size /= 2 {
			count = e.mergeGroup(s, run, size)
		}
		gone, run = append(gone, run[:count]...), run[max(count, 1):]
	}
	for _, store := range gone {
		f.Remove(store)
	}
}

func storeEnd(f *ir.Func, store ir.Value) int64 {
	return int64(f.Offset(store)) + f.AccessType(store).Size()
}

// mergeGroup adds one store that does the work of the first few, if they fill size bytes. It returns their number.
func (e *editor) mergeGroup(s *Scratch, stores []ir.Value, size int64) int {
	f, count := e.Func, 1
	access := f.Access(stores[0])
	end := int64(access.Offset) + size
	for ; count < len(stores) && storeEnd(f, stores[count-1]) == int64(f.Offset(stores[count])) && storeEnd(f, stores[count]) <= end; count++ {
		access.Tag = access.Tag.Merge(f.Tag(stores[count]))
	}
	if count < 2 || storeEnd(f, stores[count-1]) != end {
		return 0
	}
	allow := func() bool { return s.explain("merge-stores", f, stores[0], "these adjacent stores are made at once") }
	value := e.storedTogether(s, stores[:count], size, allow)
	if value == 0 {
		return 0
	}
	e.Store(f.Arg(stores[0], 0), value, access)
	return count
}

// storedTogether returns the value that adjacent stores write, or zero if it is not cheap.
func (e *editor) storedTogether(s *Scratch, stores []ir.Value, size int64, allow func() bool) ir.Value {
	f := e.Func
	var bits uint64
	var bytes byteSources
	constants, at := 0, int64(0)
	for _, store := range stores {
		value, t := f.Arg(store, 1), f.AccessType(store)
		if c, ok := f.Const(value); ok && (size <= 8 || c == 0) {
			bits |= t.Unsigned(c) << (8 * at)
			constants++
		} else if budget := traceBudget / 8; size <= 8 && t.IsInt() {
			sources := trace(f, value, &budget)
			copy(bytes[at:], sources[:t.Size()])
		}
		at += t.Size()
	}
	switch {
	case constants == 0 && size <= 8:
		return e.fromValue(bytes[:size], allow)
	case constants < len(stores) || size > 8 && s.Target.VectorSize(f.Features) < size || !allow():
		return 0
	case size > 8:
		return f.Wide(ir.VectorOf(ir.I8, int(size)), 0, 0)
	}
	return f.Int(ir.IntOfSize(size), int64(bits))
}
