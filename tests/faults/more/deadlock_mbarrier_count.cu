// expect: deadlock
// The barrier counts the whole block, but the threads beyond the data return without arriving.
// flags: -arch=sm_80
#include <cuda/barrier>
#include "support.h"

__global__ void meet(int *out, int count) {
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) init(&barrier, IF_FIXED(count, blockDim.x));  // <-- here
    __syncthreads();
    if (threadIdx.x >= count) return;
    barrier.arrive_and_wait();  // <-- here
    out[threadIdx.x] = 1;
}

int main() {
    Buffer<int> out(64);
    meet<<<1, 64>>>(out, 50);
    finish();
}
