// Sparse matrices and pivots that must not be followed, and calls that the checker must understand.
#include "sparse.h"
#include <cstring>
#include <cusolverDn.h>

static const float one = 1;
static std::string mistake;

static cusparseSpMatDescr_t broken_matrix()
{
    std::vector<int> offsets = {0, 1, 2, 3}, columns = {0, 1, 2};
    if (mistake == "column")
        columns[1] = 3;
    if (mistake == "negative")
        columns[2] = -1;
    if (mistake == "falling")
        offsets[2] = 0;
    if (mistake == "long")
        offsets[3] = 1 << 30;
    if (mistake == "base")
        offsets[0] = 1;
    cusparseSpMatDescr_t a;
    int size = mistake == "size" ? 1 << 20 : 3;
    REQUIRE(cusparseCreateCsr(&a, size, size, 3, integers(offsets), integers(columns), Array(3), I32, I32, ZERO, type));
    return a;
}

static void use(const std::string &routine)
{
    Vector x(Matrix(3, 1)), y(Matrix(3, 1));
    Dense b(Matrix(3, 3)), c(Matrix(3, 3));
    Array buffer = scratch(4096), p = integers({0, 7, 1});
    auto a = broken_matrix();
    cusparseSpSVDescr_t solve;
    cusparseSpGEMMDescr_t job;
    cusparseSpVecDescr_t vector;
    cusolverDnHandle_t solver;
    size_t bytes = 4096;
    REQUIRE(cusparseSpSV_createDescr(&solve) || cusparseSpGEMM_createDescr(&job) || cusparseCreateSpVec(&vector, 3, 3, p, x, I32, ZERO, type));
    if (routine == "SpMV" || routine == "transposed")
        cusparseSpMV(handle, routine == "SpMV" ? PLAIN : FLIP, &one, a, x, &one, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
    if (routine == "SpMM")
        cusparseSpMM(handle, PLAIN, PLAIN, &one, a, b, &one, c, type, CUSPARSE_SPMM_ALG_DEFAULT, buffer);
    if (routine == "SDDMM")
        cusparseSDDMM(handle, PLAIN, PLAIN, &one, b, c, &one, a, type, CUSPARSE_SDDMM_ALG_DEFAULT, buffer);
    if (routine == "SpSV")
        cusparseSpSV_analysis(handle, PLAIN, &one, a, x, y, type, CUSPARSE_SPSV_ALG_DEFAULT, solve, buffer);
    if (routine == "SpGEMM")
        cusparseSpGEMM_workEstimation(handle, PLAIN, PLAIN, &one, a, a, &one, a, type, CUSPARSE_SPGEMM_DEFAULT, job, &bytes, buffer);
    if (routine == "ToDense")
        cusparseSparseToDense(handle, a, c, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer);
    if (routine == "Scatter")
        cusparseScatter(handle, vector, y);
    if (routine == "coo2csr")
        cusparseXcoo2csr(handle, p, 3, 3, buffer, ZERO);
    if (routine == "scalar")
        SHOW(cusparseSpMV(handle, PLAIN, buffer, a, x, &one, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
    if (routine == "sizes")
        SHOW(cusparseSpMV(handle, PLAIN, &one, a, x, &one, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer));
    if (routine == "getrs" && !cusolverDnCreate(&solver))
        cusolverDnSgetrs(solver, CUBLAS_OP_N, 3, 1, b.values, 4, p, x, 3, buffer);
    if (routine == "freed" && !cudaFree(y))
        cusparseSpMV(handle, PLAIN, &one, a, x, &one, y, type, CUSPARSE_SPMV_ALG_DEFAULT, buffer); // freed
    if (routine == "sytri" && !cusolverDnCreate(&solver)) {
        Array inverse(Matrix(2, 2, [](int i, int j) { return i == j ? 0.0 : 4.0; }));
        REQUIRE(cusolverDnSsytrf(solver, CUBLAS_FILL_MODE_LOWER, 2, inverse, 2, p, buffer, 1024, x));
        REQUIRE(cusolverDnSsytri(solver, CUBLAS_FILL_MODE_LOWER, 2, inverse, 2, p, buffer, 1024, x));
        show("inverse", inverse.read().lower());
    }
}

int main(int, char **argv)
{
    type = CUDA_R_32F;
    mistake = argv[2];
    REQUIRE(cusparseCreate(&handle));
    use(argv[1]);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaDeviceReset();
}
