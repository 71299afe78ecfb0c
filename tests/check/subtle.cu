// Kernels with one subtle mistake each, and harmless ones like them. subtle.sh has the findings.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <stdint.h>

#define PTX(code, ...) asm volatile(code ::__VA_ARGS__ : "memory")
#define SHARED(pointer) "r"(unsigned(__cvta_generic_to_shared(pointer)))

__global__ void tests_first(int *cells) {
    if (*cells < int(threadIdx.x)) atomicMax(cells, threadIdx.x);
}

__global__ void swaps(int *cells) {
    for (int seen = *cells, guess = ~seen; guess != seen;) guess = seen, seen = atomicCAS(cells, guess, guess + 1);
}

__global__ void sets_up_once(int *cells) {
    if (threadIdx.x % 32) return;
    if (atomicCAS(cells, 0, 1) == 0) {
        cells[1] = 7;
        __threadfence();
        atomicExch(cells, 2);
    }
    while (atomicAdd(cells, 0) != 2) {}
    cells[2 + threadIdx.x] = cells[1];
}

__global__ void forgets_member(int *cells) {
    int2 pair;
    pair.x = 1;
    cells[threadIdx.x] = pair.x + pair.y;
}

__global__ void sets_in_one_lane(int *cells) {
    int value;
    if (threadIdx.x % 32 == 0) value = 5;
    cells[threadIdx.x] = __shfl_sync(~0U, value, 0) + 1;
}

__global__ void syncs_before_wait(int *cells) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &cells[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    cells[64 + threadIdx.x] = tile[threadIdx.x ^ 1];
}

__global__ void never_commits(int *cells) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[threadIdx.x], &cells[threadIdx.x], 4);
    __pipeline_wait_prior(0);
    cells[64 + threadIdx.x] = tile[threadIdx.x];
}

__global__ void group_waits(int *cells) {
    __shared__ int tile[64];
    auto block = cooperative_groups::this_thread_block();
    cooperative_groups::memcpy_async(block, tile, cells, sizeof tile);
    cooperative_groups::wait(block);
    cells[64 + threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void leaves_store(int *cells) {
    __shared__ __align__(16) int tile[64];
    tile[threadIdx.x] = 1;
    PTX("fence.proxy.async;");
    __syncthreads();
    if (threadIdx.x == 0) PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;", "l"(cells), SHARED(tile));
}

// The trap is the program's own limit on the wait. It ends the context, so this kernel comes last.
__global__ void gives_up(int *) {
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) PTX("mbarrier.init.shared.b64 [%0], 67;", SHARED(&barrier));
    __syncthreads();
    PTX("mbarrier.arrive.shared.b64 _, [%0];", SHARED(&barrier));
    for (unsigned tries = 0, done = 0; !done; tries++) {
        if (tries == 1 << 15) __trap();
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : SHARED(&barrier) : "memory");
    }
}

int main() {
    void (*kernels[])(int *) = {tests_first,       swaps,         sets_up_once, forgets_member, sets_in_one_lane,
                                syncs_before_wait, never_commits, group_waits,  leaves_store,   gives_up};
    int *cells;
    cudaMalloc(&cells, 128 * sizeof(int));
    for (auto kernel : kernels) {
        cudaMemset(cells, 0, 128 * sizeof(int));
        kernel<<<1, 64>>>(cells);
    }
    return cudaDeviceSynchronize() == cudaSuccess;
}
