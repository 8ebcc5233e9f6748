// Describing types to debuggers.
//
// A type gets its number when something mentions it, and its description later,
// from a queue, so that neither cycles nor long chains of records need recursion.

package lower

import (
	"math/bits"

	"lucc/internal/front/ast"
	"lucc/ir"
)

func (d *describer) typeID(t ast.Type) ir.DebugTypeID {
	if t == ast.Void {
		return 0
	}
	id, known := d.typeIDs[t]
	if !known {
		id = ir.DebugTypeID(len(d.types))
		d.typeIDs[t], d.types = id, append(d.types, t)
	}
	return id
}

// noteNamedTypes mentions the program's own types that perhaps only expressions
// name: typedefs in casts, and enumerations by their constants.
func (d *describer) noteNamedTypes() {
	u := d.u
	isOwn := func(pos ir.Pos) bool { return !d.Module.Files.InSystemHeader(pos) }
	for index := range u.NumTypes() {
		t := ast.Void * ast.Type(index)
		if typedef := u.Typedef(t); typedef != 0 {
			if n := u.Decl(typedef); n.Is(ast.Referenced) && !u.IsVariablyModified(t) && isOwn(n.Pos) {
				d.typeID(t)
			}
		} else if enum := u.Enum(t); enum != nil && isOwn(enum.Pos) {
			d.typeID(enum.Type)
		}
	}
}

func (d *describer) describeTypes() {
	for id := 1; id < len(d.types); id++ {
		t := d.types[id]
		described := d.describeType(t)
		described.Size = d.u.Size(t)
		described.Varies = d.u.IsVariablyModified(t)
		if d.u.IsVLA(t) && d.u.SizeVar(t) != 0 {
			described.SizeVar = d.variable(d.u.SizeVar(t))
		}
		d.debug.Types = append(d.debug.Types, described)
	}
}

var qualifierKinds = [...]ir.DebugKind{ir.DebugConst, ir.DebugVolatile, ir.DebugRestrict, ir.DebugAtomic}

func (d *describer) describeType(t ast.Type) ir.DebugType {
	u := d.u
	typedef, kind := u.Typedef(t), u.Kind(t)
	quals := t.Quals()
	if typedef != 0 {
		quals &^= u.Decl(typedef).Type.Quals()
	} else if kind == ast.KindArray {
		quals = 0 // they belong to the elements
	}

	switch {
	case quals != 0:
		first := bits.TrailingZeros8(uint8(quals))
		return ir.DebugType{Kind: qualifierKinds[first], Elem: d.typeID(t.Without(1 << first))}
	case typedef != 0:
		n := u.Decl(typedef)
		return ir.DebugType{Kind: ir.DebugTypedef, Name: u.Spelling(n.Name), Pos: n.Pos, Elem: d.typeID(n.Type)}
	case u.Tag(t) != nil:
		return d.describeTagged(t)
	case kind == ast.KindPointer:
		return ir.DebugType{Kind: ir.DebugPointer, Elem: d.typeID(u.Elem(t))}
	case kind == ast.KindNullptr:
		return ir.DebugType{Kind: ir.DebugTypedef, Name: "nullptr_t", Elem: d.typeID(ast.VoidPtr)}
	case kind == ast.KindArray:
		return ir.DebugType{Kind: ir.DebugArray, Elem: d.typeID(u.Elem(t)), Count: u.Len(t), Incomplete: u.Len(t) < 0}
	case kind == ast.KindVector:
		return ir.DebugType{Kind: ir.DebugVector, Elem: d.typeID(u.Elem(t)), Count: u.Len(t)}
	case kind == ast.KindFunc:
		described := ir.DebugType{
			Kind: ir.DebugFunc, Elem: d.typeID(u.Result(t)), Prototyped: u.HasPrototype(t), Variadic: u.IsVariadic(t),
		}
		for _, param := range u.Params(t) {
			described.Members = append(described.Members, ir.DebugMember{Type: d.typeID(param)})
		}
		return described
	case kind == ast.KindComplex:
		return ir.DebugType{Kind: ir.DebugComplex, Name: "complex " + d.basicName(u.Elem(t))}
	case kind == ast.KindVoid: // with an attribute
		return ir.DebugType{Kind: ir.DebugTypedef, Name: "void"}
	}
	return ir.DebugType{Kind: d.basicKind(t), Name: d.basicName(t)}
}

func (d *describer) describeTagged(t ast.Type) ir.DebugType {
	u, tag := d.u, d.u.Tag(t)
	described := ir.DebugType{Kind: ir.DebugStruct, Name: u.Spelling(tag.Name), Pos: tag.Pos, Incomplete: !u.IsComplete(t)}
	if enum := u.Enum(t); enum != nil {
		described.Kind, described.Elem = ir.DebugEnum, d.typeID(enum.Underlying)
		for _, decl := range enum.Enumerators {
			n := u.Decl(decl)
			described.Members = append(described.Members, ir.DebugMember{Name: u.Spelling(n.Name), Value: u.Expr(n.Init).Int()})
		}
		return described
	}
	if u.Kind(t) == ast.KindUnion {
		described.Kind = ir.DebugUnion
	}
	for field := range u.Record(t).Fields() {
		n := u.Field(field)
		member := ir.DebugMember{Name: u.Spelling(n.Name), Type: d.typeID(n.Type), Value: n.Offset}
		if n.IsBitField {
			member.Bits, member.Value = uint32(n.Width), 8*n.Offset+int64(n.Bit)
		}
		if !n.IsBitField || n.Name != 0 {
			described.Members = append(described.Members, member)
		}
	}
	return described
}

func (d *describer) basicKind(t ast.Type) ir.DebugKind {
	kind, signed := d.u.Kind(t), d.u.IsSigned(t)
	isCharacter := ast.KindChar <= kind && kind <= ast.KindUChar
	switch {
	case kind == ast.KindBool:
		return ir.DebugBool
	case kind.IsFloat():
		return ir.DebugFloat
	case isCharacter && signed:
		return ir.DebugSignedChar
	case isCharacter:
		return ir.DebugUnsignedChar
	case signed:
		return ir.DebugSigned
	}
	return ir.DebugUnsigned
}

// gccNames holds the names that gcc spells its own way. Go's cgo matches them.
var gccNames = [ast.KindFunc]string{
	ast.KindShort: "short int", ast.KindUShort: "short unsigned int",
	ast.KindLong: "long int", ast.KindULong: "long unsigned int",
	ast.KindLongLong: "long long int", ast.KindULongLong: "long long unsigned int",
	ast.KindUInt128: "__int128 unsigned",
}

func (d *describer) basicName(t ast.Type) string {
	if name := gccNames[d.u.Kind(t)]; name != "" {
		return name
	}
	return d.u.TypeString(d.u.Bare(t))
}
