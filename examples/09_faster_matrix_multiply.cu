// One matrix product in five steps, from naive to tensor cores. Each step follows the profiler's
// remark on the one before. To read the remarks, and see the times that an H100 would take, run
//     heddle prof --emulate h100 09_faster_matrix_multiply.cu
#include <cuda_fp16.h>
#include <mma.h>

#include "check.h"

constexpr int N = 1024, TILE = 32;

// 1. Neighbouring threads take neighbouring rows, so they are far apart in memory.
__global__ void naive(const float *a, const float *b, float *c)
{
    int row = blockIdx.x * TILE + threadIdx.x, col = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + col];
    c[row * N + col] = sum;
}

// 2. Neighbouring threads take neighbouring columns. Each product still needs two loads.
__global__ void coalesced(const float *a, const float *b, float *c)
{
    int col = blockIdx.x * TILE + threadIdx.x, row = blockIdx.y * TILE + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += a[row * N + k] * b[k * N + col];
    c[row * N + col] = sum;
}

// 3. A block loads tiles into shared memory, which gives a thread four words of a row at once.
__global__ void tiled(const float *a, const float *b, float *c)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int t = 0; t < N; t += TILE) {
        left[y][x] = a[row * N + t + x];
        right[y][x] = b[(t + y) * N + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * N + col] = sum;
}

// 4. A thread keeps 8 by 4 results in registers, so 12 loaded words serve 32 products.
constexpr int SIDE = 64, DEPTH = 16;

__global__ void in_registers(const float *a, const float *b, float *c)
{
    __shared__ float left[SIDE][DEPTH], right[DEPTH][SIDE];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * SIDE, edge = blockIdx.x * SIDE;
    float sums[8][4] = {};
    for (int t = 0; t < N; t += DEPTH) {
        for (int i = 0; i < 8; i++) {
            left[i * 8 + y][x] = a[(top + i * 8 + y) * N + t + x];
            int k = i / 4 * 8 + y, col = i % 4 * 16 + x;
            right[k][col] = b[(t + k) * N + edge + col];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sums[i][j] += left[i * 8 + y][k] * right[k][x * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            c[(top + i * 8 + y) * N + edge + x * 4 + j] = sums[i][j];
}

// 5. Tensor cores multiply 16 by 16 tiles of halves. Each of four warps keeps four tiles of sums.
__global__ void tensor_cores(const half *a, const half *b, float *c)
{
    using namespace nvcuda::wmma;
    constexpr int PITCH = SIDE + 8; // the padding keeps a tile's rows in different banks
    __shared__ __align__(32) half left[SIDE][PITCH], right[SIDE][PITCH];
    int top = blockIdx.y * SIDE, edge = blockIdx.x * SIDE;
    int down = threadIdx.x / 64 * 32, across = threadIdx.x / 32 % 2 * 32;
    fragment<accumulator, 16, 16, 16, float> sums[4];
    for (auto &sum : sums)
        fill_fragment(sum, 0);
    for (int t = 0; t < N; t += SIDE) {
        for (int i = 0; i < SIDE; i += 16) {
            int row = i + threadIdx.x / 8, col = threadIdx.x % 8 * 8;
            *(uint4 *)&left[row][col] = *(const uint4 *)&a[(top + row) * N + t + col];
            *(uint4 *)&right[row][col] = *(const uint4 *)&b[(t + row) * N + edge + col];
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> rows[2];
            fragment<matrix_b, 16, 16, 16, half, row_major> cols[2];
            for (int i = 0; i < 2; i++) {
                load_matrix_sync(rows[i], &left[down + i * 16][k], PITCH);
                load_matrix_sync(cols[i], &right[k][across + i * 16], PITCH);
            }
            for (int i = 0; i < 4; i++)
                mma_sync(sums[i], rows[i / 2], cols[i % 2], sums[i]);
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        store_matrix_sync(&c[(top + down + i / 2 * 16) * N + edge + across + i % 2 * 16], sums[i], N,
                          mem_row_major);
}

// Small whole numbers, so that every kernel's sums are exact.
int element(int row, int col) { return (row * 7 + col * 3 + row * col) % 5 - 2; }

template <typename T>
void run(const char *name, void (*kernel)(const T *, const T *, float *), int side, dim3 block)
{
    static T factor[N * N];
    static float product[N * N];
    for (int i = 0; i < N * N; i++)
        factor[i] = element(i / N, i % N);
    T *a, *b;
    float *c, milliseconds;
    cudaEvent_t start, stop;
    CHECK(cudaMalloc(&a, sizeof factor));
    CHECK(cudaMalloc(&b, sizeof factor));
    CHECK(cudaMalloc(&c, sizeof product));
    CHECK(cudaMemcpy(a, factor, sizeof factor, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(b, factor, sizeof factor, cudaMemcpyHostToDevice));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    CHECK(cudaEventRecord(start));
    kernel<<<dim3(N / side, N / side), block>>>(a, b, c);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaMemcpy(product, c, sizeof product, cudaMemcpyDeviceToHost));
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));

    int wrong = 0;
    for (int i = 0; i < N * N; i += 97) {
        int sum = 0;
        for (int k = 0; k < N; k++)
            sum += element(i / N, k) * element(k, i % N);
        wrong += product[i] != sum;
    }
    printf("%-13s %s, %8.3f ms\n", name, wrong ? "wrong" : "right", milliseconds);
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(a));
    CHECK(cudaFree(b));
    CHECK(cudaFree(c));
}

int main()
{
    run("naive", naive, TILE, dim3(TILE, TILE));
    run("coalesced", coalesced, TILE, dim3(TILE, TILE));
    run("tiled", tiled, TILE, dim3(TILE, TILE));
    run("in registers", in_registers, SIDE, dim3(16, 8));
    run("tensor cores", tensor_cores, SIDE, 128);
}
