// The reports of -fsanitize=undefined. Each place in the program reports once.

#include "types.h"

int snprintf(char *, u64, const char *, ...);
i64 write(int, const void *, u64);
char *getenv(const char *), *strstr(const char *, const char *);
int *__errno_location(void);
_Noreturn void _exit(int);

enum { REMEMBERED = 4096, LINE = 2048, WIDEST_VALUE = 48 };

// Returns whether a message is new. Once the table is full, all are.
static int is_new(const char *message) {
    static const char *seen[REMEMBERED];
    for (u64 i = 0; i < REMEMBERED; i++) {
        const char *old = 0, **slot = &seen[((u64)message + i) % REMEMBERED];
        if (__atomic_compare_exchange_n(slot, &old, message, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return 1;
        if (old == message)
            return 0;
    }
    return 1;
}

static char *append_decimal(char *out, u128 x) {
    if (x >= 10)
        out = append_decimal(out, x / 10);
    *out = '0' + x % 10;
    return out + 1;
}

static char *append_value(char *out, char style, i128 x) {
    if (style == 'p')
        return out + snprintf(out, WIDEST_VALUE, "0x%012lx", low(x));
    if (style == 'f') {
        union { u64 bits; double value; } real = {low(x)};
        return out + snprintf(out, WIDEST_VALUE, "%g", real.value);
    }
    if (style == 'u' || x >= 0)
        return append_decimal(out, x);
    *out = '-';
    return append_decimal(out + 1, magnitude(x));
}

static void print(const char *message, i128 first, i128 second) {
    char line[LINE + WIDEST_VALUE], *out = line;
    for (; *message && out < line + LINE; message++) {
        if (*message != '%' || *++message == '%') {
            *out++ = *message;
        } else {
            out = append_value(out, *message, first);
            first = second;
        }
    }
    *out++ = '\n';
    write(2, line, out - line);
}

_Noreturn void __lucc_undefined_exit(const char *message, i128 first, i128 second) {
    print(message, first, second);
    _exit(1);
}

void __lucc_undefined(const char *message, i128 first, i128 second) {
    if (!is_new(message))
        return;
    int saved_errno = *__errno_location();
    print(message, first, second);
    const char *options = getenv("UBSAN_OPTIONS");
    if (options && (strstr(options, "halt_on_error=1") || strstr(options, "halt_on_error=true")))
        _exit(1);
    *__errno_location() = saved_errno;
}
