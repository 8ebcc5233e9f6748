// One of everything that the compiler hands to the assembler.
extern int absent(const char *, ...) __attribute__((weak));
__asm__(".macro bump reg\n incl \\reg\n.endm");

_Thread_local int counter = 1;
extern _Thread_local int foreign;
static const char *const names[] = {"one", "tw\"o\n", "thr\303\251e" + 1};
char sparse[1 << 20] = {[500000] = 1};
long double third = 1.0L / 3;
int odd __asm__("odd name") = 3;
extern int other __attribute__((alias("odd name")));

__attribute__((constructor, cold)) static void start(void) { counter += foreign; }

static inline double scale(double x) { return x * 1.5 + third; }

int choose(int n, double x) {
	switch (n) {
	case 0: return absent(names[counter]);
	case 1: return scale(x);
	case 2: return sparse[odd];
	case 3: return n << counter;
	case 4: return scale(-x) > 2;
	}
	__asm__("bump %0" : "+r"(n));
	__asm__ goto("1: test %0, %0; js %l1" : : "r"(n) : "cc" : negative);
	return n;
negative:
	return -1;
}

int run(const unsigned char *code) {
	static void *const steps[] = {&&add, &&stop};
	int sum = 0;
add:
	for (int i = 0; i < code[1]; i++)
		sum += choose(i, sum);
	goto *steps[*code++];
stop:
	return sum;
}
