// Multiply half-precision tiles with tensor cores.
#include "lesson.h"

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void scalar(const half *a, const half *b, float *c, int n) {
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += __half2float(a[row * n + k]) * __half2float(b[k * n + col]);
    c[row * n + col] = sum;
}

__global__ void tile_per_warp(const half *a, const half *b, float *c, int n) {
    int col = blockIdx.x * 16, row = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(left, a + row * n + k, n);
        load_matrix_sync(right, b + k * n + col, n);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + row * n + col, sum, n, mem_row_major);
}

int main() {
    int n = 768;
    half *a = random_array<half>(n * n, 8), *b = random_array<half>(n * n, 8);
    float *c = random_floats(n * n);
    SHOW(scalar, dim3(n / 16, n / 16), dim3(16, 16), a, b, c, n);
    SHOW(tile_per_warp, dim3(n / 16, n / 64), dim3(32, 4), a, b, c, n);
}
