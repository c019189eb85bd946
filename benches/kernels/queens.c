/* Counts the placements of n queens. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long n;
static bool *column, *rising, *falling;

static void mark(long row, long col, bool taken)
{
    column[col] = taken;
    rising[row + col] = taken;
    falling[row - col + n] = taken;
}

static long solve(long row)
{
    if (row == n)
        return 1;
    long found = 0;
    for (long col = 0; col < n; col++) {
        if (column[col] || rising[row + col] || falling[row - col + n])
            continue;
        mark(row, col, true);
        found += solve(row + 1);
        mark(row, col, false);
    }
    return found;
}

int main(void)
{
    if (scanf("%ld", &n) != 1)
        return 1;
    column = calloc(n, sizeof *column);
    rising = calloc(2 * n, sizeof *rising);
    falling = calloc(2 * n, sizeof *falling);
    printf("%ld\n", solve(0));
    return 0;
}
