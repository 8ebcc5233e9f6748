package link

import (
	"io"

	"lucc/internal/machine/psabi"
)

// A Job is one run of the linker.
type Job struct {
	// Args is GNU ld's command line, without the program's name and with
	// response files already expanded.
	Args []string
	// Objects are inputs that exist only in memory. Each takes its place where
	// Args has its Name.
	Objects []Object
	// Targets are the processors to choose from. The first is the default.
	Targets []psabi.Target
	// LibraryDirs are searched after the -L directories, unless Args has -nostdlib.
	LibraryDirs []string
	// Runtime defines what no input does. It may be nil.
	Runtime Runtime
	// Optimizer may replace the objects that have IR. It may be nil.
	Optimizer Optimizer
	// KeepMapped leaves the inputs in memory, which is quicker for a process
	// that is about to exit.
	KeepMapped bool
	// Version, such as "lucc-0.1.0", follows the first line of --version.
	Version string
	// Stdout receives the text of --version, --help, --trace and --print-map.
	Stdout io.Writer
	// Stderr receives the text of --print-gc-sections and --trace-symbol.
	Stderr io.Writer
}

// An Object is a relocatable ELF file in memory. The linker does not change it.
type Object struct {
	Name string // as it appears in Job.Args and in messages
	Data []byte
}

// A Runtime is an archive whose members are compiled on demand. It is
// searched after every other input.
type Runtime interface {
	// Replaces reports whether the runtime stands in for -lNAME when the
	// search path has no such library.
	Replaces(library string) bool
	// Member names the member that defines a symbol, or returns "".
	Member(symbol string) string
	// SharedLibrary names a file of the search path that a dynamic link should
	// prefer to a member, or returns "".
	SharedLibrary(member string) string
	// Object compiles a member. It may be called from several goroutines.
	Object(member string) ([]byte, error)
}

// A Diagnostic is one error or warning.
type Diagnostic struct {
	Warning bool
	Text    string   // one line, without the program's name or a severity
	Notes   []string // further lines, such as where a symbol was referenced
}
