/* Counts primes with the sieve of Eratosthenes. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long count_primes(long n)
{
    bool *composite = calloc(n + 1, sizeof *composite);
    long count = 0;
    for (long i = 2; i <= n; i++) {
        if (composite[i])
            continue;
        count++;
        for (long j = i * i; j <= n; j += i)
            composite[j] = true;
    }
    free(composite);
    return count;
}

int main(void)
{
    long limit, rounds, total = 0;
    if (scanf("%ld %ld", &limit, &rounds) != 2)
        return 1;
    for (long round = 0; round < rounds; round++)
        total += count_primes(limit + round * 100);
    printf("%ld\n", total);
    return 0;
}
