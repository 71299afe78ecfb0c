/* Handles, and the objects that hold a routine's settings. */
#include <stdlib.h>

#include "libs/common/openblas.h"
#include "libs/solver/families.h"

NvidiaLibrary nvidia_cusolver = {.name = "cuSOLVER",
                                 .sonames = {"libcusolver.so.12", "libcusolver.so.11"}};

#define NULL_RESULT "a pointer to a result is null"

cusolverStatus_t cusolverGetProperty(libraryPropertyType property, int *value)
{
    if (on_gpu())
        return FORWARD_SOLVER(cusolverGetProperty, property, value);
    return library_property(property, CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH,
                            value)
               ? CUSOLVER_STATUS_SUCCESS
               : CUSOLVER_STATUS_INVALID_VALUE;
}

cusolverStatus_t cusolverGetVersion(int *version)
{
    if (on_gpu())
        return FORWARD_SOLVER(cusolverGetVersion, version);
    if (!version)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *version = CUSOLVER_VERSION;
    return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t validate(Call *call, cusolverDnHandle_t handle, bool valid,
                                 const char *rule)
{
    if (!handle)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    require(call, valid, rule);
    return call_end(call);
}

static cusolverStatus_t refuse_null_result(Call *call)
{
    require(call, false, NULL_RESULT);
    return call_end(call);
}

cusolverStatus_t solver_create(Call *call, cusolverDnHandle_t *handle)
{
    if (!handle)
        return refuse_null_result(call);
    if (!device_bind() || !openblas_load())
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    if (!openblas_routine(CUDA_R_64F, "syevd")) {
        library_say("cuSOLVER on the CPU needs an OpenBLAS that was built with LAPACK");
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    }
    if (!(*handle = malloc(sizeof **handle)))
        return CUSOLVER_STATUS_ALLOC_FAILED;
    **handle = (struct cusolverDnContext){.determinism = CUSOLVER_DETERMINISTIC_RESULTS};
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t solver_destroy(Call *call, cusolverDnHandle_t handle)
{
    cusolverStatus_t status = validate(call, handle, true, "");
    free(handle);
    return status;
}

#define SETTING(field, type, is_valid)                                                           \
    cusolverStatus_t solver_set_##field(Call *call, cusolverDnHandle_t handle, type value)       \
    {                                                                                            \
        cusolverStatus_t status = validate(call, handle, is_valid, "the value is not a " #type); \
        if (handle && !status)                                                                   \
            handle->field = value;                                                               \
        return status;                                                                           \
    }                                                                                            \
    cusolverStatus_t solver_get_##field(Call *call, cusolverDnHandle_t handle, type *value)      \
    {                                                                                            \
        if (handle && value)                                                                     \
            *value = handle->field;                                                              \
        return validate(call, handle, value, NULL_RESULT);                                       \
    }

SETTING(stream, cudaStream_t, true)
SETTING(determinism, cusolverDeterministicMode_t,
        value == CUSOLVER_DETERMINISTIC_RESULTS ||
            value == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS)

static cusolverStatus_t create_object(Call *call, void *result, size_t size)
{
    if (!result)
        return refuse_null_result(call);
    void *object = shared_new(size);
    memcpy(result, &object, sizeof object);
    return object ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_ALLOC_FAILED;
}

cusolverStatus_t solver_create_parameters(Call *call, cusolverDnParams_t *result)
{
    return create_object(call, result, sizeof(Shared));
}

cusolverStatus_t solver_create_jacobi(Call *call, void *result)
{
    return create_object(call, result, sizeof(Jacobi));
}

cusolverStatus_t solver_destroy_object(Call *call, void *object)
{
    shared_release(object);
    return call_end(call);
}

/* LAPACK has one algorithm for each problem. It always converges to full precision, and sorts. */
cusolverStatus_t solver_accept_setting(Call *call, void *object, ...)
{
    require(call, object, "the object is null");
    return call_end(call);
}

static bool report_residual(Run *run, void *context)
{
    (void)run;
    const Problem *problem = context;
    *(double *)problem->on_host = problem->jacobi->residual;
    return true;
}

static cusolverStatus_t check_outcome(Call *call, cusolverDnHandle_t handle, const Jacobi *jacobi,
                                      const void *result)
{
    SUPPORT(call, !jacobi || !jacobi->was_batch, "the batched routines");
    return validate(call, handle, jacobi && result,
                    "the settings or the result's pointer are null");
}

cusolverStatus_t solver_get_residual(Call *call, cusolverDnHandle_t handle, void *settings,
                                     double *residual)
{
    cusolverStatus_t status = check_outcome(call, handle, settings, residual);
    if (status || !handle)
        return status;
    call->operation.stream = handle->stream;
    call->operation.shared = settings;
    call->operation.waits = true;
    call->problem.jacobi = settings;
    call->problem.on_host = residual;
    call->kernel = report_residual;
    return call_end(call);
}

/* LAPACK's one pass counts as one sweep. */
cusolverStatus_t solver_get_sweeps(Call *call, cusolverDnHandle_t handle, void *settings,
                                   int *sweeps)
{
    const Jacobi *jacobi = settings;
    if (jacobi && sweeps)
        *sweeps = jacobi->has_run;
    return check_outcome(call, handle, jacobi, sweeps);
}
