// cuSOLVER's statuses and infos, and a factorisation in a graph. The statuses of bad arguments, and the
// infos that are printed for them, are an H200's; the rest is as NVIDIA documents it.
// flags: -lcusolver
// once
#include "algebra.h"
#include <cusolverDn.h>

constexpr auto LOWER = CUBLAS_FILL_MODE_LOWER;
constexpr auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;
constexpr auto REAL = CUDA_R_64F;
constexpr int ROOM = 1 << 20;

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    type = REAL;
    cusolverDnHandle_t h;
    cusolverDnParams_t params;
    syevjInfo_t jacobi;
    gesvdjInfo_t of_svd;
    REQUIRE(cusolverDnCreate(&h));
    REQUIRE(cusolverDnCreateParams(&params));
    REQUIRE(cusolverDnCreateSyevjInfo(&jacobi));
    REQUIRE(cusolverDnCreateGesvdjInfo(&of_svd));
    Array a = 0, info = 0, b(4096), c(4096), w(4096), pivots = integers({1, 2, 3, 4});
    double *work;
    REQUIRE(cudaMalloc(&work, ROOM * sizeof *work));
    int n;
    size_t bytes, host_bytes;
#define TRY(call)                                                          \
    do {                                                                   \
        a = Array(4 * identity(4)), info = integers({77, 77});             \
        int status = call;                                                 \
        printf("%s: %d, info %g\n", #call, status, info.read()(0).real()); \
    } while (0)
    SHOW(cusolverDnDpotrf_bufferSize(h, LOWER, 4, b, 3, &n));
    SHOW(cusolverDnDpotrf_bufferSize(h, LOWER, 4, nullptr, 4, &n));
    SHOW(cusolverDnDgetrf_bufferSize(h, -1, 4, b, 4, &n));
    SHOW(cusolverDnDgetrf_bufferSize(h, 4, 4, b, 3, &n));
    SHOW(cusolverDnDgesvd_bufferSize(h, 2, 4, &n));
    SHOW(cusolverDnXpotrf_bufferSize(h, params, LOWER, 4, REAL, b, 4, CUDA_R_32F, &bytes, &host_bytes));
    SHOW(cusolverDnXpotrf_bufferSize(h, params, LOWER, 4, CUDA_R_16F, b, 4, CUDA_R_16F, &bytes, &host_bytes));
    TRY(cusolverDnDpotrf(h, LOWER, 4, a, 4, work, ROOM, info));
    TRY(cusolverDnDpotrf(h, LOWER, 0, a, 1, work, ROOM, info));
    TRY(cusolverDnDpotrf(h, LOWER, -1, a, 4, work, ROOM, info));
    TRY(cusolverDnDpotrf(h, LOWER, 4, a, 3, work, ROOM, info));
    TRY(cusolverDnDpotrf(h, CUBLAS_FILL_MODE_FULL, 4, a, 4, work, ROOM, info));
    TRY(cusolverDnDpotrf(h, LOWER, 4, a, 4, work, 0, info));
    TRY(cusolverDnDpotrs(h, LOWER, 4, 1, a, 4, b, 3, info));
    TRY(cusolverDnDgetrf(h, 4, 4, a, 3, work, pivots, info));
    SHOW(cusolverDnDgetrs(h, CUBLAS_OP_N, 4, 1, a, 3, pivots, b, 4, info));
    SHOW(cusolverDnDgetrs(h, CUBLAS_OP_N, 4, 1, a, 4, pivots, b, 3, info));
    SHOW(cusolverDnDgeqrf(h, 4, 4, a, 3, w, work, ROOM, info));
    SHOW(cusolverDnDorgqr(h, 3, 4, 3, a, 4, w, work, ROOM, info));
    SHOW(cusolverDnDormqr(h, CUBLAS_SIDE_LEFT, CUBLAS_OP_N, 3, 2, 4, a, 4, w, b, 4, work, ROOM, info));
    SHOW(cusolverDnDsyevd(h, VECTORS, LOWER, 4, a, 3, w, work, ROOM, info));
    SHOW(cusolverDnDsyevd(h, cusolverEigMode_t(2), LOWER, 4, a, 4, w, work, ROOM, info));
    SHOW(cusolverDnDsyevdx(h, VECTORS, CUSOLVER_EIG_RANGE_I, LOWER, 4, a, 4, 0, 0, 3, 5, &n, w, work, ROOM, info));
    TRY(cusolverDnDsygvd(h, CUSOLVER_EIG_TYPE_1, VECTORS, LOWER, 4, a, 4, Array(-1 * identity(4)), 4, w, work, ROOM, info));
    SHOW(cusolverDnDgesvd(h, 'A', 'A', 2, 4, a, 4, w, b, 4, c, 4, work, ROOM, nullptr, info));
    SHOW(cusolverDnDgesvd(h, 'X', 'A', 4, 4, a, 4, w, b, 4, c, 4, work, ROOM, nullptr, info));
    SHOW(cusolverDnDgesvdjBatched(h, VECTORS, 33, 2, b, 33, w, c, 33, a, 2, work, ROOM, info, of_svd, 1));
    SHOW(cusolverDnDpotrsBatched(h, LOWER, 4, 2, b, 4, b, 4, info, 1));

    TRY(cusolverDnDpotrf(h, LOWER, 3, Array(NAN * identity(3)), 3, work, ROOM, info));
    TRY(cusolverDnDsyevd(h, VECTORS, LOWER, 3, Array(NAN * identity(3)), 3, w, work, ROOM, info));
    TRY(cusolverDnDgesvd(h, 'A', 'A', 3, 3, Array(NAN * identity(3)), 3, w, b, 3, c, 3, work, ROOM, nullptr, info));

    double residual;
    TRY(cusolverDnDsyevj(h, VECTORS, LOWER, 4, Array(hermitian(random_matrix(4, 4))), 4, w, work, ROOM, info, jacobi));
    SHOW(cusolverDnXsyevjGetResidual(h, jacobi, &residual));
    SHOW(cusolverDnXsyevjGetSweeps(h, jacobi, &n));
    printf("converged: %d\n", residual < 1e-12 && n > 0 && n < 100);
    TRY(cusolverDnDsyevjBatched(h, VECTORS, LOWER, 2, a, 2, w, work, ROOM, info, jacobi, 2));
    SHOW(cusolverDnXsyevjGetResidual(h, jacobi, &residual));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    a = Array(81 * identity(2));
    REQUIRE(cudaStreamCreate(&stream));
    REQUIRE(cusolverDnSetStream(h, stream));
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    REQUIRE(cusolverDnDpotrf(h, LOWER, 2, a, 2, work, ROOM, info));
    REQUIRE(cudaStreamEndCapture(stream, &graph));
    REQUIRE(cudaGraphInstantiate(&executable, graph));
    for (int launches = 0; launches < 3; launches++) {
        show("matrix", a.read());
        REQUIRE(cudaGraphLaunch(executable, stream));
    }
    REQUIRE(cudaStreamSynchronize(stream));
    return cusolverDnDestroy(h);
}
