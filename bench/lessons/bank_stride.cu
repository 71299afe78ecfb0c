// Interleave the threads' scratch arrays in shared memory.
#include "lesson.h"

constexpr int N = 1 << 18;

template <bool INTERLEAVED> __global__ void smooth(float *data, int sweeps, int length) {
    __shared__ float scratch[128 * 16];
    float *own = scratch + threadIdx.x * (INTERLEAVED ? 1 : 16);
    int step = INTERLEAVED ? 128 : 1;
    for (int i = 0; i < length; i++) own[i * step] = data[THREAD] + i;
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (int i = 1; i < length; i++) own[i * step] = (own[i * step] + own[(i - 1) * step]) / 2;
    data[THREAD] = own[(length - 1) * step];
}

int main() {
    float *data = random_floats(N);
    SHOW(smooth<false>, N / 128, 128, data, 20, 16);
    SHOW(smooth<true>, N / 128, 128, data, 20, 16);
}
