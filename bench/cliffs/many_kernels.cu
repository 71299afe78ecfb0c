// A thousand small kernels, each launched once. ../first-run compares the first run with a warm one.
#include <utility>

template <int N> __global__ void step(unsigned *x, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] = x[i] * (2 * N + 3) + N;
}

template <int... N> void launch_all(unsigned *x, int n, std::integer_sequence<int, N...>) {
    void (*const kernels[])(unsigned *, int) = {step<N>...};
    for (auto kernel : kernels) kernel<<<n / 256, 256>>>(x, n);
}

int main() {
    const int n = 1024, kernels = 1000;
    unsigned *x, got, want = 0;
    cudaMalloc(&x, n * sizeof *x);
    cudaMemset(x, 0, n * sizeof *x);
    launch_all(x, n, std::make_integer_sequence<int, kernels>());
    cudaMemcpy(&got, x + n - 1, sizeof got, cudaMemcpyDeviceToHost);
    for (int k = 0; k < kernels; k++) want = want * (2 * k + 3) + k;
    return got != want;
}
