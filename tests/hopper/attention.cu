// Causal attention as FlashAttention 3 arranges it, against the host's. A producer multicasts K and V to
// the two blocks of a cluster. Two consumers take turns at the tensor cores, and each starts the scores
// of a tile before it has added in the last one. The result leaves by stmatrix and a tensor store.
// flags: -arch=sm_90a -lcuda
// env: HEDDLE_SCHEDULE=random:3
// once
#include <cmath>
#include <cuda_bf16.h>
#include <vector>

#include "hopper.h"

using Element = __nv_bfloat16;
constexpr int LENGTH = 232, HEADS = 2, TILE = 64, STAGES = 2, TILES = (LENGTH + TILE - 1) / TILE;
constexpr int TILE_BYTES = TILE * TILE * sizeof(Element), CONSUMERS = 2, CLUSTER = 2;

struct Maps { CUtensorMap q, k, v, o; };
struct alignas(1024) Tile { Element at[TILE][TILE]; };
struct Storage {
    Tile q[CONSUMERS], k[STAGES], v[STAGES];
    uint64_t has_q, full[STAGES], empty[STAGES];
};

#define RUN(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define EIGHT(x, i) "+f"(x[i]), "+f"(x[i + 1]), "+f"(x[i + 2]), "+f"(x[i + 3]), "+f"(x[i + 4]), "+f"(x[i + 5]), "+f"(x[i + 6]), "+f"(x[i + 7])
#define ALL(x) EIGHT(x, 0), EIGHT(x, 8), EIGHT(x, 16), EIGHT(x, 24)
#define PRODUCT "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11," \
    " %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, "
#define LOAD "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"

static __device__ uint64_t descriptor(const void *start)
{
    return (shared(start) & 0x3ffff) >> 4 | uint64_t(1024 >> 4) << 32 | uint64_t(1) << 62;
}

static __device__ unsigned pack(float low, float high)
{
    __nv_bfloat162 pair = __floats2bfloat162_rn(low, high);
    return *(unsigned *)&pair;
}

static __device__ void produce(const Maps &maps, Storage &s)
{
    RUN("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(shared(&s.has_q)), "n"(CONSUMERS * TILE_BYTES));
    for (int i = 0; i < CONSUMERS; i++)
        RUN(LOAD " [%0], [%1, {0, %2, %3}], [%4];", "r"(shared(&s.q[i])), "l"(&maps.q),
            "r"((blockIdx.x * CONSUMERS + i) * TILE), "r"(blockIdx.y), "r"(shared(&s.has_q)));
    for (int tile = 0; tile < TILES; tile++) {
        int stage = tile % STAGES;
        wait_for(&s.empty[stage], tile / STAGES % 2 ^ 1);
        RUN("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(shared(&s.full[stage])), "n"(2 * TILE_BYTES));
        RUN(LOAD ".multicast::cluster [%0], [%1, {0, %2, %3}], [%4], %5;", "r"(shared(blockIdx.x ? &s.v[stage] : &s.k[stage])),
            "l"(blockIdx.x ? &maps.v : &maps.k), "r"(tile * TILE), "r"(blockIdx.y), "r"(shared(&s.full[stage])), "h"(short(3)));
    }
}

static __device__ void add_values(float (&out)[32], const unsigned (&p)[16], const Tile &v)
{
#pragma unroll
    for (int k = 0; k < 4; k++)
        asm volatile(PRODUCT "{%32, %33, %34, %35}, %36, 1, 1, 1, 1;" : ALL(out)
                     : "r"(p[4 * k]), "r"(p[4 * k + 1]), "r"(p[4 * k + 2]), "r"(p[4 * k + 3]), "l"(descriptor(v.at[16 * k])));
    RUN("wgmma.commit_group.sync.aligned;");
}

static __device__ float over_row(float x, bool is_sum)
{
    for (int distance : {1, 2}) {
        float other = __shfl_xor_sync(~0u, x, distance);
        x = is_sum ? x + other : fmaxf(x, other);
    }
    return x;
}

static __device__ void consume(const Maps &maps, Storage &s, int consumer)
{
    int thread = threadIdx.x % 128, lane = thread % 32, first = (blockIdx.x * CONSUMERS + consumer) * TILE;
    float out[32] = {}, scores[32] = {}, most[2] = {-INFINITY, -INFINITY}, total[2] = {};
    unsigned p[16] = {};
    wait_for(&s.has_q);
    if (consumer == 1)
        RUN("bar.arrive 1, 256;");
    for (int tile = 0; tile < TILES; tile++) {
        int stage = tile % STAGES, last = (tile + STAGES - 1) % STAGES;
        wait_for(&s.full[stage], tile / STAGES % 2);
        RUN("bar.sync %0, 256; wgmma.fence.sync.aligned;", "r"(1 + consumer));
#pragma unroll
        for (int k = 0; k < 4; k++)
            asm volatile("{ .reg .pred p; setp.ne.b32 p, %34, 0;" PRODUCT "%32, %33, p, 1, 1, 0, 0; }" : ALL(scores)
                         : "l"(descriptor(&s.q[consumer].at[0][16 * k])), "l"(descriptor(&s.k[stage].at[0][16 * k])), "r"(k));
        RUN("wgmma.commit_group.sync.aligned;");
        add_values(out, p, s.v[tile ? last : stage]);
        if (consumer == 0 || tile + 1 < TILES)
            RUN("bar.arrive %0, 256;", "r"(2 - consumer));
        asm volatile("wgmma.wait_group.sync.aligned 1;" : ALL(scores)::"memory");
        float shrink[2] = {most[0], most[1]};
#pragma unroll
        for (int i = 0; i < 32; i++) {
            int row = first + thread / 32 * 16 + lane / 4 + i / 2 % 2 * 8, column = tile * TILE + i / 4 * 8 + lane % 4 * 2 + i % 2;
            scores[i] = column <= row ? scores[i] / 8 : -INFINITY;
            most[i / 2 % 2] = fmaxf(most[i / 2 % 2], scores[i]);
        }
        for (int i = 0; i < 2; i++) {
            most[i] = over_row(most[i], false);
            total[i] *= shrink[i] = __expf(shrink[i] - most[i]);
        }
#pragma unroll
        for (int i = 0; i < 32; i++)
            total[i / 2 % 2] += scores[i] = __expf(scores[i] - most[i / 2 % 2]);
        asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL(out)::"memory");
        if (tile && thread < CLUSTER)
            RUN("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [far]; }",
                "r"(shared(&s.empty[last])), "r"(thread));
#pragma unroll
        for (int i = 0; i < 32; i++)
            out[i] *= shrink[i / 2 % 2], p[i / 2] = pack(scores[i & ~1], scores[i | 1]);
    }
    RUN("wgmma.fence.sync.aligned;");
    add_values(out, p, s.v[(TILES - 1) % STAGES]);
    asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL(out)::"memory");
    float scale[] = {1 / over_row(total[0], true), 1 / over_row(total[1], true)};
#pragma unroll
    for (int i = 0; i < 16; i++)
        p[i] = pack(out[2 * i] * scale[i % 2], out[2 * i + 1] * scale[i % 2]);
#pragma unroll
    for (int i = 0, row = thread / 32 * 16 + lane % 16; i < 4; i++)
        RUN("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};",
            "r"(shared(&s.q[consumer].at[row][((2 * i + lane / 16) ^ row % 8) * 8])),
            "r"(p[4 * i]), "r"(p[4 * i + 1]), "r"(p[4 * i + 2]), "r"(p[4 * i + 3]));
    RUN("fence.proxy.async; bar.sync %0, 128;", "r"(3 + consumer));
    if (thread == 0) {
        RUN("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {0, %1, %2}], [%3];", "l"(&maps.o), "r"(first),
            "r"(blockIdx.y), "r"(shared(&s.q[consumer])));
        finish_stores();
    }
}

__global__ void __cluster_dims__(CLUSTER) __launch_bounds__(384, 1) attend(const __grid_constant__ Maps maps)
{
    extern __shared__ Storage storage[];
    Storage &s = storage[0];
    if (threadIdx.x < STAGES)
        RUN("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], %2;", "r"(shared(&s.full[threadIdx.x])),
            "r"(shared(&s.empty[threadIdx.x])), "n"(CLUSTER * CONSUMERS));
    if (threadIdx.x == 0)
        RUN("mbarrier.init.shared.b64 [%0], 1;", "r"(shared(&s.has_q)));
    RUN("fence.mbarrier_init.release.cluster; barrier.cluster.arrive; barrier.cluster.wait;");
    int warpgroup = __shfl_sync(~0u, threadIdx.x / 128, 0);
    if (warpgroup == 0) {
        RUN("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 0)
            produce(maps, s);
    } else {
        RUN("setmaxnreg.inc.sync.aligned.u32 232;");
        consume(maps, s, warpgroup - 1);
    }
    RUN("barrier.cluster.arrive; barrier.cluster.wait;");
}

int main()
{
    constexpr int SIZE = HEADS * LENGTH * TILE;
    Element *tensors;
    cudaMallocManaged(&tensors, 4 * SIZE * sizeof *tensors);
    std::vector<float> exact(3 * SIZE);
    for (unsigned i = 0; i < 3 * SIZE; i++)
        exact[i] = tensors[i] = int(i * i * 2654435761u >> 24) / 64.0f - 2;
    const cuuint64_t sizes[] = {TILE, LENGTH, HEADS}, strides[] = {2 * TILE, 2 * TILE * LENGTH};
    const cuuint32_t box[] = {TILE, TILE, 1}, steps[] = {1, 1, 1};
    Maps maps;
    int wrong = 0, made = 0;
    for (CUtensorMap *map : {&maps.q, &maps.k, &maps.v, &maps.o})
        wrong += cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 3, tensors + made++ * SIZE, sizes, strides,
                                        box, steps, {}, CU_TENSOR_MAP_SWIZZLE_128B, {}, {});
    cudaFuncSetAttribute(attend, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Storage));
    attend<<<dim3(CLUSTER, HEADS), 384, sizeof(Storage)>>>(maps);
    wrong += cudaGetLastError() + cudaDeviceSynchronize();
    for (int row = 0; row < HEADS * LENGTH; row++) {
        float want[TILE] = {}, total = 0;
        for (int key = row - row % LENGTH; key <= row; key++) {
            float score = 0;
            for (int i = 0; i < TILE; i++)
                score += exact[row * TILE + i] * exact[SIZE + key * TILE + i];
            total += score = expf(score / 8);
            for (int i = 0; i < TILE; i++)
                want[i] += score * exact[2 * SIZE + key * TILE + i];
        }
        for (int i = 0; i < TILE; i++)
            wrong += !(fabsf(float(tensors[3 * SIZE + row * TILE + i]) - want[i] / total) < 0.02f);
    }
    printf("%d wrong\n", wrong);
    cudaFree(tensors);
}
