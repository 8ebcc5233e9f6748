// Package sema checks C and builds its typed tree.
//
// The parser recognizes a construct and calls the method of [Checker] that has
// its name, with the parts already checked. The checker knows the scopes and the
// function being defined, but nothing of tokens or of where the parser is.
//
// A construct that is wrong is reported once and yields [Invalid] or the type
// ast.Invalid, which every method passes on in silence.
package sema

import (
	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/source"
)

// Options are the choices that change the meaning of a program.
type Options struct {
	Model ast.Model
	Lang  lex.Options

	Common         bool     // -fcommon
	GNU89Inline    bool     // -fgnu89-inline, which C89 implies
	ShortEnums     bool     // -fshort-enums
	PackStruct     int      // -fpack-struct=N, or zero
	Freestanding   bool     // -ffreestanding; it implies NoBuiltin
	NoBuiltin      bool     // -fno-builtin
	NoBuiltinNames []string // -fno-builtin-NAME
	MSExtensions   bool     // -fms-extensions: any record can be an anonymous member
	RoundingMath   bool     // -frounding-math: conversions that may round are not folded
	// Optimize leaves __builtin_constant_p and __builtin_object_size open for
	// the optimizer, where they would otherwise give up at once.
	Optimize bool
	// Expanding reports whether the text just read is part of a macro or of its arguments.
	Expanding func() bool
}

// Invalid stands for an expression that has been reported as wrong.
const Invalid ast.Expr = 1

// Declaration flags that only the checker reads.
const (
	isBuiltin      = ast.FirstCheckerFlag << iota // not a function: Index says which builtin
	listed                                        // is in Unit.Globals
	initialized                                   // has had an initializer
	externalNeeded                                // a declaration rules out an inline definition in C99
	plainInline                                   // a declaration said inline without extern
	externInline                                  // the definition said extern inline
	unavailable
	noDiscard
	hasFormat
	wasArray // a parameter was declared as an array
	wasRead  // a local is used other than as the target of an assignment
)

// A Checker builds one translation unit.
type Checker struct {
	u     *ast.Unit
	names *lex.Names
	diags *diag.Sink
	opts  Options

	scopes
	pragmas pragmaState
	fn      *function // the function being defined, or nil

	// members maps a record and a name to the field that has or contains it.
	members map[uint64]ast.Field
	// builtins holds what each declaration marked isBuiltin stands for.
	builtins []builtin
	// sizes holds the assignments to size variables that the declarators read
	// so far call for, until their declaration or expression takes them.
	sizes []ast.Expr

	// staticFunctions lists the functions that were declared static before any definition.
	staticFunctions []ast.Decl

	// Stacks for constructs that nest.
	stmts  []ast.Stmt
	fields []member
	params []ast.Decl

	paramLists       []ast.Decl // closed lists of the current external declaration
	laidOut          []ast.FieldNode
	idleInitializers []*Initializer

	prototypeDepth int
	staticInit     bool // a static object's initializer is being read
	unevaluated    int  // depth of operands that will not be evaluated
	extensions     int  // depth of __extension__
	muted          bool
	wasMuted       bool // text has been skipped, so nothing can be called unused or missing
	suggestions    int

	// These say whether warnings that cost time to look for are wanted.
	vigilant, warnsOfFormats, warnsOfFlow, warnsOfUnused bool

	flow    flow
	origins [4]origin
}

// New returns a checker for a unit whose identifiers are in names.
func New(names *lex.Names, diags *diag.Sink, opts Options) *Checker {
	c := &Checker{u: ast.NewUnit(opts.Model, names), names: names, diags: diags, opts: opts}
	c.opts.GNU89Inline = opts.GNU89Inline || opts.Lang.Std < lex.C99
	c.opts.NoBuiltin = opts.NoBuiltin || opts.Freestanding
	c.members = make(map[uint64]ast.Field, 256)
	c.pragmas.pack = opts.PackStruct
	c.u.NewExpr(ast.OpInvalid, ast.Runtime|ast.HasEffects, ast.Invalid, 0, 0, 0)
	c.predeclare()
	c.chooseWarnings()
	return c
}

// Unit returns the unit being built.
func (c *Checker) Unit() *ast.Unit { return c.u }

func (c *Checker) predeclare() {
	typedef := func(name string, t ast.Type) {
		d, _ := c.u.NewDecl(ast.DeclTypedef, c.names.Intern(name), t, 0)
		c.u.Decl(d).Index = uint32(t)
		c.bind(ordinary, c.u.Decl(d).Name, uint32(d))
	}
	c.u.SetVaList(c.vaListType())
	typedef("__builtin_va_list", c.u.VaList())
	typedef("__int128_t", ast.Int128)
	typedef("__uint128_t", ast.UInt128)
	if c.opts.Model.LongDouble == ast.Extended80 {
		typedef("__float80", ast.LongDouble)
		typedef("__float128", ast.Float128)
	}
}

func (c *Checker) vaListType() ast.Type {
	shape := c.opts.Model.VaList
	if len(shape.Fields) == 0 {
		return ast.VoidPtr
	}
	body := RecordBody{Type: c.u.NewRecord(ast.KindStruct, c.names.Intern(shape.Tag), 0)}
	for _, f := range shape.Fields {
		c.fields = append(c.fields, member{Name: c.names.Intern(f.Name), Type: f.Type})
	}
	c.EndRecord(body, &Attributes{})
	if shape.Array {
		return c.u.ArrayOf(body.Type, 1)
	}
	return body.Type
}

// Finish settles what only the end of the unit can, and returns the unit.
func (c *Checker) Finish() *ast.Unit {
	c.applyWeakPragmas()
	for _, d := range c.u.Globals {
		n := c.u.Decl(d)
		switch {
		case n.Kind == ast.DeclFunc:
			c.resolveInline(n)
		case n.Is(ast.Tentative):
			c.resolveTentative(d)
		}
	}
	c.resolveAliases()
	c.warnUnusedGlobals()
	c.warnUndefinedStatics()
	return c.u
}

// Mute turns all reports off or on. The parser mutes the checker while it
// abandons a construct, whose missing parts would only cause confusion.
func (c *Checker) Mute(on bool) { c.muted, c.wasMuted = on, true }

// Unevaluated adds delta to the depth of operands that are never evaluated,
// in which division by zero and its like deserve no warning.
func (c *Checker) Unevaluated(delta int) { c.unevaluated += delta }

// Extension adds delta to the depth of __extension__.
func (c *Checker) Extension(delta int) { c.extensions += delta }

func (c *Checker) errorf(pos source.Pos, format string, args ...any) *diag.Diagnostic {
	if c.muted {
		return nil
	}
	return c.diags.Errorf(pos, format, args...)
}

func (c *Checker) warnf(w diag.Warning, pos source.Pos, format string, args ...any) *diag.Diagnostic {
	if c.muted {
		return nil
	}
	return c.diags.Warnf(w, pos, format, args...)
}

// breach warns of something that the standard forbids and gcc accepts.
func (c *Checker) breach(w diag.Warning, pos source.Pos, format string, args ...any) *diag.Diagnostic {
	if c.muted {
		return nil
	}
	return c.diags.Pedanticf(w, pos, format, args...)
}

// Pedantic warns under -Wpedantic that what is not part of the chosen standard.
// It has been since the edition since, which is GNUOnly for an extension.
func (c *Checker) Pedantic(pos source.Pos, since lex.Std, what string) {
	if c.opts.Lang.Std >= since || c.extensions > 0 || !c.diags.Enabled(diag.Pedantic) {
		return
	}
	edition := [...]string{lex.C99: " before C99", lex.C11: " before C11", lex.C23: " before C23", GNUOnly: ""}[since]
	c.breach(diag.Pedantic, pos, "ISO C does not allow %s%s", what, edition)
}

// GNUOnly is the edition of features that no standard has.
const GNUOnly = lex.C23 + 1

func (c *Checker) isC23() bool { return c.opts.Lang.Std >= lex.C23 }

// reject reports an error about the operand e, unless e is already invalid.
func (c *Checker) reject(pos source.Pos, e ast.Expr, format string, args ...any) ast.Expr {
	if c.u.TypeOf(e).Unqualified() != ast.Invalid {
		c.underline(c.errorf(pos, format, args...), e)
	}
	return Invalid
}

// fail reports an error and returns the invalid expression.
func (c *Checker) fail(pos source.Pos, format string, args ...any) ast.Expr {
	c.errorf(pos, format, args...)
	return Invalid
}

func (c *Checker) spell(name ast.Name) string {
	if name == 0 {
		return "<anonymous>"
	}
	return c.names.Name(name)
}

// A quotedType prints a type in quotes, with what its typedefs stand for.
// It puts off the work until a message is really wanted.
type quotedType struct {
	u *ast.Unit
	t ast.Type
}

func (c *Checker) quote(t ast.Type) quotedType { return quotedType{c.u, t} }

func (c *Checker) quoteTypeOf(e ast.Expr) quotedType { return c.quote(c.u.TypeOf(e)) }

func (q quotedType) String() string {
	written, canonical := q.u.TypeString(q.t), q.u.TypeString(q.u.Canonical(q.t))
	if tag := q.u.Tag(q.t); written == canonical || tag != nil && tag.Name == 0 {
		return "'" + written + "'"
	}
	return "'" + written + "' (aka '" + canonical + "')"
}
