/* All intrinsics. See lucc-simd.h. */

#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <x86gprintrin.h>
#include <wmmintrin.h>
#include <shaintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>

#endif
