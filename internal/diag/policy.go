// Which warnings are on, and which are errors: by option, and by pragma.

package diag

import (
	"sort"

	"lucc/internal/source"
)

// A Level is what becomes of a warning.
type Level uint8

// The levels.
const (
	unset Level = iota
	Ignore
	Warn
	Error
)

// A choice is a switch that may have been left alone.
type choice int8

func choose(yes bool) choice {
	if yes {
		return 1
	}
	return -1
}

// A Policy is the effect of the warning options. The zero value has gcc's defaults.
type Policy struct {
	Silent         bool // -w
	AllErrors      bool // -Werror
	PedanticErrors bool // -pedantic-errors
	SystemHeaders  bool // -Wsystem-headers
	MaxErrors      int  // zero for no limit

	// As in gcc, naming a warning beats naming its group, whatever the order.
	named, grouped, isError [numWarnings]choice
}

// Enable applies -Wname or -Wno-name, and reports whether name is known.
func (p *Policy) Enable(name string, on bool) bool {
	return eachWarning(name, func(w Warning) {
		if w.String() == name {
			p.named[w] = choose(on)
		} else {
			p.grouped[w] = choose(on)
		}
	})
}

// MakeError applies -Werror=name or -Wno-error=name, and reports whether name is known.
func (p *Policy) MakeError(name string, isError bool) bool {
	if isError {
		p.Enable(name, true)
	}
	return eachWarning(name, func(w Warning) { p.isError[w] = choose(isError) })
}

// eachWarning visits the warning or the group called name, and reports whether there is one.
func eachWarning(name string, visit func(Warning)) (found bool) {
	for w := Unnamed + 1; w < numWarnings; w++ {
		if w.belongsTo(name) {
			visit(w)
			found = true
		}
	}
	return found
}

func (w Warning) belongsTo(name string) bool {
	switch name {
	case "all":
		return warnings[w].group == byAll || w.belongsTo("implicit")
	case "extra":
		return warnings[w].group == byExtra
	case "implicit":
		return w == ImplicitInt || w == ImplicitFunctionDeclaration
	}
	parent := w.parent()
	return w.String() == name || parent != Unnamed && warnings[parent].group == warnings[w].group && parent.belongsTo(name)
}

func (p *Policy) enabled(w Warning) bool {
	switch {
	case p.named[w] != 0:
		return p.named[w] > 0
	case p.grouped[w] != 0:
		return p.grouped[w] > 0 && (w.parent() == Unnamed || p.enabled(w.parent()))
	}
	return warnings[w].group == byDefault
}

func (p *Policy) level(w Warning, breach bool) Level {
	switch {
	case !p.enabled(w):
		return Ignore
	case p.isError[w] > 0, p.isError[w] == 0 && (p.AllErrors && w != RemovedCheck || breach && p.PedanticErrors):
		return Error
	}
	return Warn
}

// A pragmaHistory is the effect of #pragma GCC diagnostic along the text. It
// is kept by position because some warnings are found long after their place.
type pragmaHistory struct {
	states      []pragmaState
	stack       []pragmaState
	everEnabled [numWarnings]bool
}

type pragmaState struct {
	from   source.Pos
	levels [numWarnings]Level
}

func (h *pragmaHistory) current() pragmaState {
	if len(h.states) == 0 {
		return pragmaState{}
	}
	return h.states[len(h.states)-1]
}

// change puts state in force from pos on, in place of any that was to start later.
func (h *pragmaHistory) change(files *source.Table, pos source.Pos, state pragmaState) {
	if state.levels == h.current().levels {
		return
	}
	for len(h.states) > 0 && files.Compare(h.current().from, pos) > 0 {
		h.states = h.states[:len(h.states)-1]
	}
	state.from = pos
	h.states = append(h.states, state)
}

func (h *pragmaHistory) levelAt(files *source.Table, w Warning, pos source.Pos) Level {
	next := sort.Search(len(h.states), func(i int) bool { return files.Compare(h.states[i].from, pos) > 0 })
	if next == 0 {
		return unset
	}
	return h.states[next-1].levels[w]
}

// SetLevel applies #pragma GCC diagnostic to the warning or group called name, from pos on.
func (s *Sink) SetLevel(pos source.Pos, name string, level Level) {
	state := s.pragmas.current()
	eachWarning(name, func(w Warning) {
		state.levels[w] = level
		s.pragmas.everEnabled[w] = s.pragmas.everEnabled[w] || level != Ignore
	})
	s.pragmas.change(s.Files, pos, state)
}

// PushLevels saves the levels that pragmas have set.
func (s *Sink) PushLevels() { s.pragmas.stack = append(s.pragmas.stack, s.pragmas.current()) }

// PopLevels restores the levels last saved, or the command line's, from pos on.
func (s *Sink) PopLevels(pos source.Pos) {
	var state pragmaState
	if n := len(s.pragmas.stack); n > 0 {
		state, s.pragmas.stack = s.pragmas.stack[n-1], s.pragmas.stack[:n-1]
	}
	s.pragmas.change(s.Files, pos, state)
}

// AllowImplicit is for C89, where implicit int and implicit declarations draw a warning only under -Wall.
func (p *Policy) AllowImplicit() { p.Enable("implicit", false) }

// IsOn reports whether the warning or the whole group called name is on, and whether name is known.
func (p *Policy) IsOn(name string) (on, known bool) {
	on = true
	known = eachWarning(name, func(w Warning) { on = on && p.enabled(w) })
	return on && known, known
}

// WarningNames yields the name of every warning.
func WarningNames(yield func(string) bool) {
	for w := Unnamed + 1; w < numWarnings && yield(w.String()); {
		w++
	}
}
