package abi

import (
	"strings"

	"lucc/internal/machine"
)

// The instruction set extensions, as bits of ir.Func.Features.
const (
	SSE machine.Features = 1 << iota
	SSE2
	SSE3
	SSSE3
	SSE41
	SSE42
	POPCNT
	AVX
	AVX2
	FMA
	F16C
	BMI
	BMI2
	LZCNT
	MOVBE
	AES
	PCLMUL
	SHA
	CX16
	CRC32
	ADX
	RDRND
	RDSEED
	XSAVE
)

// The levels of the psABI.
const (
	V1 = SSE | SSE2
	V2 = V1 | SSE3 | SSSE3 | SSE41 | SSE42 | POPCNT | CRC32 | CX16
	V3 = V2 | AVX | AVX2 | FMA | F16C | BMI | BMI2 | LZCNT | MOVBE | XSAVE
)

// An extension comes after those that it needs or brings with it.
type extension struct {
	bit           machine.Features
	option, macro string
	needs, brings machine.Features
}

var extensions = [...]extension{
	{POPCNT, "popcnt", "__POPCNT__", 0, 0},
	{CRC32, "crc32", "__CRC32__", 0, 0},
	{XSAVE, "xsave", "__XSAVE__", 0, 0},
	{SSE, "sse", "__SSE__", 0, 0},
	{SSE2, "sse2", "__SSE2__", SSE, 0},
	{SSE3, "sse3", "__SSE3__", SSE2, 0},
	{SSSE3, "ssse3", "__SSSE3__", SSE3, 0},
	{SSE41, "sse4.1", "__SSE4_1__", SSSE3, 0},
	{SSE42, "sse4.2", "__SSE4_2__", SSE41, POPCNT | CRC32},
	{AVX, "avx", "__AVX__", SSE42 | XSAVE, 0},
	{AVX2, "avx2", "__AVX2__", AVX, 0},
	{FMA, "fma", "__FMA__", AVX, 0},
	{F16C, "f16c", "__F16C__", AVX, 0},
	{BMI, "bmi", "__BMI__", 0, 0},
	{BMI2, "bmi2", "__BMI2__", 0, 0},
	{LZCNT, "lzcnt", "__LZCNT__", 0, 0},
	{MOVBE, "movbe", "__MOVBE__", 0, 0},
	{AES, "aes", "__AES__", SSE2, 0},
	{PCLMUL, "pclmul", "__PCLMUL__", SSE2, 0},
	{SHA, "sha", "__SHA__", SSE2, 0},
	{CX16, "cx16", "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", 0, 0},
	{ADX, "adx", "__ADX__", 0, 0},
	{RDRND, "rdrnd", "__RDRND__", 0, 0},
	{RDSEED, "rdseed", "__RDSEED__", 0, 0},
}

// BaseFeatures returns the features of every x86-64 processor.
func (Target) BaseFeatures() machine.Features { return V1 }

// ApplyFeature changes a set by one option, and reports whether it knows the option.
func (Target) ApplyFeature(set machine.Features, option string) (machine.Features, bool) {
	if processor, ok := strings.CutPrefix(option, "arch="); ok {
		features := processorFeatures(processor)
		return features, features != 0
	}
	switch {
	case option == "default", option == "mmx", option == "fpmath=sse", strings.HasPrefix(option, "tune="):
		return set, true
	case option == "sse4":
		option = "sse4.2"
	case option == "no-sse4":
		option = "no-sse4.1"
	}
	name, off := strings.CutPrefix(option, "no-")
	for i, e := range extensions {
		switch {
		case e.option != name:
		case off:
			return without(set, i), true
		default:
			return with(set, i), true
		}
	}
	return set, false
}

// with adds extension i and all that it implies.
func with(set machine.Features, i int) machine.Features {
	added := extensions[i].bit
	for ; i >= 0; i-- {
		if e := &extensions[i]; added&e.bit != 0 {
			added |= e.needs | e.brings
		}
	}
	return set | added
}

// without removes extension i and all that needs it.
func without(set machine.Features, i int) machine.Features {
	removed := extensions[i].bit
	for _, e := range extensions[i:] {
		if e.needs&removed != 0 {
			removed |= e.bit
		}
	}
	return set &^ removed
}

// processorFeatures returns those extensions of a processor that lucc knows, or zero.
func processorFeatures(name string) machine.Features {
	const broadwell = V3 | PCLMUL | RDRND | RDSEED | ADX
	switch name {
	case "x86-64", "k8", "opteron", "athlon64":
		return V1
	case "nocona":
		return V1 | SSE3 | CX16
	case "core2":
		return V1 | SSE3 | SSSE3 | CX16
	case "x86-64-v2", "nehalem", "corei7":
		return V2
	case "westmere":
		return V2 | PCLMUL
	case "sandybridge", "corei7-avx":
		return V2 | PCLMUL | AVX | XSAVE
	case "ivybridge", "core-avx-i":
		return V2 | PCLMUL | AVX | XSAVE | F16C | RDRND
	case "x86-64-v3", "x86-64-v4":
		return V3
	case "haswell", "core-avx2":
		return V3 | PCLMUL | RDRND
	case "broadwell":
		return broadwell
	case "skylake", "skylake-avx512", "cascadelake":
		return broadwell | AES
	case "icelake-client", "icelake-server", "tigerlake", "alderlake", "sapphirerapids", "znver1", "znver2", "znver3", "znver4":
		return broadwell | AES | SHA
	}
	return 0
}

// FeatureMacros returns the names of the macros that announce a set.
func (Target) FeatureMacros(set machine.Features) []string {
	var names []string
	for _, e := range extensions {
		if set&e.bit != 0 {
			names = append(names, e.macro)
		}
	}
	return names
}

// cpuFeatures names the bits that the runtime sets for __builtin_cpu_supports.
const cpuFeatures = "cmov mmx popcnt sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 sse4a fma4 xop fma avx512f bmi bmi2 aes pclmul " +
	"avx512vl avx512bw avx512dq avx512cd avx512er avx512pf avx512vbmi avx512ifma avx5124vnniw avx5124fmaps " +
	"avx512vpopcntdq avx512vbmi2 gfni vpclmulqdq avx512vnni avx512bitalg avx512bf16 avx512vp2intersect 3dnow " +
	"3dnowp adx abm cldemote clflushopt clwb clzero cmpxchg16b cmpxchg8b enqcmd f16c fsgsbase fxsave hle ibt " +
	"lahf_lm lm lwp lzcnt movbe movdir64b movdiri mwaitx osxsave pconfig pku prefetchwt1 prfchw ptwrite rdpid " +
	"rdrnd rdseed rtm serialize sgx sha shstk tbm tsxldtrk vaes waitpkg wbnoinvd xsave xsavec xsaveopt xsaves " +
	"amx-tile amx-int8 amx-bf16 uintr hreset kl aeskle widekl avxvnni avx512fp16 x86-64 x86-64-v2 x86-64-v3 " +
	"x86-64-v4"
