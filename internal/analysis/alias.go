// Alias analysis.
//
// Two accesses are apart if they lie at disjoint offsets from one pointer, in
// different objects, or have tags that exclude each other. An object is known
// by the value that it starts as: a slot, a symbol, a fresh allocation or a
// restrict parameter. Until its address escapes, nothing else can reach it.
//
// Offsets are compared first, so punning through one visible pointer works
// although the tags forbid it. They take each value to have one meaning: a
// caller that compares across iterations must see that the base is invariant.
//
// Cost: one scan for escapes, made when first needed; then constant per query.

package analysis

import (
	"slices"

	"lucc/internal/dense"
	"lucc/ir"
)

// UnknownSize is the size of a Location that runs to the end of its object.
const UnknownSize = 1 << 60

// A Location is a range of bytes in memory.
type Location struct {
	Base         ir.Value // the address, less all constant offsets
	Object       ir.Value // what Base was derived from
	Tag          ir.Tag
	Offset, Size int64
}

// Covers reports whether l surely includes all of inner.
func (l Location) Covers(inner Location) bool {
	return l.Base == inner.Base && l.Size != UnknownSize && l.Offset <= inner.Offset && inner.Offset+inner.Size <= l.Offset+l.Size
}

// Aliases answers questions about the memory of one function. The answers stay
// right while it is edited, as long as no address escapes that did not before.
type Aliases struct {
	f           *ir.Func
	objects     []ir.Value // by pointer; zero if not yet known
	escaped     dense.Set[ir.Value]
	scanned     ir.Value // values below this were scanned for escapes
	merges      []ir.Value
	haveEscapes bool
}

// Reset starts on a function. Its unreachable blocks must have been removed.
func (a *Aliases) Reset(f *ir.Func) {
	a.f, a.haveEscapes = f, false
	a.objects = dense.Zeroed(a.objects, f.NumValues())
}

// Location returns the bytes that a Load or Store touches.
func (a *Aliases) Location(v ir.Value) Location {
	f := a.f
	loc := a.Range(f.Arg(v, 0), f.AccessType(v).Size())
	loc.Offset += int64(f.Offset(v))
	loc.Tag = f.Tag(v)
	return loc
}

// Range returns the size bytes at an address.
func (a *Aliases) Range(addr ir.Value, size int64) Location {
	base, offset := SplitAddress(a.f, addr)
	return Location{Base: base, Object: a.Object(base), Offset: offset, Size: size}
}

// Operand returns the bytes that a Copy, Move or Fill touches through operand i.
func (a *Aliases) Operand(v ir.Value, i int) Location {
	size, ok := a.f.Const(a.f.Arg(v, 2))
	if !ok || uint64(size) > UnknownSize {
		size = UnknownSize
	}
	return a.Range(a.f.Arg(v, i), size)
}

// SplitAddress takes the constant offsets off an address.
func SplitAddress(f *ir.Func, addr ir.Value) (base ir.Value, offset int64) {
	const maxSteps, maxOffset = 8, 1 << 40
	for steps := 0; f.Op(addr) == ir.PtrAdd && steps < maxSteps; steps++ {
		step, ok := f.Const(f.Arg(addr, 1))
		if !ok || step < -maxOffset || step > maxOffset {
			break
		}
		addr, offset = f.Arg(addr, 0), offset+step
	}
	return addr, offset
}

// Object returns the value that a pointer was derived from by offsets, and by
// phis and selects that merge nothing else.
func (a *Aliases) Object(ptr ir.Value) ir.Value {
	f := a.f
	if op := f.Op(ptr); op != ir.PtrAdd && op != ir.Phi && op != ir.Select {
		return ptr
	}
	if int(ptr) < len(a.objects) && a.objects[ptr] != 0 {
		return f.Resolve(a.objects[ptr])
	}
	a.objects = dense.Extended(a.objects, f.NumValues())
	root := ptr
	for f.Op(root) == ir.PtrAdd && a.objects[root] == 0 {
		root = f.Arg(root, 0)
	}
	if a.objects[root] == 0 {
		a.objects[root] = a.commonSource(root)
	}
	object := f.Resolve(a.objects[root])
	for ; ptr != root; ptr = f.Arg(ptr, 0) {
		a.objects[ptr] = object
	}
	return object
}

// commonSource returns the one value that flows into a phi or select, or else v.
func (a *Aliases) commonSource(v ir.Value) ir.Value {
	const budget = 24
	f := a.f
	var source ir.Value
	a.merges = append(a.merges[:0], v)
	for i := 0; i < len(a.merges); i++ {
		var inputs []ir.Value
		switch next := a.merges[i]; f.Op(next) {
		case ir.Phi:
			inputs = f.Args(next)
		case ir.Select:
			inputs = f.Args(next)[1:]
		case ir.PtrAdd:
			inputs = f.Args(next)[:1]
		default:
			if source != 0 {
				return v
			}
			source = next
		}
		if len(a.merges)+len(inputs) > budget {
			return v
		}
		for _, input := range inputs {
			if known := a.objects[input]; known != 0 {
				input = f.Resolve(known)
			}
			if !slices.Contains(a.merges, input) {
				a.merges = append(a.merges, input)
			}
		}
	}
	if source == 0 {
		return v
	}
	return source
}

// An objectKind says how well an object is told from others.
type objectKind uint8

const (
	anyObject    objectKind = iota
	callerMemory            // behind a plain parameter, so older than the frame
	globalObject
	ownObject // reached only through this value, until that escapes
)

func (a *Aliases) kind(object ir.Value) objectKind {
	switch f := a.f; f.Op(object) {
	case ir.SlotAddr, ir.Alloca:
		return ownObject
	case ir.Addr:
		if f.Symbol(object).Alias == nil {
			return globalObject
		}
		return callerMemory
	case ir.Call:
		if f.Flags(object)&ir.Fresh != 0 {
			return ownObject
		}
	case ir.Param:
		if param := &f.Sig.Params[f.Aux(object)]; param.Restrict || param.Role != ir.Plain {
			return ownObject
		}
		return callerMemory
	}
	return anyObject
}

// IsPrivate reports whether an object is reached only through pointers whose Object it is.
func (a *Aliases) IsPrivate(object ir.Value) bool {
	// Where setjmp returns again, it seems to have written what the function wrote since.
	return a.kind(object) == ownObject && !a.f.Has(ir.CallsSetjmp) && a.staysHere(object)
}

// staysHere reports whether this function lets no pointer to an object escape.
func (a *Aliases) staysHere(object ir.Value) bool {
	if !a.haveEscapes {
		a.findEscapes()
	}
	return object < a.scanned && !a.escaped.Has(object)
}

func (a *Aliases) findEscapes() {
	f := a.f
	a.haveEscapes, a.scanned = true, ir.Value(f.NumValues())
	a.escaped.Reset(f.NumValues())
	for v := range f.Values() {
		var stays ir.Value
		args := []ir.Value(nil)
		switch f.Op(v) {
		case ir.Store:
			args = f.Args(v)[1:]
		case ir.Phi, ir.Select:
			if f.Type(v) == ir.Ptr {
				args, stays = f.Args(v), a.Object(v)
			}
		case ir.PtrToInt, ir.Freeze, ir.Splat, ir.Insert, ir.Vector, ir.Atomic, ir.CmpXchg, ir.VaStart, ir.VaArg, ir.Call, ir.Asm, ir.AsmGoto, ir.Ret:
			args = f.Args(v)
		}
		for _, arg := range args {
			if f.Type(arg) == ir.Ptr {
				a.escape(arg, stays)
			}
		}
	}
}

// escape marks the object behind ptr, unless it is known to stay that same object.
func (a *Aliases) escape(ptr, stays ir.Value) {
	object := a.Object(ptr)
	// An edit may have turned an object that was a merge into a plain pointer.
	for object != stays && a.escaped.Add(object) {
		object = a.Object(object)
	}
}

// MayAlias reports whether two locations may overlap.
func (a *Aliases) MayAlias(x, y Location) bool {
	if x.Base == y.Base {
		return x.Offset < y.Offset+y.Size && y.Offset < x.Offset+x.Size
	}
	return x.Tag.MayAlias(y.Tag) && a.MayShare(x.Object, y.Object)
}

// MayShare reports whether two results of Object may be the same object.
func (a *Aliases) MayShare(x, y ir.Value) bool {
	xKind, yKind := a.kind(x), a.kind(y)
	if xKind < yKind {
		x, y, xKind, yKind = y, x, yKind, xKind
	}
	switch {
	case x == y:
		return true
	case xKind == ownObject:
		return yKind == anyObject && (!a.IsPrivate(x) || a.mayHide(y))
	case xKind == globalObject && a.f.Symbol(x).Has(ir.Unexposed):
		return yKind == anyObject && (!a.staysHere(x) || a.mayHide(y))
	}
	return yKind != globalObject
}

// mayHide reports whether an object is a pointer that was not traced to its source.
func (a *Aliases) mayHide(object ir.Value) bool { return a.Object(object) != object }

// IsReadOnly reports whether an object never changes.
func (a *Aliases) IsReadOnly(object ir.Value) bool {
	sym := a.f.Symbol(object)
	return sym != nil && sym.Has(ir.ReadOnly)
}

// MayWrite reports whether an instruction may change a location.
func (a *Aliases) MayWrite(v ir.Value, loc Location) bool {
	switch f := a.f; f.Op(v) {
	case ir.Store:
		if f.Flags(v).Ordering() <= ir.Relaxed {
			return a.MayAlias(a.Location(v), loc)
		}
		if a.MayAlias(a.Location(v), loc) {
			return true
		}
	case ir.Copy, ir.Move, ir.Fill:
		return a.MayAlias(a.Operand(v, 0), loc)
	case ir.LifeStart, ir.LifeEnd:
		return f.Arg(v, 0) == loc.Object
	case ir.Alloca:
		return v == loc.Object
	case ir.StackSave:
		return false
	case ir.StackRestore:
		return f.Op(loc.Object) == ir.Alloca || a.kind(loc.Object) == anyObject
	default:
		if !f.WritesMemory(v) {
			return false
		}
	}
	return v == loc.Object || !a.IsPrivate(loc.Object) && !a.IsReadOnly(loc.Object)
}

// MayRead reports whether an instruction may read a location, or let another thread do so.
func (a *Aliases) MayRead(v ir.Value, loc Location) bool {
	switch f := a.f; f.Op(v) {
	case ir.Load:
		return a.MayAlias(a.Location(v), loc)
	case ir.Copy, ir.Move:
		return a.MayAlias(a.Operand(v, 1), loc)
	default:
		return f.ReadsMemory(v) && !a.IsPrivate(loc.Object)
	}
}

// CanLoad reports whether a location can be read anywhere in the function without a fault.
func (a *Aliases) CanLoad(loc Location) bool {
	return loc.Offset >= 0 && loc.Offset+loc.Size <= ObjectSize(a.f, loc.Base)
}

// ObjectSize returns the size of the object that v is the start of, or zero if that is unknown.
func ObjectSize(f *ir.Func, v ir.Value) int64 {
	switch f.Op(v) {
	case ir.SlotAddr:
		return f.Slots[f.Aux(v)].Size
	case ir.Param:
		return f.Sig.Params[f.Aux(v)].Size
	case ir.Addr:
		if sym := f.Symbol(v); sym.Kind == ir.Variable && !sym.MayBeNull() {
			return sym.Size
		}
	}
	return 0
}
