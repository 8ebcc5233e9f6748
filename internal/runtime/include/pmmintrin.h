/* SSE3. See lucc-simd.h. */

#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include <emmintrin.h>

#define _mm_addsub_ps(a, b) __lucc_sse2(__m128, "addsubps", a, b)
#define _mm_hadd_ps(a, b) __lucc_sse2(__m128, "haddps", a, b)
#define _mm_hsub_ps(a, b) __lucc_sse2(__m128, "hsubps", a, b)
#define _mm_movehdup_ps(a) __lucc_op1(__m128, "movshdup", a)
#define _mm_moveldup_ps(a) __lucc_op1(__m128, "movsldup", a)
#define _mm_addsub_pd(a, b) __lucc_sse2(__m128d, "addsubpd", a, b)
#define _mm_hadd_pd(a, b) __lucc_sse2(__m128d, "haddpd", a, b)
#define _mm_hsub_pd(a, b) __lucc_sse2(__m128d, "hsubpd", a, b)
#define _mm_movedup_pd(a) __lucc_op1(__m128d, "movddup", a)
#define _mm_lddqu_si128(a) _mm_loadu_si128(a)
#define _mm_loaddup_pd(a) _mm_load1_pd(a)

#define _MM_DENORMALS_ZERO_OFF 0
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(a) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (a))

#endif
