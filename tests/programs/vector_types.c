// GNU vector types of every size.
#include "check.h"

#define VECTOR(name, type, lanes) typedef type name __attribute__((vector_size(lanes * sizeof(type))))
VECTOR(ints, int, 4);
VECTOR(floats, float, 4);
VECTOR(longs, long, 2);
VECTOR(bytes, unsigned char, 4);
VECTOR(shorts, short, 16);
VECTOR(single, long, 1);

NOINLINE static shorts scaled(shorts x, short by) { return x * by - 1; }

int main(void) {
	ints a = {HIDE(1), -2, 3, 4}, b = {10, 20, 30, 40};
	ints c = (a * b + 1) / a;
	CHECK(c[0] == 11 && c[1] == 19 && c[3] == 40 && (a >> 1)[1] == -1 && (-a)[HIDE(2)] == -3);
	c = a < 3;
	c[HIDE(3)] += 5;
	c++;
	CHECK(c[0] == 0 && c[2] == 1 && c[3] == 6);
	floats f = __builtin_convertvector(a, floats) / 2;
	CHECK(f[0] == 0.5f && (f > 1)[2] == -1 && ((longs)b)[1] == (40L << 32 | 30));
	c = __builtin_shuffle(a, b, (ints){7, 0, 9, 4});
	CHECK(c[0] == 40 && c[1] == 1 && c[2] == -2 && c[3] == 10);
	c = __builtin_shuffle(b, a);
	CHECK(c[0] == 20 && c[1] == 30 && c[3] == 10 && __builtin_shufflevector(a, b, 1, 6)[1] == 30);
	bytes small = (bytes)HIDE(0x01ff0304) + 1;
	CHECK((int)small == 0x02000405);
	shorts wide = scaled((shorts){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, 3);
	CHECK(wide[0] == 2 && wide[14] == 44 && wide[15] == -1);
	single one = {HIDE(5)};
	CHECK((one == 5)[0] == -1 && (one << 1)[0] == 10);
}
