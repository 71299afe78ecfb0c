// cublasLtMatmul on the CPU device against OpenBLAS's sgemm called directly: the best of interleaved
// rounds. OpenBLAS always gets floats and no epilogue.
//
//   heddle run -O2 lt_matmul.cu -lcublasLt -l:libopenblas.so.0 -- [SIZE [ROUNDS]]
//
// If the set-up has its own OpenBLAS, put build/lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
//
// If set-up kept a private OpenBLAS, first put lib/heddle/private on LIBRARY_PATH and LD_LIBRARY_PATH.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cublasLt.h>
#include <vector>

extern "C" void sgemm_(const char *, const char *, const int *, const int *, const int *, const float *,
                       const float *, const int *, const float *, const int *, const float *, float *,
                       const int *);

static int n, rounds;

template <class Call> static double gigaflops(Call call)
{
    auto start = std::chrono::steady_clock::now();
    call();
    return 2.0 * n * n * n / std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

template <class T>
static bool compare(cublasLtHandle_t handle, const char *label, cudaDataType type, cublasComputeType_t compute,
                    cublasLtEpilogue_t epilogue)
{
    const size_t count = size_t(n) * n;
    const float one = 1, zero = 0;
    std::vector<float> factors(2 * count), direct(count);
    for (size_t i = 0; i < factors.size(); i++)
        factors[i] = float(i % 7) - 3;
    std::vector<T> typed(factors.begin(), factors.end()), ours(count);
    T *a, *d, *bias;
    if (cudaMalloc(&a, 2 * count * sizeof(T)) || cudaMalloc(&d, count * sizeof(T)) || cudaMalloc(&bias, n * sizeof(T)))
        return false;
    cudaMemcpy(a, typed.data(), 2 * count * sizeof(T), cudaMemcpyHostToDevice);
    cudaMemset(bias, 0, n * sizeof(T));

    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t of;
    cublasLtMatmulDescInit(&product, compute, CUDA_R_32F);
    cublasLtMatrixLayoutInit(&of, type, n, n, n);
    cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
    if (epilogue == CUBLASLT_EPILOGUE_BIAS)
        cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);

    double best_direct = 0, best_ours = 0;
    for (int round = 0; round < rounds; round++) {
        best_direct = std::max(best_direct, gigaflops([&] {
            sgemm_("N", "N", &n, &n, &n, &one, &factors[0], &n, &factors[count], &n, &zero, &direct[0], &n);
        }));
        best_ours = std::max(best_ours, gigaflops([&] {
            cublasLtMatmul(handle, &product, &one, a, &of, a + count, &of, &zero, d, &of, d, &of, nullptr, nullptr, 0, 0);
            cudaDeviceSynchronize();
        }));
    }
    cudaMemcpy(ours.data(), d, count * sizeof(T), cudaMemcpyDeviceToHost);
    for (T *array : {a, d, bias})
        cudaFree(array);
    printf("n = %d, %-20s OpenBLAS %.1f GFLOP/s, cuBLASLt %.1f GFLOP/s, ratio %.2f\n", n, label, best_direct,
           best_ours, best_ours / best_direct);
    return std::equal(ours.begin(), ours.end(), direct.begin(), [](T got, float want) { return got == T(want); });
}

int main(int argc, char **argv)
{
    n = argc > 1 ? atoi(argv[1]) : 3072;
    rounds = argc > 2 ? atoi(argv[2]) : 7;
    cublasLtHandle_t lt;
    bool agree = cublasLtCreate(&lt) == CUBLAS_STATUS_SUCCESS &&
                 compare<float>(lt, "float:", CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLASLT_EPILOGUE_DEFAULT) &&
                 compare<float>(lt, "float with bias:", CUDA_R_32F, CUBLAS_COMPUTE_32F, CUBLASLT_EPILOGUE_BIAS) &&
                 compare<float>(lt, "TF32:", CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLASLT_EPILOGUE_DEFAULT) &&
                 compare<__nv_bfloat16>(lt, "bfloat16 with bias:", CUDA_R_16BF, CUBLAS_COMPUTE_32F, CUBLASLT_EPILOGUE_BIAS);
    if (!agree)
        return puts("the products differ"), 1;
}
