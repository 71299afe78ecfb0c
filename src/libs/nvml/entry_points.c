/* NVML's functions, each passed to NVIDIA's library or answered for the CPU devices. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/library.h"
#include "driver/api.h"
#include "libs/common/device.h"
#include "libs/nvml/cpu.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint users;
static void *_Atomic nvidia; /* while it has users, if they are on GPUs */

#define CALL(library, symbol, function, ...)                                       \
    ({                                                                             \
        __typeof__(function) *theirs = (__typeof__(theirs))dlsym(library, symbol); \
        theirs ? theirs(__VA_ARGS__) : NVML_ERROR_FUNCTION_NOT_FOUND;              \
    })

static nvmlReturn_t start_gpus(unsigned flags)
{
    static void *library;
    unsigned count = 0;
    const char *why;
    library = library ?: library_open_genuine("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL, &why);
    if (!library)
        return NVML_ERROR_LIBRARY_NOT_FOUND;
    nvmlReturn_t result = CALL(library, "nvmlInitWithFlags", nvmlInitWithFlags, flags);
    if (result)
        return result;
    if (CALL(library, "nvmlDeviceGetCount_v2", nvmlDeviceGetCount, &count) || count == 0) {
        CALL(library, "nvmlShutdown", nvmlShutdown);
        return NVML_ERROR_DRIVER_NOT_LOADED;
    }
    nvidia = library;
    return NVML_SUCCESS;
}

static nvmlReturn_t start(unsigned flags)
{
    const char *choice = getenv("HEDDLE_DEVICE") ?: "auto";
    if (strcmp(choice, "gpu") == 0)
        return start_gpus(flags);
    return strcmp(choice, "cpu") != 0 && start_gpus(flags) == NVML_SUCCESS ? NVML_SUCCESS
                                                                           : cpu_nvml_start();
}

nvmlReturn_t nvmlInitWithFlags(unsigned flags)
{
    pthread_mutex_lock(&lock);
    nvmlReturn_t result = users ? NVML_SUCCESS : start(flags);
    users += result == NVML_SUCCESS;
    pthread_mutex_unlock(&lock);
    return result;
}

nvmlReturn_t nvmlInit(void)
{
    return nvmlInitWithFlags(0);
}

nvmlReturn_t nvmlShutdown(void)
{
    pthread_mutex_lock(&lock);
    nvmlReturn_t result = users ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
    bool was_last = users == 1;
    users -= result == NVML_SUCCESS;
    if (was_last && nvidia)
        result = CALL(atomic_exchange(&nvidia, NULL), "nvmlShutdown", nvmlShutdown);
    pthread_mutex_unlock(&lock);
    return result;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
#define AS_CASE(name, value, text) \
    case name: return text;
    switch (result) {
        __HEDDLE_NVML_RESULTS(AS_CASE)
    }
    return "Unknown Error";
}

#define DEFINE(name, suffix, on_cpu, ...)                                                        \
    nvmlReturn_t name(DRIVER_PARAMS(__VA_ARGS__))                                                \
    {                                                                                            \
        void *library = nvidia;                                                                  \
        if (!users)                                                                              \
            return NVML_ERROR_UNINITIALIZED;                                                     \
        return library ? CALL(library, #name suffix, name, DRIVER_ARGS(__VA_ARGS__)) : (on_cpu); \
    }

#define AS_ANSWERED(name, suffix, ...) \
    DEFINE(name, suffix, cpu_##name(DRIVER_ARGS(__VA_ARGS__)), __VA_ARGS__)
__HEDDLE_NVML_ON_ANY_DEVICE(AS_ANSWERED)

#define REFUSE(name)                                                      \
    ({                                                                    \
        LIBRARY_ADVISE_ONCE(#name " is not supported on the CPU device"); \
        NVML_ERROR_NOT_SUPPORTED;                                         \
    })
#define AS_REFUSED(name, suffix, ...) DEFINE(name, suffix, REFUSE(name), __VA_ARGS__)
__HEDDLE_NVML_ON_GPUS(AS_REFUSED)
