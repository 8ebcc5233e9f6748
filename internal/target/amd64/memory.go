// What the rules do for stores, atomics and the stack pointer.

package amd64

import (
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

func (m *generator) store(v, x ir.Value) {
	f := m.f
	t := f.Type(x)
	if f.Flags(v).Ordering() == ir.Sequential && t <= ir.Ptr {
		m.plain(isa.XCHG, exactSize(t)).update(m.NewReg(t), m.Reg(x)).accessed(v).emit()
		return
	}
	m.storeOf(m.special(opPlain), x).accessed(v).emit()
	m.orderStore(v)
}

// storeOf makes in a store of x, all but its address.
func (m *generator) storeOf(in *inst, x ir.Value) *inst {
	f := m.f
	t := f.Type(x)
	in.mode(memoryFirst)
	if f.Op(x) == ir.Bitcast && m.Uses(x) == 1 && m.IsNear(x) && t.Size() >= 4 {
		x = f.Arg(x, 0) // either kind of register can be stored
		t = f.Type(x)
	}
	if c, ok := f.Const(x); ok && fitsInt32(c) {
		return in.does(isa.MOV, exactSize(t)).imm(c)
	}
	if back.ClassOf(t) == mir.Vector && t.Size() == 2 {
		bits := m.NewReg(ir.I32)
		m.plain(isa.MOVD, 0).def(bits).value(x).emit()
		return in.does(isa.MOV, 2).use(bits)
	}
	return in.does(storing(t)).value(x)
}

// orderStore follows a store with the fence that its ordering needs.
func (m *generator) orderStore(store ir.Value) { m.fence(m.f.Flags(store)) }

// isUpdate reports whether a store writes just what a load read.
func (m *generator) isUpdate(store, load ir.Value) bool {
	f := m.f
	return f.Arg(store, 0) == f.Arg(load, 0) && f.Offset(store) == f.Offset(load) && f.Flags(store).IsPlain()
}

func (m *generator) updateMemory(store, operand ir.Value) {
	value := m.f.Arg(store, 1)
	m.plain(arithmetic(m.f.Op(value)), exactSize(m.f.Type(value))).register(operand).accessed(store).mode(memoryFirst).emit()
}

func (m *generator) atomic(v, pointer, x ir.Value) {
	t, op := m.f.Type(v), ir.AtomicOp(m.f.Aux(v))
	size := exactSize(t)
	switch {
	case op == ir.AtomicSwap:
		m.plain(isa.XCHG, size).update(m.Reg(v), m.Reg(x)).memory(pointer, 0).emit()
	case !m.IsWanted(v) && op == ir.AtomicAdd:
		m.plain(isa.ADD, size).register(x).memory(pointer, 0).mode(memoryFirst | prefixed).emit()
	case !m.IsWanted(v):
		m.plain(isa.SUB, size).register(x).memory(pointer, 0).mode(memoryFirst | prefixed).emit()
	default:
		addend := m.Reg(x)
		if op == ir.AtomicSub {
			addend = m.NewReg(t)
			m.plain(isa.NEG, roomySize(t)).update(addend, m.Reg(x)).emit()
		}
		m.plain(isa.XADD, size).update(m.Reg(v), addend).memory(pointer, 0).mode(memoryFirst | prefixed).emit()
	}
}

func (m *generator) compareExchange(v, pointer, expected, desired ir.Value) {
	in := m.plain(isa.CMPXCHG, exactSize(m.f.Type(v))).def(rax).use(rax).implied().value(desired).memory(pointer, 0)
	m.copyTo(rax, m.Reg(expected))
	in.mode(memoryFirst | prefixed).emit()
	m.copyTo(m.Reg(v), rax)
}

// fence orders stores before later loads; the processor keeps every other order by itself.
func (m *generator) fence(flags ir.Flags) {
	if flags.Ordering() == ir.Sequential { // faster than MFENCE
		m.plain(isa.OR, 8).at(atOutgoing, 0, 0).imm(0).mode(prefixed).emit()
	}
}

func (m *generator) prefetch(pointer ir.Value, hint uint32) {
	const localityMask = 3
	m.plain([...]isa.Op{isa.PREFETCHNTA, isa.PREFETCHT2, isa.PREFETCHT1, isa.PREFETCHT0}[hint&localityMask], 0).memory(pointer, 0).emit()
}

func (m *generator) alloca(result, size mir.Reg, align int64) {
	in := m.special(opAlloca).add(mir.EarlyDef(result)).use(size)
	in.Imm = max(align, back.StackAlign)
	in.emit()
}

// frameAddress follows the chain of frame pointers.
func (m *generator) frameAddress(v ir.Value) {
	levels, wantsReturn := m.f.Aux(v), m.f.Op(v) == ir.ReturnAddress
	if wantsReturn && levels == 0 {
		m.plain(isa.MOV, 8).result(v).at(atIncoming, 0, -wordSize).emit()
		return
	}
	m.needFramePointer()
	frame := rbp
	for range levels {
		outer := m.newWord()
		m.plain(isa.MOV, 8).def(outer).at(atRegister, 0, 0).use(frame).emit()
		frame = outer
	}
	if wantsReturn {
		m.plain(isa.MOV, 8).result(v).at(atRegister, 0, wordSize).use(frame).emit()
	} else {
		m.plain(isa.MOV, 8).result(v).use(frame).emit()
	}
}
