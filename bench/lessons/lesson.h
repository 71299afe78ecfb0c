// Support for the lessons. Each is a few kernels that do one job, from the naive way to the
// textbook's. A lesson prints the time of each, as a tutorial does.
#pragma once

#include <cstdio>
#include <cstdlib>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__device__ inline unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

template <typename T> __global__ void prepare(T *data, int n, unsigned limit, float unit) {
    int i = THREAD;
    if (i < n) data[i] = unit == 1 ? T(scramble(i) % limit) : T(scramble(i) % limit * unit);
}

// A device array of random multiples of `unit`, below limit * unit.
template <typename T> T *random_array(int n, unsigned limit = 1024, float unit = 1) {
    T *data;
    cudaMalloc(&data, n * sizeof(T));
    prepare<<<(n + 255) / 256, 256>>>(data, n, limit, unit);
    return data;
}

inline float *random_floats(int n) { return random_array<float>(n, 1024, 1.0f / 1024); }

// Times the second of two launches, so the L2 cache holds what the first left there.
template <typename Launch> void show(const char *name, Launch launch) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    launch();
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    float ms = 0;
    if (cudaEventSynchronize(stop) || cudaEventElapsedTime(&ms, start, stop) || cudaGetLastError()) {
        fprintf(stderr, "%s failed\n", name);
        exit(1);
    }
    printf("%s %.1f us\n", name, ms * 1000);
}

#define SHOW(kernel, grid, block, ...) show(#kernel, [&] { kernel<<<grid, block>>>(__VA_ARGS__); })
