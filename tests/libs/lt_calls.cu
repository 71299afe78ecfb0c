// cuBLASLt around its products: descriptors, algorithms, transforms, stream order and capture.
// flags: -lcublasLt -lcublas
// once
#include <cublasLt.h>
#include <cublas_v2.h>

#include "typed_array.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
static cublasLtHandle_t lt;
static const float one = 1, zero = 0;

struct Layout : cublasLtMatrixLayoutOpaque_t {
    Layout(cudaDataType type, int rows, int columns, int leading, int order = CUBLASLT_ORDER_COL, int batch = 1)
    {
        const int64_t stride = batch > 1 ? 4096 : 0;
        REQUIRE(cublasLtMatrixLayoutInit(this, type, rows, columns, leading));
        REQUIRE(cublasLtMatrixLayoutSetAttribute(this, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
        REQUIRE(cublasLtMatrixLayoutSetAttribute(this, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, sizeof batch));
        REQUIRE(cublasLtMatrixLayoutSetAttribute(this, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
    }
};

// Prints each attribute as NUMBER:SIZE=VALUE.
template <class Descriptor, class Attribute>
void show_attributes(const char *kind, Descriptor descriptor, int count,
                     cublasStatus_t (*get)(Descriptor, Attribute, void *, size_t, size_t *))
{
    printf("%s", kind);
    for (int i = 0; i < count; i++) {
        size_t size = 0;
        unsigned long long value = 0;
        if (get(descriptor, Attribute(i), nullptr, 0, &size) == 0 && size <= 8 && get(descriptor, Attribute(i), &value, size, nullptr) == 0)
            printf(" %d:%zu=%llx", i, size, value);
    }
    printf("\n");
}

static void descriptors()
{
    cublasLtMatrixLayout_t layout, other;
    cublasLtMatmulDesc_t product, another;
    cublasLtMatmulPreference_t preference;
    cublasLtMatrixTransformDesc_t transform;
    REQUIRE(cublasLtMatrixLayoutCreate(&layout, F16, 3, 4, 5));
    REQUIRE(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_64F, F64));
    REQUIRE(cublasLtMatmulPreferenceCreate(&preference));
    REQUIRE(cublasLtMatrixTransformDescCreate(&transform, F64));
    show_attributes("layout", layout, 9, cublasLtMatrixLayoutGetAttribute);
    show_attributes("product", product, 38, cublasLtMatmulDescGetAttribute);
    show_attributes("preference", preference, 13, cublasLtMatmulPreferenceGetAttribute);
    show_attributes("transform", transform, 4, cublasLtMatrixTransformDescGetAttribute);
    int64_t wide = 1;
    int odd = 77, negative = -1;
    size_t size;
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 0, nullptr));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 8, &size));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, &wide, 4, &size));
    SHOW(cublasLtMatrixLayoutGetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &wide, 8, &size));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &wide, 8));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, &wide, 4));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_LD, nullptr, 8));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, cublasLtMatrixLayoutAttribute_t(15), &odd, 4));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &odd, 4));
    SHOW(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &negative, 4));
    SHOW(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &odd, 4));
    SHOW(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &odd, 4));
    SHOW(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_POINTER_MODE, &odd, 4));
    SHOW(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_FAST_ACCUM, &odd, 4));
    SHOW(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &odd, 4));
    SHOW(cublasLtMatrixLayoutCreate(&other, F32, 4, 4, 2));
    SHOW(cublasLtMatrixLayoutCreate(&other, cudaDataType(63), 4, 4, 4));
    SHOW(cublasLtMatmulDescCreate(&another, cublasComputeType_t(0), F32));
    SHOW(cublasLtMatmulDescCreate(&another, CUBLAS_COMPUTE_32F, F64));
    SHOW(cublasLtMatmulDescDestroy(nullptr));
    SHOW(cublasLtMatrixLayoutDestroy(nullptr));
    SHOW(cublasLtMatmulPreferenceDestroy(nullptr));
    SHOW(cublasLtMatrixLayoutSetAttribute(nullptr, CUBLASLT_MATRIX_LAYOUT_LD, &wide, 8));
    SHOW(cublasLtMatrixLayoutCreate(nullptr, F32, 4, 4, 4));
    SHOW(cublasLtDestroy(nullptr));
    SHOW(cublasLtLoggerSetLevel(9));
    SHOW(cublasLtLoggerSetLevel(0));
    SHOW(cublasLtHeuristicsCacheSetCapacity(100));
    SHOW(cublasLtHeuristicsCacheGetCapacity(&size) ? -1 : size);
    SHOW(cublasLtGetVersion() / 10000);
}

static void algorithms()
{
    Buffer<float> a(std::vector<float>(1024, 2)), d(1024);
    Buffer<char> workspace(1 << 20);
    Layout of(F32, 16, 16, 16);
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatmulPreferenceOpaque_t preference;
    cublasLtMatmulHeuristicResult_t results[8], checked;
    cublasLtMatmulAlgo_t algo, blank = {};
    cublasHandle_t blas;
    int found, ids[4], value = 1;
    size_t size;
    REQUIRE(cublasCreate(&blas));
    REQUIRE(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, F32));
    REQUIRE(cublasLtMatmulPreferenceInit(&preference));
    REQUIRE(cublasLtMatmulAlgoGetHeuristic(lt, &product, &of, &of, &of, &of, &preference, 8, results, &found));
    REQUIRE(cublasLtMatmulAlgoGetIds(lt, CUBLAS_COMPUTE_32F, F32, F32, F32, F32, F32, 4, ids, &found));
    REQUIRE(cublasLtMatmulAlgoInit(lt, CUBLAS_COMPUTE_32F, F32, F32, F32, F32, F32, ids[0], &algo));
    SHOW(cublasLtMatmulAlgoCheck(lt, &product, &of, &of, &of, &of, &results[0].algo, &checked));
    SHOW(cublasLtMatmulAlgoCheck(lt, &product, &of, &of, &of, &of, &blank, &checked));
    SHOW(cublasLtMatmulAlgoConfigGetAttribute(&algo, CUBLASLT_ALGO_CONFIG_ID, &value, 4, &size) || value != ids[0]);
    SHOW(cublasLtMatmulAlgoConfigSetAttribute(&algo, CUBLASLT_ALGO_CONFIG_ID, &value, 4));
    SHOW(cublasLtMatmulAlgoConfigSetAttribute(&algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &value, 4));
    SHOW(cublasLtMatmulAlgoCapGetAttribute(&algo, CUBLASLT_ALGO_CAP_TILE_IDS, nullptr, 0, &size));
    SHOW(cublasLtMatmulAlgoCapGetAttribute(&algo, CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT, &value, 4, &size));
    SHOW(cublasLtMatmulAlgoInit(lt, CUBLAS_COMPUTE_32F, F32, F32, F32, F32, F32, 9999, &algo));
    SHOW(cublasLtMatmulAlgoGetIds(lt, CUBLAS_COMPUTE_32F, F32, F64, F32, F32, F32, 4, ids, &found));
    SHOW(cublasLtMatmulAlgoGetIds(lt, CUBLAS_COMPUTE_32F, F32, F32, F32, F32, F32, 0, ids, &found));
    SHOW(cublasLtMatmulAlgoGetHeuristic(lt, &product, &of, &of, &of, &of, &preference, 0, results, &found));
    SHOW(cublasLtMatmulAlgoGetHeuristic(lt, &product, &of, &of, &of, &of, nullptr, 1, results, &found));
    SHOW(cublasLtMatmulAlgoGetHeuristic(nullptr, &product, &of, &of, &of, &of, &preference, 1, results, &found));
#define SHOW_EXPANDED(call) SHOW(call)
#define MATMUL(handle, algo, workspace, bytes) cublasLtMatmul(handle, &product, &one, a, &of, a, &of, &zero, d, &of, d, &of, algo, workspace, bytes, 0)
    SHOW_EXPANDED(MATMUL((cublasLtHandle_t)blas, nullptr, nullptr, 0));
    SHOW_EXPANDED(MATMUL(nullptr, nullptr, nullptr, 0));
    SHOW_EXPANDED(MATMUL(lt, &blank, nullptr, 0));
    SHOW_EXPANDED(MATMUL(lt, nullptr, nullptr, 4096));
    SHOW_EXPANDED(MATMUL(lt, nullptr, workspace + 16, 4096));
    SHOW_EXPANDED(MATMUL(lt, nullptr, workspace + 1, 4096));
    SHOW(cudaDeviceSynchronize());
}

static void transform(const char *what, cudaDataType scale, cublasOperation_t op, double alpha, cudaDataType from,
                      Layout of_a, double beta, Layout *of_b, cudaDataType to, Layout of_c, int mode = 0)
{
    TypedArray a(from, whole_numbers(8192, 1, 100)), b(from, whole_numbers(8192, 2, 100)), c(to, whole_numbers(8192, 3, 1));
    TypedArray on_device[] = {{scale, {alpha, 0}}, {scale, {beta, 0}}};
    std::vector<char> on_host[] = {encode(scale, {alpha, 0}), encode(scale, {beta, 0})};
    cublasLtMatrixTransformDescOpaque_t how;
    REQUIRE(cublasLtMatrixTransformDescInit(&how, scale));
    REQUIRE(cublasLtMatrixTransformDescSetAttribute(&how, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, &op, sizeof op));
    REQUIRE(cublasLtMatrixTransformDescSetAttribute(&how, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, &mode, sizeof mode));
    int status = cublasLtMatrixTransform(lt, &how, mode ? on_device[0].as() : on_host[0].data(), a.as(), &of_a,
                                         mode ? on_device[1].as() : on_host[1].data(), of_b ? b.as() : nullptr, of_b, c.as(), &of_c, 0);
    printf("%s: status %d, %08x\n", what, status, status ? 0 : c.digest());
}

static void transforms()
{
#define TRANSFORM(...) transform(#__VA_ARGS__, __VA_ARGS__)
    Layout floats(F32, 20, 40, 41, 1), wrong(F32, 20, 39, 20);
    TRANSFORM(F32, T, 2, F32, {F32, 40, 20, 44}, -3, &floats, F32, {F32, 20, 40, 23});
    TRANSFORM(F32, N, 2, F32, {F32, 20, 40, 20}, 3, &floats, F32, {F32, 20, 40, 40, 1}, 1);
    TRANSFORM(F32, N, 1, F32, {F32, 20, 40, 20, 0, 2}, 0, nullptr, F32, {F32, 20, 40, 40, 1, 2});
    TRANSFORM(F32, N, 1, F32, {F32, 20, 40, 20}, 0, nullptr, F32, {F32, 20, 40, 40, 1, 2});
    TRANSFORM(F32, N, 1, F32, {F32, 20, 40, 20}, 1, &wrong, F32, {F32, 20, 40, 20});
    TRANSFORM(F32, N, 1, F32, {F32, 20, 40, 20}, 1, nullptr, F32, {F32, 20, 40, 20});
    TRANSFORM(F32, T, 1, F32, {F32, 20, 40, 20}, 0, nullptr, F32, {F32, 20, 40, 20});
    TRANSFORM(F32, N, 1, F32, {F32, 20, 40, 19}, 0, nullptr, F32, {F32, 20, 40, 20});
    TRANSFORM(F32, N, 0.5, F32, {F32, 20, 40, 20}, 0, nullptr, F16, {F16, 20, 40, 20});
    TRANSFORM(F32, N, 3, BF16, {BF16, 20, 40, 20}, 0, nullptr, F32, {F32, 20, 40, 20});
    TRANSFORM(F16, T, 2, F16, {F16, 40, 20, 40}, 0, nullptr, F16, {F16, 20, 40, 20});
    TRANSFORM(F64, T, 2, F64, {F64, 40, 20, 40}, 0, nullptr, F64, {F64, 20, 40, 20});
    TRANSFORM(C32, H, 2, C32, {C32, 40, 20, 40}, 0, nullptr, C32, {C32, 20, 40, 20});
    TRANSFORM(F32, N, 1.5, F32, {F32, 20, 40, 20}, 0, nullptr, I8, {I8, 20, 40, 20});
    TRANSFORM(F32, N, 0.5, I32, {I32, 20, 40, 20}, 0, nullptr, I32, {I32, 20, 40, 20});
    TRANSFORM(F32, N, 1, I8, {I8, 24, 64, 24}, 0, nullptr, I8, {I8, 24, 64, 768, 3});
    TRANSFORM(F32, N, 1, I8, {I8, 64, 64, 64}, 0, nullptr, I8, {I8, 64, 64, 2048, 4});
    TRANSFORM(F32, T, 1, I8, {I8, 40, 20, 1280, 3}, 0, nullptr, I8, {I8, 20, 40, 20});
    TRANSFORM(F32, N, 1, I8, {I8, 20, 40, 20}, 0, nullptr, I8, {I8, 20, 40, 768, 3});
}

// Descriptors and host scalars are read during the call, and a captured call runs at each launch.
static void streams()
{
    Buffer<float> a(std::vector<float>(64, 1)), d(64);
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cublasLtMatmulDesc_t product;
    REQUIRE(cudaStreamCreate(&stream));
    REQUIRE(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (float alpha = 1; alpha < 3; alpha++) {
        Layout of(F32, 8, 8, 8);
        REQUIRE(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, F32));
        REQUIRE(cublasLtMatmul(lt, product, &alpha, a, &of, a, &of, &one, d, &of, d, &of, nullptr, nullptr, 0, stream));
        REQUIRE(cublasLtMatmulDescDestroy(product));
    }
    REQUIRE(cudaStreamEndCapture(stream, &graph));
    REQUIRE(cudaGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < 3; i++)
        REQUIRE(cudaGraphLaunch(executable, stream));
    printf("replayed: %g\n", d.read()[63]);
}

int main()
{
    setvbuf(stdout, nullptr, _IOLBF, 0);
    REQUIRE(cublasLtCreate(&lt));
    descriptors();
    algorithms();
    transforms();
    streams();
    return cublasLtDestroy(lt);
}
