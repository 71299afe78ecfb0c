/* On a GPU, each call that queues work is described and put on the stopwatch. */
#include "base/map.h"
#include "base/sync.h"
#include "driver/library_observer.h"
#include "tools/prof/layer/calls.h"
#include "tools/prof/layer/devices.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/layer/stopwatch.h"
#include "tools/prof/layer/work.h"

static DriverTable inner;

/* Drivers before 12.3 cannot name a function. */
static Lock lock;
static Arena arena;
static Map symbols = {.arena = &arena};

static CUresult get_function(CUfunction *function, CUmodule module, const char *symbol)
{
    CUresult result = inner.cuModuleGetFunction(function, module, symbol);
    if (result == CUDA_SUCCESS) {
        lock_acquire(&lock);
        map_put(&symbols, (const void *)function, sizeof *function, arena_strdup(&arena, symbol));
        lock_release(&lock);
    }
    return result;
}

/* A library's kernel may stand for its function. */
static const char *symbol_of(CUfunction *function)
{
    lock_acquire(&lock);
    const char *symbol = map_get(&symbols, (const void *)function, sizeof *function);
    lock_release(&lock);
    if (!symbol && inner.cuFuncGetName(&symbol, *function) &&
        !inner.cuKernelGetFunction(function, (CUkernel)*function))
        inner.cuFuncGetName(&symbol, *function);
    return symbol;
}

static Timing *time_kernel(CUDA_KERNEL_NODE_PARAMS params, CUstream stream)
{
    Activity activity;
    const char *symbol;
    if (!params.func || !stopwatch_locate(&activity, stream) || !(symbol = symbol_of(&params.func)))
        return NULL;
    /* Asking also loads the code, which would otherwise happen on the kernel's time. */
    int registers = 0, shared = 0;
    inner.cuFuncGetAttribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, params.func);
    inner.cuFuncGetAttribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, params.func);
    activity.registers = (uint32_t)registers;
    activity.static_shared = (uint32_t)shared;
    return work_describe_kernel(&activity, symbol, &params) ? stopwatch_start(&activity, stream)
                                                            : NULL;
}

static Storage storage_of(CUdeviceptr address)
{
    unsigned type = 0, is_managed = 0;
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_IS_MANAGED};
    inner.cuPointerGetAttributes(2, wanted, (void *[]){&type, &is_managed}, address);
    return is_managed                     ? STORAGE_MANAGED
           : type == CU_MEMORYTYPE_DEVICE ? STORAGE_DEVICE
           : type == CU_MEMORYTYPE_HOST   ? STORAGE_PINNED
                                          : STORAGE_PAGEABLE;
}

static Timing *time_copy(CUDA_MEMCPY3D copy, CUstream stream)
{
    Activity activity;
    if (!copy.WidthInBytes || !stopwatch_locate(&activity, stream))
        return NULL;
    work_describe_copy(&activity, &copy, storage_of);
    return stopwatch_start(&activity, stream);
}

static Timing *time_fill(CUdeviceptr address, uint64_t bytes, CUstream stream)
{
    Activity activity;
    if (!bytes || !stopwatch_locate(&activity, stream))
        return NULL;
    work_describe_fill(&activity, storage_of(address), bytes);
    return stopwatch_start(&activity, stream);
}

static Timing *time_other(const char *name, CUstream stream)
{
    Activity activity;
    if (!stopwatch_locate(&activity, stream))
        return NULL;
    work_describe_other(&activity, name);
    return stopwatch_start(&activity, stream);
}

// clang-format off
#define KERNEL(function, x, y, z, bx, by, bz, shared, stream)                                      \
    time_kernel((CUDA_KERNEL_NODE_PARAMS){.func = function, .gridDimX = x, .gridDimY = y,          \
                .gridDimZ = z, .blockDimX = bx, .blockDimY = by, .blockDimZ = bz,                  \
                .sharedMemBytes = shared}, stream)
#define TO(address) .dstMemoryType = CU_MEMORYTYPE_UNIFIED, .dstDevice = (uintptr_t)(address)
#define FROM(address) .srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = (uintptr_t)(address)
#define TO_ARRAY .dstMemoryType = CU_MEMORYTYPE_ARRAY
#define FROM_ARRAY .srcMemoryType = CU_MEMORYTYPE_ARRAY
#define COPY(to, from, bytes, stream)                                                              \
    time_copy((CUDA_MEMCPY3D){to, from, .WidthInBytes = bytes}, stream)
#define BOX(box, depth, stream)                                                                    \
    (box ? time_copy((CUDA_MEMCPY3D){.srcMemoryType = box->srcMemoryType, .srcHost = box->srcHost, \
                     .srcDevice = box->srcDevice, .dstMemoryType = box->dstMemoryType,             \
                     .dstHost = box->dstHost, .dstDevice = box->dstDevice, .Depth = depth,         \
                     .WidthInBytes = box->WidthInBytes, .Height = box->Height}, stream) : NULL)

/* X(call, how to start timing it, its parameters...). Those of the first list may wait. */
#define WAITING_CALLS(X)                                                                           \
    X(cuMemcpy, COPY(TO(a1), FROM(a2), a3, NULL), CUdeviceptr, CUdeviceptr, size_t)                \
    X(cuMemcpyHtoD, COPY(TO(a1), FROM(a2), a3, NULL), CUdeviceptr, const void *, size_t)           \
    X(cuMemcpyDtoH, COPY(TO(a1), FROM(a2), a3, NULL), void *, CUdeviceptr, size_t)                 \
    X(cuMemcpyDtoD, COPY(TO(a1), FROM(a2), a3, NULL), CUdeviceptr, CUdeviceptr, size_t)            \
    X(cuMemcpyPeer, COPY(TO(a1), FROM(a3), a5, NULL), CUdeviceptr, CUcontext, CUdeviceptr,         \
      CUcontext, size_t)                                                                           \
    X(cuMemcpyHtoA, COPY(TO_ARRAY, FROM(a3), a4, NULL), CUarray, size_t, const void *, size_t)     \
    X(cuMemcpyAtoH, COPY(TO(a1), FROM_ARRAY, a4, NULL), void *, CUarray, size_t, size_t)           \
    X(cuMemcpyDtoA, COPY(TO_ARRAY, FROM(a3), a4, NULL), CUarray, size_t, CUdeviceptr, size_t)      \
    X(cuMemcpyAtoD, COPY(TO(a1), FROM_ARRAY, a4, NULL), CUdeviceptr, CUarray, size_t, size_t)      \
    X(cuMemcpyAtoA, COPY(TO_ARRAY, FROM_ARRAY, a5, NULL), CUarray, size_t, CUarray, size_t,        \
      size_t)                                                                                      \
    X(cuMemcpy2D, BOX(a1, 1, NULL), const CUDA_MEMCPY2D *)                                         \
    X(cuMemcpy2DUnaligned, BOX(a1, 1, NULL), const CUDA_MEMCPY2D *)                                \
    X(cuMemcpy3D, BOX(a1, a1->Depth, NULL), const CUDA_MEMCPY3D *)                                 \
    X(cuMemcpy3DPeer, BOX(a1, a1->Depth, NULL), const CUDA_MEMCPY3D_PEER *)                        \
    X(cuCtxSynchronize, NULL)                                                                      \
    X(cuStreamSynchronize, NULL, CUstream)                                                         \
    X(cuEventSynchronize, NULL, CUevent)

#define FILL_CALLS(X, bits, Value)                                                                 \
    X(cuMemsetD##bits, time_fill(a1, a3 * sizeof a2, NULL), CUdeviceptr, Value, size_t)            \
    X(cuMemsetD##bits##Async, time_fill(a1, a3 * sizeof a2, a4), CUdeviceptr, Value, size_t,       \
      CUstream)                                                                                    \
    X(cuMemsetD2D##bits, time_fill(a1, a4 * a5 * sizeof a3, NULL), CUdeviceptr, size_t, Value,     \
      size_t, size_t)                                                                              \
    X(cuMemsetD2D##bits##Async, time_fill(a1, a4 * a5 * sizeof a3, a6), CUdeviceptr, size_t,       \
      Value, size_t, size_t, CUstream)

#define QUEUEING_CALLS(X)                                                                          \
    X(cuLaunchKernel, KERNEL(a1, a2, a3, a4, a5, a6, a7, a8, a9), CUfunction, unsigned, unsigned,  \
      unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, void **, void **)                \
    X(cuLaunchCooperativeKernel, KERNEL(a1, a2, a3, a4, a5, a6, a7, a8, a9), CUfunction, unsigned, \
      unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, CUstream, void **)               \
    X(cuLaunchKernelEx, a1 ? KERNEL(a2, a1->gridDimX, a1->gridDimY, a1->gridDimZ, a1->blockDimX,   \
      a1->blockDimY, a1->blockDimZ, a1->sharedMemBytes, a1->hStream) : NULL,                       \
      const CUlaunchConfig *, CUfunction, void **, void **)                                        \
    X(cuGraphLaunch, time_other("[CUDA graph]", a2), CUgraphExec, CUstream)                        \
    X(cuMemcpyAsync, COPY(TO(a1), FROM(a2), a3, a4), CUdeviceptr, CUdeviceptr, size_t, CUstream)   \
    X(cuMemcpyHtoDAsync, COPY(TO(a1), FROM(a2), a3, a4), CUdeviceptr, const void *, size_t,        \
      CUstream)                                                                                    \
    X(cuMemcpyDtoHAsync, COPY(TO(a1), FROM(a2), a3, a4), void *, CUdeviceptr, size_t, CUstream)    \
    X(cuMemcpyDtoDAsync, COPY(TO(a1), FROM(a2), a3, a4), CUdeviceptr, CUdeviceptr, size_t,         \
      CUstream)                                                                                    \
    X(cuMemcpyPeerAsync, COPY(TO(a1), FROM(a3), a5, a6), CUdeviceptr, CUcontext, CUdeviceptr,      \
      CUcontext, size_t, CUstream)                                                                 \
    X(cuMemcpyHtoAAsync, COPY(TO_ARRAY, FROM(a3), a4, a5), CUarray, size_t, const void *, size_t,  \
      CUstream)                                                                                    \
    X(cuMemcpyAtoHAsync, COPY(TO(a1), FROM_ARRAY, a4, a5), void *, CUarray, size_t, size_t,        \
      CUstream)                                                                                    \
    X(cuMemcpy2DAsync, BOX(a1, 1, a2), const CUDA_MEMCPY2D *, CUstream)                            \
    X(cuMemcpy3DAsync, BOX(a1, a1->Depth, a2), const CUDA_MEMCPY3D *, CUstream)                    \
    X(cuMemcpy3DPeerAsync, BOX(a1, a1->Depth, a2), const CUDA_MEMCPY3D_PEER *, CUstream)           \
    FILL_CALLS(X, 8, unsigned char) FILL_CALLS(X, 16, unsigned short) FILL_CALLS(X, 32, unsigned)
// clang-format on

#define AS_TIMED(name, start, ...)                                           \
    static CUresult timed_##name(DRIVER_PARAMS(__VA_ARGS__))                 \
    {                                                                        \
        Timing *timing = start;                                              \
        return stopwatch_stop(timing, inner.name(DRIVER_ARGS(__VA_ARGS__))); \
    }
QUEUEING_CALLS(AS_TIMED)
WAITING_CALLS(AS_TIMED)

/* What the program has seen finish is in the trace buffer, even if it dies next. */
#define AS_COLLECTING(name, start, ...)                           \
    static CUresult collecting_##name(DRIVER_PARAMS(__VA_ARGS__)) \
    {                                                             \
        CUresult result = timed_##name(DRIVER_ARGS(__VA_ARGS__)); \
        stopwatch_collect();                                      \
        return result;                                            \
    }
WAITING_CALLS(AS_COLLECTING)

static CUresult destroy_context(CUcontext context)
{
    stopwatch_leave_context(context);
    return inner.cuCtxDestroy(context);
}

static CUresult detach_context(CUcontext context)
{
    stopwatch_leave_context(context);
    return inner.cuCtxDetach(context);
}

static CUresult reset_primary_context(CUdevice device)
{
    stopwatch_leave_device(device);
    return inner.cuDevicePrimaryCtxReset(device);
}

static CUresult release_primary_context(CUdevice device)
{
    stopwatch_leave_device(device);
    return inner.cuDevicePrimaryCtxRelease(device);
}

static _Thread_local struct {
    const char *name;
    Timing *timing;
} library_call;

static void enter_library(const char *name, CUstream stream)
{
    call_enter();
    library_call.name = name;
    library_call.timing = time_other(name, stream);
}

static void leave_library(void)
{
    stopwatch_stop(library_call.timing, CUDA_SUCCESS);
    call_leave(library_call.name);
}

void watch_gpu(DriverTable *table)
{
    static const LibraryObserver observer = {enter_library, leave_library};
    inner = *table;
    stopwatch_prepare(table);
    library_observe(&observer);
#define AS_TIMED_ENTRY(name, ...) table->name = timed_##name;
    QUEUEING_CALLS(AS_TIMED_ENTRY)
#define AS_COLLECTING_ENTRY(name, ...) table->name = collecting_##name;
    WAITING_CALLS(AS_COLLECTING_ENTRY)
    table->cuModuleGetFunction = get_function;
    table->cuCtxDestroy = destroy_context;
    table->cuCtxDetach = detach_context;
    table->cuDevicePrimaryCtxReset = reset_primary_context;
    table->cuDevicePrimaryCtxRelease = release_primary_context;
}
