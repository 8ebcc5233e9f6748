package ir

// A Symbol is a function, a variable or a label whose address is taken.
type Symbol struct {
	Name       string // as the object file spells it
	Index      int    // in Module.Symbols, or -1
	Pos        Pos
	Kind       SymbolKind
	Linkage    Linkage
	Visibility Visibility
	TLS        TLSModel
	Attrs      Attrs
	Align      int64  // zero for the default
	Size       int64  // of a variable; zero if unknown
	Section    string // empty for the default
	Version    string // the symver attribute: name@VERSION

	// A defined symbol has one of these, or is a Label.
	Body  *Func
	Data  *Data
	Alias *Symbol // the same address; with Resolved, the function that returns it

	// CallError and CallWarning are reported if a call survives optimization.
	CallError, CallWarning string

	// Priorities of a Constructor and a Destructor; zero for the default.
	InitPriority, FiniPriority uint16
}

// NewSymbol returns an undefined symbol that is in no module yet.
func NewSymbol(name string, kind SymbolKind, linkage Linkage) *Symbol {
	sym := &Symbol{Name: name, Index: -1, Kind: kind, Linkage: linkage}
	if sym.IsLocal() {
		sym.Attrs = Direct
	}
	return sym
}

// A SymbolKind says what a symbol names.
type SymbolKind uint8

// The kinds of symbol.
const (
	Function SymbolKind = iota
	Variable
	Label // a block; see Func.Labels
)

// A Linkage says who else can name or define a symbol.
type Linkage uint8

// The linkages.
const (
	External   Linkage = iota
	Internal           // static
	Private            // static and absent from the symbol table; its name starts with ".L"
	Weak               // another definition wins; if undefined, the address may be null
	Common             // a tentative definition that the linker merges
	InlineOnly         // the body may be inlined, but the definition is elsewhere
)

// A Visibility is a symbol's ELF visibility.
type Visibility uint8

// The visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
	InternalVisibility
)

// A TLSModel says how code finds a thread-local variable.
type TLSModel uint8

// The models, from the most general to the fastest.
const (
	NotThreadLocal TLSModel = iota
	GlobalDynamic
	LocalDynamic
	InitialExec
	LocalExec
)

// Attrs are a symbol's attributes.
type Attrs uint32

// The attributes.
const (
	Direct      Attrs = 1 << iota // resolves within the linked module, so needs no GOT entry
	Used                          // kept although nothing refers to it
	Retained                      // kept by the linker too
	ReadOnly                      // a variable that never changes
	Mergeable                     // a constant whose address does not matter; with CString, text
	CString                       // ends at its first zero element, of Align bytes
	Resolved                      // an indirect function: Alias picks it at load time
	Constructor                   // runs before main
	Destructor                    // runs after main
	AlwaysInline
	InlineHint
	NoInline
	NoClone
	Flatten // inlines all that it calls
	Hot
	Rare      // the cold attribute
	Naked     // has no prologue or epilogue
	Unexposed // a static variable whose address is only ever used to access it
)

// Has reports whether the symbol has any of those attributes.
func (s *Symbol) Has(attrs Attrs) bool { return s.Attrs&attrs != 0 }

// IsLocal reports whether only this module can name the symbol.
func (s *Symbol) IsLocal() bool { return s.Linkage == Internal || s.Linkage == Private }

// IsDefined reports whether this module's object defines the symbol.
func (s *Symbol) IsDefined() bool {
	return s.Linkage != InlineOnly && (s.Body != nil || s.Data != nil || s.Alias != nil || s.Kind == Label)
}

// IsExact reports whether the body or data here is what the program will
// really use, so that it may be inlined or read at compile time.
func (s *Symbol) IsExact() bool {
	if s.Body == nil && s.Data == nil {
		return false
	}
	return s.Linkage == InlineOnly || s.Has(Direct) && s.Linkage != Weak && s.Linkage != Common
}

// MayBeNull reports whether the symbol's address can be null.
func (s *Symbol) MayBeNull() bool { return s.Linkage == Weak && !s.IsDefined() }

// Data is a variable's initial value: zeros, apart from its runs and relocations.
type Data struct {
	Runs   []Run   // in order, without overlap
	Relocs []Reloc // in order; the bytes beneath them are zero
}

// A Run is a stretch of initialized bytes.
type Run struct {
	Offset int64
	Bytes  []byte
}

// A Reloc puts Target - Minus + Addend into Size bytes of data.
type Reloc struct {
	Offset int64
	Size   int64
	Target *Symbol
	Minus  *Symbol // nil, unless this is a difference of labels
	Addend int64
}
