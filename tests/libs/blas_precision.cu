// TF32 modes and half sums round as a GPU's do. The expected values are an H200's.
// flags: -lcublas -lcublasLt
// once
#include <cublasLt.h>
#include <cublas_v2.h>

#include "typed_array.h"

constexpr cublasOperation_t N = CUBLAS_OP_N;
constexpr int SIZE = 256;
static cublasHandle_t h;
static const float one = 1, zero = 0;

// Each product multiplies `x` by one, so its first element shows how x was rounded.
struct Rounding {
    Buffer<float> a, b, c{2 * SIZE * SIZE};
    static std::vector<float> unit()
    {
        std::vector<float> values(2 * SIZE * SIZE);
        values[0] = 1;
        return values;
    }
    Rounding(float x) : a(std::vector<float>(2 * SIZE * SIZE, x)), b(unit()) {}
    void show(int status) { printf(" %a", status ? NAN : c.read()[0]); }
    void gemm(int m, int n, int k) { show(cublasSgemm(h, N, N, m, n, k, &one, a, m, b, k, &zero, c, m)); }
    void gemm_ex(cublasComputeType_t compute)
    {
        show(cublasGemmEx(h, N, N, SIZE, SIZE, SIZE, &one, a, F32, SIZE, b, F32, SIZE, &zero, c, F32, SIZE, compute, CUBLAS_GEMM_DEFAULT));
    }
};

static void tf32()
{
    Rounding r(1 + 0x1p-13f);
    for (int math : {0, 1, 2, 3, 19, 4}) {
        REQUIRE(cublasSetMathMode(h, cublasMath_t(math)));
        printf("math mode %d:", math);
        r.gemm(SIZE, SIZE, SIZE);
        for (int compute : {68, 69, 74, 75, 77})
            r.gemm_ex(cublasComputeType_t(compute));
        printf("\n");
    }
    REQUIRE(cublasSetMathMode(h, CUBLAS_TF32_TENSOR_OP_MATH));
    printf("ties and range:");
    for (float x : {1 + 1.0f / 2048, 1 + 3.0f / 2048, 1 + 1.5f / 2048, 1e6f, 1e-7f})
        Rounding(x).gemm(SIZE, SIZE, SIZE);
    printf("\nshapes:");
    r.gemm(1, 64, 64), r.gemm(64, 1, 64), r.gemm(64, 64, 1), r.gemm(2, 2, 2);
    printf("\nbatches:");
    for (int n : {16, 64})
        r.show(cublasSgemmStridedBatched(h, N, N, n, n, n, &one, r.a, n, 0, r.b, n, 0, &zero, r.c, n, n * n, 8));
    printf("\ngemv, syrkx, complex:");
    const cuComplex unit = {1, 0}, none = {0, 0};
    cuComplex *a = (cuComplex *)(float *)r.a, *b = (cuComplex *)(float *)r.b, *c = (cuComplex *)(float *)r.c;
    r.show(cublasSgemv(h, N, 64, 64, &one, r.a, 64, r.b, 1, &zero, r.c, 1));
    r.show(cublasSsyrkx(h, CUBLAS_FILL_MODE_LOWER, N, 64, 64, &one, r.a, 64, r.b, 64, &zero, r.c, 64));
    r.show(cublasCgemm(h, N, N, 64, 64, 64, &unit, a, 64, b, 64, &none, c, 64));
    REQUIRE(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));

    printf("\ncuBLASLt:");
    for (cublasComputeType_t compute : {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32}) {
        cublasLtMatmulDescOpaque_t product;
        cublasLtMatrixLayoutOpaque_t of;
        REQUIRE(cublasLtMatmulDescInit(&product, compute, F32));
        REQUIRE(cublasLtMatrixLayoutInit(&of, F32, 64, 64, 64));
        r.show(cublasLtMatmul((cublasLtHandle_t)h, &product, &one, r.a, &of, r.b, &of, &zero, r.c, &of, r.c, &of, nullptr, nullptr, 0, 0));
    }
    printf("\n");
}

// A tensor core adds 16 products to a sum and then rounds it.
static void half_sums()
{
    const std::vector<double> a = whole_numbers(SIZE * SIZE, 1, 1000, 1.0 / 1024), b = whole_numbers(SIZE * SIZE, 2, 1000, 1.0 / 1024),
                              c = whole_numbers(SIZE * SIZE, 3, 1000, 1.0 / 256);
    TypedArray on_a(F16, a), on_b(F16, b), on_c(F16, c);
    const half alpha = 0.3f, beta = 0.7f;
    REQUIRE(cublasHgemm(h, N, N, SIZE, SIZE, SIZE, &alpha, on_a.as<half>(), SIZE, on_b.as<half>(), SIZE, &beta, on_c.as<half>(), SIZE));
    const std::vector<double> got = on_c.values();
    int same = 0;
    for (int i = 0; i < 1024; i++) {
        double sum = 0;
        for (int k = 0; k < SIZE; k++) {
            sum += a[i % SIZE + k * SIZE] * b[k + i / SIZE * SIZE];
            sum = k % 16 == 15 ? float(half(sum)) : sum;
        }
        same += got[i] == float(half(float(alpha) * sum + float(half(float(beta) * c[i]))));
    }
    printf("half sums: %d of 1024 as modelled\n", same);

    const half unit = 1.0f, none = 0.0f;
    TypedArray tenths(F16, std::vector<double>(64 * 4096, 0.1f)), ones(F16, std::vector<double>(64 * 4096, 1));
    REQUIRE(cublasSetMathMode(h, CUBLAS_PEDANTIC_MATH));
    printf("pedantic sums of 0.1:");
    for (int k : {8, 256, 1024, 4096}) {
        REQUIRE(cublasHgemm(h, N, N, 64, 64, k, &unit, tenths.as<half>(), 64, ones.as<half>(), k, &none, on_c.as<half>(), 64));
        printf(" %.8g", on_c.values()[0]);
    }
    printf("\n");
}

static void extremes_with_nans()
{
    Buffer<float> x({1, NAN, 5, NAN});
    int places[3];
    REQUIRE(cublasIsamax(h, 4, x, 1, &places[0]));
    REQUIRE(cublasIsamin(h, 4, x, 1, &places[1]));
    REQUIRE(cublasIsamax(h, 3, x + 1, 1, &places[2]));
    printf("extremes among NaNs: %d %d %d\n", places[0], places[1], places[2]);
}

int main()
{
    REQUIRE(cublasCreate(&h));
    tf32();
    half_sums();
    extremes_with_nans();
}
