// Arithmetic on binary128.

#include "softfloat.h"

static struct number special(enum kind kind, int negative) {
    return (struct number){.kind = kind, .negative = negative};
}

static struct number invalid(void) {
#ifdef __x86_64__
    return special(SIGNALING_NAN, 1); // as the hardware's NaN is negative
#else
    return special(SIGNALING_NAN, 0);
#endif
}

// Returns the first NaN of two operands, signaling if either is.
static struct number propagate(const struct number *a, const struct number *b) {
    struct number result = is_nan(a) ? *a : *b;
    if (b->kind == SIGNALING_NAN)
        result.kind = SIGNALING_NAN;
    return result;
}

// Returns x + -x, whose sign depends on the rounding mode.
static struct number cancelled(void) {
    volatile float one = 1, minus_one = -1;
    union { float value; u32 bits; } zero = {one + minus_one};
    return special(ZERO, zero.bits >> 31);
}

static struct number add(struct number a, struct number b) {
    int opposite = a.negative != b.negative;
    if (a.kind != FINITE || b.kind != FINITE) {
        if (is_nan(&a) || is_nan(&b))
            return propagate(&a, &b);
        if (a.kind == b.kind && opposite)
            return a.kind == ZERO ? cancelled() : invalid();
        return a.kind > b.kind ? a : b;
    }
    if (a.exponent < b.exponent || (a.exponent == b.exponent && a.fraction < b.fraction)) {
        struct number larger = b;
        b = a;
        a = larger;
    }
    a.exponent++; // room for a carry
    u128 x = a.fraction >> 1, y = shift_right_sticky(b.fraction, a.exponent - b.exponent);
    a.fraction = opposite ? x - y : x + y;
    return a.fraction ? a : cancelled();
}

static struct number multiply(struct number a, struct number b) {
    int negative = a.negative ^ b.negative;
    if (a.kind != FINITE || b.kind != FINITE) {
        if (is_nan(&a) || is_nan(&b))
            return propagate(&a, &b);
        int zero = a.kind == ZERO || b.kind == ZERO, infinite = a.kind == INFINITE || b.kind == INFINITE;
        return zero && infinite ? invalid() : special(zero ? ZERO : INFINITE, negative);
    }
    u128 x = a.fraction, y = b.fraction;
    u128 bottom = (u128)low(x) * low(y);
    u128 left = (u128)high(x) * low(y) + high(bottom);
    u128 right = (u128)low(x) * high(y) + low(left);
    u128 top = (u128)high(x) * high(y) + high(left) + high(right);
    return (struct number){top | (low(right) || low(bottom)), a.exponent + b.exponent + 128, negative, FINITE};
}

// Divides rest * 2^64 by a larger divisor whose top bit is set, and leaves the
// remainder in rest.
static u64 next_digit(u128 *rest, u128 divisor) {
    u64 digit = high(*rest) < high(divisor) ? (u64)(*rest / high(divisor)) : ~(u64)0;
    u128 partial = *rest - (u128)digit * high(divisor);
    while (high(partial) == 0 && (u128)digit * low(divisor) > partial << 64) {
        digit--;
        partial += high(divisor);
    }
    *rest = (partial << 64) - (u128)digit * low(divisor);
    return digit;
}

static struct number divide(struct number a, struct number b) {
    int negative = a.negative ^ b.negative;
    if (a.kind != FINITE || b.kind != FINITE) {
        if (is_nan(&a) || is_nan(&b))
            return propagate(&a, &b);
        if (a.kind == b.kind)
            return invalid();
        if (a.kind == FINITE && b.kind == ZERO) {
            volatile float one = 1, zero = 0;
            one = one / zero;
        }
        return special(a.kind > b.kind ? INFINITE : ZERO, negative);
    }
    u128 rest = a.fraction >> 1;
    u64 upper = next_digit(&rest, b.fraction);
    u64 lower = next_digit(&rest, b.fraction);
    return (struct number){join(upper, lower | (rest != 0)), a.exponent - b.exponent - 127, negative, FINITE};
}

_Float128 __addtf3(_Float128 a, _Float128 b) { return to_quad(add(from_quad(a), from_quad(b))); }
_Float128 __multf3(_Float128 a, _Float128 b) { return to_quad(multiply(from_quad(a), from_quad(b))); }
_Float128 __divtf3(_Float128 a, _Float128 b) { return to_quad(divide(from_quad(a), from_quad(b))); }

_Float128 __subtf3(_Float128 a, _Float128 b) {
    struct number subtrahend = from_quad(b);
    subtrahend.negative ^= !is_nan(&subtrahend);
    return to_quad(add(from_quad(a), subtrahend));
}

_Float128 __negtf2(_Float128 x) {
    union quad u = {x};
    u.bits ^= (u128)1 << 127;
    return u.value;
}
