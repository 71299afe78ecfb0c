/* cublasLtMatmul: describing a problem's memory to a Call, and running it as a Matmul. */
#include <stdlib.h>

#include "libs/blas/lt/algorithms.h"
#include "libs/blas/lt/problem.h"

enum {
    ALPHA,
    BETA,
    A,
    B,
    C,
    D,
    BIAS,
    AUX,
    A_SCALE,
    B_SCALE,
    C_SCALE,
    D_SCALE,
    AUX_SCALE,
    D_LARGEST,
    AUX_LARGEST
};

static bool needs_plain_copy(const Layout *layout)
{
    return layout_is_tiled(layout) || layout_is_planar(layout);
}

/* The matrix as the column-major product sees it: its own memory, or else a new matrix that holds
 * its values if `is_read`. Only a new matrix can lack elements for want of memory. */
static Matrix open_matrix(const Layout *layout, void *elements, bool is_read)
{
    const int rows = (int)layout->rows, columns = (int)layout->columns;
    if (layout->order == CUBLASLT_ORDER_ROW && !needs_plain_copy(layout))
        return (Matrix){elements, layout->type, columns, rows, layout->leading};
    if (!needs_plain_copy(layout))
        return (Matrix){elements, layout->type, rows, columns, layout->leading};
    const bool by_rows = layout->order == CUBLASLT_ORDER_ROW;
    Matrix copy = matrix_new(layout_is_planar(layout) ? CUDA_C_32F : layout->type,
                             by_rows ? columns : rows, by_rows ? rows : columns);
    for (int j = 0; j < copy.columns && is_read && copy.elements; j++)
        for (int i = 0; i < copy.rows; i++)
            element_store(copy.type, matrix_at(copy, i, j), 0,
                          layout_load(layout, elements, by_rows ? j : i, by_rows ? i : j));
    return copy;
}

static void write_back(const Layout *layout, void *elements, Matrix copy)
{
    const bool by_rows = layout->order == CUBLASLT_ORDER_ROW;
    for (int j = 0; j < copy.columns; j++)
        for (int i = 0; i < copy.rows; i++)
            layout_store(layout, elements, by_rows ? j : i, by_rows ? i : j,
                         element_load(copy.type, matrix_at(copy, i, j), 0));
}

/* For a factor that has `outer` rows or columns of D. */
static BlockScales block_scales(const Problem *p, Scale scale, int outer, const float *values)
{
    const ptrdiff_t blocks = (ptrdiff_t)div_round_up(p->k, SCALE_BLOCK);
    switch (scale.mode) {
    case CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F: return (BlockScales){values, 1, 0, 1};
    case CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F: return (BlockScales){values, 1, outer, 1};
    case CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F:
        return (BlockScales){values, SCALE_BLOCK, 1, (ptrdiff_t)align_up(blocks, 4)};
    default: return (BlockScales){NULL, 1, 0, 0};
    }
}

static Factor make_factor(const Problem *p, const Layout *layout, cublasOperation_t op,
                          Matrix matrix, BlockScales scales)
{
    const char transposed = op == CUBLAS_OP_C ? 'C' : 'T';
    return (Factor){matrix, factor_is_transposed(p, layout, op) ? transposed : 'N', scales};
}

static Activation activation_of(const Problem *p)
{
    return problem_has(p, EPILOGUE_RELU)    ? ACTIVATION_RELU
           : problem_has(p, EPILOGUE_GELU)  ? ACTIVATION_GELU
           : problem_has(p, EPILOGUE_DRELU) ? ACTIVATION_RELU_GRADIENT
           : problem_has(p, EPILOGUE_DGELU) ? ACTIVATION_GELU_GRADIENT
                                            : ACTIVATION_NONE;
}

static Matrix bias_matrix(const Problem *p, void *elements)
{
    const int rows = problem_has(p, EPILOGUE_BGRADB) ? p->n : p->m;
    return (Matrix){elements, p->product.bias_type, rows, 1, rows};
}

static Matrix aux_matrix(const Problem *p, void *elements)
{
    const ptrdiff_t leading = p->product.aux_leading;
    if (problem_has(p, AUX_IS_MASK))
        return (Matrix){elements, CUDA_R_8I, (int)div_round_up(p->m, 8), p->n, leading / 8};
    return (Matrix){elements, p->product.aux_type, p->m, p->n, leading};
}

static bool has_alphas(const Problem *p)
{
    return p->product.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE;
}

static bool has_betas(const Problem *p)
{
    return p->product.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE_VECTOR;
}

static Wide scaled_scalar(const Job *job, const void *scalar, const float *scale)
{
    const Wide value = element_load(job->type, scalar, 0);
    return scale ? (double)value * *scale : value;
}

/* All but C and D. */
static Epilogue make_epilogue(const Job *job, void *const *a)
{
    const Problem *p = job->details;
    Epilogue e = {.alpha = has_alphas(p) ? 1 : element_load(job->type, a[ALPHA], 0),
                  .beta = has_betas(p) ? 1 : scaled_scalar(job, a[BETA], a[C_SCALE]),
                  .alphas = has_alphas(p) ? a[ALPHA] : NULL,
                  .betas = has_betas(p) ? a[BETA] : NULL,
                  .bias = bias_matrix(p, problem_has(p, EPILOGUE_BIAS) ? a[BIAS] : NULL),
                  .activation = activation_of(p),
                  .aux = aux_matrix(p, a[AUX]),
                  .d_scale = a[D_SCALE],
                  .aux_scale = a[AUX_SCALE],
                  .d_largest = a[D_LARGEST],
                  .aux_largest = a[AUX_LARGEST],
                  .row_sums = bias_matrix(p, problem_has(p, EPILOGUE_BGRAD) ? a[BIAS] : NULL)};
    for (int i = A_SCALE; i <= B_SCALE; i++)
        if (a[i] && p->product.a_scale.mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F)
            e.alpha = (double)e.alpha * *(const float *)a[i];
    return e;
}

/* `matrices` are A, B, C and D. */
static CUresult multiply_matrices(const Job *job, void *const *a, Epilogue epilogue,
                                  const Matrix matrices[4])
{
    const Problem *p = job->details;
    const Product *q = &p->product;
    const Factor left =
        make_factor(p, &p->a, q->on_a, matrices[0], block_scales(p, q->a_scale, p->m, a[A_SCALE]));
    const Factor right =
        make_factor(p, &p->b, q->on_b, matrices[1], block_scales(p, q->b_scale, p->n, a[B_SCALE]));
    if (problem_has(p, EPILOGUE_BGRADA | EPILOGUE_BGRADB))
        matrix_sum_rows(bias_matrix(p, a[BIAS]), matrices[problem_has(p, EPILOGUE_BGRADB)]);
    epilogue.c = matrices[2];
    epilogue.d = matrices[3];
    const bool flips = problem_is_transposed(p);
    return matmul_run(
        &(Matmul){flips ? right : left, flips ? left : right, p->k, job->arithmetic, epilogue});
}

static CUresult multiply(const Job *job, void *const *a)
{
    const Problem *p = job->details;
    const Epilogue epilogue = make_epilogue(job, a);
    const Layout *layouts[] = {&p->a, &p->b, &p->c, &p->d};
    const bool is_read[] = {true, true, epilogue.beta != 0, false};
    Matrix matrices[ARRAY_LEN(layouts)];
    bool allocated = true;
    for (size_t i = 0; i < ARRAY_LEN(layouts); i++) {
        matrices[i] = open_matrix(layouts[i], a[A + i], is_read[i]);
        allocated &= matrices[i].elements || !needs_plain_copy(layouts[i]);
    }
    CUresult result =
        allocated ? multiply_matrices(job, a, epilogue, matrices) : CUDA_ERROR_OUT_OF_MEMORY;
    if (result == CUDA_SUCCESS && needs_plain_copy(&p->d))
        write_back(&p->d, a[D], matrices[3]);
    for (size_t i = 0; i < ARRAY_LEN(layouts); i++)
        if (needs_plain_copy(layouts[i]))
            free(matrices[i].elements);
    return result;
}

static CUresult clear_largest(const Job *job, void *const *a)
{
    (void)job;
    for (int i = D_LARGEST; i <= AUX_LARGEST; i++)
        if (a[i])
            *(float *)a[i] = 0;
    return CUDA_SUCCESS;
}

/* A null address describes no memory. */
static Argument *arg_optional(Call *call, const void *address, cudaDataType type, size_t span,
                              Use use)
{
    Argument *argument = arg_array(call, address, address ? span : 0, use);
    argument->type = type;
    argument->is_operand = false;
    return argument;
}

static void arg_alpha_and_beta(Call *call, const Problem *p, const void *alpha, const void *beta)
{
    static const float zero = 0;
    const cudaDataType type = p->product.scale_type;
    const bool beta_is_zero =
        p->product.pointer_mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO;
    arg_require(call, alpha && (beta || beta_is_zero), "alpha or beta is null");
    if (has_alphas(p))
        arg_optional(call, alpha, type, p->m, READ)->stride = p->product.alpha_stride;
    else
        arg_scalar(call, alpha, type);
    if (has_betas(p))
        arg_optional(call, beta, type, p->m, READ);
    else
        arg_beta(call, beta_is_zero ? &zero : beta, type);
}

static void arg_c(Call *call, const Problem *p, const void *c)
{
    /* A beta on the device may be zero, so the checker is not told that C is read. */
    const bool is_read = call->accumulator == UPDATE;
    const bool is_needed = is_read || call->job.arguments[BETA].place == PLACE_DEVICE;
    arg_require(call, c || !is_needed, "C is null, and beta is not a zero on the host");
    arg_laid_out(call, is_needed ? c : NULL, &p->c, is_read ? READ : MAYBE_READ);
}

static void arg_bias_and_aux(Call *call, const Problem *p)
{
    const Product *q = &p->product;
    const Matrix bias = bias_matrix(p, q->bias);
    arg_optional(call, bias.elements, bias.type, bias.rows,
                 problem_has(p, WRITES_BIAS) ? WRITE : READ)
        ->stride = q->bias_stride;
    const Matrix aux = aux_matrix(p, problem_has(p, EPILOGUE_AUX) ? q->aux : NULL);
    Argument *argument =
        arg_optional(call, aux.elements, aux.type, (aux.columns - 1) * aux.leading + aux.rows,
                     problem_has(p, READS_AUX) ? READ : WRITE);
    argument->stride = problem_has(p, AUX_IS_MASK) ? q->aux_stride / 8 : q->aux_stride;
    argument->has_gaps = aux.leading > aux.rows && aux.columns > 1;
}

static void arg_factor_scales(Call *call, const Problem *p, Scale scale, int outer)
{
    const BlockScales steps = block_scales(p, scale, outer, NULL);
    const size_t last = (max_u64(p->k, 1) - 1) / SCALE_BLOCK * steps.row_step +
                        (size_t)(outer - 1) / steps.columns * steps.column_step;
    arg_optional(call, scale.values, CUDA_R_32F, last + 1, READ)->has_gaps = steps.columns > 1;
}

static void arg_scales(Call *call, const Problem *p)
{
    const Product *q = &p->product;
    arg_factor_scales(call, p, q->a_scale, p->m);
    arg_factor_scales(call, p, q->b_scale, p->n);
    arg_optional(call, q->c_scale.values, CUDA_R_32F, 1, READ);
    arg_optional(call, q->d_scale.values, CUDA_R_32F, 1, READ);
    arg_optional(call, q->aux_scale.values, CUDA_R_32F, 1, READ);
    arg_optional(call, q->d_largest, CUDA_R_32F, 1, WRITE);
    arg_optional(call, q->aux_largest, CUDA_R_32F, 1, WRITE);
}

static void describe(Call *call, const Problem *p, const void *alpha, const void *a, const void *b,
                     const void *beta, const void *c, void *d)
{
    const GemmShape shape = problem_shape(p);
    call->handle->pointer_mode = p->product.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE
                                     ? CUBLAS_POINTER_MODE_DEVICE
                                     : CUBLAS_POINTER_MODE_HOST;
    call->job.type = p->product.scale_type;
    call->job.batch = p->d.batch;
    call->job.arithmetic = gemm_arithmetic(p->product.compute, p->a.type, &shape);
    call->job.prologue = clear_largest;
    call->job.kernel = multiply;
    arg_alpha_and_beta(call, p, alpha, beta);
    arg_laid_out(call, a, &p->a, READ);
    arg_laid_out(call, b, &p->b, READ);
    arg_c(call, p, c);
    arg_laid_out(call, d, &p->d, WRITE);
    arg_bias_and_aux(call, p);
    arg_scales(call, p);
    call_attach(call, p, sizeof *p);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                              const void *alpha, const void *a, cublasLtMatrixLayout_t of_a,
                              const void *b, cublasLtMatrixLayout_t of_b, const void *beta,
                              const void *c, cublasLtMatrixLayout_t of_c, void *d,
                              cublasLtMatrixLayout_t of_d, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t bytes, cudaStream_t stream)
{
    if (on_gpu())
        return FORWARD_WORK(__func__, stream, nvidia_cublaslt, CUBLAS_STATUS_NOT_INITIALIZED,
                            cublasLtMatmul, handle, product, alpha, a, of_a, b, of_b, beta, c, of_c,
                            d, of_d, algorithm, workspace, bytes, stream);
    Call call;
    Problem problem;
    struct cublasContext settings = {.stream = stream};
    lt_begin(&call, __func__, handle, &settings);
    if (!problem_read(&call, &problem, product, of_a, of_b, of_c, of_d))
        return call.status;
    if (problem.m == 0 || problem.n == 0 || problem.d.batch == 0) {
        library_say("cublasLtMatmul: D has no elements, which fails on a GPU; skip the call");
        return CUBLAS_STATUS_EXECUTION_FAILED;
    }
    arg_require(&call, bytes == 0 || (workspace && (uintptr_t)workspace % 256 == 0),
                "the workspace must be device memory that is aligned to 256 bytes");
    if (algorithm && !algorithm_is_known(algorithm))
        call_refuse(&call, "an algorithm that was never initialised");
    problem_check_addresses(&call, &problem, a, b, c, d);
    describe(&call, &problem, alpha, a, b, beta, c, d);
    return call_submit(&call);
}
