// libcu++'s barriers, pipelines and cuda::ptx in a cluster, with each copy made as late as it may be.
// flags: -arch=sm_90
// env: HEDDLE_SCHEDULE=random:2
// once
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__managed__ __align__(16) int numbers[2][32], sums[2][32];

// Each block fetches its own row twice, and sends each sum of the two to the other block.
__global__ void __cluster_dims__(2) exchange()
{
    __shared__ __align__(16) int bulk[32], piped[32], inbox[32];
    __shared__ __align__(8) char storage[2][sizeof(Barrier)];
    Barrier *fetched = (Barrier *)storage[0], *received = (Barrier *)storage[1];
    auto cluster = cg::this_cluster();
    int rank = cluster.block_rank(), i = threadIdx.x;
    if (i == 0)
        init(fetched, 32), init(received, 32);
    cluster.sync();

    cuda::memcpy_async(cg::this_thread_block(), bulk, numbers[rank], cuda::aligned_size_t<16>(sizeof bulk), *fetched);
    auto pipeline = cuda::make_pipeline();
    pipeline.producer_acquire();
    cuda::memcpy_async(&piped[i], &numbers[rank][i], sizeof(int), pipeline);
    pipeline.producer_commit();
    fetched->arrive_and_wait();
    pipeline.consumer_wait();

    auto token = cuda::device::barrier_arrive_tx(*received, 1, sizeof(int));
    cuda::ptx::st_async(cluster.map_shared_rank(&inbox[i], 1 - rank), bulk[i] + piped[i],
                        cluster.map_shared_rank(cuda::device::barrier_native_handle(*received), 1 - rank));
    received->wait(std::move(token));
    sums[rank][i] = inbox[i];
    cluster.sync();
}

int main()
{
    for (int i = 0; i < 64; i++)
        numbers[i / 32][i % 32] = i + 1;
    exchange<<<2, 32>>>();
    int wrong = cudaGetLastError() + cudaDeviceSynchronize();
    for (int i = 0; i < 64; i++)
        wrong += sums[1 - i / 32][i % 32] != 2 * (i + 1);
    printf("%d wrong\n", wrong);
}
