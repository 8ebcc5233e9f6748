// The support library: what compilers call and the C library lacks.

package runtime

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed support
var support embed.FS

// A Library is the support code as an archive whose members are compiled when
// a link needs them.
type Library struct {
	// Compile turns a member's C source, which includes no header, into an
	// object. It must use the options in Flags, and be safe for concurrent use.
	Compile func(name string, source []byte) ([]byte, error)
}

// Flags are the compiler options that the members are written for.
const Flags = "-O2 -fPIC -fvisibility=hidden -fno-builtin -fno-stack-protector"

// index lists what each member defines; a test compares it with the objects.
// A final star stands for any suffix.
var index = [...]struct{ member, symbols string }{
	{"atomic.c", "__atomic_* atomic_flag_clear atomic_flag_clear_explicit atomic_flag_test_and_set " +
		"atomic_flag_test_and_set_explicit atomic_signal_fence atomic_thread_fence"},
	{"bits.c", "__ashlti3 __ashrti3 __bswapdi2 __bswapsi2 __clrsbdi2 __clrsbti2 __clzdi2 __clzsi2 __clzti2 " +
		"__cmpti2 __ctzdi2 __ctzsi2 __ctzti2 __ffsdi2 __ffsti2 __lshrti3 __multi3 __negti2 __paritydi2 " +
		"__paritysi2 __parityti2 __popcountdi2 __popcountsi2 __popcountti2 __ucmpti2"},
	{"cache.c", "__clear_cache"},
	{"complexdouble.c", "__divdc3 __muldc3 __powidf2"},
	{"complexextended.c", "__divxc3 __mulxc3 __powixf2"},
	{"complexfloat.c", "__divsc3 __mulsc3 __powisf2"},
	{"complexquad.c", "__divtc3 __multc3 __powitf2"},
	{"convert.c", "__fixdfti __fixsfti __fixunsdfdi __fixunsdfti __fixunssfdi __fixunssfti __fixunsxfdi " +
		"__fixunsxfti __fixxfti __floattidf __floattisf __floattixf __floatuntidf __floatuntisf " +
		"__floatuntixf"},
	{"cpu.c", "__cpu_features2 __cpu_indicator_init __cpu_model"},
	{"divide.c", "__divmodti4 __divti3 __modti3 __udivmodti4 __udivti3 __umodti3"},
	{"handle.c", "__dso_handle"},
	{"overflow.c", "__absvdi2 __absvsi2 __absvti2 __addvdi3 __addvsi3 __addvti3 __mulodi4 __mulosi4 __muloti4 " +
		"__mulvdi3 __mulvsi3 __mulvti3 __negvdi2 __negvsi2 __negvti2 __subvdi3 __subvsi3 __subvti3"},
	{"parallel.c", "__lucc_parallel"},
	{"personality.c", "__gcc_personality_v0"},
	{"profile.c", "__lucc_profile_call"},
	{"quad.c", "__addtf3 __divtf3 __multf3 __negtf2 __subtf3"},
	{"quadcompare.c", "__eqtf2 __getf2 __gttf2 __letf2 __lttf2 __netf2 __unordtf2"},
	{"softconvert.c", "__eqhf2 __nehf2 __extenddftf2 __extendhfdf2 __extendhfsf2 __extendhftf2 __extendhfxf2 __extendsftf2 " +
		"__extendxftf2 __fixhfti __fixtfdi __fixtfsi __fixtfti __fixunshfti __fixunstfdi __fixunstfsi " +
		"__fixunstfti __floatditf __floatsitf __floattihf __floattitf __floatunditf __floatunsitf " +
		"__floatuntihf __floatuntitf __truncdfhf2 __truncsfhf2 __trunctfdf2 __trunctfhf2 __trunctfsf2 " +
		"__trunctfxf2 __truncxfhf2"},
	{"undefined.c", "__lucc_undefined __lucc_undefined_exit"},
	{"unwind.c", "_Unwind_Backtrace _Unwind_DeleteException _Unwind_FindEnclosingFunction _Unwind_ForcedUnwind " +
		"_Unwind_GetCFA _Unwind_GetDataRelBase _Unwind_GetGR _Unwind_GetIP _Unwind_GetIPInfo " +
		"_Unwind_GetLanguageSpecificData _Unwind_GetRegionStart _Unwind_GetTextRelBase " +
		"_Unwind_RaiseException _Unwind_Resume _Unwind_Resume_or_Rethrow _Unwind_SetGR _Unwind_SetIP"},
}

// Replaces reports whether the runtime does the work of -lNAME.
func (Library) Replaces(library string) bool {
	return library == "gcc" || library == "gcc_eh" || library == "gcc_s" || library == "atomic"
}

// Member names the member that defines a symbol, or returns "".
func (Library) Member(symbol string) string {
	for _, row := range index {
		for name := range strings.SplitSeq(row.symbols, " ") {
			if prefix, isFamily := strings.CutSuffix(name, "*"); name == symbol || isFamily && strings.HasPrefix(symbol, prefix) {
				return row.member
			}
		}
	}
	return ""
}

// SharedLibrary names the library that a dynamic link should use in place of a
// member, or returns "". A process must have one unwinder, and glibc loads
// this one to cancel a thread.
func (Library) SharedLibrary(member string) string {
	if member == "unwind.c" {
		return "libgcc_s.so.1"
	}
	return ""
}

// Members returns the names of all members.
func (Library) Members() []string {
	names := make([]string, len(index))
	for i, row := range index {
		names[i] = row.member
	}
	return names
}

// Object compiles a member.
func (lib Library) Object(member string) ([]byte, error) {
	source, err := appendSource(nil, member)
	if err != nil {
		return nil, err
	}
	return lib.Compile(member, source)
}

// appendSource appends a file of the library, with its headers in place.
func appendSource(source []byte, name string) ([]byte, error) {
	text, err := support.ReadFile("support/" + name)
	source = fmt.Appendf(source, "#line 1 %q\n", name)
	number := 1
	for line := range strings.Lines(string(text)) {
		number++
		header, isInclude := strings.CutPrefix(line, "#include ")
		if !isInclude {
			source = append(source, line...)
			continue
		}
		if source, err = appendSource(source, strings.Trim(header, "\"\r\n")); err != nil {
			break
		}
		source = fmt.Appendf(source, "#line %d %q\n", number, name)
	}
	return source, err
}
