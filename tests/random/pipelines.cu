// Runs the kernels that pipelines.py writes. The helpers are inlined and have no lines of their
// own, so that each kernel's findings are at places of its own.
#include <cstdint>
#include <cstdio>
#include <vector>

#define HELPER __device__ __forceinline__ __attribute__((nodebug))
#define PTX(code, ...) asm volatile(code ::__VA_ARGS__ : "memory")

HELPER unsigned shared(const void *pointer) { return unsigned(__cvta_generic_to_shared(pointer)); }
HELPER void proxy_fence() { PTX("fence.proxy.async;"); }

HELPER void copy_word(int *to, const int *from) {
    PTX("cp.async.ca.shared.global [%0], [%1], 4;", "r"(shared(to)), "l"(from));
}
HELPER void commit() { PTX("cp.async.commit_group;"); }
template <int N> HELPER void wait_group() { PTX("cp.async.wait_group %0;", "n"(N)); }

HELPER void init(uint64_t *barrier, unsigned count) {
    PTX("mbarrier.init.shared.b64 [%0], %1;", "r"(shared(barrier)), "r"(count));
}
HELPER void arrive(uint64_t *barrier) { PTX("mbarrier.arrive.shared.b64 _, [%0];", "r"(shared(barrier))); }
HELPER void arrive_after_copies(uint64_t *barrier) {
    PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];", "r"(shared(barrier)));
}
HELPER void expect(uint64_t *barrier, unsigned bytes) {
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(shared(barrier)), "r"(bytes));
}
// It gives up, since a pipeline that lacks a wait may hang as well as race.
HELPER void wait(uint64_t *barrier, unsigned parity) {
    for (unsigned tries = 0, done = 0; !done && tries < 2000; tries++)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(done) : "r"(shared(barrier)), "r"(parity) : "memory");
}

HELPER void bulk_load(int *to, const int *from, unsigned bytes, uint64_t *barrier) {
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
        "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(barrier)));
}
HELPER void bulk_store(int *to, const int *from, unsigned bytes) {
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;", "l"(to), "r"(shared(from)), "r"(bytes));
    PTX("cp.async.bulk.commit_group;");
}
template <int N> HELPER void bulk_wait_for_reads() { PTX("cp.async.bulk.wait_group.read %0;", "n"(N)); }
HELPER void bulk_wait() { PTX("cp.async.bulk.wait_group 0;"); }

// B is the second half of a tile of 512 bytes, and every eight rows of A are the first half.
HELPER void multiply(int &d0, int &d1, int &d2, int &d3, const int *tile) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    uint64_t a = shared(tile) >> 4 | 128 >> 4 << 16, b = a + (256 >> 4);
    PTX("wgmma.fence.sync.aligned;");
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0, %1, %2, %3}, %4, %5, 1;"
                 : "+r"(d0), "+r"(d1), "+r"(d2), "+r"(d3) : "l"(a), "l"(b));
    PTX("wgmma.commit_group.sync.aligned;");
#endif
}
template <int N> HELPER void wgmma_wait() {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    PTX("wgmma.wait_group.sync.aligned %0;", "n"(N));
#endif
}

#define BEGIN(name, threads, stages, tiles)                                \
    __global__ void name(const int *in, int *spare, int *out) {            \
        constexpr int THREADS = threads, STAGES = stages, TILES = tiles;   \
        __shared__ __align__(128) int stage[STAGES][THREADS];              \
        __shared__ uint64_t full[STAGES], empty[STAGES];                   \
        int t = threadIdx.x, sum = 0;
#define END                        \
    if (t < THREADS) out[t] = sum; \
    }
#include "pipelines.inc"

enum { WORDS = 4096 };
static int *memory, wrong;

static void run(void (*kernel)(const int *, int *, int *), const char *name, int block, int threads, int tiles,
                bool is_whole) {
    std::vector<int> sums(threads);
    kernel<<<1, block>>>(memory, memory + WORDS, memory + 2 * WORDS);
    bool is_right = cudaMemcpy(sums.data(), memory + 2 * WORDS, threads * sizeof(int), cudaMemcpyDefault) == cudaSuccess;
    for (int t = 0; is_whole && t < threads; t++)
        is_right &= sums[t] == tiles * (threads - 1 - t) + threads * tiles * (tiles - 1) / 2;
    if (!is_right) wrong = printf("%s is wrong\n", name);
}

int main() {
    std::vector<int> counting(3 * WORDS);
    for (int i = 0; i < WORDS; i++) counting[i] = i;
    cudaMalloc(&memory, 3 * WORDS * sizeof(int));
    cudaMemcpy(memory, counting.data(), 3 * WORDS * sizeof(int), cudaMemcpyDefault);
#include "launches.inc"
    cudaFree(memory);
    return wrong != 0;
}
