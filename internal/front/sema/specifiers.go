// Declaration specifiers.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// maxBitInt is BITINT_MAXWIDTH.
const maxBitInt = 128

// Specifiers collects the specifiers of a declaration or a type name.
type Specifiers struct {
	Pos   source.Pos
	Attrs Attributes

	typ     ast.Type
	quals   ast.Quals
	storage lex.Kind // typedef, extern, static, auto, register, or zero
	base    lex.Kind // a keyword such as int, Identifier if typ is set, or zero
	sign    lex.Kind
	longs   uint8
	width   uint8 // of a _BitInt

	short, complex     bool
	thread, constexpr  bool
	inline             bool
	inferred           bool // the type comes from the initializer
	implicitInt        bool
	hasTag, definesTag bool
}

// HasType reports whether a type specifier has been seen, so that a typedef
// name that follows is the name being declared.
func (s *Specifiers) HasType() bool {
	return s.base != 0 || s.sign != 0 || s.longs != 0 || s.short || s.complex
}

// AddKeyword adds a specifier or qualifier that is a single keyword.
func (c *Checker) AddKeyword(s *Specifiers, kind lex.Kind, pos source.Pos) {
	switch kind {
	case lex.KwConst, lex.KwVolatile, lex.KwRestrict, lex.KwAtomic:
		s.quals |= Qualifier(kind)
	case lex.KwTypedef, lex.KwExtern, lex.KwStatic, lex.KwRegister, lex.KwAuto:
		c.addStorage(s, kind, pos)
	case lex.KwThreadLocal:
		s.thread = true
	case lex.KwConstexpr:
		s.constexpr = true
	case lex.KwInline:
		s.inline = true
	case lex.KwNoreturn:
		s.Attrs.flags |= ast.NoReturn
	case lex.KwSigned, lex.KwUnsigned:
		if s.sign != 0 {
			c.errorf(pos, "'%s' cannot be combined with '%s'", kind, s.sign)
		}
		s.sign = kind
	case lex.KwShort:
		if s.short {
			c.errorf(pos, "duplicate 'short'")
		}
		s.short = true
	case lex.KwLong:
		if s.longs == 2 {
			c.errorf(pos, "'long long long' is too long")
		}
		if s.longs == 1 {
			c.Pedantic(pos, lex.C99, "'long long'")
		}
		s.longs = min(s.longs+1, 2)
	case lex.KwComplex:
		s.complex = true
	case lex.KwImaginary, lex.KwDecimal32, lex.KwDecimal64, lex.KwDecimal128:
		c.errorf(pos, "'%s' is not supported", kind)
		s.base = lex.Identifier
	default:
		c.setBase(s, kind, pos)
	}
}

// Qualifier returns the qualifier that a keyword stands for, or zero.
func Qualifier(kind lex.Kind) ast.Quals {
	switch kind {
	case lex.KwConst:
		return ast.Const
	case lex.KwVolatile:
		return ast.Volatile
	case lex.KwRestrict:
		return ast.Restrict
	case lex.KwAtomic:
		return ast.Atomic
	}
	return 0
}

func (c *Checker) addStorage(s *Specifiers, kind lex.Kind, pos source.Pos) {
	if c.isC23() && kind == lex.KwAuto && !s.inferred {
		s.inferred = true // unless a type follows
		return
	}
	if s.HasType() || s.quals != 0 {
		c.warnf(diag.OldStyleDeclaration, pos, "'%s' is not at the beginning of the declaration", kind)
	}
	if s.storage != 0 {
		c.errorf(pos, "'%s' cannot be combined with '%s'", kind, s.storage)
		return
	}
	s.storage = kind
}

func (c *Checker) setBase(s *Specifiers, kind lex.Kind, pos source.Pos) {
	switch {
	case s.definesTag:
		c.errorf(pos, "expected ';' after the definition of %s", c.quote(s.typ))
	case s.base != 0 && (s.base != lex.Identifier || s.typ != ast.Invalid):
		c.errorf(pos, "two or more data types in declaration specifiers")
	}
	s.base = kind
}

// AddType adds a type specifier that is not made of keywords alone.
func (c *Checker) AddType(s *Specifiers, t ast.Type, pos source.Pos) {
	c.setBase(s, lex.Identifier, pos)
	s.typ, s.definesTag = t, false
}

// AddTag adds a struct, union or enum specifier, which had a body if defined.
func (c *Checker) AddTag(s *Specifiers, t ast.Type, defined bool, pos source.Pos) {
	c.AddType(s, t, pos)
	s.hasTag, s.definesTag = true, defined
}

// AddTypedefName adds the typedef name, or reports that it is none.
func (c *Checker) AddTypedefName(s *Specifiers, name ast.Name, pos source.Pos) {
	d := c.lookup(name)
	n := c.u.Decl(d)
	if n.Kind != ast.DeclTypedef {
		c.unknownType(name, pos)
		c.AddType(s, ast.Invalid, pos)
		return
	}
	if n.Is(ast.Deprecated | unavailable) {
		c.warnDeprecated(d, pos)
	}
	n.Flags |= ast.Referenced
	c.AddType(s, ast.Type(n.Index), pos)
}

func (c *Checker) unknownType(name ast.Name, pos source.Pos) {
	d := c.errorf(pos, "unknown type name '%s'", c.spell(name))
	if t := ast.Type(c.meaning(c.names.Entry(name).Tag)); t != 0 && d != nil {
		keyword := c.tagKeyword(t).String()
		d.Message += "; use '" + keyword + "' to refer to the type"
		d.Fix(pos, 0, keyword+" ")
	} else if !c.suggestHeader(d, pos, name) {
		c.suggest(d, pos, name, c.visible(ast.DeclTypedef))
	}
	if !c.IsDeclared(name) {
		typedef, _ := c.u.NewDecl(ast.DeclTypedef, name, ast.Invalid, pos)
		c.bind(ordinary, name, uint32(typedef))
	}
}

// AddBitInt adds _BitInt(width).
func (c *Checker) AddBitInt(s *Specifiers, width ast.Expr, pos source.Pos) {
	c.setBase(s, lex.KwBitInt, pos)
	bits, ok := c.requireInt(width, "the width of a _BitInt")
	if ok && (bits < 1 || bits > maxBitInt) {
		c.errorf(pos, "the width of a _BitInt must be from 1 to %d", maxBitInt)
	}
	s.width = uint8(min(max(bits, 1), maxBitInt))
	if !ok {
		s.width = 32
	}
}

// AddAlignas adds _Alignas(align).
func (c *Checker) AddAlignas(s *Specifiers, align ast.Expr) {
	if n := c.u.Expr(align); n.Op != ast.IntConst || n.Int() != 0 {
		s.Attrs.align = max(s.Attrs.align, c.alignment(align))
		s.Attrs.marks |= markAlignas
	}
}

// AtomicType returns the type _Atomic(t).
func (c *Checker) AtomicType(t ast.Type, pos source.Pos) ast.Type {
	if t.Quals() != 0 {
		c.errorf(pos, "'_Atomic' applied to the qualified type %s", c.quote(t))
	}
	return c.qualify(t, ast.Atomic, pos)
}

// TypeOf returns typeof(e).
func (c *Checker) TypeOf(e ast.Expr) ast.Type {
	n := c.u.Expr(e)
	if c.u.BitField(n) != nil {
		c.reject(n.Pos, e, "'typeof' applied to a bit-field")
	}
	if c.u.IsVariablyModified(n.Type) && n.Is(ast.HasEffects) {
		c.sizes = append(c.sizes, c.value(e))
	}
	return n.Type
}

// FinishSpecifiers works out the type that the specifiers name.
func (c *Checker) FinishSpecifiers(s *Specifiers) {
	if s.inferred && s.HasType() {
		if s.inferred = false; s.storage != 0 {
			c.errorf(s.Pos, "'auto' cannot be combined with '%s' and a type", s.storage)
		} else {
			s.storage = lex.KwAuto
		}
	}
	s.inferred = s.inferred || s.base == lex.KwAutoType
	s.implicitInt = !s.HasType() && !s.inferred
	if s.base != lex.Identifier || s.sign != 0 || s.longs != 0 || s.short || s.complex {
		s.typ = c.keywordType(s)
	}
	if s.quals != 0 {
		s.typ = c.qualify(s.typ, s.quals, s.Pos)
	}
	if s.Attrs.marks&markMayAlias != 0 {
		s.typ = c.u.NewSugared(s.typ, ast.Sugar{MayAlias: true})
	}
}

func (c *Checker) qualify(t ast.Type, quals ast.Quals, pos source.Pos) ast.Type {
	kind := c.u.Kind(t)
	switch {
	case kind == ast.KindInvalid:
		return ast.Invalid
	case quals&ast.Atomic != 0 && (kind == ast.KindArray || kind == ast.KindFunc):
		c.errorf(pos, "'_Atomic' applied to the type %s", c.quote(t))
		return t
	case quals&ast.Restrict != 0 && c.u.Kind(c.innermost(t)) != ast.KindPointer:
		c.errorf(pos, "'restrict' needs a pointer, not %s", c.quote(t))
		return t
	case kind == ast.KindFunc:
		return t
	}
	return t.With(quals)
}

func (c *Checker) keywordType(s *Specifiers) ast.Type {
	t := plainTypes[s.base]
	sizeUsed, signUsed := false, false
	switch s.base {
	case lex.Identifier:
		if t = s.typ; t == ast.Invalid {
			return t
		}
	case 0, lex.KwInt:
		t = [...]ast.Type{ast.Int, ast.Long, ast.LongLong}[s.longs]
		if s.short {
			t = ast.Short
		} else if s.complex && s.base == 0 && s.sign == 0 && s.longs == 0 {
			t = ast.Double
		}
		sizeUsed, signUsed = !s.short || s.longs == 0, true
	case lex.KwChar, lex.KwInt128:
		signUsed = true
	case lex.KwBitInt:
		if s.width == 1 && s.sign != lex.KwUnsigned {
			c.errorf(s.Pos, "a signed _BitInt needs at least 2 bits")
		}
		t, signUsed = c.u.BitInt(int(s.width), true), true
	case lex.KwDouble:
		if s.longs == 1 && !s.short {
			t, sizeUsed = ast.LongDouble, true
		}
	}
	kind := c.u.Kind(t)
	if (s.short || s.longs > 0) && !sizeUsed || s.sign != 0 && !signUsed || s.complex && (!kind.IsReal() || kind == ast.KindBool) {
		c.errorf(s.Pos, "invalid combination of type specifiers with %s", c.quote(t))
		return ast.Invalid
	}
	if s.sign != 0 {
		t = c.withSign(t, s.sign == lex.KwSigned)
	}
	if s.complex {
		t = c.u.ComplexOf(t)
	}
	return t
}

var plainTypes = [lex.NumKinds]ast.Type{
	lex.KwVoid: ast.Void, lex.KwBool: ast.Bool, lex.KwChar: ast.Char, lex.KwInt128: ast.Int128,
	lex.KwFloat: ast.Float, lex.KwDouble: ast.Double, lex.KwAutoType: ast.Int,
	lex.KwFloat16: ast.Float16, lex.KwFloat32: ast.Float32, lex.KwFloat64: ast.Float64,
	lex.KwFloat128: ast.Float128, lex.KwFloat32x: ast.Float32x, lex.KwFloat64x: ast.Float64x,
}

// EmptyDeclaration checks a declaration that has no declarator.
func (c *Checker) EmptyDeclaration(s *Specifiers) {
	if !s.hasTag && s.typ != ast.Invalid && !s.implicitInt {
		c.breach(diag.Unnamed, s.Pos, "declaration does not declare anything")
	}
}

func (c *Checker) checkImplicitInt(s *Specifiers, d *Declarator) {
	switch {
	case !s.implicitInt:
	case c.isC23():
		c.errorf(d.Pos, "type specifier missing in declaration of '%s'", c.spell(d.Name))
	case c.opts.Lang.Std >= lex.C99:
		c.breach(diag.ImplicitInt, d.Pos, "type defaults to 'int' in declaration of '%s'", c.spell(d.Name))
	}
}

// NoStorage checks that the specifiers of a type name have no storage class.
func (c *Checker) NoStorage(s *Specifiers) {
	if s.storage != 0 || s.thread || s.constexpr || s.inline {
		c.errorf(s.Pos, "a type name cannot have a storage class")
	}
}
