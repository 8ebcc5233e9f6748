// Jumps into, out of and around statements.
#include "check.h"

void never_defined(void);

static int trace;
static int note(int digit, int result) { trace = trace * 10 + digit; return result; }
#define TRACE(e, value, order) (trace = 0, CHECK((e) == (value)), CHECK(trace == (order)))

static void short_circuits(void) {
	TRACE(note(1, 0) && note(2, 1), 0, 1);
	TRACE(note(1, 7) && note(2, 9), 1, 12);
	TRACE(note(1, 0) || note(2, 0) || note(3, 5) || note(4, 1), 1, 123);
	TRACE((note(1, 0) || note(2, 1)) && !(note(3, 1) && note(4, 0)), 1, 1234);
	TRACE((note(1, 0) ? note(2, 1) : note(3, 0)) || note(4, 0), 0, 134);
	TRACE(note(1, 1) && 0, 0, 1);
	TRACE((0 && note(1, 1)) + (1 && note(2, 3)) + (1 || note(3, 0)), 2, 2);
	TRACE(note(1, 5) ?: note(2, 6), 5, 1);
	TRACE(__builtin_expect(!!(note(1, 0) || note(2, 4)), 0), 1, 12);
	CHECK(!(char)HIDE(256) && (_Bool)HIDE(256) && (_Bool)HIDE(0.5));
}

static void constant_branches(void) {
	if (0) never_defined();
	if (sizeof(int) == 4 || (never_defined(), 0)) ; else never_defined();
	while (0) never_defined();
	switch (2) { case 1: never_defined(); case 2: break; default: never_defined(); }
	0 && (never_defined(), 1);
	return;
	never_defined();
}

static int enter_in_the_middle(int way) {
	int sum = 0;
	if (way == 1) goto in_if;
	if (way == 2) goto in_loop;
	if (0) {
		sum += 1000;
	in_if:
		sum += 1;
	} else
		sum += 20;
	return sum;
	while (sum < 10) {
		sum += 5;
	in_loop:
		sum += 2;
	}
	return sum;
}

static int unrolled(int n) {
	int count = 0, rounds = (n + 2) / 3;
	switch (n % 3) {
		int skipped = 99;
		do {
		case 0: count++;
		case 2: count++;
		case 1: skipped = 1; count += skipped;
		} while (--rounds > 0);
	}
	return count;
}

static int ranges(unsigned x) {
	switch (x) {
	case 0: case 1: case 2: return 1;
	case 0x7ffffff0 ... 0x8000000f: return 2;
	case 0xffffffff: return 3;
	case 5: default: return 4;
	case 0x7fffffef: return 5;
	}
}

static int interpret(const char *code) {
	static void *const handlers[] = {&&stop, &&add, &&twice};
	static const int offsets[] = {&&stop - &&stop, &&add - &&stop, &&twice - &&stop};
	int value = 0;
	goto *handlers[*code++];
add:
	value++;
	goto *(&&stop + offsets[*code++]);
twice:
	value *= 2;
	goto *handlers[*code++];
stop:
	return value;
}

static int leave_expression(int n) {
	int sum = 0;
	for (int i = 0;; i++)
		sum += i * ({ if (i == n) break; if (i & 1) continue; int k = 0; again: if (++k < 3) goto again; k; });
	return sum + ({ if (n > 100) return -1; 0; });
}

int main(void) {
	short_circuits();
	constant_branches();
	CHECK(enter_in_the_middle(0) == 20 && enter_in_the_middle(1) == 1 && enter_in_the_middle(2) == 16);
	for (int n = 1; n < 8; n++) CHECK(unrolled(n) == n);
	CHECK(ranges(HIDE(2)) == 1 && ranges(HIDE(3)) == 4 && ranges(HIDE(0x7fffffff)) == 2 && ranges(HIDE(0x80000000)) == 2);
	CHECK(ranges(HIDE(0x80000010)) == 4 && ranges(HIDE(-1)) == 3 && ranges(HIDE(0x7fffffef)) == 5);
	CHECK(interpret("\1\2\1\2\2") == 12);
	CHECK(leave_expression(5) == 18 && leave_expression(101) == -1);
}
