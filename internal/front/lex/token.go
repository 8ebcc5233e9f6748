// Package lex turns the text of C into tokens, and literals into values.
//
// A token is twelve bytes without pointers. It does not hold its spelling: a
// word has the handle of its interned entry, a literal the position of its text.
package lex

import "lucc/internal/source"

// A Token is one preprocessing token. It has four fields so that Go keeps it in registers.
type Token struct {
	Kind  Kind
	Flags Flags
	Pos   source.Pos
	// Val is the Ident of a word. For a Number, Char, String or Other it is
	// the position in a file of the spelling.
	Val uint32
}

// Flags describe a token's surroundings.
type Flags uint8

// The flags.
const (
	SpaceBefore Flags = 1 << iota
	LineStart         // first on its line
	NoExpand          // names a macro that was disabled when the name was read
	Digraph           // a punctuator in its alternative spelling
)

// Ident returns the identifier of a token whose kind IsWord.
func (t Token) Ident() Ident { return Ident(t.Val) }
