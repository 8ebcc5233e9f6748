// Conversions, wide and complex numbers, and the builtins on them.
#include "check.h"
#include <limits.h>
#include <errno.h>
#include <math.h>

static void conversions(void) {
	signed char c = 127;
	unsigned short s = 65535;
	_Bool b = 0;
	CHECK(++c == -128 && (c /= HIDE(-1)) == -128 && (s += 2) == 1 && (s -= 0.5) == 0);
	CHECK(b-- == 0 && b == 1 && ++b == 1 && (b *= 0.5) == 1);
	CHECK((double)HIDE(ULONG_MAX) == 0x1p64 && (unsigned long)HIDE(0x1.8p63) == 3ul << 62);
	CHECK((float)HIDE(UINT_MAX) == 0x1p32f && (unsigned char)HIDE(200.9) == 200);
	CHECK((long double)HIDE(ULONG_MAX) == 0x1p64L - 1 && (unsigned long)HIDE(0x1p64L - 1) == ULONG_MAX);
	__int128 wide = HIDE((__int128)-3) << 100;
	CHECK((double)wide == -0x3p100 && wide / HIDE(1L << 50) == -3L << 50 && (__int128)HIDE(-0x3p100) == wide);
	CHECK(!(HIDE(NAN) < 1) && !(HIDE(NAN) >= 1) && HIDE(NAN) != HIDE(NAN) && HIDE(NAN));
}

#define OVERFLOW(op, x, y, type, overflows, wrapped) \
	({ type r; CHECK(__builtin_##op##_overflow(HIDE(x), HIDE(y), &r) == overflows && r == (wrapped)); })

static void overflows(void) {
	OVERFLOW(add, INT_MAX, 1, int, 1, INT_MIN);
	OVERFLOW(add, INT_MAX, 1, unsigned, 0, 1u << 31);
	OVERFLOW(add, ULONG_MAX, -1, unsigned long, 0, ULONG_MAX - 1);
	OVERFLOW(add, ULONG_MAX, 1, long, 1, 0);
	OVERFLOW(sub, 0u, 1u, unsigned, 1, UINT_MAX);
	OVERFLOW(sub, 0ul, 1ul << 63, long, 0, LONG_MIN);
	OVERFLOW(sub, -100, 29, signed char, 1, 127);
	OVERFLOW(mul, 1ul << 63, -1, long, 0, LONG_MIN);
	OVERFLOW(mul, 0ul, -1, unsigned, 0, 0);
	OVERFLOW(mul, 1ul << 32, 1ul << 32, unsigned long, 1, 0);
	OVERFLOW(mul, -1, -1, unsigned char, 0, 1);
	OVERFLOW(mul, ULONG_MAX, ULONG_MAX, __int128, 1, 1 - ((__int128)2 << 64));
	CHECK(__builtin_add_overflow_p(HIDE(200), 100, (unsigned char)0));
}

static void bits(void) {
	CHECK(__builtin_clz(HIDE(1)) == 31 && __builtin_ctzl(HIDE(1L << 40)) == 40 && __builtin_popcountl(HIDE(-1L)) == 64);
	CHECK(__builtin_ffs(HIDE(0)) == 0 && __builtin_ffs(HIDE(8)) == 4 && __builtin_parity(HIDE(7)) == 1);
	CHECK(__builtin_clrsb(HIDE(0)) == 31 && __builtin_clrsb(HIDE(-2)) == 30 && __builtin_clrsbl(HIDE(LONG_MIN)) == 0);
	CHECK(__builtin_bswap16(HIDE(0x1234)) == 0x3412 && __builtin_abs(HIDE(-4)) == 4);
}

#define CLASSES(type, least) \
	CHECK(fpclassify(HIDE((type)least)) == FP_NORMAL && fpclassify(HIDE((type)least / 2)) == FP_SUBNORMAL); \
	CHECK(isinf(HIDE((type)-INFINITY)) == -1 && !isfinite(HIDE((type)NAN)) && !isnormal(HIDE((type)0))); \
	CHECK(signbit(HIDE((type)-0.0)) && !signbit(HIDE((type)1)) && !islessgreater(HIDE((type)NAN), 1))

static void floats(void) {
	CLASSES(float, __FLT_MIN__);
	CLASSES(double, __DBL_MIN__);
	CLASSES(long double, __LDBL_MIN__);
	errno = 0;
	CHECK(sqrt(HIDE(6.25)) == 2.5 && errno == 0 && isnan(sqrt(HIDE(-1.0))) && errno == EDOM);
	CHECK(copysign(HIDE(2.0), -0.0) == -2 && fabsl(HIDE(-3.0L)) == 3);
}

static void complexes(void) {
	_Complex double z = HIDE(3.0) + 4.0i;
	CHECK(z * ~z == 25 && (z * z) / z == z && 1 - z == -2 - 4.0i && z / 2 == 1.5 + 2.0i);
	z *= 2.0fi;
	z++;
	__imag__ z += 1;
	CHECK(__real__ z == -7 && __imag__ z == 7 && (int)z == -7 && (_Bool)(z + 7));
	CHECK(isinf(__real__(__builtin_complex(HIDE((double)INFINITY), (double)NAN) * z)));
	_Complex int whole = HIDE(7) + 1i;
	CHECK(whole / (1 + 1i) == 4 - 3i);
}

int main(void) {
	CHECK(__builtin_bswap128(1) == (unsigned __int128)1 << 120);
	conversions();
	overflows();
	bits();
	floats();
	complexes();
}
