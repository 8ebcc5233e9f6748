/* AES and PCLMUL. See lucc-simd.h. */

#ifndef _WMMINTRIN_H_INCLUDED
#define _WMMINTRIN_H_INCLUDED

#include <emmintrin.h>

#define _mm_aesenc_si128(a, b) __lucc_sse2(__m128i, "aesenc", a, b)
#define _mm_aesenclast_si128(a, b) __lucc_sse2(__m128i, "aesenclast", a, b)
#define _mm_aesdec_si128(a, b) __lucc_sse2(__m128i, "aesdec", a, b)
#define _mm_aesdeclast_si128(a, b) __lucc_sse2(__m128i, "aesdeclast", a, b)
#define _mm_aesimc_si128(a) __lucc_op1(__m128i, "aesimc", a)
#define _mm_aeskeygenassist_si128(a, b) __lucc_op1i(__m128i, "aeskeygenassist", a, b)
#define _mm_clmulepi64_si128(a, b, c) __lucc_sse2i(__m128i, "pclmulqdq", a, b, c)

#endif
