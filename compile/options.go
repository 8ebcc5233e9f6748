package compile

import (
	"fmt"
	"time"

	"lucc/internal/diag"
	"lucc/internal/obj"
	"lucc/ir"
)

// A Level says how hard to optimize, and for what.
type Level uint8

// The levels.
const (
	O0 Level = iota // only what the program's meaning needs
	O1              // what costs little time and no space
	O2              // all that usually pays
	O3              // also what makes the code much larger
	Os              // as O2, without what makes the code larger
	Oz              // as Os, and smaller still at any cost in time
)

// Options say how to compile a module. The zero value gives an unoptimized
// object for the default target.
type Options struct {
	Level    Level
	Switches []Switch // changes to the level's choice of passes; a later one wins
	Assembly bool     // produce assembly text instead of an object
	Jobs     int      // threads to use; zero for as many as there are processors

	// InlineLimit is the size, in instructions, up to which a function that is
	// declared inline is inlined. Zero leaves it to the level.
	InlineLimit int

	Code CodeOptions

	// NewLoader lets a front end make bodies only when they are needed, and in
	// parallel. It gives such functions an empty Body, &ir.Func{}. Each thread
	// calls NewLoader once, and then the loader for some of the symbols. A
	// loader resets and fills the Func; it must not change the module.
	NewLoader func() func(sym *ir.Symbol, into *ir.Func)

	Remarks   bool     // record what was changed, and what could not be
	Time      bool     // measure each pass
	Verify    bool     // check the IR after every pass
	DumpAfter []string // passes after which to print the IR; also "input" and "all"

	Observers Observers

	// Limits stop the optimizer early, to find the change that breaks a program.
	Limits []Limit
}

// A Switch turns a pass on or off. Flags lists the names.
type Switch struct {
	Name string
	On   bool
}

// A Limit allows only the first Changes changes to each function whose name
// lies from First to Last, inclusive. An empty Last has no upper end.
type Limit struct {
	First, Last string
	Changes     int
}

// A Flag describes a name that a Switch may have.
type Flag struct {
	Name   string // as after -f; gcc's where it has one
	Help   string
	levels levelSet
}

// A Result is a compiled module, with the reports that were asked for.
type Result struct {
	Object   *obj.File // nil if Text was asked for
	Text     []byte
	Warnings []*Error
	Remarks  []Remark // function by function in source order, then as they happened
	Times    []PassTime
	Dump     []byte
}

// A Remark is a change to a function, or a missed one.
type Remark struct {
	Function string
	diag.Remark
}

// A PassTime is the time that all threads spent in one pass.
type PassTime struct {
	Name string
	Time time.Duration
}

// An Error is a fault in the program being compiled, such as bad inline assembly.
type Error struct {
	Pos     ir.Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// An ErrorList holds the faults of a module, in source order.
type ErrorList []*Error

func (list ErrorList) Error() string { return list[0].Message }

// An InternalError is a fault in the compiler.
type InternalError struct {
	Function, Pass string
	Pos            ir.Pos // of the function
	Cause          any    // what the verifier said, or the value of a panic
	Stack          []byte // of a panic
}

func (e *InternalError) Error() string {
	return fmt.Sprintf("internal error in function '%s', pass '%s': %v", e.Function, e.Pass, e.Cause)
}
