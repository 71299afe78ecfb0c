// Keep a filter in constant memory, and its input in shared memory.
#include "lesson.h"

constexpr int N = 4 << 20, TAPS = 48;

__constant__ float weights[TAPS];

__global__ void from_global(const float *in, const float *taps, float *out) {
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += in[THREAD + k] * taps[k];
    out[THREAD] = sum;
}

__global__ void staged(const float *in, float *out) {
    __shared__ float window[256 + TAPS];
    window[threadIdx.x] = in[THREAD];
    if (threadIdx.x < TAPS) window[256 + threadIdx.x] = in[THREAD + 256];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < TAPS; k++) sum += window[threadIdx.x + k] * weights[k];
    out[THREAD] = sum;
}

int main() {
    float *in = random_floats(N + TAPS), *taps = random_floats(TAPS), *out = random_floats(N);
    cudaMemcpyToSymbol(weights, taps, sizeof weights, 0, cudaMemcpyDeviceToDevice);
    SHOW(from_global, N / 256, 256, in, taps, out);
    SHOW(staged, N / 256, 256, in, out);
}
