// Running the optimizer, the code generator and the assembler.

package driver

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lucc/compile"
	"lucc/internal/asm"
	"lucc/internal/diag"
	"lucc/internal/target/amd64/isa"
	"lucc/ir"
)

// chooseBackEnd fills in the options of package compile.
func (b *build) chooseBackEnd() error {
	picLevel, _ := b.pic()
	protection := b.last(keyControlFlow)
	b.back = compile.Options{
		Level:    compile.Level(b.level),
		Assembly: b.stage == assembly,
		Jobs:     b.threads,
		Remarks:  b.on(keyRemarks) || b.on(keyRemarkPattern),
		Time:     b.on(keyTimeReport),
		Verify:   b.on(keyVerify),
		Code: compile.CodeOptions{
			FunctionSections:  b.on(keyFunctionSections),
			DataSections:      b.on(keyDataSections),
			NoUnwindTables:    b.off(keyUnwindTables) && !b.on(keyPlainUnwindTables) && !b.on(keyExceptions),
			PositionDependent: picLevel == 0,
			NoRedZone:         b.off(keyRedZone),
			NoPLT:             b.off(keyPLT),
			ProbeStack:        b.on(keyStackClash),
			ProtectBranches:   protection.on && protection.value != "return" && protection.value != "none",
			ProtectReturns:    protection.on && protection.value != "branch" && protection.value != "none",
			Ident:             "lucc " + Version,
		},
	}
	switch b.last(keyOptimize).value {
	case "s":
		b.back.Level = compile.Os
	case "z":
		b.back.Level = compile.Oz
	}
	for _, given := range slices.Concat(b.settings[keyTuning], b.settings[keyInline]) {
		b.back.Switches = append(b.back.Switches, compile.Switch{Name: given.name[len("-f"):], On: given.on})
	}
	for _, names := range b.values(keyDumpIR) {
		for name := range strings.SplitSeq(names, ",") {
			if known := append(compile.PassNames(), "input", "all"); !slices.Contains(known, name) {
				return fmt.Errorf("-fdump-ir: there is no pass '%s'; the choices are: %s", name, strings.Join(known, " "))
			}
			b.back.DumpAfter = append(b.back.DumpAfter, name)
		}
	}
	for _, text := range b.values(keyOptLimit) {
		count, names, _ := strings.Cut(text, ":")
		first, last, isRange := strings.Cut(names, ":")
		if !isRange {
			last = first
		}
		changes, err := strconv.ParseUint(count, 10, 31)
		if err != nil {
			return fmt.Errorf("invalid argument '%s' to '-fopt-limit=': expected N[:FIRST[:LAST]]", text)
		}
		b.back.Limits = append(b.back.Limits, compile.Limit{First: first, Last: last, Changes: int(changes)})
	}
	var err error
	if b.back.Code.LoopThreads, err = b.count(keyLoopThreads); err != nil {
		return err
	}
	b.back.InlineLimit, err = b.count(keyInlineLimit)
	return err
}

// generate compiles m, and reports what it found.
func (j *job) generate(m *ir.Module, options *compile.Options) error {
	ordered := len(j.sink.Diagnostics())
	result, err := j.compileWatched(m, options)
	if j.sink.SortFrom(ordered); j.sink.Errors() > 0 { // from lowering, in any thread
		return errReported
	}
	if fault, ok := errors.AsType[*compile.InternalError](err); ok {
		cause := fmt.Sprintf("in function '%s', pass '%s': %v", fault.Function, fault.Pass, fault.Cause)
		return &internalError{cause: cause, stack: fault.Stack}
	}
	if faults, ok := errors.AsType[compile.ErrorList](err); ok {
		for _, fault := range faults {
			j.sink.Errorf(fault.Pos, "%s", fault.Message)
		}
		return errReported
	}
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		j.sink.Warnf(diag.Unnamed, warning.Pos, "%s", warning.Message)
	}
	for _, pass := range result.Times {
		j.times.add(pass.Name, pass.Time)
	}
	j.messages.Write(result.Dump)
	j.showRemarks(result.Remarks)
	if j.result = result.Text; result.Object != nil {
		j.result = result.Object.Bytes()
	}
	return nil
}

func (j *job) showRemarks(remarks []compile.Remark) {
	j.showChosenRemarks(remarks)
	all := j.has(keyRemarks, "-fopt-info-all")
	missed := all || j.has(keyRemarks, "-fopt-info-missed")
	made := all || j.has(keyRemarks, "-fopt-info") || j.has(keyRemarks, "-fopt-info-optimized")
	for _, remark := range remarks {
		where := j.sink.Files.Location(remark.Pos).String()
		if where == "" {
			where = j.name() + ": " + remark.Function
		}
		switch {
		case remark.Missed && missed:
			printTo(&j.messages, "%s: missed: %s [%s]\n", where, remark.Text, remark.Name)
		case !remark.Missed && made && remark.Text != "":
			printTo(&j.messages, "%s: optimized: %s [%s]\n", where, remark.Text, remark.Name)
		case !remark.Missed && all:
			printTo(&j.messages, "%s: optimized: [%s]\n", where, remark.Name)
		}
	}
}

// harmlessAssemblerOptions only tune, or ask for what happens anyway.
const harmlessAssemblerOptions = ` --64 -W --no-warn --warn -g --gdwarf-2 --gdwarf-4 --gdwarf-5 -O0 -O1 -O2 -Os
	--compress-debug-sections --compress-debug-sections= --nocompress-debug-sections -mrelax-relocations=
	-mx86-used-note= -mtune= -march= -mbranches-within-32B-boundaries --generate-missing-build-notes= `

// chooseAssembler reads -Wa and -Xassembler.
func (b *build) chooseAssembler() error {
	var args []string
	for _, given := range b.settings[keyAssembler] {
		if given.name == "-Wa," {
			args = append(args, strings.Split(given.value, ",")...)
		} else {
			args = append(args, given.value)
		}
	}
	b.assembler.IncludeDirs = b.values(keyIncludeDir)
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if (arg == "-I" || arg == "--defsym") && i+1 < len(args) {
			i++
			arg = strings.Replace(arg, "--defsym", "--defsym=", 1) + args[i]
		}
		switch {
		case arg == "--noexecstack":
			b.assembler.Stack = asm.StackNotExecutable
		case arg == "--execstack":
			b.assembler.Stack = asm.StackExecutable
		case strings.HasPrefix(arg, "-I"):
			b.assembler.IncludeDirs = append(b.assembler.IncludeDirs, arg[len("-I"):])
		case strings.HasPrefix(arg, "--defsym="):
			b.assembler.Symbols = append(b.assembler.Symbols, arg[len("--defsym="):])
		case arg != "--fatal-warnings" && !listed(harmlessAssemblerOptions, arg):
			return unrecognized("-Wa," + arg)
		}
	}
	b.fatalAssemblerWarnings = slices.Contains(args, "--fatal-warnings")
	return nil
}

func (j *job) assemble(text []byte) error {
	if j.stage < object {
		j.result = text
		return nil
	}
	defer j.times.measure("assemble")()
	file, warnings, err := asm.Assemble(isa.Target{}, j.name(), text, j.assembler)
	faults, isList := errors.AsType[asm.ErrorList](err)
	if j.fatalAssemblerWarnings {
		faults, warnings = append(warnings, faults...), nil
	}
	for _, warning := range warnings {
		if !j.policy.Silent {
			printTo(&j.messages, "%s:%d: warning: %s\n", warning.File, warning.Line, warning.Message)
		}
	}
	for _, fault := range faults {
		printTo(&j.messages, "%s:%d: error: %s\n", fault.File, fault.Line, fault.Message)
	}
	switch {
	case isList || len(faults) > 0:
		return errReported
	case err == nil:
		j.result = file.Bytes()
	}
	return err
}
