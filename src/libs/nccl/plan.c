#include "libs/nccl/plan.h"

#include <string.h>

#include "libs/common/device.h"
#include "libs/nccl/reduce.h"
#include "libs/nccl/transfer.h"

/* How long one turn may keep a worker. */
static const uint64_t TURN_NS = 1000000;
/* How long a failed operation waits for the program to ask ncclCommGetAsyncError. */
static const uint64_t GRACE_NS = 2000000000;

enum { ROUND_OF_SIGNATURES = -1 };

typedef struct Plan {
    Step step;
    bool has_ticket; /* one in a graph has none, and runs whenever the communicator is free */
    bool has_finished;
    uint64_t ticket;
    Request *requests;
    size_t request_count;

    Transfer *direct; /* the sends and receives */
    size_t direct_count;
    bool *link_is_taken; /* for each peer and direction, during one pass over them */

    size_t current; /* the collective that is running */
    int round;
    Transfer *exchange; /* a send to each rank, then a receive from each */
    Transfer reduction;
    const void **arrays;
} Plan;

static bool is_direct(const Request *request)
{
    return request_info[request->signature.kind].is_direct;
}

static void plan_free(Plan *plan)
{
    communicator_release(plan->step.communicator);
    free(plan->requests);
    free(plan->direct);
    free(plan->link_is_taken);
    free(plan->exchange);
    free((void *)plan->arrays);
    free(plan);
}

static Plan *plan_new(Communicator *communicator, const Request *requests, size_t count)
{
    Plan *plan = malloc(sizeof *plan);
    if (!plan)
        return NULL;
    size_t size = communicator->size;
    communicator->references++;
    *plan = (Plan){.step.communicator = communicator,
                   .requests = calloc(count, sizeof(Request)),
                   .request_count = count,
                   .direct = calloc(count, sizeof(Transfer)),
                   .link_is_taken = calloc(2 * size, sizeof(bool)),
                   .exchange = calloc(2 * size, sizeof(Transfer)),
                   .arrays = (const void **)calloc(size, sizeof(void *))};
    if (!plan->requests || !plan->direct || !plan->link_is_taken || !plan->exchange ||
        !plan->arrays) {
        plan_free(plan);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        plan->requests[i] = requests[i];
        plan->step.has_direct |= is_direct(&requests[i]);
        plan->step.has_collectives |= !is_direct(&requests[i]);
    }
    return plan;
}

static Transfer data_transfer(const Plan *plan, const Request *request, int peer, bool sends,
                              const char *buffer, Span span)
{
    char *at = span.bytes ? (char *)host_address(buffer, plan->step.to_host) + span.start : NULL;
    return (Transfer){request, peer, sends, .at = at, .left = span.bytes};
}

static void start_round(Plan *plan, int round)
{
    const Request *request = &plan->requests[plan->current];
    int own = plan->step.communicator->rank, size = plan->step.communicator->size;
    plan->round = round;
    plan->reduction = (Transfer){0};
    for (int peer = 0; peer < size; peer++) {
        Transfer *send = &plan->exchange[peer], *receive = &plan->exchange[size + peer];
        if (round == ROUND_OF_SIGNATURES) {
            *send = (Transfer){request, peer, .sends = true, .announces = peer != own};
            *receive = (Transfer){request, peer, .announces = peer != own};
            continue;
        }
        *send = data_transfer(plan, request, peer, true, round ? request->output : request->input,
                              request_source(request, round, own, peer, size));
        *receive = data_transfer(plan, request, peer, false, request->output,
                                 request_destination(request, round, peer, own, size));
        if (request_reduces_in(request, round)) {
            send->scales = request->scale.is_used;
            plan->reduction = *receive;
            receive->left = 0;
        }
    }
}

static void start_collective_from(Plan *plan, size_t index)
{
    while (index < plan->request_count && is_direct(&plan->requests[index]))
        index++;
    plan->current = index;
    if (index < plan->request_count)
        start_round(plan, ROUND_OF_SIGNATURES);
}

static void start(Plan *plan)
{
    plan->direct_count = 0;
    for (size_t i = 0; i < plan->request_count; i++) {
        const Request *request = &plan->requests[i];
        const Signature *signature = &request->signature;
        if (!is_direct(request))
            continue;
        bool sends = signature->kind == REQUEST_SEND;
        Transfer *transfer = &plan->direct[plan->direct_count++];
        *transfer = data_transfer(plan, request, signature->peer, sends,
                                  sends ? request->input : request->output,
                                  (Span){0, signature->count * type_size(signature->type)});
        transfer->announces = true;
    }
    start_collective_from(plan, 0);
}

typedef struct Progress {
    bool moved, is_done;
} Progress;

/* Transfers that share a peer and a direction take their turns in order. */
static void advance_direct(Plan *plan, Progress *progress)
{
    memset(plan->link_is_taken, 0, 2 * (size_t)plan->step.communicator->size);
    for (size_t i = 0; i < plan->direct_count; i++) {
        Transfer *transfer = &plan->direct[i];
        bool *is_taken = &plan->link_is_taken[2 * transfer->peer + transfer->sends];
        if (!*is_taken)
            progress->moved |= transfer_advance(&plan->step, transfer);
        *is_taken |= !transfer_is_done(transfer);
        progress->is_done &= transfer_is_done(transfer);
    }
}

static void advance_collective(Plan *plan, Progress *progress)
{
    if (plan->current == plan->request_count)
        return;
    progress->is_done = false;
    bool round_is_done = true;
    for (int i = 0; i < 2 * plan->step.communicator->size; i++) {
        progress->moved |= transfer_advance(&plan->step, &plan->exchange[i]);
        round_is_done &= transfer_is_done(&plan->exchange[i]);
    }
    progress->moved |= transfer_reduce(&plan->step, &plan->reduction, plan->arrays);
    if (!round_is_done || !transfer_is_done(&plan->reduction))
        return;
    progress->moved = true;
    if (plan->round + 1 < request_rounds(&plan->requests[plan->current]))
        start_round(plan, plan->round + 1);
    else
        start_collective_from(plan, plan->current + 1);
}

/* Needs the lock. Returns whether the plan has finished. */
static bool take_turn(Plan *plan, ptrdiff_t to_host)
{
    Communicator *communicator = plan->step.communicator;
    if (!communicator->job)
        communicator_fail(communicator, ncclInvalidUsage,
                          "a graph was launched after its communicator was destroyed");
    bool is_next = !plan->has_ticket || plan->ticket == communicator->tickets_served;
    if (!communicator->running && is_next) {
        communicator->running = plan;
        plan->step.to_host = to_host;
        start(plan);
    }
    if (communicator->running != plan || communicator->error)
        return false;
    Progress progress = {.moved = true};
    for (uint64_t end = monotonic_ns() + TURN_NS;
         progress.moved && !progress.is_done && monotonic_ns() < end;) {
        progress = (Progress){.is_done = true};
        advance_direct(plan, &progress);
        advance_collective(plan, &progress);
    }
    if (!progress.is_done || communicator->error || communicator->mailbox->unsent)
        return false;
    communicator->running = NULL;
    communicator->tickets_served += plan->has_ticket;
    plan->has_finished = true;
    return true;
}

/* A program that polls for errors keeps a working device, and can start again. Any other must not
 * go on with results that were never computed, so its device gets an error. */
static CUresult result_of_failure(const Communicator *communicator)
{
    if (communicator->error_is_known)
        return CUDA_SUCCESS;
    return monotonic_ns() - communicator->failed_ns < GRACE_NS ? CUDA_ERROR_NOT_READY
                                                               : CUDA_ERROR_LAUNCH_FAILED;
}

static CUresult run(void *argument, ptrdiff_t to_host)
{
    Plan *plan = *(Plan **)argument;
    Communicator *communicator = plan->step.communicator;
    pthread_mutex_lock(&communicator->lock);
    bool has_finished = !communicator->error && take_turn(plan, to_host);
    CUresult result = has_finished          ? CUDA_SUCCESS
                      : communicator->error ? result_of_failure(communicator)
                                            : CUDA_ERROR_NOT_READY;
    pthread_mutex_unlock(&communicator->lock);
    return result;
}

static const char *name_of(const Plan *plan)
{
    uint32_t kind = plan->requests[0].signature.kind;
    for (size_t i = 1; i < plan->request_count; i++)
        if (plan->requests[i].signature.kind != kind)
            return "ncclGroupEnd";
    return request_info[kind].name;
}

/* A device with an error drops its work. The peers must not wait for that work. */
static void release(void *argument)
{
    Plan *plan = *(Plan **)argument;
    Communicator *communicator = plan->step.communicator;
    pthread_mutex_lock(&communicator->lock);
    if ((plan->has_ticket && !plan->has_finished) || communicator->running == plan)
        communicator_fail(communicator, ncclUnhandledCudaError,
                          "%s did not run, because of a CUDA error", name_of(plan));
    pthread_mutex_unlock(&communicator->lock);
    plan_free(plan);
}

static void give_ticket(Plan *plan)
{
    plan->has_ticket = true;
    plan->ticket = plan->step.communicator->tickets_given++;
}

enum { ACCESSES_PER_REQUEST = 3 };

static void list_accesses(const Communicator *communicator, const Request *request,
                          HeddleAccess *accesses)
{
    const Scale *scale = &request->scale;
    int rank = communicator->rank, size = communicator->size;
    accesses[0] = (HeddleAccess){(CUdeviceptr)request->input,
                                 request_input_bytes(request, rank, size), .reads = true};
    accesses[1] = (HeddleAccess){(CUdeviceptr)request->output,
                                 request_output_bytes(request, rank, size), .writes = true};
    accesses[2] = (HeddleAccess){(CUdeviceptr)scale->on_device,
                                 scale->on_device ? type_size(scale->type) : 0, .reads = true};
}

ncclResult_t plan_enqueue(Communicator *communicator, const Request *requests, size_t count,
                          CUstream stream)
{
    HeddleAccess *accesses = calloc(count, ACCESSES_PER_REQUEST * sizeof *accesses);
    Plan *plan = accesses ? plan_new(communicator, requests, count) : NULL;
    if (!plan) {
        free(accesses);
        return OUT_OF_MEMORY();
    }
    for (size_t i = 0; i < count; i++)
        list_accesses(communicator, &requests[i], accesses + i * ACCESSES_PER_REQUEST);
    if (!stream_is_capturing(stream))
        give_ticket(plan);
    HeddleLibraryCall call = {.name = name_of(plan),
                              .run = run,
                              .args = (const void *)&plan,
                              .args_size = sizeof plan,
                              .release = release,
                              .accesses = accesses,
                              .access_count = count * ACCESSES_PER_REQUEST};
    CUresult result = heddle_library_collective(&call, stream);
    free(accesses);
    const char *text = "an unknown error";
    if (result == CUDA_SUCCESS)
        return ncclSuccess; // NOLINT(clang-analyzer-unix.Malloc): release frees the plan
    cuGetErrorString(result, &text);
    return FAIL(ncclUnhandledCudaError, "%s cannot be put in its stream: %s", call.name, text);
}

ncclResult_t plan_run_on_host(Communicator *communicator, const Request *request)
{
    Plan *plan = plan_new(communicator, request, 1);
    if (!plan)
        return OUT_OF_MEMORY();
    give_ticket(plan);
    while (run((void *)&plan, 0) != CUDA_SUCCESS && !communicator->error)
        sleep_ns(50000);
    ncclResult_t result = plan->has_finished ? ncclSuccess : communicator->error;
    plan_free(plan);
    return result;
}
