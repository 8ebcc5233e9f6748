package regalloc

import (
	"math/bits"

	"lucc/internal/back/mir"
)

// A form is what an instruction's operands imply for each other.
type form struct {
	operands []mir.Operand
	tiedUses uint64 // a bit for each use that a result replaces
	twins    uint64 // and for each other use of the only such register
	folding  int    // the last operand that may be a spill slot, or -1

	hasEarly, isCopy, commutes, prefersTie bool
}

func formOf(in *mir.Inst, operands []mir.Operand) form {
	f := form{operands: operands, folding: -1, isCopy: in.Op == mir.Copy}
	f.commutes, f.prefersTie = in.Traits&mir.Commutes != 0, in.Traits&mir.PrefersTie != 0
	for i, operand := range operands {
		if operand.Role&mir.Tied != 0 {
			f.tiedUses |= 1 << operand.Tie
		}
		if operand.Role&mir.Early != 0 {
			f.hasEarly = true
		}
		if operand.Role&mir.Folds != 0 {
			f.folding = i
		}
	}
	if bits.OnesCount64(f.tiedUses) == 1 && !f.hasEarly {
		tied := bits.TrailingZeros64(f.tiedUses)
		for i, operand := range operands {
			if i != tied && !operand.IsDef() && operand.Reg == operands[tied].Reg {
				f.twins |= 1 << uint(i)
			}
		}
	}
	return f
}

func (f *form) isTied(i int) bool { return f.tiedUses>>uint(i)&1 != 0 }

func (f *form) kindOf(i int) mentionKind {
	switch {
	case f.operands[i].IsDef():
		return writes
	case f.useLingers(i):
		return reads | lingers
	}
	return reads
}

// useLingers reports whether use i must stay apart from the results. A tied
// result is written, by a copy, before the other uses are read.
func (f *form) useLingers(i int) bool {
	return !f.followsTie(i) && (f.hasEarly || f.tiedUses != 0 && !f.commutes)
}

// followsTie reports whether use i can be read from a tied result's register.
func (f *form) followsTie(i int) bool { return (f.tiedUses|f.twins)>>uint(i)&1 != 0 }

// partnerOf returns the register that operand i would best share, if any.
func (f *form) partnerOf(i int) mir.Reg {
	operands := f.operands
	switch {
	case operands[i].Role&mir.Tied != 0:
		return operands[operands[i].Tie].Reg
	case (f.isCopy || f.prefersTie) && i < 2:
		return operands[1-i].Reg
	case f.commutes && i < 3:
		return operands[0].Reg
	case f.isTied(i):
		for _, result := range operands {
			if result.Role&mir.Tied != 0 && int(result.Tie) == i {
				return result.Reg
			}
		}
	}
	return mir.NoReg
}
