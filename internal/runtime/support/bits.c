// Counting and moving bits, for code that may not assume the instructions.
// Nothing here uses the operation that it implements.

#include "types.h"

int __popcountdi2(u64 x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
    return x * 0x0101010101010101 >> 56;
}

int __popcountsi2(u32 x) { return __popcountdi2(x); }
int __popcountti2(u128 x) { return __popcountdi2(high(x)) + __popcountdi2(low(x)); }
int __paritysi2(u32 x) { return __popcountdi2(x) & 1; }
int __paritydi2(u64 x) { return __popcountdi2(x) & 1; }
int __parityti2(u128 x) { return __paritydi2(high(x) ^ low(x)); }

int __clzdi2(u64 x) {
    for (int shift = 1; shift < 64; shift *= 2)
        x |= x >> shift;
    return __popcountdi2(~x);
}

int __clzsi2(u32 x) { return __clzdi2(x) - 32; }
int __clzti2(u128 x) { return high(x) ? __clzdi2(high(x)) : 64 + __clzdi2(low(x)); }
int __ctzdi2(u64 x) { return __popcountdi2(~x & (x - 1)); }
int __ctzsi2(u32 x) { return __ctzdi2(x); }
int __ctzti2(u128 x) { return low(x) ? __ctzdi2(low(x)) : 64 + __ctzdi2(high(x)); }
int __ffsdi2(u64 x) { return x ? __ctzdi2(x) + 1 : 0; }
int __ffsti2(u128 x) { return x ? __ctzti2(x) + 1 : 0; }
int __clrsbdi2(i64 x) { return __clzdi2(x < 0 ? ~x : x) - 1; }
int __clrsbti2(i128 x) { return __clzti2(x < 0 ? ~x : x) - 1; }

u64 __bswapdi2(u64 x) {
    x = (x & 0x00ff00ff00ff00ff) << 8 | (x >> 8 & 0x00ff00ff00ff00ff);
    x = (x & 0x0000ffff0000ffff) << 16 | (x >> 16 & 0x0000ffff0000ffff);
    return x << 32 | x >> 32;
}

u32 __bswapsi2(u32 x) { return __bswapdi2(x) >> 32; }

u128 __ashlti3(u128 x, int count) {
    if (count >= 64)
        return join(low(x) << (count - 64), 0);
    return join(high(x) << count | low(x) >> 1 >> (63 - count), low(x) << count);
}

u128 __lshrti3(u128 x, int count) {
    if (count >= 64)
        return high(x) >> (count - 64);
    return join(high(x) >> count, low(x) >> count | high(x) << 1 << (63 - count));
}

i128 __ashrti3(i128 x, int count) { return x < 0 ? ~__lshrti3(~x, count) : __lshrti3(x, count); }

u128 __multi3(u128 a, u128 b) {
    return (u128)low(a) * low(b) + join(high(a) * low(b) + low(a) * high(b), 0);
}

u128 __negti2(u128 x) { return ~x + 1; }
int __cmpti2(i128 a, i128 b) { return (a >= b) + (a > b); }
int __ucmpti2(u128 a, u128 b) { return (a >= b) + (a > b); }
