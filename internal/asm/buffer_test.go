package asm_test

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"testing"

	"lucc/internal/asm"
	"lucc/internal/dwarf"
	"lucc/internal/obj/objtest"
	"lucc/internal/target/amd64/isa"
)

func emit(b *asm.Buffer, op isa.Op, size uint8, args ...isa.Operand) {
	in := isa.Inst{Op: op, Size: size, Cond: isa.CondNE}
	copy(in.Args[:], args)
	isa.Emit(b, &in)
}

// emitFunction records a function with a jump table, constants, a cold part
// and a splice.
func emitFunction(b *asm.Buffer, name string, blocks int) {
	u := b.Unit()
	function, first := u.Symbol(name), b.NewLabels(blocks+1)
	table, text, cold := b.NewLabel(), b.NewLabel(), b.NewLabel()

	b.Section(asm.Text)
	b.Align(16, 0)
	b.SetBinding(function, elf.STB_GLOBAL)
	b.SetType(function, elf.STT_FUNC)
	b.Define(function)
	b.Frame(dwarf.StartProc, 0, 0)
	emit(b, isa.PUSH, 8, isa.R(isa.RBX))
	b.Frame(dwarf.DefCFAOffset, 0, 16)
	b.Frame(dwarf.Offset, isa.RBX.Dwarf(), -16)
	emit(b, isa.LEA, 8, isa.R(isa.RDI), isa.Global(text, 0, 0))
	emit(b, isa.LEA, 8, isa.R(isa.RSI), isa.Global(table, 0, 0))
	emit(b, isa.JCC, 0, isa.To(cold, 0))
	for i := range blocks {
		b.Define(first + asm.Symbol(i))
		b.Line(1, uint32(10+i), 3, dwarf.LineFlags(i&1))
		emit(b, isa.MOV, 8, isa.R(isa.RAX), isa.Mem(isa.RBX, int64(8*i)))
		emit(b, isa.MOV, 8, isa.R(isa.RDI), isa.R(isa.R12))
		emit(b, isa.MOV, 4, isa.R(isa.RSI), isa.Imm(int64(i)))
		if i%2 == 0 {
			emit(b, isa.CALL, 0, isa.To(u.Symbol("callee"), isa.PLT))
		}
		emit(b, isa.CMP, 4, isa.R(isa.RAX), isa.Imm(3))
		emit(b, isa.JCC, 0, isa.To(first+asm.Symbol(i*7%blocks), 0))
		if i%8 == 7 {
			b.Align(16, 10)
		}
	}
	b.Define(first + asm.Symbol(blocks))
	b.Frame(dwarf.EndProc, 0, 0)
	b.EndSymbol(function)

	b.Section(u.Section(asm.ConventionalSection(".text.unlikely")))
	b.Define(cold)
	emit(b, isa.JMP, 0, isa.To(first, 0))
	b.Section(asm.ReadOnly)
	b.Align(4, 0)
	b.Define(table)
	b.Value(4, asm.Expr{Symbol: first + 1, Minus: table})
	b.Value(4, asm.Expr{Symbol: cold, Minus: table})
	b.Section(u.Section(asm.StringSection(1, 1)))
	b.Define(text)
	b.String("a \"string\"; with\nodd \\ bytes \xff1\x00")
}

func emitPreamble(b *asm.Buffer) {
	b.SourceName("odd \"name\".c")
	b.LineFile(0, "/home", "main.c")
	b.LineFile(1, "", "main.c")
	b.Section(b.Unit().Section(asm.ConventionalSection(".debug_info"))) // or GNU as adds its own
	b.Int(4, 0)
	b.Splice([]byte(".macro twice what\n\\what; \\what\n.endm"), 0)
}

func emitSplices(b *asm.Buffer) {
	target := b.NewLabel()
	b.Section(asm.Text)
	text := b.AppendExpr([]byte("1: twice nop\n.pushsection .fixups,\"a\"\n.long 1b-.\n.popsection\njz "), asm.Expr{Symbol: target})
	b.Splice(text, 0)
	b.Zeros(200)
	b.Define(target)
}

func emitData(b *asm.Buffer) {
	u := b.Unit()
	data, alias, local := u.Symbol("$weird; name\\"), u.Symbol("alias"), u.Symbol("thread")
	start, end := b.NewLabel(), b.NewLabel()
	b.Section(asm.Data)
	b.SetBinding(data, elf.STB_WEAK)
	b.SetVisibility(data, elf.STV_HIDDEN)
	b.SetType(data, elf.STT_OBJECT)
	b.Define(data)
	b.Define(start)
	b.Int(8, 1<<63|5)
	b.Zeros(1000)
	b.Value(8, asm.Expr{Symbol: data, Addend: -3})
	b.ULEB(asm.Expr{Symbol: end, Minus: start})
	b.Int(2, 7)
	b.Define(end)
	b.SetSize(data, 1020)
	b.SetBinding(alias, elf.STB_GLOBAL)
	b.Alias(alias, u.Symbol("f"), 0)
	b.Version(alias, "alias@@V1", 0)
	b.WeakRef(u.Symbol("optional"), u.Symbol("maybe"))
	b.Value(8, asm.Expr{Symbol: u.Symbol("optional")})
	b.Common(u.Symbol("common"), 40, 8)

	spec := asm.ConventionalSection(".tbss.a-b")
	spec.Group, spec.Comdat = local, true
	b.Section(u.Section(spec))
	b.Define(local)
	b.Zeros(1 << 32)
	b.Ident("lucc")
}

// record makes a unit's pieces, last first if reversed, as another schedule of
// workers might.
func record(output asm.Output, reversed bool) (*asm.Unit, []asm.Piece) {
	u := asm.NewUnit(isa.Target{}, output)
	b := u.NewBuffer()
	parts := []func(*asm.Buffer){
		emitPreamble,
		func(b *asm.Buffer) { emitFunction(b, "f", 30) },
		emitSplices,
		emitData,
		func(b *asm.Buffer) { emitFunction(b, "g h", 3) },
	}
	order := slices.All(parts)
	if reversed {
		order = slices.Backward(parts)
	}
	pieces := make([]asm.Piece, len(parts))
	for id, part := range order {
		b.Begin(id)
		part(b)
		pieces[id] = b.Take()
	}
	return u, pieces
}

func object(t testing.TB, u *asm.Unit, pieces []asm.Piece) []byte {
	file, _, err := u.Object(pieces)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestOutputsAgree(t *testing.T) {
	u, pieces := record(asm.ObjectOutput, false)
	direct := object(t, u, pieces)

	u, pieces = record(asm.ObjectOutput, true)
	if !bytes.Equal(object(t, u, pieces), direct) {
		t.Error("the object depends on the order in which pieces were recorded")
	}

	u, pieces = record(asm.TextOutput, true)
	text := u.Text(pieces)
	if assembled := assemble(t, text, asm.Options{}); !bytes.Equal(assembled, direct) {
		t.Error("assembling the text gives another object")
		objtest.Same(t, assembled, direct)
	}
	objtest.Same(t, direct, objtest.GNUAs(t, text))
}

func TestErrorInSplice(t *testing.T) {
	u := asm.NewUnit(isa.Target{}, asm.ObjectOutput)
	b := u.NewBuffer()
	b.Splice([]byte("nop\nbogus"), 77)
	_, _, err := u.Object([]asm.Piece{b.Take()})
	want := asm.ErrorList{{Line: 2, Pos: 77, Message: "unknown instruction 'bogus'"}}
	if got, _ := errors.AsType[asm.ErrorList](err); !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

// BenchmarkObject encodes, lays out and writes about 300,000 instructions.
func BenchmarkObject(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		u := asm.NewUnit(isa.Target{}, asm.ObjectOutput)
		buffer := u.NewBuffer()
		pieces := make([]asm.Piece, 2500)
		for id := range pieces {
			buffer.Begin(id)
			emitFunction(buffer, fmt.Sprint("f", id), 21)
			pieces[id] = buffer.Take()
		}
		object(b, u, pieces)
	}
}
