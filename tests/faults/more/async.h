// Asynchronous instructions. The helpers have no lines of their own, so findings name their
// callers.
#pragma once

#include <stdint.h>

#include "support.h"

#define HELPER __device__ __forceinline__ __attribute__((nodebug))
#define PTX(code, ...) asm volatile(code ::__VA_ARGS__ : "memory")

HELPER unsigned shared(const void *pointer)
{
    return unsigned(__cvta_generic_to_shared(pointer));
}

HELPER void init(uint64_t *barrier, unsigned count)
{
    PTX("mbarrier.init.shared.b64 [%0], %1;", "r"(shared(barrier)), "r"(count));
    PTX("fence.proxy.async.shared::cta;");
}

HELPER void expect(uint64_t *barrier, unsigned bytes)
{
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(shared(barrier)), "r"(bytes));
}

HELPER void wait(uint64_t *barrier, unsigned parity)
{
    for (unsigned done = 0; !done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 "
                     "%0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(shared(barrier)), "r"(parity)
                     : "memory");
}

HELPER void bulk_load(void *to, const void *from, unsigned bytes, uint64_t *barrier)
{
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
        "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)));
}

HELPER void finish_bulk_stores()
{
    PTX("cp.async.bulk.commit_group;");
    PTX("cp.async.bulk.wait_group 0;");
}

// -arch=sm_90a also builds for plain compute_90, which has no wgmma.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define WGMMA(...) asm volatile(__VA_ARGS__)
#else
#define WGMMA(...)
#endif

// Fills a tile of 128 words, and returns a descriptor that serves for A and for B.
HELPER uint64_t fill_tile(int *tile)
{
    tile[threadIdx.x] = 0x01010101;
    PTX("fence.proxy.async;");
    __syncthreads();
    return shared(tile) >> 4 | 128 >> 4 << 16;
}

HELPER void wgmma_fence()
{
    WGMMA("wgmma.fence.sync.aligned;" :: : "memory");
}

HELPER void multiply(int &d0, int &d1, int &d2, int &d3, uint64_t tile)
{
    WGMMA("wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %4, 1;" : "+r"(d0),
          "+r"(d1), "+r"(d2), "+r"(d3) : "l"(tile));
}

HELPER void finish_products()
{
    WGMMA("wgmma.commit_group.sync.aligned;" :: : "memory");
    WGMMA("wgmma.wait_group.sync.aligned 0;" :: : "memory");
}
