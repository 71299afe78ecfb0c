// The assembler makes the fallback of a long kernel that looks back as generic code. Here each block
// waits for the one after it instead, so that all but the last go on in that fallback.
#include <cstdio>

constexpr int BLOCKS = 6, THREADS = 80, KEPT = 24;

__host__ __device__ unsigned stir(unsigned x, int rounds)
{
#pragma unroll
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 13) * 0x2c1b3c6du + i;
    return x;
}

__global__ void chain(volatile unsigned *sums, const unsigned *in)
{
    __shared__ unsigned tile[THREADS];
    unsigned me = blockIdx.x * THREADS + threadIdx.x, kept[KEPT], after = 1;
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        kept[i] = stir(in[me] + i, 6);
    if (blockIdx.x + 1 < BLOCKS && threadIdx.x % 3)
        while (!(after = sums[me + THREADS]))
            ;
    tile[threadIdx.x] = after;
    __syncthreads();
    unsigned sum = tile[THREADS - 1 - threadIdx.x];
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        sum = sum * 3 + kept[i];
    sums[me] = sum | 1;
}

int main()
{
    unsigned *sums, *in, wrong = 0;
    cudaMallocManaged(&sums, BLOCKS * THREADS * sizeof *sums);
    cudaMallocManaged(&in, BLOCKS * THREADS * sizeof *in);
    for (int i = 0; i < BLOCKS * THREADS; i++)
        sums[i] = 0, in[i] = i * 77;
    chain<<<BLOCKS, THREADS>>>(sums, in);
    cudaDeviceSynchronize();
    for (int me = 0; me < BLOCKS * THREADS; me++) {
        int block = me / THREADS, other = THREADS - 1 - me % THREADS;
        unsigned sum = block + 1 < BLOCKS && other % 3 ? sums[(block + 1) * THREADS + other] : 1;
        for (int i = 0; i < KEPT; i++)
            sum = sum * 3 + stir(in[me] + i, 6);
        wrong += sums[me] != (sum | 1);
    }
    printf("%u wrong\n", wrong);
}
