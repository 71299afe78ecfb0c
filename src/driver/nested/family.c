/* Running one family: its grids one at a time, depth first, and each grid's tail launches after its
 * other children. That order satisfies every stream and event that device code can make. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/sync.h"
#include "driver/nested/nested.h"
#include "driver/report.h"

typedef struct __heddle_request Request;
typedef struct __heddle_transfer Transfer;

/* Fewer than fill a GPU's queue, so that a launch never has to wait for room. */
enum { MOST_UNAWAITED = 128 };

/* A request taken out of the queue. */
typedef struct Task {
    struct Task *next;
    Request *original;
    Request request;
    char payload[];
} Task;

typedef struct TaskList {
    Task *first, *last;
} TaskList;

/* A grid that is running. Those outside it are all in cudaDeviceSynchronize. */
typedef struct Grid {
    struct Grid *outer;
    unsigned depth;
    CUstream stream; /* NULL for the first parent, which the program launched */
    bool identified; /* by its first request */
    uint64_t id;
    TaskList children, tails, waits;
} Grid;

typedef struct Family {
    NestedModule *module;
    size_t taken; /* bytes of requests */
    Grid *innermost;
    bool has_reported; /* a launch that was refused */
} Family;

/* ---- Taking requests ---- */

static void append(TaskList *list, TaskList more)
{
    if (!more.first)
        return;
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

static Task *pop(TaskList *list)
{
    Task *task = list->first;
    if (task)
        list->first = task->next;
    return task;
}

static void discard(TaskList *list)
{
    while (list->first)
        free(pop(list));
}

/* An outer grid is known by the request with which it began to wait. */
static Grid *requester(const Family *family, uint64_t id)
{
    for (Grid *grid = family->innermost->outer; grid; grid = grid->outer)
        if (grid->identified && grid->id == id)
            return grid;
    family->innermost->identified = true;
    family->innermost->id = id;
    return family->innermost;
}

static CUresult take(Family *family, Request *request)
{
    size_t payload = request->__bytes - sizeof *request;
    Task *task = aligned_alloc(_Alignof(Task), sizeof *task + payload);
    if (!task)
        return CUDA_ERROR_OUT_OF_MEMORY;
    task->next = NULL;
    task->original = request;
    task->request = *request;
    memcpy(task->payload, request + 1, payload);
    Grid *grid = requester(family, request->__grid_id);
    append(request->__kind == __HEDDLE_REQUEST_WAIT ? &grid->waits
           : request->__is_tail                     ? &grid->tails
                                                    : &grid->children,
           (TaskList){task, task});
    return CUDA_SUCCESS;
}

static size_t used_bytes(const SharedQueue *queue)
{
    return min_u64(__atomic_load_n(&queue->__used, __ATOMIC_ACQUIRE), queue->__capacity);
}

/* Kernels can write anything in the queue. */
static bool is_sound(const Request *request, size_t room)
{
    size_t bytes = request->__bytes;
    return bytes >= sizeof *request && bytes <= room && bytes % sizeof *request == 0 &&
           request->__payload_bytes <= bytes - sizeof *request;
}

/* Takes requests in order; while any grid runs, only as far as the first unfinished one. */
static CUresult take_requests(Family *family, bool all_finished)
{
    SharedQueue *queue = family->module->queue;
    size_t end = used_bytes(queue);
    while (family->taken < end) {
        Request *request = (Request *)((char *)(queue + 1) + family->taken);
        unsigned kind = __atomic_load_n(&request->__kind, __ATOMIC_ACQUIRE);
        bool is_finished = kind != __HEDDLE_REQUEST_UNFINISHED;
        if ((!is_finished && !all_finished) || !is_sound(request, end - family->taken))
            break;
        if (is_finished && kind < __HEDDLE_REQUEST_SETTLED)
            TRY(take(family, request));
        family->taken += request->__bytes;
    }
    return CUDA_SUCCESS;
}

/* ---- Starting one ---- */

static int compare_name_address(const void *address, const void *kernel)
{
    uint64_t left = *(const unsigned long long *)address;
    uint64_t right = ((const NestedKernel *)kernel)->name_address;
    return (left > right) - (left < right);
}

/* NULL for a copy or a fill, and for an address that is no kernel's. */
static const NestedKernel *kernel_of(const NestedModule *module, const Request *request)
{
    if (request->__kind != __HEDDLE_REQUEST_LAUNCH || !request->__kernel)
        return NULL;
    return bsearch(&request->__kernel, module->kernels, module->kernel_count,
                   sizeof *module->kernels, compare_name_address);
}

static CUresult start_child(Family *family, Task *task, CUstream stream)
{
    const Request *request = &task->request;
    const NestedKernel *kernel = kernel_of(family->module, request);
    if (!kernel)
        return CUDA_ERROR_INVALID_HANDLE;
    const unsigned *grid = request->__grid, *block = request->__block;
    size_t size = request->__payload_bytes;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, task->payload, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &size, CU_LAUNCH_PARAM_END};
    CUresult status = nested_inner.cuLaunchKernel(
        kernel->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
        request->__shared_bytes, stream, NULL, size ? extra : NULL);
    if (status != CUDA_ERROR_INVALID_VALUE && status != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        return status;
    /* Code built by Heddle 0.1.0 does not check a child's own limits. A GPU tells only the parent.
     */
    if (!family->has_reported)
        driver_say("a launch that a kernel asked for, <<<(%u,%u,%u), (%u,%u,%u), %u>>>, failed: %s",
                   grid[0], grid[1], grid[2], block[0], block[1], block[2], request->__shared_bytes,
                   driver_error_name(status));
    family->has_reported = true;
    return CUDA_SUCCESS;
}

static CUresult start_transfer(const Task *task, CUstream stream)
{
    const Transfer *t = (const Transfer *)task->payload;
    if (task->request.__payload_bytes != sizeof *t)
        return CUDA_ERROR_INVALID_VALUE;
    for (uint64_t row = 0; row < t->__height && t->__width > 0; row++) {
        CUdeviceptr to = t->__to + row * t->__to_pitch, from = t->__from + row * t->__from_pitch;
        TRY(task->request.__kind == __HEDDLE_REQUEST_COPY
                ? nested_inner.cuMemcpyAsync(to, from, t->__width, stream)
                : nested_inner.cuMemsetD8Async(to, (unsigned char)t->__from, t->__width, stream));
    }
    return CUDA_SUCCESS;
}

/* For the watchdog, which only a gate on a GPU needs. */
static CUresult mark_progress(NestedModule *module, CUstream stream)
{
    if (nested_inner.kind != DRIVER_NVIDIA || !module->parent_has_ended)
        return CUDA_SUCCESS;
    return nested_inner.cuStreamWriteValue32(stream,
                                             module->signals_address + offsetof(Signals, progress),
                                             ++module->progress_wanted, 0);
}

static CUresult start(Family *family, Task *task, CUstream stream)
{
    NestedModule *module = family->module;
    bool is_launch = task->request.__kind == __HEDDLE_REQUEST_LAUNCH;
    module->is_submitting = true;
    CUresult status = mark_progress(module, stream)
                          ?: (is_launch ? start_child(family, task, stream) : start_transfer(task, stream))
                          ?: mark_progress(module, stream);
    module->is_submitting = false;
    if (status && !nested_is_sticky(status, stream))
        driver_say("a %s that a kernel asked for failed: %s", is_launch ? "launch" : "copy or fill",
                   driver_error_name(status));
    return status;
}

/* ---- Waiting for a grid ---- */

static CUresult run_tasks(Family *family, TaskList tasks, unsigned depth);

/* Runs a waiting grid's children so far, and lets its threads go on, even after a failure. */
static CUresult end_waits(Family *family, Grid *grid)
{
    TaskList waits = grid->waits, children = grid->children;
    grid->waits = grid->children = (TaskList){0};
    CUresult status = run_tasks(family, children, grid->depth + 1);
    for (Task *wait; (wait = pop(&waits)); free(wait))
        __atomic_store_n(&wait->original->__kind, __HEDDLE_REQUEST_SETTLED, __ATOMIC_RELEASE);
    return status;
}

static bool is_running(const NestedModule *module, const Grid *grid)
{
    if (grid->stream)
        return nested_inner.cuStreamQuery(grid->stream) == CUDA_ERROR_NOT_READY;
    bool has_faulted = nested_inner.cuStreamQuery(module->streams[0]) != CUDA_SUCCESS;
    return !module->parent_has_ended && !has_faulted;
}

/* Else the blocks that wait would take the cores from the children that they wait for. */
static void hold(const NestedModule *module, const Grid *grid, bool is_held)
{
    CUstream stream = grid->stream ?: module->parent_stream;
    if (stream)
        nested_inner.hold_stream(stream, is_held);
}

static CUresult serve_waits(Family *family, Grid *grid)
{
    enum { EAGER_POLLS = 200, NAP_NS = 50000 };
    CUresult status = CUDA_SUCCESS;
    for (unsigned polls = 0; is_running(family->module, grid); polls++) {
        CUresult step = take_requests(family, false);
        if (grid->waits.first) {
            hold(family->module, grid, true);
            step = end_waits(family, grid) ?: step;
            hold(family->module, grid, false);
            polls = 0;
        } else if (polls < EAGER_POLLS) {
            sched_yield();
        } else {
            sleep_ns(NAP_NS);
        }
        status = status ?: step;
    }
    return status;
}

/* An outer grid's unfinished request may stand before those of the grid that has ended. */
static CUresult take_all_requests(Family *family, const Grid *ended)
{
    const SharedQueue *queue = family->module->queue;
    size_t end = used_bytes(queue);
    for (;;) {
        TRY(take_requests(family, !ended->outer));
        if (!ended->outer || family->taken >= end || queue->__used > queue->__capacity)
            return CUDA_SUCCESS;
        TRY(nested_inner.cuStreamQuery(ended->stream));
    }
}

/* Waits for a parent that has started, and gives what it asked for, in the order to run it. */
static CUresult finish_parent(Family *family, CUstream stream, unsigned depth, TaskList *asked)
{
    Grid grid = {.outer = family->innermost, .depth = depth, .stream = stream};
    family->innermost = &grid;
    CUresult status = family->module->kernels_wait ? serve_waits(family, &grid) : CUDA_SUCCESS;
    if (stream)
        status = nested_inner.cuStreamSynchronize(stream) ?: status;
    status = status ?: take_all_requests(family, &grid);
    family->innermost = grid.outer;
    if (!grid.outer) {
        queue_empty(family->module);
        family->taken = 0;
    }
    discard(&grid.waits);
    *asked = grid.children;
    append(asked, grid.tails);
    return status;
}

static CUresult find_stream(NestedModule *module, unsigned depth, CUstream *stream)
{
    if (depth >= MAX_WAIT_DEPTH) {
        driver_say("kernels wait in cudaDeviceSynchronize more than %d levels deep",
                   MAX_WAIT_DEPTH);
        return CUDA_ERROR_LAUNCH_FAILED;
    }
    if (!module->streams[depth])
        TRY(nested_inner.cuStreamCreate(&module->streams[depth], CU_STREAM_NON_BLOCKING));
    *stream = module->streams[depth];
    return CUDA_SUCCESS;
}

/* A loop, not recursion: a kernel may launch its successor a million times over. */
static CUresult run_tasks(Family *family, TaskList tasks, unsigned depth)
{
    NestedModule *module = family->module;
    CUstream stream = NULL;
    CUresult status = find_stream(module, depth, &stream);
    unsigned started = 0;
    for (Task *task; !status && (task = pop(&tasks)); free(task)) {
        const NestedKernel *kernel = kernel_of(module, &task->request);
        TaskList asked = {0};
        status = module->failure ?: start(family, task, stream);
        if (!status && kernel && kernel->is_parent)
            status = finish_parent(family, stream, depth, &asked);
        else if (!status && ++started % MOST_UNAWAITED == 0)
            status = nested_inner.cuStreamSynchronize(stream);
        append(&asked, tasks);
        tasks = asked;
    }
    discard(&tasks);
    CUresult finished = stream ? nested_inner.cuStreamSynchronize(stream) : CUDA_SUCCESS;
    return status ?: finished;
}

CUresult family_run(NestedModule *module)
{
    Family family = {.module = module};
    TaskList asked = {0};
    CUresult status = finish_parent(&family, NULL, 0, &asked);
    module->parent_stream = NULL;
    if (!status)
        return run_tasks(&family, asked, 0);
    discard(&asked);
    return status;
}
