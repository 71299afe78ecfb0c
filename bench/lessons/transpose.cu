// Turn a tile round in shared memory, and pad it.
#include "lesson.h"

constexpr int N = 3072;

__global__ void naive(const float *in, float *out) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[x * N + y + j] = in[(y + j) * N + x];
}

template <int WIDTH> __global__ void tiled(const float *in, float *out) {
    __shared__ float tile[32][WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32, y = blockIdx.y * 32;
    for (int j = 0; j < 32; j += 8) tile[ty + j][tx] = in[(y + ty + j) * N + x + tx];
    __syncthreads();
    for (int j = 0; j < 32; j += 8) out[(x + ty + j) * N + y + tx] = tile[tx][ty + j];
}

int main() {
    float *in = random_floats(N * N), *out = random_floats(N * N);
    dim3 grid(N / 32, N / 32), block(32, 8);
    SHOW(naive, grid, block, in, out);
    SHOW(tiled<32>, grid, block, in, out);
    SHOW(tiled<33>, grid, block, in, out);
}
