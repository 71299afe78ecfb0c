// Products whose sums are reordered, looked up or memoised give the bits of plain loops on the host.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <cuda_fp16.h>
#include <initializer_list>

constexpr int THREADS = 96, DEPTH = 8, TRIPS = 3, SIDE = 4, BLOCKS = 5;

__host__ __device__ unsigned hash(unsigned x)
{
    x = (x + 1) * 0x9e3779b9u;
    return (x ^ x >> 15) * 0x85ebca6bu;
}

struct Floats {
    using Sum = float;
    __host__ __device__ static float term(unsigned i) { return (int)hash(i) * 0x1p-31f; }
    __host__ __device__ static float add(float x, float y, float sum) { return fmaf(x, y, sum); }
};

struct Bytes {
    using Sum = int;
    __host__ __device__ static int term(unsigned i) { return hash(i) | (i % 5 ? 0 : 0x80808080); }
    __host__ __device__ static int add(int x, int y, int sum)
    {
#ifdef __CUDA_ARCH__
        return __dp4a(x, y, sum);
#else
        for (int shift = 0; shift < 32; shift += 8)
            sum += (signed char)(x >> shift) * (signed char)(y >> shift);
        return sum;
#endif
    }
};

// Each thread keeps a patch of sums across a loop with barriers.
template <class Kind> __global__ void patches(typename Kind::Sum (*out)[SIDE][SIDE], int trips)
{
    __shared__ __align__(16) typename Kind::Sum tile[DEPTH][THREADS];
    typename Kind::Sum sums[SIDE][SIDE] = {};
    int t = threadIdx.x;
    for (int trip = 0; trip < trips; trip++) {
        for (int k = 0; k < DEPTH; k++)
            tile[k][t] = Kind::term((trip * DEPTH + k) * THREADS + t);
        __syncthreads();
#pragma unroll 1
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < SIDE; i++)
                for (int j = 0; j < SIDE; j++)
                    sums[i][j] = Kind::add(tile[k][t / 16 * SIDE + i], tile[k][t % 16 * SIDE + j], sums[i][j]);
        __syncthreads();
    }
    memcpy(out[t], sums, sizeof sums);
}

template <class Kind> int wrong_patches()
{
    typename Kind::Sum(*out)[SIDE][SIDE];
    cudaMallocManaged(&out, THREADS * sizeof *out);
    patches<Kind><<<1, THREADS>>>(out, TRIPS);
    int wrong = cudaDeviceSynchronize();
    for (int at = 0; at < THREADS * SIDE * SIDE; at++) {
        int t = at / SIDE / SIDE, i = at / SIDE % SIDE, j = at % SIDE;
        typename Kind::Sum sum = 0;
        for (int first = 0; first < TRIPS * DEPTH * THREADS; first += THREADS)
            sum = Kind::add(Kind::term(first + t / 16 * SIDE + i), Kind::term(first + t % 16 * SIDE + j), sum);
        wrong += sum != out[t][i][j];
    }
    return wrong;
}

// One lane's part of a row of 4-bit weights times a vector of halves.
__host__ __device__ float weigh(const uint4 *vector, int length, int row, int lane, float scale)
{
    float sum = 0;
    for (int at = 2 * lane; at < length; at += 64) {
        uint4 raw = vector[at];
        __half x[8];
        memcpy(x, &raw, sizeof x);
        unsigned word = hash(row * length + at);
        for (int i = 0; i < 8; i++)
            sum = fmaf(((int)(word >> 4 * i & (i % 3 ? 15 : 7)) - 8) * scale, __half2float(x[i]), sum);
    }
    return sum;
}

__global__ void rows(const uint4 *vector, int trips, float scale, float *out)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    out[t] = weigh(vector, 64 * trips, t / 32, threadIdx.x % 32, scale);
}

// The vector changes between launches, and the longer one does not fit in the memo.
int wrong_rows()
{
    constexpr int LONGEST = 100;
    __half *vector;
    float *out;
    cudaMallocManaged(&vector, 64 * LONGEST * sizeof(uint4));
    cudaMallocManaged(&out, BLOCKS * THREADS * sizeof *out);
    int wrong = 0, seed = 0;
    for (int trips : {3, 3, LONGEST}) {
        for (int i = 0; i < 64 * trips * 8; i++)
            vector[i] = __float2half(Floats::term(seed++));
        rows<<<BLOCKS, THREADS>>>((uint4 *)vector, trips, 0.3f, out);
        wrong += cudaDeviceSynchronize();
        for (int t = 0; t < BLOCKS * THREADS; t++)
            wrong += out[t] != weigh((uint4 *)vector, 64 * trips, t / 32, t % 32, 0.3f);
    }
    return wrong;
}

int main()
{
    printf("float patches: %d wrong\n", wrong_patches<Floats>());
    printf("byte patches: %d wrong\n", wrong_patches<Bytes>());
    printf("rows: %d wrong\n", wrong_rows());
}
