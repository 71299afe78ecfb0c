/* Checking and recording a call's arguments. */
#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "libs/blas/call.h"

static Argument *append(Call *call, Argument argument)
{
    assert(call->job.count < MAX_ARGUMENTS);
    Argument *slot = &call->job.arguments[call->job.count++];
    *slot = argument;
    return slot;
}

void arg_require(Call *call, bool valid, const char *rule)
{
    if (valid || call->status != CUBLAS_STATUS_SUCCESS)
        return;
    call->status = CUBLAS_STATUS_INVALID_VALUE;
    library_say("%s: invalid argument: %s", call->job.name, rule);
}

/* cuBLAS reports most bad arguments on stdout too, in the words of the reference BLAS. */
static void complain(const Call *call, int position)
{
    const char *own = call->job.name + strlen("cublas");
    char name[64] = "GEMM_EX ";
    if (call->complaint == COMPLAIN_BY_NAME)
        snprintf(name, sizeof name, "%.*s", (int)strcspn(own, "_"), own);
    for (char *letter = name; *letter && strlen(name) <= 6; letter++)
        *letter = (char)(*letter >= 'a' ? *letter - 'a' + 'A' : *letter);
    printf(" ** On entry to %-6s parameter number %d had an illegal value\n", name, position);
}

void arg_require_at(Call *call, int position, bool valid, const char *rule)
{
    if (!valid && call->status == CUBLAS_STATUS_SUCCESS && call->complaint != COMPLAIN_NOT)
        complain(call, position);
    arg_require(call, valid, rule);
}

static void require_of_last(Call *call, bool valid, const char *rule)
{
    if (valid)
        return;
    /* In cublasGemmEx a type follows each matrix. */
    int position = call->job.count;
    for (int i = 0; i < call->job.count && call->complaint == COMPLAIN_AS_GEMM_EX; i++)
        position += call->job.arguments[i].is_operand;
    arg_require_at(call, position, valid, rule);
}

void call_refuse(Call *call, const char *format, ...)
{
    if (call->status != CUBLAS_STATUS_SUCCESS)
        return;
    call->status = CUBLAS_STATUS_NOT_SUPPORTED;
    char what[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    library_say("%s does not support %s", call->job.name, what);
}

cudaDataType execution_type(cudaDataType vectors)
{
    return vectors == CUDA_R_16F || vectors == CUDA_R_16BF ? CUDA_R_32F : vectors;
}

bool call_execute_in(Call *call, cudaDataType execution, cudaDataType vectors, bool others_agree)
{
    bool known = others_agree && is_blas_type(execution) && execution == execution_type(vectors);
    if (known)
        call->job.type = execution;
    else
        call_refuse(call, "this combination of types");
    return known;
}

/* OpenBLAS takes 32-bit sizes. */
static int narrow(Call *call, Size value)
{
    if (value >= -INT_MAX && value <= INT_MAX)
        return (int)value;
    if (value > 0)
        call_refuse(call, "sizes above 2^31 - 1 on the CPU; divide the work into smaller calls");
    return value > 0 ? INT_MAX : -INT_MAX;
}

static void arg_letter(Call *call, unsigned choice, const char *letters, const char *rule)
{
    bool valid = choice < strlen(letters);
    append(call, (Argument){.letter = letters[valid ? choice : 0]});
    require_of_last(call, valid, rule);
}

void arg_op(Call *call, cublasOperation_t op)
{
    arg_letter(call, op, "NTC", "an operation must be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

void arg_fill(Call *call, cublasFillMode_t fill)
{
    const char *rule = "uplo must be CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER";
    arg_require(call, fill != CUBLAS_FILL_MODE_FULL, rule);
    arg_letter(call, fill, "LU", rule);
}

void arg_side(Call *call, cublasSideMode_t side)
{
    arg_letter(call, side, "LR", "side must be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT");
}

void arg_triangle(Call *call, cublasFillMode_t fill, cublasOperation_t op,
                  cublasDiagType_t diagonal)
{
    arg_fill(call, fill);
    arg_op(call, op);
    arg_letter(call, diagonal, "NU", "diag must be CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT");
}

void arg_integer(Call *call, Size value)
{
    append(call, (Argument){.integer = narrow(call, value)});
}

void arg_inner(Call *call, Size extent)
{
    arg_integer(call, extent);
    require_of_last(call, extent >= 0, "a dimension is negative");
}

void arg_outer(Call *call, Size extent)
{
    arg_inner(call, extent);
    call->is_empty |= extent == 0;
}

void arg_scalars(Call *call, const void *address, cudaDataType type, int count, Use use)
{
    Argument *argument =
        append(call, (Argument){.type = type, .use = use, .address = address, .span = count});
    arg_require(call, address || call->is_empty, "a pointer to a scalar is null");
    if (call->takes_host_memory ? is_only_on_device(address)
                                : call->handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
        argument->place = PLACE_DEVICE;
    else if (is_only_on_device(address))
        arg_require(
            call, false,
            "a scalar is in device memory; call cublasSetPointerMode with "
            "CUBLAS_POINTER_MODE_DEVICE first, or in cuBLASLt set the descriptor's pointer mode");
    else if (use != READ)
        argument->place = PLACE_HOST;
    else if (address)
        memcpy(argument->scalars, address, count * element_size(type));
}

void arg_scalar(Call *call, const void *address, cudaDataType type)
{
    arg_scalars(call, address, type, 1, READ);
}

static const Argument *last_argument(const Call *call)
{
    return &call->job.arguments[call->job.count - 1];
}

static bool is_known_zero(const Argument *scalar)
{
    return scalar->place == PLACE_VALUE && element_load(scalar->type, scalar->scalars, 0) == 0;
}

void arg_alpha(Call *call, const void *address, cudaDataType type)
{
    arg_scalar(call, address, type);
    call->skips_factors = is_known_zero(last_argument(call));
}

void arg_beta(Call *call, const void *address, cudaDataType type)
{
    arg_scalar(call, address, type);
    const Argument *beta = last_argument(call);
    call->accumulator = beta->place != PLACE_VALUE || is_known_zero(beta) ? WRITE : UPDATE;
}

Argument *arg_array(Call *call, const void *address, size_t span, Use use)
{
    const bool is_on_host = call->takes_host_memory && address &&
                            !heddle_device_range_is_mapped((CUdeviceptr)address, 1);
    return append(call, (Argument){.place = is_on_host ? PLACE_HOST : PLACE_DEVICE,
                                   .type = call->job.type,
                                   .use = use,
                                   .is_operand = true,
                                   .address = address,
                                   .span = use == READ && call->skips_factors ? 0 : span});
}

void arg_integers(Call *call, const int *address, Size count, Use use)
{
    Argument *argument = arg_array(call, address, count > 0 ? count : 0, use);
    argument->type = CUDA_R_32I;
    argument->stride = count;
}

void arg_level1_vector(Call *call, const void *address, Size increment, Size count, Use use)
{
    arg_array(call, address, count > 0 ? (size_t)(count - 1) * llabs(increment) + 1 : 0, use)
        ->has_gaps = llabs(increment) > 1;
    arg_integer(call, increment);
    if (increment < -INT_MAX)
        call_refuse(call, "increments below 1 - 2^31 on the CPU");
}

void arg_vector(Call *call, const void *address, Size increment, Size count, Use use)
{
    arg_level1_vector(call, address, increment, count, use);
    require_of_last(call, increment != 0, "a vector's increment is zero");
}

void arg_matrix(Call *call, const void *address, Size leading, Size rows, Size columns, Use use)
{
    arg_array(call, address, rows > 0 && columns > 0 ? (size_t)(columns - 1) * leading + rows : 0,
              use)
        ->has_gaps = leading > rows && columns > 1;
    arg_integer(call, leading);
    require_of_last(
        call, leading >= rows && leading >= 1,
        "a leading dimension is less than its matrix's rows (matrices are column-major)");
}

void arg_partial_matrix(Call *call, const void *address, Size leading, Size rows, Size columns,
                        Use use)
{
    Argument *matrix = &call->job.arguments[call->job.count];
    arg_matrix(call, address, leading, rows, columns, use);
    matrix->has_gaps = true;
}

void arg_op_matrix(Call *call, cublasOperation_t op, const void *address, Size leading, Size rows,
                   Size columns)
{
    bool plain = op == CUBLAS_OP_N;
    arg_matrix(call, address, leading, plain ? rows : columns, plain ? columns : rows, READ);
}

void call_set_types(Call *call, const cudaDataType *types)
{
    for (int i = 0; i < call->job.count; i++)
        if (call->job.arguments[i].is_operand)
            call->job.arguments[i].type = *types++;
}

static void set_batch(Call *call, Size count)
{
    arg_require_at(call, call->job.count + 1, count >= 0, "the batch count is negative");
    call->job.batch = narrow(call, count);
    call->is_empty |= count == 0;
}

void call_batch_strided(Call *call, Size count, const long long *strides)
{
    set_batch(call, count);
    for (int i = 0; i < call->job.count; i++)
        if (call->job.arguments[i].is_operand)
            call->job.arguments[i].stride = *strides++;
}

void call_batch_pointers(Call *call, Size count)
{
    set_batch(call, count);
    for (int i = 0; i < call->job.count; i++)
        if (call->job.arguments[i].is_operand)
            call->job.arguments[i].place = PLACE_POINTERS;
}
