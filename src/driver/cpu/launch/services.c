/* Connects what kernels call to the driver's memory and faults. */
#include <pthread.h>

#include "driver/cpu/launch/cluster.h"
#include "driver/cpu/launch/deferred.h"
#include "driver/cpu/launch/late_products.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/texture/texture.h"
#include "driver/report.h"
#include "driver/tool.h"
#include "kernel_rt/heap.h"
#include "kernel_rt/line_locks.h"
#include "kernel_rt/print.h"
#include "kernel_rt/routines/routines.h"

/* Where a kernel's own load would go, so that a pointer to the host's memory faults here too. */
static const char *readable(uint64_t address)
{
    bool is_registered = !space_contains(address) && memory_holds(address, 1);
    return (const char *)(uintptr_t)(address + (is_registered ? 0 : space.bias));
}

static void service_printf(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    BlockContext *block = block_context_of(context);
    block->printed.readable = readable;
    print_format(&block->printed, mask, values,
                 (LocalLayout){(uint32_t)imm, context->launch->local_bytes});
    if (!block->dry_run)
        print_hold(&block->printed);
    if (block->printed.has_lost_text && !atomic_flag_test_and_set(&said))
        driver_say("some of what kernels printed is lost, for want of memory");
    static atomic_flag advised = ATOMIC_FLAG_INIT;
    if (block->printed.has_garbled_text && !atomic_flag_test_and_set(&advised))
        driver_say("a kernel's printf has no sizes z, j, t or hh, and no precision '.*', so a GPU "
                   "garbles them; print a size_t with %%llu");
}

static DeviceHeap *create_heap(Context *context)
{
    size_t size = context->limits[CU_LIMIT_MALLOC_HEAP_SIZE];
    CUdeviceptr start = 0;
    bool has_room = size && memory_allocate_internal(context, size, &start) == CUDA_SUCCESS;
    return heap_create(start, has_room ? size : 0);
}

static DeviceHeap *heap_of(const CubinContext *running)
{
    static Lock creation;
    Context *context = block_context_of(running)->grid->context;
    if (!context->heap) {
        lock_acquire(&creation);
        if (!context->heap)
            context->heap = create_heap(context);
        sync_give(&context->heap);
        lock_release(&creation);
    }
    sync_take(&context->heap);
    return context->heap;
}

static void service_malloc(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    DeviceHeap *heap = heap_of(context);
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = heap ? heap_take(heap, values[0][lane]) : 0;
}

static void service_free(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    if (block_context_of(context)->dry_run)
        return;
    DeviceHeap *heap = heap_of(context);
    FOR_EACH_LANE (lane, mask) {
        bool is_freed = !values[0][lane] || (heap && heap_give_back(heap, values[0][lane]));
        if (!is_freed)
            fault_raise(context, FAULT_BAD_FREE, 1U << lane, values[0]);
    }
}

static void service_clock(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)context;
    uint64_t time = monotonic_ns();
    if (imm == 0)
        time = (uint64_t)((unsigned __int128)time * device_clock_khz() / 1000000);
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = time;
}

static void service_leave(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)values;
    exec_take_over(&block_context_of(context)->scheduler, (uint32_t)imm, mask);
}

static void service_sleep(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    uint64_t mbarrier = values[0][trailing_zeros(mask)] + context->launch->bias;
    exec_sleep(&block_context_of(context)->scheduler, (const uint64_t *)(uintptr_t)mbarrier,
               (uint64_t)1 << MBARRIER_PHASE_SHIFT);
}

static void service_missing(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    (void)values;
    fault_raise(context, FAULT_UNSUPPORTED, mask, NULL);
}

static CubinService *table[CUBIN_SERVICE_COUNT] = {
    [CUBIN_SERVICE_FAULT] = service_fault,
    [CUBIN_SERVICE_ASSERT] = service_assert,
    [CUBIN_SERVICE_PRINTF] = service_printf,
    [CUBIN_SERVICE_MALLOC] = service_malloc,
    [CUBIN_SERVICE_FREE] = service_free,
    [CUBIN_SERVICE_CLOCK] = service_clock,
    [CUBIN_SERVICE_CLUSTER_ARRIVE] = service_cluster_arrive,
    [CUBIN_SERVICE_CLUSTER_TEST] = service_cluster_test,
    [CUBIN_SERVICE_DEFER] = service_defer,
    [CUBIN_SERVICE_LEAVE] = service_leave,
    [CUBIN_SERVICE_LOCK_LINE] = service_lock_line,
    [CUBIN_SERVICE_DEFER_PRODUCT] = service_defer_product,
    [CUBIN_SERVICE_MBARRIER_SLEEP] = service_sleep,
};

static void complete_table(void)
{
    routines_install(table);
    table[CUBIN_SERVICE_MBARRIER_ARRIVE] = service_mbarrier_arrive;
    images_install(table, texture_find_image);
    if (cpu_tool.install_services)
        cpu_tool.install_services(table);
    for (size_t i = 0; i < CUBIN_SERVICE_COUNT; i++)
        if (!table[i])
            table[i] = service_missing;
}

CubinService *const *services_table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, complete_table);
    return table;
}
