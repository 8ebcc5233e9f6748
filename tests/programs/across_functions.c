// Merged, specialized and partly inlined functions keep their meaning.
// flags: -fipa-icf -fipa-cp-clone -fpartial-inlining -fcrossjumping

#include "check.h"

static int trace;

static void note(int step) { trace = (trace * 7 + HIDE(step)) % 100003; }

// Twins keep distinct addresses, and near twins their own code.
#define MIX(name, factor) int name(int x) { note(x); note(x * factor); note(x ^ 5); return trace; }
MIX(first, 3)
MIX(second, 3)
MIX(near_twin, 4)
static MIX(third, 3)
static MIX(fourth, 3)
static int (*volatile twins[])(int) = {first, second, third};

static int from_zero(int (*f)(int), int x) { trace = 0; return f(x); }

static long fibonacci(long n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct node { struct node *left, *right; int value; };

int weigh(const struct node *n, int depth) {
	if (!n)
		return depth;
	note(n->value);
	int left = weigh(n->left, depth + 1);
	note(left);
	int right = weigh(n->right, depth + 2);
	note(right);
	return left * 2 + right + n->value;
}

// The test ahead of the early return has an effect, which must happen once.
int countdown(int *left) {
	if (--*left < 0)
		return -1;
	note(1), note(2), note(3), note(4);
	return *left;
}

int fold(int (*f)(int), int n, int twice) {
	int sum = 0;
	for (int i = 0; i < n; i++) {
		sum += f(i);
		if (twice)
			sum += f(i + 1) + f(i + 2) + f(i + 3) + f(i + 4);
	}
	return sum;
}

static int square(int x) { return x * x; }
static int negate(int x) { return -x; }

// Tails that differ in one operand stay apart.
int tails(int which, volatile int *p) {
	switch (which) {
	case 0: p[0] = 1; p[1] = 2; p[2] = 3; break;
	case 1: p[0] = 4; p[1] = 2; p[2] = 3; break;
	case 2: p[0] = 1; p[1] = 5; p[2] = 3; break;
	case 3: p[0] = 1; p[1] = 2; p[1] = 3; break;
	}
	return p[0] * 100 + p[1] * 10 + p[2];
}

int main(void) {
	CHECK(twins[0] != twins[1] && twins[1] != twins[2] && twins[0] != twins[2]);
	for (int i = 0; i < 3; i++)
		CHECK(from_zero(twins[i], 2) == 147);
	CHECK(from_zero(near_twin, 2) == 161);
	trace = 0;
	CHECK(fourth(2) == 147 && fourth(0) == 50426);

	CHECK(fibonacci(HIDE(20)) == 6765);
	struct node leaf = {0, 0, 3}, branch = {&leaf, 0, 2}, root = {&branch, &leaf, 1};
	CHECK(weigh(&root, HIDE(0)) == 76);
	int left = HIDE(4), sum = 0;
	for (int i = HIDE(0); i < 6; i++)
		sum += countdown(&left);
	CHECK(sum == 4 && left == -2);

	CHECK(fold(square, HIDE(4), 0) == 14 && fold(square, HIDE(5), 0) == 30);
	CHECK(fold(negate, HIDE(2), 1) == -25 && fold(negate, HIDE(3), 1) == -45);

	static const int want[] = {123, 423, 153, 130};
	for (int i = HIDE(0); i < 4; i++)
		CHECK(tails(i, (int[3]){0}) == want[i]);
	return 0;
}
