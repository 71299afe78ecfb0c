#include "libs/nccl/group.h"

#include <string.h>

#include "libs/nccl/plan.h"

typedef struct Item {
    Communicator *communicator; /* NULL for an errand, and once the request has been queued */
    Request request;
    CUstream stream;

    Errand errand;
    struct Item *sequel; /* the errand that its thread runs next */
    bool is_sequel;
    pthread_t thread;
    bool has_thread;
    ncclResult_t result;
} Item;

typedef struct Group {
    unsigned depth;
    ncclResult_t error;
    Item *items;
    size_t count, capacity;
} Group;

static _Thread_local Group group;

void group_start(void)
{
    group.depth++;
}

ncclResult_t group_note(ncclResult_t result)
{
    if (group.depth && !group.error)
        group.error = result;
    return result;
}

static ncclResult_t append(const Item *item)
{
    if (group.count == group.capacity) {
        size_t capacity = 2 * group.capacity + 1;
        Item *items = realloc(group.items, capacity * sizeof *items);
        if (!items)
            return OUT_OF_MEMORY();
        group.items = items;
        group.capacity = capacity;
    }
    group.items[group.count++] = *item;
    return ncclSuccess;
}

static ncclResult_t add(const Item *item)
{
    group_start();
    ncclResult_t result = group_note(append(item)), ending = group_end();
    return result ? result : ending;
}

ncclResult_t group_add_request(Communicator *communicator, const Request *request, CUstream stream)
{
    return add(&(Item){.communicator = communicator, .request = *request, .stream = stream});
}

ncclResult_t group_add_errand(const Errand *errand)
{
    return add(&(Item){.errand = *errand});
}

static void *run_errand(void *argument)
{
    Item *item = argument;
    for (; item; item = item->sequel)
        item->result = item->errand.run(&item->errand);
    return NULL;
}

/* Splits of one communicator must keep their order, so they share a thread. */
static void chain_splits(Item *items, size_t count)
{
    for (Item *item = items; item < items + count; item++) {
        for (Item *later = item + 1; item->errand.parent && !item->sequel && later < items + count;
             later++) {
            if (later->errand.parent == item->errand.parent) {
                item->sequel = later;
                later->is_sequel = true;
            }
        }
    }
}

/* Errands may wait for each other, so in a group of several each gets a thread. */
static ncclResult_t run_errands(Item *items, size_t count)
{
    chain_splits(items, count);
    for (Item *item = items; item < items + count; item++) {
        if (item->errand.run && count == 1) {
            run_errand(item);
        } else if (item->errand.run && !item->is_sequel) {
            int error = pthread_create(&item->thread, NULL, run_errand, item);
            item->has_thread = !error;
            if (error)
                item->result = FAIL(ncclSystemError, "cannot start a thread: %s", strerror(error));
        }
    }
    ncclResult_t result = ncclSuccess;
    for (Item *item = items; item < items + count; item++) {
        if (item->has_thread)
            pthread_join(item->thread, NULL);
        result = result ? result : item->result;
    }
    return result;
}

static ncclResult_t order_streams(CUstream earlier, CUstream later)
{
    if (earlier == later)
        return ncclSuccess;
    CUevent event;
    CUresult result = cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS) {
        result = cuEventRecord(event, earlier);
        result = result ? result : cuStreamWaitEvent(later, event, 0);
        cuEventDestroy(event);
    }
    return result ? FAIL(ncclUnhandledCudaError, "the streams of a group cannot wait for each "
                                                 "other; are they the communicator's device's?")
                  : ncclSuccess;
}

/* Queues the first item's request, and all others of its communicator, as one operation in the
 * first item's stream. That operation counts as part of the others' streams too. */
static ncclResult_t enqueue_together(Item *first, const Item *end, Request *requests)
{
    Communicator *communicator = first->communicator;
    ncclResult_t result = ncclSuccess;
    size_t count = 0;
    for (const Item *item = first; !result && item < end; item++) {
        if (item->communicator == communicator) {
            requests[count++] = item->request;
            result = order_streams(item->stream, first->stream);
        }
    }
    result = result ? result : plan_enqueue(communicator, requests, count, first->stream);
    for (Item *item = first; !result && item < end; item++) {
        if (item->communicator == communicator) {
            item->communicator = NULL;
            result = order_streams(first->stream, item->stream);
        }
    }
    return result;
}

static ncclResult_t enqueue_requests(Item *items, size_t count)
{
    Request *requests = calloc(count, sizeof *requests);
    ncclResult_t result = requests ? ncclSuccess : OUT_OF_MEMORY();
    for (Item *item = items; !result && item < items + count; item++) {
        if (!item->communicator)
            continue;
        if (cuCtxPushCurrent(item->communicator->placement.context) != CUDA_SUCCESS) {
            result = FAIL(ncclUnhandledCudaError, "the communicator's device has been reset");
            break;
        }
        result = enqueue_together(item, items + count, requests);
        cuCtxPopCurrent(&(CUcontext){0});
    }
    free(requests);
    return result;
}

ncclResult_t group_end(void)
{
    if (group.depth == 0)
        return FAIL(ncclInvalidUsage, "ncclGroupEnd has no ncclGroupStart before it");
    if (--group.depth > 0)
        return ncclSuccess;
    Group ended = group;
    group = (Group){0};
    ncclResult_t result = ended.error;
    if (ended.count > 0) {
        result = result ? result : run_errands(ended.items, ended.count);
        result = result ? result : enqueue_requests(ended.items, ended.count);
    }
    free(ended.items);
    return result;
}
