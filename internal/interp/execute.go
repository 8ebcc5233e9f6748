// The meaning of each operation.

package interp

import (
	"math"
	"slices"

	"lucc/internal/fold"
	"lucc/ir"
)

// perLane builds a value of type t from its lanes. A scalar has one.
func perLane(t ir.Type, lane func(i int) Value) Value {
	if !t.IsVector() {
		return lane(0)
	}
	lanes := make([]Value, t.Lanes())
	for i := range lanes {
		lanes[i] = lane(i)
	}
	return Value{Lanes: lanes}
}

func (v Value) lane(i int) Value {
	if v.Lanes == nil {
		return v
	}
	return v.Lanes[i]
}

func (m *Machine) execute(v ir.Value) Value {
	f := m.frame.f
	op, t, aux := f.Op(v), f.Type(v), int(f.Aux(v))
	if op >= ir.FrameAddress && op != ir.Vector {
		return m.effect(v, m.operands(v))
	}
	x := m.operand(v, 0)
	switch op {
	case ir.Bitcast:
		return decode(t, encode(f.Type(f.Arg(v, 0)), x))
	case ir.Select:
		if x.Poison {
			return perLane(t, func(int) Value { return Value{Poison: true} })
		}
		return m.operand(v, int(2+x.Low))
	case ir.Freeze:
		return perLane(t, func(i int) Value { return Value{Bits: x.lane(i).Bits, object: x.object} })
	case ir.Proj, ir.Extract:
		return x.Lanes[aux]
	case ir.Splat:
		return perLane(t, x.lane)
	case ir.Vector:
		return Value{Lanes: m.operands(v)}
	case ir.Insert:
		lanes := slices.Clone(x.Lanes)
		lanes[aux] = m.operand(v, 1)
		return Value{Lanes: lanes}
	case ir.Shuffle:
		both := slices.Concat(x.Lanes, m.operand(v, 1).Lanes)
		return perLane(t, func(i int) Value { return both[f.Lanes(v)[i]] })
	case ir.IsConstant:
		if f.Op(f.Arg(v, 0)) <= ir.WideConst {
			return Int(-1)
		}
		return Int(0)
	case ir.ObjectSize:
		return Int(int64(aux>>1) - 1) // the answer that is always allowed
	}
	var y Value
	if op.Arity() == 2 {
		y = m.operand(v, 1)
	}
	return perLane(t, func(i int) Value { return m.arithmetic(v, x.lane(i), y.lane(i)) })
}

func (m *Machine) arithmetic(v ir.Value, x, y Value) Value {
	f := m.frame.f
	op, flags, t, from := f.Op(v), f.Flags(v), f.Type(v).Elem(), f.Type(f.Arg(v, 0)).Elem()
	if op.IsDivision() {
		m.defined(y, "a divisor")
	}
	if x.Poison {
		x.Bits = fold.Bits{} // so that only the divisor can make a division undefined
	}
	bits, outcome := fold.Apply(op, t, from, x.Bits, y.Bits)
	switch outcome {
	case fold.Undefined:
		m.undefined("%v of %d by %d", op, x.Low, y.Low)
	case fold.Unsupported:
		unsupported(op.String() + " of " + from.String())
	}
	result := Value{Bits: bits, Poison: outcome == fold.Poison || x.Poison || y.Poison}
	switch {
	case op == ir.PtrAdd:
		result.object = x.object
		leaves := x.Low < 0 || bits.Low < 0 || x.object != nil && !x.object.holds(bits.Low, 0)
		result.Poison = result.Poison || flags&ir.NoSignedWrap != 0 && leaves
	case from.IsFloat():
		broken := !isFinite(from, x) || !isFinite(from, y) || !isFinite(t, result)
		result.Poison = result.Poison || flags&ir.Finite != 0 && broken
	case flags != 0:
		result.Poison = result.Poison || fold.Breaks(op, flags, from, x.Bits, y.Bits)
	}
	if m.Strict && result.Poison && !x.Poison && !y.Poison {
		m.checkStrictly(op, x, y)
	}
	result.Poison = result.Poison && (!m.Strict || op != ir.And) // as when the first of some bit-fields is set
	return result
}

func isFinite(t ir.Type, v Value) bool {
	return !t.IsFloat() || math.Abs(fold.Float(t, v.Low)) <= math.MaxFloat64
}

func (m *Machine) effect(v ir.Value, args []Value) Value {
	fr, f := m.frame, m.frame.f
	switch op, t := f.Op(v), f.Type(v); op {
	case ir.Load:
		return m.load(t, args[0].plus(int64(f.Offset(v))))
	case ir.Store:
		m.store(f.AccessType(v), args[0].plus(int64(f.Offset(v))), args[1])
	case ir.Copy, ir.Move:
		size := m.defined(args[2], "a size")
		if distance := args[0].Low - args[1].Low; op == ir.Copy && distance != 0 && -size < distance && distance < size {
			m.undefined("a copy overlaps its source")
		}
		m.move(args[0], args[1], size)
	case ir.Fill:
		m.fill(args[0], args[1], m.defined(args[2], "a size"))
	case ir.Atomic:
		old := m.load(t, args[0])
		m.store(t, args[0], combine(ir.AtomicOp(f.Aux(v)), t, old, args[1]))
		return old
	case ir.CmpXchg:
		old := m.load(t, args[0])
		if old.Bits == args[1].Bits {
			m.store(t, args[0], args[2])
		}
		return old
	case ir.LifeStart, ir.LifeEnd:
		args[0].object.dead = op == ir.LifeEnd
		m.scramble(args[0].object.cells)
	case ir.Alloca:
		fr.stack = append(fr.stack, m.allocate(m.defined(args[0], "a size")))
		return fr.stack[len(fr.stack)-1].start()
	case ir.StackSave:
		return Int(int64(len(fr.stack)))
	case ir.StackRestore:
		release(fr.stack[args[0].Low:])
		fr.stack = fr.stack[:args[0].Low]
	case ir.VaStart:
		m.store(ir.Ptr, args[0], m.variadicArea())
	case ir.VaArg:
		return m.nextVariadic(f.Passing(v), args[0], args[1])
	case ir.Call:
		return m.call(f.Signature(v), m.symbolAt(args[0]), args[1:])
	case ir.Trap:
		panic(stop{&Exit{statusTrap}})
	case ir.Fence, ir.Prefetch:
	default:
		unsupported(op)
	}
	return Value{}
}

func combine(op ir.AtomicOp, t ir.Type, old, operand Value) Value {
	if op == ir.AtomicSwap {
		return operand
	}
	arithmetic := [...]ir.Op{ir.AtomicAdd: ir.Add, ir.AtomicSub: ir.Sub, ir.AtomicAnd: ir.And, ir.AtomicOr: ir.Or, ir.AtomicXor: ir.Xor, ir.AtomicNand: ir.And}
	bits, _ := fold.Apply(arithmetic[op], t, t, old.Bits, operand.Bits)
	if op == ir.AtomicNand {
		bits, _ = fold.Apply(ir.Not, t, t, bits, bits)
	}
	return Value{Bits: bits, Poison: old.Poison || operand.Poison}
}

func (m *Machine) call(sig *ir.Signature, callee *ir.Symbol, args []Value) Value {
	if callee.Body == nil {
		return m.library(callee.Name, args)
	}
	var copies []*object
	for i, param := range sig.Params {
		if param.Role == ir.Copied {
			copied := m.allocate(param.Size)
			m.move(copied.start(), args[i], param.Size)
			args[i], copies = copied.start(), append(copies, copied)
		}
	}
	results := m.run(callee.Body, sig, args)
	release(copies)
	if len(results) == 1 {
		return results[0]
	}
	return Value{Lanes: results}
}

// A va_list is a pointer into an array of cells, one for each scalar that was passed.
const variadicCell = 64

func (m *Machine) variadicArea() Value {
	fr := m.frame
	named := len(fr.f.Sig.Params)
	area := m.allocate(int64(len(fr.args)-named) * variadicCell).start()
	for i, arg := range fr.args[named:] {
		m.store(fr.sig.Params[named+i].Type, area.plus(int64(i)*variadicCell), arg)
	}
	return area
}

func (m *Machine) nextVariadic(passing *ir.Passing, list, scratch Value) Value {
	cell := m.load(ir.Ptr, list)
	m.store(ir.Ptr, list, cell.plus(int64(max(len(passing.Pieces), 1))*variadicCell))
	switch len(passing.Pieces) {
	case 0:
		return m.load(ir.Ptr, cell)
	case 1:
		return cell
	}
	for i, piece := range passing.Pieces {
		m.move(scratch.plus(piece.Offset), cell.plus(int64(i)*variadicCell), min(piece.Type.Size(), passing.Size-piece.Offset))
	}
	return scratch
}
