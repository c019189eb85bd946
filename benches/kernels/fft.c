/* A radix-2 Fourier transform, there and back. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void reorder(long n, double *re, double *im)
{
    for (long i = 0, j = 0; i < n - 1; i++) {
        if (i < j) {
            double r = re[i], m = im[i];
            re[i] = re[j], im[i] = im[j];
            re[j] = r, im[j] = m;
        }
        long bit = n / 2;
        for (; bit <= j; bit /= 2)
            j -= bit;
        j += bit;
    }
}

static void transform(const double *cosines, const double *sines, double sign, long n, double *re, double *im)
{
    reorder(n, re, im);
    for (long half = 1; half < n; half *= 2) {
        long step = n / (2 * half);
        for (long block = 0; block < step; block++)
            for (long k = 0; k < half; k++) {
                long a = 2 * half * block + k, b = a + half;
                double wr = cosines[k * step], wi = sign * sines[k * step];
                double tr = wr * re[b] - wi * im[b], ti = wr * im[b] + wi * re[b];
                re[b] = re[a] - tr, im[b] = im[a] - ti;
                re[a] += tr, im[a] += ti;
            }
    }
}

int main(void)
{
    long n, rounds;
    if (scanf("%ld %ld", &n, &rounds) != 2)
        return 1;
    double *cosines = malloc(n / 2 * sizeof(double)), *sines = malloc(n / 2 * sizeof(double));
    double *re = malloc(n * sizeof(double)), *im = calloc(n, sizeof(double));
    for (long k = 0; k < n / 2; k++) {
        cosines[k] = cos(2.0 * M_PI * k / n);
        sines[k] = sin(2.0 * M_PI * k / n);
    }
    for (long i = 0; i < n; i++)
        re[i] = i * i % 17;
    double peak = 0.0;
    for (long round = 1; round <= rounds; round++) {
        transform(cosines, sines, -1.0, n, re, im);
        peak += fabs(re[round % n]);
        transform(cosines, sines, 1.0, n, re, im);
        for (long i = 0; i < n; i++) {
            re[i] /= n;
            im[i] /= n;
        }
    }
    printf("%.6f %.9f\n", peak, re[3]);
    return 0;
}
