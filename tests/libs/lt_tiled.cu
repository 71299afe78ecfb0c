// Products of 8-bit integers in the tiled orders, with each kind of alpha, against plain loops.
// Hopper dropped these orders, so there the refusal is the right answer.
// flags: -lcublasLt
// once
#include <cublasLt.h>

#include "typed_array.h"

constexpr int M = 40, N = 36, K = 64, ROOM = 8192;
static cublasLtHandle_t lt;

struct Layout : cublasLtMatrixLayoutOpaque_t {
    Layout(cudaDataType type, int rows, int columns, int leading, cublasLtOrder_t order = CUBLASLT_ORDER_COL)
    {
        REQUIRE(cublasLtMatrixLayoutInit(this, type, rows, columns, leading));
        REQUIRE(cublasLtMatrixLayoutSetAttribute(this, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
    }
};

static void reorder(const TypedArray &from, Layout of_from, const TypedArray &to, Layout of_to)
{
    const float one = 1, zero = 0;
    cublasLtMatrixTransformDescOpaque_t how;
    REQUIRE(cublasLtMatrixTransformDescInit(&how, F32));
    REQUIRE(cublasLtMatrixTransform(lt, &how, &one, from.as(), &of_from, &zero, nullptr, nullptr, to.as(), &of_to, 0));
}

static bool is_right(cublasLtOrder_t order, int leading, cudaDataType out, cublasLtPointerMode_t mode)
{
    const std::vector<double> a = whole_numbers(ROOM, 1, 3), b = whole_numbers(ROOM, 2, 3), c = whole_numbers(ROOM, 3, 9),
                              alphas = whole_numbers(M, 4, 3), betas = whole_numbers(M, 5, 3);
    TypedArray tiled_a(I8, a), tiled_b(I8, b), tiled_c(out, c), result(out, c), on_alphas(F32, alphas), on_betas(F32, betas);
    Layout of_a(I8, M, K, 32 * M, CUBLASLT_ORDER_COL32), of_b(I8, N, K, leading, order), of_c(out, M, N, 32 * M, CUBLASLT_ORDER_COL32);
    reorder({I8, a}, {I8, M, K, M}, tiled_a, of_a);
    reorder({I8, b}, {I8, N, K, N}, tiled_b, of_b);
    reorder(result, {out, M, N, M}, tiled_c, of_c);

    const cublasOperation_t flip = CUBLAS_OP_T;
    const int one = 1;
    const bool by_rows = mode != CUBLASLT_POINTER_MODE_HOST;
    cublasLtMatmulDescOpaque_t product;
    REQUIRE(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32I, by_rows ? F32 : I32));
    REQUIRE(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_TRANSB, &flip, sizeof flip));
    REQUIRE(cublasLtMatmulDescSetAttribute(&product, CUBLASLT_MATMUL_DESC_POINTER_MODE, &mode, sizeof mode));
    int status = cublasLtMatmul(lt, &product, by_rows ? on_alphas.as<void>() : &one, tiled_a.as(), &of_a, tiled_b.as(), &of_b,
                                by_rows ? on_betas.as<void>() : &one, tiled_c.as(), &of_c, tiled_c.as(), &of_c, nullptr, nullptr, 0, 0);
    int major;
    REQUIRE(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    if (status)
        return status == CUBLAS_STATUS_NOT_SUPPORTED && major >= 9;

    reorder(tiled_c, of_c, result, {out, M, N, M});
    const std::vector<double> got = result.values();
    bool right = true;
    for (int at = 0; at < M * N; at++) {
        double sum = 0;
        for (int k = 0; k < K; k++)
            sum += a[at % M + k * M] * b[at / M + k * N];
        double beta = mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? betas[at % M] : 0;
        right &= got[at] == (by_rows ? std::fmax(-128, std::fmin(127, alphas[at % M] * sum + beta * c[at])) : sum + c[at]);
    }
    return right;
}

int main()
{
    REQUIRE(cublasLtCreate(&lt));
    printf("%d\n", is_right(CUBLASLT_ORDER_COL4_4R2_8C, 32 * 40, I32, CUBLASLT_POINTER_MODE_HOST));
    printf("%d\n", is_right(CUBLASLT_ORDER_COL32_2R_4R4, 32 * 64, I32, CUBLASLT_POINTER_MODE_HOST));
    printf("%d\n", is_right(CUBLASLT_ORDER_COL4_4R2_8C, 32 * 40, I8, CUBLASLT_POINTER_MODE_DEVICE_VECTOR));
    printf("%d\n", is_right(CUBLASLT_ORDER_COL32_2R_4R4, 32 * 64, I8, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO));
}
