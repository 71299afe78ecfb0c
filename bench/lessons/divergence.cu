// Let whole warps take each side of a branch.
#include "lesson.h"

constexpr int N = 1 << 20;

template <int TOGETHER> __global__ void iterate(float *data, int rounds) {
    float x = data[THREAD];
    switch (threadIdx.x / TOGETHER % 4) {
    case 0: for (int i = 0; i < rounds; i++) x = x * 0.99f + 0.01f; break;
    case 1: for (int i = 0; i < rounds; i++) x = x * x * 0.5f + 0.25f; break;
    case 2: for (int i = 0; i < rounds; i++) x = 3.5f * x * (1 - x); break;
    default: for (int i = 0; i < rounds; i++) x = fmaxf(x * 0.9f, 0.1f);
    }
    data[THREAD] = x;
}

int main() {
    float *data = random_floats(N);
    SHOW(iterate<1>, N / 256, 256, data, 320);
    SHOW(iterate<32>, N / 256, 256, data, 320);
}
