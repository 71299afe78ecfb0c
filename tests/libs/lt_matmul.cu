// cublasLtMatmul gives a GPU's status and results for each type, layout, scale and epilogue.
// Each line changes one small product. The values are whole numbers, so sums are exact in any order.
// flags: -lcublasLt
// once
#include <cublasLt.h>
#include <functional>

#include "typed_array.h"

constexpr cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T, H = CUBLAS_OP_C;
constexpr int COUNT = 1 << 13, STRIDE = 2048, WORKSPACE = 32 << 20;
enum { A, B, C, D };
static cublasLtHandle_t handle;
static void *workspace;

struct Product {
    int m = 32, n = 16, k = 48, batch = 1, count = COUNT;
    cublasOperation_t on_a = T, on_b = N;
    cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
    cudaDataType scale = F32, type[4] = {F32, F32, F32, F32}, bias_type = F32, aux_type = F32;
    int order[4] = {}, pad[4] = {}, skew[4] = {};
    int epilogue = CUBLASLT_EPILOGUE_DEFAULT, mode = CUBLASLT_POINTER_MODE_HOST;
    int64_t aux_leading = 128;
    // Multiples of 16 keep GELU where it is exactly ReLU.
    double alpha = 16, beta = -32;
    bool in_place = false, by_pointers = false;
    std::function<void()> last = [] {};

    cublasLtMatmulDesc_t desc;
    cublasLtMatrixLayout_t layout[4];
    void *data[4], *bias, *aux, *alpha_at, *beta_at;
    float *factors, *maxima;

    void types(cudaDataType in, cudaDataType out) { types(in, in, out, out); }
    void types(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d)
    {
        type[A] = a, type[B] = b, type[C] = c, type[D] = bias_type = aux_type = d;
    }
    void orders(int a, int b, int c) { order[A] = a, order[B] = b, order[C] = order[D] = c; }
    void integers(cudaDataType out)
    {
        types(I8, out);
        compute = CUBLAS_COMPUTE_32I, scale = out == I8 ? F32 : I32, bias_type = F32;
        alpha = out == I8 ? 7 : 1, beta = 1;
    }
    void fp8(cudaDataType c, cudaDataType d)
    {
        types(E4M3, E4M3, c, d);
        bias_type = c == F16 ? F16 : BF16, aux_type = c;
    }
    template <class V> void set(cublasLtMatmulDescAttributes_t name, V value)
    {
        REQUIRE(cublasLtMatmulDescSetAttribute(desc, name, &value, sizeof value));
    }
    template <class V> void set(int matrix, cublasLtMatrixLayoutAttribute_t name, V value)
    {
        REQUIRE(cublasLtMatrixLayoutSetAttribute(layout[matrix], name, &value, sizeof value));
    }

    void describe()
    {
        const int rows[] = {on_a == N ? m : k, on_b == N ? k : n, m, m};
        const int columns[] = {on_a == N ? k : m, on_b == N ? n : k, n, n};
        for (int i : {A, B, C, D}) {
            int leading = order[i] == CUBLASLT_ORDER_COL ? rows[i] : order[i] == CUBLASLT_ORDER_ROW ? columns[i] : 32 * rows[i];
            REQUIRE(cublasLtMatrixLayoutCreate(&layout[i], type[i], rows[i], columns[i], leading + pad[i]));
            set(i, CUBLASLT_MATRIX_LAYOUT_ORDER, order[i]);
            set(i, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batch);
            if (by_pointers)
                set(i, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE, CUBLASLT_BATCH_MODE_POINTER_ARRAY);
            else if (batch != 1)
                set(i, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t(STRIDE));
        }
        REQUIRE(cublasLtMatmulDescCreate(&desc, compute, scale));
        set(CUBLASLT_MATMUL_DESC_TRANSA, on_a);
        set(CUBLASLT_MATMUL_DESC_TRANSB, on_b);
        set(CUBLASLT_MATMUL_DESC_POINTER_MODE, mode);
        set(CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
        if (epilogue & (4 | 16 | 256 | 512))
            set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
        if (epilogue & 128) {
            set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux);
            set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, aux_leading);
        }
    }

    int ask_heuristic()
    {
        cublasLtMatmulPreferenceOpaque_t preference;
        cublasLtMatmulHeuristicResult_t result;
        uint64_t bytes = WORKSPACE;
        int found = 0;
        REQUIRE(cublasLtMatmulPreferenceInit(&preference));
        REQUIRE(cublasLtMatmulPreferenceSetAttribute(&preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes));
        int status = cublasLtMatmulAlgoGetHeuristic(handle, desc, layout[A], layout[B], layout[C], layout[D], &preference, 1, &result, &found);
        return status ? status : found ? 0 : -1;
    }

    void run()
    {
        const bool is_mask = epilogue & (2 | 8), is_vector = mode >= CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
        TypedArray a(type[A], whole_numbers(count, 1, 2)), b(type[B], whole_numbers(count, 2, 2)),
            c(type[C], whole_numbers(count, 3, 2)), d(type[D], whole_numbers(count, 4, 2)),
            biases(bias_type, whole_numbers(256, 5, 2, 16)),
            auxiliary(is_mask ? I8 : aux_type, whole_numbers(count, 6, is_mask ? 127 : 2, is_mask ? 1 : 16)),
            alphas(scale, is_vector ? whole_numbers(256, 7, 3) : std::vector<double>{alpha, 1}),
            betas(scale, is_vector ? whole_numbers(256, 8, 3) : std::vector<double>{beta, 2}),
            scales(F32, whole_numbers(2048, 9, 2)), largest(F32, {7, 7});
        std::vector<char> host_alpha = encode(scale, {alpha, 1}), host_beta = encode(scale, {beta, 2});
        const TypedArray &out = in_place ? c : d, *arrays[] = {&a, &b, &c, &out};
        std::vector<void *> members;
        for (int i : {A, B, C, D})
            members.insert(members.end(), {arrays[i]->as() + 8192, arrays[i]->as()});
        Buffer<void *> pointers(members);
        for (int i : {A, B, C, D})
            data[i] = by_pointers ? (void *)(pointers + 2 * i) : arrays[i]->as() + skew[i];
        bias = biases.as(), aux = auxiliary.as(), factors = scales.as<float>(), maxima = largest.as<float>();
        alpha_at = mode == CUBLASLT_POINTER_MODE_HOST ? host_alpha.data() : alphas.as();
        beta_at = mode == CUBLASLT_POINTER_MODE_HOST || mode > CUBLASLT_POINTER_MODE_DEVICE_VECTOR ? host_beta.data() : betas.as();
        const unsigned old_bias = biases.digest(), old_aux = auxiliary.digest();
        describe();
        last();
        printf(" heuristic %d,", ask_heuristic());
        int status = cublasLtMatmul(handle, desc, alpha_at, data[A], layout[A], data[B], layout[B], beta_at, data[C], layout[C],
                                    data[D], layout[D], nullptr, workspace, WORKSPACE, 0);
        printf(" status %d", status);
        REQUIRE(cudaDeviceSynchronize());
        if (status == 0)
            printf(", D %08x", out.digest());
        if (biases.digest() != old_bias)
            printf(", bias %08x", biases.digest());
        if (auxiliary.digest() != old_aux)
            printf(", aux %08x", auxiliary.digest());
        if (largest.values() != std::vector<double>{7, 7})
            printf(", maxima %g %g", largest.values()[0], largest.values()[1]);
        printf("\n");
        for (cublasLtMatrixLayout_t each : layout)
            if (each)
                REQUIRE(cublasLtMatrixLayoutDestroy(each));
        REQUIRE(cublasLtMatmulDescDestroy(desc));
    }

    // A scale of 2, -1/2 and so on, at a 16-byte boundary.
    float *factor(int place, float value)
    {
        REQUIRE(cudaMemcpy(factors + 4 * place, &value, sizeof value, cudaMemcpyHostToDevice));
        return factors + 4 * place;
    }

    void try_all();
};

#define CASE(...)             \
    *this = Product();        \
    __VA_ARGS__;              \
    printf(#__VA_ARGS__ ":"); \
    run();
#define THEN(...) last = [&] { __VA_ARGS__; }
#define SET(name, value) set(CUBLASLT_MATMUL_DESC_##name, value)
#define LAYOUT(matrix, name, value) set(matrix, CUBLASLT_MATRIX_LAYOUT_##name, value)
#define EPILOGUE(name) epilogue = CUBLASLT_EPILOGUE_##name
#define COMPUTE(name) compute = CUBLAS_COMPUTE_##name
#define MODE(name) mode = CUBLASLT_POINTER_MODE_##name
#define SCALING(a, b)                                                                \
    SET(A_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_##a), SET(A_SCALE_POINTER, factors), \
    SET(B_SCALE_MODE, CUBLASLT_MATMUL_MATRIX_SCALE_##b), SET(B_SCALE_POINTER, factors + 1024)

void Product::try_all()
{
    // Types
    CASE(in_place = true)
    CASE(types(F16, F16))
    CASE(types(F16, F32))
    CASE(types(BF16, BF16))
    CASE(types(BF16, F32))
    CASE(types(I8, F32))
    CASE(types(F32, F16))
    CASE(types(F16, BF16, F32, F32))
    CASE(types(F16, F16, F32, F16))
    CASE(types(F16, F16, F16, F32))
    CASE(types(BF16, BF16, BF16, F32))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16)
    CASE(types(F16, F16), COMPUTE(16F))
    CASE(types(F16, F16), scale = F16)
    CASE(types(F64, F64), COMPUTE(64F), scale = F64)
    CASE(types(F64, F64), COMPUTE(64F))
    CASE(types(F64, F64))
    CASE(scale = F64)
    CASE(COMPUTE(32F_PEDANTIC))
    CASE(COMPUTE(32F_FAST_TF32))
    CASE(COMPUTE(32F_FAST_16F))
    CASE(COMPUTE(32F_FAST_16BF))
    CASE(COMPUTE(32F_EMULATED_16BFX9))
    CASE(types(BF16, BF16), COMPUTE(32F_FAST_TF32))
    CASE(types(F16, F16), COMPUTE(32F_FAST_16BF))
    CASE(types(C32, C32), scale = C32)
    CASE(types(C32, C32), scale = C32, on_a = on_b = H)
    CASE(types(C32, C32))
    CASE(types(C64, C64), scale = C64, COMPUTE(64F), on_a = H)
    CASE(types(C8, C32), scale = C32)
    CASE(types(C32, C32), scale = C32, on_a = H, orders(1, 1, 1))
    CASE(types(C32, C32), scale = C32, on_a = H, orders(1, 0, 0))
    CASE(types(C32, C32), scale = C32, on_a = H, orders(0, 0, 1))
    CASE(types(C32, C32), scale = C32, EPILOGUE(BIAS))
    CASE(types(C16, C32), scale = C32)
    CASE(types(C16, C16), scale = C32, THEN(for (int i : {A, B, C, D}) LAYOUT(i, PLANE_OFFSET, int64_t(8192))))
    CASE(types(CBF16, C32), scale = C32, on_a = H, THEN(for (int i : {A, B, C, D}) LAYOUT(i, PLANE_OFFSET, int64_t(8192))))

    // Layouts
    CASE(orders(1, 0, 1))
    CASE(orders(0, 1, 0), on_b = T)
    CASE(orders(0, 0, 1), types(F16, F16))
    CASE(order[C] = 1)
    CASE(order[D] = 1)
    CASE(order[C] = 1, beta = 0)
    CASE(m = 5, n = 3, k = 7, pad[A] = 1, pad[C] = 2)
    CASE(m = 5, n = 3, k = 7, types(BF16, BF16), skew[A] = skew[D] = 2)
    CASE(pad[A] = -1)
    CASE(pad[B] = -1)
    CASE(pad[C] = -1)
    CASE(pad[D] = -1)
    CASE(pad[C] = -32)
    CASE(pad[C] = -16, orders(1, 1, 1))
    CASE(pad[A] = -48)
    CASE(pad[C] = -1, beta = 0)
    CASE(in_place = true, pad[D] = 4)
    CASE(m = 0, pad[C] = pad[D] = 1)
    CASE(n = 0)
    CASE(k = 0, pad[A] = pad[B] = 4)
    CASE(k = 0)
    CASE(k = 0, pad[A] = pad[B] = 4, EPILOGUE(BIAS))
    CASE(orders(2, 2, 2))
    CASE(skew[A] = skew[B] = skew[C] = skew[D] = 4)
    CASE(THEN(LAYOUT(A, ROWS, uint64_t(40))))
    CASE(THEN(LAYOUT(D, COLS, uint64_t(8))))
    CASE(THEN(LAYOUT(C, COLS, uint64_t(8))))
    CASE(beta = 0, THEN(LAYOUT(C, COLS, uint64_t(8))))
    CASE(THEN(SET(TRANSC, T)))
    CASE(m = n, THEN(SET(TRANSC, T)))
    CASE(m = n, THEN(SET(FILL_MODE, CUBLAS_FILL_MODE_LOWER)))
    CASE(on_a = H)
    CASE(on_a = CUBLAS_OP_CONJG)

    // Null pointers
    CASE(THEN(layout[C] = nullptr))
    CASE(THEN(layout[A] = nullptr))
    CASE(THEN(layout[D] = nullptr))
    CASE(beta = 0, THEN(data[C] = nullptr))
    CASE(beta = 0, THEN(data[C] = nullptr, layout[C] = nullptr))
    CASE(THEN(data[C] = nullptr))
    CASE(THEN(data[A] = nullptr))
    CASE(THEN(data[D] = nullptr))

    // Batches
    CASE(batch = 3)
    CASE(batch = 0)
    CASE(batch = 3, THEN(LAYOUT(A, BATCH_COUNT, 1)))
    CASE(batch = 3, THEN(LAYOUT(C, BATCH_COUNT, 1)))
    CASE(batch = 3, THEN(LAYOUT(B, BATCH_COUNT, 2)))
    CASE(batch = 3, THEN(LAYOUT(C, STRIDED_BATCH_OFFSET, int64_t(0))))
    CASE(batch = 2, skew[A] = 8192, THEN(LAYOUT(A, STRIDED_BATCH_OFFSET, int64_t(-2048))))
    CASE(batch = 2, by_pointers = true)
    CASE(batch = 2, by_pointers = true, types(F16, F16))
    CASE(batch = 2, by_pointers = true, EPILOGUE(RELU))
    CASE(batch = 3, EPILOGUE(BIAS))
    CASE(batch = 3, EPILOGUE(BIAS), THEN(SET(BIAS_BATCH_STRIDE, int64_t(64))))
    CASE(batch = 3, types(F16, F16), EPILOGUE(GELU_AUX), THEN(SET(EPILOGUE_AUX_BATCH_STRIDE, int64_t(2048))))
    CASE(batch = 3, types(F16, F16), EPILOGUE(RELU_AUX), THEN(SET(EPILOGUE_AUX_BATCH_STRIDE, int64_t(4096))))
    CASE(batch = 3, types(F16, F16), on_a = N, EPILOGUE(BGRADA), THEN(SET(BIAS_BATCH_STRIDE, int64_t(64))))

    // Scalars
    CASE(types(F32, F32), MODE(DEVICE))
    CASE(types(F32, F32), MODE(DEVICE_VECTOR))
    CASE(types(F32, F32), MODE(ALPHA_DEVICE_VECTOR_BETA_ZERO))
    CASE(types(F32, F32), MODE(ALPHA_DEVICE_VECTOR_BETA_HOST))
    CASE(types(F16, F16), MODE(DEVICE))
    CASE(types(F16, F16), MODE(DEVICE_VECTOR))
    CASE(types(F16, F16), MODE(ALPHA_DEVICE_VECTOR_BETA_ZERO))
    CASE(types(F16, F16), MODE(ALPHA_DEVICE_VECTOR_BETA_HOST))
    CASE(integers(I8), MODE(DEVICE))
    CASE(integers(I8), MODE(DEVICE_VECTOR))
    CASE(integers(I8), MODE(ALPHA_DEVICE_VECTOR_BETA_ZERO))
    CASE(integers(I8), MODE(ALPHA_DEVICE_VECTOR_BETA_HOST))
    CASE(integers(I32), MODE(DEVICE))
    CASE(integers(I32), MODE(DEVICE_VECTOR))
    CASE(integers(I32), MODE(ALPHA_DEVICE_VECTOR_BETA_ZERO))
    CASE(integers(I32), MODE(ALPHA_DEVICE_VECTOR_BETA_HOST))
    CASE(MODE(ALPHA_DEVICE_VECTOR_BETA_HOST), batch = 3, THEN(SET(ALPHA_VECTOR_BATCH_STRIDE, int64_t(64))))
    CASE(MODE(ALPHA_DEVICE_VECTOR_BETA_HOST), orders(1, 1, 1))
    CASE(MODE(DEVICE), beta = 0, THEN(data[C] = nullptr))
    CASE(alpha = 0)

    // Epilogues
    CASE(types(F32, F32), EPILOGUE(BIAS))
    CASE(types(F32, F32), EPILOGUE(RELU))
    CASE(types(F32, F32), EPILOGUE(RELU_BIAS))
    CASE(types(F32, F32), EPILOGUE(RELU_AUX))
    CASE(types(F32, F32), EPILOGUE(RELU_AUX_BIAS))
    CASE(types(F32, F32), EPILOGUE(GELU))
    CASE(types(F32, F32), EPILOGUE(GELU_BIAS))
    CASE(types(F32, F32), EPILOGUE(GELU_AUX))
    CASE(types(F32, F32), EPILOGUE(GELU_AUX_BIAS))
    CASE(types(F32, F32), EPILOGUE(DRELU))
    CASE(types(F32, F32), EPILOGUE(DRELU_BGRAD), alpha = 1, beta = 0)
    CASE(types(F32, F32), EPILOGUE(DGELU))
    CASE(types(F32, F32), EPILOGUE(DGELU_BGRAD), alpha = 1, beta = 0)
    CASE(types(F16, F16), EPILOGUE(BIAS))
    CASE(types(F16, F16), EPILOGUE(RELU))
    CASE(types(F16, F16), EPILOGUE(RELU_BIAS))
    CASE(types(F16, F16), EPILOGUE(RELU_AUX))
    CASE(types(F16, F16), EPILOGUE(RELU_AUX_BIAS))
    CASE(types(F16, F16), EPILOGUE(GELU))
    CASE(types(F16, F16), EPILOGUE(GELU_BIAS))
    CASE(types(F16, F16), EPILOGUE(GELU_AUX))
    CASE(types(F16, F16), EPILOGUE(GELU_AUX_BIAS))
    CASE(types(F16, F16), EPILOGUE(DRELU))
    CASE(types(F16, F16), EPILOGUE(DRELU_BGRAD), alpha = 1, beta = 0)
    CASE(types(F16, F16), EPILOGUE(DGELU))
    CASE(types(F16, F16), EPILOGUE(DGELU_BGRAD), alpha = 1, beta = 0)
    CASE(types(F32, F32), EPILOGUE(BGRADA), on_a = N, on_b = N)
    CASE(types(F32, F32), EPILOGUE(BGRADA), on_a = N, on_b = T)
    CASE(types(F32, F32), EPILOGUE(BGRADA), on_a = T, on_b = N)
    CASE(types(F32, F32), EPILOGUE(BGRADA), on_a = T, on_b = T)
    CASE(types(F32, F32), EPILOGUE(BGRADB), on_a = N, on_b = N)
    CASE(types(F32, F32), EPILOGUE(BGRADB), on_a = N, on_b = T)
    CASE(types(F32, F32), EPILOGUE(BGRADB), on_a = T, on_b = N)
    CASE(types(F32, F32), EPILOGUE(BGRADB), on_a = T, on_b = T)
    CASE(types(BF16, BF16), EPILOGUE(BGRADA), on_a = N, on_b = N)
    CASE(types(BF16, BF16), EPILOGUE(BGRADA), on_a = N, on_b = T)
    CASE(types(BF16, BF16), EPILOGUE(BGRADA), on_a = T, on_b = N)
    CASE(types(BF16, BF16), EPILOGUE(BGRADA), on_a = T, on_b = T)
    CASE(types(BF16, BF16), EPILOGUE(BGRADB), on_a = N, on_b = N)
    CASE(types(BF16, BF16), EPILOGUE(BGRADB), on_a = N, on_b = T)
    CASE(types(BF16, BF16), EPILOGUE(BGRADB), on_a = T, on_b = N)
    CASE(types(BF16, BF16), EPILOGUE(BGRADB), on_a = T, on_b = T)
    CASE(types(F64, F64), COMPUTE(64F), scale = F64, EPILOGUE(BIAS))
    CASE(types(F16, F32), EPILOGUE(BIAS))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16, EPILOGUE(BIAS))
    CASE(types(F64, F64), COMPUTE(64F), scale = F64, EPILOGUE(GELU_AUX_BIAS))
    CASE(types(F16, F32), EPILOGUE(GELU_AUX_BIAS))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16, EPILOGUE(GELU_AUX_BIAS))
    CASE(types(F64, F64), COMPUTE(64F), scale = F64, EPILOGUE(RELU_AUX))
    CASE(types(F16, F32), EPILOGUE(RELU_AUX))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16, EPILOGUE(RELU_AUX))
    CASE(types(F64, F64), COMPUTE(64F), scale = F64, EPILOGUE(DGELU))
    CASE(types(F16, F32), EPILOGUE(DGELU))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16, EPILOGUE(DGELU))
    CASE(types(F64, F64), COMPUTE(64F), scale = F64, EPILOGUE(DRELU_BGRAD))
    CASE(types(F16, F32), EPILOGUE(DRELU_BGRAD))
    CASE(types(F16, F16), COMPUTE(16F), scale = F16, EPILOGUE(DRELU_BGRAD))
    CASE(EPILOGUE(DGELU), on_a = N)
    CASE(EPILOGUE(DRELU_BGRAD), on_a = N)
    CASE(EPILOGUE(DGELU_BGRAD), on_a = N, on_b = T)
    CASE(EPILOGUE(BIAS), alpha = 0)
    CASE(EPILOGUE(BIAS), orders(1, 1, 1))
    CASE(EPILOGUE(RELU), orders(1, 1, 1))
    CASE(EPILOGUE(GELU), orders(1, 1, 1), types(F16, F16))
    CASE(EPILOGUE(BIAS), orders(1, 1, 0))
    CASE(EPILOGUE(BGRADA), orders(1, 1, 1))
    CASE(EPILOGUE(BIAS), m = 5, n = 3, k = 7)
    CASE(EPILOGUE(GELU_AUX_BIAS), m = 5, n = 3, k = 7, types(F16, F16))
    CASE(EPILOGUE(RELU_AUX), m = 5, n = 3, k = 7)
    CASE(EPILOGUE(RELU_AUX), m = 40)
    CASE(EPILOGUE(RELU_AUX), aux_leading = 32)
    CASE(EPILOGUE(RELU_AUX), aux_leading = 32, types(F16, F16))
    CASE(EPILOGUE(DRELU), aux_leading = 64)
    CASE(EPILOGUE(GELU_AUX), aux_leading = 36)
    CASE(EPILOGUE(GELU_AUX), aux_leading = 33)
    CASE(EPILOGUE(GELU_AUX), aux_leading = 24)
    CASE(EPILOGUE(DGELU), aux_leading = 0)
    CASE(EPILOGUE(BIAS), THEN(SET(BIAS_POINTER, nullptr)))
    CASE(EPILOGUE(GELU_AUX), THEN(SET(EPILOGUE_AUX_POINTER, nullptr)))
    CASE(EPILOGUE(DGELU), THEN(SET(EPILOGUE_AUX_POINTER, nullptr)))
    CASE(THEN(SET(BIAS_POINTER, bias)))
    CASE(THEN(SET(EPILOGUE, 0)))
    CASE(types(F16, F16), EPILOGUE(BIAS), bias_type = F32, THEN(SET(BIAS_DATA_TYPE, F32)))
    CASE(types(BF16, BF16), EPILOGUE(BIAS), bias_type = F32, THEN(SET(BIAS_DATA_TYPE, F32)))
    CASE(types(BF16, F32), EPILOGUE(BIAS), bias_type = BF16, THEN(SET(BIAS_DATA_TYPE, BF16)))
    CASE(EPILOGUE(BIAS), bias_type = F16, THEN(SET(BIAS_DATA_TYPE, F16)))
    CASE(types(F16, F16), EPILOGUE(GELU_AUX), THEN(SET(EPILOGUE_AUX_DATA_TYPE, F16)))
    CASE(types(F16, F16), EPILOGUE(GELU_AUX), aux_type = F32, THEN(SET(EPILOGUE_AUX_DATA_TYPE, F32)))

    // 8-bit integers
    CASE(integers(I32))
    CASE(integers(I32), on_a = N)
    CASE(integers(I32), on_b = T)
    CASE(integers(I32), on_a = N, on_b = T)
    CASE(integers(I32), m = 30)
    CASE(integers(I32), m = 30, pad[C] = pad[D] = 2)
    CASE(integers(I32), n = 15)
    CASE(integers(I32), k = 46)
    CASE(integers(I32), k = 46, pad[A] = pad[B] = 2)
    CASE(integers(I32), pad[A] = 2)
    CASE(integers(I32), pad[B] = 4)
    CASE(integers(I32), pad[C] = pad[D] = 1)
    CASE(integers(I32), skew[A] = 1)
    CASE(integers(I32), skew[B] = 4)
    CASE(integers(I32), orders(1, 0, 0), on_a = N)
    CASE(integers(I32), orders(1, 1, 1), on_a = N)
    CASE(integers(I32), orders(1, 0, 1), on_a = N)
    CASE(integers(I32), alpha = 3, beta = -2)
    CASE(integers(I32), EPILOGUE(BIAS))
    CASE(integers(I32), EPILOGUE(RELU))
    CASE(integers(I32), EPILOGUE(RELU_BIAS))
    CASE(integers(I32), EPILOGUE(GELU), alpha = beta = 16)
    CASE(integers(I32), batch = 2)
    CASE(integers(I8))
    CASE(integers(I8), on_a = N)
    CASE(integers(I8), on_b = T)
    CASE(integers(I8), on_a = N, on_b = T)
    CASE(integers(I8), m = 30)
    CASE(integers(I8), m = 30, pad[C] = pad[D] = 2)
    CASE(integers(I8), n = 15)
    CASE(integers(I8), k = 46)
    CASE(integers(I8), k = 46, pad[A] = pad[B] = 2)
    CASE(integers(I8), pad[A] = 2)
    CASE(integers(I8), pad[B] = 4)
    CASE(integers(I8), pad[C] = pad[D] = 1)
    CASE(integers(I8), skew[A] = 1)
    CASE(integers(I8), skew[B] = 4)
    CASE(integers(I8), skew[D] = 4)
    CASE(integers(I8), orders(1, 0, 0), on_a = N)
    CASE(integers(I8), orders(1, 1, 1), on_a = N)
    CASE(integers(I8), orders(1, 0, 1), on_a = N)
    CASE(integers(I8), alpha = 3, beta = -2)
    CASE(integers(I8), EPILOGUE(BIAS))
    CASE(integers(I8), EPILOGUE(RELU))
    CASE(integers(I8), EPILOGUE(RELU_BIAS))
    CASE(integers(I8), EPILOGUE(GELU), alpha = beta = 16)
    CASE(integers(I8), batch = 2)
    CASE(integers(I8), alpha = 0.5)
    CASE(integers(I32), scale = F32)
    CASE(integers(I8), scale = I32)
    CASE(types(I8, F32), pad[A] = 1)
    CASE(types(I8, F32), on_a = N)
    CASE(types(I8, F32), EPILOGUE(BIAS))
    CASE(types(U8, I32), COMPUTE(32I), scale = I32)

    // FP8
    CASE(fp8(F32, F32))
    CASE(fp8(F16, F16))
    CASE(fp8(BF16, BF16))
    CASE(fp8(BF16, E4M3))
    CASE(fp8(F16, E4M3))
    CASE(fp8(BF16, E5M2))
    CASE(fp8(F32, E4M3))
    CASE(fp8(E4M3, E4M3))
    CASE(fp8(BF16, F32))
    CASE(types(E4M3, E5M2, BF16, E5M2), alpha = 4096)
    CASE(types(E5M2, E4M3, F16, F16))
    CASE(types(E5M2, E5M2, F32, F32))
    CASE(types(E4M3, F16, F16, F16))
    CASE(fp8(E4M3, E4M3), beta = 0)
    CASE(fp8(BF16, E4M3), beta = 0, THEN(data[C] = nullptr, layout[C] = nullptr))
    CASE(fp8(BF16, BF16), on_a = N)
    CASE(fp8(BF16, BF16), on_b = T)
    CASE(fp8(BF16, BF16), k = 40)
    CASE(fp8(BF16, BF16), k = 40, pad[A] = pad[B] = 8)
    CASE(fp8(BF16, BF16), m = 28)
    CASE(fp8(BF16, BF16), m = 24)
    CASE(fp8(BF16, BF16), m = 28, pad[C] = pad[D] = 4)
    CASE(fp8(BF16, BF16), n = 3)
    CASE(fp8(BF16, BF16), pad[A] = 8)
    CASE(fp8(BF16, BF16), skew[A] = 8)
    CASE(fp8(BF16, BF16), skew[D] = 8)
    CASE(fp8(BF16, BF16), orders(1, 0, 1), on_a = N)
    CASE(fp8(BF16, BF16), orders(1, 1, 1), on_a = N, on_b = T)
    CASE(fp8(BF16, BF16), COMPUTE(32F_FAST_TF32))
    CASE(fp8(BF16, BF16), batch = 2)
    CASE(fp8(BF16, BF16), MODE(DEVICE))
    CASE(fp8(BF16, BF16), MODE(ALPHA_DEVICE_VECTOR_BETA_HOST))
    CASE(fp8(BF16, BF16), THEN(SET(FAST_ACCUM, int8_t(1))))
    CASE(fp8(BF16, BF16), EPILOGUE(BIAS))
    CASE(fp8(BF16, BF16), EPILOGUE(RELU_BIAS))
    CASE(fp8(BF16, BF16), EPILOGUE(GELU_AUX_BIAS))
    CASE(fp8(BF16, BF16), EPILOGUE(RELU_AUX))
    CASE(fp8(BF16, BF16), EPILOGUE(DGELU))
    CASE(fp8(BF16, BF16), EPILOGUE(BGRADA))
    CASE(fp8(BF16, BF16), THEN(SET(A_SCALE_POINTER, factor(0, 2)), SET(B_SCALE_POINTER, factor(1, -0.25))))
    CASE(fp8(BF16, BF16), THEN(SET(C_SCALE_POINTER, factor(0, 2))))
    CASE(fp8(BF16, BF16), THEN(SET(D_SCALE_POINTER, factor(0, 2))))
    CASE(fp8(BF16, BF16), THEN(SET(AMAX_D_POINTER, maxima)))
    CASE(fp8(BF16, BF16), THEN(SET(A_SCALE_POINTER, factors + 1)))
    CASE(fp8(BF16, BF16), THEN(SCALING(OUTER_VEC_32F, OUTER_VEC_32F)))
    CASE(fp8(BF16, BF16), THEN(SCALING(OUTER_VEC_32F, SCALAR_32F)))
    CASE(fp8(BF16, BF16), THEN(SCALING(VEC32_UE8M0, VEC32_UE8M0)))
    CASE(fp8(F32, F32), m = n = 132, k = 256, count = 1 << 16, THEN(SCALING(VEC128_32F, VEC128_32F)))
    CASE(fp8(F32, F32), m = n = 132, k = 256, count = 1 << 16, THEN(SCALING(VEC128_32F, BLK128x128_32F)))
    CASE(fp8(F32, F32), m = n = 132, k = 256, count = 1 << 16, THEN(SCALING(BLK128x128_32F, VEC128_32F)))
    CASE(fp8(F32, F32), m = n = 132, k = 256, count = 1 << 16, THEN(SCALING(BLK128x128_32F, BLK128x128_32F)))
    CASE(fp8(F32, F32), EPILOGUE(BIAS))
    CASE(fp8(F32, F32), EPILOGUE(BIAS), bias_type = F32, THEN(SET(BIAS_DATA_TYPE, F32)))
    CASE(fp8(F16, E4M3), EPILOGUE(BIAS))
    CASE(fp8(BF16, E4M3), EPILOGUE(RELU_BIAS), THEN(SET(D_SCALE_POINTER, factor(0, 0.25)), SET(AMAX_D_POINTER, maxima)))
    CASE(fp8(BF16, E4M3), THEN(SET(C_SCALE_POINTER, factor(0, 2))))
    CASE(fp8(F16, E4M3), aux_type = E4M3, EPILOGUE(GELU_AUX))
    CASE(fp8(F16, E4M3), EPILOGUE(GELU_AUX), THEN(SET(EPILOGUE_AUX_DATA_TYPE, F16)))
    CASE(fp8(F16, E4M3), aux_type = E4M3, EPILOGUE(GELU_AUX_BIAS), THEN(SET(EPILOGUE_AUX_DATA_TYPE, E4M3), SET(EPILOGUE_AUX_SCALE_POINTER, factor(0, 0.5)), SET(EPILOGUE_AUX_AMAX_POINTER, maxima + 1)))
    CASE(fp8(BF16, E4M3), THEN(SCALING(OUTER_VEC_32F, OUTER_VEC_32F)))
    CASE(THEN(SET(A_SCALE_POINTER, factor(0, 2))))
    CASE(types(F16, F16), THEN(SET(D_SCALE_POINTER, factor(0, 2))))
    CASE(types(F16, F16), THEN(SET(AMAX_D_POINTER, maxima)))
}

int main()
{
    REQUIRE(cublasLtCreate(&handle));
    REQUIRE(cudaMalloc(&workspace, WORKSPACE));
    Product().try_all();
    return cublasLtDestroy(handle);
}
