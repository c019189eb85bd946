/* A heap sort of random floats. */
#include <stdio.h>
#include <stdlib.h>

static void swap(double *a, long i, long j)
{
    double t = a[i];
    a[i] = a[j];
    a[j] = t;
}

static void sift_down(double *a, long root, long size)
{
    for (long child; (child = 2 * root + 1) < size; root = child) {
        if (child + 1 < size && a[child] < a[child + 1])
            child++;
        if (!(a[root] < a[child]))
            return;
        swap(a, root, child);
    }
}

int main(void)
{
    long n, rounds, seed = 1;
    if (scanf("%ld %ld", &n, &rounds) != 2)
        return 1;
    double *a = malloc(n * sizeof *a);
    while (rounds-- > 0) {
        for (long i = 0; i < n; i++) {
            seed = seed * 48271 % 2147483647;
            a[i] = seed / 2147483647.0;
        }
        for (long root = n / 2 - 1; root >= 0; root--)
            sift_down(a, root, n);
        for (long last = n - 1; last > 0; last--) {
            swap(a, 0, last);
            sift_down(a, 0, last);
        }
        printf("%.9f\n", a[n / 3]);
    }
    return 0;
}
