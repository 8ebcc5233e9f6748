// Building loads and stores. A load is built where it is first needed, which
// keeps few vectors live, but never after a store that follows it.

package vector

import "lucc/ir"

// run returns count lane numbers, from first by step.
func run(first, step, count int) []uint8 {
	lanes := make([]uint8, count)
	for i := range lanes {
		lanes[i] = uint8(first + i*step)
	}
	return lanes
}

// place returns the address of an access's stream in the first lane, and how to reach offset from there.
func (z *Vectorizer) place(a *access, offset int64) (ir.Value, ir.Access) {
	f, b, s := z.f, &z.build, &z.streams[a.stream]
	described := f.Access(a.value)
	described.Offset, described.Flags = int32(offset), described.Flags.WithAlign(min(described.Flags.Align(), a.size))
	if s.stride == 0 {
		return s.base, described
	}
	if s.block != b.body.Block {
		s.block = b.body.Block
		s.current = b.body.Binary(ir.PtrAdd, 0, s.base, b.body.Binary(ir.Mul, 0, b.index, f.Int(ir.I64, s.stride)))
	}
	if a.group {
		described.Tag = 0 // the members may be different fields
	}
	return s.current, described
}

func (z *Vectorizer) loadAt(a *access, t ir.Type, offset int64) ir.Value {
	addr, described := z.place(a, offset)
	return z.build.body.Load(t, addr, described)
}

func (z *Vectorizer) storeAt(a *access, offset int64, value ir.Value) {
	addr, described := z.place(a, offset)
	z.build.body.Store(addr, value, described)
}

// load returns the elements that an access touches, in the order of the iterations.
func (z *Vectorizer) load(a *access) ir.Value {
	b, stride := &z.build, z.streams[a.stream].stride
	element := z.f.AccessType(a.value)
	t := z.vectorOf(element)
	switch {
	case a.group:
		return z.loadGroup(a)
	case stride == 0:
		return b.body.Convert(ir.Splat, t, z.loadAt(a, element, a.offset))
	case stride == a.size:
		return z.loadAt(a, t, a.offset)
	case stride == -a.size:
		return z.reversed(z.loadAt(a, t, a.offset+int64(b.lanes-1)*stride))
	}
	lanes := make([]ir.Value, b.lanes)
	for i := range lanes {
		lanes[i] = z.loadAt(a, element, a.offset+int64(i)*stride)
	}
	return b.body.Emit(ir.Vector, t, 0, lanes...)
}

func (z *Vectorizer) reversed(v ir.Value) ir.Value {
	return z.build.body.Shuffle(v, v, run(z.build.lanes-1, -1, z.build.lanes))
}

// loadGroup loads all of a group, and gives each member its lanes.
func (z *Vectorizer) loadGroup(a *access) ir.Value {
	element := z.f.AccessType(a.value)
	t := z.vectorOf(element)
	parts := make([]ir.Value, z.streams[a.stream].stride/a.size)
	for i := range parts {
		parts[i] = z.loadAt(a, t, a.start+int64(i)*t.Size())
	}
	var halves [2][]ir.Value // of a group of four: the even elements, and the odd
	for _, member := range z.accesses {
		if !member.group || member.leader != a.leader {
			continue
		}
		sources, first := parts, int((member.offset-a.start)/a.size)
		if len(parts) == 4 {
			if halves[first%2] == nil {
				halves[first%2] = []ir.Value{z.everyNth(parts[:2], first%2), z.everyNth(parts[2:], first%2)}
			}
			sources, first = halves[first%2], first/2
		}
		z.node(member.value).vectors[sizeIndex(element)] = z.everyNth(sources, first)
	}
	return z.node(a.value).vectors[sizeIndex(element)]
}

// everyNth takes every len(parts)th lane of parts laid end to end, from first on.
func (z *Vectorizer) everyNth(parts []ir.Value, first int) ir.Value {
	return z.gather(parts, func(i int) (part, lane int) {
		at := first + i*len(parts)
		return at / z.build.lanes, at % z.build.lanes
	})
}

// gather returns a vector whose lanes come from two or more parts, as source says.
func (z *Vectorizer) gather(parts []ir.Value, source func(i int) (part, lane int)) ir.Value {
	count := z.build.lanes
	result := parts[0]
	for next := 1; next < len(parts); next++ {
		lanes := run(0, 1, count)
		for i := range lanes {
			switch part, lane := source(i); {
			case part == next:
				lanes[i] = uint8(count + lane)
			case part == 0 && next == 1:
				lanes[i] = uint8(lane)
			}
		}
		result = z.build.body.Shuffle(result, parts[next], lanes)
	}
	return result
}

// loadsBefore builds the loads that must precede store i.
func (z *Vectorizer) loadsBefore(i int) {
	for j := range z.accesses {
		if a := &z.accesses[j]; !a.isStore && a.leader < i {
			z.vector(a.value, z.f.Type(a.value))
		}
	}
}

func (z *Vectorizer) buildStore(i int) {
	f, b, a := z.f, &z.build, &z.accesses[i]
	element, stride := f.AccessType(a.value), z.streams[a.stream].stride
	b.body.Loc = f.Loc(a.value)
	if a.group {
		z.storeGroup(i)
		return
	}
	value := z.vector(f.Arg(a.value, 1), element)
	if block := f.Block(a.value); !z.isUnconditional(block) {
		value = z.blend(z.blockMask(block, element), value, z.load(a))
	}
	z.loadsBefore(i)
	switch stride {
	case a.size:
		z.storeAt(a, a.offset, value)
	case -a.size:
		z.storeAt(a, a.offset+int64(b.lanes-1)*stride, z.reversed(value))
	default:
		for lane := range b.lanes {
			z.storeAt(a, a.offset+int64(lane)*stride, b.body.EmitAux(ir.Extract, element, 0, uint32(lane), value))
		}
	}
}

func (z *Vectorizer) storeGroup(leader int) {
	f, a, count := z.f, &z.accesses[leader], z.build.lanes
	element := f.AccessType(a.value)
	values := make([]ir.Value, z.streams[a.stream].stride/a.size)
	for _, member := range z.accesses {
		if member.group && member.leader == leader {
			values[(member.offset-a.start)/a.size] = z.vector(f.Arg(member.value, 1), element)
		}
	}
	z.loadsBefore(leader)
	for i, part := range z.interleave(values) {
		z.storeAt(a, a.start+int64(i*count)*a.size, part)
	}
}

// interleave returns the lanes of values taken in turn, as that many vectors.
func (z *Vectorizer) interleave(values []ir.Value) (parts []ir.Value) {
	if len(values) == 4 {
		even, odd := z.interleave([]ir.Value{values[0], values[2]}), z.interleave([]ir.Value{values[1], values[3]})
		return append(z.interleave([]ir.Value{even[0], odd[0]}), z.interleave([]ir.Value{even[1], odd[1]})...)
	}
	for part := range values {
		parts = append(parts, z.gather(values, func(i int) (value, lane int) {
			at := part*z.build.lanes + i
			return at % len(values), at / len(values)
		}))
	}
	return parts
}
