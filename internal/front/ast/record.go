// Structures, unions and enumerations.

package ast

import (
	"iter"

	"lucc/internal/source"
)

// A Tag is what records and enumerations have in common.
type Tag struct {
	Name Name
	Pos  source.Pos
	Type Type
	// Defining is set from the opening brace on.
	Defining bool

	waiting []Type // typedefs made while the type was incomplete
}

// A Record is a structure or a union.
type Record struct {
	Tag
	// First and End bound its fields, which are consecutive and in order of
	// declaration. Unnamed bit-fields are among them.
	First, End Field
	Packed     bool
	// HasConst says that a member is const, at any depth; HasVolatile likewise.
	HasConst, HasVolatile bool
	// Flexible says that the last member is an array of unknown length.
	Flexible bool
}

// Fields iterates over the fields of r.
func (r *Record) Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for f := r.First; f < r.End; f++ {
			if !yield(f) {
				return
			}
		}
	}
}

// A Field names a member of a record.
type Field uint32

// A FieldNode is a member and its place.
type FieldNode struct {
	// Offset is in bytes from the start of the record. For a bit-field it is
	// the byte that holds its first bit.
	Offset int64
	Type   Type // as declared, also for a bit-field
	Name   Name // zero for an anonymous record or an unnamed bit-field
	Pos    source.Pos
	Parent Type // the record

	// A bit-field is Width bits that start Bit (0 to 7) bits above Offset.
	Width      uint16
	Bit        uint8
	IsBitField bool
	// UnitStart and UnitEnd bound the bytes that a store to a bit-field may
	// read and write back without touching another memory location. They are
	// relative to Offset (so UnitStart <= 0), cover the field, and extend no
	// further than the aligned units of its type that it overlaps.
	UnitStart, UnitEnd int16
	// AlignLog is the base-2 logarithm of the member's alignment, which packing
	// can make smaller than its type's.
	AlignLog   uint8
	Deprecated bool
}

// An Enum is an enumerated type. Kind, Size and IsSigned describe its
// underlying type.
type Enum struct {
	Tag
	Underlying  Type
	Fixed       bool // the underlying type was written
	Enumerators []Decl
}

// Field returns the node of f.
func (u *Unit) Field(f Field) *FieldNode { return u.fields.at(uint32(f)) }

// Record returns the definition of the structure or union t.
func (u *Unit) Record(t Type) *Record { return u.records[u.node(t).aux] }

// Enum returns the definition of t, or nil if it is not an enumeration.
func (u *Unit) Enum(t Type) *Enum {
	if n := u.node(t); n.flags&typeEnum != 0 {
		return u.enums[n.aux]
	}
	return nil
}

// Tag returns the tag of t, or nil if it is not a record or an enumeration.
func (u *Unit) Tag(t Type) *Tag {
	if u.Kind(t).IsRecord() {
		return &u.Record(t).Tag
	}
	if e := u.Enum(t); e != nil {
		return &e.Tag
	}
	return nil
}

// NewRecord returns an incomplete type of kind KindStruct or KindUnion.
func (u *Unit) NewRecord(kind Kind, name Name, pos source.Pos) Type {
	r := &Record{Name: name, Pos: pos}
	r.Type = u.addType(typeNode{kind: kind, flags: typeIncomplete, aux: appendIndex(&u.records, r)})
	return r.Type
}

// CompleteRecord gives the record t its fields, already laid out, and its size.
// The alignment, and the other attributes of the type itself, are in s.
func (u *Unit) CompleteRecord(t Type, fields []FieldNode, size int64, s Sugar) {
	r := u.Record(t)
	r.First = Field(u.fields.len)
	for i := range fields {
		_, n := u.fields.add()
		*n = fields[i]
	}
	r.End = Field(u.fields.len)
	like := typeNode{kind: u.Kind(t), size: size, alignLog: log2(s.Align)}
	if s.MayAlias {
		like.flags |= typeMayAlias
	}
	if s.Transparent {
		like.flags |= typeTransparent
	}
	u.complete(&r.Tag, like)
}

// NewEnum returns an incomplete enumerated type.
func (u *Unit) NewEnum(name Name, pos source.Pos) Type {
	e := &Enum{Name: name, Pos: pos, Underlying: UInt}
	e.Type = u.addType(typeNode{kind: KindUInt, size: 4, alignLog: 2, flags: typeIncomplete | typeEnum, aux: appendIndex(&u.enums, e)})
	return e.Type
}

// CompleteEnum gives the enumeration t its underlying type.
func (u *Unit) CompleteEnum(t, underlying Type) {
	e := u.Enum(t)
	e.Underlying = underlying
	u.complete(&e.Tag, *u.node(u.Bare(underlying)))
}

func (u *Unit) complete(tag *Tag, like typeNode) {
	update := func(t Type) {
		n := u.node(t)
		n.kind, n.size = like.kind, like.size
		n.flags = n.flags&^(typeIncomplete|typeSigned) | like.flags
		if n.flags&typeOwnAlign == 0 {
			n.alignLog = like.alignLog
		}
	}
	update(tag.Type)
	for _, t := range tag.waiting {
		update(t)
	}
	tag.waiting = nil
}
