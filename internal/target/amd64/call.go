// Calls, parameters and results, by the System V ABI.
//
// The front end has classified aggregates, so what remains is to give each
// scalar the next register of its class or the next place on the stack.
// Arguments on the stack are stored into room that the frame keeps for the
// largest call; the stack pointer does not move.

package amd64

import (
	"slices"

	"lucc/internal/back"
	"lucc/internal/back/legal"
	"lucc/internal/back/mir"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

const (
	wordSize        = 8
	vectorArguments = 8
	maxInlineCopy   = 256 // bytes of an argument; more take REP MOVSB
)

var integerArguments = [...]mir.Reg{rdi, rsi, rdx, rcx, r8, r9}

// A place is where an argument passes: in a register, or else at an offset.
type place struct {
	reg    mir.Reg
	offset int64
}

// A placer hands out the places of one call.
type placer struct {
	integers, vectors int
	stack, align      int64
}

func (p *placer) next(param *ir.Parameter) place {
	t := param.Type
	size := back.AlignUp(t.Size(), wordSize)
	align := size
	switch {
	case param.Role == ir.Copied:
		size, align = param.Size, max(param.Align, wordSize)
	case t == ir.F80:
	case t <= ir.Ptr && p.integers < len(integerArguments):
		p.integers++
		return place{reg: integerArguments[p.integers-1]}
	case t > ir.Ptr && p.vectors < vectorArguments:
		p.vectors++
		return place{reg: xmm0 + mir.Reg(p.vectors-1)}
	}
	offset := back.AlignUp(p.stack, align)
	p.stack, p.align = offset+back.AlignUp(size, wordSize), max(p.align, align)
	return place{offset: offset}
}

func placeAll(sig *ir.Signature) (p placer) {
	for i := range sig.Params {
		p.next(&sig.Params[i])
	}
	return p
}

// nextResult returns the register for a result, or NoReg for the x87's stack.
func (p *placer) nextResult(t ir.Type) mir.Reg {
	switch {
	case t == ir.F80:
		return mir.NoReg
	case t <= ir.Ptr:
		p.integers++
		return [...]mir.Reg{rax, rdx}[p.integers-1]
	}
	p.vectors++
	return xmm0 + mir.Reg(p.vectors-1)
}

type parameters struct {
	placer // after the named ones
	places []place
	result mir.Reg // holds the ResultAddress, if there is one
	saved  int     // the slot in which a variadic function saves registers, plus one
}

func (m *generator) locateParameters() {
	p, f := &m.parameters, m.f
	*p = parameters{places: p.places[:0]}
	for i := range f.Sig.Params {
		param := &f.Sig.Params[i]
		if param.Type == ir.I128 || param.Type.Size() > m.VectorSize(f) {
			m.Refuse(0, param.Type)
		}
		p.places = append(p.places, p.next(param))
		if param.Role == ir.ResultAddress {
			p.result = m.Reg(f.Param(i))
		}
	}
}

// SelectEntry takes the wanted parameters from their places.
func (m *generator) SelectEntry() {
	f, p := m.f, &m.parameters
	if p.saved != 0 {
		m.saveArguments()
	}
	for i, place := range p.places {
		if v := f.Param(i); place.reg != mir.NoReg && m.IsWanted(v) {
			m.copyTo(m.Reg(v), place.reg)
			m.Frame.Arguments |= place.reg.Set()
		}
	}
	for i, place := range p.places {
		v, param := f.Param(i), &f.Sig.Params[i]
		if place.reg != mir.NoReg || !m.IsWanted(v) {
			continue
		}
		in := m.plain(loading(param.Type, anyAbove))
		if param.Role == ir.Copied {
			in.does(isa.LEA, 8)
		}
		m.DefineConstant(m.Reg(v), in.at(atIncoming, 0, place.offset).Inst)
	}
	m.setGuard()
}

// An argument is a value on its way into a physical register.
type argument struct {
	value    ir.Value
	to, from mir.Reg // from is NoReg if the value has a recipe
}

// pass notes that v goes into a physical register. Nothing is put there yet,
// since preparing a later argument may destroy any.
func (m *generator) pass(to mir.Reg, v ir.Value) {
	arg := argument{value: m.Underlying(v), to: to}
	if !m.hasRecipe(arg.value) {
		arg.from = m.Reg(v)
	}
	m.arguments = append(m.arguments, arg)
}

// fillRegisters puts all that was passed in place, and adds the registers to the operands.
func (m *generator) fillRegisters() {
	for _, arg := range m.arguments {
		if arg.from != mir.NoReg {
			m.copyTo(arg.to, arg.from)
		}
	}
	for _, arg := range m.arguments {
		if arg.from == mir.NoReg {
			m.materialize(arg.to, m.recipe(arg.value))
		}
		m.operands = append(m.operands, mir.Use(arg.to))
	}
}

// emitLong emits an instruction whose first operands are in m.operands.
func (m *generator) emitLong(in *inst) {
	if slices.ContainsFunc(m.arguments, func(arg argument) bool { return m.f.Type(arg.value).Size() == ymmSize }) {
		in.mode(wideResult)
	}
	in.Cond, in.Loc = uint8(len(m.operands)), m.f.Loc(m.Root)
	m.operands = append(m.operands, in.operands[:in.count]...)
	m.Machine.Append(in.Inst, m.operands...)
}

func (m *generator) call(v ir.Value) {
	f := m.f
	sig := f.Signature(v)
	if m.isTailCall(v) {
		return // the Ret has selected it
	}
	m.frame.calls = true
	restore := m.reserveArguments(placeAll(sig))
	in := m.special(opCall).traits(mir.Calls)
	if f.Flags(v)&ir.ReturnsTwice != 0 {
		in.Imm = returnsTwice
	}
	m.passArguments(v, in)

	var results placer
	first := len(m.operands)
	for _, t := range sig.Results {
		if reg := results.nextResult(t); reg != mir.NoReg {
			m.operands = append(m.operands, mir.Def(reg))
		}
	}
	m.emitLong(in)
	registers := m.operands[first:]
	for i, t := range sig.Results {
		result := m.resultOf(v, i)
		if t == ir.F80 {
			m.pop(result)
			continue
		}
		if m.IsWanted(result) {
			m.copyTo(m.Reg(result), registers[0].Reg)
		}
		registers = registers[1:]
	}
	if restore != mir.NoReg {
		m.plain(isa.MOV, 8).def(rsp).useAny(restore).emit()
	}
}

// reserveArguments makes room for a call's stack arguments. If they want more
// alignment than the stack has, it returns the stack pointer to restore afterwards.
func (m *generator) reserveArguments(all placer) (restore mir.Reg) {
	if all.align <= back.StackAlign {
		m.Frame.Outgoing = max(m.Frame.Outgoing, back.AlignUp(all.stack, back.StackAlign))
		return mir.NoReg
	}
	m.needFramePointer()
	m.frame.dynamic = true
	restore = m.newWord()
	m.plain(isa.MOV, 8).def(restore).use(rsp).emit()
	m.plain(isa.SUB, 8).def(rsp).imm(all.stack).emit()
	m.plain(isa.AND, 8).def(rsp).imm(-all.align).emit()
	return restore
}

// resultOf returns the value that is result i of a Call or an Asm, or zero.
func (m *generator) resultOf(v ir.Value, i int) ir.Value {
	f := m.f
	if f.Type(v) != ir.Tuple {
		return v
	}
	for proj := f.Next(v); f.Op(proj) == ir.Proj; proj = f.Next(proj) {
		if int(f.Aux(proj)) == i && m.IsWanted(proj) {
			return proj
		}
	}
	return 0
}

// passArguments puts a call's arguments in their places, and gives in its target.
func (m *generator) passArguments(v ir.Value, in *inst) {
	f := m.f
	sig, callee := f.Signature(v), f.Arg(v, 0)
	m.arguments, m.operands = m.arguments[:0], m.operands[:0]
	var places placer
	for i := range sig.Params {
		param, arg := &sig.Params[i], f.Arg(v, i+1)
		switch place := places.next(param); {
		case place.reg != mir.NoReg:
			m.pass(place.reg, arg)
		case param.Role == ir.Copied:
			m.copyArgument(place.offset, arg, param.Size)
		case param.Type == ir.F80:
			m.push(arg)
			m.plain(isa.FSTP, 10).at(atOutgoing, 0, place.offset).emit()
		default:
			m.storeOf(m.special(opPlain), arg).at(atOutgoing, 0, place.offset).emit()
		}
	}
	in.does(isa.CALL, 8)
	switch sym := f.Symbol(callee); {
	case sym != nil && m.NoPLT && !sym.Has(ir.Direct):
		in.at(atGOT, uint32(m.Symbol(sym)), 0)
	case sym != nil && sym.TLS == ir.NotThreadLocal:
		in.at(atCallee, uint32(m.Symbol(sym)), 0)
		if !sym.IsLocal() {
			in.mode(prefixed)
		}
	case in.Op == opTailCall: // in a register that the epilogue leaves alone
		m.pass(r11, callee)
		in.use(r11)
	default:
		in.from(callee)
	}
	m.fillRegisters()
	if sig.Variadic {
		m.materialize(rax, m.integerRecipe(uint64(places.vectors)))
		m.operands = append(m.operands, mir.Use(rax))
	}
}

func (m *generator) copyArgument(offset int64, source ir.Value, size int64) {
	if size <= maxInlineCopy {
		for at, t := range legal.Chunks(size) {
			chunk := m.NewReg(t)
			m.plain(loading(t, anyAbove)).def(chunk).memory(source, at).emit()
			m.plain(storing(t)).use(chunk).at(atOutgoing, 0, offset+int64(at)).mode(memoryFirst).emit()
		}
		return
	}
	m.copyTo(rsi, m.Reg(source))
	m.plain(isa.LEA, 8).def(rdi).at(atOutgoing, 0, offset).emit()
	m.materialize(rcx, m.integerRecipe(uint64(size)))
	m.plain(isa.MOVS, 1).def(rdi).def(rsi).def(rcx).use(rdi).use(rsi).use(rcx).implied().mode(prefixed).emit()
}

// isTailCall reports whether v is a call that can be a jump.
func (m *generator) isTailCall(v ir.Value) bool {
	f := m.f
	if f.Op(v) != ir.Call || f.Flags(v)&ir.Tail == 0 || m.frame.guard != 0 {
		return false
	}
	sig, ret := f.Signature(v), f.Last(f.Block(v))
	if f.Op(ret) != ir.Ret || m.callBefore(ret) != v {
		return false
	}
	if m.parameters.result != mir.NoReg && (len(sig.Params) == 0 || sig.Params[0].Role != ir.ResultAddress || f.Arg(v, 1) != f.Param(0)) {
		return false
	}
	for i, result := range f.Args(ret) {
		if result != v && (f.Op(result) != ir.Proj || f.Arg(result, 0) != v || int(f.Aux(result)) != i) {
			return false
		}
	}
	leavesExtended := len(sig.Results) > f.NumArgs(ret) && sig.Results[len(sig.Results)-1] == ir.F80
	return placeAll(sig).stack == 0 && !leavesExtended
}

// callBefore returns the instruction ahead of a Ret, looking past those that emit nothing.
func (m *generator) callBefore(ret ir.Value) ir.Value {
	f := m.f
	v := f.Prev(ret)
	for f.Op(v) == ir.Proj || f.Op(v) == ir.LifeEnd {
		v = f.Prev(v)
	}
	return v
}

func (m *generator) ret(v ir.Value) {
	f := m.f
	if call := m.callBefore(v); m.isTailCall(call) {
		m.Root = call
		in := m.special(opTailCall)
		m.passArguments(call, in)
		m.emitLong(in)
		return
	}
	m.checkGuard()
	m.arguments, m.operands = m.arguments[:0], m.operands[:0]
	var results placer
	for _, result := range f.Args(v) {
		if reg := results.nextResult(f.Type(result)); reg != mir.NoReg {
			m.pass(reg, result)
		}
	}
	for i := f.NumArgs(v) - 1; i >= 0; i-- {
		if result := f.Arg(v, i); f.Type(result) == ir.F80 {
			m.push(result)
		}
	}
	if address := m.parameters.result; address != mir.NoReg {
		m.arguments = append(m.arguments, argument{to: rax, from: address})
	}
	m.fillRegisters()
	m.emitLong(m.special(opReturn))
}
