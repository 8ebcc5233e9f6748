// What __builtin_cpu_supports and __builtin_cpu_is read on x86-64.
//
// The variables and the numbers of the features are fixed by the objects that
// gcc and clang produce. The vendor is reported, but not the model.

#include "types.h"

enum { EAX, EBX, ECX, EDX };
enum { BASIC, STRUCTURED, STRUCTURED_1, SAVE_AREA, TRACING, KEY_LOCKER, EXTENDED, EXTENDED_8, LEAF_COUNT };

static const struct { u32 leaf, subleaf; } leaves[LEAF_COUNT] = {
    {1, 0}, {7, 0}, {7, 1}, {0xd, 1}, {0x14, 0}, {0x19, 0}, {0x80000001, 0}, {0x80000008, 0},
};

// The registers that the operating system must save, as bits of XCR0.
enum { YMM = 0x6, ZMM = 0xe6, TILES = 0x60000 };

// Name, then where CPUID reports it, then the registers that it needs.
#define FEATURES(X) \
    X(CMOV, BASIC, EDX, 15, 0)                        X(MMX, BASIC, EDX, 23, 0)                        \
    X(POPCNT, BASIC, ECX, 23, 0)                      X(SSE, BASIC, EDX, 25, 0)                        \
    X(SSE2, BASIC, EDX, 26, 0)                        X(SSE3, BASIC, ECX, 0, 0)                        \
    X(SSSE3, BASIC, ECX, 9, 0)                        X(SSE4_1, BASIC, ECX, 19, 0)                     \
    X(SSE4_2, BASIC, ECX, 20, 0)                      X(AVX, BASIC, ECX, 28, YMM)                      \
    X(AVX2, STRUCTURED, EBX, 5, YMM)                  X(SSE4A, EXTENDED, ECX, 6, 0)                    \
    X(FMA4, EXTENDED, ECX, 16, YMM)                   X(XOP, EXTENDED, ECX, 11, YMM)                   \
    X(FMA, BASIC, ECX, 12, YMM)                       X(AVX512F, STRUCTURED, EBX, 16, ZMM)             \
    X(BMI, STRUCTURED, EBX, 3, 0)                     X(BMI2, STRUCTURED, EBX, 8, 0)                   \
    X(AES, BASIC, ECX, 25, 0)                         X(PCLMUL, BASIC, ECX, 1, 0)                      \
    X(AVX512VL, STRUCTURED, EBX, 31, ZMM)             X(AVX512BW, STRUCTURED, EBX, 30, ZMM)            \
    X(AVX512DQ, STRUCTURED, EBX, 17, ZMM)             X(AVX512CD, STRUCTURED, EBX, 28, ZMM)            \
    X(AVX512ER, STRUCTURED, EBX, 27, ZMM)             X(AVX512PF, STRUCTURED, EBX, 26, ZMM)            \
    X(AVX512VBMI, STRUCTURED, ECX, 1, ZMM)            X(AVX512IFMA, STRUCTURED, EBX, 21, ZMM)          \
    X(AVX5124VNNIW, STRUCTURED, EDX, 2, ZMM)          X(AVX5124FMAPS, STRUCTURED, EDX, 3, ZMM)         \
    X(AVX512VPOPCNTDQ, STRUCTURED, ECX, 14, ZMM)      X(AVX512VBMI2, STRUCTURED, ECX, 6, ZMM)          \
    X(GFNI, STRUCTURED, ECX, 8, 0)                    X(VPCLMULQDQ, STRUCTURED, ECX, 10, YMM)          \
    X(AVX512VNNI, STRUCTURED, ECX, 11, ZMM)           X(AVX512BITALG, STRUCTURED, ECX, 12, ZMM)        \
    X(AVX512BF16, STRUCTURED_1, EAX, 5, ZMM)          X(AVX512VP2INTERSECT, STRUCTURED, EDX, 8, ZMM)   \
    X(3DNOW, EXTENDED, EDX, 31, 0)                    X(3DNOWP, EXTENDED, EDX, 30, 0)                  \
    X(ADX, STRUCTURED, EBX, 19, 0)                    X(ABM, EXTENDED, ECX, 5, 0)                      \
    X(CLDEMOTE, STRUCTURED, ECX, 25, 0)               X(CLFLUSHOPT, STRUCTURED, EBX, 23, 0)            \
    X(CLWB, STRUCTURED, EBX, 24, 0)                   X(CLZERO, EXTENDED_8, EBX, 0, 0)                 \
    X(CMPXCHG16B, BASIC, ECX, 13, 0)                  X(CMPXCHG8B, BASIC, EDX, 8, 0)                   \
    X(ENQCMD, STRUCTURED, ECX, 29, 0)                 X(F16C, BASIC, ECX, 29, YMM)                     \
    X(FSGSBASE, STRUCTURED, EBX, 0, 0)                X(FXSAVE, BASIC, EDX, 24, 0)                     \
    X(HLE, STRUCTURED, EBX, 4, 0)                     X(IBT, STRUCTURED, EDX, 20, 0)                   \
    X(LAHF_LM, EXTENDED, ECX, 0, 0)                   X(LM, EXTENDED, EDX, 29, 0)                      \
    X(LWP, EXTENDED, ECX, 15, 0)                      X(LZCNT, EXTENDED, ECX, 5, 0)                    \
    X(MOVBE, BASIC, ECX, 22, 0)                       X(MOVDIR64B, STRUCTURED, ECX, 28, 0)             \
    X(MOVDIRI, STRUCTURED, ECX, 27, 0)                X(MWAITX, EXTENDED, ECX, 29, 0)                  \
    X(OSXSAVE, BASIC, ECX, 27, 0)                     X(PCONFIG, STRUCTURED, EDX, 18, 0)               \
    X(PKU, STRUCTURED, ECX, 4, 0)                     X(PREFETCHWT1, STRUCTURED, ECX, 0, 0)            \
    X(PRFCHW, EXTENDED, ECX, 8, 0)                    X(PTWRITE, TRACING, EBX, 4, 0)                   \
    X(RDPID, STRUCTURED, ECX, 22, 0)                  X(RDRND, BASIC, ECX, 30, 0)                      \
    X(RDSEED, STRUCTURED, EBX, 18, 0)                 X(RTM, STRUCTURED, EBX, 11, 0)                   \
    X(SERIALIZE, STRUCTURED, EDX, 14, 0)              X(SGX, STRUCTURED, EBX, 2, 0)                    \
    X(SHA, STRUCTURED, EBX, 29, 0)                    X(SHSTK, STRUCTURED, ECX, 7, 0)                  \
    X(TBM, EXTENDED, ECX, 21, 0)                      X(TSXLDTRK, STRUCTURED, EDX, 16, 0)              \
    X(VAES, STRUCTURED, ECX, 9, YMM)                  X(WAITPKG, STRUCTURED, ECX, 5, 0)                \
    X(WBNOINVD, EXTENDED_8, EBX, 9, 0)                X(XSAVE, BASIC, ECX, 26, 0)                      \
    X(XSAVEC, SAVE_AREA, EAX, 1, 0)                   X(XSAVEOPT, SAVE_AREA, EAX, 0, 0)                \
    X(XSAVES, SAVE_AREA, EAX, 3, 0)                   X(AMX_TILE, STRUCTURED, EDX, 24, TILES)          \
    X(AMX_INT8, STRUCTURED, EDX, 25, TILES)           X(AMX_BF16, STRUCTURED, EDX, 22, TILES)          \
    X(UINTR, STRUCTURED, EDX, 5, 0)                   X(HRESET, STRUCTURED_1, EAX, 22, 0)              \
    X(KL, STRUCTURED, ECX, 23, 0)                     X(AESKLE, KEY_LOCKER, EBX, 0, 0)                 \
    X(WIDEKL, KEY_LOCKER, EBX, 2, 0)                  X(AVXVNNI, STRUCTURED_1, EAX, 4, YMM)            \
    X(AVX512FP16, STRUCTURED, EDX, 23, ZMM)

#define NUMBER(name, leaf, reg, bit, state) HAS_##name,
enum { FEATURES(NUMBER) LEVEL_1, LEVEL_2, LEVEL_3, LEVEL_4 };

#define ROW(name, leaf, reg, bit, state) {leaf, reg, bit, state},
static const struct { u8 leaf, reg, bit; u32 state; } features[] = {FEATURES(ROW)};

// What each level of the x86-64 ABI adds to the one before.
#define BIT(name) ((u128)1 << HAS_##name)
static const u128 levels[] = {
    BIT(LM) | BIT(SSE2),
    BIT(CMPXCHG16B) | BIT(LAHF_LM) | BIT(POPCNT) | BIT(SSE4_2),
    BIT(AVX2) | BIT(BMI) | BIT(BMI2) | BIT(F16C) | BIT(FMA) | BIT(LZCNT) | BIT(MOVBE),
    BIT(AVX512BW) | BIT(AVX512CD) | BIT(AVX512DQ) | BIT(AVX512VL),
};

enum { INTEL = 1, AMD, OTHER_VENDOR };

struct { u32 vendor, type, subtype, features; } __cpu_model; // features 0 to 31
u32 __cpu_features2[3];                                      // the rest

static void cpuid(u32 leaf, u32 subleaf, u32 *result) {
    u32 a = leaf, b, c = subleaf, d;
    __asm__("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
    result[EAX] = a, result[EBX] = b, result[ECX] = c, result[EDX] = d;
}

// This may run from the resolver of an indirect function, so it calls nothing.
int __cpu_indicator_init(void) {
    if (__cpu_model.vendor)
        return 0;
    u32 basic[4], extended[4], answers[LEAF_COUNT][4];
    cpuid(0, 0, basic);
    cpuid(0x80000000, 0, extended);
    u32 valid = 0; // by leaf
    for (int i = 0; i < LEAF_COUNT; i++) {
        if (leaves[i].leaf <= (i < EXTENDED ? basic : extended)[EAX]) {
            cpuid(leaves[i].leaf, leaves[i].subleaf, answers[i]);
            valid |= 1 << i;
        }
    }
    u32 saved = 0, upper;
    if (answers[BASIC][ECX] >> features[HAS_OSXSAVE].bit & 1)
        __asm__ volatile("xgetbv" : "=a"(saved), "=d"(upper) : "c"(0));

    u128 found = 0;
    for (int i = 0; i < LEVEL_1; i++) {
        int leaf = features[i].leaf;
        if (valid >> leaf & 1 && (saved & features[i].state) == features[i].state)
            found |= (u128)(answers[leaf][features[i].reg] >> features[i].bit & 1) << i;
    }
    for (int i = 0; i <= LEVEL_4 - LEVEL_1 && (found & levels[i]) == levels[i]; i++)
        found |= (u128)1 << (LEVEL_1 + i);

    __cpu_model.features = found;
    for (int i = 0; i < 3; i++)
        __cpu_features2[i] = found >> 32 * (i + 1);
    // The first four letters of "GenuineIntel" and "AuthenticAMD".
    __cpu_model.vendor = basic[EBX] == 0x756e6547 ? INTEL : basic[EBX] == 0x68747541 ? AMD : OTHER_VENDOR;
    return 0;
}

__attribute__((constructor(101))) static void detect(void) { __cpu_indicator_init(); }
