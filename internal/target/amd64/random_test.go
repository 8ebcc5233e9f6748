package amd64_test

import (
	"math/rand/v2"
	"slices"

	"lucc/ir"
)

const bufferSize = 256

var (
	integerTypes = []ir.Type{ir.I8, ir.I16, ir.I32, ir.I32, ir.I64, ir.I64, ir.I128}
	floatTypes   = []ir.Type{ir.F32, ir.F64}
	edgeValues   = []int64{0, 1, -1, 2, 3, 7, 8, 10, 24, 31, 45, 63, 127, 128, 255, 256, 65535, 1<<31 - 1, 1 << 31, 1<<32 - 1, 1 << 40, -1 << 63, -129}
)

// A program builds a random function of two words that has no undefined
// behaviour and yields a hash of much of what it computed.
type program struct {
	ir.Builder
	*rand.Rand
	values  []ir.Value // those that dominate the current place
	buffer  ir.Value
	callees []*ir.Symbol
	vectors bool
}

func pick[T any](p *program, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *program) function(sym *ir.Symbol) {
	word := ir.Parameter{Type: ir.I64}
	f := ir.NewFunc(sym, &ir.Signature{Params: []ir.Parameter{word, word}, Results: []ir.Type{ir.I64}})
	sym.Body, p.Builder, p.values = f, f.AtEnd(ir.Entry), []ir.Value{f.Param(0), f.Param(1)}
	p.buffer = f.NewSlot(ir.Slot{Size: pick[int64](p, bufferSize, bufferSize, 30000), Align: pick[int64](p, 16, 16, 64)})
	if p.IntN(2) == 0 {
		p.earlyExits()
	}
	p.Emit(ir.Fill, ir.Void, 0, p.buffer, p.Convert(ir.Trunc, ir.I8, f.Param(1)), f.Int(ir.I64, bufferSize))
	if p.IntN(8) == 0 {
		p.Store(p.EmitAux(ir.Alloca, ir.Ptr, 0, 32, p.with(ir.Add, p.with(ir.And, f.Param(0), 0x3fff), 8)), f.Param(1), ir.Access{})
	}
	p.statements(3)
	hash := f.Param(0)
	for offset := int32(0); offset < bufferSize; offset += 8 {
		hash = p.Binary(ir.Mul, 0, p.Binary(ir.RotL, 0, hash, f.Int(ir.I64, 17)), f.Int(ir.I64, 0x5851f42d4c957f2d))
		hash = p.Binary(ir.Add, 0, hash, p.Load(ir.I64, p.buffer, ir.Access{Offset: offset}))
	}
	p.Ret(hash)
}

func (p *program) anyType() ir.Type {
	t := pick(p, integerTypes...)
	if p.IntN(5) == 0 {
		t = pick(p, floatTypes...)
	}
	if p.vectors && t != ir.I128 && p.IntN(2) == 0 {
		return ir.VectorOf(t, max(pick(p, 4, 8, 16, 16, 16, 32, 64)/int(t.Size()), 2))
	}
	return t
}

func (p *program) constant(t ir.Type) ir.Value {
	f := p.Func
	switch {
	case t.IsVector():
		return p.Convert(ir.Splat, t, p.constant(t.Elem()))
	case t.IsFloat():
		return f.Float(t, float64(p.IntN(40)-8)/4)
	case p.IntN(4) == 0:
		return f.Wide(t, p.Uint64(), p.Uint64())
	}
	return f.Int(t, pick(p, edgeValues...))
}

func (p *program) with(op ir.Op, x ir.Value, c int64) ir.Value {
	t := p.Func.Type(x)
	y := p.Func.Int(t.Elem(), c)
	if t.IsVector() {
		y = p.Convert(ir.Splat, t, y)
	}
	return p.Binary(op, 0, x, y)
}

// value returns an old value of type t, or else loads one.
func (p *program) value(t ir.Type) ir.Value {
	for range 8 {
		if v := pick(p, p.values...); p.Func.Type(v) == t {
			return v
		}
	}
	switch {
	case t.Elem().IsFloat(): // arbitrary bits could be a NaN, whose payload is not defined
		return p.Convert(pick(p, ir.SToF, ir.UToF), t, p.value(ir.VectorOf(pick(p, integerTypes[:6]...), t.Lanes())))
	case t == ir.Bool:
		return p.condition(0)
	case !t.IsVector() && p.IntN(2) == 0:
		return p.Resize(ir.SExt, t, p.Func.Param(p.IntN(2)))
	}
	addr, access := p.place()
	return p.Load(t, addr, access)
}

// place returns somewhere in the buffer with room for any type.
func (p *program) place() (ir.Value, ir.Access) {
	addr := p.buffer
	if p.IntN(2) == 0 {
		index := p.with(ir.And, p.Resize(pick(p, ir.ZExt, ir.SExt), ir.I64, p.value(pick(p, ir.I32, ir.I64))), 7)
		addr = p.Binary(ir.PtrAdd, 0, p.Offset(addr, int64(p.IntN(3))), p.with(ir.Shl, index, int64(p.IntN(4))))
	}
	return addr, ir.Access{Offset: int32(p.IntN(60))}
}

func (p *program) expression(t ir.Type, depth int) (v ir.Value) {
	switch {
	case depth <= 0 && p.IntN(3) == 0:
		return p.constant(t)
	case depth <= 0:
		return p.value(t)
	case p.IntN(10) == 0:
		v = p.Select(p.condition(depth-1), p.expression(t, depth-1), p.expression(t, 0))
	case p.vectors && t != ir.I128 && p.IntN(5) == 0:
		v = p.lanes(t, depth-1)
	case t.Elem().IsFloat():
		v = p.float(t, depth-1)
	default:
		v = p.integer(t, depth-1)
	}
	if p.IntN(3) == 0 {
		p.values = append(p.values, v)
	}
	return v
}

func (p *program) integer(t ir.Type, depth int) ir.Value {
	x := p.expression(t, depth)
	switch p.IntN(12) {
	case 0:
		return p.Unary(pick(p, ir.Neg, ir.Not, ir.Abs, ir.Popcount), 0, x)
	case 1:
		if t.Elem() != ir.I8 && p.IntN(2) == 0 {
			return p.Unary(ir.ByteSwap, 0, x)
		}
		return p.Unary(pick(p, ir.Clz, ir.Ctz), 0, p.with(ir.Or, x, 16))
	case 2:
		return p.with(pick(p, ir.Shl, ir.LShr, ir.AShr, ir.RotL), x, int64(p.IntN(pick(p, 4, t.Bits()))))
	case 3:
		return p.Binary(pick(p, ir.Shl, ir.LShr, ir.AShr, ir.RotL), 0, x, p.with(ir.And, p.expression(t, depth), int64(t.Bits()-1)))
	case 4:
		divisor := p.with(ir.And, p.with(ir.Or, p.expression(t, depth), 2), -2)
		op := pick(p, ir.SDiv, ir.UDiv)
		return p.Binary(ir.Xor, 0, p.Binary(op, 0, x, divisor), p.Binary(pick(p, op+2, ir.URem), 0, x, divisor))
	case 5, 6:
		from := pick(p, integerTypes...)
		if t.IsVector() {
			from = ir.VectorOf(pick(p, integerTypes[:6]...), t.Lanes())
		}
		if from.Size() <= 64 {
			return p.Resize(pick(p, ir.ZExt, ir.SExt), t, p.expression(from, depth))
		}
	case 7:
		if t.IsVector() {
			return p.Compare(ir.Eq+ir.Op(p.IntN(10)), x, p.expression(t, depth))
		}
		return p.Binary(pick(p, ir.Add, ir.Sub), 0, x, p.Convert(pick(p, ir.ZExt, ir.SExt), t, p.condition(depth)))
	case 8:
		if float := ir.VectorOf(pick(p, floatTypes...), t.Lanes()); float.Size() <= 64 && t != ir.I128 {
			return p.Convert(pick(p, ir.FToS, ir.FToU), t, p.Convert(ir.SToF, float, p.with(ir.And, x, 127)))
		}
	}
	op := pick(p, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.And, ir.Or, ir.Xor, ir.SMulHi, ir.UMulHi, ir.SMin+ir.Op(p.IntN(4)))
	return p.Binary(op, 0, x, p.expression(t, depth-p.IntN(2)))
}

// float keeps its results finite.
func (p *program) float(t ir.Type, depth int) ir.Value {
	x := p.expression(t, depth)
	switch p.IntN(5) {
	case 0:
		return p.Unary(pick(p, ir.FNeg, ir.FAbs), 0, x)
	case 1:
		return p.Unary(ir.FSqrt, 0, p.Unary(ir.FAbs, 0, x))
	case 2:
		return p.Binary(ir.FMul, 0, x, p.constant(t))
	case 3:
		if other := ir.VectorOf(ir.F32+ir.F64-t.Elem(), t.Lanes()); other.Size() <= 64 {
			return p.Convert(ir.FConvert, t, p.expression(other, depth))
		}
	}
	return p.Binary(pick(p, ir.FAdd, ir.FSub, ir.FCopySign), 0, x, p.expression(t, depth))
}

func (p *program) lanes(t ir.Type, depth int) ir.Value {
	source := ir.VectorOf(t.Elem(), max(pick(p, 8, 16, 16, 32)/int(t.Elem().Size()), 2))
	if !t.IsVector() {
		return p.EmitAux(ir.Extract, t, 0, uint32(p.IntN(source.Lanes())), p.expression(source, depth))
	}
	switch p.IntN(4) {
	case 0:
		return p.EmitAux(ir.Insert, t, 0, uint32(p.IntN(t.Lanes())), p.expression(t, depth), p.value(t.Elem()))
	case 1:
		scalars := make([]ir.Value, t.Lanes())
		for i := range scalars {
			scalars[i] = p.expression(t.Elem(), 0)
		}
		return p.Emit(ir.Vector, t, 0, scalars...)
	}
	order, count := make([]uint8, t.Lanes()), source.Lanes()
	start, pattern := pick(p, 0, count/2, p.IntN(count)), p.IntN(3)
	for i := range order {
		order[i] = uint8([...]int{start + i, start + i/2 + i%2*count, p.IntN(2 * count)}[pattern] % (2 * count))
	}
	return p.Builder.Shuffle(p.expression(source, depth), p.expression(source, depth), order)
}

func (p *program) condition(depth int) ir.Value {
	t := pick(p, integerTypes...)
	switch kind := p.IntN(10); {
	case kind == 0:
		t = pick(p, floatTypes...)
		x := p.expression(t, depth) // the quotient may be a NaN
		return p.Compare(ir.FEq+ir.Op(p.IntN(5)), p.Binary(ir.FDiv, 0, x, pick(p, x, p.constant(t))), p.expression(t, 0))
	case kind == 1:
		return p.Compare(ir.SAddOverflows+ir.Op(p.IntN(5)), p.expression(t, depth), p.expression(t, 0))
	case kind == 2:
		return p.Compare(pick(p, ir.Eq, ir.Ne), p.Binary(ir.And, 0, p.expression(t, depth), p.expression(t, 0)), p.Func.Int(t, 0))
	case kind == 3 && depth > 0:
		return p.Unary(ir.Not, 0, p.condition(depth-1))
	case kind == 4 && depth > 0:
		return p.Binary(pick(p, ir.And, ir.Or, ir.Xor), 0, p.condition(depth-1), p.value(ir.Bool))
	}
	cond := p.Compare(ir.Eq+ir.Op(p.IntN(10)), p.expression(t, depth), p.expression(t, 0))
	p.values = append(p.values, cond)
	return cond
}

func (p *program) statements(depth int) {
	for range 1 + p.IntN(5) {
		t := p.anyType()
		addr, access := p.place()
		switch kind := p.IntN(12); {
		case kind < 3 && depth > 0:
			p.choice(depth - 1)
		case kind == 3 && depth > 0:
			p.loop(depth - 1)
		case kind == 4:
			other, _ := p.place()
			p.Emit(ir.Move, ir.Void, 0, addr, other, p.Func.Int(ir.I64, int64(p.IntN(140))))
		case kind == 5 && len(p.callees) > 0:
			callee := pick(p, p.callees...)
			p.values = append(p.values, p.Call(callee.Body.Sig, 0, p.Func.Addr(callee), p.expression(ir.I64, 1), p.value(ir.I64)))
		case kind == 6 && t.IsInt():
			operand := p.expression(t, 1)
			p.Store(addr, p.Binary(pick(p, ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor), 0, p.Load(t, addr, access), operand), access)
		default:
			p.Store(addr, p.expression(t, 3), access)
		}
	}
}

// choice adds a branch or a switch, whose arms each give a value to a phi.
func (p *program) choice(depth int) {
	f := p.Func
	arms := []ir.Block{f.NewBlock(), f.NewBlock()}
	if p.IntN(3) > 0 {
		p.Branch(p.condition(2), arms[0], arms[1])
	} else {
		var cases []ir.Case
		for range p.IntN(4) {
			arms = append(arms, f.NewBlock())
		}
		for low, gap := int64(p.IntN(8)-4), pick(p, 1, 3, 30); low < 100 && p.IntN(16) > 0; low = cases[len(cases)-1].High + 1 + int64(p.IntN(gap)) {
			cases = append(cases, ir.Case{Low: low, High: low + int64(p.IntN(3)/2), Succ: p.IntN(len(arms))})
		}
		p.Switch(p.with(ir.Sub, p.with(ir.And, p.expression(pick(p, integerTypes[:6]...), 1), pick[int64](p, 15, 127)), pick[int64](p, 0, 5)), cases, arms...)
		depth = 0
	}
	join, t, outer := f.NewBlock(), p.anyType(), slices.Clip(p.values)
	var results []ir.Value
	for _, arm := range arms {
		p.MoveTo(arm)
		if p.IntN(3) > 0 {
			p.statements(depth)
		}
		results = append(results, p.expression(t, p.IntN(2)))
		p.Jump(join)
		p.values = outer
	}
	p.MoveTo(join)
	p.keep(f.NewPhi(join, t, results...))
}

// keep makes v count, also in its widest form.
func (p *program) keep(v ir.Value) {
	p.values = append(p.values, v)
	if t := p.Func.Type(v); t.IsInt() && t < ir.I64 {
		v = p.Convert(pick(p, ir.ZExt, ir.SExt), ir.I64, v)
	}
	addr, access := p.place()
	p.Store(addr, v, access)
}

func (p *program) loop(depth int) {
	f := p.Func
	t := pick(p, integerTypes...)
	start, body, exit := p.expression(t, 1), f.NewBlock(), f.NewBlock()
	p.Jump(body)
	p.MoveTo(body)
	counter, carried := f.NewPhi(body, ir.I32, f.Int(ir.I32, int64(1+p.IntN(3)))), f.NewPhi(body, t, start)
	p.values = append(p.values, counter)
	p.keep(carried)
	p.statements(depth)
	next, left := p.expression(t, 2), p.with(ir.Add, counter, -1)
	p.Branch(p.Compare(pick(p, ir.Ne, ir.SGt), left, f.Int(ir.I32, 0)), body, exit)
	f.AddArg(counter, left)
	f.AddArg(carried, next)
	p.MoveTo(exit)
}

// earlyExits adds returns that need no frame.
func (p *program) earlyExits() {
	f := p.Func
	for range 1 + p.IntN(3) {
		x := p.Binary(pick(p, ir.Add, ir.Xor, ir.Mul), 0, pick(p, p.values...), pick(p, p.values...))
		p.values = append(p.values, p.with(ir.RotL, x, 5))
		exit, rest := f.NewBlock(), f.NewBlock()
		p.Branch(p.Compare(ir.Eq, p.with(ir.And, x, 24), f.Int(ir.I64, 8)), exit, rest)
		p.MoveTo(exit)
		p.Ret(p.Binary(ir.Sub, 0, pick(p, p.values...), pick(p, p.values...)))
		p.MoveTo(rest)
	}
}
