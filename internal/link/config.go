// The command line.
//
// GNU ld lets a long option have one dash or two, and its value follow an
// equals sign or stand in the next argument. A one-letter option may have its
// value attached.

package link

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/link/script"
)

// config is what the command line asked for.
type config struct {
	inputs    []input
	mode      inputMode // for the inputs that follow
	modeStack []inputMode

	output, mapFile, dependencyFile string
	searchDirs                      []string
	sysroot, emulation              string
	noDefaultDirs                   bool

	shared, pie, relocatable bool
	entry                    string
	initName, finiName       string
	interpreter              string
	noInterpreter            bool
	soname                   string
	runPaths                 []string
	oldDynamicTags           bool
	flags, flags1            uint64 // DT_FLAGS and DT_FLAGS_1
	sysvHash, noGNUHash      bool

	extraRoots, requiredRoots []string
	wrapped, traced           []string
	aliases                   []string // NAME=VALUE
	versionScripts            []string
	dynamicLists, exportLists []string
	exportPatterns            []script.Pattern
	excludedLibs              []string
	exportAll                 bool
	symbolic                  symbolicMode

	undefinedInObjects, undefinedInLibraries policy
	ignoredUndefined                         []string
	warnUndefined, allowDuplicates           bool
	noUndefinedVersion                       bool
	noTextRelocs, noCopyRelocs, noRelax      bool

	gcSections, printGC, keepExported bool
	stripAll, stripDebug              bool
	discardLocals, keepTemporaries    bool
	noRelro, noFrameHeader            bool
	execStack                         policy
	stackSize, pageSize               uint64
	imageBase                         *uint64
	buildID                           []byte // nil for none
	packageMetadata                   string
	hashBuildID                       bool // buildID only gives the length

	threads                   int
	trace, printMap           bool
	fatalWarnings, noWarnings bool
	printVersion, printHelp   bool
	onlyQuery                 bool // the command asked a question and links nothing
}

// A policy is a yes or no whose default depends on the kind of output.
type policy uint8

const (
	byDefault policy = iota
	allow
	forbid
)

func (p policy) allows(fallback bool) bool { return p == allow || p == byDefault && fallback }

// A symbolicMode says which of a library's own definitions it binds to directly.
type symbolicMode uint8

const (
	symbolicNone symbolicMode = iota
	symbolicFunctions
	symbolicAll
)

// positionIndependent reports whether the output may be loaded at any address.
func (c *config) positionIndependent() bool { return c.shared || c.pie }

// configure parses the command line and answers the questions that it asks.
func (l *linker) configure() {
	l.output, l.initName, l.finiName = "a.out", "_init", "_fini"
	for args := l.job.Args; len(args) > 0; {
		args = l.parseArgument(args[0], args[1:])
	}
	l.chooseTarget()
	l.onlyQuery = l.onlyQuery || l.printVersion && len(l.inputs) == 0
	if l.onlyQuery { // a build that asks for the version may pass anything beside it
		l.diagnostics, l.failed = nil, false
	}
	if l.printVersion {
		l.printf("ld.lucc (compatible with GNU ld) 2.40\n%s\n", l.job.Version)
	}
	if l.printHelp {
		l.writeHelp()
	}
	switch {
	case l.onlyQuery:
	case len(l.inputs) == 0 && !l.failed:
		l.errorf("no input files")
	case l.relocatable && (l.shared || l.pie):
		l.errorf("-r cannot be used with -shared or -pie")
	}
	l.pageSize = max(cmp.Or(l.pageSize, l.abi.MaxPageSize), l.abi.PageSize)
	if !l.noDefaultDirs {
		l.defaultDirs = l.job.LibraryDirs
	}
}

func (l *linker) chooseTarget() {
	l.target = l.job.Targets[0]
	for _, target := range l.job.Targets {
		if target.ABI().Emulation == l.emulation {
			l.target = target
		}
	}
	l.abi = l.target.ABI()
	if l.emulation != "" && l.emulation != l.abi.Emulation {
		l.errorf("unrecognized emulation '%s'", l.emulation)
	}
}

// parseArgument handles one argument and returns those that remain.
func (l *linker) parseArgument(arg string, rest []string) []string {
	if len(arg) < 2 || arg[0] != '-' {
		l.addInput(inputFile, arg)
		return rest
	}
	name, value, attached := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
	opt := findOption(name)
	// "-output" means "-o utput", and "-L=dir" keeps its equals sign.
	if arg[1] != '-' && (opt == nil || arg[1] == 'o' || len(name) == 1) {
		name, value, attached = arg[1:2], arg[2:], len(arg) > 2
		opt = findOption(name)
	}
	switch {
	case opt == nil || attached && opt.value == "":
		l.errorf("unrecognized option '%s'", arg)
		return rest
	case !attached && opt.value != "" && opt.value[0] != '[':
		if len(rest) == 0 {
			l.errorf("option '%s' needs a value", arg)
			return nil
		}
		value, rest = rest[0], rest[1:]
	}
	if opt.apply == nil {
		l.errorf("option '%s' is not supported", arg)
	} else {
		opt.apply(l, value)
	}
	return rest
}

func findOption(name string) *option {
	for i := range options {
		if hasWord(options[i].names, name) {
			return &options[i]
		}
	}
	return nil
}

// hasWord reports whether word is in a list separated by single spaces.
func hasWord(list, word string) bool {
	if word == "" || !strings.Contains(list, word) {
		return false
	}
	for candidate := range strings.SplitSeq(list, " ") {
		if candidate == word {
			return true
		}
	}
	return false
}

func (l *linker) addInput(kind inputKind, name string) {
	l.inputs = append(l.inputs, input{kind: kind, name: name, mode: l.mode})
}

func (l *linker) popMode(string) {
	if len(l.modeStack) == 0 {
		l.errorf("--pop-state without --push-state")
		return
	}
	last := len(l.modeStack) - 1
	l.mode, l.modeStack = l.modeStack[last], l.modeStack[:last]
}

func (l *linker) number(text string) uint64 {
	n, err := strconv.ParseUint(text, 0, 64)
	if err != nil {
		l.errorf("invalid number '%s'", text)
	}
	return n
}

func (l *linker) setImageBase(text string) {
	l.imageBase = new(l.number("0x" + strings.TrimPrefix(text, "0x")))
}

func (l *linker) setPageSize(text string) {
	if l.pageSize = l.number(text); bits.OnesCount64(l.pageSize) != 1 || l.pageSize > maxAlignment {
		l.errorf("invalid page size '%s'", text)
	}
}

func (l *linker) setHashStyle(style string) {
	if !hasWord("sysv gnu both", style) {
		l.errorf("unrecognized hash style '%s'", style)
	}
	l.sysvHash, l.noGNUHash = style != "gnu", style == "sysv"
}

func (l *linker) setBuildID(style string) {
	l.hashBuildID = true
	switch style {
	case "none":
		l.buildID, l.hashBuildID = nil, false
	case "", "sha1":
		l.buildID = make([]byte, 20)
	case "md5", "uuid", "fast":
		l.buildID = make([]byte, 16)
	default:
		digits, isHex := strings.CutPrefix(style, "0x")
		id, err := hex.DecodeString(strings.NewReplacer("-", "", ":", "").Replace(digits))
		if !isHex || err != nil || len(id) == 0 {
			l.errorf("unrecognized build ID style '%s'", style)
		}
		l.buildID, l.hashBuildID = id, false
	}
}

func (l *linker) setUnresolved(method string) {
	switch method {
	case "ignore-all":
		l.undefinedInObjects, l.undefinedInLibraries = allow, allow
	case "report-all":
		l.undefinedInObjects, l.undefinedInLibraries = forbid, forbid
	case "ignore-in-object-files":
		l.undefinedInObjects, l.undefinedInLibraries = allow, forbid
	case "ignore-in-shared-libs":
		l.undefinedInObjects, l.undefinedInLibraries = forbid, allow
	default:
		l.errorf("unrecognized method '%s' for --unresolved-symbols", method)
	}
}

func (l *linker) addRunPath(path string) {
	if !slices.Contains(l.runPaths, path) {
		l.runPaths = append(l.runPaths, path)
	}
}

func (l *linker) checkFormat(format string) {
	for _, target := range l.job.Targets {
		if target.ABI().Format == format {
			return
		}
	}
	l.errorf("file format '%s' is not supported", format)
}

func (l *linker) printf(format string, args ...any) {
	if _, err := fmt.Fprintf(l.job.Stdout, format, args...); err != nil {
		l.errorf("cannot write to standard output: %v", err)
	}
}

// logf prints a line that an option asked for, beside the diagnostics.
func (l *linker) logf(format string, args ...any) {
	_, _ = fmt.Fprintf(l.job.Stderr, format+"\n", args...) // a failure would be reported there too
}

func (l *linker) writeHelp() {
	l.printf("Usage: ld.lucc [options] file...\nOptions:\n")
	for _, opt := range options {
		if opt.help == "" {
			continue
		}
		var spellings []string
		for name := range strings.SplitSeq(opt.names, " ") {
			if len(name) > 1 && name[0] >= 'a' {
				name = "-" + name
			}
			spellings = append(spellings, "-"+name)
		}
		l.printf("  %-44s %s\n", strings.Join(spellings, ", ")+" "+opt.value, opt.help)
	}
	for _, keyword := range keywords {
		if keyword.help != "" {
			l.printf("  %-44s %s\n", "-z "+strings.ReplaceAll(keyword.names, " ", ", -z ")+keyword.value, keyword.help)
		}
	}
	var formats, emulations []string
	for _, target := range l.job.Targets {
		formats = append(formats, target.ABI().Format)
		emulations = append(emulations, target.ABI().Emulation)
	}
	l.printf("ld.lucc: supported targets: %s\n", strings.Join(formats, " "))
	l.printf("ld.lucc: supported emulations: %s\n", strings.Join(emulations, " "))
}
