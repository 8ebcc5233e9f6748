// Cleanups, variable-length arrays and lifetimes, on every way out of a scope.
#include "check.h"
#include <setjmp.h>

static long trace;
static void done(int *digit) { trace = trace * 10 + *digit; }
#define GUARD(digit) __attribute__((cleanup(done))) int guard##digit = digit

static long leave(int way) {
	trace = 0;
	GUARD(1);
	for (int i = 0; i < 2; i++) {
		GUARD(2);
		{
			GUARD(3);
			if (way == 0) break;
			if (way == 1) continue;
			if (way == 2) goto out;
			if (way == 3) return trace;
		}
	}
out:
	return trace;
}

NOINLINE static void touch(void *p) { __asm__ volatile("" : : "r"(p) : "memory"); }

static void arrays_are_freed(int size) {
	int rounds = 0;
again:;
	char first[size];
	touch(first);
	if (++rounds < 1000) goto again;
	for (int i = 0; i < 1000; i++) {
		char second[size];
		touch(second);
		if (i & 1) continue;
	}
}

static int matrix(int rows, int columns, int cells[rows][columns]) {
	int (*last)[columns] = cells + rows - 1;
	columns = 0;
	CHECK(last - cells == rows - 1 && sizeof *last == 3 * sizeof(int));
	return (*last)[1] + (*--last)[2];
}

static int entered_past_its_declaration(int way) {
	int other[4] = {1, 2, 3, 4};
	touch(other);
	if (way) goto inside;
	{
		int cells[4];
	inside:
		cells[0] = 10;
		{
			int inner[4] = {100};
			touch(inner), touch(cells);
			other[0] += inner[0];
		}
		return cells[0] + other[0];
	}
}

static int first_value_only(int n) {
	int sum = 0;
	switch (n) {
		int late;
	case 0:;
		int early = 5;
		sum += early;
	default:
		late = 2;
		sum += late;
	}
	return sum;
}

static inline __attribute__((always_inline)) int literals(int x) {
	int cells[] = {(int){x}, (int){}, ++(int){x}};
	return cells[0] + cells[1] + cells[2] + (long){x};
}

static jmp_buf buffer;
static void *words[5];
NOINLINE static void jump(void) { longjmp(buffer, 7); }
NOINLINE static void builtin_jump(void) { __builtin_longjmp(words, 1); }

static int jumps(int fixed) {
	volatile int count = 0;
	if (setjmp(buffer) == 0) count++, jump();
	if (__builtin_setjmp(words) == 0) count++, builtin_jump();
	return count + fixed;
}

int main(void) {
	CHECK(leave(0) == 32 && trace == 321);
	CHECK(leave(1) == 3232 && leave(2) == 32 && leave(4) == 3232);
	CHECK(leave(3) == 0 && trace == 321);
	arrays_are_freed(HIDE(100000));
	int cells[2][3] = {{1, 2, 3}, {4, 5, 6}};
	CHECK(matrix(2, 3, cells) == 8);
	CHECK(entered_past_its_declaration(HIDE(0)) == 111 && entered_past_its_declaration(HIDE(1)) == 111);
	CHECK(first_value_only(HIDE(0)) == 7 && first_value_only(HIDE(1)) == 2);
	CHECK(literals(HIDE(5)) == 16);
	CHECK(jumps(HIDE(40)) == 42);
}
