// Adds the distance between two arrays to an address in one, from shared memory and into it.
// expect: none
#include <cstdint>
#include <cstdlib>

__device__ __noinline__ uintptr_t distance(void *to, void *from) { return (uintptr_t)to - (uintptr_t)from; }

__global__ void exchange(int *out)
{
    __shared__ int tile[64];
    *(int *)((uintptr_t)&out[threadIdx.x] + distance(tile, out)) = threadIdx.x;
    __syncthreads();
    *(int *)((uintptr_t)&tile[threadIdx.x] + distance(out, tile)) = tile[63 - threadIdx.x];
}

int main()
{
    int *out, first = 0;
    cudaMalloc(&out, 64 * sizeof *out);
    exchange<<<1, 64>>>(out);
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(out);
    return first != 63;
}
