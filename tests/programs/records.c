// Structures and unions as values.
#include "check.h"
#include <stdarg.h>

struct pair { long a, b; };
struct big { long cells[5]; };
struct odd { char bytes[7]; };
struct empty {};
union number { int i; float f; };

static struct big shared = {{1, 2, 3, 4, 5}};

NOINLINE static struct big reversed(struct big *from) {
	struct big result;
	for (int i = 0; i < 5; i++) result.cells[i] = from->cells[4 - i];
	return result;
}
NOINLINE static struct big shifted(void) { return (struct big){{shared.cells[1], shared.cells[0]}}; }
NOINLINE static struct big doubled(struct big copy) { copy.cells[0] *= 2; return copy; }
static struct big inlined(struct big copy) { return (struct big){{copy.cells[1], copy.cells[0]}}; }
NOINLINE static struct pair swapped(struct pair p) { return (struct pair){p.b, p.a}; }
NOINLINE static struct odd next(struct empty none, struct odd o) { o.bytes[6]++; return o; }

static long sum(int count, ...) {
	va_list list, again;
	va_start(list, count);
	va_copy(again, list);
	long total = va_arg(again, struct pair).a;
	while (count--) {
		total += va_arg(list, struct pair).b;
		total += va_arg(list, struct big).cells[4];
		total += va_arg(list, double);
	}
	va_end(again);
	va_end(list);
	return total;
}

int main(void) {
	struct big b = shared;
	b = reversed(&b);
	CHECK(b.cells[0] == 5 && b.cells[4] == 1);
	shared = shifted();
	CHECK(shared.cells[0] == 2 && shared.cells[1] == 1 && shared.cells[4] == 0);
	struct big private = b;
	private = doubled(doubled(private));
	CHECK(private.cells[0] == 20 && doubled(b).cells[0] == 10 && b.cells[0] == 5);
	private = inlined(private);
	CHECK(private.cells[0] == 4 && private.cells[1] == 20);

	struct pair p = {1, 2}, q;
	p = (struct pair){p.b, p.a};
	q = p = swapped(p);
	CHECK(p.a == 1 && q.b == 2 && (HIDE(0) ? p : swapped(q)).a == 2 && ({ struct pair t = {7, 8}; t; }).b == 8);

	struct { struct odd o; char guard; } framed = {{"abcdef"}, 'g'};
	framed.o = next((struct empty){}, framed.o);
	CHECK(framed.o.bytes[5] == 'f' && framed.o.bytes[6] == 1 && framed.guard == 'g');
	CHECK(((union number)1.0f).i == 0x3f800000);
	CHECK(sum(3, p, b, 1.0, q, b, 2.0, p, b, 3.0) == 16);

	for (int i = 0; i < 2; i++) {
		struct { char text[6]; int cells[40]; } fresh = {"hi", {[3] = 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, [39] = i}};
		CHECK(fresh.text[5] == 0 && fresh.cells[0] == 0 && fresh.cells[13] == 13 && fresh.cells[39] == i);
		fresh.text[5] = fresh.cells[0] = 1;
	}
}
