// Link-time optimization: IR into objects, and the optimizer for the linker.

package driver

import (
	"errors"
	"fmt"
	"os"

	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/driver/lto"
	"lucc/internal/link"
	"lucc/internal/opt/ipo"
	"lucc/ir"
)

// loadBodies gives each function that the object can need its body, for work that precedes compilation.
func loadBodies(m *ir.Module, options *compile.Options) {
	var work ir.Func
	var load func(*ir.Symbol, *ir.Func)
	if options.NewLoader != nil {
		load = options.NewLoader()
	}
	search := ipo.NewSearch(m, ipo.IsRoot)
	for sym := range search.Pending() {
		if sym.Body == nil {
			continue
		}
		if sym.Body.NumValues() == 0 {
			load(sym, &work)
			sym.Body = new(ir.Func)
			sym.Body.CopyFrom(&work)
		}
		for used := range sym.Body.Symbols() {
			search.Add(used)
		}
	}
}

// compileModule compiles m, with counters or a profile if asked. Under -flto it puts the IR into the object too.
func (j *job) compileModule(m *ir.Module, options *compile.Options) (*compile.Result, error) {
	if err := j.instrument(m, options); err != nil {
		return nil, err
	}
	var encoded []byte
	if j.on(keyLTO) && !options.Assembly && options.Level != compile.O0 {
		done := j.times.measure("store IR")
		loadBodies(m, options)
		encoded = lto.Encode(m, options)
		done()
	}
	result, err := compile.Module(m, options)
	if err == nil && encoded != nil {
		err = lto.Attach(result.Object, encoded)
	}
	return result, err
}

// optimizer returns what the linker does with objects that have IR, or nil under -fno-lto.
func (b *build) optimizer() link.Optimizer {
	if b.off(keyLTO) {
		return nil
	}
	options := b.back
	options.Jobs = b.threads
	return lto.Optimizer(options, b.compileProgram)
}

// compileProgram compiles a merged module. Its warnings were given for the separate objects.
func (b *build) compileProgram(m *ir.Module, options *compile.Options) ([]byte, error) {
	result, err := compile.Module(m, options)
	if faults, ok := errors.AsType[compile.ErrorList](err); ok {
		return nil, fmt.Errorf("together they fail at %s: %w", m.Files.Location(faults[0].Pos), err)
	}
	if err != nil {
		return nil, err
	}
	for _, pass := range result.Times {
		b.times.add(pass.Name, pass.Time)
	}
	j := &job{build: b, path: m.Name, sink: diag.NewSink(m.Files, b.policy)}
	j.messages.Write(result.Dump)
	j.showRemarks(result.Remarks)
	_, _ = j.messages.WriteTo(os.Stderr)
	return result.Object.Bytes(), nil
}
