// cuSPARSE's statuses, sorts, states and graphs. The output is an H200's.
// flags: -lcusparse
// once
#include "sparse.h"

constexpr auto REAL = CUDA_R_32F;
constexpr auto ANY = CUSPARSE_SPMV_ALG_DEFAULT;
static const float one = 1, zero = 0;
static size_t bytes;

static Matrix from_rows(int rows, std::vector<double> values)
{
    int columns = values.size() / rows;
    return {rows, columns, [&](int i, int j) { return values[i * columns + j]; }};
}

static void descriptors()
{
    Array p(64);
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t d;
    cusparseDnVecDescr_t v;
    cusparseSpVecDescr_t s;
    SHOW(cusparseCreateCsr(&a, -1, 4, 2, p, p, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, -2, p, p, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 2, 2, 5, p, p, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCoo(&a, 2, 2, 5, p, p, p, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, p, p, I32, I32, cusparseIndexBase_t(2), REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, nullptr, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, p, nullptr, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, nullptr, p, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 0, nullptr, nullptr, nullptr, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 1LL << 32, 2, p, p, p, I32, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, p, p, CUSPARSE_INDEX_16U, CUSPARSE_INDEX_16U, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, p, p, CUSPARSE_INDEX_64I, I32, ZERO, REAL));
    SHOW(cusparseCreateCsr(&a, 4, 4, 2, p, p, p, I32, CUSPARSE_INDEX_64I, ZERO, REAL));
    SHOW(cusparseCreateDnMat(&d, 4, 3, 3, p, REAL, BY_COLUMN));
    SHOW(cusparseCreateDnMat(&d, 4, 3, 3, p, REAL, BY_ROW));
    SHOW(cusparseDnMatSetStridedBatch(d, 0, 12));
    SHOW(cusparseDnMatSetStridedBatch(d, 2, 5));
    SHOW(cusparseDnMatSetStridedBatch(d, 2, 0));
    SHOW(cusparseCreateDnMat(&d, 4, 3, 4, nullptr, REAL, BY_COLUMN));
    SHOW(cusparseCreateDnVec(&v, -1, p, REAL));
    SHOW(cusparseCreateDnVec(&v, 0, nullptr, REAL));
    SHOW(cusparseCreateDnVec(&v, 4, nullptr, REAL));
    SHOW(cusparseCreateSpVec(&s, 2, 3, p, p, I32, ZERO, REAL));
    SHOW(cusparseSetMatIndexBase(general(), cusparseIndexBase_t(2)));

    cusparseConstSpMatDescr_t c;
    int64_t rows, columns, count;
    const void *major, *minor, *values;
    cusparseIndexType_t of_major, of_minor;
    cusparseIndexBase_t base;
    cusparseFormat_t format;
    cudaDataType t;
    REQUIRE(cusparseCreateConstCsc(&c, 3, 4, 5, p.data, p.data + 32, p.data + 64, I32, I32, ONE, CUDA_R_64F));
    REQUIRE(cusparseConstCscGet(c, &rows, &columns, &count, &major, &minor, &values, &of_major, &of_minor, &base, &t));
    REQUIRE(cusparseSpMatGetFormat(c, &format));
    printf("%d by %d, %d entries at %d %d %d, types %d %d %d, base %d, format %d\n", int(rows), int(columns), int(count), int((char *)major - p.data),
           int((char *)minor - p.data), int((char *)values - p.data), of_major, of_minor, t, base, format);
    SHOW(cusparseConstCsrGet(c, &rows, &columns, &count, &major, &minor, &values, &of_major, &of_minor, &base, &t));
    SHOW(cusparseDestroySpMat(c));
    for (int status = 0; status <= 12; status++)
        printf("%s: %s\n", cusparseGetErrorName(cusparseStatus_t(status)), cusparseGetErrorString(cusparseStatus_t(status)));
}

static void bad_arguments()
{
    Sparse a(random_matrix(3, 4)), square(random_matrix(3, 3));
    Vector three(Matrix(3, 1)), four(Matrix(4, 1)), five(Matrix(5, 1)), wide(Matrix(4, 1), CUDA_R_64F);
    Dense d33(Matrix(3, 3)), d43(Matrix(4, 3));
    Array p(64), buffer = scratch(1 << 16);
    SHOW(cusparseSpMV_bufferSize(nullptr, PLAIN, &one, a, four, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, a, three, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, a, five, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, a, four, &zero, five, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, a, wide, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, a, four, &zero, three, CUDA_R_64F, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, nullptr, a, four, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, PLAIN, &one, nullptr, four, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV_bufferSize(handle, cusparseOperation_t(3), &one, a, four, &zero, three, REAL, ANY, &bytes));
    SHOW(cusparseSpMV(handle, FLIP, &one, a, four, &zero, three, REAL, ANY, buffer));
    SHOW(cusparseSpMM(handle, PLAIN, PLAIN, &one, a, d33, &zero, d33, REAL, CUSPARSE_SPMM_ALG_DEFAULT, buffer));
    SHOW(cusparseSDDMM_bufferSize(handle, PLAIN, PLAIN, &one, d33, d33, &zero, a, REAL, CUSPARSE_SDDMM_ALG_DEFAULT, &bytes));
    SHOW(cusparseSparseToDense(handle, a, d43, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer));

    cusparseSpSVDescr_t solve;
    cusparseSpGEMMDescr_t job;
    REQUIRE(cusparseSpSV_createDescr(&solve));
    REQUIRE(cusparseSpGEMM_createDescr(&job));
    SHOW(cusparseSpSV_bufferSize(handle, PLAIN, &one, a, three, four, REAL, CUSPARSE_SPSV_ALG_DEFAULT, solve, &bytes));
    SHOW(cusparseSpGEMM_workEstimation(handle, PLAIN, PLAIN, &one, a, a, &zero, a, REAL, CUSPARSE_SPGEMM_DEFAULT, job, &bytes, nullptr));
    SHOW(cusparseSpGEMM_workEstimation(handle, FLIP, PLAIN, &one, square, a, &zero, a, REAL, CUSPARSE_SPGEMM_DEFAULT, job, &bytes, nullptr));
    SHOW(cusparseSgtsv2_bufferSizeExt(handle, 2, 1, p, p, p, p, 2, &bytes));
    SHOW(cusparseSgtsv2(handle, 2, 1, p, p, p, p, 2, buffer));
    SHOW(cusparseSgtsv2(handle, 4, 1, p, p, p, p, 3, buffer));
    SHOW(cusparseXcoo2csr(handle, p, -1, 3, p, ZERO));
    int total;
    cusparseMatDescr_t symmetric = general();
    REQUIRE(cusparseSetMatType(symmetric, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
    SHOW(cusparseSnnz(handle, CUSPARSE_DIRECTION_ROW, 3, 3, symmetric, p, 3, buffer, &total));
    SHOW(cusparseSnnz(handle, CUSPARSE_DIRECTION_ROW, 3, 3, general(), p, 2, buffer, &total));
    SHOW(cusparseXcsrgeam2Nnz(handle, 3, 4, symmetric, 12, a.major, a.minor, symmetric, 12, a.major, a.minor, symmetric, p, &total, buffer));
}

static void sorts()
{
    Array buffer = scratch(1 << 16);
    for (auto sort : {cusparseXcoosortByRow, cusparseXcoosortByColumn}) {
        Array rows = integers({2, 0, 2, 1, 0, 2, 0}), columns = integers({3, 2, 0, 3, 0, 3, 3}), order = integers({10, 11, 12, 13, 14, 15, 16});
        REQUIRE(sort(handle, 3, 4, 7, rows, columns, order, buffer));
        show("rows", rows.read()), show("columns", columns.read()), show("order", order.read());
    }
    Array offsets = integers({1, 4, 4, 6}), columns = integers({4, 1, 2, 3, 2}), order = integers({9, 9, 9, 9, 9});
    REQUIRE(cusparseCreateIdentityPermutation(handle, 5, order));
    REQUIRE(cusparseXcsrsort(handle, 3, 4, 5, general(ONE), offsets, columns, order, buffer));
    show("csrsort", columns.read()), show("order", order.read());

    csru2csrInfo_t info;
    Array values(column_of(std::vector{1., 2., 3., 4., 5.}));
    columns = integers({4, 1, 2, 3, 2});
    REQUIRE(cusparseCreateCsru2csrInfo(&info));
    REQUIRE(cusparseScsru2csr_bufferSizeExt(handle, 3, 4, 5, values, offsets, columns, info, &bytes));
    for (auto routine : {cusparseScsru2csr, cusparseScsr2csru}) {
        REQUIRE(routine(handle, 3, 4, 5, general(ONE), values, offsets, columns, info, buffer));
        show("columns", columns.read()), show("values", values.read());
    }
}

static void cancelling_product()
{
    Sparse x(from_rows(2, {1, 1, 0, 2})), y(from_rows(2, {1, 3, -1, 0})), c(Matrix(2, 2));
    cusparseSpGEMMDescr_t job;
    size_t second;
    int64_t multiplications;
    REQUIRE(cusparseSpGEMM_createDescr(&job));
#define PRODUCT handle, PLAIN, PLAIN, &one, x, y, &zero, c, REAL, CUSPARSE_SPGEMM_ALG2, job
    REQUIRE(cusparseSpGEMM_workEstimation(PRODUCT, &bytes, nullptr));
    REQUIRE(cusparseSpGEMM_workEstimation(PRODUCT, &bytes, scratch(bytes)));
    REQUIRE(cusparseSpGEMM_getNumProducts(job, &multiplications));
    REQUIRE(cusparseSpGEMM_estimateMemory(PRODUCT, 0.5f, &bytes, nullptr, nullptr));
    REQUIRE(cusparseSpGEMM_estimateMemory(PRODUCT, 0.5f, &bytes, scratch(bytes), &second));
    REQUIRE(cusparseSpGEMM_compute(PRODUCT, &second, scratch(second)));
    c.allocate();
    REQUIRE(cusparseSpGEMM_copy(PRODUCT));
    printf("%d multiplications\n", int(multiplications));
    show("product", c.values.read());
}

static void changed_triangle()
{
    Sparse a(from_rows(2, {2, 0, 1, 4}));
    Vector x(from_rows(2, {8, 8})), y(Matrix(2, 1));
    cusparseSpSVDescr_t state;
    REQUIRE(cusparseSpSV_createDescr(&state));
    BUFFERED(cusparseSpSV, _analysis, PLAIN, &one, a, x, y, REAL, CUSPARSE_SPSV_ALG_DEFAULT, state);
    auto solve = [&](const char *label) {
        REQUIRE(cusparseSpSV_solve(handle, PLAIN, &one, a, x, y, REAL, CUSPARSE_SPSV_ALG_DEFAULT, state));
        show(label, y.read());
    };
    solve("analysed");
    REQUIRE(cudaMemcpy(a.values, Array(from_rows(3, {4, 2, 1})), 12, cudaMemcpyDeviceToDevice));
    solve("changed");
    REQUIRE(cusparseSpSV_updateMatrix(handle, state, a.values, CUSPARSE_SPSV_UPDATE_GENERAL));
    solve("updated");
    REQUIRE(cusparseSpSV_updateMatrix(handle, state, Array(from_rows(2, {8, 2})), CUSPARSE_SPSV_UPDATE_DIAGONAL));
    solve("new diagonal");
}

static void pivots()
{
    auto policy = CUSPARSE_SOLVE_POLICY_NO_LEVEL;
    Array buffer = scratch(1 << 16);
    int position, size;
    for (int boosts : {0, 1}) {
        Sparse a(from_rows(3, {1, 2, 0, 2, 4, 1, 0, 1, 3}), CSR, ONE);
        csrilu02Info_t info;
        double tolerance = 0.1;
        float boost = 0.5;
        REQUIRE(cusparseCreateCsrilu02Info(&info));
        REQUIRE(cusparseScsrilu02_numericBoost(handle, info, boosts, &tolerance, &boost));
        REQUIRE(cusparseScsrilu02_bufferSize(handle, 3, a.count, general(ONE), a.values, a.major, a.minor, info, &size));
        REQUIRE(cusparseScsrilu02_analysis(handle, 3, a.count, general(ONE), a.values, a.major, a.minor, info, policy, buffer));
        REQUIRE(cusparseScsrilu02(handle, 3, a.count, general(ONE), a.values, a.major, a.minor, info, policy, buffer));
        SHOW(cusparseXcsrilu02_zeroPivot(handle, info, &position));
        printf("position %d\n", position);
        if (boosts)
            show("boosted", a.values.read());
    }
    for (double corner : {4, 3}) {
        Sparse a(from_rows(2, {1, 2, 2, corner}));
        csric02Info_t info;
        REQUIRE(cusparseCreateCsric02Info(&info));
        REQUIRE(cusparseScsric02_bufferSize(handle, 2, 4, general(), a.values, a.major, a.minor, info, &size));
        REQUIRE(cusparseScsric02_analysis(handle, 2, 4, general(), a.values, a.major, a.minor, info, policy, buffer));
        REQUIRE(cusparseScsric02(handle, 2, 4, general(), a.values, a.major, a.minor, info, policy, buffer));
        SHOW(cusparseXcsric02_zeroPivot(handle, info, &position));
        printf("position %d, above the diagonal %g\n", position, a.values.read()(1).real());
    }
}

// The graph outlives its descriptors, and reads its scalars when it runs.
static void graph()
{
    Sparse a(from_rows(2, {1, 2, 0, 3}));
    Vector x(from_rows(2, {1, 10})), y(Matrix(2, 1));
    Array scalars(from_rows(2, {2, 1})), buffer = scratch(1 << 16);
    cudaStream_t stream;
    cudaGraph_t captured;
    cudaGraphExec_t executable;
    REQUIRE(cudaStreamCreate(&stream));
    REQUIRE(cusparseSetStream(handle, stream));
    REQUIRE(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    REQUIRE(cusparseSpMV(handle, PLAIN, scalars, a, x, scalars.data + 4, y, REAL, ANY, buffer));
    REQUIRE(cudaStreamEndCapture(stream, &captured));
    REQUIRE(cusparseDestroySpMat(a));
    REQUIRE(cudaGraphInstantiate(&executable, captured));
    show("captured", y.read());
    for (float alpha : {2, 100}) {
        REQUIRE(cudaMemcpy(scalars, &alpha, sizeof alpha, cudaMemcpyHostToDevice));
        REQUIRE(cudaGraphLaunch(executable, stream));
        show("launched", y.read());
    }
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    type = REAL;
    REQUIRE(cusparseCreate(&handle));
    descriptors(), sorts(), cancelling_product(), changed_triangle(), pivots(), bad_arguments(), graph();
    return cusparseDestroy(handle);
}
