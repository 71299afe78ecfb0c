#include "tools/prof/layer/work.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/sync.h"
#include "tools/prof/layer/calls.h"
#include "tools/prof/layer/recorder.h"
#include "tools/prof/model/filter.h"

/* What is known of all kernels with one name. It lasts as long as the process. */
typedef struct KernelName {
    Name name;
    bool is_chosen;
    _Atomic uint64_t launches;
} KernelName;

static DriverTable inner;
static Filter filter;
static uint64_t skipped_launches, most_launches = UINT64_MAX;
static _Atomic uint64_t chosen_launches;
static atomic_bool is_labelled[UINT8_MAX + 1];

static Lock lock;
static Arena arena;
static Map kernels = {.arena = &arena};

void work_prepare(const DriverTable *table)
{
    inner = *table;
    const char *choice = getenv(PROF_ENV_KERNELS);
    if (choice)
        filter_parse(&filter, &arena, choice);
    char *range = getenv(PROF_ENV_LAUNCHES);
    if (range) {
        skipped_launches = strtoull(range, &range, 10);
        most_launches = strtoull(range, NULL, 10);
    }
}

static void describe(Activity *activity, ActivityKind kind, Name name)
{
    char device[256];
    activity->kind = (uint8_t)kind;
    activity->name = name;
    call_issues(activity);
    if (!is_labelled[activity->device] && !atomic_exchange(&is_labelled[activity->device], true) &&
        inner.cuDeviceGetName(device, sizeof device, activity->device) == CUDA_SUCCESS)
        recorder_label(LABEL_DEVICE, activity->device, device);
}

static KernelName *find_kernel(const char *symbol)
{
    lock_acquire(&lock);
    KernelName *kernel = map_get_string(&kernels, symbol);
    if (!kernel) {
        Arena scratch = {0};
        const char *title = kernel_title(&scratch, symbol);
        kernel = ARENA_NEW(&arena, KernelName);
        kernel->name = recorder_name(title);
        kernel->is_chosen = filter_takes_name(&filter, title);
        map_put_string(&kernels, symbol, kernel);
        arena_free(&scratch);
    }
    lock_release(&lock);
    return kernel;
}

bool work_describe_kernel(Activity *activity, const char *symbol,
                          const CUDA_KERNEL_NODE_PARAMS *params)
{
    KernelName *kernel = find_kernel(symbol);
    describe(activity, ACTIVITY_KERNEL, kernel->name);
    activity->grid[0] = params->gridDimX;
    activity->grid[1] = params->gridDimY;
    activity->grid[2] = params->gridDimZ;
    activity->block[0] = params->blockDimX;
    activity->block[1] = params->blockDimY;
    activity->block[2] = params->blockDimZ;
    activity->dynamic_shared = params->sharedMemBytes;
    uint64_t invocation = ++kernel->launches;
    if (!kernel->is_chosen ||
        !filter_takes_launch(&filter, activity->context, activity->stream, invocation))
        return false;
    uint64_t number = chosen_launches++;
    return number >= skipped_launches && number - skipped_launches < most_launches;
}

static Storage storage_of_end(CUmemorytype type, const void *host, CUdeviceptr device,
                              Storage (*storage_of)(CUdeviceptr))
{
    if (type == CU_MEMORYTYPE_ARRAY)
        return STORAGE_ARRAY;
    return storage_of(type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device);
}

void work_describe_copy(Activity *activity, const CUDA_MEMCPY3D *copy,
                        Storage (*storage_of)(CUdeviceptr))
{
#define AS_LETTER(id, text, letter) letter,
    static const char letters[] = {STORAGE_KINDS(AS_LETTER)};
    activity->source =
        storage_of_end(copy->srcMemoryType, copy->srcHost, copy->srcDevice, storage_of);
    activity->destination =
        storage_of_end(copy->dstMemoryType, copy->dstHost, copy->dstDevice, storage_of);
    activity->bytes = copy->WidthInBytes * max_u64(copy->Height, 1) * max_u64(copy->Depth, 1);
    char name[32];
    snprintf(name, sizeof name, "[CUDA memcpy %cto%c]", letters[activity->source],
             letters[activity->destination]);
    describe(activity, ACTIVITY_COPY, recorder_name(name));
}

void work_describe_fill(Activity *activity, Storage storage, uint64_t bytes)
{
    activity->source = storage; /* where nvprof puts it */
    activity->bytes = bytes;
    describe(activity, ACTIVITY_FILL, recorder_name("[CUDA memset]"));
}

void work_describe_other(Activity *activity, const char *name)
{
    describe(activity, ACTIVITY_LIBRARY, recorder_name(name));
}

uint32_t work_stream_id(CUstream stream)
{
    unsigned long long id = 0;
    if (inner.cuStreamGetId)
        inner.cuStreamGetId(stream, &id);
    return (uint32_t)id;
}
