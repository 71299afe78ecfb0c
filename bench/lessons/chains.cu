// With few warps, independent chains hide the latency of arithmetic.
#include "lesson.h"

template <int CHAINS> __global__ void horner(float *data, int terms) {
    float x = data[THREAD], sum[CHAINS], total = 0;
    for (int c = 0; c < CHAINS; c++) sum[c] = c;
    for (int i = 0; i < terms; i += 8 * CHAINS)
        for (int j = 0; j < 8 * CHAINS; j++) sum[j % CHAINS] = sum[j % CHAINS] * x + 0.5f;
    for (int c = 0; c < CHAINS; c++) total += sum[c];
    data[THREAD] = 1 / (1 + total);
}

int main() {
    float *data = random_floats(64 * 128);
    SHOW(horner<1>, 64, 128, data, 48000);
    SHOW(horner<4>, 64, 128, data, 48000);
}
