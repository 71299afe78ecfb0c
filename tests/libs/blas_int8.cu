// Which 8-bit products cuBLAS refuses. Each column takes one thing off its multiple of 16, by 1, 2 and 4.
// flags: -lcublas
// once
#include <cublas_v2.h>

#include "typed_array.h"

enum { M, N, K, LDA, LDB, LDC, A, B, C, STRIDE_A, STRIDE_C, THINGS };

int main()
{
    cublasHandle_t h;
    REQUIRE(cublasCreate(&h));
    TypedArray bytes(I8, whole_numbers(4096, 1, 3)), out(I32, whole_numbers(4096, 2, 3));
    const int integers[] = {1, 0};
    const float reals[] = {1, 0};
    puts("                 m   n   k   lda ldb ldc A   B   C   strides");
    for (cudaDataType type : {I32, F32})
        for (int batch : {1, 2})
            for (const char *form : {"NN", "NT", "TN", "TT"}) {
                printf("%-5s %s, %d of: ", type == I32 ? "int" : "float", form, batch);
                for (int thing = 0; thing < THINGS; thing++)
                    for (int by : {1, 2, 4}) {
                        int v[THINGS] = {16, 16, 16, 32, 32, 32, 0, 0, 0, 1024, 1024};
                        v[thing] += by;
                        const char *scalars = type == I32 ? (const char *)integers : (const char *)reals;
                        cublasOperation_t on_a = cublasOperation_t(form[0] == 'T'), on_b = cublasOperation_t(form[1] == 'T');
                        cublasComputeType_t compute = type == I32 ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
                        char *a = bytes.as() + v[A], *b = bytes.as() + v[B];
                        int *c = out.as<int>() + v[C];
                        int status = batch == 1
                            ? cublasGemmEx(h, on_a, on_b, v[M], v[N], v[K], scalars, a, I8, v[LDA], b, I8, v[LDB], scalars + 4, c, type, v[LDC], compute, CUBLAS_GEMM_DEFAULT)
                            : cublasGemmStridedBatchedEx(h, on_a, on_b, v[M], v[N], v[K], scalars, a, I8, v[LDA], v[STRIDE_A], b, I8, v[LDB], 1024, scalars + 4, c, type, v[LDC], v[STRIDE_C], batch, compute, CUBLAS_GEMM_DEFAULT);
                        printf("%c%s", status == 0 ? '.' : status == CUBLAS_STATUS_NOT_SUPPORTED ? 'x' : '?', by == 4 ? " " : "");
                        REQUIRE(cudaDeviceSynchronize());
                    }
                printf("\n");
            }

    // Sums of bytes wrap or saturate as the hardware's do.
    const int k = 1 << 18;
    TypedArray large(I8, std::vector<double>(16 * k, 127));
    for (int alpha : {1, 1000}) {
        int depth = alpha == 1 ? k : 1024;
        REQUIRE(cublasGemmEx(h, CUBLAS_OP_T, CUBLAS_OP_N, 16, 16, depth, &alpha, large.as(), I8, k, large.as(), I8, k, integers + 1, out.as(), I32, 16, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
        printf("%d x %d x 127 x 127 = %.0f\n", alpha, depth, out.values()[0]);
    }
}
