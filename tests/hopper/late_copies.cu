// Prints whether each copy or product has arrived before its wait, and after it. late_copies.sh runs it.
#include <cuda_pipeline_primitives.h>

#include "hopper.h"

__managed__ __align__(16) int source[8] = {1, 1, 1, 1, 1, 1, 1, 1}, sink[8];

static __device__ int has(const volatile int *word)
{
    return *word == 1;
}

__global__ void copy()
{
    __shared__ __align__(16) int tile[6][4];
    __shared__ uint64_t first, second, third;
    for (auto &row : tile)
        row[0] = row[3] = 7;
    __pipeline_memcpy_async(tile[0], source, 16), __pipeline_commit();
    __pipeline_memcpy_async(tile[1], source, 16, 4), __pipeline_commit();
    printf("groups %d%d", has(tile[0]), has(tile[1]));
    __pipeline_wait_prior(1);
    printf(" %d%d", has(tile[0]), has(tile[1]));
    __pipeline_wait_prior(0);
    printf(" %d%d, filled with %d\n", has(tile[0]), has(tile[1]), tile[1][3]);

    for (int i = 0; i < 2; i++) {
        uint64_t *barrier = i ? &second : &first;
        expect_bytes(barrier, 16);
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];"
                     ::"r"(shared(tile[2 + i])), "l"(source), "r"(shared(barrier)) : "memory");
    }
    printf("bulk %d%d", has(tile[2]), has(tile[3]));
    wait_for(&second);
    printf(" %d%d", has(tile[2]), has(tile[3]));
    wait_for(&first);
    printf(" %d%d\n", has(tile[2]), has(tile[3]));

    asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared(&third)) : "memory");
    __pipeline_memcpy_async(tile[4], source, 4);
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0]; mbarrier.arrive.shared.b64 _, [%0];"
                 ::"r"(shared(&third)) : "memory");
    printf("arrival %d", has(tile[4]));
    wait_for(&third);
    printf(" %d\n", has(tile[4]));

    for (int i = 0; i < 2; i++) {
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
                     ::"l"(sink + 4 * i), "r"(shared(tile[0])) : "memory");
        if (i)
            return;
        printf("store %d", has(sink));
        finish_stores();
        printf(" %d\n", has(sink));
    }
}

__managed__ __align__(16) int totals[4];

__global__ void __cluster_dims__(1) update()
{
    __shared__ __align__(16) int words[4];
    __shared__ uint64_t barrier;
    words[0] = words[1] = 0;
    expect_bytes(&barrier, 8);
    asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], 1, [%1];"
                 "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0+4], 1, [%1];"
                 ::"r"(shared(words)), "r"(shared(&barrier)) : "memory");
    printf("updates %d%d", has(words), has(words + 1));
    wait_for(&barrier);
    printf(" %d%d\n", has(words), has(words + 1));

    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 16;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::"l"(totals), "r"(shared(words)) : "memory");
    words[0] = 5;
    printf("reduction %d", has(totals));
    finish_stores();
    printf(" %d\n", has(totals));
}

// Two products of ones, in two groups. Each sum is 32, once it is there.
__global__ void multiply(bool changes_operand)
{
    __shared__ __align__(128) char ones[256];
    ones[threadIdx.x] = ones[threadIdx.x + 128] = 1;
    __syncthreads();
    int d[2][4];
    uint64_t descriptor = shared(ones) >> 4 | 128 >> 4 << 16;
#pragma unroll
    for (int *sums : {d[0], d[1]})
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %4, 0;"
                     "wgmma.commit_group.sync.aligned;"
                     : "=r"(sums[0]), "=r"(sums[1]), "=r"(sums[2]), "=r"(sums[3]) : "l"(descriptor) : "memory");
    int seen[3];
    asm volatile("add.s32 %0, %1, %2;" : "=r"(seen[0]) : "r"(d[0][0]), "r"(d[1][0]));
    asm volatile("wgmma.wait_group.sync.aligned 1; add.s32 %0, %2, %3; add.s32 %1, %2, %4;"
                 : "=&r"(seen[1]), "=r"(seen[2]) : "r"(d[0][0]), "r"(d[0][1]), "r"(d[1][0]) : "memory");
    if (changes_operand && threadIdx.x == 0)
        ones[0] = 2;
    asm volatile("wgmma.wait_group.sync.aligned 0;" : "+r"(d[1][0]) :: "memory");
    if (threadIdx.x == 0)
        printf("products %d %d%d %d\n", seen[0] == 64, seen[1] == 64, seen[2] == 64, d[1][0] == 32);
}

int main()
{
    copy<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("never awaited %d\n", sink[4]);
    update<<<1, 1>>>();
    multiply<<<1, 128>>>(false);
    multiply<<<1, 128>>>(true);
    return cudaDeviceSynchronize();
}
