// Let threadIdx.x follow the axis that is contiguous in memory.
#include "lesson.h"

template <bool ALONG_X> __global__ void step(const float *in, float *out, int n) {
    int fast = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y, slow = blockIdx.z;
    int x = ALONG_X ? fast : slow, z = ALONG_X ? slow : fast;
    if (min(x, min(y, z)) == 0 || max(x, max(y, z)) == n - 1) return;
    int i = (z * n + y) * n + x;
    out[i] = 0.4f * in[i] + 0.1f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] +
                                    in[i - n * n] + in[i + n * n]);
}

int main() {
    int n = 192;
    float *in = random_floats(n * n * n), *out = random_floats(n * n * n);
    SHOW(step<false>, dim3(n / 32, n / 8, n), dim3(32, 8), in, out, n);
    SHOW(step<true>, dim3(n / 32, n / 8, n), dim3(32, 8), in, out, n);
}
