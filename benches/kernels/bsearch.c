/* Looks up random keys in a sorted array. */
#include <stdio.h>
#include <stdlib.h>

static long find(const long *keys, long size, long key)
{
    long low = 0, high = size - 1;
    while (low <= high) {
        long middle = (low + high) / 2;
        if (keys[middle] == key)
            return middle;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -1;
}

int main(void)
{
    long size, queries, sum = 0;
    if (scanf("%ld %ld", &size, &queries) != 2)
        return 1;
    long *keys = malloc(size * sizeof *keys);
    for (long i = 0; i < size; i++)
        keys[i] = 3 * i + i % 3;
    for (long query = 0; query < queries; query++)
        sum += find(keys, size, (query * query * 31 + query * 1000003) % (3 * size));
    printf("%ld\n", sum);
    return 0;
}
