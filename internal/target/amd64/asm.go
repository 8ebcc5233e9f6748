// Inline assembly: choosing a place for each operand.
//
// A statement is one machine instruction, whose operands are the registers
// that its constraints ask for. template.go fills them into the text.
//
// The allocator lets no terminator define a register that lives on, so the
// outputs of asm goto are stored in slots on each way out, and loaded from there.

package amd64

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// maxAsmOperands keeps a statement's registers, with its clobbers, within one instruction's limit.
const maxAsmOperands = 60

// With more operands and clobbers than this, an address takes just one register.
const maxRoomyOperands = 6

type asmStatement struct {
	*ir.Assembly
	value    ir.Value
	operands []asmOperand
	outputs  int // of asm goto: the slot for them, plus one
}

type asmKind uint8

const (
	inRegister asmKind = iota
	inMemory
	asImmediate
	inFlags // an output that is a condition
	onX87
)

type asmOperand struct {
	kind       asmKind
	value      ir.Value // the input, the address or the output
	fixed      mir.Reg  // the physical register that it must be in
	first, end int      // its operands in the instruction
	memory     mir.Inst // describes an address, or an immediate as Ref plus Imm
	cond       isa.Cond
}

func (m *generator) assembly(v ir.Value) {
	f := m.f
	s := asmStatement{Assembly: f.Assembly(v), value: v}
	if len(s.Operands) > maxAsmOperands {
		m.Fail(v, "more than %d operands in 'asm'", maxAsmOperands)
	}
	m.arguments, m.operands = m.arguments[:0], m.operands[:0]
	s.operands = make([]asmOperand, len(s.Operands))
	clobbered := m.clobbers(&s)
	taken := clobbered
	args, results := f.Args(v), 0
	for i, source := range s.Operands {
		operand := &s.operands[i]
		if source.Output && !source.InMemory {
			operand.value = m.resultOf(v, results)
			results++
		} else {
			operand.value, args = args[0], args[1:]
		}
		m.classify(&s, i)
		if operand.fixed != mir.NoReg {
			taken |= operand.fixed.Set()
		}
	}
	for i := range s.operands {
		m.placeOperand(&s, i, &taken)
	}
	m.pushX87Inputs(&s)
	m.fillRegisters()
	for reg := range clobbered.All() {
		if reg < st0 && !mentions(m.operands, reg) {
			m.operands = append(m.operands, mir.EarlyDef(reg))
		} else if reg < st0 && !slices.Contains(m.operands, mir.Def(reg)) {
			m.operands = append(m.operands, mir.Def(reg))
		}
	}
	in := m.special(opAsm)
	in.Ref = uint32(len(m.statements))
	m.emitLong(in)
	if f.Op(v) == ir.AsmGoto {
		s.outputs = m.gotoSlot(v) + 1
		if t := f.Type(v); t != ir.Tuple && m.IsWanted(v) {
			m.SetRecipe(m.Reg(v), m.plain(loading(t, anyAbove)).atSlot(s.outputs-1, 0).Inst)
		}
	} else {
		m.takeOutputs(&s, clobbered)
	}
	m.statements = append(m.statements, s)
}

// clobbers returns the registers that a statement says it destroys.
func (m *generator) clobbers(s *asmStatement) (set mir.RegSet) {
	for _, name := range s.Clobbers {
		switch name = strings.TrimPrefix(name, "%"); name {
		case "memory", "cc", "flags", "fpsr", "dirflag", "fpcr", "redzone":
			continue
		}
		if strings.HasPrefix(name, "mm") { // these lie within the x87's, which hold nothing here
			continue
		}
		reg := m.registerNamed(s, name)
		if reg == rbp && m.frame.hasPointer {
			m.Fail(s.value, "'asm' cannot clobber the frame pointer here")
		}
		if reg != rsp {
			set |= reg.Set()
		}
	}
	return set
}

func (m *generator) registerNamed(s *asmStatement, name string) mir.Reg {
	wanted := "%" + strings.TrimPrefix(name, "%")
	for reg := rax; reg < st0+8; reg++ {
		for _, width := range [...]uint8{8, 4, 2, 1, 16, 32} {
			if isVector(reg) == (width > 8) && string(isa.AppendRegister(nil, encoded(reg), width)) == wanted {
				return reg
			}
		}
	}
	switch wanted {
	case "%st", "%st(0)":
		return st0
	case "%ah", "%ch", "%dh", "%bh":
		return rax + mir.Reg(strings.IndexByte("acdb", wanted[1]))
	}
	m.Fail(s.value, "unknown register name '%s' in 'asm'", name)
	return mir.NoReg
}

// letters returns what any alternative of a constraint allows, without its modifiers.
func letters(constraint string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune("&%*?!, ", c) {
			return -1
		}
		return c
	}, constraint)
}

// matched returns the output that an input must share a place with.
func matched(source *ir.AsmOperand) (int, bool) {
	first, _, _ := strings.Cut(source.Constraint, ",")
	i, err := strconv.Atoi(letters(first))
	return i, err == nil
}

// classify decides what kind of place operand i gets.
func (m *generator) classify(s *asmStatement, i int) {
	source, operand := &s.Operands[i], &s.operands[i]
	constraint := letters(source.Constraint)
	output, isMatched := matched(source)
	switch {
	case source.InMemory:
		operand.kind = inMemory
	case isMatched:
		operand.kind, operand.fixed = s.operands[output].kind, s.operands[output].fixed
	case strings.HasPrefix(constraint, "@cc"):
		operand.kind, operand.cond = inFlags, m.conditionNamed(s, constraint[len("@cc"):])
	case !source.Output && m.takesImmediate(operand, source.Constraint):
		operand.kind = asImmediate
	case source.Register != "":
		operand.fixed = m.registerNamed(s, source.Register)
	case strings.ContainsAny(constraint, "tuf") && !strings.ContainsAny(constraint, "rgxX"), source.Type == ir.F80:
		if operand.kind = onX87; strings.Contains(constraint, "t") {
			operand.fixed = st0
		} else if strings.Contains(constraint, "u") {
			operand.fixed = st0 + 1
		}
	case constraint == "Yz":
		operand.fixed = xmm0
	case strings.ContainsAny(constraint, "rqlgXpxvYQRU"):
	default:
		letter := strings.IndexAny(constraint, "acdbSDA")
		if letter < 0 {
			m.Fail(s.value, "impossible constraint '%s' in 'asm'", source.Constraint)
		}
		operand.fixed = [...]mir.Reg{rax, rcx, rdx, rbx, rsi, rdi, rax}[strings.IndexByte("acdbSDA", constraint[letter])]
	}
}

func (m *generator) conditionNamed(s *asmStatement, name string) isa.Cond {
	base, negated := strings.CutPrefix(name, "n")
	switch base {
	case "z":
		base = "e"
	case "c":
		base = "b"
	}
	for cond := isa.CondO; cond <= isa.CondG; cond++ {
		if cond.String() == base && negated {
			return cond.Not()
		} else if cond.String() == base {
			return cond
		}
	}
	m.Fail(s.value, "unknown condition '%s' in 'asm'", name)
	return 0
}

// takesImmediate reports whether an input is a constant that its constraint allows, and if so records it.
func (m *generator) takesImmediate(operand *asmOperand, constraint string) bool {
	f := m.f
	v, offset := m.Underlying(operand.value), int64(0)
	if f.Op(v) == ir.PtrAdd && f.Op(f.Arg(v, 1)) == ir.Const {
		offset, _ = f.Const(f.Arg(v, 1))
		v = f.Arg(v, 0)
	}
	if sym := f.Symbol(v); sym != nil {
		operand.memory.Ref, operand.memory.Imm = uint32(m.Symbol(sym)), offset
		// Position-independent code has no use for an address as a number, but may name the symbol.
		return strings.ContainsAny(constraint, "isX") && (m.PositionDependent || !strings.ContainsAny(constraint, "rg"))
	}
	c, ok := f.Const(v)
	if !ok || f.Type(v) > ir.Ptr {
		return false
	}
	t := f.Type(operand.value)
	c = t.Wrap(c + offset)
	operand.memory.Imm = c
	return strings.ContainsFunc(constraint, func(letter rune) bool {
		if limit := immediateLimit(letter); limit != 0 && t.Unsigned(c) <= limit {
			operand.memory.Imm = int64(t.Unsigned(c))
			return true
		}
		switch letter {
		case 'i', 'n', 'X':
			return true
		case 'g', 'e':
			return fitsInt32(c)
		case 'K':
			return c == int64(int8(c))
		case 'L':
			return c == math.MaxUint8 || c == math.MaxUint16 || c == math.MaxUint32
		}
		return false
	})
}

// immediateLimit returns the largest value that a constraint for unsigned constants allows, or zero.
func immediateLimit(letter rune) uint64 {
	if i := strings.IndexRune("IJMNOZ", letter); i >= 0 {
		return [...]uint64{31, 63, 3, 255, 127, math.MaxUint32}[i]
	}
	return 0
}

// asmClass returns the kind of register that an operand is in, whatever its type.
func asmClass(s *asmStatement, i int) mir.Class {
	source := &s.Operands[i]
	if output, ok := matched(source); ok {
		return asmClass(s, output)
	}
	constraint := letters(source.Constraint)
	general, vector := strings.ContainsAny(constraint, "rqlgpQRU"), strings.ContainsAny(constraint, "xvY")
	switch fixed := s.operands[i].fixed; {
	case fixed != mir.NoReg:
		vector = isVector(fixed)
	case general == vector:
		return back.ClassOf(source.Type)
	}
	if vector {
		return mir.Vector
	}
	return mir.General
}

// newAsmReg returns a register of a class that can hold a type.
func (m *generator) newAsmReg(class mir.Class, t ir.Type) mir.Reg {
	return m.Machine.NewVirtual(class, uint8(max(t.Size(), 4)))
}

// placeOperand adds the registers of operand i to the instruction.
func (m *generator) placeOperand(s *asmStatement, i int, taken *mir.RegSet) {
	source, operand := &s.Operands[i], &s.operands[i]
	operand.first = len(m.operands)
	defer func() { operand.end = len(m.operands) }()
	switch operand.kind {
	case inMemory:
		in := m.special(opPlain).memory(operand.value, 0)
		if in.count > 1 && len(s.Operands)+len(s.Clobbers) > maxRoomyOperands {
			in = m.special(opPlain).at(atRegister, 0, 0).value(operand.value)
		}
		operand.memory = in.Inst
		m.operands = append(m.operands, in.operands[:in.count]...)
		return
	case inFlags:
		m.operands = append(m.operands, mir.Def(m.newWord()))
		return
	case asImmediate, onX87:
		return
	}
	output, isMatched := matched(source)
	if isMatched {
		operand.fixed = s.operands[output].fixed
	} else if constraint := letters(source.Constraint); operand.fixed == mir.NoReg && (constraint == "Q" || constraint == "R") {
		free := (rax.Set() | rcx.Set() | rdx.Set() | rbx.Set()) &^ *taken
		if free == 0 {
			m.Fail(s.value, "no register is left for constraint '%s' in 'asm'", constraint)
		}
		operand.fixed = free.First()
		*taken |= operand.fixed.Set()
	}
	class := asmClass(s, i)
	if class == mir.General && source.Type.Size() > wordSize {
		m.Fail(s.value, "impossible constraint '%s' in 'asm'", source.Constraint)
	}
	if source.Output {
		def := mir.Def(operand.fixed)
		if operand.fixed == mir.NoReg {
			def.Reg = m.newAsmReg(class, source.Type)
		}
		if strings.Contains(source.Constraint, "&") {
			def.Role |= mir.Early
		}
		m.operands = append(m.operands, def)
		return
	}
	reg := m.Reg(operand.value)
	if class != back.ClassOf(source.Type) {
		crossed := m.newAsmReg(class, source.Type)
		m.plain(crossMove(source.Type), 0).def(crossed).use(reg).emit()
		reg = crossed
	}
	if operand.fixed != mir.NoReg {
		if operand.fixed != rsp {
			m.arguments = append(m.arguments, argument{to: operand.fixed, from: reg})
		}
		return
	}
	if isMatched {
		def := &m.operands[s.operands[output].first]
		def.Role, def.Tie = def.Role|mir.Tied, uint8(len(m.operands))
	}
	m.operands = append(m.operands, mir.Use(reg))
}

// takeOutputs moves the outputs from where the statement left them.
func (m *generator) takeOutputs(s *asmStatement, clobbered mir.RegSet) {
	regs := make([]mir.Reg, len(s.operands))
	for i, operand := range s.operands { // frees the physical registers first
		if source := &s.Operands[i]; source.Output && (operand.kind == inRegister || operand.kind == inFlags) {
			if regs[i] = m.operands[operand.first].Reg; regs[i].IsPhysical() {
				copied := m.newAsmReg(asmClass(s, i), source.Type)
				m.copyTo(copied, regs[i])
				regs[i] = copied
			}
		}
	}
	for i, operand := range s.operands {
		switch t := s.Operands[i].Type; {
		case regs[i] == mir.NoReg || !m.IsWanted(operand.value):
		case m.Machine.Virtuals[regs[i]].Class != back.ClassOf(t):
			m.plain(crossMove(t), 0).result(operand.value).use(regs[i]).emit()
		default:
			m.copyTo(m.Reg(operand.value), regs[i])
		}
	}
	m.popX87Outputs(s, clobbered)
}

// pushX87Inputs loads the inputs that are on the x87's stack: "t" on top, "u" next, then any others.
func (m *generator) pushX87Inputs(s *asmStatement) {
	var stack []*asmOperand
	for _, wanted := range [...]mir.Reg{st0, st0 + 1, mir.NoReg} {
		for i := range s.operands {
			if operand := &s.operands[i]; operand.kind == onX87 && !s.Operands[i].Output && operand.fixed == wanted && !slices.Contains(stack, operand) {
				stack = append(stack, operand)
			}
		}
	}
	for depth, operand := range slices.Backward(stack) {
		operand.fixed = st0 + mir.Reg(depth)
		if m.f.Type(operand.value) == ir.F80 {
			m.push(operand.value)
		} else {
			m.pushConverted(isa.FLD, operand.value)
		}
	}
}

// popX87Outputs stores the outputs on the x87's stack, and drops the inputs that the statement left there.
func (m *generator) popX87Outputs(s *asmStatement, clobbered mir.RegSet) {
	for _, wanted := range [...]mir.Reg{st0, st0 + 1} {
		for i, operand := range s.operands {
			t := s.Operands[i].Type
			switch {
			case operand.kind != onX87 || !s.Operands[i].Output:
			case operand.fixed == mir.NoReg:
				m.Fail(s.value, "an output on the x87's stack must have the constraint 't' or 'u'")
			case operand.fixed != wanted:
			case t == ir.F80 || !m.IsWanted(operand.value):
				m.pop(operand.value)
			default:
				m.popNarrowed(operand.value)
			}
		}
	}
	for i, operand := range s.operands {
		if _, isMatched := matched(&s.Operands[i]); operand.kind == onX87 && !s.Operands[i].Output && !isMatched && !clobbered.Has(operand.fixed) {
			m.pop(0)
		}
	}
}

// gotoOutputSize is the room for each output of asm goto.
const gotoOutputSize = 32

// gotoSlot returns the slot through which the outputs of an asm goto pass.
func (m *generator) gotoSlot(v ir.Value) int {
	for _, known := range m.gotoSlots {
		if known.statement == v {
			return known.slot
		}
	}
	slot := m.Frame.NewSlot(int64(len(m.f.Assembly(v).Results()))*gotoOutputSize, back.StackAlign)
	m.gotoSlots = append(m.gotoSlots, gotoSlot{v, slot})
	return slot
}

type gotoSlot struct {
	statement ir.Value
	slot      int
}

// project selects a Proj. A call or an Asm defines its own, but must be selected.
func (m *generator) project(v, tuple ir.Value) {
	f := m.f
	if f.Op(tuple) != ir.AsmGoto {
		m.Require(tuple)
	} else if t := f.Type(v); t == ir.F80 {
		m.unsupported(v)
	} else {
		m.plain(loading(t, anyAbove)).result(v).atSlot(m.gotoSlot(tuple), int64(f.Aux(v))*gotoOutputSize).emit()
	}
}
