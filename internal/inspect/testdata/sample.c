int outside(int);
static int twice(int x) { return x + x; }
int folded(void) { int sum = 0; for (int i = 1; i <= 100; i++) sum += i; return sum; }
int negative(void) { return -7; }
int caller(int x) { return twice(x) + 1; }
int forwarder(int x) { return outside(x + 2); }
int rarely(int x) { if (__builtin_expect(x == 77, 0)) x = outside(x); return outside(x) + 1; }
long gcd(long a, long b) { return b ? gcd(b, a % b) : a; }
void add(int *restrict a, int *restrict b) { for (int i = 0; i < 4096; i++) a[i] += b[i]; }
double scalar(double x) { return -x * x + 1; }
unsigned hash(unsigned x) { return x * 2654435761u >> 22; }
long scale(long x) { return x * 1000003 >> 8; }
