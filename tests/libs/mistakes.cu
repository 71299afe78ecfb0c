// For mistakes.sh: makes the mistake that its argument names, and prints what comes of it.
#include <cstdio>
#include <cstring>
#include <cublasLt.h>
#include <cublas_v2.h>

__global__ void set(float *to) { *to = 2; }

int main(int, char **words)
{
    auto is = [=](const char *name) { return words[1] && strcmp(words[1], name) == 0; };
    cublasHandle_t handle;
    float *x, **members, on_host = 1;
    int *pivots, info;
    cublasCreate(&handle);
    cudaMalloc(&x, sizeof *x);
    cudaMallocManaged(&members, sizeof *members);
    cudaMallocManaged(&pivots, sizeof *pivots);
    *members = is("member") ? &on_host : x;
    *pivots = 0;
    set<<<1, 1>>>(x);
    if (is("scalar")) {
        puts(cublasGetStatusName(cublasSscal(handle, 1, x, x, 1)));
    } else if (is("result")) {
        puts(cublasGetStatusName(cublasSdot(handle, 1, x, 1, x, 1, x)));
    } else if (is("member") || is("pivot")) {
        cublasSgetrsBatched(handle, CUBLAS_OP_N, 1, 1, members, 1, pivots, members, 1, &info, 1);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
    } else if (is("misaligned")) {
        cudaMalloc(&x, 16);
        cublasSscal(handle, 1, &on_host, (float *)((char *)x + 2), 1);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
    } else if (is("slightly_long") || is("long")) {
        cublasSscal(handle, is("long") ? 1 << 20 : 4, &on_host, x, 1);
        puts(cudaGetErrorName(cudaDeviceSynchronize()));
    } else if (is("bytes")) {
        puts(cublasGetStatusName(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 1, &on_host, x, CUDA_R_8I, 1, x, CUDA_R_8I, 1,
                                              &on_host, x, CUDA_R_32I, 1, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT)));
    } else if (is("huge")) {
        puts(cublasGetStatusName(cublasSscal_64(handle, int64_t(1) << 31, &on_host, x, 1)));
    } else if (is("lacking")) {
        puts(cublasGetStatusName(cublasRotgEx(handle, x, x, CUDA_R_32F, x, x, CUDA_R_32F, CUDA_R_32F)));
    } else if (is("attribute") || is("shape") || is("alpha")) {
        cublasLtMatmulDescOpaque_t product;
        cublasLtMatrixLayoutOpaque_t of;
        cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
        cublasLtMatrixLayoutInit(&of, CUDA_R_32F, 1, is("shape") ? 2 : 1, 1);
        puts(cublasGetStatusName(is("attribute")
            ? cublasLtMatrixLayoutSetAttribute(&of, CUBLASLT_MATRIX_LAYOUT_LD, &on_host, 4)
            : cublasLtMatmul((cublasLtHandle_t)handle, &product, nullptr, x, &of, x, &of, &on_host, x, &of, x, &of, nullptr, nullptr, 0, 0)));
    } else {
        cublasSdot(handle, 1, x, 1, x, 1, &on_host);
        printf("%g\n", on_host);
    }
}
