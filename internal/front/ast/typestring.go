package ast

import (
	"strconv"
	"strings"
)

var kindNames = [...]string{
	KindInvalid: "<invalid>", KindVoid: "void", KindBool: "_Bool",
	KindChar: "char", KindSChar: "signed char", KindUChar: "unsigned char",
	KindShort: "short", KindUShort: "unsigned short", KindInt: "int", KindUInt: "unsigned int",
	KindLong: "long", KindULong: "unsigned long", KindLongLong: "long long", KindULongLong: "unsigned long long",
	KindInt128: "__int128", KindUInt128: "unsigned __int128",
	KindFloat16: "_Float16", KindFloat: "float", KindFloat32: "_Float32", KindFloat32x: "_Float32x",
	KindDouble: "double", KindFloat64: "_Float64", KindFloat64x: "_Float64x",
	KindLongDouble: "long double", KindFloat128: "_Float128",
	KindNullptr: "nullptr_t", KindStruct: "struct", KindUnion: "union",
}

// String returns the qualifiers as they are written.
func (q Quals) String() string {
	var words []string
	for i, word := range [...]string{"const", "volatile", "restrict", "_Atomic"} {
		if q&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// TypeString returns t as a type name, with the typedefs that were written.
// Typedefs can build a type of any size, so the far parts of a huge one are elided.
func (u *Unit) TypeString(t Type) string {
	budget := 100
	return u.typeString(t, &budget)
}

func (u *Unit) typeString(t Type, budget *int) string {
	declarator := ""
	for ; *budget > 0; *budget-- {
		kind := u.Kind(t)
		if u.Typedef(t) != 0 || kind != KindPointer && kind != KindArray && kind != KindFunc {
			return joinWords(u.specifiers(t), declarator)
		}
		if kind != KindPointer && strings.HasPrefix(declarator, "*") {
			declarator = "(" + declarator + ")"
		}
		switch kind {
		case KindPointer:
			declarator = "*" + joinWords(t.Quals().String(), declarator)
		case KindArray:
			declarator += u.bound(t)
		default:
			declarator += u.parameters(t, budget)
		}
		t = u.Elem(t)
	}
	return joinWords("<...>", declarator)
}

func joinWords(a, b string) string {
	if a == "" || b == "" || b[0] == '[' {
		return a + b
	}
	return a + " " + b
}

func (u *Unit) specifiers(t Type) string {
	if d := u.Typedef(t); d != 0 {
		typedef := u.Decl(d)
		if typedef.Type.Quals()&^t.Quals() != 0 {
			return u.TypeString(u.Canonical(t))
		}
		return joinWords(t.Without(typedef.Type.Quals()).Quals().String(), u.Spelling(typedef.Name))
	}
	return joinWords(t.Quals().String(), u.baseName(t))
}

func (u *Unit) baseName(t Type) string {
	kind := u.Kind(t)
	if tag := u.Tag(t); tag != nil {
		keyword := "enum"
		if kind.IsRecord() {
			keyword = kindNames[kind]
		}
		if tag.Name == 0 {
			return keyword + " <anonymous>"
		}
		return keyword + " " + u.Spelling(tag.Name)
	}
	switch kind {
	case KindBitInt:
		name := "_BitInt(" + strconv.Itoa(u.Bits(t)) + ")"
		if u.IsSigned(t) {
			return name
		}
		return "unsigned " + name
	case KindComplex:
		return "_Complex " + u.TypeString(u.Elem(t))
	case KindVector:
		return "__vector(" + strconv.FormatInt(u.Len(t), 10) + ") " + u.TypeString(u.Elem(t))
	}
	return kindNames[kind]
}

func (u *Unit) bound(t Type) string {
	switch {
	case u.Len(t) >= 0:
		return "[" + strconv.FormatInt(u.Len(t), 10) + "]"
	case u.IsVLA(t):
		return "[*]"
	}
	return "[]"
}

func (u *Unit) parameters(t Type, budget *int) string {
	var words []string
	for _, p := range u.Params(t) {
		*budget--
		words = append(words, u.typeString(p, budget))
	}
	if u.IsVariadic(t) {
		words = append(words, "...")
	}
	if len(words) == 0 && u.HasPrototype(t) {
		return "(void)"
	}
	return "(" + strings.Join(words, ", ") + ")"
}
