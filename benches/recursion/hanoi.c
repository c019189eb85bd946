/* The towers of Hanoi, counting the moves onto each peg. */
#include <stdio.h>

static long arrivals[3];

static void move(long discs, long source, long target, long spare)
{
    if (discs > 0) {
        move(discs - 1, source, spare, target);
        arrivals[target]++;
        move(discs - 1, spare, target, source);
    }
}

int main(void)
{
    long discs;
    if (scanf("%ld", &discs) != 1)
        return 1;
    move(discs, 0, 2, 1);
    printf("%ld\n%ld\n%ld\n", arrivals[0], arrivals[1], arrivals[2]);
    return 0;
}
