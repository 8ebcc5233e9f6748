// The spelling of names and strings in assembly source, and the directives
// that are rare enough to be emitted as source.

package asm

import (
	"fmt"
	"strconv"

	"lucc/internal/source"
)

// temporaryPrefix starts the names that stay out of the symbol table.
const temporaryPrefix = ".L"

// appendName appends the spelling of a symbol, or of a label of a piece.
func (u *Unit) appendName(dst []byte, s Symbol, piece uint32) []byte {
	if s.isLabel() {
		return appendLabelName(dst, piece, uint32(s&^labelBit))
	}
	u.mu.Lock()
	name := u.names[s]
	u.mu.Unlock()
	return appendSymbolName(dst, name)
}

func (u *Unit) appendExpr(dst []byte, x Expr, piece uint32) []byte {
	if x.Symbol == 0 {
		dst = append(dst, '0')
	} else {
		dst = u.appendName(dst, x.Symbol, piece)
	}
	if x.Modifier != 0 {
		dst = append(append(dst, '@'), u.target.Modifiers()[x.Modifier].Name...)
	}
	if x.Minus != 0 {
		dst = u.appendName(append(dst, '-'), x.Minus, piece)
	}
	if x.Addend > 0 {
		dst = append(dst, '+')
	}
	if x.Addend != 0 {
		dst = strconv.AppendInt(dst, x.Addend, 10)
	}
	return dst
}

func appendLabelName(dst []byte, piece, number uint32) []byte {
	dst = strconv.AppendUint(append(dst, temporaryPrefix...), uint64(piece), 10)
	return strconv.AppendUint(append(dst, '_'), uint64(number), 10)
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func startsName(c byte) bool    { return isLetter(c) || c == '_' || c == '.' || c >= 0x80 }
func continuesName(c byte) bool { return startsName(c) || isDigit(c) || c == '$' }

func isPlainName(name string) bool {
	if name == "" || name == "." || !startsName(name[0]) {
		return false
	}
	for i := range len(name) {
		if !continuesName(name[i]) {
			return false
		}
	}
	return true
}

// appendSymbolName appends name, quoted unless it is an identifier. Within a
// quoted name the only escapes are \" and \\. No assembler takes a newline
// there; it is written as \n so that it cannot start a statement.
func appendSymbolName(dst []byte, name string) []byte {
	if isPlainName(name) {
		return append(dst, name...)
	}
	dst = append(dst, '"')
	for i := range len(name) {
		switch c := name[i]; c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// appendString appends text as a string constant in printable ASCII.
func appendString[T string | []byte](dst []byte, text T) []byte {
	dst = append(dst, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == '\t':
			dst = append(dst, `\t`...)
		case c < ' ' || c > '~':
			dst = append(dst, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// SourceName records the name of the source file in the symbol table.
func (b *Buffer) SourceName(name string) {
	b.Splice(appendString([]byte(".file\t"), name), 0)
}

// LineFile gives a number to a source file for use in Line. File 0 is the
// main file, and its directory is the one that the compiler ran in. Other
// files need no directory.
func (b *Buffer) LineFile(number uint32, directory, name string) {
	text := fmt.Appendf(nil, ".file\t%d ", number)
	if directory != "" {
		text = append(appendString(text, directory), ' ')
	}
	b.Splice(appendString(text, name), 0)
}

// FramesForDebuggers sends call frames to .debug_frame, which is not loaded,
// instead of .eh_frame.
func (b *Buffer) FramesForDebuggers() { b.Splice([]byte(".cfi_sections .debug_frame"), 0) }

// Ident adds a string to the .comment section.
func (b *Buffer) Ident(text string) {
	b.Splice(appendString([]byte(".ident\t"), text), 0)
}

// Version gives s a versioned name, "name@VERSION" or "name@@VERSION".
func (b *Buffer) Version(s Symbol, versioned string, pos source.Pos) {
	text := append(b.AppendExpr([]byte(".symver\t"), Expr{Symbol: s}), ", "...)
	b.Splice(appendSymbolName(text, versioned), pos)
}

// WeakRef makes alias a reference to target, which is weak unless the unit
// also refers to it directly.
func (b *Buffer) WeakRef(alias, target Symbol) {
	text := append(b.AppendExpr([]byte(".weakref\t"), Expr{Symbol: alias}), ", "...)
	b.Splice(b.AppendExpr(text, Expr{Symbol: target}), 0)
}
