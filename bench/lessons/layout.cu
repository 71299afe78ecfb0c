// Keep each field in an array of its own.
#include "lesson.h"

constexpr int N = 6 << 20;

struct Particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void structures(Particle *p, float dt) { p[THREAD].x += p[THREAD].vx * dt; }

__global__ void arrays(float *x, const float *vx, float dt) { x[THREAD] += vx[THREAD] * dt; }

int main() {
    float *data = random_floats(8 * N);
    SHOW(structures, N / 256, 256, (Particle *)data, 0.5f);
    SHOW(arrays, N / 256, 256, data, data + N, 0.5f);
}
