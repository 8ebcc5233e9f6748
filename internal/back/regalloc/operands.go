// Rewriting one instruction's operands. One that is in memory is folded into
// the instruction or goes through the register that its demand kept free.

package regalloc

import (
	"math/bits"
	"slices"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

func (a *Allocator) rewriteInst(i uint32) {
	r := &a.rewriter
	in := &r.source[i]
	operands := a.f.OperandsOf(in)
	if in.Op == mir.Copy {
		a.rewriteCopy(i, operands[0].Reg, operands[1].Reg)
		return
	}
	r.names = r.names[:0]
	simple := true
	for k := range operands {
		operand := &operands[k]
		v := operand.Reg
		r.names = append(r.names, v)
		if !v.IsVirtual() {
			continue
		}
		if operand.Reg = a.variables[v].home; operand.Reg == mir.NoReg {
			operand.Reg = a.placeOf(v, readPoint(i)+point(operand.Role&mir.Defines))
			simple = false
		}
	}
	for _, operand := range operands {
		if operand.Role&mir.Tied != 0 && operand.Reg != operands[operand.Tie].Reg {
			simple = false
		}
	}
	if simple && in.Traits&mir.Commutes == 0 {
		a.f.Insts = dense.Append(a.f.Insts, *in)
		return
	}
	// Emitting may move f.Operands, so the repair works on a copy.
	r.operands = append(r.operands[:0], operands...)
	for k, name := range r.names {
		operands[k].Reg = name
	}
	repair := repair{Allocator: a, in: in, at: a.insts[i], form: formOf(in, operands)}
	repair.operands = r.operands
	repair.run()
}

func (a *Allocator) rewriteCopy(i uint32, toName, fromName mir.Reg) {
	m := &a.rewriter.mover
	to, from := a.placeOf(toName, writePoint(i)), a.placeOf(fromName, readPoint(i))
	switch {
	case toName == fromName:
	case !toName.IsVirtual() && !fromName.IsVirtual():
		a.emitCopy(to, from, a.widest(a.classOf(to)))
	default:
		variable := a.carrier(toName, fromName, from)
		m.add(to, from, variable)
		a.flushMoves(a.insts[i].touched())
		if toName.IsVirtual() && a.variables[toName].storeAtDef && to.IsPhysical() {
			a.emitSimpleMove(move{a.variables[toName].slot, to, toName})
		}
	}
	if a.options.Check {
		a.checker.noteCopy(a.f, &a.rewriter.source[i], to)
	}
}

func (a *Allocator) classOf(reg mir.Reg) mir.Class {
	if slices.Contains(a.regs.Order[mir.Vector], reg) {
		return mir.Vector
	}
	return mir.General
}

// A repair makes one instruction's operands legal. They hold places by now,
// and the rewriter's names say whose.
type repair struct {
	*Allocator
	form
	in     *mir.Inst
	at     occupancy // grows by the scratch registers
	folded int       // the use that stays in memory, or -1
}

func (r *repair) name(i int) mir.Reg { return r.rewriter.names[i] }

// isAbsent reports whether operand i has a value that is not in a register.
func (r *repair) isAbsent(i int) bool {
	return r.name(i).IsVirtual() && !r.operands[i].Reg.IsPhysical()
}

func (r *repair) run() {
	if len(r.operands) == 1 && r.operands[0].IsDef() && r.isAbsent(0) && r.isConstant(r.name(0)) {
		return // the constant is computed where it is needed instead
	}
	r.rewriter.stores = r.rewriter.stores[:0]
	r.commute()
	inPlace := r.chooseFold()

	// Those that need a register at both points choose first.
	for i := range r.operands {
		if r.needsLoad(i) && r.useLingers(i) {
			r.load(i, true)
		}
	}
	for i, operand := range r.operands {
		if operand.IsDef() && r.name(i).IsVirtual() && (i != 0 || !inPlace) {
			r.result(i)
		}
	}
	r.commute()
	for i := range r.operands {
		if r.needsLoad(i) {
			r.load(i, false)
		}
	}
	r.tie()

	copy(r.f.OperandsOf(r.in), r.operands)
	r.f.Insts = dense.Append(r.f.Insts, *r.in)
	for _, store := range r.rewriter.stores {
		r.emitSimpleMove(store)
	}
}

// commute exchanges the uses if the second is where the result goes.
func (r *repair) commute() {
	operands, names := r.operands, r.rewriter.names
	if !r.commutes || operands[0].Reg != operands[2].Reg || operands[0].Reg == operands[1].Reg || r.name(2) == mir.NoReg {
		return
	}
	operands[1].Reg, operands[2].Reg = operands[2].Reg, operands[1].Reg
	names[1], names[2] = names[2], names[1]
	r.chooseFold()
}

// chooseFold picks the use that stays in memory, and reports whether the result does too.
func (r *repair) chooseFold() (inPlace bool) {
	operands := r.operands
	r.folded = -1
	if r.in.Traits&mir.UpdatesMemory != 0 && r.twins == 0 && operands[0].Reg.IsSlot() && r.name(0) == r.name(1) &&
		operands[0].Reg == operands[1].Reg && r.f.Virtuals[r.name(0)].Size <= r.in.Size {
		r.folded = 1
		return true
	}
	for i, operand := range operands {
		if operand.Role&mir.Folds != 0 && operand.Reg.IsSlot() && !r.followsTie(i) {
			r.folded = i
		}
	}
	return false
}

func (r *repair) needsLoad(i int) bool {
	return !r.operands[i].IsDef() && r.isAbsent(i) && i != r.folded && !r.followsTie(i)
}

func (r *repair) take(v mir.Reg, busy mir.RegSet) mir.Reg {
	reg := r.scratch(r.f.Virtuals[v].Class, busy)
	if reg == mir.NoReg {
		r.rewriter.impossible = true
		return r.regs.Order[r.f.Virtuals[v].Class][0]
	}
	return reg
}

// load brings use i, and any other use of the same variable, into a scratch register.
func (r *repair) load(i int, lingers bool) {
	v, busy := r.name(i), r.at.busy[0]
	if lingers {
		busy = r.at.touched()
	} else if r.tiedUses != 0 {
		busy |= registerSet(r.operands[0].Reg) // it commutes, and the tie's copy is yet to come
	}
	reg := r.take(v, busy)
	r.emitSimpleMove(move{reg, r.operands[i].Reg, v})
	r.at.busy[0] |= reg.Set()
	if lingers {
		r.at.busy[1] |= reg.Set()
	}
	for k := range r.operands {
		if r.name(k) == v && !r.operands[k].IsDef() && k != r.folded {
			r.operands[k].Reg = reg
		}
	}
}

// result finds a register for result i if it has none, and plans its store.
func (r *repair) result(i int) {
	v, operand := r.name(i), &r.operands[i]
	variable := &r.variables[v]
	if r.isAbsent(i) {
		operand.Reg = r.resultRegister(i)
		r.at.busy[1] |= operand.Reg.Set()
	} else if !variable.storeAtDef {
		return
	}
	if !r.isTemporary(v) {
		r.rewriter.stores = append(r.rewriter.stores, move{variable.slot, operand.Reg, v})
	}
}

// isTemporary reports whether v is dead as soon as it is written.
func (a *Allocator) isTemporary(v mir.Reg) bool {
	segments := a.segmentsOf(v)
	return len(segments) == 1 && segments[0].end-segments[0].start == 1
}

// resultRegister prefers the register of the use that the result replaces.
func (r *repair) resultRegister(i int) mir.Reg {
	operand, class := r.operands[i], r.f.Virtuals[r.name(i)].Class
	free := r.usable[class] &^ r.at.busy[1]
	if operand.Role&mir.Tied != 0 && free&registerSet(r.operands[operand.Tie].Reg) != 0 {
		return r.operands[operand.Tie].Reg
	}
	return r.take(r.name(i), r.at.busy[1])
}

// tie copies each tied use into its result's register.
func (r *repair) tie() {
	for i, operand := range r.operands {
		if operand.Role&mir.Tied == 0 {
			continue
		}
		use := &r.operands[operand.Tie]
		if from := r.name(int(operand.Tie)); from.IsVirtual() || r.name(i).IsVirtual() {
			r.rewriter.mover.add(operand.Reg, use.Reg, r.carrier(r.name(i), from, use.Reg))
		}
		use.Reg = operand.Reg
		for twins := r.twins; twins != 0; twins &= twins - 1 {
			r.operands[bits.TrailingZeros64(twins)].Reg = operand.Reg
		}
	}
	r.flushMoves(r.at.touched())
}
