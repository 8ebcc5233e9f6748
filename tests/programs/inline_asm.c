// Operands of extended asm.
#include "check.h"

static int is_negative(int x) {
	__asm__ goto("testl %0, %0; js %l[negative]" : : "r"(x) : "cc" : negative);
	return 0;
negative:
	return 1;
}

static int decrement(int x) {
	__asm__ goto("subl $1, %0; jz %l[zero]" : "+r"(x) : : "cc" : zero);
	return x;
zero:
	return x - 100;
}

// The argument must become an immediate even without optimization.
static inline __attribute__((always_inline)) int rotated(int x, int count) {
	__asm__("roll %1, %0" : "+r"(x) : "i"(count) : "cc");
	return x;
}

int main(void) {
	CHECK(rotated(HIDE(3), 4) == 48);

	unsigned long low, high;
	__asm__("mulq %3" : "=a"(low), "=d"(high) : "0"(1ul << 63), "rm"(HIDE(6ul)) : "cc");
	CHECK(low == 0 && high == 3);

	int cells[2] = {1, 2}, sum = 10;
	__asm__("addl %[step], %[cell]; addl %[cell], %[sum]" : [cell] "+m"(cells[1]), [sum] "+&r"(sum) : [step] "i"(5));
	CHECK(cells[1] == 7 && sum == 17);

	register long chosen __asm__("r10") = 42;
	long copy;
	__asm__("movq %%r10, %0" : "=r"(copy) : "r"(chosen));
	_Bool below;
	__asm__("cmpl %2, %1" : "=@ccb"(below) : "r"(1), "r"(2));
	double root;
	__asm__("sqrtsd %1, %0" : "=x"(root) : "xm"(HIDE(9.0)));
	struct { short a, b; } halves = {1, 2};
	__asm__("roll $16, %0" : "+r"(halves));
	CHECK(copy == 42 && below && root == 3 && halves.a == 2);

	__asm__ volatile("movl $9, (%0)" : : "r"(cells) : "memory");
	CHECK(cells[0] == 9 && is_negative(-1) && !is_negative(1) && decrement(5) == 4 && decrement(1) == -100);
}
