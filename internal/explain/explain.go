// Package explain tells what the optimizer did to a file, and what it could not do.
//
// A [Recorder] watches an ordinary compilation. The remarks are those that the
// passes gave to their gates, plus what a last look at the finished IR finds
// left over; the counts come from decoding the object.
package explain

import (
	"cmp"
	"slices"
	"strconv"
	"sync"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/inspect"
	"lucc/internal/source"
	"lucc/ir"
)

// A Report covers the functions of one or more files, apart from those of system headers.
type Report struct {
	Version   int         `json:"version"`
	Functions []*Function `json:"functions"`

	names []string
}

// Names yields the name of every function, also of those that were not wanted.
func (report *Report) Names(yield func(string) bool) { slices.Values(report.names)(yield) }

// NewReport returns an empty report.
func NewReport() *Report { return &Report{Version: 1} }

// A Function is what became of one function.
type Function struct {
	Name string `json:"name"`
	Place
	Level       string   `json:"level"`
	Unoptimized *Counts  `json:"unoptimized,omitzero"` // nil if it has no code at -O0
	Optimized   *Counts  `json:"optimized,omitzero"`   // nil if it has none at Level
	Outcome     string   `json:"outcome,omitzero"`     // a sentence about the whole of it
	Remarks     []Remark `json:"remarks"`              // in source order

	source []sourceLine // its own lines, and then any others that it was made from
	own    int
	page   []byte // what the HTML page shows of it, compressed
}

// MapPaths renames the files that the function and its remarks are in.
func (fn *Function) MapPaths(rename func(string) string) {
	fn.File = rename(fn.File)
	for i := range fn.Remarks {
		fn.Remarks[i].File = rename(fn.Remarks[i].File)
	}
	for i := range fn.source {
		fn.source[i].File = rename(fn.source[i].File)
	}
}

// A Place is a position in the source.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitzero"`
}

// Counts describe a function's machine code.
type Counts struct {
	Instructions  int `json:"instructions"`
	Calls         int `json:"calls"`
	Loops         int `json:"loops"`
	StackAccesses int `json:"stackAccesses"`
	Bytes         int `json:"bytes"`
}

// A Remark is a change that was made, or a missed one.
type Remark struct {
	Name     string `json:"name"`
	Function string `json:"function"`
	Place
	Text      string  `json:"text"`
	Missed    bool    `json:"missed,omitzero"`
	Advice    string  `json:"advice,omitzero"` // what would help, if the user can act
	Minor     bool    `json:"minor,omitzero"`  // mere housekeeping
	LoopDepth int     `json:"loopDepth,omitzero"`
	Share     float64 `json:"share,omitzero"` // of a profile, from 0 to 1

	pos    ir.Pos
	host   string // the function whose code holds it, after inlining
	isRule bool   // it has no sentence of its own
}

// A Recorder gathers what one compilation does.
type Recorder struct {
	// Steps says which functions to follow from pass to pass, for the page. It may be nil.
	Steps func(name string) bool
	// Brief leaves housekeeping out of the report.
	Brief bool

	module  *ir.Module
	traces  []trace // by symbol index
	remarks map[string][]compile.Remark
	lookers sync.Pool
}

// A trace is what was seen of one function.
type trace struct {
	isSeen, hasCode bool
	last            ir.Pos // the last position in its own file
	loops           int
	constant        string
	survivors       []survivor
	leftovers       []Remark
	history         *History
}

// A survivor is a call in the finished code, or an instruction within a loop there.
type survivor struct {
	pos    ir.Pos
	depth  int
	isCall bool
	host   string
}

// Watch makes the options report to r, and returns the function that takes the result.
func (r *Recorder) Watch(m *ir.Module, options *compile.Options) func(*compile.Result) error {
	r.module, r.traces, r.remarks = m, make([]trace, len(m.Symbols)), map[string][]compile.Remark{}
	r.lookers.New = func() any { return &looker{files: m.Files} }
	options.Remarks, options.Observers.Step = options.Level != compile.O0, func(step compile.Step) {
		r.observe(step, options.Level != compile.O0)
	}
	return func(result *compile.Result) error {
		for rest := result.Remarks; len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].Function == rest[0].Function {
				n++
			}
			r.remarks[rest[0].Function], rest = rest[:n], rest[n:]
		}
		return nil
	}
}

func (r *Recorder) observe(step compile.Step, isOptimizing bool) {
	f := step.Func
	if uint(f.Sym.Index) >= uint(len(r.traces)) {
		return
	}
	t := &r.traces[f.Sym.Index]
	switch step.Pass {
	case compile.FirstStep:
		t.isSeen, t.last = true, lastPosition(r.module.Files, f)
		if r.Steps != nil && r.Steps(f.Sym.Name) {
			t.history = new(History)
		}
	case compile.LastStep:
		l := r.lookers.Get().(*looker)
		l.look(f, t, isOptimizing && !f.Has(ir.NoOptimize))
		r.lookers.Put(l)
		t.hasCode, t.constant = true, returnedConstant(f)
	}
	if t.history != nil {
		t.history.Add(step)
	}
}

func lastPosition(files *source.Table, f *ir.Func) ir.Pos {
	last, file := files.Site(f.Sym.Pos), files.File(f.Sym.Pos)
	for v := range f.Values() {
		if pos := files.Site(f.Loc(v).Pos); pos > last && files.File(pos) == file {
			last = pos
		}
	}
	return last
}

func returnedConstant(f *ir.Func) string {
	if ret := f.First(ir.Entry); f.Op(ret) == ir.Ret && f.NumArgs(ret) == 1 && f.Type(f.Arg(ret, 0)).IsInt() {
		if c, ok := f.Const(f.Arg(ret, 0)); ok {
			return strconv.FormatInt(c, 10)
		}
	}
	return ""
}

// Counts returns the counts of each function in the object that the compilation made.
func (r *Recorder) Counts(object []byte) (map[string]*Counts, error) {
	functions, err := inspect.Count(object)
	counts := make(map[string]*Counts, len(functions))
	for _, fn := range functions {
		counts[fn.Name] = &Counts{fn.Instructions, len(fn.Calls), fn.Loops, fn.StackAccesses, fn.Bytes}
		if sym := r.module.Lookup(fn.Name); sym != nil && sym.Body != nil {
			counts[fn.Name].Loops = r.traces[sym.Index].loops // the IR also knows where tables of jumps lead
		}
	}
	return counts, err
}

// A Compilation is one file, compiled at -O0 and at the level that is to be explained.
type Compilation struct {
	*Recorder
	Unit                   *cc.Unit
	Level                  string
	Unoptimized, Optimized map[string]*Counts
	Assembly               []byte // with line numbers; needed only for the page
}

// Add appends the functions of a compilation for whose names isWanted holds.
func (report *Report) Add(c *Compilation, isWanted func(name string) bool) {
	files, survivors, assembly := c.module.Files, c.survivors(), splitAssembly(c.Assembly)
	for i, sym := range c.module.Symbols {
		t := &c.traces[i]
		if !t.isSeen || isInSystemFile(files, sym.Pos) {
			continue
		}
		if report.names = append(report.names, sym.Name); !isWanted(sym.Name) {
			continue
		}
		fn := &Function{
			Name: sym.Name, Place: placeOf(files, sym.Pos), Level: c.Level,
			Unoptimized: c.Unoptimized[sym.Name], Optimized: c.Optimized[sym.Name],
		}
		switch {
		case !t.hasCode:
			fn.Outcome = "needs no code of its own: its calls were inlined or removed"
		case t.constant != "":
			fn.Outcome = "only returns the constant " + t.constant
		}
		fn.Remarks = c.remarksOf(sym, t, survivors)
		fn.readSource(files, sym.Pos, t)
		if t.history != nil {
			fn.page = fn.pack(files, t.history, c.remarks[sym.Name], assembly[sym.Name])
		}
		report.Functions = append(report.Functions, fn)
	}
	report.addUnused(c, isWanted)
}

// addUnused appends the functions of the main file that never reach the optimizer.
func (report *Report) addUnused(c *Compilation, isWanted func(name string) bool) {
	seen := map[Place]bool{}
	for i, sym := range c.module.Symbols {
		if c.traces[i].isSeen || sym.Alias != nil {
			seen[placeOf(c.module.Files, sym.Pos)] = true
		}
	}
	for _, d := range c.Unit.Definitions() {
		if place := Place(d.Position); d.IsFunction && d.File == c.module.Name && !seen[place] && isWanted(d.Name) {
			report.Functions = append(report.Functions, &Function{Name: d.Name, Place: place, Level: c.Level, Outcome: "removed: nothing uses it"})
		}
	}
}

func isInSystemFile(files *source.Table, pos ir.Pos) bool {
	return files.File(pos) == nil || files.InSystemHeader(files.Site(pos))
}

func placeOf(files *source.Table, pos ir.Pos) Place { return Place(files.Location(pos)) }

// survivors returns the deepest copy of each.
func (r *Recorder) survivors() map[ir.Pos]survivor {
	all := map[ir.Pos]survivor{}
	for i := range r.traces {
		for _, s := range r.traces[i].survivors {
			old, found := all[s.pos]
			if s.isCall = s.isCall || old.isCall; found && old.depth >= s.depth {
				s.depth, s.host = old.depth, old.host
			}
			all[s.pos] = s
		}
	}
	return all
}

// remarksOf words a function's remarks. It drops repeats, and the misses that a later pass made good.
func (r *Recorder) remarksOf(sym *ir.Symbol, t *trace, survivors map[ir.Pos]survivor) (remarks []Remark) {
	type key struct {
		name, text string
		pos        ir.Pos
	}
	seen, files := map[key]bool{}, r.module.Files
	add := func(remark Remark) {
		k := key{remark.Name, remark.Text, remark.pos}
		if remark.Minor && r.Brief || seen[k] || isInSystemFile(files, remark.pos) {
			return
		}
		s := survivors[remark.pos]
		remark.Function, remark.Place = sym.Name, placeOf(files, remark.pos)
		remark.host, remark.LoopDepth = cmp.Or(s.host, sym.Name), s.depth
		remarks, seen[k] = append(remarks, remark), true
	}
	all := r.remarks[sym.Name]
	lastTry, rotated := map[key]int{}, map[ir.Pos]bool{} // the first only for what was once missed
	for i, raw := range all {
		k := key{name: raw.Name, pos: raw.Pos}
		if _, wasMissed := lastTry[k]; wasMissed || raw.Missed {
			lastTry[k] = i
		}
		if raw.Name == "rotate" {
			rotated[raw.Pos] = true
		}
	}
	for i, raw := range all {
		remark := word(raw)
		switch {
		case raw.Missed:
			// Of hoisting, the last look says more.
			if lastTry[key{name: raw.Name, pos: raw.Pos}] != i || raw.Name == "inline" && !survivors[raw.Pos].isCall || raw.Name == "hoist" {
				continue
			}
		case raw.Name == "delete-loop" && t.constant != "" && t.constant != "0":
			remark.Text = "loop removed, which leaves only the constant " + t.constant
		case decides(raw):
			// Passes copy tests and calls, and what holds for a copy may not for the original.
			if _, survives := survivors[raw.Pos]; survives || rotated[raw.Pos] {
				remark.Text, remark.Minor = "in a copy of this code: "+remark.Text, true
			}
		}
		add(remark)
	}
	for _, remark := range t.leftovers {
		add(remark)
	}
	slices.SortStableFunc(remarks, func(a, b Remark) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return remarks
}

type sourceLine struct {
	Place
	text string
}

// readSource takes the function's lines, down to its closing brace, and then those of its other remarks.
func (fn *Function) readSource(files *source.Table, first ir.Pos, t *trace) {
	const maxTrailingLines = 4
	file := files.File(first)
	for pos, trailing := files.Site(first), 0; int(pos-file.Base) < file.Size() && trailing <= maxTrailingLines; {
		text, start := file.Line(pos)
		fn.source = append(fn.source, sourceLine{lineOf(files, pos), string(text)})
		if pos = max(pos, start+ir.Pos(len(text))) + 1; pos > t.last {
			if trailing++; len(text) > 0 && (text[0] == '}' || len(fn.source) == 1 && text[len(text)-1] == '}') {
				break
			}
		}
	}
	fn.own = len(fn.source)
	lines := fn.lineIndex()
	for _, remark := range fn.Remarks {
		fn.include(files, remark.pos, lines)
	}
}

func lineOf(files *source.Table, pos ir.Pos) Place {
	place := placeOf(files, pos)
	place.Column = 0
	return place
}

func (fn *Function) lineIndex() map[Place]int {
	lines := make(map[Place]int, len(fn.source))
	for i, line := range fn.source {
		lines[line.Place] = i
	}
	return lines
}

// include returns the index in the function's source of the line that holds pos, which it adds if need be.
func (fn *Function) include(files *source.Table, pos ir.Pos, lines map[Place]int) int {
	file := files.File(pos)
	if file == nil {
		return -1
	}
	place := lineOf(files, pos)
	if _, found := lines[place]; !found {
		text, _ := file.Line(files.Site(pos))
		lines[place], fn.source = len(fn.source), append(fn.source, sourceLine{place, string(text)})
	}
	return lines[place]
}
