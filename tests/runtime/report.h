// What the runtime's tests share. Their expected output was recorded from nvcc 13.0's build on an
// H100 or an H200.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

// Prints a call with its result, and forgets the error.
#define SHOW(...) \
    (printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), (void)cudaGetLastError())
#define VALUE(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))

#define MUST(...) must((__VA_ARGS__), __LINE__)
inline void must(cudaError_t status, int line)
{
    if (status != cudaSuccess) {
        printf("line %d: %s\n", line, cudaGetErrorName(status));
        exit(1);
    }
}

template <class T> T *device_zeros(size_t count)
{
    T *device;
    MUST(cudaMalloc(&device, count * sizeof(T)));
    MUST(cudaMemset(device, 0, count * sizeof(T)));
    MUST(cudaDeviceSynchronize());
    return device;
}

template <class T> std::vector<T> to_host(const T *device, size_t count)
{
    std::vector<T> host(count);
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDefault));
    return host;
}

inline void print_ints(const char *label, const int *device, size_t count)
{
    printf("%s:", label);
    for (int value : to_host(device, count))
        printf(" %d", value);
    printf("\n");
}
