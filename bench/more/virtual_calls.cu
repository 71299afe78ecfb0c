#include "bench_cuda.h"
#include "virtual_calls.h"

struct Shape {
    __device__ virtual int distance(int x, int y) const = 0;
};

struct Box : Shape {
    Recipe own;
    __device__ Box(Recipe recipe) : own(recipe) {}
    __device__ int distance(int x, int y) const override {
        return max(abs(x - own.x), abs(y - own.y)) - own.size;
    }
};

struct Diamond : Shape {
    Recipe own;
    __device__ Diamond(Recipe recipe) : own(recipe) {}
    __device__ int distance(int x, int y) const override {
        return abs(x - own.x) + abs(y - own.y) - own.size;
    }
};

struct Ring : Shape {
    const Shape *inner;
    int size;
    __device__ Ring(const Shape *inner, int size) : inner(inner), size(size) {}
    __device__ int distance(int x, int y) const override {
        return abs(inner->distance(x, y)) - size;
    }
};

__global__ void make_shapes(const Recipe *recipes, const Shape **shapes) {
    for (int i = 0; i < SHAPES; i++) {
        Recipe recipe = recipes[i];
        if (recipe.kind == BOX) shapes[i] = new Box(recipe);
        else if (recipe.kind == DIAMOND) shapes[i] = new Diamond(recipe);
        else shapes[i] = new Ring(shapes[recipe.x], recipe.size);
    }
}

__global__ void sum_distances(const Shape **shapes, const int *xs, const int *ys, int *sums, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int x = xs[i], y = ys[i], sum = 0;
    for (int look = 0; look < LOOKS; look++) sum += shapes[(x + look * y) % SHAPES]->distance(x, y);
    sums[i] = sum;
}

int main(int argc, char **argv) {
    Problem p = make_problem(bench_scale(argc, argv));
    int *xs = cuda_upload(p.xs, p.n), *ys = cuda_upload(p.ys, p.n), *sums = cuda_upload(p.sums, p.n);
    const Shape **shapes;
    cuda_check(cudaMalloc(&shapes, SHAPES * sizeof *shapes));
    make_shapes<<<1, 1>>>(cuda_upload(p.recipes, SHAPES), shapes);
    while (bench_repeat()) {
        sum_distances<<<ceil_div(p.n, 128), 128>>>(shapes, xs, ys, sums, p.n);
        cuda_finish();
    }
    cuda_download(p.sums, sums, p.n);
    bench_report("virtual_calls", checksum(p));
}
