// An array stays in registers only if its indices are constants.
#include "lesson.h"

constexpr int N = 1 << 19;

template <bool INDEXED> __global__ void commonest(unsigned *data, int draws) {
    unsigned x = data[THREAD], counts[8] = {}, most = 0;
    for (int i = 0; i < draws; i++) {
        x = x * 1664525u + 1013904223u;
        if (INDEXED)
            counts[x >> 29]++;
        else
            for (int k = 0; k < 8; k++) counts[k] += x >> 29 == k;
    }
    for (int k = 0; k < 8; k++) most = max(most, counts[k]);
    data[THREAD] = x + most;
}

int main() {
    unsigned *data = random_array<unsigned>(N, 1 << 30);
    SHOW(commonest<true>, N / 256, 256, data, 64);
    SHOW(commonest<false>, N / 256, 256, data, 64);
}
