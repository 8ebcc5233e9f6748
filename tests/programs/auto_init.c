// Variables without an initializer, and padding, start as zero when asked to.
// flags: -ftrivial-auto-var-init=zero
#include "check.h"

NOINLINE static void dirty(void) {
	volatile char bytes[4096];
	for (int i = 0; i < sizeof bytes; i++) bytes[i] = -1;
}

NOINLINE static int any(const void *object, int size) {
	int bits = 0;
	for (int i = 0; i < size; i++) bits |= ((const volatile char *)object)[i];
	return bits;
}

NOINLINE static void fresh(int length) {
	for (int i = 0; i < 2; i++) {
		long scalar;
		char fixed[100], varying[length];
		struct { char c; long l; } padded = {0, HIDE(0)};
		CHECK(!scalar && !any(fixed, 100) && !any(varying, length) && !any(&padded, sizeof padded));
		scalar = fixed[50] = varying[5] = 1;
	}
}

int main(void) {
	dirty();
	fresh(HIDE(200));
}
