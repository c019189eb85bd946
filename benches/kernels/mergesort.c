/* A top-down merge sort of random ints. */
#include <stdio.h>
#include <stdlib.h>

static void sort(long *a, long *spare, long low, long high)
{
    if (high - low <= 1)
        return;
    long middle = (low + high) / 2;
    sort(a, spare, low, middle);
    sort(a, spare, middle, high);
    for (long i = low, j = middle, k = low; k < high; k++)
        if (j >= high || (i < middle && a[i] <= a[j]))
            spare[k] = a[i++];
        else
            spare[k] = a[j++];
    for (long k = low; k < high; k++)
        a[k] = spare[k];
}

int main(void)
{
    long n, rounds;
    if (scanf("%ld %ld", &n, &rounds) != 2)
        return 1;
    long *a = malloc(n * sizeof *a), *spare = malloc(n * sizeof *spare);
    for (long round = 1; round <= rounds; round++) {
        for (long i = 0, seed = round; i < n; i++, seed = seed * 16807 % 2147483647)
            a[i] = seed;
        sort(a, spare, 0, n);
        printf("%ld\n", a[n / 2]);
    }
    return 0;
}
