/* cublasLtMatrixTransform: C = alpha op(A) + beta op(B), from any layout and type to any other. */
#include <complex.h>

#include "libs/blas/lt/layout.h"
#include "libs/common/parallel.h"

enum { ALPHA, A, BETA, B, C };
enum { TILE = 32 };

typedef struct {
    Layout layout;
    cublasOperation_t op;
} Term;

typedef struct {
    Term a, b;
    Layout c;
} Sum;

typedef struct {
    const Job *job;
    void *const *arguments;
} Run;

static Wide term_at(const Term *term, Wide factor, const void *elements, int row, int column)
{
    if (!elements || factor == 0)
        return 0;
    const bool plain = term->op == CUBLAS_OP_N;
    Wide value = layout_load(&term->layout, elements, plain ? row : column, plain ? column : row);
    return element_multiply(term->layout.type, factor,
                            term->op == CUBLAS_OP_C ? conj(value) : value);
}

/* The rest of a band's last tiles is filled with zeros. */
static void clear_padding(const Layout *c, void *elements, int first)
{
    const int rows = (int)(layout_least_leading(c) / TILE);
    for (int j = first; j < first + TILE; j++)
        for (int i = (uint64_t)j < c->columns ? (int)c->rows : 0; i < rows; i++)
            layout_store(c, elements, i, j, 0);
}

/* In bands of columns, so that a matrix in the other order stays in the cache. */
static bool transform_bands(void *context, unsigned share, size_t begin, size_t end)
{
    (void)share;
    const Run *run = context;
    const Sum *sum = run->job->details;
    void *const *a = run->arguments;
    const Wide alpha = element_load(run->job->type, a[ALPHA], 0);
    const Wide beta = element_load(run->job->type, a[BETA], 0);
    for (size_t band = begin; band < end; band++) {
        const int first = (int)band * TILE, last = (int)min_u64((band + 1) * TILE, sum->c.columns);
        for (int i = 0; i < (int)sum->c.rows; i++) {
            for (int j = first; j < last; j++) {
                Wide value =
                    term_at(&sum->a, alpha, a[A], i, j) + term_at(&sum->b, beta, a[B], i, j);
                layout_store(&sum->c, a[C], i, j,
                             sum->c.type == CUDA_R_32I ? trunc(creal(value)) : value);
            }
        }
        if (layout_is_tiled(&sum->c))
            clear_padding(&sum->c, a[C], first);
    }
    return true;
}

static CUresult transform(const Job *job, void *const *a)
{
    enum { ROWS_PER_SHARE = 1024 };
    const Layout *c = &((const Sum *)job->details)->c;
    parallel_for(div_round_up(c->columns, TILE), ROWS_PER_SHARE / c->rows, transform_bands,
                 &(Run){job, a});
    return CUDA_SUCCESS;
}

static bool is_integer(cudaDataType type)
{
    return real_part_type(type) == CUDA_R_8I || type == CUDA_R_32I;
}

static bool is_transformable(cudaDataType type)
{
    return is_integer(type) || is_blas_type(execution_type(real_part_type(type)));
}

static Argument *arg_transformed(Call *call, const void *address, const Layout *layout, Use use)
{
    Argument *argument = arg_laid_out(call, address, layout, use);
    /* Unlike cublasLtMatmul, this function counts a planar matrix's stride in complex elements. */
    argument->stride *= layout_is_planar(layout) ? 2 : 1;
    return argument;
}

static void check_term(Call *call, const Term *term, const Layout *c)
{
    const Layout *layout = &term->layout;
    layout_check(call, layout);
    arg_require(call, term->op <= CUBLAS_OP_C,
                "an operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
    arg_require(call, layout_has_shape(layout, term->op, c->rows, c->columns),
                "op(A) and op(B) must have the rows and columns of C");
    /* Asked to widen bytes to 32-bit integers, a GPU succeeds, but reads 32-bit integers. */
    bool kinds_agree = is_complex(layout->type) == is_complex(c->type) &&
                       (layout->type == c->type || !is_integer(c->type));
    if (!is_transformable(layout->type) || !kinds_agree)
        call_refuse(call, "this combination of types");
    if (layout->order > CUBLASLT_ORDER_COL32)
        call_refuse(call, "reading the orders COL4_4R2_8C and COL32_2R_4R4");
}

/* A matrix whose address is null is left out. */
static Term describe_term(Call *call, const void *factor, const void *address,
                          cublasLtMatrixLayout_t layout, cublasOperation_t op, const Layout *c)
{
    const bool is_given = address && layout;
    const Term term = {is_given ? *(Layout *)layout : *c, op};
    arg_require(call, layout || !address, "a matrix has no layout");
    if (is_given) {
        check_term(call, &term, c);
        arg_alpha(call, factor, call->job.type);
    } else {
        /* This only keeps the place of the factor, which may be null too. */
        arg_integer(call, 0);
    }
    arg_transformed(call, address, &term.layout, READ);
    return term;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                       cublasLtMatrixTransformDesc_t opaque, const void *alpha,
                                       const void *a, cublasLtMatrixLayout_t of_a, const void *beta,
                                       const void *b, cublasLtMatrixLayout_t of_b, void *c,
                                       cublasLtMatrixLayout_t of_c, cudaStream_t stream)
{
    if (on_gpu())
        return FORWARD_WORK(__func__, stream, nvidia_cublaslt, CUBLAS_STATUS_NOT_INITIALIZED,
                            cublasLtMatrixTransform, handle, opaque, alpha, a, of_a, beta, b, of_b,
                            c, of_c, stream);
    if (!opaque || !of_c || !c)
        return lt_invalid(__func__, "the descriptor, C or its layout is null");
    const Transform *how = (const Transform *)opaque;
    struct cublasContext settings = {.stream = stream,
                                     .pointer_mode = (cublasPointerMode_t)how->pointer_mode};
    Sum sum = {.c = *(Layout *)of_c};
    Call call;
    lt_begin(&call, __func__, handle, &settings);
    layout_check(&call, &sum.c);
    if (how->pointer_mode > CUBLASLT_POINTER_MODE_DEVICE)
        call_refuse(&call, "vectors of scalars");
    bool has_scale_type =
        how->scale_type == CUDA_R_32I || is_blas_type(execution_type(how->scale_type));
    if (!has_scale_type || !is_transformable(sum.c.type))
        call_refuse(&call, "this combination of types");
    if (call.status != CUBLAS_STATUS_SUCCESS)
        return call.status;

    call.is_empty = sum.c.rows == 0 || sum.c.columns == 0 || sum.c.batch == 0;
    call.job.type = how->scale_type;
    call.job.batch = sum.c.batch;
    call.job.kernel = transform;
    sum.a = describe_term(&call, alpha, a, of_a, how->on_a, &sum.c);
    sum.b = describe_term(&call, beta, b, of_b, how->on_b, &sum.c);
    arg_transformed(&call, c, &sum.c, WRITE);
    call_attach(&call, &sum, sizeof sum);
    return call_submit(&call);
}
