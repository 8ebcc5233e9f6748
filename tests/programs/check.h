// What the test programs share.

int printf(const char *, ...);
void exit(int);

#define CHECK(...) \
	((__VA_ARGS__) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(1)))

// HIDE(x) is x, but no optimizer can know it.
#define HIDE(x) ({ volatile __typeof__(x) hidden_ = (x); hidden_; })

#define NOINLINE __attribute__((noinline))
