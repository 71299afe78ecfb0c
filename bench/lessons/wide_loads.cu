// Move more bytes with each instruction.
#include "lesson.h"

constexpr int BYTES = 40 << 20;

__global__ void bytes(const unsigned char *in, unsigned char *out) { out[THREAD] = ~in[THREAD]; }

__global__ void words(const unsigned *in, unsigned *out) { out[THREAD] = ~in[THREAD]; }

__global__ void vectors(const uint4 *in, uint4 *out) {
    uint4 v = in[THREAD];
    out[THREAD] = make_uint4(~v.x, ~v.y, ~v.z, ~v.w);
}

int main() {
    float *in = random_floats(BYTES / 4), *out = random_floats(BYTES / 4);
    SHOW(bytes, BYTES / 256, 256, (unsigned char *)in, (unsigned char *)out);
    SHOW(words, BYTES / 1024, 256, (unsigned *)in, (unsigned *)out);
    SHOW(vectors, BYTES / 4096, 256, (uint4 *)in, (uint4 *)out);
}
