// Float atomics in each of their forms: the GPU's flushing and NaNs, and many blocks on few words.
#include <cmath>
#include <cstdio>
#include <cstring>

constexpr int EDGES = 16, WORDS = EDGES * EDGES, ROUNDS = 2000;
constexpr unsigned edges[EDGES] = {0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x80800001,
                                   0x00c00000, 0x0c000000, 0x8c000001, 0x0e000000, 0x3f800000, 0xbf800000,
                                   0x7f7fffff, 0x7f800000, 0xff800000, 0xffc00001};

// A step of 1 with no offset is packed; the others are not.
template <int STEP, int OFFSET> __global__ void add_once(float *words, const float *terms)
{
    atomicAdd(&words[threadIdx.x * STEP + OFFSET], terms[threadIdx.x]);
}

// Each word gets 4 from each block, by four different ways.
__global__ void contend(float *words, const int *identity)
{
    float *own = &words[threadIdx.x];
    atomicAdd(own, 1.0f);
    atomicAdd(&words[identity[threadIdx.x]], 1.0f);
    for (int i = 0; i < 4; i++)
        atomicAdd(&words[threadIdx.x / 4 * 4 + i], 0.25f);
    int seen = *(volatile int *)own, expected;
    do {
        expected = seen;
        seen = atomicCAS((int *)own, expected, __float_as_int(__int_as_float(expected) + 1));
    } while (seen != expected);
}

// The rows straddle the stretches that have a lock each, and their last vectors are not full.
__global__ void add_rows(float *words, int width)
{
    for (int column = threadIdx.x; column < width; column += blockDim.x)
        atomicAdd(&words[blockIdx.x % 2 * width + column], 1.0f);
}

// It takes no locks, and runs beside the kernel above.
__global__ void add_scattered(float *words, int count)
{
    atomicAdd(&words[(blockIdx.x * blockDim.x + threadIdx.x) * 7 % count], 1.0f);
}

// The slots are locks, so threads of one warp must take turns.
__global__ void borrow(int *slots, int *visits)
{
    int at = threadIdx.x % 4;
    while (atomicCAS(&slots[at], 0, 1) != 0)
        at = (at + 1) % 4;
    atomicAdd(visits, 1);
    atomicExch(&slots[at], 0);
}

static float flushed(float x)
{
    return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x;
}

template <int STEP, int OFFSET> static void try_edges(float *words, float *terms)
{
    float before[WORDS];
    for (int i = 0; i < WORDS; i++) {
        memcpy(&before[i], &edges[i / EDGES], sizeof(float));
        memcpy(&terms[i], &edges[i % EDGES], sizeof(float));
        words[i * STEP + OFFSET] = before[i];
    }
    add_once<STEP, OFFSET><<<1, WORDS>>>(words, terms);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < WORDS; i++) {
        float sum = flushed(flushed(before[i]) + flushed(terms[i]));
        unsigned want = 0x7fffffff;
        if (sum == sum)
            memcpy(&want, &sum, sizeof sum);
        wrong += memcmp(&words[i * STEP + OFFSET], &want, sizeof want) != 0;
    }
    printf("step %d, offset %d: %d wrong\n", STEP, OFFSET, wrong);
}

int main()
{
    float *words, *terms;
    int *numbers;
    cudaMallocManaged(&words, 3 * WORDS * sizeof *words);
    cudaMallocManaged(&terms, WORDS * sizeof *terms);
    cudaMallocManaged(&numbers, WORDS * sizeof *numbers);
    try_edges<1, 0>(words, terms);
    try_edges<1, 1>(words, terms);
    try_edges<3, 0>(words, terms);

    for (int i = 0; i < WORDS; i++)
        words[i] = 0, numbers[i] = i;
    contend<<<ROUNDS, WORDS>>>(words, numbers);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < WORDS; i++)
        wrong += words[i] != 4 * ROUNDS;
    printf("contended: %d wrong\n", wrong);

    constexpr int WIDTH = 375;
    cudaStream_t streams[2];
    memset(words, 0, 3 * WORDS * sizeof *words);
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (int round = 0; round < 10; round++) {
        add_rows<<<ROUNDS, 64, 0, streams[0]>>>(words, WIDTH);
        add_scattered<<<2 * WIDTH, 64, 0, streams[1]>>>(words, 2 * WIDTH);
    }
    cudaDeviceSynchronize();
    wrong = 0;
    for (int i = 0; i < 3 * WORDS; i++)
        wrong += words[i] != (i < 2 * WIDTH ? 10 * (ROUNDS / 2 + 64) : 0);
    printf("beside another kernel: %d wrong\n", wrong);

    memset(numbers, 0, WORDS * sizeof *numbers);
    borrow<<<2, 64>>>(numbers, numbers + 4);
    cudaDeviceSynchronize();
    printf("borrowed: %d\n", numbers[4]);
}
