package ir

import (
	"bytes"
	"errors"
	"testing"

	"lucc/internal/source"
)

func decodeAll(t *testing.T, data []byte, files *source.Table) *Module {
	t.Helper()
	image, err := Decode(data, files)
	if err != nil {
		t.Fatal(err)
	}
	for i, sym := range image.Symbols {
		if sym.Body != nil {
			sym.Body = new(Func)
			image.Load(i, image.Symbols, sym.Body)
		}
	}
	return image.Module
}

func TestBinaryFormReadsBack(t *testing.T) {
	want := sample(t)
	original := mustParse(t, want)
	data := original.Encode()
	m := decodeAll(t, data, new(source.Table))
	if got := m.String(); got != want {
		t.Errorf("got\n%s", got)
	}
	if err := m.Verify(); err != nil {
		t.Error(err)
	}
	if original.String() != want || !bytes.Equal(original.Encode(), data) {
		t.Error("encoding changed the module, or gave other bytes the second time")
	}
}

func TestBinaryFormKeepsLocations(t *testing.T) {
	m := NewModule("a.c")
	m.Files = new(source.Table)
	file := m.Files.Add("a.c", source.Clean([]byte("one\n  two\nthree\n"), false), 0, false)
	file.SetLine(file.Base+10, "b.y", 70, false)
	inMacro := m.Files.Expand(file.Base, 3, file.Base+6)
	for name, pos := range map[string]Pos{"plain": file.Base + 6, "marked": file.Base + 11, "first": inMacro, "second": inMacro + 1} {
		m.Declare(name, Function).Pos = pos
	}
	files := new(source.Table)
	decodeAll(t, m.Encode(), files) // so that the second copy has to move
	decoded := decodeAll(t, m.Encode(), files)
	for name, want := range map[string]string{"plain": "a.c:2:3", "marked": "b.y:70:2", "first": "a.c:2:3"} {
		if got := files.Location(decoded.Lookup(name).Pos).String(); got != want {
			t.Errorf("%s is at %s, want %s", name, got, want)
		}
	}
	if decoded.Lookup("first").Pos == decoded.Lookup("second").Pos {
		t.Error("two symbols of one macro use share a position")
	}
}

func TestBinaryFormRefusesWhatIsNotItsOwn(t *testing.T) {
	data := mustParse(t, sample(t)).Encode()
	for at := 0; at < len(data); at += 1 + at/8 {
		damaged, want := bytes.Clone(data), ErrDamaged
		if damaged[at]++; len(binaryMagic) <= at && at < len(binaryMagic)+8 {
			want = ErrVersion
		}
		if _, err := Decode(damaged, new(source.Table)); !errors.Is(err, want) {
			t.Errorf("with byte %d changed: %v", at, err)
		}
		if _, err := Decode(data[:at], new(source.Table)); !errors.Is(err, ErrDamaged) {
			t.Errorf("cut at byte %d: %v", at, err)
		}
	}
}
