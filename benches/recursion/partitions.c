/* Counts the partitions of a number. */
#include <stdio.h>

static long partitions(long total, long largest)
{
    if (total == 0)
        return 1;
    if (total < 0 || largest == 0)
        return 0;
    return partitions(total - largest, largest) + partitions(total, largest - 1);
}

int main(void)
{
    long n;
    if (scanf("%ld", &n) != 1)
        return 1;
    printf("%ld\n", partitions(n, n));
    return 0;
}
