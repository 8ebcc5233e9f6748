// Reading the functions of ELF objects, programs and libraries.

package inspect

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"
)

// A place is an offset in a section of an object, or an address in a linked file.
type place struct {
	section elf.SectionIndex // zero in a linked file
	address uint64
}

type elfReader struct {
	*elf.File
	contents  [][]byte // of the sections that hold code
	names     map[place]string
	relocated map[place]elf.Symbol // with the addend in its Value
	mnemonics map[x86asm.Op]string

	body    body
	starts  []uint64 // the address of each instruction of body
	targets []uint64 // and where it jumps
}

func readELF(data []byte, emit func(*body)) error {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("damaged ELF file: %w", err)
	}
	if file.Machine != elf.EM_X86_64 || file.Class != elf.ELFCLASS64 {
		return fmt.Errorf("this is not code for x86-64, but for %v", file.Machine)
	}
	r := &elfReader{File: file, names: map[place]string{}, relocated: map[place]elf.Symbol{}, mnemonics: map[x86asm.Op]string{}}
	symbols, err := r.load()
	if err != nil {
		return fmt.Errorf("damaged ELF file: %w", err)
	}
	functions := slices.DeleteFunc(symbols, func(sym elf.Symbol) bool {
		return elf.ST_TYPE(sym.Info) != elf.STT_FUNC || r.code(sym.Section, sym.Value, sym.Size) == nil
	})
	if len(functions) == 0 && file.Type != elf.ET_REL {
		return errors.New("it names no function; has it been stripped?")
	}
	slices.SortStableFunc(functions, func(a, b elf.Symbol) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Value, b.Value))
	})
	for _, sym := range functions {
		r.names[r.place(sym.Section, sym.Value)] = sym.Name
	}
	for _, sym := range functions {
		emit(r.function(sym))
	}
	return nil
}

func (r *elfReader) place(section elf.SectionIndex, address uint64) place {
	if r.Type != elf.ET_REL {
		section = 0
	}
	return place{section, address}
}

// load reads the code and the relocations, and returns the symbols.
func (r *elfReader) load() ([]elf.Symbol, error) {
	symbols, err := r.Symbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, err
	}
	relocating := symbols
	if r.Type != elf.ET_REL {
		relocating, _ = r.DynamicSymbols() // a static program has none
	}
	r.contents = make([][]byte, len(r.Sections))
	for i, section := range r.Sections {
		isCode := section.Type == elf.SHT_PROGBITS && section.Flags&elf.SHF_EXECINSTR != 0
		if !isCode && (section.Type != elf.SHT_RELA || strings.HasPrefix(section.Name, ".rela.debug")) {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		if isCode {
			r.contents[i] = data
			continue
		}
		const size = 24
		for word := binary.LittleEndian.Uint64; len(data) >= size; data = data[size:] {
			if n := int(elf.R_SYM64(word(data[8:]))); 0 < n && n <= len(relocating) {
				sym := relocating[n-1]
				sym.Value += word(data[16:])
				r.relocated[r.place(elf.SectionIndex(section.Info), word(data))] = sym
			}
		}
	}
	if len(symbols) == 0 {
		symbols = relocating
	}
	return symbols, nil
}

// code returns some bytes of a section, or nil if they are not all code.
func (r *elfReader) code(section elf.SectionIndex, address, size uint64) []byte {
	if int(section) >= len(r.contents) {
		return nil
	}
	data, offset := r.contents[section], address-r.Sections[section].Addr
	if size == 0 || offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil
	}
	return data[offset : offset+size]
}

// endbr64 is unknown to the decoder.
const endbr64 = "\xf3\x0f\x1e\xfa"

func (r *elfReader) function(sym elf.Symbol) *body {
	b := &r.body
	*b = body{name: sym.Name, bytes: int(sym.Size), insts: b.insts[:0]}
	r.starts, r.targets = r.starts[:0], r.targets[:0]
	code := r.code(sym.Section, sym.Value, sym.Size)
	for address := sym.Value; len(code) > 0; {
		decoded, err := x86asm.Decode(code, 64)
		in, size := r.translate(&decoded), decoded.Len
		if bytes.HasPrefix(code, []byte(endbr64)) {
			in, size = instruction{op: "endbr64"}, len(endbr64)
		} else if err != nil || decoded.Op == 0 {
			in, size = instruction{op: "(bad)"}, 1
		}
		r.starts, code, address = append(r.starts, address), code[size:], address+uint64(size)
		r.targets = append(r.targets, r.link(&in, &decoded, r.place(sym.Section, address)))
		b.insts = append(b.insts, in)
	}
	for i, target := range r.targets {
		if in := &b.insts[i]; in.isJump() && in.callee != "" {
			if index, found := slices.BinarySearch(r.starts, target); found {
				in.target, in.callee = index+1, ""
			} else if in.callee == unknownCallee { // the middle of a part that lies elsewhere
				in.callee = ""
			}
		}
	}
	return b
}

// link names the callee of an instruction that ends at end. It returns the address of a direct target.
func (r *elfReader) link(in *instruction, decoded *x86asm.Inst, end place) (target uint64) {
	const field, nowhere = 4, ^uint64(0)
	isTransfer := in.isJump() || in.op == "call"
	if !isTransfer && (in.op != "mov" || in.args[1].kind != immediate) {
		return nowhere
	}
	sym, isRelocated := r.relocated[place{end.section, end.address - field}]
	distance, isDirect := decoded.Args[0].(x86asm.Rel)
	switch {
	case isRelocated && decoded.Len > field && !isTransfer:
		in.args[1].kind = other
	case isRelocated && decoded.Len > field && elf.ST_TYPE(sym.Info) == elf.STT_SECTION:
		if isDirect {
			in.callee = cmp.Or(r.names[place{sym.Section, sym.Value + field}], unknownCallee)
		}
	case isRelocated && isDirect && decoded.Len > field:
		in.callee = sym.Name
	case isDirect:
		target = end.address + uint64(distance)
		if in.callee = r.names[place{end.section, target}]; in.callee == "" {
			in.callee = r.stubName(target)
		}
		return target
	}
	return nowhere
}

// stubName returns the function of a shared library to which the code at address jumps.
func (r *elfReader) stubName(address uint64) string {
	const stubSize, jump = 8, "\xff\x25"
	for i := 0; i < len(r.Sections) && r.Type != elf.ET_REL; i++ {
		for _, size := range [...]uint64{stubSize, 2 * stubSize} {
			stub := r.code(elf.SectionIndex(i), address, size)
			if at := bytes.Index(stub, []byte(jump)) + len(jump); at >= len(jump) && at+4 <= len(stub) {
				slot := address + uint64(at+4) + uint64(int32(binary.LittleEndian.Uint32(stub[at:])))
				return cmp.Or(r.relocated[place{0, slot}].Name, unknownCallee)
			}
		}
	}
	return unknownCallee
}

func (r *elfReader) translate(decoded *x86asm.Inst) instruction {
	in := instruction{op: r.mnemonics[decoded.Op]}
	if in.op == "" {
		in.op = strings.ToLower(strings.TrimSuffix(decoded.Op.String(), "_XMM"))
		r.mnemonics[decoded.Op] = in.op
	}
	for i := range in.args {
		switch arg := decoded.Args[i].(type) {
		case x86asm.Reg:
			in.args[i] = decodedRegister(arg)
		case x86asm.Imm:
			in.args[i] = operand{kind: immediate, value: int64(arg)}
		case x86asm.Mem:
			in.args[i] = operand{kind: memory, reg: decodedRegister(arg.Base).reg, index: decodedRegister(arg.Index).reg, scale: arg.Scale, value: arg.Disp}
		}
	}
	return in
}

func decodedRegister(r x86asm.Reg) operand {
	switch {
	case x86asm.AL <= r && r <= x86asm.BL:
		return operand{kind: general, size: 1, reg: rax + register(r-x86asm.AL)}
	case x86asm.SPB <= r && r <= x86asm.R15B:
		return operand{kind: general, size: 1, reg: rsp + register(r-x86asm.SPB)}
	case x86asm.AX <= r && r <= x86asm.R15:
		return operand{kind: general, size: 2 << ((r - x86asm.AX) / 16), reg: rax + register(r-x86asm.AX)%16}
	case x86asm.X0 <= r && r <= x86asm.X31:
		return operand{kind: vector, size: 16, value: int64(r - x86asm.X0)}
	case x86asm.Y0 <= r && r <= x86asm.Y31:
		return operand{kind: vector, size: 32, value: int64(r - x86asm.Y0)}
	case x86asm.Z0 <= r && r <= x86asm.Z31:
		return operand{kind: vector, size: 64, value: int64(r - x86asm.Z0)}
	}
	return operand{kind: other}
}
