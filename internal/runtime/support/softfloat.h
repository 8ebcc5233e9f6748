// IEEE 754 arithmetic in software, for the formats that the processor lacks.
//
// An operation unpacks its operands, computes exactly but for a sticky bit,
// and packs the result, which is the only place that rounds. The rounding mode
// is learnt, and exceptions are raised, by operations on floats that behave in
// the same way, so nothing here depends on the processor's control registers.

#include "types.h"

enum kind { ZERO, FINITE, INFINITE, QUIET_NAN, SIGNALING_NAN };

// A finite number is fraction * 2^exponent. Unpacking sets the fraction's top
// bit; a NaN's payload starts there too.
struct number {
    u128 fraction;
    int exponent;
    int negative;
    enum kind kind;
};

// A format is the widths of its two fields.
#define HALF 10, 5
#define SINGLE 23, 8
#define DOUBLE 52, 11
#define EXTENDED 63, 15
#define QUAD 112, 15

static inline int is_nan(const struct number *n) { return n->kind >= QUIET_NAN; }

static inline void multiply_for_effect(float a, float b) {
    volatile float x = a, y = b;
    x = x * y;
}

static inline void raise_invalid(void) { multiply_for_effect(0, __builtin_inff()); }
static inline void raise_overflow(void) { multiply_for_effect(0x1p100f, 0x1p100f); }
static inline void raise_underflow(void) { multiply_for_effect(0x1p-100f, 0x1p-100f); }
static inline void raise_inexact(void) { multiply_for_effect(0x1.000002p0f, 0x1.000002p0f); }

// Returns whether the present mode rounds a magnitude up, given its last kept
// bit and the two after it, the second of them sticky. If those two are not
// zero it raises inexact.
static inline int rounds_up(int negative, unsigned last_three) {
    if ((last_three & 3) == 0)
        return 0;
    // From 2^23 on a float has no bits after the point.
    float whole = last_three & 4 ? 0x1.000002p23f : 0x1p23f, part = (int)(last_three & 3) * 0.25f;
    volatile float base = negative ? -whole : whole, rest = negative ? -part : part;
    volatile float sum = base + rest;
    return sum != base;
}

static inline u128 shift_right_sticky(u128 x, int count) {
    if (count >= 128)
        return x != 0;
    return x >> count | ((x & (((u128)1 << count) - 1)) != 0);
}

// Rounds away the low bits of a fraction; there must be at least two.
static u128 round_off(u128 fraction, int count, int negative) {
    fraction = shift_right_sticky(fraction, count - 2);
    return (fraction >> 2) + rounds_up(negative, fraction & 7);
}

static inline struct number unpack(u128 bits, int fraction_bits, int exponent_bits) {
    int all_ones = (1 << exponent_bits) - 1, biased = (int)(bits >> fraction_bits) & all_ones;
    struct number n = {bits << (128 - fraction_bits), 0, bits >> (fraction_bits + exponent_bits) & 1, FINITE};
    if (biased == all_ones) {
        n.kind = n.fraction == 0 ? INFINITE : n.fraction >> 127 ? QUIET_NAN : SIGNALING_NAN;
    } else if (biased != 0) {
        n.fraction = n.fraction >> 1 | (u128)1 << 127;
        n.exponent = biased - all_ones / 2 - 127;
    } else if (n.fraction != 0) {
        int shift = leading_zeros(n.fraction);
        n.fraction <<= shift;
        n.exponent = -all_ones / 2 - 127 - shift;
    } else {
        n.kind = ZERO;
    }
    return n;
}

// Returns the fields of a finite number that is not zero, without the sign.
static u128 pack_finite(const struct number *n, int fraction_bits, int exponent_bits) {
    int all_ones = (1 << exponent_bits) - 1, shift = leading_zeros(n->fraction);
    int biased = n->exponent - shift + 127 + all_ones / 2, excess = 127 - fraction_bits;
    u128 fraction = n->fraction << shift, infinity = (u128)all_ones << fraction_bits;
    if (biased <= 0) {
        int lost = excess + 1 - biased;
        int inexact = lost >= 128 || fraction << (128 - lost) != 0;
        // A result is tiny if it would be so after rounding to full precision.
        if (inexact && (biased < 0 || !(round_off(fraction, excess, n->negative) >> (fraction_bits + 1))))
            raise_underflow();
        return round_off(fraction, lost, n->negative);
    }
    if (biased < all_ones) {
        // The leading one, and any carry out of it, add to the exponent.
        u128 bits = ((u128)(biased - 1) << fraction_bits) + round_off(fraction, excess, n->negative);
        if (bits < infinity)
            return bits;
    }
    raise_overflow();
    return infinity - 1 + rounds_up(n->negative, 7);
}

static inline u128 pack(struct number n, int fraction_bits, int exponent_bits) {
    u128 sign = (u128)n.negative << (fraction_bits + exponent_bits);
    if (n.kind == FINITE)
        return sign | pack_finite(&n, fraction_bits, exponent_bits);
    if (n.kind == ZERO)
        return sign;
    u128 infinity = sign | (u128)((1 << exponent_bits) - 1) << fraction_bits;
    if (n.kind == INFINITE)
        return infinity;
    if (n.kind == SIGNALING_NAN)
        raise_invalid();
    return infinity | (n.fraction | (u128)1 << 127) >> (128 - fraction_bits);
}

union quad { _Float128 value; u128 bits; };

static inline struct number from_quad(_Float128 x) { return unpack((union quad){x}.bits, QUAD); }
static inline _Float128 to_quad(struct number n) { return (union quad){.bits = pack(n, QUAD)}.value; }
