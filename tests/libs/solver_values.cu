// Each of cuSOLVER's factorisations must multiply back to its matrix, in each type.
// flags: -lcusolver
// once
#include "algebra.h"
#include <cusolverDn.h>

constexpr int M = 7, N = 5;
constexpr auto LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
constexpr auto LEFT = CUBLAS_SIDE_LEFT;
constexpr auto VECTORS = CUSOLVER_EIG_MODE_VECTOR;
static cusolverDnHandle_t handle;
static cusolverDnParams_t parameters;
static int *info, length;
static size_t bytes, host_bytes;
static char on_host[1 << 22];

static Array workspace() { return scratch(16 * size_t(length)); }
static Array reals(int rows, int columns = 1) { return {rows, columns, real_type()}; }
static Array pointers_to(const Array &a, int stride)
{
    return {Matrix(2, 1, [&](int i, int) { return double(size_t(a.data + i * stride * size_of(type))); }), CUDA_R_64I};
}
static Matrix side_by_side(const Matrix &a, const Matrix &b)
{
    return {a.rows, 2 * a.columns, [&](int i, int j) { return j < a.columns ? a(i, j) : b(i, j - a.columns); }};
}

#define CALL(name, ...) TYPED(cusolverDn, name, handle, __VA_ARGS__)
#define CALL2(real, complex, ...) TYPED2(cusolverDn, real, complex, handle, __VA_ARGS__)
#define SIZED2(real, complex, ...)                                       \
    CALL2(real##_bufferSize, complex##_bufferSize, __VA_ARGS__, &length), \
        CALL2(real, complex, __VA_ARGS__, workspace(), length, info)
#define SIZED(name, ...) SIZED2(name, name, __VA_ARGS__)
#define WORKSPACES scratch(bytes), bytes, on_host, host_bytes
#define SIZED_64(name, ...)                                                             \
    REQUIRE(cusolverDnX##name##_bufferSize(handle, __VA_ARGS__, &bytes, &host_bytes)), \
        REQUIRE(cusolverDnX##name(handle, __VA_ARGS__, WORKSPACES, info))

static void cholesky()
{
    Matrix a = dominant(hermitian(random_matrix(N, N))), x = random_matrix(N, 2);
    Array lower(a.lower()), upper(a.upper()), b(a * x), b64(a * x);
    SIZED(potrf, LOWER, N, lower, N);
    Matrix l = lower.read();
    EXPECT(l * l.adjoint(), a);
    CALL(potrs, LOWER, N, 2, lower, N, b, N, info);
    EXPECT(b.read(), x);
    SIZED(potri, LOWER, N, lower, N);
    EXPECT(a * (lower.read().lower() + lower.read().lower(true).adjoint() + -1 * identity(N)), identity(N));

    SIZED_64(potrf, parameters, UPPER, N, type, upper, N, type);
    REQUIRE(cusolverDnXpotrs(handle, parameters, UPPER, N, 2, type, upper, N, type, b64, N, info));
    EXPECT(b64.read(), x);
    SIZED_64(trtri, UPPER, CUBLAS_DIAG_NON_UNIT, N, type, upper, N);
    EXPECT(upper.read().upper() * l.adjoint(), identity(N));
    Array product(l);
    SIZED(lauum, LOWER, N, product, N);
    EXPECT(product.read().lower(), (l.adjoint() * l).lower());

    Array both(side_by_side(a, 4 * a)), sides(a * x);
    CALL(potrfBatched, LOWER, N, pointers_to(both, N * N), N, info, 2);
    CALL(potrsBatched, LOWER, N, 1, pointers_to(both, N * N), N, pointers_to(sides, N), N, info, 2);
    EXPECT(sides.read(), side_by_side(x.part(N, 1), 0.25 * x.part(N, 1, 1)));
}

static void lu()
{
    Matrix tall = random_matrix(M, N), a = dominant(random_matrix(N, N)), x = random_matrix(N, 2);
    Array factors(tall), exchanged(tall), pivots(N, 1, CUDA_R_32I), wide_pivots(N, 1, CUDA_R_64I);
    CALL(getrf_bufferSize, M, N, factors, M, &length);
    CALL(getrf, M, N, factors, M, workspace(), pivots, info);
    CALL(laswp, N, exchanged, M, 1, N, pivots, 1);
    EXPECT(factors.read().lower(true) * factors.read().part(N, N).upper(), exchanged.read());

    Array in_order(a), b(a.adjoint() * x);
    CALL(getrf, N, N, in_order, N, workspace(), nullptr, info);
    EXPECT(in_order.read().lower(true) * in_order.read().upper(), a);
    CALL(getrs, CUBLAS_OP_C, N, 2, in_order, N, nullptr, b, N, info);
    EXPECT(b.read(), x);

    Matrix reversed(N, N, [&](int i, int j) { return a(N - 1 - i, j); });
    Array wide(reversed), b64(reversed * x);
    REQUIRE(cusolverDnXgetrf_bufferSize(handle, parameters, N, N, type, wide, N, type, &bytes, &host_bytes));
    REQUIRE(cusolverDnXgetrf(handle, parameters, N, N, type, wide, N, wide_pivots, type, WORKSPACES, info));
    REQUIRE(cusolverDnXgetrs(handle, parameters, CUBLAS_OP_N, N, 2, type, wide, N, wide_pivots, type, b64, N, info));
    EXPECT(b64.read(), x);

    // A zero diagonal forces blocks of two rows.
    Matrix symmetric(4, 4, [](int i, int j) { return i == j ? 0.0 : 1.0 + i * j; }), y = random_matrix(4, 1);
    Array blocks(symmetric), side(symmetric * y);
    CALL(sytrf_bufferSize, 4, blocks, 4, &length);
    CALL(sytrf, LOWER, 4, blocks, 4, pivots, workspace(), length, info);
    wide_pivots = Array(pivots.read(), CUDA_R_64I);
    SIZED_64(sytrs, LOWER, 4, 1, type, blocks, 4, wide_pivots, type, side, 4);
    EXPECT(side.read(), y);
}

static void refined()
{
    if (type != CUDA_R_64F)
        return;
    Matrix a = dominant(random_matrix(N, N)), tall = random_matrix(M, N), x = random_matrix(N, 2);
    Array on_a(a), on_tall(tall), b(a * x), long_b(tall * x), solution(N, 2), fit(N, 2), pivots(N, 1, CUDA_R_32I);
    int refinements;
    REQUIRE(cusolverDnDSgesv_bufferSize(handle, N, 2, on_a, N, pivots, b, N, solution, N, nullptr, &bytes));
    REQUIRE(cusolverDnDSgesv(handle, N, 2, on_a, N, pivots, b, N, solution, N, scratch(bytes), bytes, &refinements, info));
    EXPECT(solution.read(), x);
    REQUIRE(cusolverDnDDgels_bufferSize(handle, M, N, 2, on_tall, M, long_b, M, fit, N, nullptr, &bytes));
    REQUIRE(cusolverDnDDgels(handle, M, N, 2, on_tall, M, long_b, M, fit, N, scratch(bytes), bytes, &refinements, info));
    EXPECT(fit.read(), x);
}

static Matrix two_diagonals(const Array &diagonal, const Array &above, bool mirrored)
{
    Matrix d = diagonal.read(), e = above.read();
    return {N, N, [&](int i, int j) { return i == j ? d(i) : j == i + 1 ? e(i) : mirrored && i == j + 1 ? e(j) : 0; }};
}

static void householder()
{
    Matrix a = random_matrix(M, N);
    Array qr(a), qr64(a), tau(N), applied(a), t(N, N);
    CALL(geqrf_bufferSize, M, N, qr, M, &length);
    CALL(geqrf, M, N, qr, M, tau, workspace(), length, info);
    Matrix r = qr.read().upper(), v = qr.read().lower(true);
    SIZED2(ormqr, unmqr, LEFT, is_complex() ? CUBLAS_OP_C : CUBLAS_OP_T, M, N, N, qr, M, tau, applied, M);
    EXPECT(applied.read(), r);
#define LARFT handle, parameters, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, M, N, type, qr, M, type, tau, type, t, N, type
    REQUIRE(cusolverDnXlarft_bufferSize(LARFT, &bytes, &host_bytes));
    REQUIRE(cusolverDnXlarft(LARFT, WORKSPACES));
    EXPECT((identity(M) + -1 * v * t.read().upper() * v.adjoint()) * r, a);
    SIZED_64(geqrf, parameters, M, N, type, qr64, M, type, tau, type);
    SIZED2(orgqr, ungqr, M, N, N, qr64, M, tau);
    EXPECT(qr64.read() * r.part(N, N), a);

    Array q(a), diagonal = reals(N), above = reals(N), right_tau(N);
    CALL(gebrd_bufferSize, M, N, &length);
    CALL(gebrd, M, N, q, M, diagonal, above, tau, right_tau, workspace(), length, info);
    Array p(q.read().part(N, N));
    SIZED2(orgbr, ungbr, LEFT, M, N, N, q, M, tau);
    SIZED2(orgbr, ungbr, CUBLAS_SIDE_RIGHT, N, N, M, p, N, right_tau);
    EXPECT(q.read() * two_diagonals(diagonal, above, false) * p.read(), a);

    Matrix h = hermitian(random_matrix(N, N));
    Array reduced(h), whole(identity(N));
    SIZED2(sytrd, hetrd, LOWER, N, reduced, N, diagonal, above, tau);
    SIZED2(ormtr, unmtr, LEFT, LOWER, CUBLAS_OP_N, N, N, reduced, N, tau, whole, N);
    SIZED2(orgtr, ungtr, LOWER, N, reduced, N, tau);
    EXPECT(whole.read(), reduced.read());
    EXPECT(whole.read() * two_diagonals(diagonal, above, true) * whole.read().adjoint(), h);
}

static void eigenvalues()
{
    Matrix a = hermitian(random_matrix(N, N)), b = dominant(hermitian(random_matrix(N, N)));
    Array v(a), w = reals(N, 2), on_b(b);
    auto expect_pairs = [&](const Matrix &metric, int count, int line) {
        Matrix vectors = v.read().part(N, count);
        expect_near(a * vectors, metric * vectors * w.read().part(count, 1).as_diagonal(), line);
        expect_near(vectors.adjoint() * metric * vectors, identity(count), line);
        v = Array(a), on_b = Array(b);
    };
#define PAIRS(metric, count) expect_pairs(metric, count, __LINE__)
    SIZED2(syevd, heevd, VECTORS, UPPER, N, v, N, w);
    Matrix all = w.read();
    PAIRS(identity(N), N);
    int found;
    SIZED2(syevdx, heevdx, VECTORS, CUSOLVER_EIG_RANGE_I, LOWER, N, v, N, 0, 0, 2, 4, &found, w);
    EXPECT(w.read().part(found, 1), column_of(std::vector{all(1), all(2), all(3)}));
    PAIRS(identity(N), 3);
    int64_t wide_found;
    Scalar low((all(2) + all(3)) / 2.0, real_type()), high(1000, real_type());
    SIZED_64(syevdx, parameters, VECTORS, CUSOLVER_EIG_RANGE_V, LOWER, N, type, v, N, low, high, 0, 0, &wide_found, real_type(), w, type);
    EXPECT(w.read().part(wide_found, 1), column_of(std::vector{all(3), all(4)}));
    PAIRS(identity(N), 2);
    SIZED2(sygvd, hegvd, CUSOLVER_EIG_TYPE_1, VECTORS, LOWER, N, v, N, on_b, N, w);
    PAIRS(b, N);
    SIZED2(sygvdx, hegvdx, CUSOLVER_EIG_TYPE_1, VECTORS, CUSOLVER_EIG_RANGE_I, UPPER, N, v, N, on_b, N, 0, 0, 4, 5, &found, w);
    PAIRS(b, 2);

    syevjInfo_t jacobi;
    REQUIRE(cusolverDnCreateSyevjInfo(&jacobi));
    CALL2(syevj_bufferSize, heevj_bufferSize, VECTORS, LOWER, N, v, N, w, &length, jacobi);
    CALL2(syevj, heevj, VECTORS, LOWER, N, v, N, w, workspace(), length, info, jacobi);
    PAIRS(identity(N), N);
    CALL2(sygvj_bufferSize, hegvj_bufferSize, CUSOLVER_EIG_TYPE_1, VECTORS, LOWER, N, v, N, on_b, N, w, &length, jacobi);
    CALL2(sygvj, hegvj, CUSOLVER_EIG_TYPE_1, VECTORS, LOWER, N, v, N, on_b, N, w, workspace(), length, info, jacobi);
    PAIRS(b, N);
    REQUIRE(cusolverDnDestroySyevjInfo(jacobi));

    Array both(side_by_side(a, 2 * a));
#define BATCH handle, parameters, CUSOLVER_EIG_MODE_NOVECTOR, LOWER, N, type, both, N, real_type(), w, type
    REQUIRE(cusolverDnXsyevBatched_bufferSize(BATCH, &bytes, &host_bytes, 2));
    REQUIRE(cusolverDnXsyevBatched(BATCH, WORKSPACES, info, 2));
    EXPECT(w.read(), side_by_side(all.part(N, 1), 2 * all.part(N, 1)));

    // A real matrix's vectors for a conjugate pair come as a real part and an imaginary one.
    Matrix general = random_matrix(N, N);
    Array on_general(general), values(N, 1, real_type() == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F);
    SIZED_64(geev, parameters, CUSOLVER_EIG_MODE_NOVECTOR, VECTORS, N, type, on_general, N, values.t, values, type, nullptr, 1, type, v, N, type);
    Matrix lambda = values.read(), stored = v.read();
    Matrix vectors(N, N, [&](int i, int j) {
        double sign = is_complex() ? 0 : lambda(j).imag();
        return sign > 0 ? Number(stored(i, j).real(), stored(i, j + 1).real()) : sign < 0 ? Number(stored(i, j - 1).real(), -stored(i, j).real()) : stored(i, j);
    });
    EXPECT(general * vectors, vectors * lambda.as_diagonal());
    EXPECT((vectors.adjoint() * vectors).where(identity(N)), identity(N));
}

static void singular_values()
{
    Matrix a = random_matrix(M, N);
    Array s = reals(N, 2), u(M, 2 * M), v(N, 2 * N), copy(a);
    auto product = [&](int rank, bool holds_adjoint) {
        Matrix right = v.read().part(N, N);
        Matrix result = u.read().part(M, rank) * s.read().part(rank, 1).as_diagonal() * (holds_adjoint ? right : right.part(N, rank).adjoint());
        u = Array(M, 2 * M), copy = Array(a);
        return result;
    };
    CALL(gesvd_bufferSize, M, N, &length);
    CALL(gesvd, 'S', 'A', M, N, copy, M, s, u, M, v, N, workspace(), length, reals(N), info);
    Matrix all = s.read().part(N, 1), best_two = u.read().part(M, 2) * all.part(2, 1).as_diagonal() * v.read().part(2, N);
    EXPECT(product(N, true), a);
    SIZED_64(gesvd, parameters, 'A', 'S', M, N, type, copy, M, real_type(), s, type, u, M, type, v, N, type);
    EXPECT(product(N, true), a);
    SIZED_64(gesvdr, parameters, 'S', 'S', M, N, 2, 3, 2, type, copy, M, real_type(), s, type, u, M, type, v, N, type);
    EXPECT(product(2, false), best_two);
    double errors[2];
#define POLAR handle, parameters, VECTORS, 1, M, N, type, copy, M, real_type(), s, type, u, M, type, v, N, type
    REQUIRE(cusolverDnXgesvdp_bufferSize(POLAR, &bytes, &host_bytes));
    REQUIRE(cusolverDnXgesvdp(POLAR, WORKSPACES, info, errors));
    EXPECT(product(N, false), a);

    gesvdjInfo_t jacobi;
    REQUIRE(cusolverDnCreateGesvdjInfo(&jacobi));
    Array flat(a.adjoint());
    CALL(gesvdj_bufferSize, VECTORS, 0, N, M, flat, N, s, v, N, u, M, &length, jacobi);
    CALL(gesvdj, VECTORS, 0, N, M, flat, N, s, v, N, u, M, workspace(), length, info, jacobi);
    EXPECT(u.read().part(M, M).adjoint() * u.read().part(M, M), identity(M));
    EXPECT(product(N, false), a);
    Array both(side_by_side(a, 3 * a));
#define APPROXIMATE VECTORS, N, M, N, both, M, M * N, s, N, u, M, M * N, v, N, N * N
    CALL(gesvdaStridedBatched_bufferSize, APPROXIMATE, &length, 2);
    CALL(gesvdaStridedBatched, APPROXIMATE, workspace(), length, info, errors, 2);
    EXPECT(s.read(), side_by_side(all, 3 * all));
    EXPECT(product(N, false), a);
    CALL(gesvdjBatched_bufferSize, VECTORS, M, N, both, M, s, u, M, v, N, &length, jacobi, 2);
    CALL(gesvdjBatched, VECTORS, M, N, both, M, s, u, M, v, N, workspace(), length, info, jacobi, 2);
    EXPECT(u.read().part(M, N, M) * (3 * all).as_diagonal() * v.read().part(N, N, N).adjoint(), 3 * a);
    REQUIRE(cusolverDnDestroyGesvdjInfo(jacobi));
}

int main()
{
    REQUIRE(cusolverDnCreate(&handle));
    REQUIRE(cusolverDnCreateParams(&parameters));
    info = scratch(8);
    RUN(cholesky), RUN(lu), RUN(refined), RUN(householder), RUN(eigenvalues), RUN(singular_values);
    return cusolverDnDestroy(handle);
}
