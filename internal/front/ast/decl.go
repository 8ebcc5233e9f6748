// Declarations.
//
// All declarations of one entity share one node, which ends up with the
// composite type and the union of their attributes.

package ast

import "lucc/internal/source"

// A Decl names a variable, function, typedef or enumerator.
type Decl uint32

// A DeclKind classifies a declaration.
type DeclKind uint8

// The kinds of declaration.
const (
	DeclInvalid DeclKind = iota // a name already reported as wrong
	DeclVar
	DeclFunc
	DeclTypedef
	DeclEnumerator // Init is its constant
)

// Storage is the storage duration of a variable. A function's is Static.
type Storage uint8

// The storage durations.
const (
	Auto Storage = iota
	Static
	Thread
)

// Linkage says which other declarations of a name denote the same entity.
type Linkage uint8

// The linkages. Static locals have none, so their names can repeat in a unit.
const (
	NoLinkage Linkage = iota
	Internal
	External
)

// DeclFlags are facts about a declaration, and its attributes without operands.
type DeclFlags uint64

// The flags.
const (
	// Defined marks a function with a body, or a static variable that this unit
	// allocates (tentatively or not). An alias is not Defined.
	Defined DeclFlags = 1 << iota
	// Tentative marks a variable that is Defined only tentatively.
	Tentative
	// Common marks a Tentative variable that is a common symbol.
	Common
	// InlineOnly marks a body that serves only for inlining and is never
	// emitted: C99's inline definition, or GNU's extern inline.
	InlineOnly
	// Inline says that some declaration had the inline keyword.
	Inline
	// Referenced says that an expression names it, or an alias or cleanup does.
	Referenced
	// AddressTaken says that the address of it, or of a part of it, is computed
	// by AddrOf or Decay, or that it is an output or a memory operand of an asm.
	AddressTaken
	// Assigned says that a local is the target of an assignment or increment.
	Assigned
	Param
	// Register marks the register keyword. With an AsmName, the variable lives in
	// that register when it is an asm operand.
	Register
	// Artificial marks a variable that the checker made, or the attribute.
	Artificial
	Constexpr
	// Library marks the C library's own function, whose meaning the compiler may
	// rely on: it was named by __builtin_, or is a standard name in a hosted
	// program that -fno-builtin does not cover.
	Library
	// ImplicitlyDeclared marks a function that was called with no declaration.
	ImplicitlyDeclared

	Weak
	WeakRef // a weak reference to Attrs.Alias, which need not be defined here
	Used
	Retain
	Unused
	Deprecated
	NoReturn
	ReturnsTwice // by attribute, or by being setjmp, vfork or their like
	AlwaysInline
	NoInline
	NoClone
	NoIPA
	Flatten
	Cold
	Hot
	ConstFunc
	Pure
	Malloc
	NoThrow
	Leaf
	ReturnsNonNull
	WarnUnusedResult
	Constructor
	Destructor
	Naked
	NoInstrument
	NoStackProtector
	StackProtect
	NoSanitizeAddress
	NoSanitizeUndefined
	NoCommon
	GNUInline
	NoPLT

	// FirstCheckerFlag and the bits above it are the checker's own.
	FirstCheckerFlag
)

// A DeclNode is 40 bytes and holds no pointers.
type DeclNode struct {
	Flags   DeclFlags
	Kind    DeclKind
	Storage Storage
	Linkage Linkage
	// AlignLog is one more than the base-2 logarithm of an alignment that was
	// asked for, or zero. Use Unit.AlignOf.
	AlignLog uint8
	Name     Name // zero for compound literals and hidden variables
	Type     Type
	Pos      source.Pos // of the definition, or else of the first declaration
	// Init initializes an automatic variable, or is zero. It is an InitListExpr,
	// or else a value of the variable's unqualified type.
	Init Expr
	// Index numbers the automatic variables of one function densely from zero.
	Index uint32

	content uint32 // index of the Function or Data
	attrs   uint32
}

// Is reports whether n has any of the flags f.
func (n *DeclNode) Is(f DeclFlags) bool { return n.Flags&f != 0 }

// Visibility is the ELF visibility of a symbol.
type Visibility uint8

// The visibilities. An unspecified one follows -fvisibility if Defined.
const (
	VisibilityUnspecified Visibility = iota
	VisibilityDefault
	VisibilityProtected
	VisibilityHidden
	VisibilityInternal
)

// A TLSModel is the argument of the tls_model attribute.
type TLSModel uint8

// The models.
const (
	TLSUnspecified TLSModel = iota
	TLSGlobalDynamic
	TLSLocalDynamic
	TLSInitialExec
	TLSLocalExec
)

// Attrs holds the attributes that have operands. Most declarations have none.
type Attrs struct {
	// AsmName is the symbol's name if it differs from the declared one. Several
	// declarations can name one symbol. A call through one of them must not be
	// given the InlineOnly body of another: that is how fortified headers reach
	// the real function.
	AsmName string
	Section string
	// Alias and IFunc name the symbol that this one stands for, or its resolver.
	Alias, IFunc string
	Symvers      []string
	// Target and Optimize hold the strings of those attributes and of the
	// pragmas in force, joined by commas.
	Target, Optimize string
	// NoSanitize likewise holds the names of checks to leave out.
	NoSanitize string
	// Error and Warning are to be reported if a call survives optimization.
	Error, Warning     string
	DeprecationMessage string
	Visibility         Visibility
	TLSModel           TLSModel
	// ConstructorPriority and DestructorPriority are zero by default.
	ConstructorPriority, DestructorPriority uint16
	// Cleanup is the call to make when an automatic variable leaves scope.
	Cleanup Expr
	// AllocSize holds the parameters, numbered from 1, whose product is the size
	// of the object returned.
	AllocSize [2]uint8
	Format    Format
}

// A Format is the format attribute. Parameters are numbered from 1.
type Format struct {
	Style            FormatStyle
	String, FirstArg uint8
}

// A FormatStyle is the family of a format string.
type FormatStyle uint8

// The styles.
const (
	NoFormat FormatStyle = iota
	PrintfFormat
	ScanfFormat
)

// A Function is the definition of a function.
type Function struct {
	// Params are the variables that receive the arguments. Their types, not the
	// function's, say how: an old-style definition gets promoted ones here, and
	// Body starts by converting them.
	Params []Decl
	Body   Stmt // a block
	// NumLocals bounds the Index of its automatic variables, Params included.
	NumLocals int
	// Labels describes each Label. Element zero is unused.
	Labels []LabelInfo
	// IsMain says that reaching the end returns zero.
	IsMain bool
	// HasVLA, HasCleanup, CallsAlloca and CallsReturnsTwice describe the body.
	HasVLA, HasCleanup, CallsAlloca, CallsReturnsTwice bool
}

// Decl returns the node of d.
func (u *Unit) Decl(d Decl) *DeclNode { return u.decls.at(uint32(d)) }

// NumDecls returns a bound on Decl handles, for tables indexed by them.
func (u *Unit) NumDecls() int { return int(u.decls.len) }

// Attrs returns the attributes of d, which the caller must not change.
func (u *Unit) Attrs(d Decl) *Attrs { return u.attrs[u.Decl(d).attrs] }

// Function returns the definition of the function d, or nil.
func (u *Unit) Function(d Decl) *Function { return u.functions[u.Decl(d).content] }

// Data returns the initial contents of the static or thread variable d, or nil
// if they are all zero or defined elsewhere.
func (u *Unit) Data(d Decl) *Data { return u.data[u.Decl(d).content] }

// SymbolName returns the name of d in the object file.
func (u *Unit) SymbolName(d Decl) string {
	if name := u.Attrs(d).AsmName; name != "" {
		return name
	}
	return u.Spelling(u.Decl(d).Name)
}

// AlignOf returns the alignment of the variable or function d.
func (u *Unit) AlignOf(d Decl) int64 {
	n := u.Decl(d)
	if n.AlignLog != 0 {
		return 1 << (n.AlignLog - 1)
	}
	return u.Align(n.Type)
}

// SizeOf returns the size of the static variable d, which exceeds that of its
// type if it initializes a flexible array member.
func (u *Unit) SizeOf(d Decl) int64 {
	if data := u.Data(d); data != nil {
		return data.Size
	}
	return u.Size(u.Decl(d).Type)
}

// NewDecl adds a declaration.
func (u *Unit) NewDecl(kind DeclKind, name Name, t Type, pos source.Pos) (Decl, *DeclNode) {
	d, n := u.decls.add()
	*n = DeclNode{Kind: kind, Name: name, Type: t, Pos: pos}
	return Decl(d), n
}

// ReleaseDecls discards d and all later declarations, to which nothing may refer.
func (u *Unit) ReleaseDecls(d Decl) { u.decls.len = uint32(d) }

// EditAttrs returns the attributes of d for the checker to change.
func (u *Unit) EditAttrs(d Decl) *Attrs {
	n := u.Decl(d)
	if n.attrs == 0 {
		n.attrs = appendIndex(&u.attrs, new(Attrs))
	}
	return u.attrs[n.attrs]
}

// AddFunction makes f the definition of d.
func (u *Unit) AddFunction(d Decl, f *Function) { u.Decl(d).content = appendIndex(&u.functions, f) }

// AddData makes data the initial contents of d.
func (u *Unit) AddData(d Decl, data *Data) { u.Decl(d).content = appendIndex(&u.data, data) }
