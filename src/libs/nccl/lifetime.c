/* The routines that make and end communicators. */
#include <string.h>

#include "base/map.h"
#include "base/random.h"
#include "libs/common/device.h"
#include "libs/nccl/families.h"
#include "libs/nccl/group.h"
#include "libs/nccl/plan.h"
#include "libs/nccl/rendezvous.h"

ncclResult_t nccl_get_unique_id(ncclUniqueId *unique)
{
    if (!unique)
        return FAIL(ncclInvalidArgument, "ncclGetUniqueId: the pointer is null");
    JobId id;
    ncclResult_t result = id_make(&id);
    result = result ? result : coordinator_start(&id);
    if (!result)
        id_write(&id, unique);
    return result;
}

static ncclResult_t find_placement(Placement *placement)
{
    bool has_device = device_bind() && cudaGetDevice(&placement->device) == cudaSuccess &&
                      cuCtxGetCurrent(&placement->context) == CUDA_SUCCESS;
    return has_device ? ncclSuccess : FAIL(ncclUnhandledCudaError, "the device cannot be used");
}

/* The settings tune a GPU's kernels. Calls here always block, which `blocking = 0` permits. */
static ncclResult_t check_new(Communicator **result, const ncclConfig_t *config, const char *name)
{
    if (!result)
        return FAIL(ncclInvalidArgument, "%s: the pointer to the new communicator is null", name);
    *result = NULL;
    if (config && config->magic != __HEDDLE_NCCL_MAGIC)
        return FAIL(ncclInvalidArgument, "%s: start the config as NCCL_CONFIG_INITIALIZER", name);
    return ncclSuccess;
}

static ncclResult_t check_rank(int rank, int size, const char *name)
{
    if (size < 1 || size > MAX_RANKS)
        return FAIL(ncclInvalidArgument, "%s: the number of ranks, %d, is not from 1 to %d", name,
                    size, MAX_RANKS);
    if (rank < 0 || rank >= size)
        return FAIL(ncclInvalidArgument, "%s: rank %d is not from 0 to %d", name, rank, size - 1);
    return ncclSuccess;
}

static ncclResult_t join(const Errand *errand)
{
    Job *job;
    ncclResult_t result =
        job_join(&errand->id, errand->size, errand->rank, errand->placement.device, &job);
    if (result)
        return result;
    result = communicator_new(errand->result, job, 0, errand->rank, errand->size, NULL,
                              errand->placement);
    job_release(job);
    return result;
}

ncclResult_t nccl_init_rank_config(Communicator **communicator, int size, ncclUniqueId unique,
                                   int rank, ncclConfig_t *config)
{
    Errand errand = {.run = join, .result = communicator, .size = size, .rank = rank};
    ncclResult_t result = check_new(communicator, config, "ncclCommInitRank");
    result = result ? result : check_rank(rank, size, "ncclCommInitRank");
    result = result ? result : id_read(&unique, &errand.id);
    result = result ? result : find_placement(&errand.placement);
    return result ? group_note(result) : group_add_errand(&errand);
}

ncclResult_t nccl_init_rank(Communicator **communicator, int size, ncclUniqueId unique, int rank)
{
    return nccl_init_rank_config(communicator, size, unique, rank, NULL);
}

ncclResult_t nccl_init_rank_scalable(Communicator **communicator, int size, int rank, int id_count,
                                     ncclUniqueId *ids, ncclConfig_t *config)
{
    if (id_count < 1 || !ids)
        return group_note(FAIL(ncclInvalidArgument, "ncclCommInitRankScalable: there is no id"));
    return nccl_init_rank_config(communicator, size, ids[0], rank, config);
}

static ncclResult_t check_devices(const int *devices, int size)
{
    int available = 0;
    cudaGetDeviceCount(&available);
    for (int rank = 0; rank < size; rank++) {
        int device = devices ? devices[rank] : rank;
        if (device < 0 || device >= available)
            return FAIL(
                ncclUnhandledCudaError,
                "ncclCommInitAll: there is no device %d; set HEDDLE_CPU_DEVICES to get more",
                device);
        for (int other = 0; devices && other < rank; other++)
            if (devices[other] == device)
                return FAIL(ncclInvalidUsage, "ncclCommInitAll: device %d is listed twice", device);
    }
    return ncclSuccess;
}

ncclResult_t nccl_init_all(Communicator **communicators, int size, const int *devices)
{
    ncclResult_t result = check_new(communicators, NULL, "ncclCommInitAll");
    result = result ? result : check_rank(0, size, "ncclCommInitAll");
    result = result ? result : check_devices(devices, size);
    if (result)
        return result;
    Job *job = job_new_local(size);
    if (!job)
        return OUT_OF_MEMORY();
    int former = 0, made = 0;
    cudaGetDevice(&former);
    while (!result && made < size) {
        Placement placement;
        cudaSetDevice(devices ? devices[made] : made);
        result = find_placement(&placement);
        result = result
                     ? result
                     : communicator_new(&communicators[made], job, 0, made, size, NULL, placement);
        made += !result;
    }
    cudaSetDevice(former);
    while (result && made > 0)
        nccl_abort(communicators[--made]);
    job_release(job);
    return result;
}

typedef struct Vote {
    int color, key, rank;
} Vote;

static int compare_votes(const void *left, const void *right)
{
    const Vote *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

/* Makes a communicator of the parent's ranks that have `color`, in order of key. */
static ncclResult_t derive(Communicator *parent, Vote *votes, int color, uint64_t salt,
                           Communicator **result)
{
    int *members = calloc(parent->size, sizeof *members), size = 0, rank = 0;
    if (!members)
        return OUT_OF_MEMORY();
    qsort(votes, parent->size, sizeof *votes, compare_votes);
    for (const Vote *vote = votes; vote < votes + parent->size; vote++) {
        if (vote->rank == parent->rank)
            rank = size;
        if (vote->color == color)
            members[size++] = parent->members[vote->rank];
    }
    uint64_t id =
        scramble(scramble(parent->id) + salt) + hash_bytes(members, size * sizeof *members);
    ncclResult_t status =
        communicator_new(result, parent->job, id, rank, size, members, parent->placement);
    free(members);
    return status;
}

static ncclResult_t split(const Errand *errand)
{
    Communicator *parent = errand->parent;
    Vote own = {errand->color, errand->key, parent->rank};
    Vote *votes = calloc(parent->size, sizeof *votes);
    if (!votes)
        return OUT_OF_MEMORY();
    Request request = {{sizeof own, REQUEST_SPLIT, .type = ncclUint8},
                       (const char *)&own,
                       (char *)votes,
                       .place = errand->place};
    uint64_t number = parent->splits++;
    ncclResult_t result = plan_run_on_host(parent, &request);
    for (int rank = 0; rank < parent->size; rank++)
        votes[rank].rank = rank;
    if (!result && errand->color != NCCL_SPLIT_NOCOLOR)
        result = derive(parent, votes, errand->color, 2 * number, errand->result);
    free(votes);
    return result;
}

ncclResult_t nccl_split(Communicator *parent, int color, int key, Communicator **communicator,
                        ncclConfig_t *config)
{
    ncclResult_t result = communicator_check(parent, "ncclCommSplit");
    result = result ? result : check_new(communicator, config, "ncclCommSplit");
    if (result)
        return group_note(result);
    return group_add_errand(&(Errand){.run = split,
                                      .result = communicator,
                                      .parent = parent,
                                      .color = color,
                                      .key = key,
                                      .place = heddle_library_place()});
}

static void cancel(Communicator *communicator, const char *deed)
{
    communicator->error_is_known = true;
    pthread_mutex_lock(&communicator->lock);
    if (!communicator->error)
        communicator->error = ncclInvalidUsage;
    communicator_say_farewell(communicator, deed);
    pthread_mutex_unlock(&communicator->lock);
}

/* The ranks that stay need no word from those that go, which may be dead. */
ncclResult_t nccl_shrink(Communicator *parent, int *excluded, int count,
                         Communicator **communicator, ncclConfig_t *config, int flags)
{
    const char *name = "ncclCommShrink";
    ncclResult_t result = communicator_check(parent, name);
    if (result || (result = check_new(communicator, config, name)))
        return result;
    if (!excluded || count < 1)
        return FAIL(ncclInvalidArgument, "%s: no rank is excluded", name);
    Vote *votes = calloc(parent->size, sizeof *votes);
    if (!votes)
        return OUT_OF_MEMORY();
    for (int rank = 0; rank < parent->size; rank++)
        votes[rank].rank = rank;
    for (int i = 0; !result && i < count; i++)
        if (!(result = check_rank(excluded[i], parent->size, name)))
            votes[excluded[i]].color = NCCL_SPLIT_NOCOLOR;
    if (!result && votes[parent->rank].color)
        result = FAIL(ncclInvalidArgument, "%s: an excluded rank must not call it", name);
    if (!result && (flags & NCCL_SHRINK_ABORT))
        cancel(parent, "has called ncclCommShrink");
    result = result ? result : derive(parent, votes, 0, 2 * parent->shrinks++ + 1, communicator);
    free(votes);
    return result;
}

ncclResult_t nccl_finalize(Communicator *communicator)
{
    if (communicator_check(communicator, "ncclCommFinalize"))
        return ncclInvalidArgument;
    communicator_drain(communicator);
    return communicator->error_is_known ? ncclSuccess : communicator->error;
}

ncclResult_t nccl_destroy(Communicator *communicator)
{
    if (!communicator)
        return ncclSuccess;
    ncclResult_t result = nccl_finalize(communicator);
    communicator_leave(communicator, "has called ncclCommDestroy");
    return result;
}

ncclResult_t nccl_abort(Communicator *communicator)
{
    const char *deed = "has called ncclCommAbort";
    if (communicator) {
        cancel(communicator, deed);
        communicator_leave(communicator, deed);
    }
    return ncclSuccess;
}
