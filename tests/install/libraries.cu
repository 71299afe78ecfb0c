// Needs Thrust and OpenBLAS, which the tarball and the wheel carry.
#include <cstdio>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

int main()
{
    const int n = 64;
    const float one = 1, zero = 0;
    thrust::device_vector<float> a(n * n, 2), b(n * n, 3), c(n * n);
    cublasHandle_t blas;
    cublasCreate(&blas);
    int status = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a.data().get(), n,
                             b.data().get(), n, &zero, c.data().get(), n);
    printf("mean %g\n", thrust::reduce(c.begin(), c.end()) / (n * n)); // 2 * 3 * 64
    return status;
}
