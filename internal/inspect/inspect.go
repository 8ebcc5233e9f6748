// Package inspect summarizes the functions in any compiler's output: x86-64
// assembly in AT&T or Intel syntax, disassembly by objdump, ELF files and LLVM IR.
//
// The readers of machine code all yield the same instructions, so one analysis
// serves them. Everything is linear in the input.
package inspect

import (
	"bytes"
	"debug/elf"
	"errors"
	"strings"
)

// The formats of a File.
const (
	Assembly    = "assembly"
	Disassembly = "objdump"
	ELF         = "elf"
	LLVM        = "llvm-ir"
)

// A File is the summary of one input.
type File struct {
	Name      string      `json:"name"`
	Format    string      `json:"format"`
	Functions []*Function `json:"functions"`
}

// A Function is the summary of one function. Padding does not count as instructions.
type Function struct {
	Name          string   `json:"name"`
	Instructions  int      `json:"instructions"`
	Bytes         int      `json:"bytes,omitzero"` // known only for ELF
	Kinds         Kinds    `json:"kinds"`
	Calls         []string `json:"calls"`     // a callee for each call
	TailCalls     []string `json:"tailCalls"` // and for each jump to another function
	BackwardJumps int      `json:"backwardJumps"`
	Loops         int      `json:"loops"`
	StackAccesses int      `json:"stackAccesses"`
	VectorBits    int      `json:"vectorBits,omitzero"` // of the widest vector operation

	// Constant is what the function returns, if it does nothing else.
	Constant string `json:"constant,omitzero"`
	// Divisors are the constants by which it divides through multiplication.
	Divisors []string `json:"divisors"`
}

// Kinds counts instructions. The last four occur only in LLVM IR.
type Kinds struct {
	Move       int `json:"move"`
	Arithmetic int `json:"arithmetic"`
	Multiply   int `json:"multiply"`
	Divide     int `json:"divide"`
	Compare    int `json:"compare"`
	Branch     int `json:"branch"`
	Call       int `json:"call"`
	Float      int `json:"float"`
	Vector     int `json:"vector"`
	Alloca     int `json:"alloca,omitzero"`
	Load       int `json:"load,omitzero"`
	Store      int `json:"store,omitzero"`
	Phi        int `json:"phi,omitzero"`
}

// The names of callees that the input does not give.
const (
	indirectCallee = "(indirect)"
	unknownCallee  = "(unknown)"
)

var errOtherKind = errors.New("found no function in x86-64 assembly, objdump -d text, ELF or LLVM IR text")

// Read summarizes a file, whose format it tells from the contents.
func Read(name string, data []byte) (*File, error) {
	file := &File{Name: name}
	var err error
	switch {
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		file.Format, err = ELF, readELF(data, file.add)
	case bytes.HasPrefix(data, []byte("BC\xc0\xde")):
		err = errors.New("this is LLVM bitcode; llvm-dis turns it into text")
	case bytes.HasPrefix(data, []byte("!<arch>\n")):
		err = errors.New("this is an archive; 'lucc ar x' extracts its objects")
	case bytes.IndexByte(data, 0) < 0:
		err = file.readText(strings.TrimPrefix(string(data), "\ufeff"))
	}
	if err == nil && len(file.Functions) == 0 {
		err = errOtherKind
	}
	return file, err
}

// Count is Read for an ELF file, without the search for constants and divisors.
func Count(object []byte) (functions []*Function, err error) {
	err = readELF(object, func(b *body) { functions = append(functions, b.count()) })
	return functions, err
}

func (file *File) readText(text string) error {
	for line := range strings.Lines(text) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "define ") && strings.HasSuffix(line, "{"):
			file.Format, file.Functions = LLVM, readLLVM(text)
			return nil
		case disassemblyHeading(line) != "":
			file.Format = Disassembly
			return readDisassembly(text, file.add)
		}
	}
	file.Format = Assembly
	return readAssembly(text, file.add)
}

func (file *File) add(b *body) {
	fn := b.count()
	fn.Constant, fn.Divisors = b.constant(), b.divisors()
	file.Functions = append(file.Functions, fn)
}
