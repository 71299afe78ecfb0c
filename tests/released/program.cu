// What each release builds for its archive here. It touches every way in which compiled code relies
// on the runtime: registration, variables, printf, the heap, textures, and launches from a kernel.
#include <cstdio>

__constant__ int factor = 3;
__device__ int bias = 5;
__managed__ int total;

extern "C" __global__ void scale(int *values)
{
    __shared__ int reversed[64];
    reversed[63 - threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = reversed[threadIdx.x] * factor + bias;
}

template <class F> __global__ void sum(const int *values, F f) { atomicAdd(&total, f(values[threadIdx.x])); }

__global__ void sample(cudaTextureObject_t texture)
{
    int *kept = (int *)malloc(sizeof *kept);
    *kept = tex1Dfetch<int>(texture, 2);
    printf("texel %d\n", *kept);
    free(kept);
}

#ifdef __CUDACC_RDC__
__global__ void child(int amount) { atomicAdd(&total, amount); }
__global__ void parent() { child<<<2, 4>>>(threadIdx.x + 1); }
#endif

int main()
{
    int host[64], *values;
    for (int i = 0; i < 64; i++)
        host[i] = i;
    cudaMalloc(&values, sizeof host);
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    scale<<<1, 64>>>(values);
    sum<<<1, 64>>>(values, [] __device__(int value) { return 2 * value; });

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {values, cudaCreateChannelDesc<int>(), sizeof host};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    sample<<<1, 1>>>(texture);
    cudaError_t status = cudaDeviceSynchronize();
    printf("total %d, %s\n", total, cudaGetErrorName(status));
#ifdef __CUDACC_RDC__
    total = 0;
    parent<<<1, 3>>>();
    status = cudaDeviceSynchronize();
    printf("children %d, %s\n", total, cudaGetErrorName(status));
#endif
    cudaDestroyTextureObject(texture);
    cudaFree(values);
}
