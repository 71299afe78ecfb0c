// Where C++ leaves a result undefined, a kernel gets the hardware's, and the code around it still
// runs. The values are those of the PTX manual, or of nvcc's builds of such code on a GPU.
// flags: -w
// once
#include <climits>

#include "expect.h"

template <class T> __device__ T opaque_until_inlined(T x) { return x; }
template <class T> __device__ T left(T x, int n) { return x << n; }
template <class T> __device__ T right(T x, int n) { return x >> n; }
template <class To, class From> __device__ To convert(From x) { return (To)x; }

__device__ int sides_taken, kernels_ended;

// The condition has no defined value, but exactly one side must run.
#define EITHER(...)                                \
    do {                                           \
        int before = sides_taken;                  \
        if (__VA_ARGS__)                           \
            atomicAdd(&sides_taken, 1);            \
        else                                       \
            atomicExch(&sides_taken, before + 1);  \
        EXPECT(atomicAdd(&sides_taken, 0) == before + 1); \
    } while (0)

// nvcc gives these values for counts that it cannot see. For one that it can, its PTX has no shift
// and some arbitrary value. So where the count is a constant, the value here is the PTX manual's.
__device__ void shifts(int *in, int zero)
{
    unsigned word = in[6];
    EXPECT(left(word, 32) == 0 && right(word, 32) == 0 && left(word, -1) == 0);
    EXPECT(right(-in[6], 32) == -1 && right(-5, 40) == -1 && right(5, 40) == 0);
    EXPECT(left(1u, 32) - 1 == UINT_MAX && (left(word, 33) | 5) == 5);
    EXPECT(left<unsigned long long>(word, 64) == 0 && right(-8ll, 64) == -1);
    EXPECT((1u << (zero ? in[2] : 32)) - 1 == UINT_MAX);
    EXPECT((word << (zero + 32)) == 0 && (-in[6] >> (zero + 99)) == -1);
    EITHER(left<unsigned __int128>(word, 128) == 77);
}

__device__ void divisions(int *in, int zero)
{
    int count = 0, visits = sides_taken;
    if (zero) {
        count = in[3];
        sides_taken++;
    }
    EXPECT(in[6] / count == -1 && sides_taken == visits);
    int quotient = in[6] / zero;
    if (zero == 0)
        quotient = 99;
    EXPECT(quotient == 99);
    EITHER(in[6] / opaque_until_inlined(0) > 3);
    EITHER(1 / 0 > 3);
    EXPECT(opaque_until_inlined(INT_MIN) / opaque_until_inlined(-1) == INT_MIN);
    EXPECT(opaque_until_inlined(INT_MIN) % -1 == 0);
}

__device__ void integers(int *in, int zero)
{
    EXPECT(__builtin_clz(zero) == 32 && __builtin_clz(opaque_until_inlined(0)) == 32);
    EXPECT(abs(opaque_until_inlined(INT_MIN)) == INT_MIN);
    int bits = 0;
    for (int bit = 1; bit > 0 && bits < 100; bit *= 2)
        bits++;
    EXPECT(bits < 100);
    int infinity = INT_MAX; // the sum is the hardware's; nvcc may decide the test without it
    EXPECT(infinity + (in[2] & 15) == INT_MIN + 2);
    size_t back = (size_t)zero - 1;
    EXPECT(in + 4 + back < in + 4 && (in + 4)[back] == 4);
}

__device__ void conversions(int *in, int zero)
{
    EXPECT(convert<unsigned char>(300.f) == 44 && convert<signed char>(200.f) == -56);
    EXPECT(convert<short>(70000.) == 4464 && convert<unsigned short>(-5.f) == 0);
    EXPECT((int)(double)(unsigned)(zero - 32) == INT_MAX);
    EXPECT((int)NAN == 0 && (int)(double)NAN == INT_MIN && (long long)NAN == LLONG_MIN);
    EXPECT((float)(int)(in[0] * 8e9f) < 3e9f);
    double nothing = NAN;
    EXPECT((int)nothing == INT_MIN);
}

__device__ __noinline__ int as_number(bool flag) { return flag; }
__device__ __noinline__ bool first_or_true(const bool *flags)
{
    if (flags)
        return *flags;
    return true;
}

__device__ void bools(int *in, int)
{
    in[8] = 0xff02;
    bool *flags = (bool *)(in + 8);
    EXPECT(flags[0] && flags[1] && !!flags[0]);
    EXPECT(flags[0] + 0 == 2 && flags[1] * 3 == -3 && (float)flags[1] == -1);
    flags[2] = flags[1];
    EXPECT(((unsigned char *)flags)[2] == 0xff);
    EXPECT(opaque_until_inlined(flags[0]) + 0 == 2 && as_number(flags[1]) == -1);
    EXPECT(as_number(first_or_true(flags)) == 2 && as_number(in[1] > 0) == 1);
}

struct Owner {
    int value;
    __device__ ~Owner() { value = 0; }
};
__device__ int no_result(int *in) { in[9] = 1; }
__device__ Owner no_object(int *in) { in[9] = 2; }
__device__ int &no_reference(int *in) { in[9] = 3; }

__device__ void missing_returns(int *in, int)
{
    EITHER(no_result(in));
    no_object(in);
    EXPECT(in[9] == 2);
    no_reference(in);
    EXPECT(in[9] == 3);
}

__device__ void uninitialised(int *, int)
{
    struct {
        int items[40], count;
    } list;
    __shared__ int never_written[4];
    int *fresh = (int *)malloc(8);
    EITHER(list.count);
    EITHER(never_written[1] == 12345);
    EITHER(fresh[1] == 12345);
    free(fresh);
}

__device__ const int &larger(const int &a, const int &b) { return a > b ? a : b; }
__device__ int read_if(const int &x, bool inside) { return inside ? x : 0; }

__device__ void references(int *in, int zero)
{
    const int &kept = larger(in[4] + 1, 3);
    int *inner;
    {
        int pair[2] = {in[4], 8};
        inner = pair;
    }
    EXPECT(kept == 6 && inner[zero] == 5);
    EXPECT(read_if(in[(long long)in[0] << 38], zero) == 0);
}

__device__ void order(int &a, int &b)
{
    if (a > b) {
        int first = b;
        b = a, a = first;
    }
}

__device__ float4 widen(const float3 &point) { return *(const float4 *)&point; }
__device__ int element(const int *array, int i) { return array[i]; }

__device__ void past_the_end(int *in, int)
{
#ifndef IN_RANGE
    int local[4] = {in[0], in[1], in[2], in[3]};
    const int table[4] = {1, 2, 3, 4};
#pragma unroll
    for (int i = 0; i <= 4; i++) {
        EITHER(local[i] == 12345);
        EITHER(table[i] == in[i]);
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        order(local[i], local[i + 1]);
    EXPECT(local[0] == 1);
    float3 point = make_float3(in[0], in[1], in[2]);
    EITHER(((float4 *)&point)->w == 12345);
    float3 other = make_float3(in[2], in[1], in[0]);
    EITHER(widen(other).w == 12345);
    int pair[2] = {in[0], in[1]};
    EITHER(pair[40] == 12345);
#pragma unroll
    for (int i = 0; i < 40; i += 13)
        EITHER(element(pair, i) == 12345);
#else
    EXPECT(true);
#endif
}

struct Where {
    const uint3 &thread;
    const dim3 &block;
    __device__ __noinline__ Where() : thread(threadIdx), block(blockDim) {}
};
__device__ const uint3 &block_index() { return blockIdx; }

__device__ __noinline__ void find_grid(const dim3 **out) { *out = &gridDim; }
__device__ __noinline__ void find_through(const dim3 **out) { find_grid(out); }
__device__ __noinline__ int use_stack(int seed)
{
    volatile int filler[32];
    for (int i = 0; i < 32; i++)
        filler[i] = seed;
    return filler[seed & 31];
}

__device__ void coordinates(int *, int zero)
{
    Where where;
    EXPECT(where.thread.x == 0 && where.block.y == 1 && block_index().z == 0);
    EXPECT((&where.block.x)[zero + 2] == 1);
    const dim3 *grid;
    find_through(&grid);
    EXPECT(use_stack(zero + 77) == 77 && grid->x == 1 && grid->z == 1);
}

template <void (*test)(int *, int)> __global__ void run(int *in, int zero)
{
    test(in, zero);
    kernels_ended++;
}

int main()
{
    const int numbers[10] = {1, 2, 3, 4, 5, 6, 7};
    int *in, ended = 0;
    cudaMalloc(&in, sizeof numbers);
    cudaMemcpy(in, numbers, sizeof numbers, cudaMemcpyHostToDevice);
#define RUN(test) run<test><<<1, 1>>>(in, 0), report(#test)
    RUN(shifts);
    RUN(divisions);
    RUN(integers);
    RUN(conversions);
    RUN(bools);
    RUN(missing_returns);
    RUN(uninitialised);
    RUN(references);
    RUN(past_the_end);
    RUN(coordinates);
    cudaMemcpyFromSymbol(&ended, kernels_ended, sizeof ended);
    printf("%d kernels ran to their end\n", ended);
}
