/* The longest common subsequence of two strings, with the whole table. */
#include <stdio.h>
#include <stdlib.h>

static char *random_text(long state, long length)
{
    char *text = malloc(length);
    for (long i = 0; i < length; i++) {
        state = (state * 1103515245 + 12345) & 0x7fffffff;
        text[i] = "ACGT"[(state >> 16) & 3];
    }
    return text;
}

static long max(long a, long b) { return a >= b ? a : b; }

static long lcs(long **table, const char *a, long n, const char *b, long m)
{
    for (long i = 1; i <= n; i++)
        for (long j = 1; j <= m; j++)
            table[i][j] = a[i - 1] == b[j - 1] ? table[i - 1][j - 1] + 1 : max(table[i - 1][j], table[i][j - 1]);
    return table[n][m];
}

int main(void)
{
    long length, pairs, total = 0;
    if (scanf("%ld %ld", &length, &pairs) != 2)
        return 1;
    long **table = malloc((length + 1) * sizeof *table);
    for (long i = 0; i <= length; i++)
        table[i] = calloc(length + 1, sizeof **table);
    for (long pair = 1; pair <= pairs; pair++) {
        char *a = random_text(2 * pair, length), *b = random_text(2 * pair + 1, length);
        total += lcs(table, a, length, b, length);
        free(a);
        free(b);
    }
    printf("%ld\n", total);
    return 0;
}
