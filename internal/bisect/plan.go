// How a search and the compilers of a build talk: through files in one directory.
//
// The search writes a plan; each compilation looks its source up there, and
// leaves a record. So the build's own command lines need not change.

package bisect

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"lucc/compile"
	"lucc/internal/explain"
	"lucc/internal/source"
	"lucc/ir"
)

const planVersion = 1

type plan struct {
	Version int
	Default Setting
	Files   map[string]Setting // by absolute path
}

func (p *plan) settingOf(path string) Setting {
	if setting, ok := p.Files[path]; ok {
		return setting
	}
	return p.Default
}

// A Setting says how to compile one source file.
type Setting struct {
	Flags     []string // to follow the build's own
	PlainFrom string   // the functions from this name on are compiled as at -O0
	Trace     string   // a function whose IR to record after each pass
}

// A record is what one compilation leaves.
type record struct {
	Source, Output string
	Functions      map[string]source.Location

	// The rest is about the traced function.
	Snapshots []snapshot
	Change    Change // its last
	ChangeAt  int    // the number of the remark for that
}

type snapshot struct {
	Remarks int
	Lines   []explain.Line // empty if they are as in the snapshot before
}

// A Change is one transformation.
type Change struct {
	Name, Sentence string
	Place          source.Location
}

func save(path string, value any) error {
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func load(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func planPath(dir string) string { return filepath.Join(dir, "plan") }

func (r *record) path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%016x.record", xxhash.Sum64String(r.Source+"\x00"+r.Output)))
}

// A Part is one compilation's part in a search.
type Part struct {
	Setting
	dir    string
	record record
}

// Join reads the plan in dir for the compilation of one source. Both paths are absolute.
func Join(dir, sourcePath, outputPath string) (*Part, error) {
	var p plan
	if err := load(planPath(dir), &p); err != nil {
		return nil, fmt.Errorf("cannot read the plan of 'lucc bisect': %w", err)
	}
	if p.Version != planVersion {
		return nil, fmt.Errorf("the build uses another version of lucc than 'lucc bisect' does")
	}
	return &Part{p.settingOf(sourcePath), dir, record{Source: sourcePath, Output: outputPath}}, nil
}

// Watch makes the options follow the plan, and returns the function that records the result.
func (p *Part) Watch(m *ir.Module, options *compile.Options) func(*compile.Result) error {
	if newLoader := options.NewLoader; p.PlainFrom != "" && newLoader != nil {
		options.NewLoader = func() func(*ir.Symbol, *ir.Func) {
			loader := newLoader()
			return func(sym *ir.Symbol, f *ir.Func) {
				if loader(sym, f); sym.Name >= p.PlainFrom {
					f.Traits |= ir.NoOptimize
				}
			}
		}
	}
	r := &p.record
	r.Functions = map[string]source.Location{}
	var mu sync.Mutex
	var history explain.History
	options.Remarks = options.Remarks || p.Trace != ""
	options.Observers.Step = func(step compile.Step) {
		mu.Lock()
		defer mu.Unlock()
		sym := step.Func.Sym
		if step.Pass == compile.FirstStep {
			r.Functions[sym.Name] = m.Files.Location(sym.Pos)
		}
		if sym.Name == p.Trace {
			r.Snapshots = append(r.Snapshots, snapshot{Remarks: step.Remarks})
			if history.Add(step) {
				r.Snapshots[len(r.Snapshots)-1].Lines = history.Lines(m.Files)
			}
		}
	}
	return func(result *compile.Result) error {
		own := slices.DeleteFunc(slices.Clone(result.Remarks), func(remark compile.Remark) bool { return remark.Function != p.Trace })
		for i, remark := range own {
			if !remark.Missed {
				r.ChangeAt, r.Change = i, Change{remark.Name, explain.Sentence(remark), m.Files.Location(remark.Pos)}
			}
		}
		return save(r.path(p.dir), r)
	}
}
