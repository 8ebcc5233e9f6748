// Package cc is the C front end: it parses and checks a file, and lowers it to IR.
package cc

import (
	"errors"

	"lucc/internal/front/lower"
	"lucc/internal/front/pp"
	"lucc/ir"
)

// Options choose the dialect and the code. Apart from Target, which is
// required, the zero value has gcc's defaults.
type Options struct {
	CodeOptions

	Common         bool     // -fcommon
	NoBuiltin      bool     // -fno-builtin or -ffreestanding
	NoBuiltinNames []string // -fno-builtin-NAME
	GNU89Inline    bool     // -fgnu89-inline
	ShortEnums     bool     // -fshort-enums
	PackStruct     int      // -fpack-struct=N
}

// CodeOptions say what the code may assume and how it will be linked.
type CodeOptions = lower.Options

// The values of CodeOptions.Relocation.
const (
	PIE   = lower.PIE
	PIC   = lower.PIC
	NoPIC = lower.NoPIC
)

// The values of CodeOptions.AutoInit.
const (
	Uninitialized = lower.Uninitialized
	ZeroInit      = lower.ZeroInit
	PatternInit   = lower.PatternInit
)

// ErrReported means that the file has errors, which are among the
// preprocessor's diagnostics.
var ErrReported = errors.New("the file has errors")

// A Unit is a file that was checked without errors.
type Unit struct{}

// Check parses and checks what the preprocessor yields.
func Check(p *pp.Preprocessor, opts *Options) (*Unit, error) {
	p.Diags.Errorf(0, "parsing is not implemented yet")
	return nil, ErrReported
}

// Lower translates the unit into a module with the given name.
func (u *Unit) Lower(name string) (*ir.Module, error) { return nil, ErrReported }
