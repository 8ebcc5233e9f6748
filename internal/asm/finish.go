// From a laid-out assembly to an object: the bytes of each section, and its
// relocations.
//
// A field is filled in here if its value is a number or a distance that the
// linker cannot change. Otherwise it gets a relocation, which names the section
// instead of a local symbol wherever that means the same.
//
// Cost: linear.

package asm

import (
	"debug/elf"
	"encoding/binary"
	"slices"

	"lucc/internal/obj"
)

// A builder fills in an object.
type builder struct {
	*assembly
	file   *obj.File
	relocs []obj.Reloc // of the section being built
}

func (a *assembly) finish() (*obj.File, []Error, error) {
	a.generation++
	a.checkFramesClosed()
	if a.parser != nil {
		a.parser.checkLocalLabels()
		a.defineSectionNames()
	}
	b := builder{assembly: a, file: &obj.File{Machine: a.target.Machine()}}
	for _, step := range [...]func(){a.joinSubsections, a.layOut, a.addFrameTables, a.addLineTable, b.build} {
		if a.origin = (Origin{}); len(a.errors) == 0 {
			step()
		}
	}
	if len(a.errors) > 0 {
		return nil, a.warnings, a.errors
	}
	return b.file, a.warnings, nil
}

func (b *builder) build() {
	b.listDefinedSymbols()
	b.file.Sections = make([]obj.Section, b.sectionCount)
	groups := map[Symbol]int{}
	for _, s := range b.sections[1:] {
		if s.parent != nil {
			continue
		}
		b.file.Sections[s.id] = b.buildSection(s)
		if s.Group == 0 {
			continue
		}
		index, known := groups[s.Group]
		if !known {
			index, groups[s.Group] = len(groups), len(groups)
			b.file.Groups = append(b.file.Groups, obj.Group{Signature: b.signature(s), Comdat: s.Comdat})
		}
		b.file.Groups[index].Sections = append(b.file.Groups[index].Sections, s.id)
	}
	b.listOtherSymbols()
}

func (b *builder) buildSection(s *section) obj.Section {
	out := obj.Section{
		Name: s.Name, Type: s.Type, Flags: s.Flags, EntrySize: s.EntrySize, Align: 1 << s.log2Align, Link: obj.Undefined,
	}
	switch s.Type {
	case elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY:
		out.EntrySize = 8
	}
	if linked := b.locate(s.Link); linked.section != nil {
		out.Link = linked.section.id
	}
	stored := s.storedSize()
	if stored > maxSectionBytes {
		b.errorAt(s.origin, "section '%s' holds more than %d bytes of data", s.Name, maxSectionBytes)
		return out
	}

	b.relocs = make([]obj.Reloc, 0, len(s.references))
	if out.Data = s.data[:0]; stored > int64(len(s.data)) { // or else no byte moves
		out.Data = make([]byte, 0, stored)
	}
	references, done := s.references, uint32(0)
	for i := 1; i <= len(s.fragments); i++ {
		for ; len(references) > 0 && int(references[0].fragment) < i; references = references[1:] {
			r := &references[0]
			b.resolve(s, r, s.address(r.position), s.data[r.offset:])
		}
		if i < len(s.fragments) {
			f := &s.fragments[i]
			out.Data, done = append(out.Data, s.data[done:f.offset]...), f.offset
			b.writeFragment(&out, s, f, f.shift-s.fragments[i-1].shift)
		}
	}
	out.Data, out.Relocs = append(out.Data, s.data[done:]...), b.relocs

	isSet := func(c byte) bool { return c != 0 }
	if s.Type == elf.SHT_NOBITS && (len(out.Relocs) > 0 || slices.ContainsFunc(out.Data, isSet)) {
		b.errorAt(s.origin, "section '%s' can hold only zeros", s.Name)
	}
	return out
}

// isHole reports whether a fragment of the given size is a run of zeros that
// is worth leaving out of memory.
func (f *fragment) isHole(size int64) bool {
	switch f.kind {
	case fragmentFill, fragmentAlign, fragmentSpace, fragmentOrg:
		return f.variant == 0 && size >= 64
	}
	return false
}

// storedSize returns the size of a section less its holes.
func (s *section) storedSize() int64 {
	total := s.address(s.here())
	for i := 1; i < len(s.fragments); i++ {
		if size := s.fragments[i].shift - s.fragments[i-1].shift; s.fragments[i].isHole(size) {
			total -= size
		}
	}
	return total
}

func (b *builder) writeFragment(out *obj.Section, s *section, f *fragment, size int64) {
	end := int64(f.offset) + f.shift
	switch f.kind {
	case fragmentShort:
		distance := s.address(b.labels[f.symbol&^labelBit].position) + f.value - end
		out.Data = append(append(out.Data, b.branches[f.variant].Short...), byte(distance))
	case fragmentLong:
		distance := s.address(b.labels[f.symbol&^labelBit].position) + f.value - end
		if distance != int64(int32(distance)) {
			b.errorAt(f.origin, "the jump is too far")
		}
		out.Data = binary.LittleEndian.AppendUint32(append(out.Data, b.branches[f.variant].Long...), uint32(distance))
	case fragmentExternal:
		out.Data = append(append(out.Data, b.branches[f.variant].Long...), 0, 0, 0, 0)
		field := Field{Size: 4, Use: PCRelative | SignExtended | Transfer, Modifier: f.modifier}
		r := reference{field: field, origin: f.origin, symbol: f.symbol, addend: f.value - 4}
		b.resolve(s, &r, end-4, out.Data[len(out.Data)-4:])
	case fragmentAlignCode:
		out.Data = b.target.AppendNops(out.Data, int(size))
	case fragmentULEB, fragmentSLEB, fragmentDistance:
		out.Data = f.appendPaddedLEB(out.Data, b.finalValue(s, f), int(size))
	default:
		if f.kind == fragmentOrg && b.finalValue(s, f) != end {
			b.errorAt(f.origin, ".org cannot move backwards")
		} else if f.kind == fragmentSpace && b.finalValue(s, f) != size {
			b.errorAt(f.origin, "the size is negative or too large")
		}
		if f.isHole(size) {
			out.Holes = append(out.Holes, obj.Hole{Before: len(out.Data), Size: size})
		} else {
			out.Data = appendCopies(out.Data, f.variant, int(size))
		}
	}
}

func (b *builder) finalValue(s *section, f *fragment) int64 {
	value, ok := b.computedValue(s, f)
	if !ok {
		b.errorAt(f.origin, "the value is neither a number nor a distance within one section")
	}
	return value
}

// appendPaddedLEB appends value in size bytes, which may be more than it needs.
func (f *fragment) appendPaddedLEB(dst []byte, value int64, size int) []byte {
	end := len(dst) + size
	var padding byte
	if f.kind == fragmentSLEB && value < 0 {
		padding = 0x7f
	}
	for dst = f.appendLEB(dst, value); len(dst) < end; dst = append(dst, padding) {
		dst[len(dst)-1] |= 0x80
	}
	return dst
}

// A location is where a symbol ended up. The section is nil if it is in none.
type location struct {
	section *section
	offset  int64
}

func (a *assembly) locate(s Symbol) location {
	x := a.valueOf(s)
	p := a.placeOf(x.Symbol)
	if p.section == 0 || x.Minus != 0 {
		return location{}
	}
	return location{a.sections[p.section], a.addressOf(p) + x.Addend}
}

// resolve fills in a field of s, which is at the given address and starts dst,
// or adds a relocation for it.
func (b *builder) resolve(s *section, r *reference, address int64, dst []byte) {
	field, x := r.field, Expr{Symbol: r.symbol, Minus: r.minus, Addend: r.addend}
	// A named alias of a place is a symbol in its own right, with its own binding.
	if x.Minus != 0 || b.formulaOf(x.Symbol) != 0 && (b.names[x.Symbol] == "" || b.locate(x.Symbol).section == nil) {
		x = b.reduce(x)
	}
	if x.Minus != 0 {
		base := b.locate(x.Minus)
		if base.section != s || field.Use&PCRelative != 0 {
			b.errorAt(r.origin, "cannot subtract '%s', which is neither here nor in the other symbol's section", b.nameOf(x.Minus))
			return
		}
		field.Use |= PCRelative
		x.Addend += address - base.offset
	}

	target := b.locate(x.Symbol)
	plain := !b.modifiers[field.Modifier].Indirect
	local := target.section != nil && b.isLocal(x.Symbol) && plain && b.typeOf(x.Symbol) != elf.STT_GNU_IFUNC
	switch {
	case x.Symbol == 0 && field.Use&PCRelative == 0:
		b.store(r, dst, x.Addend)
	case local && target.section == s && field.Use&PCRelative != 0:
		b.store(r, dst, target.offset+x.Addend-address)
	case x.Symbol == 0:
		b.relocate(r, field, address, obj.NoSymbol, x.Addend)
	case local && target.section.standsFor(field, x.Addend):
		field.Use &^= Transfer // a local target needs no linkage table
		field.Modifier = 0
		b.relocate(r, field, address, b.sectionSymbol(target.section), target.offset+x.Addend)
	case target.section == nil && (x.Symbol.isLabel() || b.formulaOf(x.Symbol) != 0):
		b.errorAt(r.origin, "%s", b.whyUnknown(x.Symbol))
	default:
		b.relocate(r, field, address, b.relocationSymbol(x.Symbol, r), x.Addend)
	}
}

// standsFor reports whether a relocation may name the section in place of a
// symbol in it. In a section that the linker merges, section plus addend must
// still point into the same item.
func (s *section) standsFor(field Field, addend int64) bool {
	return s.Flags&elf.SHF_MERGE == 0 || addend == 0 && field.Use&PCRelative == 0
}

func (b *builder) whyUnknown(s Symbol) string {
	switch {
	case s.isLabel():
		return "label '" + b.nameOf(s) + "' is not defined"
	case b.names[s] == "":
		return "the expression divides by zero, or does arithmetic on an address that only the linker knows"
	}
	return "the value of '" + b.names[s] + "' depends on itself, or on an address that only the linker knows"
}

func (b *builder) store(r *reference, dst []byte, value int64) {
	if !r.field.fits(value) {
		b.errorAt(r.origin, "the value %d does not fit in %d bits", value, 8*r.field.Size)
	}
	for i := range r.field.Size {
		dst[i] = byte(value >> (8 * i))
	}
}

func (b *builder) relocate(r *reference, field Field, address int64, id obj.SymbolID, addend int64) {
	typ, ok := b.target.Relocation(field)
	if !ok {
		b.errorAt(r.origin, "no relocation gives @%s in this %d-bit field", b.modifiers[field.Modifier].Name, 8*field.Size)
	}
	b.relocs = append(b.relocs, obj.Reloc{Offset: address, Addend: addend, Symbol: id, Type: typ})
}
