// Variable arguments.
//
// A function that starts a va_list saves the argument registers that its named
// parameters left over. The list holds an offset into that area for each
// class, and a pointer to the next argument on the stack.

package amd64

import (
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// The fields of a va_list.
const (
	integerOffsetField = 0
	vectorOffsetField  = 4
	stackField         = 8
	savedField         = 16
)

// The layout of the save area.
const (
	savedVectorSize = 16
	savedIntegers   = int64(len(integerArguments)) * wordSize
	savedSize       = savedIntegers + vectorArguments*savedVectorSize
)

func (m *generator) vaStart(list ir.Value) {
	p := &m.parameters
	if p.saved == 0 {
		p.saved = m.Frame.NewSlot(savedSize, savedVectorSize) + 1
	}
	m.plain(isa.MOV, 4).memory(list, integerOffsetField).imm(int64(p.integers) * wordSize).emit()
	m.plain(isa.MOV, 4).memory(list, vectorOffsetField).imm(savedIntegers + int64(p.vectors)*savedVectorSize).emit()
	stack, saved := m.newWord(), m.newWord()
	m.plain(isa.LEA, 8).def(stack).at(atIncoming, 0, p.stack).emit()
	m.plain(isa.MOV, 8).use(stack).memory(list, stackField).mode(memoryFirst).emit()
	m.plain(isa.LEA, 8).def(saved).atSlot(p.saved-1, 0).emit()
	m.plain(isa.MOV, 8).use(saved).memory(list, savedField).mode(memoryFirst).emit()
}

func (m *generator) saveArguments() {
	p := &m.parameters
	for i := p.integers; i < len(integerArguments); i++ {
		m.plain(isa.MOV, 8).use(integerArguments[i]).atSlot(p.saved-1, int64(i)*wordSize).mode(memoryFirst).emit()
	}
	m.operands = append(m.operands[:0], mir.Use(rax))
	for i := p.vectors; i < vectorArguments; i++ {
		m.operands = append(m.operands, mir.Use(xmm0+mir.Reg(i)))
	}
	m.emitLong(m.special(opSaveVectors).atSlot(p.saved-1, savedIntegers))
}

// A vaArg builds the code for one VaArg.
type vaArg struct {
	ir.Builder
	list, scratch ir.Value
	passing       *ir.Passing
}

// ExpandVaArg takes an argument from the save area if all its pieces are there, and else from the stack.
func (m *generator) ExpandVaArg(f *ir.Func, v ir.Value) {
	b := vaArg{Builder: f.Before(v), list: f.Arg(v, 0), scratch: f.Arg(v, 1), passing: f.Passing(v)}
	if len(b.passing.Pieces) == 0 {
		f.Replace(v, b.fromStack())
		return
	}
	head := f.Block(v)
	join, onStack := f.SplitBefore(v), f.NewBlock()
	b.MoveTo(head)

	classes := [mir.NumClasses]savedClass{
		mir.General: {field: integerOffsetField, step: wordSize, limit: savedIntegers},
		mir.Vector:  {field: vectorOffsetField, step: savedVectorSize, limit: savedSize},
	}
	for _, piece := range b.passing.Pieces {
		class := &classes[back.ClassOf(piece.Type)]
		class.needed += class.step
	}
	for i := range classes {
		if class := &classes[i]; class.needed > 0 {
			class.offset = b.Load(ir.I32, b.list, ir.Access{Offset: class.field})
			from, fits := b.Block, f.NewBlock()
			b.Branch(b.Compare(ir.ULe, class.offset, f.Int(ir.I32, class.limit-class.needed)), fits, onStack)
			f.Succs(from)[0].Weight, f.Succs(from)[1].Weight = 4, 1
			b.MoveTo(fits)
		}
	}
	saved := b.fromRegisters(&classes)
	b.Jump(join)
	b.MoveTo(onStack)
	stacked := b.fromStack()
	b.Jump(join)
	f.Replace(v, f.NewPhi(join, ir.Ptr, saved, stacked))
}

// A savedClass is one class of registers in the save area.
type savedClass struct {
	field               int32
	step, limit, needed int64
	offset, next        ir.Value
}

func (b *vaArg) fromRegisters(classes *[mir.NumClasses]savedClass) ir.Value {
	f := b.Func
	area := b.Load(ir.Ptr, b.list, ir.Access{Offset: savedField})
	for i := range classes {
		if class := &classes[i]; class.needed > 0 {
			class.next = b.Binary(ir.PtrAdd, 0, area, b.Convert(ir.ZExt, ir.I64, class.offset))
			b.Store(b.list, b.Binary(ir.Add, 0, class.offset, f.Int(ir.I32, class.needed)), ir.Access{Offset: class.field})
		}
	}
	pieces := b.passing.Pieces
	if len(pieces) == 1 && pieces[0].Offset == 0 && b.passing.Align <= classes[back.ClassOf(pieces[0].Type)].step {
		return classes[back.ClassOf(pieces[0].Type)].next
	}
	for _, piece := range pieces {
		class := &classes[back.ClassOf(piece.Type)]
		b.Store(b.scratch, b.Load(piece.Type, class.next, ir.Access{}), ir.Access{Offset: int32(piece.Offset)})
		class.next = b.Offset(class.next, class.step)
	}
	return b.scratch
}

func (b *vaArg) fromStack() ir.Value {
	f := b.Func
	arg := b.Load(ir.Ptr, b.list, ir.Access{Offset: stackField})
	if align := b.passing.Align; align > wordSize {
		padding := b.Unary(ir.Neg, 0, b.Convert(ir.PtrToInt, ir.I64, arg))
		arg = b.Binary(ir.PtrAdd, 0, arg, b.Binary(ir.And, 0, padding, f.Int(ir.I64, align-1)))
	}
	b.Store(b.list, b.Offset(arg, back.AlignUp(b.passing.Size, wordSize)), ir.Access{Offset: stackField})
	return arg
}
