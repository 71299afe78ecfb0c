// Clusters beyond the recorded programs: their barrier, addresses, attributes, graphs and occupancy.
// flags: -arch=sm_90
#include <cooperative_groups.h>

#include "hopper.h"

namespace cg = cooperative_groups;

__managed__ int wrong, total;

// Half of each block leaves at once. The rest pass a value round, working between arrival and wait.
__global__ void pass_round()
{
    extern __shared__ int slots[];
    auto cluster = cg::this_cluster();
    unsigned rank = cluster.block_rank(), blocks = cluster.num_blocks(), next = (rank + 1) % blocks;
    if (threadIdx.x % 2)
        return;
    int *theirs = cluster.map_shared_rank(slots, next), value = rank;
    for (unsigned step = 0; step < blocks; step++) {
        slots[threadIdx.x] = value;
        cluster.sync();
        value = theirs[threadIdx.x];
        auto token = cluster.barrier_arrive();
        atomicAdd(&wrong, value != (rank + step + 1) % blocks);
        cluster.barrier_wait(std::move(token));
    }
    bool is_placed = cluster.query_shared_rank(theirs) == next && __isClusterShared(theirs) &&
                     !__isGlobal(theirs) && cluster.map_shared_rank(theirs, rank) == slots;
    atomicAdd(&wrong, !is_placed);
    atomicAdd(&total, threadIdx.x == 0 ? blocks : 0);
}

// Every block adds its rank to a sum in the last, and copies it to a row in the first.
__global__ void __cluster_dims__(2, 2) gather()
{
    __shared__ __align__(16) unsigned own[4], rows[4][4], sum;
    __shared__ uint64_t barrier;
    auto cluster = cg::this_cluster();
    unsigned rank = cluster.block_rank();
    auto in = [&](void *pointer, int block) { return shared(cluster.map_shared_rank(pointer, block)); };
    own[0] = rank, sum = 0;
    expect_bytes(&barrier, rank == 0 ? sizeof rows : rank == 3 ? 4 * sizeof sum : 0);
    cluster.sync();
    asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32"
                 " [%0], %1, [%2];" ::"r"(in(&sum, 3)), "r"(rank), "r"(in(&barrier, 3)) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
                 " [%0], [%1], 16, [%2];" ::"r"(in(rows[rank], 0)), "r"(shared(own)), "r"(in(&barrier, 0))
                 : "memory");
    wait_for(&barrier);
    atomicAdd(&total, rank == 0 ? 100 * rows[1][0] + 1000 * rows[3][0] : sum);
    cluster.sync();
}

// A pointer that is rounded up must have an offset that is a multiple too.
__global__ void round_up(const CUtensorMap *map)
{
    extern __shared__ char bytes[];
    if (map)
        asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {0}], [%1];" ::"l"(map), "r"(shared(bytes)));
    atomicAdd(&wrong, shared((void *)((uintptr_t(bytes) + 1023) & ~uintptr_t(1023))) % 1024);
}

static void report(const char *label)
{
    cudaError_t status = cudaGetLastError();
    status = status ? status : cudaDeviceSynchronize();
    printf("%s: %s, %d wrong, total %d\n", label, cudaGetErrorName(status), wrong, total);
    wrong = total = 0;
}

int main()
{
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    printf("%d.%d, %zu KiB, clusters %d\n", card.major, card.minor, card.sharedMemPerBlockOptin >> 10,
           card.clusterLaunch && card.multiProcessorCount >= 16);

    cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
    cudaLaunchConfig_t config = {dim3(48), dim3(72), 72 * sizeof(int), cudaStreamPerThread, &shape, 1};
    auto launch = [&](unsigned blocks) {
        shape.val.clusterDim = {blocks, 1, 1};
        cudaLaunchKernelEx(&config, pass_round);
    };
    launch(1), report("1 block");
    launch(3), report("3 blocks");
    launch(16), report("16 blocks");
    int portable, large, resident;
    config.numAttrs = 0;
    cudaOccupancyMaxPotentialClusterSize(&portable, pass_round, &config);
    config.numAttrs = 1;
    cudaFuncSetAttribute(pass_round, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    cudaOccupancyMaxPotentialClusterSize(&large, pass_round, &config);
    cudaOccupancyMaxActiveClusters(&resident, pass_round, &config);
    printf("at most %d or %d, %s\n", portable, large, resident > 0 ? "which fit" : "which do not fit");
    launch(16), report("16 blocks, allowed");

    cudaFuncSetAttribute(pass_round, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10);
    config.dynamicSmemBytes = 227 << 10;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(config.stream, cudaStreamCaptureModeGlobal);
    launch(2);
    cudaStreamEndCapture(config.stream, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, config.stream), report("a graph, with 227 KiB");

    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, gather);
    printf("requires %d,%d,%d\n", attributes.requiredClusterWidth, attributes.requiredClusterHeight,
           attributes.requiredClusterDepth);
    gather<<<dim3(2, 4), 1>>>(), report("gather");
    gather<<<dim3(2, 3), 1>>>(), report("an odd grid");
    for (int bytes = 1024; bytes < 2048; bytes += 128)
        round_up<<<4, 1, bytes>>>(nullptr);
    report("rounded up");
}
