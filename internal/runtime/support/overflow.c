// Signed arithmetic that reports overflow, or under -ftrapv aborts on it.

#include "types.h"

_Noreturn void abort(void);

// Returns whether a * b overflows a signed integer of so many bits.
static int product_overflows(i128 a, i128 b, int bits) {
    u128 x = magnitude(a), y = magnitude(b);
    if (high(x) && high(y))
        return 1;
    u128 lower = (u128)low(x) * low(y);
    u128 upper = (u128)high(x) * low(y) + (u128)low(x) * high(y) + high(lower);
    u128 limit = ((u128)1 << (bits - 1)) - ((a < 0) == (b < 0));
    return high(upper) || join(low(upper), low(lower)) > limit;
}

#define DEFINE(mode, bits)                                          \
    i##bits __mulo##mode##4(i##bits a, i##bits b, int *overflow) {  \
        *overflow = product_overflows(a, b, bits);                  \
        return (u##bits)a * b;                                      \
    }                                                               \
    i##bits __mulv##mode##3(i##bits a, i##bits b) {                 \
        if (product_overflows(a, b, bits))                          \
            abort();                                                \
        return (u##bits)a * b;                                      \
    }                                                               \
    i##bits __addv##mode##3(i##bits a, i##bits b) {                 \
        i##bits sum = (u##bits)a + b;                               \
        if ((sum < a) != (b < 0))                                   \
            abort();                                                \
        return sum;                                                 \
    }                                                               \
    i##bits __subv##mode##3(i##bits a, i##bits b) {                 \
        i##bits difference = (u##bits)a - b;                        \
        if ((difference > a) != (b < 0))                            \
            abort();                                                \
        return difference;                                          \
    }                                                               \
    i##bits __negv##mode##2(i##bits a) { return __subv##mode##3(0, a); } \
    i##bits __absv##mode##2(i##bits a) { return a < 0 ? __negv##mode##2(a) : a; }

DEFINE(si, 32)
DEFINE(di, 64)
DEFINE(ti, 128)
