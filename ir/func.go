package ir

import "lucc/internal/source"

// A Pos is a position in the source. Zero means none.
type Pos = source.Pos

// A Loc is a position, with the chain of inlined calls that brought it here.
type Loc struct {
	Pos  Pos
	Site uint32 // index in Func.Sites; zero if the code is the function's own
}

// A Site is a call that was inlined.
type Site struct {
	Callee *Symbol
	Call   Loc
}

// A Slot is a piece of the stack frame.
type Slot struct {
	Size, Align int64
	Loc         Loc
	Var         uint32 // the source variable, for debug information; zero if none
}

// A BlockLabel ties a Label symbol to a pinned block. If the block has been
// removed, the symbol may be defined anywhere in the function.
type BlockLabel struct {
	Symbol *Symbol
	Block  Block
}

// Traits are the semantic switches of one function.
type Traits uint32

// The traits.
const (
	CallsSetjmp        Traits = 1 << iota // holds a ReturnsTwice call
	NullIsValid                           // an access does not prove its address non-null
	RoundingMath                          // the rounding mode may change, so inexact results cannot be folded
	NoLibrary                             // loops and copies must not turn into calls of memcpy and its kind
	NoOptimize                            // compiled as at -O0
	OptimizeSize                          // smaller code beats faster code
	KeepFramePointer                      // the frame is chained
	ProtectStack                          // checks a canary if it has a large character array
	ProtectStackStrong                    // checks a canary if any slot's address is taken
	ProtectStackAlways                    // checks a canary
	TrappingMath                          // no floating-point operation runs unless the program says so
	// RunsCleanups says that the first slot has two words, and that at every call the
	// first heads a list of records {next, function, argument}. If the stack is unwound,
	// each function is called with its argument. Such a body is never inlined.
	RunsCleanups
)

// A Func is the body of a function.
type Func struct {
	Sym      *Symbol
	Sig      *Signature
	Traits   Traits
	Features uint64 // the instruction set extensions it may use, as the target numbers them
	Slots    []Slot
	Sites    []Site // the first is unused
	Labels   []BlockLabel
	Owned    []*Symbol // private data that passes made for it, emitted with it

	insts    []inst
	blocks   []block
	operands pool[Value]
	edges    pool[Edge]
	details  []any

	floating    []Value // open-addressed hash set of the floating values
	numFloating int
	epoch       uint64
}

// NewFunc returns a function with an empty entry block.
func NewFunc(sym *Symbol, sig *Signature) *Func {
	f := &Func{}
	f.Reset(sym, sig)
	return f
}

// Reset makes f a function with an empty entry block, and keeps its storage.
func (f *Func) Reset(sym *Symbol, sig *Signature) {
	f.Sym, f.Sig, f.Traits, f.Features = sym, sig, 0, 0
	f.Slots, f.Labels, f.Owned = f.Slots[:0], f.Labels[:0], f.Owned[:0]
	f.Sites = append(f.Sites[:0], Site{})
	f.insts = append(f.insts[:0], inst{})
	f.blocks = append(f.blocks[:0], block{removed: true}, block{})
	f.operands, f.edges, f.details = f.operands[:0], f.edges[:0], f.details[:0]
	f.floating = append(f.floating[:0], make([]Value, minFloatingTable)...)
	f.numFloating = 0
	f.epoch++
}

// CopyFrom makes f an exact copy of g, handles and all, in f's own storage.
// Copying into new(Func) gives a function with little room to spare.
func (f *Func) CopyFrom(g *Func) {
	f.Sym, f.Sig, f.Traits, f.Features = g.Sym, g.Sig, g.Traits, g.Features
	f.Slots = append(f.Slots[:0], g.Slots...)
	f.Sites = append(f.Sites[:0], g.Sites...)
	f.Labels = append(f.Labels[:0], g.Labels...)
	f.Owned = append(f.Owned[:0], g.Owned...)
	f.insts = append(f.insts[:0], g.insts...)
	f.blocks = append(f.blocks[:0], g.blocks...)
	f.operands = append(f.operands[:0], g.operands...)
	f.edges = append(f.edges[:0], g.edges...)
	f.details = append(f.details[:0], g.details...)
	f.floating = append(f.floating[:0], g.floating...)
	f.numFloating = g.numFloating
	f.epoch++
}

// Epoch returns a number that grows whenever f's blocks or edges change, so
// that an analysis of the CFG can tell that it is still valid.
func (f *Func) Epoch() uint64 { return f.epoch }

// Has reports whether the function has any of those traits.
func (f *Func) Has(traits Traits) bool { return f.Traits&traits != 0 }

// NewSlot adds a stack slot and returns its address.
func (f *Func) NewSlot(slot Slot) Value {
	f.Slots = append(f.Slots, slot)
	return f.SlotAddr(len(f.Slots) - 1)
}
