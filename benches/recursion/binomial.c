/* A binomial coefficient by Pascal's rule. */
#include <stdio.h>

static long choose(long n, long k)
{
    return k == 0 || k == n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k);
}

int main(void)
{
    long n, k;
    if (scanf("%ld %ld", &n, &k) != 2)
        return 1;
    printf("%ld\n", choose(n, k));
    return 0;
}
