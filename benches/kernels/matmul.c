/* Raises a stochastic matrix to a power. */
#include <stdio.h>
#include <stdlib.h>

static double **make_matrix(long n)
{
    double **m = malloc(n * sizeof *m);
    for (long i = 0; i < n; i++)
        m[i] = calloc(n, sizeof **m);
    return m;
}

static void free_matrix(long n, double **m)
{
    for (long i = 0; i < n; i++)
        free(m[i]);
    free(m);
}

static void multiply(long n, double **a, double **b, double **c)
{
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++) {
            double sum = 0.0;
            for (long k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

int main(void)
{
    long n, rounds;
    if (scanf("%ld %ld", &n, &rounds) != 2)
        return 1;
    double **step = make_matrix(n);
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            step[i][j] = (double)(1 + (i * 7 + j * j * 13) % 19) / (double)(10 * n);
    double **current = step;
    for (long round = 0; round < rounds; round++) {
        double **next = make_matrix(n);
        multiply(n, current, step, next);
        double trace = 0.0;
        for (long i = 0; i < n; i++)
            trace += next[i][i];
        printf("%ld\n", (long)(trace * 1e12));
        if (current != step)
            free_matrix(n, current);
        current = next;
    }
    return 0;
}
