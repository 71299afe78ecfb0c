#include "virtual_calls.h"

typedef struct Shape {
    int (*distance)(const struct Shape *, int x, int y);
    const struct Shape *inner;
    int x, y, size;
} Shape;

static int box_distance(const Shape *box, int x, int y) {
    int across = abs(x - box->x), down = abs(y - box->y);
    return (across > down ? across : down) - box->size;
}

static int diamond_distance(const Shape *diamond, int x, int y) {
    return abs(x - diamond->x) + abs(y - diamond->y) - diamond->size;
}

static int ring_distance(const Shape *ring, int x, int y) {
    return abs(ring->inner->distance(ring->inner, x, y)) - ring->size;
}

int main(int argc, char **argv) {
    Problem p = make_problem(bench_scale(argc, argv));
    const Shape *shapes[SHAPES];
    for (int i = 0; i < SHAPES; i++) {
        Recipe r = p.recipes[i];
        Shape *shape = malloc(sizeof *shape);
        *shape = (Shape){r.kind == BOX ? box_distance : diamond_distance, NULL, r.x, r.y, r.size};
        if (r.kind == RING) *shape = (Shape){ring_distance, shapes[r.x], .size = r.size};
        shapes[i] = shape;
    }
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < p.n; i++) {
            int x = p.xs[i], y = p.ys[i], sum = 0;
            for (int look = 0; look < LOOKS; look++) {
                const Shape *shape = shapes[(x + look * y) % SHAPES];
                sum += shape->distance(shape, x, y);
            }
            p.sums[i] = sum;
        }
    }
    bench_report("virtual_calls", checksum(p));
}
