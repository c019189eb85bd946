/* All shortest paths by Floyd and Warshall. */
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    long n, total = 0;
    if (scanf("%ld", &n) != 1)
        return 1;
    long (*dist)[n] = malloc(n * sizeof *dist);
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            dist[i][j] = i == j ? 0 : 1 + (i * 7919 + j * j * 104729 + i * j) % 1009;
    for (long k = 0; k < n; k++)
        for (long i = 0; i < n; i++)
            for (long j = 0; j < n; j++)
                if (dist[i][k] + dist[k][j] < dist[i][j])
                    dist[i][j] = dist[i][k] + dist[k][j];
    for (long i = 0; i < n; i++)
        for (long j = 0; j < n; j++)
            total += dist[i][j];
    printf("%ld\n", total);
    return 0;
}
