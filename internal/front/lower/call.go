// Calls, and the splitting of values into the pieces that pass.

package lower

import (
	"lucc/internal/front/ast"
	"lucc/internal/machine"
	"lucc/ir"
)

// A callSite is a call whose arguments are being gathered on the operand stack.
type callSite struct {
	result, last *plan
	base         int
	resultAt     place // its type is the result's
	flags        ir.Flags
}

// call lowers a Call. A result in memory goes straight to into, if that is given and suits.
func (l *lowerer) call(n *ast.ExprNode, into place) operand {
	u := l.u
	var callee ir.Value
	var flags ir.Flags
	if d := u.Callee(n); d != 0 {
		e := l.entity(d)
		if e.known != unknownFunc {
			if result, ok := l.knownCall(n, e); ok {
				return result
			}
		}
		callee, flags = l.f.Addr(e.callee), e.flags
	} else {
		callee = l.value(n.X)
	}
	site := l.beginCall(n.Type, flags, into)
	functionType, args := u.CalleeType(n), u.Args(n)
	named := len(args)
	if u.IsVariadic(functionType) {
		named = min(len(u.Params(functionType)), named)
	}
	for _, arg := range args[:named] {
		l.pass(&site, l.operand(arg))
	}
	if u.IsVariadic(functionType) || !u.HasPrototype(functionType) {
		site.last = l.extend(site.last, ellipsis)
	}
	for _, arg := range args[named:] {
		l.pass(&site, l.operand(arg))
	}
	l.at(n)
	return l.endCall(&site, callee)
}

// callLibrary calls a function of the runtime or of the C library.
func (l *lowerer) callLibrary(name string, flags ir.Flags, result ast.Type, args ...operand) operand {
	return l.callSymbol(l.Module.Library(name), flags, result, args...)
}

func (l *lowerer) callSymbol(sym *ir.Symbol, flags ir.Flags, result ast.Type, args ...operand) operand {
	site := l.beginCall(result, flags, place{})
	for _, arg := range args {
		l.pass(&site, arg)
	}
	return l.endCall(&site, l.f.Addr(sym))
}

func (l *lowerer) beginCall(result ast.Type, flags ir.Flags, into place) callSite {
	step := l.extend(l.root, result)
	site := callSite{result: step, last: step, base: len(l.operands), resultAt: place{typ: result}, flags: flags}
	if step.Mode == machine.InMemory || l.inMemory(result) {
		if site.resultAt = into; into.addr == 0 || into.align < step.align || into.typ.Is(ast.Volatile) {
			site.resultAt = l.temporary(result)
		}
	}
	if step.Mode == machine.InMemory {
		l.operands = append(l.operands, l.address(site.resultAt))
		site.flags &^= ir.NoReads | ir.NoWrites
	}
	return site
}

func (l *lowerer) pass(site *callSite, arg operand) {
	site.last = l.extend(site.last, arg.at.typ)
	if site.last.Mode == machine.InMemory {
		l.operands = append(l.operands, l.address(l.inPlace(arg)))
		site.flags &^= ir.NoReads
		return
	}
	l.pushPieces(site.last, arg)
}

func (l *lowerer) endCall(site *callSite, callee ir.Value) operand {
	sig := site.last.signature()
	call := l.b.Call(sig, site.flags, callee, l.operands[site.base:]...)
	l.operands = l.operands[:site.base]
	if site.flags&ir.ReturnsTwice != 0 {
		l.f.Traits |= ir.CallsSetjmp
		l.relinkCleanups(0)
	}
	if site.flags&ir.NoReturn != 0 {
		l.unreachable()
	}
	if len(sig.Results) == 1 {
		l.operands = append(l.operands, call)
	} else {
		for i, t := range sig.Results {
			l.operands = append(l.operands, l.b.Proj(t, call, i))
		}
	}
	result, values := operand{at: site.resultAt}, l.operands[site.base:]
	switch {
	case site.result.Mode == machine.InMemory:
		result = l.fromPlace(site.resultAt)
	case result.at.addr != 0:
		l.storePieces(result.at, site.result.Pieces, values)
	case len(values) > 0:
		result.value = l.joinPieces(result.at.typ, site.result.Pieces, values)
	}
	l.operands = l.operands[:site.base]
	return result
}

// pushPieces splits x as a plan says, onto the operand stack.
func (l *lowerer) pushPieces(how *plan, x operand) {
	for _, piece := range how.Pieces {
		var v ir.Value
		switch {
		case x.value == 0:
			v = l.readPiece(x.at, piece)
		case len(how.Pieces) == 1:
			v = l.reinterpret(x.value, piece.Type)
		default:
			v = l.resize(l.shift(ir.LShr, x.value, int(piece.Offset)*8), piece.Type, false)
		}
		l.operands = append(l.operands, l.resize(v, widened(piece.Type), l.u.IsSigned(x.at.typ)))
	}
}

// joinPieces returns the scalar or vector that passed as those values.
func (l *lowerer) joinPieces(t ast.Type, pieces []ir.Piece, values []ir.Value) ir.Value {
	whole := l.typeOf(t)
	if len(pieces) == 1 {
		return l.wrap(l.reinterpret(l.resize(values[0], pieces[0].Type, false), whole), t)
	}
	high := l.shift(ir.Shl, l.resize(values[1], whole, false), int(pieces[1].Offset)*8)
	return l.wrap(l.b.Binary(ir.Or, 0, high, l.resize(values[0], whole, false)), t)
}

// readPiece loads a piece of a record. One that would reach beyond the end is
// put together from smaller loads.
func (l *lowerer) readPiece(record place, piece ir.Piece) ir.Value {
	record.punned = true
	at, left := record.advanced(piece.Offset), l.u.Size(record.typ)-piece.Offset
	if piece.Type.Size() <= left {
		return l.read(at, piece.Type)
	}
	bits := ir.IntOfSize(piece.Type.Size())
	var whole ir.Value
	for done := int64(0); done < left; {
		t := largestInt(left - done)
		part := l.shift(ir.Shl, l.resize(l.read(at.advanced(done), t), bits, false), int(done)*8)
		if whole != 0 {
			part = l.b.Binary(ir.Or, 0, whole, part)
		}
		whole, done = part, done+t.Size()
	}
	return l.reinterpret(whole, piece.Type)
}

// storePieces stores the values that a record passed as, up to its end.
func (l *lowerer) storePieces(record place, pieces []ir.Piece, values []ir.Value) {
	record.punned = true
	for i, piece := range pieces {
		at, left := record.advanced(piece.Offset), l.u.Size(record.typ)-piece.Offset
		v := l.resize(values[i], piece.Type, false)
		if piece.Type.Size() <= left {
			l.write(at, v)
			continue
		}
		v = l.reinterpret(v, ir.IntOfSize(piece.Type.Size()))
		for done := int64(0); done < left; {
			t := largestInt(left - done)
			l.write(at.advanced(done), l.resize(l.shift(ir.LShr, v, int(done)*8), t, false))
			done += t.Size()
		}
	}
}

// largestInt returns the largest integer that fits in fewer than eight bytes.
func largestInt(bytes int64) ir.Type {
	t := ir.I32
	for t.Size() > bytes {
		t--
	}
	return t
}

// vaArg takes the next variadic argument from a list.
func (l *lowerer) vaArg(list ir.Value, t ast.Type) operand {
	t = l.u.Bare(t)
	if l.u.Size(t) == 0 {
		return operand{at: l.temporary(t)}
	}
	passing := l.options.Target.PassVariadic(l.shape(t))
	scratch := l.f.Int(ir.Ptr, 0)
	if pieces := passing.Pieces; len(pieces) > 1 || len(pieces) == 1 && l.inMemory(t) {
		const registerSize = 16
		size := (passing.Size + registerSize - 1) &^ (registerSize - 1)
		scratch = l.f.NewSlot(ir.Slot{Size: size, Align: max(passing.Align, registerSize), Loc: l.b.Loc})
	}
	at := l.placeAt(l.b.VaArg(list, scratch, passing), t)
	at.punned = true
	return l.fromPlace(at)
}
