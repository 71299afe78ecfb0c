#include "runtime/context.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "runtime/registry.h"

enum { FIRST_DRIVER_WITH_LAZY_LOADING = 11070 };

typedef struct Primary {
    CUcontext context; /* outlives a reset, and may then still be current in other threads */
    uint64_t id;
    bool retained;
} Primary;

static pthread_once_t start_once = PTHREAD_ONCE_INIT;
static Status start_status;
static int devices;
static bool driver_has_context_ids, loads_eagerly;

static pthread_mutex_t primaries_lock = PTHREAD_MUTEX_INITIALIZER;
static Primary *primaries;
static atomic_uint resets;

static Status open_driver(void)
{
    int version = 0;
    TRY(driver()->cuInit(0));
    TRY(driver()->cuDriverGetVersion(&version));
    TRY(driver()->cuDeviceGetCount(&devices));
    if (devices == 0)
        return cudaErrorNoDevice;
    driver_has_context_ids = version >= 12000;
    CUmoduleLoadingMode mode = CU_MODULE_LAZY_LOADING;
    if (getenv("CUDA_MODULE_LOADING") && version >= FIRST_DRIVER_WITH_LAZY_LOADING)
        driver()->cuModuleGetLoadingMode(&mode);
    loads_eagerly = mode == CU_MODULE_EAGER_LOADING;
    primaries = calloc((size_t)devices, sizeof *primaries);
    return primaries ? cudaSuccess : cudaErrorMemoryAllocation;
}

static void start(void)
{
    start_status = open_driver();
    registry_start();
}

Status start_runtime(void)
{
    pthread_once(&start_once, start);
    return start_status;
}

int device_count(void)
{
    return devices;
}

Status check_device(int device)
{
    return device >= 0 && device < devices ? cudaSuccess : cudaErrorInvalidDevice;
}

static Status context_id(CUcontext context, uint64_t *id)
{
    unsigned long long value = (uintptr_t)context;
    if (driver_has_context_ids)
        TRY(driver()->cuCtxGetId(context, &value));
    *id = value;
    return cudaSuccess;
}

Status current_context_id(uint64_t *id)
{
    return context_id(this_thread.context, id);
}

static Status retain(Primary *primary, int device)
{
    /* The driver API can reset a primary context behind our back. */
    unsigned flags = 0;
    int active = 0;
    if (primary->retained && driver()->cuDevicePrimaryCtxGetState(device, &flags, &active) == 0 &&
        active)
        return cudaSuccess;
    TRY(driver()->cuDevicePrimaryCtxRetain(&primary->context, device));
    primary->retained = true;
    return context_id(primary->context, &primary->id);
}

Status primary_context(int device, CUcontext *context)
{
    TRY(check_device(device));
    pthread_mutex_lock(&primaries_lock);
    Status status = retain(&primaries[device], device);
    *context = primaries[device].context;
    pthread_mutex_unlock(&primaries_lock);
    return status;
}

/* -1 unless `context` is a primary one that we have used. */
static int primary_device(CUcontext context)
{
    int found = -1;
    pthread_mutex_lock(&primaries_lock);
    for (int device = 0; device < devices; device++)
        if (primaries[device].context == context)
            found = device;
    pthread_mutex_unlock(&primaries_lock);
    return found;
}

Status select_device(int device)
{
    CUcontext context = NULL;
    unsigned seen = atomic_load(&resets);
    TRY(primary_context(device, &context));
    TRY(driver()->cuCtxSetCurrent(context));
    this_thread.device = device;
    this_thread.context = context;
    this_thread.resets = seen;
    if (loads_eagerly)
        registry_load_all();
    return cudaSuccess;
}

static Status adopt_context(CUcontext current)
{
    int device = current ? primary_device(current) : this_thread.device;
    if (device >= 0)
        return select_device(device);
    this_thread.context = current;
    this_thread.resets = atomic_load(&resets);
    return cudaSuccess;
}

Status bind_context(void)
{
    ThreadState *thread = &this_thread;
    if (!thread->context)
        TRY(start_runtime());
    CUcontext current = NULL;
    TRY(driver()->cuCtxGetCurrent(&current));
    if (current && current == thread->context &&
        thread->resets == atomic_load_explicit(&resets, memory_order_relaxed))
        return cudaSuccess;
    return adopt_context(current);
}

Status current_device(int *device)
{
    CUcontext current = NULL;
    TRY(driver()->cuCtxGetCurrent(&current));
    *device = current ? primary_device(current) : this_thread.device;
    return *device >= 0 ? cudaSuccess : (Status)driver()->cuCtxGetDevice(device);
}

Status reset_device(int device)
{
    pthread_mutex_lock(&primaries_lock);
    Primary *primary = &primaries[device];
    Status status = driver()->cuDevicePrimaryCtxReset(device);
    if (primary->retained) {
        registry_forget_context(primary->id);
        driver()->cuDevicePrimaryCtxRelease(device);
        primary->retained = false;
    }
    atomic_fetch_add(&resets, 1);
    pthread_mutex_unlock(&primaries_lock);
    return status;
}
