// Complex multiplication and division, and integer powers, for one type.
//
// The includer defines REAL, the LETTER of its mode, and its LARGEST value,
// SMALLEST normal value and EPSILON. It may define WIDE, a type in which
// products cannot overflow.
//
// C's Annex G wants an infinite result from an infinite operand, even where
// the usual formulas give NaN in both parts.

#define PASTE(prefix, letter, suffix) prefix##letter##suffix
#define NAME(prefix, letter, suffix) PASTE(prefix, letter, suffix)
#define INFINITY ((REAL)__builtin_inff())

#define is_nan(x) __builtin_isnan(x)
#define is_infinite(x) __builtin_isinf(x)
#define is_finite(x) __builtin_isfinite(x)
#define absolute(x) (__builtin_signbit(x) ? -(x) : (x))
#define with_sign_of(x, size) (__builtin_signbit(x) ? -(REAL)(size) : (REAL)(size))

// Keeps only the direction of one part of an infinite number.
#define direction(x) with_sign_of(x, is_infinite(x) != 0)
#define nan_to_zero(x) (is_nan(x) ? with_sign_of(x, 0) : (x))

REAL _Complex NAME(__mul, LETTER, c3)(REAL a, REAL b, REAL c, REAL d) {
    REAL ac = a * c, bd = b * d, ad = a * d, bc = b * c;
    REAL x = ac - bd, y = ad + bc;
    if (is_nan(x) && is_nan(y)) {
        int left = is_infinite(a) || is_infinite(b), right = is_infinite(c) || is_infinite(d);
        if (left || right || is_infinite(ac) || is_infinite(bd) || is_infinite(ad) || is_infinite(bc)) {
            a = left ? direction(a) : nan_to_zero(a);
            b = left ? direction(b) : nan_to_zero(b);
            c = right ? direction(c) : nan_to_zero(c);
            d = right ? direction(d) : nan_to_zero(d);
            x = INFINITY * (a * c - b * d);
            y = INFINITY * (a * d + b * c);
        }
    }
    return __builtin_complex(x, y);
}

#ifdef WIDE
static REAL _Complex NAME(quotient_, LETTER, c)(WIDE a, WIDE b, WIDE c, WIDE d) {
    WIDE norm = c * c + d * d;
    return __builtin_complex((REAL)((a * c + b * d) / norm), (REAL)((b * c - a * d) / norm));
}
#else
// Smith's method, which divides through by the divisor's larger part, on
// operands scaled away from both ends of the range.
static REAL _Complex NAME(quotient_, LETTER, c)(REAL a, REAL b, REAL c, REAL d) {
    if (absolute(c) < absolute(d)) { // multiply both by -i
        REAL old_a = a, old_c = c;
        a = b, b = -old_a;
        c = d, d = -old_c;
    }
    REAL size = absolute(c), roomy = LARGEST / 2 * EPSILON, scale = 1;
    int can_grow = absolute(a) < roomy && absolute(b) < roomy && size < roomy;
    if (size >= LARGEST / 2)
        scale = (REAL)0.5f;
    else if (can_grow && (size < EPSILON || absolute(a) < SMALLEST || absolute(b) < SMALLEST))
        scale = 1 / EPSILON;
    a *= scale, b *= scale, c *= scale, d *= scale;

    REAL ratio = d / c, norm = c + d * ratio;
    if (absolute(ratio) > SMALLEST)
        return __builtin_complex((a + b * ratio) / norm, (b - a * ratio) / norm);
    return __builtin_complex((a + d * (b / c)) / norm, (b - d * (a / c)) / norm);
}
#endif

REAL _Complex NAME(__div, LETTER, c3)(REAL a, REAL b, REAL c, REAL d) {
    REAL _Complex z = NAME(quotient_, LETTER, c)(a, b, c, d);
    if (!is_nan(__real__ z) || !is_nan(__imag__ z))
        return z;
    REAL scale;
    if (c == 0 && d == 0 && !(is_nan(a) && is_nan(b))) {
        scale = with_sign_of(c, INFINITY);
        return __builtin_complex(scale * a, scale * b);
    } else if ((is_infinite(a) || is_infinite(b)) && is_finite(c) && is_finite(d)) {
        scale = INFINITY, a = direction(a), b = direction(b);
    } else if ((is_infinite(c) || is_infinite(d)) && is_finite(a) && is_finite(b)) {
        scale = 0, c = direction(c), d = direction(d);
    } else {
        return z;
    }
    return __builtin_complex(scale * (a * c + b * d), scale * (b * c - a * d));
}

REAL NAME(__powi, LETTER, f2)(REAL base, int power) {
    unsigned bits = power < 0 ? -(unsigned)power : (unsigned)power;
    REAL result = bits & 1 ? base : 1;
    while (bits >>= 1) {
        base *= base;
        if (bits & 1)
            result *= base;
    }
    return power < 0 ? 1 / result : result;
}
