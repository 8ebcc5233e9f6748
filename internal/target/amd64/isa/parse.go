// Reading an instruction in AT&T syntax: its prefixes and operands.

package isa

import (
	"slices"
	"strconv"
	"strings"

	"lucc/internal/asm"
)

// A parsedInst is an instruction as written, before its Op and Size are known.
type parsedInst struct {
	Inst
	count    int
	widths   [4]uint8 // of each register, or of a vector index
	indirect bool     // an operand has a *
}

// Assemble implements [asm.Target].
func (Target) Assemble(mnemonic string, s *asm.Statement) {
	var in parsedInst
	mnemonic = in.readPrefixes(mnemonic, s)
	if mnemonic == "" {
		return
	}
	text := s.Rest()
	in.readOperands(s)
	if !s.Failed() && s.AtEnd() {
		in.assemble(mnemonic, strings.TrimSpace(text), s)
	}
}

// readPrefixes returns the mnemonic that follows any prefixes. It is empty if
// the statement has only prefixes, which are then emitted as they stand.
func (in *parsedInst) readPrefixes(word string, s *asm.Statement) string {
	for ; !s.Failed(); word = strings.ToLower(s.Word()) {
		if word == "" {
			in.readEncodingDemand(s)
			continue
		}
		code, prefix := prefixNamed(word)
		switch {
		case code == 0:
			return word
		case s.AtEnd():
			s.Buffer().Int(1, uint64(code))
			if in.Prefix != 0 {
				s.Expected("an instruction")
			}
			return ""
		case prefix == 0 || in.Prefix&prefix != 0:
			s.Buffer().Int(1, uint64(code))
		default:
			in.Prefix |= prefix
		}
	}
	return ""
}

// prefixNamed returns the byte of a prefix, and its Prefix if it has one.
func prefixNamed(word string) (code uint8, prefix Prefix) {
	switch word {
	case "lock":
		return prefixLock, Lock
	case "rep", "repe", "repz", "xrelease":
		return prefixRep, Rep
	case "repne", "repnz", "xacquire", "bnd":
		return prefixRepNE, RepNE
	case "notrack":
		return prefixNoTrack, NoTrack
	case "data16":
		return prefixData16, Data16
	case "addr32":
		return prefixAddr32, Addr32
	case "rex64", "rex.w":
		return rexPresent | rexW, Rex64
	case "cs", "ds", "es", "fs", "gs", "ss":
		return segmentPrefixes[strings.IndexByte(segmentLetters, word[0])], 0
	}
	return 0, 0
}

// readEncodingDemand reads a pseudo-prefix in braces.
func (in *parsedInst) readEncodingDemand(s *asm.Statement) {
	if !s.Accept('{') {
		s.Expected("an instruction")
	}
	switch word := strings.ToLower(s.Word()); word {
	case "disp32":
		in.Prefix |= longDisplacement
	case "vex3":
		in.Prefix |= longVEX
	case "vex", "vex2":
	default:
		s.Failf("the prefix {%s} is not supported", word)
	}
	s.Expect('}')
}

func (in *parsedInst) readOperands(s *asm.Statement) {
	for more := !s.AtEnd(); more; more = s.Accept(',') {
		if in.count == len(in.Args) {
			s.Failf("too many operands")
			return
		}
		in.Args[in.count], in.widths[in.count] = in.readOperand(s)
		in.count++
	}
	slices.Reverse(in.Args[:in.count])
	slices.Reverse(in.widths[:in.count])
}

func (in *parsedInst) readOperand(s *asm.Statement) (o Operand, width uint8) {
	if s.Accept('*') {
		in.indirect = true
	}
	if s.Accept('$') {
		o.Kind = Immediate
		o.setValue(s.Operand())
		return o, 0
	}
	if s.Peek() == '%' {
		r, width := readRegister(s)
		if r.bank() != ES || !s.Accept(':') {
			return R(r), width
		}
		o.Segment = r
	}

	o.Kind = Memory
	if !startsAddress(s.Rest()) {
		o.setValue(s.Operand())
	}
	if s.Accept('(') {
		width = in.readAddress(&o, s)
	}
	return o, width
}

func (o *Operand) setValue(x asm.Expr) {
	o.Symbol, o.Modifier, o.Value = x.Symbol, x.Modifier, x.Addend
}

// startsAddress tells "(%rax)" and "(,%rax,2)" from an expression in parentheses.
func startsAddress(text string) bool {
	inside, ok := strings.CutPrefix(text, "(")
	inside = strings.TrimLeft(inside, " \t")
	return ok && inside != "" && (inside[0] == '%' || inside[0] == ',')
}

// readAddress reads "base, index, scale)" and returns the width of the index.
func (in *parsedInst) readAddress(o *Operand, s *asm.Statement) (indexWidth uint8) {
	var baseWidth uint8
	if s.Peek() != ',' {
		o.Reg, baseWidth = readRegister(s)
	}
	if s.Accept(',') {
		o.Index, indexWidth = readRegister(s)
		if s.Accept(',') && s.Peek() != ')' {
			scale := s.Number()
			if o.Scale = uint8(scale); scale < 1 || scale > 8 {
				s.Failf("%v", errScale)
			}
		}
	}
	s.Expect(')')

	if *o == Mem(RDX, 0) && baseWidth == 2 {
		*o = R(RDX) // a port may be written as (%dx)
		return baseWidth
	}
	width := baseWidth
	if o.Index.bank() == RAX {
		width = indexWidth
	}
	validBase := o.Reg == NoReg || (o.Reg == RIP || o.Reg.bank() == RAX) && baseWidth == width
	validIndex := o.Index == NoReg || o.Index.bank() == RAX || o.Index.bank() == X0
	if !validBase || !validIndex || width == 1 || width == 2 {
		s.Failf("%v", errAddress)
	}
	if width == 4 {
		in.Prefix |= Addr32
	}
	return indexWidth
}

func readRegister(s *asm.Statement) (Reg, uint8) {
	if !s.Accept('%') {
		s.Expected("a register")
	}
	name := s.Word()
	r, width := RegisterNamed(name)
	if r == NoReg {
		s.Failf("unknown register '%%%s'", name)
	}
	if r == ST0 && s.Accept('(') {
		number := s.Number()
		if number < 0 || number > 7 {
			s.Failf("unknown register '%%st(%d)'", number)
		}
		r += Reg(number & 7)
		s.Expect(')')
	}
	return r, width
}

var numberedBanks = [...]struct {
	prefix string
	first  Reg
	count  uint64
	width  uint8
}{{"xmm", X0, 16, 16}, {"ymm", X0, 16, 32}, {"mm", MM0, 8, 0}, {"cr", CR0, 16, 0}, {"dr", DR0, 8, 0}, {"db", DR0, 8, 0}}

// RegisterNamed returns the register with this name, given without its %, and
// the width in bytes that the name implies. It returns NoReg if there is none.
func RegisterNamed(name string) (r Reg, width uint8) {
	name = strings.ToLower(name)
	for _, bank := range &numberedBanks {
		if digits, ok := strings.CutPrefix(name, bank.prefix); ok {
			if number, err := strconv.ParseUint(digits, 10, 8); err == nil && number < bank.count {
				return bank.first + Reg(number), bank.width
			}
		}
	}
	for column := 3; column >= 0; column-- {
		for number := range generalNames {
			if generalNames[number][column] == name {
				return RAX + Reg(number), 1 << column
			}
		}
	}
	switch name {
	case "ah", "ch", "dh", "bh":
		return AH + Reg(strings.IndexByte(highByteLetters, name[0])), 1
	case "es", "cs", "ss", "ds", "fs", "gs":
		return ES + Reg(strings.IndexByte(segmentLetters, name[0])), 0
	case "st":
		return ST0, 0
	case "rip":
		return RIP, 8
	case "eip":
		return RIP, 4
	}
	return NoReg, 0
}

// DwarfRegister implements [asm.Target].
func (Target) DwarfRegister(name string) (int, bool) {
	r, _ := RegisterNamed(name)
	return r.Dwarf(), r.Dwarf() >= 0
}
