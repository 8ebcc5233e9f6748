// Division of 128-bit integers, as long division with 64-bit digits.

#include "types.h"

// Divides hi:lo by a divisor greater than hi, so that the quotient fits.
static inline u64 divide_digit(u64 hi, u64 lo, u64 divisor, u64 *remainder) {
#ifdef __x86_64__
    __asm__("divq %2" : "+a"(lo), "+d"(hi) : "r"(divisor) : "cc");
#else
    for (int i = 0; i < 64; i++) {
        int carry = hi >> 63;
        hi = hi << 1 | lo >> 63;
        lo <<= 1;
        if (carry || hi >= divisor) {
            hi -= divisor;
            lo |= 1;
        }
    }
#endif
    *remainder = hi;
    return lo;
}

static inline u128 divide(u128 a, u128 b, u128 *remainder) {
    u64 rest = high(a);
    if (high(b) == 0) {
        u64 upper = 0;
        if (rest >= low(b)) {
            upper = rest / low(b);
            rest %= low(b);
        }
        u64 lower = divide_digit(rest, low(a), low(b), &rest);
        *remainder = rest;
        return join(upper, lower);
    }

    // The quotient has one digit. Dividing by the divisor's top 64 bits gives it or one more.
    int shift = __builtin_clzl(high(b));
    u64 quotient = divide_digit(high(a >> 1), low(a >> 1), high(b << shift), &rest) >> (63 - shift);
    quotient -= quotient != 0;
    a -= quotient * b;
    if (a >= b) {
        a -= b;
        quotient++;
    }
    *remainder = a;
    return quotient;
}

static inline i128 divide_signed(i128 a, i128 b, i128 *remainder) {
    u128 rest, quotient = divide(magnitude(a), magnitude(b), &rest);
    *remainder = a < 0 ? -rest : rest;
    return (a < 0) != (b < 0) ? -quotient : quotient;
}

u128 __udivmodti4(u128 a, u128 b, u128 *remainder) {
    u128 unwanted;
    return divide(a, b, remainder ? remainder : &unwanted);
}

u128 __udivti3(u128 a, u128 b) {
    u128 remainder;
    return divide(a, b, &remainder);
}

u128 __umodti3(u128 a, u128 b) {
    u128 remainder;
    divide(a, b, &remainder);
    return remainder;
}

i128 __divmodti4(i128 a, i128 b, i128 *remainder) { return divide_signed(a, b, remainder); }

i128 __divti3(i128 a, i128 b) {
    i128 remainder;
    return divide_signed(a, b, &remainder);
}

i128 __modti3(i128 a, i128 b) {
    i128 remainder;
    divide_signed(a, b, &remainder);
    return remainder;
}
