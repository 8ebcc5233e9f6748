// Layout: giving every fragment a size.
//
// Branches start short. A pass over a section lengthens those that do not
// reach and recomputes padding, and passes repeat until nothing moves. A target
// further on has not moved yet in this pass, so its address is an estimate.
//
// GNU as assumes that it moves as far as the branch has, or not at all if
// padding lies between them. The same estimate gives the same sizes, but it
// puts off growth, and a section of a megabyte then takes up to 90 passes. So
// once a budget of work is spent, padding is assumed to absorb only what it
// can, and about three more passes settle the rest.
//
// Cost: linear in fragments for each pass. A chain of branches that lengthen
// one another needs a pass for each; after patientPasses, all that are at risk
// are made long.

package asm

import (
	"debug/elf"
	"maps"
	"math"
	"slices"

	"lucc/internal/dwarf"
	"lucc/internal/obj"
)

const (
	gnuBudget     = 256 << 10 // fragments visited
	patientPasses = 64
	maxPasses     = 2 * patientPasses
)

// joinSubsections appends each subsection to its section.
func (a *assembly) joinSubsections() {
	var starts []place // by section: where it now starts
	for _, s := range a.sections[1:] {
		for _, number := range slices.Sorted(maps.Keys(s.subsections)) {
			if starts == nil {
				starts = make([]place, len(a.sections))
			}
			sub := s.subsections[number]
			starts[sub.index] = place{s.here(), s.index}
			a.absorb(s, sub)
		}
	}
	if starts == nil {
		return
	}
	for i, label := range a.labels {
		if start := starts[label.section]; start.section != 0 {
			a.labels[i] = place{label.after(start.position), start.section}
		}
	}
}

// after returns where p ends up if its section is appended at start.
func (p position) after(start position) position {
	return position{start.fragment + p.fragment, start.offset + p.offset}
}

// absorb moves the contents of sub to the end of s.
func (a *assembly) absorb(s, sub *section) {
	start := s.here()
	for i := range a.frames {
		if frame := &a.frames[i]; frame.section == sub {
			frame.section, frame.step = s, frame.step+len(s.frameSteps)
		}
	}
	s.data = append(s.data, sub.data...)
	for _, f := range sub.fragments[1:] {
		f.offset += start.offset
		s.fragments = append(s.fragments, f)
	}
	for _, r := range sub.references {
		r.position = r.after(start)
		s.references = append(s.references, r)
	}
	for _, step := range sub.frameSteps {
		step.position = step.after(start)
		s.frameSteps = append(s.frameSteps, step)
	}
	for _, row := range sub.rows {
		row.position = row.after(start)
		s.rows = append(s.rows, row)
	}
	s.log2Align, s.computed = max(s.log2Align, sub.log2Align), s.computed || sub.computed
	*sub = section{parent: s, fragments: sub.fragments[:1]}
}

func (a *assembly) layOut() {
	for _, s := range a.sections[1:] {
		a.estimate(s)
	}
	a.laidOut = true
	// Only a computed size can depend on another section.
	for round, moved := 0, true; moved && len(a.errors) == 0; round++ {
		moved = false
		for _, s := range a.sections[1:] {
			if (round == 0 || s.computed) && a.relax(s) {
				moved = true
				if round == patientPasses {
					a.errorAt(s.origin, "the size of section '%s' does not settle", s.Name)
				}
			}
		}
	}
	a.generation++
}

// estimate gives each fragment its least size. It also points each branch at a
// label in its own section, or else marks it external.
func (a *assembly) estimate(s *section) {
	var shift int64
	for i := range s.fragments {
		f := &s.fragments[i]
		if f.kind == fragmentShort {
			a.aimBranch(s, f)
		}
		switch f.kind {
		case fragmentFill:
			shift += f.value
		case fragmentShort:
			shift += int64(len(a.branches[f.variant].Short)) + 1
		case fragmentExternal:
			shift += a.longSize(f)
		case fragmentAlign, fragmentAlignCode:
			shift += f.padding(shift)
		case fragmentULEB, fragmentSLEB, fragmentDistance:
			shift++
		}
		if shift > maxSectionSize {
			a.errorAt(f.origin, "section '%s' is too large", s.Name)
			return
		}
		f.shift = shift
	}
}

func (a *assembly) longSize(f *fragment) int64 { return int64(len(a.branches[f.variant].Long)) + 4 }

// padding returns the size of an alignment that follows shift bytes of fragments.
func (f *fragment) padding(shift int64) int64 {
	size := -(int64(f.offset) + shift) & (1<<f.log2 - 1)
	if f.value != 0 && size > f.value {
		return 0
	}
	return size
}

func (a *assembly) aimBranch(s *section, f *fragment) {
	target := a.reduce(Expr{Symbol: f.symbol, Addend: f.value})
	if target.Minus != 0 || a.placeOf(target.Symbol).section != s.index || !a.bindsHere(f.symbol, f.modifier) {
		f.kind = fragmentExternal
		return
	}
	if !target.Symbol.isLabel() {
		target.Symbol = a.symbols[target.Symbol].label
	}
	f.symbol, f.value = target.Symbol, target.Addend
}

// bindsHere reports whether a jump to a defined symbol may skip the linker.
func (a *assembly) bindsHere(s Symbol, modifier Modifier) bool {
	if s.isLabel() {
		return true
	}
	sym := &a.symbols[s]
	switch {
	case a.typeOf(s) == elf.STT_GNU_IFUNC || a.modifiers[modifier].Indirect:
		return false
	case a.isLocal(s):
		return true
	case sym.binding == elf.STB_WEAK || sym.binding == obj.BindUnique:
		return false
	}
	return modifier == 0 || sym.visibility != elf.STV_DEFAULT
}

// relax runs passes over a section until it is stable, and reports whether
// anything moved.
func (a *assembly) relax(s *section) bool {
	for number := range maxPasses {
		p := pass{reach: math.MaxInt8, impatient: number >= patientPasses}
		if number*len(s.fragments) > gnuBudget || number >= patientPasses/2 {
			p.unabsorbed = -1 << s.log2Align
		}
		if p.impatient {
			// A branch at most triples, so one over a third of the reach is safe
			// unless padding grows too. Each further pass takes a third again.
			for range number - patientPasses + 1 {
				p.reach /= 3
			}
		}
		a.generation++
		if !a.relaxOnce(s, p) {
			return number > 0
		}
	}
	a.errorAt(s.origin, "the size of section '%s' does not settle", s.Name)
	return false
}

// A pass holds the settings of one pass over a section.
type pass struct {
	reach      int64 // of a branch that stays short
	unabsorbed int64 // a mask for the part of a movement that padding passes on
	impatient  bool
}

func (a *assembly) relaxOnce(s *section, p pass) (moved bool) {
	fragments := s.fragments
	var oldShift, shift int64 // of the previous fragment, before and after this pass
	nextAlign := 0
	for i := 1; i < len(fragments); i++ {
		f := &fragments[i]
		size := f.shift - oldShift
		switch f.kind {
		case fragmentShort:
			for nextAlign < len(fragments) && (nextAlign < i || fragments[nextAlign].log2 == 0) {
				nextAlign++
			}
			label := a.labels[f.symbol&^labelBit]
			target, end := s.address(label.position)+f.value, int64(f.offset)+shift+size
			if stretch := shift - oldShift; int(label.fragment) >= i && stretch != 0 {
				if stretch < 0 || int(label.fragment) < nextAlign {
					target += stretch
				} else {
					target = max(target+stretch&p.unabsorbed, end)
				}
			}
			if distance := target - end; distance > p.reach || distance < -p.reach-1 {
				f.kind, size = fragmentLong, a.longSize(f)
			}
		case fragmentAlign, fragmentAlignCode:
			size = f.padding(shift)
		case fragmentULEB, fragmentSLEB, fragmentDistance:
			var scratch [10]byte
			value, _ := a.computedValue(s, f)
			// Sizes could shrink and grow for ever; padding ends that.
			if needed := int64(len(f.appendLEB(scratch[:0], value))); needed > size || !p.impatient {
				size = needed
			}
		case fragmentSpace, fragmentOrg:
			size, _ = a.computedValue(s, f)
			if f.kind == fragmentOrg {
				size -= int64(f.offset) + shift
			}
			size = min(max(size, 0), maxSectionSize-min(shift, maxSectionSize))
		}
		oldShift = f.shift
		shift += size
		moved = moved || shift != oldShift
		f.shift = shift
	}
	return moved
}

// computedValue returns the value of a fragment's expression. For .org a place
// in the same section stands for its offset.
func (a *assembly) computedValue(s *section, f *fragment) (value int64, ok bool) {
	x := Expr{Symbol: f.symbol, Addend: f.value}
	if f.kind == fragmentDistance {
		if distance, ok := a.distance(Symbol(f.value), f.symbol); ok {
			return distance, true
		}
		x = Expr{Symbol: f.symbol, Minus: Symbol(f.value)}
	}
	x = a.reduce(x)
	if p := a.placeOf(x.Symbol); f.kind == fragmentOrg && x.Minus == 0 && p.section == s.index {
		return a.addressOf(p) + x.Addend, true
	}
	if !x.isConstant() {
		return 0, false
	}
	return x.Addend, true
}

func (f *fragment) appendLEB(dst []byte, value int64) []byte {
	if f.kind == fragmentSLEB {
		return dwarf.AppendSLEB(dst, value)
	}
	return dwarf.AppendULEB(dst, uint64(value))
}

// fits reports whether a field can hold value.
func (field Field) fits(value int64) bool {
	if field.Size == 8 {
		return true
	}
	limit := int64(math.MaxInt64) >> (64 - 8*field.Size)
	if field.Use&SignExtended != 0 {
		return -limit-1 <= value && value <= limit
	}
	return -2*limit-2 <= value && value <= 2*limit+1
}
