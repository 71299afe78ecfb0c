#include "driver/cpu/graph/plan.h"

#include <stdlib.h>

#include "driver/cpu/graph/conditional.h"
#include "driver/cpu/sched/work.h"
#include "driver/report.h"

enum {
    BRANCH_LANES = 16, /* beyond these, branches share lanes, and only a new context gets one */
    MAX_LANES = 32,
};

typedef struct Step {
    uint32_t lane;
    uint32_t position; /* in the lane, from 1 */
    Event *done;       /* if another lane waits for it */
} Step;

/* The first lane's stream is not used when the launch's own can stand in. */
typedef struct Lane {
    Context *context;
    Stream *stream;
    uint32_t length;
} Lane;

struct Plan {
    Node **order;
    Step *steps; /* by the node's index */
    size_t step_count;
    Lane lanes[MAX_LANES];
    uint32_t lane_count;
    Event *link; /* for forks at the start and joins at the end */
};

/* How far along each lane a node's ancestors reach. */
typedef struct Reach {
    uint32_t position[MAX_LANES];
} Reach;

Event *link_new(Context *context)
{
    Event *link = event_create(context, CU_EVENT_DISABLE_TIMING);
    if (link)
        handle_retain(link); /* the context's end closes it too */
    return link;
}

static void close_private(void *object)
{
    if (object) {
        handle_close(object);
        handle_release(object);
    }
}

void link_free(Event *link)
{
    close_private(link);
}

CUresult link_record(Event *link, Stream *stream)
{
    return record_start(stream, &(Work){.kind = WORK_RECORD, .event.event = link});
}

CUresult link_wait(Event *link, Stream *stream)
{
    return wait_start(stream, &(Work){.kind = WORK_WAIT, .event.event = link});
}

/* A lane whose every node is an ancestor costs no concurrency. */
static uint32_t choose_lane(Plan *plan, const Node *node, const Reach *reach)
{
    uint32_t shortest = MAX_LANES;
    for (uint32_t i = 0; i < plan->lane_count; i++) {
        const Lane *lane = &plan->lanes[i];
        if (lane->context != node->action.context)
            continue;
        if (reach->position[i] == lane->length)
            return i;
        if (shortest == MAX_LANES || lane->length < plan->lanes[shortest].length)
            shortest = i;
    }
    if (plan->lane_count >= (shortest == MAX_LANES ? MAX_LANES : BRANCH_LANES))
        return shortest;
    plan->lanes[plan->lane_count].context = node->action.context;
    return plan->lane_count++;
}

static CUresult plan_graphs_within(const Action *action)
{
    CUresult status = action->child ? plan_make(action->child, action->context) : CUDA_SUCCESS;
    for (unsigned i = 0; !status && i < action->body_count; i++)
        status = plan_make(action->bodies[i], action->context);
    return status;
}

static CUresult place(Plan *plan, Node *node, Reach *reaches)
{
    Reach *reach = &reaches[node->index];
    const NodeList *before = &node->before;
    for (size_t e = 0; e < before->count; e++)
        for (uint32_t i = 0; i < plan->lane_count; i++)
            reach->position[i] =
                max_u32(reach->position[i], reaches[before->nodes[e]->index].position[i]);
    uint32_t lane = choose_lane(plan, node, reach);
    if (lane == MAX_LANES)
        return driver_unsupported("a graph that spans more than 16 contexts");
    reach->position[lane] = ++plan->lanes[lane].length;
    plan->steps[node->index] = (Step){.lane = lane, .position = reach->position[lane]};

    for (size_t e = 0; e < before->count; e++) {
        Step *earlier = &plan->steps[before->nodes[e]->index];
        if (earlier->lane != lane && !earlier->done &&
            !(earlier->done = link_new(plan->lanes[earlier->lane].context)))
            return CUDA_ERROR_OUT_OF_MEMORY;
    }
    return plan_graphs_within(&node->action);
}

CUresult plan_make(Graph *graph, Context *context)
{
    size_t count = graph->nodes.count;
    Plan *plan = graph->plan = calloc(1, sizeof *plan);
    if (!plan || !(plan->steps = calloc(count + 1, sizeof *plan->steps)) ||
        !(plan->link = link_new(context)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    plan->step_count = count;
    plan->lanes[plan->lane_count++].context = context;

    Reach *reaches = calloc(count + 1, sizeof *reaches);
    CUresult status = reaches ? graph_sort(graph, &plan->order) : CUDA_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; !status && i < count; i++)
        status =
            context_check(plan->order[i]->action.context) ?: place(plan, plan->order[i], reaches);
    free(reaches);
    return status;
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    for (size_t i = 0; i < plan->step_count; i++)
        link_free(plan->steps[i].done);
    for (uint32_t i = 0; i < plan->lane_count; i++)
        close_private(plan->lanes[i].stream);
    link_free(plan->link);
    free(plan->steps);
    free((void *)plan->order);
    free(plan);
}

Node *plan_node(const Graph *graph, size_t place)
{
    return graph->plan->order[place];
}

static CUresult open_lane(Lane *lane, Stream **stream)
{
    CUresult status = context_check(lane->context);
    if (!status && !lane->stream &&
        (lane->stream = stream_create(lane->context, QUEUE_INDEPENDENT, 0)))
        handle_retain(lane->stream);
    *stream = lane->stream;
    if (status || !lane->stream)
        return status ?: CUDA_ERROR_OUT_OF_MEMORY;
    return lane->stream->handle.type ? CUDA_SUCCESS : CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

static CUresult run_node(const Node *node, Stream *stream)
{
    const Action *action = &node->action;
    if (node->disabled || action->type == CU_GRAPH_NODE_TYPE_EMPTY)
        return CUDA_SUCCESS;
    if (action->child)
        return plan_submit(action->child, stream);
    switch (action->type) {
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return graph_memory_begin(action->held, stream);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return graph_memory_end(action->held, stream);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL: return conditional_submit(node, stream);
    default: return action_submit(action, stream);
    }
}

static CUresult run_step(const Plan *plan, const Node *node, Stream *const *streams)
{
    const Step *step = &plan->steps[node->index];
    Stream *stream = streams[step->lane];
    CUresult status = CUDA_SUCCESS;
    for (size_t e = 0; !status && e < node->before.count; e++) {
        const Step *earlier = &plan->steps[node->before.nodes[e]->index];
        if (earlier->lane != step->lane)
            status = link_wait(earlier->done, stream);
    }
    status = status ?: run_node(node, stream);
    return status || !step->done ? status : link_record(step->done, stream);
}

CUresult plan_submit(Graph *graph, Stream *stream)
{
    Plan *plan = graph->plan;
    Stream *streams[MAX_LANES] = {stream};
    uint32_t first_own = plan->lanes[0].context == stream->handle.context;
    uint32_t opened = first_own;
    CUresult status = first_own < plan->lane_count ? link_record(plan->link, stream) : CUDA_SUCCESS;
    while (!status && opened < plan->lane_count &&
           !(status = open_lane(&plan->lanes[opened], &streams[opened])))
        status = link_wait(plan->link, streams[opened++]);

    for (size_t i = 0; !status && i < plan->step_count; i++)
        status = run_step(plan, plan->order[i], streams);

    /* Even a launch that failed part way must not leave work that the stream does not wait for. */
    for (uint32_t i = first_own; i < opened; i++) {
        CUresult joined = link_record(plan->link, streams[i]) ?: link_wait(plan->link, stream);
        status = status ?: joined;
    }
    if (graph->holdings)
        retain_until_done(stream->queue, graph, true);
    return status;
}
