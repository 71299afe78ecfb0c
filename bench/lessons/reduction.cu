// The steps of a sum: no divergence, no bank conflicts, more work for each thread.
#include "lesson.h"

constexpr int N = 16 << 20;

enum Pairing { DIVERGENT, STRIDED, SEQUENTIAL };

template <int PAIRING> __global__ void tree(const int *in, int *out) {
    __shared__ int part[256];
    unsigned t = threadIdx.x;
    part[t] = in[THREAD];
    __syncthreads();
    for (unsigned s = 1, half = blockDim.x / 2; s < blockDim.x; s *= 2, half /= 2) {
        if (PAIRING == DIVERGENT && t % (2 * s) == 0) part[t] += part[t + s];
        if (PAIRING == STRIDED && 2 * s * t < blockDim.x) part[2 * s * t] += part[2 * s * t + s];
        if (PAIRING == SEQUENTIAL && t < half) part[t] += part[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

__global__ void grid_stride(const int *in, int *out, int n) {
    int sum = 0;
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) sum += in[i];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) out[THREAD / 32] = sum;
}

int main() {
    int *in = random_array<int>(N), *out = random_array<int>(N / 256);
    SHOW(tree<DIVERGENT>, N / 256, 256, in, out);
    SHOW(tree<STRIDED>, N / 256, 256, in, out);
    SHOW(tree<SEQUENTIAL>, N / 256, 256, in, out);
    SHOW(grid_stride, 1024, 256, in, out, N);
}
