/* SSE. See lucc-simd.h. */

#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include <mmintrin.h>
#include <mm_malloc.h>

#define _mm_add_ps(a, b) __lucc_lanes(__m128, __m128, a, +, b)
#define _mm_sub_ps(a, b) __lucc_lanes(__m128, __m128, a, -, b)
#define _mm_mul_ps(a, b) __lucc_lanes(__m128, __m128, a, *, b)
#define _mm_div_ps(a, b) __lucc_lanes(__m128, __m128, a, /, b)
#define _mm_and_ps(a, b) __lucc_sse2(__m128, "andps", a, b)
#define _mm_or_ps(a, b) __lucc_sse2(__m128, "orps", a, b)
#define _mm_xor_ps(a, b) __lucc_sse2(__m128, "xorps", a, b)
#define _mm_min_ps(a, b) __lucc_sse2(__m128, "minps", a, b)
#define _mm_max_ps(a, b) __lucc_sse2(__m128, "maxps", a, b)
#define _mm_andnot_ps(a, b) __lucc_sse2(__m128, "andnps", a, b)
#define _mm_unpacklo_ps(a, b) __lucc_sse2(__m128, "unpcklps", a, b)
#define _mm_unpackhi_ps(a, b) __lucc_sse2(__m128, "unpckhps", a, b)
#define _mm_shuffle_ps(a, b, c) __lucc_sse2i(__m128, "shufps", a, b, c)
#define _mm_sqrt_ps(a) __lucc_op1(__m128, "sqrtps", a)
#define _mm_rcp_ps(a) __lucc_op1(__m128, "rcpps", a)
#define _mm_rsqrt_ps(a) __lucc_op1(__m128, "rsqrtps", a)
#define _mm_movemask_ps(a) __lucc_asm(int, "=r", "%vmovmskps %1, %0", "x"(a))

#define _mm_load_ps(a) __lucc_load(__m128, __m128, a)
#define _mm_loadu_ps(a) __lucc_load(__m128, __m128_u, a)
#define _mm_store_ps(a, b) __lucc_store(__m128, a, b)
#define _mm_storeu_ps(a, b) __lucc_store(__m128_u, a, b)
#define _mm_stream_ps(a, b) __lucc_stream(__m128, "%vmovntps", "x", a, b)
#define _mm_setzero_ps() __lucc_make(__m128, __m128, 0)
#define _mm_undefined_ps() _mm_setzero_ps()
#define _mm_set_ps(e3, e2, e1, e0) __lucc_make(__m128, __m128, e0, e1, e2, e3)
#define _mm_setr_ps(...) __lucc_make(__m128, __m128, __VA_ARGS__)
#define _mm_set1_ps(a) __lucc_fill(__m128, __m128, float, 4, a)

#define _mm_add_ss(a, b) __lucc_sse2(__m128, "addss", a, b)
#define _mm_sub_ss(a, b) __lucc_sse2(__m128, "subss", a, b)
#define _mm_mul_ss(a, b) __lucc_sse2(__m128, "mulss", a, b)
#define _mm_div_ss(a, b) __lucc_sse2(__m128, "divss", a, b)
#define _mm_min_ss(a, b) __lucc_sse2(__m128, "minss", a, b)
#define _mm_max_ss(a, b) __lucc_sse2(__m128, "maxss", a, b)
#define _mm_move_ss(a, b) __lucc_sse2(__m128, "movss", a, b)
#define _mm_cmpeq_ps(a, b) __lucc_sse2(__m128, "cmpeqps", a, b)
#define _mm_cmplt_ps(a, b) __lucc_sse2(__m128, "cmpltps", a, b)
#define _mm_cmple_ps(a, b) __lucc_sse2(__m128, "cmpleps", a, b)
#define _mm_cmpneq_ps(a, b) __lucc_sse2(__m128, "cmpneqps", a, b)
#define _mm_cmpnlt_ps(a, b) __lucc_sse2(__m128, "cmpnltps", a, b)
#define _mm_cmpnle_ps(a, b) __lucc_sse2(__m128, "cmpnleps", a, b)
#define _mm_cmpord_ps(a, b) __lucc_sse2(__m128, "cmpordps", a, b)
#define _mm_cmpunord_ps(a, b) __lucc_sse2(__m128, "cmpunordps", a, b)
#define _mm_cmpgt_ps(a, b) _mm_cmplt_ps(b, a)
#define _mm_cmpge_ps(a, b) _mm_cmple_ps(b, a)
#define _mm_cmpngt_ps(a, b) _mm_cmpnlt_ps(b, a)
#define _mm_cmpnge_ps(a, b) _mm_cmpnle_ps(b, a)
#define _mm_cmpeq_ss(a, b) __lucc_sse2(__m128, "cmpeqss", a, b)
#define _mm_cmplt_ss(a, b) __lucc_sse2(__m128, "cmpltss", a, b)
#define _mm_cmple_ss(a, b) __lucc_sse2(__m128, "cmpless", a, b)
#define _mm_cmpneq_ss(a, b) __lucc_sse2(__m128, "cmpneqss", a, b)
#define _mm_cmpnlt_ss(a, b) __lucc_sse2(__m128, "cmpnltss", a, b)
#define _mm_cmpnle_ss(a, b) __lucc_sse2(__m128, "cmpnless", a, b)
#define _mm_cmpord_ss(a, b) __lucc_sse2(__m128, "cmpordss", a, b)
#define _mm_cmpunord_ss(a, b) __lucc_sse2(__m128, "cmpunordss", a, b)
#define _mm_cmpgt_ss(a, b) __lucc_swapped(__m128, _mm_cmplt_ss, _mm_move_ss, a, b)
#define _mm_cmpge_ss(a, b) __lucc_swapped(__m128, _mm_cmple_ss, _mm_move_ss, a, b)
#define _mm_cmpngt_ss(a, b) __lucc_swapped(__m128, _mm_cmpnlt_ss, _mm_move_ss, a, b)
#define _mm_cmpnge_ss(a, b) __lucc_swapped(__m128, _mm_cmpnle_ss, _mm_move_ss, a, b)
#define _mm_comieq_ss(a, b) (((__m128)(a))[0] == ((__m128)(b))[0])
#define _mm_comilt_ss(a, b) (((__m128)(a))[0] < ((__m128)(b))[0])
#define _mm_comile_ss(a, b) (((__m128)(a))[0] <= ((__m128)(b))[0])
#define _mm_comigt_ss(a, b) (((__m128)(a))[0] > ((__m128)(b))[0])
#define _mm_comige_ss(a, b) (((__m128)(a))[0] >= ((__m128)(b))[0])
#define _mm_comineq_ss(a, b) (((__m128)(a))[0] != ((__m128)(b))[0])
#define _mm_ucomieq_ss(a, b) (((__m128)(a))[0] == ((__m128)(b))[0])
#define _mm_ucomilt_ss(a, b) (((__m128)(a))[0] < ((__m128)(b))[0])
#define _mm_ucomile_ss(a, b) (((__m128)(a))[0] <= ((__m128)(b))[0])
#define _mm_ucomigt_ss(a, b) (((__m128)(a))[0] > ((__m128)(b))[0])
#define _mm_ucomige_ss(a, b) (((__m128)(a))[0] >= ((__m128)(b))[0])
#define _mm_ucomineq_ss(a, b) (((__m128)(a))[0] != ((__m128)(b))[0])

#define _mm_set_ss(a) __lucc_make(__m128, __m128, a)
#define _mm_set_ps1(a) _mm_set1_ps(a)
#define _mm_load_ss(a) _mm_set_ss(__lucc_load(float, __lucc_float, a))
#define _mm_load1_ps(a) _mm_set1_ps(__lucc_load(float, __lucc_float, a))
#define _mm_load_ps1(a) _mm_load1_ps(a)
#define _mm_loadr_ps(a) __lucc_self(__m128, "shufps", _mm_load_ps(a), 0x1b)
#define _mm_storer_ps(a, b) _mm_store_ps(a, __lucc_self(__m128, "shufps", b, 0x1b))
#define _mm_store_ss(a, b) __lucc_store(__lucc_float, a, ((__m128)(b))[0])
#define _mm_store1_ps(a, b) _mm_storeu_ps(a, __lucc_self(__m128, "shufps", b, 0))
#define _mm_store_ps1(a, b) _mm_store1_ps(a, b)
#define _mm_cvtss_f32(a) ((float)((__m128)(a))[0])
#define _mm_cvtss_si32(a) __lucc_asm(int, "=r", "%vcvtss2si %1, %0", "x"(a))
#define _mm_cvttss_si32(a) __lucc_asm(int, "=r", "%vcvttss2si %1, %0", "x"(a))
#define _mm_cvtsi32_ss(a, b) __lucc_asm(__m128, "=x", "%vcvtsi2ss %2, %d0", "0"(a), "r"((int)(b)))
#define _mm_cvtss_si64(a) __lucc_asm(long long, "=r", "%vcvtss2si %1, %0", "x"(a))
#define _mm_cvttss_si64(a) __lucc_asm(long long, "=r", "%vcvttss2si %1, %0", "x"(a))
#define _mm_cvtsi64_ss(a, b) __lucc_asm(__m128, "=x", "%vcvtsi2ss %2, %d0", "0"(a), "r"((long long)(b)))
#define _mm_cvtss_si64x(a) __lucc_asm(long long, "=r", "%vcvtss2si %1, %0", "x"(a))
#define _mm_cvttss_si64x(a) __lucc_asm(long long, "=r", "%vcvttss2si %1, %0", "x"(a))
#define _mm_cvtsi64x_ss(a, b) __lucc_asm(__m128, "=x", "%vcvtsi2ss %2, %d0", "0"(a), "r"((long long)(b)))
#define _mm_sqrt_ss(a) __lucc_low(__m128, "sqrtss", a)
#define _mm_rcp_ss(a) __lucc_low(__m128, "rcpss", a)
#define _mm_rsqrt_ss(a) __lucc_low(__m128, "rsqrtss", a)
#define _mm_cvt_ss2si(a) _mm_cvtss_si32(a)
#define _mm_cvtt_ss2si(a) _mm_cvttss_si32(a)
#define _mm_cvt_si2ss(a, b) _mm_cvtsi32_ss(a, b)
#define _mm_movehl_ps(a, b) __lucc_sse2(__m128, "movhlps", a, b)
#define _mm_movelh_ps(a, b) __lucc_sse2(__m128, "movlhps", a, b)
#define _mm_loadl_pi(a, b) __lucc_insert(__m128, __v2di, 2, a, __lucc_load(long long, __lucc_long, b), 0)
#define _mm_storel_pi(a, b) __lucc_store(__lucc_long, a, ((__v2di)(b))[0])
#define _mm_loadh_pi(a, b) __lucc_insert(__m128, __v2di, 2, a, __lucc_load(long long, __lucc_long, b), 1)
#define _mm_storeh_pi(a, b) __lucc_store(__lucc_long, a, ((__v2di)(b))[1])

#define _MM_SHUFFLE(a, b, c, d) ((a) << 6 | (b) << 4 | (c) << 2 | (d))
#define _MM_TRANSPOSE4_PS(a, b, c, d) do { \
    __m128 __lucc_low_ab = _mm_unpacklo_ps(a, b), __lucc_high_ab = _mm_unpackhi_ps(a, b); \
    __m128 __lucc_low_cd = _mm_unpacklo_ps(c, d), __lucc_high_cd = _mm_unpackhi_ps(c, d); \
    (a) = _mm_movelh_ps(__lucc_low_ab, __lucc_low_cd); \
    (b) = _mm_movehl_ps(__lucc_low_cd, __lucc_low_ab); \
    (c) = _mm_movelh_ps(__lucc_high_ab, __lucc_high_cd); \
    (d) = _mm_movehl_ps(__lucc_high_cd, __lucc_high_ab); \
} while (0)

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(p, hint) __builtin_prefetch(p, (hint) >> 2 & 1, (hint) & 3)
#define _mm_sfence() __lucc_effect("sfence", )
#define _mm_pause() __lucc_effect("pause", )

/* The control and status register. */
#define _mm_getcsr() __extension__({ \
    unsigned __lucc_csr; \
    __asm__ __volatile__("%vstmxcsr %0" : "=m"(__lucc_csr)); \
    __lucc_csr; })
#define _mm_setcsr(a) __extension__({ \
    unsigned __lucc_csr = (a); \
    __lucc_effect("%vldmxcsr %0", "m"(__lucc_csr)); })
#define _MM_EXCEPT_INVALID 0x1
#define _MM_EXCEPT_DENORM 0x2
#define _MM_EXCEPT_DIV_ZERO 0x4
#define _MM_EXCEPT_OVERFLOW 0x8
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_MASK_INVALID 0x80
#define _MM_MASK_DENORM 0x100
#define _MM_MASK_DIV_ZERO 0x200
#define _MM_MASK_OVERFLOW 0x400
#define _MM_MASK_UNDERFLOW 0x800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(a) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (a))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(a) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (a))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(a) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (a))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(a) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (a))

#include <emmintrin.h>

#endif
