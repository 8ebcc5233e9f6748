// Each check prints one digest of many results and of the exceptions that they
// raised, to be compared with the digest that gcc's library gives.

#include <fenv.h>
#include <stdio.h>
#include <string.h>

typedef unsigned long u64;
typedef unsigned __int128 u128;
typedef __int128 i128;

static u64 state = 1, digest;

static u64 next(void) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 29;
}

// Long runs of equal bits find the carries and the ties.
static u128 bits(void) {
    u128 x = next();
    x = x << 64 | next();
    for (int runs = next() % 5; runs > 0; runs--) {
        u128 run = ~(u128)0 >> next() % 128;
        if (next() & 1)
            run <<= next() % 128;
        x = next() & 1 ? x | run : x & ~run;
    }
    return x;
}

static u128 integer(void) {
    u128 x = bits();
    x >>= next() % 3 ? next() % 128 : 0;
    return next() & 1 ? -x : x;
}

// Returns the bits of a float, often near a limit of its own or of a narrower type.
static u128 encoding(int fraction_bits, int exponent_bits) {
    static const int edges[] = {0, 0, 0, 15, -14, -24, 31, 63, 127, -126, -149, 1023, -1022, -1074, 8191, -8191};
    int top = (1 << exponent_bits) - 1, kind = next() % 10;
    int exponent = (top / 2 + edges[next() % 16] + (int)(next() % 5) - 2) & top;
    if (kind == 0)
        exponent = next() % 3;
    else if (kind == 1)
        exponent = top - next() % 3;
    else if (kind == 2)
        exponent = (top / 2 + next() % 130) & top;
    u128 fraction = next() % 6 ? bits() >> (128 - fraction_bits) : 0;
    return ((next() & 1) << exponent_bits | (u128)exponent) << fraction_bits | fraction;
}

#define AS(type, value) ((union { u128 raw; type x; }){value}.x)
#define HF AS(_Float16, encoding(10, 5))
#define SF AS(float, encoding(23, 8))
#define DF AS(double, encoding(52, 11))
#define TF AS(_Float128, encoding(112, 15))
#define XF AS(long double, explicit_one(encoding(63, 15)))

static u128 explicit_one(u128 x) {
    return x >> 63 << 64 | (u64)((x >> 63 & 0x7fff) != 0) << 63 | (u64)x << 1 >> 1;
}

static void absorb(const void *data, int size) {
    for (int i = 0; i < size; i++)
        digest = (digest ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}

// All NaNs count as one.
#define ABSORB(value) do {                                                      \
        __typeof__(value) v = value;                                            \
        absorb(&v, v != v ? 0 : _Generic(v, long double: 10, default: sizeof v)); \
    } while (0)

#define REPEAT(name, ...) do {                                          \
        static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}; \
        digest = 0;                                                     \
        for (int round = 0; round < 8000; round++) {                   \
            fesetround(modes[round % 4]);                               \
            __VA_ARGS__                                                 \
        }                                                               \
        printf("%s %016lx\n", name, digest);                            \
    } while (0)

#define OPERANDS(first, second) volatile __auto_type a = first; volatile __auto_type b = second;

#define CHECK(first, second, expression) \
    REPEAT(#first ", " #second ": " #expression, OPERANDS(first, second) ABSORB(expression);)

#define CHECK_WITH_FLAGS(first, second, expression)      \
    REPEAT(#first ", " #second ": " #expression,         \
           OPERANDS(first, second)                       \
           feclearexcept(FE_ALL_EXCEPT);                 \
           volatile __auto_type result = expression;     \
           int raised = fetestexcept(FE_ALL_EXCEPT);     \
           ABSORB(raised);                               \
           ABSORB((__typeof__(expression))result);)
