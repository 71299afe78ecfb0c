// Small blocks leave a multiprocessor waiting for the next one.
#include "lesson.h"

constexpr int N = 8 << 20;

template <int BLOCK> __global__ void add(const float *a, const float *b, float *c) {
    int i = blockIdx.x * BLOCK + threadIdx.x;
    c[i] = a[i] + b[i];
}

int main() {
    float *a = random_floats(N), *b = random_floats(N), *c = random_floats(N);
    SHOW(add<32>, N / 32, 32, a, b, c);
    SHOW(add<64>, N / 64, 64, a, b, c);
    SHOW(add<512>, N / 512, 512, a, b, c);
}
