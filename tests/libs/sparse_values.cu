// cuSPARSE's routines against dense arithmetic on the host, in each type, format, base and order.
// flags: -lcusparse
// once
#include "sparse.h"

static Number alpha() { return Number(2, is_complex()); }
static const Number beta = -3;
static std::vector<cusparseOperation_t> ops()
{
    return is_complex() ? std::vector{PLAIN, FLIP, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE} : std::vector{PLAIN, FLIP};
}

static void spmv()
{
    for (auto format : {CSR, CSC, COO})
        for (auto op : ops())
            for (bool other : {false, true}) {
                if (format == CSC && op > FLIP)
                    continue;
                Matrix a = random_matrix(9, 7, 3), x = random_matrix(a.op(op).columns, 1), y = random_matrix(a.op(op).rows, 1);
                Sparse on_a(a, format, other ? ONE : ZERO, other);
                Vector on_x(x), on_y(other ? NAN * y : y);
                BUFFERED(cusparseSpMV, , op, Scalar(alpha()), on_a, on_x, Scalar(other ? 0 : beta), on_y, type, CUSPARSE_SPMV_ALG_DEFAULT);
                EXPECT(on_y.read(), alpha() * a.op(op) * x + (other ? 0 : beta) * y);
            }
}

// Large enough to be shared among threads, with one row that holds many of the entries.
static void long_spmv()
{
    const int n = 60000;
    std::vector<int> offsets = {0}, columns;
    Matrix x = random_matrix(n, 1), wanted(n, 1);
    for (int i = 0; i < n; i++, offsets.push_back(columns.size()))
        for (int k = 0; k < (i == 100 ? n : i % 3); k++)
            columns.push_back(i == 100 ? k : (i / 2 + k * 7)), wanted(i) += x(columns.back());
    cusparseSpMatDescr_t a;
    Array ones(Matrix(columns.size(), 1, [](int, int) { return 1.0; }));
    REQUIRE(cusparseCreateCsr(&a, n, n, columns.size(), integers(offsets), integers(columns), ones, I32, I32, ZERO, type));
    Vector on_x(x), on_y(x);
    BUFFERED(cusparseSpMV, , PLAIN, Scalar(1), a, on_x, Scalar(1), on_y, type, CUSPARSE_SPMV_ALG_DEFAULT);
    EXPECT(on_y.read(), wanted + x);
}

static void spmm()
{
    for (auto format : {CSR, COO})
        for (auto on_a : ops())
            for (auto on_b : ops())
                for (auto order : {BY_ROW, BY_COLUMN}) {
                    int width = on_a == on_b && on_b <= FLIP ? 1 : 5;
                    Matrix a = random_matrix(9, 7, 3), b = random_matrix(a.op(on_a).columns, width), c = random_matrix(a.op(on_a).rows, width);
                    Sparse sparse(a, format);
                    Dense x(b.op(on_b), order), y(c, order);
                    BUFFERED(cusparseSpMM, , on_a, on_b, Scalar(alpha()), sparse, x, Scalar(beta), y, type, CUSPARSE_SPMM_ALG_DEFAULT);
                    EXPECT(y.read(), alpha() * a.op(on_a) * b + beta * c);
                }
    // One matrix times a batch of three.
    Matrix a = random_matrix(4, 6, 2), b = random_matrix(6, 6);
    Sparse sparse(a);
    Array in(b), out(4, 6);
    cusparseDnMatDescr_t x, y;
    REQUIRE(cusparseCreateDnMat(&x, 6, 2, 6, in, type, BY_COLUMN));
    REQUIRE(cusparseCreateDnMat(&y, 4, 2, 4, out, type, BY_COLUMN));
    REQUIRE(cusparseCsrSetStridedBatch(sparse, 3, 0, 0));
    REQUIRE(cusparseDnMatSetStridedBatch(x, 3, 12));
    REQUIRE(cusparseDnMatSetStridedBatch(y, 3, 8));
    BUFFERED(cusparseSpMM, , PLAIN, PLAIN, Scalar(1), sparse, x, Scalar(0), y, type, CUSPARSE_SPMM_ALG_DEFAULT);
    EXPECT(out.read(), a * b);
}

static void mixed_types()
{
    const cudaDataType rows[][4] = {{CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
                                    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F},  {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
                                    {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},  {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F}};
    for (auto &t : rows) {
        if (type != CUDA_R_32F)
            return;
        Matrix a = random_matrix(9, 7, 3), x = random_matrix(7, 1), y = random_matrix(9, 1);
        Sparse on_a(a, CSR, ZERO, false, t[0]);
        Vector on_x(x, t[1]), on_y(y, t[2]);
        BUFFERED(cusparseSpMV, , PLAIN, Scalar(2, t[3]), on_a, on_x, Scalar(beta, t[3]), on_y, t[3], CUSPARSE_SPMV_ALG_DEFAULT);
        EXPECT(on_y.read(), 2 * a * x + beta * y);
    }
}

static void sddmm()
{
    for (auto op : {PLAIN, FLIP})
        for (auto order : {BY_ROW, BY_COLUMN}) {
            Matrix a = random_matrix(6, 11), b = random_matrix(11, 5), c = random_matrix(6, 5, 2);
            Dense x(a.op(op), order), y(b.op(op), order);
            Sparse result(c);
            BUFFERED(cusparseSDDMM, , op, op, Scalar(alpha()), x, y, Scalar(beta), result, type, CUSPARSE_SDDMM_ALG_DEFAULT);
            EXPECT(result.read(), (alpha() * a * b + beta * c).where(c));
        }
}

static void triangular()
{
    for (auto format : {CSR, COO})
        for (auto op : ops())
            for (auto fill : {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER}) {
                auto diagonal = cusparseDiagType_t(format == COO && op == PLAIN);
                Matrix a = dominant(random_matrix(6, 6, 2)), x = random_matrix(6, 3);
                Matrix t = (fill ? a.upper(diagonal) : a.lower(diagonal)).op(op);
                Sparse sparse(a, format, ONE);
                REQUIRE(cusparseSpMatSetAttribute(sparse, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
                REQUIRE(cusparseSpMatSetAttribute(sparse, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));

                cusparseSpSVDescr_t one;
                Vector in_place((t * x).part(6, 1));
                REQUIRE(cusparseSpSV_createDescr(&one));
                BUFFERED(cusparseSpSV, _analysis, op, Scalar(alpha()), sparse, in_place, in_place, type, CUSPARSE_SPSV_ALG_DEFAULT, one);
                REQUIRE(cusparseSpSV_solve(handle, op, Scalar(alpha()), sparse, in_place, in_place, type, CUSPARSE_SPSV_ALG_DEFAULT, one));
                EXPECT(in_place.read(), alpha() * x.part(6, 1));
                REQUIRE(cusparseSpSV_destroyDescr(one));

                cusparseSpSMDescr_t many;
                auto on_b = fill ? FLIP : PLAIN;
                Dense b((t * x).op(on_b), BY_ROW), c(Matrix(6, 3), BY_ROW);
                REQUIRE(cusparseSpSM_createDescr(&many));
                BUFFERED(cusparseSpSM, _analysis, op, on_b, Scalar(1), sparse, b, c, type, CUSPARSE_SPSM_ALG_DEFAULT, many);
                REQUIRE(cusparseSpSM_solve(handle, op, on_b, Scalar(1), sparse, b, c, type, CUSPARSE_SPSM_ALG_DEFAULT, many));
                EXPECT(c.read(), x);
                REQUIRE(cusparseSpSM_destroyDescr(many));
            }
}

static void spgemm()
{
    Matrix a = random_matrix(8, 6, 3), b = random_matrix(6, 9, 3);
    Sparse x(a), y(b), c(Matrix(8, 9));
    cusparseSpGEMMDescr_t job;
    size_t bytes[5];
    Scalar factor(alpha()), zero(0);
    REQUIRE(cusparseSpGEMM_createDescr(&job));
#define PRODUCT handle, PLAIN, PLAIN, factor, x, y, zero, c, type, CUSPARSE_SPGEMM_DEFAULT, job
    REQUIRE(cusparseSpGEMM_workEstimation(PRODUCT, bytes, nullptr));
    REQUIRE(cusparseSpGEMM_workEstimation(PRODUCT, bytes, scratch(bytes[0])));
    REQUIRE(cusparseSpGEMM_compute(PRODUCT, bytes + 1, nullptr));
    REQUIRE(cusparseSpGEMM_compute(PRODUCT, bytes + 1, scratch(bytes[1])));
    c.allocate();
    REQUIRE(cusparseSpGEMM_copy(PRODUCT));
    EXPECT(c.read(), alpha() * a * b);
    REQUIRE(cusparseSpGEMM_destroyDescr(job));

    c = Sparse(Matrix(8, 9));
    REQUIRE(cusparseSpGEMM_createDescr(&job));
#define PATTERN handle, PLAIN, PLAIN, x, y, c, CUSPARSE_SPGEMM_DEFAULT, job
    REQUIRE(cusparseSpGEMMreuse_workEstimation(PATTERN, bytes, nullptr));
    REQUIRE(cusparseSpGEMMreuse_workEstimation(PATTERN, bytes, scratch(bytes[0])));
    REQUIRE(cusparseSpGEMMreuse_nnz(PATTERN, bytes + 1, nullptr, bytes + 2, nullptr, bytes + 3, nullptr));
    REQUIRE(cusparseSpGEMMreuse_nnz(PATTERN, bytes + 1, scratch(bytes[1]), bytes + 2, scratch(bytes[2]), bytes + 3, scratch(bytes[3])));
    c.allocate();
    REQUIRE(cusparseSpGEMMreuse_copy(PATTERN, bytes + 4, nullptr));
    REQUIRE(cusparseSpGEMMreuse_copy(PATTERN, bytes + 4, scratch(bytes[4])));
    for (double scale : {1, 5}) {
        REQUIRE(cusparseSpMatSetValues(x, Sparse(scale * a).values));
        REQUIRE(cusparseSpGEMMreuse_compute(PRODUCT));
        EXPECT(c.read(), scale * alpha() * a * b);
    }
    REQUIRE(cusparseSpGEMM_destroyDescr(job));
}

static void sum()
{
    Matrix a = random_matrix(5, 8, 3), b = random_matrix(5, 8, 3);
    Sparse x(a, CSR, ONE), y(b, CSR, ONE), c(Matrix(5, 8), CSR, ONE);
    size_t bytes;
    auto traits = general(ONE);
#define ADDENDS handle, 5, 8, Scalar(alpha()), traits, x.count, x.values, x.major, x.minor, Scalar(beta), traits, y.count, y.values, y.major, y.minor, traits, c.values, c.major, c.minor
    TYPED(cusparse, csrgeam2_bufferSizeExt, ADDENDS, &bytes);
    Array buffer = scratch(bytes);
    REQUIRE(cusparseXcsrgeam2Nnz(handle, 5, 8, traits, x.count, x.major, x.minor, traits, y.count, y.major, y.minor, traits, c.major, &c.count, buffer));
    c.allocate(c.count);
    TYPED(cusparse, csrgeam2, ADDENDS, buffer);
    EXPECT(c.read(), alpha() * a + beta * b);
}

static void vectors()
{
    Matrix x = random_matrix(12, 1, 2), y = random_matrix(12, 1);
    Sparse row(x.op(1), CSR, ONE);
    cusparseSpVecDescr_t sparse;
    REQUIRE(cusparseCreateSpVec(&sparse, 12, row.count, row.minor, row.values, I32, ONE, type));
    Vector dense(y), scattered(Matrix(12, 1));
    Scalar result(0);
    auto op = is_complex() ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE : PLAIN;
    BUFFERED(cusparseSpVV, , op, sparse, dense, result, type);
    EXPECT(column_of(std::vector{decode(type, result)}), x.adjoint() * y);
    REQUIRE(cusparseScatter(handle, sparse, scattered));
    EXPECT(scattered.read(), x);

    Matrix a = random_matrix(4, 12), z = random_matrix(4, 1);
    Array on_z(z);
    int bytes;
    TYPED(cusparse, gemvi_bufferSize, handle, PLAIN, 4, 12, row.count, &bytes);
    TYPED(cusparse, gemvi, handle, PLAIN, 4, 12, Scalar(alpha()), Array(a), 4, row.count, row.values, row.minor, Scalar(beta), on_z, ONE, scratch(bytes));
    EXPECT(on_z.read(), alpha() * a * x + beta * z);

    REQUIRE(cusparseAxpby(handle, Scalar(alpha()), sparse, Scalar(beta), dense));
    y = alpha() * x + beta * y;
    EXPECT(dense.read(), y);
    REQUIRE(cusparseRot(handle, Scalar(2), Scalar(3), sparse, dense));
    EXPECT(row.read().op(1), (2 * x + 3 * y).where(x));
    y = y + (y + -3 * x).where(x);
    EXPECT(dense.read(), y);
    REQUIRE(cusparseGather(handle, dense, sparse));
    EXPECT(row.read().op(1), y.where(x));
}

static void conversions()
{
    Matrix a = random_matrix(5, 7, 3);
    for (auto format : {CSR, CSC, COO})
        for (auto order : {BY_ROW, BY_COLUMN}) {
            Sparse sparse(Matrix(5, 7), format), wanted(a, format);
            Dense source(a, order), target(random_matrix(5, 7), order);
            size_t bytes;
            REQUIRE(cusparseDenseToSparse_bufferSize(handle, source, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
            Array buffer = scratch(bytes);
            REQUIRE(cusparseDenseToSparse_analysis(handle, source, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
            sparse.allocate();
            REQUIRE(cusparseDenseToSparse_convert(handle, source, sparse, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
            EXPECT(sparse.values.read(), wanted.values.read());
            BUFFERED(cusparseSparseToDense, , sparse, target, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
            EXPECT(target.read(), a);
        }
    Sparse csr(a, CSR, ONE), csc(Matrix(5, 7), CSC, ONE), coo(a, COO, ONE);
    csc.allocate(csr.count);
    BUFFERED(cusparseCsr2cscEx2, , 5, 7, csr.count, csr.values, csr.major, csr.minor, csc.values, csc.major, csc.minor, type, CUSPARSE_ACTION_NUMERIC, ONE, CUSPARSE_CSR2CSC_ALG1);
    EXPECT(csc.read(), a);
    Array rows(csr.count, 1, CUDA_R_32I), offsets(6, 1, CUDA_R_32I);
    REQUIRE(cusparseXcsr2coo(handle, csr.major, csr.count, 5, rows, ONE));
    EXPECT(rows.read(), coo.major.read());
    REQUIRE(cusparseXcoo2csr(handle, rows, csr.count, 5, offsets, ONE));
    EXPECT(offsets.read(), csr.major.read());
}

static void removed_routines()
{
    Matrix a = random_matrix(5, 7, 3), x = random_matrix(7, 2), y = random_matrix(5, 2);
    Sparse csr(Matrix(5, 7)), csc(Matrix(5, 7), CSC);
    Array counts(5, 1, CUDA_R_32I), dense(5, 7), out(y), flipped(7, 1);
    TYPED(cusparse, nnz, handle, CUSPARSE_DIRECTION_ROW, 5, 7, general(), Array(a), 5, counts, &csr.count);
    csr.allocate(csr.count), csc.allocate(csr.count);
    TYPED(cusparse, dense2csr, handle, 5, 7, general(), Array(a), 5, counts, csr.values, csr.major, csr.minor);
    TYPED(cusparse, csr2dense, handle, 5, 7, general(), csr.values, csr.major, csr.minor, dense, 5);
    EXPECT(dense.read(), a);
    TYPED(cusparse, csr2csc, handle, 5, 7, csr.count, csr.values, csr.major, csr.minor, csc.values, csc.minor, csc.major, CUSPARSE_ACTION_NUMERIC, ZERO);
    EXPECT(csc.read(), a);
    TYPED(cusparse, csrmm, handle, PLAIN, 5, 2, 7, csr.count, Scalar(1), general(), csr.values, csr.major, csr.minor, Array(x), 7, Scalar(beta), out, 5);
    EXPECT(out.read(), a * x + beta * y);
    TYPED(cusparse, csrmv, handle, FLIP, 5, 7, csr.count, Scalar(1), general(), csr.values, csr.major, csr.minor, Array(y), Scalar(0), flipped);
    EXPECT(flipped.read(), a.op(1) * y.part(5, 1));
}

// A 5 by 7 matrix in blocks of 3, which pad it to 6 by 9. Its top right block is empty.
static void blocks()
{
    Matrix entries = random_matrix(5, 7, 2), x = random_matrix(9, 2), y = random_matrix(6, 2);
    Matrix padded(6, 9, [&](int i, int j) { return i >= 5 || j >= 7 || (i < 3 && j >= 6) ? 0 : i % 3 == 0 && j % 3 == 0 ? 1 : entries(i, j); });
    for (auto direction : {CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN}) {
        Sparse a(padded.part(5, 7), CSR, ONE), again(Matrix(6, 9));
        Array offsets(3, 1, CUDA_R_32I), columns(5, 1, CUDA_R_32I), values(3, 15), one(y.part(6, 1)), two(y);
        int count;
        REQUIRE(cusparseXcsr2bsrNnz(handle, direction, 5, 7, general(ONE), a.major, a.minor, 3, general(), offsets, &count));
        TYPED(cusparse, csr2bsr, handle, direction, 5, 7, general(ONE), a.values, a.major, a.minor, 3, general(), values, offsets, columns);
        EXPECT(columns.read().part(count, 1), column_of(std::vector{0., 1., 0., 1., 2.}));
        EXPECT(values.read().part(3, 3), padded.part(3, 3).op(direction == CUSPARSE_DIRECTION_ROW));
        TYPED(cusparse, bsrmv, handle, direction, PLAIN, 2, 3, count, Scalar(alpha()), general(), values, offsets, columns, 3, Array(x), Scalar(beta), one);
        EXPECT(one.read(), (alpha() * padded * x + beta * y).part(6, 1));
        TYPED(cusparse, bsrmm, handle, direction, PLAIN, PLAIN, 2, 2, 3, count, Scalar(1), general(), values, offsets, columns, 3, Array(x), 9, Scalar(beta), two, 6);
        EXPECT(two.read(), padded * x + beta * y);
        again.allocate(9 * count);
        TYPED(cusparse, bsr2csr, handle, direction, 2, 3, general(), values, offsets, columns, 3, general(), again.values, again.major, again.minor);
        EXPECT(again.read(), padded);
    }
}

static void incomplete_factors()
{
    Matrix a = dominant(hermitian(random_matrix(8, 8, 4)));
    Sparse lu(a, CSR, ONE), cholesky(a, CSR, ONE);
    csrilu02Info_t of_lu;
    csric02Info_t of_cholesky;
    int bytes;
    REQUIRE(cusparseCreateCsrilu02Info(&of_lu));
    REQUIRE(cusparseCreateCsric02Info(&of_cholesky));
#define FACTOR(name, s, info)                                                                                          \
    {                                                                                                                  \
        TYPED(cusparse, name##_bufferSize, handle, 8, s.count, general(ONE), s.values, s.major, s.minor, info, &bytes); \
        Array buffer = scratch(bytes);                                                                                 \
        auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;                                                                 \
        TYPED(cusparse, name##_analysis, handle, 8, s.count, general(ONE), s.values, s.major, s.minor, info, policy, buffer); \
        TYPED(cusparse, name, handle, 8, s.count, general(ONE), s.values, s.major, s.minor, info, policy, buffer);     \
    }
    FACTOR(csrilu02, lu, of_lu)
    FACTOR(csric02, cholesky, of_cholesky)
    EXPECT((lu.read().lower(true) * lu.read().upper()).where(a), a);
    EXPECT((cholesky.read().lower() * cholesky.read().lower().adjoint()).where(a), a);
}

static void banded()
{
    const int n = 6, batch = 3;
    for (int reach : {1, 2}) {
        // Column p of each diagonal belongs to system p.
        std::vector<Matrix> bands(2 * reach + 1, Matrix(n, batch));
        Matrix x = random_matrix(n, batch), sides(n, batch), first(n, n);
        for (int p = 0; p < batch; p++)
            for (int i = 0; i < n; i++)
                for (int j = std::max(i - reach, 0); j <= i + reach && j < n; j++) {
                    Number entry = bands[j - i + reach](i, p) = random_matrix(1, 1)(0) + (i == j ? 20.0 : 0.0);
                    sides(i, p) += entry * x(j, p);
                    first(i, j) += p ? 0 : entry;
                }
        auto woven = [&](int band) { return Array(bands[band].op(1)); };
        Array strided(sides), interleaved(sides.op(1)), several(first * x), buffer = scratch(1 << 16);
        if (reach == 2) {
            TYPED(cusparse, gpsvInterleavedBatch, handle, 0, n, woven(0), woven(1), woven(2), woven(3), woven(4), interleaved, batch, buffer);
        } else {
            TYPED(cusparse, gtsvInterleavedBatch, handle, 1, n, woven(0), woven(1), woven(2), interleaved, batch, buffer);
            TYPED(cusparse, gtsv2StridedBatch, handle, n, Array(bands[0]), Array(bands[1]), Array(bands[2]), strided, batch, n, buffer);
            TYPED(cusparse, gtsv2, handle, n, batch, Array(bands[0]), Array(bands[1]), Array(bands[2]), several, n, buffer);
            EXPECT(strided.read(), x);
            EXPECT(several.read(), x);
        }
        EXPECT(interleaved.read().op(1), x);
    }
}

int main()
{
    REQUIRE(cusparseCreate(&handle));
    RUN(spmv), RUN(long_spmv), RUN(spmm), RUN(mixed_types), RUN(sddmm), RUN(triangular), RUN(spgemm), RUN(sum);
    RUN(vectors), RUN(conversions), RUN(removed_routines), RUN(incomplete_factors), RUN(banded), RUN(blocks);
    return cusparseDestroy(handle);
}
