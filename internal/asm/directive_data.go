// Directives that emit data or padding.

package asm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

func (p *parser) dataDirective(name string) bool {
	switch name {
	case ".byte", ".dc.b":
		p.forEachItem(p.integer, 1)
	case ".short", ".value", ".word", ".hword", ".2byte", ".dc.w":
		p.forEachItem(p.integer, 2)
	case ".long", ".int", ".4byte", ".dc.l":
		p.forEachItem(p.integer, 4)
	case ".quad", ".8byte", ".dc.a":
		p.forEachItem(p.integer, 8)
	case ".octa":
		p.forEachItem(p.bigInteger, 16)
	case ".float", ".single":
		p.forEachItem(p.real, 4)
	case ".double":
		p.forEachItem(p.real, 8)
	case ".ascii":
		p.forEachItem(p.characters, 0)
	case ".asciz", ".string", ".string8":
		p.forEachItem(p.characters, 1)
	case ".string16":
		p.forEachItem(p.characters, 2)
	case ".string32":
		p.forEachItem(p.characters, 4)
	case ".uleb128":
		p.forEachItem(func(int) { p.leb(fragmentULEB) }, 0)
	case ".sleb128":
		p.forEachItem(func(int) { p.leb(fragmentSLEB) }, 0)
	case ".zero", ".skip", ".space":
		p.space(p.expression(), p.optionalFill())
	case ".org":
		p.addComputed(fragmentOrg, p.expression(), p.optionalFill())
	case ".fill":
		p.fillDirective()
	case ".nops":
		p.current.data = p.target.AppendNops(p.current.data, int(p.numberIn("the size", 0, math.MaxUint16)))
	case ".align", ".balign":
		p.alignDirective(p.byteAlignment())
	case ".p2align":
		p.alignDirective(uint8(p.numberIn("the power of two", 0, maxAlignLog2)))
	case ".incbin":
		p.incbin()
	default:
		return false
	}
	return true
}

// forEachItem reads a list, which may be empty, of items of the given size.
func (p *parser) forEachItem(read func(size int), size int) {
	for more := !p.AtEnd(); more; more = p.Accept(',') {
		read(size)
	}
}

func (p *parser) emit(data []byte) {
	if len(p.current.data)+len(data) > maxSectionBytes {
		p.Failf("section '%s' holds more than %d bytes of data", p.current.Name, maxSectionBytes)
		return
	}
	p.current.data = append(p.current.data, data...)
}

func (p *parser) emitInt(size int, value uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	p.emit(word[:size])
}

func (p *parser) integer(size int) {
	x := p.expression()
	field := Field{Size: uint8(size), Modifier: x.Modifier}
	if !x.isConstant() {
		p.addReference(field, x)
		x.Addend = 0
	} else if !field.fits(x.Addend) {
		p.warnf("the value %#x is truncated to %d bits", x.Addend, 8*size)
	}
	p.emitInt(size, uint64(x.Addend))
}

func (p *parser) bigInteger(size int) {
	start := p.rest
	value, ok := new(big.Int).SetString(p.until(","), 0)
	if !ok {
		p.rest = start
		value = big.NewInt(p.Number())
	}
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*size))
	data := value.Mod(value, modulus).FillBytes(make([]byte, size))
	slices.Reverse(data)
	p.emit(data)
}

func (p *parser) real(size int) {
	text := strings.ToLower(p.until(","))
	digits := text
	if len(text) > 2 && text[0] == '0' && strings.Contains("dfr", text[1:2]) {
		digits = text[2:] // an old way to mark a real number
	}
	value, err := strconv.ParseFloat(digits, 8*size)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		p.Failf("'%s' is not a floating-point number", text)
	}
	if size == 4 {
		p.emitInt(size, uint64(math.Float32bits(float32(value))))
	} else {
		p.emitInt(size, math.Float64bits(value))
	}
}

// characters reads adjacent strings, and emits each character and a final
// zero in size bytes. Size 0 means bytes without the zero.
func (p *parser) characters(size int) {
	for more := true; more; more = p.Peek() == '"' {
		text := []byte(p.stringConstant())
		if size <= 1 {
			p.emit(text)
			continue
		}
		for _, c := range text {
			p.emitInt(size, uint64(c))
		}
	}
	p.emitInt(size, 0)
}

func (p *parser) leb(kind fragmentKind) {
	x := p.expression()
	if !x.isConstant() {
		p.addComputed(kind, x, 0)
		return
	}
	f := fragment{kind: kind}
	p.current.data = f.appendLEB(p.current.data, x.Addend)
}

func (p *parser) optionalFill() byte {
	if !p.Accept(',') {
		return 0
	}
	return byte(p.Number())
}

func (p *parser) space(size Expr, fill byte) {
	switch {
	case !size.isConstant():
		p.addComputed(fragmentSpace, size, fill)
	case size.Addend < 0:
		p.Failf("the size is negative")
	default:
		p.fill(size.Addend, fill)
	}
}

// fillDirective reads ".fill count, size, value". Only the low four bytes of
// the value are used.
func (p *parser) fillDirective() {
	count, size := p.expression(), int64(1)
	var item [8]byte
	if p.Accept(',') {
		size = p.numberIn("the size", 0, 8)
	}
	if p.Accept(',') {
		binary.LittleEndian.PutUint32(item[:], uint32(p.Number()))
	}
	switch {
	case count.isConstant() && (count.Addend < 0 || count.Addend > maxSectionSize):
		p.Failf("the count is negative or too large")
	case bytes.Count(item[:size], item[:1]) == int(size):
		p.space(p.combine(opMultiply, count, Expr{Addend: size}), item[0])
	case !count.isConstant():
		p.Failf("the count must be a number that is known at this point")
	case p.spend(int(min(count.Addend*size, maxExpansion))):
		p.emit(bytes.Repeat(item[:size], int(count.Addend)))
	}
}

// byteAlignment reads an alignment in bytes and returns its logarithm.
func (p *parser) byteAlignment() uint8 {
	align := p.numberIn("the alignment", 0, 1<<maxAlignLog2)
	if align&(align-1) != 0 {
		p.Failf("the alignment %d is not a power of two", align)
	}
	return log2(align)
}

// alignDirective reads ", fill, greatest skip", where either may be absent.
func (p *parser) alignDirective(log2 uint8) {
	nops, fill, maxSkip := p.current.isCode(), byte(0), int64(0)
	if p.Accept(',') && p.Peek() != ',' && !p.AtEnd() {
		fill = byte(p.Number())
		nops = nops && bytes.Equal(p.target.AppendNops(nil, 1), []byte{fill})
	}
	if p.Accept(',') {
		maxSkip = p.numberIn("the greatest skip", 0, math.MaxInt32)
	}
	p.align(log2, maxSkip, nops, fill)
}

// incbin reads `"file", skip, count`.
func (p *parser) incbin() {
	data, _ := p.readFile(p.stringConstant())
	if p.Accept(',') {
		data = data[p.numberIn("the number of bytes to skip", 0, int64(len(data))):]
	}
	if p.Accept(',') {
		data = data[:p.numberIn("the number of bytes", 0, int64(len(data)))]
	}
	p.emit(data)
}
