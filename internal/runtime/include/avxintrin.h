/* AVX. See lucc-simd.h. */

#ifndef _AVXINTRIN_H_INCLUDED
#define _AVXINTRIN_H_INCLUDED

#include <smmintrin.h>

typedef float __m256 __attribute__((__vector_size__(32), __may_alias__));
typedef float __m256_u __attribute__((__vector_size__(32), __may_alias__, __aligned__(1)));
typedef double __m256d __attribute__((__vector_size__(32), __may_alias__));
typedef double __m256d_u __attribute__((__vector_size__(32), __may_alias__, __aligned__(1)));
typedef long long __m256i __attribute__((__vector_size__(32), __may_alias__));
typedef long long __m256i_u __attribute__((__vector_size__(32), __may_alias__, __aligned__(1)));
typedef char __v32qi __attribute__((__vector_size__(32)));
typedef unsigned char __v32qu __attribute__((__vector_size__(32)));
typedef short __v16hi __attribute__((__vector_size__(32)));
typedef unsigned short __v16hu __attribute__((__vector_size__(32)));
typedef int __v8si __attribute__((__vector_size__(32)));
typedef unsigned int __v8su __attribute__((__vector_size__(32)));
typedef long long __v4di __attribute__((__vector_size__(32)));
typedef unsigned long long __v4du __attribute__((__vector_size__(32)));
typedef float __v8sf __attribute__((__vector_size__(32)));
typedef double __v4df __attribute__((__vector_size__(32)));

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

#define __lucc_maskload(T, insn, p, mask) __lucc_asm(T, "=x", insn " %1, %2, %0", "m"(*(const T##_u *)(p)), "x"(mask))
#define __lucc_maskstore(T, insn, p, mask, a) __extension__({ __asm__(insn " %2, %1, %0" : "+m"(*(T##_u *)(p)) : "x"(mask), "x"(a)); })

#define _mm256_add_ps(a, b) __lucc_lanes(__m256, __m256, a, +, b)
#define _mm256_sub_ps(a, b) __lucc_lanes(__m256, __m256, a, -, b)
#define _mm256_mul_ps(a, b) __lucc_lanes(__m256, __m256, a, *, b)
#define _mm256_div_ps(a, b) __lucc_lanes(__m256, __m256, a, /, b)
#define _mm256_and_ps(a, b) __lucc_avx2(__m256, "andps", a, b)
#define _mm256_or_ps(a, b) __lucc_avx2(__m256, "orps", a, b)
#define _mm256_xor_ps(a, b) __lucc_avx2(__m256, "xorps", a, b)
#define _mm256_min_ps(a, b) __lucc_avx2(__m256, "minps", a, b)
#define _mm256_max_ps(a, b) __lucc_avx2(__m256, "maxps", a, b)
#define _mm256_andnot_ps(a, b) __lucc_avx2(__m256, "andnps", a, b)
#define _mm256_unpacklo_ps(a, b) __lucc_avx2(__m256, "unpcklps", a, b)
#define _mm256_unpackhi_ps(a, b) __lucc_avx2(__m256, "unpckhps", a, b)
#define _mm256_shuffle_ps(a, b, c) __lucc_avx2i(__m256, "shufps", a, b, c)
#define _mm256_sqrt_ps(a) __lucc_op1(__m256, "sqrtps", a)
#define _mm256_rcp_ps(a) __lucc_op1(__m256, "rcpps", a)
#define _mm256_rsqrt_ps(a) __lucc_op1(__m256, "rsqrtps", a)
#define _mm256_movemask_ps(a) __lucc_asm(int, "=r", "%vmovmskps %1, %0", "x"(a))

#define _mm256_load_ps(a) __lucc_load(__m256, __m256, a)
#define _mm256_loadu_ps(a) __lucc_load(__m256, __m256_u, a)
#define _mm256_store_ps(a, b) __lucc_store(__m256, a, b)
#define _mm256_storeu_ps(a, b) __lucc_store(__m256_u, a, b)
#define _mm256_stream_ps(a, b) __lucc_stream(__m256, "%vmovntps", "x", a, b)
#define _mm256_setzero_ps() __lucc_make(__m256, __m256, 0)
#define _mm256_undefined_ps() _mm256_setzero_ps()
#define _mm256_set_ps(e7, e6, e5, e4, e3, e2, e1, e0) __lucc_make(__m256, __m256, e0, e1, e2, e3, e4, e5, e6, e7)
#define _mm256_setr_ps(...) __lucc_make(__m256, __m256, __VA_ARGS__)
#define _mm256_set1_ps(a) __lucc_fill(__m256, __m256, float, 8, a)
#define _mm256_addsub_ps(a, b) __lucc_avx2(__m256, "addsubps", a, b)
#define _mm256_hadd_ps(a, b) __lucc_avx2(__m256, "haddps", a, b)
#define _mm256_hsub_ps(a, b) __lucc_avx2(__m256, "hsubps", a, b)
#define _mm256_movehdup_ps(a) __lucc_op1(__m256, "movshdup", a)
#define _mm256_moveldup_ps(a) __lucc_op1(__m256, "movsldup", a)
#define _mm256_blend_ps(a, b, c) __lucc_avx2i(__m256, "blendps", a, b, c)
#define _mm256_blendv_ps(a, b, c) __lucc_asm(__m256, "=x", "vblendvps %3, %2, %1, %0", "x"(a), "x"(b), "x"(c))
#define _mm256_round_ps(a, b) __lucc_op1i(__m256, "roundps", a, b)
#define _mm256_dp_ps(a, b, c) __lucc_avx2i(__m256, "dpps", a, b, c)
#define _mm256_floor_ps(a) _mm256_round_ps(a, _MM_FROUND_FLOOR)
#define _mm256_ceil_ps(a) _mm256_round_ps(a, _MM_FROUND_CEIL)
#define _mm_cmp_ps(a, b, c) __lucc_avx2i(__m128, "cmpps", a, b, c)
#define _mm_permute_ps(a, b) __lucc_op1i(__m128, "permilps", a, b)
#define _mm_permutevar_ps(a, b) __lucc_avx2(__m128, "permilps", a, b)
#define _mm_testz_ps(a, b) __lucc_flag("testps %2, %1", "z", "x"(a), "x"(b))
#define _mm_testc_ps(a, b) __lucc_flag("testps %2, %1", "c", "x"(a), "x"(b))
#define _mm_testnzc_ps(a, b) __lucc_flag("testps %2, %1", "a", "x"(a), "x"(b))
#define _mm_maskload_ps(a, b) __lucc_maskload(__m128, "vmaskmovps", a, b)
#define _mm_maskstore_ps(a, b, c) __lucc_maskstore(__m128, "vmaskmovps", a, b, c)
#define _mm256_cmp_ps(a, b, c) __lucc_avx2i(__m256, "cmpps", a, b, c)
#define _mm256_permute_ps(a, b) __lucc_op1i(__m256, "permilps", a, b)
#define _mm256_permutevar_ps(a, b) __lucc_avx2(__m256, "permilps", a, b)
#define _mm256_testz_ps(a, b) __lucc_flag("testps %2, %1", "z", "x"(a), "x"(b))
#define _mm256_testc_ps(a, b) __lucc_flag("testps %2, %1", "c", "x"(a), "x"(b))
#define _mm256_testnzc_ps(a, b) __lucc_flag("testps %2, %1", "a", "x"(a), "x"(b))
#define _mm256_maskload_ps(a, b) __lucc_maskload(__m256, "vmaskmovps", a, b)
#define _mm256_maskstore_ps(a, b, c) __lucc_maskstore(__m256, "vmaskmovps", a, b, c)
#define _mm_cmp_ss(a, b, c) __lucc_avx2i(__m128, "cmpss", a, b, c)
#define _mm256_broadcast_ss(a) __lucc_asm(__m256, "=x", "vbroadcastss %1, %0", "m"(*(const __lucc_float *)(a)))
#define _mm256_broadcast_ps(a) __lucc_asm(__m256, "=x", "vbroadcastf128 %1, %0", "m"(*(const __m128_u *)(a)))
#define _mm256_cvtss_f32(a) ((float)((__m256)(a))[0])

#define _mm256_add_pd(a, b) __lucc_lanes(__m256d, __m256d, a, +, b)
#define _mm256_sub_pd(a, b) __lucc_lanes(__m256d, __m256d, a, -, b)
#define _mm256_mul_pd(a, b) __lucc_lanes(__m256d, __m256d, a, *, b)
#define _mm256_div_pd(a, b) __lucc_lanes(__m256d, __m256d, a, /, b)
#define _mm256_and_pd(a, b) __lucc_avx2(__m256d, "andpd", a, b)
#define _mm256_or_pd(a, b) __lucc_avx2(__m256d, "orpd", a, b)
#define _mm256_xor_pd(a, b) __lucc_avx2(__m256d, "xorpd", a, b)
#define _mm256_min_pd(a, b) __lucc_avx2(__m256d, "minpd", a, b)
#define _mm256_max_pd(a, b) __lucc_avx2(__m256d, "maxpd", a, b)
#define _mm256_andnot_pd(a, b) __lucc_avx2(__m256d, "andnpd", a, b)
#define _mm256_unpacklo_pd(a, b) __lucc_avx2(__m256d, "unpcklpd", a, b)
#define _mm256_unpackhi_pd(a, b) __lucc_avx2(__m256d, "unpckhpd", a, b)
#define _mm256_shuffle_pd(a, b, c) __lucc_avx2i(__m256d, "shufpd", a, b, c)
#define _mm256_sqrt_pd(a) __lucc_op1(__m256d, "sqrtpd", a)
#define _mm256_movemask_pd(a) __lucc_asm(int, "=r", "%vmovmskpd %1, %0", "x"(a))

#define _mm256_load_pd(a) __lucc_load(__m256d, __m256d, a)
#define _mm256_loadu_pd(a) __lucc_load(__m256d, __m256d_u, a)
#define _mm256_store_pd(a, b) __lucc_store(__m256d, a, b)
#define _mm256_storeu_pd(a, b) __lucc_store(__m256d_u, a, b)
#define _mm256_stream_pd(a, b) __lucc_stream(__m256d, "%vmovntpd", "x", a, b)
#define _mm256_setzero_pd() __lucc_make(__m256d, __m256d, 0)
#define _mm256_undefined_pd() _mm256_setzero_pd()
#define _mm256_set_pd(e3, e2, e1, e0) __lucc_make(__m256d, __m256d, e0, e1, e2, e3)
#define _mm256_setr_pd(...) __lucc_make(__m256d, __m256d, __VA_ARGS__)
#define _mm256_set1_pd(a) __lucc_fill(__m256d, __m256d, double, 4, a)
#define _mm256_addsub_pd(a, b) __lucc_avx2(__m256d, "addsubpd", a, b)
#define _mm256_hadd_pd(a, b) __lucc_avx2(__m256d, "haddpd", a, b)
#define _mm256_hsub_pd(a, b) __lucc_avx2(__m256d, "hsubpd", a, b)
#define _mm256_movedup_pd(a) __lucc_op1(__m256d, "movddup", a)
#define _mm256_blend_pd(a, b, c) __lucc_avx2i(__m256d, "blendpd", a, b, c)
#define _mm256_blendv_pd(a, b, c) __lucc_asm(__m256d, "=x", "vblendvpd %3, %2, %1, %0", "x"(a), "x"(b), "x"(c))
#define _mm256_round_pd(a, b) __lucc_op1i(__m256d, "roundpd", a, b)
#define _mm256_floor_pd(a) _mm256_round_pd(a, _MM_FROUND_FLOOR)
#define _mm256_ceil_pd(a) _mm256_round_pd(a, _MM_FROUND_CEIL)
#define _mm_cmp_pd(a, b, c) __lucc_avx2i(__m128d, "cmppd", a, b, c)
#define _mm_permute_pd(a, b) __lucc_op1i(__m128d, "permilpd", a, b)
#define _mm_permutevar_pd(a, b) __lucc_avx2(__m128d, "permilpd", a, b)
#define _mm_testz_pd(a, b) __lucc_flag("testpd %2, %1", "z", "x"(a), "x"(b))
#define _mm_testc_pd(a, b) __lucc_flag("testpd %2, %1", "c", "x"(a), "x"(b))
#define _mm_testnzc_pd(a, b) __lucc_flag("testpd %2, %1", "a", "x"(a), "x"(b))
#define _mm_maskload_pd(a, b) __lucc_maskload(__m128d, "vmaskmovpd", a, b)
#define _mm_maskstore_pd(a, b, c) __lucc_maskstore(__m128d, "vmaskmovpd", a, b, c)
#define _mm256_cmp_pd(a, b, c) __lucc_avx2i(__m256d, "cmppd", a, b, c)
#define _mm256_permute_pd(a, b) __lucc_op1i(__m256d, "permilpd", a, b)
#define _mm256_permutevar_pd(a, b) __lucc_avx2(__m256d, "permilpd", a, b)
#define _mm256_testz_pd(a, b) __lucc_flag("testpd %2, %1", "z", "x"(a), "x"(b))
#define _mm256_testc_pd(a, b) __lucc_flag("testpd %2, %1", "c", "x"(a), "x"(b))
#define _mm256_testnzc_pd(a, b) __lucc_flag("testpd %2, %1", "a", "x"(a), "x"(b))
#define _mm256_maskload_pd(a, b) __lucc_maskload(__m256d, "vmaskmovpd", a, b)
#define _mm256_maskstore_pd(a, b, c) __lucc_maskstore(__m256d, "vmaskmovpd", a, b, c)
#define _mm_cmp_sd(a, b, c) __lucc_avx2i(__m128d, "cmpsd", a, b, c)
#define _mm256_broadcast_sd(a) __lucc_asm(__m256d, "=x", "vbroadcastsd %1, %0", "m"(*(const __lucc_double *)(a)))
#define _mm256_broadcast_pd(a) __lucc_asm(__m256d, "=x", "vbroadcastf128 %1, %0", "m"(*(const __m128_u *)(a)))
#define _mm256_cvtsd_f64(a) ((double)((__m256d)(a))[0])
#define _mm_broadcast_ss(a) _mm_load1_ps(a)

#define _mm256_load_si256(a) __lucc_load(__m256i, __m256i, a)
#define _mm256_loadu_si256(a) __lucc_load(__m256i, __m256i_u, a)
#define _mm256_store_si256(a, b) __lucc_store(__m256i, a, b)
#define _mm256_storeu_si256(a, b) __lucc_store(__m256i_u, a, b)
#define _mm256_stream_si256(a, b) __lucc_stream(__m256i, "%vmovntdq", "x", a, b)
#define _mm256_setzero_si256() __lucc_make(__m256i, __m256i, 0)
#define _mm256_undefined_si256() _mm256_setzero_si256()
#define _mm256_set_epi8(e31, e30, e29, e28, e27, e26, e25, e24, e23, e22, e21, e20, e19, e18, e17, e16, e15, e14, e13, e12, e11, e10, e9, e8, e7, e6, e5, e4, e3, e2, e1, e0) \
    __lucc_make(__m256i, __v32qi, e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, e10, e11, e12, e13, e14, e15, e16, e17, e18, e19, e20, e21, e22, e23, e24, e25, e26, e27, e28, e29, e30, e31)
#define _mm256_setr_epi8(...) __lucc_make(__m256i, __v32qi, __VA_ARGS__)
#define _mm256_set1_epi8(a) __lucc_fill(__m256i, __v32qi, char, 32, a)
#define _mm256_set_epi16(e15, e14, e13, e12, e11, e10, e9, e8, e7, e6, e5, e4, e3, e2, e1, e0) \
    __lucc_make(__m256i, __v16hi, e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, e10, e11, e12, e13, e14, e15)
#define _mm256_setr_epi16(...) __lucc_make(__m256i, __v16hi, __VA_ARGS__)
#define _mm256_set1_epi16(a) __lucc_fill(__m256i, __v16hi, short, 16, a)
#define _mm256_set_epi32(e7, e6, e5, e4, e3, e2, e1, e0) __lucc_make(__m256i, __v8si, e0, e1, e2, e3, e4, e5, e6, e7)
#define _mm256_setr_epi32(...) __lucc_make(__m256i, __v8si, __VA_ARGS__)
#define _mm256_set1_epi32(a) __lucc_fill(__m256i, __v8si, int, 8, a)
#define _mm256_set_epi64x(e3, e2, e1, e0) __lucc_make(__m256i, __v4di, e0, e1, e2, e3)
#define _mm256_setr_epi64x(...) __lucc_make(__m256i, __v4di, __VA_ARGS__)
#define _mm256_set1_epi64x(a) __lucc_fill(__m256i, __v4di, long long, 4, a)
#define _mm256_extract_epi8(a, b) ((int)((__v32qu)(a))[(b) & 31])
#define _mm256_insert_epi8(a, b, c) __lucc_insert(__m256i, __v32qu, 32, a, b, c)
#define _mm256_extract_epi16(a, b) ((int)((__v16hu)(a))[(b) & 15])
#define _mm256_insert_epi16(a, b, c) __lucc_insert(__m256i, __v16hu, 16, a, b, c)
#define _mm256_extract_epi32(a, b) ((int)((__v8su)(a))[(b) & 7])
#define _mm256_insert_epi32(a, b, c) __lucc_insert(__m256i, __v8su, 8, a, b, c)
#define _mm256_extract_epi64(a, b) ((long long)((__v4du)(a))[(b) & 3])
#define _mm256_insert_epi64(a, b, c) __lucc_insert(__m256i, __v4du, 4, a, b, c)
#define _mm256_testz_si256(a, b) __lucc_flag("ptest %2, %1", "z", "x"(a), "x"(b))
#define _mm256_testc_si256(a, b) __lucc_flag("ptest %2, %1", "c", "x"(a), "x"(b))
#define _mm256_testnzc_si256(a, b) __lucc_flag("ptest %2, %1", "a", "x"(a), "x"(b))
#define _mm256_lddqu_si256(a) _mm256_loadu_si256(a)
#define _mm256_cvtsi256_si32(a) _mm256_extract_epi32(a, 0)

/* Conversions, and halves. */
#define _mm256_castps_pd(a) ((__m256d)(a))
#define _mm256_castps_si256(a) ((__m256i)(a))
#define _mm256_castpd_ps(a) ((__m256)(a))
#define _mm256_castpd_si256(a) ((__m256i)(a))
#define _mm256_castsi256_ps(a) ((__m256)(a))
#define _mm256_castsi256_pd(a) ((__m256d)(a))
#define _mm256_cvtepi32_pd(a) __lucc_op1(__m256d, "cvtdq2pd", a)
#define _mm256_cvtepi32_ps(a) __lucc_op1(__m256, "cvtdq2ps", a)
#define _mm256_cvtpd_epi32(a) __lucc_op1(__m128i, "cvtpd2dq", a)
#define _mm256_cvttpd_epi32(a) __lucc_op1(__m128i, "cvttpd2dq", a)
#define _mm256_cvtps_epi32(a) __lucc_op1(__m256i, "cvtps2dq", a)
#define _mm256_cvttps_epi32(a) __lucc_op1(__m256i, "cvttps2dq", a)
#define _mm256_cvtpd_ps(a) __lucc_op1(__m128, "cvtpd2ps", a)
#define _mm256_cvtps_pd(a) __lucc_op1(__m256d, "cvtps2pd", a)
#define _mm256_castps256_ps128(a) __lucc_asm(__m128, "=x", "vmovaps %x1, %0", "x"(a))
#define _mm256_zextps128_ps256(a) __lucc_asm(__m256, "=x", "vmovaps %1, %x0", "x"(a))
#define _mm256_castps128_ps256(a) _mm256_zextps128_ps256(a)
#define _mm256_extractf128_ps(a, b) __lucc_op1i(__m128, "extractf128", a, b)
#define _mm256_insertf128_ps(a, b, c) __lucc_avx2i(__m256, "insertf128", a, b, c)
#define _mm256_permute2f128_ps(a, b, c) __lucc_avx2i(__m256, "perm2f128", a, b, c)
#define _mm256_set_m128(a, b) __lucc_asm(__m256, "=x", "vinsertf128 $1, %1, %t2, %0", "x"(a), "x"(b))
#define _mm256_setr_m128(a, b) _mm256_set_m128(b, a)
#define _mm256_loadu2_m128(a, b) _mm256_set_m128(_mm_loadu_ps(a), _mm_loadu_ps(b))
#define _mm256_storeu2_m128(a, b, c) \
    __extension__({ __m256 __lucc_whole = (c); \
    _mm_storeu_ps(b, _mm256_castps256_ps128(__lucc_whole)); \
    _mm_storeu_ps(a, _mm256_extractf128_ps(__lucc_whole, 1)); })
#define _mm256_castpd256_pd128(a) __lucc_asm(__m128d, "=x", "vmovaps %x1, %0", "x"(a))
#define _mm256_zextpd128_pd256(a) __lucc_asm(__m256d, "=x", "vmovaps %1, %x0", "x"(a))
#define _mm256_castpd128_pd256(a) _mm256_zextpd128_pd256(a)
#define _mm256_extractf128_pd(a, b) __lucc_op1i(__m128d, "extractf128", a, b)
#define _mm256_insertf128_pd(a, b, c) __lucc_avx2i(__m256d, "insertf128", a, b, c)
#define _mm256_permute2f128_pd(a, b, c) __lucc_avx2i(__m256d, "perm2f128", a, b, c)
#define _mm256_set_m128d(a, b) __lucc_asm(__m256d, "=x", "vinsertf128 $1, %1, %t2, %0", "x"(a), "x"(b))
#define _mm256_setr_m128d(a, b) _mm256_set_m128d(b, a)
#define _mm256_loadu2_m128d(a, b) _mm256_set_m128d(_mm_loadu_pd(a), _mm_loadu_pd(b))
#define _mm256_storeu2_m128d(a, b, c) \
    __extension__({ __m256d __lucc_whole = (c); \
    _mm_storeu_pd(b, _mm256_castpd256_pd128(__lucc_whole)); \
    _mm_storeu_pd(a, _mm256_extractf128_pd(__lucc_whole, 1)); })
#define _mm256_castsi256_si128(a) __lucc_asm(__m128i, "=x", "vmovaps %x1, %0", "x"(a))
#define _mm256_zextsi128_si256(a) __lucc_asm(__m256i, "=x", "vmovaps %1, %x0", "x"(a))
#define _mm256_castsi128_si256(a) _mm256_zextsi128_si256(a)
#define _mm256_extractf128_si256(a, b) __lucc_op1i(__m128i, "extractf128", a, b)
#define _mm256_insertf128_si256(a, b, c) __lucc_avx2i(__m256i, "insertf128", a, b, c)
#define _mm256_permute2f128_si256(a, b, c) __lucc_avx2i(__m256i, "perm2f128", a, b, c)
#define _mm256_set_m128i(a, b) __lucc_asm(__m256i, "=x", "vinsertf128 $1, %1, %t2, %0", "x"(a), "x"(b))
#define _mm256_setr_m128i(a, b) _mm256_set_m128i(b, a)
#define _mm256_loadu2_m128i(a, b) _mm256_set_m128i(_mm_loadu_si128(a), _mm_loadu_si128(b))
#define _mm256_storeu2_m128i(a, b, c) \
    __extension__({ __m256i __lucc_whole = (c); \
    _mm_storeu_si128(b, _mm256_castsi256_si128(__lucc_whole)); \
    _mm_storeu_si128(a, _mm256_extractf128_si256(__lucc_whole, 1)); })

#define __lucc_all_vectors "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", \
    "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
#define _mm256_zeroupper() __extension__({ __asm__ __volatile__("vzeroupper" : : : __lucc_all_vectors); })
#define _mm256_zeroall() __extension__({ __asm__ __volatile__("vzeroall" : : : __lucc_all_vectors); })

#endif
