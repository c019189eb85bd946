/* Conway's game of life inside a dead border. */
#include <stdio.h>
#include <stdlib.h>

static void step(long size, long old[][size + 2], long next[][size + 2])
{
    for (long y = 1; y <= size; y++)
        for (long x = 1; x <= size; x++) {
            long around = old[y - 1][x - 1] + old[y - 1][x] + old[y - 1][x + 1] + old[y][x - 1] + old[y][x + 1]
                + old[y + 1][x - 1] + old[y + 1][x] + old[y + 1][x + 1];
            next[y][x] = around == 3 || (around == 2 && old[y][x] == 1);
        }
}

int main(void)
{
    long size, generations, seed = 7, alive = 0;
    if (scanf("%ld %ld", &size, &generations) != 2)
        return 1;
    long (*a)[size + 2] = calloc(size + 2, sizeof *a), (*b)[size + 2] = calloc(size + 2, sizeof *b);
    for (long y = 1; y <= size; y++)
        for (long x = 1; x <= size; x++) {
            seed = seed * 16807 % 2147483647;
            a[y][x] = (seed >> 8) & 1;
        }
    for (long i = 0; i < generations / 2; i++) {
        step(size, a, b);
        step(size, b, a);
    }
    for (long y = 1; y <= size; y++)
        for (long x = 1; x <= size; x++)
            alive += a[y][x];
    printf("%ld\n", alive);
    return 0;
}
