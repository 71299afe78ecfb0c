/* Putting a transform in its plan's stream. */
#include <cufftXt.h>

#include "libs/fft/plan.h"
#include "libs/fft/reuse.h"
#include "libs/fft/transform.h"

typedef struct {
    const char *name;
    Shape shape;
    void *in, *out;
    bool is_inverse;
} Execution;

static CUresult run(void *argument, ptrdiff_t to_host)
{
    const Execution *e = argument;
    void *in = host_address(e->in, to_host), *out = host_address(e->out, to_host);
    const Layout layout = shape_layout(&e->shape, INPUT, in == out);
    const bool is_watched = in != out && shape_overwrites_input(&e->shape);
    const uint64_t before = is_watched ? reuse_sample(in, &layout) : 0;
    if (is_watched)
        reuse_check(e->name, in, before);
    if (!transform_run(&e->shape, in, out, e->is_inverse))
        return CUDA_ERROR_OUT_OF_MEMORY;
    /* Zeros, for one, come out as they went in. */
    const uint64_t after = is_watched ? reuse_sample(in, &layout) : 0;
    if (after != before)
        reuse_note_overwritten(in, after);
    return CUDA_SUCCESS;
}

static HeddleAccess access_to(const Shape *shape, Side side, void *in, void *out)
{
    Layout layout = shape_layout(shape, side, in == out);
    return (HeddleAccess){(CUdeviceptr)(side == INPUT ? in : out), layout_span(&layout),
                          .reads = side == INPUT,
                          .writes = side == OUTPUT || shape_overwrites_input(shape),
                          .has_gaps = layout_has_gaps(&layout)};
}

static cufftResult refuse(const char *name, cufftResult result, const char *why)
{
    library_say("%s: %s", name, why);
    return result;
}

#define PLANNED_TYPE ((cufftType)0)

static cufftResult execute(const char *name, cufftHandle handle, cufftType type, void *in,
                           void *out, int direction)
{
    const Plan *plan = plan_find(handle);
    if (!plan || !plan->is_made)
        return refuse(name, CUFFT_INVALID_PLAN, "the plan was never made, or has been destroyed");
    const Shape *shape = &plan->shape;
    bool is_complex = !shape_is_real(shape, INPUT) && !shape_is_real(shape, OUTPUT);
    if (!in || !out)
        return refuse(name, CUFFT_INVALID_VALUE, "a pointer is null");
    if (type != PLANNED_TYPE && type != shape->type)
        return refuse(name, CUFFT_EXEC_FAILED, "the plan was made for another type");
    if (is_complex && direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
        return refuse(name, CUFFT_INVALID_VALUE,
                      "the direction must be CUFFT_FORWARD or CUFFT_INVERSE");
    if (!is_complex && direction == (shape_is_real(shape, INPUT) ? CUFFT_INVERSE : CUFFT_FORWARD))
        return refuse(name, CUFFT_INVALID_VALUE,
                      "a transform from real numbers goes forward, and one to them is an inverse");
    if (((uintptr_t)in | (uintptr_t)out) % shape_complex_size(shape))
        return refuse(name, CUFFT_INVALID_VALUE,
                      "even real data must be aligned as complex data is");

    Execution execution = {name, *shape, in, out, direction == CUFFT_INVERSE};
    HeddleAccess accesses[] = {access_to(shape, INPUT, in, out), access_to(shape, OUTPUT, in, out)};
    HeddleLibraryCall call = {name,
                              run,
                              &execution,
                              sizeof execution,
                              NULL,
                              accesses,
                              .access_count = ARRAY_LEN(accesses)};
    return device_enqueue(&call, plan->stream) == CUDA_SUCCESS ? CUFFT_SUCCESS : CUFFT_EXEC_FAILED;
}

static cudaStream_t stream_of(cufftHandle handle)
{
    const Plan *plan = plan_find(handle);
    return plan ? plan->stream : NULL;
}

#define FORWARD_EXECUTION(function, ...)                                                           \
    FORWARD_WORK(#function, stream_of(handle), nvidia_cufft, CUFFT_SETUP_FAILED, function, handle, \
                 __VA_ARGS__)

#define DIRECTED(function, type, T)                                        \
    cufftResult function(cufftHandle handle, T *in, T *out, int direction) \
    {                                                                      \
        if (on_gpu())                                                      \
            return FORWARD_EXECUTION(function, in, out, direction);        \
        return execute(#function, handle, type, in, out, direction);       \
    }

#define REAL(function, type, In, Out)                          \
    cufftResult function(cufftHandle handle, In *in, Out *out) \
    {                                                          \
        if (on_gpu())                                          \
            return FORWARD_EXECUTION(function, in, out);       \
        return execute(#function, handle, type, in, out, 0);   \
    }

DIRECTED(cufftExecC2C, CUFFT_C2C, cufftComplex)
DIRECTED(cufftExecZ2Z, CUFFT_Z2Z, cufftDoubleComplex)
DIRECTED(cufftXtExec, PLANNED_TYPE, void)
REAL(cufftExecR2C, CUFFT_R2C, cufftReal, cufftComplex)
REAL(cufftExecC2R, CUFFT_C2R, cufftComplex, cufftReal)
REAL(cufftExecD2Z, CUFFT_D2Z, cufftDoubleReal, cufftDoubleComplex)
REAL(cufftExecZ2D, CUFFT_Z2D, cufftDoubleComplex, cufftDoubleReal)

cufftResult cufftXtSetCallback(cufftHandle handle, void **routines, cufftXtCallbackType type,
                               void **data)
{
    (void)handle, (void)routines, (void)type, (void)data;
    return refuse(__func__, CUFFT_NOT_SUPPORTED,
                  "callbacks are not supported; do their work in a kernel before or after");
}
