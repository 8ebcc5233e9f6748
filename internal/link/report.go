// The link map and the dependency file.

package link

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lucc/internal/link/fileio"
)

func (l *linker) writeReport(path string, text []byte) {
	if err := fileio.WriteFile(path, text, 0o666); err != nil {
		l.errorf("cannot write %s: %v", path, err)
	}
}

// writeMap lists each section of the output, its members, and their symbols.
func (l *linker) writeMap() {
	if l.mapFile == "" && !l.printMap {
		return
	}
	symbolsIn := map[*section][]*symbol{}
	for _, o := range l.objects {
		for i := range o.locals {
			if sym := &o.locals[i]; sym.size > 0 {
				symbolsIn[sym.section] = append(symbolsIn[sym.section], sym)
			}
		}
	}
	for _, sym := range l.globals {
		symbolsIn[sym.section] = append(symbolsIn[sym.section], sym)
	}
	text := fmt.Appendf(nil, "%16s %10s %5s  Section, input, symbol\n", "Address", "Size", "Align")
	for _, out := range l.listed {
		text = fmt.Appendf(text, "%16x %10x %5d  %s\n", out.addr, out.size, out.align, out.name)
		for _, s := range out.members {
			if s.file != nil && s.size > 0 {
				text = fmt.Appendf(text, "%16x %10x %5d      %s: %s\n", s.addr(), s.size, s.align, s.file.name, s.name)
			}
			symbols := symbolsIn[s]
			slices.SortStableFunc(symbols, func(a, b *symbol) int { return cmp.Compare(a.definedAddr(), b.definedAddr()) })
			for _, sym := range symbols {
				text = fmt.Appendf(text, "%16x %10x %5s          %s\n", sym.definedAddr(), sym.size, "", sym.name)
			}
		}
	}
	if l.printMap || l.mapFile == "-" {
		l.printf("%s", text)
	} else {
		l.writeReport(l.mapFile, text)
	}
}

// writeDependencies writes a make rule for the output, and an empty one for
// each input, so that make does not stop when one is removed.
func (l *linker) writeDependencies() {
	if l.dependencyFile == "" {
		return
	}
	escape := strings.NewReplacer(" ", `\ `, "\t", "\\\t", "#", `\#`, "$", "$$", ":", `\:`)
	rule := []byte(escape.Replace(l.output) + ":")
	var emptyRules []byte
	seen := map[string]bool{}
	for _, path := range l.paths {
		if strings.Contains(path, "\n") {
			l.errorf("cannot write %s: make has no way to name %q", l.dependencyFile, path)
			return
		}
		if !seen[path] {
			seen[path] = true
			rule = append(rule, " \\\n  "+escape.Replace(path)...)
			emptyRules = append(emptyRules, "\n"+escape.Replace(path)+":\n"...)
		}
	}
	l.writeReport(l.dependencyFile, slices.Concat(rule, []byte("\n"), emptyRules))
}
