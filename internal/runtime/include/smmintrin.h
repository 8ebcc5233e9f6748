/* SSE4.1 and SSE4.2. See lucc-simd.h. */

#ifndef _SMMINTRIN_H_INCLUDED
#define _SMMINTRIN_H_INCLUDED

#include <tmmintrin.h>
#include <popcntintrin.h>

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12

#define _mm_blend_ps(a, b, c) __lucc_sse2i(__m128, "blendps", a, b, c)
#define _mm_blendv_ps(a, b, c) __lucc_asm(__m128, "=x", "%vblendvps %3, %2, %d0", "0"(a), "x"(b), "Yz"(c))
#define _mm_round_ps(a, b) __lucc_op1i(__m128, "roundps", a, b)
#define _mm_dp_ps(a, b, c) __lucc_sse2i(__m128, "dpps", a, b, c)
#define _mm_floor_ps(a) _mm_round_ps(a, _MM_FROUND_FLOOR)
#define _mm_ceil_ps(a) _mm_round_ps(a, _MM_FROUND_CEIL)
#define _mm_round_ss(a, b, c) __lucc_sse2i(__m128, "roundss", a, b, c)
#define _mm_floor_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_CEIL)
#define _mm_blend_pd(a, b, c) __lucc_sse2i(__m128d, "blendpd", a, b, c)
#define _mm_blendv_pd(a, b, c) __lucc_asm(__m128d, "=x", "%vblendvpd %3, %2, %d0", "0"(a), "x"(b), "Yz"(c))
#define _mm_round_pd(a, b) __lucc_op1i(__m128d, "roundpd", a, b)
#define _mm_dp_pd(a, b, c) __lucc_sse2i(__m128d, "dppd", a, b, c)
#define _mm_floor_pd(a) _mm_round_pd(a, _MM_FROUND_FLOOR)
#define _mm_ceil_pd(a) _mm_round_pd(a, _MM_FROUND_CEIL)
#define _mm_round_sd(a, b, c) __lucc_sse2i(__m128d, "roundsd", a, b, c)
#define _mm_floor_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_CEIL)
#define _mm_insert_ps(a, b, c) __lucc_sse2i(__m128, "insertps", a, b, c)
#define _mm_extract_ps(a, b) _mm_extract_epi32(a, b)
#define _MM_EXTRACT_FLOAT(to, a, index) ((to) = ((__m128)(a))[index])
#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))

#define _mm_cmpeq_epi64(a, b) __lucc_sse2(__m128i, "pcmpeqq", a, b)
#define _mm_mul_epi32(a, b) __lucc_sse2(__m128i, "pmuldq", a, b)
#define _mm_mullo_epi32(a, b) __lucc_sse2(__m128i, "pmulld", a, b)
#define _mm_packus_epi32(a, b) __lucc_sse2(__m128i, "packusdw", a, b)
#define _mm_min_epi8(a, b) __lucc_sse2(__m128i, "pminsb", a, b)
#define _mm_min_epi32(a, b) __lucc_sse2(__m128i, "pminsd", a, b)
#define _mm_min_epu16(a, b) __lucc_sse2(__m128i, "pminuw", a, b)
#define _mm_min_epu32(a, b) __lucc_sse2(__m128i, "pminud", a, b)
#define _mm_max_epi8(a, b) __lucc_sse2(__m128i, "pmaxsb", a, b)
#define _mm_max_epi32(a, b) __lucc_sse2(__m128i, "pmaxsd", a, b)
#define _mm_max_epu16(a, b) __lucc_sse2(__m128i, "pmaxuw", a, b)
#define _mm_max_epu32(a, b) __lucc_sse2(__m128i, "pmaxud", a, b)
#define _mm_blend_epi16(a, b, c) __lucc_sse2i(__m128i, "pblendw", a, b, c)
#define _mm_mpsadbw_epu8(a, b, c) __lucc_sse2i(__m128i, "mpsadbw", a, b, c)
#define _mm_blendv_epi8(a, b, c) __lucc_asm(__m128i, "=x", "%vpblendvb %3, %2, %d0", "0"(a), "x"(b), "Yz"(c))
#define _mm_cvtepi8_epi16(a) __lucc_op1(__m128i, "pmovsxbw", a)
#define _mm_cvtepi8_epi32(a) __lucc_op1(__m128i, "pmovsxbd", a)
#define _mm_cvtepi8_epi64(a) __lucc_op1(__m128i, "pmovsxbq", a)
#define _mm_cvtepi16_epi32(a) __lucc_op1(__m128i, "pmovsxwd", a)
#define _mm_cvtepi16_epi64(a) __lucc_op1(__m128i, "pmovsxwq", a)
#define _mm_cvtepi32_epi64(a) __lucc_op1(__m128i, "pmovsxdq", a)
#define _mm_cvtepu8_epi16(a) __lucc_op1(__m128i, "pmovzxbw", a)
#define _mm_cvtepu8_epi32(a) __lucc_op1(__m128i, "pmovzxbd", a)
#define _mm_cvtepu8_epi64(a) __lucc_op1(__m128i, "pmovzxbq", a)
#define _mm_cvtepu16_epi32(a) __lucc_op1(__m128i, "pmovzxwd", a)
#define _mm_cvtepu16_epi64(a) __lucc_op1(__m128i, "pmovzxwq", a)
#define _mm_cvtepu32_epi64(a) __lucc_op1(__m128i, "pmovzxdq", a)
#define _mm_stream_load_si128(a) _mm_load_si128(a)
#define _mm_minpos_epu16(a) __lucc_op1(__m128i, "phminposuw", a)
#define _mm_extract_epi8(a, b) ((int)((__v16qu)(a))[(b) & 15])
#define _mm_insert_epi8(a, b, c) __lucc_insert(__m128i, __v16qu, 16, a, b, c)
#define _mm_extract_epi32(a, b) ((int)((__v4su)(a))[(b) & 3])
#define _mm_insert_epi32(a, b, c) __lucc_insert(__m128i, __v4su, 4, a, b, c)
#define _mm_extract_epi64(a, b) ((long long)((__v2du)(a))[(b) & 1])
#define _mm_insert_epi64(a, b, c) __lucc_insert(__m128i, __v2du, 2, a, b, c)
#define _mm_testz_si128(a, b) __lucc_flag("ptest %2, %1", "z", "x"(a), "x"(b))
#define _mm_testc_si128(a, b) __lucc_flag("ptest %2, %1", "c", "x"(a), "x"(b))
#define _mm_testnzc_si128(a, b) __lucc_flag("ptest %2, %1", "a", "x"(a), "x"(b))
#define _mm_test_all_zeros(a, b) _mm_testz_si128(a, b)
#define _mm_test_all_ones(a) _mm_testc_si128(a, _mm_set1_epi32(-1))
#define _mm_test_mix_ones_zeros(a, b) _mm_testnzc_si128(a, b)

/* SSE4.2. */
#define _mm_cmpgt_epi64(a, b) __lucc_sse2(__m128i, "pcmpgtq", a, b)
#define _mm_crc32_u8(a, b) __lucc_asm(unsigned, "=r", "crc32b %2, %0", "0"((unsigned)(a)), "r"((unsigned char)(b)))
#define _mm_crc32_u16(a, b) __lucc_asm(unsigned, "=r", "crc32w %2, %0", "0"((unsigned)(a)), "r"((unsigned short)(b)))
#define _mm_crc32_u32(a, b) __lucc_asm(unsigned, "=r", "crc32l %2, %0", "0"((unsigned)(a)), "r"((unsigned)(b)))
#define _mm_crc32_u64(a, b) \
    __lucc_asm(unsigned long long, "=r", "crc32q %2, %0", "0"((unsigned long long)(a)), "r"((unsigned long long)(b)))

#define _SIDD_UBYTE_OPS 0
#define _SIDD_UWORD_OPS 1
#define _SIDD_SBYTE_OPS 2
#define _SIDD_SWORD_OPS 3
#define _SIDD_CMP_EQUAL_ANY 0
#define _SIDD_CMP_RANGES 4
#define _SIDD_CMP_EQUAL_EACH 8
#define _SIDD_CMP_EQUAL_ORDERED 12
#define _SIDD_POSITIVE_POLARITY 0
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0
#define _SIDD_UNIT_MASK 0x40

/* The index comes in %ecx, which may then take a flag instead; the mask comes in %xmm0. */
#define __lucc_istr(T, output, insn, then, a, b, n) \
    __lucc_asm(T, output, "%v" insn " %3, %2, %1" then, "x"(a), "x"(b), __lucc_imm(n))
#define __lucc_estr(T, output, insn, then, a, length_a, b, length_b, n) \
    __lucc_asm(T, output, "%v" insn " %3, %2, %1" then, "x"(a), "x"(b), __lucc_imm(n), "a"((int)(length_a)), "d"((int)(length_b)))
#define _mm_cmpistri(a, b, c) __lucc_istr(int, "=c", "pcmpistri", "", a, b, c)
#define _mm_cmpistrm(a, b, c) __lucc_istr(__m128i, "=Yz", "pcmpistrm", "", a, b, c)
#define _mm_cmpistra(a, b, c) ((int)__lucc_istr(unsigned char, "=c", "pcmpistri", "; seta %0", a, b, c))
#define _mm_cmpistrc(a, b, c) ((int)__lucc_istr(unsigned char, "=c", "pcmpistri", "; setc %0", a, b, c))
#define _mm_cmpistro(a, b, c) ((int)__lucc_istr(unsigned char, "=c", "pcmpistri", "; seto %0", a, b, c))
#define _mm_cmpistrs(a, b, c) ((int)__lucc_istr(unsigned char, "=c", "pcmpistri", "; sets %0", a, b, c))
#define _mm_cmpistrz(a, b, c) ((int)__lucc_istr(unsigned char, "=c", "pcmpistri", "; setz %0", a, b, c))
#define _mm_cmpestri(a, b, c, d, e) __lucc_estr(int, "=c", "pcmpestri", "", a, b, c, d, e)
#define _mm_cmpestrm(a, b, c, d, e) __lucc_estr(__m128i, "=Yz", "pcmpestrm", "", a, b, c, d, e)
#define _mm_cmpestra(a, b, c, d, e) ((int)__lucc_estr(unsigned char, "=c", "pcmpestri", "; seta %0", a, b, c, d, e))
#define _mm_cmpestrc(a, b, c, d, e) ((int)__lucc_estr(unsigned char, "=c", "pcmpestri", "; setc %0", a, b, c, d, e))
#define _mm_cmpestro(a, b, c, d, e) ((int)__lucc_estr(unsigned char, "=c", "pcmpestri", "; seto %0", a, b, c, d, e))
#define _mm_cmpestrs(a, b, c, d, e) ((int)__lucc_estr(unsigned char, "=c", "pcmpestri", "; sets %0", a, b, c, d, e))
#define _mm_cmpestrz(a, b, c, d, e) ((int)__lucc_estr(unsigned char, "=c", "pcmpestri", "; setz %0", a, b, c, d, e))

#endif
