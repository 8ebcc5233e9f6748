package ir

// A Builder adds instructions to a function. It folds nothing.
type Builder struct {
	Func   *Func
	Block  Block
	Before Value // new instructions go ahead of this one; at the end of Block if zero
	Loc    Loc   // given to each new instruction
}

// Before returns a builder that inserts ahead of v, with v's position.
func (f *Func) Before(v Value) Builder {
	return Builder{Func: f, Block: f.Block(v), Before: v, Loc: f.Loc(v)}
}

// AtEnd returns a builder that appends to b.
func (f *Func) AtEnd(b Block) Builder { return Builder{Func: f, Block: b} }

// MoveTo makes the builder append to another block.
func (b *Builder) MoveTo(block Block) { b.Block, b.Before = block, 0 }

// Emit adds any instruction that has no aux or detail.
func (b *Builder) Emit(op Op, t Type, flags Flags, args ...Value) Value {
	v := b.emit(op, t, flags, 0, 0, 0, 0)
	b.Func.SetArgs(v, args...)
	return v
}

// EmitAux adds an instruction that carries a number.
func (b *Builder) EmitAux(op Op, t Type, flags Flags, aux uint32, args ...Value) Value {
	v := b.Emit(op, t, flags, args...)
	b.Func.insts[v].aux = aux
	return v
}

func (b *Builder) emit(op Op, t Type, flags Flags, aux uint32, x, y, z Value) Value {
	f := b.Func
	v := f.newValue()
	in := &f.insts[v]
	in.op, in.typ, in.flags, in.aux, in.loc = op, t, flags, aux, b.Loc
	in.args[0], in.args[1], in.args[2] = x, y, z
	f.link(v, b.Block, b.Before)
	return v
}

// Unary adds an operation whose result has its operand's type.
func (b *Builder) Unary(op Op, flags Flags, x Value) Value {
	return b.emit(op, b.Func.Type(x), flags, 0, x, 0, 0)
}

// Binary adds an operation whose result has its first operand's type.
func (b *Builder) Binary(op Op, flags Flags, x, y Value) Value {
	return b.emit(op, b.Func.Type(x), flags, 0, x, y, 0)
}

// Compare adds a comparison or an overflow test.
func (b *Builder) Compare(op Op, x, y Value) Value {
	return b.emit(op, b.Func.Type(x).comparison(), 0, 0, x, y, 0)
}

// comparison returns the type that comparing two values of type t yields.
func (t Type) comparison() Type {
	if t.IsVector() {
		return VectorOf(IntOfSize(t.Elem().Size()), t.Lanes())
	}
	return Bool
}

// Convert adds a conversion of x to type t.
func (b *Builder) Convert(op Op, t Type, x Value) Value { return b.emit(op, t, 0, 0, x, 0, 0) }

// Resize converts an integer to another width, if it differs, by Trunc or by extension.
func (b *Builder) Resize(extension Op, t Type, x Value) Value {
	switch from := b.Func.Type(x); {
	case from == t:
		return x
	case from.Bits() > t.Bits():
		return b.Convert(Trunc, t, x)
	}
	return b.Convert(extension, t, x)
}

// Offset returns a pointer a constant number of bytes further into the same object.
func (b *Builder) Offset(ptr Value, bytes int64) Value {
	if bytes == 0 {
		return ptr
	}
	return b.Binary(PtrAdd, NoSignedWrap, ptr, b.Func.Int(I64, bytes))
}

// Select adds a choice between two values.
func (b *Builder) Select(cond, ifTrue, ifFalse Value) Value {
	return b.emit(Select, b.Func.Type(ifTrue), 0, 0, cond, ifTrue, ifFalse)
}

// Proj adds result i of a tuple.
func (b *Builder) Proj(t Type, tuple Value, i int) Value {
	return b.emit(Proj, t, 0, uint32(i), tuple, 0, 0)
}

// Shuffle adds a choice of lanes from x and y.
func (b *Builder) Shuffle(x, y Value, lanes []uint8) Value {
	t := VectorOf(b.Func.Type(x).Elem(), len(lanes))
	return b.emit(Shuffle, t, 0, b.Func.addDetail(lanes), x, y, 0)
}

// Load adds a read of memory.
func (b *Builder) Load(t Type, addr Value, access Access) Value {
	return b.emit(Load, t, access.Flags, uint32(access.Offset), addr, 0, Value(access.Tag))
}

// Store adds a write to memory.
func (b *Builder) Store(addr, value Value, access Access) Value {
	return b.emit(Store, Void, access.Flags, uint32(access.Offset), addr, value, Value(access.Tag))
}

// VaArg adds a step through a va_list.
func (b *Builder) VaArg(list, scratch Value, passing *Passing) Value {
	return b.emit(VaArg, Ptr, 0, b.Func.addDetail(passing), list, scratch, 0)
}

// Call adds a call.
func (b *Builder) Call(sig *Signature, flags Flags, callee Value, args ...Value) Value {
	f := b.Func
	list := f.operands.add(nil, 1+len(args))
	list.len = list.cap
	operands := f.operands.items(list)
	operands[0] = callee
	copy(operands[1:], args)
	v := b.emit(Call, sig.ResultType(), flags, f.addDetail(sig), 0, 0, 0)
	f.insts[v].setSpan(list)
	return v
}

// Asm adds inline assembly. With successors it is an AsmGoto and ends the block.
func (b *Builder) Asm(text *Assembly, flags Flags, args []Value, succs ...Block) Value {
	op := Asm
	if len(succs) > 0 {
		op = AsmGoto
	}
	b.addPinned(succs)
	return b.EmitAux(op, resultType(text.Results()), flags, b.Func.addDetail(text), args...)
}

// NewPhi adds a phi at the start of a block. Operands may follow by AddArg.
func (f *Func) NewPhi(b Block, t Type, args ...Value) Value {
	build := Builder{Func: f, Block: b, Before: f.First(b)}
	v := build.emit(Phi, t, 0, 0, 0, 0, 0)
	f.insts[v].setSpan(f.operands.add(args, len(f.Preds(b))))
	return v
}

// Jump ends the block with a jump.
func (b *Builder) Jump(to Block) {
	b.emit(Jump, Void, 0, 0, 0, 0, 0)
	b.Func.AddEdge(b.Block, to, 0)
}

// Branch ends the block with a two-way branch of unknown likelihood.
func (b *Builder) Branch(cond Value, ifTrue, ifFalse Block) {
	b.emit(Branch, Void, 0, 0, cond, 0, 0)
	b.Func.AddEdge(b.Block, ifTrue, 0)
	b.Func.AddEdge(b.Block, ifFalse, 0)
}

// Switch ends the block with a choice among succs, the first of which is the default.
func (b *Builder) Switch(x Value, cases []Case, succs ...Block) {
	b.emit(Switch, Void, 0, b.Func.addDetail(cases), x, 0, 0)
	for _, succ := range succs {
		b.Func.AddEdge(b.Block, succ, 0)
	}
}

// IndirectJump ends the block with a jump to one of succs, which it pins.
func (b *Builder) IndirectJump(addr Value, succs ...Block) {
	b.emit(IndirectJump, Void, 0, 0, addr, 0, 0)
	b.addPinned(succs)
}

func (b *Builder) addPinned(succs []Block) {
	for _, succ := range succs {
		b.Func.AddEdge(b.Block, succ, 0)
		b.Func.Pin(succ)
	}
}

// Ret ends the block with a return.
func (b *Builder) Ret(results ...Value) { b.Emit(Ret, Void, 0, results...) }

// Unreachable ends a block whose end is never reached.
func (b *Builder) Unreachable() { b.emit(Unreachable, Void, 0, 0, 0, 0, 0) }
