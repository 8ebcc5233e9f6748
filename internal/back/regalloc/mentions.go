// Where each variable is read and written, and which registers the
// instructions take for themselves. One backward walk finds both.

package regalloc

import (
	"iter"

	"lucc/internal/back/mir"
	"lucc/internal/dense"
)

// A mention is all that one instruction, or one copy on an edge, does with a variable.
type mention struct {
	inst    uint32
	next    uint32  // the variable's next mention; zero ends the list
	partner mir.Reg // sharing its register would save a copy
	edge    uint32  // for entering and leaving
	kind    mentionKind
}

type mentionKind uint8

const (
	reads    mentionKind = 1 << iota
	lingers              // is read, and must not share a register with a result
	writes               // is a result
	demands              // needs a register even if the variable is in memory
	entering             // is defined by an edge's copy; inst is the first of the block
	leaving              // is read by an edge's copy; inst is the last of the block
)

func (m *mention) onEdge() bool { return m.kind&(entering|leaving) != 0 }

// mentionsOf yields the mentions of a variable in the order of their points.
func (a *Allocator) mentionsOf(v mir.Reg) iter.Seq[*mention] {
	return func(yield func(*mention) bool) {
		for i := a.variables[v].mentions; i != 0; i = a.mentions[i].next {
			if !yield(&a.mentions[i]) {
				return
			}
		}
	}
}

func (a *Allocator) weightOf(m *mention) int64 {
	if m.onEdge() {
		return weight(a.f.Edges[m.edge].Frequency)
	}
	return weight(a.f.Blocks[a.insts[m.inst].block].Frequency)
}

func (a *Allocator) findMentions() {
	f := a.f
	a.mentions = dense.Sized(a.mentions, len(f.Operands)+2*len(f.Copies)+1)[:1]
	a.insts = dense.Sized(a.insts, len(f.Insts))
	f.Written = 0
	for b := len(f.Blocks) - 1; b >= 0; b-- {
		block := &f.Blocks[b]
		for e := block.FirstEdge; e < block.EndEdge; e++ {
			a.mentionCopies(e, leaving, block.End-1)
		}
		fixed := mir.RegSet(0) // physical registers that are live
		for i := block.End; i > block.First; i-- {
			fixed = a.mentionOperands(i-1, uint32(b), fixed)
		}
		for _, e := range a.preds.of(uint32(b)) {
			a.mentionCopies(e, entering, block.First)
		}
	}
}

func (a *Allocator) mentionCopies(edge uint32, kind mentionKind, inst uint32) {
	for _, c := range a.f.CopiesOf(&a.f.Edges[edge]) {
		v, partner := c.To, c.From
		if kind == leaving {
			v, partner = partner, v
		}
		// A copy of a variable to itself does nothing, but it does keep the variable live.
		if v != partner || kind == leaving && len(a.segments) == 0 {
			a.prepend(v, mention{inst: inst, partner: partner, edge: edge, kind: kind})
		}
	}
}

func (a *Allocator) prepend(v mir.Reg, m mention) {
	variable := &a.variables[v]
	variable.defined = variable.defined || m.kind&(writes|entering) != 0
	m.next, variable.mentions = variable.mentions, uint32(len(a.mentions))
	a.mentions = append(a.mentions, m)
}

// mentionOperands records one instruction. It takes the physical registers
// that are live after it, and returns those that are live before.
func (a *Allocator) mentionOperands(inst, block uint32, fixed mir.RegSet) mir.RegSet {
	in := &a.f.Insts[inst]
	operands := a.f.OperandsOf(in)
	at := &a.insts[inst]
	*at = occupancy{block: block}
	if isIdentity(in, operands) {
		operands = nil
	}
	form := formOf(in, operands)
	var read, written, lingering mir.RegSet
	for i, operand := range operands {
		if operand.Reg == mir.NoReg {
			continue
		}
		kind := form.kindOf(i)
		switch {
		case operand.Reg.IsVirtual():
			if a.needsRegister(&form, i) {
				kind |= demands
			}
			a.mentionOperand(operand.Reg, inst, kind, form.partnerOf(i))
		case kind&writes != 0:
			written |= operand.Reg.Set()
		case kind&lingers != 0:
			lingering |= operand.Reg.Set()
		default:
			read |= operand.Reg.Set()
		}
	}
	at.busy[1] = fixed | written | lingering
	if in.Traits&mir.Calls != 0 {
		at.busy[1] |= a.callerSaved
	}
	at.busy[0] = fixed&^written | read | lingering
	for class, usable := range a.usable {
		at.spare[class] += int16((usable &^ at.touched()).Len())
		a.f.Written |= written & usable
	}
	return at.busy[0]
}

func (a *Allocator) mentionOperand(v mir.Reg, inst uint32, kind mentionKind, partner mir.Reg) {
	m := &a.mentions[a.variables[v].mentions]
	if a.variables[v].mentions == 0 || m.inst != inst || m.onEdge() {
		a.prepend(v, mention{inst: inst, kind: kind &^ demands})
		m = &a.mentions[len(a.mentions)-1]
	}
	if kind&^m.kind&demands != 0 {
		a.insts[inst].spare[a.f.Virtuals[v].Class]--
	}
	if partner != v && partner != mir.NoReg {
		m.partner = partner
	}
	m.kind |= kind
	a.variables[v].defined = a.variables[v].defined || kind&writes != 0
}

// isIdentity reports whether in is a copy that coalescing has made empty.
func isIdentity(in *mir.Inst, operands []mir.Operand) bool {
	return in.Op == mir.Copy && operands[0].Reg == operands[1].Reg
}

// needsRegister reports whether operand i, were it in memory, would need a
// register of its own for the instruction. The rewriter relies on this.
func (a *Allocator) needsRegister(form *form, i int) bool {
	operand := form.operands[i]
	switch {
	case form.isCopy:
		return i == 0 && form.operands[1].Reg.IsVirtual()
	case form.isTied(i) && form.commutes:
		return form.folding != 2 || a.isConstant(operand.Reg) // it may change places with operand 2
	case form.isTied(i):
		return false // it goes straight into the result's register
	}
	return i != form.folding || a.isConstant(operand.Reg)
}
