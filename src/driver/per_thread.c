#include "driver/per_thread.h"

/* ---- Functions that have no stream among their parameters ---- */

static CUresult await_copy(CUresult queued)
{
    return queued ?: cuStreamSynchronize(CU_STREAM_PER_THREAD);
}

/* Each of these is its asynchronous form, followed by a wait. */
#define BLOCKING(X)                                                         \
    X(cuMemcpy, CUdeviceptr, CUdeviceptr, size_t)                           \
    X(cuMemcpyHtoD, CUdeviceptr, const void *, size_t)                      \
    X(cuMemcpyDtoH, void *, CUdeviceptr, size_t)                            \
    X(cuMemcpyHtoA, CUarray, size_t, const void *, size_t)                  \
    X(cuMemcpyAtoH, void *, CUarray, size_t, size_t)                        \
    X(cuMemcpyPeer, CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t) \
    X(cuMemcpy2D, const CUDA_MEMCPY2D *)                                    \
    X(cuMemcpy3D, const CUDA_MEMCPY3D *)                                    \
    X(cuMemcpy3DPeer, const CUDA_MEMCPY3D_PEER *)

/* These write at their first argument, and wait only if that is host memory. */
#define BLOCKING_ON_HOST(X)                                               \
    X(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, size_t)                     \
    X(cuMemsetD8, CUdeviceptr, unsigned char, size_t)                     \
    X(cuMemsetD16, CUdeviceptr, unsigned short, size_t)                   \
    X(cuMemsetD32, CUdeviceptr, unsigned, size_t)                         \
    X(cuMemsetD2D8, CUdeviceptr, size_t, unsigned char, size_t, size_t)   \
    X(cuMemsetD2D16, CUdeviceptr, size_t, unsigned short, size_t, size_t) \
    X(cuMemsetD2D32, CUdeviceptr, size_t, unsigned, size_t, size_t)

static bool is_on_host(CUdeviceptr address)
{
    unsigned type = 0;
    CUpointer_attribute wanted = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    cuPointerGetAttributes(1, &wanted, (void *[]){&type}, address);
    return type == CU_MEMORYTYPE_HOST;
}

#define AS_BLOCKING(name, ...)                                                          \
    static CUresult blocking_##name(DRIVER_PARAMS(__VA_ARGS__))                         \
    {                                                                                   \
        return await_copy(name##Async(DRIVER_ARGS(__VA_ARGS__), CU_STREAM_PER_THREAD)); \
    }
BLOCKING(AS_BLOCKING)

#define AS_BLOCKING_ON_HOST(name, ...)                                                 \
    static CUresult blocking_##name(DRIVER_PARAMS(__VA_ARGS__))                        \
    {                                                                                  \
        CUresult queued = name##Async(DRIVER_ARGS(__VA_ARGS__), CU_STREAM_PER_THREAD); \
        return is_on_host(a1) ? await_copy(queued) : queued;                           \
    }
BLOCKING_ON_HOST(AS_BLOCKING_ON_HOST)

#define IN_ARRAY(side, array, offset) \
    .side##MemoryType = CU_MEMORYTYPE_ARRAY, .side##Array = (array), .side##XInBytes = (offset)
#define ON_DEVICE(side, address) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (address)

static CUresult copy_row(CUDA_MEMCPY2D row, size_t bytes)
{
    row.WidthInBytes = row.srcPitch = row.dstPitch = bytes;
    row.Height = 1;
    return cuMemcpy2DAsync(&row, CU_STREAM_PER_THREAD);
}

static CUresult copy_to_array(CUarray to, size_t offset, CUdeviceptr from, size_t bytes)
{
    return copy_row((CUDA_MEMCPY2D){ON_DEVICE(src, from), IN_ARRAY(dst, to, offset)}, bytes);
}

static CUresult copy_from_array(CUdeviceptr to, CUarray from, size_t offset, size_t bytes)
{
    return copy_row((CUDA_MEMCPY2D){IN_ARRAY(src, from, offset), ON_DEVICE(dst, to)}, bytes);
}

static CUresult copy_between_arrays(CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                                    size_t bytes)
{
    return copy_row((CUDA_MEMCPY2D){IN_ARRAY(src, from, from_offset), IN_ARRAY(dst, to, to_offset)},
                    bytes);
}

static CUresult launch(const CUlaunchConfig *given, CUfunction function, void **arguments,
                       void **extra)
{
    if (!given)
        return CUDA_ERROR_INVALID_VALUE;
    CUlaunchConfig config = *given;
    config.hStream = own_stream(config.hStream);
    return cuLaunchKernelEx(&config, function, arguments, extra);
}

static CUresult instantiate(CUgraphExec *exec, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    if (!params)
        return CUDA_ERROR_INVALID_VALUE;
    CUstream given = params->hUploadStream;
    params->hUploadStream = own_stream(given);
    CUresult status = cuGraphInstantiateWithParams(exec, graph, params);
    params->hUploadStream = given;
    return status;
}

#define AS_BLOCKING_ENTRY(name, ...) .name = blocking_##name,
static const DriverTable streamless = {.cuMemcpy2DUnaligned = blocking_cuMemcpy2D,
                                       .cuMemcpyDtoA = copy_to_array,
                                       .cuMemcpyAtoD = copy_from_array,
                                       .cuMemcpyAtoA = copy_between_arrays,
                                       .cuLaunchKernelEx = launch,
                                       .cuGraphInstantiateWithParams = instantiate,
                                       BLOCKING(AS_BLOCKING_ENTRY)
                                           BLOCKING_ON_HOST(AS_BLOCKING_ENTRY)};

/* ---- The symbols ---- */

/* Every row of the table gets such a function, and those that no symbol names are dropped. */
#define AS_PER_THREAD(name, suffix, ...)                                                    \
    __attribute__((unused)) static CUresult per_thread_##name(DRIVER_PARAMS(__VA_ARGS__))   \
    {                                                                                       \
        return (streamless.name ?: name)(DRIVER_MAPPED_ARGS(OWN_IF_STREAM, ##__VA_ARGS__)); \
    }
DRIVER_API(AS_PER_THREAD)

#define __HEDDLE_SINCE(...)
#define __HEDDLE_PER_THREAD(name, ...) \
    __typeof__(name) name##_ptsz __attribute__((alias("per_thread_" #name)));
#include "heddle/driver_api/versions.h"
