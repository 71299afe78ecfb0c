// Each point looks at a few shapes of a scene, and sums its distances from them. The shapes are
// objects of three classes, and a ring asks the shape that it surrounds. The sums are exact.
#include "bench.h"

enum { SHAPES = 512, LOOKS = 16, SIDE = 4096 };
enum { BOX, DIAMOND, RING, KINDS };

typedef struct {
    int kind, x, y, size; // a ring surrounds the shape numbered x, which comes before it
} Recipe;

typedef struct {
    int n;
    Recipe *recipes;
    int *xs, *ys, *sums;
} Problem;

static Problem make_problem(double scale) {
    int n = bench_size(400e3 * scale);
    Problem p = {n, (Recipe *)new_ints(4 * SHAPES), random_ints(1, n, SIDE), random_ints(2, n, SIDE),
                 new_ints(n)};
    for (int i = 0; i < SHAPES; i++) {
        Recipe *recipe = &p.recipes[i];
        recipe->kind = i ? random_bits(3, i) % KINDS : BOX;
        recipe->x = random_bits(4, i) % (recipe->kind == RING ? i : SIDE);
        recipe->y = random_bits(5, i) % SIDE;
        recipe->size = random_bits(6, i) % 256;
    }
    return p;
}

static double checksum(Problem p) { return checksum_exact(p.sums, p.n); }
