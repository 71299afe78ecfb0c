// Give each row a warp, not a thread.
#include "lesson.h"

__global__ void thread_per_row(const float *a, const float *x, float *y, int n) {
    int row = THREAD;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * x[k];
    y[row] = sum;
}

__global__ void warp_per_row(const float *a, const float *x, float *y, int n) {
    int row = THREAD / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = lane; k < n; k += 32) sum += a[row * n + k] * x[k];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (lane == 0) y[row] = sum;
}

int main() {
    int n = 4096;
    float *a = random_floats(n * n), *x = random_floats(n), *y = random_floats(n);
    SHOW(thread_per_row, n / 128, 128, a, x, y, n);
    SHOW(warp_per_row, n / 8, 256, a, x, y, n);
}
