// Look-ups are fast when the table fits a cache.
#include "lesson.h"

constexpr int N = 8 << 20;

template <int BITS> __global__ void look_up(const float *table, const int *keys, float *out) {
    out[THREAD] = table[keys[THREAD] & ((1 << BITS) - 1)];
}

int main() {
    float *table = random_floats(1 << 25), *out = random_floats(N);
    int *keys = random_array<int>(N, 1 << 25);
    SHOW(look_up<25>, N / 256, 256, table, keys, out);
    SHOW(look_up<20>, N / 256, 256, table, keys, out);
    SHOW(look_up<10>, N / 256, 256, table, keys, out);
}
