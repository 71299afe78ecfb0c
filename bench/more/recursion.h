// Counts the points of a k-d tree that lie in each of many boxes, by recursion. The tree is
// complete, and stored as a heap.
#include "bench.h"

enum { LEVELS = 14, NODES = (1 << LEVELS) - 1, SIDE = 1 << 20, BOX_SIDE = SIDE / 24 };

typedef struct {
    int at[2];
} Point;

typedef struct {
    int n;
    Point *tree, *corners;
    int *counts;
} Problem;

// Each node lies near the middle of its cell along the axis that it splits.
static void plant(Point *tree, int node, int axis, Point low, Point high) {
    if (node >= NODES) return;
    for (int i = 0; i < 2; i++) {
        int width = high.at[i] - low.at[i], margin = i == axis ? width / 3 : 0;
        tree[node].at[i] = low.at[i] + margin + random_bits(1 + i, node) % (width - 2 * margin + 1);
    }
    Point left = high, right = low;
    left.at[axis] = right.at[axis] = tree[node].at[axis];
    plant(tree, 2 * node + 1, !axis, low, left);
    plant(tree, 2 * node + 2, !axis, right, high);
}

static Problem make_problem(double scale) {
    int n = bench_size(60e3 * scale);
    Problem p = {n, (Point *)new_ints(2 * NODES), (Point *)random_ints(3, 2 * n, SIDE), new_ints(n)};
    Point low = {{0, 0}}, high = {{SIDE, SIDE}};
    plant(p.tree, 0, 0, low, high);
    return p;
}

static double checksum(Problem p) { return checksum_exact(p.counts, p.n); }
