// Add a warp's products together before the atomic.
#include "lesson.h"

constexpr int N = 2 << 20;

__global__ void atomic_per_thread(const float *a, const float *b, float *sum) {
    atomicAdd(sum, a[THREAD] * b[THREAD]);
}

__global__ void atomic_per_warp(const float *a, const float *b, float *sum) {
    float part = a[THREAD] * b[THREAD];
    for (int step = 16; step; step /= 2) part += __shfl_down_sync(~0u, part, step);
    if (threadIdx.x % 32 == 0) atomicAdd(sum, part);
}

int main() {
    float *a = random_floats(N), *b = random_floats(N), *sum = random_floats(1);
    SHOW(atomic_per_thread, N / 256, 256, a, b, sum);
    SHOW(atomic_per_warp, N / 256, 256, a, b, sum);
}
