// The questions that build systems ask of a compiler. Their wording is part of
// the interface: scripts match it.

package driver

import (
	"os"
	"path/filepath"
	"strings"

	"lucc/internal/target/amd64/predef"
)

func (b *build) answerQueries() error {
	if b.verbose() {
		printTo(os.Stderr, "%s", versionDetails())
	}
	answer, err := b.answer(b.settings[keyQuery][0])
	if err != nil {
		return err
	}
	if answer != "" {
		answer += "\n"
	}
	return writeOutput("-", []byte(answer))
}

func (b *build) answer(query setting) (string, error) {
	switch query.name {
	case "--help":
		return usage(), nil
	case "--help=":
		return b.helpOn(query.value), nil
	case "--version":
		return "lucc (compatible with GCC) " + gccVersion + "\nlucc-" + Version + ", independent of the Free Software Foundation", nil
	case "-dumpversion":
		return gccMajor, nil
	case "-dumpfullversion":
		return gccVersion, nil
	case "-dumpmachine", "-print-multiarch":
		return predef.Triple, nil
	case "-print-search-dirs":
		self, err := os.Executable()
		home := filepath.Dir(self) + "/"
		return "install: " + home + "\nprograms: =" + home + "\nlibraries: =" + strings.Join(b.libraryDirs(), "/:") + "/", err
	case "-print-libgcc-file-name":
		return b.fileName("libgcc.a")
	case "-print-file-name=":
		return b.fileName(query.value)
	case "-print-prog-name=":
		return b.programName(query.value)
	case "-print-multi-os-directory":
		return "../lib", nil
	case "-print-multi-directory":
		return ".", nil
	case "-print-multi-lib":
		return ".;", nil
	}
	return b.sysroot(), nil
}

func (b *build) fileName(name string) (string, error) {
	switch name {
	case "libgcc.a":
		return cachedFile(name, supportArchive)
	case "include":
		return cachedHeaders()
	}
	if path := findIn(b.libraryDirs(), name); path != "" {
		return path, nil
	}
	return name, nil
}

func (b *build) programName(name string) (string, error) {
	link := "lucc-" + name
	switch linker := b.last(keyLinker).value; {
	case name == "ld" && linker != "" && linker != "lucc":
		return "ld." + linker, nil
	case name == "ld":
		link = "ld.lucc"
	case name != "ar" && name != "ranlib" && name != "strip":
		return name, nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if beside := filepath.Join(filepath.Dir(self), link); isSelf(beside) {
		return beside, nil
	}
	dir, err := cacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "bin-"+hashOf(self), link) // one build may be installed in several places
	return path, linkTo(self, path)
}

func versionDetails() string {
	return "Target: " + predef.Triple + "\nThread model: posix\n" +
		"gcc version " + gccVersion + " (emulated by lucc-" + Version + "+" + buildHash() + ")\n"
}

// describeJobs is the part of -v about compiling.
func (b *build) describeJobs(jobs []*job) {
	var text strings.Builder
	for _, j := range jobs {
		if j.language != languageLinker {
			text.WriteString(commandLine([]string{"lucc", "-x", j.language, j.path}) + "\n")
		}
	}
	if text.Len() > 0 && !b.on(keyDryRun) {
		var quoted, angled string
		for _, dir := range b.includes {
			switch {
			case dir.QuoteOnly:
				quoted += " " + dir.Path + "\n"
			case dir.FS == nil:
				angled += " " + dir.Path + "\n"
			}
		}
		text.WriteString("#include \"...\" search starts here:\n" + quoted + "#include <...> search starts here:\n" + angled + "End of search list.\n")
	}
	printTo(os.Stderr, "%s", text.String())
}
