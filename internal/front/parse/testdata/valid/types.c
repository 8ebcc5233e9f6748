#define SAME(a, b) _Static_assert(__builtin_types_compatible_p(a, b), #a)
#define DIFFERENT(a, b) _Static_assert(!__builtin_types_compatible_p(a, b), #a)
#define HAS_TYPE(e, t) _Static_assert(_Generic(e, t: 1, default: 0), #e)
#define TRUE(e) _Static_assert(e, #e)

HAS_TYPE(2147483648, long);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE(1l + 1u, long);
HAS_TYPE(1ll + 1ul, unsigned long long);
HAS_TYPE((char)1 << 1l, int);
HAS_TYPE(1.0f + 1l, float);
HAS_TYPE(1.0 + 1.0f64, _Float64);
HAS_TYPE(1.0f * 1.0i, _Complex double);
HAS_TYPE("a", char *);
HAS_TYPE(u'a', unsigned short);

struct bits { unsigned narrow : 31, full : 32; unsigned long small : 3; } b;
HAS_TYPE(b.narrow + 0, int);
HAS_TYPE(b.full + 0, unsigned);
HAS_TYPE(b.small + 0, int);
HAS_TYPE((unsigned)b.narrow + 0, unsigned);
HAS_TYPE((b.narrow = 1) + 0, int);

extern int *p;
extern const void *cv;
HAS_TYPE(1 ? p : (void *)0, int *);
HAS_TYPE(1 ? p : (void *)1, void *);
HAS_TYPE(1 ? p : cv, const void *);

typedef int row[3];
SAME(const row *, const int (*)[3]);
SAME(int (*)[], int (*)[3]);
SAME(int (*)(), int (*)(int, double));
SAME(void (*)(const int, int[], int(void)), void (*)(int, int *, int (*)(void)));
DIFFERENT(int (*)(), int (*)(char));
DIFFERENT(char, signed char);
DIFFERENT(int *, const int *);

extern int composite[];
extern int composite[4];
extern int composite[];
TRUE(sizeof composite == 16);

enum positive { ONE = 1 };
enum negative { MINUS = -1 };
enum large { BIG = 1l << 40, SMALL = 1 };
enum __attribute__((packed)) tiny { BYTE = 255 };
SAME(enum positive, unsigned);
SAME(enum negative, int);
SAME(enum large, unsigned long);
SAME(enum tiny, unsigned char);
HAS_TYPE(SMALL, int);

typedef struct later later_t;
typedef unsigned word __attribute__((mode(word)));
typedef long loose __attribute__((aligned(1)));
struct later { char c; loose l; };
TRUE(sizeof(later_t) == 9 && sizeof(word) == 8);
TRUE(_Alignof(_Atomic struct { char c[4]; }) == 4);

typedef int name;
int shadows(int (name), name (*other)) {
	typedef char inner;
	{
		int inner = sizeof(inner), name = inner;
		TRUE(sizeof(inner) == 4);
		name: return name;
	}
}

int in_parameters(int n, int a[static n][n]);
int old(c, f) char c; float f; { TRUE(sizeof c == 1); return c + f; }
int old(int, double);

void extensions(int n, ...) {
	__label__ out;
	static void *targets[] = { &&out };
	__auto_type copy = ({ long t = n; t; });
	HAS_TYPE(copy, long);
	typeof(int[n]) vla;
	int second[n], fixed[1];
	TRUE(sizeof vla[0] == 4 && sizeof fixed == 4);
	switch (n) { case 1 ... 5: __attribute__((fallthrough)); default: goto *targets[0]; }
	asm goto("" ::: "memory" : out);
out:;
}
