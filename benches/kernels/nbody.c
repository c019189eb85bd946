/* Steps a cluster of bodies under gravity. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double x, y, z;
} Vec;

static Vec add(Vec u, Vec v) { return (Vec){u.x + v.x, u.y + v.y, u.z + v.z}; }
static Vec sub(Vec u, Vec v) { return (Vec){u.x - v.x, u.y - v.y, u.z - v.z}; }
static Vec scale(double k, Vec v) { return (Vec){k * v.x, k * v.y, k * v.z}; }
static double norm2(Vec v) { return v.x * v.x + v.y * v.y + v.z * v.z; }

int main(void)
{
    long count, steps;
    double dt;
    if (scanf("%ld %ld %lf", &count, &steps, &dt) != 3)
        return 1;
    Vec *position = malloc(count * sizeof *position);
    Vec *velocity = malloc(count * sizeof *velocity);
    double *mass = malloc(count * sizeof *mass);
    for (long i = 0; i < count; i++) {
        double t = (double)i;
        position[i] = (Vec){(1.0 + t) * cos(t), (1.0 + t) * sin(t), sin(3.0 * t)};
        velocity[i] = (Vec){-0.3 * sin(t), 0.3 * cos(t), 0.0};
        mass[i] = 1.0 / (1.0 + t);
    }
    for (long step = 1; step <= steps; step++) {
        for (long i = 0; i < count; i++) {
            Vec pull = {0.0, 0.0, 0.0};
            for (long j = 0; j < count; j++) {
                if (j == i)
                    continue;
                Vec d = sub(position[j], position[i]);
                double r2 = norm2(d) + 0.01;
                pull = add(pull, scale(mass[j] / (r2 * sqrt(r2)), d));
            }
            velocity[i] = add(velocity[i], scale(dt, pull));
        }
        for (long i = 0; i < count; i++)
            position[i] = add(position[i], scale(dt, velocity[i]));
        if (step % (steps / 5) == 0) {
            double kinetic = 0.0;
            for (long i = 0; i < count; i++)
                kinetic += 0.5 * mass[i] * norm2(velocity[i]);
            printf("%ld\n", (long)(kinetic * 1e12));
        }
    }
    return 0;
}
