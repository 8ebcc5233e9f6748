// Automatic initializers that override, repeat or are copied from an image.
#include "check.h"

static int calls;
static int next(void) { return ++calls; }

struct point { int x, y; };

int main(void) {
	// A range evaluates its value once, even if its first element is overridden.
	int ranges[6] = { [0 ... 5] = next(), [0] = 9, [3 ... 4] = next() };
	CHECK(calls == 2 && ranges[0] == 9 && ranges[1] == ranges[5] && ranges[3] == ranges[4] && ranges[1] + ranges[3] == 3);

	// Braces start a part afresh.
	struct point p = { 1, 2 }, points[2] = { [1] = p, [1] = { .y = 7 } };
	CHECK(points[0].x == 0 && points[1].x == 0 && points[1].y == 7);

	struct { int table[20]; int bits : 4; } large = {
		{ 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, calls, 18 }, calls, .bits = 5,
	};
	CHECK(large.table[15] == 16 && large.table[16] == 2 && large.table[17] == 18 && large.table[19] == 0 && large.bits == 5);
	return 0;
}
