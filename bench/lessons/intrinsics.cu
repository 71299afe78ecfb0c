// The special function unit is faster than the exact functions.
#include "lesson.h"

constexpr int N = 1 << 20;

__global__ void exact(const float *in, float *out, int terms) {
    float x = in[THREAD], sum = 0;
    for (int k = 1; k <= terms; k++) sum += sinf(k * x) * expf(-x * k) / (x + k);
    out[THREAD] = sum;
}

__global__ void approximate(const float *in, float *out, int terms) {
    float x = in[THREAD], sum = 0;
    for (int k = 1; k <= terms; k++) sum += __fdividef(__sinf(k * x) * __expf(-x * k), x + k);
    out[THREAD] = sum;
}

int main() {
    float *in = random_floats(N), *out = random_floats(N);
    SHOW(exact, N / 256, 256, in, out, 32);
    SHOW(approximate, N / 256, 256, in, out, 32);
}
