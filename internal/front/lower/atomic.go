// Atomic objects and builtins.
//
// An object that the processor can access at once is handled as an integer of
// its size. Any other goes through the generic functions of libatomic.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/ir"
)

// word returns the integer as which p can be accessed atomically, or Void.
func (l *lowerer) word(p place) ir.Type {
	if size := l.u.Size(p.typ); size <= l.layout.MaxAtomicSize {
		return ir.IntOfSize(size)
	}
	return ir.Void
}

func (p place) atomicFlags(order ir.Ordering) ir.Flags { return p.flags() | ir.Ordered(order) }

// callAtomic calls a generic function on the object p, with pointers to buffers.
// Those functions may be stronger than was asked.
func (l *lowerer) callAtomic(name string, result ast.Type, p place, buffers ...place) ir.Value {
	args := []operand{scalar(l.sizeOf(p.typ), ast.ULong), scalar(l.address(p), ast.VoidPtr)}
	for _, buffer := range buffers {
		args = append(args, scalar(l.address(buffer), ast.VoidPtr))
	}
	order := scalar(l.f.Int(ir.I32, ast.OrderSeqCst), ast.Int)
	if args = append(args, order); result == ast.Bool {
		args = append(args, order) // for failure
	}
	return l.callLibrary(name, 0, result, args...).value
}

// raw returns p for access to its bytes.
func (p place) raw() place {
	p.punned = true
	return p
}

// snapshot returns a copy of the atomic object p.
func (l *lowerer) snapshot(p place) place {
	held := l.temporary(p.typ)
	if word := l.word(p); word != ir.Void {
		l.write(held.raw(), l.b.Load(word, l.address(p), ir.Access{Flags: p.atomicFlags(ir.Sequential)}))
	} else {
		l.callAtomic("__atomic_load", ast.Void, p, held)
	}
	return held
}

// publish stores a copy of from in the atomic object p.
func (l *lowerer) publish(p, from place) {
	if word := l.word(p); word != ir.Void {
		l.b.Store(l.address(p), l.read(from.raw(), word), ir.Access{Flags: p.atomicFlags(ir.Sequential)})
	} else {
		l.callAtomic("__atomic_store", ast.Void, p, from)
	}
}

func (l *lowerer) loadAtomic(p place) ir.Value { return l.loadOrdered(p, ir.Sequential) }

func (l *lowerer) storeAtomic(p place, v ir.Value) { l.storeOrdered(p, v, ir.Sequential) }

func (l *lowerer) loadOrdered(p place, order ir.Ordering) ir.Value {
	t, word := l.typeOf(p.typ), l.word(p)
	if word == ir.Void {
		return l.load(l.snapshot(p))
	}
	return l.reinterpret(l.b.Load(choose(t == ir.Ptr, t, word), l.address(p), ir.Access{Flags: p.atomicFlags(order)}), t)
}

func (l *lowerer) storeOrdered(p place, v ir.Value, order ir.Ordering) {
	word := l.word(p)
	if word == ir.Void {
		l.publish(p, l.inPlace(scalar(v, p.typ)))
		return
	}
	if l.f.Type(v) != ir.Ptr {
		v = l.reinterpret(v, word)
	}
	l.b.Store(l.address(p), v, ir.Access{Flags: p.atomicFlags(order)})
}

// compareExchange stores desired in p if that equals expected, and otherwise
// updates expected. It returns a Bool: whether it stored.
func (l *lowerer) compareExchange(p, expected place, desired operand, order ir.Ordering) ir.Value {
	word := l.word(p)
	if word == ir.Void {
		stored := l.callAtomic("__atomic_compare_exchange", ast.Bool, p, expected, l.inPlace(desired))
		return l.isNonzero(number{re: stored}, true)
	}
	if desired.value == 0 {
		desired.value = l.read(desired.at.raw(), word)
	}
	want := l.read(expected.raw(), word)
	old := l.b.Emit(ir.CmpXchg, word, p.atomicFlags(order), l.address(p), want, l.reinterpret(desired.value, word))
	stored := l.b.Compare(ir.Eq, old, want)
	failed, end := l.newTarget(), l.newTarget()
	l.fork(stored, end, failed, bias{})
	l.land(failed)
	l.write(expected.raw(), old)
	l.land(end)
	return stored
}

// retry replaces the value of p by what compute makes of it, until no other thread interferes.
func (l *lowerer) retry(p place, compute func(old number) number) (old, updated number) {
	expected, desired := l.snapshot(p), l.temporary(p.typ)
	again, end := l.newTarget(), l.newTarget()
	l.openLoop(again)
	old = l.loadNumber(expected)
	updated = compute(old)
	l.storeNumber(desired, updated)
	l.fork(l.compareExchange(p, expected, operand{at: desired}, ir.Sequential), end, again, bias{})
	l.land(end)
	return old, updated
}

// updateAtomic carries out a compound assignment to an atomic object.
func (l *lowerer) updateAtomic(p place, change update) (old, updated number) {
	u := l.u
	kind, y := u.Kind(p.typ), change.y.re
	op, direct := ir.AtomicAdd, kind == ast.KindPointer ||
		kind > ast.KindBool && kind < ast.KindBitInt && u.Kind(change.in).IsInteger() && u.Kind(change.in) != ast.KindBitInt
	switch change.op {
	case ast.Add, ast.PtrAdd:
	case ast.Sub, ast.PtrSub:
		op = ir.AtomicSub
	case ast.And, ast.Or, ast.Xor:
		op = ir.AtomicAnd + ir.AtomicOp(change.op-ast.And)
	default:
		direct = false
	}
	if !direct {
		return l.retry(p, func(old number) number { return l.apply(change, old, p.typ) })
	}
	if kind == ast.KindPointer {
		y = l.scaled(y, u.Elem(p.typ))
	}
	old.re, updated.re = l.modify(p, op, l.resize(y, ir.IntOfSize(u.Size(p.typ)), true), ir.Sequential)
	return old, updated
}

// modify applies op to the integer or pointer at p, and returns its values before and after.
func (l *lowerer) modify(p place, op ir.AtomicOp, y ir.Value, order ir.Ordering) (old, updated ir.Value) {
	t, word := l.typeOf(p.typ), l.word(p)
	if word == ir.Void {
		before, after := l.retry(p, func(old number) number { return number{re: l.combine(op, old.re, y)} })
		return before.re, after.re
	}
	y = l.reinterpret(y, word)
	old = l.b.EmitAux(ir.Atomic, word, p.atomicFlags(order), uint32(op), l.address(p), y)
	return l.reinterpret(old, t), l.reinterpret(l.combine(op, old, y), t)
}

func (l *lowerer) combine(op ir.AtomicOp, x, y ir.Value) ir.Value {
	switch op {
	case ir.AtomicSwap:
		return y
	case ir.AtomicNand:
		return l.b.Unary(ir.Not, 0, l.b.Binary(ir.And, 0, x, y))
	}
	ops := [...]ir.Op{ir.AtomicAdd: ir.Add, ir.AtomicSub: ir.Sub, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor}
	return l.b.Binary(ops[op], 0, x, y)
}

// ordering translates a memory order. One that is not constant gets the strongest.
func (l *lowerer) ordering(order ir.Value) ir.Ordering {
	switch c, constant := l.f.Const(order); {
	case !constant:
	case c == ast.OrderRelaxed:
		return ir.Relaxed
	case c == ast.OrderConsume, c == ast.OrderAcquire:
		return ir.Acquire
	case c == ast.OrderRelease:
		return ir.Release
	case c == ast.OrderAcqRel:
		return ir.AcquireRelease
	}
	return ir.Sequential
}

func (l *lowerer) atomicBuiltin(c *builtinCall) ir.Value {
	if c.which >= ast.BuiltinAtomicThreadFence {
		if order := l.ordering(c.args[0]); order != ir.Relaxed {
			l.b.Emit(ir.Fence, ir.Void, ir.Ordered(choose(c.which == ast.BuiltinAtomicSignalFence, ir.Relaxed, order)))
		}
		return 0
	}
	t := l.u.Elem(c.types[0]).Without(ast.Atomic)
	p := place{addr: c.args[0], typ: t, align: l.u.Size(t)}
	order := l.ordering(c.args[len(c.exprs)-1])
	switch c.which {
	case ast.BuiltinAtomicLoad:
		return l.loadOrdered(p, choose(order <= ir.Acquire, order, ir.Sequential))
	case ast.BuiltinAtomicStore:
		l.storeOrdered(p, c.args[1], choose(order == ir.Relaxed || order == ir.Release, order, ir.Sequential))
		return 0
	case ast.BuiltinAtomicExchange:
		old, _ := l.modify(p, ir.AtomicSwap, c.args[1], order)
		return old
	case ast.BuiltinAtomicCompareExchange:
		success := l.ordering(c.args[4])
		if success == ir.Release && order == ir.Acquire {
			success = ir.AcquireRelease
		}
		return l.compareExchange(p, l.placeAt(c.args[1], t.Unqualified()), scalar(c.args[2], t), max(success, order))
	case ast.BuiltinSyncBoolCompareSwap, ast.BuiltinSyncValCompareSwap:
		expected := l.inPlace(scalar(c.args[1], t))
		stored := l.compareExchange(p, expected, scalar(c.args[2], t), ir.Sequential)
		if c.which == ast.BuiltinSyncBoolCompareSwap {
			return stored
		}
		return l.load(expected)
	}
	const numOps = ast.BuiltinAtomicAddFetch - ast.BuiltinAtomicFetchAdd
	old, updated := l.modify(p, ir.AtomicAdd+ir.AtomicOp((c.which-ast.BuiltinAtomicFetchAdd)%numOps), c.args[1], order)
	return choose(c.which < ast.BuiltinAtomicAddFetch, old, updated)
}
