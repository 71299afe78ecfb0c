#include "recursion.h"

static int count_in_box(const Point *tree, int node, int axis, int x, int y) {
    if (node >= NODES) return 0;
    int node_x = tree[node].at[0], node_y = tree[node].at[1];
    int split = axis ? node_y : node_x, low = axis ? y : x;
    int count = node_x >= x && node_x < x + BOX_SIDE && node_y >= y && node_y < y + BOX_SIDE;
    if (low <= split) count += count_in_box(tree, 2 * node + 1, !axis, x, y);
    if (low + BOX_SIDE > split) count += count_in_box(tree, 2 * node + 2, !axis, x, y);
    return count;
}

int main(int argc, char **argv) {
    Problem p = make_problem(bench_scale(argc, argv));
    while (bench_repeat()) {
#pragma omp parallel for
        for (int i = 0; i < p.n; i++)
            p.counts[i] = count_in_box(p.tree, 0, 0, p.corners[i].at[0], p.corners[i].at[1]);
    }
    bench_report("recursion", checksum(p));
}
