// The linker's command line, and running lucc's linker or another.

package driver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"lucc/internal/link"
	"lucc/internal/machine/psabi"
	"lucc/internal/runtime"
	"lucc/internal/target/amd64/predef"
	"lucc/internal/target/amd64/reloc"
)

func (b *build) executablePath() string {
	if b.on(keyOutput) {
		return b.last(keyOutput).value
	}
	return "a.out"
}

// hasLinkerInput reports whether options alone are reason to link, as with -Wl,--version.
func (b *build) hasLinkerInput() bool {
	return b.stage == linked && (b.has(keyInput, "-l") || b.has(keyInput, "-Wl,") || b.has(keyInput, "-Xlinker"))
}

func (b *build) omits(option string) bool {
	return b.has(keyOmit, option) || b.has(keyOmit, "-nostdlib") || b.on(keyRelocatable)
}

// outputKind returns the linker's options for the kind of file wanted, and the start file that holds its entry point.
func (b *build) outputKind(dirs []string) (args []string, entry string) {
	switch {
	case b.on(keyRelocatable):
		return []string{"-r"}, ""
	case b.on(keyShared):
		args = []string{"-shared"}
	case b.on(keyStaticPIE):
		args, entry = []string{"-static", "-pie", "--no-dynamic-linker", "-z", "text"}, "rcrt1.o"
	case b.on(keyStatic):
		args, entry = []string{"-static"}, "crt1.o"
	case b.last(keyPIE).name == "-no-pie":
		args, entry = []string{"-dynamic-linker", dynamicLoader(dirs)}, "crt1.o"
	default:
		args, entry = []string{"-pie", "-dynamic-linker", dynamicLoader(dirs)}, "Scrt1.o"
	}
	if b.on(keyExportAll) {
		args = append(args, "--export-dynamic")
	}
	return append(args, "--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed"), entry
}

// linkerArgs returns GNU ld's command line. inputs has the name of each input
// file in turn, and support is what stands where libgcc would.
func (b *build) linkerArgs(inputs, support []string) ([]string, error) {
	dirs := b.libraryDirs()
	kind, entry := b.outputKind(dirs)
	args := slices.Concat([]string{"-m", predef.Emulation}, kind, []string{"-o", b.executablePath()})
	if b.on(keySysroot) {
		args = append(args, "--sysroot="+b.sysroot())
	}
	var epilogue []string
	if !b.omits("-nostartfiles") {
		paths, err := startFiles(dirs, strings.Fields(entry+" crti.o crtn.o")...)
		if err != nil {
			return nil, err
		}
		args, epilogue = append(args, paths[:len(paths)-1]...), paths[len(paths)-1:]
	}
	for _, dir := range append(b.values(keyLibraryDir), dirs...) {
		args = append(args, "-L"+dir)
	}
	for _, given := range b.settings[keyInput] {
		switch given.name {
		case "":
			args, inputs = append(args, inputs[0]), inputs[1:]
		case "-x":
		case "-Wl,":
			args = append(args, strings.Split(given.value, ",")...)
		case "-Xlinker":
			args = append(args, given.value)
		case "-l", "-s", "-T":
			args = append(args, given.String())
		default:
			args = append(args, given.name, given.value)
		}
	}
	if !b.omits("-nodefaultlibs") {
		if b.on(keyPthread) {
			args = append(args, "-lpthread")
		}
		if !b.omits("-nolibc") {
			support = append(support, "-lc")
		}
		if len(support) > 1 {
			support = slices.Concat([]string{"--start-group"}, support, []string{"--end-group"})
		}
		args = append(args, support...)
	}
	return expandResponseFiles(append(args, epilogue...))
}

func (b *build) link(jobs []*job) error {
	defer b.times.measure("link")()
	if name := b.last(keyLinker).value; name != "" && name != "lucc" {
		return b.linkElsewhere(name, jobs)
	}
	var objects []link.Object
	inputs := make([]string, len(jobs))
	taken := map[string]int{}
	for i, j := range jobs {
		if inputs[i] = j.path; j.language == languageLinker {
			continue
		}
		if inputs[i] = j.name(); taken[j.path] > 0 {
			inputs[i] += "#" + strconv.Itoa(taken[j.path]+1)
		}
		taken[j.path]++
		objects = append(objects, link.Object{Name: inputs[i], Data: j.result})
	}
	args, err := b.linkerArgs(inputs, nil)
	if err != nil || !b.announce("ld.lucc", args) {
		return err
	}
	return runLinker(args, objects, b.sysroot(), b.optimizer())
}

// announce shows a command under -v, and reports whether to run it.
func (b *build) announce(program string, args []string) bool {
	if b.verbose() {
		printTo(os.Stderr, "%s\n", commandLine(append([]string{program}, args...)))
	}
	return !b.on(keyDryRun)
}

func standaloneLinker(args []string) error {
	root := ""
	for _, arg := range args {
		if dir, ok := strings.CutPrefix(arg, "--sysroot="); ok {
			root = dir
		}
	}
	return runLinker(args, nil, root, nil)
}

func runLinker(args []string, objects []link.Object, root string, optimizer link.Optimizer) error {
	compileMember := compileSupport
	if slices.Contains(args, "-static") {
		compileMember = compileSupportOnce
	}
	diagnostics, ok := link.Link(&link.Job{
		Args:        args,
		Objects:     objects,
		Targets:     []psabi.Target{reloc.Target{}},
		LibraryDirs: append([]string{root + "/usr/local/lib/" + predef.Triple, root + "/usr/local/lib"}, systemLibraryDirs(root)...),
		Runtime:     runtime.Library{Compile: compileMember},
		Optimizer:   optimizer,
		Version:     "lucc-" + Version,
		KeepMapped:  true,
		Stdout:      os.Stdout,
		Stderr:      os.Stderr,
	})
	for _, d := range diagnostics {
		severity := "error"
		if d.Warning {
			severity = "warning"
		}
		printTo(os.Stderr, "ld.lucc: %s: %s\n", severity, strings.Join(append([]string{d.Text}, d.Notes...), "\n  "))
	}
	if !ok {
		return errReported
	}
	return nil
}

// linkElsewhere runs another linker, which needs everything on disk.
func (b *build) linkElsewhere(name string, jobs []*job) error {
	program := name
	if filepath.Base(name) == name {
		if program = findIn(b.values(keyPrefix), "ld."+name); program == "" {
			program = "ld." + name
		}
	}
	dir, err := os.MkdirTemp("", "lucc")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the link is over either way
	inputs := make([]string, len(jobs))
	for i, j := range jobs {
		if inputs[i] = j.path; j.language != languageLinker {
			inputs[i] = filepath.Join(dir, fmt.Sprintf("%d-%s.o", i, stem(j.path)))
			if err := writeOutput(inputs[i], j.result); err != nil {
				return err
			}
		}
	}
	support, err := cachedFile("libgcc.a", supportArchive)
	if err != nil {
		return err
	}
	args, err := b.linkerArgs(inputs, []string{support})
	if args = append(args, "-L"+filepath.Dir(support)); err != nil || !b.announce(program, args) {
		return err
	}
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", program, err)
	}
	return nil
}
