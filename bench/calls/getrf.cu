// cusolverDnDgetrf on the CPU device against LAPACK called directly: the best of interleaved rounds.
//
//   heddle run -O2 getrf.cu -lcusolver -l:libopenblas.so.0 -- [SIZE [ROUNDS]]
//
// If the set-up has its own OpenBLAS, put build/lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
//
// If set-up kept a private OpenBLAS, first put lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cusolverDn.h>
#include <random>
#include <vector>

extern "C" void dgetrf_(const int *, const int *, double *, const int *, int *, int *);

template <class Call> static double gigaflops(int n, Call call)
{
    auto start = std::chrono::steady_clock::now();
    call();
    return 2.0 / 3 * n * n * n / std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : 2048, rounds = argc > 2 ? atoi(argv[2]) : 15;
    const size_t count = size_t(n) * n;
    std::vector<double> matrix(count), direct, ours(count);
    std::vector<int> pivots(n);
    std::minstd_rand random;
    for (double &entry : matrix)
        entry = double(random() % 2001) - 1000;
    double *device, *workspace;
    int *integers, length, info;
    cusolverDnHandle_t handle;
    if (cusolverDnCreate(&handle) || cudaMalloc(&device, count * sizeof(double)) || cudaMalloc(&integers, (n + 1) * sizeof(int)) ||
        cusolverDnDgetrf_bufferSize(handle, n, n, device, n, &length) || cudaMalloc(&workspace, length * sizeof(double)))
        return 1;

    double best_direct = 0, best_ours = 0;
    for (int round = 0; round < rounds; round++) {
        direct = matrix;
        best_direct = std::max(best_direct, gigaflops(n, [&] { dgetrf_(&n, &n, &direct[0], &n, &pivots[0], &info); }));
        cudaMemcpy(device, matrix.data(), count * sizeof(double), cudaMemcpyHostToDevice);
        best_ours = std::max(best_ours, gigaflops(n, [&] {
            cusolverDnDgetrf(handle, n, n, device, n, workspace, integers, integers + n);
            cudaDeviceSynchronize();
        }));
    }
    cudaMemcpy(ours.data(), device, count * sizeof(double), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(ours[i] - direct[i]) <= 1e-6 * (1 + fabs(direct[i]))))
            return puts("the factors differ"), 1;
    printf("n = %d: LAPACK %.1f GFLOP/s, cuSOLVER %.1f GFLOP/s, ratio %.2f\n", n, best_direct, best_ours, best_ours / best_direct);
}
