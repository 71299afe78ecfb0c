#include "driver/cpu/graph/capture.h"

#include <pthread.h>
#include <stdlib.h>

#include "driver/cpu/graph/graph.h"
#include "driver/cpu/memory/peers.h"
#include "driver/cpu/memory/pool.h"

/* A stream or an event that takes part, and the nodes that whatever follows it depends on. */
typedef struct Member {
    Stream *stream;
    Event *event;
    NodeList frontier;
    struct Member *next;
} Member;

struct Capture {
    uint64_t id;
    Graph *graph;
    bool owns_graph, invalidated;
    CUstreamCaptureMode mode;
    pthread_t thread;
    Stream *origin;
    Member *members;
    Capture *next;
};

/* Guards all captures, and the `capture` of each stream and event. */
static Lock lock;
static Capture *_Atomic captures;
/* What an event has once the capture that recorded it is over. */
static Capture ended;
static _Thread_local CUstreamCaptureMode thread_mode;

static Member *member_of(const Capture *capture, const void *object)
{
    Member *member = capture->members;
    while (member && member->stream != object && member->event != object)
        member = member->next;
    return member;
}

static Member *join(Capture *capture, Stream *stream, Event *event)
{
    void *object = stream ? (void *)stream : event;
    Member *member = member_of(capture, object);
    if (!member) {
        if (!(member = malloc(sizeof *member)))
            return NULL;
        *member = (Member){.stream = stream, .event = event, .next = capture->members};
        capture->members = member;
        handle_retain(object);
    }
    if (stream)
        stream->capture = capture;
    else
        event->capture = capture;
    return member;
}

/* Returns the graph if the capture made it. */
static Graph *finish(Capture *capture)
{
    if (captures == capture)
        captures = capture->next;
    for (Capture *other = captures; other; other = other->next)
        if (other->next == capture)
            other->next = capture->next;
    for (Member *member; (member = capture->members); free(member)) {
        capture->members = member->next;
        if (member->stream)
            member->stream->capture = NULL;
        else if (member->event->capture == capture)
            member->event->capture = &ended;
        handle_release(member->stream ? (void *)member->stream : member->event);
        node_list_free(&member->frontier);
    }
    capture->graph->is_capturing = false;
    Graph *graph = capture->owns_graph ? capture->graph : NULL;
    free(capture);
    return graph;
}

/* Also drops the captures that can never be ended, because their stream is gone. */
static void enter(void)
{
    lock_acquire(&lock);
    for (Capture *capture = captures, *next; capture; capture = next) {
        next = capture->next;
        Graph *graph = capture->origin->handle.type ? NULL : finish(capture);
        if (graph)
            handle_close(graph);
    }
}

static CUresult leave_with(CUresult status)
{
    lock_release(&lock);
    return status;
}

static CUresult spoil(Capture *capture, CUresult status)
{
    capture->invalidated |= status != CUDA_SUCCESS;
    return status;
}

static bool has_stream(const Capture *capture, const Context *context, bool only_blocking)
{
    for (const Member *member = capture->members; member; member = member->next)
        if (member->stream && member->stream->handle.context == context &&
            !(only_blocking && (member->stream->flags & CU_STREAM_NON_BLOCKING)))
            return true;
    return false;
}

/* The legacy stream would wait for any blocking stream, captured ones too. */
static CUresult check_legacy(const Stream *stream, bool invalidates)
{
    CUresult status = CUDA_SUCCESS;
    const Context *context = stream->handle.context;
    for (Capture *capture = captures; capture && stream == context->legacy;
         capture = capture->next) {
        if (has_stream(capture, context, true)) {
            status = CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
            capture->invalidated |= invalidates;
        }
    }
    return status;
}

static bool merge(NodeList *into, Node *const *nodes, const CUgraphEdgeData *edges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (node_list_find(into, nodes[i]) == into->count &&
            !node_list_add(into, nodes[i], edges ? &edges[i] : NULL))
            return false;
    return true;
}

static CUresult merge_frontier(Member *into, const NodeList *nodes)
{
    return into && merge(&into->frontier, nodes->nodes, nodes->edges, nodes->count)
               ? CUDA_SUCCESS
               : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult record(Stream *stream, Event *event)
{
    Member *member = join(stream->capture, NULL, event);
    if (member)
        member->frontier.count = 0;
    return merge_frontier(member, &member_of(stream->capture, stream)->frontier);
}

static CUresult wait_for(Stream *stream, Event *event)
{
    Capture *ours = stream->capture, *theirs = event->capture;
    if (theirs == &ended)
        return CUDA_ERROR_INVALID_VALUE;
    if (!theirs)
        return event->records ? CUDA_ERROR_STREAM_CAPTURE_ISOLATION : CUDA_SUCCESS;
    if (theirs->invalidated)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (ours && ours != theirs)
        return spoil(theirs, CUDA_ERROR_STREAM_CAPTURE_MERGE);
    if (stream == stream->handle.context->legacy)
        return spoil(theirs, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    return merge_frontier(join(theirs, stream, NULL), &member_of(theirs, event)->frontier);
}

static CUresult describe(Action *action, Context *context, const Work *work, const Graph *graph,
                         const NodeList *after)
{
    if (work->kind == WORK_FREE)
        return action_of_free(action, context, work->free);
    if (work->kind != WORK_ALLOCATE)
        return action_of_work(action, context, work);
    CUmemAccessDesc grants[DEVICE_MAX_COUNT];
    CUDA_MEM_ALLOC_NODE_PARAMS params = {.poolProps = pool_properties(work->allocate.pool),
                                         .accessDescs = grants,
                                         .accessDescCount =
                                             peers_list_grants(work->allocate.pool, grants),
                                         .bytesize = work->allocate.bytes};
    CUresult status = action_of_allocation(action, context, &params, graph, after);
    *work->allocate.address = params.dptr;
    return status;
}

static void make_edges_programmatic(NodeList *frontier)
{
    for (size_t i = 0; i < frontier->count; i++)
        if (frontier->nodes[i]->action.type == CU_GRAPH_NODE_TYPE_KERNEL)
            frontier->edges[i] =
                (CUgraphEdgeData){.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                  .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
}

static CUresult add_node(Stream *stream, const Work *work)
{
    Capture *capture = stream->capture;
    NodeList *frontier = &member_of(capture, stream)->frontier;
    Context *context = stream->handle.context;
    Action action;
    Node *node;
    if (work->kind == WORK_KERNEL && work->kernel.may_start_early)
        make_edges_programmatic(frontier);
    /* A GPU does not look at a captured fill until it runs. */
    CUresult status = (work->kind == WORK_FILL ? CUDA_SUCCESS : work_check(context, work))
                          ?: describe(&action, context, work, capture->graph, frontier)
                          ?: graph_add(capture->graph, &action, frontier->nodes, frontier->edges,
                                       frontier->count, &node);
    if (status)
        return status;
    frontier->count = 0;
    if (!node_list_add(frontier, node, NULL))
        return CUDA_ERROR_OUT_OF_MEMORY;
    action_take_over(&node->action, work);
    return CUDA_SUCCESS;
}

static CUresult take(Stream *stream, const Work *work, Event *event)
{
    if (stream->capture->invalidated)
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    if (!event || work->event.flags) /* the one flag says that it is external */
        return add_node(stream, work);
    return work->kind == WORK_RECORD ? record(stream, event) : wait_for(stream, event);
}

bool capture_takes(Stream *stream, const Work *work, CUresult *status)
{
    bool has_event = work->kind == WORK_RECORD || work->kind == WORK_WAIT;
    Event *event = has_event ? work->event.event : NULL;
    if (has_event && event_check(event))
        return false;
    if (!captures && !(event && event->capture))
        return false;
    enter();
    bool taken = true;
    if (stream->capture)
        *status = spoil(stream->capture, take(stream, work, event));
    else if (work->kind == WORK_WAIT && event->capture)
        *status = wait_for(stream, event);
    else
        taken = (*status = check_legacy(stream, true)) != CUDA_SUCCESS;
    if (!taken && work->kind == WORK_RECORD)
        event->capture = NULL;
    lock_release(&lock);
    return taken;
}

/* ---- Refusals ---- */

CUresult capture_refuse_stream(Stream *stream)
{
    if (!captures)
        return CUDA_SUCCESS;
    enter();
    return leave_with(stream->capture
                          ? spoil(stream->capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
                          : check_legacy(stream, true));
}

CUresult capture_refuse_event(const Event *event)
{
    if (event_check(event) || !event->capture)
        return CUDA_SUCCESS;
    enter();
    if (event->capture == &ended)
        return leave_with(CUDA_ERROR_INVALID_VALUE);
    return leave_with(event->capture ? spoil(event->capture, CUDA_ERROR_CAPTURED_EVENT)
                                     : CUDA_SUCCESS);
}

CUresult capture_refuse_context(const Context *context)
{
    if (!captures)
        return CUDA_SUCCESS;
    enter();
    CUresult status = CUDA_SUCCESS;
    for (Capture *capture = captures; capture; capture = capture->next)
        if (has_stream(capture, context, false))
            status = spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return leave_with(status);
}

static bool began_here(const Capture *capture)
{
    return pthread_equal(capture->thread, pthread_self());
}

CUresult capture_refuse_unsafe(void)
{
    if (!captures || thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED)
        return CUDA_SUCCESS;
    enter();
    CUresult status = CUDA_SUCCESS;
    for (Capture *capture = captures; capture; capture = capture->next)
        if (began_here(capture) ? capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED
                                : capture->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
                                      thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL)
            status = spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return leave_with(status);
}

/* ---- Entries ---- */

static CUresult begin(CUstream handle, Capture settings, const NodeList *after)
{
    static uint64_t last_id;
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    if (status || settings.mode > CU_STREAM_CAPTURE_MODE_RELAXED)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    if (stream == stream->handle.context->legacy)
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    enter();
    if (stream->capture || settings.graph->is_capturing)
        return leave_with(CUDA_ERROR_ILLEGAL_STATE);
    Capture *capture = malloc(sizeof *capture);
    if (!capture)
        return leave_with(CUDA_ERROR_OUT_OF_MEMORY);
    *capture = settings;
    capture->id = ++last_id;
    capture->thread = pthread_self();
    capture->origin = stream;
    capture->graph->is_capturing = true;
    capture->next = captures;
    captures = capture;
    if ((status = merge_frontier(join(capture, stream, NULL), after)))
        finish(capture);
    return leave_with(status);
}

CUresult cpu_cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode mode)
{
    Graph *graph = graph_new();
    if (!graph)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUresult status =
        begin(handle, (Capture){.graph = graph, .owns_graph = true, .mode = mode}, &(NodeList){0});
    if (status)
        handle_close(graph);
    return status;
}

CUresult cpu_cuStreamBeginCaptureToGraph(CUstream handle, CUgraph graph, const CUgraphNode *after,
                                         const CUgraphEdgeData *edges, size_t count,
                                         CUstreamCaptureMode mode)
{
    const NodeList nodes = {(Node **)after, (CUgraphEdgeData *)edges, count, count};
    return graph_check_nodes(graph, after, count)
               ?: begin(handle, (Capture){.graph = graph, .mode = mode}, &nodes);
}

static CUresult check_joined(const Capture *capture)
{
    bool *joined = calloc(capture->graph->nodes.count + 1, sizeof *joined);
    const NodeList *last = &member_of(capture, capture->origin)->frontier;
    CUresult status = joined && graph_mark_ancestors(capture->graph, last, joined)
                          ? CUDA_SUCCESS
                          : CUDA_ERROR_OUT_OF_MEMORY;
    for (const Member *member = capture->members; !status && member; member = member->next)
        for (size_t i = 0; member->stream && i < member->frontier.count; i++)
            if (!joined[member->frontier.nodes[i]->index])
                status = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    free(joined);
    return status;
}

CUresult cpu_cuStreamEndCapture(CUstream handle, CUgraph *result)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    if (status)
        return status;
    if (result)
        *result = NULL;
    enter();
    Capture *capture = stream->capture;
    if (!capture)
        return leave_with(CUDA_ERROR_ILLEGAL_STATE);
    if (stream != capture->origin)
        return leave_with(spoil(capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED));
    if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED && !began_here(capture))
        status = CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    else
        status =
            capture->invalidated ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : check_joined(capture);
    if (result && !status)
        *result = capture->graph;
    Graph *made = finish(capture);
    lock_release(&lock);
    if (made && (status || !result))
        handle_close(made);
    return status;
}

CUresult cpu_cuStreamGetCaptureInfo(CUstream handle, CUstreamCaptureStatus *state, cuuint64_t *id,
                                    CUgraph *graph, const CUgraphNode **after,
                                    const CUgraphEdgeData **edges, size_t *count)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    if (status || !state)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    *state = CU_STREAM_CAPTURE_STATUS_NONE;
    if (!captures)
        return CUDA_SUCCESS;
    enter();
    const Capture *capture = stream->capture;
    if (!capture)
        return leave_with(check_legacy(stream, false));
    const NodeList *frontier = &member_of(capture, stream)->frontier;
    *state = capture->invalidated ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                  : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (id)
        *id = capture->id;
    if (graph)
        *graph = capture->graph;
    if (after)
        *after = frontier->nodes;
    if (edges)
        *edges = frontier->edges;
    if (count)
        *count = frontier->count;
    return leave_with(CUDA_SUCCESS);
}

CUresult cpu_cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus *state)
{
    return cpu_cuStreamGetCaptureInfo(handle, state, NULL, NULL, NULL, NULL, NULL);
}

CUresult cpu_cuStreamUpdateCaptureDependencies(CUstream handle, CUgraphNode *after,
                                               const CUgraphEdgeData *edges, size_t count,
                                               unsigned flags)
{
    Stream *stream;
    CUresult status = stream_enter(handle, &stream);
    if (status || flags > CU_STREAM_SET_CAPTURE_DEPENDENCIES)
        return status ?: CUDA_ERROR_INVALID_VALUE;
    enter();
    const Capture *capture = stream->capture;
    if (!capture || (status = graph_check_nodes(capture->graph, after, count)))
        return leave_with(status ?: CUDA_ERROR_ILLEGAL_STATE);
    /* `after` may be the frontier itself, as cuStreamGetCaptureInfo gave it. */
    NodeList *frontier = &member_of(capture, stream)->frontier, updated = {0};
    size_t kept = flags == CU_STREAM_SET_CAPTURE_DEPENDENCIES ? 0 : frontier->count;
    bool merged = merge(&updated, frontier->nodes, frontier->edges, kept) &&
                  merge(&updated, after, edges, count);
    node_list_free(merged ? frontier : &updated);
    if (merged)
        *frontier = updated;
    return leave_with(merged ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
}

CUresult cpu_cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    if (!mode || *mode > CU_STREAM_CAPTURE_MODE_RELAXED)
        return CUDA_ERROR_INVALID_VALUE;
    CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}
