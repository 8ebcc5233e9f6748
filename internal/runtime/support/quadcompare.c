// Comparison of binary128. Each function's result compares with zero as its
// name says the operands do.

#include "softfloat.h"

enum { UNORDERED = 2 };

// Ordering a NaN is invalid; asking for equality is only if it signals.
static long compare(_Float128 x, _Float128 y, int ordering) {
    u128 a = (union quad){x}.bits, b = (union quad){y}.bits;
    u128 size_a = a << 1 >> 1, size_b = b << 1 >> 1;
    u128 infinity = (u128)0x7fff << 112, quiet = infinity | (u128)1 << 111;
    if (size_a > infinity || size_b > infinity) {
        if (ordering || (size_a > infinity && size_a < quiet) || (size_b > infinity && size_b < quiet))
            raise_invalid();
        return UNORDERED;
    }
    i128 left = a >> 127 ? -size_a : size_a, right = b >> 127 ? -size_b : size_b;
    return (left > right) - (left < right);
}

long __eqtf2(_Float128 a, _Float128 b) { return compare(a, b, 0) != 0; }
long __netf2(_Float128 a, _Float128 b) { return compare(a, b, 0) != 0; }
long __unordtf2(_Float128 a, _Float128 b) { return compare(a, b, 0) == UNORDERED; }
long __lttf2(_Float128 a, _Float128 b) { return compare(a, b, 1); }
long __letf2(_Float128 a, _Float128 b) { return compare(a, b, 1); }
long __gttf2(_Float128 a, _Float128 b) { return -compare(b, a, 1); }
long __getf2(_Float128 a, _Float128 b) { return -compare(b, a, 1); }
