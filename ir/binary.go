// The binary form of a module.
//
//	magic, version, checksum of the rest
//	the outline of the source files, and the module's own fields
//	each symbol, then its body as a block of bytes
//
// Bodies are decoded only on demand. The version covers the layout of every
// type that is stored and the numbering of operations, so a change to either
// makes old files unreadable and never misread.
//
// Cost: linear, with a binary search for each position in a macro.

package ir

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"path"
	"reflect"
	"strings"

	"lucc/internal/source"
)

const (
	binaryMagic = "luccIR\x00\x00"
	// binaryRevision must grow when stored data changes its meaning but not its layout.
	binaryRevision = 1
	headerSize     = len(binaryMagic) + 16
)

// The reasons for which Decode refuses data.
var (
	ErrVersion = errors.New("the IR is from another version of lucc")
	ErrDamaged = errors.New("the IR is damaged")
)

// A preamble holds what a module has besides symbols.
type preamble struct {
	Name     string
	Assembly []Assembly
	Debug    *Debug
}

// Encode returns the binary form of m. A body that is still empty is left out.
// Symbols that bodies refer to from outside the module follow the module's own.
func (m *Module) Encode() []byte {
	c := &coder{writing: true, files: m.Files, numbers: make(map[*Symbol]int, len(m.Symbols))}
	for _, sym := range m.Symbols {
		c.numberOf(sym)
	}
	var outlines []source.Outline
	if m.Files != nil {
		outlines = m.Files.Outlines(m.Debug.fullPath)
	}
	c.record(&outlines)
	c.record(&preamble{m.Name, m.Assembly, m.Debug})
	body := &coder{writing: true, files: m.Files, numbers: c.numbers}
	for i := 0; i < len(c.symbols); i++ {
		sym := *c.symbols[i]
		if body.data = body.data[:0]; sym.Body != nil && sym.Body.NumValues() > 0 {
			body.symbols = c.symbols
			body.function(sym.Body)
			c.symbols = body.symbols
		}
		c.record(&sym)
		c.record(&body.data)
	}
	data := make([]byte, headerSize, headerSize+binary.MaxVarintLen64+len(c.data))
	data = append(binary.AppendUvarint(data, uint64(len(c.symbols))), c.data...)
	binary.LittleEndian.PutUint64(data[copy(data, binaryMagic):], binaryVersion())
	binary.LittleEndian.PutUint64(data[headerSize-8:], checksum(data[headerSize:]))
	return data
}

// fullPath returns the name under which a debugger finds a file from any directory.
func (d *Debug) fullPath(name string) string {
	if d == nil || strings.HasPrefix(name, "<") {
		return name
	}
	mapped := d.MapPath
	if mapped == nil {
		mapped = func(name string) string { return name }
	}
	if name = mapped(name); path.IsAbs(name) {
		return name
	}
	return path.Join(mapped(d.Directory), name)
}

// An Image is a decoded module whose bodies are yet to be loaded. Each symbol
// that has one has an empty Body.
type Image struct {
	*Module
	bodies [][]byte
	shift  Pos
}

// Decode reads the binary form, and keeps referring to data. The module's
// positions are added to files, which several modules may share.
func Decode(data []byte, files *source.Table) (image *Image, err error) {
	switch {
	case len(data) < headerSize || !bytes.HasPrefix(data, []byte(binaryMagic)):
		return nil, ErrDamaged
	case binary.LittleEndian.Uint64(data[len(binaryMagic):]) != binaryVersion():
		return nil, ErrVersion
	case binary.LittleEndian.Uint64(data[headerSize-8:]) != checksum(data[headerSize:]):
		return nil, ErrDamaged
	}
	c := &coder{data: data[headerSize:], files: files, inMacro: map[Pos]Pos{}}
	storage := make([]Symbol, c.length(0))
	for i := range storage {
		c.symbols = append(c.symbols, &storage[i])
	}
	var outlines []source.Outline
	var fits bool
	c.record(&outlines)
	if c.shift, fits = files.Adopt(outlines); !fits {
		return nil, errors.New("the sources total more than 2 GiB")
	}
	var start preamble
	c.record(&start)
	image = &Image{Module: NewModule(start.Name), bodies: make([][]byte, len(storage)), shift: c.shift}
	image.Files, image.Assembly, image.Debug = files, start.Assembly, start.Debug
	pending := new(Func)
	for i, sym := range c.symbols {
		c.record(sym)
		if c.record(&image.bodies[i]); len(image.bodies[i]) > 0 {
			sym.Body = pending
		}
		image.Add(sym)
	}
	return image, nil
}

// Load fills f with the body of the image's symbol number index. Where that
// refers to symbol number n, f gets symbols[n]. Several goroutines may load at once.
func (image *Image) Load(index int, symbols []*Symbol, f *Func) {
	f.Reset(nil, nil)
	c := coder{data: image.bodies[index], symbols: symbols, shift: image.shift}
	c.function(f)
}

func checksum(data []byte) uint64 {
	sum := fnv.New64a()
	_, _ = sum.Write(data) // a hash never fails
	return sum.Sum64()
}

func binaryVersion() uint64 {
	sum := fnv.New64a()
	_, _ = fmt.Fprint(sum, binaryRevision, opTable[:NumOps], scalarNames, arithmeticFlagNames, callFlagNames, attrNames, traitNames)
	seen := map[reflect.Type]bool{}
	for _, stored := range append(detailKinds(), source.Outline{}, preamble{}, inst{}, block{}, Edge{}) {
		hashLayout(sum, reflect.TypeOf(stored), seen)
	}
	return sum.Sum64()
}

func hashLayout(sum hash.Hash, t reflect.Type, seen map[reflect.Type]bool) {
	_, _ = fmt.Fprint(sum, t, t.Kind())
	if seen[t] {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		hashLayout(sum, t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			_, _ = fmt.Fprint(sum, field.Name)
			hashLayout(sum, field.Type, seen)
		}
	}
}
