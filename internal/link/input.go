// Finding and reading the inputs, in the order of the command line.

package link

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"lucc/internal/link/ar"
	"lucc/internal/link/elffile"
	"lucc/internal/link/fileio"
	"lucc/internal/link/script"
)

// An input is one item of the command line or of a script.
type input struct {
	kind inputKind
	name string
	mode inputMode

	// What readAhead has already done for an inputFile.
	file   *fileio.Input
	object *object
}

type inputKind uint8

const (
	inputFile inputKind = iota
	inputLibrary
	inputGroupStart
	inputGroupEnd
)

// An inputMode holds the options that apply to the inputs after them.
type inputMode struct{ static, asNeeded, wholeArchive bool }

type inputState struct {
	files       []fileio.Input // everything that has been opened
	paths       []string       // their names
	inMemory    map[string][]byte
	defaultDirs []string
	scriptDepth int
}

const (
	maxScriptDepth   = 16
	readAheadMinimum = 48 // inputs; fewer are read faster than threads start
)

func (l *linker) readInputs() {
	l.inMemory = make(map[string][]byte, len(l.job.Objects))
	for _, object := range l.job.Objects {
		l.inMemory[object.Name] = object.Data
	}
	if len(l.inputs) >= readAheadMinimum {
		l.readAhead()
	}
	l.startResolution()
	for _, in := range l.inputs {
		switch in.kind {
		case inputFile:
			l.readFile(in)
		case inputLibrary:
			l.readLibrary(in.name, in.mode)
		case inputGroupStart:
			l.startGroup()
		case inputGroupEnd:
			l.endGroup()
		}
	}
	l.defineAliases()
}

// readAhead opens the files of the command line and parses the objects among
// them, in parallel. Whatever fails is tried again, and reported, in its turn.
func (l *linker) readAhead() {
	l.parallel(l.maxWorkers(), len(l.inputs), func(_, i int) {
		in := &l.inputs[i]
		if in.kind != inputFile {
			return
		}
		data, ok := l.inMemory[in.name]
		if !ok {
			file, err := fileio.Open(in.name)
			if err != nil {
				return
			}
			in.file, data = &file, file.Data
		}
		in.object, _ = l.parseObject(in.name, data)
	})
}

func (l *linker) open(path string) ([]byte, error) {
	file, err := fileio.Open(path)
	if err == nil {
		l.keepOpen(path, file)
	}
	return file.Data, err
}

func (l *linker) keepOpen(path string, file fileio.Input) {
	l.files = append(l.files, file)
	l.paths = append(l.paths, path)
}

func (l *linker) closeInputs() {
	for i := range l.files {
		l.files[i].Close()
	}
}

func (l *linker) readFile(in input) {
	data, ok := l.inMemory[in.name]
	if in.file != nil {
		l.keepOpen(in.name, *in.file)
		data = in.file.Data
	} else if !ok {
		var err error
		if data, err = l.open(in.name); err != nil {
			l.errorf("cannot open %s: %v", in.name, err)
			return
		}
	}
	if in.object != nil {
		l.addObject(in.object)
	} else {
		l.addFile(in.name, in.name, data, in.mode)
	}
}

// addFile adds a file of any kind. If it is a shared library without a name
// of its own, the output will know it as fallbackName.
func (l *linker) addFile(path, fallbackName string, data []byte, mode inputMode) {
	var err error
	switch {
	case len(data) == 0 && strings.HasSuffix(path, ".o"): // any other empty file is an empty script
		err = errors.New("file is truncated: it is empty")
	case isSharedLibrary(data):
		err = l.addLibrary(path, fallbackName, data, mode)
	case ar.Is(data):
		err = l.addArchive(path, data, mode)
	case elffile.Is(data) || bytes.IndexByte(data[:min(len(data), 256)], 0) >= 0:
		var o *object
		if o, err = l.parseObject(path, data); err == nil {
			l.addObject(o)
		}
	default:
		err = l.addScript(path, data, mode)
	}
	if err != nil {
		l.errorf("%s: %v", path, err)
	}
}

func isSharedLibrary(data []byte) bool {
	header := elffile.Table[elf.Header64](data)
	return elffile.Is(data) && len(header) > 0 && elf.Type(header[0].Type) == elf.ET_DYN
}

// parseELF parses a file and checks that it is for this link's processor.
func (l *linker) parseELF(data []byte) (elffile.File, error) {
	if bytes.HasPrefix(data, []byte("BC\xc0\xde")) {
		return elffile.File{}, errors.New("file holds LLVM bitcode, not machine code; compile it without -flto")
	}
	file, err := elffile.Parse(data)
	if err == nil && elf.Machine(file.Header.Machine) != l.abi.Machine {
		err = fmt.Errorf("file is for %s, not for %s", machineName(elf.Machine(file.Header.Machine)), machineName(l.abi.Machine))
	}
	return file, err
}

func machineName(machine elf.Machine) string {
	return strings.ToLower(strings.TrimPrefix(machine.String(), "EM_"))
}

// readLibrary adds -lNAME.
func (l *linker) readLibrary(name string, mode inputMode) {
	candidates := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		candidates = []string{exact}
	} else if mode.static || l.relocatable {
		candidates = candidates[1:]
	}
	if !l.search(candidates, mode) && (l.job.Runtime == nil || !l.job.Runtime.Replaces(name)) {
		l.errorf("cannot find -l%s", name)
	}
}

// search adds the first of some names that a directory of the search path has.
func (l *linker) search(names []string, mode inputMode) bool {
	for _, dir := range slices.Concat(l.searchDirs, l.defaultDirs) {
		for _, name := range names {
			if l.tryFile(l.expandSysroot(dir)+"/"+name, name, mode) {
				return true
			}
		}
	}
	return false
}

// tryFile adds the file at path, unless there is none or it is a library for
// another processor.
func (l *linker) tryFile(path, fallbackName string, mode inputMode) bool {
	data, err := l.open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.EISDIR):
		return false
	case err != nil:
		l.errorf("cannot open %s: %v", path, err)
	case l.isForeign(data):
		l.warnf("skipping %s, which is for another processor", path)
		return false
	default:
		l.addFile(path, fallbackName, data, mode)
	}
	return true
}

func (l *linker) isForeign(data []byte) bool {
	if ar.Is(data) {
		if archive, err := ar.Parse(data); err == nil {
			for _, offset := range archive.Index() {
				member, _ := archive.MemberAt(offset) // a fault is reported if the member is used
				data = member.Data
				break
			}
		}
	}
	header := elffile.Table[elf.Header64](data)
	return elffile.Is(data) && len(header) > 0 &&
		(elf.Machine(header[0].Machine) != l.abi.Machine || elf.Class(data[elf.EI_CLASS]) != elf.ELFCLASS64)
}

func (l *linker) expandSysroot(path string) string {
	for _, prefix := range []string{"=", "$SYSROOT"} {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			return l.sysroot + rest
		}
	}
	return path
}

func (l *linker) addScript(path string, text []byte, mode inputMode) error {
	s, err := script.Parse(elffile.String(text))
	if err != nil {
		return fmt.Errorf("not an object or a library; read as a linker script, %w", err)
	}
	if l.scriptDepth++; l.scriptDepth > maxScriptDepth {
		return fmt.Errorf("linker scripts are nested more than %d deep", maxScriptDepth)
	}
	if s.Format != "" && s.Format != l.abi.Format {
		return fmt.Errorf("script is for %s, not for %s", s.Format, l.abi.Format)
	}
	l.defaultDirs = slices.Concat(l.defaultDirs, s.SearchDirs)
	l.versions = append(l.versions, s.Versions...)
	if l.entry == "" && s.Entry != "" {
		l.entry = s.Entry
		l.addRoot(s.Entry)
	}
	for _, name := range s.Externs {
		l.addRoot(name)
	}
	for _, list := range s.Lists {
		if list.Group {
			l.startGroup()
		}
		for _, file := range list.Files {
			if l.scriptDepth <= maxScriptDepth {
				l.readScriptFile(path, file, mode)
			}
		}
		if list.Group {
			l.endGroup()
		}
	}
	if l.scriptDepth <= maxScriptDepth { // otherwise stay over the limit, and unwind
		l.scriptDepth--
	}
	return nil
}

func (l *linker) readScriptFile(scriptPath string, file script.File, mode inputMode) {
	mode.asNeeded = mode.asNeeded || file.AsNeeded
	name := file.Name
	var found bool
	switch {
	case file.Library:
		l.readLibrary(name, mode)
		return
	case strings.HasPrefix(name, "/") && l.inSysroot(scriptPath):
		found = l.tryFile(l.sysroot+name, name, mode) || l.tryFile(name, name, mode)
	case strings.HasPrefix(name, "/"), l.expandSysroot(name) != name:
		found = l.tryFile(l.expandSysroot(name), name, mode)
	default:
		dir, _ := filepath.Split(scriptPath)
		found = l.tryFile(cmp.Or(dir, "./")+name, name, mode) || l.tryFile(name, name, mode) || l.search([]string{name}, mode)
	}
	if !found {
		l.errorf("cannot find %s, which %s names", name, scriptPath)
	}
}

func (l *linker) inSysroot(path string) bool {
	if l.sysroot == "" {
		return false
	}
	root, rootErr := filepath.Abs(l.sysroot)
	path, pathErr := filepath.Abs(path)
	return rootErr == nil && pathErr == nil && strings.HasPrefix(path, root+string(filepath.Separator))
}
