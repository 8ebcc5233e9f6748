// A function for a newer processor, chosen at run time.
#include "check.h"

typedef int ints __attribute__((vector_size(32)));

__attribute__((target("avx2,bmi2"))) NOINLINE static ints doubled(ints x) { return x + x; }

__attribute__((target("avx2,bmi2"))) NOINLINE static int modern(int count) {
	ints x = doubled((ints){1, 2, 3, 4, 5, 6, 7, count});
	return x[0] + (x[7] << count);
}

int main(void) {
	__builtin_cpu_init();
	CHECK(__builtin_cpu_supports("sse2") && !(__builtin_cpu_is("intel") && __builtin_cpu_is("amd")));
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) CHECK(modern(HIDE(3)) == 50);
}
