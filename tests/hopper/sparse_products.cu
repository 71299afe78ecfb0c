// Sparse wgmma on halves and on bytes, against sums worked out on the host. A and B are K-major, with
// no swizzle.
// flags: -arch=sm_90a
// once
#include <cuda_fp16.h>

#include "hopper.h"

constexpr int M = 64, N = 8;

// Each group of four columns has two elements. These are their places, in ascending order.
static __host__ __device__ unsigned places(int row, int group)
{
    const unsigned pairs[] = {0x4, 0x8, 0xc, 0x9, 0xd, 0xe};
    return pairs[(row * 5 + group * group + row / 8) % 6];
}
static __host__ __device__ int stored_a(int row, int index) { return (row * 7 + index * 3) % 11 - 5; }
static __host__ __device__ int b_at(int n, int k) { return (n * 5 + k * k) % 13 - 6; }

static __device__ uint64_t descriptor(const void *tile, unsigned chunks)
{
    return shared(tile) >> 4 | uint64_t(128 >> 4) << 16 | uint64_t(chunks * 128 >> 4) << 32;
}

__managed__ int product[M][N];

template <class T> __global__ void multiply()
{
    constexpr int CHUNK = 16 / sizeof(T);
    __shared__ __align__(128) T a[M / 8][2][8][CHUNK], b[4][N][CHUNK];
    for (int i = threadIdx.x; i < M * 2 * CHUNK; i += 128) {
        int row = i % M, k = i / M;
        a[row / 8][k / CHUNK][row % 8][k % CHUNK] = stored_a(row, k);
        b[i / N / CHUNK % 4][i % N][i / N % CHUNK] = b_at(i % N, i / N % (4 * CHUNK));
    }
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    int quad = threadIdx.x % 4, row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    unsigned metadata = 0;
    for (int i = 0; i < 8; i++)
        metadata |= (sizeof(T) == 2 ? places(row + i / 4 * 8, quad % 2 * 4 + i % 4)
                                    : places(row + quad % 2 * 8, quad / 2 * 8 + i)) << 4 * i;
    float f[4] = {};
    int d[4] = {};
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    if constexpr (sizeof(T) == 2)
        asm volatile("wgmma.mma_async.sp.sync.aligned.m64n8k32.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, %6, 1, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : "+f"(f[0]), "+f"(f[1]), "+f"(f[2]), "+f"(f[3])
                     : "l"(descriptor(a, 2)), "l"(descriptor(b, 4)), "r"(quad < 2 ? 0x44444444 : metadata) : "memory");
    else
        asm volatile("wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.s8.s8 {%0, %1, %2, %3}, %4, %5, %6, 0, 1;"
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
                     : "l"(descriptor(a, 2)), "l"(descriptor(b, 4)), "r"(metadata) : "memory");
    for (int i = 0; i < 4; i++)
        product[row + i / 2 * 8][quad * 2 + i % 2] = d[i] + int(f[i]);
}

template <class T> static void test(const char *label)
{
    multiply<T><<<1, 128>>>();
    int wrong = cudaDeviceSynchronize();
    for (int i = 0; i < M * N; i++) {
        int row = i / N, sum = 0;
        for (int index = 0; index < 32 / int(sizeof(T)); index++)
            sum += stored_a(row, index) * b_at(i % N, index / 2 * 4 + (places(row, index / 2) >> index % 2 * 2 & 3));
        wrong += product[row][i % N] != sum;
    }
    printf("%s: %d wrong\n", label, wrong);
}

int main()
{
    test<__half>("halves");
    test<signed char>("bytes");
}
