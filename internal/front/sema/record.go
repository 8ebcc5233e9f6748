// Tags, and the members of structures and unions.

package sema

import (
	"iter"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// A member is a field that has been declared and not yet laid out.
type member struct {
	ast.FieldNode
	align  uint32 // asked for, or zero
	packed bool
}

// A TagUse says what the context of a tag asks for.
type TagUse uint8

// The uses of a tag.
const (
	TagReference   TagUse = iota // struct s *p
	TagDeclaration               // struct s;
	TagDefinition                // struct s {
)

func (c *Checker) tagKeyword(t ast.Type) lex.Kind {
	switch c.u.Kind(t) {
	case ast.KindStruct:
		return lex.KwStruct
	case ast.KindUnion:
		return lex.KwUnion
	}
	return lex.KwEnum
}

// Tag returns the type that keyword and name denote, declaring it if need be.
// For a definition, the type is incomplete unless it is an enumeration whose
// underlying type is fixed.
func (c *Checker) Tag(keyword lex.Kind, name ast.Name, pos source.Pos, use TagUse) ast.Type {
	var t ast.Type
	if name != 0 && use == TagReference {
		t = ast.Type(c.meaning(c.names.Entry(name).Tag))
	} else if name != 0 {
		t = ast.Type(c.boundHere(tags, name))
	}
	if t == 0 {
		t = c.newTag(keyword, name, pos)
		if name != 0 {
			c.bind(tags, name, uint32(t))
			if c.prototypeDepth > 0 {
				c.warnf(diag.Unnamed, pos, "%s declared inside a parameter list will not be visible outside of it", c.quote(t))
			}
		}
		return t
	}
	tag := c.u.Tag(t)
	switch {
	case c.tagKeyword(t) != keyword:
		c.errorf(pos, "'%s' is the tag of %s, not of a '%s'", c.spell(name), c.quote(t), keyword).Notef(tag.Pos, "it is declared here")
	case use != TagDefinition || !tag.Defining:
		return t
	case !c.isC23() || !c.u.IsComplete(t):
		c.errorf(pos, "redefinition of %s", c.quote(t)).Notef(tag.Pos, "previous definition is here")
	}
	if use != TagDefinition {
		return ast.Invalid
	}
	return c.newTag(keyword, name, pos) // left unbound; see repeated
}

func (c *Checker) newTag(keyword lex.Kind, name ast.Name, pos source.Pos) ast.Type {
	switch keyword {
	case lex.KwStruct:
		return c.u.NewRecord(ast.KindStruct, name, pos)
	case lex.KwUnion:
		return c.u.NewRecord(ast.KindUnion, name, pos)
	}
	return c.u.NewEnum(name, pos)
}

// repeated returns the earlier definition that t repeats, as C23 allows, or zero.
func (c *Checker) repeated(t ast.Type) ast.Type {
	name := c.u.Tag(t).Name
	if name == 0 || !c.isC23() {
		return 0
	}
	if prior := ast.Type(c.boundHere(tags, name)); prior != t && prior != 0 && c.tagKeyword(prior) == c.tagKeyword(t) {
		return prior
	}
	return 0
}

// finishTag returns the type that the definition of t denotes.
func (c *Checker) finishTag(t ast.Type) ast.Type {
	prior := c.repeated(t)
	if prior == 0 {
		return t
	}
	if c.u.IsComplete(prior) && !c.compatible(prior, t) {
		c.errorf(c.u.Tag(t).Pos, "redefinition of %s with different content", c.quote(t)).
			Notef(c.u.Tag(prior).Pos, "previous definition is here")
	}
	return prior
}

// A RecordBody is the state of a structure or union that is being defined.
type RecordBody struct {
	Type  ast.Type
	first int
	pack  int
}

// BeginRecord is called at the opening brace of the record t, named at pos.
func (c *Checker) BeginRecord(t ast.Type, pos source.Pos) RecordBody {
	tag := c.u.Tag(t)
	tag.Defining, tag.Pos = true, pos
	return RecordBody{Type: t, first: len(c.fields)}
}

// CloseRecord is called at the closing brace, where #pragma pack takes effect.
func (c *Checker) CloseRecord(body *RecordBody) { body.pack = c.pragmas.pack }

// Field declares a member. The width is zero unless it is a bit-field.
func (c *Checker) Field(s *Specifiers, d *Declarator, width ast.Expr) {
	t := c.derive(s, d, d.Derivations)
	d.Attrs.merge(&s.Attrs)
	name := d.Name
	switch kind := c.u.Kind(t); {
	case s.storage != 0 || s.thread || s.inline || s.constexpr || s.inferred:
		c.errorf(s.Pos, "member '%s' cannot have a storage class", c.spell(name))
	case kind == ast.KindFunc:
		c.errorf(d.Pos, "member '%s' declared as a function", c.spell(name))
		t = ast.Invalid
	case c.u.IsVLA(t):
		c.errorf(d.Pos, "member '%s' is a variable-length array, which is not supported", c.spell(name))
		t = ast.Invalid
	case !c.u.IsComplete(t) && kind != ast.KindArray:
		c.errorf(d.Pos, "member '%s' has the incomplete type %s", c.spell(name), c.quote(t))
		t = ast.Invalid
	}
	m := member{
		Name: name, Type: t, Pos: d.Pos, Deprecated: d.Attrs.flags&ast.Deprecated != 0,
		align: d.Attrs.align, packed: d.Attrs.marks&markPacked != 0,
	}
	if width != 0 {
		c.setWidth(&m, width)
	}
	if m.Name != 0 || m.IsBitField {
		c.fields = append(c.fields, m)
	}
}

func (c *Checker) setWidth(m *member, e ast.Expr) {
	width, ok := c.requireInt(e, "the width of a bit-field")
	switch {
	case !ok || m.Type == ast.Invalid:
	case !c.u.Kind(m.Type).IsInteger() || m.Type.Is(ast.Atomic):
		c.errorf(m.Pos, "bit-field '%s' has the invalid type %s", c.spell(m.Name), c.quote(m.Type))
	case width < 0:
		c.reject(m.Pos, e, "negative width in bit-field '%s'", c.spell(m.Name))
	case width > int64(c.u.Bits(m.Type)):
		c.reject(m.Pos, e, "width of '%s' exceeds its type", c.spell(m.Name))
	case width == 0 && m.Name != 0:
		c.reject(m.Pos, e, "zero width for bit-field '%s'", c.spell(m.Name))
	default:
		m.IsBitField, m.Width = true, uint16(width)
	}
}

// AnonymousField handles a member declaration that has no declarator.
func (c *Checker) AnonymousField(s *Specifiers) {
	if !c.u.Kind(s.typ).IsRecord() || !c.u.IsComplete(s.typ) || !c.opts.MSExtensions && (!s.definesTag || c.u.Tag(s.typ).Name != 0) {
		if s.typ != ast.Invalid {
			c.breach(diag.Unnamed, s.Pos, "declaration does not declare anything")
		}
		return
	}
	c.Pedantic(s.Pos, lex.C11, "anonymous structures and unions")
	c.fields = append(c.fields, member{Type: s.typ, Pos: s.Pos, align: s.Attrs.align})
}

// EndRecord lays the record out, with the attributes around its body.
func (c *Checker) EndRecord(body RecordBody, attrs *Attributes) ast.Type {
	t, members := body.Type, c.fields[body.first:]
	r := c.u.Record(t)
	r.Packed = attrs.marks&markPacked != 0
	for i := range members {
		c.noteMember(r, &members[i], i == len(members)-1)
	}
	size, align := c.layOut(t, members, body.pack, int64(attrs.align))
	c.laidOut = c.laidOut[:0]
	for i := range members {
		c.laidOut = append(c.laidOut, members[i].FieldNode)
	}
	c.fields = c.fields[:body.first]
	c.u.CompleteRecord(t, c.laidOut, size, ast.Sugar{
		Align: align, MayAlias: attrs.marks&markMayAlias != 0,
		Transparent: attrs.marks&markTransparent != 0 && c.u.Kind(t) == ast.KindUnion && len(members) > 0 && c.u.Size(members[0].Type) == size,
	})
	for f := range r.Fields() {
		c.indexMember(t, f, f)
	}
	return c.finishTag(t)
}

func (c *Checker) noteMember(r *ast.Record, m *member, last bool) {
	m.Parent = r.Type
	m.packed = m.packed || r.Packed
	if c.u.Kind(m.Type) == ast.KindArray && !c.u.IsComplete(m.Type) {
		if !last && c.u.Kind(r.Type) == ast.KindStruct {
			c.errorf(m.Pos, "flexible array member '%s' is not at the end of its structure", c.spell(m.Name))
		}
		c.Pedantic(m.Pos, lex.C99, "flexible array members")
		r.Flexible = true
	}
	elem := c.innermost(m.Type)
	r.HasConst = r.HasConst || elem.Is(ast.Const)
	r.HasVolatile = r.HasVolatile || elem.Is(ast.Volatile)
	if c.u.Kind(elem).IsRecord() {
		r.HasConst = r.HasConst || c.u.Record(elem).HasConst
		r.HasVolatile = r.HasVolatile || c.u.Record(elem).HasVolatile
	}
}

func (c *Checker) canBeTransparent(t ast.Type, pos source.Pos) bool {
	if c.u.Kind(t) == ast.KindUnion {
		if r := c.u.Record(t); r.First < r.End && c.u.Size(c.u.Field(r.First).Type) == c.u.Size(t) {
			return true
		}
	}
	c.warnf(diag.Attributes, pos, "%s cannot be made a transparent union", c.quote(t))
	return false
}

func (c *Checker) isAnonymous(f *ast.FieldNode) bool {
	return f.Name == 0 && c.u.Kind(f.Type).IsRecord()
}

func (c *Checker) memberKey(record ast.Type, name ast.Name) uint64 {
	return uint64(c.u.Bare(record))<<32 | uint64(name)
}

// indexMember records that the names in f are reached through the field via of record.
func (c *Checker) indexMember(record ast.Type, via, f ast.Field) {
	field := c.u.Field(f)
	if c.isAnonymous(field) {
		for inner := range c.u.Record(field.Type).Fields() {
			c.indexMember(record, via, inner)
		}
	} else if field.Name != 0 {
		before := len(c.members)
		c.members[c.memberKey(record, field.Name)] = via
		if len(c.members) == before {
			c.errorf(field.Pos, "duplicate member '%s'", c.spell(field.Name))
		}
	}
}

// findMember returns the field of record that has the name, or the anonymous
// one that contains it. If there is none it says so and returns zero.
func (c *Checker) findMember(record ast.Type, name ast.Name, pos source.Pos) ast.Field {
	f := c.members[c.memberKey(record, name)]
	switch {
	case f != 0:
		if c.u.Field(f).Deprecated {
			c.warnf(diag.DeprecatedDeclarations, pos, "'%s' is deprecated", c.spell(name))
		}
	case !c.u.IsComplete(record):
		c.errorf(pos, "invalid use of the incomplete type %s", c.quote(record.Unqualified()))
	default:
		d := c.errorf(pos, "%s has no member named '%s'", c.quote(record.Unqualified()), c.spell(name))
		c.suggest(d, pos, name, c.memberNames(record))
	}
	return f
}

func (c *Checker) memberNames(record ast.Type) iter.Seq[string] {
	return func(yield func(string) bool) {
		for queue := []ast.Type{record}; len(queue) > 0; queue = queue[1:] {
			for f := range c.u.Record(queue[0]).Fields() {
				if field := c.u.Field(f); c.isAnonymous(field) {
					queue = append(queue, field.Type)
				} else if !yield(c.u.Spelling(field.Name)) {
					return
				}
			}
		}
	}
}
