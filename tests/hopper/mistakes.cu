// Each argument names a mistake; mistakes.sh says what must come of it.
#include <cooperative_groups.h>
#include <cstring>

#include "hopper.h"

__global__ void load(const __grid_constant__ CUtensorMap map, int x, int offset)
{
    __shared__ __align__(128) char tile[512];
    __shared__ uint64_t barrier;
    expect_bytes(&barrier, 256);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, 0}], [%3];"
                 ::"r"(shared(tile + offset)), "l"(&map), "r"(x), "r"(shared(&barrier)) : "memory");
    wait_for(&barrier);
}

__global__ void multiply(uint64_t descriptor, int *out)
{
    int d[4];
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %4, 0;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3]) : "l"(descriptor));
    out[threadIdx.x] = d[0];
}

__global__ void store(const CUtensorMap *map, int y)
{
    __shared__ __align__(128) char tile[256];
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, %1}], [%2];"
                 ::"l"(map), "r"(y), "r"(shared(tile)) : "memory");
    finish_stores();
}

__global__ void store_by_copy(CUtensorMap map)
{
    __shared__ __align__(128) char tile[256];
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, 0}], [%1];"
                 ::"l"(&map), "r"(shared(tile)) : "memory");
    finish_stores();
}

// The launch has one thread more than the barrier counts, or each thread arrives for too many.
__global__ void arrive(int count, uint64_t *state)
{
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 2;" ::"r"(shared(&barrier)));
    __syncthreads();
    asm volatile("mbarrier.arrive.shared.b64 _, [%0], %1;" ::"r"(shared(&barrier)), "r"(count) : "memory");
    __syncthreads();
    *state = *(volatile uint64_t *)&barrier; // a GPU does not report it if the kernel ends at once
}

__global__ void send_alone()
{
    __shared__ uint64_t words[2];
    expect_bytes(words, 4);
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0+8], 1, [%0];" ::"r"(shared(words)) : "memory");
    wait_for(words);
}

__global__ void __cluster_dims__(2) read_late(int rank, int *out)
{
    __shared__ int word;
    auto cluster = cooperative_groups::this_cluster();
    word = 1;
    cluster.sync();
    if (cluster.block_rank() == 1)
        return;
    for (long long start = clock64(); clock64() - start < 2000000;)
        continue;
    *out = *cluster.map_shared_rank(&word, rank);
}

int main(int, char **words)
{
    auto is = [&](const char *name) { return strcmp(words[1], name) == 0; };
    int *tensor;
    cudaMalloc(&tensor, 4096);
    CUtensorMap map = {};
    cuuint64_t sizes[] = {32, 32}, stride = is("stride") ? 136 : 128;
    cuuint32_t box[] = {is("row") ? 15u : 16u, is("box") ? 257u : 4u}, steps[] = {1, 1};
    int status = is("blank") ? 0
                             : cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, is("rank") ? 1 : 2,
                                                      tensor + is("address"), sizes, &stride, box, steps, {},
                                                      CUtensorMapSwizzle(is("swizzle")), {},
                                                      CUtensorMapFloatOOBfill(is("fill")));
    if (is("descriptor"))
        multiply<<<1, 128, 1024>>>(4096 >> 4, tensor);
    else if (is("negative") || is("map")) {
        char *place = (char *)tensor + 2048 + 16 * is("map");
        cudaMemcpy(place, &map, sizeof map, cudaMemcpyDefault);
        store<<<1, 1>>>((CUtensorMap *)place, -is("negative"));
    } else if (is("copied"))
        store_by_copy<<<1, 1>>>(map);
    else if (is("arrivals"))
        arrive<<<1, 3>>>(1, (uint64_t *)tensor);
    else if (is("count"))
        arrive<<<1, 1>>>(3, (uint64_t *)tensor);
    else if (is("alone"))
        send_alone<<<1, 1>>>();
    else if (is("finished") || is("absent"))
        read_late<<<2, 1>>>(is("absent") ? 3 : 1, tensor);
    else if (!status)
        load<<<1, 1>>>(map, is("start") ? 1 : 4, is("tile") ? 64 : 128);
    printf("%d\n", status ? status : cudaDeviceSynchronize());
}
