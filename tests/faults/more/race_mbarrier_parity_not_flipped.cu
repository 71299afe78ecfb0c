// expect: race
// The wait always names parity 0, so in the second round it returns before the copy has landed.
// flags: -arch=sm_90
#include <cuda/ptx>
#include "support.h"

__global__ void sum_tiles(const int *in, int *out) {
    __shared__ __align__(16) int tile[64];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&full, 1);
    __syncthreads();
    for (int i = 0; i < 2; i++) {
        if (threadIdx.x == 0) {
            cuda::ptx::mbarrier_arrive_expect_tx(cuda::ptx::sem_release, cuda::ptx::scope_cta, cuda::ptx::space_shared, &full, sizeof tile);
            cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_global, tile, in + 64 * i, sizeof tile, &full);  // <-- here
        }
        while (!cuda::ptx::mbarrier_try_wait_parity(&full, IF_FIXED(i % 2, 0))) {}  // <-- here
        out[threadIdx.x] += tile[threadIdx.x];  // <-- here
        __syncthreads();
    }
}

int main() {
    Buffer<int> in(128), out(64);
    sum_tiles<<<1, 64>>>(in, out);
    finish();
}
