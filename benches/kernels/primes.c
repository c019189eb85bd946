/* Sieves primes, then counts the composites that pass the Fermat test. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long power(long base, long exponent, long modulus)
{
    if (exponent == 0)
        return 1;
    long half = power(base * base % modulus, exponent / 2, modulus);
    return exponent % 2 == 1 ? half * base % modulus : half;
}

int main(void)
{
    long limit, stride;
    if (scanf("%ld %ld", &limit, &stride) != 2)
        return 1;
    bool *composite = calloc(limit + 1, sizeof *composite);
    for (long p = 2; p * p <= limit; p++)
        if (!composite[p])
            for (long multiple = p * p; multiple <= limit; multiple += p)
                composite[multiple] = true;
    long primes = 0, liars = 0;
    for (long n = 2; n <= limit; n++)
        primes += !composite[n];
    for (long n = 3; n <= limit; n += stride)
        liars += composite[n] && power(2, n - 1, n) == 1;
    printf("%ld\n%ld\n", primes, liars);
    return 0;
}
