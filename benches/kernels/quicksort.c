/* Sorts random ints in place. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool before(long mask, long x, long y) { return (x ^ mask) < (y ^ mask); }

static void sort(long mask, long *data, long low, long high)
{
    if (low >= high)
        return;
    long pivot = data[(low + high) / 2];
    long i = low, j = high;
    for (;; i++, j--) {
        while (before(mask, data[i], pivot))
            i++;
        while (before(mask, pivot, data[j]))
            j--;
        if (i >= j)
            break;
        long swap = data[i];
        data[i] = data[j];
        data[j] = swap;
    }
    sort(mask, data, low, j);
    sort(mask, data, j + 1, high);
}

int main(void)
{
    long size, rounds, seed;
    if (scanf("%ld %ld %ld", &size, &rounds, &seed) != 3)
        return 1;
    long *data = malloc(size * sizeof *data);
    for (long round = 0; round < rounds; round++) {
        for (long i = 0; i < size; i++) {
            seed = (seed * 1103515245 + 12345) & 2147483647;
            data[i] = seed >> 4;
        }
        sort(round, data, 0, size - 1);
        long sum = 0;
        for (long i = 0; i < size; i++)
            sum = (sum * 31 + data[i]) % 1000000007;
        printf("%ld\n", sum);
    }
    return 0;
}
