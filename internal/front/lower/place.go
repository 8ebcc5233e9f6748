// Lvalues.
//
// A place is an address not yet added up: constant offsets stay apart, to end
// in the Access of a load or store.

package lower

import (
	"math/bits"

	"lucc/internal/front/ast"
	"lucc/ir"
)

// A place is an object in memory.
type place struct {
	addr   ir.Value
	typ    ast.Type
	offset int64
	align  int64 // of addr + offset

	member     ast.Field // the innermost member that it is or is in, or zero
	isBitField bool      // it is member, and starts in the byte at offset
	punned     bool      // its bytes may also be accessed as another type
}

func (l *lowerer) placeAt(addr ir.Value, t ast.Type) place {
	return place{addr: addr, typ: t, align: l.u.Align(t)}
}

// advanced returns p moved by some bytes.
func (p place) advanced(bytes int64) place {
	p.offset += bytes
	p.align = commonAlign(p.align, bytes)
	return p
}

// commonAlign returns the alignment that remains after adding a multiple of step.
func commonAlign(align, step int64) int64 {
	both := align | step
	return both & -both
}

// place returns where the lvalue or function e is. Any other value is first put in memory.
func (l *lowerer) place(e ast.Expr) place {
	u := l.u
	n := u.Expr(e)
	var p place
	switch n.Op {
	case ast.DeclRef:
		if d := n.Decl(); l.entityOf[d] == 0 {
			p = l.variable(d)
		} else {
			p = place{addr: l.f.Addr(l.entity(d).sym), align: u.AlignOf(d)}
		}
	case ast.StringLit:
		p = place{addr: l.f.Addr(l.stringSymbol(n.Str(), int(n.Aux))), align: int64(n.Aux)}
	case ast.CompoundLit:
		p = l.initializeInMemory(n.Decl())
	case ast.Deref:
		p = l.pointee(n.X)
	case ast.Arrow:
		p = l.member(l.pointee(n.X), n.Field())
	case ast.Member:
		p = l.member(l.place(n.X), n.Field())
	case ast.Index:
		p = l.element(n)
	case ast.Lane:
		p = l.indexed(l.place(n.X), n, false)
		p.punned = true
	case ast.RealPart:
		p = l.place(n.X)
	case ast.ImagPart:
		p = l.place(n.X).advanced(u.Size(n.Type))
	default:
		return l.inPlace(l.operand(e))
	}
	p.typ = n.Type
	return p
}

// pointee returns the place that the pointer e points to.
func (l *lowerer) pointee(e ast.Expr) place {
	u := l.u
	n := u.Expr(e)
	t := u.Elem(n.Type)
	inner := n
	for inner.Op == ast.Cast && inner.Cast() == ast.CastNoOp {
		inner = u.Expr(inner.X)
	}
	if inner.Op != ast.AddrOf && inner.Op != ast.Decay {
		p := l.placeAt(l.value(e), t)
		p.punned = l.strictAliasing && u.MayAlias(t)
		if e == l.watch.pointer {
			l.at(n)
			l.checkPointer(p)
		}
		return p
	}
	p := l.place(inner.X)
	if inner.Op == ast.AddrOf || !l.staysInMember(p.member, t) {
		p.member = 0
	}
	// Like other compilers, forgive a change of type that is in plain sight.
	p.typ, p.punned = t, p.punned || inner != n || u.MayAlias(t)
	return p
}

func (l *lowerer) member(record place, f ast.Field) place {
	field := l.u.Field(f)
	p := record.advanced(field.Offset)
	p.member, p.isBitField = f, field.IsBitField
	if l.strictAliasing && !p.punned {
		p.punned = l.u.Kind(field.Parent) == ast.KindUnion || l.u.MayAlias(record.typ)
	}
	return p
}

// element returns the place of an Index.
func (l *lowerer) element(n *ast.ExprNode) place {
	onlyAddress := l.addressed == n
	p := l.pointee(n.X)
	// Adding the index before the offset must not step outside the object.
	if p.offset < 0 || p.offset > 0 && l.u.Expr(n.X).Op != ast.Decay {
		p.addr, p.offset = l.address(p), 0
	}
	return l.indexed(p, n, onlyAddress)
}

// indexed moves p by n.Y objects of n's type.
func (l *lowerer) indexed(p place, n *ast.ExprNode, onlyAddress bool) place {
	index := l.value(n.Y)
	l.at(n)
	if l.checks&CheckBounds != 0 {
		l.checkIndex(n, index, onlyAddress)
	}
	bytes := l.scaled(index, n.Type)
	if c, ok := l.f.Const(bytes); ok {
		return p.advanced(c)
	}
	p.addr = l.b.Binary(ir.PtrAdd, l.pointerFlags, p.addr, bytes)
	p.align = commonAlign(p.align, choose(l.u.IsVLA(n.Type), l.u.Align(n.Type), l.u.Size(n.Type)))
	return p
}

// sizeOf returns the size of a type, which may be known only at run time.
func (l *lowerer) sizeOf(t ast.Type) ir.Value {
	if l.u.IsVLA(t) {
		return l.loadVariable(l.u.SizeVar(t))
	}
	return l.f.Int(ir.I64, l.u.Size(t))
}

// scaled returns the bytes in count objects of type t.
func (l *lowerer) scaled(count ir.Value, t ast.Type) ir.Value {
	size := l.u.Size(t)
	switch c, constant := l.f.Const(count); {
	case l.u.IsVLA(t):
	case size == 1:
		return count
	case constant || size == 0:
		return l.f.Int(ir.I64, c*size)
	case size&(size-1) == 0:
		return l.b.Binary(ir.Shl, l.pointerFlags, count, l.f.Int(ir.I64, int64(bits.TrailingZeros64(uint64(size)))))
	}
	return l.b.Binary(ir.Mul, l.pointerFlags, count, l.sizeOf(t))
}

// address returns a pointer to p.
func (l *lowerer) address(p place) ir.Value {
	if p.offset == 0 {
		return p.addr
	}
	return l.pointerAdd(p.addr, l.f.Int(ir.I64, p.offset))
}

func (l *lowerer) pointerAdd(pointer, bytes ir.Value) ir.Value {
	offset, constant := l.f.Const(bytes)
	if constant && offset == 0 {
		return pointer
	}
	if base, ok := l.f.Const(pointer); ok {
		if constant {
			return l.f.Int(ir.Ptr, base+offset)
		}
		// An offset from null is how some programs turn a number into a pointer.
		return l.b.Convert(ir.IntToPtr, ir.Ptr, l.b.Binary(ir.Add, 0, bytes, l.f.Int(ir.I64, base)))
	}
	return l.b.Binary(ir.PtrAdd, l.pointerFlags, pointer, bytes)
}

// flags returns the alignment and volatility of an access to p.
func (p place) flags() ir.Flags {
	if p.typ.Is(ast.Volatile) {
		return ir.Aligned(p.align) | ir.Volatile
	}
	return ir.Aligned(p.align)
}

// access returns the operands for loading or storing a t at p.
func (l *lowerer) access(p place, t ir.Type) (ir.Value, ir.Access) {
	access := ir.Access{Offset: int32(p.offset), Flags: p.flags()}
	if l.strictAliasing && !p.punned {
		access.Tag = l.aliasTag(p, t)
	}
	if int64(access.Offset) != p.offset {
		p.addr, access.Offset = l.address(p), 0
	}
	return p.addr, access
}

// read loads a t from the bytes at p, and write stores there.
func (l *lowerer) read(p place, t ir.Type) ir.Value {
	addr, access := l.access(p, t)
	return l.b.Load(t, addr, access)
}

func (l *lowerer) write(p place, v ir.Value) {
	addr, access := l.access(p, l.f.Type(v))
	l.b.Store(addr, v, access)
}

// load returns the value of the scalar or vector at p.
func (l *lowerer) load(p place) ir.Value {
	switch {
	case p.isBitField:
		return l.loadBitField(p)
	case p.typ.Is(ast.Atomic):
		return l.loadAtomic(p)
	case l.checks&CheckBool != 0 && l.u.Kind(p.typ) == ast.KindBool:
		v := l.read(p, ir.I8)
		invalid := l.b.Compare(ir.UGt, v, l.f.Int(ir.I8, 1))
		l.check(CheckBool, invalid, "load of value %u, which is not a valid value for type "+l.quoted(p.typ), scalar(v, ast.UChar))
		return v
	}
	return l.wrap(l.read(p, l.typeOf(p.typ)), p.typ)
}

func (l *lowerer) store(p place, v ir.Value) {
	switch {
	case p.isBitField:
		l.storeBitField(p, v)
	case p.typ.Is(ast.Atomic):
		l.storeAtomic(p, v)
	default:
		l.write(p, v)
	}
}

// copy copies as many bytes as the destination has.
func (l *lowerer) copy(to, from place) {
	if size := l.u.Size(to.typ); size > 0 {
		flags := (to.flags() | from.flags()).WithAlign(min(to.align, from.align))
		l.b.Emit(ir.Copy, ir.Void, flags, l.address(to), l.address(from), l.f.Int(ir.I64, size))
	}
}

func (l *lowerer) fill(to place, with int64) {
	if size := l.sizeOf(to.typ); !l.f.IsConst(size, 0) {
		l.b.Emit(ir.Fill, ir.Void, to.flags(), l.address(to), l.f.Int(ir.I8, with), size)
	}
}
