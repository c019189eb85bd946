/* A Fibonacci number on floats. */
#include <stdio.h>

static double fib(double n)
{
    return n <= 1.0 ? n : fib(n - 1.0) + fib(n - 2.0);
}

int main(void)
{
    long n;
    if (scanf("%ld", &n) != 1)
        return 1;
    printf("%ld\n", (long)fib(n));
    return 0;
}
