/* Hofstadter's female and male sequences. */
#include <stdio.h>

static long male(long n);
static long female(long n) { return n == 0 ? 1 : n - male(female(n - 1)); }
static long male(long n) { return n == 0 ? 0 : n - female(male(n - 1)); }

int main(void)
{
    long n;
    if (scanf("%ld", &n) != 1)
        return 1;
    printf("%ld %ld\n", female(n), male(n));
    return 0;
}
