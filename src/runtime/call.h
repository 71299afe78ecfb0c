/* What every runtime call does on its way in and out. An entry point is one line:
 *
 *     return IN_CONTEXT(driver()->cuStreamQuery(resolve_stream(stream)));
 *
 * cudaError_t and CUresult number their errors alike, so the body may yield either: a Status. */
#pragma once

#define HEDDLE_NO_LEGACY_WARNINGS 1

#include "base/util.h"
#include "cuda_runtime_api.h"
#include "driver/report.h"
#include "driver/table.h"
#include "runtime/observer.h"

#define EXPORT __attribute__((visibility("default")))

typedef int Status;

/* Returns from the calling function if a step fails. */
#define TRY(step)                        \
    do {                                 \
        Status status_ = (Status)(step); \
        if (status_ != cudaSuccess)      \
            return status_;              \
    } while (0)

typedef struct ThreadState {
    cudaError_t last_error;
    int device;              /* whose primary context to take when none is current */
    CUcontext context;       /* current, and known to be usable as of `resets` */
    unsigned resets;         /* see bind_context */
    CUstream default_stream; /* what stream 0 means in this call */
    const char *call_name;
    const void *call_site;
} ThreadState;

extern _Thread_local ThreadState this_thread;

Status start_runtime(void);
/* Starts the runtime and makes sure that this thread has a current context. */
Status bind_context(void);

void enter_call(const char *name, const void *site);
/* Records a failure as the thread's last error. */
cudaError_t leave_call(Status status);
cudaError_t leave_call_unrecorded(Status status);

/* Gives back the status of a call that frees `pointer`. */
cudaError_t after_free(const void *pointer, cudaError_t status);

/* `body` is evaluated only if what it needs is there: nothing, the driver, or a context. */
#define ENTER_CALL() enter_call(__func__, __builtin_return_address(0))
#define ALWAYS(body) (ENTER_CALL(), leave_call((Status)(body)))
#define WITH_DRIVER(body) ALWAYS(start_runtime() ?: (Status)(body))
#define IN_CONTEXT(body) ALWAYS(bind_context() ?: (Status)(body))

static inline Status require(bool valid)
{
    return valid ? cudaSuccess : cudaErrorInvalidValue;
}

/* For a call that has nothing else to ask the driver, but must still report a kernel's fault. */
static inline Status sticky_error(void)
{
    return driver()->cuCtxGetCacheConfig(&(CUfunc_cache){0});
}

static inline CUstream resolve_stream(cudaStream_t stream)
{
    return stream ? stream : this_thread.default_stream;
}

static inline CUdeviceptr device_address(const void *pointer)
{
    return (CUdeviceptr)(uintptr_t)pointer;
}

static inline void *device_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}
