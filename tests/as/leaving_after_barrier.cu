// The first warps pass a barrier and then leave lockstep at a lock. The others, which have not
// run yet, must not wait at that barrier again.
#include <cstdio>

constexpr int THREADS = 600;

__global__ void count(volatile int *ready, int *lock, volatile int *sum, int *out)
{
    __shared__ int steps[THREADS];
    steps[threadIdx.x] = 1;
    while (!*ready) {}
    __syncthreads();
    steps[threadIdx.x] += 10;
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
    *sum = *sum + 1;
    __threadfence();
    atomicExch(lock, 0);
    steps[threadIdx.x] += 100;
    __syncthreads();
    out[threadIdx.x] = steps[THREADS - 1 - threadIdx.x];
}

int main()
{
    int *words, finished = 0;
    cudaMallocManaged(&words, (3 + THREADS) * sizeof *words);
    words[0] = 1, words[1] = words[2] = 0;
    count<<<1, THREADS>>>(words, words + 1, words + 2, words + 3);
    cudaDeviceSynchronize();
    for (int i = 0; i < THREADS; i++)
        finished += words[3 + i] == 111;
    printf("%d took the lock, and %d saw a finished neighbour\n", words[2], finished);
}
