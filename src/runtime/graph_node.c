/* The nodes of graphs. Each kind can be added, changed in a graph, or changed in an executable. */
#include "runtime/copy.h"
#include "runtime/registry.h"

_Static_assert(sizeof(cudaMemsetParams) == sizeof(CUDA_MEMSET_NODE_PARAMS), "the layouts are one");
_Static_assert(sizeof(cudaHostNodeParams) == sizeof(CUDA_HOST_NODE_PARAMS), "the layouts are one");
_Static_assert(sizeof(cudaMemAllocNodeParams) == sizeof(CUDA_MEM_ALLOC_NODE_PARAMS),
               "the layouts are one");

/* Where a node's parameters go. */
typedef struct Target {
    enum { NEW_NODE, IN_GRAPH, IN_EXECUTABLE } place;
    CUgraphNode *created;
    CUgraph graph;
    const CUgraphNode *after;
    size_t after_count;
    CUgraphExec exec;
    CUgraphNode node;
} Target;

static Target new_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count)
{
    return (Target){NEW_NODE, .created = node, .graph = graph, .after = after,
                    .after_count = count};
}

static Target in_graph(CUgraphNode node)
{
    return (Target){IN_GRAPH, .node = node};
}

static Target in_executable(CUgraphExec exec, CUgraphNode node)
{
    return (Target){IN_EXECUTABLE, .exec = exec, .node = node};
}

/* The leading arguments of every cuGraphAdd call. */
#define ADDED_AT(target) (target).created, (target).graph, (target).after, (target).after_count

/* Defines the three entries that hand one parameter to `put_kind`. */
#define SETTERS(put_kind, Parameter, add, set, set_in_executable)                                  \
    cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,        \
                    size_t after_count, Parameter parameter)                                       \
    {                                                                                              \
        return IN_CONTEXT(put_kind(new_node(node, graph, after, after_count), parameter));         \
    }                                                                                              \
    cudaError_t set(cudaGraphNode_t node, Parameter parameter)                                     \
    {                                                                                              \
        return IN_CONTEXT(put_kind(in_graph(node), parameter));                                    \
    }                                                                                              \
    cudaError_t set_in_executable(cudaGraphExec_t exec, cudaGraphNode_t node, Parameter parameter) \
    {                                                                                              \
        return IN_CONTEXT(put_kind(in_executable(exec, node), parameter));                         \
    }

/* ---- Kernels ---- */

static Status put_kernel(Target target, const cudaKernelNodeParams *in)
{
    TRY(require(in));
    CUDA_KERNEL_NODE_PARAMS params = {
        .gridDimX = in->gridDim.x,
        .gridDimY = in->gridDim.y,
        .gridDimZ = in->gridDim.z,
        .blockDimX = in->blockDim.x,
        .blockDimY = in->blockDim.y,
        .blockDimZ = in->blockDim.z,
        .sharedMemBytes = in->sharedMemBytes,
        .kernelParams = in->kernelParams,
        .extra = in->extra,
    };
    TRY(find_function(in->func, &params.func));
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddKernelNode(ADDED_AT(target), &params);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphKernelNodeSetParams(target.node, &params);
    return driver()->cuGraphExecKernelNodeSetParams(target.exec, target.node, &params);
}

static Status get_kernel(cudaGraphNode_t node, cudaKernelNodeParams *out)
{
    CUDA_KERNEL_NODE_PARAMS params;
    TRY(require(out));
    TRY(driver()->cuGraphKernelNodeGetParams(node, &params));
    *out = (cudaKernelNodeParams){
        .func = (void *)kernel_host_address(params.func),
        .gridDim = {params.gridDimX, params.gridDimY, params.gridDimZ},
        .blockDim = {params.blockDimX, params.blockDimY, params.blockDimZ},
        .sharedMemBytes = params.sharedMemBytes,
        .kernelParams = params.kernelParams,
        .extra = params.extra,
    };
    return out->func ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

SETTERS(put_kernel, const cudaKernelNodeParams *, cudaGraphAddKernelNode,
        cudaGraphKernelNodeSetParams, cudaGraphExecKernelNodeSetParams)

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *params)
{
    return IN_CONTEXT(get_kernel(node, params));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value)
{
    return IN_CONTEXT(driver()->cuGraphKernelNodeGetAttribute(node, (CUkernelNodeAttrID)attribute,
                                                              (CUkernelNodeAttrValue *)value));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value)
{
    return IN_CONTEXT(driver()->cuGraphKernelNodeSetAttribute(
        node, (CUkernelNodeAttrID)attribute, (const CUkernelNodeAttrValue *)value));
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from)
{
    return IN_CONTEXT(driver()->cuGraphKernelNodeCopyAttributes(to, from));
}

/* ---- Copies ---- */

static Status put_described_copy(Target target, const CUDA_MEMCPY3D *copy)
{
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddMemcpyNode(ADDED_AT(target), copy, this_thread.context);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphMemcpyNodeSetParams(target.node, copy);
    return driver()->cuGraphExecMemcpyNodeSetParams(target.exec, target.node, copy,
                                                    this_thread.context);
}

static Status put_copy(Target target, const cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D copy;
    TRY(describe_copy(&copy, params));
    return put_described_copy(target, &copy);
}

static Status put_linear_copy(Target target, void *to, const void *from, size_t size,
                              cudaMemcpyKind kind)
{
    CUDA_MEMCPY3D copy;
    TRY(describe_linear_copy(&copy, to, from, size, kind));
    return put_described_copy(target, &copy);
}

SETTERS(put_copy, const cudaMemcpy3DParms *, cudaGraphAddMemcpyNode, cudaGraphMemcpyNodeSetParams,
        cudaGraphExecMemcpyNodeSetParams)

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t after_count, void *to,
                                     const void *from, size_t size, cudaMemcpyKind kind)
{
    return IN_CONTEXT(
        put_linear_copy(new_node(node, graph, after, after_count), to, from, size, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_linear_copy(in_graph(node), to, from, size, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void *to,
                                               const void *from, size_t size, cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_linear_copy(in_executable(exec, node), to, from, size, kind));
}

static Status put_copy_to_symbol(Target target, const void *symbol, const void *from, size_t size,
                                 size_t offset, cudaMemcpyKind kind)
{
    void *to = NULL;
    TRY(symbol_range(&to, symbol, offset, size, kind, cudaMemcpyHostToDevice));
    return put_linear_copy(target, to, from, size, kind);
}

static Status put_copy_from_symbol(Target target, void *to, const void *symbol, size_t size,
                                   size_t offset, cudaMemcpyKind kind)
{
    void *from = NULL;
    TRY(symbol_range(&from, symbol, offset, size, kind, cudaMemcpyDeviceToHost));
    return put_linear_copy(target, to, from, size, kind);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                           const cudaGraphNode_t *after, size_t after_count,
                                           const void *symbol, const void *from, size_t size,
                                           size_t offset, cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_copy_to_symbol(new_node(node, graph, after, after_count), symbol, from,
                                         size, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *from, size_t size, size_t offset,
                                                 cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_copy_to_symbol(in_graph(node), symbol, from, size, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *from,
                                                     size_t size, size_t offset,
                                                     cudaMemcpyKind kind)
{
    return IN_CONTEXT(
        put_copy_to_symbol(in_executable(exec, node), symbol, from, size, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
                                             const cudaGraphNode_t *after, size_t after_count,
                                             void *to, const void *symbol, size_t size,
                                             size_t offset, cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_copy_from_symbol(new_node(node, graph, after, after_count), to, symbol,
                                           size, offset, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
                                                   const void *symbol, size_t size, size_t offset,
                                                   cudaMemcpyKind kind)
{
    return IN_CONTEXT(put_copy_from_symbol(in_graph(node), to, symbol, size, offset, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *to, const void *symbol, size_t size,
                                                       size_t offset, cudaMemcpyKind kind)
{
    return IN_CONTEXT(
        put_copy_from_symbol(in_executable(exec, node), to, symbol, size, offset, kind));
}

static Status get_copy(cudaGraphNode_t node, cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D copy;
    TRY(driver()->cuGraphMemcpyNodeGetParams(node, &copy));
    return recover_copy(params, &copy);
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *params)
{
    return IN_CONTEXT(get_copy(node, params));
}

/* ---- Fills ---- */

static Status put_fill(Target target, const cudaMemsetParams *in)
{
    const CUDA_MEMSET_NODE_PARAMS *params = (const CUDA_MEMSET_NODE_PARAMS *)in;
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddMemsetNode(ADDED_AT(target), params, this_thread.context);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphMemsetNodeSetParams(target.node, params);
    return driver()->cuGraphExecMemsetNodeSetParams(target.exec, target.node, params,
                                                    this_thread.context);
}

SETTERS(put_fill, const cudaMemsetParams *, cudaGraphAddMemsetNode, cudaGraphMemsetNodeSetParams,
        cudaGraphExecMemsetNodeSetParams)

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *params)
{
    return IN_CONTEXT(
        driver()->cuGraphMemsetNodeGetParams(node, (CUDA_MEMSET_NODE_PARAMS *)params));
}

/* ---- Host functions ---- */

static Status put_host(Target target, const cudaHostNodeParams *in)
{
    const CUDA_HOST_NODE_PARAMS *params = (const CUDA_HOST_NODE_PARAMS *)in;
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddHostNode(ADDED_AT(target), params);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphHostNodeSetParams(target.node, params);
    return driver()->cuGraphExecHostNodeSetParams(target.exec, target.node, params);
}

SETTERS(put_host, const cudaHostNodeParams *, cudaGraphAddHostNode, cudaGraphHostNodeSetParams,
        cudaGraphExecHostNodeSetParams)

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *params)
{
    return IN_CONTEXT(driver()->cuGraphHostNodeGetParams(node, (CUDA_HOST_NODE_PARAMS *)params));
}

/* ---- Events ---- */

static Status put_record(Target target, cudaEvent_t event)
{
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddEventRecordNode(ADDED_AT(target), event);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphEventRecordNodeSetEvent(target.node, event);
    return driver()->cuGraphExecEventRecordNodeSetEvent(target.exec, target.node, event);
}

static Status put_wait(Target target, cudaEvent_t event)
{
    if (target.place == NEW_NODE)
        return driver()->cuGraphAddEventWaitNode(ADDED_AT(target), event);
    if (target.place == IN_GRAPH)
        return driver()->cuGraphEventWaitNodeSetEvent(target.node, event);
    return driver()->cuGraphExecEventWaitNodeSetEvent(target.exec, target.node, event);
}

SETTERS(put_record, cudaEvent_t, cudaGraphAddEventRecordNode, cudaGraphEventRecordNodeSetEvent,
        cudaGraphExecEventRecordNodeSetEvent)

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return IN_CONTEXT(driver()->cuGraphEventRecordNodeGetEvent(node, event));
}

SETTERS(put_wait, cudaEvent_t, cudaGraphAddEventWaitNode, cudaGraphEventWaitNodeSetEvent,
        cudaGraphExecEventWaitNodeSetEvent)

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event)
{
    return IN_CONTEXT(driver()->cuGraphEventWaitNodeGetEvent(node, event));
}

/* ---- Child graphs, allocations and empty nodes ---- */

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t after_count,
                                       cudaGraph_t child)
{
    return IN_CONTEXT(driver()->cuGraphAddChildGraphNode(node, graph, after, after_count, child));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child)
{
    return IN_CONTEXT(driver()->cuGraphExecChildGraphNodeSetParams(exec, node, child));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child)
{
    return IN_CONTEXT(driver()->cuGraphChildGraphNodeGetGraph(node, child));
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t after_count,
                                     cudaMemAllocNodeParams *params)
{
    return IN_CONTEXT(driver()->cuGraphAddMemAllocNode(node, graph, after, after_count,
                                                       (CUDA_MEM_ALLOC_NODE_PARAMS *)params));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *params)
{
    return IN_CONTEXT(
        driver()->cuGraphMemAllocNodeGetParams(node, (CUDA_MEM_ALLOC_NODE_PARAMS *)params));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *after, size_t after_count, void *pointer)
{
    return IN_CONTEXT(
        driver()->cuGraphAddMemFreeNode(node, graph, after, after_count, device_address(pointer)));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer)
{
    return IN_CONTEXT(driver()->cuGraphMemFreeNodeGetParams(node, pointer));
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t after_count)
{
    return IN_CONTEXT(driver()->cuGraphAddEmptyNode(node, graph, after, after_count));
}

/* ---- Any kind ---- */

static Status add_any(Target target, CUgraphNodeParams *params)
{
    return driver()->cuGraphAddNode(target.created, target.graph, target.after, NULL,
                                    target.after_count, params);
}

static Status add_child_graph(Target target, const cudaChildGraphNodeParams *in)
{
    if (in->ownership == cudaGraphChildGraphOwnershipClone)
        return driver()->cuGraphAddChildGraphNode(ADDED_AT(target), in->graph);
    return add_any(
        target,
        &(CUgraphNodeParams){CU_GRAPH_NODE_TYPE_GRAPH,
                             .graph = {in->graph, (CUgraphChildGraphNodeOwnership)in->ownership}});
}

static Status add_conditional(Target target, cudaConditionalNodeParams *in)
{
    CUgraphNodeParams params = {CU_GRAPH_NODE_TYPE_CONDITIONAL,
                                .conditional = {.handle = in->handle,
                                                .type = (CUgraphConditionalNodeType)in->type,
                                                .size = in->size,
                                                .ctx = this_thread.context}};
    TRY(add_any(target, &params));
    in->phGraph_out = params.conditional.phGraph_out;
    return cudaSuccess;
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned default_value, unsigned flags)
{
    return IN_CONTEXT(driver()->cuGraphConditionalHandleCreate(
        (CUgraphConditionalHandle *)handle, graph, this_thread.context, default_value, flags));
}

static Status put_only_new(Target target, cudaGraphNodeParams *params)
{
    TRY(require(target.place == NEW_NODE));
    switch (params->type) {
    case cudaGraphNodeTypeEmpty: return driver()->cuGraphAddEmptyNode(ADDED_AT(target));
    case cudaGraphNodeTypeGraph: return add_child_graph(target, &params->graph);
    case cudaGraphNodeTypeMemAlloc:
        return driver()->cuGraphAddMemAllocNode(ADDED_AT(target),
                                                (CUDA_MEM_ALLOC_NODE_PARAMS *)&params->alloc);
    case cudaGraphNodeTypeMemFree:
        return driver()->cuGraphAddMemFreeNode(ADDED_AT(target), device_address(params->free.dptr));
    case cudaGraphNodeTypeConditional: return add_conditional(target, &params->conditional);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait: return driver_unsupported("an external semaphore");
    default: return cudaErrorInvalidValue;
    }
}

static Status put_any(Target target, cudaGraphNodeParams *params)
{
    _Static_assert(sizeof params->kernel == sizeof(cudaKernelNodeParams), "the layouts are one");
    TRY(require(params));
    if (params->type == cudaGraphNodeTypeGraph && target.place == IN_EXECUTABLE)
        return driver()->cuGraphExecChildGraphNodeSetParams(target.exec, target.node,
                                                            params->graph.graph);
    switch (params->type) {
    case cudaGraphNodeTypeKernel:
        return put_kernel(target, (cudaKernelNodeParams *)&params->kernel);
    case cudaGraphNodeTypeMemcpy: return put_copy(target, &params->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: return put_fill(target, &params->memset);
    case cudaGraphNodeTypeHost: return put_host(target, &params->host);
    case cudaGraphNodeTypeEventRecord: return put_record(target, params->eventRecord.event);
    case cudaGraphNodeTypeWaitEvent: return put_wait(target, params->eventWait.event);
    default: return put_only_new(target, params);
    }
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             const cudaGraphEdgeData *edges, size_t after_count,
                             cudaGraphNodeParams *params)
{
    /* Edge data only lets a node start early; a full dependency always satisfies it. */
    (void)edges;
    return IN_CONTEXT(put_any(new_node(node, graph, after, after_count), params));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *params)
{
    return IN_CONTEXT(put_any(in_graph(node), params));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *params)
{
    return IN_CONTEXT(put_any(in_executable(exec, node), params));
}
