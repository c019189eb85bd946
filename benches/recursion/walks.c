/* Counts the walks on a grid that never cross themselves. */
#include <stdbool.h>
#include <stdio.h>

#define SIDE 61
static bool seen[SIDE * SIDE];

static long walks(long place, long steps)
{
    if (seen[place])
        return 0;
    if (steps == 0)
        return 1;
    seen[place] = true;
    long count = walks(place + 1, steps - 1) + walks(place - 1, steps - 1) + walks(place + SIDE, steps - 1) +
                 walks(place - SIDE, steps - 1);
    seen[place] = false;
    return count;
}

int main(void)
{
    long steps;
    if (scanf("%ld", &steps) != 1)
        return 1;
    printf("%ld\n", walks(SIDE * SIDE / 2, steps));
    return 0;
}
