// A warp-specialised GEMM of halves, with TMA and wgmma, against cublasSgemm at the same size. Each
// figure is the best of its rounds, in the user CPU time of all threads.
//
//   heddle run -O2 -arch=sm_90a hopper_gemm.cu -lcuda -lcublas -- [SIZE [ROUNDS]]
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_fp16.h>
#include <sys/resource.h>

constexpr int TILE = 128, DEPTH = 64, STAGES = 4, CONSUMER_WARPS = 8;
constexpr int TILE_BYTES = TILE * DEPTH * 2, SHARED_BYTES = STAGES * 2 * TILE_BYTES + 1024;

static __device__ unsigned shared(const void *pointer) { return unsigned(__cvta_generic_to_shared(pointer)); }

static __device__ void wait_for(uint64_t *barrier, unsigned parity)
{
    for (unsigned is_done = 0; !is_done;)
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                     : "=r"(is_done) : "r"(shared(barrier)), "r"(parity) : "memory");
}

static __device__ void load_tile(unsigned to, const CUtensorMap *map, int k, int row, uint64_t *barrier)
{
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3}], [%4];" ::"r"(to), "l"(map), "r"(k), "r"(row), "r"(shared(barrier)) : "memory");
}

// Rows of 128 bytes under the 128-byte swizzle.
static __device__ uint64_t descriptor(unsigned at) { return (at & 0x3ffff) >> 4 | 1 << 16 | 64ull << 32 | 1ull << 62; }

#define FOUR(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define SUMS SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)
#define TEN(n) "%" n "0, %" n "1, %" n "2, %" n "3, %" n "4, %" n "5, %" n "6, %" n "7, %" n "8, %" n "9, "

// C = A times the transpose of B. The first warpgroup loads tiles, and the other two multiply them.
__global__ void __launch_bounds__(384)
    gemm(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float *c, int n)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    extern __shared__ char memory[];
    __shared__ uint64_t full[STAGES], empty[STAGES];
    unsigned ring = (shared(memory) + 1023) & ~1023u;
    int warp = threadIdx.x / 32, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    if (threadIdx.x < STAGES)
        asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2; fence.proxy.async;"
                     ::"r"(shared(&full[threadIdx.x])), "r"(shared(&empty[threadIdx.x])), "n"(CONSUMER_WARPS) : "memory");
    __syncthreads();
    if (warp < 4) {
        for (int step = 0; threadIdx.x == 0 && step < n / DEPTH; step++) {
            unsigned s = step % STAGES, stage = ring + s * 2 * TILE_BYTES;
            wait_for(&empty[s], (step / STAGES + 1) % 2);
            asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(&full[s])), "n"(2 * TILE_BYTES) : "memory");
            load_tile(stage, &a, step * DEPTH, top, &full[s]);
            load_tile(stage + TILE_BYTES, &b, step * DEPTH, left, &full[s]);
        }
        return;
    }
    float d[64] = {};
    for (int step = 0; step < n / DEPTH; step++) {
        unsigned s = step % STAGES, stage = ring + s * 2 * TILE_BYTES, rows = stage + (warp / 4 - 1) * (TILE_BYTES / 2);
        wait_for(&full[s], step / STAGES % 2);
        __syncwarp();
        asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
        for (int bytes = 0; bytes < 2 * DEPTH; bytes += 32)
            asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {" TEN("") TEN("1") TEN("2") TEN("3")
                         TEN("4") TEN("5") "%60, %61, %62, %63}, %64, %65, 1, 1, 1, 0, 0;"
                         : SUMS : "l"(descriptor(rows + bytes)), "l"(descriptor(stage + TILE_BYTES + bytes)));
        asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
        if (threadIdx.x % 32 == 0)
            asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(&empty[s])) : "memory");
    }
    int row = top + (warp - 4) * 16 + threadIdx.x % 32 / 4, column = left + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < 64; i += 2)
        *(float2 *)&c[size_t(row + i / 2 % 2 * 8) * n + column + i / 4 * 8] = {d[i], d[i + 1]};
#endif
}

static double user_ms()
{
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_utime.tv_sec * 1e3 + usage.ru_utime.tv_usec / 1e3;
}

template <class Call> static double time_of(Call call)
{
    enum { CALLS = 4 }; // the system counts user time in ticks
    double start = user_ms();
    for (int i = 0; i < CALLS; i++)
        call();
    if (cudaDeviceSynchronize() || cudaGetLastError())
        exit(1);
    return (user_ms() - start) / CALLS;
}

static CUtensorMap map_of(__half *matrix, cuuint64_t n)
{
    CUtensorMap map;
    cuuint64_t sizes[] = {n, n}, pitch = n * sizeof *matrix;
    cuuint32_t box[] = {DEPTH, TILE}, steps[] = {1, 1};
    if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, sizes, &pitch, box, steps, {},
                               CU_TENSOR_MAP_SWIZZLE_128B, {}, {}))
        exit(1);
    return map;
}

int main(int argc, char **argv)
{
    const int n = (argc > 1 ? atoi(argv[1]) : 1024) / TILE * TILE, rounds = argc > 2 ? atoi(argv[2]) : 5;
    const size_t count = size_t(n) * n;
    const float one = 1, zero = 0;
    __half *halves;
    float *floats;
    cublasHandle_t handle;
    if (cublasCreate(&handle) || cudaMallocManaged(&halves, 2 * count * sizeof *halves) ||
        cudaMallocManaged(&floats, 4 * count * sizeof *floats) ||
        cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES))
        return 1;
    for (size_t i = 0; i < 2 * count; i++)
        halves[i] = floats[i] = float(i * i % 1021 % 7) - 3;
    float *wanted = floats + 2 * count, *got = wanted + count;
    CUtensorMap a = map_of(halves, n), b = map_of(halves + count, n);

    double library_ms = 1e30, kernel_ms = 1e30;
    for (int round = 0; round < rounds; round++) {
        library_ms = std::min(library_ms, time_of([&] {
            cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, floats + count, n, floats, n, &zero, wanted, n);
        }));
        kernel_ms = std::min(kernel_ms, time_of([&] { gemm<<<dim3(n / TILE, n / TILE), 384, SHARED_BYTES>>>(a, b, got, n); }));
    }
    bool agree = std::equal(wanted, wanted + count, got);
    printf("n=%d cublasSgemm %.1f ms, wgmma %.1f ms, ratio %.2f, %s\n", n, library_ms, kernel_ms,
           library_ms / kernel_ms, agree ? "equal" : "DIFFERENT");
    return !agree;
}
