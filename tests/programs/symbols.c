// Linkage, aliases, sections and constructors.
#include "check.h"

int target(void) { return 1; }
int other_name(void) __attribute__((alias("target")));
static int by_weakref(void) __attribute__((weakref("target")));
static int absent_weakref(void) __attribute__((weakref("absent_target")));
extern int absent(void) __attribute__((weak));
extern int absent_variable __attribute__((weak));
int renamed(void) __asm__("target");

static int implementation(void) { return 2; }
static void *resolve(void) { return implementation; }
int chosen(void) __attribute__((ifunc("resolve")));

// A wrapper of the kind that fortified headers use.
int real_atoi(const char *) __asm__("atoi");
extern inline __attribute__((always_inline, gnu_inline)) int atoi(const char *text) { return real_atoi(text) + 100; }

static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor)) static void third(void) { order = order * 10 + 3; }
__attribute__((constructor(150))) static void first(void) { order = order * 10 + 1; }

__attribute__((used, section("entries"))) static const int entry1[5] = {1}, entry2[5] = {2};
extern const int __start_entries[], __stop_entries[];

static int count(void) { static int calls; return ++calls; }
static int count_again(void) { static int calls = 10; return ++calls; }
static const char *const names[] = {"zero", "one\0hidden" + 4, (const char[]){'x', 0}};

int main(void) {
	CHECK(other_name() + by_weakref() + renamed() == 3 && chosen() == 2);
	CHECK(!absent && !&absent_variable && !absent_weakref);
	CHECK(atoi("5") == 105 && order == 123);
	CHECK(__start_entries[0] + __stop_entries[-5] == 3);
	CHECK(count() == 1 && count_again() == 11 && count() == 2);
	CHECK(names[HIDE(1)][0] == 'h' && names[2][0] == 'x');
}
