package predef

import (
	"slices"
	"strings"
)

// How the system names this target.
const (
	Triple      = "x86_64-linux-gnu"
	Emulation   = "elf_x86_64"
	GlibcLoader = "/lib64/ld-linux-x86-64.so.2"
	MuslLoader  = "/lib/ld-musl-x86_64.so.1"
)

// harmless are the -m options that ask for what lucc does anyway, or that only tune.
const harmless = `64 fxsr sahf 80387 hard-float ieee-fp cmodel=small abi=sysv asm=att glibc musl
	tls-dialect=gnu long-double-80 no-ms-bitfields no-mmx no-3dnow no-sse4a no-fma4 no-xop vzeroupper no-vzeroupper
	omit-leaf-frame-pointer no-omit-leaf-frame-pointer accumulate-outgoing-args no-accumulate-outgoing-args`

// Harmless reports whether -mOPTION needs nothing done.
func Harmless(option string) bool {
	return slices.Contains(strings.Fields(harmless), option) ||
		strings.HasPrefix(option, "no-avx512") || strings.HasPrefix(option, "prefer-vector-width=")
}

// NativeOptions returns what -march=native means on the processor that a
// /proc/cpuinfo describes. The caller passes over those that it does not know.
func NativeOptions(cpuinfo string) (options []string) {
	_, flags, _ := strings.Cut(cpuinfo, "\nflags")
	flags, _, _ = strings.Cut(flags, "\n")
	gccNames := strings.NewReplacer(" pni ", " sse3 ", "sse4_", "sse4.", "bmi1", "bmi", " abm", " lzcnt", " pclmulqdq", " pclmul", "sha_ni", "sha", "rdrand", "rdrnd")
	return strings.Fields(gccNames.Replace(flags))
}
