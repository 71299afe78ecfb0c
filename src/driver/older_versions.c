#include "driver/older_versions.h"

#include <string.h>

#include "driver/per_thread.h"

CUresult older_cuGetProcAddress(const char *name, void **function, int version, cuuint64_t flags)
{
    CUresult status = cuGetProcAddress(name, function, version, flags, NULL);
    return status || *function ? status : CUDA_ERROR_NOT_FOUND;
}

CUresult older_cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device)
{
    return cuCtxCreate(context, NULL, flags, device);
}

CUresult older_cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities, int count,
                              unsigned flags, CUdevice device)
{
    CUctxCreateParams params = {affinities, count, NULL};
    return cuCtxCreate(context, count ? &params : NULL, flags, device);
}

/* ---- Memory ---- */

static CUmemLocation location_of(CUdevice device)
{
    bool host = device == CU_DEVICE_CPU;
    return (CUmemLocation){host ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, device};
}

CUresult older_cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device)
{
    return cuMemAdvise(address, bytes, advice, location_of(device));
}

CUresult older_cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUdevice device,
                                  CUstream stream)
{
    return cuMemPrefetchAsync(address, bytes, location_of(device), 0, stream);
}

/* SIZE_MAX says that a failure belongs to no one copy. */
static CUresult blame_no_copy(CUresult status, size_t *culprit)
{
    if (status && culprit)
        *culprit = SIZE_MAX;
    return status;
}

CUresult older_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                  CUmemcpyAttributes *attributes, size_t *starts,
                                  size_t attribute_count, size_t *culprit, CUstream stream)
{
    return blame_no_copy(
        cuMemcpyBatchAsync(to, from, sizes, count, attributes, starts, attribute_count, stream),
        culprit);
}

CUresult older_cuMemcpy3DBatchAsync(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies, size_t *culprit,
                                    unsigned long long flags, CUstream stream)
{
    return blame_no_copy(cuMemcpy3DBatchAsync(count, copies, flags, stream), culprit);
}

/* ---- Graphs ---- */

CUresult older_cuGraphInstantiate_v2(CUgraphExec *exec, CUgraph graph, CUgraphNode *culprit,
                                     char *log, size_t log_bytes)
{
    if (culprit)
        *culprit = NULL;
    if (log && log_bytes)
        *log = '\0';
    return cuGraphInstantiateWithFlags(exec, graph, 0);
}

CUresult older_cuGraphExecUpdate(CUgraphExec exec, CUgraph graph, CUgraphNode *culprit,
                                 CUgraphExecUpdateResult *result)
{
    CUgraphExecUpdateResultInfo info = {.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    CUresult status = cuGraphExecUpdate(exec, graph, &info);
    if (culprit)
        *culprit = info.errorNode;
    if (result)
        *result = info.result;
    return status;
}

/* The first version of the structure is a prefix of today's. */
static const CUDA_KERNEL_NODE_PARAMS *widen(const CUDA_KERNEL_NODE_PARAMS_v1 *params,
                                            CUDA_KERNEL_NODE_PARAMS *zeros)
{
    return params ? memcpy(zeros, params, sizeof *params) : NULL;
}

CUresult older_cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                    size_t count, const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS wide = {0};
    return cuGraphAddKernelNode(node, graph, after, count, widen(params, &wide));
}

CUresult older_cuGraphKernelNodeSetParams(CUgraphNode node,
                                          const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS wide = {0};
    return cuGraphKernelNodeSetParams(node, widen(params, &wide));
}

CUresult older_cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                              const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS wide = {0};
    return cuGraphExecKernelNodeSetParams(exec, node, widen(params, &wide));
}

CUresult older_cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    CUDA_KERNEL_NODE_PARAMS wide = {0};
    CUresult status = cuGraphKernelNodeGetParams(node, params ? &wide : NULL);
    if (params && status == CUDA_SUCCESS)
        memcpy(params, &wide, sizeof *params);
    return status;
}

CUresult older_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    return cuGraphGetEdges(graph, from, to, NULL, count);
}

CUresult older_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      size_t count)
{
    return cuGraphAddDependencies(graph, from, to, NULL, count);
}

CUresult older_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
                                         const CUgraphNode *to, size_t count)
{
    return cuGraphRemoveDependencies(graph, from, to, NULL, count);
}

CUresult older_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cuGraphNodeGetDependencies(node, nodes, NULL, count);
}

CUresult older_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cuGraphNodeGetDependentNodes(node, nodes, NULL, count);
}

CUresult older_cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                              size_t count, CUgraphNodeParams *params)
{
    return cuGraphAddNode(node, graph, after, NULL, count, params);
}

/* ---- Capture ---- */

CUresult older_cuStreamBeginCapture(CUstream stream)
{
    return cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

CUresult older_cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                      cuuint64_t *id)
{
    return cuStreamGetCaptureInfo(stream, status, id, NULL, NULL, NULL, NULL);
}

CUresult older_cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
                                         cuuint64_t *id, CUgraph *graph, const CUgraphNode **after,
                                         size_t *count)
{
    return cuStreamGetCaptureInfo(stream, status, id, graph, after, NULL, count);
}

CUresult older_cuStreamUpdateCaptureDependencies(CUstream stream, CUgraphNode *after, size_t count,
                                                 unsigned flags)
{
    return cuStreamUpdateCaptureDependencies(stream, after, NULL, count, flags);
}

#define AS_PER_THREAD(name, suffix, until, ...)                                      \
    CUresult older_##name##suffix##_ptsz(DRIVER_PARAMS(__VA_ARGS__))                 \
    {                                                                                \
        return older_##name##suffix(DRIVER_MAPPED_ARGS(OWN_IF_STREAM, __VA_ARGS__)); \
    }
DRIVER_OLDER_STREAM_API(AS_PER_THREAD)
