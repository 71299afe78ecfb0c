// Count in shared memory, and add each block's bins once.
#include "lesson.h"

__global__ void global_bins(const unsigned char *in, int *bins, int n) {
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[in[i]], 1);
}

__global__ void shared_bins(const unsigned char *in, int *bins, int n) {
    __shared__ int own[128];
    if (threadIdx.x < 128) own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) atomicAdd(&own[in[i]], 1);
    __syncthreads();
    if (threadIdx.x < 128) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main() {
    int n = 8 << 20, *bins = random_array<int>(128);
    unsigned char *in = random_array<unsigned char>(n, 128);
    SHOW(global_bins, 128, 256, in, bins, n);
    SHOW(shared_bins, 128, 256, in, bins, n);
}
