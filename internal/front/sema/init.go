// Initializers: the cursor that braces and designators move.
//
// The parser reports braces, designators and values as it reads them, and each
// value goes straight to its offset. No tree of the initializer is built, and a
// static one frees each element's nodes, so a huge table costs only its bytes.
//
// Cost: linear in the text, times the lengths of any ranges in force.

package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// maxRepeats bounds how many elements one value can initialize through ranges.
const maxRepeats = 1 << 24

// An Initializer is an initializer that is being read.
type Initializer struct {
	c    *Checker
	decl ast.Decl
	typ  ast.Type
	pos  source.Pos

	// frames holds the objects that the cursor is inside. The first stands for
	// the variable itself, as a scalar whose one element is the variable.
	frames  []frame
	repeats []repeat
	braces  int
	// designated says that the current element has had a designator.
	designated bool
	// lost says that the current element has nowhere to go, and has been reported.
	lost bool
	// activeMembers holds the member last chosen of each union, if not the first.
	activeMembers map[part]ast.Field
	length        int64 // of the variable, if it is an array

	// These serve only warnings.
	anyDesignator, lastZero, lacksBraces bool
	lastPos                              source.Pos
	assigned                             map[part]bool // the scalars that designators chose

	static, wasStatic bool
	mark              ast.Mark
	markDecls         int
	sink
}

// A part is a subobject.
type part struct {
	typ      ast.Type
	offset   int64
	bitField ast.Field
}

// A frame is an object and the element or field that comes next in it.
type frame struct {
	part
	kind      ast.Kind // KindArray (also for vectors), KindStruct or KindUnion; else it is its own element
	braced    bool
	complaint bool  // excess elements have been reported
	next, end int64 // index or ast.Field; end is negative if unbounded
}

// A repeat is a range designator: the current element also stands for those before it.
type repeat struct {
	count, stride int64
	braces        int
}

// BeginInit starts the initializer of the variable d. A zero d, left by an
// error, takes anything.
func (c *Checker) BeginInit(d ast.Decl) *Initializer {
	var in *Initializer
	if !pop(&c.idleInitializers, &in) {
		in = new(Initializer)
	}
	n := c.u.Decl(d)
	*in = Initializer{
		c: c, decl: d, typ: n.Type, pos: n.Pos, frames: in.frames[:0], sink: in.emptied(),
		static: n.Storage != ast.Auto, wasStatic: c.staticInit, mark: c.u.Mark(), markDecls: c.u.NumDecls(),
	}
	c.staticInit = in.static
	if kind := c.u.Kind(n.Type); !c.u.IsComplete(n.Type) && kind != ast.KindArray {
		in.typ = ast.Invalid // completeVariable reports it
	}
	in.expected = c.u.Size(in.typ)
	in.frames = append(in.frames, frame{typ: in.typ, braced: true, end: 1})
	return in
}

// Initialize gives the variable d an initializer that has no braces.
func (c *Checker) Initialize(d ast.Decl, e ast.Expr) {
	n := c.u.Decl(d)
	if kind := c.u.Kind(n.Type); n.Storage != ast.Auto || kind == ast.KindArray || !c.u.IsComplete(n.Type) {
		in := c.BeginInit(d)
		in.Value(e)
		in.End()
	} else if d != 0 {
		n.Init = c.assignable(e, n.Type.Unqualified(), destination{kind: toInitializer})
		c.completeVariable(d)
	}
}

// InStaticInit says whether the expressions that follow initialize d, if it is
// static, so that their compound literals are static too. It returns the former
// state, for LeaveStaticInit.
func (c *Checker) InStaticInit(d ast.Decl) (former bool) {
	former, c.staticInit = c.staticInit, c.u.Decl(d).Storage != ast.Auto
	return former
}

// LeaveStaticInit undoes InStaticInit.
func (c *Checker) LeaveStaticInit(former bool) { c.staticInit = former }

func (in *Initializer) top() *frame { return &in.frames[len(in.frames)-1] }

// peek returns the part at the cursor, leaving any full objects whose braces were left out.
func (in *Initializer) peek(pos source.Pos) (p part, ok bool) {
	u := in.c.u
	for !in.lost {
		f := in.top()
		for f.kind.IsRecord() && f.next < f.end && isPadding(u.Field(ast.Field(f.next))) {
			f.next++
		}
		switch {
		case f.typ == ast.Invalid:
			return part{}, false
		case f.next != f.end:
			return in.element(f), true
		case f.braced:
			if !f.complaint {
				in.c.breach(diag.Unnamed, pos, "excess elements in the initializer of %s", in.c.quote(f.typ))
			}
			f.complaint = true
			return part{}, false
		}
		in.frames = in.frames[:len(in.frames)-1]
	}
	return part{}, false
}

func isPadding(f *ast.FieldNode) bool { return f.IsBitField && f.Name == 0 }

func (in *Initializer) element(f *frame) part {
	u := in.c.u
	switch {
	case f.kind == ast.KindArray:
		elem := u.Elem(f.typ)
		return part{typ: elem, offset: f.offset + f.next*u.Size(elem)}
	case f.kind.IsRecord():
		field := u.Field(ast.Field(f.next))
		p := part{typ: field.Type, offset: f.offset + field.Offset}
		if field.IsBitField {
			p.bitField = ast.Field(f.next)
		}
		return p
	}
	return f.part
}

// advance moves the cursor past p, which peek returned.
func (in *Initializer) advance(p part) {
	f := in.top()
	if f.kind == ast.KindUnion {
		in.choose(f)
		f.next = f.end
		return
	}
	if f.next++; f.end < 0 {
		in.grow(f.offset, f.next, in.c.u.Size(p.typ))
	}
}

// grow notes that the array of unknown length at offset has count elements.
func (in *Initializer) grow(offset, count, size int64) {
	in.length = max(in.length, count)
	in.expected = max(in.expected, offset+count*size)
}

// choose makes the member at the cursor the active one of the union f.
func (in *Initializer) choose(f *frame) {
	first, member := in.c.u.Record(f.typ).First, ast.Field(f.next)
	key := part{typ: in.c.u.Bare(f.typ), offset: f.offset}
	active, known := in.activeMembers[key]
	if !known {
		active = first
	}
	if active == member {
		return
	}
	in.clear(f.part)
	if in.activeMembers == nil {
		in.activeMembers = map[part]ast.Field{}
	}
	in.activeMembers[key] = member
}

// enter moves the cursor into p, which peek returned.
func (in *Initializer) enter(p part, braced bool, pos source.Pos) {
	u := in.c.u
	isMember := len(in.frames) > 1
	in.advance(p)
	f := frame{part: p, kind: u.Kind(p.typ), braced: braced, end: 1}
	switch {
	case f.kind == ast.KindArray || f.kind == ast.KindVector:
		f.kind, f.end = ast.KindArray, u.Len(p.typ)
		if u.IsVLA(p.typ) {
			f.kind, f.end = ast.KindVoid, 1 // only {} is allowed; see Value
		} else if f.end < 0 && isMember && !in.allowsFlexible(pos) {
			f.typ = ast.Invalid
		}
	case f.kind.IsRecord():
		f.next, f.end = int64(u.Record(p.typ).First), int64(u.Record(p.typ).End)
	}
	in.frames = append(in.frames, f)
}

// allowsFlexible reports whether the flexible array member just reached may be initialized.
func (in *Initializer) allowsFlexible(pos source.Pos) bool {
	if in.static && in.c.u.Kind(in.typ).IsRecord() && in.endsObject() {
		return true
	}
	in.refused = "a flexible array member can be initialized only at the end of a static object"
	in.refusedPos = pos
	return false
}

// endsObject reports whether every frame has run out of parts.
func (in *Initializer) endsObject() bool {
	for i := range in.frames {
		if f := &in.frames[i]; f.next != f.end {
			return false
		}
	}
	return true
}

// Open handles an opening brace.
func (in *Initializer) Open(pos source.Pos) {
	if p, ok := in.peek(pos); ok {
		in.clear(p)
		in.enter(p, true, pos)
	} else {
		in.frames = append(in.frames, frame{braced: true})
	}
	in.braces++
	in.designated, in.lost = false, false
}

// Close handles a closing brace.
func (in *Initializer) Close() {
	in.leaveUnbraced()
	if in.c.vigilant {
		in.warnMissingField()
	}
	in.frames = in.frames[:len(in.frames)-1]
	in.braces--
	in.endElement()
}

func (in *Initializer) leaveUnbraced() {
	for !in.top().braced {
		in.frames = in.frames[:len(in.frames)-1]
	}
}

func (in *Initializer) endElement() {
	for len(in.repeats) > 0 && in.repeats[len(in.repeats)-1].braces >= in.braces {
		in.repeats = in.repeats[:len(in.repeats)-1]
	}
	in.designated, in.lost, in.refused = false, false, ""
}

// beginDesignator moves to the object that a designator applies to, or returns nil.
func (in *Initializer) beginDesignator(pos source.Pos) *frame {
	in.c.Pedantic(pos, lex.C99, "designators")
	if !in.designated {
		in.designated, in.anyDesignator = true, true
		in.leaveUnbraced()
	} else if p, ok := in.peek(pos); ok {
		in.enter(p, false, pos)
	}
	if in.lost || in.top().typ == ast.Invalid {
		in.lost = true
		return nil
	}
	return in.top()
}

// Member handles the designator .name.
func (in *Initializer) Member(name ast.Name, pos source.Pos) {
	c := in.c
	f := in.beginDesignator(pos)
	if f != nil && !f.kind.IsRecord() {
		c.errorf(pos, "member designator '%s' in the initializer of %s, which is not a structure or union", c.spell(name), c.quote(f.typ))
		f = nil
	}
	for f != nil {
		field := c.findMember(f.typ, name, pos)
		if field == 0 {
			break
		}
		if f.next = int64(field); c.u.Field(field).Name == name {
			return
		}
		f = in.beginDesignator(pos)
	}
	in.lost = true
}

// Index handles the designator [first], or [first ... last] if last is not zero.
func (in *Initializer) Index(first, last ast.Expr, pos source.Pos) {
	c := in.c
	f := in.beginDesignator(pos)
	low, ok := c.requireInt(first, "an array designator")
	high := low
	if last != 0 && ok {
		high, ok = c.requireInt(last, "an array designator")
	}
	in.lost = true
	if f == nil || !ok {
		return
	}
	if f.kind != ast.KindArray {
		c.errorf(pos, "array designator in the initializer of %s, which is not an array", c.quote(f.typ))
		return
	}
	stride, copies := c.u.Size(c.u.Elem(f.typ)), high-low+1
	for _, r := range in.repeats {
		copies = min(copies, maxRepeats+1) * r.count
	}
	switch {
	case low < 0 || f.end >= 0 && high >= f.end:
		c.errorf(pos, "array designator is outside the bounds of %s", c.quote(f.typ))
	case high < low:
		c.errorf(pos, "empty range in an array designator")
	case high >= maxObjectSize/max(stride, 1) || copies > maxRepeats:
		c.errorf(pos, "array designator is too large")
	default:
		if f.next, in.lost = high, false; high > low {
			c.Pedantic(pos, GNUOnly, "ranges in designators")
			in.repeats = append(in.repeats, repeat{high - low + 1, stride, in.braces})
		}
	}
}

// Value handles an expression.
func (in *Initializer) Value(e ast.Expr) {
	if in.c.vigilant {
		in.lastZero, in.lastPos = in.c.isNull(e), in.c.u.Expr(e).Pos
	}
	in.place(e)
	if in.refused != "" {
		in.c.reject(in.refusedPos, e, "%s", in.refused)
	}
	in.endElement()
	// Nothing refers to the nodes now, unless the expression declared something.
	if u := in.c.u; in.static && u.NumDecls() == in.markDecls && len(in.c.sizes) == 0 {
		u.Release(in.mark)
	} else {
		in.mark, in.markDecls = u.Mark(), u.NumDecls()
	}
}

// place finds the part that e initializes, descending as braces allow.
func (in *Initializer) place(e ast.Expr) {
	c, u := in.c, in.c.u
	n := u.Expr(e)
	if f := in.top(); n.Op == ast.StringLit && f.braced && f.next == 0 && !in.designated && len(in.frames) > 1 && c.holdsString(f.typ, n) {
		in.storeString(f.part, e)
		f.next, f.end = 0, 0
		return
	}
	for {
		p, ok := in.peek(n.Pos)
		if !ok {
			return
		}
		kind := u.Kind(p.typ)
		switch {
		case u.IsVLA(p.typ):
			c.reject(n.Pos, e, "a variable-length array can be initialized only with {}")
			in.advance(p)
		case kind == ast.KindArray && n.Op == ast.StringLit && c.holdsString(p.typ, n):
			if in.enter(p, false, n.Pos); in.top().typ != ast.Invalid {
				in.clear(p)
				in.storeString(p, e)
			}
			in.frames = in.frames[:len(in.frames)-1]
		case kind < ast.KindVector || n.Type == ast.Invalid && in.braces == 0 || in.takesWhole(p.typ, n):
			if in.designated && c.vigilant {
				in.warnOverride(p, n.Pos)
			}
			in.advance(p)
			in.storeValue(p, e)
		case in.braces == 0:
			c.reject(n.Pos, e, "invalid initializer of type %s for %s", c.quote(n.Type), c.quote(p.typ))
			in.typ = ast.Invalid
		default:
			in.warnMissingBraces(p, n.Pos)
			if in.enter(p, false, n.Pos); in.top().next != in.top().end {
				continue
			}
			c.breach(diag.Unnamed, n.Pos, "excess elements in the initializer of %s", c.quote(p.typ))
		}
		return
	}
}

// takesWhole reports whether n initializes all of an aggregate or vector of type t.
func (in *Initializer) takesWhole(t ast.Type, n *ast.ExprNode) bool {
	c := in.c
	switch kind := c.u.Kind(t); {
	case kind != c.u.Kind(n.Type):
		return false
	case kind == ast.KindArray: // GNU lets a compound literal initialize a static array
		isLiteral := n.Op == ast.DeclRef && c.u.Decl(n.Decl()).Name == 0
		return in.static && isLiteral && in.braces == 0 && c.compatibleBare(t, n.Type)
	case kind == ast.KindVector:
		return true
	}
	return c.compatibleBare(t, n.Type)
}

// holdsString reports whether t is an array that the string literal n can initialize.
func (c *Checker) holdsString(t ast.Type, n *ast.ExprNode) bool {
	u := c.u
	if u.Kind(t) != ast.KindArray || u.IsVLA(t) {
		return false
	}
	if kind := u.Kind(u.Elem(t)); n.Aux == 1 {
		return kind >= ast.KindChar && kind <= ast.KindUChar
	}
	return c.compatibleBare(u.Elem(t), u.Elem(n.Type))
}

// End completes the variable.
func (in *Initializer) End() {
	c, u := in.c, in.c.u
	c.staticInit = in.wasStatic
	c.idleInitializers = append(c.idleInitializers, in)
	n := u.Decl(in.decl)
	if in.decl == 0 {
		return
	}
	if u.Kind(n.Type) == ast.KindArray && !u.IsComplete(n.Type) {
		n.Type = u.ArrayOf(u.Elem(n.Type), in.length)
	}
	n.Flags |= initialized
	size := max(u.Size(n.Type), in.expected)
	switch {
	case !in.static:
		n.Init = in.automatic(n.Type.Unqualified(), size)
	case size > maxDataSize && len(in.pages) > 0:
		c.errorf(n.Pos, "initialized variable '%s' is too large: the limit is %d GiB", c.spell(n.Name), maxDataSize>>30)
	case len(in.pages) > 0 || len(in.relocs) > 0 || size > u.Size(n.Type):
		u.AddData(in.decl, in.data(size))
	}
	c.completeVariable(in.decl)
}

// BeginCompoundLiteral declares the object of a compound literal, whose
// initializer must follow. The specifiers may carry a storage class.
func (c *Checker) BeginCompoundLiteral(pos source.Pos, s *Specifiers, t ast.Type) ast.Decl {
	c.Pedantic(pos, lex.C99, "compound literals")
	if c.u.IsVLA(t) || c.u.Kind(t) == ast.KindFunc {
		c.errorf(pos, "a compound literal cannot have the type %s", c.quote(t))
		t = ast.Invalid
	}
	d, n := c.u.NewDecl(ast.DeclVar, 0, t, pos)
	n.Flags = ast.Artificial | ast.Referenced
	if s.constexpr {
		n.Flags |= ast.Constexpr
		n.Type = c.qualify(t, ast.Const, pos)
	}
	if c.fn == nil && c.prototypeDepth == 0 || c.staticInit || s.storage == lex.KwStatic || s.constexpr {
		n.Storage = storageOf(s)
		n.Flags |= ast.Defined
		c.list(d)
	} else {
		c.numberLocal(n)
	}
	return d
}

// EndCompoundLiteral returns the expression for the initialized object d.
func (c *Checker) EndCompoundLiteral(d ast.Decl) ast.Expr {
	n := c.u.Decl(d)
	switch {
	case n.Type == ast.Invalid:
		return Invalid
	case n.Storage != ast.Auto:
		return c.u.NewExpr(ast.DeclRef, ast.Lvalue, n.Type, n.Pos, ast.Expr(d), 0)
	}
	flags := c.u.Expr(n.Init).Flags&ast.HasEffects | ast.Lvalue | ast.Runtime
	return c.u.NewExpr(ast.CompoundLit, flags, n.Type, n.Pos, ast.Expr(d), 0)
}
