// Loops that fill or copy memory.
//
// A store that walks through memory without gaps, in a counted loop of one
// block, becomes a Fill if its bytes are all alike and a Copy if they come from
// a load that walks alongside in another object. Nothing else in the loop may
// touch those objects.
//
// Cost: linear, with a bound on the accesses of a loop.

package loop

import (
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const maxIdiomAccesses = 8

// Idioms replaces stores in loops by fills and copies.
func Idioms(f *ir.Func, s *Scratch) (changed bool) {
	if f.Has(ir.NoLibrary) || analysis.IsMemoryFunction(f.Sym) || !s.find(f) {
		return false
	}
	s.aliases = s.Aliases(f)
	var accesses []ir.Value
	for c := range s.cycles {
		count, counted := c.Count()
		if !counted || c.Header != c.Latch {
			continue
		}
		if accesses = s.plainAccesses(c, accesses[:0]); len(accesses) > maxIdiomAccesses {
			continue
		}
		for _, store := range accesses {
			if f.Op(store) == ir.Store && s.replaceStore(c, &count, store, accesses) {
				changed = true
			}
		}
	}
	return changed
}

// plainAccesses appends the loop's loads and stores, or nothing if it touches memory in any other way.
func (s *Scratch) plainAccesses(c *analysis.Cycle, list []ir.Value) []ir.Value {
	for v := range s.f.Insts(c.Header) {
		switch op := s.f.Op(v); {
		case (op == ir.Load || op == ir.Store) && s.f.Flags(v).IsPlain():
			list = append(list, v)
		case !op.IsPure() && op != ir.Phi && op != ir.Branch:
			return list[:0]
		}
	}
	return list
}

func (s *Scratch) replaceStore(c *analysis.Cycle, count *analysis.Count, store ir.Value, accesses []ir.Value) bool {
	f := s.f
	value, size := f.Arg(store, 1), f.AccessType(store).Size()
	stride, linear := c.Stride(f.Arg(store, 0))
	if !linear || stride != size && stride != -size || f.Type(value) == ir.F80 {
		return false
	}
	op, source, sentence := ir.Fill, repeatedByte(f, value), "replaced the loop's store by memset"
	if !c.IsInvariant(value) {
		if f.Op(value) != ir.Load {
			return false
		}
		if sourceStride, ok := c.Stride(f.Arg(value, 0)); !ok || sourceStride != stride {
			return false
		}
		op, source, sentence = ir.Copy, value, "replaced the loop's load and store by memcpy"
	}
	if source == 0 || !s.isApart(store, value, op, accesses) || !s.allow("loop-idiom", store, sentence) {
		return false
	}

	at := s.preheaderEnd(c)
	at.Loc = f.Loc(store)
	span := at.Binary(ir.Mul, 0, count.EmitRepeats(at), f.Int(ir.I64, size))
	lowest := func(access ir.Value) ir.Value {
		addr := at.Offset(c.EmitFirst(at, f.Arg(access, 0)), int64(f.Offset(access)))
		if stride < 0 {
			addr = at.Binary(ir.PtrAdd, 0, addr, at.Unary(ir.Neg, 0, span))
		}
		return addr
	}
	if op == ir.Copy {
		source = lowest(source)
	}
	at.Emit(op, ir.Void, ir.Aligned(1), lowest(store), source, at.Binary(ir.Add, 0, span, f.Int(ir.I64, size)))
	f.Remove(store)
	return true
}

// repeatedByte returns the byte that every byte of an invariant value equals, or zero.
func repeatedByte(f *ir.Func, v ir.Value) ir.Value {
	const everyByte = 0x0101010101010101
	t := f.Type(v)
	if t == ir.I8 {
		return v
	}
	if c, ok := f.Const(v); ok && t.Wrap(c&0xff*everyByte) == c {
		return f.Int(ir.I8, c)
	}
	return 0
}

// isApart reports whether store can run ahead of the loop's other accesses, taking along the load of a Copy.
func (s *Scratch) isApart(store, value ir.Value, op ir.Op, accesses []ir.Value) bool {
	f, aliases := s.f, s.aliases
	mayMeet := func(a, b ir.Value) bool {
		x, y := aliases.Location(a), aliases.Location(b)
		return aliases.MayShare(x.Object, y.Object) && (x.Object == y.Object || x.Tag.MayAlias(y.Tag))
	}
	if op == ir.Copy && mayMeet(store, value) {
		if s.Gate.Recording() {
			s.Gate.Miss("loop-idiom", f.Loc(store).Pos, "this copy cannot become memcpy, since its ends may overlap; restrict would rule that out")
		}
		return false
	}
	return !slices.ContainsFunc(accesses, func(other ir.Value) bool {
		isStore := f.Op(other) == ir.Store
		if other == store || !isStore && f.Op(other) != ir.Load {
			return false
		}
		return mayMeet(store, other) || op == ir.Copy && isStore && mayMeet(value, other)
	})
}
