// Profiles, which say where the time goes: callgrind's files, and the text of perf report.

package explain

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Profile holds the cost of each function itself, and of its lines if they are known.
type Profile struct {
	total     float64
	functions map[string]float64
	lines     map[Place]float64 // by the file's base name, since the profile has other paths
	hasLines  map[string]bool   // by function
}

// ParseProfile reads a file of callgrind's, or what "perf report --stdio" prints.
func ParseProfile(text string) (*Profile, error) {
	p := &Profile{functions: map[string]float64{}, lines: map[Place]float64{}, hasLines: map[string]bool{}}
	if strings.HasPrefix(text, "events:") || strings.Contains(text, "\nevents:") {
		p.readCallgrind(text)
	} else {
		p.readPerf(text)
	}
	if len(p.functions) == 0 || p.total == 0 {
		return nil, errors.New("found no samples; expected perf.data, the output of 'perf report --stdio', or a file of callgrind's")
	}
	return p, nil
}

// readPerf reads lines such as "12.50%  prog  prog  [.] name". Of two percentages the second is the function's own.
func (p *Profile) readPerf(text string) {
	p.total = 100
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		at, percent := slices.Index(fields, "[.]"), 0.0
		for _, field := range fields[:max(at, 0)] {
			if x, err := strconv.ParseFloat(strings.TrimSuffix(field, "%"), 64); err == nil && strings.HasSuffix(field, "%") {
				percent = x
			}
		}
		if percent > 0 && percent <= 100 && at+1 < len(fields) {
			p.functions[plainName(fields[at+1])] += percent
		}
	}
}

// plainName drops what gcc adds to the name of a clone, and callgrind to that of a recursive call.
func plainName(name string) string {
	if i := strings.IndexAny(name, ".'"); i > 0 {
		return name[:i]
	}
	return name
}

func (p *Profile) readCallgrind(text string) {
	files, functions := map[string]string{}, map[string]string{}
	var function, home string
	var place Place
	positions, isCallCost := []string{"line"}, false
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		fields := strings.Fields(line)
		switch {
		case len(fields) == 0:
		case fields[0] == "positions:":
			positions = fields[1:]
		case key == "fl":
			home = filepath.Base(expandName(files, value))
			place.File = home
		case key == "fi" || key == "fe":
			place.File = filepath.Base(expandName(files, value))
		case key == "fn":
			function, place.File = plainName(expandName(functions, value)), home
		case key == "cfi" || key == "cfl":
			expandName(files, value)
		case key == "cfn":
			expandName(functions, value)
		case key == "calls":
			isCallCost = true
		case strings.Contains("0123456789+-*", fields[0][:1]) && len(fields) > len(positions):
			if i := slices.Index(positions, "line"); i >= 0 {
				place.Line = nextPosition(place.Line, fields[i])
			}
			if cost, _ := strconv.ParseUint(fields[len(positions)], 10, 64); !isCallCost {
				p.total += float64(cost)
				p.functions[function] += float64(cost)
				p.lines[place] += float64(cost)
				p.hasLines[function] = p.hasLines[function] || place.Line > 0
			}
			isCallCost = false
		}
	}
}

// expandName undoes callgrind's compression, in which "(3) name" defines what "(3)" stands for.
func expandName(names map[string]string, value string) string {
	id, name, isCompressed := strings.Cut(value, ")")
	if !isCompressed || !strings.HasPrefix(id, "(") {
		return value
	}
	names[id] = cmp.Or(strings.TrimSpace(name), names[id])
	return names[id]
}

func nextPosition(last int, field string) int {
	n, _ := strconv.Atoi(field)
	if field[0] == '+' || field[0] == '-' || field[0] == '*' {
		return last + n
	}
	return n
}

// share returns the part of the profile that a remark's line takes or, failing that, its function.
func (p *Profile) share(r *Remark) float64 {
	switch {
	case p == nil:
		return 0
	case p.hasLines[r.host] && r.Name != "vectorize": // which concerns the whole loop
		return p.lines[Place{File: filepath.Base(r.File), Line: r.Line}] / p.total
	}
	return p.functions[r.host] / p.total
}

// Rank puts the functions in the order of their cost.
func (report *Report) Rank(p *Profile) {
	slices.SortStableFunc(report.Functions, func(a, b *Function) int { return cmp.Compare(p.functions[b.Name], p.functions[a.Name]) })
}
