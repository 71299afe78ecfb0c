// Prints whether each copy has arrived before its wait, and after it. late_copies.sh runs it.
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

int main()
{
    copy<<<1, 1>>>();
    cudaError_t status = cudaDeviceSynchronize();
    printf("never awaited %d\n", sink[4]);
    return status;
}
