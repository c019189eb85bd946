/* Counts derangements among all permutations. */
#include <stdio.h>
#include <stdlib.h>

static long count;

static void swap(long *a, long i, long j)
{
    long t = a[i];
    a[i] = a[j];
    a[j] = t;
}

static void permute(long *a, long n, long k)
{
    if (k == n) {
        count++;
        return;
    }
    for (long i = k; i < n; i++) {
        swap(a, k, i);
        if (a[k] != k)
            permute(a, n, k + 1);
        swap(a, k, i);
    }
}

int main(void)
{
    long n;
    if (scanf("%ld", &n) != 1)
        return 1;
    long *a = malloc(n * sizeof *a);
    for (long i = 0; i < n; i++)
        a[i] = i;
    permute(a, n, 0);
    printf("%ld\n", count);
    return 0;
}
