/* Blurs a picture again and again. */
#include <stdio.h>
#include <stdlib.h>

static const long kernel[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

static void blur(long width, long height, const long *source, long *target)
{
    for (long y = 1; y < height - 1; y++)
        for (long x = 1; x < width - 1; x++) {
            long sum = 0;
            for (long dy = -1; dy <= 1; dy++)
                for (long dx = -1; dx <= 1; dx++)
                    sum += kernel[dy + 1][dx + 1] * source[(y + dy) * width + x + dx];
            target[y * width + x] = sum / 16;
        }
}

int main(void)
{
    long width, height, rounds, total = 0;
    if (scanf("%ld %ld %ld", &width, &height, &rounds) != 3)
        return 1;
    long *front = malloc(width * height * sizeof *front), *back = malloc(width * height * sizeof *back);
    for (long i = 0; i < width * height; i++)
        front[i] = back[i] = (i * i) >> 3 & 255;
    for (long round = 0; round < rounds; round++) {
        blur(width, height, front, back);
        blur(width, height, back, front);
    }
    for (long i = 0; i < width * height; i++)
        total += front[i];
    printf("%ld\n", total);
    return 0;
}
