/* Each kind of node: adding one, and reading or changing its parameters. */
#include <string.h>

#include "driver/cpu/graph/conditional.h"
#include "driver/cpu/graph/executable.h"
#include "driver/cpu/graph/word_batch.h"
#include "driver/cpu/module/module.h"
#include "driver/report.h"

/* Where an action goes: into a new node, an executable's copy of a node, or else the node. */
typedef struct Target {
    bool is_new, in_executable;
    CUgraphNode *created;
    Graph *graph;
    const CUgraphNode *after;
    const CUgraphEdgeData *edges; /* or NULL */
    size_t after_count;
    Executable *executable;
    Node *node;
} Target;

static Target new_node(CUgraphNode *node, Graph *graph, const CUgraphNode *after, size_t count)
{
    return (Target){
        .is_new = true, .created = node, .graph = graph, .after = after, .after_count = count};
}

static Target in_graph(Node *node)
{
    return (Target){.node = node};
}

static Target in_executable(Executable *executable, Node *node)
{
    return (Target){.in_executable = true, .executable = executable, .node = node};
}

/* Also finds the context: the one given, or else the node's, or else the thread's. */
static CUresult check_target(const Target *target, bool arguments_are_valid, Context **context)
{
    CUresult status =
        target->is_new ? graph_check(target->graph, target->created && arguments_are_valid)
                             ?: graph_check_nodes(target->graph, target->after, target->after_count)
                       : node_check(target->node, arguments_are_valid);
    if (status)
        return status;
    if (!*context && !target->is_new)
        *context = target->node->action.context;
    return *context ? context_check(*context) : context_enter(context);
}

static CUresult put(const Target *target, Action *action)
{
    if (target->is_new)
        return graph_add(target->graph, action, target->after, target->edges, target->after_count,
                         target->created);
    if (target->in_executable)
        return executable_set_action(target->executable, target->node, action);
    if (target->node->action.type != action->type) {
        action_free(action);
        return CUDA_ERROR_INVALID_VALUE;
    }
    action_replace(&target->node->action, action);
    return CUDA_SUCCESS;
}

/* `work` is NULL if the program gave no parameters. */
static CUresult put_work(Target target, Context *context, const Work *work)
{
    Action action;
    return check_target(&target, work, &context)
               ?: work_check(context, work)
               ?: action_of_work(&action, context, work)
               ?: put(&target, &action);
}

static CUresult check_type(const Node *node, CUgraphNodeType type, const void *result)
{
    return node_check(node, result)
               ?: node->action.type == type ? CUDA_SUCCESS
                                            : CUDA_ERROR_INVALID_VALUE;
}

/* Defines the entry that copies `field` of a node's action to the program. */
#define GETTER(name, TYPE, Result, field)                                      \
    CUresult cpu_##name(CUgraphNode node, __typeof__(Result) *result)          \
    {                                                                          \
        CUresult status = check_type(node, CU_GRAPH_NODE_TYPE_##TYPE, result); \
        if (!status)                                                           \
            *result = (field);                                                 \
        return status;                                                         \
    }

GETTER(cuGraphMemcpyNodeGetParams, MEMCPY, CUDA_MEMCPY3D, node->action.work.copy.params)
GETTER(cuGraphMemsetNodeGetParams, MEMSET, CUDA_MEMSET_NODE_PARAMS, node->action.work.fill)
GETTER(cuGraphHostNodeGetParams, HOST, CUDA_HOST_NODE_PARAMS, node->action.work.host.params)
GETTER(cuGraphEventRecordNodeGetEvent, EVENT_RECORD, CUevent, node->action.work.event.event)
GETTER(cuGraphEventWaitNodeGetEvent, WAIT_EVENT, CUevent, node->action.work.event.event)
GETTER(cuGraphChildGraphNodeGetGraph, GRAPH, CUgraph, node->action.child)
GETTER(cuGraphMemAllocNodeGetParams, MEM_ALLOC, CUDA_MEM_ALLOC_NODE_PARAMS,
       ((GraphMemory *)node->action.held)->params)
GETTER(cuGraphMemFreeNodeGetParams, MEM_FREE, CUdeviceptr,
       ((GraphMemory *)node->action.held)->params.dptr)
GETTER(cuGraphBatchMemOpNodeGetParams, BATCH_MEM_OP, CUDA_BATCH_MEM_OP_NODE_PARAMS,
       ((WordBatch *)node->action.held)->params)

/* Defines the three entries that hand one parameter to `put_kind`. */
#define SETTERS(put_kind, Parameter, add, set, set_in_executable)                                \
    CUresult cpu_##add(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, \
                       Parameter parameter)                                                      \
    {                                                                                            \
        return put_kind(new_node(node, graph, after, count), parameter);                         \
    }                                                                                            \
    CUresult cpu_##set(CUgraphNode node, Parameter parameter)                                    \
    {                                                                                            \
        return put_kind(in_graph(node), parameter);                                              \
    }                                                                                            \
    CUresult cpu_##set_in_executable(CUgraphExec executable, CUgraphNode node,                   \
                                     Parameter parameter)                                        \
    {                                                                                            \
        return put_kind(in_executable(executable, node), parameter);                             \
    }

static CUresult put_kernel(Target target, const CUDA_KERNEL_NODE_PARAMS *params)
{
    Function *function;
    if (!params)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = function_find(params->func ?: (CUfunction)params->kern, &function);
    if (status)
        return status;
    Work work = {.kind = WORK_KERNEL, .kernel.params = *params};
    work.kernel.params.func = function;
    return put_work(target, function->module->handle.context, &work);
}

static CUresult put_host(Target target, const CUDA_HOST_NODE_PARAMS *params)
{
    return put_work(target, NULL,
                    params ? &(Work){.kind = WORK_HOST, .host.params = *params} : NULL);
}

static CUresult put_event(Target target, WorkKind kind, Event *event)
{
    return event_check(event)
               ?: put_work(target, event->handle.context,
                           &(Work){.kind = kind, .event.event = event});
}

static CUresult put_record(Target target, Event *event)
{
    return put_event(target, WORK_RECORD, event);
}

static CUresult put_wait(Target target, Event *event)
{
    return put_event(target, WORK_WAIT, event);
}

static CUresult put_batch(Target target, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    Context *context = params ? params->ctx : NULL;
    Action action;
    return check_target(&target, params, &context) ?: action_of_batch(&action, context, params) ?: put(&target, &action);
}

SETTERS(put_batch, const CUDA_BATCH_MEM_OP_NODE_PARAMS *, cuGraphAddBatchMemOpNode,
        cuGraphBatchMemOpNodeSetParams, cuGraphExecBatchMemOpNodeSetParams)
SETTERS(put_kernel, const CUDA_KERNEL_NODE_PARAMS *, cuGraphAddKernelNode,
        cuGraphKernelNodeSetParams, cuGraphExecKernelNodeSetParams)
SETTERS(put_host, const CUDA_HOST_NODE_PARAMS *, cuGraphAddHostNode, cuGraphHostNodeSetParams,
        cuGraphExecHostNodeSetParams)
SETTERS(put_record, CUevent, cuGraphAddEventRecordNode, cuGraphEventRecordNodeSetEvent,
        cuGraphExecEventRecordNodeSetEvent)
SETTERS(put_wait, CUevent, cuGraphAddEventWaitNode, cuGraphEventWaitNodeSetEvent,
        cuGraphExecEventWaitNodeSetEvent)

static CUresult put_copy(Target target, const CUDA_MEMCPY3D *params, Context *context)
{
    return put_work(target, context,
                    params ? &(Work){.kind = WORK_COPY, .copy.params = *params} : NULL);
}

CUresult cpu_cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                  size_t count, const CUDA_MEMCPY3D *params, CUcontext context)
{
    return put_copy(new_node(node, graph, after, count), params, context);
}

CUresult cpu_cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params)
{
    return put_copy(in_graph(node), params, NULL);
}

CUresult cpu_cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            const CUDA_MEMCPY3D *params, CUcontext context)
{
    return put_copy(in_executable(executable, node), params, context);
}

static CUresult put_fill(Target target, const CUDA_MEMSET_NODE_PARAMS *params, Context *context)
{
    return put_work(target, context, params ? &(Work){.kind = WORK_FILL, .fill = *params} : NULL);
}

CUresult cpu_cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                  size_t count, const CUDA_MEMSET_NODE_PARAMS *params,
                                  CUcontext context)
{
    return put_fill(new_node(node, graph, after, count), params, context);
}

CUresult cpu_cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params)
{
    return put_fill(in_graph(node), params, NULL);
}

CUresult cpu_cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            const CUDA_MEMSET_NODE_PARAMS *params,
                                            CUcontext context)
{
    return put_fill(in_executable(executable, node), params, context);
}

static CUresult add_empty(Target target)
{
    Action action = {.type = CU_GRAPH_NODE_TYPE_EMPTY};
    return check_target(&target, true, &action.context) ?: put(&target, &action);
}

CUresult cpu_cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                 size_t count)
{
    return add_empty(new_node(node, graph, after, count));
}

static CUresult take_child(Action *action, const CUDA_CHILD_GRAPH_NODE_PARAMS *params)
{
    Graph *child = params->graph;
    bool moves = params->ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE;
    if (!child || (params->ownership && !moves))
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = moves ? graph_check(child, true) : cpu_cuGraphClone(&child, params->graph);
    if (status || child->is_child)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    if (graph_is_unique(child))
        return driver_unsupported(
            "moving a graph with memory nodes or conditional nodes into another");
    child->is_child = true;
    action->child = child;
    return CUDA_SUCCESS;
}

static CUresult put_child(Target target, const CUDA_CHILD_GRAPH_NODE_PARAMS *params)
{
    if (target.in_executable)
        return cpu_cuGraphExecChildGraphNodeSetParams(target.executable, target.node,
                                                      params->graph);
    Action action = {.type = CU_GRAPH_NODE_TYPE_GRAPH};
    bool is_in_itself = params->ownership && params->graph == target.graph;
    return check_target(&target, !is_in_itself, &action.context) ?: take_child(&action, params) ?: put(&target, &action);
}

CUresult cpu_cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                      size_t count, CUgraph child)
{
    return put_child(new_node(node, graph, after, count),
                     &(CUDA_CHILD_GRAPH_NODE_PARAMS){.graph = child});
}

static CUresult check_memory_target(const Target *target, bool arguments_are_valid,
                                    Context **context)
{
    *context = NULL;
    if (!target->graph)
        return CUDA_ERROR_INVALID_VALUE;
    return check_target(target, arguments_are_valid, context)
               ?: target->graph->is_child ? CUDA_ERROR_NOT_SUPPORTED
                                          : CUDA_SUCCESS;
}

static CUresult add_allocation(Target target, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    const NodeList after = {.nodes = (Node **)target.after, .count = target.after_count};
    Context *context;
    Action action;
    return check_memory_target(&target, params, &context)
               ?: action_of_allocation(&action, context, params, target.graph, &after)
               ?: put(&target, &action);
}

CUresult cpu_cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                    size_t count, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    return add_allocation(new_node(node, graph, after, count), params);
}

static CUresult add_free(Target target, CUdeviceptr address)
{
    Context *context;
    Action action;
    return check_memory_target(&target, true, &context)
               ?: action_of_free(&action, context, address)
               ?: put(&target, &action);
}

CUresult cpu_cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                                   size_t count, CUdeviceptr address)
{
    return add_free(new_node(node, graph, after, count), address);
}

static CUresult add_conditional(Target target, CUDA_CONDITIONAL_NODE_PARAMS *params)
{
    Context *context = params->ctx;
    Action action;
    return check_target(&target, target.is_new && context, &context)
               ?: conditional_create(&action, target.graph, params)
               ?: put(&target, &action);
}

/* ---- Any kind ---- */

static CUresult put_any_fill(Target target, const CUDA_MEMSET_NODE_PARAMS_v2 *in)
{
    CUDA_MEMSET_NODE_PARAMS params = {in->dst,         in->pitch, in->value,
                                      in->elementSize, in->width, in->height};
    return put_fill(target, &params, in->ctx);
}

static CUresult put_any(Target target, CUgraphNodeParams *params)
{
    if (!params)
        return CUDA_ERROR_INVALID_VALUE;
    switch (params->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL: return put_kernel(target, &params->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return put_copy(target, &params->memcpy.copyParams, params->memcpy.copyCtx);
    case CU_GRAPH_NODE_TYPE_MEMSET: return put_any_fill(target, &params->memset);
    case CU_GRAPH_NODE_TYPE_HOST: return put_host(target, &params->host);
    case CU_GRAPH_NODE_TYPE_GRAPH: return put_child(target, &params->graph);
    case CU_GRAPH_NODE_TYPE_EMPTY: return add_empty(target);
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return put_wait(target, params->eventWait.event);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return put_record(target, params->eventRecord.event);
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT: return driver_unsupported("an external semaphore");
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return add_allocation(target, &params->alloc);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return add_free(target, params->free.dptr);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP: return put_batch(target, &params->memOp);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return add_conditional(target, &params->conditional);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
                            const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *params)
{
    Target target = new_node(node, graph, after, count);
    target.edges = edges;
    return put_any(target, params);
}

CUresult cpu_cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *params)
{
    return put_any(in_graph(node), params);
}

CUresult cpu_cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                      CUgraphNodeParams *params)
{
    return put_any(in_executable(executable, node), params);
}

/* ---- Kernels' attributes ---- */

/* A captured library call is a kernel node, as on a GPU, but it has no kernel to show. */
GETTER(cuGraphKernelNodeGetParams, KERNEL, CUDA_KERNEL_NODE_PARAMS,
       node->action.storage ? node->action.work.kernel.params : (CUDA_KERNEL_NODE_PARAMS){0})

static CUresult check_kernel(const Node *node, const void *argument)
{
    return check_type(node, CU_GRAPH_NODE_TYPE_KERNEL, argument)
               ?: node->action.storage
                  ? CUDA_SUCCESS
                  : driver_unsupported("an attribute of a captured library call");
}

CUresult cpu_cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                           CUkernelNodeAttrValue *value)
{
    CUresult status = check_kernel(node, value);
    if (status)
        return status;
    if (attribute == CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        value->accessPolicyWindow = node->action.access_policy;
    else if (attribute == CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE)
        value->cooperative = node->action.work.kernel.cooperative;
    else if (attribute == CU_KERNEL_NODE_ATTRIBUTE_PRIORITY)
        value->priority = node->action.priority;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        memcpy(&value->clusterDim, node->action.work.kernel.cluster, sizeof value->clusterDim);
    else
        return driver_unsupported(
            "a kernel node's scheduling policy, domain or carveout attribute");
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID attribute,
                                           const CUkernelNodeAttrValue *value)
{
    CUresult status = check_kernel(node, value);
    if (status)
        return status;
    if (attribute == CU_KERNEL_NODE_ATTRIBUTE_ACCESS_POLICY_WINDOW)
        node->action.access_policy = value->accessPolicyWindow;
    else if (attribute == CU_KERNEL_NODE_ATTRIBUTE_COOPERATIVE)
        node->action.work.kernel.cooperative = value->cooperative;
    else if (attribute == CU_KERNEL_NODE_ATTRIBUTE_PRIORITY)
        node->action.priority = value->priority;
    else if (attribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        memcpy(node->action.work.kernel.cluster, &value->clusterDim, sizeof value->clusterDim);
    else
        return driver_unsupported(
            "a kernel node's scheduling policy, domain or carveout attribute");
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from)
{
    CUresult status = check_kernel(to, from) ?: check_kernel(from, to);
    if (status || to->action.context != from->action.context)
        return status ?: CUDA_ERROR_INVALID_CONTEXT;
    to->action.access_policy = from->action.access_policy;
    to->action.priority = from->action.priority;
    to->action.work.kernel.cooperative = from->action.work.kernel.cooperative;
    memmove(to->action.work.kernel.cluster, from->action.work.kernel.cluster,
            sizeof to->action.work.kernel.cluster);
    return CUDA_SUCCESS;
}
