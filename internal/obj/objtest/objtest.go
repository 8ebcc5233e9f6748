// Package objtest helps tests compare relocatable objects.
package objtest

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"lucc/internal/testenv"
)

// GNUAs returns the object that GNU as makes of source.
func GNUAs(t testing.TB, source []byte) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out.o")
	cmd := exec.Command(testenv.Tool(t, "as"), "--64", "-o", path)
	cmd.Stdin = bytes.NewReader(source)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("GNU as: %v\n%s", err, out)
	}
	object, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// Describe returns what an object means, as text. It leaves out what two
// assemblers may choose differently: the order of sections, symbols and
// relocations, and the encoding of the line table.
func Describe(object []byte) (string, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return "", err
	}
	symbols, err := file.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return "", err
	}
	d := describer{file: file, symbols: symbols}
	var parts []string
	for index, section := range file.Sections {
		parts = append(parts, d.section(index, section))
	}
	for _, sym := range symbols {
		parts = append(parts, d.symbol(sym))
	}
	slices.Sort(parts)
	return strings.Join(parts, "") + d.lines(), d.err
}

type describer struct {
	file    *elf.File
	symbols []elf.Symbol
	err     error
}

func (d *describer) data(section *elf.Section) []byte {
	if section.Type == elf.SHT_NOBITS {
		return nil
	}
	data, err := section.Data()
	d.err = errors.Join(d.err, err)
	return data
}

func (d *describer) sectionName(index elf.SectionIndex) string {
	if index == elf.SHN_UNDEF || index >= elf.SHN_LORESERVE {
		return index.String()
	}
	return d.file.Sections[index].Name
}

func (d *describer) symbolName(index uint32) string {
	if index == 0 {
		return ""
	}
	if sym := d.symbols[index-1]; elf.ST_TYPE(sym.Info) == elf.STT_SECTION {
		return d.sectionName(sym.Section)
	}
	return d.symbols[index-1].Name
}

func (d *describer) symbol(sym elf.Symbol) string {
	if elf.ST_TYPE(sym.Info) == elf.STT_SECTION || sym.Name == "_GLOBAL_OFFSET_TABLE_" {
		return ""
	}
	return fmt.Sprintf("symbol %q %s+%#x size %d %v %v %v\n", sym.Name, d.sectionName(sym.Section), sym.Value, sym.Size,
		elf.ST_BIND(sym.Info), elf.ST_TYPE(sym.Info), elf.ST_VISIBILITY(sym.Other))
}

func (d *describer) section(index int, section *elf.Section) string {
	switch {
	case section.Type == elf.SHT_GROUP:
		return d.group(section)
	case section.Type <= elf.SHT_RELA && section.Type != elf.SHT_PROGBITS, strings.HasPrefix(section.Name, ".debug_line"):
		return ""
	case section.Size == 0 && slices.Contains([]string{".text", ".data", ".bss"}, section.Name):
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "section %s %v %v size %d align %d entry %d\n",
		section.Name, section.Type, section.Flags, section.Size, section.Addralign, section.Entsize)
	const bytesPerLine = 16
	offset := 0
	for line := range slices.Chunk(d.data(section), bytesPerLine) {
		fmt.Fprintf(&out, "\t%04x: % x\n", offset, line)
		offset += bytesPerLine
	}
	for _, r := range d.relocations(index) {
		fmt.Fprintf(&out, "\t%04x: %v %s%+d\n", r.Off, elf.R_X86_64(elf.R_TYPE64(r.Info)), d.symbolName(elf.R_SYM64(r.Info)), r.Addend)
	}
	return out.String()
}

func (d *describer) relocations(index int) (relocs []elf.Rela64) {
	for _, section := range d.file.Sections {
		if section.Type == elf.SHT_RELA && int(section.Info) == index {
			relocs = make([]elf.Rela64, section.Size/section.Entsize)
			_, err := binary.Decode(d.data(section), binary.LittleEndian, relocs)
			d.err = errors.Join(d.err, err)
		}
	}
	slices.SortStableFunc(relocs, func(a, b elf.Rela64) int { return cmp.Compare(a.Off, b.Off) })
	return relocs
}

func (d *describer) group(section *elf.Section) string {
	data := d.data(section)
	var members []string
	for word := range slices.Chunk(data[4:], 4) {
		members = append(members, d.file.Sections[binary.LittleEndian.Uint32(word)].Name)
	}
	slices.Sort(members)
	return fmt.Sprintf("group %s flags %d %v\n", d.symbolName(section.Info), data[0], members)
}

// lines lists the rows of the line table that the first compilation unit uses.
func (d *describer) lines() string {
	if d.file.Section(".debug_info") == nil {
		return ""
	}
	data, err := d.file.DWARF()
	if err != nil {
		return err.Error()
	}
	unit, err := data.Reader().Next()
	if err != nil || unit == nil {
		return "no compilation unit\n"
	}
	reader, err := data.LineReader(unit)
	if err != nil || reader == nil {
		return "no line table\n"
	}
	var rows []string
	for row := new(dwarf.LineEntry); reader.Next(row) == nil; {
		if row.EndSequence {
			rows = append(rows, fmt.Sprintf("line %04x end\n", row.Address))
		} else if row.Line != 0 && row.File != nil { // GNU as drops line 0
			rows = append(rows, fmt.Sprintf("line %04x %s:%d:%d stmt %t prologue %t discriminator %d\n", row.Address,
				filepath.Base(row.File.Name), row.Line, row.Column, row.IsStmt, row.PrologueEnd, row.Discriminator))
		}
	}
	slices.Sort(rows)
	return strings.Join(rows, "")
}

// Same fails the test unless two objects mean the same.
func Same(t testing.TB, got, want []byte) {
	t.Helper()
	gotText, gotErr := Describe(got)
	wantText, wantErr := Describe(want)
	if err := errors.Join(gotErr, wantErr); err != nil {
		t.Fatal(err)
	}
	if difference := diff.Diff("want", []byte(wantText), "got", []byte(gotText)); difference != nil {
		t.Errorf("the objects differ:\n%s", difference[:min(len(difference), 4000)])
	}
}
