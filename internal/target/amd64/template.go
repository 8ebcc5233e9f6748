// Inline assembly: filling the operands into the text, as gcc does.

package amd64

import (
	"strconv"
	"strings"

	"lucc/internal/asm"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// A template is a statement whose registers are known.
type template struct {
	*generator
	*asmStatement
	registers []mir.Operand
	exits     []asm.Symbol // by label: where the text jumps to
	text      []byte
}

func (m *generator) putAssembly(s *asmStatement, operands []mir.Operand) {
	if s.Basic {
		m.Out.Splice([]byte(s.Text), s.Pos)
		return
	}
	t := template{generator: m, asmStatement: s, registers: operands, text: m.emitter.text[:0]}
	hasOutputs := len(s.Labels) > 0 && len(s.Results()) > 0
	for i := range s.Labels {
		exit := m.Layout.Label(m.successor(i + 1))
		if hasOutputs {
			exit = m.Out.NewLabel()
		}
		t.exits = append(t.exits, exit)
	}
	t.expand()
	m.Out.Splice(t.text, s.Pos)
	m.emitter.text = t.text
	t.finishOutputs()
	if hasOutputs {
		for i, exit := range t.exits {
			m.put(isa.JMP, 8, isa.To(m.Layout.Label(m.successor(i)), 0))
			m.Out.Define(exit)
			t.finishOutputs()
		}
		m.jumpTo(m.successor(len(t.exits)))
	} else if m.f.Op(s.value) == ir.AsmGoto {
		m.jumpTo(m.successor(0))
	}
}

// finishOutputs turns conditions into values, and stores the outputs of asm goto.
func (t *template) finishOutputs() {
	var offset int64
	for i, operand := range t.asmStatement.operands {
		source := &t.Operands[i]
		if !source.Output || operand.kind != inRegister && operand.kind != inFlags {
			continue
		}
		reg := t.registers[operand.first].Reg
		if operand.kind == inFlags {
			t.putIf(isa.SETCC, operand.cond, 0, register(reg), isa.Operand{})
			t.put(isa.MOVZXB, 4, register(reg), register(reg))
		}
		if t.outputs != 0 {
			op, size := isa.MOV, uint8(wordSize)
			if isVector(reg) {
				op, size = isa.MOVUPS, width(source.Type)
			}
			t.put(op, size, t.local(t.Frame.Offset(t.outputs-1)+offset), register(reg))
			offset += gotoOutputSize
		}
	}
}

func (t *template) fail(format string, args ...any) {
	t.Fail(t.value, "invalid 'asm': "+format, args...)
}

func (t *template) expand() {
	inDialects := false
	for rest := t.Text; rest != ""; {
		c := rest[0]
		rest = rest[1:]
		switch {
		case c == '%':
			rest = t.escape(rest)
		case c == '{':
			inDialects = true
		case c == '|' && inDialects: // AT&T syntax is the first dialect
			_, rest, _ = strings.Cut(rest, "}")
			inDialects = false
		case c == '}' && inDialects:
			inDialects = false
		default:
			t.text = append(t.text, c)
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// escape expands what follows a percent sign, and returns the rest.
func (t *template) escape(rest string) string {
	if rest == "" {
		t.fail("the text ends in '%%'")
	}
	switch c := rest[0]; c {
	case '%', '{', '|', '}':
		t.text = append(t.text, c)
		return rest[1:]
	case 'v':
		if t.has(abi.AVX) {
			t.text = append(t.text, c)
		}
		return rest[1:]
	case '=':
		t.text = strconv.AppendInt(t.text, int64(t.f.Sym.Index)<<24|int64(t.value), 10)
		return rest[1:]
	}
	var modifier byte
	if c := rest[0]; c != '[' && !isDigit(c) {
		modifier, rest = c, rest[1:]
	}
	number, rest := t.operandNumber(rest)
	if label := number - len(t.Operands); label < 0 {
		t.operand(number, modifier)
	} else if label < len(t.exits) {
		t.text = t.Out.AppendExpr(t.text, asm.Expr{Symbol: t.exits[label]})
	} else {
		t.fail("operand number out of range")
	}
	return rest
}

func (t *template) operandNumber(text string) (number int, rest string) {
	if inner, ok := strings.CutPrefix(text, "["); ok {
		name, rest, _ := strings.Cut(inner, "]")
		for i, operand := range t.Operands {
			if operand.Name == name {
				return i, rest
			}
		}
		for i, label := range t.Labels {
			if label == name {
				return len(t.Operands) + i, rest
			}
		}
		t.fail("undefined named operand '%s'", name)
	}
	rest = strings.TrimLeft(text, "0123456789")
	number, err := strconv.Atoi(text[:len(text)-len(rest)])
	if err != nil {
		t.fail("operand number missing after '%%'")
	}
	return number, rest
}

func (t *template) operand(i int, modifier byte) {
	operand, size := &t.asmStatement.operands[i], t.Operands[i].Type.Size()
	if !strings.ContainsRune("\x00bhwkqxtdzZcPpanAHV", rune(modifier)) {
		t.fail("invalid operand code '%c'", modifier)
	}
	switch modifier {
	case 'z', 'Z':
		t.text = append(t.text, sizeSuffix(size))
		return
	case 'A':
		t.text = append(t.text, '*')
	}
	switch operand.kind {
	case asImmediate:
		t.immediateOperand(operand, modifier)
	case inMemory:
		memory := t.memoryArgument(&operand.memory, t.registers[operand.first:operand.end])
		if modifier == 'H' {
			memory.Value += wordSize
		}
		t.text = isa.AppendOperand(t.text, t.Out, &memory, wordSize)
	case inFlags:
		t.fail("a flag output cannot be named in the text")
	default:
		reg := operand.fixed
		if reg == mir.NoReg {
			reg = t.registers[operand.first].Reg
		}
		t.registerOperand(reg, uint8(size), modifier)
	}
}

func sizeSuffix(size int64) byte {
	switch size {
	case 1:
		return 'b'
	case 2:
		return 'w'
	case 4:
		return 'l'
	}
	return 'q'
}

func (t *template) immediateOperand(operand *asmOperand, modifier byte) {
	value := asm.Expr{Symbol: asm.Symbol(operand.memory.Ref), Addend: operand.memory.Imm}
	switch modifier {
	case 'n':
		value.Addend = -value.Addend
	case 'c', 'P', 'p', 'a':
	default:
		t.text = append(t.text, '$')
	}
	if value.Symbol == 0 {
		t.text = strconv.AppendInt(t.text, value.Addend, 10)
		return
	}
	t.text = t.Out.AppendExpr(t.text, value)
	if modifier == 'a' {
		t.text = append(t.text, "(%rip)"...)
	}
}

func (t *template) registerOperand(reg mir.Reg, width uint8, modifier byte) {
	name := encoded(reg)
	if i := strings.IndexByte("bhwkqxtaAV", modifier); i >= 0 {
		width = [...]uint8{1, 1, 2, 4, 8, 16, 32, 8, 8, 8}[i]
	}
	switch modifier {
	case 'h':
		if reg > rbx {
			t.fail("'%%h' needs a register with a high byte; use the constraint 'Q'")
		}
		name = isa.AH + isa.Reg(reg-rax)
	case 'a':
		memory := isa.Mem(name, 0)
		t.text = isa.AppendOperand(t.text, t.Out, &memory, wordSize)
		return
	case 'd': // AVX names the destination again, as a source
		if t.has(abi.AVX) {
			t.text = append(isa.AppendRegister(t.text, name, width), ", "...)
		}
	case 'V':
		t.text = append(t.text, isa.AppendRegister(nil, name, width)[1:]...)
		return
	}
	t.text = isa.AppendRegister(t.text, name, width)
}
