// options: all extra logical-op float-equal
#define SAME(a, b) ((a) == (b))
#define CHECK(x) if (!(x)) use(0)
void use(int), weak(void) __attribute__((weak));
void pair(int, int);
enum colour { RED, GREEN };
enum size { SMALL, LARGE };
enum { LIMIT = 1 };

void comparisons(int i, unsigned u, unsigned char byte, char *s, enum colour c, double d) {
	char a[2], b[2];
	use(u >= 0); // warns: type-limits
	use(byte == -1); // warns: type-limits
	use(byte < 255 && u > 0);
	CHECK(u >= 0 && i);
	use(i == i); // warns: tautological-compare
	use((i & 4) == 3); // warns: tautological-compare
	use(SAME(i, i) + ((i & 6) == 2));
	use(!i == 2); // warns: logical-not-parentheses
	use(!i == !u);
	use((i > 0) == 2); // warns: bool-compare
	use((i > 0) == 1);
	use(s == "text"); // warns: address
	use(a == b); // warns: array-compare
	use(a == s);
	if (use) use(0); // warns: address
	if (weak) use(0);
	use(c == SMALL); // warns: enum-compare
	use(c == GREEN || c == LIMIT || c == (int)SMALL);
	use(i + 1 < u); // warns: sign-compare
	use((i & 7) < u);
	use(d == 1); // warns: float-equal
	use(d < 1);
}

void truths(int i, int j, _Bool b) {
	use(~b); // warns: bool-operation
	use(~i);
	if (i * j) use(0); // warns: int-in-bool-context
	if (i & j) use(0);
	use(i && 4); // warns: logical-op
	use(i != 1 || i != 2); // warns: logical-op
	use(i != 1 && i != 2);
	use(-1 << i); // warns: shift-negative-value
	switch (i < j) { case 2: break; } // warns: switch-bool
	switch (i < j) { case 1: break; }
}

void order(int i, int j, int *a) {
	i = i++; // warns: sequence-point
	a[i] = i++; // warns: sequence-point
	pair(i++, i); // warns: sequence-point
	a[j] = i++;
	i = (i++, j);
	use(i++ && i);
}
