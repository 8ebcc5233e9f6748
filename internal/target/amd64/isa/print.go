// The printer, for AT&T syntax.

package isa

import (
	"strconv"

	"lucc/internal/asm"
)

var conditionNames = [16]string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"}

// String returns the condition as mnemonics spell it.
func (c Cond) String() string { return conditionNames[c] }

var prefixNames = [...]struct {
	prefix Prefix
	name   string
}{
	{longDisplacement, "{disp32}"}, {longVEX, "{vex3}"},
	{Lock, "lock"}, {Rep, "rep"}, {RepNE, "repne"}, {NoTrack, "notrack"}, {Data16, "data16"}, {Rex64, "rex64"},
}

// suffix returns the letters that give a size in a mnemonic of the family.
func (fam family) suffix(size uint8) string {
	switch fam {
	case integer:
		return [33]string{1: "b", 2: "w", 4: "l", 8: "q"}[size]
	case x87Real:
		return [33]string{4: "s", 8: "l", 10: "t"}[size]
	case x87Integer:
		return [33]string{2: "s", 4: "l", 8: "q"}[size]
	case vector:
		if size == 32 {
			return "y"
		}
		return "x"
	}
	return ""
}

func (in *Inst) appendText(dst []byte, f *form, b *asm.Buffer) []byte {
	for _, p := range &prefixNames {
		if in.Prefix&p.prefix != 0 {
			dst = append(append(dst, p.name...), ' ')
		}
	}
	dst = append(dst, in.Op.String()...)
	if f.flags&conditional != 0 {
		dst = append(dst, in.Cond.String()...)
	}
	if f.flags&bare == 0 && (f.family != vector || f.flags&needsXY != 0 && in.Args[1].Kind == Memory) {
		dst = append(dst, f.family.suffix(f.size(in.Size))...)
	}

	addressWidth := uint8(8)
	if in.Prefix&Addr32 != 0 {
		addressWidth = 4
	}
	separator := "\t"
	for i := f.pattern.count() - 1; i >= 0; i-- {
		dst, separator = append(dst, separator...), ", "
		if f.pattern[i] == argEi {
			dst = append(dst, '*')
		}
		dst = appendOperand(dst, b, &in.Args[i], f.width(f.pattern[i], in.Size), addressWidth)
	}
	return dst
}

// AppendOperand appends an operand as AT&T syntax spells it, for the text of
// an asm statement. The width, in bytes, selects the name of a register.
func AppendOperand(dst []byte, b *asm.Buffer, o *Operand, width uint8) []byte {
	return appendOperand(dst, b, o, width, 8)
}

func appendOperand(dst []byte, b *asm.Buffer, o *Operand, width, addressWidth uint8) []byte {
	switch o.Kind {
	case Register:
		return AppendRegister(dst, o.Reg, width)
	case Immediate:
		return appendValue(append(dst, '$'), b, o)
	case Direct:
		return appendValue(dst, b, o)
	}

	if o.Segment != NoReg {
		dst = append(AppendRegister(dst, o.Segment, 0), ':')
	}
	absolute := o.Reg == NoReg && o.Index == NoReg
	if o.Symbol != 0 || o.Value != 0 || absolute {
		dst = appendValue(dst, b, o)
	}
	if absolute {
		return dst
	}
	dst = append(dst, '(')
	if o.Reg != NoReg {
		dst = AppendRegister(dst, o.Reg, addressWidth)
	}
	if o.Index != NoReg {
		if o.Index.bank() != X0 {
			width = addressWidth
		}
		dst = AppendRegister(append(dst, ','), o.Index, width)
		if o.Scale > 1 {
			dst = append(dst, ',', '0'+o.Scale)
		}
	}
	return append(dst, ')')
}

func appendValue(dst []byte, b *asm.Buffer, o *Operand) []byte {
	if o.Symbol == 0 {
		return strconv.AppendInt(dst, o.Value, 10)
	}
	return b.AppendExpr(dst, asm.Expr{Symbol: o.Symbol, Modifier: o.Modifier, Addend: o.Value})
}

// generalNames holds the names of the general registers at 1, 2, 4 and 8 bytes.
var generalNames = [16][4]string{
	{"al", "ax", "eax", "rax"}, {"cl", "cx", "ecx", "rcx"}, {"dl", "dx", "edx", "rdx"}, {"bl", "bx", "ebx", "rbx"},
	{"spl", "sp", "esp", "rsp"}, {"bpl", "bp", "ebp", "rbp"}, {"sil", "si", "esi", "rsi"}, {"dil", "di", "edi", "rdi"},
	{"r8b", "r8w", "r8d", "r8"}, {"r9b", "r9w", "r9d", "r9"}, {"r10b", "r10w", "r10d", "r10"},
	{"r11b", "r11w", "r11d", "r11"}, {"r12b", "r12w", "r12d", "r12"}, {"r13b", "r13w", "r13d", "r13"},
	{"r14b", "r14w", "r14d", "r14"}, {"r15b", "r15w", "r15d", "r15"},
}

// The letters that start the names of the segment and high-byte registers.
const (
	segmentLetters  = "ecsdfg"
	highByteLetters = "acdb"
)

// AppendRegister appends the name, with its %, of a register at a width in
// bytes.
func AppendRegister(dst []byte, r Reg, width uint8) []byte {
	dst = append(dst, '%')
	number := r.Number()
	switch r.bank() {
	case RAX:
		return append(dst, generalNames[number][[9]int{3, 0, 1, 2, 2, 3, 3, 3, 3}[min(width, 8)]]...)
	case AH.bank():
		return append(dst, highByteLetters[r-AH], 'h')
	case ES:
		return append(dst, segmentLetters[number], 's')
	case RIP:
		if width == 4 {
			return append(dst, "eip"...)
		}
		return append(dst, "rip"...)
	case ST0:
		if r == ST0 {
			return append(dst, "st"...)
		}
		return append(dst, 's', 't', '(', '0'+number, ')')
	case X0:
		if width == 32 {
			dst = append(dst, "ymm"...)
		} else {
			dst = append(dst, "xmm"...)
		}
	case MM0:
		dst = append(dst, "mm"...)
	case CR0:
		dst = append(dst, "cr"...)
	case DR0:
		dst = append(dst, "dr"...)
	}
	return strconv.AppendUint(dst, uint64(number), 10)
}
