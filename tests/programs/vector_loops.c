// Each loop runs as written and again with a volatile counter, which no
// vectorizer touches, for every short length and several overlaps.
#include <string.h>

#include "check.h"

typedef unsigned char u8;
typedef unsigned short u16;

enum { ROOM = 400, MIDDLE = 40 };

static unsigned seed = 1;
static int next(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

#define LOOP(name, In, Out, Total, statement)                                                        \
    NOINLINE static Total name(Out *o, const In *a, const In *b, int k, int n) {                     \
        Total total = 1;                                                                             \
        for (int i = 0; i < n; i++) statement;                                                       \
        return total;                                                                                \
    }                                                                                                \
    static Total name##_slowly(Out *o, const In *a, const In *b, int k, int n) {                     \
        Total total = 1;                                                                             \
        for (volatile int i = 0; i < n; i++) statement;                                              \
        return total;                                                                                \
    }                                                                                                \
    __attribute__((constructor)) static void name##_check(void) {                                    \
        static In in[2][ROOM];                                                                       \
        static Out out[2][ROOM];                                                                     \
        for (int n = 0; n < 70; n++) {                                                               \
            for (int i = 0; i < ROOM; i++) {                                                         \
                in[0][i] = in[1][i] = (In)(next() % 120001 - 60000);                                 \
                out[0][i] = out[1][i] = (Out)(next() % 101);                                         \
            }                                                                                        \
            Out *o[2] = {out[0], out[1]};                                                            \
            if (__builtin_types_compatible_p(In, Out) && n % 2)                                      \
                for (int i = 0; i < 2; i++) o[i] = (Out *)in[i] + MIDDLE + n % 23 - 11;              \
            CHECK(name(o[0], in[0] + MIDDLE, in[0] + 3, n * 3, n) ==                                 \
                  name##_slowly(o[1], in[1] + MIDDLE, in[1] + 3, n * 3, n));                         \
            CHECK(!memcmp(in[0], in[1], sizeof in[0]) && !memcmp(out[0], out[1], sizeof out[0]));    \
        }                                                                                            \
    }

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))

LOOP(scale, float, float, int, o[i] = a[i] * 0.5f + b[i] * k)
LOOP(least, float, float, int, o[i] = MIN(a[i], b[i]))
LOOP(to_double, short, double, int, o[i] = a[i] * 0.25)
LOOP(from_double, double, int, int, o[i] = a[i] / 3)
LOOP(narrow_float, double, float, int, o[i] = a[i] + b[i])
LOOP(blend, u8, u8, int, o[i] = (a[i] * (u8)k + b[i] * (255 - (u8)k)) >> 8)
LOOP(average, u8, u8, int, o[i] = (a[i] + b[i] + 1) >> 1)
LOOP(add_saturated, u8, u8, int, o[i] = MIN(a[i] + b[i], 255))
LOOP(subtract_saturated, u16, u16, int, o[i] = MAX(a[i] - b[i], 0))
LOOP(clamp_to_byte, int, u8, int, o[i] = MIN(MAX(a[i] >> 6, 0), 255))
LOOP(clamp_to_short, int, short, int, o[i] = MAX(MIN(a[i] + b[i], 32767), -32768))
LOOP(widen, signed char, long, int, o[i] = a[i] - i)
LOOP(wide_product, short, int, int, o[i] = a[i] * b[i])
LOOP(quarter, int, int, int, o[i] = a[i] / 4 - b[i] / 8)
LOOP(reverse, int, int, int, o[i] = a[n - i])
LOOP(either, short, short, int, if (a[i] > k) o[i] = b[i] + 1; else o[i] = b[i] ^ a[i])
LOOP(pairs_in, short, short, int, o[i] = a[2 * i] - a[2 * i + 1])
LOOP(with_gap, u8, u8, int, o[i] = a[4 * i] + a[4 * i + 2])
LOOP(triples_in, float, float, int, o[i] = a[3 * i] * a[3 * i + 1] + a[3 * i + 2])
LOOP(pairs_out, u8, u8, int, (o[2 * i] = a[i], o[2 * i + 1] = b[i] + 1))
LOOP(fours_out, u8, u8, int, (o[4 * i] = a[i], o[4 * i + 1] = b[i], o[4 * i + 2] = a[i] ^ 5, o[4 * i + 3] = 255))
LOOP(dot, short, short, int, total += (a[i] >> 4) * b[i])
LOOP(distance, u8, u8, int, total += __builtin_abs(a[i] - b[i]))
LOOP(sum_above, int, int, long, if (a[i] > k) total += a[i])
LOOP(largest, short, short, int, total = MAX(total, a[i]))
LOOP(count, u8, u8, unsigned, total += a[i] < b[i])

int main(void) { return 0; }
