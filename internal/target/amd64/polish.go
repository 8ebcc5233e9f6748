// Dropping the tests and copies that allocation has made needless.
//
// One pass over the allocated instructions remembers which of them set the
// flags last, and which few places were lately copied to one another, for as
// long as nothing disturbs them. A block that has one predecessor starts with
// what was known at the end of that.
//
// Cost: linear.

package amd64

import (
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
)

// knowledge is what holds at some point of a block.
type knowledge struct {
	block  uint32
	setter uint32 // one more than the index of the instruction that set the flags
	count  int
	copies [4]copied
}

// A copied pair of places holds the same bytes.
type copied struct {
	to, from mir.Reg
	size     uint8
}

// Polish improves the allocated instructions in place.
func (m *generator) Polish() {
	f := &m.Machine
	for b := range uint32(len(f.Blocks)) {
		if !m.Layout.IsReachable(b) || b != 0 && m.Layout.IsEnteredOnce(b) {
			continue
		}
		m.pending = append(m.pending[:0], knowledge{block: b})
		for n := 1; n > 0; n = len(m.pending) {
			known := m.pending[n-1]
			m.pending = m.pending[:n-1]
			m.polishBlock(&known)
			for _, edge := range f.SuccsOf(&f.Blocks[known.block]) {
				if known.block = edge.To; m.Layout.IsEnteredOnce(edge.To) {
					m.pending = append(m.pending, known)
				}
			}
		}
	}
}

func (m *generator) polishBlock(known *knowledge) {
	f := &m.Machine
	block := &f.Blocks[known.block]
	for i := block.First; i < block.End; i++ {
		in := &f.Insts[i]
		if in.Op == mir.Copy {
			m.polishCopy(known, in)
			m.narrowCopy(in, &f.Insts[i+1])
		} else if known.count > 0 {
			m.useCopies(known, in)
		}
		m.trackFlags(known, i)
	}
}

// forget drops the pairs that involve a place.
func (k *knowledge) forget(place mir.Reg) {
	k.count = len(slices.DeleteFunc(k.copies[:k.count], func(c copied) bool { return c.to == place || c.from == place }))
}

// registerFor returns a register that holds the first size bytes of a spill slot, or else the slot.
func (k *knowledge) registerFor(slot mir.Reg, size uint8) mir.Reg {
	for _, c := range k.copies[:k.count] {
		if c.size >= size && c.to == slot {
			return c.from
		} else if c.size >= size && c.from == slot {
			return c.to
		}
	}
	return slot
}

func (m *generator) polishCopy(known *knowledge, in *mir.Inst) {
	operands := m.Machine.OperandsOf(in)
	to, from := operands[0].Reg, operands[1].Reg
	isSame := func(c copied) bool {
		return c.size >= in.Size && (c.to == to && c.from == from || c.to == from && c.from == to)
	}
	if to == from || slices.ContainsFunc(known.copies[:known.count], isSame) {
		*in = mir.Inst{Op: mir.Nop}
		return
	}
	if from.IsSlot() {
		if reg := known.registerFor(from, in.Size); isVector(reg) == isVector(to) {
			operands[1].Reg = reg
		}
	}
	known.forget(to)
	copy(known.copies[1:], known.copies[:])
	known.copies[0], known.count = copied{to, from, in.Size}, min(known.count+1, len(known.copies))
}

// useCopies reads a register instead of a slot that it equals, and forgets what an instruction changes.
func (m *generator) useCopies(known *knowledge, in *mir.Inst) {
	operands := m.Machine.OperandsOf(in)
	for i, operand := range operands {
		if operand.Role == mir.Folds && operand.Reg.IsSlot() && readsWholeSize(in) {
			if reg := known.registerFor(operand.Reg, in.Size); !isVector(reg) {
				operands[i].Reg = reg
			}
		}
	}
	for _, operand := range operands {
		if operand.IsDef() {
			known.forget(operand.Reg)
		}
	}
	if in.Traits&mir.Calls != 0 || in.Op == opAsm {
		known.count = 0
	}
}

// readsWholeSize reports whether an instruction's sources are integers of its Size.
func readsWholeSize(in *mir.Inst) bool {
	switch operation(in) {
	case isa.ADD, isa.SUB, isa.AND, isa.OR, isa.XOR, isa.IMUL, isa.CMP, isa.TEST:
		return true
	}
	return false
}

func (m *generator) trackFlags(known *knowledge, i uint32) {
	insts := m.Machine.Insts
	in := &insts[i]
	usesFlags := opBranch <= in.Op && in.Op <= opMask
	if usesFlags && known.setter != 0 && m.reuseFlags(in, &insts[known.setter-1]) {
		in.Aux = 0
	}
	switch {
	case usesFlags && operation(in) != 0 && in.Op <= opSelect:
		known.setter = i + 1
	case m.describesResult(in):
		known.setter = i + 1
		return
	case !keepsFlags(in):
		known.setter = 0
	}
	if known.setter != 0 && m.disturbs(in, &insts[known.setter-1]) {
		known.setter = 0
	}
}

// narrowCopy saves the prefix of a copy whose upper half the next instruction ignores and clears.
func (m *generator) narrowCopy(in, next *mir.Inst) {
	if in.Op != mir.Copy || next.Op != opPlain || next.Size != 4 || next.Mode&placeMask != noMemory {
		return
	}
	to, operands := m.Machine.OperandsOf(in)[0].Reg, m.Machine.OperandsOf(next)
	if to <= r15 && len(operands) > 0 && operands[0].Role&mir.Tied != 0 && operands[0].Reg == to {
		in.Size = 4
	}
}

func keepsFlags(in *mir.Inst) bool {
	switch in.Op {
	case mir.Nop, mir.Copy, mir.Jump, opBranch, opSet, opSelect:
		return true
	case opPlain:
		switch operation(in) {
		case isa.MOV, isa.MOVABS, isa.LEA, isa.MOVZXB, isa.MOVZXW, isa.MOVSXB, isa.MOVSXW, isa.MOVSXD, isa.MOVSS, isa.MOVSD, isa.MOVUPS:
			return true
		}
	}
	return false
}

// describesResult reports whether an instruction leaves the zero and sign flags as a test of operand 0 would.
func (m *generator) describesResult(in *mir.Inst) bool {
	operands := m.Machine.OperandsOf(in)
	if in.Op == opSum { // unless it is a LEA
		return mentions(operands[1:], operands[0].Reg)
	}
	if in.Op != opPlain || len(operands) == 0 || operands[0].Role&mir.Tied == 0 {
		return false
	}
	switch operation(in) {
	case isa.ADD, isa.SUB, isa.AND, isa.OR, isa.XOR, isa.NEG:
		return true
	case isa.SHL, isa.SHR, isa.SAR:
		return in.Mode&hasImmediate != 0 && in.Imm != 0
	}
	return false
}

// described returns the operands that the flags of a setter describe.
func (m *generator) described(setter *mir.Inst) []mir.Operand {
	operands := m.Machine.OperandsOf(setter)
	if setter.Op == opPlain || setter.Op == opSum {
		return operands[:1]
	}
	return operands[ownOperands(setter):]
}

// disturbs reports whether an instruction writes something that a setter's flags describe.
func (m *generator) disturbs(in, setter *mir.Inst) bool {
	return slices.ContainsFunc(m.Machine.OperandsOf(in), func(operand mir.Operand) bool {
		return operand.IsDef() && mentions(m.described(setter), operand.Reg)
	})
}

// reuseFlags reports whether a user can do without its test, and if so adapts its condition.
func (m *generator) reuseFlags(user, setter *mir.Inst) bool {
	const form = placeMask | hasImmediate
	tested, op := m.described(user), operation(user)
	sameRegister := func(a, b mir.Operand) bool { return a.Reg == b.Reg }
	if user.Mode&placeMask != noMemory || user.Size != setter.Size || !slices.EqualFunc(tested, m.described(setter), sameRegister) {
		return false
	}
	if setter.Op != opPlain && setter.Op != opSum {
		return op == operation(setter) && op != isa.FUCOMIP && user.Mode&form == setter.Mode&form && user.Imm == setter.Imm
	}
	if op != isa.CMP || user.Imm != 0 {
		return false
	}
	switch cond := isa.Cond(user.Cond); {
	case user.Op > opSelect:
		return false
	case cond == isa.CondL || cond == isa.CondGE:
		user.Cond = uint8(isa.CondS + cond - isa.CondL)
		return true
	case cond == isa.CondE || cond == isa.CondNE || cond == isa.CondS || cond == isa.CondNS:
		return true
	}
	// These clear the carry and overflow flags, as a test does.
	return operation(setter) == isa.AND || operation(setter) == isa.OR || operation(setter) == isa.XOR
}
