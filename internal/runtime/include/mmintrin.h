/* MMX. lucc has the type __m64, but not the operations on it. See lucc-simd.h. */

#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include <lucc-simd.h>

#define _mm_empty() __lucc_effect("emms", )

#endif
