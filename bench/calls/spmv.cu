// cusparseSpMV on the CPU device against an OpenMP loop: the best of interleaved rounds. The matrix is the
// seven-point stencil on a cube, in double-precision CSR. Each round pauses, so that the idle threads of one
// side do not spin while the other is timed.
//
//   heddle run -O3 -Xcompiler -fopenmp spmv.cu -lcusparse -- [SIDE [ROUNDS]]
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cusparse.h>
#include <thread>
#include <vector>

template <class Call> static double gigaflops(size_t entries, Call call)
{
    const int calls = 5;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++)
        call();
    return 2.0 * calls * entries / std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

template <class T> static T *to_device(const std::vector<T> &host)
{
    T *device;
    if (cudaMalloc(&device, host.size() * sizeof(T)) || cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice))
        exit(1);
    return device;
}

static void multiply(int n, const int *offsets, const int *columns, const double *values, const double *x, double *y)
{
#pragma omp parallel for
    for (int row = 0; row < n; row++) {
        double sum = 0;
        for (int at = offsets[row]; at < offsets[row + 1]; at++)
            sum += values[at] * x[columns[at]];
        y[row] = sum;
    }
}

int main(int argc, char **argv)
{
    const int side = argc > 1 ? atoi(argv[1]) : 128, rounds = argc > 2 ? atoi(argv[2]) : 10, n = side * side * side;
    std::vector<int> offsets = {0}, columns;
    std::vector<double> values, x(n), direct(n), ours(n);
    for (int row = 0; row < n; row++, offsets.push_back(columns.size())) {
        x[row] = row % 11;
        for (int step : {-side * side, -side, -1, 0, 1, side, side * side})
            if (row + step >= 0 && row + step < n)
                columns.push_back(row + step), values.push_back(step ? -1 : 6);
    }
    const double one = 1, zero = 0;
    const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    double *result = to_device(ours);
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t in, out;
    size_t bytes;
    if (cusparseCreate(&handle) || cusparseCreateDnVec(&in, n, to_device(x), CUDA_R_64F) || cusparseCreateDnVec(&out, n, result, CUDA_R_64F) ||
        cusparseCreateCsr(&a, n, n, values.size(), to_device(offsets), to_device(columns), to_device(values), CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F) ||
        cusparseSpMV_bufferSize(handle, plain, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes))
        return 1;
    char *buffer = to_device(std::vector<char>(bytes + 1));

    double best_direct = 0, best_ours = 0;
    for (int round = 0; round < rounds; round++) {
        best_direct = std::max(best_direct, gigaflops(values.size(), [&] { multiply(n, &offsets[0], &columns[0], &values[0], &x[0], &direct[0]); }));
        best_ours = std::max(best_ours, gigaflops(values.size(), [&] {
            cusparseSpMV(handle, plain, &one, a, in, &zero, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
            cudaDeviceSynchronize();
        }));
    }
    cudaMemcpy(ours.data(), result, n * sizeof(double), cudaMemcpyDeviceToHost);
    if (ours != direct)
        return puts("the products differ"), 1;
    printf("%d rows: OpenMP %.2f GFLOP/s, cuSPARSE %.2f GFLOP/s, ratio %.2f\n", n, best_direct, best_ours, best_ours / best_direct);
}
