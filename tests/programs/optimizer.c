// Programs that a careless loop, path or inlining transformation gets wrong.
#include <limits.h>
#include <setjmp.h>
#include "check.h"

// The path from the start decides the last test, but never gets that far.
NOINLINE int find_bit(unsigned n) {
	int found = -1;
	for (int i = 0; i < 10 && found < 0; i++)
		if (1ul << i == n) found = i;
	return found < 0 ? 99 : found;
}

// The counter steps over its limit, and the loop ends in another way.
NOINLINE int steps_over(const char *p, int limit) {
	const char *start = p;
	for (int i = 0; i != limit; i += 2)
		if (!*++p) break;
	return p - start;
}

// The sum would overflow in the first iteration, which does not compute it.
NOINLINE long late_product(int base, long factor, int n) {
	long total = 0;
	for (int i = -1; i < n; i++)
		if (i != -1) total += (base + i) * factor;
	return total;
}

// A narrow counter wraps on its way to the limit.
NOINLINE int wraps(const char *table, unsigned char from, unsigned char to) {
	int sum = 0;
	for (unsigned char i = from; i != to; i++) sum += table[i];
	return sum;
}

// Neither the load nor the store may run unless the loop gets to them.
NOINLINE void guarded(int *p, const int *flags, int n) {
	for (int i = 0; i < n; i++)
		if (flags[i]) ++*p;
}

// A call that never comes back must still find the counter in memory.
static jmp_buf escape;
static int progress;
NOINLINE void maybe_leave(int i) { if (i == 5) longjmp(escape, 1); }
NOINLINE void count_up(void) { for (int i = 0; i < 100; i++) progress++, maybe_leave(i); }

// Each call changes its own copy of the argument.
struct triple { long a, b, c; };
static long bump(struct triple t) { return ++t.a; }

// The compiler's own calls expect all of memset's parameters.
NOINLINE static void *memset(void *to, int byte, unsigned long size) {
	for (volatile char *p = to; size--;) *p++ = byte;
	return to;
}
NOINLINE int clears(int i) {
	int table[500] = {0};
	table[i] = 1;
	return table[1] + table[499];
}

int main(void) {
	CHECK(find_bit(64) == 6 && find_bit(3) == 99);
	CHECK(steps_over("abcdefgh", 5) == 8);
	CHECK(late_product(INT_MIN, 3, 2) == 6l * INT_MIN + 3);

	char table[256];
	memset(table, 1, sizeof table);
	CHECK(wraps(table, 250, 4) == 10);
	CHECK(clears(1) == 1);

	guarded(0, (int[3]){0}, 3);
	if (!setjmp(escape)) count_up();
	CHECK(progress == 6);

	struct triple t = {1, 2, 3};
	for (int i = 0; i < 3; i++) CHECK(bump(t) == 2);
}
