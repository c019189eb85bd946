/* The 0/1 knapsack in one row. */
#include <stdio.h>
#include <stdlib.h>

static long next(long seed) { return seed * 48271 % 2147483647; }

int main(void)
{
    long items, capacity, seed = 2024;
    if (scanf("%ld %ld", &items, &capacity) != 2)
        return 1;
    long *best = calloc(capacity + 1, sizeof *best);
    for (long item = 0; item < items; item++) {
        long weight = 20 + seed % 400;
        seed = next(seed);
        long value = weight + seed % 50;
        seed = next(seed);
        for (long room = capacity; room >= weight; room--)
            if (best[room - weight] + value > best[room])
                best[room] = best[room - weight] + value;
    }
    printf("%ld\n", best[capacity]);
    return 0;
}
