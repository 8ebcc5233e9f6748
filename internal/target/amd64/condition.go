// Conditions, and the instructions that use the flags.
//
// The flags are never allocated. Each user repeats the comparison that it
// needs, as part of one machine instruction, and polish.go drops the repeats
// that turn out to be needless.

package amd64

import (
	"math"
	"math/bits"

	"lucc/internal/back/legal"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// condition returns the condition that an integer comparison leaves after CMP.
func condition(op ir.Op) isa.Cond {
	return [...]isa.Cond{
		isa.CondE, isa.CondNE, isa.CondL, isa.CondGE, isa.CondG, isa.CondLE, isa.CondB, isa.CondAE, isa.CondA, isa.CondBE,
	}[op-ir.Eq]
}

// isTest reports whether v is a comparison that only Root needs.
func (m *generator) isTest(v ir.Value) bool { return m.f.Op(v).IsCompare() && m.Covers(v) }

// test adds the plain instruction that sets the flags for a Bool, and the condition that is then true.
func (in *inst) test(cond ir.Value) *inst {
	m, f := in.m, in.m.f
	negated := false
	for ; f.Op(cond) == ir.Not; cond = f.Arg(cond, 0) {
		negated = !negated
	}
	// A comparison that was hoisted out of a loop stays there, unless repeating it frees a register.
	repeats := m.IsNear(cond) || f.Op(cond).IsIntCompare() && f.Op(f.Arg(cond, 1)) == ir.Const
	if in.depth++; !repeats || in.depth > maxTestDepth || !m.matchTest(cond, in) {
		in.testRegister(ir.Ne, cond)
	}
	return in.negateIf(negated)
}

// maxTestDepth limits how far a test looks through truth values that were widened and tested again.
const maxTestDepth = 4

func (in *inst) when(cond isa.Cond) *inst {
	in.Cond = uint8(cond)
	return in
}

func (in *inst) negateIf(negate bool) *inst {
	if negate {
		in.Cond = uint8(isa.Cond(in.Cond).Not())
	}
	return in
}

// mayWrite reports whether the test may write a register. It may not if the
// user reads its own operands afterwards.
func (in *inst) mayWrite() bool { return in.Op == opBranch || in.Op == opSet }

// testRegister compares with zero by CMP, which can read a spill slot; a register gets a TEST in the end.
func (in *inst) testRegister(op ir.Op, x ir.Value) {
	in.does(isa.CMP, exactSize(in.m.f.Type(x))).useAny(in.m.Reg(x)).imm(0).when(condition(op))
}

func (in *inst) compareWithZero(op ir.Op, x ir.Value) {
	if in.m.isLoad(x) {
		in.does(isa.CMP, exactSize(in.m.f.Type(x))).accessed(x).imm(0).when(condition(op))
	} else {
		in.testRegister(op, x)
	}
}

func (in *inst) compare(op ir.Op, x, y ir.Value) {
	f := in.m.f
	if f.Type(x) == ir.Bool && ir.SLt <= op && op <= ir.SLe { // true is -1, but is held as 1
		op = (op + ir.ULt - ir.SLt).Swapped()
	}
	if f.Op(x) == ir.Const {
		op, x, y = op.Swapped(), y, x
	}
	in.ordered(x, y).when(condition(op))
}

// ordered adds a CMP of x with y, as they stand.
func (in *inst) ordered(x, y ir.Value) *inst {
	m := in.m
	in.does(isa.CMP, exactSize(m.f.Type(x)))
	switch {
	case m.isLoad(y):
		return in.value(x).accessed(y)
	case m.isLoad(x):
		return in.register(y).accessed(x).mode(memoryFirst)
	}
	return in.useAny(m.Reg(x)).source(y)
}

// isTestable reports whether testMask takes a mask.
func isTestable(mask int64) bool { return fitsInt32(mask) || mask>>32 == 0 || mask&(mask-1) == 0 }

func (in *inst) testMask(op ir.Op, x ir.Value, mask int64) {
	m, f := in.m, in.m.f
	size, unsigned := exactSize(f.Type(x)), f.Type(x).Unsigned(mask)
	shift := bits.TrailingZeros64(unsigned|1<<63) &^ 7
	in.when(condition(op))
	switch {
	case m.isLoad(x) && unsigned != 0 && unsigned>>shift <= math.MaxUint8:
		in.does(isa.TEST, 1).memory(f.Arg(x, 0), f.Offset(x)+int32(shift/8)).imm(int64(unsigned >> shift))
	case unsigned <= math.MaxUint8:
		in.does(isa.TEST, 1).useAny(m.Reg(x)).imm(int64(unsigned))
	case size == 2: // a 16-bit immediate stalls decoders
		in.does(isa.TEST, 4).value(x).imm(int64(unsigned))
	case unsigned <= math.MaxUint32:
		in.does(isa.TEST, 4).from(x).imm(int64(unsigned))
	case fitsInt32(mask):
		in.does(isa.TEST, 8).from(x).imm(mask)
	default:
		in.does(isa.BT, 8).value(x).imm(log2(mask)).when(isa.CondB).negateIf(op == ir.Eq)
	}
}

func (in *inst) testCommon(op ir.Op, x, y ir.Value) {
	if in.m.isLoad(x) {
		x, y = y, x
	}
	in.does(isa.TEST, exactSize(in.m.f.Type(x))).value(x).from(y).when(condition(op))
}

// isOwnCondition reports whether nothing but Root, a branch or a select, can ever see cond.
func (m *generator) isOwnCondition(cond ir.Value) bool {
	op := m.f.Op(m.Root)
	return (op == ir.Branch || op == ir.Select) && m.f.Arg(m.Root, 0) == cond && m.Covers(cond)
}

// lowByteOnly, as the note of a comparison, says that its user reads no more than that.
const lowByteOnly = 1

func (in *inst) testBoth(x, y ir.Value) {
	*in.m.Note(x), *in.m.Note(y) = lowByteOnly, lowByteOnly
	in.does(isa.TEST, 1).value(x).value(y).when(isa.CondNE)
}

func (in *inst) testBit(op ir.Op, x, n ir.Value) {
	in.does(isa.BT, exactSize(in.m.f.Type(x))).value(x).value(in.m.unmasked(n)).when(isa.CondB).negateIf(op == ir.Eq)
}

// overflows does the arithmetic in a temporary, for its flags.
func (in *inst) overflows(op ir.Op, x, y ir.Value) {
	m := in.m
	t := m.f.Type(x)
	arithmetic, cond := isa.ADD, isa.CondO
	switch op {
	case ir.SSubOverflows:
		in.ordered(x, y).when(cond)
		return
	case ir.UAddOverflows:
		cond = isa.CondB
	case ir.SMulOverflows:
		arithmetic = isa.IMUL
	}
	in.does(arithmetic, exactSize(t)).update(m.NewReg(t), m.Reg(x)).source(y).when(cond)
}

// compareFloats uses only the conditions that are false for NaN, or that look at parity.
func (in *inst) compareFloats(v, x, y ir.Value) {
	m, f := in.m, in.m.f
	op, t := f.Op(v), f.Type(x)
	if op == ir.FLt || op == ir.FLe {
		x, y = y, x
	}
	if t == ir.F80 {
		m.push(y)
		m.push(x)
		in.does(isa.FUCOMIP, 0)
	} else {
		in.does(byPrecision(t, isa.UCOMISS, isa.UCOMISD), 0).value(x).from(y)
	}
	in.when([...]isa.Cond{condFloatEqual, condFloatUnequal, isa.CondA, isa.CondAE, isa.CondP}[op-ir.FEq])
	if f.Flags(v)&ir.Finite != 0 && op <= ir.FNe {
		in.when(isa.CondE).negateIf(op == ir.FNe)
	}
}

func (m *generator) branch(cond ir.Value) { m.special(opBranch).test(cond).emit() }

func (m *generator) set(v ir.Value) {
	in := m.special(opSet).result(v).test(v)
	if *m.Note(v) != lowByteOnly {
		in.mode(wideResult)
	}
	in.emit()
}

// user marks an instruction that uses the flags as working on type t.
func (in *inst) user(t ir.Type) *inst {
	if t.Size() == 8 {
		in.mode(wideResult)
	}
	return in
}

func (m *generator) choose(v, cond, ifTrue, ifFalse ir.Value) {
	in := m.special(opSelect).user(m.f.Type(v)).update(m.Reg(v), m.Reg(ifFalse)).value(ifTrue).test(cond)
	// The result starts as operand 1, and a constant can be made there directly.
	swap := m.hasRecipe(ifTrue) && !m.hasRecipe(ifFalse)
	if cond := isa.Cond(in.Cond); cond >= condFloatEqual {
		swap = cond == condFloatEqual // two moves can test for either flag, but not for both
	}
	if swap {
		in.operands[1].Reg, in.operands[2].Reg = in.operands[2].Reg, in.operands[1].Reg
	}
	in.negateIf(swap).emit()
}

func (m *generator) extreme(v, x, y ir.Value) {
	t := m.f.Type(v)
	a, b := m.Reg(x), m.Reg(y)
	m.special(opSelect).user(t).update(m.Reg(v), a).use(b).
		does(isa.CMP, exactSize(t)).use(a).use(b).when(condition(legal.Chooser(m.f.Op(v)).Swapped())).emit()
}

func (m *generator) absolute(v, x ir.Value) {
	t := m.f.Type(v)
	source, negated := m.Reg(x), m.NewReg(t)
	m.plain(isa.NEG, exactSize(t)).update(negated, source).emit()
	m.special(opSelect).user(t).update(m.Reg(v), negated).use(source).does(isa.CMP, exactSize(t)).use(negated).imm(0).when(isa.CondS).emit()
}

// borrows adds the CMP that sets the carry flag if an unsigned comparison holds.
func (in *inst) borrows(compare ir.Value) *inst {
	f := in.m.f
	if f.Op(compare) == ir.UGt {
		return in.ordered(f.Arg(compare, 1), f.Arg(compare, 0)).when(isa.CondB)
	}
	return in.ordered(f.Arg(compare, 0), f.Arg(compare, 1)).when(isa.CondB)
}

func (m *generator) carry(v, x, compare ir.Value, subtract bool) {
	m.special(opCarry).user(m.f.Type(v)).update(m.Reg(v), m.Reg(x)).borrows(compare).negateIf(subtract).emit()
}

func (m *generator) mask(v, compare ir.Value) {
	m.special(opMask).user(m.f.Type(v)).result(v).borrows(compare).emit()
}
