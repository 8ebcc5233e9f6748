// The table of options. Parsing, suggestions, --help and docs/options.md all come from it.

package driver

//go:generate go run ../gen/options ../../docs/options.md

// An option is one row of the table.
type option struct {
	key  key
	form form
	name string
	// operandName stands for the value in help. It is in brackets if it may be
	// left out, and a list joined by "|" if only those values are valid.
	operandName string
	help        string
}

// A form says how an option is written.
type form uint8

const (
	flag        form = iota // -c
	toggle                  // -fwrapv, -fno-wrapv
	toggleValue             // a toggle that may end in =VALUE
	joined                  // -std=c99
	separate                // -Xlinker VALUE; with two dashes, also --sysroot=VALUE
	either                  // -oFILE, -o FILE
	heading                 // no option: the title of the rows that follow
)

// A key names what an option sets. Options share a key when their order matters.
type key uint8

const (
	keyStage key = iota
	keyOutput
	keyInput
	keySaveTemps
	keyInert
	keyQuery
	keyVerbose
	keyDryRun
	keyStd
	keyTrigraphs
	keyHosted
	keyBuiltin
	keyNoBuiltinName
	keyAsm
	keyDollars
	keyCharSign
	keyGNU89Inline
	keyShortEnums
	keyMSExtensions
	keyMacro
	keyUndef
	keyInclude
	keyMacroFile
	keyIncludeDir
	keyQuoteDir
	keySystemDir
	keyAfterDir
	keyNoStdInc
	keySysroot
	keyHeaderRoot
	keyNoMarkers
	keyDump
	keyShowHeaders
	keyPreprocessed
	keyPrefixMap
	keyDepend
	keyDependFile
	keyDependTarget
	keyDependPhony
	keyDependMissing
	keySilent
	keyWarning
	keyMaxErrors
	keyColor
	keyCaret
	keyFormat
	keyOptimize
	keyDebug
	keyPIC
	keyVisibility
	keyInterposition
	keyCommon
	keyWrap
	keyWrapPointers
	keyPackStruct
	keyTLSModel
	keyFloat
	keyStrictAliasing
	keyNullChecks
	keyInline
	keyLoopCalls
	keyMathErrno
	keyRoundingMath
	keyTrappingMath
	keyOmitFramePointer
	keyFunctionSections
	keyDataSections
	keyUnwindTables
	keyPlainUnwindTables
	keyStackProtector
	keyStackClash
	keyControlFlow
	keyAutoInit
	keyExceptions
	keyTrapv
	keySanitize
	keyMachine
	keyRedZone
	keyPLT
	keyAssembler
	keyLibraryDir
	keyPrefix
	keyShared
	keyRelocatable
	keyStatic
	keyStaticPIE
	keyPIE
	keyExportAll
	keyPthread
	keyOmit
	keyLinker
	keyThreads
	keyTimeReport
	keyVerify
	keyProfile
	keyRemarks
	keyRemarkPattern
	keyDumps
	keyDumpIR
	keyOptLimit
	keyInlineLimit
	keyLTO
	keyLoopThreads
	keyProfileGenerate
	keyProfileUse
	keyProfileDir
	keyProfileUpdate
	keyTuning // any -f option that only tunes
	keyRefused

	numKeys
)

var options = [...]option{
	{form: heading, help: "What to make"},
	{keyStage, flag, "-E", "", "Only preprocess"},
	{keyStage, flag, "-S", "", "Stop at assembly text"},
	{keyStage, flag, "-c", "", "Stop at object files"},
	{keyStage, flag, "-fsyntax-only", "", "Only check the input"},
	{keyStage, flag, "-emit-ir", "", "Stop at lucc's IR, before optimization. A .ir file is accepted as input"},
	{keyOutput, either, "-o", "FILE", "Write the result to FILE; - is standard output"},
	{keyInput, either, "-x", "c|c-header|cpp-output|assembler|assembler-with-cpp|ir|none", "Take the files that follow as this language"},
	{keySaveTemps, toggleValue, "-save-temps", "cwd|obj", "Keep the preprocessed source, assembly and object of each input"},
	{keyInert, flag, "-pipe", "", "No effect: there are no temporary files"},
	{keyInert, flag, "-fstack-reuse=all", "", "No effect: variables with separate lives always share the stack"},

	{form: heading, help: "Information"},
	{keyQuery, flag, "--help", "", "Show this text"},
	{keyQuery, joined, "--help=", "warnings|optimizers|target|common", "List the options of one class"},
	{keyInert, flag, "-Q", "", "With --help=, accepted as in gcc"},
	{keyQuery, flag, "--version", "", "Show the version"},
	{keyVerbose, flag, "-v", "", "Show the version, the search paths and the linker's command"},
	{keyDryRun, flag, "-###", "", "As -v, but do nothing"},
	{keyQuery, flag, "-dumpversion", "", "Print the major version of gcc that lucc passes for"},
	{keyQuery, flag, "-dumpfullversion", "", "Print that version in full"},
	{keyQuery, flag, "-dumpmachine", "", "Print the target"},
	{keyQuery, flag, "-print-search-dirs", "", "Print where programs and libraries are looked for"},
	{keyQuery, joined, "-print-file-name=", "NAME", "Print the path of a library; 'include' gives lucc's own headers"},
	{keyQuery, joined, "-print-prog-name=", "NAME", "Print the path of ld, ar, ranlib or strip"},
	{keyQuery, flag, "-print-libgcc-file-name", "", "Print the path of an archive of lucc's support code"},
	{keyQuery, flag, "-print-sysroot", "", "Print the root given by --sysroot"},
	{keyQuery, flag, "-print-multiarch", "", "Print the target's directory name"},
	{keyQuery, flag, "-print-multi-os-directory", "", "Print ../lib"},
	{keyQuery, flag, "-print-multi-directory", "", "Print ."},
	{keyQuery, flag, "-print-multi-lib", "", "Print the one library variant"},

	{form: heading, help: "Language"},
	{keyStd, joined, "-std=", "STANDARD", "c89, c99, c11, c17 or c23, or gnu89 to gnu23; the default is gnu17"},
	{keyStd, flag, "-ansi", "", "Same as -std=c89"},
	{keyTrigraphs, flag, "-trigraphs", "", "Replace trigraphs, as -std=c89 to c17 do"},
	{keyHosted, flag, "-ffreestanding", "", "Assume no C library"},
	{keyHosted, flag, "-fhosted", "", "Assume a C library (the default)"},
	{keyBuiltin, toggle, "-fbuiltin", "", "Know what the C library's functions do (the default)"},
	{keyNoBuiltinName, joined, "-fno-builtin-", "NAME", "Assume nothing about the function NAME"},
	{keyAsm, toggle, "-fasm", "", "Take asm and typeof as keywords in GNU dialects (the default)"},
	{keyDollars, toggle, "-fdollars-in-identifiers", "", "Allow $ in identifiers (the default)"},
	{keyCharSign, toggle, "-fsigned-char", "", "Make plain char signed (the default)"},
	{keyCharSign, toggle, "-funsigned-char", "", "Make plain char unsigned"},
	{keyGNU89Inline, toggle, "-fgnu89-inline", "", "Give inline its meaning of before C99"},
	{keyShortEnums, toggle, "-fshort-enums", "", "Give an enum the smallest type that holds it"},
	{keyPackStruct, toggleValue, "-fpack-struct", "1|2|4|8|16", "Align no member more than this; 1 if there is no value"},
	{keyMSExtensions, toggle, "-fms-extensions", "", "Allow a tagged or typedef struct as an anonymous member"},
	{keyInert, joined, "-finput-charset=", "UTF-8|utf-8|utf8", "The encoding of source files"},
	{keyInert, joined, "-fexec-charset=", "UTF-8|utf-8|utf8", "The encoding of strings"},

	{form: heading, help: "Preprocessor"},
	{keyMacro, either, "-D", "NAME[=VALUE]", "Define a macro, as 1 if there is no value"},
	{keyMacro, either, "-U", "NAME", "Undefine a macro"},
	{keyUndef, flag, "-undef", "", "Predefine only the macros of the C standard"},
	{keyInclude, either, "-include", "FILE", "Read FILE before the source"},
	{keyMacroFile, either, "-imacros", "FILE", "Take only the macros of FILE"},
	{keyIncludeDir, either, "-I", "DIR", "Look for headers in DIR"},
	{keyQuoteDir, either, "-iquote", "DIR", "Look in DIR for \"headers\" only"},
	{keySystemDir, either, "-isystem", "DIR", "Look in DIR for system headers, which draw no warnings"},
	{keyAfterDir, either, "-idirafter", "DIR", "Look in DIR last"},
	{keyNoStdInc, flag, "-nostdinc", "", "Look in no directory by default"},
	{keyInert, flag, "-nostdinc++", "", "No effect on C"},
	{keySysroot, separate, "--sysroot", "DIR", "Find the C library's headers and files under DIR"},
	{keyHeaderRoot, either, "-isysroot", "DIR", "As --sysroot, for headers only"},
	{keyNoMarkers, flag, "-P", "", "With -E, write no line markers"},
	{keyDump, flag, "-dM", "", "With -E, write only the macros in force at the end"},
	{keyDump, flag, "-dD", "", "With -E, keep #define and #undef"},
	{keyShowHeaders, flag, "-H", "", "List each header as it is included"},
	{keyPreprocessed, toggle, "-fpreprocessed", "", "Take the input as the output of -E"},
	{keyPrefixMap, joined, "-ffile-prefix-map=", "OLD=NEW", "Write paths that start with OLD as starting with NEW"},
	{keyPrefixMap, joined, "-fmacro-prefix-map=", "OLD=NEW", "The same, in __FILE__ only"},
	{keyPrefixMap, joined, "-fdebug-prefix-map=", "OLD=NEW", "The same, in debug information only"},
	{keyInert, joined, "-Wp,", "OPTIONS", "Preprocessor options, separated by commas"},
	{keyInert, separate, "-Xpreprocessor", "OPTION", "One preprocessor option"},

	{form: heading, help: "Dependencies"},
	{keyDepend, flag, "-M", "", "Write a make rule instead of compiling"},
	{keyDepend, flag, "-MM", "", "As -M, without system headers"},
	{keyDepend, flag, "-MD", "", "Write the rule to a .d file, and compile"},
	{keyDepend, flag, "-MMD", "", "As -MD, without system headers"},
	{keyDependFile, either, "-MF", "FILE", "Write the rule to FILE"},
	{keyDependTarget, either, "-MT", "TARGET", "Name the rule's target"},
	{keyDependTarget, either, "-MQ", "TARGET", "As -MT, quoted for make"},
	{keyDependPhony, flag, "-MP", "", "Add an empty rule for each header"},
	{keyDependMissing, flag, "-MG", "", "With -M, take a missing header as yet to be generated"},

	{form: heading, help: "Diagnostics"},
	{keySilent, flag, "-w", "", "Give no warnings"},
	{keyWarning, joined, "-W", "[NAME]", "Turn on a warning or group; see --help=warnings. Also -Wno-NAME, -Werror, -Werror=NAME, -Wno-error=NAME"},
	{keyWarning, flag, "-pedantic", "", "Warn where the standard asks for it"},
	{keyWarning, flag, "-pedantic-errors", "", "Make those warnings errors"},
	{keyMaxErrors, joined, "-fmax-errors=", "N", "Stop after N errors; there is no limit by default"},
	{keyColor, toggleValue, "-fdiagnostics-color", "auto|always|never", "Colour messages; auto means on a terminal, unless NO_COLOR is set"},
	{keyCaret, toggle, "-fdiagnostics-show-caret", "", "Show the source line (the default)"},
	{keyFormat, joined, "-fdiagnostics-format=", "text|json|json-stderr|sarif|sarif-stderr", "Write messages as text, as gcc's JSON or as SARIF 2.1.0"},

	{form: heading, help: "Code"},
	{keyOptimize, joined, "-O", "[LEVEL]", "Optimize: 0 (the default), 1, 2, 3, s, z, g or fast. -O is -O1"},
	{keyDebug, joined, "-g", "[LEVEL]", "Debug information. Also -ggdb, -gdwarf-N and gcc's other spellings; -g0 is none"},
	{keyPIC, toggle, "-fPIC", "", "Make code for a shared library"},
	{keyPIC, toggle, "-fpic", "", "Same as -fPIC"},
	{keyPIC, toggle, "-fPIE", "", "Make code for a position-independent executable (the default)"},
	{keyPIC, toggle, "-fpie", "", "Same as -fPIE"},
	{keyVisibility, joined, "-fvisibility=", "default|hidden|protected|internal", "The visibility of definitions that state none"},
	{keyInterposition, toggle, "-fsemantic-interposition", "", "With -fPIC, let other libraries replace exported functions (the default)"},
	{keyTLSModel, joined, "-ftls-model=", "global-dynamic|local-dynamic|initial-exec|local-exec", "The most general way in which to reach thread-local variables"},
	{keyCommon, toggle, "-fcommon", "", "Let several files define an uninitialized variable"},
	{keyWrap, toggle, "-fwrapv", "", "Make signed overflow wrap"},
	{keyWrap, toggle, "-fstrict-overflow", "", "Assume that it never happens (the default); the no- form implies -fwrapv"},
	{keyWrapPointers, toggle, "-fwrapv-pointer", "", "Make pointer arithmetic wrap"},
	{keyStrictAliasing, toggle, "-fstrict-aliasing", "", "Assume that objects are accessed by their own types (the default)"},
	{keyNullChecks, toggle, "-fdelete-null-pointer-checks", "", "Assume that no object is at address zero (the default)"},
	{keyInline, toggle, "-finline", "", "Inline functions when optimizing (the default)"},
	{keyLTO, toggleValue, "-flto", "JOBS", "Keep IR in objects, and optimize them together when linking; JOBS is ignored"},
	{keyProfileGenerate, toggleValue, "-fprofile-generate", "DIR", "Make the program count its branches and calls"},
	{keyProfileUse, toggleValue, "-fprofile-use", "DIR", "Optimize by those counts"},
	{keyProfileDir, joined, "-fprofile-dir=", "DIR", "Keep the counts in DIR, not beside the output"},
	{keyProfileUpdate, joined, "-fprofile-update=", "single|atomic|prefer-atomic", "Choose whether counting is atomic, as it is under -pthread"},
	{keyLoopThreads, joined, "-ftree-parallelize-loops=", "N", "Run long loops with independent iterations on N threads"},
	{keyInlineLimit, joined, "-finline-limit=", "N", "Inline functions declared inline up to N instructions"},
	{keyLoopCalls, toggle, "-ftree-loop-distribute-patterns", "", "Let loops become calls of memset and its kind (the default)"},
	{keyFloat, toggle, "-ffast-math", "", "Allow all of the departures from IEEE 754 below"},
	{keyFloat, toggle, "-funsafe-math-optimizations", "", "Allow the next three"},
	{keyFloat, toggle, "-fassociative-math", "", "Allow reordering"},
	{keyFloat, toggle, "-freciprocal-math", "", "Allow multiplying by a reciprocal instead of dividing"},
	{keyFloat, toggle, "-fsigned-zeros", "", "Keep the sign of zero (the default)"},
	{keyFloat, toggle, "-ffinite-math-only", "", "Assume that no value is infinite or NaN"},
	{keyFloat, joined, "-ffp-contract=", "off|on|fast", "With fast, let a product fuse with a sum; the default is off"},
	{keyMathErrno, toggle, "-fmath-errno", "", "Let mathematical functions set errno (the default)"},
	{keyRoundingMath, toggle, "-frounding-math", "", "Assume that the rounding mode may change"},
	{keyTrappingMath, toggle, "-ftrapping-math", "", "Run no floating-point operation ahead of its condition; by default, no division or square root"},
	{keyOmitFramePointer, toggle, "-fomit-frame-pointer", "", "Use the frame pointer as an ordinary register"},
	{keyFunctionSections, toggle, "-ffunction-sections", "", "Give each function its own section"},
	{keyDataSections, toggle, "-fdata-sections", "", "Give each variable its own section"},
	{keyUnwindTables, toggle, "-fasynchronous-unwind-tables", "", "Describe every frame for unwinders (the default)"},
	{keyPlainUnwindTables, toggle, "-funwind-tables", "", "Do so even with -fno-asynchronous-unwind-tables"},
	{keyStackProtector, toggle, "-fstack-protector", "", "Guard frames that hold character arrays"},
	{keyStackProtector, flag, "-fstack-protector-strong", "", "Guard frames that hold arrays or whose addresses are taken"},
	{keyStackProtector, flag, "-fstack-protector-all", "", "Guard every frame"},
	{keyStackClash, toggle, "-fstack-clash-protection", "", "Touch each page of a large frame"},
	{keyControlFlow, toggleValue, "-fcf-protection", "full|branch|return|none", "Mark the targets of indirect branches"},
	{keyAutoInit, joined, "-ftrivial-auto-var-init=", "uninitialized|zero|pattern", "Fill local variables that have no initializer"},
	{keyExceptions, toggle, "-fexceptions", "", "Run cleanups when an exception or a cancellation passes"},
	{keyTrapv, toggle, "-ftrapv", "", "Abort on signed overflow"},
	{keySanitize, toggleValue, "-fsanitize", "CHECKS", "Report undefined behaviour at run time: undefined, or some of its checks"},
	{keySanitize, toggleValue, "-fsanitize-recover", "CHECKS", "Go on after a report. This is the default"},
	{keySanitize, toggleValue, "-fsanitize-trap", "CHECKS", "Trap instead of reporting"},
	{keySanitize, toggle, "-fsanitize-undefined-trap-on-error", "", "The same, for all checks"},
	{keyPLT, toggle, "-fplt", "", "Call into shared libraries through stubs that bind lazily (the default)"},
	{keyRedZone, toggle, "-mred-zone", "", "Let leaf functions use memory below the stack pointer (the default)"},
	{keyMachine, joined, "-m", "OPTION", "Target options: -march=, -mtune=, and instruction sets such as -mavx2"},
	{keyInert, separate, "--param", "NAME=VALUE", "No effect: tunes gcc's optimizer"},
	{keyAssembler, joined, "-Wa,", "OPTIONS", "Assembler options: --noexecstack, -I DIR, and those that only tune"},
	{keyAssembler, separate, "-Xassembler", "OPTION", "One assembler option"},

	{form: heading, help: "Linking"},
	{keyInput, either, "-l", "NAME", "Link with libNAME"},
	{keyLibraryDir, either, "-L", "DIR", "Look for libraries in DIR"},
	{keyPrefix, either, "-B", "DIR", "Look in DIR first for start files, libraries and another linker"},
	{keyInput, joined, "-Wl,", "OPTIONS", "Options of GNU ld, separated by commas"},
	{keyInput, separate, "-Xlinker", "OPTION", "One linker option"},
	{keyInput, either, "-z", "KEYWORD", "Same as -Wl,-z,KEYWORD"},
	{keyInput, either, "-u", "SYMBOL", "Take SYMBOL as undefined"},
	{keyInput, either, "-T", "SCRIPT", "Same as -Wl,-T,SCRIPT"},
	{keyInput, separate, "-e", "SYMBOL", "Start the program at SYMBOL"},
	{keyInput, flag, "-s", "", "Leave out the symbol table"},
	{keyShared, flag, "-shared", "", "Make a shared library"},
	{keyRelocatable, flag, "-r", "", "Make one object of several"},
	{keyStatic, flag, "-static", "", "Use no shared libraries"},
	{keyStaticPIE, flag, "-static-pie", "", "As -static, and position-independent"},
	{keyPIE, flag, "-pie", "", "Make a position-independent executable (the default)"},
	{keyPIE, flag, "-no-pie", "", "Make an executable for a fixed address"},
	{keyExportAll, flag, "-rdynamic", "", "Export all symbols to shared libraries"},
	{keyExportAll, flag, "-export-dynamic", "", "Same as -rdynamic"},
	{keyPthread, flag, "-pthread", "", "Define _REENTRANT and link with threads"},
	{keyOmit, flag, "-nostartfiles", "", "Leave out the start files"},
	{keyOmit, flag, "-nodefaultlibs", "", "Leave out the C library and lucc's support code"},
	{keyOmit, flag, "-nolibc", "", "Leave out the C library"},
	{keyOmit, flag, "-nostdlib", "", "Leave out all of these"},
	{keyInert, flag, "-static-libgcc", "", "No effect: support code is always linked statically"},
	{keyInert, flag, "-shared-libgcc", "", "No effect, likewise"},
	{keyInert, flag, "-static-libstdc++", "", "No effect on C"},
	{keyLinker, joined, "-fuse-ld=", "NAME", "Run ld.NAME, or the linker at a path, instead of lucc's own"},

	{form: heading, help: "lucc itself"},
	{keyThreads, joined, "-fthreads=", "N", "Use N threads; the default is one for each core. The output is the same"},
	{keyTimeReport, toggle, "-ftime-report", "", "Print the time of each phase and pass"},
	{keyRemarks, flag, "-fopt-info", "", "Say what the optimizer did"},
	{keyRemarks, flag, "-fopt-info-optimized", "", "Same as -fopt-info"},
	{keyRemarks, flag, "-fopt-info-missed", "", "Say what it could not do, and why"},
	{keyRemarks, flag, "-fopt-info-all", "", "Say both, down to each rewrite"},
	{keyRemarkPattern, joined, "-Rpass=", "NAMES", "Say what these transformations did; .* means all"},
	{keyRemarkPattern, joined, "-Rpass-missed=", "NAMES", "Say where they could not"},
	{keyRemarkPattern, joined, "-Rpass-analysis=", "NAMES", "Same as -Rpass-missed="},
	{keyDumps, flag, "-fdump-tokens", "", "Print the tokens after preprocessing"},
	{keyDumps, flag, "-fdump-ast", "", "Print the checked syntax tree"},
	{keyDumps, separate, "-Xclang", "OPTION", "With -dump-tokens or -ast-dump, the same"},
	{keyDumps, flag, "-fdump-passes", "", "List the passes, and whether each runs"},
	{keyDumps, joined, "-fdump-", "FAMILY-PASS[-graph][=FILE]", "Write the IR after a pass, or all, to a file. The families are tree, ipa and rtl"},
	{keyDumps, joined, "--dump-", "FAMILY-PASS[-graph][=FILE]", "The same"},
	{keyDumps, flag, "-emit-llvm", "", "An error: see -emit-ir"},
	{keyDumps, flag, "-cc1", "", "An error: see the dumps above"},
	{keyDumpIR, joined, "-fdump-ir=", "PASS,...", "Print the IR after these passes; also 'input' and 'all'"},
	{keyOptLimit, joined, "-fopt-limit=", "N[:FIRST[:LAST]]", "Make only N changes to each function, or to those named FIRST to LAST"},
	{keyVerify, toggle, "-fverify-ir", "", "Check the IR after every pass"},
	{keyProfile, joined, "-fcpu-profile=", "FILE", "Write a profile of lucc for 'go tool pprof'"},

	{form: heading, help: "Refused, since ignoring them would change the program"},
	{keyRefused, toggle, "-fopenmp", "", ""},
	{keyRefused, toggle, "-fopenacc", "", ""},
	{keyRefused, toggle, "-fshort-wchar", "", ""},
	{keyRefused, toggle, "-fsignaling-nans", "", ""},
	{keyRefused, toggle, "-fnon-call-exceptions", "", ""},
	{keyRefused, toggle, "-finstrument-functions", "", ""},
	{keyRefused, toggle, "-fprofile-arcs", "", ""},
	{keyRefused, toggle, "-ftest-coverage", "", ""},
	{keyRefused, toggle, "-fsplit-stack", "", ""},
	{keyRefused, toggle, "-fsingle-precision-constant", "", ""},
	{keyRefused, toggle, "-funsigned-bitfields", "", ""},
	{keyRefused, toggle, "-fleading-underscore", "", ""},
	{keyRefused, toggle, "-fplan9-extensions", "", ""},
	{keyRefused, toggleValue, "-fstack-check", "VALUE", ""},
	{keyRefused, toggleValue, "-fzero-call-used-regs", "VALUE", ""},
	{keyRefused, flag, "-fno-toplevel-reorder", "", ""},
	{keyRefused, flag, "-fstack-reuse=none", "", ""},
	{keyRefused, flag, "-fstack-reuse=named_vars", "", ""},
	{keyRefused, flag, "-pg", "", ""},
	{keyRefused, flag, "--coverage", "", ""},
	{keyRefused, flag, "-C", "", ""},
	{keyRefused, flag, "-CC", "", ""},
	{keyRefused, flag, "-traditional-cpp", "", ""},
}
