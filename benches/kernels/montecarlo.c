/* Prices an option by random walks, each seeded by its own number. */
#include <stdint.h>
#include <stdio.h>

static double uniform(uint32_t x)
{
    x = (x ^ (x >> 16)) * 73244475;
    x = (x ^ (x >> 16)) * 73244475;
    return (x ^ (x >> 16)) / 4294967296.0;
}

int main(void)
{
    long paths, steps;
    if (scanf("%ld %ld", &paths, &steps) != 2)
        return 1;
    double total = 0.0;
    for (long path = 0; path < paths; path++) {
        double price = 100.0, sum = 0.0;
        for (long step = 0; step < steps; step++) {
            price *= 1.0005 + 0.07 * (uniform(path * steps + step) - 0.5);
            sum += price;
        }
        double gain = sum / steps - 101.0;
        if (gain > 0.0)
            total += gain;
    }
    printf("%ld\n", (long)(1000000.0 * total / paths));
    return 0;
}
