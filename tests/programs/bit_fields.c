// Bit-fields: their values, and the bytes that they may touch.
#include "check.h"
#include <sys/mman.h>

struct mixed { char before; int small : 3; unsigned wide : 21; char after; _Bool flag : 1; long big : 40; };
struct __attribute__((packed)) straddling { unsigned low : 5; long across : 63; unsigned __int128 huge : 100; };
struct __attribute__((packed)) three { unsigned a : 4, b : 19; };

static void values(void) {
	struct mixed m = {'b', -4, 0x1fffff, 'a', 1, -5};
	CHECK(m.small == -4 && m.wide == 0x1fffff && m.big == -5);
	CHECK((m.small = HIDE(5)) == -3 && (m.small += 7) == -4 && m.small-- == -4 && m.small == 3);
	CHECK(++m.wide == 0 && m.wide - 1 < 0);
	CHECK((m.flag = HIDE(4)) == 1 && (m.flag ^= 1) == 0 && --m.flag == 1);
	m.big = HIDE(1L << 39);
	CHECK(m.big == -(1L << 39) && m.before == 'b' && m.after == 'a' && m.small == 3);
}

static void several_words(void) {
	struct straddling s = {31, -1, 0};
	s.huge = HIDE((unsigned __int128)0xabcde << 80 | 0x1234);
	CHECK(s.low == 31 && s.across == -1);
	s.across = HIDE(-0x3123456789abcdefL);
	s.low = 0;
	CHECK(s.across == -0x3123456789abcdefL && (unsigned __int128)s.huge >> 80 == 0xabcde && (long)s.huge == 0x1234);
}

static void at_the_end_of_memory(void) {
	char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(mprotect(pages + 4096, 4096, PROT_NONE) == 0);
	struct three *last = (struct three *)(pages + 4096) - 1;
	last->b = HIDE(0x7abcd);
	last->a = 9;
	CHECK(HIDE(last)->b == 0x7abcd && HIDE(last)->a == 9);
}

// A bit-field wider than int computes in its own width, as in gcc.
static void wide_arithmetic(void) {
	struct { unsigned long long few : 40, all : 64; } w = {HIDE(0xffffffffffULL), 0xffffffffffULL};
	CHECK(w.few + 1 == 0 && w.few << 8 == 0xffffffff00 && -w.few == 1);
	CHECK(w.few + 1ULL == 1ULL << 40 && w.all + 1 == 1ULL << 40);
	switch (w.few) {
	case -1:
		CHECK(0);
	}
}

int main(void) {
	wide_arithmetic();
	values();
	several_words();
	at_the_end_of_memory();
}
