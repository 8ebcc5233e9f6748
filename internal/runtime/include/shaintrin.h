/* SHA, which has no VEX forms. See lucc-simd.h. */

#ifndef _SHAINTRIN_H_INCLUDED
#define _SHAINTRIN_H_INCLUDED

#include <emmintrin.h>

#define _mm_sha1msg1_epu32(a, b) __lucc_asm(__m128i, "=x", "sha1msg1 %2, %0", "0"(a), "x"(b))
#define _mm_sha1msg2_epu32(a, b) __lucc_asm(__m128i, "=x", "sha1msg2 %2, %0", "0"(a), "x"(b))
#define _mm_sha1nexte_epu32(a, b) __lucc_asm(__m128i, "=x", "sha1nexte %2, %0", "0"(a), "x"(b))
#define _mm_sha256msg1_epu32(a, b) __lucc_asm(__m128i, "=x", "sha256msg1 %2, %0", "0"(a), "x"(b))
#define _mm_sha256msg2_epu32(a, b) __lucc_asm(__m128i, "=x", "sha256msg2 %2, %0", "0"(a), "x"(b))
#define _mm_sha1rnds4_epu32(a, b, c) __lucc_asm(__m128i, "=x", "sha1rnds4 %3, %2, %0", "0"(a), "x"(b), __lucc_imm(c))
#define _mm_sha256rnds2_epu32(a, b, c) __lucc_asm(__m128i, "=x", "sha256rnds2 %3, %2, %0", "0"(a), "x"(b), "Yz"(c))

#endif
