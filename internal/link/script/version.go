// Version scripts and dynamic lists, which share one grammar.

package script

import (
	"path"
	"strings"
)

// A Version is one node of a version script.
type Version struct {
	Name     string // empty for the anonymous node
	Parents  []string
	Patterns []Pattern
}

// A Pattern selects symbols by name.
type Pattern struct {
	Text      string
	Glob      bool
	Local     bool
	Demangled bool // it stood in extern "C++"
}

// NewPattern returns the pattern for a name that may hold wildcards.
func NewPattern(text string) Pattern {
	return Pattern{Text: strings.ReplaceAll(text, "[!", "[^"), Glob: strings.ContainsAny(text, "*?[")}
}

// Match reports whether the pattern selects a name.
func (p Pattern) Match(name string) bool {
	if !p.Glob {
		return name == p.Text
	}
	matched, _ := path.Match(p.Text, name) // a malformed pattern matches nothing
	return matched
}

// ParseVersions parses a version script or a dynamic list.
func ParseVersions(text string) ([]Version, error) {
	s := newScanner(text, versionPunctuation)
	versions := s.versions("")
	return versions, s.err
}

func (s *scanner) versions(closer string) []Version {
	var versions []Version
	for s.token != closer && s.token != "" {
		var v Version
		if s.token != "{" {
			v.Name = s.name()
		}
		s.expect("{")
		v.Patterns = s.patterns()
		for s.until(";") {
			v.Parents = append(v.Parents, s.name())
		}
		versions = append(versions, v)
	}
	return versions
}

func (s *scanner) patterns() []Pattern {
	var patterns []Pattern
	local := false
	for s.until("}") {
		word := s.token
		pattern := s.pattern(local)
		switch {
		case (word == "global" || word == "local") && s.accept(":"):
			local = word == "local"
			continue
		case word == "extern" && strings.HasPrefix(s.token, `"`):
			patterns = append(patterns, s.externBlock(local)...)
		default:
			patterns = append(patterns, pattern)
		}
		s.endPattern()
	}
	return patterns
}

func (s *scanner) externBlock(local bool) []Pattern {
	language := s.name()
	if language != "C" && language != "C++" {
		s.errorf("unknown language %q", language)
	}
	s.expect("{")
	var patterns []Pattern
	for s.until("}") {
		pattern := s.pattern(local)
		pattern.Demangled = language == "C++"
		patterns = append(patterns, pattern)
		s.endPattern()
	}
	return patterns
}

func (s *scanner) pattern(local bool) Pattern {
	if strings.HasPrefix(s.token, `"`) {
		return Pattern{Text: s.name(), Local: local}
	}
	pattern := NewPattern(s.name())
	pattern.Local = local
	return pattern
}

func (s *scanner) endPattern() {
	if s.token != "}" {
		s.expect(";")
	}
}
