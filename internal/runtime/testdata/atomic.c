#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

struct triple { long a, b, c; };
struct odd { char c[3]; };

static _Atomic struct triple triple;
static _Atomic struct odd odd;
static _Atomic unsigned __int128 wide;
static _Atomic long double real;
static _Atomic double plain;

static void *count(void *unused) {
    for (int i = 0; i < 20000; i++) {
        struct triple old = triple, new;
        do
            new = (struct triple){old.a + 1, old.b + 2, old.c + 3};
        while (!atomic_compare_exchange_weak(&triple, &old, new));
        atomic_fetch_add(&wide, (unsigned __int128)3 << 62);
        real += 1;
        plain += 2;
    }
    return 0;
}

int main(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], 0, count, 0);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], 0);
    struct triple total = triple;
    printf("%ld %ld %ld %ld %Lg %g\n", total.a, total.b, total.c, (long)(wide >> 64), real, plain);

    odd = (struct odd){"ab"};
    struct odd before = atomic_exchange(&odd, (struct odd){"cd"}), after = odd;
    printf("%s %s %d\n", before.c, after.c, atomic_is_lock_free(&triple));

    wide = 12;
    atomic_fetch_xor(&wide, 5);
    atomic_fetch_or(&wide, 64);
    printf("%d\n", (int)__atomic_nand_fetch(&wide, 15, __ATOMIC_SEQ_CST));
}
