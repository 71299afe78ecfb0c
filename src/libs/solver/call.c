/* Checking and recording a call's arguments. */
#include "libs/solver/call.h"

void call_begin(Call *call, const char *name, cusolverDnHandle_t handle, cudaDataType type)
{
    *call = (Call){.operation = {.name = name,
                                 .stream = handle ? handle->stream : NULL,
                                 .batch = 1,
                                 .job = &call->problem,
                                 .job_bytes = sizeof call->problem},
                   .problem.type = type};
}

bool require(Call *call, bool valid, const char *rule)
{
    if (!valid && call->operation.outcome == OUTCOME_SUCCESS)
        call->bad_position = call->position;
    return operation_require(&call->operation, valid, "%s", rule);
}

void arg_letter(Call *call, char *field, unsigned choice, const char *letters, const char *rule)
{
    call->position++;
    *field = letters[require(call, choice < strlen(letters), rule) ? choice : 0];
}

void arg_fill(Call *call, cublasFillMode_t fill)
{
    arg_letter(call, &call->problem.fill, fill, "LU",
               "uplo must be CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER");
}

void arg_side(Call *call, cublasSideMode_t side)
{
    arg_letter(call, &call->problem.side, side, "LR",
               "side must be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
}

void arg_op(Call *call, cublasOperation_t op)
{
    arg_letter(call, &call->problem.op, op, is_complex(call->problem.type) ? "NTC" : "NTT",
               "trans must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

void arg_vectors(Call *call, char *field, cusolverEigMode_t mode)
{
    arg_letter(call, field, mode, "NV",
               "jobz must be CUSOLVER_EIG_MODE_NOVECTOR or CUSOLVER_EIG_MODE_VECTOR");
}

static void arg_integer(Call *call, int *field, int64_t value)
{
    call->position++;
    bool fits = SUPPORT(call, value <= INT32_MAX, "a dimension of 2^31 or more on the CPU");
    *field = fits && value > 0 ? (int)value : 0;
}

void arg_inner(Call *call, int *field, int64_t extent)
{
    arg_integer(call, field, extent);
    require(call, extent >= 0, "a dimension is negative");
}

void arg_outer(Call *call, int *field, int64_t extent)
{
    arg_inner(call, field, extent);
    call->is_empty |= extent == 0;
}

Operand *arg_array(Call *call, void **field, const void *address, int64_t count, size_t size,
                   ArrayUse use)
{
    call->position++;
    *field = (void *)address;
    Operand *operand = operation_array(&call->operation, field, size_product(count, size), use);
    operand->stride = operand->bytes;
    return operand;
}

void arg_elements(Call *call, void **field, const void *address, int64_t count, ArrayUse use)
{
    arg_array(call, field, address, count, element_size(call->problem.type), use);
}

void arg_reals(Call *call, void **field, const void *address, int64_t count)
{
    arg_array(call, field, address, count, element_size(real_part_type(call->problem.type)),
              ARRAY_WRITE);
}

Operand *arg_matrix(Call *call, Matrix *field, const void *address, int64_t leading, int64_t rows,
                    int64_t columns, ArrayUse use)
{
    size_t size = element_size(call->problem.type);
    Operand *operand =
        arg_array(call, &field->data, address, size_span(rows, columns, leading), size, use);
    operand->has_gaps = leading > rows;
    operand->stride = size_product(size_product(leading, columns), size);
    arg_integer(call, &field->leading, leading);
    require(call, leading >= rows && leading >= 1,
            "a leading dimension is less than its matrix's rows (matrices are column-major)");
    return operand;
}

void arg_triangle(Call *call, cublasFillMode_t fill, int64_t n, const void *a, int64_t leading,
                  ArrayUse use)
{
    arg_fill(call, fill);
    arg_outer(call, &call->problem.n, n);
    arg_matrix(call, &call->problem.a, a, leading, n, n, use)->has_gaps = true;
}

void arg_general(Call *call, int64_t m, int64_t n, const void *a, int64_t lda)
{
    Problem *p = &call->problem;
    arg_outer(call, &p->m, m);
    arg_outer(call, &p->n, n);
    arg_matrix(call, &p->a, a, lda, m, n, ARRAY_UPDATE);
}

void arg_symmetric_system(Call *call, cublasFillMode_t fill, int64_t n, int64_t sides,
                          const void *a, int64_t lda)
{
    Problem *p = &call->problem;
    arg_fill(call, fill);
    arg_outer(call, &p->n, n);
    arg_outer(call, &p->k, sides);
    arg_matrix(call, &p->a, a, lda, n, n, ARRAY_READ)->has_gaps = true;
}

void arg_batch(Call *call, int64_t count)
{
    call->position++;
    if (require(call, count >= 0, "the batch size is negative"))
        call->operation.batch = count;
}

void arg_workspace(Call *call, const void *workspace, size_t length, int *info)
{
    (void)workspace, (void)length;
    call->position += 3;
    call->problem.info = info;
}

void arg_jacobi(Call *call, void *settings)
{
    call->position++;
    Jacobi *jacobi = settings;
    if (!require(call, jacobi, "the Jacobi settings are null"))
        return;
    jacobi->has_run = true;
    jacobi->was_batch = false;
    call->problem.jacobi = jacobi;
    call->operation.shared = &jacobi->shared;
}

/* The members of a batch report no residual, so they share nothing and can run side by side. */
void arg_jacobi_batch(Call *call, int count)
{
    if (call->problem.jacobi)
        call->problem.jacobi->was_batch = true;
    call->problem.jacobi = NULL;
    call->operation.shared = NULL;
    arg_batch(call, count);
}

void arg_type(Call *call, cudaDataType type, cudaDataType compute)
{
    if (require(call, is_blas_type(type), "the data must be real or complex, float or double"))
        call->problem.type = type;
    require_type(call, compute, type);
}

void require_type(Call *call, cudaDataType type, cudaDataType wanted)
{
    require(call, type == wanted, "the data types and the compute type do not go together");
}

static bool write_info(Run *run, void *context)
{
    (void)run;
    const Problem *problem = context;
    *problem->info = problem->k;
    return true;
}

/* The whole of a call that has nothing else to do. */
static Outcome submit_info(const Call *call, int value, size_t count)
{
    Call report;
    call_begin(&report, call->operation.name, NULL, CUDA_R_32F);
    report.operation.stream = call->operation.stream;
    report.operation.batch = count;
    report.problem.k = value;
    arg_array(&report, (void **)&report.problem.info, call->problem.info, 1, sizeof(int),
              ARRAY_WRITE);
    operation_submit(&report.operation, write_info);
    return report.operation.outcome;
}

static void report_bad_argument(Call *call)
{
    CUdeviceptr info = (CUdeviceptr)call->problem.info;
    if (!call->bad_position || !heddle_device_range_is_mapped(info, sizeof(int)))
        return;
    Outcome outcome = submit_info(call, -call->bad_position, 1);
    if (call->bad_position == call->forgiven_position)
        call->operation.outcome = outcome;
}

static void submit(Call *call)
{
    Operation *operation = &call->operation;
    int *info = call->problem.info;
    size_t infos = call->shares_info ? 1 : operation->batch;
    if (operation->outcome != OUTCOME_SUCCESS) {
        report_bad_argument(call);
    } else if (call->is_empty || operation->batch == 0) {
        if (info)
            operation->outcome = submit_info(call, 0, infos);
    } else {
        Operand *operand = arg_array(call, (void **)&call->problem.info, info, info ? 1 : 0,
                                     sizeof *info, ARRAY_WRITE);
        operand->stride = call->shares_info ? 0 : sizeof *info;
        operation_submit(operation, call->kernel);
    }
}

cusolverStatus_t call_end(Call *call)
{
    static const cusolverStatus_t statuses[] = {
        [OUTCOME_SUCCESS] = CUSOLVER_STATUS_SUCCESS,
        [OUTCOME_INVALID] = CUSOLVER_STATUS_INVALID_VALUE,
        [OUTCOME_UNSUPPORTED] = CUSOLVER_STATUS_NOT_SUPPORTED,
        [OUTCOME_NO_MEMORY] = CUSOLVER_STATUS_ALLOC_FAILED,
        [OUTCOME_FAILED] = CUSOLVER_STATUS_EXECUTION_FAILED};
    if (call->kernel)
        submit(call);
    return statuses[call->operation.outcome];
}
