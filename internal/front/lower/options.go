package lower

import (
	"lucc/internal/machine"
	"lucc/ir"
)

// Options say what the code may assume and how it will be linked.
// Apart from Target, the zero value has gcc's defaults.
type Options struct {
	Target   machine.Target
	Features machine.Features // zero for the target's base features

	// Optimize asks for what only the optimizer uses: lifetime marks, alias
	// tags and the bodies that serve only for inlining.
	Optimize bool
	// Debug, unless nil, asks for debug information, and gives its Producer,
	// Directory and MapPath.
	Debug *ir.Debug
	// Traits are given to every function.
	Traits ir.Traits

	Wrapv            bool     // -fwrapv
	WrapPointers     bool     // -fwrapv-pointer
	NoStrictAliasing bool     // -fno-strict-aliasing
	NoMathErrno      bool     // -fno-math-errno
	FloatFlags       ir.Flags // the parts of ir.FastMath that are allowed
	Exceptions       bool     // -fexceptions
	AutoInit         AutoInit // -ftrivial-auto-var-init
	Sanitize         Sanitize

	Relocation      Relocation
	Visibility      ir.Visibility // -fvisibility
	TLSModel        ir.TLSModel   // -ftls-model, or zero
	NoInterposition bool          // -fno-semantic-interposition
}

// A Relocation says what kind of program the code goes into.
type Relocation uint8

// The kinds.
const (
	PIE   Relocation = iota // a position-independent executable
	PIC                     // anything, including a shared library
	NoPIC                   // an executable at a fixed address
)

// AutoInit says what a local variable without an initializer starts as.
type AutoInit uint8

// The choices.
const (
	Uninitialized AutoInit = iota
	ZeroInit
	PatternInit
)
