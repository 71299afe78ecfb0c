// Sum in a register, and store once.
#include "lesson.h"

__global__ void in_memory(const float *a, float *sums, int rows, int cols) {
    sums[THREAD] = 0;
    for (int row = 0; row < rows; row++) sums[THREAD] += a[row * cols + THREAD];
}

__global__ void in_register(const float *a, float *sums, int rows, int cols) {
    float sum = 0;
    for (int row = 0; row < rows; row++) sum += a[row * cols + THREAD];
    sums[THREAD] = sum;
}

int main() {
    int rows = 1000, cols = 16384;
    float *a = random_floats(rows * cols), *sums = random_floats(cols);
    SHOW(in_memory, cols / 128, 128, a, sums, rows, cols);
    SHOW(in_register, cols / 128, 128, a, sums, rows, cols);
}
