/* Where cuBLASLt's manual is silent or wrong, the rules and statuses here are an H200's. The tiled
 * orders for 8-bit integers, which Hopper dropped, follow the manual. */
#include "libs/blas/lt/problem.h"

static bool is_fp8_problem(const Problem *p)
{
    return is_fp8(p->a.type) || is_fp8(p->b.type);
}

static bool sums_integers(const Problem *p)
{
    return plain_compute_type(p->product.compute) == CUBLAS_COMPUTE_32I;
}

static bool is_quantised(const Problem *p)
{
    return sums_integers(p) && p->d.type == CUDA_R_8I;
}

GemmShape problem_shape(const Problem *p)
{
    const bool flips = problem_is_transposed(p);
    const Layout *a = flips ? &p->b : &p->a, *b = flips ? &p->a : &p->b;
    return (GemmShape){
        .a_is_transposed = factor_is_transposed(p, a, flips ? p->product.on_b : p->product.on_a),
        .b_is_transposed = factor_is_transposed(p, b, flips ? p->product.on_a : p->product.on_b),
        .m = flips ? p->n : p->m,
        .n = flips ? p->m : p->n,
        .k = p->k,
        .lda = a->leading,
        .ldb = b->leading,
        .ldc = p->d.leading,
        .batch = p->d.batch,
        .stride_a = a->stride,
        .stride_b = b->stride,
        .stride_c = p->d.stride};
}

static void refuse_unless(Call *call, bool supported, const char *what)
{
    if (!supported)
        call_refuse(call, "%s", what);
}

static bool scale_type_fits(const Problem *p)
{
    const cudaDataType type = p->product.scale_type;
    const bool complex = is_complex(p->a.type);
    switch (plain_compute_type(p->product.compute)) {
    case CUBLAS_COMPUTE_16F: return type == CUDA_R_16F;
    case CUBLAS_COMPUTE_32F: return type == (complex ? CUDA_C_32F : CUDA_R_32F);
    case CUBLAS_COMPUTE_64F: return type == (complex ? CUDA_C_64F : CUDA_R_64F);
    case CUBLAS_COMPUTE_32I: return type == (is_quantised(p) ? CUDA_R_32F : CUDA_R_32I);
    default: return false;
    }
}

static bool is_16_bit_float(cudaDataType type)
{
    return type == CUDA_R_16F || type == CUDA_R_16BF;
}

static void check_fp8_types(Call *call, const Problem *p)
{
    const bool has_e5m2 = p->a.type == CUDA_R_8F_E5M2 || p->b.type == CUDA_R_8F_E5M2;
    const bool has_e4m3 = p->a.type == CUDA_R_8F_E4M3 || p->b.type == CUDA_R_8F_E4M3;
    refuse_unless(call, is_fp8(p->a.type) && is_fp8(p->b.type) && has_e4m3,
                  "FP8 unless one factor is E4M3 and the other is E4M3 or E5M2");
    refuse_unless(call, p->product.scale_type == CUDA_R_32F && !sums_integers(p),
                  "FP8 with a compute type other than CUBLAS_COMPUTE_32F");
    if (is_fp8(p->d.type))
        refuse_unless(call, is_16_bit_float(p->c.type) && (p->d.type == CUDA_R_8F_E4M3 || has_e5m2),
                      "an FP8 D unless C is half or bfloat16, and a factor has D's type");
    else
        refuse_unless(
            call, p->c.type == p->d.type && (is_16_bit_float(p->d.type) || p->d.type == CUDA_R_32F),
            "FP8 factors unless C and D are both half, bfloat16 or float, or D is FP8");
}

static bool has_planar_types(const Problem *p)
{
    const cudaDataType in = p->a.type, out = p->d.type;
    return is_complex(in) && is_16_bit_float(real_part_type(in)) &&
           (out == in || out == CUDA_C_32F) && p->product.scale_type == CUDA_C_32F;
}

void problem_check_types(Call *call, const Problem *p)
{
    arg_require(call, scale_type_fits(p), "the scale type does not go with the compute type");
    if (is_fp8_problem(p)) {
        check_fp8_types(call, p);
        return;
    }
    arg_require(call, p->a.type == p->b.type && p->c.type == p->d.type,
                "A and B must have one type, and so must C and D");
    cudaDataType scalars;
    bool is_known = gemm_scalar_type(p->product.compute, p->a.type, p->d.type, &scalars) ||
                    (is_quantised(p) && p->a.type == CUDA_R_8I) || has_planar_types(p);
    refuse_unless(call, is_known, "this combination of matrix and compute types");
}

static void check_shapes(Call *call, const Problem *p)
{
    const Product *product = &p->product;
    arg_require(call, product->on_a <= CUBLAS_OP_C && product->on_b <= CUBLAS_OP_C,
                "an operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
    refuse_unless(call, product->on_c == CUBLAS_OP_N, "transposing C");
    refuse_unless(call, product->fill == CUBLAS_FILL_MODE_FULL, "filling one triangle");
    arg_require(call,
                layout_has_shape(&p->a, product->on_a, p->m, p->k) &&
                    layout_has_shape(&p->b, product->on_b, p->k, p->n) &&
                    layout_has_shape(&p->c, CUBLAS_OP_N, p->m, p->n),
                "op(A) must be m x k, op(B) k x n, and C and D m x n; a layout gives a matrix's "
                "rows and columns before it is transposed");
    arg_require(call, p->c.order == p->d.order, "C and D must have one order");
    const Layout *layouts[] = {&p->a, &p->b, &p->c, &p->d};
    for (size_t i = 0; i < ARRAY_LEN(layouts); i++) {
        const Layout *layout = layouts[i];
        bool is_broadcast = layout == &p->c && layout->leading == 0;
        arg_require(call, is_broadcast || layout->leading >= layout_least_leading(layout),
                    "a leading dimension is too small for its matrix and order");
        arg_require(call, layout->batch == p->d.batch,
                    "all four layouts must have one batch count; a stride of 0 repeats a matrix");
        refuse_unless(call, layout_is_planar(layout) == has_planar_types(p),
                      "complex half or bfloat16 unless planar, nor any other type as planar");
    }
}

static void check_orders(Call *call, const Problem *p)
{
    const Product *product = &p->product;
    if (layout_is_tiled(&p->a) || layout_is_tiled(&p->b) || layout_is_tiled(&p->d))
        refuse_unless(call,
                      sums_integers(p) && p->a.order == CUBLASLT_ORDER_COL32 &&
                          p->b.order > CUBLASLT_ORDER_COL32 && p->d.order == CUBLASLT_ORDER_COL32 &&
                          product->on_a == CUBLAS_OP_N && product->on_b != CUBLAS_OP_N,
                      "tiled orders but for 8-bit integers, with A, C and D in COL32, and with B "
                      "transposed and in COL4_4R2_8C or COL32_2R_4R4");
    bool conjugates = product->on_a == CUBLAS_OP_C || product->on_b == CUBLAS_OP_C;
    bool has_one_order = p->a.order == p->d.order && p->b.order == p->d.order;
    if (conjugates && is_complex(p->a.type))
        refuse_unless(call, has_one_order && !layout_is_planar(&p->a),
                      "CUBLAS_OP_C with planar matrices, or with matrices in different orders");
}

static bool is_batched_by_pointers(const Problem *p)
{
    return (p->a.batch_mode | p->b.batch_mode | p->c.batch_mode | p->d.batch_mode) ==
           CUBLASLT_BATCH_MODE_POINTER_ARRAY;
}

static void check_pointer_mode(Call *call, const Problem *p)
{
    const cublasLtPointerMode_t mode = p->product.pointer_mode;
    arg_require(call, mode <= CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
                "the pointer mode is no cublasLtPointerMode_t");
    if (mode <= CUBLASLT_POINTER_MODE_DEVICE)
        return;
    refuse_unless(call, is_quantised(p) && !problem_is_transposed(p) && !is_batched_by_pointers(p),
                  "a vector of alphas but for 8-bit integers into 8-bit integers, by columns");
    bool has_host_beta = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    refuse_unless(call, has_host_beta != layout_is_tiled(&p->d),
                  "this pointer mode in this order: ALPHA_DEVICE_VECTOR_BETA_HOST is for plain "
                  "orders, and the other vector modes are for tiled ones");
}

static cudaDataType usual_bias_type(const Problem *p)
{
    if (is_fp8_problem(p))
        return p->c.type == CUDA_R_16F ? CUDA_R_16F : CUDA_R_16BF;
    return is_quantised(p) ? CUDA_R_32F : p->d.type;
}

static void check_bias(Call *call, const Problem *p)
{
    const GemmShape shape = problem_shape(p);
    const bool has_usual_type = p->product.bias_type == (int32_t)usual_bias_type(p);
    if (is_fp8_problem(p))
        refuse_unless(call, has_usual_type,
                      "FP8 unless the bias is bfloat16, or half with a half C");
    arg_require(call, has_usual_type, "the bias must have D's type, or float's if D is of bytes");
    refuse_unless(call, !problem_has(p, EPILOGUE_BGRADA) || !shape.a_is_transposed,
                  "CUBLASLT_EPILOGUE_BGRADA with A transposed");
    refuse_unless(call, !problem_has(p, EPILOGUE_BGRADB) || shape.b_is_transposed,
                  "CUBLASLT_EPILOGUE_BGRADB unless B is transposed");
}

static void check_aux(Call *call, const Problem *p)
{
    const Product *product = &p->product;
    const cudaDataType type = product->aux_type;
    arg_require(call, product->aux_leading >= p->m && product->aux_leading <= INT32_MAX,
                "CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD must be at least the rows of D");
    if (problem_has(p, AUX_IS_MASK)) {
        arg_require(call, (product->aux_leading | product->aux_stride) % 128 == 0,
                    "the leading dimension and stride of ReLU's mask must be multiples of 128");
        return;
    }
    arg_require(call, type == p->d.type || type == p->c.type,
                "the auxiliary matrix must have the type of C or D");
    /* A GPU takes this call, and then faults on a misaligned address. */
    bool is_misaligned = is_16_bit_float(type) && p->m % 8 == 0 && product->aux_leading % 8 != 0;
    refuse_unless(call, !is_misaligned, "an auxiliary leading dimension that is no multiple of 8");
}

static void check_epilogue(Call *call, const Problem *p)
{
    const unsigned bits = p->product.epilogue;
    if (bits <= CUBLASLT_EPILOGUE_DEFAULT)
        return;
    const unsigned activations = bits & (EPILOGUE_RELU | EPILOGUE_GELU | READS_AUX);
    bool has_its_aux = !problem_has(p, READS_AUX) || problem_has(p, EPILOGUE_AUX);
    arg_require(call,
                bits <= EPILOGUE_BGRADB && (!activations || is_power_of_two(activations)) &&
                    has_its_aux,
                "the epilogue is no cublasLtEpilogue_t");
    refuse_unless(call, !is_complex(p->d.type) && p->d.type != CUDA_R_32I,
                  "an epilogue on complex numbers or 32-bit integers");
    refuse_unless(call, !is_batched_by_pointers(p), "an epilogue with arrays of pointers");
    refuse_unless(call, !problem_is_transposed(p) || !problem_has(p, USES_BIAS | EPILOGUE_AUX),
                  "a bias or an auxiliary matrix with a row-major D");
    refuse_unless(call, !is_quantised(p) || !problem_has(p, WRITES_BIAS | EPILOGUE_AUX),
                  "gradients or an auxiliary matrix with 8-bit integers");
    if (problem_has(p, USES_BIAS))
        check_bias(call, p);
    if (problem_has(p, EPILOGUE_AUX))
        check_aux(call, p);
}

static bool is_by_blocks(Scale scale)
{
    return scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F ||
           scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F;
}

static void check_scale_modes(Call *call, const Problem *p)
{
    const Product *q = &p->product;
    const Scale a = q->a_scale, b = q->b_scale;
    bool others_are_plain =
        !(q->c_scale.mode | q->d_scale.mode | q->aux_scale.mode | q->d_out_scale.mode);
    bool is_for_blackwell = a.mode == CUBLASLT_MATMUL_MATRIX_SCALE_VEC16_UE4M3 ||
                            a.mode == CUBLASLT_MATMUL_MATRIX_SCALE_VEC32_UE8M0;
    refuse_unless(call, !is_for_blackwell && others_are_plain && !q->d_out_scale.values,
                  "the block scales of compute capability 10.0");
    bool modes_agree = a.mode == b.mode || (is_by_blocks(a) && is_by_blocks(b));
    arg_require(call, modes_agree && a.mode < CUBLASLT_MATMUL_MATRIX_SCALE_END,
                "the scale modes of A and B do not go together");
    if (a.mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F)
        return;
    arg_require(call, is_fp8_problem(p) && !is_fp8(p->d.type),
                "scales by rows or blocks need FP8 factors and a wider D");
    refuse_unless(call, a.mode != CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F || a.mode != b.mode,
                  "128 x 128 blocks for the scales of both A and B");
    refuse_unless(call, !is_by_blocks(a) || (p->m | p->n) % 4 == 0,
                  "block scales unless m and n are multiples of 4");
}

static void check_scales(Call *call, const Problem *p)
{
    const Product *q = &p->product;
    arg_require(call,
                is_fp8_problem(p) || !(q->a_scale.values || q->b_scale.values || q->c_scale.values),
                "only a product of FP8 factors takes scales for A, B and C");
    arg_require(call, is_fp8(p->d.type) || !(q->d_scale.values || q->d_largest),
                "only an FP8 D takes a scale or gives its largest magnitude");
    arg_require(call, is_fp8(q->aux_type) || !(q->aux_scale.values || q->aux_largest),
                "only an FP8 auxiliary matrix takes a scale or gives its largest magnitude");
    check_scale_modes(call, p);
}

/* The kernels for FP8, and those that make bytes, move whole words of this many bytes. */
static size_t word_size(const Problem *p)
{
    return is_fp8_problem(p) ? 16 : is_quantised(p) ? 4 : 1;
}

static void check_narrow_shape(Call *call, const Problem *p)
{
    const GemmShape s = problem_shape(p);
    const size_t word = word_size(p);
    if (layout_is_tiled(&p->d))
        return;
    if (sums_integers(p))
        gemm_check_integer_shape(call, &s);
    if (word == 1)
        return;
    bool needs_tn = is_fp8_problem(p) || !problem_is_transposed(p);
    refuse_unless(call, !needs_tn || (s.a_is_transposed && !s.b_is_transposed),
                  "these 8-bit types unless A is transposed and B is not");
    uint64_t bytes = (s.k | s.lda | s.ldb) | (s.m | s.ldc) * element_size(p->d.type) |
                     p->c.leading * element_size(p->c.type);
    if (bytes % word != 0)
        call_refuse(call,
                    "these 8-bit types unless m, k and the leading dimensions each span a "
                    "multiple of %zu bytes",
                    word);
}

bool problem_read(Call *call, Problem *p, cublasLtMatmulDesc_t product, cublasLtMatrixLayout_t a,
                  cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d)
{
    const bool is_described = product && a && b && d;
    arg_require(call, is_described, "a descriptor other than C's layout is null");
    if (!is_described)
        return false;
    *p = (Problem){*(Product *)product,
                   *(Layout *)a,
                   *(Layout *)b,
                   *(Layout *)(c ? c : d),
                   *(Layout *)d,
                   0,
                   0,
                   0};
    const Layout *layouts[] = {&p->a, &p->b, &p->c, &p->d};
    for (size_t i = 0; i < ARRAY_LEN(layouts); i++)
        layout_check(call, layouts[i]);
    if (call->status != CUBLAS_STATUS_SUCCESS)
        return false;

    p->m = (int)p->d.rows;
    p->n = (int)p->d.columns;
    p->k = (int)(p->product.on_a == CUBLAS_OP_N ? p->a.columns : p->a.rows);
    if (p->product.bias_type == DEFAULT_TYPE)
        p->product.bias_type = usual_bias_type(p);
    if (p->product.aux_type == DEFAULT_TYPE)
        p->product.aux_type = p->c.type;
    problem_check_types(call, p);
    check_shapes(call, p);
    check_orders(call, p);
    check_pointer_mode(call, p);
    check_epilogue(call, p);
    check_scales(call, p);
    check_narrow_shape(call, p);
    return call->status == CUBLAS_STATUS_SUCCESS;
}

static bool is_aligned(const void *address, const Layout *layout, size_t bytes)
{
    return layout->batch_mode != CUBLASLT_BATCH_MODE_STRIDED || (uintptr_t)address % bytes == 0;
}

static void check_alignment(Call *call, const Problem *p, const void *a, const void *b,
                            const void *c, const void *d)
{
    const size_t word = word_size(p), factor_word = sums_integers(p) ? 4 : word;
    if (!is_aligned(a, &p->a, factor_word) || !is_aligned(b, &p->b, factor_word))
        call_refuse(call, "these types unless A and B are aligned to %zu bytes", factor_word);
    /* The kernels for integers store as many bytes at once as D's columns allow, up to 16. */
    const uint64_t spans = (p->m | p->d.leading) * element_size(p->d.type) | 16;
    const size_t result_word = sums_integers(p) ? spans & -spans : word;
    if (!is_aligned(c, &p->c, result_word) || !is_aligned(d, &p->d, result_word))
        call_refuse(call, "these types unless C and D are aligned to %zu bytes", result_word);
    uintptr_t scales = (uintptr_t)p->product.a_scale.values | (uintptr_t)p->product.b_scale.values;
    refuse_unless(call, scales % 16 == 0, "scales of A or B that are not aligned to 16 bytes");
}

void problem_check_addresses(Call *call, const Problem *p, const void *a, const void *b,
                             const void *c, const void *d)
{
    const Product *product = &p->product;
    arg_require(call, d && ((a && b) || p->k == 0), "A, B or D is null");
    bool has_one_layout = p->c.leading == p->d.leading && p->c.stride == p->d.stride;
    arg_require(call, c != d || has_one_layout, "C and D are one matrix, but their layouts differ");
    arg_require(
        call, problem_has(p, USES_BIAS) == (product->bias != NULL),
        "CUBLASLT_MATMUL_DESC_BIAS_POINTER must be set if, and only if, the epilogue uses it");
    arg_require(call, product->aux || !problem_has(p, READS_AUX),
                "a gradient needs CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER");
    refuse_unless(call, product->aux || !problem_has(p, EPILOGUE_AUX),
                  "this epilogue without CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER");
    bool lacks_scales =
        product->a_scale.mode && !(product->a_scale.values && product->b_scale.values);
    arg_require(call, !lacks_scales, "scales by rows or blocks need both pointers");
    check_alignment(call, p, a, b, c, d);
}
