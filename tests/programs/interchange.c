// Nests whose loops may change places give the bits that they give unoptimized.
// Each is run on arrays that are apart and that overlap, with rows that do too.
#include <stdio.h>
#include <string.h>

enum { N = 24, ROOM = 8 * N * N };
static float pool[ROOM];

#define NESTS(X) \
    X(cleared, for (int j = 0; j < n; j++) { c[j] = 0; for (int k = 0; k < m; k++) c[j] += a[k] * b[k * w + j]; }) \
    X(summed, for (int j = 0; j < n; j++) { float s = 0; for (int k = 0; k < m; k++) s += a[k] * b[k * w + j]; c[j] = s; }) \
    X(loaded, for (int j = 0; j < n; j++) { float s = c[j]; for (int k = 0; k < m; k++) s += b[k * N + j]; c[j] = s / 3; }) \
    X(two_sums, for (int j = 0; j < n; j++) { float s = 0, t = 1; for (int k = 0; k < m; k++) { float u = s; s += t * b[k * N + j]; t = u / 64; } c[j] = s; a[j] = t; }) \
    X(reads_home, for (int j = 0; j < n; j++) { float s = 0; for (int k = 0; k < m; k++) s += b[k * N + j]; c[j] += s; }) \
    X(keeps_old, for (int j = 0; j < n; j++) { float t = c[j]; c[j] = 1; for (int k = 0; k < m; k++) c[j] += t * b[k * N + j]; }) \
    X(scaled, for (int j = 0; j < n; j++) { float t = a[j]; for (int k = 0; k < m; k++) c[k * w + j] = c[k * w + j] * t + k; }) \
    X(column, for (int j = 0; j < n; j++) for (int k = 1; k <= m; k++) c[k * N + j] += c[(k - 1) * N + j] / 2) \
    X(diagonal, for (int j = 1; j < n; j++) for (int k = 0; k < m; k++) c[k * N + j] += c[(k + 1) * N + j - 1] / 2) \
    X(one_row, for (int j = 0; j < n; j++) for (int k = 0; k < m; k++) c[k] = c[k] / 2 + b[k * w + j]) \
    X(shifted_row, for (int j = 0; j < n; j++) for (int k = 0; k < m; k++) c[k] = c[k + 1] / 2 + b[k * w + j]) \
    X(one_cell, for (int j = 0; j < n; j++) for (int k = 0; k < m; k++) *c = *c / 2 + b[k * w + j]) \
    X(backwards, for (long j = 0; j < n; j++) for (long k = 0; k < m; k++) c[-j] = c[-j] / 2 + b[j - k * w]) \
    X(triangle, for (int j = 0; j < n; j++) for (int k = j; k < m; k++) c[j] += b[k * N + j]) \
    X(last_counter, for (int j = 0; j < n; j++) { int k; for (k = 0; k < m; k++) c[j] += b[k * N + j]; c[j] *= k; }) \
    X(narrow, for (unsigned char j = 0; j < (unsigned char)n; j++) for (unsigned k = 0; k < (unsigned)m; k++) c[j] += b[(size_t)k * N + j])

#define PARAMETERS float *a, float *b, float *c, int n, int m, int w
#define DEFINE(name, ...) \
    __attribute__((noipa)) static void name(PARAMETERS) { __VA_ARGS__; } \
    __attribute__((noipa, optimize("O0"))) static void plain_##name(PARAMETERS) { __VA_ARGS__; }
NESTS(DEFINE)

static void run(void (*nest)(PARAMETERS), int gap, int n, int m, int w) {
    for (int i = 0; i < ROOM; i++)
        pool[i] = (i * 37 % 101 - 50) / 70.0f;
    float *b = pool + 3 * N * N;
    nest(pool, b, b + gap, n, m, w);
}

static int differs(const char *name, void (*nest)(PARAMETERS), void (*plain)(PARAMETERS)) {
    static const int gaps[] = {3 * N * N, 0, 1, -N, -N + 1, N * (N - 1) + N - 1, -N * N}, sizes[] = {0, 1, 8, 13, N}, widths[] = {N, 12, 0, -N};
    static float want[ROOM];
    for (int i = 0; i < 7 * 5 * 5 * 4; i++) {
        int gap = gaps[i % 7], n = sizes[i / 7 % 5], m = sizes[i / 35 % 5], w = widths[i / 175];
        run(plain, gap, n, m, w);
        memcpy(want, pool, sizeof pool);
        run(nest, gap, n, m, w);
        if (memcmp(want, pool, sizeof pool) != 0)
            return printf("%s differs: gap %d, n %d, m %d, w %d\n", name, gap, n, m, w);
    }
    return 0;
}

int main(void) {
    int failed = 0;
#define CHECK(name, ...) failed |= differs(#name, name, plain_##name) != 0;
    NESTS(CHECK)
    return failed;
}
