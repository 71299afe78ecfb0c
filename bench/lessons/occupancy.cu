// Shared memory that a block does not need keeps other blocks out.
#include "lesson.h"

constexpr int N = 12 << 20;

template <int WORDS> __global__ void reverse(const float *in, float *out) {
    __shared__ float stage[WORDS];
    stage[threadIdx.x] = in[THREAD];
    __syncthreads();
    out[THREAD] = stage[blockDim.x - 1 - threadIdx.x];
}

int main() {
    float *in = random_floats(N), *out = random_floats(N);
    SHOW(reverse<12000>, N / 128, 128, in, out);
    SHOW(reverse<128>, N / 128, 128, in, out);
}
