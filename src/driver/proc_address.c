/* cuGetProcAddress: a function by its name and a CUDA version. */
#include <string.h>

#include "base/util.h"
#include "driver/nvidia/nvidia.h"
#include "driver/older_versions.h"
#include "driver/per_thread.h"

/* What a name meant from one CUDA version up to, but not including, another. */
typedef struct Procedure {
    const char *name;
    void *function;
    int from, until;
} Procedure;

#define AS_PROCEDURE(name, ...) {#name, (void *)name, 0, INT32_MAX},
#define AS_OLDER_PROCEDURE(name, suffix, until, ...) \
    {#name, (void *)older_##name##suffix, 0, until},

/* The first match wins. */
static const Procedure procedures[] = {
    {"cuCtxGetDevice", (void *)cuCtxGetDevice_v2, 13000, INT32_MAX},
    {"cuCtxSynchronize", (void *)cuCtxSynchronize_v2, 13000, INT32_MAX},
    {"cuStreamGetCtx", (void *)cuStreamGetCtx_v2, 12050, INT32_MAX},
    // clang-format off
    DRIVER_OLDER_API(AS_OLDER_PROCEDURE)
    DRIVER_OLDER_STREAM_API(AS_OLDER_PROCEDURE)
    AS_PROCEDURE(cuGetErrorName, )
    AS_PROCEDURE(cuGetErrorString, )
    AS_PROCEDURE(cuGetProcAddress, )
    DRIVER_API(AS_PROCEDURE)
    // clang-format on
};

static const Procedure *find_procedure(const char *name, int version)
{
    for (const Procedure *p = procedures; p < procedures + ARRAY_LEN(procedures); p++)
        if (version >= p->from && version < p->until && strcmp(p->name, name) == 0)
            return p;
    return NULL;
}

static const struct {
    void *legacy, *per_thread;
} forms[] = {
#define AS_OLDER_FORMS(name, suffix, ...) \
    {(void *)older_##name##suffix, (void *)older_##name##suffix##_ptsz},
    DRIVER_OLDER_STREAM_API(AS_OLDER_FORMS)
#define __HEDDLE_SINCE(...)
#define __HEDDLE_PER_THREAD(name, ...) {(void *)name, (void *)name##_ptsz},
#include "heddle/driver_api/versions.h"
};

static void *per_thread_form(void *function)
{
    for (size_t i = 0; i < ARRAY_LEN(forms); i++)
        if (forms[i].legacy == function)
            return forms[i].per_thread;
    return function;
}

CUresult cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status)
{
    if (!name || !function || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    const Procedure *procedure = version <= CUDA_VERSION ? find_procedure(name, version) : NULL;
    *function = procedure ? procedure->function : NULL;
    if (!*function && driver()->kind == DRIVER_NVIDIA)
        return nvidia_find_function(name, function, version, flags, status);
    if (version > CUDA_VERSION)
        return CUDA_ERROR_INVALID_VALUE;
    if (flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        *function = per_thread_form(*function);
    if (status)
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

PER_THREAD_SYMBOL(cuGetProcAddress);

CUresult cuGetProcAddress_ptsz(const char *name, void **function, int version, cuuint64_t flags,
                               CUdriverProcAddressQueryResult *status)
{
    return cuGetProcAddress(name, function, version,
                            flags ?: CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, status);
}
