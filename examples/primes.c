// Counts the primes below a million, with the sieve of Eratosthenes.
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 1000000 };

static bool composite[LIMIT];

int main(void) {
    for (long n = 2; n * n < LIMIT; n++)
        if (!composite[n])
            for (long multiple = n * n; multiple < LIMIT; multiple += n) composite[multiple] = true;

    int count = 0;
    for (int n = 2; n < LIMIT; n++) count += !composite[n];
    printf("%d primes below %d\n", count, LIMIT);
}
