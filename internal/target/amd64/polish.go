// Dropping tests whose flags are already there.
//
// One pass over the allocated instructions remembers which of them set the
// flags last, as long as nothing has changed the flags or what they describe.
// A block that only a branch enters starts with that branch's flags.
//
// Cost: linear.

package amd64

import (
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
	"lucc/internal/target/amd64/isa"
)

// Polish improves the allocated instructions in place.
func (m *generator) Polish() {
	f := &m.Machine
	m.inherited = dense.Zeroed(m.inherited, len(f.Blocks))
	for b := range f.Blocks {
		block := &f.Blocks[b]
		if !m.Layout.IsReachable(uint32(b)) {
			continue
		}
		setter := m.inherited[b] // one more than the index of what set the flags
		for i := block.First; i < block.End; i++ {
			in := &f.Insts[i]
			if i > block.First {
				m.narrowCopy(&f.Insts[i-1], in)
			}
			usesFlags := opBranch <= in.Op && in.Op <= opMask
			if usesFlags && setter != 0 && m.reuseFlags(in, &f.Insts[setter-1]) {
				in.Aux = 0
			}
			switch {
			case usesFlags && operation(in) != 0 && in.Op <= opSelect:
				setter = i + 1
			case m.describesResult(in):
				setter = i + 1
				continue
			case !keepsFlags(in):
				setter = 0
			}
			if setter != 0 && m.disturbs(in, &f.Insts[setter-1]) {
				setter = 0
			}
		}
		for _, edge := range f.SuccsOf(block) {
			if m.Layout.IsEnteredOnce(edge.To) {
				m.inherited[edge.To] = setter
			}
		}
	}
}

// narrowCopy saves the prefix of a copy whose upper half the next instruction ignores and clears.
func (m *generator) narrowCopy(copied, next *mir.Inst) {
	if copied.Op != mir.Copy || next.Op != opPlain || next.Size != 4 || next.Mode&placeMask != noMemory {
		return
	}
	to, operands := m.Machine.OperandsOf(copied)[0].Reg, m.Machine.OperandsOf(next)
	if to <= r15 && len(operands) > 0 && operands[0].Role&mir.Tied != 0 && operands[0].Reg == to {
		copied.Size = 4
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
