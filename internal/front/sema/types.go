// Relations between types: compatibility, composition and the common type of
// an arithmetic operation.

package sema

import (
	"slices"

	"lucc/internal/front/ast"
)

// compatible reports whether a and b may be the types of one object.
func (c *Checker) compatible(a, b ast.Type) bool {
	return c.u.Canonical(a) == c.u.Canonical(b) || (&comparison{c: c}).compatible(a, b)
}

// compatibleBare is compatible, ignoring the outermost qualifiers.
func (c *Checker) compatibleBare(a, b ast.Type) bool {
	return c.compatible(a.Unqualified(), b.Unqualified())
}

// A comparison walks two types together. It remembers the pairs that it has
// met, which ends recursive records and keeps shared parts from being walked twice.
type comparison struct {
	c       *Checker
	assumed map[[2]ast.Type]bool
}

// meet reports whether the pair is new.
func (w *comparison) meet(a, b ast.Type) bool {
	if w.assumed[[2]ast.Type{a, b}] {
		return false
	}
	if w.assumed == nil {
		w.assumed = map[[2]ast.Type]bool{}
	}
	w.assumed[[2]ast.Type{a, b}] = true
	return true
}

func (w *comparison) compatible(a, b ast.Type) bool {
	u := w.c.u
	for {
		a, b = u.Canonical(a), u.Canonical(b)
		kind := u.Kind(a)
		switch {
		case a == b || kind == ast.KindInvalid || u.Kind(b) == ast.KindInvalid:
			return true
		case kind != u.Kind(b) || a.Quals() != b.Quals():
			return false
		case kind == ast.KindArray:
			if m, n := u.Len(a), u.Len(b); m >= 0 && n >= 0 && m != n {
				return false
			}
		case kind == ast.KindFunc:
			if !w.meet(a, b) {
				return true
			}
			if !w.parameters(a, b) {
				return false
			}
		case kind.IsRecord():
			return w.c.isC23() && w.sameRecord(a, b)
		case kind.IsInteger():
			return w.enumMatches(a, b)
		case kind != ast.KindPointer:
			return false
		}
		a, b = u.Elem(a), u.Elem(b)
	}
}

func (w *comparison) enumMatches(a, b ast.Type) bool {
	u := w.c.u
	x, y := u.Enum(a), u.Enum(b)
	switch {
	case x != nil && y != nil:
		return w.c.isC23() && x.Name != 0 && x.Name == y.Name && w.c.sameEnumerators(x, y)
	case x != nil:
		return u.IsComplete(a) && u.Bare(x.Underlying) == u.Bare(b)
	case y != nil:
		return u.IsComplete(b) && u.Bare(y.Underlying) == u.Bare(a)
	}
	return false
}

func (w *comparison) parameters(a, b ast.Type) bool {
	u := w.c.u
	if !u.HasPrototype(a) {
		a, b = b, a
	}
	if !u.HasPrototype(b) {
		changes := func(t ast.Type) bool { return !w.compatible(t, w.c.argumentType(t)) }
		return !u.IsVariadic(a) && !slices.ContainsFunc(u.Params(a), changes)
	}
	return u.Style(a) == u.Style(b) && slices.EqualFunc(u.Params(a), u.Params(b), func(p, q ast.Type) bool {
		return w.hasTransparentMember(p, q) || w.hasTransparentMember(q, p) || w.compatible(p, q)
	})
}

func (w *comparison) hasTransparentMember(union, t ast.Type) bool {
	u := w.c.u
	if !u.IsTransparent(union) {
		return false
	}
	for f := range u.Record(union).Fields() {
		if w.c.compatibleBare(u.Field(f).Type, t) {
			return true
		}
	}
	return false
}

// sameRecord applies C23's rule that records with one tag and content are compatible.
func (w *comparison) sameRecord(a, b ast.Type) bool {
	x, y := w.c.u.Record(a), w.c.u.Record(b)
	return x.Name != 0 && x.Name == y.Name && (!w.meet(a, b) || w.sameFields(a, b))
}

func (w *comparison) sameFields(a, b ast.Type) bool {
	u := w.c.u
	x, y := u.Record(a), u.Record(b)
	if !u.IsComplete(a) || !u.IsComplete(b) || x.End-x.First != y.End-y.First || u.Size(a) != u.Size(b) {
		return false
	}
	for i := range x.End - x.First {
		f, g := u.Field(x.First+i), u.Field(y.First+i)
		if f.Name != g.Name || f.Offset != g.Offset || f.Bit != g.Bit || f.Width != g.Width {
			return false
		}
		if w.c.isAnonymous(f) && w.c.isAnonymous(g) {
			if !w.sameFields(f.Type, g.Type) {
				return false
			}
		} else if !w.compatible(f.Type, g.Type) {
			return false
		}
	}
	return true
}

// composite returns the type that says all that the compatible a and b do.
func (c *Checker) composite(a, b ast.Type) ast.Type {
	budget := 1000 // typedefs can share parts so that a full walk would never end
	return c.compose(a, b, &budget)
}

func (c *Checker) compose(a, b ast.Type, budget *int) ast.Type {
	u := c.u
	if *budget--; *budget < 0 || u.Bare(a) == u.Bare(b) || u.Kind(a) != u.Kind(b) {
		return a
	}
	switch u.Kind(a) {
	case ast.KindPointer:
		return u.PointerTo(c.compose(u.Elem(a), u.Elem(b), budget)).With(a.Quals())
	case ast.KindArray:
		elem := c.compose(u.Elem(a), u.Elem(b), budget)
		switch length := max(u.Len(a), u.Len(b)); {
		case length >= 0 && !u.IsVLA(elem), !u.IsVLA(a) && !u.IsVLA(b):
			return u.ArrayOf(elem, length)
		case !u.IsVLA(a):
			return b
		}
	case ast.KindFunc:
		result := c.compose(u.Result(a), u.Result(b), budget)
		if !u.HasPrototype(a) {
			a, b = b, a
		}
		params := slices.Clone(u.Params(a))
		for i, p := range u.Params(b) {
			params[i] = c.compose(params[i], p, budget)
		}
		return u.FuncOf(result, params, u.Style(a))
	}
	return a
}

// promotedType applies the integer promotions to t.
func (c *Checker) promotedType(t ast.Type) ast.Type {
	switch kind := c.u.Kind(t); {
	case kind >= ast.KindBool && kind < ast.KindInt:
		return ast.Int
	case kind >= ast.KindInt && kind <= ast.KindUInt128 && c.u.Bare(t) != typeOfKind(kind):
		return typeOfKind(kind) // an enumeration
	}
	return t.Unqualified()
}

// argumentType applies the default argument promotions to t.
func (c *Checker) argumentType(t ast.Type) ast.Type {
	if c.u.Kind(t) == ast.KindFloat {
		return ast.Double
	}
	return c.promotedType(t)
}

// typeOfKind returns the predeclared type of a kind.
func typeOfKind(k ast.Kind) ast.Type { return ast.Type(k) * (ast.Void / ast.Type(ast.KindVoid)) }

// commonReal returns the type of an operation on two promoted real types.
func (c *Checker) commonReal(a, b ast.Type) ast.Type {
	u := c.u
	if u.Bare(a) == u.Bare(b) {
		return a
	}
	if c.rank(a) < c.rank(b) {
		a, b = b, a
	}
	if u.IsSigned(a) && !u.IsSigned(b) && u.Bits(a) <= u.Bits(b) {
		return c.withSign(a, false)
	}
	return a
}

// rank orders real types. An unsigned type comes just after its signed one.
func (c *Checker) rank(t ast.Type) int {
	const perBit = 64 // more than there are kinds
	switch kind := c.u.Kind(t); {
	case kind.IsFloat():
		return (maxBitInt+1)*perBit + int(kind)
	case kind != ast.KindBitInt:
		return c.u.Bits(t)*perBit + int(kind)
	case c.u.IsSigned(t):
		return c.u.Bits(t) * perBit
	}
	return c.u.Bits(t)*perBit + 1
}

// withSign returns the signed or unsigned counterpart of the integer type t.
func (c *Checker) withSign(t ast.Type, signed bool) ast.Type {
	kind := c.u.Kind(t)
	switch kind {
	case ast.KindBitInt:
		return c.u.BitInt(c.u.Bits(t), signed)
	case ast.KindBool, ast.KindChar:
		kind = ast.KindSChar
	}
	kind -= (kind - ast.KindSChar) % 2
	if !signed {
		kind++
	}
	return typeOfKind(kind)
}

// integerOfSize returns the first standard integer type of size bytes, or Invalid.
func (c *Checker) integerOfSize(size int64, signed bool) ast.Type {
	for _, t := range [...]ast.Type{ast.Int, ast.SChar, ast.Short, ast.Long, ast.LongLong, ast.Int128} {
		if c.u.Size(t) == size {
			return c.withSign(t, signed)
		}
	}
	return ast.Invalid
}

// realType returns the type of the parts of t if it is complex, and else t.
func (c *Checker) realType(t ast.Type) ast.Type {
	if c.u.Kind(t) == ast.KindComplex {
		return c.u.Elem(t)
	}
	return t
}

// innermost returns the element type of t after all array dimensions.
func (c *Checker) innermost(t ast.Type) ast.Type {
	for c.u.Kind(t) == ast.KindArray {
		t = c.u.Elem(t)
	}
	return t
}

func (c *Checker) kindOf(e ast.Expr) ast.Kind { return c.u.Kind(c.u.Expr(e).Type) }
