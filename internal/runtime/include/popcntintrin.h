/* POPCNT. See lucc-simd.h. */

#ifndef _POPCNTINTRIN_H_INCLUDED
#define _POPCNTINTRIN_H_INCLUDED

#include <lucc-simd.h>

#define _mm_popcnt_u32(a) __builtin_popcount(a)
#define _mm_popcnt_u64(a) ((long long)__builtin_popcountll(a))

#endif
