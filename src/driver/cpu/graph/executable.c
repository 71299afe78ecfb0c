#include "driver/cpu/graph/executable.h"

#include "driver/cpu/graph/capture.h"
#include "driver/cpu/graph/conditional.h"
#include "driver/cpu/graph/plan.h"
#include "driver/report.h"

struct CUgraphExec_st {
    Handle handle;
    uint64_t id, flags;
    Lock lock;
    Graph *graph;
    /* Launches take turns, in whichever streams. */
    Event *finished;
    uint64_t last_stream;
};

static void dispose(void *object)
{
    Executable *executable = object;
    if (executable->graph)
        handle_close(executable->graph);
    link_free(executable->finished);
}

static HandleType executable_type = {.size = sizeof(Executable), .dispose = dispose};

static CUresult check(const Executable *executable, bool arguments_are_valid)
{
    return device_ready()
               ?: handle_is(executable, &executable_type) && arguments_are_valid
                  ? CUDA_SUCCESS
                  : CUDA_ERROR_INVALID_VALUE;
}

static CUresult clone_and_plan(const Graph *graph, Context *context, Graph **result)
{
    Graph *clone;
    CUresult status = graph_clone(graph, &clone);
    if (status)
        return status;
    if ((status = plan_make(clone, context)))
        handle_close(clone);
    else
        *result = clone;
    return status;
}

static bool has_instance(const Graph *graph)
{
    return handle_is(graph->instance, &executable_type) &&
           graph->instance->id == graph->instance_id;
}

CUresult cpu_cuGraphInstantiateWithFlags(CUgraphExec *result, CUgraph graph,
                                         unsigned long long flags)
{
    static _Atomic uint64_t last_id;
    const unsigned long long known = CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH |
                                     CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        return driver_unsupported("launching a graph from a kernel");
    Context *context;
    CUresult status = context_query(result, &context) ?: graph_check(graph, !(flags & ~known));
    if (status || (graph_is_unique(graph) && has_instance(graph)))
        return status ?: CUDA_ERROR_NOT_SUPPORTED;
    if (conditions_judge(graph) != CUDA_GRAPH_INSTANTIATE_SUCCESS)
        return CUDA_ERROR_INVALID_VALUE;
    Executable *executable = handle_new(&executable_type, context);
    if (!executable)
        return CUDA_ERROR_OUT_OF_MEMORY;
    executable->id = ++last_id;
    executable->flags = flags;
    status = (executable->finished = link_new(context))
                 ? clone_and_plan(graph, context, &executable->graph)
                 : CUDA_ERROR_OUT_OF_MEMORY;
    if (status) {
        handle_close(executable);
        return status;
    }
    if (graph_is_unique(graph)) {
        graph->instance = executable;
        graph->instance_id = executable->id;
    }
    *result = executable;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphInstantiateWithParams(CUgraphExec *result, CUgraph graph,
                                          CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    const uint64_t upload = CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD;
    CUresult status = graph_check(graph, params);
    if (status)
        return status;
    status = cpu_cuGraphInstantiateWithFlags(result, graph, params->flags & ~upload);
    params->hErrNode_out = NULL;
    params->result_out = status ? conditions_judge(graph) ?: CUDA_GRAPH_INSTANTIATE_ERROR
                                : CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return status || !(params->flags & upload) ? status
                                               : cpu_cuGraphUpload(*result, params->hUploadStream);
}

CUresult cpu_cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t *flags)
{
    CUresult status = check(executable, flags);
    if (!status)
        *flags = executable->flags;
    return status;
}

CUresult cpu_cuGraphExecDestroy(CUgraphExec executable)
{
    CUresult status = check(executable, true);
    if (!status)
        handle_close(executable);
    return status;
}

/* The host's memory is the device's, so there is nothing to move. */
CUresult cpu_cuGraphUpload(CUgraphExec executable, CUstream handle)
{
    Stream *stream;
    return check(executable, true) ?: stream_enter(handle, &stream);
}

static bool allocates(const Graph *graph, const GraphMemory *memory)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Action *action = &graph->nodes.nodes[i]->action;
        if (action->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && action->held == memory)
            return true;
    }
    return false;
}

/* What it allocates must have been freed, and what it frees must have been allocated. */
static CUresult check_memory(const Executable *executable)
{
    const Graph *graph = executable->graph;
    bool frees_first = executable->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH;
    for (size_t i = 0; graph->has_memory_nodes && i < graph->nodes.count; i++) {
        const Action *action = &graph->nodes.nodes[i]->action;
        const GraphMemory *memory = action->held;
        if ((action->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC && memory->is_live && !frees_first) ||
            (action->type == CU_GRAPH_NODE_TYPE_MEM_FREE && !memory->is_live &&
             !allocates(graph, memory)))
            return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

static CUresult launch(Executable *executable, Stream *stream)
{
    CUresult status = check_memory(executable);
    if (!status && executable->last_stream != stream->id)
        status = link_wait(executable->finished, stream);
    if (status)
        return status;
    executable->last_stream = stream->id;
    status = conditions_reset(executable->graph, stream) ?: plan_submit(executable->graph, stream);
    CUresult recorded = link_record(executable->finished, stream);
    return status ?: recorded;
}

CUresult cpu_cuGraphLaunch(CUgraphExec executable, CUstream handle)
{
    Stream *stream;
    CUresult status =
        check(executable, true) ?: stream_enter(handle, &stream) ?: capture_refuse_stream(stream);
    if (status)
        return status;
    lock_acquire(&executable->lock);
    status = launch(executable, stream);
    lock_release(&executable->lock);
    return status;
}

/* ---- Updates ---- */

/* The bodies of conditional nodes are read while a launch runs, so a change waits for that. */
static void lock_to_change(Executable *executable)
{
    lock_acquire(&executable->lock);
    if (executable->graph->has_conditional_nodes)
        point_wait(executable->finished->point);
}

static CUgraphExecUpdateResult compare_actions(const Action *old, const Action *new)
{
    if (old->type != new->type)
        return CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED;
    if (old->bodies && !conditional_is_alike(old, new))
        return CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED;
    if (old->context != new->context)
        return old->type == CU_GRAPH_NODE_TYPE_KERNEL
                   ? CU_GRAPH_EXEC_UPDATE_ERROR_UNSUPPORTED_FUNCTION_CHANGE
                   : CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED;
    if (old->storage && new->storage &&
        old->work.kernel.cooperative != new->work.kernel.cooperative)
        return CU_GRAPH_EXEC_UPDATE_ERROR_ATTRIBUTES_CHANGED;
    return CU_GRAPH_EXEC_UPDATE_SUCCESS;
}

/* Pairs the nodes of two planned clones, and passes each old node's identity on to the new one.
 * What it reports are nodes of `source`, the graph of which `new` is a clone. */
static CUgraphExecUpdateResultInfo inherit(const Graph *old, Graph *new, const Graph *source)
{
    const CUgraphExecUpdateResult reshaped = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
    if (old->nodes.count != new->nodes.count)
        return (CUgraphExecUpdateResultInfo){.result = reshaped};
    for (size_t place = 0; place < old->nodes.count; place++) {
        const Node *was = plan_node(old, place);
        Node *node = plan_node(new, place), *visible = source->nodes.nodes[node->index];
        if (was->before.count != node->before.count)
            return (CUgraphExecUpdateResultInfo){.result = reshaped, .errorNode = visible};
        for (size_t e = 0; e < node->before.count; e++)
            if (was->before.nodes[e]->original_id != node->before.nodes[e]->original_id)
                return (CUgraphExecUpdateResultInfo){reshaped, visible, visible->before.nodes[e]};
        CUgraphExecUpdateResultInfo info = {compare_actions(&was->action, &node->action), visible,
                                            NULL};
        if (!info.result && node->action.child)
            info = inherit(was->action.child, node->action.child, visible->action.child);
        for (unsigned i = 0; !info.result && i < node->action.body_count; i++)
            info =
                inherit(was->action.bodies[i], node->action.bodies[i], visible->action.bodies[i]);
        if (info.result)
            return info;
        node->original_id = was->original_id;
        node->disabled = was->disabled;
    }
    return (CUgraphExecUpdateResultInfo){0};
}

static CUresult update(Graph **graph, const Graph *source, Context *context,
                       CUgraphExecUpdateResultInfo *info)
{
    Graph *new;
    *info = (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR};
    CUresult status = clone_and_plan(source, context, &new);
    if (status)
        return status;
    *info = inherit(*graph, new, source);
    handle_close(info->result ? new : *graph);
    if (info->result)
        return CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
    *graph = new;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphExecUpdate(CUgraphExec executable, CUgraph graph,
                               CUgraphExecUpdateResultInfo *info)
{
    CUresult status = check(executable, info) ?: graph_check(graph, true);
    if (status)
        return status;
    lock_to_change(executable);
    status = update(&executable->graph, graph, executable->handle.context, info);
    lock_release(&executable->lock);
    return status;
}

/* On success the caller holds the executable's lock. */
static CUresult lock_node(Executable *executable, const Node *original, Node **node)
{
    CUresult status = check(executable, true) ?: node_check(original, true);
    if (status)
        return status;
    lock_to_change(executable);
    if ((*node = graph_find_clone(executable->graph, original)))
        return CUDA_SUCCESS;
    lock_release(&executable->lock);
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult unlock_with(Executable *executable, bool succeeded)
{
    lock_release(&executable->lock);
    return succeeded ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult executable_set_action(Executable *executable, const Node *original, Action *action)
{
    Node *node;
    CUresult status = lock_node(executable, original, &node);
    if (status) {
        action_free(action);
        return status;
    }
    bool fits = node->action.type == action->type && (action->type != CU_GRAPH_NODE_TYPE_KERNEL ||
                                                      node->action.context == action->context);
    if (fits) {
        action->context = node->action.context;
        action_replace(&node->action, action);
    } else {
        action_free(action);
    }
    return unlock_with(executable, fits);
}

CUresult cpu_cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode original,
                                                CUgraph child)
{
    Node *node;
    CUgraphExecUpdateResultInfo info;
    CUresult status = graph_check(child, true) ?: lock_node(executable, original, &node);
    return status
               ?: unlock_with(executable,
                              node->action.child && !graph_is_unique(child) &&
                                  !update(&node->action.child, child, node->action.context, &info));
}

static bool can_be_disabled(const Node *node)
{
    return node->action.type <= CU_GRAPH_NODE_TYPE_MEMSET;
}

CUresult cpu_cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode original, unsigned *enabled)
{
    Node *node;
    CUresult status = check(executable, enabled) ?: lock_node(executable, original, &node);
    if (status)
        return status;
    *enabled = !node->disabled;
    return unlock_with(executable, can_be_disabled(node));
}

CUresult cpu_cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode original, unsigned enabled)
{
    Node *node;
    CUresult status = lock_node(executable, original, &node);
    if (status)
        return status;
    node->disabled = !enabled && can_be_disabled(node);
    return unlock_with(executable, can_be_disabled(node));
}
