// Divide in 32 bits, and by a constant.
#include "lesson.h"

constexpr int N = 1 << 20;

template <typename T> __device__ unsigned power(T x, T modulus, int rounds) {
    T value = 1;
    for (int i = 0; i < rounds; i++) value = (value * x + 1) % modulus;
    return value;
}

__global__ void wide(unsigned *data, long long modulus, int rounds) {
    data[THREAD] = power<long long>(data[THREAD], modulus, rounds);
}

__global__ void narrow(unsigned *data, unsigned modulus, int rounds) {
    data[THREAD] = power(data[THREAD], modulus, rounds);
}

__global__ void constant(unsigned *data, int rounds) {
    data[THREAD] = power(data[THREAD], 40009u, rounds);
}

int main() {
    unsigned *data = random_array<unsigned>(N, 40009);
    SHOW(wide, N / 256, 256, data, 40009, 96);
    SHOW(narrow, N / 256, 256, data, 40009, 96);
    SHOW(constant, N / 256, 256, data, 96);
}
