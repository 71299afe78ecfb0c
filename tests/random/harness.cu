// Compiles the generated kernels.inc twice, as CUDA and as plain C++, and compares what each writes.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

typedef unsigned u32;
typedef unsigned long long u64;

constexpr u32 INPUT_WORDS = 4096, MAX_THREADS = 1280;

struct Output {
    u32 results[MAX_THREADS], rows[2][MAX_THREADS], columns[MAX_THREADS][3], sums[16], maxima[16];
    u64 longs[MAX_THREADS];
    unsigned char bytes[MAX_THREADS];
    alignas(16) u32 records[MAX_THREADS][8], planes[4][MAX_THREADS];
    alignas(16) u32 shifted[MAX_THREADS + 4], counts[MAX_THREADS], keys[64], locked[32][2];
    u32 spread[2 * MAX_THREADS];
    alignas(16) float floats[MAX_THREADS];
    alignas(16) double doubles[MAX_THREADS];
};

struct Case {
    u32 seed;
    dim3 grid, block;
    void (*kernel)(const u32 *in, Output *out, u32 seed);
};

enum ShuffleMode { INDEX, UP, DOWN, XOR };

static __host__ __device__ inline u32 source_lane(ShuffleMode mode, u32 lane, u32 operand, u32 width)
{
    u32 place = lane % width;
    switch (mode) {
    case INDEX: return lane - place + operand % width;
    case UP: return operand <= place ? lane - operand : lane;
    case DOWN: return place + operand < width ? lane + operand : lane;
    default: return lane ^ operand;
    }
}

#include "reference.h"

#define CASE(seed, grid, block) static bool listed = (cases.push_back({seed, grid, block, kernel}), true);

namespace device {
static std::vector<Case> cases;
#define KERNEL __global__
#define DEVICE static __device__ __forceinline__
#define NOINLINE static __device__ __noinline__
#define SHARED __shared__
#include "helpers.inc"
#include "kernels.inc"
#undef KERNEL
#undef DEVICE
#undef NOINLINE
#undef SHARED
} // namespace device

namespace host {
static std::vector<Case> cases;
#define KERNEL static
#define DEVICE static
#define NOINLINE static
#define SHARED static
#define threadIdx reference::self->index
#define blockIdx reference::block_index
#define blockDim reference::block_shape
#define gridDim reference::grid_shape
#define __syncthreads() reference::barrier(false)
#define __syncthreads_count(p) reference::barrier(p)
#define __syncthreads_or(p) (reference::barrier(p) != 0)
#define __syncthreads_and(p) (reference::barrier(!(p)) == 0)
#define __syncwarp(mask) reference::exchange(mask, 0)
#define __ballot_sync reference::ballot
#define __any_sync(mask, p) (reference::ballot(mask, p) != 0)
#define __all_sync(mask, p) (reference::ballot(mask, !(p)) == 0)
#define __match_any_sync reference::match_any
#define __reduce_add_sync reference::reduce_add
#define __shfl_sync(...) reference::shuffle(INDEX, __VA_ARGS__)
#define __shfl_up_sync(...) reference::shuffle(UP, __VA_ARGS__)
#define __shfl_down_sync(...) reference::shuffle(DOWN, __VA_ARGS__)
#define __shfl_xor_sync(...) reference::shuffle(XOR, __VA_ARGS__)
#define __threadfence()
#define __trap abort
#define __popc __builtin_popcount
#define __dp4a reference::dot_product
#define __ffs __builtin_ffs
#define ATOMIC(place, value, result) \
    reference::update(place, value, [](auto old, auto x) { return result; })
#define atomicAdd(place, value) ATOMIC(place, value, old + x)
#define atomicAnd(place, value) ATOMIC(place, value, old & x)
#define atomicOr(place, value) ATOMIC(place, value, old | x)
#define atomicXor(place, value) ATOMIC(place, value, old ^ x)
#define atomicMin(place, value) ATOMIC(place, value, old < x ? old : x)
#define atomicMax(place, value) ATOMIC(place, value, old > x ? old : x)
#define atomicInc(place, value) ATOMIC(place, value, old >= x ? 0 : old + 1)
#define atomicDec(place, value) ATOMIC(place, value, old == 0 || old > x ? x : old - 1)
#define atomicExch(place, value) ATOMIC(place, value, x)
#define atomicCAS reference::compare_and_swap
#define __fadd_rz reference::add_towards_zero
#include "helpers.inc"
#include "kernels.inc"
} // namespace host

alignas(8) static u32 input[INPUT_WORDS];

// Which key has which slot depends on the order of the threads.
static void sort_keys(Output *out)
{
    std::sort(std::begin(out->keys), std::end(out->keys));
}

static void evaluate(const Case &c, bool backwards, Output *out)
{
    memset(out, 0, sizeof *out);
    reference::launch(c.grid, c.block, backwards, [&] { c.kernel(input, out, c.seed * 0x9e3779b9u); });
    sort_keys(out);
}

static cudaError_t launch(const Case &c, Output *result)
{
    u32 *in;
    Output *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof *out);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof *out);
    c.kernel<<<c.grid, c.block>>>(in, out, c.seed * 0x9e3779b9u);
    cudaMemcpy(result, out, sizeof *out, cudaMemcpyDeviceToHost);
    sort_keys(result);
    cudaFree(in);
    cudaFree(out);
    return cudaGetLastError();
}

static bool agrees(const Case &on_device, const Case &on_host)
{
    static Output got, want, backwards;
    if (cudaError_t error = launch(on_device, &got)) {
        printf("kernel %u: %s\n", on_device.seed, cudaGetErrorName(error));
        return false;
    }
    evaluate(on_host, false, &want);
    if (memcmp(&got, &want, sizeof got) == 0)
        return true;

    size_t word = 0;
    const u32 *got_words = (const u32 *)&got, *want_words = (const u32 *)&want;
    while (got_words[word] == want_words[word])
        word++;
    evaluate(on_host, true, &backwards);
    printf("kernel %u: word %zu of Output is %08x, want %08x%s\n", on_device.seed, word,
           got_words[word], want_words[word],
           memcmp(&want, &backwards, sizeof want) ? " (the kernel has a race)" : "");
    return false;
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (u32 i = 0; i < INPUT_WORDS; i++)
        input[i] = host::mix(host::mix(i + 1, 7), 0) >> (i % 3 * 12);
    int failed = 0;
    for (size_t i = 0; i < device::cases.size(); i++) {
        if (agrees(device::cases[i], host::cases[i]))
            printf("kernel %u: ok\n", device::cases[i].seed);
        else
            failed++;
    }
    return failed != 0;
}
