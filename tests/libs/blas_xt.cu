// cuBLASXt on the host's matrices, or a mixture, gives what cuBLAS gives on the device's.
// flags: -lcublas
// once
#include <cublasXt.h>

#include "typed_array.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
constexpr cublasSideMode_t LEFT = CUBLAS_SIDE_LEFT;
constexpr cublasDiagType_t UNIT = CUBLAS_DIAG_UNIT;

#define COMPARE(E, routine, ...)                                                 \
    {                                                                            \
        std::vector<double> x = whole_numbers(128, 1, 2), y = whole_numbers(128, 2, 2), z = whole_numbers(128, 3, 2); \
        Buffer<double> on_x(x), on_y(y), on_z(z);                                \
        E *a = (E *)(double *)on_x, *b = (E *)(double *)on_y, *c = (E *)(double *)on_z; \
        const E *alpha = (const E *)scalars, *beta = alpha + 1;                  \
        (void)b, (void)beta;                                                     \
        REQUIRE(cublas##routine(blas, __VA_ARGS__));                             \
        a = (E *)x.data(), c = (E *)z.data();                                    \
        REQUIRE(cublasXt##routine(xt, __VA_ARGS__));                             \
        printf(#routine " %s\n", z == on_z.read() ? "agrees" : "differs");       \
    }

int main()
{
    alignas(16) const double scalars[] = {2, -1, 3, 1};
    cublasHandle_t blas;
    cublasXtHandle_t xt;
    int device = 0;
    REQUIRE(cublasCreate(&blas));
    REQUIRE(cublasXtCreate(&xt));
    REQUIRE(cublasXtDeviceSelect(xt, 1, &device));
    REQUIRE(cublasXtSetBlockDim(xt, 64));
    COMPARE(double, Dgemm, N, T, 5, 4, 3, alpha, a, 6, b, 7, beta, c, 8)
    COMPARE(double, Dsymm, LEFT, LOWER, 5, 4, alpha, a, 6, b, 7, beta, c, 8)
    COMPARE(double, Dsyrkx, LOWER, N, 5, 4, alpha, a, 6, b, 7, beta, c, 8)
    COMPARE(double, Dtrsm, LEFT, LOWER, N, UNIT, 5, 4, alpha, a, 6, c, 8)
    COMPARE(double, Dtrmm, LEFT, LOWER, N, UNIT, 5, 4, alpha, a, 6, b, 7, c, 8)
    COMPARE(cuDoubleComplex, Zherk, LOWER, N, 5, 4, scalars, a, 6, scalars + 2, c, 8)
    COMPARE(cuDoubleComplex, Zher2k, LOWER, N, 5, 4, alpha, a, 6, b, 7, scalars + 2, c, 8)
    return cublasXtDestroy(xt);
}
