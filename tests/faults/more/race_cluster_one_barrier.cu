// expect: race
// Blocks read each other's shared memory after a barrier that orders only their own threads.
// flags: -arch=sm_90
#include <cooperative_groups.h>
#include "support.h"

__global__ void __cluster_dims__(2, 1, 1) swap(int *out) {
    __shared__ int part[64];
    auto cluster = cooperative_groups::this_cluster();
    cluster.sync();
    part[threadIdx.x] = blockIdx.x;  // <-- here
    IF_FIXED(cluster.sync(), __syncthreads());
    out[64 * blockIdx.x + threadIdx.x] = cluster.map_shared_rank(&part[0], cluster.block_rank() ^ 1)[threadIdx.x];  // <-- here
    cluster.sync();
}

int main() {
    Buffer<int> out(6 * 64);
    swap<<<6, 64>>>(out);
    finish();
}
