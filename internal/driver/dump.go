// Dumps of the tokens, the tree and the IR, under gcc's and clang's names for them.

package driver

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"lucc/cc"
	"lucc/compile"
	"lucc/internal/diag"
	"lucc/internal/explain"
	"lucc/internal/front/lex"
	"lucc/internal/source"
	"lucc/ir"
)

// A dump is what one -fdump-tree-, -fdump-ipa- or -fdump-rtl- asks for.
type dump struct {
	family byte   // t, i or r, as in gcc's file names
	name   string // as it was given
	pass   string // lucc's name for it
	graph  bool
	path   string // empty for the usual name
}

// finalDump stands for the assembly text among the names of passes.
const finalDump = "final"

// gccPasses pairs gcc's names for its dumps with the nearest pass of lucc's.
const gccPasses = ` original=input gimple=input lower=input cfg=input eh=input cgraph=input ssa=promote sra=promote esra=promote
	ccp=simplify fre=simplify forwprop=simplify copyprop=simplify dom=simplify dce=dead-code cddce=dead-code dse=dead-stores
	einline=inline vrp=ranges evrp=ranges thread=thread-jumps pre=partial-redundancy lim=hoist ch=rotate cunroll=unroll-fully
	cunrolli=unroll-fully ldist=idioms sccp=delete-loops ivopts=inductions vect=vectorize slp=vectorize-straight phiopt=if-convert
	tailr=tail-recursion tailc=tail-calls switchconv=switch-tables store-merging=merge-accesses pure-const=infer-effects
	cp=inline release_ssa=back-end optimized=back-end `

// dumpModifiers only change how much gcc prints.
const dumpModifiers = " details stats all blocks lineno vops uid raw slim verbose alias address asmname folding gimple optimized missed note "

// chooseDumps reads the options of dumps, and refuses those of other compilers that have an equivalent.
func (b *build) chooseDumps() error {
	var faults []error
	for _, given := range b.settings[keyDumps] {
		switch given.name {
		case "-emit-llvm":
			faults = append(faults, fmt.Errorf("unrecognized command-line option '%s'; lucc has its own IR, which -emit-ir writes", given))
		case "-cc1":
			faults = append(faults, fmt.Errorf("unrecognized command-line option '%s'; lucc has no separate front end: try -fdump-ast, -fdump-tokens or -emit-ir", given))
		case "-Xclang":
			if given.value != "-ast-dump" && given.value != "-dump-tokens" {
				faults = append(faults, fmt.Errorf("unrecognized command-line option '-Xclang %s'; only -ast-dump and -dump-tokens may follow", given.value))
			}
		case "-fdump-", "--dump-":
			dumps, err := parseDump(given)
			b.dumps, faults = append(b.dumps, dumps...), append(faults, err)
		}
	}
	for _, given := range b.settings[keyInput] {
		if level, ok := strings.CutPrefix(given.value, "/O"); ok && given.name == "" && listed(" d 1 2 x s t ", level) && !exists(given.value) {
			equivalent := map[string]string{"d": "-O0", "1": "-Os", "s": "-Os", "2": "-O2", "x": "-O2", "t": "-O2"}[level]
			faults = append(faults, fmt.Errorf("'%s' is an option of MSVC's; lucc's equivalent is %s", given.value, equivalent))
		}
	}
	return errors.Join(faults...)
}

func parseDump(given setting) ([]dump, error) {
	words, path, _ := strings.Cut(given.value, "=")
	family, name, _ := strings.Cut(words, "-")
	if !listed(" tree ipa rtl ", family) {
		return nil, unrecognized(given.String())
	}
	d := dump{family: family[0], path: path}
	for {
		before, last, ok := strings.CutLast(name, "-")
		if !ok || last != "graph" && !listed(dumpModifiers, last) {
			break
		}
		name, d.graph = before, d.graph || last == "graph"
	}
	var dumps []dump
	for _, pass := range passesOf(d.family) {
		if d.name, d.pass = pass, pass; name == "all" {
			dumps = append(dumps, d)
		}
	}
	if d.name, d.pass = name, passNamed(d.family, name); d.pass != "" {
		dumps = append(dumps, d)
	}
	if dumps == nil {
		return nil, fmt.Errorf("unrecognized command-line option '%s'; the passes are: all %s", given, strings.Join(passesOf(d.family), " "))
	}
	return dumps, nil
}

// passesOf lists what "all" means in a family of dumps.
func passesOf(family byte) []string {
	switch family {
	case 'i':
		return []string{"always-inline", "inline", "inline-once", "infer-effects"}
	case 'r':
		return []string{compile.LastStep, finalDump}
	}
	return compile.StepNames()
}

func passNamed(family byte, name string) string {
	switch {
	case family == 'r' && name == "expand":
		return compile.LastStep
	case slices.Contains(passesOf(family), name):
		return name
	}
	for pair := range strings.FieldsSeq(gccPasses) {
		if theirs, ours, _ := strings.Cut(pair, "="); theirs == strings.TrimRight(name, "12345") && family != 'r' {
			return ours
		}
	}
	return ""
}

// startDumps does the dumps that need no more than the preprocessor, and arranges for the others.
func (j *job) startDumps() error {
	if !j.on(keyDumps) {
		return nil
	}
	if j.has(keyDumps, "-fdump-passes") {
		j.listPasses()
	}
	if j.dumps != nil {
		j.watchers = append(j.watchers, j.watchForDumps)
	}
	if j.wantsDump("-fdump-tokens", "-dump-tokens") && j.language != languageIR && j.language != languageAssembly {
		return j.dumpTokens()
	}
	return nil
}

func (b *build) wantsDump(own, clangs string) bool {
	return b.has(keyDumps, own) || slices.Contains(b.values(keyDumps), clangs)
}

func (j *job) listPasses() {
	for _, name := range compile.StepNames() {
		state := "OFF"
		if j.back.Runs(name) {
			state = "ON"
		}
		printTo(&j.messages, "%-24s: %s\n", name, state)
	}
}

// dumpTokens runs a preprocessor of its own, whose faults the real one will meet again.
func (j *job) dumpTokens() error {
	aside := &job{build: j.build, path: j.path, language: j.language, text: j.text, sink: newSilentSink()}
	p, err := aside.newPreprocessor()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	for t := p.Next(); t.Kind != lex.EOF; t = p.Next() {
		kind := "punctuator"
		switch {
		case t.Kind.IsKeyword():
			kind = "keyword"
		case t.Kind == lex.Identifier:
			kind = "identifier"
		case t.Kind == lex.Number:
			kind = "number"
		case t.Kind == lex.Char:
			kind = "character"
		case t.Kind == lex.String:
			kind = "string"
		}
		printTo(&text, "%v\t%s\t%s\n", p.Files.Location(t.Pos), kind, p.Spelling(t))
	}
	return writeOutput("-", text.Bytes())
}

// showUnit gives the checked tree to those who want it.
func (j *job) showUnit(unit *cc.Unit) {
	if j.isAside {
		j.unit = unit
	}
	if unit != nil && j.wantsDump("-fdump-ast", "-ast-dump") {
		printTo(os.Stdout, "%s", unit.Dump())
	}
}

// A snapshot is a function after one run of a pass.
type snapshot struct{ pass, text, graph string }

func (j *job) watchForDumps(_ *ir.Module, options *compile.Options) func(*compile.Result) error {
	wanted, graphs := map[string]bool{}, false
	for _, d := range j.dumps {
		wanted[d.pass], graphs = true, graphs || d.graph
	}
	wanted[compile.LastStep] = true
	var mu sync.Mutex
	snapshots := map[int][]snapshot{} // by the index of the symbol
	earlier := options.Observers.Step
	options.Observers.Step = func(step compile.Step) {
		if earlier != nil {
			earlier(step)
		}
		if !wanted[step.Pass] {
			return
		}
		s := snapshot{pass: step.Pass, text: step.Func.String()}
		if graphs {
			s.graph = explain.Graph(step.Func)
		}
		mu.Lock()
		defer mu.Unlock()
		snapshots[step.Func.Sym.Index] = append(snapshots[step.Func.Sym.Index], s)
	}
	return func(*compile.Result) error {
		var faults []error
		for _, d := range j.dumps {
			faults = append(faults, j.writeDump(d, snapshots))
		}
		return errors.Join(faults...)
	}
}

func (j *job) writeDump(d dump, snapshots map[int][]snapshot) error {
	if d.pass == finalDump {
		text, err := j.again(assembly, nil)
		if err != nil {
			return err
		}
		return j.writeDumpFile(d, "", text)
	}
	var text, graph bytes.Buffer
	// gcc makes its main dumps at every level, so they fall back on the IR as it is compiled.
	if !j.back.Runs(d.pass) {
		if d.name == d.pass {
			return nil
		}
		printTo(&text, "// the pass '%s' does not run with these options\n", d.pass)
		d.pass = compile.LastStep
	}
	for _, index := range slices.Sorted(maps.Keys(snapshots)) {
		last := ""
		for _, s := range snapshots[index] {
			if s.pass == d.pass {
				printTo(&text, "// after %s\n%s\n", s.pass, s.text)
				last = s.graph
			}
		}
		graph.WriteString(last)
	}
	if err := j.writeDumpFile(d, "", text.Bytes()); err != nil || !d.graph {
		return err
	}
	return j.writeDumpFile(d, ".dot", fmt.Appendf(nil, "digraph {\nnode [shape=box, fontname=monospace];\n%s}\n", &graph))
}

// writeDumpFile writes to the place that was asked for, or else beside the output under a name like gcc's.
func (j *job) writeDumpFile(d dump, suffix string, text []byte) error {
	switch d.path {
	case "stdout", "-", "/dev/stdout":
		return writeOutput("-", text)
	case "stderr", "/dev/stderr":
		j.messages.Write(text)
		return nil
	case "":
		order := append(compile.StepNames(), finalDump)
		d.path = fmt.Sprintf("%s.%03d%c.%s", filepath.Base(j.path), slices.Index(order, passNamed(d.family, d.name)), d.family, d.name)
		if output := j.last(keyOutput).value; output != os.DevNull {
			d.path = filepath.Join(filepath.Dir(output), d.path)
		}
	default: // several passes may share the file
		key := d.path + suffix
		if j.dumped == nil {
			j.dumped = map[string][]byte{}
		}
		j.dumped[key] = append(j.dumped[key], text...)
		text = j.dumped[key]
	}
	if err := checkOverwrite([]*job{j}, d.path+suffix); err != nil {
		return err
	}
	return writeOutput(d.path+suffix, text)
}

// showChosenRemarks is clang's -Rpass= and -Rpass-missed=.
func (j *job) showChosenRemarks(remarks []compile.Remark) {
	for i := 0; i < len(remarks) && j.on(keyRemarkPattern); i++ {
		remark, option := remarks[i], "-Rpass="
		if remark.Missed {
			option = "-Rpass-missed="
		}
		isChosen := func(given setting) bool {
			return (given.name != "-Rpass=") == remark.Missed && matchesPass(given.value, remark.Name)
		}
		if remark.Text != "" && slices.ContainsFunc(j.settings[keyRemarkPattern], isChosen) {
			printTo(&j.messages, "%v: remark: %s [%s%s]\n", j.sink.Files.Location(remark.Pos), remark.Text, option, remark.Name)
		}
	}
}

// matchesPass matches the patterns that people give clang: names joined by "|", with ".*" for anything.
func matchesPass(pattern, name string) bool {
	clangs := strings.NewReplacer("loop-vectorize", "vectorize", "slp-vectorizer", "vectorize", "licm", "hoist", "loop-unroll", "unroll", ".*", "*", ".", "?")
	for choice := range strings.SplitSeq(strings.Trim(pattern, "()"), "|") {
		if matches, _ := filepath.Match("*"+clangs.Replace(choice)+"*", name); matches {
			return true
		}
	}
	return false
}

func newSilentSink() *diag.Sink { return diag.NewSink(new(source.Table), diag.Policy{Silent: true}) }
