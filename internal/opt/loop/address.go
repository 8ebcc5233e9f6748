// Addresses in innermost loops.
//
// An address that is linear in a counter is regrouped as
//
//	invariant base + counter*scale + constant
//
// with the base computed before the loop. Where the target can scale for
// free, that is all. Otherwise the scaled counter, or with only one base the
// pointer itself, becomes a new counter.
//
// Cost: linear, with a bound on the bases of a loop.

package loop

import (
	"cmp"
	"slices"

	"lucc/internal/analysis"
	"lucc/ir"
)

const (
	maxTerms = 4
	maxBases = 10
)

// A term is an invariant times a constant.
type term struct {
	value  ir.Value
	factor int64
}

// A linear is an address apart from its constant offset. Unused terms are zero.
type linear struct {
	root    ir.Value // an invariant pointer
	terms   [maxTerms]term
	counter ir.Value
	scale   int64
}

type addresser struct {
	forms    []linear
	accesses []formedAccess
	scaled   []scaledCounter
}

type formedAccess struct {
	access ir.Value
	form   int
	offset int64
}

type scaledCounter struct {
	counter, phi ir.Value
	scale        int64
}

func (s *Scratch) regroupAddresses(c *analysis.Cycle) (changed bool) {
	if !s.loops.IsInnermost(c.Loop) {
		return false
	}
	f, a := s.f, &s.addresser
	s.findForms(c)
	a.scaled = a.scaled[:0]
	for i, form := range a.forms {
		var base, index ir.Value
		for _, use := range a.accesses {
			if use.form != i || !s.allow("regroup-address", use.access, "moved the invariant part of this address out of the loop") {
				continue
			}
			if base == 0 {
				base, index = s.emitParts(c, form)
			}
			addr, at := base, f.Before(use.access)
			if index == form.counter {
				addr = at.Binary(ir.PtrAdd, 0, base, emitScaled(&at, index, form.scale))
			} else if index != 0 {
				addr = at.Binary(ir.PtrAdd, 0, base, index)
			}
			access := f.Access(use.access)
			access.Offset = int32(use.offset)
			f.SetArg(use.access, 0, addr)
			f.SetAccess(use.access, access)
			changed = true
		}
	}
	return changed
}

// findForms lists the loop's accesses whose addresses are linear in a counter.
func (s *Scratch) findForms(c *analysis.Cycle) {
	f, a := s.f, &s.addresser
	a.forms, a.accesses = a.forms[:0], a.accesses[:0]
	for v := range s.insts(c.Loop) {
		if op := f.Op(v); op != ir.Load && op != ir.Store {
			continue
		}
		form, offset := linear{}, int64(f.Offset(v))
		if !s.decompose(c, f.Arg(v, 0), 1, &form, &offset, 2*maxTermDepth) || form.scale == 0 {
			continue
		}
		if offset != int64(int32(offset)) {
			continue
		}
		slices.SortFunc(form.terms[:], func(x, y term) int { return cmp.Compare(y.value, x.value) })
		i := slices.Index(a.forms, form)
		if i < 0 && len(a.forms) < maxBases && s.isFrequent(c, v) {
			i, a.forms = len(a.forms), append(a.forms, form)
		}
		if i >= 0 {
			a.accesses = append(a.accesses, formedAccess{v, i, offset})
		}
	}
}

// decompose adds v times factor to a form and its offset, and reports whether that was possible.
func (s *Scratch) decompose(c *analysis.Cycle, v ir.Value, factor int64, form *linear, offset *int64, depth int) bool {
	f := s.f
	if constant, ok := f.Const(v); ok && f.Type(v) != ir.Ptr {
		*offset += constant * factor
		return true
	}
	op := f.Op(v)
	hasConstant := (op == ir.Add || op == ir.PtrAdd) && f.Op(f.Arg(v, 1)) == ir.Const
	if c.IsInvariant(v) && (!hasConstant || depth == 0) {
		return form.addInvariant(f, v, factor)
	}
	if _, ok := c.Induction(v); ok && f.Type(v) == ir.I64 && (form.counter == 0 || form.counter == v) {
		form.counter, form.scale = v, form.scale+factor
		return true
	}
	if depth == 0 {
		return false
	}
	part := func(i int, factor int64) bool { return s.decompose(c, f.Arg(v, i), factor, form, offset, depth-1) }
	switch op {
	case ir.Or:
		return f.Flags(v)&ir.Exact != 0 && part(0, factor) && part(1, factor)
	case ir.Add, ir.PtrAdd:
		return part(0, factor) && part(1, factor)
	case ir.Sub:
		return part(0, factor) && part(1, -factor)
	case ir.Neg:
		return part(0, -factor)
	case ir.Mul, ir.Shl:
		constant, ok := f.Const(f.Arg(v, 1))
		if op == ir.Shl {
			constant = 1 << (constant & 63)
		}
		return ok && part(0, factor*constant)
	}
	return false
}

func (form *linear) addInvariant(f *ir.Func, v ir.Value, factor int64) bool {
	if f.Type(v) == ir.Ptr {
		form.root = v
		return true
	}
	for i := range form.terms {
		if t := &form.terms[i]; t.value == 0 || t.value == v {
			t.value, t.factor = v, t.factor+factor
			return true
		}
	}
	return false
}

// emitParts computes a form's base before the loop. It returns that and the
// counter to scale, or that and a scaled counter, or a moving pointer and zero.
func (s *Scratch) emitParts(c *analysis.Cycle, form linear) (base, index ir.Value) {
	a, at := &s.addresser, s.preheaderEnd(c)
	base = form.root
	for _, t := range form.terms {
		if t.value != 0 {
			base = at.Binary(ir.PtrAdd, 0, base, emitScaled(at, t.value, t.factor))
		}
	}
	if s.Target.FitsAddress(ir.I64, form.scale, 0) {
		return base, form.counter
	}
	for _, scaled := range a.scaled {
		if scaled.counter == form.counter && scaled.scale == form.scale {
			return base, scaled.phi
		}
	}
	iv, _ := c.Induction(form.counter)
	start, step := emitScaled(at, iv.Start, form.scale), emitScaled(at, iv.Step, form.scale)
	isShared := slices.ContainsFunc(a.forms, func(other linear) bool {
		return other != form && other.counter == form.counter && other.scale == form.scale
	})
	if !isShared {
		return s.newCounter(c, at.Binary(ir.PtrAdd, 0, base, start), step, s.latchEnd(c), 0).Phi, 0
	}
	index = s.newCounter(c, start, step, s.latchEnd(c), 0).Phi
	a.scaled = append(a.scaled, scaledCounter{form.counter, index, form.scale})
	return base, index
}

func emitScaled(at *ir.Builder, v ir.Value, factor int64) ir.Value {
	if factor == 1 {
		return v
	}
	return at.Binary(ir.Mul, 0, v, at.Func.Int(ir.I64, factor))
}
