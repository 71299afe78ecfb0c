// The harness of tiles.py. A kernel's statements run on the device for one lane, and on the host for
// a whole warp. The host follows the layouts in the PTX manual, and adds each sum's terms in order.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include <cuda_fp16.h>

#define BOTH __host__ __device__ __forceinline__
#define DEVICE __device__ __forceinline__

enum Type { F16, BF16, TF32, S8, HALF_SUMS };
constexpr int WARPS = 2, TRIPS = 3, ROWS = 64, OUTPUTS = 17;

// A warp's own shared memory, in rows of eight halves.
struct alignas(32) Rows {
    uint16_t at[ROWS][8];
};

BOTH uint32_t hash(uint32_t x)
{
    x = (x + 1) * 0x9e3779b9u;
    return (x ^ x >> 15) * 0x85ebca6bu;
}

// Each half of the word is below 2, as a half and as a bfloat16, and is seldom tiny.
BOTH uint32_t tame(Type type, uint32_t bits)
{
    return type == S8 ? bits : (bits & 0xbfffbfff) | (type == BF16 || type == TF32 ? 0x3c003c00 : 0x20002000);
}

BOTH uint32_t word_of(Type type, int warp, int lane, int number)
{
    return tame(type, hash(warp << 20 | number << 5 | lane));
}

BOTH int row_of(int lane, int place)
{
    return (lane * 5 + place * 3) % ROWS;
}

template <class T> BOTH void exchange(T &x, T &y)
{
    T old = x;
    x = y;
    y = old;
}

// ---- One lane, on the device ----

#define OUT2(x) "=r"(x[0]), "=r"(x[1])
#define OUT4(x) OUT2(x), "=r"(x[2]), "=r"(x[3])
#define IN2(x) "r"(x[0]), "r"(x[1])
#define IN4(x) IN2(x), "r"(x[2]), "r"(x[3])
#define MMA(shape, types)                                                                               \
    asm volatile("mma.sync.aligned." shape ".row.col." types " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, " \
                 "{%10,%11,%12,%13};"                                                                   \
                 : OUT4(d)                                                                              \
                 : IN4(a), IN2(b), IN4(c))
#define LDMATRIX(count, operands, ...)                                                                        \
    if (transposes)                                                                                           \
        asm volatile("ldmatrix.sync.aligned.m8n8." count ".trans.shared.b16 " operands : __VA_ARGS__ : "r"(   \
            address(place)) : "memory");                                                                      \
    else                                                                                                      \
        asm volatile("ldmatrix.sync.aligned.m8n8." count ".shared.b16 " operands : __VA_ARGS__ : "r"(address( \
            place)) : "memory")
#define WMMA_LOAD(kind)                                                                       \
    asm volatile("{ .reg .b32 copy<4>; wmma.load." kind ".m16n16k16.f16 "                     \
                 "{%0,%1,%2,%3,copy0,copy1,copy2,copy3}, [%4], 32; }"                         \
                 : OUT4(r)                                                                    \
                 : "l"(rows->at[place % 2 * 2])                                               \
                 : "memory")

template <Type type> struct Lane {
    using Register = uint32_t;
    int warp, lane, trips;
    Rows *rows;

    DEVICE void block_barrier() { __syncthreads(); }
    DEVICE void named_barrier() { asm volatile("bar.sync 1, %0;" ::"n"(32 * WARPS) : "memory"); }
    DEVICE bool is_chosen(int trip) { return (warp + trip) % 2; }
    DEVICE void start(Register &r, int number) { r = word_of(type, warp, lane, number); }
    DEVICE void mix(Register &r, Register x, Register y) { r = tame(type, x ^ y >> 3); }
    DEVICE void output(Register x) { digest = hash(digest ^ x); }
    DEVICE unsigned address(int place) { return __cvta_generic_to_shared(rows->at[row_of(lane, place)]); }

    DEVICE void fill(int number)
    {
        __syncwarp();
        for (int i = 0; i < ROWS * 4 / 32; i++)
            ((uint32_t *)rows)[i * 32 + lane] = word_of(type, warp, lane, 100 + 8 * number + i);
        __syncwarp();
    }

    DEVICE void load_matrices(bool transposes, int place, Register &x) { LDMATRIX("x1", "{%0}, [%1];", "=r"(x)); }

    DEVICE void load_matrices(bool transposes, int place, Register &x, Register &y)
    {
        LDMATRIX("x2", "{%0,%1}, [%2];", "=r"(x), "=r"(y));
    }

    DEVICE void load_matrices(bool transposes, int place, Register &x, Register &y, Register &z, Register &w)
    {
        LDMATRIX("x4", "{%0,%1,%2,%3}, [%4];", "=r"(x), "=r"(y), "=r"(z), "=r"(w));
    }

    DEVICE void load_fragment(bool by_column, int place, Register *r)
    {
        if (by_column)
            WMMA_LOAD("a.sync.aligned.col");
        else
            WMMA_LOAD("a.sync.aligned.row");
    }

    DEVICE void load_fragment(bool by_column, int place, Register *low, Register *high)
    {
        Register r[4];
        if (by_column)
            WMMA_LOAD("b.sync.aligned.col");
        else
            WMMA_LOAD("b.sync.aligned.row");
        low[0] = r[0], low[1] = r[1], high[0] = r[2], high[1] = r[3];
    }

    DEVICE void product(Register *d, const Register *a, const Register *b, const Register *c)
    {
        if (type == F16)
            MMA("m16n8k16", "f32.f16.f16.f32");
        if (type == BF16)
            MMA("m16n8k16", "f32.bf16.bf16.f32");
        if (type == TF32)
            MMA("m16n8k8", "f32.tf32.tf32.f32");
        if (type == S8)
            MMA("m16n8k32", "s32.s8.s8.s32");
        if (type == HALF_SUMS)
            asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1}, {%2,%3,%4,%5}, {%6,%7}, {%8,%9};"
                         : OUT2(d)
                         : IN4(a), IN2(b), IN2(c));
    }

    DEVICE void wide_product(Register *c, Register *d, const Register *a, const Register *x, const Register *y)
    {
        asm volatile("wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, "
                     "{%8,%9,%10,%11,%8,%9,%10,%11}, {%12,%13,%14,%15,%12,%13,%14,%15}, "
                     "{%16,%17,%18,%19,%20,%21,%22,%23};"
                     : OUT4(c), OUT4(d)
                     : IN4(a), IN2(x), IN2(y), IN4(c), IN4(d));
    }

    Register digest = 0;
};

// ---- A whole warp, on the host ----

#define EACH_LANE for (int lane = 0; lane < 32; lane++)

struct Lanes {
    uint32_t of[32];
};

struct Warp {
    using Register = Lanes;
    Type type;
    int warp, trips;
    Rows rows;
    Lanes digest;

    void block_barrier() {}
    void named_barrier() {}
    bool is_chosen(int trip) { return (warp + trip) % 2; }
    void start(Lanes &r, int number) { EACH_LANE r.of[lane] = word_of(type, warp, lane, number); }
    void mix(Lanes &r, Lanes x, Lanes y) { EACH_LANE r.of[lane] = tame(type, x.of[lane] ^ y.of[lane] >> 3); }
    void output(Lanes x) { EACH_LANE digest.of[lane] = hash(digest.of[lane] ^ x.of[lane]); }

    void fill(int number)
    {
        for (int i = 0; i < ROWS * 4; i++) {
            uint32_t word = word_of(type, warp, i % 32, 100 + 8 * number + i / 32);
            memcpy(&rows.at[i / 4][i % 4 * 2], &word, sizeof word);
        }
    }

    // A lane has two neighbours of a row of an 8 by 8 matrix.
    template <class Element> static Lanes deal(bool transposes, Element at)
    {
        Lanes r = {};
        for (int i = 0; i < 64; i++)
            r.of[i / 2] |= (uint32_t)(transposes ? at(i % 8, i / 8) : at(i / 8, i % 8)) << i % 2 * 16;
        return r;
    }

    template <class... Registers> void load_matrices(bool transposes, int place, Registers &...registers)
    {
        int first = 0;
        for (Lanes *r : {&registers...}) {
            *r = deal(transposes, [&](int row, int column) { return rows.at[row_of(first + row, place)][column]; });
            first += 8;
        }
    }

    // The rows of this 16 by 16 matrix are 32 halves apart. Its quarters go down, and then across.
    Lanes quarter(bool transposes, int place, int down, int across)
    {
        if (transposes)
            exchange(down, across);
        return deal(transposes,
                    [&](int row, int column) { return rows.at[place % 2 * 2 + 4 * (8 * down + row) + across][column]; });
    }

    void load_fragment(bool by_column, int place, Lanes *a)
    {
        for (int i = 0; i < 4; i++)
            a[i] = quarter(by_column, place, i % 2, i / 2);
    }

    void load_fragment(bool by_column, int place, Lanes *low, Lanes *high)
    {
        for (int i = 0; i < 4; i++)
            (i < 2 ? low : high)[i % 2] = quarter(!by_column, place, i / 2, i % 2);
    }

    static float as_float(uint32_t bits)
    {
        float x;
        memcpy(&x, &bits, sizeof x);
        return x;
    }

    static float from_half(uint32_t bits) { return __half2float(__ushort_as_half(bits & 0xffff)); }

    int per_register() { return type == TF32 ? 1 : type == S8 ? 4 : 2; }

    // Element k of a row of A, or of a column of B, in the register that has it.
    float factor(const Lanes &r, int outer, int k)
    {
        int per = per_register();
        uint32_t bits = r.of[outer % 8 * 4 + k / per % 4] >> k % per * 32 / per;
        return type == S8     ? (int8_t)bits
               : type == TF32 ? as_float(bits & ~0x1fffu)
               : type == BF16 ? as_float(bits << 16)
                              : from_half(bits);
    }

    uint32_t sum_of(const Lanes *a, const Lanes *b, int row, int column, uint32_t start)
    {
        int half_depth = 4 * per_register();
        float sum = type == S8 ? 0 : type == HALF_SUMS ? from_half(start) : as_float(start);
        for (int k = 0; k < 2 * half_depth; k++)
            sum = fmaf(factor(a[k / half_depth * 2 + row / 8], row, k), factor(b[k / half_depth], column, k), sum);
        if (type == S8)
            return start + (int)sum;
        if (type == HALF_SUMS)
            return __half_as_ushort(__float2half(sum));
        memcpy(&start, &sum, sizeof sum);
        return start;
    }

    void product(Lanes *d, const Lanes *a, const Lanes *b, const Lanes *c)
    {
        Lanes result[4] = {};
        int per = type == HALF_SUMS ? 2 : 1;
        for (int i = 0; i < 4; i++) {
            int shift = i % per * 16;
            EACH_LANE result[i / per].of[lane] |=
                sum_of(a, b, i / 2 * 8 + lane / 4, lane % 4 * 2 + i % 2, c[i / per].of[lane] >> shift) << shift;
        }
        memcpy(d, result, 4 / per * sizeof *d);
    }

    void wide_product(Lanes *c, Lanes *d, const Lanes *a, const Lanes *x, const Lanes *y)
    {
        product(c, a, x, c);
        product(d, a, y, d);
    }
};

// ---- Kernels ----

template <class Kernel, Type type> __global__ void run(uint32_t (*out)[OUTPUTS][32], int trips)
{
    __shared__ Rows rows[WARPS];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    Lane<type> w = {warp, lane, trips, &rows[warp]};
    uint32_t results[OUTPUTS];
    Kernel::on_device(w, results);
#pragma unroll
    for (int i = 0; i < OUTPUTS; i++)
        out[warp][i][lane] = results[i];
}

template <class Kernel, Type type> int compare(int seed)
{
    uint32_t(*out)[OUTPUTS][32];
    cudaMallocManaged(&out, WARPS * sizeof *out);
    run<Kernel, type><<<1, 32 * WARPS>>>(out, TRIPS);
    bool agree = cudaDeviceSynchronize() == cudaSuccess;
    for (int warp = 0; agree && warp < WARPS; warp++) {
        Warp w = {type, warp, TRIPS};
        Lanes results[OUTPUTS];
        Kernel::on_host(w, results);
        agree = memcmp(results, out[warp], sizeof results) == 0;
    }
    return printf("kernel %d: %s\n", seed, agree ? "ok" : "differs");
}

#define UNROLL _Pragma("unroll")
#define BODY(...)                                        \
    typename W::Register a[2][4], b[4][2], c[4][4];      \
    int trip = 0;                                        \
    w.fill(0);                                           \
    UNROLL for (int i = 0; i < 8; i++)                   \
    {                                                    \
        w.start(a[i / 4][i % 4], i);                     \
        w.start(b[i / 2][i % 2], 8 + i);                 \
        w.start(c[i / 4][i % 4], 16 + i);                \
        w.start(c[2 + i / 4][i % 4], 24 + i);            \
    }                                                    \
    __VA_ARGS__;                                         \
    UNROLL for (int i = 0; i < 16; i++) results[i] = c[i / 4][i % 4]; \
    results[16] = w.digest

#define KERNEL(seed, type, ...)                                                                               \
    struct Kernel##seed {                                                                                     \
        template <class W> DEVICE static void on_device(W &w, uint32_t *results) { BODY(__VA_ARGS__); }       \
        template <class W> static void on_host(W &w, Lanes *results) { BODY(__VA_ARGS__); }                   \
    };

#include "kernels.inc"

int main()
{
#undef KERNEL
#define KERNEL(seed, type, ...) compare<Kernel##seed, type>(seed);
#include "kernels.inc"
}
