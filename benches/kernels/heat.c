/* Diffuses heat over a square plate. */
#include <stdio.h>
#include <stdlib.h>

static void sweep(long side, double rate, const double *source, double *target)
{
    for (long y = 1; y <= side - 2; y++)
        for (long x = 1; x <= side - 2; x++) {
            long i = y * side + x;
            double around = source[i - 1] + source[i + 1] + source[i - side] + source[i + side];
            target[i] = source[i] + rate * (around - 4.0 * source[i]);
        }
}

int main(void)
{
    long side, sweeps;
    double rate;
    if (scanf("%ld %ld %lf", &side, &sweeps, &rate) != 3)
        return 1;
    double *source = malloc(side * side * sizeof *source);
    double *target = malloc(side * side * sizeof *target);
    for (long i = 0; i < side * side; i++)
        source[i] = target[i] = i < side ? 100.0 : 1.0;
    for (long k = 1; k <= sweeps; k++) {
        sweep(side, rate, source, target);
        if (k % (sweeps / 5) == 0) {
            double total = 0.0;
            for (long i = 0; i < side * side; i++)
                total += target[i];
            printf("%ld\n", (long)(total * 1e6));
        }
        double *swap = source;
        source = target;
        target = swap;
    }
    return 0;
}
