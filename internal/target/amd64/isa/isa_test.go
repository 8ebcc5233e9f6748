package isa

import (
	"bytes"
	"debug/elf"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"lucc/internal/asm"
	"lucc/internal/obj/objtest"
)

// samplesPerForm is how many random instructions stand for a form at one size.
const samplesPerForm = 8

// A sampler makes instructions that fit a form.
type sampler struct {
	*rand.Rand
	symbol asm.Symbol
}

func pick[T any](s sampler, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s sampler) memory() Operand {
	o := Mem(RAX+Reg(s.IntN(16)), pick[int64](s, 0, 0, 8, -128, 128, -1<<31))
	switch s.IntN(8) {
	case 0:
		return Global(s.symbol, pick(s, 0, GOTPCREL), 0)
	case 1:
		o.Symbol = s.symbol
	case 2:
		o.Reg, o.Segment = NoReg, FS
	}
	if index := RAX + Reg(s.IntN(32)); index.bank() == RAX && index != RSP {
		o.Index, o.Scale = index, 1<<s.IntN(4)
	}
	return o
}

func (s sampler) operand(kind arg) Operand {
	switch kind {
	case argO:
		return Mem(NoReg, 0x1122334455)
	case argX:
		return Mem(RSI, 0)
	case argY:
		return Mem(RDI, 0)
	case argT, argTx:
		return Indexed(RAX+Reg(s.IntN(16)), X0+Reg(s.IntN(16)), 4, 8)
	}
	for {
		o := pick(s,
			R(RAX+Reg(s.IntN(16))), R(X0+Reg(s.IntN(16))), R(ST0+Reg(s.IntN(8))), R(MM0+Reg(s.IntN(8))),
			R(pick(s, DS, FS, CR0, CR0+8, DR0+7)), s.memory(), To(s.symbol, pick(s, 0, PLT)),
			Imm(pick[int64](s, 1, 0, 2, -1, 127, 128, 255, -129, 0x1234, 0xffff, 0x12345678, 0xffffffff, 1<<40)),
		)
		if o.class(8)&args[kind].accepts != 0 {
			return o
		}
	}
}

// gnuAccepts leaves out instructions that fit a form but that GNU as refuses.
func gnuAccepts(in *Inst, f *form) bool {
	if f.pattern[1] == argT || f.pattern[1] == argTx {
		a, b, c := in.Args[0].Reg, in.Args[1].Index, in.Args[2].Reg
		return a != b && b != c && a != c
	}
	for i, kind := range f.pattern {
		o := in.Args[i]
		if kind == argJb && o.Modifier != 0 || kind == argIb && o.Value < 0 {
			return false
		}
	}
	// GNU as turns this one into a NOP, and so does our assembler.
	return in.Op != XCHG || in.Size != 8 || in.Args[0] != R(RAX) || in.Args[1] != R(RAX)
}

// differsOnlyInWidth reports whether a form needs registers with widths, which
// only source has. Package asm's tests compare those with GNU as.
func differsOnlyInWidth(op Op, f *form) bool {
	return op == MOV && f.pattern[1] == argRa || op == CRC32 && f.pattern[0] == argGq || op == MOVD && f.flags&setsW != 0
}

// sampleForms emits instructions for every form, each after its own label.
func sampleForms(t *testing.T, output asm.Output) (*asm.Unit, []asm.Piece) {
	u := asm.NewUnit(Target{}, output)
	b := u.NewBuffer()
	s := sampler{rand.New(rand.NewPCG(1, 2)), u.Symbol("external")}
	count := 0
	for op := range Op(len(operations)) {
		for i := range op.forms() {
			f := &op.forms()[i]
			covered := false
			for _, size := range []uint8{1, 2, 4, 8, 10, 32} {
				if f.sizes&sizeSets[size] == 0 || f.family != integer && size != 8 && size != 32 && f.sizes&size8 != 0 {
					continue
				}
				for found, tries := 0, 0; found < samplesPerForm && tries < 200; tries++ {
					in := Inst{Op: op, Size: size, Cond: Cond(s.IntN(16))}
					for n, kind := range f.pattern[:f.pattern.count()] {
						in.Args[n] = s.operand(kind)
					}
					if in.form() == f && gnuAccepts(&in, f) {
						b.Define(u.Symbol(fmt.Sprint("i", count)))
						Emit(b, &in)
						count, found, covered = count+1, found+1, true
					}
				}
			}
			if !covered && !differsOnlyInWidth(op, f) {
				t.Errorf("form %d of %v is never chosen", i, op)
			}
		}
	}
	b.Define(u.Symbol(fmt.Sprint("i", count)))
	return u, []asm.Piece{b.Take()}
}

// instructions returns the bytes that follow each label of sampleForms.
func instructions(t *testing.T, object []byte) map[string][]byte {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		t.Fatal(err)
	}
	code, _ := file.Section(".text").Data()
	symbols, _ := file.Symbols()
	starts := map[string]uint64{}
	for _, sym := range symbols {
		starts[sym.Name] = sym.Value
	}
	result := map[string][]byte{}
	for n := 0; starts[fmt.Sprint("i", n+1)] != 0; n++ {
		result[fmt.Sprint("i", n)] = code[starts[fmt.Sprint("i", n)]:starts[fmt.Sprint("i", n+1)]]
	}
	return result
}

// TestEveryForm checks that the encoder, our assembler and GNU as agree on
// every form, the last two reading what the printer wrote.
func TestEveryForm(t *testing.T) {
	unit, pieces := sampleForms(t, asm.ObjectOutput)
	direct, _, err := unit.Object(pieces)
	if err != nil {
		t.Fatal(err)
	}
	unit, pieces = sampleForms(t, asm.TextOutput)
	text := unit.Text(pieces)
	check := func(t *testing.T, assembled []byte) {
		got, want, failures := instructions(t, direct.Bytes()), instructions(t, assembled), 0
		lines := strings.Split(string(text), "\n")
		for i := 0; i+1 < len(lines) && failures < 50; i += 2 {
			if label := strings.TrimSuffix(lines[i], ":"); !bytes.Equal(got[label], want[label]) {
				t.Errorf("%s: encoded as % x, assembled as % x", lines[i+1], got[label], want[label])
				failures++
			}
		}
		if failures == 0 {
			objtest.Same(t, direct.Bytes(), assembled)
		}
	}

	t.Run("our assembler", func(t *testing.T) {
		file, warnings, err := asm.Assemble(Target{}, "forms.s", text, asm.Options{})
		if err != nil || warnings != nil {
			t.Fatal(err, warnings)
		}
		check(t, file.Bytes())
	})
	t.Run("GNU as", func(t *testing.T) { check(t, objtest.GNUAs(t, text)) })
}

func TestHasForm(t *testing.T) {
	slot := Mem(RSP, 8)
	for _, test := range []struct {
		in   Inst
		want bool
	}{
		{Inst{Op: ADD, Size: 4, Args: [4]Operand{R(RAX), slot}}, true},
		{Inst{Op: ADD, Size: 4, Args: [4]Operand{slot, slot}}, false},
		{Inst{Op: ADD, Size: 4, Args: [4]Operand{slot, Imm(0xffffffff)}}, true},
		{Inst{Op: ADD, Size: 8, Args: [4]Operand{slot, Imm(0xffffffff)}}, false},
		{Inst{Op: IMUL, Size: 8, Args: [4]Operand{R(RAX), slot}}, true},
		{Inst{Op: IMUL, Size: 8, Args: [4]Operand{slot, R(RAX)}}, false},
		{Inst{Op: SHL, Size: 8, Args: [4]Operand{slot, R(RCX)}}, true},
		{Inst{Op: SHL, Size: 8, Args: [4]Operand{slot, R(RDX)}}, false},
		{Inst{Op: CMOVCC, Size: 1, Args: [4]Operand{R(RAX), slot}}, false},
		{Inst{}, false},
	} {
		if got := test.in.HasForm(); got != test.want {
			t.Errorf("HasForm(%+v) = %t", test.in, got)
		}
	}
}

func TestEmitDoesNotAllocate(t *testing.T) {
	b := asm.NewUnit(Target{}, asm.ObjectOutput).NewBuffer()
	allocations := testing.AllocsPerRun(10, func() {
		b.Begin(0)
		Emit(b, &Inst{Op: ADD, Size: 4, Args: [4]Operand{Mem(RSP, 8), Imm(1)}})
	})
	if allocations != 0 {
		t.Errorf("Emit allocates %v times", allocations)
	}
}

// BenchmarkEmit encodes a mix like that of compiled C.
func BenchmarkEmit(b *testing.B) {
	u := asm.NewUnit(Target{}, asm.ObjectOutput)
	callee := u.Symbol("callee")
	mix := []Inst{
		{Op: MOV, Size: 8, Args: [4]Operand{R(RDI), R(R12)}},
		{Op: MOV, Size: 8, Args: [4]Operand{R(RAX), Mem(RBX, 24)}},
		{Op: MOV, Size: 4, Args: [4]Operand{Mem(RSP, 8), R(RDX)}},
		{Op: MOV, Size: 4, Args: [4]Operand{R(RSI), Imm(40)}},
		{Op: MOVZXB, Size: 4, Args: [4]Operand{R(RCX), Indexed(RAX, R9, 1, 0)}},
		{Op: CMP, Size: 4, Args: [4]Operand{R(RCX), Imm(10)}},
		{Op: JCC, Cond: CondNE, Args: [4]Operand{To(callee, 0)}},
		{Op: CALL, Args: [4]Operand{To(callee, PLT)}},
	}
	buffer := u.NewBuffer()
	for i := 0; b.Loop(); i++ {
		if i%1024 == 0 {
			buffer.Begin(0)
		}
		Emit(buffer, &mix[i%len(mix)])
	}
}
