/* Capturing, shaping and running graphs. graph_node.c has the nodes. */
#include "runtime/context.h"

_Static_assert(sizeof(cudaGraphEdgeData) == sizeof(CUgraphEdgeData), "the layouts are one");
_Static_assert(sizeof(cudaGraphExecUpdateResultInfo) == sizeof(CUgraphExecUpdateResultInfo),
               "the layouts are one");

/* ---- Capture ---- */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode)
{
    return IN_CONTEXT(
        driver()->cuStreamBeginCapture(resolve_stream(stream), (CUstreamCaptureMode)mode));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode)
{
    return IN_CONTEXT(driver()->cuStreamBeginCaptureToGraph(resolve_stream(stream), graph, after,
                                                            (const CUgraphEdgeData *)edges, count,
                                                            (CUstreamCaptureMode)mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    return IN_CONTEXT(driver()->cuStreamEndCapture(resolve_stream(stream), graph));
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status)
{
    return IN_CONTEXT(
        driver()->cuStreamIsCapturing(resolve_stream(stream), (CUstreamCaptureStatus *)status));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                     size_t *count)
{
    return IN_CONTEXT(driver()->cuStreamGetCaptureInfo(
        resolve_stream(stream), (CUstreamCaptureStatus *)status, (cuuint64_t *)id, graph, after,
        (const CUgraphEdgeData **)edges, count));
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned flags)
{
    return IN_CONTEXT(driver()->cuStreamUpdateCaptureDependencies(
        resolve_stream(stream), after, (const CUgraphEdgeData *)edges, count, flags));
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode)
{
    return WITH_DRIVER(driver()->cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode));
}

/* ---- Structure ---- */

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags)
{
    return IN_CONTEXT(driver()->cuGraphCreate(graph, flags));
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph)
{
    return IN_CONTEXT(driver()->cuGraphClone(clone, graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return IN_CONTEXT(driver()->cuGraphDestroy(graph));
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags)
{
    return IN_CONTEXT(driver()->cuGraphDebugDotPrint(
        graph, path, flags | CU_GRAPH_DEBUG_DOT_FLAGS_RUNTIME_TYPES));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return IN_CONTEXT(driver()->cuGraphGetNodes(graph, nodes, count));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count)
{
    return IN_CONTEXT(driver()->cuGraphGetRootNodes(graph, nodes, count));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count)
{
    return IN_CONTEXT(driver()->cuGraphGetEdges(graph, from, to, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count)
{
    return IN_CONTEXT(
        driver()->cuGraphAddDependencies(graph, from, to, (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count)
{
    return IN_CONTEXT(driver()->cuGraphRemoveDependencies(graph, from, to,
                                                          (const CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count)
{
    return IN_CONTEXT(
        driver()->cuGraphNodeGetDependencies(node, nodes, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count)
{
    return IN_CONTEXT(
        driver()->cuGraphNodeGetDependentNodes(node, nodes, (CUgraphEdgeData *)edges, count));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type)
{
    return IN_CONTEXT(driver()->cuGraphNodeGetType(node, (CUgraphNodeType *)type));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *found, cudaGraphNode_t node,
                                     cudaGraph_t clone)
{
    return IN_CONTEXT(driver()->cuGraphNodeFindInClone(found, node, clone));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node)
{
    return IN_CONTEXT(driver()->cuGraphDestroyNode(node));
}

/* ---- Executable graphs ---- */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph, unsigned long long flags)
{
    return IN_CONTEXT(driver()->cuGraphInstantiateWithFlags(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return IN_CONTEXT(driver()->cuGraphInstantiateWithFlags(exec, graph, flags));
}

static Status instantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                          cudaGraphInstantiateParams *params)
{
    TRY(require(params));
    CUDA_GRAPH_INSTANTIATE_PARAMS same = {.flags = params->flags,
                                          .hUploadStream = resolve_stream(params->uploadStream),
                                          .result_out = CUDA_GRAPH_INSTANTIATE_ERROR};
    Status status = driver()->cuGraphInstantiateWithParams(exec, graph, &same);
    params->errNode_out = same.hErrNode_out;
    params->result_out = (cudaGraphInstantiateResult)same.result_out;
    return status;
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params)
{
    return IN_CONTEXT(instantiate(exec, graph, params));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags)
{
    return IN_CONTEXT(driver()->cuGraphExecGetFlags(exec, (cuuint64_t *)flags));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
    return IN_CONTEXT(driver()->cuGraphExecDestroy(exec));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
{
    return IN_CONTEXT(driver()->cuGraphUpload(exec, resolve_stream(stream)));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    return IN_CONTEXT(driver()->cuGraphLaunch(exec, resolve_stream(stream)));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result)
{
    return IN_CONTEXT(
        driver()->cuGraphExecUpdate(exec, graph, (CUgraphExecUpdateResultInfo *)result));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled)
{
    return IN_CONTEXT(driver()->cuGraphNodeGetEnabled(exec, node, enabled));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled)
{
    return IN_CONTEXT(driver()->cuGraphNodeSetEnabled(exec, node, enabled));
}

/* ---- What graphs own ---- */

cudaError_t cudaDeviceGraphMemTrim(int device)
{
    return IN_CONTEXT(check_device(device) ?: (Status)driver()->cuDeviceGraphMemTrim(device));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value)
{
    return IN_CONTEXT(check_device(device)
                          ?: (Status)driver()->cuDeviceGetGraphMemAttribute(
                                 device, (CUgraphMem_attribute)attribute, value));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value)
{
    return IN_CONTEXT(check_device(device)
                          ?: (Status)driver()->cuDeviceSetGraphMemAttribute(
                                 device, (CUgraphMem_attribute)attribute, value));
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags)
{
    return IN_CONTEXT(driver()->cuUserObjectCreate(object, data, destroy, references, flags));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count)
{
    return IN_CONTEXT(driver()->cuUserObjectRetain(object, count));
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count)
{
    return IN_CONTEXT(driver()->cuUserObjectRelease(object, count));
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags)
{
    return IN_CONTEXT(driver()->cuGraphRetainUserObject(graph, object, count, flags));
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count)
{
    return IN_CONTEXT(driver()->cuGraphReleaseUserObject(graph, object, count));
}
