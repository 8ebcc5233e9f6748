// Errors and warnings, and where they come from.

package asm

import (
	"fmt"
	"strings"

	"lucc/internal/source"
)

// An Origin is the place in some source that a message is about. It is zero
// for code that the compiler generated.
type Origin struct {
	File string     // the file, unless this is a splice
	Line int        // within the file or the splice
	Pos  source.Pos // what was given to Buffer.Splice
}

// An Error is an error or a warning.
type Error struct {
	Origin
	Message string
}

func (e Error) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// An ErrorList holds every error of an assembly.
type ErrorList []Error

func (list ErrorList) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// maxErrors is the number of errors after which reading stops.
const maxErrors = 100

// An originID is an index into assembly.origins.
type originID uint32

// originID remembers the current statement, for an error found later.
func (a *assembly) originID() originID {
	if a.origin == (Origin{}) {
		return 0
	}
	if a.origins[len(a.origins)-1] != a.origin {
		a.origins = append(a.origins, a.origin)
	}
	return originID(len(a.origins) - 1)
}

// errorf reports an error in the current statement.
func (a *assembly) errorf(format string, args ...any) {
	if len(a.errors) < maxErrors {
		a.errors = append(a.errors, Error{a.origin, fmt.Sprintf(format, args...)})
	}
}

// errorAt reports an error in an earlier statement.
func (a *assembly) errorAt(origin originID, format string, args ...any) {
	a.origin = a.origins[origin]
	a.errorf(format, args...)
}

func (a *assembly) warnf(format string, args ...any) {
	if len(a.warnings) < maxErrors {
		a.warnings = append(a.warnings, Error{a.origin, fmt.Sprintf(format, args...)})
	}
}
