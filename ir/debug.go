// What a debugger needs to know of the source: types, functions, scopes and
// variables.
//
// This is side data that no pass reads or maintains. Code leads to it by what
// it carries anyway: an instruction by its position, a slot by its Var, and a
// function, even a copy of one, by its symbol's position.

package ir

// Debug describes a module's source.
type Debug struct {
	Producer  string              // the compiler's name and version
	Directory string              // where it ran
	MapPath   func(string) string // gives the name to record for a file; may be nil

	Types     []DebugType       // the first stands for void
	Variables []DebugVariable   // the first is unused
	BySlotVar []DebugVariableID // for each value of Slot.Var
	Functions []DebugFunction
	Globals   []DebugVariableID // the variables at file scope
}

// A DebugTypeID is an index in Debug.Types. Zero is void.
type DebugTypeID uint32

// A DebugVariableID is an index in Debug.Variables. Zero means none.
type DebugVariableID uint32

// A DebugKind classifies a type.
type DebugKind uint8

// The kinds of type, with the meaning of Elem and Members.
const (
	DebugBool DebugKind = iota
	DebugSigned
	DebugUnsigned
	DebugSignedChar
	DebugUnsignedChar
	DebugFloat
	DebugComplex
	DebugPointer  // to Elem
	DebugConst    // Elem, qualified
	DebugVolatile // likewise
	DebugRestrict // likewise
	DebugAtomic   // likewise
	DebugTypedef  // a name for Elem
	DebugArray    // of Elem
	DebugVector   // of Elem
	DebugStruct   // of Members
	DebugUnion    // of Members
	DebugEnum     // Members are the values, and Elem is the underlying type
	DebugFunc     // from the types of Members to Elem
)

// A DebugType is a type of the source language.
type DebugType struct {
	Kind       DebugKind
	Incomplete bool // only declared; of an array, its length is unknown
	Prototyped bool // of a function: its parameters are declared
	Variadic   bool
	Varies     bool // it, or something along its chain of Elem, has a SizeVar
	Elem       DebugTypeID
	Pos        Pos
	Name       string
	Size       int64
	Count      int64 // of the elements of an array or vector
	Members    []DebugMember

	// SizeVar holds Size, if that is known only at run time.
	SizeVar DebugVariableID
}

// A DebugMember is a field, an enumerator or the type of a parameter.
type DebugMember struct {
	Name  string
	Type  DebugTypeID
	Bits  uint32 // the width of a bit-field; otherwise zero
	Value int64  // of an enumerator; of a field its offset, in bits if it is a bit-field
}

// A DebugVariable is a variable or a parameter. One without a name only holds
// the size of an array.
type DebugVariable struct {
	Name   string
	Type   DebugTypeID
	Pos    Pos
	Symbol *Symbol // where it is, if it has static or thread storage
	Size   int64   // a slot of another size holds its address, or only a part of it
}

// A DebugFunction is a function with a body.
type DebugFunction struct {
	Name      string
	Pos       Pos         // that of its Symbol
	Type      DebugTypeID // a DebugFunc
	External  bool
	MayInline bool // copies of it may turn up in other functions
	Params    []DebugVariableID
	Scopes    []DebugScope // in the order of their starts; the first is the body
}

// A DebugScope is a block of the source that declares variables.
type DebugScope struct {
	Start, End Pos // inclusive, and outside any macro
	Parent     int // an index in the function's Scopes
	Variables  []DebugVariableID
}
