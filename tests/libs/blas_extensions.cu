// cuBLAS's extensions give a GPU's statuses and results: 64-bit sizes, groups, QR, and mixed types.
// flags: -lcublas
// once
#include <cublas_v2.h>

#include "typed_array.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER;
constexpr cublasGemmAlgo_t ANY = CUBLAS_GEMM_DEFAULT;
static cublasHandle_t h;
static const float two = 2, three = 3;
static const cuComplex z = {2, -1};

// Operands of whole numbers, and an array of pointers into each.
struct Operands {
    TypedArray x, y, out;
    Buffer<char *> xs, ys, outs;
    static std::vector<char *> members(const TypedArray &array) { return {array.as() + 1024, array.as(), array.as() + 2048}; }
    Operands(cudaDataType in, cudaDataType to)
        : x(in, whole_numbers(4096, 1, 3)), y(in, whole_numbers(4096, 2, 3)), out(to, whole_numbers(4096, 3, 3)),
          xs(members(x)), ys(members(y)), outs(members(out))
    {
    }
};

// Converts to a pointer of whatever type the routine takes.
struct Any {
    void *address;
    template <class P> operator P *() const { return (P *)address; }
};

#define CASE(in, to, ...)                                                                                     \
    {                                                                                                         \
        Operands o(in, to);                                                                                   \
        Any a{o.x.as()}, b{o.y.as()}, c{o.out.as()}, as{(char **)o.xs}, bs{(char **)o.ys}, cs{(char **)o.outs}; \
        (void)a, (void)b, (void)c, (void)as, (void)bs, (void)cs;                                              \
        info = 99;                                                                                            \
        int status = (__VA_ARGS__);                                                                           \
        printf(#in " " #to " " #__VA_ARGS__ ": %d", status);                                                  \
        REQUIRE(cudaDeviceSynchronize());                                                                     \
        if (status == 0)                                                                                      \
            printf(", %08x", checksum(std::vector<unsigned>{o.x.digest(), o.y.digest(), o.out.digest()}));    \
        printf(info == 99 ? "\n" : ", info %d\n", info);                                                      \
    }

static int info;

static void wide_sizes()
{
    CASE(F32, F32, cublasSgemm_64(h, N, N, -1, 2, 2, &two, a, 2, b, 2, &two, c, 2))
    CASE(F32, F32, cublasSgemm_64(h, N, N, 3, 2, 2, &two, a, 2, b, 2, &two, c, 3))
    CASE(F32, F32, cublasSgemm_v2_64(h, N, T, 3, 4, 5, &two, a, 6, b, 7, &two, c, 8))
    CASE(F32, F32, cublasSaxpy_64(h, -(int64_t(1) << 32) + 5, &two, a, 1, c, 1))
    CASE(F32, F32, cublasSsyrkx_64(h, LOWER, N, 4, 3, &two, a, 5, b, 5, &three, c, 5))
    CASE(F32, F32, cublasSgeam_64(h, T, N, 4, 3, &two, a, 5, &three, b, 5, c, 5))
    CASE(F32, F32, cublasSgemmBatched_64(h, N, N, 4, 3, 2, &two, as, 5, bs, 5, &three, cs, 5, 3))
    CASE(C32, C32, cublasChemv_64(h, LOWER, 5, &z, a, 5, b, -2, &z, c, 1))
    CASE(F16, F16, cublasGemmStridedBatchedEx_64(h, N, N, 8, 8, 8, &two, a, F16, 8, 64, b, F16, 8, 64, &three, c, F16, 8, 64, 2, CUBLAS_COMPUTE_32F, ANY))
}

static void groups()
{
    const cublasOperation_t ops[] = {N, T};
    const int m[] = {8, 16}, n[] = {4, 8}, ld[] = {16, 16}, sizes[] = {1, 2}, none[] = {0, 3}, bad[] = {8, -1};
    const int64_t m64[] = {8, 16}, n64[] = {4, 8}, ld64[] = {16, 16}, sizes64[] = {1, 2};
    const float alphas[] = {2, -1}, betas[] = {0, 3};
    const double wide[] = {2, -1};
#define GROUPED(m, n, ldc, count, sizes) cublasSgemmGroupedBatched(h, ops, ops, m, n, n, alphas, as, ld, bs, ld, betas, cs, ldc, count, sizes)
#define GROUPED_EX(in, to, compute) cublasGemmGroupedBatchedEx(h, ops, ops, m, n, m, alphas, as, in, ld, bs, in, ld, betas, cs, to, ld, 2, sizes, CUBLAS_COMPUTE_##compute)
    CASE(F32, F32, GROUPED(m, n, ld, 2, sizes))
    CASE(F32, F32, GROUPED(m, n, ld, 2, none))
    CASE(F32, F32, GROUPED(m, none, ld, 2, sizes))
    CASE(F32, F32, GROUPED(m, n, ld, 0, sizes))
    CASE(F32, F32, GROUPED(m, n, ld, -1, sizes))
    CASE(F32, F32, GROUPED(bad, n, ld, 2, sizes))
    CASE(F32, F32, GROUPED(m, n, n, 2, sizes))
    CASE(F32, F32, GROUPED(m, n, ld, 2, bad))
    CASE(F32, F32, GROUPED(nullptr, n, ld, 2, sizes))
    CASE(F32, F32, cublasSgemmGroupedBatched_64(h, ops, ops, m64, n64, n64, alphas, as, ld64, bs, ld64, betas, cs, ld64, 2, sizes64))
    CASE(F64, F64, cublasDgemmGroupedBatched(h, ops, ops, n, n, n, wide, as, ld, bs, ld, wide, cs, ld, 2, sizes))
    CASE(F16, F16, GROUPED_EX(F16, F16, 32F))
    CASE(BF16, BF16, GROUPED_EX(BF16, BF16, 32F))
    CASE(F32, F32, GROUPED_EX(F32, F32, 32F_FAST_TF32))
    CASE(F16, F32, GROUPED_EX(F16, F32, 32F))
    CASE(F16, F16, GROUPED_EX(F16, F16, 16F))
    CASE(I8, I32, GROUPED_EX(I8, I32, 32I))
    REQUIRE(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    CASE(F32, F32, GROUPED(m, n, ld, 2, sizes))
    REQUIRE(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
}

static void factorisations()
{
    CASE(F64, F64, cublasDgeqrfBatched(h, 5, 3, as, 6, cs, &info, 3))
    CASE(F64, F64, cublasDgeqrfBatched(h, 4, 4, as, 6, cs, &info, 3))
    CASE(F64, F64, cublasDgeqrfBatched(h, 3, 5, as, 6, cs, &info, 3))
    CASE(C64, C64, cublasZgeqrfBatched(h, 5, 3, as, 6, cs, &info, 3))
    CASE(C64, C64, cublasZgeqrfBatched(h, 3, 3, as, 6, cs, &info, 3))
    CASE(F32, F32, cublasSgeqrfBatched(h, -1, 3, as, 6, cs, &info, 3))
    CASE(F32, F32, cublasSgeqrfBatched(h, 5, -1, as, 6, cs, &info, 3))
    CASE(F32, F32, cublasSgeqrfBatched(h, 5, 3, as, 4, cs, &info, 3))
    CASE(F32, F32, cublasSgeqrfBatched(h, 5, 3, as, 6, cs, &info, -1))
    CASE(F32, F32, cublasSgeqrfBatched(h, 5, 0, as, 6, cs, &info, 3))
    CASE(F64, F64, cublasDgelsBatched(h, N, 5, 3, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F64, F64, cublasDgelsBatched(h, N, 4, 4, 1, as, 6, cs, 7, &info, b, 3))
    CASE(C64, C64, cublasZgelsBatched(h, N, 5, 3, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, T, 5, 3, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 3, 5, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, -1, 3, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, -1, 2, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, 3, -1, as, 6, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, 3, 2, as, 4, cs, 7, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, 3, 2, as, 6, cs, 4, &info, nullptr, 3))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, 3, 2, as, 6, cs, 7, &info, nullptr, -1))
    CASE(F32, F32, cublasSgelsBatched(h, N, 5, 3, 0, as, 6, cs, 7, &info, nullptr, 0))
    {
        Buffer<double> a({1, 2, 2, 0, 0, 0}), c({1, 1, 1});
        Buffer<double *> as(std::vector<double *>{a}), cs(std::vector<double *>{c});
        Buffer<int> infos(1);
        REQUIRE(cublasDgelsBatched(h, N, 3, 2, 1, as, 3, cs, 3, &info, infos, 1));
        printf("a column of zeros: info %d\n", infos.read()[0]);
    }
}

static void mixed_types()
{
    const half parameters[] = {-1.0f, 2.0f, 3.0f, -1.0f, 4.0f};
    const float wide[] = {-1, 2, 3, -1, 4};
    CASE(F16, F16, cublasCopyEx(h, 20, a, F16, -2, c, F16, 1))
    CASE(F64, F64, cublasCopyEx(h, 20, a, F64, 2, c, F64, 1))
    CASE(F16, F32, cublasCopyEx(h, 20, a, F16, 2, c, F32, 1))
    CASE(BF16, BF16, cublasSwapEx(h, 20, a, BF16, 2, c, BF16, -1))
    CASE(F16, F16, cublasIamaxEx(h, 20, a, F16, 3, &info))
    CASE(C32, C32, cublasIaminEx(h, 20, a, C32, 1, &info))
    CASE(F16, F16, cublasRotEx(h, 20, a, F16, 1, c, F16, 2, parameters + 1, parameters + 2, F16, F32))
    CASE(F16, F16, cublasRotEx(h, 20, a, F16, 1, c, F16, 2, &two, &three, F32, F32))
    CASE(C32, C32, cublasRotEx(h, 20, a, C32, 1, c, C32, 2, &two, &three, F32, C32))
    CASE(C32, C32, cublasRotEx(h, 20, a, C32, 1, c, C32, 2, &z, &z, C32, C32))
    CASE(F16, F16, cublasRotmEx(h, 20, a, F16, 1, c, F16, 2, parameters, F16, F32))
    CASE(F32, F32, cublasRotmEx(h, 20, a, F32, 1, c, F32, 2, wide, F32, F32))
    REQUIRE(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE));
    CASE(F16, F16, cublasAsumEx(h, 20, a, F16, 2, c, F16, F32))
    CASE(F16, F32, cublasAsumEx(h, 20, a, F16, 2, c, F32, F32))
    CASE(C32, F32, cublasAsumEx(h, 20, a, C32, 2, c, F32, C32))
    CASE(C32, F32, cublasAsumEx(h, 20, a, C32, 2, c, F32, F32))
    CASE(F16, F32, cublasDotEx(h, 20, a, F16, 2, b, F16, 1, c, F32, F32))
    CASE(F32, F32, cublasIsamax_64(h, 20, a, 1, c))
    REQUIRE(cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST));
    CASE(F16, F16, cublasHSHgemvStridedBatched(h, N, 5, 4, &two, a, 6, 32, b, 1, 8, &three, c, 2, 16, 3))
    CASE(F16, F32, cublasHSSgemvBatched(h, T, 5, 4, &two, as, 6, bs, 2, &three, cs, 1, 3))
    CASE(BF16, BF16, cublasTSTgemvBatched(h, N, 5, 4, &two, as, 6, bs, 1, &three, cs, 1, 3))
    CASE(BF16, F32, cublasTSSgemvStridedBatched_64(h, T, 5, 4, &two, a, 6, 32, b, 1, 8, &three, c, 2, 16, 3))
    CASE(C8, C32, cublasCgemmEx(h, H, N, 8, 4, 8, &z, a, C8, 8, b, C8, 8, &z, c, C32, 8))
    CASE(C8, C32, cublasGemmEx(h, N, N, 7, 3, 5, &z, a, C8, 7, b, C8, 5, &z, c, C32, 7, CUBLAS_COMPUTE_32F, ANY))
    CASE(C32, C32, cublasCgemm3mEx(h, N, T, 8, 4, 8, &z, a, C32, 8, b, C32, 8, &z, c, C32, 8))
    CASE(C32, C32, cublasCgemm3mBatched(h, N, T, 5, 4, 3, &z, as, 8, bs, 8, &z, cs, 8, 3))
    CASE(C32, C32, cublasCgemm3mStridedBatched(h, N, T, 5, 4, 3, &z, a, 8, 64, b, 8, 64, &z, c, 8, 64, 3))
    CASE(C8, C32, cublasCsyrkEx(h, LOWER, N, 8, 4, &z, a, C8, 8, &z, c, C32, 8))
    CASE(C32, C32, cublasCsyrk3mEx(h, LOWER, T, 8, 4, &z, a, C32, 8, &z, c, C32, 8))
    CASE(C8, C32, cublasCherkEx(h, LOWER, H, 8, 4, &two, a, C8, 8, &three, c, C32, 8))
    CASE(C32, C32, cublasCherk3mEx(h, LOWER, N, 8, 4, &two, a, C32, 8, &three, c, C32, 8))
    CASE(F32, F32, cublasGemmEx(h, N, N, 4, 4, 4, &two, a, F32, 4, b, F32, 4, &two, c, F32, 4, CUBLAS_COMPUTE_32F, cublasGemmAlgo_t(50)))
    CASE(E4M3, F32, cublasGemmEx(h, T, N, 16, 16, 16, &two, a, E4M3, 16, b, E4M3, 16, &two, c, F32, 16, CUBLAS_COMPUTE_32F, ANY))
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    REQUIRE(cublasCreate(&h));
    wide_sizes();
    groups();
    factorisations();
    mixed_types();
    return cublasDestroy(h);
}
