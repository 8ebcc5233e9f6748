// The gate: every change that the optimizer makes asks here first.

package diag

import (
	"fmt"

	"lucc/internal/source"
)

// A Remark records a change that was made, or one that could not be.
type Remark struct {
	Name   string // of the transformation, such as "inline" or a rule's name
	Pos    source.Pos
	Missed bool
	Text   string // a plain sentence; may be empty
}

// A Gate counts, limits and records the changes to one function. Its zero
// value admits everything at the cost of one branch. It never affects the
// code unless it has a limit.
type Gate struct {
	Remarks []Remark
	Count   int // changes asked for, while recording or limited

	active, recording, limited bool
	limit                      int
}

// Record makes the gate keep remarks.
func (g *Gate) Record() { g.active, g.recording = true, true }

// Limit makes the gate refuse all changes after the first n, for bisection.
func (g *Gate) Limit(n int) { g.active, g.limited, g.limit = true, true, n }

// Recording reports whether remarks are kept, so that a pass can skip the work of wording one.
func (g *Gate) Recording() bool { return g.recording }

// Allow reports whether the named change may be made. The caller must then make it.
func (g *Gate) Allow(name string, pos source.Pos) bool { return !g.active || g.admit(name, pos) }

func (g *Gate) admit(name string, pos source.Pos) bool {
	g.Count++
	if g.limited && g.Count > g.limit {
		return false
	}
	if g.recording {
		g.Remarks = append(g.Remarks, Remark{Name: name, Pos: pos})
	}
	return true
}

// Describe words the change that was last allowed. Call it only while Recording.
func (g *Gate) Describe(format string, args ...any) {
	g.Remarks[len(g.Remarks)-1].Text = fmt.Sprintf(format, args...)
}

// Miss records why a change that the user could enable was not made. Call it only while Recording.
func (g *Gate) Miss(name string, pos source.Pos, format string, args ...any) {
	g.Remarks = append(g.Remarks, Remark{Name: name, Pos: pos, Missed: true, Text: fmt.Sprintf(format, args...)})
}
