/* Counts the knight's tours that start on one edge of a small board. */
#include <stdbool.h>
#include <stdio.h>

#define SIDE 5
static const long across[] = {1, 2, 2, 1, -1, -2, -2, -1}, down[] = {2, 1, -1, -2, -2, -1, 1, 2};
static bool visited[SIDE * SIDE];

static long tours(long x, long y, long length)
{
    if (length == SIDE * SIDE)
        return 1;
    visited[x * SIDE + y] = true;
    long count = 0;
    for (long move = 0; move < 8; move++) {
        long next_x = x + across[move], next_y = y + down[move];
        if (next_x >= 0 && next_x < SIDE && next_y >= 0 && next_y < SIDE && !visited[next_x * SIDE + next_y])
            count += tours(next_x, next_y, length + 1);
    }
    visited[x * SIDE + y] = false;
    return count;
}

int main(void)
{
    long edge;
    if (scanf("%ld", &edge) != 1)
        return 1;
    for (long y = 0; y < SIDE; y++)
        printf("%ld\n", tours(edge, y, 1));
    return 0;
}
