// Neighbouring threads should use neighbouring words.
#include "lesson.h"

constexpr int N = 16 << 20;

// Every element is scaled once, whatever the stride.
template <int STRIDE> __global__ void scale(const float *in, float *out) {
    int i = THREAD % (N / STRIDE) * STRIDE + THREAD / (N / STRIDE);
    out[i] = 2 * in[i];
}

int main() {
    float *in = random_floats(N), *out = random_floats(N);
    SHOW(scale<32>, N / 256, 256, in, out);
    SHOW(scale<4>, N / 256, 256, in, out);
    SHOW(scale<1>, N / 256, 256, in, out);
}
