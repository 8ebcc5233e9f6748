// Package diag holds errors, warnings and remarks as data, and renders them.
//
// Phases report to a Sink, which applies the user's warning options and keeps
// what remains. Nothing is printed until the driver asks.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"lucc/internal/source"
)

// A Severity says how bad a diagnostic is.
type Severity uint8

// The severities.
const (
	SeverityNote Severity = iota
	SeverityWarning
	SeverityError
	SeverityFatal // an error after which nothing more is reported
)

// String returns the label that gcc prints.
func (s Severity) String() string {
	return [...]string{"note", "warning", "error", "fatal error"}[s]
}

// A Diagnostic is one message. Its methods add detail and return it again.
// They accept nil, which stands for a message that was suppressed.
type Diagnostic struct {
	Severity Severity
	Warning  Warning // the option that controls it, even if that made it an error
	Pos      source.Pos
	Message  string
	Ranges   []source.Range
	Fixes    []Fix
	Notes    []Note
}

// A Note points at something else that bears on a diagnostic.
type Note struct {
	Pos     source.Pos
	Message string
}

// A Fix proposes to replace Remove bytes at Pos with Insert.
type Fix struct {
	Pos    source.Pos
	Remove int
	Insert string
}

// Range underlines from the token at first to the token at last.
func (d *Diagnostic) Range(first, last source.Pos) *Diagnostic {
	if d != nil {
		d.Ranges = append(d.Ranges, source.Range{First: first, Last: last})
	}
	return d
}

// Fix proposes to replace remove bytes at pos with insert, unless that would edit a macro.
func (d *Diagnostic) Fix(pos source.Pos, remove int, insert string) *Diagnostic {
	if d != nil && pos != 0 && !pos.InMacro() {
		d.Fixes = append(d.Fixes, Fix{pos, remove, insert})
	}
	return d
}

// Notef adds a note.
func (d *Diagnostic) Notef(pos source.Pos, format string, args ...any) *Diagnostic {
	if d != nil {
		d.Notes = append(d.Notes, Note{pos, fmt.Sprintf(format, args...)})
	}
	return d
}

// A Sink collects the diagnostics of one translation unit. Several goroutines may report to it.
type Sink struct {
	Files *source.Table

	policy  Policy
	pragmas pragmaHistory

	mu     sync.Mutex
	list   []*Diagnostic
	errors int
	fatal  atomic.Bool // written under mu
}

// NewSink returns a sink for positions in files. The zero Policy has gcc's defaults.
func NewSink(files *source.Table, policy Policy) *Sink {
	return &Sink{Files: files, policy: policy}
}

// Errorf reports an error.
func (s *Sink) Errorf(pos source.Pos, format string, args ...any) *Diagnostic {
	return s.report(SeverityError, Unnamed, pos, format, args)
}

// Fatalf reports an error that ends the compilation: later reports are
// dropped, and the preprocessor soon returns end of file.
func (s *Sink) Fatalf(pos source.Pos, format string, args ...any) *Diagnostic {
	return s.report(SeverityFatal, Unnamed, pos, format, args)
}

// Notef reports a note that stands alone.
func (s *Sink) Notef(pos source.Pos, format string, args ...any) *Diagnostic {
	return s.report(SeverityNote, Unnamed, pos, format, args)
}

// Warnf reports a warning, unless it is off or pos is in a system header.
func (s *Sink) Warnf(w Warning, pos source.Pos, format string, args ...any) *Diagnostic {
	return s.warn(w, w == Pedantic, pos, format, args)
}

// Pedanticf is Warnf for a breach of the standard, which -pedantic-errors makes an error.
func (s *Sink) Pedanticf(w Warning, pos source.Pos, format string, args ...any) *Diagnostic {
	return s.warn(w, true, pos, format, args)
}

// Enabled reports whether w may be on somewhere. It is a cheap guard for a costly check.
func (s *Sink) Enabled(w Warning) bool {
	return !s.policy.Silent && (s.policy.enabled(w) || s.pragmas.everEnabled[w])
}

func (s *Sink) warn(w Warning, breach bool, pos source.Pos, format string, args []any) *Diagnostic {
	if !s.Enabled(w) || w != CPP && !s.policy.SystemHeaders && s.inSystemCode(w, pos) {
		return nil
	}
	level := s.pragmas.levelAt(s.Files, w, pos)
	if level == unset {
		level = s.policy.level(w, breach)
	}
	switch level {
	case Warn:
		return s.report(SeverityWarning, w, pos, format, args)
	case Error:
		return s.report(SeverityError, w, pos, format, args)
	}
	return nil
}

// inSystemCode reports whether the user can do nothing about a warning at pos.
func (s *Sink) inSystemCode(w Warning, pos source.Pos) bool {
	switch w {
	case ImplicitFunctionDeclaration, IntConversion, IncompatiblePointerTypes, DeprecatedDeclarations, UnusedResult:
		pos = s.Files.Site(pos) // misusing a system macro is the user's doing
	}
	return s.Files.InSystemHeader(pos)
}

func (s *Sink) report(severity Severity, w Warning, pos source.Pos, format string, args []any) *Diagnostic {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fatal.Load() {
		return nil
	}
	d := &Diagnostic{Severity: severity, Warning: w, Pos: pos, Message: fmt.Sprintf(format, args...)}
	s.list = append(s.list, d)
	if severity >= SeverityError {
		s.errors++
		s.fatal.Store(severity == SeverityFatal || s.errors == s.policy.MaxErrors)
	}
	return d
}

// Errors returns the number of errors so far.
func (s *Sink) Errors() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.errors
}

// Stopped reports whether there was a fatal error, or as many errors as the policy allows.
func (s *Sink) Stopped() bool { return s.fatal.Load() }

// SortFrom puts the diagnostics after the first n into source order, which
// makes their order independent of the threads that reported them.
func (s *Sink) SortFrom(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	slices.SortStableFunc(s.list[n:], func(a, b *Diagnostic) int {
		return cmp.Or(s.Files.Compare(a.Pos, b.Pos), cmp.Compare(a.Pos, b.Pos))
	})
}

// Diagnostics returns what was reported, in order.
func (s *Sink) Diagnostics() []*Diagnostic {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list
}
