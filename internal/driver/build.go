// From settings to the choices that hold for every input of a command.

package driver

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"lucc/compile"
	"lucc/internal/asm"
	"lucc/internal/diag"
	"lucc/internal/front/lex"
	"lucc/internal/front/pp"
	"lucc/internal/machine"
	"lucc/internal/target/amd64/abi"
	"lucc/internal/target/amd64/predef"
)

// A stage is how far the inputs are taken.
type stage uint8

const (
	preprocessed stage = iota
	checked
	intermediate
	assembly
	object
	linked
)

// A build is one command line, understood.
type build struct {
	settings
	args []string

	stage                  stage
	lang                   lex.Options
	level                  int  // of optimization
	forSize                bool // -Os or -Oz
	threads                int
	target                 machine.Target
	features               machine.Features
	policy                 diag.Policy
	includes               []pp.Dir
	back                   compile.Options
	assembler              asm.Options
	fatalAssemblerWarnings bool
	dumps                  []dump

	times *timeReport // nil without -ftime-report
}

func newBuild(args []string) (*build, error) {
	b := &build{args: args, target: abi.Target{}}
	if err := b.parse(args); err != nil {
		return nil, err
	}
	b.chooseStage()
	return b, errors.Join(b.chooseLanguage(), b.chooseLevel(), b.chooseWarnings(), b.chooseThreads(), b.chooseFeatures(), b.checkOperands(),
		b.chooseBackEnd(), b.chooseAssembler(), b.chooseDumps())
}

// chooseStage picks the earliest stage asked for.
func (b *build) chooseStage() {
	switch {
	case b.has(keyStage, "-E") || b.onlyDependencies():
		b.stage = preprocessed
	case b.has(keyStage, "-fsyntax-only"):
		b.stage = checked
	case b.has(keyStage, "-emit-ir"):
		b.stage = intermediate
	case b.has(keyStage, "-S"):
		b.stage = assembly
	case b.has(keyStage, "-c"):
		b.stage = object
	default:
		b.stage = linked
	}
}

var standards = [...]struct {
	names, version string
}{
	lex.C89: {" c89 c90 gnu89 gnu90 iso9899:1990 ", ""},
	lex.C94: {" iso9899:199409 ", "199409L"},
	lex.C99: {" c99 c9x gnu99 gnu9x iso9899:1999 iso9899:199x ", "199901L"},
	lex.C11: {" c11 c1x gnu11 gnu1x iso9899:2011 ", "201112L"},
	lex.C17: {" c17 c18 gnu17 gnu18 iso9899:2017 iso9899:2018 ", "201710L"},
	lex.C23: {" c23 c2x gnu23 gnu2x iso9899:2024 ", "202311L"},
}

func (b *build) chooseLanguage() error {
	b.lang = lex.Options{Std: lex.C17, GNU: true, NoAsm: b.off(keyAsm), NoDollars: b.off(keyDollars)}
	for _, given := range b.settings[keyStd] {
		name := given.value
		if given.name == "-ansi" {
			name = "c89"
		}
		std := 0
		for std < len(standards) && !listed(standards[std].names, name) {
			std++
		}
		switch {
		case std < len(standards):
			b.lang.Std, b.lang.GNU = lex.Std(std), strings.HasPrefix(name, "gnu")
		case strings.Contains(name, "++"):
			printTo(os.Stderr, "lucc: warning: command-line option '%s' is valid for C++ but not for C\n", given)
		default:
			return unrecognized(given.String())
		}
	}
	b.lang.Trigraphs = b.on(keyTrigraphs) || !b.lang.GNU && b.lang.Std < lex.C23
	b.lang.UnsignedChar = !b.target.Layout().CharSigned
	if sign := b.last(keyCharSign); sign.name != "" {
		b.lang.UnsignedChar = sign.on == (sign.name == "-funsigned-char")
	}
	return nil
}

func (b *build) chooseLevel() error {
	for _, given := range b.settings[keyOptimize] {
		b.forSize = given.value == "s" || given.value == "z"
		switch given.value {
		case "", "g":
			b.level = 1
		case "s", "z":
			b.level = 2
		case "fast":
			b.level = 3
		default:
			level, err := strconv.ParseUint(given.value, 10, 31)
			if err != nil {
				return fmt.Errorf("unrecognized command-line option '%s'; the levels are 0, 1, 2, 3, s, z, g and fast", given)
			}
			b.level = min(int(level), 3)
		}
	}
	return nil
}

// count returns the last value of a numeric option, or zero.
func (b *build) count(k key) (int, error) {
	if !b.on(k) {
		return 0, nil
	}
	n, err := strconv.ParseUint(b.last(k).value, 10, 31)
	if err != nil {
		return 0, fmt.Errorf("the argument to '%s' must be a non-negative integer", b.last(k).name)
	}
	return int(n), nil
}

func (b *build) chooseThreads() (err error) {
	const mostThreads = 1024
	if b.threads, err = b.count(keyThreads); b.threads == 0 {
		b.threads = runtime.GOMAXPROCS(0)
	}
	b.threads = min(b.threads, mostThreads)
	return err
}

// chooseFeatures applies -march= and then, whatever their order, the other -m options.
func (b *build) chooseFeatures() error {
	b.features = b.target.BaseFeatures()
	var processors, others []string
	for _, option := range b.values(keyMachine) {
		if strings.HasPrefix(option, "arch=") {
			processors = append(processors, option)
		} else if !predef.Harmless(option) {
			others = append(others, option)
		}
	}
	for _, option := range append(processors, others...) {
		features, known := b.target.ApplyFeature(b.features, option)
		if option == "arch=native" {
			features, known = b.nativeFeatures(), true
		}
		if !known {
			return unrecognized("-m" + option)
		}
		if base := b.target.BaseFeatures(); features&base != base {
			return refusal("-m" + option)
		}
		b.features = features
	}
	return nil
}

func (b *build) nativeFeatures() machine.Features {
	features := b.target.BaseFeatures()
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo") // without it, the base features are right
	for _, option := range predef.NativeOptions(string(cpuinfo)) {
		features, _ = b.target.ApplyFeature(features, option)
	}
	return features
}

func (b *build) chooseWarnings() error {
	limit, err := b.count(keyMaxErrors)
	b.policy.Silent, b.policy.MaxErrors = b.on(keySilent), limit
	faults := []error{err}
	if b.lang.Std == lex.C89 {
		b.policy.AllowImplicit()
	}
	for _, given := range b.settings[keyWarning] {
		if given.name != "-W" {
			b.policy.Enable("pedantic", true)
			b.policy.PedanticErrors = b.policy.PedanticErrors || given.name == "-pedantic-errors"
		} else if !applyWarning(&b.policy, given.value) {
			faults = append(faults, unrecognized(given.String()))
		}
	}
	return errors.Join(faults...)
}

// applyWarning applies -Woption, and reports whether gcc would accept it.
func applyWarning(policy *diag.Policy, option string) bool {
	name, negated := strings.CutPrefix(option, "no-")
	switch name {
	case "":
		policy.Enable("extra", true)
	case "error":
		policy.AllErrors = !negated
	case "system-headers":
		policy.SystemHeaders = !negated
	case "fatal-errors":
		if !negated {
			policy.MaxErrors = 1
		}
	case "error-implicit-function-declaration":
		policy.MakeError("implicit-function-declaration", !negated)
	default:
		if name, ok := strings.CutPrefix(name, "error="); ok {
			return policy.MakeError(name, !negated) || listed(gccWarnings, name)
		}
		plain, level, _ := strings.Cut(name, "=")
		if plain == "format" && level == "2" {
			policy.Enable("format-security", true)
			policy.Enable("format-nonliteral", true)
		}
		known := policy.Enable(plain, !negated && level != "0") && plain == name
		return known || negated || listed(gccWarnings, name)
	}
	return true
}

// warningNames returns all that may follow -W, sorted.
func warningNames() []string {
	names := slices.AppendSeq(strings.Fields(gccWarnings+"all extra"), diag.WarningNames)
	slices.Sort(names)
	return slices.Compact(names)
}

// debugSpellings are what may follow -g or -gno- without changing how much is described.
const debugSpellings = ` record-gcc-switches strict-dwarf column-info split-dwarf statement-frontiers
	variable-location-views inline-points pubnames gnu-pubnames dwarf32 z z= `

// debugLevel returns how much debug information is wanted, from 0 to 3.
func (b *build) debugLevel() (level int, err error) {
	for _, given := range b.settings[keyDebug] {
		switch name := strings.TrimPrefix(given.value, "gdb"); name {
		case "0", "1", "2", "3":
			level = int(name[0] - '0')
		case "", "dwarf", "dwarf-2", "dwarf-3", "dwarf-4", "dwarf-5":
			level = max(level, 2)
		default:
			if !listed(debugSpellings, strings.TrimPrefix(name, "no-")) {
				return 0, unrecognized(given.String())
			}
		}
	}
	return level, nil
}

// checkOperands checks the options whose values the table cannot list.
func (b *build) checkOperands() error {
	_, err := b.debugLevel()
	_, unknownSanitizer := b.sanitize()
	faults := []error{err, unknownSanitizer}
	for _, given := range b.settings[keyPrefixMap] {
		if !strings.Contains(given.value, "=") {
			faults = append(faults, fmt.Errorf("invalid argument '%s' to '%s': expected OLD=NEW", given.value, given.name))
		}
	}
	return errors.Join(faults...)
}

// pic returns 1 or 2 for position-independent code, as __PIC__ has it, and whether it is for an executable.
func (b *build) pic() (level int, executable bool) {
	level, executable = 2, true
	for _, given := range b.settings[keyPIC] {
		level, executable = 0, strings.EqualFold(given.name, "-fpie")
		if given.on {
			if level = 1; given.name[2] == 'P' {
				level = 2
			}
		}
	}
	return level, executable && level > 0
}

func (b *build) freestanding() bool { return b.last(keyHosted).name == "-ffreestanding" }

func (b *build) gnu89Inline() bool { return b.on(keyGNU89Inline) || b.lang.Std < lex.C99 }

// wraps reports whether signed overflow is defined.
func (b *build) wraps() bool {
	last := b.last(keyWrap)
	return last.name != "" && last.on == (last.name == "-fwrapv")
}

// mapPath applies the last of the -ffile-prefix-map options and those called also that fits path.
func (b *build) mapPath(path, also string) string {
	for _, given := range slices.Backward(b.settings[keyPrefixMap]) {
		split := strings.LastIndexByte(given.value, '=')
		if rest, ok := strings.CutPrefix(path, given.value[:split]); ok && (given.name == also || given.name == "-ffile-prefix-map=") {
			return given.value[split+1:] + rest
		}
	}
	return path
}

func (b *build) color() bool {
	if given := b.last(keyColor); given.name != "" && given.value != "auto" {
		return given.on && given.value != "never"
	}
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(os.Stderr.Fd()))
}
