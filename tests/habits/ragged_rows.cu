// Loops over a thread's own range, which may be empty or reversed, against the host's.
#include <cstdio>

constexpr int THREADS = 256, VALUES = 64;

template <class Index> __host__ __device__ int sums(const int *bounds, const int *values, int thread)
{
    int sum = 0;
    for (Index i = bounds[thread]; i < (Index)bounds[thread + 1]; i++)
        sum += values[values[i]];
    Index i = bounds[thread];
    do
        sum += 3 * values[values[i]];
    while (++i < (Index)bounds[thread + 1]);
    return sum + i;
}

template <class Index> __global__ void kernel(const int *bounds, const int *values, int *results)
{
    results[threadIdx.x] = sums<Index>(bounds, values, threadIdx.x);
}

template <class Index> int count_wrong(const int *bounds, const int *values, int *results)
{
    kernel<Index><<<1, THREADS>>>(bounds, values, results);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int thread = 0; thread < THREADS; thread++)
        wrong += results[thread] != sums<Index>(bounds, values, thread);
    return wrong;
}

int main()
{
    int *bounds, *values, *results;
    cudaMallocManaged(&bounds, (THREADS + 1) * sizeof(int));
    cudaMallocManaged(&values, VALUES * sizeof(int));
    cudaMallocManaged(&results, THREADS * sizeof(int));
    for (int i = 0; i <= THREADS; i++)
        bounds[i] = i * i / 3 % VALUES;
    for (int i = 0; i < VALUES; i++)
        values[i] = i * 37 % VALUES;
    printf("%d wrong\n", count_wrong<int>(bounds, values, results));
    printf("%d wrong\n", count_wrong<unsigned>(bounds, values, results));
}
