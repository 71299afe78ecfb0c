/* The calls that neither launch nor load, but that families affect. */
#include "driver/nested/layer.h"

#include "driver/nested/nested.h"

DriverTable nested_inner;
static DriverTable unreported;

/* The calls by which a program learns that work is over. */
#define WAITS(X)                                                \
    X(cuCtxSynchronize)                                         \
    X(cuStreamSynchronize, CUstream)                            \
    X(cuStreamQuery, CUstream)                                  \
    X(cuEventSynchronize, CUevent)                              \
    X(cuEventQuery, CUevent)                                    \
    X(cuMemcpy, CUdeviceptr, CUdeviceptr, size_t)               \
    X(cuMemcpyDtoH, void *, CUdeviceptr, size_t)                \
    X(cuMemcpyDtoHAsync, void *, CUdeviceptr, size_t, CUstream) \
    X(cuMemcpy2DUnaligned, const CUDA_MEMCPY2D *)               \
    X(cuMemcpy2D, const CUDA_MEMCPY2D *)                        \
    X(cuMemcpy3D, const CUDA_MEMCPY3D *)

#define AS_REPORTING(name, ...)                                                                 \
    static CUresult reporting_##name(DRIVER_PARAMS(__VA_ARGS__))                                \
    {                                                                                           \
        TRY(unreported.name(DRIVER_ARGS(__VA_ARGS__)));                                         \
        return nested_image_count ? modules_failure() ?: backlog_take_failure() : CUDA_SUCCESS; \
    }
WAITS(AS_REPORTING)

/* The calls that change what a queue tells its kernels. */
#define SETTINGS(X)                                              \
    X(cuCtxSetLimit, CUlimit, size_t)                            \
    X(cuFuncSetAttribute, CUfunction, CUfunction_attribute, int) \
    X(cuKernelSetAttribute, CUfunction_attribute, int, CUkernel, CUdevice)

#define AS_NOTING(name, ...)                                  \
    static CUresult noting_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                         \
        TRY(nested_inner.name(DRIVER_ARGS(__VA_ARGS__)));     \
        queue_note_settings();                                \
        return CUDA_SUCCESS;                                  \
    }
SETTINGS(AS_NOTING)

void nested_wrap(DriverTable *table)
{
    nested_inner = *table;
    modules_wrap(table);
    graphs_wrap(table);
#define AS_NOTING_ENTRY(name, ...) table->name = noting_##name;
    SETTINGS(AS_NOTING_ENTRY)
    if (table->kind == DRIVER_NVIDIA)
        deferral_wrap(table);
    else
        gate_wrap_launches(table);
    unreported = *table;
#define AS_REPORTING_ENTRY(name, ...) table->name = reporting_##name;
    WAITS(AS_REPORTING_ENTRY)
}
