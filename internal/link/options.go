// The table of options, from which both the parser and --help work.

package link

import (
	"cmp"
	"debug/elf"
	"os"
	"strings"

	"lucc/internal/link/script"
)

// An option is one row of the table.
type option struct {
	names string                        // separated by spaces
	value string                        // what --help calls the value: empty if none, in brackets if optional
	help  string                        // empty to leave the option out of --help
	apply func(l *linker, value string) // nil for an option that is refused
}

var options = [...]option{
	// Inputs.
	{"l library", "NAME", "Search for libNAME.so or libNAME.a",
		func(l *linker, v string) { l.addInput(inputLibrary, v) }},
	{"L library-path", "DIR", "Add a directory to the search path",
		func(l *linker, v string) { l.searchDirs = append(l.searchDirs, v) }},
	{"T script", "FILE", "Read a script of INPUT, GROUP, ENTRY and VERSION commands",
		func(l *linker, v string) { l.addInput(inputFile, v) }},
	{"sysroot", "DIR", "Look under DIR for paths that start with = and for those in its scripts",
		func(l *linker, v string) { l.sysroot = v }},
	{"nostdlib", "", "Search only the -L directories",
		func(l *linker, _ string) { l.noDefaultDirs = true }},
	{"( start-group", "", "Search the archives of a group repeatedly",
		func(l *linker, _ string) { l.addInput(inputGroupStart, "") }},
	{") end-group", "", "End a group",
		func(l *linker, _ string) { l.addInput(inputGroupEnd, "") }},
	{"Bstatic static dn non_shared", "", "Use only archives for the -l options that follow",
		func(l *linker, _ string) { l.mode.static = true }},
	{"Bdynamic dy call_shared", "", "Prefer shared libraries again",
		func(l *linker, _ string) { l.mode.static = false }},
	{"as-needed", "", "Depend on a shared library only if it is used",
		func(l *linker, _ string) { l.mode.asNeeded = true }},
	{"no-as-needed", "", "Depend on every shared library",
		func(l *linker, _ string) { l.mode.asNeeded = false }},
	{"whole-archive", "", "Link every member of the archives that follow",
		func(l *linker, _ string) { l.mode.wholeArchive = true }},
	{"no-whole-archive", "", "Link only the members that are used",
		func(l *linker, _ string) { l.mode.wholeArchive = false }},
	{"push-state", "", "Save the three modes above",
		func(l *linker, _ string) { l.modeStack = append(l.modeStack, l.mode) }},
	{"pop-state", "", "Restore them",
		(*linker).popMode},
	{"m", "EMULATION", "Choose the processor",
		func(l *linker, v string) { l.emulation = v }},
	{"oformat b format", "FORMAT", "", (*linker).checkFormat},

	// Output.
	{"o output", "FILE", "Name the output",
		func(l *linker, v string) { l.output = v }},
	{"pie pic-executable", "", "Make a position-independent executable",
		func(l *linker, _ string) { l.pie, l.shared = true, false }},
	{"no-pie", "", "Make a position-dependent executable",
		func(l *linker, _ string) { l.pie = false }},
	{"shared Bshareable", "", "Make a shared library",
		func(l *linker, _ string) { l.shared, l.pie = true, false }},
	{"r i relocatable Ur", "", "Make an object for a later link",
		func(l *linker, _ string) { l.relocatable = true }},
	{"e entry", "SYMBOL", "Set the entry point",
		func(l *linker, v string) { l.entry = v }},
	{"init", "SYMBOL", "Call SYMBOL on loading",
		func(l *linker, v string) { l.initName = v }},
	{"fini", "SYMBOL", "Call SYMBOL on unloading",
		func(l *linker, v string) { l.finiName = v }},
	{"I dynamic-linker", "FILE", "Name the dynamic linker",
		func(l *linker, v string) { l.interpreter, l.noInterpreter = v, false }},
	{"no-dynamic-linker", "", "Name none",
		func(l *linker, _ string) { l.noInterpreter = true }},
	{"h soname", "NAME", "Set the name that programs know a library by",
		func(l *linker, v string) { l.soname = v }},
	{"rpath", "DIR", "Search DIR for libraries at run time",
		(*linker).addRunPath},
	{"R", "DIR", "", (*linker).addRunPathIfDirectory},
	{"enable-new-dtags", "", "Record -rpath as DT_RUNPATH (default)",
		func(l *linker, _ string) { l.oldDynamicTags = false }},
	{"disable-new-dtags", "", "Record it as DT_RPATH",
		func(l *linker, _ string) { l.oldDynamicTags = true }},
	{"hash-style", "STYLE", "Choose the hash table: gnu (default), sysv or both",
		(*linker).setHashStyle},
	{"build-id", "[STYLE]", "Add a build ID: sha1, md5, uuid, 0xHEX or none",
		(*linker).setBuildID},
	{"package-metadata", "[JSON]", "Add a note that names the package",
		func(l *linker, v string) { l.packageMetadata = v }},
	{"eh-frame-hdr", "", "Index the unwind tables (default)",
		func(l *linker, _ string) { l.noFrameHeader = false }},
	{"no-eh-frame-hdr", "", "Do not",
		func(l *linker, _ string) { l.noFrameHeader = true }},
	{"Ttext-segment image-base", "ADDRESS", "Set the address of the first segment",
		(*linker).setImageBase},
	{"relax", "", "Bypass the GOT where that is possible (default)",
		func(l *linker, _ string) { l.noRelax = false }},
	{"no-relax", "", "Do not",
		func(l *linker, _ string) { l.noRelax = true }},
	{"gc-sections", "", "Drop the sections that nothing uses",
		func(l *linker, _ string) { l.gcSections = true }},
	{"no-gc-sections", "", "Keep them (default)",
		func(l *linker, _ string) { l.gcSections = false }},
	{"gc-keep-exported", "", "Keep the sections of visible symbols",
		func(l *linker, _ string) { l.keepExported = true }},
	{"s strip-all", "", "Omit the symbol table and debug sections",
		func(l *linker, _ string) { l.stripAll, l.stripDebug = true, true }},
	{"S strip-debug", "", "Omit debug sections",
		func(l *linker, _ string) { l.stripDebug = true }},
	{"x discard-all", "", "Omit local symbols",
		func(l *linker, _ string) { l.discardLocals = true }},
	{"X discard-locals", "", "Omit local symbols that start with .L (default)",
		func(l *linker, _ string) { l.keepTemporaries = false }},
	{"discard-none", "", "Keep every symbol",
		func(l *linker, _ string) { l.discardLocals, l.keepTemporaries = false, true }},

	// Symbols.
	{"u undefined", "SYMBOL", "Link the member that defines SYMBOL, and keep it",
		func(l *linker, v string) { l.extraRoots = append(l.extraRoots, v) }},
	{"require-defined", "SYMBOL", "The same, and fail if there is none",
		func(l *linker, v string) { l.requiredRoots = append(l.requiredRoots, v) }},
	{"defsym", "NAME=VALUE", "Define NAME as a number, or a symbol plus a number",
		func(l *linker, v string) { l.aliases = append(l.aliases, v) }},
	{"wrap", "SYMBOL", "Send references to __wrap_SYMBOL, and __real_SYMBOL to SYMBOL",
		func(l *linker, v string) { l.wrapped = append(l.wrapped, v) }},
	{"version-script", "FILE", "Choose the exported symbols and their versions",
		func(l *linker, v string) { l.versionScripts = append(l.versionScripts, v) }},
	{"undefined-version", "", "Let a version script name missing symbols (default)",
		func(l *linker, _ string) { l.noUndefinedVersion = false }},
	{"no-undefined-version", "", "Do not",
		func(l *linker, _ string) { l.noUndefinedVersion = true }},
	{"E export-dynamic", "", "Export every symbol of an executable",
		func(l *linker, _ string) { l.exportAll = true }},
	{"no-export-dynamic", "", "Export only what libraries use (default)",
		func(l *linker, _ string) { l.exportAll = false }},
	{"export-dynamic-symbol", "GLOB", "Export these symbols, and let them be preempted",
		func(l *linker, v string) { l.exportPatterns = append(l.exportPatterns, script.NewPattern(v)) }},
	{"export-dynamic-symbol-list", "FILE", "The same, from a file",
		func(l *linker, v string) { l.exportLists = append(l.exportLists, v) }},
	{"dynamic-list", "FILE", "The same, and bind all others directly",
		func(l *linker, v string) { l.dynamicLists = append(l.dynamicLists, v) }},
	{"exclude-libs", "LIST", "Export nothing from these archives, or ALL",
		func(l *linker, v string) {
			l.excludedLibs = append(l.excludedLibs, strings.FieldsFunc(v, isListSeparator)...)
		}},
	{"Bsymbolic", "", "Bind a library to its own definitions",
		func(l *linker, _ string) { l.symbolic = symbolicAll }},
	{"Bsymbolic-functions", "", "The same, for functions",
		func(l *linker, _ string) { l.symbolic = symbolicFunctions }},
	{"Bno-symbolic", "", "Let definitions be preempted (default)",
		func(l *linker, _ string) { l.symbolic = symbolicNone }},
	{"no-undefined", "", "Report undefined symbols in a shared library too",
		func(l *linker, _ string) { l.undefinedInObjects = forbid }},
	{"allow-shlib-undefined", "", "Let input libraries have undefined symbols",
		func(l *linker, _ string) { l.undefinedInLibraries = allow }},
	{"no-allow-shlib-undefined", "", "Do not (default for executables)",
		func(l *linker, _ string) { l.undefinedInLibraries = forbid }},
	{"unresolved-symbols", "METHOD", "ignore-all, report-all, ignore-in-object-files or ignore-in-shared-libs",
		(*linker).setUnresolved},
	{"ignore-unresolved-symbol", "SYMBOL", "Let SYMBOL stay undefined",
		func(l *linker, v string) { l.ignoredUndefined = append(l.ignoredUndefined, v) }},
	{"warn-unresolved-symbols", "", "Only warn of undefined symbols",
		func(l *linker, _ string) { l.warnUndefined = true }},
	{"error-unresolved-symbols", "", "Fail on them (default)",
		func(l *linker, _ string) { l.warnUndefined = false }},
	{"allow-multiple-definition", "", "Use the first of several definitions",
		func(l *linker, _ string) { l.allowDuplicates = true }},

	// Reports.
	{"Map", "FILE", "Write a map of the output",
		func(l *linker, v string) { l.mapFile = v }},
	{"M print-map", "", "Print it",
		func(l *linker, _ string) { l.printMap = true }},
	{"dependency-file", "FILE", "Write a make rule that lists the inputs",
		func(l *linker, v string) { l.dependencyFile = v }},
	{"print-gc-sections", "", "List the sections that were dropped",
		func(l *linker, _ string) { l.printGC = true }},
	{"no-print-gc-sections", "", "", func(l *linker, _ string) { l.printGC = false }},
	{"t trace", "", "List the inputs",
		func(l *linker, _ string) { l.trace = true }},
	{"y trace-symbol", "SYMBOL", "List the objects that mention SYMBOL",
		func(l *linker, v string) { l.traced = append(l.traced, v) }},
	{"fatal-warnings", "", "Treat warnings as errors",
		func(l *linker, _ string) { l.fatalWarnings = true }},
	{"no-fatal-warnings", "", "", func(l *linker, _ string) { l.fatalWarnings = false }},
	{"w no-warnings", "", "Print no warnings",
		func(l *linker, _ string) { l.noWarnings = true }},
	{"threads thread-count", "[COUNT]", "Use at most COUNT threads",
		func(l *linker, v string) { l.threads = int(l.number(cmp.Or(v, "0")) & 0xffff) }},
	{"no-threads", "", "", func(l *linker, _ string) { l.threads = 1 }},
	{"v V", "", "Print the version",
		func(l *linker, _ string) { l.printVersion = true }},
	{"version", "", "Print the version and stop",
		func(l *linker, _ string) { l.printVersion, l.onlyQuery = true, true }},
	{"help target-help", "", "Print this text",
		func(l *linker, _ string) { l.printHelp, l.onlyQuery = true, true }},
	{"z", "KEYWORD", "", (*linker).applyKeyword},

	// These cannot change what the program does.
	{"O G gpsize Y A architecture assert plugin plugin-opt rpath-link hash-size max-cache-size", "VALUE", "", ignore},
	{"sort-section spare-dynamic-tags compress-debug-sections orphan-handling ctf-share-types", "VALUE", "", ignore},
	{"error-handling-script fuse-ld flto-partition icf", "VALUE", "", ignore},
	{"flto demangle sort-common verbose color-diagnostics", "[VALUE]", "", ignore},
	{"g d dc dp EL Qy qmagic no-omagic stats cref no-demangle no-keep-memory reduce-memory-overheads", "", "", ignore},
	{"check-sections no-check-sections no-copy-dt-needed-entries no-add-needed traditional-format", "", "", ignore},
	{"warn-common warn-constructors warn-once warn-section-align warn-textrel warn-shared-textrel", "", "", ignore},
	{"warn-execstack no-warn-execstack warn-rwx-segments no-warn-rwx-segments warn-multiple-gp", "", "", ignore},
	{"warn-alternate-em no-warn-mismatch no-warn-search-mismatch no-accept-unknown-input-arch", "", "", ignore},
	{"strip-discarded no-strip-discarded print-map-discarded no-print-map-discarded print-memory-usage", "", "", ignore},
	{"map-whole-files no-map-whole-files ctf-variables no-ctf-variables disable-multiple-abs-defs", "", "", ignore},
	{"ld-generated-unwind-info no-ld-generated-unwind-info enable-non-contiguous-regions-warnings", "", "", ignore},

	// These could, and are refused.
	{"f auxiliary F filter P depaudit audit c mri-script dT default-script just-symbols", "VALUE", "", nil},
	{"Ttext Tdata Tbss Trodata-segment Tldata-segment section-start retain-symbols-file", "VALUE", "", nil},
	{"out-implib task-link version-exports-section", "VALUE", "", nil},
	{"unique split-by-file split-by-reloc", "[VALUE]", "", nil},
	{"q emit-relocs n nmagic N omagic EB Bgroup embedded-relocs noinhibit-exec no-define-common", "", "", nil},
	{"copy-dt-needed-entries add-needed default-symver default-imported-symver force-exe-suffix", "", "", nil},
	{"dynamic-list-data dynamic-list-cpp-new dynamic-list-cpp-typeinfo force-group-allocation", "", "", nil},
	{"enable-non-contiguous-regions accept-unknown-input-arch print-output-format print-sysroot", "", "", nil},
}

// keywords are the values of -z.
var keywords = [...]option{
	{"now", "", "Bind every function on loading",
		func(l *linker, _ string) { l.flags |= uint64(elf.DF_BIND_NOW) }},
	{"lazy", "", "Bind each on its first call (default)",
		func(l *linker, _ string) { l.flags &^= uint64(elf.DF_BIND_NOW) }},
	{"relro", "", "Protect what only the dynamic linker writes (default)",
		func(l *linker, _ string) { l.noRelro = false }},
	{"norelro", "", "Do not",
		func(l *linker, _ string) { l.noRelro = true }},
	{"defs", "", "The same as --no-undefined",
		func(l *linker, _ string) { l.undefinedInObjects = forbid }},
	{"undefs", "", "Allow undefined symbols",
		func(l *linker, _ string) { l.undefinedInObjects = allow }},
	{"muldefs", "", "The same as --allow-multiple-definition",
		func(l *linker, _ string) { l.allowDuplicates = true }},
	{"execstack", "", "Make the stack executable",
		func(l *linker, _ string) { l.execStack = allow }},
	{"noexecstack", "", "Do not, even if an object asks",
		func(l *linker, _ string) { l.execStack = forbid }},
	{"text", "", "Refuse dynamic relocations in read-only sections",
		func(l *linker, _ string) { l.noTextRelocs = true }},
	{"notext textoff", "", "Allow them (default)",
		func(l *linker, _ string) { l.noTextRelocs = false }},
	{"nocopyreloc", "", "Refuse to copy a library's variables",
		func(l *linker, _ string) { l.noCopyRelocs = true }},
	{"stack-size", "=SIZE", "Ask for a stack of this size",
		func(l *linker, v string) { l.stackSize = l.number(v) }},
	{"max-page-size", "=SIZE", "Align segments for pages of this size",
		(*linker).setPageSize},
	{"origin", "", "Mark the output as using $ORIGIN",
		func(l *linker, _ string) { l.flags |= uint64(elf.DF_ORIGIN) }},
	{"nodelete", "", "Never unload this library",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_NODELETE) }},
	{"nodlopen", "", "Refuse to be loaded by dlopen",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_NOOPEN) }},
	{"nodefaultlib", "", "Ignore the default library path at run time",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_NODEFLIB) }},
	{"initfirst", "", "Initialize this library before all others",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_INITFIRST) }},
	{"interpose", "", "Preempt every library's symbols",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_INTERPOSE) }},
	{"global", "", "Offer symbols to libraries loaded later",
		func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_GLOBAL) }},
	{"nodump", "", "", func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_NODUMP) }},
	{"loadfltr", "", "", func(l *linker, _ string) { l.flags1 |= uint64(elf.DF_1_LOADFLTR) }},
	{"combreloc nocombreloc separate-code noseparate-code common nocommon common-page-size", "", "", ignore},
	{"pack-relative-relocs nopack-relative-relocs report-relative-reloc unique-symbol nounique-symbol", "", "", ignore},
	{"nostart-stop-gc start-stop-gc dynamic-undefined-weak noextern-protected-data nounique", "", "", ignore},
	{"noindirect-extern-access call-nop cet-report lam-report lam-u48-report lam-u57-report", "", "", ignore},
}

func ignore(*linker, string) {}

func isListSeparator(r rune) bool { return r == ',' || r == ':' }

func (l *linker) applyKeyword(keyword string) {
	name, value, _ := strings.Cut(keyword, "=")
	for i := range keywords {
		if hasWord(keywords[i].names, name) {
			keywords[i].apply(l, value)
			return
		}
	}
	l.errorf("option '-z %s' is not supported", keyword)
}

// addRunPathIfDirectory handles -R, which for a file means --just-symbols.
func (l *linker) addRunPathIfDirectory(path string) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		l.errorf("option '-R' is not supported for a file, only for a directory: %s", path)
	}
	l.addRunPath(path)
}
