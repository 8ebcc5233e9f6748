// _Float16 and _Float128, which the processor does not compute with.
#include "check.h"

NOINLINE static _Float128 scaled(_Float16 by, _Float128 x) { return x * by; }

int main(void) {
	_Float16 half = HIDE((_Float16)2048);
	half++;
	CHECK(half == 2048 && (half /= 3) == 682.5 && (int)half == 682 && -half < 0 && (_Float16)HIDE(1e10) > 65504);
	_Float128 quad = HIDE(1.0f128) + 0x1p-100f128;
	CHECK(quad > 1 && (long double)quad == 1 && scaled(4, quad) - 4 == 0x1p-98 && (unsigned long)(quad * 0x1p63) == 1ul << 63);
	CHECK(__builtin_signbit(-quad) && __builtin_isinf(quad / HIDE(0)) && __builtin_isnormal(quad));
	_Complex _Float128 z = quad + 2.0i;
	CHECK(__imag__(z * z) > 4 && __real__(z / z) == 1);
}
