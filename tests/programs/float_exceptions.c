// A quotient or root that a condition guards raises no exception when the
// condition fails, however the code is vectorized, hoisted or made branchless.
// flags: -fno-math-errno

#include <fenv.h>

#include "check.h"

enum { N = 64 };
float a[N], b[N], out[N];

NOINLINE void quotients(void) {
	for (int i = 0; i < N; i++)
		out[i] = b[i] != 0 ? a[i] / b[i] : -1;
}

NOINLINE void roots(void) {
	for (int i = 0; i < N; i++)
		out[i] = a[i] >= 0 ? __builtin_sqrtf(a[i]) : -1;
}

NOINLINE void invariant(float x, float y, int n) {
	for (int i = 0; i < n; i++)
		if (y != 0)
			out[i] = x / y;
		else
			out[i] = a[i];
}

NOINLINE void channels(float *restrict to, const float *restrict x, const float *restrict y) {
	for (int i = 0; i < 4; i++)
		to[i] = y[i] != 0 ? x[i] / y[i] : 0;
}

// Half of a vector register holds nothing of the program's.
NOINLINE void pair(float *restrict to, const float *restrict x, const float *restrict y) {
	to[0] = x[0] / y[0];
	to[1] = x[1] / y[1];
}

typedef float two __attribute__((vector_size(8)));
NOINLINE two halves(two x, two y) { return x / y; }

int main(void) {
	for (int i = 0; i < N; i++)
		a[i] = i % 3 ? 4 : -4, b[i] = i % 4 * 2;
#define QUIET(call) (feclearexcept(FE_ALL_EXCEPT), call, CHECK(!fetestexcept(FE_DIVBYZERO | FE_INVALID)))
	QUIET(quotients());
	CHECK(out[0] == -1 && out[1] == 2 && out[6] == -1 && out[62] == 1);
	QUIET(roots());
	CHECK(out[0] == -1 && out[1] == 2 && out[63] == -1);
	QUIET(invariant(HIDE(1), HIDE(0), HIDE(N)));
	QUIET(channels(out, a, b));
	QUIET(pair(out, HIDE(a + 1), HIDE(b + 1)));
	CHECK(out[0] == 2 && out[1] == 1);
	volatile two quotient;
	QUIET(quotient = halves(HIDE(((two){6, 8})), HIDE(((two){2, 4}))));
	CHECK(quotient[0] == 3 && quotient[1] == 2);
}
