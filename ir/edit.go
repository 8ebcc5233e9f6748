// Adding, moving, changing and removing instructions.

package ir

import "lucc/internal/dense"

func (f *Func) newValue() Value {
	f.insts = dense.Append(f.insts, inst{})
	return Value(len(f.insts) - 1)
}

// link puts v into b, ahead of before, or last if before is zero.
func (f *Func) link(v Value, b Block, before Value) {
	in, blk := &f.insts[v], &f.blocks[b]
	in.block, in.next = b, before
	if before == 0 {
		in.prev, blk.last = blk.last, v
	} else {
		in.prev, f.insts[before].prev = f.insts[before].prev, v
	}
	if in.prev == 0 {
		blk.first = v
	} else {
		f.insts[in.prev].next = v
	}
}

// unlink takes v out of its block. It keeps v.next, so that a walk which
// stands on v can go on.
func (f *Func) unlink(v Value) {
	in := &f.insts[v]
	blk := &f.blocks[in.block]
	if in.prev == 0 {
		blk.first = in.next
	} else {
		f.insts[in.prev].next = in.next
	}
	if in.next == 0 {
		blk.last = in.prev
	} else {
		f.insts[in.next].prev = in.prev
	}
	in.block = 0
}

// Remove deletes v, which nothing that remains may use. Removing a terminator leaves its edges.
func (f *Func) Remove(v Value) {
	f.unlink(v)
	f.insts[v].op = Invalid
}

// Replace deletes instruction v and makes its users use w.
func (f *Func) Replace(v, w Value) {
	w = f.Resolve(w)
	if w == v {
		return
	}
	f.unlink(v)
	in := &f.insts[v]
	in.op, in.args[0] = forward, w
}

// Merge replaces v by its equal w, which keeps only the promises that both made.
func (f *Func) Merge(v, w Value) {
	gone, kept := &f.insts[v], &f.insts[w]
	if kept.op == Load || kept.op == Store {
		kept.flags = kept.flags.WithAlign(min(kept.flags.Align(), gone.flags.Align()))
		kept.args[2] = Value(f.Tag(v).Merge(f.Tag(w)))
	} else {
		kept.flags &= gone.flags
	}
	f.Replace(v, w)
}

// MoveBefore moves v to just ahead of another instruction.
func (f *Func) MoveBefore(v, before Value) {
	f.unlink(v)
	f.link(v, f.Block(before), before)
}

// Rewrite changes v's operation, flags and operands in place. Its type, aux and position stay.
func (f *Func) Rewrite(v Value, op Op, flags Flags, args ...Value) {
	in := &f.insts[v]
	in.op, in.flags = op, flags
	f.SetArgs(v, args...)
}

// SetArgs replaces all the operands of v.
func (f *Func) SetArgs(v Value, args ...Value) {
	if in := &f.insts[v]; in.op.IsVariadic() {
		in.setSpan(f.operands.add(args, 0))
	} else {
		copy(in.args[:], args)
	}
}

// SetArg replaces operand i of v.
func (f *Func) SetArg(v Value, i int, arg Value) { f.rawArgs(&f.insts[v])[i] = arg }

// AddArg appends an operand to a Phi or another variadic instruction.
func (f *Func) AddArg(v, arg Value) {
	in := &f.insts[v]
	in.setSpan(f.operands.push(in.span(), arg))
}

// SetType changes the type of instruction v.
func (f *Func) SetType(v Value, t Type) { f.insts[v].typ = t }

// SetFlags changes the flags of v.
func (f *Func) SetFlags(v Value, flags Flags) { f.insts[v].flags = flags }

// SetAux changes the number that instruction v carries.
func (f *Func) SetAux(v Value, aux uint32) { f.insts[v].aux = aux }

// SetLoc changes where v came from.
func (f *Func) SetLoc(v Value, loc Loc) { f.insts[v].loc = loc }

// SetAccess changes the offset, tag and flags of a Load or Store.
func (f *Func) SetAccess(v Value, access Access) {
	in := &f.insts[v]
	in.aux, in.args[2], in.flags = uint32(access.Offset), Value(access.Tag), access.Flags
}
