/* cuInit, which connects the parts of the driver. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/core/usage.h"
#include "driver/cpu/free.h"
#include "driver/cpu/graph/capture.h"
#include "driver/cpu/launch/work.h"
#include "driver/cpu/memory/pool.h"
#include "driver/cpu/memory/work.h"
#include "driver/cpu/sched/signals.h"

static const WorkClass work_classes[] = {
    [WORK_KERNEL] = {kernel_check, kernel_start},
    [WORK_COPY] = {copy_check, copy_start},
    [WORK_FILL] = {fill_check, fill_start},
    [WORK_HOST] = {host_check, host_start},
    [WORK_RECORD] = {event_work_check, record_start},
    [WORK_WAIT] = {event_work_check, wait_start},
    [WORK_ALLOCATE] = {NULL, allocate_start},
    [WORK_FREE] = {NULL, free_in_order},
    [WORK_LIBRARY] = {NULL, library_start},
    [WORK_WRITE_VALUE] = {value_check, value_start},
    [WORK_WAIT_VALUE] = {value_check, value_start},
};

static void explain_host_fault(const void *address)
{
    Allocation near;
    uint64_t at = (uintptr_t)address;
    if (!space_is_in(at, ZONE_DEVICE) && !space_is_in(at, ZONE_INTERNAL) &&
        !space_is_in(at, ZONE_RESERVED))
        return;
    char place[96] = "", line[320];
    if (memory_find_near(at, &near) && at - near.range.start < near.size)
        snprintf(place, sizeof place, " (byte %llu of an allocation of %zu)",
                 (unsigned long long)(at - near.range.start), near.size);
    int length = snprintf(line, sizeof line,
                          "heddle: host code dereferenced the device pointer %p%s; copy it with "
                          "cudaMemcpy, or allocate it with cudaMallocManaged\n",
                          address, place);
    if (write(STDERR_FILENO, line, (size_t)length) < 0)
        return; /* there is nowhere else to say it */
}

static CUresult init_status;

/* The workers do not come along, and any lock may be held. A GPU is lost to a child too. */
static void disable_in_child(void)
{
    devices_close();
    init_status = CUDA_ERROR_NOT_INITIALIZED;
}

static CUresult start(void)
{
    if (!settings_read())
        return CUDA_ERROR_NOT_INITIALIZED;
    if (settings.visible_count == 0)
        return CUDA_ERROR_NO_DEVICE;
    if (!space_init())
        return CUDA_ERROR_OUT_OF_MEMORY;
    work_handlers = (WorkHandlers){work_classes, capture_takes, pools_settle};
    usage_publish();
    signals_start(explain_host_fault);
    pthread_atfork(NULL, NULL, disable_in_child);
    devices_open();
    return CUDA_SUCCESS;
}

static void start_once(void)
{
    init_status = start();
}

CUresult cpu_cuInit(unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (flags != 0)
        return CUDA_ERROR_INVALID_VALUE;
    pthread_once(&once, start_once);
    return init_status;
}
