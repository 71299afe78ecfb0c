// expect: race
// A barrier stands where a cuda::pipeline needs consumer_wait.
// flags: -arch=sm_80
#include <cooperative_groups.h>
#include <cuda/pipeline>
#include "support.h"

__global__ void sum_tiles(const int *in, int *out) {
    __shared__ __align__(16) int tiles[2][64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < 5; used++) {
        for (; fetched < 5 && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, sizeof tiles[0], pipeline);  // <-- here
            pipeline.producer_commit();
        }
        IF_FIXED(pipeline.consumer_wait(), block.sync());
        out[threadIdx.x] += tiles[used % 2][63 - threadIdx.x];  // <-- here
        pipeline.consumer_release();
    }
}

int main() {
    Buffer<int> in(5 * 64), out(64);
    sum_tiles<<<1, 64>>>(in, out);
    finish();
}
