// Each line with a comment must make that report, once, and no other line any.

#include "../programs/check.h"

struct record { int first[2], last[1]; };
static volatile long sink;

__attribute__((no_sanitize("signed-integer-overflow"))) static int exempt(int x) { return x + 1; }

int main(int argc, char **argv) {
	int max = HIDE(2147483647), min = -max - 1, two = HIDE(2), array[2][2] = {0};
	short small = 32767;
	_Alignas(8) char bytes[16] = {2};
	struct record records[3] = {0};
	for (int i = 0; i < 2; i++)
		sink = max + 1; // signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'
	sink = (__int128)max * max * max * max * 16; // signed integer overflow: 21267647892944572736998860269687930881 * 16 cannot be represented in type '__int128'
	sink = -min; // negation of -2147483648 cannot be represented in type 'int'; cast to an unsigned type to negate this value to itself
	sink = max + 1u + exempt(max) + small++ + (max - 1) / -1;
	sink = 1u << 16 * two; // shift exponent 32 is too large for 32-bit type 'unsigned int'
	sink = 1 >> -two; // shift exponent -2 is negative
	sink = -two << 1; // left shift of negative value -2
	sink = two << 30; // left shift of 2 by 30 places cannot be represented in type 'int'
	sink = (two << 29) + (-two >> 31) + (3u << 31);
	sink = array[0][two]; // index 2 out of bounds for type 'int[2]'
	sink = &array[0][two] - array[0] + records->last[two];
	sink = *(int *)HIDE(bytes + 1); // load of misaligned address
	sink = *(int *)HIDE(bytes + 4) + (long)&((struct record *)HIDE(0L))->last;
	sink = *(_Bool *)HIDE(&bytes[0]); // load of value 2, which is not a valid value for type '_Bool'
	sink = (int)HIDE(2147483648.0); // 2.14748e+09 is outside the range of representable values of type 'int'
	sink = (int)HIDE(-2147483648.5) + (unsigned)HIDE(-0.5) + (int)HIDE(-2147483648.0f);
	sink = __builtin_clz(two - 2); // passing zero to clz(), which is not a valid argument
	char empty[two - 2]; // variable length array bound evaluates to non-positive value 0
	char pair[two];
	pair[1] = sizeof empty;
	sink = pair[two]; // index 2 out of bounds for type
	switch (argc > 1 ? argv[1][0] : 0) {
	case 'd':
		return max / (two - 2);
	case 'n':
		return ((struct record *)HIDE(0L))->first[1];
	case 'u':
		__builtin_unreachable();
	}
}
