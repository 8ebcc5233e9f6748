// Conversions to and from binary128 and binary16.

#include "softfloat.h"

// A half travels in the low bits of a floating-point register, as a float's
// bits would, so this file does not need the type.
typedef float half;

union single { float value; u32 bits; };
union twice { double value; u64 bits; };

static struct number from_hf(half x) { return unpack((u16)(union single){x}.bits, HALF); }
static struct number from_sf(float x) { return unpack((union single){x}.bits, SINGLE); }
static struct number from_df(double x) { return unpack((union twice){x}.bits, DOUBLE); }
static struct number from_tf(_Float128 x) { return from_quad(x); }
static half to_hf(struct number n) { return (union single){.bits = pack(n, HALF)}.value; }
static float to_sf(struct number n) { return (union single){.bits = pack(n, SINGLE)}.value; }
static double to_df(struct number n) { return (union twice){.bits = pack(n, DOUBLE)}.value; }
static _Float128 to_tf(struct number n) { return to_quad(n); }

#define CONVERSIONS(narrow, narrow_type, wide, wide_type)                                         \
    wide_type __extend##narrow##wide##2(narrow_type x) { return to_##wide(from_##narrow(x)); }    \
    narrow_type __trunc##wide##narrow##2(wide_type x) { return to_##narrow(from_##wide(x)); }

CONVERSIONS(hf, half, sf, float)
CONVERSIONS(hf, half, df, double)
CONVERSIONS(hf, half, tf, _Float128)
CONVERSIONS(sf, float, tf, _Float128)
CONVERSIONS(df, double, tf, _Float128)

#if __LDBL_MANT_DIG__ == 64
// This format stores the leading bit that the others leave out.
union extended {
    long double value;
    struct { u64 fraction; u16 head; };
};

static struct number from_xf(long double x) {
    union extended u = {x};
    return unpack((u128)u.head << 63 | u.fraction << 1 >> 1, EXTENDED);
}

static long double to_xf(struct number n) {
    u128 bits = pack(n, EXTENDED);
    union extended u;
    u.head = bits >> 63;
    u.fraction = low(bits) << 1 >> 1 | (u64)((u.head & 0x7fff) != 0) << 63;
    return u.value;
}

CONVERSIONS(hf, half, xf, long double)
CONVERSIONS(xf, long double, tf, _Float128)
#endif

long __eqhf2(half a, half b) { return __extendhfsf2(a) != __extendhfsf2(b); }
long __nehf2(half a, half b) { return __eqhf2(a, b); }

static struct number from_unsigned(u128 x) { return (struct number){x, 0, 0, x ? FINITE : ZERO}; }
static struct number from_signed(i128 x) { return (struct number){magnitude(x), 0, x < 0, x ? FINITE : ZERO}; }

// Truncates towards zero. What does not fit is invalid, and gives the nearest limit.
static u128 to_integer(struct number n, int bits, int is_signed) {
    u128 largest = ~(u128)0 >> (128 - bits + is_signed);
    u128 limit = !n.negative ? largest : is_signed ? largest + 1 : 0;
    if (n.kind == ZERO)
        return 0;
    int shift = -n.exponent;
    u128 whole = shift >= 0 && shift < 128 ? n.fraction >> shift : 0;
    if (n.kind != FINITE || shift < 0 || whole > limit) {
        raise_invalid();
        whole = limit;
    } else if (shift >= 128 || whole << shift != n.fraction) {
        raise_inexact();
    }
    return n.negative ? -whole : whole;
}

#define INTEGER_CONVERSIONS(mode, type, integer, bits)                                           \
    type __float##integer##mode(i##bits x) { return to_##mode(from_signed(x)); }                 \
    type __floatun##integer##mode(u##bits x) { return to_##mode(from_unsigned(x)); }             \
    i##bits __fix##mode##integer(type x) { return to_integer(from_##mode(x), bits, 1); }         \
    u##bits __fixuns##mode##integer(type x) { return to_integer(from_##mode(x), bits, 0); }

INTEGER_CONVERSIONS(tf, _Float128, si, 32)
INTEGER_CONVERSIONS(tf, _Float128, di, 64)
INTEGER_CONVERSIONS(tf, _Float128, ti, 128)
INTEGER_CONVERSIONS(hf, half, ti, 128)
