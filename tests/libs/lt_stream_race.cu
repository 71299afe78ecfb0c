// The checker knows all that cublasLtMatmul reads, down to its bias.
// flags: -lcublasLt
// expect: stream-race
#include <cublasLt.h>

#include "buffer.h"

__global__ void fill(float *bias)
{
    bias[threadIdx.x] = 1;
}

int main()
{
    Buffer<float> a(64), d(64), bias(8);
    const float one = 1, zero = 0, *address = bias;
    const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_BIAS;
    cudaStream_t first, second;
    cublasLtHandle_t lt;
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t of;
    REQUIRE(cudaStreamCreate(&first));
    REQUIRE(cudaStreamCreate(&second));
    REQUIRE(cublasLtCreate(&lt));
    REQUIRE(cublasLtMatrixLayoutInit(&of, CUDA_R_32F, 8, 8, 8));
    REQUIRE(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    REQUIRE(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    REQUIRE(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &address, sizeof address));
    fill<<<1, 8, 0, first>>>(bias);
#ifdef FIXED
    REQUIRE(cudaStreamSynchronize(first));
#endif
    REQUIRE(cublasLtMatmul(lt, &product, &one, a, &of, a, &of, &zero, d, &of, d, &of, nullptr, nullptr, 0, second)); // <-- here
    REQUIRE(cudaStreamSynchronize(second));
    return d.read()[63] != 1 || cublasLtDestroy(lt);
}
