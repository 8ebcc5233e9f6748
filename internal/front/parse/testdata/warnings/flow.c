// options: all extra
void use(int), fill(int *), free(void *), stop(void) __attribute__((noreturn));
int more(void);
static void fail(void) { stop(); }
struct node { struct node *next; int first[2], last[2]; };
enum colour { RED, GREEN };

int unset(int c) {
	int a, b, d, e, g = g, sum;
	use(a); // warns: uninitialized
	(void)b;
	fill(&d);
	if (0) use(e);
	if (sizeof(int) > 8 && c) use(e);
	while (more())
		sum += d + g; // warns: uninitialized
	return sum;
}
int half_set(int c) {
	int a, b, d, e;
	if (c) a = 1;
	use(a); // warns: maybe-uninitialized
	if (c) b = 1;
	if (c) use(b);
	if (c) d = 1; else fail();
	use(d);
	if (c) e = 1; else stop();
	return e;
}
void earlier_iteration(int n) {
	int previous, late;
	for (int i = 0; i < n; i++) {
		if (i > 0) use(previous);
		previous = i;
	}
	goto set;
again:
	use(late);
set:
	late = 1;
	if (more()) goto again;
}

void freed(struct node *p, struct node *q, int c) {
	for (; p; p = p->next) // warns: use-after-free
		free(p);
	if (c) free(q);
	if (!c) q->next = 0;
	free(q);
	q = (struct node *)(long)more();
	free(q);
	free(q); // warns: use-after-free
}

int bounds(struct node *p) {
	int a[4] = {0}, *end = &a[4];
	a[4] = 1; // warns: array-bounds
	p->first[2] = 1; // warns: array-bounds
	p->last[2] = a[3];
	if (sizeof a > 16) a[5] = 1;
	return end - a;
}

void cases(int c) {
	switch (c) {
	case 0:
	case 1:
		use(1); // warns: implicit-fallthrough
	case 2:
		use(2);
		/* fall through */
	case 3:
		use(3);
		__attribute__((fallthrough));
	case 4:
		if (more()) break; else return;
	case 5:
		stop();
	case 6:
		use(6);
	default:
		break;
	}
}

int after_loop(int n) { for (int i = 0; i < n; i++) if (more()) return i; } // warns: return-type
int after_break(void) { for (;;) if (more()) break; } // warns: return-type
int endless(void) { while (1) if (more()) return 1; }
int once(void) { do { return 1; } while (0); }
int covered(enum colour c) { switch (c) { case RED: return 1; case GREEN: return 2; } }
int asserted(int c) { if (c) return 1; 0 ? (void)0 : stop(); }
