#include <pthread.h>

#include "driver/tool.h"
#include "kernel_rt/heap.h"
#include "kernel_rt/print.h"
#include "kernel_rt/image/image.h"
#include "kernel_rt/routines/routines.h"

static void service_clock(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)context;
    uint64_t time = monotonic_ns();
    if (imm == 0)
        time = (uint64_t)((unsigned __int128)time * device_clock_khz() / 1000000);
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = time;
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
    [CUBIN_SERVICE_TEXTURE] = texture_service,
    [CUBIN_SERVICE_SURFACE_LOAD] = surface_load_service,
    [CUBIN_SERVICE_SURFACE_STORE] = surface_store_service,
    [CUBIN_SERVICE_IMAGE_QUERY] = image_query_service,
    [CUBIN_SERVICE_CLOCK] = service_clock,
};

static void complete_table(void)
{
    routines_install(table);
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
