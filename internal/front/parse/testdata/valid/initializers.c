/* Each object here must have the bytes that gcc gives it. */
struct point { int x, y; };
struct tail { char tag; short rest[]; };
union word { char c; long l; };
typedef int v4 __attribute__((vector_size(16)));

int ranges[10] = { [0 ... 9] = 1, [2 ... 4] = 2, 3 };
struct point grid[3][3] = { [0 ... 2][1 ... 2].y = 5, [1][1] = { 7 } };
struct point elided[] = { 1, 2, 3, [3].y = 4, 5 };
struct { int a; struct { int b; union { char c; int d; }; }; int e; } anonymous = { .d = -1, 9, .c = 2 };
struct point old_style = { y: 2, x: 1 };
char exact[3] = "abc", braced[] = { "abc" }, rows[][4] = { "a", [2] = "bcd", [0][2] = 'x' };
int wide[] = L"a\u20ac";
unsigned short pairs[] = u"\U0001f600" "!";
int scalar = { 4 };
struct point literal = (struct point){ 8, 9 }, literals[] = { (struct point){ 1 }, [2] = (struct point){ .y = 2 } };
union word from_cast = (union word)0x0102030405060708L;
v4 lanes = { 1, 2 };
_Complex double z = 1.5 + 2.0i, product = (1 + 2.0i) * (3 - 1.0i);
long offsets[] = { __builtin_offsetof(struct point, y), (long)&((struct tail *)0)->rest[3], &ranges[7] - &ranges[2] };
double specials[] = { __builtin_inf(), -0.0, __builtin_nan("5"), 1 / 0.0, __builtin_fabs(-2), __builtin_copysign(1, -0.0) };
long double long_specials[] = { -__builtin_infl(), __builtin_nanl(""), __builtin_nansl(""), (float)__builtin_nan("") };
int folded[] = { __builtin_strlen("four"), "abc"[1], __builtin_clzll(1), __builtin_bswap16(0x1234), __builtin_ffs(8), !ranges, 0 ?: 3 };
char far[10000] = { [9000] = 1, [4095] = 2, 3, [20] = 4 };
