// Microbenchmarks for the profiler's model of a GPU. Each prints rows of "name,value,unit".
//     nvcc -O3 -arch=native calibrate.cu && ./a.out > CARD/calibration.csv
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define REPORT(value, unit, ...) (printf(__VA_ARGS__), printf(",%.5g,%s\n", double(value), unit))

static int sms;
static double cycles_per_us;
static char *memory; // 1 GiB of zeros

// The median time between events, in microseconds. The events and the work are queued while the
// stream is busy, so the host's part is left out.
__global__ void hold(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
}

template <typename Work> static double device_us(Work work) {
    static cudaEvent_t start, stop;
    if (!start) cudaEventCreate(&start), cudaEventCreate(&stop);
    float ms[4];
    for (float &time : ms) {
        hold<<<1, 1>>>(100000);
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        cudaEventSynchronize(stop);
        cudaEventElapsedTime(&time, start, stop);
    }
    if (cudaError_t error = cudaGetLastError()) fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::sort(ms + 1, ms + 4);
    return ms[2] * 1e3;
}

template <typename Work> static double host_us(int times, Work work) {
    work();
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < times; i++) work();
    std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    cudaDeviceSynchronize();
    return taken.count() / times;
}

// The cycles that one more trip of a kernel's loop takes: fixed costs cancel.
template <typename Launch> static double trip_cycles(int trips, Launch launch) {
    double once = device_us([&] { launch(trips); }), twice = device_us([&] { launch(2 * trips); });
    return (twice - once) * cycles_per_us / trips;
}

__device__ unsigned scramble(unsigned x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return x ^ x >> 13;
}

#include "calibrate_cores.h"
#include "calibrate_launches.h"
#include "calibrate_memory.h"

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaMalloc(&memory, 1 << 30);
    cudaMemset(memory, 0, 1 << 30);
    cycles_per_us = 1e8 / device_us([] { hold<<<1, 1>>>(100000000); });
    REPORT(cycles_per_us, "MHz", "clock");
    measure_launches();
    measure_copies();
    measure_instructions();
    measure_barriers();
    measure_shared_memory();
    measure_l1();
    measure_latency();
    measure_bandwidth();
    measure_atomics();
}
