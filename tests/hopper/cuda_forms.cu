// Hopper's features as CUDA C++ spells them: built-in functions, cooperative groups and libcu++.
// flags: -arch=sm_90a -lcuda
// once
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/ptx>
#include <cudaTypedefs.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__managed__ int results[32];

static void show(const char *label, int count)
{
    int launch = cudaGetLastError();
    printf("%s: %d %d:", label, launch, cudaDeviceSynchronize());
    for (int i = 0; i < count; i++)
        printf(" %d", results[i]), results[i] = 0;
    puts("");
}

__global__ void __cluster_dims__(2, 2) describe_cluster()
{
    __shared__ int word;
    cg::cluster_group cluster = cg::this_cluster();
    cg::grid_group grid = cg::this_grid();
    word = cluster.block_rank();
    cluster.barrier_wait(cluster.barrier_arrive());
    if (blockIdx.x == 3 && blockIdx.y == 1 && threadIdx.x == 5) {
        int *far = (int *)__cluster_map_shared_rank(&word, 2), *out = results;
        for (unsigned value : {cluster.thread_rank(), cluster.num_threads(), cluster.size(), cluster.num_blocks(),
                               cluster.dim_blocks().y, cluster.dim_threads().x, cluster.block_index().x,
                               cluster.thread_index().x, cluster.query_shared_rank(far), unsigned(*far),
                               unsigned(grid.cluster_rank()), unsigned(grid.num_clusters()), grid.dim_clusters().x,
                               grid.cluster_index().x, __clusterDimIsSpecified(), __clusterDim().x, __clusterIdx().x,
                               __clusterGridDimInClusters().x, __clusterRelativeBlockIdx().y,
                               __clusterRelativeBlockRank(), __clusterSizeInBlocks(), __cluster_query_shared_rank(far),
                               __isClusterShared(far), __isCtaShared(far), __isCtaShared(&word), __isShared(&word),
                               __isGlobal(far)})
            *out++ = value;
    }
    __threadfence_cluster();
    __cluster_barrier_arrive_relaxed();
    __cluster_barrier_wait();
    cg::sync(cluster);
}

// A 32-bit address from mapa means the same in every block.
__global__ void __cluster_dims__(4) hand_on_address()
{
    __shared__ unsigned word, inbox;
    auto cluster = cg::this_cluster();
    unsigned rank = cluster.block_rank(), address, value, owner;
    word = 100 + rank;
    cluster.sync();
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(unsigned(__cvta_generic_to_shared(&word))), "r"(rank));
    *cluster.map_shared_rank(&inbox, (rank + 1) % 4) = address;
    cluster.sync();
    asm volatile("ld.shared::cluster.u32 %0, [%2]; getctarank.shared::cluster.u32 %1, %2;" : "=&r"(value), "=r"(owner) : "r"(inbox));
    results[rank] = value, results[4 + rank] = owner;
    asm volatile("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(address));
    results[8 + rank] = value;
    cluster.sync();
}

struct alignas(16) Pair { long long first, second; };
__device__ Pair pair, exchanged;
__device__ float4 floats;

__global__ void update_widely()
{
    for (Pair seen = {}, wanted;; ) {
        wanted = seen;
        seen = atomicCAS(&pair, wanted, Pair{wanted.first + 1, wanted.second - 2});
        if (seen.first == wanted.first && seen.second == wanted.second)
            break;
    }
    Pair old = atomicExch(&exchanged, Pair{threadIdx.x, -(long long)threadIdx.x});
    atomicAdd(&results[0], old.first != -old.second);
    atomicAdd(&floats, make_float4(1, 2, 3, 4));
    atomicAdd((float2 *)&floats, make_float2(1, 1));
    cuda::atomic_ref<int, cuda::thread_scope_device>(results[1])++;
}

__global__ void read_widely()
{
    results[2] = pair.first, results[3] = pair.second, results[4] = floats.x, results[5] = floats.w;
    results[6] = __vimax3_s32(results[2], 7, -1), results[7] = __viaddmin_s32_relu(results[3], 5, 9);
    results[8] = __vimax3_s16x2(0x10002, 0x3fff0, results[2]);
}

__global__ void double_box(const __grid_constant__ CUtensorMap map)
{
    __shared__ alignas(128) int tile[4][8];
    __shared__ alignas(8) char storage[sizeof(Barrier)];
    Barrier &barrier = *(Barrier *)storage;
    if (threadIdx.x == 0) {
        init(&barrier, blockDim.x);
        ptx::fence_proxy_async(ptx::space_shared);
    }
    __syncthreads();
    const int32_t corner[] = {0, 1};
    cg::invoke_one(cg::this_thread_block(), [&] {
        cuda::device::barrier_expect_tx(barrier, sizeof tile);
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &map, corner,
                                  cuda::device::barrier_native_handle(barrier));
    });
    barrier.arrive_and_wait();
    tile[threadIdx.x / 8][threadIdx.x % 8] *= 2;
    ptx::fence_proxy_async(ptx::space_shared);
    __syncthreads();
    if (threadIdx.x == 0) {
        ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &map, corner, tile);
        ptx::cp_async_bulk_commit_group();
        ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
}

__global__ void __maxnreg__(64) step(int i)
{
    cudaGridDependencySynchronize();
    results[i] = i ? 2 * results[i - 1] : 3;
    cudaTriggerProgrammaticLaunchCompletion();
}

static void launch_steps(cudaStream_t stream)
{
    cudaLaunchAttribute early[2] = {{cudaLaunchAttributeProgrammaticStreamSerialization}, {cudaLaunchAttributeMemSyncDomain}};
    early[0].val.programmaticStreamSerializationAllowed = 1;
    early[1].val.memSyncDomain = cudaLaunchMemSyncDomainRemote;
    cudaLaunchConfig_t config = {1, 1, 0, stream, early, 2};
    for (int i = 0; i < 3; i++)
        cudaLaunchKernelEx(&config, step, i);
}

static void launch_dependents()
{
    cudaStream_t stream, other;
    cudaStreamCreate(&stream), cudaStreamCreate(&other);
    launch_steps(stream);
    show("dependent launches", 3);

    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch_steps(stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphNode_t from[2], to[2];
    cudaGraphEdgeData edges[2] = {};
    size_t count = 2;
    cudaGraphGetEdges(graph, from, to, edges, &count);
    printf("%zu edges, of type %d from port %d\n", count, edges[0].type, edges[0].from_port);
    cudaGraphInstantiate(&runnable, graph);
    cudaGraphLaunch(runnable, stream);
    show("in a graph", 3);
    cudaGraphExecDestroy(runnable), cudaGraphDestroy(graph);

    cudaLaunchAttribute trigger = {cudaLaunchAttributeProgrammaticEvent};
    cudaEventCreateWithFlags(&trigger.val.programmaticEvent.event, cudaEventDisableTiming);
    cudaLaunchConfig_t config = {1, 1, 0, stream, &trigger, 1};
    cudaLaunchKernelEx(&config, step, 0);
    cudaStreamWaitEvent(other, trigger.val.programmaticEvent.event);
    step<<<1, 1, 0, other>>>(1);
    show("after an event", 2);
    cudaEventDestroy(trigger.val.programmaticEvent.event), cudaStreamDestroy(stream), cudaStreamDestroy(other);
}

int main()
{
    describe_cluster<<<dim3(4, 2), 32>>>();
    show("cluster", 27);
    hand_on_address<<<4, 1>>>();
    show("addresses", 12);
    update_widely<<<8, 64>>>();
    read_widely<<<1, 1>>>();
    show("wide atomics", 9);

    PFN_cuTensorMapEncodeTiled_v12000 encode;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, cudaEnableDefault);
    int *tensor, numbers[32];
    for (int i = 0; i < 32; i++)
        numbers[i] = i;
    cudaMalloc(&tensor, sizeof numbers);
    cudaMemcpy(tensor, numbers, sizeof numbers, cudaMemcpyDefault);
    const cuuint64_t sizes[] = {8, 3}, stride = 32;
    const cuuint32_t box[] = {8, 4}, steps[] = {1, 1};
    CUtensorMap map;
    encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, tensor, sizes, &stride, box, steps, {}, {}, {}, {});
    double_box<<<1, 32>>>(map);
    cudaMemcpy(results, tensor, sizeof numbers, cudaMemcpyDefault);
    show("box", 32);
    cudaFree(tensor);
    launch_dependents();
}
