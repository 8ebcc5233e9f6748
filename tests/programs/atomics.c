// Atomic objects and builtins, and thread-local variables.
// flags: -pthread
#include "check.h"
#include <pthread.h>

enum { threads = 4, rounds = 5000 };
static _Atomic long counter;
static _Atomic double real;
static _Atomic unsigned char wraps;
static int plain, swapped;
static _Thread_local int own = 5;

static void *work(void *unused) {
	for (int i = 0; i < rounds; i++) {
		counter += 2;
		real++;
		wraps--;
		own++;
		__atomic_fetch_add(&plain, 1, __ATOMIC_RELAXED);
		int old = __atomic_load_n(&swapped, __ATOMIC_ACQUIRE);
		while (!__atomic_compare_exchange_n(&swapped, &old, old + 1, 1, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}
	}
	CHECK(own == 5 + rounds);
	return 0;
}

int main(void) {
	pthread_t all[threads];
	for (int i = 0; i < threads; i++) pthread_create(&all[i], 0, work, 0);
	for (int i = 0; i < threads; i++) pthread_join(all[i], 0);
	enum { total = threads * rounds };
	CHECK(counter == 2 * total && real == total && wraps == (unsigned char)-total);
	CHECK(plain == total && swapped == total && own == 5);

	int cells[4], x = 12;
	int *_Atomic pointer = cells;
	CHECK(pointer++ == cells && (pointer += 2) == cells + 3 && --pointer == cells + 2);
	_Atomic int product = 3;
	CHECK((product *= 5) == 15 && (product <<= 1) == 30 && (product ^= 1) == 31);
	CHECK(__atomic_nand_fetch(&x, 10, __ATOMIC_SEQ_CST) == ~8 && __sync_lock_test_and_set(&x, 1) == ~8);
	CHECK(__sync_val_compare_and_swap(&x, 2, 3) == 1 && __sync_bool_compare_and_swap(&x, 1, 4) && x == 4);
	__sync_synchronize();

	struct small { short a, b; } small = {1, 2};
	struct large { long a, b, c; } large = {1, 2, 3};
	_Atomic struct small atomic_small;
	_Atomic struct large atomic_large;
	atomic_small = small, atomic_large = large;
	small = atomic_small, large = atomic_large;
	_Atomic __int128 wide = -1;
	CHECK(small.b == 2 && large.c == 3 && ++wide == 0 && wide-- == 0 && wide == -1);
}
