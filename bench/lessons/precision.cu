// Use floats where doubles are not needed.
#include "lesson.h"

constexpr int N = 1 << 20;

template <typename T> __global__ void orbit(float *data, int steps) {
    T x = 1 + data[THREAD], y = 0, vx = 0, vy = 1, dt = T(0.01);
    for (int i = 0; i < steps; i++) {
        T r = sqrt(x * x + y * y), pull = dt / (r * r * r);
        vx -= x * pull, vy -= y * pull;
        x += vx * dt, y += vy * dt;
    }
    data[THREAD] = fabs(x) / 4;
}

int main() {
    float *data = random_floats(N);
    SHOW(orbit<double>, N / 256, 256, data, 24);
    SHOW(orbit<float>, N / 256, 256, data, 24);
}
