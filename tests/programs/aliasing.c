// Accesses that overlap, by C's rules or by common practice.
#include "check.h"
#include <string.h>

struct inner { int count; int cells[3]; int last; };
struct outer { long tag; struct inner inner; };
union pun { float f; unsigned bits; short halves[2]; struct { short low, high; } parts; };
typedef unsigned __attribute__((may_alias)) loose;
struct __attribute__((may_alias)) loose_record { int value; };

#define OVERLAP(name, params, first, second) \
	NOINLINE static long name params { first = 1; second = 0; return first; }

OVERLAP(member_and_scalar, (struct inner *a, int *b), a->count, *b)
OVERLAP(nested, (struct outer *a, struct inner *b), a->inner.last, b->last)
OVERLAP(element, (struct inner *a, int *b, int i), a->cells[i], b[i])
OVERLAP(other_sign, (int *a, unsigned *b), *a, *b)
OVERLAP(character, (struct inner *a, char *b), a->count, *b)
OVERLAP(in_union, (union pun *a, int i), a->bits, a->halves[i])
OVERLAP(record_in_union, (union pun *a), a->bits, a->parts.low)
OVERLAP(attribute, (float *a, loose *b), *a, *b)
OVERLAP(record_attribute, (float *a, struct loose_record *b), *a, b->value)
OVERLAP(whole, (struct inner *a, struct inner *b), a->last, *b = (struct inner){0}; b->count)

int main(void) {
	struct outer o = {0};
	union pun u;
	float f;
	CHECK(!member_and_scalar(&o.inner, &o.inner.count) && !nested(&o, &o.inner));
	CHECK(!element(&o.inner, o.inner.cells, HIDE(1)) && !character(&o.inner, (char *)&o.inner));
	CHECK(!other_sign(&o.inner.last, (unsigned *)&o.inner.last));
	CHECK(!in_union(&u, HIDE(0)) && !record_in_union(&u) && !whole(&o.inner, &o.inner));
	CHECK(!attribute(&f, (loose *)&f) && !record_attribute(&f, (struct loose_record *)&f));
	unsigned bits = HIDE(0x40000000);
	memcpy(&f, &bits, sizeof f);
	CHECK(f == 2);
}
