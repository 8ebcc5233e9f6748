// Package script parses the linker scripts that stand in for libraries,
// version scripts, and dynamic lists. Scripts that lay out sections are
// refused.
package script

import "strings"

// A Script is a linker script.
type Script struct {
	Lists      []List
	SearchDirs []string
	Entry      string
	Externs    []string
	Format     string
	Versions   []Version
}

// A List is the files of one INPUT or GROUP command.
type List struct {
	Group bool
	Files []File
}

// A File is a path or, if Library is set, the NAME of -lNAME.
type File struct {
	Name     string
	Library  bool
	AsNeeded bool
}

// Parse parses a linker script.
func Parse(text string) (*Script, error) {
	s := newScanner(text, commandPunctuation)
	script := new(Script)
	for s.token != "" {
		switch command := s.token; command {
		case ";":
			s.advance()
		case "INPUT", "GROUP":
			script.Lists = append(script.Lists, List{Group: command == "GROUP", Files: s.files()})
		case "SEARCH_DIR":
			script.SearchDirs = append(script.SearchDirs, s.arguments()...)
		case "EXTERN":
			script.Externs = append(script.Externs, s.arguments()...)
		case "ENTRY":
			script.Entry = s.firstArgument()
		case "OUTPUT_FORMAT":
			script.Format = s.firstArgument()
		case "OUTPUT_ARCH", "TARGET":
			s.arguments()
		case "VERSION":
			s.punctuation = versionPunctuation
			s.advance()
			s.expect("{")
			script.Versions = append(script.Versions, s.versions("}")...)
			s.punctuation = commandPunctuation
			s.expect("}")
		default:
			s.errorf("unsupported linker script command %.40q", command)
		}
	}
	return script, s.err
}

// arguments consumes a command and the names in parentheses after it.
func (s *scanner) arguments() []string {
	s.advance()
	s.expect("(")
	var names []string
	for s.until(")") {
		names = append(names, s.name())
		s.accept(",")
	}
	return names
}

func (s *scanner) firstArgument() string {
	names := s.arguments()
	if len(names) == 0 {
		s.errorf("expected a name in the parentheses")
		return ""
	}
	return names[0]
}

func (s *scanner) files() []File {
	s.advance()
	s.expect("(")
	var files []File
	for s.until(")") {
		if s.token == "AS_NEEDED" {
			for _, name := range s.arguments() {
				files = append(files, newFile(name, true))
			}
		} else {
			files = append(files, newFile(s.name(), false))
		}
		s.accept(",")
	}
	return files
}

func newFile(word string, asNeeded bool) File {
	name, library := strings.CutPrefix(word, "-l")
	return File{Name: name, Library: library, AsNeeded: asNeeded}
}
