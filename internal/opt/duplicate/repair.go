// Package duplicate restores SSA form after a pass has copied blocks.
//
// A value that was copied has become a variable with several definitions. A
// pass makes all its copies first, and then one scan finds the uses that a
// copy may reach, so the cost does not grow with the number of regions copied.
// Within a batch a copy must not be copied again.
package duplicate

import (
	"lucc/internal/dense"
	"lucc/internal/opt"
	"lucc/ir"
)

// A Repairer collects copies, and then gives each use the definition that reaches it.
type Repairer struct {
	variableOf []uint32 // by value: an index in variables, or zero
	variables  []variable
	copies     []link // value is the copy
	uses       []link // value is the user
}

// A variable is an original, with the heads of its two lists.
type variable struct {
	original     ir.Value
	copies, uses uint32
}

type link struct {
	value   ir.Value
	operand uint32
	next    uint32
}

// Begin starts a batch.
func (r *Repairer) Begin(f *ir.Func) {
	for _, variable := range r.variables {
		r.variableOf[variable.original] = 0
	}
	r.variableOf = dense.Extended(r.variableOf, f.NumValues())
	r.variables = append(r.variables[:0], variable{})
	r.copies, r.uses = append(r.copies[:0], link{}), append(r.uses[:0], link{})
}

// Add records that an instruction has a copy, which is in another block.
func (r *Repairer) Add(f *ir.Func, original, duplicate ir.Value) {
	if t := f.Type(original); t == ir.Void || t == ir.Tuple {
		return
	}
	r.variableOf = dense.Extended(r.variableOf, int(original)+1)
	if r.variableOf[original] == 0 {
		r.variableOf[original] = uint32(len(r.variables))
		r.variables = append(r.variables, variable{original: original})
	}
	head := &r.variables[r.variableOf[original]].copies
	r.copies = dense.Append(r.copies, link{value: duplicate, next: *head})
	*head = uint32(len(r.copies) - 1)
}

// AddBlocks records the copies that a cloner has just made of some blocks.
func (r *Repairer) AddBlocks(f *ir.Func, cloner *ir.Cloner, blocks ...ir.Block) {
	for _, b := range blocks {
		for v := range f.Insts(b) {
			r.Add(f, v, cloner.Value(v))
		}
	}
}

// Repair ends the batch. It adds phis, but leaves the blocks as they are.
func (r *Repairer) Repair(f *ir.Func, s *opt.Scratch) {
	if len(r.variables) == 1 {
		return
	}
	r.findUses(f)
	if len(r.uses) == 1 {
		return
	}
	updater := s.Updater(f)
	for _, variable := range r.variables {
		if variable.uses == 0 {
			continue
		}
		updater.Begin(f.Type(variable.original))
		updater.Define(f.Block(variable.original), variable.original)
		for i := variable.copies; i != 0; i = r.copies[i].next {
			updater.Define(f.Block(r.copies[i].value), r.copies[i].value)
		}
		for i := variable.uses; i != 0; i = r.uses[i].next {
			user, operand := r.uses[i].value, int(r.uses[i].operand)
			if b := f.Block(user); f.Op(user) == ir.Phi {
				f.SetArg(user, operand, updater.AtEnd(f.Preds(b)[operand].Block))
			} else {
				f.SetArg(user, operand, updater.AtStart(b))
			}
		}
	}
}

// findUses lists the uses of each original outside its own block.
func (r *Repairer) findUses(f *ir.Func) {
	r.variableOf = dense.Extended(r.variableOf, f.NumValues())
	for v := range f.Values() {
		for i, arg := range f.Args(v) {
			if r.variableOf[arg] == 0 {
				continue
			}
			at := f.Block(v)
			if f.Op(v) == ir.Phi {
				at = f.Preds(at)[i].Block
			}
			if at != f.Block(arg) {
				head := &r.variables[r.variableOf[arg]].uses
				r.uses = dense.Append(r.uses, link{value: v, operand: uint32(i), next: *head})
				*head = uint32(len(r.uses) - 1)
			}
		}
	}
}
