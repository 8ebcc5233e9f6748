package obj

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"testing"
)

func parse(t *testing.T, f *File) *elf.File {
	t.Helper()
	var streamed bytes.Buffer
	if size, err := f.WriteTo(&streamed); err != nil || size != int64(streamed.Len()) || !bytes.Equal(streamed.Bytes(), f.Bytes()) {
		t.Fatalf("WriteTo gave %d, %v, and should give what Bytes does", size, err)
	}
	parsed, err := elf.NewFile(bytes.NewReader(streamed.Bytes()))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestHolesAndSymbolOrder(t *testing.T) {
	parsed := parse(t, &File{
		Machine: elf.EM_X86_64,
		Sections: []Section{
			{Name: ".bss", Type: elf.SHT_NOBITS, Holes: []Hole{{Size: 1 << 40}}},
			{
				Name: ".data", Type: elf.SHT_PROGBITS, Data: []byte("ab"), Holes: []Hole{{Before: 1, Size: 5000}},
				Relocs: []Reloc{{Offset: 8, Symbol: 0, Type: 1}},
			},
		},
		Symbols: []Symbol{{Name: "global", Section: Undefined, Binding: elf.STB_GLOBAL}, {Name: "local", Section: 1}},
	})
	if size := parsed.Section(".bss").Size; size != 1<<40 {
		t.Errorf(".bss has %d bytes", size)
	}
	if data, _ := parsed.Section(".data").Data(); string(data) != "a"+string(make([]byte, 5000))+"b" {
		t.Errorf(".data is %q", data)
	}
	symbols, _ := parsed.Symbols()
	relocs, _ := parsed.Section(".rela.data").Data()
	if named := symbols[binary.LittleEndian.Uint32(relocs[12:])-1].Name; symbols[0].Name != "local" || named != "global" {
		t.Errorf("the symbols are %v and the relocation names %q", symbols, named)
	}
}

func TestMoreSectionsThanSixteenBits(t *testing.T) {
	const count = 70000
	f := &File{Symbols: []Symbol{{Name: "last", Section: count - 1}}}
	for i := range count {
		f.Sections = append(f.Sections, Section{Name: fmt.Sprint("s", i), Type: elf.SHT_PROGBITS})
	}
	parsed := parse(t, f)
	indices, _ := parsed.Section(".symtab_shndx").Data()
	if name := parsed.Sections[binary.LittleEndian.Uint32(indices[4:])].Name; name != "s69999" {
		t.Errorf("the symbol is in section %q", name)
	}
}
