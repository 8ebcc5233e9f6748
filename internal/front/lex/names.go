// The table of identifiers.
//
// Each distinct word is hashed once per occurrence and from then on is a small
// integer. Its entry holds all that the front end wants to know about it, so
// neither macros nor scopes need a table of their own.

package lex

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// An Ident names an interned word. Zero means none.
type Ident uint32

// An Entry is what is known about a word.
type Entry struct {
	// These belong to semantic analysis, which keeps the innermost
	// declaration of each name space here. They start as zero.
	Ordinary, Tag, Label, Aux uint32

	Macro   uint32 // belongs to the preprocessor; zero if the word is no macro
	Keyword Kind   // Identifier if the word is no keyword

	offset, length uint32 // in Names.text
}

const entryChunk = 512

// Names interns the words of one translation unit.
type Names struct {
	// Open addressing, at most half full. A slot has an Ident in the bits that
	// can index slots, and the word's hash in the others.
	slots   []uint32
	entries []*[entryChunk]Entry
	count   uint32
	text    []byte // only ever appended to, so strings may share it
}

// NewNames returns a table that knows the keywords of a dialect.
func NewNames(opts Options) *Names {
	n := &Names{slots: make([]uint32, 16<<10), text: make([]byte, 0, 64<<10)}
	n.add("") // Ident zero
	for i := range keywords {
		if k := &keywords[i]; opts.has(k.when) {
			n.Entry(n.Intern(k.name)).Keyword = k.kind
		}
	}
	return n
}

// Len returns one more than the greatest Ident.
func (n *Names) Len() int { return int(n.count) }

// Entry returns the entry of id. It never moves.
func (n *Names) Entry(id Ident) *Entry { return &n.entries[id/entryChunk][id%entryChunk] }

// Name returns the spelling of id, without allocating.
func (n *Names) Name(id Ident) string {
	e := n.Entry(id)
	return view(n.text[e.offset : e.offset+e.length])
}

// view returns text, which must never change, as a string.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Intern returns the Ident of name, adding it if it is new.
func (n *Names) Intern(name string) Ident { return n.intern(name, hashName(name)) }

// hashName agrees with scanWord on a plain word.
func hashName(name string) uint32 {
	var buf [64]byte
	padded := append(append(buf[:0], name...), make([]byte, 8)...)
	length, hash := scanWord(padded)
	for _, c := range []byte(name[length:]) { // from the first unusual character on
		hash = hash*31 + uint32(c)
	}
	return hash
}

func (n *Names) intern(name string, hash uint32) Ident {
	mask := uint32(len(n.slots) - 1)
	i := hash & mask
	for ; n.slots[i] != 0; i = (i + 1) & mask {
		if id := n.slots[i] ^ hash&^mask; id <= mask && n.Name(Ident(id)) == name {
			return Ident(id)
		}
	}
	id := n.add(name)
	n.slots[i] = hash&^mask | uint32(id)
	if n.count > mask/2 {
		n.grow()
	}
	return id
}

// scanWord measures and hashes the letters, digits and underscores that start
// text. It takes eight bytes at a time, so most words cost one branch rather
// than one for each byte. Eight bytes must follow the word.
func scanWord(text []byte) (length int, hash uint32) {
	const (
		each       = 0x0101010101010101
		tops       = 0x80 * each
		multiplier = 0x9e3779b97f4a7c15
	)
	for sum := uint64(0); ; length += 8 {
		chunk := binary.LittleEndian.Uint64(text[length:])
		// Adding 0x80-c to a seven-bit byte sets its top bit if it is at least c.
		ascii := chunk &^ tops
		lower := ascii | 0x20*each
		letters := (lower + (0x80-'a')*each) &^ (lower + (0x7f-'z')*each)
		digits := (ascii + (0x80-'0')*each) &^ (ascii + (0x7f-'9')*each)
		notUnderscores := (ascii ^ '_'*each) + 0x7f*each
		if stops := (notUnderscores&^(letters|digits) | chunk) & tops; stops != 0 {
			inWord := (stops&-stops)>>7 - 1
			high, low := bits.Mul64(sum^chunk&inWord, multiplier)
			return length + bits.TrailingZeros64(stops)/8, uint32(high ^ low>>32)
		}
		sum = bits.RotateLeft64((sum^chunk)*multiplier, 29)
	}
}

func (n *Names) add(name string) Ident {
	if n.count%entryChunk == 0 {
		n.entries = append(n.entries, new([entryChunk]Entry))
	}
	id := Ident(n.count)
	n.count++
	if len(n.text)+len(name) > cap(n.text) {
		n.text = append(make([]byte, 0, 4*cap(n.text)+len(name)), n.text...)
	}
	*n.Entry(id) = Entry{Keyword: Identifier, offset: uint32(len(n.text)), length: uint32(len(name))}
	n.text = append(n.text, name...)
	return id
}

func (n *Names) grow() {
	n.slots = make([]uint32, 4*len(n.slots))
	mask := uint32(len(n.slots) - 1)
	for id := uint32(1); id < n.count; id++ {
		hash := hashName(n.Name(Ident(id)))
		i := hash & mask
		for n.slots[i] != 0 {
			i = (i + 1) & mask
		}
		n.slots[i] = hash&^mask | id
	}
}
