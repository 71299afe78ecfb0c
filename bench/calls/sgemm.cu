// cublasSgemm on the CPU device against OpenBLAS called directly: the best of interleaved rounds.
//
//   heddle run -O2 sgemm.cu -lcublas -l:libopenblas.so.0 -- [SIZE [ROUNDS]]
//
// If the set-up has its own OpenBLAS, put build/lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
//
// If set-up kept a private OpenBLAS, first put lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cublas_v2.h>
#include <vector>

extern "C" void sgemm_(const char *, const char *, const int *, const int *, const int *, const float *,
                       const float *, const int *, const float *, const int *, const float *, float *,
                       const int *);

template <class Call> static double gigaflops(int n, Call call)
{
    auto start = std::chrono::steady_clock::now();
    call();
    return 2.0 * n * n * n / std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 2048, rounds = argc > 2 ? atoi(argv[2]) : 15;
    const size_t count = size_t(n) * n;
    const float one = 1, zero = 0;
    std::vector<float> factors(2 * count), direct(count), ours(count);
    for (size_t i = 0; i < factors.size(); i++)
        factors[i] = float(i % 7) - 3;
    float *device;
    cublasHandle_t handle;
    if (cublasCreate(&handle) || cudaMalloc(&device, 3 * count * sizeof(float)))
        return 1;
    cudaMemcpy(device, factors.data(), 2 * count * sizeof(float), cudaMemcpyHostToDevice);

    double best_direct = 0, best_ours = 0;
    for (int round = 0; round < rounds; round++) {
        best_direct = std::max(best_direct, gigaflops(n, [&] {
            sgemm_("N", "N", &n, &n, &n, &one, &factors[0], &n, &factors[count], &n, &zero, &direct[0], &n);
        }));
        best_ours = std::max(best_ours, gigaflops(n, [&] {
            cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, device, n, device + count, n, &zero,
                        device + 2 * count, n);
            cudaDeviceSynchronize();
        }));
    }
    cudaMemcpy(ours.data(), device + 2 * count, count * sizeof(float), cudaMemcpyDeviceToHost);
    if (ours != direct)
        return puts("the products differ"), 1;
    printf("n = %d: OpenBLAS %.1f GFLOP/s, cuBLAS %.1f GFLOP/s, ratio %.2f\n", n, best_direct, best_ours,
           best_ours / best_direct);
}
