// expect: race
// Only the lane that started a bulk copy waits for it, and its whole warp then reads the tile.
// flags: -arch=sm_90
#include <cuda/barrier>
#include "support.h"

__global__ void fetch(const int *in, int *out) {
    __shared__ __align__(16) int tile[32];
    __shared__ cuda::barrier<cuda::thread_scope_block> full;
    if (threadIdx.x == 0) {
        init(&full, 1);
        cuda::memcpy_async(tile, in, cuda::aligned_size_t<16>(sizeof tile), full);  // <-- here
    }
    __syncwarp();
    if (threadIdx.x == 0) full.arrive_and_wait();  // <-- here
    IF_FIXED(__syncwarp(), );
    out[threadIdx.x] = tile[threadIdx.x];  // <-- here
}

int main() {
    Buffer<int> in(32), out(32);
    fetch<<<1, 32>>>(in, out);
    finish();
}
