// Conversions between 128-bit integers and the processor's floating types.
// Each rounds once, in a conversion or an addition of the processor's own, and
// so follows the rounding mode.

#include "types.h"

// Keeps 63 bits of x, the last of which records whether any lost bit was set.
// A float or double rounds from them as it would from x.
static inline i64 narrow(i128 x, int shift) {
    return (i64)(x >> shift) | ((u128)x << (128 - shift) != 0);
}

// Returns 2 to a power below 128.
static inline float scale(int power) {
    union { u32 bits; float value; } u = {(u32)(127 + power) << 23};
    return u.value;
}

#define FROM_INTEGER(mode, type)                                \
    type __floatti##mode(i128 x) {                              \
        if (x == (i64)x)                                        \
            return (i64)x;                                      \
        int shift = 65 - leading_zeros(x < 0 ? ~x : x);         \
        return (type)narrow(x, shift) * scale(shift);           \
    }                                                           \
    type __floatunti##mode(u128 x) {                            \
        if ((i128)x >= 0)                                       \
            return __floatti##mode(x);                          \
        return __floatti##mode(x >> 1 | (x & 1)) * 2;           \
    }

#define TO_INTEGER(mode, type)                                  \
    u128 __fixuns##mode##ti(type x) {                           \
        if (x < 0x1p64f)                                        \
            return (u64)x;                                      \
        u64 upper = (u64)(x * 0x1p-64f);                        \
        return join(upper, (u64)(x - (type)upper * 0x1p64f));   \
    }                                                           \
    i128 __fix##mode##ti(type x) {                              \
        return x < 0 ? -__fixuns##mode##ti(-x) : __fixuns##mode##ti(x); \
    }                                                           \
    u64 __fixuns##mode##di(type x) {                            \
        return x < 0x1p63f ? (u64)(i64)x : (i64)(x - 0x1p63f) ^ (u64)1 << 63; \
    }

FROM_INTEGER(sf, float)
FROM_INTEGER(df, double)
TO_INTEGER(sf, float)
TO_INTEGER(df, double)

#if __LDBL_MANT_DIG__ == 64
TO_INTEGER(xf, long double)

// Each half is exact in this type.
long double __floattixf(i128 x) {
    return x == (i64)x ? (long double)(i64)x : (long double)(i64)high(x) * 0x1p64L + low(x);
}

long double __floatuntixf(u128 x) {
    return high(x) ? (long double)high(x) * 0x1p64L + low(x) : (long double)low(x);
}
#endif
