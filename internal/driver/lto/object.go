// Package lto optimizes a program as a whole when it is linked.
//
// An object compiled for it is an ordinary one with a section more, which
// holds its options and its IR as lowering left it. The linker resolves
// symbols first. Then the units that share their options are merged into one
// module, in which whatever no other file can name becomes static, and that
// module is compiled like any other. A unit that cannot take part, for any
// reason, is linked as the machine code that it also is.
package lto

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"lucc/compile"
	"lucc/internal/link"
	"lucc/internal/link/elffile"
	"lucc/internal/obj"
	"lucc/ir"
)

// The section holds a line of text, a fingerprint of the object and the line, and the IR.
const (
	signature       = "lucc-lto 1 "
	fingerprintSize = 8
)

// Encode returns what Attach needs to know of a module whose bodies are
// loaded. It returns nil for a module that is better left as machine code.
func Encode(m *ir.Module, options *compile.Options) []byte {
	if options.Level == compile.O0 || len(m.Assembly) > 0 || slices.ContainsFunc(m.Symbols, dependsOnObject) {
		return nil
	}
	names := namesInAssembly(m)
	for _, name := range names {
		if sym := m.Lookup(name); sym != nil && sym.IsLocal() {
			return nil // merging may rename it
		}
	}
	line := signature + formatOptions(options) + "\t" + strings.Join(names, " ") + "\n"
	return slices.Concat([]byte(line), make([]byte, fingerprintSize), m.Encode())
}

// dependsOnObject reports whether sym gets its meaning from the object that it is in.
func dependsOnObject(sym *ir.Symbol) bool {
	return sym.Version != "" || sym.Linkage == ir.Weak && sym.Has(ir.Constructor|ir.Destructor)
}

// namesInAssembly returns the words of m's inline assembly, any of which may name a symbol.
func namesInAssembly(m *ir.Module) (names []string) {
	isSeparator := func(r rune) bool {
		return r != '_' && r != '%' && r < 0x80 && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	for _, sym := range m.Symbols {
		if sym.Body == nil {
			continue
		}
		for v := range sym.Body.Values() {
			if op := sym.Body.Op(v); op == ir.Asm || op == ir.AsmGoto {
				names = append(names, strings.FieldsFunc(sym.Body.Assembly(v).Text, isSeparator)...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Attach adds the result of Encode to the module's object.
func Attach(object *obj.File, encoded []byte) error {
	end := bytes.IndexByte(encoded, '\n') + 1
	sum, err := fingerprint(object.Bytes(), encoded[:end])
	binary.LittleEndian.PutUint64(encoded[end:], sum)
	object.Sections = append(object.Sections, obj.Section{
		Name: link.IRSection, Type: elf.SHT_PROGBITS, Flags: obj.FlagExclude, Align: 1, Data: encoded,
	})
	return err
}

// fingerprint sums up a section's first line and what an object offers to a
// link. If "ld -r" or objcopy changes the latter, the IR no longer describes it.
func fingerprint(object, line []byte) (sum uint64, err error) {
	file, err := elffile.Parse(object)
	add := func(parts ...any) {
		hash := fnv.New64a()
		_, _ = fmt.Fprint(hash, parts...) // a hash never fails
		sum += hash.Sum64()
	}
	add(string(line))
	for i, s := range file.Sections {
		if elf.SectionFlag(s.Flags)&elf.SHF_ALLOC != 0 && s.Size > 0 {
			add(file.SectionName(uint32(i)), s.Size)
		}
	}
	symbols, names := file.Symbols(elf.SHT_SYMTAB)
	for _, sym := range symbols {
		if elf.ST_BIND(sym.Info) != elf.STB_LOCAL {
			add(names.At(sym.Name), sym.Info, sym.Other)
		}
	}
	return sum, err
}

// errAltered means that the object is not the one that the IR was made with.
var errAltered = errors.New("the object has been altered")

// A heading is the start of a section.
type heading struct {
	options  string   // as formatOptions gives them
	asmNames []string // see namesInAssembly
}

// parseSection splits a unit's section into its heading and its IR.
func parseSection(u *link.Unit) (heading, []byte, error) {
	end := bytes.IndexByte(u.IR, '\n') + 1
	line, ok := strings.CutPrefix(string(u.IR[:end]), signature)
	if !ok || len(u.IR) < end+fingerprintSize {
		return heading{}, nil, ir.ErrVersion
	}
	if sum, err := fingerprint(u.Data, u.IR[:end]); err != nil || sum != binary.LittleEndian.Uint64(u.IR[end:]) {
		return heading{}, nil, errAltered
	}
	options, names, _ := strings.Cut(line, "\t")
	return heading{options, strings.Fields(names)}, u.IR[end+fingerprintSize:], nil
}

// definesOnly reports whether m accounts for every global symbol that an object
// defines. Inline assembly can define more.
func definesOnly(object []byte, m *ir.Module) bool {
	file, _ := elffile.Parse(object) // the linker has parsed it
	symbols, names := file.Symbols(elf.SHT_SYMTAB)
	return !slices.ContainsFunc(symbols, func(raw elf.Sym64) bool {
		if elf.ST_BIND(raw.Info) == elf.STB_LOCAL || raw.Shndx == uint16(elf.SHN_UNDEF) {
			return false
		}
		sym := m.Lookup(names.At(raw.Name))
		return sym == nil || !sym.IsDefined()
	})
}
