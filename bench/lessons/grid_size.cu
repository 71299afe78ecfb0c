// Launch enough blocks to fill the card.
#include "lesson.h"

template <int BLOCKS> __global__ void axpy(float *y, const float *x, int n) {
    for (int i = THREAD; i < n; i += BLOCKS * blockDim.x) y[i] += 0.5f * x[i];
}

int main() {
    int n = 10 << 20;
    float *x = random_floats(n), *y = random_floats(n);
    SHOW(axpy<1>, 1, 256, y, x, n);
    SHOW(axpy<64>, 64, 256, y, x, n);
    SHOW(axpy<4096>, 4096, 256, y, x, n);
}
