// _BitInt wraps at its own width, in registers, in memory and in calls.
// flags: -std=gnu2x
#include "check.h"
#include <stdarg.h>

typedef unsigned _BitInt(5) u5;
typedef _BitInt(9) s9;
typedef unsigned _BitInt(37) u37;
typedef _BitInt(100) s100;

NOINLINE static u37 square(u37 x) { return x * x; }
NOINLINE static s100 shifted(int a, int b, int c, int d, int e, s100 x, s9 count) { return x >> count; }

static s100 second(int count, ...) {
	va_list list;
	va_start(list, count);
	va_arg(list, u37);
	s100 x = va_arg(list, s100);
	va_end(list);
	return x;
}

int main(void) {
	u5 small = HIDE((u5)31);
	CHECK(++small == 0 && --small == 31 && (u5)(small + small) == 30 && ~small == 0 && -small == 1 && small << 1 == 30);
	CHECK((s9)HIDE(300) == -212 && (long)HIDE((s9)-3) == -3 && HIDE((s9)-200) / (s9)7 == -28);
	CHECK(square(HIDE((u37)0x80001)) == 0x100001 && (double)HIDE((u37)-1) == 0x1p37 - 1);
	s100 wide = -((s100)1 << 98);
	CHECK(shifted(0, 0, 0, 0, 0, wide, 97) == -2 && second(0, (u37)1, wide) == wide && (double)HIDE(wide) == -0x1p98);
	struct { u37 low : 30; s9 high : 4; } fields = {-1, 7};
	fields.high += 1;
	CHECK(fields.low == 0x3fffffff && fields.high == -8);
	CHECK(__builtin_add_overflow(HIDE(30), 2, &small) && small == 0 && !__builtin_mul_overflow(HIDE(5), 6, &small));
}
