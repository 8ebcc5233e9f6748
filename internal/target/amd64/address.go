// Addressing modes: how much of a pointer's computation fits in
// base + index*scale + offset.
//
// Matching has no effects, so it can back up, and can be used to ask whether a
// sum is worth a LEA. It goes at most maxAddressDepth instructions deep.

package amd64

import (
	"lucc/internal/back"
	"lucc/ir"
)

const (
	maxAddressDepth = 4
	// The code model places symbols this far inside the range of an offset.
	maxSymbolOffset = 1 << 24
	maxOffset       = 1 << 30 // leaves room to add a slot's own
)

type address struct {
	base, index ir.Value
	anchor      ir.Value // a SlotAddr or an Addr that needs no register
	offset      int32
	scale       uint8
	covered     uint8 // how many instructions it takes in
	arithmetic  bool  // it is for a LEA, not for an access
}

// matchAddress adds a pointer to an address that has only an offset so far.
func (m *generator) matchAddress(a *address, pointer ir.Value) {
	if !m.addTerm(a, pointer, 0) {
		a.base = pointer
	}
	if a.anchor == 0 && a.base == 0 && a.scale == 1 {
		if step, distance := m.StepFrom(a.index); step != 0 && a.addOffset(-distance) {
			a.index = step
		}
	}
}

// addTerm adds v to an address, if there is room. If not, the address is spoilt.
func (m *generator) addTerm(a *address, v ir.Value, depth int) bool {
	f := m.f
	switch f.Op(v) {
	case ir.Const:
		if c, _ := f.Const(v); a.addOffset(c) {
			return true
		}
	case ir.SlotAddr:
		if a.anchor == 0 && a.base == 0 && m.Frame.Align(int(f.Aux(v))) <= back.StackAlign {
			a.anchor = v
			return true
		}
	case ir.Addr:
		if a.anchor == 0 && m.canAnchor(a, f.Symbol(v)) {
			a.anchor = v
			return true
		}
	case ir.PtrAdd, ir.Add, ir.Or, ir.Shl:
		if depth < maxAddressDepth && m.isWorthFolding(a, v) {
			before := *a
			if m.addParts(a, v, depth) {
				return true
			}
			*a = before
		}
	}
	return m.addRegister(a, v, 1)
}

// addParts adds the operands of a sum or a shift.
func (m *generator) addParts(a *address, v ir.Value, depth int) bool {
	f := m.f
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	a.covered++
	if f.Op(v) != ir.Shl {
		before := *a
		if m.addTerm(a, y, depth+1) && m.addTerm(a, x, depth+1) {
			return true
		}
		*a = before
		return m.addRegister(a, y, 1) && m.addTerm(a, x, depth+1)
	}
	shift, _ := f.Const(y)
	if f.Op(x) == ir.Add && m.Covers(x) {
		if c, ok := m.immediate(f.Arg(x, 1)); ok && a.addOffset(c<<shift) {
			x = f.Arg(x, 0)
			a.covered++
		}
	}
	return m.addRegister(a, x, 1<<shift)
}

// isWorthFolding reports whether to compute v anew in an address. That is
// free, but keeps its operands alive, which is a loss if v stays alive too.
func (m *generator) isWorthFolding(a *address, v ir.Value) bool {
	f := m.f
	c, isConst := f.Const(f.Arg(v, 1))
	usage := m.Usage(v)
	switch op := f.Op(v); {
	case op == ir.Or && f.Flags(v)&ir.Exact == 0, op == ir.Shl && (!isConst || uint64(c) > 3):
		return false
	case m.Covers(v):
		return true
	case op == ir.Shl:
		return m.IsNear(v) && usage&^back.InOffset == 0
	case isConst && f.Op(f.Arg(v, 0)) == ir.SlotAddr:
		return true
	case isConst:
		return usage&back.InPhi == 0 && !a.arithmetic
	}
	return !a.arithmetic && usage&^back.InOffset == 0 && (m.IsLocal(v) || m.Uses(v) == 1 && m.IsNear(v))
}

func (a *address) addOffset(c int64) bool {
	sum := int64(a.offset) + c
	limit := int64(maxOffset)
	if a.anchor != 0 {
		limit = maxSymbolOffset
	}
	if !fitsInt32(c) || sum <= -limit || sum >= limit {
		return false
	}
	a.offset = int32(sum)
	return true
}

// canAnchor reports whether an address can name a symbol, given what else it holds.
func (m *generator) canAnchor(a *address, sym *ir.Symbol) bool {
	switch {
	case a.offset <= -maxSymbolOffset || a.offset >= maxSymbolOffset:
		return false
	case sym.TLS != ir.NotThreadLocal:
		return sym.TLS == ir.LocalExec && !a.arithmetic && a.base == 0
	}
	return m.isDirect(sym) && (m.PositionDependent || a.base == 0 && a.index == 0)
}

// isDirect reports whether code can reach a symbol without the global offset table.
func (m *generator) isDirect(sym *ir.Symbol) bool {
	return m.PositionDependent || sym.Has(ir.Direct) && !sym.MayBeNull()
}

// addRegister adds v*scale. The index is filled first, since an anchor may need the base's place.
func (m *generator) addRegister(a *address, v ir.Value, scale uint8) bool {
	hasRoomForBase := a.base == 0
	if a.anchor != 0 {
		sym := m.f.Symbol(a.anchor)
		isOrdinary := sym != nil && sym.TLS == ir.NotThreadLocal
		if isOrdinary && !m.PositionDependent {
			return false
		}
		hasRoomForBase = hasRoomForBase && isOrdinary
	}
	switch {
	case a.index == 0:
		a.index, a.scale = v, scale
	case hasRoomForBase && scale == 1:
		a.base = v
	case hasRoomForBase && a.scale == 1:
		a.base, a.index, a.scale = a.index, v, scale
	default:
		return false
	}
	return true
}

// address adds a memory argument.
func (in *inst) address(a *address) *inst {
	m, f := in.m, in.m.f
	base, index, scale := a.base, a.index, a.scale
	place := atRegister
	switch sym := f.Symbol(a.anchor); {
	case a.anchor == 0 || sym != nil && sym.TLS == ir.NotThreadLocal:
		if base == 0 && scale == 1 {
			base, index, scale = index, 0, 0
		} else if base == 0 && scale == 2 { // without a base, the offset takes four bytes
			base, scale = index, 1
		}
		switch {
		case sym != nil && base != 0:
			place, in.Ref = atBased, uint32(m.Symbol(sym))
		case sym != nil:
			place, in.Ref = atSymbol, uint32(m.Symbol(sym))
		case base == 0:
			place = atAbsolute
		}
	case sym != nil:
		place, in.Ref = atThread, uint32(m.Symbol(sym))
	default:
		place, in.Ref = atSlot, f.Aux(a.anchor)
		m.Frame.Use(int(in.Ref))
	}
	in.Mode |= place
	in.Disp, in.Scale = a.offset, scale
	if base != 0 {
		in.value(base)
	}
	if index != 0 {
		in.value(index)
	}
	return in
}

// compound returns a sum as an address, if one LEA does more than one ADD could.
func (m *generator) compound(v ir.Value) (address, bool) {
	a := address{arithmetic: true}
	ok := m.addParts(&a, v, 0)
	return a, ok && (a.covered > 1 || a.anchor != 0)
}
