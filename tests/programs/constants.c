// The images of initializers and string literals are numbered apart, and must not be confused.

#include "check.h"

#define TIMES4(x) x x x x
#define TIMES64(x) TIMES4(TIMES4(TIMES4(x)))

static int first(const char *);

int main(void) {
	int image[] = {TIMES64(7 +) 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
	int sum = image[HIDE(0)];
	TIMES4(TIMES64(sum += first("\1");))
	CHECK(sum == 7 * 64 + 256);
}

NOINLINE static int first(const char *text) { return *text; }
