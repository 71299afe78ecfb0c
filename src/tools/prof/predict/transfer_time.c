#include "tools/prof/predict/transfer_time.h"

#include <math.h>

#include "tools/prof/predict/kernel_time.h"

static bool is_on_host(Storage storage)
{
    return storage == STORAGE_PAGEABLE || storage == STORAGE_PINNED;
}

static double link_gbs(const GpuCard *card, const Activity *copy)
{
    if (copy->source == STORAGE_PAGEABLE)
        return fmin(card->link_gbs, card->timing->pageable_to_device_gbs);
    if (copy->destination == STORAGE_PAGEABLE)
        return fmin(card->link_gbs, card->timing->pageable_to_host_gbs);
    return card->link_gbs;
}

ClockWork predict_transfer(const GpuCard *card, L2Cache *cache, const Activity *activity,
                           uint64_t source, uint64_t destination)
{
    const GpuTiming *timing = card->timing;
    double bytes = (double)activity->bytes, fixed = timing->copy_us * 1e3;
    double read = source ? l2_run_range(cache, source, activity->bytes, false) : 0;
    double written = destination ? l2_run_range(cache, destination, activity->bytes, true) : 0;
    if (is_on_host(activity->source) || is_on_host(activity->destination))
        return (ClockWork){is_on_host(activity->destination) ? ENGINE_TO_HOST : ENGINE_TO_DEVICE,
                           fixed + bytes / link_gbs(card, activity), .share = 1};
    double cycles = bytes / timing->l2_write_bytes + (source ? bytes / timing->l2_read_bytes : 0);
    double ns = fmax(predict_memory_ns(card, read, written),
                     cycles / card->sm_count / card->clock_mhz * 1e3);
    return (ClockWork){ENGINE_COMPUTE, fixed + ns, .share = ns / (fixed + ns)};
}

ClockWork predict_library_call(const GpuCard *card, LibraryUse use)
{
    /* From compute capability 8.0, a card with fast doubles multiplies them twice as fast in its
     * tensor cores. */
    bool has_double_tensors = card->lanes[GPU_DOUBLE] * 2 >= card->lanes[GPU_FLOAT];
    double lanes = use.factor_bytes >= 8 ? card->lanes[GPU_DOUBLE] * (has_double_tensors ? 2 : 1)
                   : use.factor_bytes == 4
                       ? card->lanes[GPU_FLOAT]
                       : card->lanes[GPU_TENSOR] * (use.factor_bytes == 1 ? 2 : 1);
    double ns = fmax(use.multiply_adds / lanes / card->sm_count / card->clock_mhz * 1e3,
                     predict_memory_ns(card, use.read_bytes, use.written_bytes));
    double fixed = card->timing->kernel_us * 1e3;
    return (ClockWork){ENGINE_COMPUTE, fixed + ns, .share = ns / (fixed + ns)};
}
