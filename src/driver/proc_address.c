/* cuGetProcAddress: a function by its name and a CUDA version. */
#define HEDDLE_NO_LEGACY_WARNINGS 1

#include <string.h>

#include "base/util.h"
#include "driver/nvidia/nvidia.h"
#include "driver/per_thread.h"

static CUmemLocation location_of(CUdevice device)
{
    bool host = device == CU_DEVICE_CPU;
    return (CUmemLocation){host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
}

static CUresult older_advise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                             CUdevice device)
{
    return cuMemAdvise(address, bytes, advice, location_of(device));
}

static CUresult older_prefetch(CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream)
{
    return cuMemPrefetchAsync(address, bytes, location_of(device), 0, stream);
}

static CUresult older_prefetch_ptsz(CUdeviceptr address, size_t bytes, CUdevice device,
                                    CUstream stream)
{
    return older_prefetch(address, bytes, device, stream ?: CU_STREAM_PER_THREAD);
}

static CUresult older_instantiate(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit, char *log,
                                  size_t log_bytes)
{
    if (culprit)
        *culprit = NULL;
    if (log && log_bytes)
        *log = '\0';
    return cuGraphInstantiateWithFlags(exec, graph, 0);
}

/* What a name meant from one CUDA version up to, but not including, another. */
typedef struct Procedure {
    const char *name;
    void *function; /* NULL where that version's signature is not provided */
    int from, until;
} Procedure;

#define AS_PROCEDURE(name, ...) {#name, (void *)name, 0, INT32_MAX},

/* The first match wins. */
static const Procedure procedures[] = {
    {"cuCtxCreate", (void *)cuCtxCreate_v2, 0, 11040},
    {"cuCtxCreate", NULL, 11040, 12050},
    {"cuCtxGetDevice", (void *)cuCtxGetDevice_v2, 13000, INT32_MAX},
    {"cuCtxSynchronize", (void *)cuCtxSynchronize_v2, 13000, INT32_MAX},
    {"cuStreamGetCtx", (void *)cuStreamGetCtx_v2, 12050, INT32_MAX},
    {"cuMemAdvise", (void *)older_advise, 0, 12020},
    {"cuMemPrefetchAsync", (void *)older_prefetch, 0, 12020},
    {"cuGetProcAddress", NULL, 0, 12000},
    {"cuGraphInstantiate", (void *)older_instantiate, 0, INT32_MAX},
    {"cuGraphAddKernelNode", NULL, 0, 12000},
    {"cuGraphKernelNodeGetParams", NULL, 0, 12000},
    {"cuGraphKernelNodeSetParams", NULL, 0, 12000},
    {"cuGraphExecKernelNodeSetParams", NULL, 0, 12000},
    {"cuGraphExecUpdate", NULL, 0, 12000},
    {"cuGraphGetEdges", NULL, 0, 12030},
    {"cuGraphAddDependencies", NULL, 0, 12030},
    {"cuGraphRemoveDependencies", NULL, 0, 12030},
    {"cuGraphNodeGetDependencies", NULL, 0, 12030},
    {"cuGraphNodeGetDependentNodes", NULL, 0, 12030},
    {"cuGraphAddNode", NULL, 0, 12030},
    {"cuMemcpyBatchAsync", NULL, 0, 13000},
    {"cuMemcpy3DBatchAsync", NULL, 0, 13000},
    {"cuStreamBeginCapture", NULL, 0, 10010},
    {"cuStreamGetCaptureInfo", NULL, 0, 12030},
    {"cuStreamUpdateCaptureDependencies", NULL, 0, 12030},
    // clang-format off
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
    {(void *)older_prefetch, (void *)older_prefetch_ptsz},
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
        *status = *function   ? CU_GET_PROC_ADDRESS_SUCCESS
                  : procedure ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                              : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

PER_THREAD_SYMBOL(cuGetProcAddress);

CUresult cuGetProcAddress_ptsz(const char *name, void **function, int version, cuuint64_t flags,
                               CUdriverProcAddressQueryResult *status)
{
    return cuGetProcAddress(name, function, version,
                            flags ?: CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, status);
}
