// Package back turns IR into machine code, for any processor that has a [Target].
//
// A function passes through five phases:
//
//	legalize  rewrites the IR until the target can select all of it
//	select    covers the IR with machine instructions over virtual registers
//	allocate  gives each of those a register or a spill slot
//	arrange   lays out the frame and the blocks
//	emit      encodes or prints the instructions
//
// A [Unit] stands for one object. Each goroutine makes its own [Worker], and
// the pieces that workers return are joined in source order by package asm.
package back

import (
	"fmt"

	"lucc/internal/asm"
	"lucc/internal/back/legal"
	"lucc/internal/back/mir"
	"lucc/internal/back/regalloc"
	"lucc/ir"
)

// A Target is a processor, as the back end sees it.
type Target interface {
	// Assembler returns the assembler's view of the processor.
	Assembler() asm.Target
	// NewGenerator returns a generator for whichever function w is compiling.
	NewGenerator(w *Worker) Generator
	// EmitNotes emits what an object says about all its code.
	EmitNotes(out *asm.Buffer, options *Options)
}

// A Generator is the part of a Worker that knows the processor.
type Generator interface {
	legal.Target
	Selecting

	// Registers describes the registers to the allocator.
	Registers() *mir.Registers
	// Polish improves the allocated instructions in place.
	Polish()
	// Describe says what layout must know of an allocated instruction.
	Describe(in *mir.Inst) Facts

	// FrameStart returns the distance from the canonical frame address to the Frame's first byte.
	FrameStart() int64

	// EmitStart opens the function's code, after its symbol.
	EmitStart()
	// EmitBlock emits a block, which the block numbered next will follow.
	EmitBlock(place Place, next uint32)
	// EmitEnd closes the function's code.
	EmitEnd()
	// EmitTables emits what the code refers to in other sections.
	EmitTables()
}

// Options say how to generate code. The zero value has gcc's defaults at -O2.
type Options struct {
	Text   bool // produce assembly text instead of an object
	Quick  bool // compile every function as at -O0
	Verify bool // check the legalized IR and the allocation

	MergeTails bool // blocks that end alike share that code
	Smallest   bool // a byte is saved even at much cost in time

	PositionDependent bool // the code will be linked at a fixed, low address
	FunctionSections  bool // each function gets its own section
	NoUnwindTables    bool
	NoRedZone         bool // nothing is kept below the stack pointer
	NoPLT             bool // other modules' functions are called through the GOT
	ProbeStack        bool // the stack grows a page at a time, so it cannot skip a guard
	ProtectBranches   bool // the targets of indirect jumps and calls are marked
	ProtectReturns    bool // the object declares that it suits a shadow stack
}

// A Unit is what the workers of one object share.
type Unit struct {
	Options
	Asm *asm.Unit

	target Target
	debug  *debugUnit // nil without debug information
}

// NewUnit starts an object.
func NewUnit(target Target, options Options) *Unit {
	output := asm.ObjectOutput
	if options.Text {
		output = asm.TextOutput
	}
	return &Unit{Options: options, Asm: asm.NewUnit(target.Assembler(), output), target: target}
}

// EmitNotes emits what the object says about all its code.
func (u *Unit) EmitNotes(out *asm.Buffer) { u.target.EmitNotes(out, &u.Options) }

// A Worker compiles one function at a time, and reuses its storage.
type Worker struct {
	*Unit

	// Phase, unless nil, is called as each phase ends.
	Phase func(name string)

	// The rest describes the current function to the Generator.

	Func     *ir.Func
	Optimize bool
	Machine  mir.Func
	Selector Selector
	Frame    Frame
	Layout   Layout
	Pool     Pool
	Out      *asm.Buffer

	generator  Generator
	legalizer  legal.Legalizer
	wrapper    wrapper
	tailMerger tailMerger
	allocator  regalloc.Allocator
	tracker    tracker
	symbols    []asm.Symbol // by Symbol.Index
}

// NewWorker returns a worker for one goroutine.
func (u *Unit) NewWorker() *Worker {
	w := &Worker{Unit: u, Out: u.Asm.NewBuffer()}
	w.generator = u.target.NewGenerator(w)
	w.legalizer.Target = w.generator
	w.Selector.machine, w.Selector.frame, w.Selector.target = &w.Machine, &w.Frame, w.generator
	return w
}

// An Error is something in the program that cannot be compiled.
type Error struct {
	Pos     ir.Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// Fail abandons the current function with an error at v, or at the function if v is zero.
func (w *Worker) Fail(v ir.Value, format string, args ...any) {
	pos := w.Func.Loc(v).Pos
	if pos == 0 {
		pos = w.Func.Sym.Pos
	}
	panic(&Error{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

// Function compiles f, a function of m, and changes it. No other piece may
// have its number. An error is an *Error; a fault in the compiler panics.
func (w *Worker) Function(m *ir.Module, f *ir.Func, number int) (code asm.Piece, err error) {
	defer func() {
		cause := recover()
		if failure, ok := cause.(*Error); ok {
			err = failure
		} else if cause != nil {
			panic(cause)
		}
	}()
	w.Func, w.Optimize = f, !w.Quick && !f.Has(ir.NoOptimize)
	w.Out.Begin(number)
	w.Pool.reset(w.Out)

	w.legalizer.Run(m, f)
	if w.Verify {
		if err := ir.Verify(f); err != nil {
			panic(err)
		}
	}
	w.endPhase("legalize")

	w.Frame.reset(f)
	w.Selector.run(f, w.Optimize)
	w.endPhase("select")

	options := regalloc.Options{Quick: !w.Optimize, Check: w.Verify}
	if err := w.allocator.Allocate(&w.Machine, w.generator.Registers(), options); err != nil {
		w.Fail(0, "%v", err)
	}
	w.endPhase("allocate")

	w.arrange()
	w.endPhase("arrange")

	w.emitFunction()
	code = w.Out.Take()
	w.endPhase("emit")
	return code, nil
}

func (w *Worker) endPhase(name string) {
	if w.Phase != nil {
		w.Phase(name)
	}
}

func (w *Worker) arrange() {
	share := w.Optimize && !w.Func.Has(ir.CallsSetjmp)
	if !w.Frame.arrange(w.Func, w.Selector.blocks, w.Machine.SpillSizes, share) {
		w.Fail(0, "the stack frame of '%s' is larger than 2 GB", w.Func.Sym.Name)
	}
	w.Layout.arrange(w)
}
