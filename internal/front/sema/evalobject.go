// The constant evaluator: addresses, objects and builtins.

package sema

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"lucc/internal/front/ast"
)

// address returns where the lvalue or function e is.
func (ev evaluator) address(e ast.Expr) (ast.Address, bool) {
	u := ev.u
	n := u.Expr(e)
	var base ast.Address
	var ok bool
	switch n.Op {
	case ast.DeclRef:
		return ast.Address{Base: ast.BaseDecl, Decl: n.Decl()}, u.Decl(n.Decl()).Storage == ast.Static
	case ast.StringLit:
		return ast.Address{Base: ast.BaseString, Str: n.Str(), CharSize: uint8(n.Aux)}, true
	case ast.Deref, ast.Index, ast.Arrow:
		var pointer Value
		pointer, ok = ev.value(n.X)
		base = pointer.address()
	case ast.Member, ast.Lane, ast.RealPart, ast.ImagPart:
		base, ok = ev.address(n.X)
	}
	if !ok {
		return base, false
	}
	switch n.Op {
	case ast.Index, ast.Lane:
		index, known := ev.value(n.Y)
		base.Addend += index.Int * u.Size(n.Type)
		return base, known && index.Kind == IntValue && !u.IsVLA(n.Type)
	case ast.Member, ast.Arrow:
		base.Addend += u.Field(n.Field()).Offset
	case ast.ImagPart:
		base.Addend += u.Size(n.Type)
	}
	return base, true
}

// load returns the contents of the lvalue e.
func (ev evaluator) load(e ast.Expr) (Value, bool) {
	u := ev.u
	n := u.Expr(e)
	if n.Op == ast.DeclRef && ev.mode == initializer {
		if d := u.Decl(n.Decl()); d.Storage == ast.Auto && d.Init != 0 && u.Expr(d.Init).Op <= ast.FloatConst {
			return ev.value(d.Init)
		}
	}
	at, ok := ev.address(e)
	if !ok {
		return Value{}, false
	}
	data := ev.contents(at)
	size, field := u.Size(n.Type), u.BitField(n)
	if field != nil {
		size = (int64(field.Bit) + int64(field.Width) + 7) / 8
	}
	if data == nil || at.Addend < 0 || at.Addend > data.Size-size {
		return Value{}, false
	}
	if kind := u.Kind(n.Type); kind == ast.KindArray || kind.IsRecord() {
		return Value{Kind: ObjectValue, Addr: at}, true
	}
	if relocs := relocsWithin(data, at.Addend, size); len(relocs) > 0 {
		whole := relocs[0].Offset == at.Addend && int64(relocs[0].Size) == size && field == nil
		return addressValue(relocs[0].Address), whole && (u.Kind(n.Type).IsInteger() || u.Kind(n.Type) == ast.KindPointer)
	}
	image := make([]byte, max(size, 16))
	for _, run := range runsWithin(data, at.Addend, size) {
		skipped := max(at.Addend-run.Offset, 0)
		copy(image[run.Offset+skipped-at.Addend:size], run.Bytes[skipped:])
	}
	if field != nil {
		raw := int64(binary.LittleEndian.Uint64(image) >> field.Bit)
		return intValue(truncate(raw, int(field.Width), u.IsSigned(n.Type))), size <= 8 && u.Size(n.Type) <= 8
	}
	return decodeValue(u, image, n.Type), true
}

// contents returns the image of the object at a, or nil if it may not be read.
func (ev evaluator) contents(a ast.Address) *ast.Data {
	u := ev.u
	if a.Base == ast.BaseString {
		image := u.StringBytes(a.Str)
		return &ast.Data{Size: int64(len(image)), Runs: []ast.Run{{Bytes: image}}}
	}
	d := u.Decl(a.Decl)
	readOnly := d.Type.Is(ast.Const) && !d.Type.Is(ast.Volatile) || d.Is(ast.Artificial)
	if a.Base != ast.BaseDecl || d.Kind != ast.DeclVar || d.Is(ast.Weak) || !d.Is(ast.Constexpr) && (!readOnly || ev.mode != initializer) {
		return nil
	}
	if data := u.Data(a.Decl); data != nil || !d.Is(initialized) {
		return data
	}
	return &ast.Data{Size: u.Size(d.Type)}
}

// runsWithin returns the runs of data that overlap the size bytes at offset.
func runsWithin(data *ast.Data, offset, size int64) []ast.Run {
	first, _ := slices.BinarySearchFunc(data.Runs, offset+1, func(r ast.Run, at int64) int { return cmp.Compare(r.Offset+int64(len(r.Bytes)), at) })
	end, _ := slices.BinarySearchFunc(data.Runs, offset+size, func(r ast.Run, at int64) int { return cmp.Compare(r.Offset, at) })
	return data.Runs[first:max(first, end)]
}

// relocsWithin returns the relocations of data that overlap the size bytes at offset.
func relocsWithin(data *ast.Data, offset, size int64) []ast.Reloc {
	first, _ := slices.BinarySearchFunc(data.Relocs, offset+1, func(r ast.Reloc, at int64) int { return cmp.Compare(r.Offset+int64(r.Size), at) })
	end, _ := slices.BinarySearchFunc(data.Relocs, offset+size, func(r ast.Reloc, at int64) int { return cmp.Compare(r.Offset, at) })
	return data.Relocs[first:max(first, end)]
}

// appendValue appends the memory image of v, a number or vector of type t.
func appendValue(u *ast.Unit, image []byte, v Value, t ast.Type) []byte {
	bits := ast.FloatBits{Lo: uint64(v.Int)}
	switch {
	case v.Kind == PartsValue:
		for _, part := range v.Parts {
			image = appendValue(u, image, part, u.Elem(t))
		}
		return image
	case v.Kind == FloatValue:
		bits = v.Float
	case v.Big != nil:
		bits = bigToBits(v.Big)
	}
	var room [16]byte
	binary.LittleEndian.PutUint64(room[:], bits.Lo)
	binary.LittleEndian.PutUint64(room[8:], bits.Hi)
	return append(image, room[:u.Size(t)]...)
}

// decodeValue is the inverse of appendValue.
func decodeValue(u *ast.Unit, image []byte, t ast.Type) Value {
	kind := u.Kind(t)
	if kind == ast.KindComplex || kind == ast.KindVector {
		step := int(u.Size(u.Elem(t)))
		v, _ := mapParts(int(u.Size(t))/step, func(i int) (Value, bool) { return decodeValue(u, image[i*step:], u.Elem(t)), true })
		return v
	}
	var room [16]byte
	copy(room[:u.Size(t)], image)
	bits := ast.FloatBits{Lo: binary.LittleEndian.Uint64(room[:]), Hi: binary.LittleEndian.Uint64(room[8:])}
	if kind.IsFloat() {
		return floatValue(bits)
	}
	return fromBig(u, bitsToBig(bits), t)
}

// text returns the narrow string that e is known to point to.
func (ev evaluator) text(e ast.Expr) ([]byte, bool) {
	v, ok := ev.value(e)
	if !ok || v.Kind != AddressValue || v.Addr.Base != ast.BaseString || v.Addr.CharSize != 1 {
		return nil, false
	}
	image := ev.u.StringBytes(v.Addr.Str)
	if v.Addr.Addend < 0 || v.Addr.Addend >= int64(len(image)) {
		return nil, false
	}
	text, _, _ := bytes.Cut(image[v.Addr.Addend:], []byte{0})
	return text, true
}

func (ev evaluator) builtin(n *ast.ExprNode) (Value, bool) {
	u, id := ev.u, n.Builtin()
	if id == ast.BuiltinConstantP {
		return intValue(0), ev.mode != anywhere
	}
	args := u.Args(n)
	all, ok := mapParts(len(args), func(i int) (Value, bool) { return ev.value(args[i]) })
	if !ok || len(args) == 0 {
		return Value{}, false
	}
	x, t := all.Parts[0], u.TypeOf(args[0])
	switch {
	case id == ast.BuiltinExpect || id == ast.BuiltinExpectWithProbability:
		return x, true
	case id == ast.BuiltinComplex:
		return all, true
	case id >= ast.BuiltinClz && id <= ast.BuiltinAbs:
		if u.Bits(t) > 64 {
			return Value{}, false
		}
		return intValue(countBits(id, x.Int, u.Bits(t))), x.Kind == IntValue && x.Big == nil
	case id >= ast.BuiltinAddOverflow && id <= ast.BuiltinMulOverflow:
		result := u.TypeOf(args[2])
		if x.Kind != IntValue || all.Parts[1].Kind != IntValue || !u.Kind(result).IsInteger() {
			return Value{}, false
		}
		z := bigBinary(ast.Add+ast.Op(id-ast.BuiltinAddOverflow), toBig(u, x, t), toBig(u, all.Parts[1], u.TypeOf(args[1])))
		return intValue(boolToInt(toBig(u, fromBig(u, z, result), result).Cmp(z) != 0)), true
	case id == ast.BuiltinFpclassify:
		return all.Parts[classify(u.Format(u.TypeOf(args[5])), all.Parts[5].Float)], true
	case id >= ast.BuiltinFabs && id <= ast.BuiltinIsUnordered:
		return floatBuiltin(id, u.Format(t), x.Float, all.Parts[len(args)-1].Float), true
	}
	return Value{}, false
}

func floatBuiltin(id ast.Builtin, format ast.FloatFormat, x, y ast.FloatBits) Value {
	class, negative := classify(format, x), isNegative(format, x)
	order, ordered := compareFloats(format, x, y)
	var truth bool
	switch id {
	case ast.BuiltinFabs, ast.BuiltinCopysign:
		return floatValue(withSignBit(format, x, id == ast.BuiltinCopysign && isNegative(format, y)))
	case ast.BuiltinIsInfSign:
		return intValue(boolToInt(class == infinite) * (1 - 2*boolToInt(negative)))
	case ast.BuiltinSignbit:
		truth = negative
	case ast.BuiltinIsNaN, ast.BuiltinIsUnordered:
		truth = !ordered
	case ast.BuiltinIsInf:
		truth = class == infinite
	case ast.BuiltinIsFinite:
		truth = class > infinite
	case ast.BuiltinIsNormal:
		truth = class == normal
	default:
		truth = ordered && holds([...]ast.Op{ast.Gt, ast.Ge, ast.Lt, ast.Le, ast.Ne}[id-ast.BuiltinIsGreater], order)
	}
	return intValue(boolToInt(truth))
}
