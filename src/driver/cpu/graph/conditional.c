#include "driver/cpu/graph/conditional.h"

#include <stdlib.h>

#include "driver/cpu/graph/plan.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/memory/work.h"
#include "driver/report.h"

struct Condition {
    Handle handle;
    Context *context;
    CUdeviceptr value; /* which outlives the context, as graphs do */
    unsigned default_value;
    bool has_default, has_node;
    CUgraphConditionalNodeType type; /* of its node */
    Condition *next;                 /* of the graph that it was made for */
};

static void dispose(void *object)
{
    memory_free(((Condition *)object)->value);
}

static HandleType condition_type = {.size = sizeof(Condition), .dispose = dispose};

static _Atomic uint32_t *value_of(const Condition *condition)
{
    return space_real(condition->value);
}

CUresult cpu_cuGraphConditionalHandleCreate(CUgraphConditionalHandle *result, CUgraph graph,
                                            CUcontext context, unsigned default_value,
                                            unsigned flags)
{
    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status =
        graph_check(graph, flags <= CU_GRAPH_COND_ASSIGN_DEFAULT) ?: context_check(context);
    if (status)
        return status;
    Allocation value = {.size = sizeof(uint32_t), .owner = OWNER_DRIVER, .device = context->device};
    if ((status = memory_allocate(&value)))
        return status;
    Condition *condition = handle_new(&condition_type, NULL);
    if (!condition) {
        memory_free(value.range.start);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    condition->context = context;
    *result = condition->value = value.range.start;
    *value_of(condition) = 0;
    condition->default_value = default_value;
    condition->has_default = flags;
    condition->next = graph->conditions;
    graph->conditions = condition;
    return CUDA_SUCCESS;
}

void conditions_release(Graph *graph)
{
    for (Condition *condition = graph->conditions, *next; condition; condition = next) {
        next = condition->next;
        handle_release(condition);
    }
}

/* ---- Nodes ---- */

static Condition *find_condition(const Graph *graph, CUgraphConditionalHandle handle)
{
    for (; graph; graph = graph->outer)
        for (Condition *condition = graph->conditions; condition; condition = condition->next)
            if (condition->value == handle)
                return condition;
    return NULL;
}

static bool has_valid_size(const CUDA_CONDITIONAL_NODE_PARAMS *params)
{
    static const unsigned most[] = {[CU_GRAPH_COND_TYPE_IF] = 2,
                                    [CU_GRAPH_COND_TYPE_WHILE] = 1,
                                    [CU_GRAPH_COND_TYPE_SWITCH] = UINT32_MAX};
    return params->type < ARRAY_LEN(most) && params->size > 0 && params->size <= most[params->type];
}

/* Clones `originals`, or with none makes empty bodies. Frees the action on failure. */
static CUresult make_bodies(Action *action, unsigned count, Graph *const *originals,
                            const Graph *outer)
{
    action->bodies = (Graph **)calloc(count, sizeof(Graph *));
    CUresult status = action->bodies ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    for (unsigned i = 0; !status && i < count; i++) {
        Graph **body = &action->bodies[i];
        status = originals ? graph_clone(originals[i], body) : cpu_cuGraphCreate(body, 0);
        if (!status) {
            (*body)->is_child = true;
            (*body)->outer = outer;
            action->body_count++;
        }
    }
    if (status)
        action_free(action);
    return status;
}

CUresult conditional_create(Action *action, const Graph *graph,
                            CUDA_CONDITIONAL_NODE_PARAMS *params)
{
    Condition *condition = find_condition(graph, params->handle);
    if (!condition || condition->has_node || condition->context != params->ctx ||
        !has_valid_size(params))
        return CUDA_ERROR_INVALID_VALUE;
    if (graph->is_child && !graph->outer)
        return CUDA_ERROR_NOT_SUPPORTED;
    handle_retain(condition);
    *action =
        (Action){.type = CU_GRAPH_NODE_TYPE_CONDITIONAL, .context = params->ctx, .held = condition};
    CUresult status = make_bodies(action, params->size, NULL, graph);
    if (status)
        return status;
    condition->has_node = true;
    condition->type = params->type;
    params->phGraph_out = action->bodies;
    return CUDA_SUCCESS;
}

CUresult conditional_copy_bodies(Action *copy, const Action *action)
{
    return make_bodies(copy, action->body_count, action->bodies, NULL);
}

bool conditional_is_alike(const Action *old, const Action *new)
{
    return old->body_count == new->body_count &&
           ((Condition *)old->held)->type == ((Condition *)new->held)->type;
}

static bool may_be_in_body(CUgraphNodeType type)
{
    return type <= CU_GRAPH_NODE_TYPE_MEMSET || type == CU_GRAPH_NODE_TYPE_GRAPH ||
           type == CU_GRAPH_NODE_TYPE_EMPTY || type == CU_GRAPH_NODE_TYPE_CONDITIONAL;
}

static CUgraphInstantiateResult judge(const Graph *graph, bool is_in_body)
{
    for (const Condition *condition = graph->conditions; condition; condition = condition->next)
        if (!condition->has_node)
            return CUDA_GRAPH_INSTANTIATE_CONDITIONAL_HANDLE_UNUSED;
    CUgraphInstantiateResult result = CUDA_GRAPH_INSTANTIATE_SUCCESS;
    for (size_t n = 0; !result && n < graph->nodes.count; n++) {
        const Action *action = &graph->nodes.nodes[n]->action;
        if (is_in_body && !may_be_in_body(action->type))
            return CUDA_GRAPH_INSTANTIATE_NODE_OPERATION_NOT_SUPPORTED;
        if (action->child)
            result = judge(action->child, is_in_body);
        for (unsigned i = 0; !result && i < action->body_count; i++)
            result = judge(action->bodies[i], true);
    }
    return result;
}

CUgraphInstantiateResult conditions_judge(const Graph *graph)
{
    return judge(graph, false);
}

/* ---- Running ---- */

CUresult conditions_reset(const Graph *graph, Stream *stream)
{
    CUresult status = CUDA_SUCCESS;
    for (size_t n = 0; !status && graph->has_conditional_nodes && n < graph->nodes.count; n++) {
        const Action *action = &graph->nodes.nodes[n]->action;
        const Condition *condition = action->body_count ? action->held : NULL;
        if (condition && condition->has_default)
            status =
                value_start(stream, &(Work){WORK_WRITE_VALUE,
                                            .value = {condition->value, condition->default_value,
                                                      sizeof(uint32_t), 0}});
        for (unsigned i = 0; !status && i < action->body_count; i++)
            status = conditions_reset(action->bodies[i], stream);
    }
    return status;
}

typedef struct Decision {
    Op op;
    const Node *node; /* its graph is retained */
    Stream *stream;   /* for the body; retained */
    bool has_run_body;
} Decision;

/* NULL if there is nothing more to run. */
static Graph *choose_body(const Decision *decision)
{
    const Action *action = &decision->node->action;
    const Condition *condition = action->held;
    uint32_t value = *value_of(condition);
    uint32_t index = condition->type == CU_GRAPH_COND_TYPE_SWITCH ? value : value == 0;
    bool is_over = decision->has_run_body && condition->type != CU_GRAPH_COND_TYPE_WHILE;
    return is_over || index >= action->body_count ? NULL : action->bodies[index];
}

static OpStep decide(Op *op, WorkerToken *token)
{
    (void)token;
    Decision *decision = (Decision *)op;
    Context *context = decision->node->action.context;
    if (!queue_is_idle(decision->stream->queue))
        return OP_POLLING;
    Graph *body = context->error ? NULL : choose_body(decision);
    if (!body)
        return OP_DRAINED;
    decision->has_run_body = true;
    bool was_late = driver_submits_late;
    driver_submits_late = true;
    CUresult status = plan_submit(body, decision->stream);
    driver_submits_late = was_late;
    if (status && context_fail(context, CUDA_ERROR_LAUNCH_FAILED))
        driver_say("the body of a conditional node could not start: %s", driver_error_name(status));
    return OP_POLLING;
}

static void finish(Op *op)
{
    Decision *decision = (Decision *)op;
    handle_close(decision->stream);
    handle_release(decision->stream);
    handle_release(decision->node->graph);
}

CUresult conditional_submit(const Node *node, Stream *stream)
{
    static const OpClass decision_class = {.step = decide, .finish = finish, .runs_kernel = true};
    Decision *decision = malloc(sizeof *decision);
    Stream *own = decision ? stream_create(node->action.context, QUEUE_INDEPENDENT, 0) : NULL;
    if (!own) {
        free(decision);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    handle_retain(own);
    handle_retain(node->graph);
    *decision = (Decision){{.class = &decision_class, .solo = true, .width = 1}, node, own, false};
    queue_push(stream->queue, &decision->op, false);
    return CUDA_SUCCESS;
}
