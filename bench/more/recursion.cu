#include "bench_cuda.h"
#include "recursion.h"

__device__ int count_in_box(const Point *tree, int node, int axis, int x, int y) {
    if (node >= NODES) return 0;
    int node_x = tree[node].at[0], node_y = tree[node].at[1];
    int split = axis ? node_y : node_x, low = axis ? y : x;
    int count = node_x >= x && node_x < x + BOX_SIDE && node_y >= y && node_y < y + BOX_SIDE;
    if (low <= split) count += count_in_box(tree, 2 * node + 1, !axis, x, y);
    if (low + BOX_SIDE > split) count += count_in_box(tree, 2 * node + 2, !axis, x, y);
    return count;
}

__global__ void count_points(const Point *tree, const Point *corners, int *counts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) counts[i] = count_in_box(tree, 0, 0, corners[i].at[0], corners[i].at[1]);
}

int main(int argc, char **argv) {
    Problem p = make_problem(bench_scale(argc, argv));
    Point *tree = cuda_upload(p.tree, NODES), *corners = cuda_upload(p.corners, p.n);
    int *counts = cuda_upload(p.counts, p.n);
    cuda_check(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    while (bench_repeat()) {
        count_points<<<ceil_div(p.n, 128), 128>>>(tree, corners, counts, p.n);
        cuda_finish();
    }
    cuda_download(p.counts, counts, p.n);
    bench_report("recursion", checksum(p));
}
