/* Counts the subsets with a given sum. */
#include <stdio.h>
#include <stdlib.h>

static long n, *weights;

static long count(long i, long remaining)
{
    if (remaining < 0)
        return 0;
    if (i == n)
        return remaining == 0;
    return count(i + 1, remaining) + count(i + 1, remaining - weights[i]);
}

int main(void)
{
    long target;
    if (scanf("%ld %ld", &n, &target) != 2)
        return 1;
    weights = malloc(n * sizeof *weights);
    for (long i = 0; i < n; i++)
        weights[i] = 10 + i * i * 37 % 91;
    printf("%ld\n", count(0, target));
    return 0;
}
