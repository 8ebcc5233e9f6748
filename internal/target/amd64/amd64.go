// Package amd64 generates x86-64 code for the System V ABI.
//
// select.rules says which instructions cover which trees of IR; inst.go
// describes how one is held in machine IR; encode.go turns it into the
// instructions of package isa.
package amd64

import (
	"debug/elf"

	"lucc/internal/asm"
	"lucc/internal/back"
	"lucc/internal/back/mir"
	"lucc/internal/machine"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

//go:generate go run lucc/internal/gen/rules/rulegen -receiver generator -import lucc/internal/target/amd64/abi -import lucc/internal/target/amd64/isa -o select_gen.go select.rules vector.rules

// Target implements back.Target.
type Target struct{}

// Assembler returns the assembler's view of the processor.
func (Target) Assembler() asm.Target { return isa.Target{} }

// NewGenerator returns a generator for whichever function w is compiling.
func (Target) NewGenerator(w *back.Worker) back.Generator {
	return &generator{Worker: w, Selector: &w.Selector}
}

// EmitNotes declares which kinds of control-flow protection the object supports.
func (Target) EmitNotes(out *asm.Buffer, options *back.Options) {
	const (
		propertyNote    = 5          // NT_GNU_PROPERTY_TYPE_0
		featureProperty = 0xc0000002 // GNU_PROPERTY_X86_FEATURE_1_AND
		tracksBranches  = 1
		shadowStack     = 2
	)
	var features uint64
	if options.ProtectBranches {
		features |= tracksBranches
	}
	if options.ProtectReturns {
		features |= shadowStack
	}
	if features == 0 {
		return
	}
	out.Section(out.Unit().Section(asm.SectionSpec{Name: ".note.gnu.property", Type: elf.SHT_NOTE, Flags: elf.SHF_ALLOC}))
	out.Align(8, 0)
	const owner, propertySize = "GNU\x00", 16
	for _, word := range [...]uint64{uint64(len(owner)), propertySize, propertyNote} {
		out.Int(4, word)
	}
	out.String(owner)
	for _, word := range [...]uint64{featureProperty, 4, features, 0} {
		out.Int(4, word)
	}
}

// A generator implements back.Generator.
type generator struct {
	*back.Worker
	*back.Selector

	f          *ir.Func
	frame      frame
	parameters parameters
	twins      []twin
	tables     []jumpTable
	statements []asmStatement
	gotoSlots  []gotoSlot
	arguments  []argument    // of the call being selected
	operands   []mir.Operand // of a long instruction being selected
	visited    []ir.Value
	pending    []knowledge // the blocks left to polish
	emitter    emitter
}

// Begin starts a function.
func (m *generator) Begin() {
	m.f = m.Func
	m.twins, m.tables, m.statements, m.gotoSlots = m.twins[:0], m.tables[:0], m.statements[:0], m.gotoSlots[:0]
	m.beginFrame()
	m.locateParameters()
}

func (m *generator) has(features machine.Features) bool {
	return m.f.Features&features != 0
}

// Select appends the instructions for v.
func (m *generator) Select(v ir.Value) {
	f := m.f
	t := f.Type(v)
	var selected bool
	switch {
	case t.IsVector():
		selected = m.selectVector(v)
	case t <= ir.Ptr:
		selected = m.selectGeneral(v)
	case t == ir.F80:
		selected = m.selectExtended(v)
	default:
		selected = m.selectFloat(v)
	}
	if !selected && !m.selectAny(v) {
		m.unsupported(v)
	}
}

func (m *generator) unsupported(v ir.Value) {
	m.Fail(v, "the operation '%v' on type %v is not implemented for x86-64", m.f.Op(v), m.f.AccessType(v))
}

// Refuse reports that v passes a type that no register holds.
func (m *generator) Refuse(v ir.Value, t ir.Type) {
	if t.Size() == ymmSize {
		m.Fail(v, "passing a vector of %d bytes in a register needs -mavx", ymmSize)
	}
	m.Fail(v, "passing a value of type %v in a register is not implemented", t)
}

// Selects reports whether v needs no expansion.
func (m *generator) Selects(f *ir.Func, v ir.Value) bool {
	t, from := f.Type(v), f.Type(f.Arg(v, 0))
	if t.IsVector() {
		return selectsVector(f, v)
	}
	switch f.Op(v) {
	case ir.SMulHi, ir.UMulHi:
		return t == ir.I64
	case ir.SMulOverflows:
		return from != ir.I8
	case ir.Abs, ir.Clz, ir.Ctz, ir.FToS:
		return t >= ir.I32
	case ir.Popcount:
		return t >= ir.I32 && f.Features&abi.POPCNT != 0
	case ir.SToF:
		return from >= ir.I32
	case ir.Atomic:
		return ir.AtomicOp(f.Aux(v)) <= ir.AtomicSub
	}
	return false
}

// The registers, as the allocator numbers them: in the order of package isa.
const (
	rax mir.Reg = iota + 1
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	xmm0

	st0 = xmm0 + 16
)

const calleeSaved mir.RegSet = 1<<(rbx-1) | 1<<(rbp-1) | 1<<(r12-1) | 1<<(r13-1) | 1<<(r14-1) | 1<<(r15-1)

// The first eight of a class need no prefix. As a base, r12 and r13 cost a byte.
var registers = mir.Registers{
	Order: [mir.NumClasses][]mir.Reg{
		mir.General: {rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, rbp, r14, r15, r13, r12},
		mir.Vector: {
			xmm0, xmm0 + 1, xmm0 + 2, xmm0 + 3, xmm0 + 4, xmm0 + 5, xmm0 + 6, xmm0 + 7,
			xmm0 + 8, xmm0 + 9, xmm0 + 10, xmm0 + 11, xmm0 + 12, xmm0 + 13, xmm0 + 14, xmm0 + 15,
		},
	},
	CalleeSaved: calleeSaved,
}

// Registers describes the registers to the allocator.
func (m *generator) Registers() *mir.Registers { return &registers }

func encoded(r mir.Reg) isa.Reg { return isa.RAX + isa.Reg(r-rax) }
