/* A ray tracer with shadows and mirrors; prints the brightness so far. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, z; } Vec;
typedef struct { Vec origin, dir; } Ray;
typedef struct { enum { SPHERE, GROUND } kind; Vec centre, colour; double radius, shine; } Shape;

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec scale(double k, Vec a) { return (Vec){k * a.x, k * a.y, k * a.z}; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec unit(Vec a) { return scale(1.0 / sqrt(dot(a, a)), a); }

static Shape *scene;
static long shapes;
static Vec light;

static inline double distance(const Shape *shape, Ray ray)
{
    double t;
    if (shape->kind == GROUND) {
        t = (shape->centre.y - ray.origin.y) / ray.dir.y;
    } else {
        Vec v = sub(shape->centre, ray.origin);
        double b = dot(v, ray.dir), disc = b * b - dot(v, v) + shape->radius * shape->radius;
        if (disc < 0.0)
            return INFINITY;
        t = b - sqrt(disc);
    }
    return t > 1e-6 ? t : INFINITY;
}

static Vec colour(const Shape *shape, Vec p)
{
    if (shape->kind == SPHERE)
        return shape->colour;
    return ((long)floor(p.x) + (long)floor(p.z)) & 1 ? (Vec){0.2, 0.2, 0.2} : (Vec){0.9, 0.9, 0.9};
}

static bool is_shaded(Vec p)
{
    for (long i = 0; i < shapes; i++)
        if (distance(&scene[i], (Ray){p, light}) < INFINITY)
            return true;
    return false;
}

static Vec trace(int depth, Ray ray)
{
    const Shape *shape = NULL;
    double best = INFINITY;
    for (long i = 0; i < shapes; i++) {
        double t = distance(&scene[i], ray);
        if (t < best) {
            best = t;
            shape = &scene[i];
        }
    }
    if (!shape)
        return (Vec){0.3, 0.5, 0.8};
    Vec p = add(ray.origin, scale(best, ray.dir));
    Vec n = shape->kind == SPHERE ? unit(sub(p, shape->centre)) : (Vec){0.0, 1.0, 0.0};
    double facing = dot(n, light);
    Vec own = scale(facing <= 0.0 || is_shaded(p) ? 0.1 : 0.1 + facing, colour(shape, p));
    if (depth == 0)
        return own;
    Vec dir = sub(ray.dir, scale(2.0 * dot(ray.dir, n), n));
    return add(own, scale(shape->shine, trace(depth - 1, (Ray){p, dir})));
}

int main(void)
{
    long size, count;
    if (scanf("%ld %ld", &size, &count) != 2)
        return 1;
    light = unit((Vec){-1.0, 2.0, -1.0});
    scene = malloc((count + 1) * sizeof *scene);
    scene[shapes++] = (Shape){.kind = GROUND, .centre.y = -1.0, .shine = 0.2};
    for (long i = 0; i < count; i++) {
        Vec centre = {i % 5 * 1.5 - 3.0, 0.1 * i - 0.4, 5.0 + i / 5 * 1.7};
        scene[shapes++] = (Shape){SPHERE, centre, {0.04 * i, 0.5, 1.0 - 0.04 * i}, 0.6, 0.4};
    }
    double sum = 0.0;
    for (long row = 0; row < size; row++) {
        for (long column = 0; column < size; column++) {
            Vec dir = {(column + 0.5) / size - 0.5, -((row + 0.5) / size - 0.5), 1.0};
            Vec c = trace(4, (Ray){{0.0, 1.0, -1.0}, unit(dir)});
            sum = sum + c.x + c.y + c.z;
        }
        if (row % 50 == 49)
            printf("%.9f\n", sum);
    }
    return 0;
}
