// Kernels whose PTX tuning.sh inspects. Run, it checks the copies and fills against the host's.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <mma.h>

#define KERNEL extern "C" __global__ void

KERNEL sparse_row(const int *starts, const float *values, float *sums)
{
    float sum = 0;
    for (int i = starts[threadIdx.x]; i < starts[threadIdx.x + 1]; i++)
        sum += values[i];
    sums[threadIdx.x] = sum;
}

KERNEL fragments(const half *in, float *out, int row)
{
    using namespace nvcuda::wmma;
    __shared__ half tile[32][24];
    *(uint4 *)&tile[threadIdx.x][row] = ((const uint4 *)in)[threadIdx.x];
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment(c, 0);
    load_matrix_sync(a, tile[row], 24);
    load_matrix_sync(b, in, 16);
    mma_sync(c, a, b, c);
    store_matrix_sync(out, c, 16, mem_row_major);
}

KERNEL reference_cast(float *out, const float *in, int at)
{
    reinterpret_cast<float4 &>(out[at]) = reinterpret_cast<const float4 &>(in[at]);
}

KERNEL exp_once(double *x)
{
    x[1] = exp(x[0]);
}

KERNEL exp_twice(double *x)
{
    double t = x[0];
    x[1] = exp(t);
    if (t > x[2])
        x[3] = exp(t);
}

extern "C" __device__ __noinline__ int depth(const int *parents, int node)
{
    return node ? 2 * depth(parents, parents[node]) + depth(parents, node / 2) : 1;
}

KERNEL recursive(const int *parents, int *out)
{
    out[threadIdx.x] = depth(parents, threadIdx.x);
}

KERNEL walk(const int *nodes, int *out)
{
    int at = threadIdx.x, sum = 0;
    while (true) {
        int node = nodes[at];
        if (node & 1) {
            int left = nodes[node], right = nodes[node + 1];
            assert(left != right);
            at = max(left, right);
            if (at > 0)
                continue;
        }
        sum += out[node];
        if (!node)
            break;
        at = nodes[at + 1];
    }
    out[threadIdx.x] = sum;
}

constexpr int ITEMS = 40;

KERNEL two_phases(const unsigned *in, unsigned *out, int bit)
{
    __shared__ unsigned bins[256];
    unsigned keys[ITEMS];
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        atomicAdd(&bins[(keys[i] = in[threadIdx.x + 256 * i]) >> bit & 255], 1);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        out[bins[keys[i] >> bit & 255]] = keys[i];
}

KERNEL joined(int *out, int count)
{
    __shared__ int tile[2048];
    int at = threadIdx.x;
    if (count >= 2048) {
        for (int i = 0; i < 4; i++, __syncwarp())
            out[at + 384 * i] = tile[at + 384 * i];
    } else {
        for (int i = 0; i < 4; i++, __syncwarp())
            if (at + 384 * i < count)
                atomicAdd(out, tile[at + 384 * i]);
    }
    for (int i = 0; i < 4; i++)
        tile[at + 384 * i] += count;
}

KERNEL few_trips(const int *keys, int *out, int count)
{
    for (int i = 0; i < (count & 3); i++) {
        if (keys[i] != out[i])
            return;
    }
    out[4] = 1;
}

KERNEL packed_sum(half2 *io, int count)
{
    half2 sum = io[0];
#pragma unroll 1
    for (int i = 1; i < count; i++)
        sum = __hfma2(sum, sum, io[i]);
    io[0] = sum;
}

struct alignas(16) Record {
    int words[68];
};

__host__ __device__ inline void shuffle_records(Record *records, int bytes)
{
    int counts[45] = {};
    counts[bytes % 45] = bytes;
    records[1] = records[0];
    memcpy(records[2].words, records[0].words, bytes);
    memset(records[3].words, 0xa5, bytes);
    records[0].words[0] = counts[records[1].words[1] % 45] + counts[records[1].words[2] % 45];
}

KERNEL long_copies(Record *records)
{
    shuffle_records(records + 4 * threadIdx.x, threadIdx.x);
}

KERNEL cleared_array(int *io)
{
    int counts[45] = {};
    counts[io[0]] = 1;
    io[1] = counts[io[2]];
}

int main()
{
    constexpr int THREADS = 200, RECORDS = 4 * THREADS;
    static Record want[RECORDS];
    for (int i = 0; i < RECORDS * 68; i++)
        want[i / 68].words[i % 68] = i * 7919 % 1000003;
    Record *got;
    cudaMallocManaged(&got, sizeof want);
    memcpy(got, want, sizeof want);
    long_copies<<<1, THREADS>>>(got);
    for (int i = 0; i < THREADS; i++)
        shuffle_records(want + 4 * i, i);
    cudaDeviceSynchronize();
    puts(memcmp(got, want, sizeof want) ? "differs" : "same");
}
