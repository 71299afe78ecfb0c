#include <stdlib.h>
#include <string.h>

#include "driver/cpu/graph/conditional.h"
#include "driver/cpu/graph/graph.h"
#include "driver/cpu/graph/word_batch.h"
#include "driver/cpu/module/module.h"

/* A library call that nodes and their launches share. */
typedef struct SharedCall {
    Handle handle;
    HeddleLibraryCall call; /* its arguments and accesses are one block from malloc */
} SharedCall;

static void dispose_call(void *object)
{
    const HeddleLibraryCall *call = &((SharedCall *)object)->call;
    if (call->release)
        call->release((void *)call->args);
    free((void *)call->args);
}

static HandleType call_type = {.size = sizeof(SharedCall), .dispose = dispose_call};

static CUresult save_library_call(Action *action, const HeddleLibraryCall *call)
{
    size_t args_size = align_up(call->args_size + 1, 16);
    size_t accesses_size = call->access_count * sizeof(HeddleAccess);
    char *copy = malloc(args_size + accesses_size);
    SharedCall *shared = copy ? handle_new(&call_type, NULL) : NULL;
    if (!shared) {
        free(copy);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    shared->call = *call;
    shared->call.release = NULL;
    shared->call.args = memcpy(copy, call->args, call->args_size);
    if (accesses_size)
        shared->call.accesses = memcpy(copy + args_size, call->accesses, accesses_size);
    action->held = shared;
    action->work.library = &shared->call;
    return CUDA_SUCCESS;
}

void action_take_over(Action *action, const Work *work)
{
    if (work->kind == WORK_LIBRARY)
        ((SharedCall *)action->held)->call.release = work->library->release;
}

static CUresult run_shared(void *args, ptrdiff_t to_host)
{
    const HeddleLibraryCall *call = &(*(SharedCall **)args)->call;
    return call->run((void *)call->args, to_host);
}

static void release_shared(void *args)
{
    handle_release(*(SharedCall **)args);
}

CUresult action_submit(const Action *action, Stream *stream)
{
    if (action->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
        return word_batch_submit(&((WordBatch *)action->held)->params, stream);
    if (action->work.kind != WORK_LIBRARY)
        return stream_submit(stream, &action->work);
    HeddleLibraryCall call = *action->work.library;
    call.run = run_shared;
    call.release = release_shared;
    call.args = (const void *)&action->held;
    call.args_size = sizeof action->held;
    handle_retain(action->held);
    CUresult status = stream_submit(stream, &(Work){.kind = WORK_LIBRARY, .library = &call});
    if (status)
        handle_release(action->held);
    return status;
}

/* What `extra` gives for a key, or NULL. */
static void *extra_value(void **extra, const void *key)
{
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2)
        if (extra[0] == key)
            return extra[1];
    return NULL;
}

/* Whichever way the arguments came, the node has them as an array of pointers. */
static CUresult save_kernel(Action *action)
{
    CUDA_KERNEL_NODE_PARAMS *params = &action->work.kernel.params;
    Function *function;
    CUresult status = function_find(params->func ?: (CUfunction)params->kern, &function);
    if (status)
        return status;
    const CubinKernel *kernel = function->kernel;
    size_t pointers_size = align_up(kernel->param_count * sizeof(void *) + 1, 16);
    char *storage = calloc(1, pointers_size + kernel->param_bytes);
    if (!storage)
        return CUDA_ERROR_OUT_OF_MEMORY;
    void **pointers = (void **)storage;
    char *bytes = storage + pointers_size;
    const void *buffer = extra_value(params->extra, CU_LAUNCH_PARAM_BUFFER_POINTER);
    const size_t *size = extra_value(params->extra, CU_LAUNCH_PARAM_BUFFER_SIZE);
    if (buffer && size)
        memcpy(bytes, buffer, min_u64(*size, kernel->param_bytes));
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        pointers[i] = bytes + kernel->params[i].offset;
        if (params->kernelParams)
            memcpy(pointers[i], params->kernelParams[i], kernel->params[i].size);
    }
    params->func = function;
    params->kernelParams = pointers;
    params->extra = NULL;
    action->storage = storage;
    action->context = function->module->handle.context;
    handle_retain(action->held = function->module);
    return CUDA_SUCCESS;
}

CUresult action_of_work(Action *action, Context *context, const Work *work)
{
    static const CUgraphNodeType types[] = {
        [WORK_KERNEL] = CU_GRAPH_NODE_TYPE_KERNEL,
        [WORK_COPY] = CU_GRAPH_NODE_TYPE_MEMCPY,
        [WORK_FILL] = CU_GRAPH_NODE_TYPE_MEMSET,
        [WORK_HOST] = CU_GRAPH_NODE_TYPE_HOST,
        [WORK_RECORD] = CU_GRAPH_NODE_TYPE_EVENT_RECORD,
        [WORK_WAIT] = CU_GRAPH_NODE_TYPE_WAIT_EVENT,
        [WORK_LIBRARY] = CU_GRAPH_NODE_TYPE_KERNEL,
        [WORK_WRITE_VALUE] = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
        [WORK_WAIT_VALUE] = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
    };
    *action = (Action){.type = types[work->kind], .context = context, .work = *work};
    action->work.will_wait = false;
    if (work->kind == WORK_KERNEL)
        return save_kernel(action);
    if (work->kind == WORK_LIBRARY)
        return save_library_call(action, work->library);
    if (action->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
        return word_batch_of_work(context, work, (WordBatch **)&action->held);
    if (work->kind == WORK_COPY)
        action->work.copy.staged = false;
    if (work->kind == WORK_RECORD || work->kind == WORK_WAIT) {
        action->work.event.flags = 0;
        action->context = work->event.event->handle.context;
        handle_retain(action->held = work->event.event);
    }
    return CUDA_SUCCESS;
}

CUresult action_of_batch(Action *action, Context *context,
                         const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    *action = (Action){.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, .context = context};
    return word_batch_create(context, params, (WordBatch **)&action->held);
}

/* Searches the nearest ancestors, breadth first. What it misses still gives up its pages. */
static GraphMemory *find_freed(const NodeList *after, const CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    enum { MOST_SEARCHED = 512 };
    static _Atomic uint64_t searches;
    uint64_t search = ++searches;
    Node *found[MOST_SEARCHED];
    size_t count = 0;
    for (size_t next = 0;; after = &found[next++]->before) {
        for (size_t i = 0; i < after->count && count < MOST_SEARCHED; i++) {
            Node *node = after->nodes[i];
            if (node->last_search == search)
                continue;
            node->last_search = search;
            found[count++] = node;
            bool frees = node->action.type == CU_GRAPH_NODE_TYPE_MEM_FREE;
            if (frees && graph_memory_can_pass_on(node->action.held, node->graph, params))
                return node->action.held;
        }
        if (next == count)
            return NULL;
    }
}

CUresult action_of_allocation(Action *action, Context *context, CUDA_MEM_ALLOC_NODE_PARAMS *params,
                              const Graph *graph, const NodeList *after)
{
    GraphMemory *memory = NULL;
    CUresult status = graph_memory_create(params, find_freed(after, params), &memory);
    if (memory)
        memory->graph = graph;
    *action = (Action){.type = CU_GRAPH_NODE_TYPE_MEM_ALLOC, .context = context, .held = memory};
    return status;
}

CUresult action_of_free(Action *action, Context *context, CUdeviceptr address)
{
    *action = (Action){.type = CU_GRAPH_NODE_TYPE_MEM_FREE,
                       .context = context,
                       .held = graph_memory_claim_free(address)};
    return action->held ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult action_copy(Action *copy, const Action *action)
{
    *copy = *action;
    copy->storage = copy->held = copy->child = NULL;
    copy->bodies = NULL;
    copy->body_count = 0;
    if (action->storage)
        return save_kernel(copy);
    if (action->held)
        handle_retain(copy->held = action->held);
    if (action->bodies)
        return conditional_copy_bodies(copy, action);
    CUresult status = action->child ? graph_clone(action->child, &copy->child) : CUDA_SUCCESS;
    if (copy->child)
        copy->child->is_child = true;
    return status;
}

void action_replace(Action *action, Action *with)
{
    with->priority = action->priority;
    with->access_policy = action->access_policy;
    if (with->storage && action->storage) {
        with->work.kernel.cooperative = action->work.kernel.cooperative;
        memcpy(with->work.kernel.cluster, action->work.kernel.cluster,
               sizeof with->work.kernel.cluster);
    }
    action_free(action);
    *action = *with;
}

void action_free(Action *action)
{
    free(action->storage);
    if (action->held)
        handle_release(action->held);
    if (action->child)
        handle_close(action->child);
    for (unsigned i = 0; i < action->body_count; i++)
        handle_close(action->bodies[i]);
    free((void *)action->bodies);
    *action = (Action){0};
}
