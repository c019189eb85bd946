/* Edit distances between random strings. */
#include <stdio.h>
#include <stdlib.h>

static long seed;

static long *random_string(long n)
{
    long *s = malloc(n * sizeof *s);
    for (long i = 0; i < n; i++) {
        seed = (seed * 1103515245 + 12345) & 2147483647;
        s[i] = (seed >> 8) % 4;
    }
    return s;
}

static long smaller(long a, long b) { return a < b ? a : b; }

static long distance(const long *s, long height, const long *t, long width)
{
    long *above = malloc((width + 1) * sizeof *above);
    long *row = malloc((width + 1) * sizeof *row);
    for (long j = 0; j <= width; j++)
        above[j] = j;
    for (long i = 1; i <= height; i++) {
        long letter = s[i - 1];
        row[0] = i;
        for (long j = 1; j <= width; j++)
            row[j] = smaller(above[j - 1] + (letter != t[j - 1]), smaller(above[j], row[j - 1]) + 1);
        long *swap = above;
        above = row;
        row = swap;
    }
    long result = above[width];
    free(above);
    free(row);
    return result;
}

int main(void)
{
    long length, pairs;
    if (scanf("%ld %ld %ld", &length, &pairs, &seed) != 3)
        return 1;
    for (long k = 0; k < pairs; k++) {
        long *s = random_string(length);
        long *t = random_string(length + k);
        printf("%ld\n", distance(s, length, t, length + k));
        free(s);
        free(t);
    }
    return 0;
}
