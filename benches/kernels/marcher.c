/* A ray marcher over a field of distances, with soft shadows; prints each band's brightness. */
#include <math.h>
#include <stdio.h>

typedef struct { double x, y, z; } Vec;

static const Vec light = {-0.48, 0.8, -0.36}, eye = {0.0, 0.6, 0.0};

static double min(double a, double b) { return a < b ? a : b; }
static double max(double a, double b) { return b < a ? a : b; }
static double length(double x, double y, double z) { return sqrt(x * x + y * y + z * z); }
static Vec along(Vec p, double t, Vec d) { return (Vec){p.x + t * d.x, p.y + t * d.y, p.z + t * d.z}; }

static inline double field(Vec p)
{
    double ball = length(p.x + 1.2, p.y, p.z - 4.0) - 1.0;
    double ring = length(length(p.x - 1.2, 0.0, p.z - 4.0) - 0.8, p.y + 0.5, 0.0) - 0.25;
    double box = length(max(fabs(p.x) - 0.5, 0.0), max(fabs(p.y) - 1.0, 0.0), max(fabs(p.z - 6.0) - 0.5, 0.0));
    return min(min(ball, ring), min(box - 0.1, p.y + 1.0));
}

static double march(Vec dir)
{
    double t = 0.0;
    for (int steps = 80;; steps--) {
        double d = field(along(eye, t, dir));
        if (d < 0.001 || t > 20.0 || steps == 0)
            return t;
        t += d;
    }
}

static double shadow(Vec p)
{
    double shade = 1.0;
    for (double t = 0.05; t <= 6.0;) {
        double d = field(along(p, t, light));
        if (d < 0.001)
            return 0.0;
        shade = min(shade, 8.0 * d / t);
        t += max(d, 0.05);
    }
    return shade;
}

static double pixel(double x, double y)
{
    double k = 1.0 / length(x, y, 0.8);
    Vec dir = {k * x, k * y, k * 0.8};
    double t = march(dir);
    if (t > 20.0)
        return 0.2;
    Vec p = along(eye, t, dir);
    double slope = (field(along(p, 0.01, light)) - field(p)) * 100.0;
    return 0.1 + max(slope, 0.0) * shadow(p);
}

int main(void)
{
    long size, sum = 0;
    if (scanf("%ld", &size) != 1)
        return 1;
    for (long row = 0; row < size; row++) {
        for (long column = 0; column < size; column++)
            sum += (long)(255.0 * pixel((double)column / size - 0.5, 0.4 - (double)row / size));
        if (row % 40 == 39) {
            printf("%ld\n", sum);
            sum = 0;
        }
    }
    return 0;
}
