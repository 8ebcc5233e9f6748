// Make rules for -M and its relatives.

package driver

import (
	"strings"

	"lucc/internal/front/pp"
)

func (b *build) onlyDependencies() bool { return b.has(keyDepend, "-M") || b.has(keyDepend, "-MM") }

func (j *job) writeDependencies(all []pp.Dependency) error {
	withSystem := !strings.HasPrefix(j.last(keyDepend).name, "-MM")
	var files []string
	for _, d := range all {
		if withSystem || !d.System {
			files = append(files, quoteForMake(trimDotSlash(d.Path)))
		}
	}
	rule := []byte(makeRule(j.dependencyTargets(), files))
	if j.on(keyDependPhony) {
		for i, file := range files {
			if i > 0 || j.path == "-" {
				rule = append(rule, file+":\n"...)
			}
		}
	}
	return writeOutput(j.dependencyPath(), rule)
}

func trimDotSlash(path string) string {
	for strings.HasPrefix(path, "./") {
		path = strings.TrimLeft(path[2:], "/")
	}
	return path
}

func (j *job) dependencyPath() string {
	switch {
	case j.on(keyDependFile):
		return j.last(keyDependFile).value
	case j.onlyDependencies() && !strings.HasSuffix(j.last(keyDepend).name, "D"):
		return j.output
	case j.on(keyOutput):
		return withSuffix(j.last(keyOutput).value, ".d")
	}
	return stem(j.path) + ".d"
}

func (j *job) dependencyTargets() (targets []string) {
	for _, given := range j.settings[keyDependTarget] {
		if given.name == "-MQ" {
			given.value = quoteForMake(given.value)
		}
		targets = append(targets, given.value)
	}
	switch {
	case targets != nil:
		return targets
	case j.on(keyOutput) && j.stage != preprocessed:
		return []string{quoteForMake(j.last(keyOutput).value)}
	case j.path == "-":
		return []string{"-"}
	}
	return []string{quoteForMake(stem(j.path) + ".o")}
}

func makeRule(targets, files []string) string {
	const width = 72
	var rule strings.Builder
	rule.WriteString(strings.Join(targets, " ") + ":")
	column := rule.Len()
	for _, file := range files {
		if column += 1 + len(file); column > width+1 {
			rule.WriteString(" \\\n")
			column = 1 + len(file)
		}
		rule.WriteString(" " + file)
	}
	return rule.String() + "\n"
}

// quoteForMake protects a path as gcc does, which is what make and ninja expect.
func quoteForMake(path string) string {
	var quoted []byte
	for i := range len(path) {
		switch path[i] {
		case ' ', '\t':
			backslashes := i - len(strings.TrimRight(path[:i], `\`))
			quoted = append(quoted, strings.Repeat(`\`, backslashes+1)...)
		case '#', '\n':
			quoted = append(quoted, '\\')
		case '$':
			quoted = append(quoted, '$')
		}
		quoted = append(quoted, path[i])
	}
	return string(quoted)
}
