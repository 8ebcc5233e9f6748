/* SSSE3. See lucc-simd.h. */

#ifndef _TMMINTRIN_H_INCLUDED
#define _TMMINTRIN_H_INCLUDED

#include <pmmintrin.h>

#define _mm_abs_epi8(a) __lucc_op1(__m128i, "pabsb", a)
#define _mm_abs_epi16(a) __lucc_op1(__m128i, "pabsw", a)
#define _mm_abs_epi32(a) __lucc_op1(__m128i, "pabsd", a)
#define _mm_sign_epi8(a, b) __lucc_sse2(__m128i, "psignb", a, b)
#define _mm_sign_epi16(a, b) __lucc_sse2(__m128i, "psignw", a, b)
#define _mm_sign_epi32(a, b) __lucc_sse2(__m128i, "psignd", a, b)
#define _mm_hadd_epi16(a, b) __lucc_sse2(__m128i, "phaddw", a, b)
#define _mm_hadd_epi32(a, b) __lucc_sse2(__m128i, "phaddd", a, b)
#define _mm_hadds_epi16(a, b) __lucc_sse2(__m128i, "phaddsw", a, b)
#define _mm_hsub_epi16(a, b) __lucc_sse2(__m128i, "phsubw", a, b)
#define _mm_hsub_epi32(a, b) __lucc_sse2(__m128i, "phsubd", a, b)
#define _mm_hsubs_epi16(a, b) __lucc_sse2(__m128i, "phsubsw", a, b)
#define _mm_maddubs_epi16(a, b) __lucc_sse2(__m128i, "pmaddubsw", a, b)
#define _mm_mulhrs_epi16(a, b) __lucc_sse2(__m128i, "pmulhrsw", a, b)
#define _mm_shuffle_epi8(a, b) __lucc_sse2(__m128i, "pshufb", a, b)
#define _mm_alignr_epi8(a, b, c) __lucc_sse2i(__m128i, "palignr", a, b, c)

#endif
