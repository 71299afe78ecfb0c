/* What the tests of tensor copies share. */
#include <cstdint>
#include <cstdio>
#include <cuda.h>

static __device__ unsigned shared(const void *pointer)
{
    return unsigned(__cvta_generic_to_shared(pointer));
}

/* Makes the barrier complete once this thread's copies have brought so many bytes. */
static __device__ void expect_bytes(uint64_t *barrier, unsigned bytes)
{
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
                 "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(barrier)),
                 "r"(bytes)
                 : "memory");
}

static __device__ void wait_for(uint64_t *barrier, unsigned parity = 0)
{
    for (unsigned is_done = 0; !is_done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(is_done)
                     : "r"(shared(barrier)), "r"(parity)
                     : "memory");
}

static __device__ void finish_stores()
{
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}
