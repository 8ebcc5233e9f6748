// Directives: the dispatch, and those for sections and symbols.

package asm

import (
	"debug/elf"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/obj"
)

func (p *parser) directive(name string) {
	if frameOp, ok := strings.CutPrefix(name, ".cfi_"); ok {
		p.frameDirective(frameOp)
		return
	}
	if p.dataDirective(name) || p.symbolDirective(name) || p.sectionDirective(name) || p.macroDirective(name) {
		return
	}
	switch name {
	case ".file":
		p.fileDirective()
	case ".loc":
		p.locDirective()
	case ".ident":
		p.ident(p.stringConstant())
	case ".include":
		if text, path := p.readFile(p.stringConstant()); !p.failed {
			p.push(newFileInput(string(text), Origin{File: path, Pos: p.origin.Pos}))
		}
	case ".end":
		p.abandon()
	case ".err", ".abort":
		p.Failf("%s was reached", name)
	case ".error":
		p.Failf("%s", p.stringConstant())
	case ".warning", ".print":
		p.warnf("%s", p.stringConstant())
	case ".att_syntax":
		p.acceptWord("prefix")
	case ".code64":
	case ".intel_syntax", ".code16", ".code16gcc", ".code32", ".altmacro":
		p.Failf("%s is not supported", name)
		p.abandon() // all that follows would be wrong too
	case ".extern", ".arch", ".addrsig", ".addrsig_sym", ".noaltmacro",
		".list", ".nolist", ".title", ".sbttl", ".psize", ".eject":
		p.rest = "" // these cannot change the object's meaning
	default:
		p.Failf("unknown directive '%s'", name)
	}
}

func (p *parser) ident(text string) {
	comments := p.section(SectionSpec{
		Name: ".comment", Type: elf.SHT_PROGBITS, Flags: elf.SHF_MERGE | elf.SHF_STRINGS, EntrySize: 1,
	})
	if len(comments.data) == 0 {
		comments.data = append(comments.data, 0)
	}
	comments.data = append(append(comments.data, text...), 0)
}

func (p *parser) sectionDirective(name string) bool {
	switch name {
	case ".text", ".data", ".bss":
		p.enterSubsection(p.section(ConventionalSection(name)))
	case ".subsection":
		p.enterSubsection(p.current)
	case ".pushsection":
		p.sectionStack = append(p.sectionStack, [2]*section{p.current, p.previous})
		p.enterNamedSection()
	case ".section":
		p.enterNamedSection()
	case ".popsection":
		last := len(p.sectionStack) - 1
		if last < 0 {
			p.Failf(".popsection has no .pushsection")
			break
		}
		p.current, p.previous = p.sectionStack[last][0], p.sectionStack[last][1]
		p.sectionStack = p.sectionStack[:last]
	case ".previous":
		p.enter(p.previous)
	default:
		return false
	}
	return true
}

func (p *parser) subsectionNumber() int64 { return p.numberIn("a subsection", 0, 8192) }

func (p *parser) enterSubsection(s *section) {
	var number int64
	if !p.AtEnd() {
		number = p.subsectionNumber()
	}
	p.enter(p.subsection(s, number))
}

var sectionFlagLetters = [...]struct {
	letter byte
	flag   elf.SectionFlag
}{
	{'a', elf.SHF_ALLOC}, {'w', elf.SHF_WRITE}, {'x', elf.SHF_EXECINSTR}, {'M', elf.SHF_MERGE}, {'S', elf.SHF_STRINGS},
	{'T', elf.SHF_TLS}, {'o', elf.SHF_LINK_ORDER}, {'G', elf.SHF_GROUP}, {'R', obj.FlagRetain}, {'e', obj.FlagExclude},
	{'l', obj.FlagLarge},
}

var sectionTypeNames = [...]string{
	elf.SHT_PROGBITS: "progbits", elf.SHT_NOTE: "note", elf.SHT_NOBITS: "nobits",
	elf.SHT_INIT_ARRAY: "init_array", elf.SHT_FINI_ARRAY: "fini_array", elf.SHT_PREINIT_ARRAY: "preinit_array",
}

// enterNamedSection reads the operands of .section or .pushsection.
func (p *parser) enterNamedSection() {
	var name string
	if p.Peek() == '"' {
		name = p.stringConstant()
	} else {
		name = p.until(", \t")
	}
	if name == "" || strings.Contains(name, "\x00") {
		p.Expected("the name of a section")
	}
	spec := ConventionalSection(name)
	var number int64
	more := p.Accept(',')
	if more && p.Peek() != '"' {
		number = p.subsectionNumber()
		more = p.Accept(',')
	}
	if more {
		p.readSectionFlags(&spec)
		p.readSectionArguments(&spec)
	}
	p.enter(p.subsection(p.section(spec), number))
}

func (p *parser) readSectionFlags(spec *SectionSpec) {
	for _, letter := range []byte(p.stringConstant()) {
		known := letter == '?'
		if known { // the same group as the current section
			spec.Group, spec.Comdat = p.current.Group, p.current.Comdat
		}
		for _, f := range &sectionFlagLetters {
			if f.letter == letter {
				spec.Flags, known = spec.Flags|f.flag, true
			}
		}
		if !known {
			p.Failf("unknown section flag '%c'", letter)
		}
	}
}

func (p *parser) readSectionArguments(spec *SectionSpec) {
	if p.Accept(',') {
		spec.Type = p.sectionType()
	}
	if spec.Flags&elf.SHF_MERGE != 0 {
		p.Expect(',')
		spec.EntrySize = uint64(p.numberIn("the size of an entry", 1, math.MaxInt32))
	}
	if spec.Flags&elf.SHF_LINK_ORDER != 0 {
		if p.Expect(','); !p.acceptWord("0") {
			spec.Link = p.symbol()
		}
	}
	if spec.Flags&elf.SHF_GROUP != 0 {
		p.Expect(',')
		spec.Group = p.symbol()
		spec.Flags &^= elf.SHF_GROUP
	}
	for p.Accept(',') {
		switch {
		case spec.Group != 0 && p.acceptWord("comdat"):
			spec.Comdat = true
		case p.acceptWord("unique"):
			p.Expect(',')
			spec.Unique = 1 + uint32(p.numberIn("a unique number", 0, math.MaxInt32))
		default:
			p.Expected("'comdat' or 'unique'")
		}
	}
}

// typeName reads a word that may be marked with @ or % or be in quotes.
func (p *parser) typeName() string {
	if p.Peek() == '"' {
		return p.stringConstant()
	}
	_ = p.Accept('@') || p.Accept('%')
	return p.Word()
}

func (p *parser) sectionType() elf.SectionType {
	name := p.typeName()
	if index := slices.Index(sectionTypeNames[:], name); index > 0 {
		return elf.SectionType(index)
	}
	if name == "unwind" {
		return elf.SHT_LOPROC + 1
	}
	number, err := strconv.ParseUint(name, 0, 32)
	if err != nil {
		p.Failf("unknown section type '%s'", name)
	}
	return elf.SectionType(number)
}

func (p *parser) symbolDirective(name string) bool {
	switch name {
	case ".globl", ".global":
		p.forEachSymbol(func(s Symbol) { p.setBinding(s, elf.STB_GLOBAL) })
	case ".weak":
		p.forEachSymbol(func(s Symbol) { p.setBinding(s, elf.STB_WEAK) })
	case ".local":
		p.forEachSymbol(func(s Symbol) { p.setBinding(s, elf.STB_LOCAL) })
	case ".hidden":
		p.forEachSymbol(func(s Symbol) { p.declare(s).visibility = elf.STV_HIDDEN })
	case ".internal":
		p.forEachSymbol(func(s Symbol) { p.declare(s).visibility = elf.STV_INTERNAL })
	case ".protected":
		p.forEachSymbol(func(s Symbol) { p.declare(s).visibility = elf.STV_PROTECTED })
	case ".type":
		p.typeDirective()
	case ".size":
		p.setSize(p.symbolAndComma(), p.expression())
	case ".set", ".equ":
		target := p.symbolName()
		p.Expect(',')
		p.assign(target)
	case ".equiv", ".eqv":
		s := p.symbolAndComma()
		if p.symbols[s].kind != symbolUndefined {
			p.Failf("symbol '%s' is already defined", p.names[s])
		}
		p.assign(p.names[s])
	case ".comm", ".lcomm":
		p.commonDirective(name == ".lcomm")
	case ".weakref":
		alias, target := p.symbolAndComma(), p.symbol()
		p.symbols[target].weakTarget = true
		p.equate(alias, Expr{Symbol: target})
	case ".symver":
		p.versionDirective()
	default:
		return false
	}
	return true
}

func (p *parser) forEachSymbol(do func(Symbol)) {
	for more := true; more; more = p.Accept(',') {
		do(p.symbol())
	}
}

func (p *parser) symbolAndComma() Symbol {
	s := p.symbol()
	p.Expect(',')
	return s
}

// assign reads the value of "name = value".
func (p *parser) assign(name string) {
	switch x := p.expression(); {
	case x.Modifier != 0:
		p.Failf("a symbol's value cannot have a modifier")
	case name == ".":
		p.addComputed(fragmentOrg, x, 0)
	case p.failed:
	case x.Addend != 0:
		// Reducing now keeps "next = next + 4" from building a long chain.
		p.equate(p.intern(name), p.reduce(x))
	default:
		p.equate(p.intern(name), x)
	}
}

var symbolTypeNames = [...]string{
	elf.STT_NOTYPE: "notype", elf.STT_OBJECT: "object", elf.STT_FUNC: "function",
	elf.STT_TLS: "tls_object", elf.STT_GNU_IFUNC: "gnu_indirect_function",
}

var symbolTypeConstants = [...]string{
	elf.STT_NOTYPE: "STT_NOTYPE", elf.STT_OBJECT: "STT_OBJECT", elf.STT_FUNC: "STT_FUNC",
	elf.STT_TLS: "STT_TLS", elf.STT_GNU_IFUNC: "STT_GNU_IFUNC",
}

func (p *parser) typeDirective() {
	s := p.symbol()
	p.Accept(',')
	name := p.typeName()
	if name == "gnu_unique_object" {
		p.setBinding(s, obj.BindUnique)
		name = "object"
	}
	typ := max(slices.Index(symbolTypeNames[:], name), slices.Index(symbolTypeConstants[:], name))
	if typ < 0 || name == "" {
		p.Failf("unknown symbol type '%s'", name)
		return
	}
	p.declare(s).typ = elf.SymType(typ)
}

func (p *parser) commonDirective(local bool) {
	s := p.symbolAndComma()
	size := p.numberIn("the size", 0, maxSectionSize)
	// Without an alignment, the size suggests one.
	log2Align := uint8(min(bits.Len64(uint64(max(size, 1)-1)), 4))
	if local {
		p.setBinding(s, elf.STB_LOCAL)
		log2Align = min(log2(size), 3)
	}
	if p.Accept(',') {
		log2Align = p.byteAlignment()
	}
	p.defineCommon(s, size, log2Align)
}

func (p *parser) versionDirective() {
	v := version{symbol: p.symbolAndComma()}
	if p.Peek() == '"' {
		v.name = p.symbolName()
	} else {
		v.name = p.until(",")
	}
	if !strings.Contains(v.name, "@") || strings.Contains(v.name, "\x00") {
		p.Failf("'%s' has no version", v.name)
	}
	if p.Accept(',') {
		if v.option = p.Word(); v.option != "local" && v.option != "hidden" && v.option != "remove" {
			p.Failf("expected 'local', 'hidden' or 'remove', not '%s'", v.option)
		}
	}
	p.versions = append(p.versions, v)
}
