// Package cc is the C front end: it parses and checks a file, and lowers it to IR.
package cc

import (
	"errors"

	"lucc/internal/diag"
	"lucc/internal/front/ast"
	"lucc/internal/front/lex"
	"lucc/internal/front/lower"
	"lucc/internal/front/parse"
	"lucc/internal/front/pp"
	"lucc/internal/front/sema"
	"lucc/internal/machine"
	"lucc/ir"
)

// Options choose the dialect and the code. Apart from Target, which is
// required, the zero value has gcc's defaults.
type Options struct {
	CodeOptions

	Common         bool     // -fcommon
	Freestanding   bool     // -ffreestanding
	NoBuiltin      bool     // -fno-builtin
	NoBuiltinNames []string // -fno-builtin-NAME
	GNU89Inline    bool     // -fgnu89-inline
	MSExtensions   bool     // -fms-extensions
	ShortEnums     bool     // -fshort-enums
	PackStruct     int      // -fpack-struct=N
}

// CodeOptions say what the code may assume and how it will be linked.
type CodeOptions = lower.Options

// Sanitize chooses run-time checks for undefined behaviour.
type Sanitize = lower.Sanitize

// Checks is a set of those checks.
type Checks = lower.Checks

// ChecksNamed returns the checks that a word of -fsanitize= stands for, or zero.
func ChecksNamed(name string) Checks { return lower.ChecksNamed(name) }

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
type Unit struct {
	tree    *ast.Unit
	diags   *diag.Sink
	options CodeOptions
}

// Check parses and checks what the preprocessor yields.
func Check(p *pp.Preprocessor, opts *Options) (*Unit, error) {
	tree := parse.File(p, p.Diags, sema.Options{
		Model:          model(opts.Target.Layout(), p.Lang),
		Lang:           p.Lang,
		Common:         opts.Common,
		GNU89Inline:    opts.GNU89Inline,
		ShortEnums:     opts.ShortEnums,
		PackStruct:     opts.PackStruct,
		Freestanding:   opts.Freestanding,
		NoBuiltin:      opts.NoBuiltin,
		NoBuiltinNames: opts.NoBuiltinNames,
		MSExtensions:   opts.MSExtensions,
		RoundingMath:   opts.Traits&ir.RoundingMath != 0,
		Optimize:       opts.Optimize,
	})
	if p.Diags.Errors() > 0 {
		return nil, ErrReported
	}
	return &Unit{tree, p.Diags, opts.CodeOptions}, nil
}

// Lower translates the unit into a module with the given name.
func (u *Unit) Lower(name string) (*ir.Module, error) {
	program := lower.New(name, u.tree, u.diags, u.options)
	if u.diags.Errors() == 0 {
		program.LowerAll()
	}
	if u.diags.Errors() > 0 {
		return nil, ErrReported
	}
	return program.Module, nil
}

// A Loader lowers the body of a symbol into a function, whose storage it reuses.
type Loader = func(sym *ir.Symbol, into *ir.Func)

// Declare is Lower with every body left empty, to be lowered when and where it
// is needed. Each goroutine takes its own loader from newLoader. Loaders add
// their errors to the preprocessor's diagnostics.
func (u *Unit) Declare(name string) (m *ir.Module, newLoader func() Loader, err error) {
	program := lower.New(name, u.tree, u.diags, u.options)
	if u.diags.Errors() > 0 {
		return nil, nil, ErrReported
	}
	return program.Module, program.Loaders(), nil
}

// model restates a target's layout in the types of C.
func model(layout *machine.Layout, lang lex.Options) ast.Model {
	m := ast.Model{
		PointerSize:           int(ir.Ptr.Size()),
		LongSize:              int(ir.I64.Size()),
		MaxAlign:              int(layout.MaxAlign),
		MaxVectorAlign:        int(layout.MaxVectorAlign),
		BitIntAlign:           int(layout.BitIntAlign),
		CharSigned:            !lang.UnsignedChar,
		UnnamedBitFieldsAlign: layout.UnnamedBitFieldsAlign,
		LongDouble:            ast.Binary16 + ast.FloatFormat(layout.LongDouble-ir.F16),
		SizeT:                 ast.ULong,
		PtrdiffT:              ast.Long,
		WcharT:                ast.UInt,
		CPUFeatures:           layout.CPUFeatures,
		CPUVendors:            layout.CPUVendors,
		VaList:                ast.VaListShape{Tag: layout.VaList.Tag, Array: layout.VaList.Array},
	}
	if layout.WideCharSigned {
		m.WcharT = ast.Int
	}
	for _, field := range layout.VaList.Fields {
		t := ast.Int
		switch {
		case field.Type == ir.Ptr:
			t = ast.VoidPtr
		case layout.VaList.Unsigned:
			t = ast.UInt
		}
		m.VaList.Fields = append(m.VaList.Fields, ast.VaListField{Name: field.Name, Type: t})
	}
	return m
}
