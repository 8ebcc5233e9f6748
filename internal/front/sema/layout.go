// Record layout, as the System V ABIs and gcc's packing rules have it.
//
// Cost: linear in members.

package sema

import (
	"math/bits"

	"lucc/internal/front/ast"
)

// A place is a position in a record. Sizes can be too large to count in bits.
type place struct {
	offset int64
	bit    int64 // 0 to 7
}

func (p place) aligned(align int64) place { return place{offset: roundUp(p.bytes(), align)} }

// bytes returns how many bytes lie, even in part, before p.
func (p place) bytes() int64 { return p.offset + min(p.bit, 1) }

func roundUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

func log2(n int64) uint8 { return uint8(bits.TrailingZeros64(uint64(n))) }

// layOut places members, and returns the size and alignment of the record t.
// A pack that is not zero caps the members' alignment.
func (c *Checker) layOut(t ast.Type, members []member, pack int, minAlign int64) (size, align int64) {
	isUnion := c.u.Kind(t) == ast.KindUnion
	align = max(minAlign, 1)
	var next place
	for i := range members {
		m := &members[i]
		if isUnion {
			next = place{}
		}
		own := c.memberAlign(m, int64(pack))
		if m.IsBitField {
			next = c.placeBitField(m, next, int64(pack))
		} else {
			m.Offset = next.aligned(own).offset
			next = place{offset: m.Offset + c.u.Size(m.Type)}
		}
		if !m.IsBitField || m.Name != 0 || c.u.Model.UnnamedBitFieldsAlign {
			align = max(align, own)
		}
		if m.Offset < 0 || next.offset < 0 || roundUp(max(size, next.bytes()), align) < 0 { // has wrapped
			c.errorf(m.Pos, "type %s is too large", c.quote(t))
			return align, align
		}
		m.AlignLog = log2(own)
		size = max(size, next.bytes())
	}
	size = roundUp(size, align)
	c.boundBitFields(members, size, isUnion)
	return size, align
}

func (c *Checker) memberAlign(m *member, pack int64) int64 {
	align := c.u.Align(m.Type)
	switch {
	case m.IsBitField && m.Width == 0:
		return max(align, int64(m.align))
	case m.packed && (!m.IsBitField || pack == 0):
		align = 1
	}
	align = max(align, int64(m.align))
	if pack != 0 {
		align = min(align, pack)
	}
	return align
}

// placeBitField puts m at or after at, and returns the place that follows it.
func (c *Checker) placeBitField(m *member, at place, pack int64) place {
	width, unit := int64(m.Width), c.u.Align(m.Type)
	if asked := int64(m.align); asked != 0 && pack != 0 {
		at = at.aligned(min(asked, pack))
	} else if asked != 0 {
		at = at.aligned(asked)
	}
	unitsSpanned := (at.offset%unit*8 + at.bit + width + unit*8 - 1) / (unit * 8)
	if width == 0 || !m.packed && pack == 0 && unitsSpanned > c.u.Size(m.Type)/unit {
		at = at.aligned(unit)
	}
	m.Offset, m.Bit = at.offset, uint8(at.bit)
	return place{at.offset + (at.bit+width)/8, (at.bit + width) % 8}
}

// boundBitFields works out which bytes a store to each bit-field may touch:
// those of its run of adjacent bit-fields, and the padding after them.
func (c *Checker) boundBitFields(members []member, size int64, isUnion bool) {
	for first := 0; first < len(members); first++ {
		last := first
		for last < len(members) && members[last].Width > 0 {
			last++
		}
		start, end := members[first].Offset, size
		if last < len(members) && !isUnion {
			end = members[last].Offset
		}
		for ; first < last; first++ {
			m := &members[first]
			unit := c.u.Size(m.Type)
			after := m.Offset + (int64(m.Bit)+int64(m.Width)+7)/8
			m.UnitStart = int16(max(start, m.Offset&^(unit-1)) - m.Offset)
			m.UnitEnd = int16(min(end, roundUp(after, unit)) - m.Offset)
		}
	}
}
