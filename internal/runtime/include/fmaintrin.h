/* FMA and F16C. See lucc-simd.h. */

#ifndef _FMAINTRIN_H_INCLUDED
#define _FMAINTRIN_H_INCLUDED

#include <avxintrin.h>

#define __lucc_fma(T, insn, a, b, c) __lucc_asm(T, "=x", insn " %3, %2, %0", "0"(a), "x"(b), "x"(c))
#define _mm_fmadd_ps(a, b, c) __lucc_fma(__m128, "vfmadd213ps", a, b, c)
#define _mm_fmadd_pd(a, b, c) __lucc_fma(__m128d, "vfmadd213pd", a, b, c)
#define _mm256_fmadd_ps(a, b, c) __lucc_fma(__m256, "vfmadd213ps", a, b, c)
#define _mm256_fmadd_pd(a, b, c) __lucc_fma(__m256d, "vfmadd213pd", a, b, c)
#define _mm_fmadd_ss(a, b, c) __lucc_fma(__m128, "vfmadd213ss", a, b, c)
#define _mm_fmadd_sd(a, b, c) __lucc_fma(__m128d, "vfmadd213sd", a, b, c)
#define _mm_fmsub_ps(a, b, c) __lucc_fma(__m128, "vfmsub213ps", a, b, c)
#define _mm_fmsub_pd(a, b, c) __lucc_fma(__m128d, "vfmsub213pd", a, b, c)
#define _mm256_fmsub_ps(a, b, c) __lucc_fma(__m256, "vfmsub213ps", a, b, c)
#define _mm256_fmsub_pd(a, b, c) __lucc_fma(__m256d, "vfmsub213pd", a, b, c)
#define _mm_fmsub_ss(a, b, c) __lucc_fma(__m128, "vfmsub213ss", a, b, c)
#define _mm_fmsub_sd(a, b, c) __lucc_fma(__m128d, "vfmsub213sd", a, b, c)
#define _mm_fnmadd_ps(a, b, c) __lucc_fma(__m128, "vfnmadd213ps", a, b, c)
#define _mm_fnmadd_pd(a, b, c) __lucc_fma(__m128d, "vfnmadd213pd", a, b, c)
#define _mm256_fnmadd_ps(a, b, c) __lucc_fma(__m256, "vfnmadd213ps", a, b, c)
#define _mm256_fnmadd_pd(a, b, c) __lucc_fma(__m256d, "vfnmadd213pd", a, b, c)
#define _mm_fnmadd_ss(a, b, c) __lucc_fma(__m128, "vfnmadd213ss", a, b, c)
#define _mm_fnmadd_sd(a, b, c) __lucc_fma(__m128d, "vfnmadd213sd", a, b, c)
#define _mm_fnmsub_ps(a, b, c) __lucc_fma(__m128, "vfnmsub213ps", a, b, c)
#define _mm_fnmsub_pd(a, b, c) __lucc_fma(__m128d, "vfnmsub213pd", a, b, c)
#define _mm256_fnmsub_ps(a, b, c) __lucc_fma(__m256, "vfnmsub213ps", a, b, c)
#define _mm256_fnmsub_pd(a, b, c) __lucc_fma(__m256d, "vfnmsub213pd", a, b, c)
#define _mm_fnmsub_ss(a, b, c) __lucc_fma(__m128, "vfnmsub213ss", a, b, c)
#define _mm_fnmsub_sd(a, b, c) __lucc_fma(__m128d, "vfnmsub213sd", a, b, c)
#define _mm_fmaddsub_ps(a, b, c) __lucc_fma(__m128, "vfmaddsub213ps", a, b, c)
#define _mm_fmaddsub_pd(a, b, c) __lucc_fma(__m128d, "vfmaddsub213pd", a, b, c)
#define _mm256_fmaddsub_ps(a, b, c) __lucc_fma(__m256, "vfmaddsub213ps", a, b, c)
#define _mm256_fmaddsub_pd(a, b, c) __lucc_fma(__m256d, "vfmaddsub213pd", a, b, c)
#define _mm_fmsubadd_ps(a, b, c) __lucc_fma(__m128, "vfmsubadd213ps", a, b, c)
#define _mm_fmsubadd_pd(a, b, c) __lucc_fma(__m128d, "vfmsubadd213pd", a, b, c)
#define _mm256_fmsubadd_ps(a, b, c) __lucc_fma(__m256, "vfmsubadd213ps", a, b, c)
#define _mm256_fmsubadd_pd(a, b, c) __lucc_fma(__m256d, "vfmsubadd213pd", a, b, c)

#define _mm_cvtph_ps(a) __lucc_op1(__m128, "cvtph2ps", a)
#define _mm_cvtps_ph(a, b) __lucc_op1i(__m128i, "cvtps2ph", a, b)
#define _mm256_cvtph_ps(a) __lucc_op1(__m256, "cvtph2ps", a)
#define _mm256_cvtps_ph(a, b) __lucc_op1i(__m128i, "cvtps2ph", a, b)
#define _cvtsh_ss(a) _mm_cvtss_f32(_mm_cvtph_ps(_mm_cvtsi32_si128((unsigned short)(a))))
#define _cvtss_sh(a, b) ((unsigned short)_mm_cvtsi128_si32(_mm_cvtps_ph(_mm_set_ss(a), b)))

#endif
