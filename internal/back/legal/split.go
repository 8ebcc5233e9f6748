// Vectors that are wider than the target's registers become several that fit.
//
// The walk is that of wide.go. An operation whose lanes keep their width is
// done part by part. regroup.go does shuffles and conversions.

package legal

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

type vectorSplitting struct {
	limit int64      // the bytes in a register
	first []uint32   // by value: one more than where its parts start
	parts []ir.Value // of all values
}

// isOversized reports whether t is a vector that no register holds.
func (l *Legalizer) isOversized(t ir.Type) bool {
	return t.IsVector() && (t.Size() > l.vectors.limit || t.Bits() > 64)
}

// partType returns the type of the parts of t, and their number.
func (l *Legalizer) partType(t ir.Type) (ir.Type, int) {
	lanes := 1
	if t.Bits() <= 64 {
		lanes = int(l.vectors.limit / t.Elem().Size())
	}
	return ir.VectorOf(t.Elem(), lanes), t.Lanes() / lanes
}

// splitParts returns the parts of an oversized value, and nil for any other.
func (l *Legalizer) splitParts(v ir.Value) []ir.Value {
	f, s := l.Func, &l.vectors
	if !l.isOversized(f.Type(v)) {
		return nil
	}
	part, count := l.partType(f.Type(v))
	if int(v) >= len(s.first) || s.first[v] == 0 { // poison, or from unreachable code
		return slices.Repeat([]ir.Value{f.Poison(part)}, count)
	}
	return s.parts[s.first[v]-1:][:count]
}

func (l *Legalizer) splitVectors() {
	f, s := l.Func, &l.vectors
	isOversized := func(v ir.Value) bool { return l.isOversized(f.Type(v)) }
	l.order.Compute(f)
	s.first, s.parts, l.phis = dense.Zeroed(s.first, f.NumValues()), s.parts[:0], l.phis[:0]
	for _, b := range l.order.Blocks {
		for v := range f.Insts(b) {
			if op := f.Op(v); op > ir.Vector || op == ir.Proj {
				l.refuseOversized(v)
				continue
			} else if op == ir.IsConstant {
				continue
			}
			l.Builder = f.Before(v)
			if isOversized(v) {
				parts := l.oversizedResult(v)
				s.first[v], s.parts = uint32(len(s.parts)+1), append(s.parts, parts...)
			} else if slices.ContainsFunc(f.Args(v), isOversized) {
				l.splitOperands(v)
			}
		}
	}
	for _, phi := range l.phis {
		for i := range f.NumArgs(phi) {
			for j, part := range l.splitParts(f.Arg(phi, i)) {
				f.AddArg(l.splitParts(phi)[j], part)
			}
		}
	}
	for v, first := range s.first {
		if first != 0 {
			f.Replace(ir.Value(v), f.Poison(f.Type(ir.Value(v))))
		}
	}
}

// refuseOversized checks an instruction that passes values to or from other code.
func (l *Legalizer) refuseOversized(v ir.Value) {
	f := l.Func
	for _, passed := range append([]ir.Value{v}, f.Args(v)...) {
		if l.isOversized(f.Type(passed)) {
			l.Target.Refuse(v, f.Type(passed))
		}
	}
}

func partAccess(whole ir.Access, part ir.Type, i int) ir.Access {
	whole.Offset += int32(part.Size()) * int32(i)
	whole.Flags = whole.Flags.WithAlign(min(whole.Flags.Align(), part.Size()))
	return whole
}

// splitOperands rewrites an instruction whose result fits, but not some operand.
func (l *Legalizer) splitOperands(v ir.Value) {
	f := l.Func
	switch f.Op(v) {
	case ir.Store:
		for i, part := range l.splitParts(f.Arg(v, 1)) {
			l.Store(f.Arg(v, 0), part, partAccess(f.Access(v), f.Type(part), i))
		}
		f.Remove(v)
	case ir.Extract:
		f.Replace(v, l.lane(f.Arg(v, 0), int(f.Aux(v))))
	case ir.Bitcast:
		f.Replace(v, l.Load(f.Type(v), l.spill(f.Arg(v, 0)), ir.Access{}))
	default:
		if parts := l.regroup(v); parts != nil {
			f.Replace(v, parts[0])
		} else {
			f.Replace(v, l.Emit(ir.Vector, f.Type(v), 0, l.lanesOf(v)...))
		}
	}
}

// spill stores a value in a new slot.
func (l *Legalizer) spill(v ir.Value) ir.Value {
	f := l.Func
	slot, parts := f.NewSlot(ir.Slot{Size: f.Type(v).Size(), Align: widestChunk}), l.partsOf(v)
	for i, part := range parts {
		l.Store(slot, part, partAccess(ir.Access{}, f.Type(part), i))
	}
	return slot
}

// oversizedResult computes the parts of v.
func (l *Legalizer) oversizedResult(v ir.Value) []ir.Value {
	if parts := l.regroup(v); parts != nil {
		return parts
	}
	f := l.Func
	op, args := f.Op(v), slices.Clone(f.Args(v))
	part, count := l.partType(f.Type(v))
	parts := make([]ir.Value, count)
	each := func(compute func(i int) ir.Value) []ir.Value {
		for i := range parts {
			parts[i] = compute(i)
		}
		return parts
	}
	switch alike := op != ir.Phi && len(l.splitParts(args[0])) == count; {
	case op == ir.Phi:
		l.phis = append(l.phis, v)
		return each(func(int) ir.Value { return f.NewPhi(f.Block(v), part) })
	case op == ir.Load:
		return each(func(i int) ir.Value { return l.Load(part, args[0], partAccess(f.Access(v), part, i)) })
	case op == ir.Select:
		return each(func(i int) ir.Value { return l.Select(args[0], l.splitParts(args[1])[i], l.splitParts(args[2])[i]) })
	case op == ir.Bitcast && alike:
		return each(func(i int) ir.Value { return l.reinterpret(part, l.splitParts(args[0])[i]) })
	case op == ir.Bitcast:
		slot := l.spill(args[0])
		return each(func(i int) ir.Value { return l.Load(part, slot, partAccess(ir.Access{}, part, i)) })
	case op == ir.Splat && part.IsVector():
		return slices.Repeat([]ir.Value{l.Convert(op, part, args[0])}, count)
	case op == ir.Splat:
		return slices.Repeat(args, count)
	case op == ir.Freeze || isLaneWise(op) && alike && part.IsVector():
		return each(func(i int) ir.Value {
			operands := make([]ir.Value, len(args))
			for j, arg := range args {
				operands[j] = l.splitParts(arg)[i]
			}
			return l.Emit(op, part, f.Flags(v), operands...)
		})
	case op != ir.Vector:
		args = l.lanesOf(v)
	}
	if !part.IsVector() {
		return args
	}
	return each(func(i int) ir.Value { return l.Emit(ir.Vector, part, 0, args[i*part.Lanes():][:part.Lanes()]...) })
}
