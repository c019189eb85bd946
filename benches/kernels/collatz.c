/* The longest Collatz chain below a limit. */
#include <stdio.h>

int main(void)
{
    long limit, best = 1, longest = 0;
    if (scanf("%ld", &limit) != 1)
        return 1;
    for (long start = 1; start < limit; start++) {
        long length = 0;
        for (long n = start; n != 1; length++)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        if (length > longest) {
            best = start;
            longest = length;
        }
    }
    printf("%ld\n%ld\n", best, longest);
    return 0;
}
