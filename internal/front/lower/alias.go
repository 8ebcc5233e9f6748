// Alias tags.
//
// The tags claim less than C allows, where real programs are known to take
// liberties. Scalars of one representation share a class, so all pointers
// do, and long with long long. Members of different structures that agree in
// name, offset and class share a field, as the copies of a common header do.

package lower

import (
	"hash/fnv"

	"lucc/internal/dense"
	"lucc/internal/front/ast"
	"lucc/ir"
)

// bitFieldTag is shared by all bit-fields, since an access to one covers its neighbours.
const bitFieldTag = 1

// aliasTag returns the tag for accessing p as a t.
func (l *lowerer) aliasTag(p place, t ir.Type) ir.Tag {
	switch {
	case t.IsVector() || l.u.Kind(p.typ) == ast.KindVector || l.u.MayAlias(p.typ):
		return 0
	case p.isBitField:
		return ir.MakeTag(0, bitFieldTag)
	}
	class := choose(t == ir.I8, 0, uint8(t))
	if p.member == 0 {
		return ir.MakeTag(class, 0)
	}
	return ir.MakeTag(class, l.fieldHash(p.member)+uint32(class))
}

// fieldHash identifies a member in a way that holds across translation units.
func (l *lowerer) fieldHash(f ast.Field) uint32 {
	l.fieldTags = dense.Extended(l.fieldTags, int(f)+1)
	if l.fieldTags[f] == 0 {
		const spread = 0x9e3779b1
		field := l.u.Field(f)
		name := fnv.New32a()
		_, _ = name.Write([]byte(l.u.Spelling(field.Name))) // a hash never fails
		l.fieldTags[f] = (name.Sum32()+uint32(field.Offset))*spread>>8 | 1
	}
	return l.fieldTags[f]
}

// staysInMember reports whether the elements of an array member can be trusted
// to lie within it. Characters may be storage for anything, and a last member
// often runs on beyond its structure.
func (l *lowerer) staysInMember(f ast.Field, elem ast.Type) bool {
	if f == 0 || !l.strictAliasing {
		return false
	}
	field := l.u.Field(f)
	return l.u.Size(elem) > 1 && l.u.Len(field.Type) > 1 && f+1 != l.u.Record(field.Parent).End
}
