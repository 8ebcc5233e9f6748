package script

import (
	"fmt"
	"strings"
)

// A scanner splits a script into words, quoted strings and punctuation. After
// an error it yields only the empty token, which also marks the end.
type scanner struct {
	text        string
	offset      int
	punctuation string // differs between commands and version nodes
	token       string // with its quotes, if it has any
	err         error
}

const (
	commandPunctuation = "(){},;"
	versionPunctuation = "(){},;:"
	whitespace         = " \t\r\n\f\v"
)

func newScanner(text, punctuation string) *scanner {
	s := &scanner{text: strings.TrimPrefix(text, "\ufeff"), punctuation: punctuation}
	s.advance()
	return s
}

func (s *scanner) errorf(format string, args ...any) {
	if s.err == nil {
		line := 1 + strings.Count(s.text[:s.offset], "\n")
		s.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
	s.token, s.offset = "", len(s.text)
}

func (s *scanner) skipBlanks() {
	for {
		rest := strings.TrimLeft(s.text[s.offset:], whitespace)
		s.offset = len(s.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				s.errorf("unterminated comment")
				return
			}
			s.offset += end + 4
		case strings.HasPrefix(rest, "#"):
			comment, _, _ := strings.Cut(rest, "\n")
			s.offset += len(comment)
		default:
			return
		}
	}
}

// advance moves to the next token and returns the one that it leaves.
func (s *scanner) advance() string {
	previous := s.token
	s.skipBlanks()
	rest := s.text[s.offset:]
	length := 0
	switch {
	case rest == "":
	case rest[0] == '"':
		length = strings.IndexByte(rest[1:], '"') + 2
		if length == 1 {
			s.errorf("unterminated string")
			return previous
		}
	default:
		length = max(s.wordLength(rest), 1)
	}
	s.token = rest[:length]
	s.offset += length
	return previous
}

func (s *scanner) wordLength(text string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "::"): // part of a C++ name
			i++
		case text[i] <= ' ', strings.IndexByte(s.punctuation, text[i]) >= 0, strings.HasPrefix(text[i:], "/*"):
			return i
		}
	}
	return len(text)
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.advance()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.unexpected("'" + token + "'")
	}
}

func (s *scanner) unexpected(wanted string) {
	if s.token == "" {
		s.errorf("expected %s at the end of the file", wanted)
	} else {
		s.errorf("expected %s, found %.40q", wanted, s.token)
	}
}

// until reports whether a list goes on, and otherwise consumes its closer.
func (s *scanner) until(closer string) bool {
	if s.token != "" && s.token != closer {
		return true
	}
	s.expect(closer)
	return false
}

// name consumes a word or a string.
func (s *scanner) name() string {
	if s.token == "" || len(s.token) == 1 && strings.Contains(s.punctuation, s.token) {
		s.unexpected("a name")
	}
	return strings.Trim(s.advance(), `"`)
}
