// Coalesce a matrix product, tile it, and keep a patch in registers.
#include "lesson.h"

__global__ void by_rows(const float *a, const float *b, float *c, int n) {
    int row = blockIdx.x * 32 + threadIdx.x, col = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

__global__ void by_columns(const float *a, const float *b, float *c, int n) {
    int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float left[32][32], right[32][32];
    int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * 32 + tx, row = blockIdx.y * 32 + ty;
    float sum = 0;
    for (int t = 0; t < n; t += 32) {
        left[ty][tx] = a[row * n + t + tx];
        right[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 32; k++) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void patches(const float *a, const float *b, float *c, int n) {
    __shared__ float left[64][16], right[16][64];
    int tx = threadIdx.x % 16, ty = threadIdx.x / 16, top = blockIdx.y * 64, side = blockIdx.x * 64;
    float sum[4][4] = {};
    for (int t = 0; t < n; t += 16) {
        for (int i = 0; i < 64; i += 16) {
            left[ty + i][tx] = a[(top + ty + i) * n + t + tx];
            right[ty][tx + i] = b[(t + ty) * n + side + tx + i];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) sum[i][j] += left[ty * 4 + i][k] * right[k][tx * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) c[(top + ty * 4 + i) * n + side + tx * 4 + j] = sum[i][j];
}

int main() {
    int n = 704;
    float *a = random_floats(n * n), *b = random_floats(n * n), *c = random_floats(n * n);
    SHOW(by_rows, dim3(n / 32, n / 8), dim3(32, 8), a, b, c, n);
    SHOW(by_columns, dim3(n / 32, n / 8), dim3(32, 8), a, b, c, n);
    SHOW(tiled, dim3(n / 32, n / 32), dim3(32, 32), a, b, c, n);
    SHOW(patches, dim3(n / 64, n / 64), 256, a, b, c, n);
}
