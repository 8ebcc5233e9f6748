// Expansion of operations into longer but faster sequences. It hides their
// meaning, so it follows every pass that reasons about them.
//
// Keeps: the CFG. Cost: linear.

package opt

import "lucc/ir"

// Expand replaces division by constants, short copies and fills, and library
// calls that have a cheaper form.
func Expand(f *ir.Func, s *Scratch) {
	var uses []int32
	for v := range f.Values() {
		switch op := f.Op(v); {
		case op.IsDivision():
			expandDivision(f, s, v)
		case op == ir.Copy || op == ir.Move || op == ir.Fill:
			expandBulk(f, s, v)
		case op == ir.Call && libraryName(f, v) == "strcpy":
			expandStrcpy(f, s, v)
		case op == ir.Call && libraryName(f, v) == "printf":
			if uses == nil {
				uses = s.CountUses(f)
			}
			if uses[v] == 0 {
				expandPrintf(f, s, v)
			}
		}
	}
}

// maxBulkParts bounds the stores that replace a Copy or Fill. A Move must hold
// all its parts in registers, so it gets half as many.
const maxBulkParts = 8

type bulkPart struct {
	offset int64
	typ    ir.Type
}

// divideBulk covers size bytes with few accesses, the last of which may overlap the one before.
func divideBulk(parts []bulkPart, size int64, useVectors bool) []bulkPart {
	widest := func(size int64) ir.Type {
		if useVectors && size >= 16 {
			return ir.VectorOf(ir.I8, 16)
		}
		return chunk(0, size)
	}
	for offset := int64(0); offset < size; {
		t := widest(size - offset)
		if wider := widest(2 * t.Size()); t.Size() < size-offset && wider.Size() > size-offset && wider.Size() <= size {
			t, offset = wider, size-wider.Size()
		}
		parts = append(parts, bulkPart{offset, t})
		offset += t.Size()
	}
	return parts
}

func expandBulk(f *ir.Func, s *Scratch, v ir.Value) {
	op, flags, target, source := f.Op(v), f.Flags(v), f.Arg(v, 0), f.Arg(v, 1)
	size, ok := f.Const(f.Arg(v, 2))
	if !ok || !flags.IsPlain() || uint64(size) > 16*maxBulkParts {
		return
	}
	var storage [2*maxBulkParts + 2]bulkPart
	useVectors := s.Target.VectorSize(f.Features) >= 16 && (op != ir.Fill || f.Op(source) == ir.Const)
	parts, limit := divideBulk(storage[:0], size, useVectors), maxBulkParts
	if op == ir.Move || f.Has(ir.OptimizeSize) {
		limit /= 2
	}
	if len(parts) > limit || !s.explain("expand-copy", f, v, "this short copy or fill is done in line") {
		return
	}
	e := editor{Builder: f.Before(v)}
	access := func(part bulkPart) ir.Access {
		return ir.Access{Offset: int32(part.offset), Flags: ir.Aligned(flags.Align() | part.offset)}
	}
	var values [maxBulkParts]ir.Value
	stored := 0
	for i, part := range parts {
		if op == ir.Fill {
			values[i] = e.spread(source, part.typ)
		} else {
			values[i] = e.Load(part.typ, source, access(part))
		}
		for ; stored <= i && (op != ir.Move || i == len(parts)-1); stored++ {
			e.Store(target, values[stored], access(parts[stored]))
		}
	}
	f.Remove(v)
}
