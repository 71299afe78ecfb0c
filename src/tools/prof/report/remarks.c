#include "tools/prof/report/remarks.h"

#include <inttypes.h>

#include "tools/prof/model/cost.h"

/* A line is worth a remark if it wastes so much of its own, and of its kernel's. */
static const double POOR_SHARE = 0.15, NOTABLE_SHARE = 0.01;

static const char *const verbs[] = {"load", "store", "atomic"};

typedef struct Stride {
    bool is_known, is_even;
    uint64_t bytes;
} Stride;

/* Between threads that are neighbours in threadIdx.x; in a block one thread wide, in y. */
static Stride stride_of(const Sample *sample)
{
    Stride stride = {.is_even = true};
    FOR_EACH_LANE (lane, sample->mask & sample->mask << 1) {
        uint64_t here = sample->addresses[lane], before = sample->addresses[lane - 1];
        uint64_t step = max_u64(here, before) - min_u64(here, before);
        if (sample->block_x > 1 && (sample->warp * WARP_SIZE + lane) % sample->block_x == 0)
            continue;
        stride.is_even &= !stride.is_known || step == stride.bytes;
        stride.is_known = true;
        stride.bytes = step;
    }
    stride.is_even &= stride.is_known;
    return stride;
}

static double each(uint64_t total, const Count *count)
{
    return (double)total / (double)count->warps;
}

static Remark remark_on_global(Arena *arena, const Count *count, const Sample *sample)
{
    Stride stride = stride_of(sample);
    const char *cause = "the addresses are scattered";
    const char *advice = "Order the data, or the threads, so that neighbours use neighbouring "
                         "addresses.";
    if (stride.is_even && stride.bytes >= BANK_ROW_BYTES) {
        cause = arena_printf(arena, "threadIdx.%c indexes rows (%" PRIu64 " bytes apart)",
                             sample->block_x > 1 ? 'x' : 'y', stride.bytes);
        advice = "Let threadIdx.x index columns. If one side must go down columns, turn a tile "
                 "round in shared memory.";
    } else if (stride.is_even && stride.bytes > sample->bytes) {
        cause =
            arena_printf(arena, "neighbouring threads are %" PRIu64 " bytes apart", stride.bytes);
        advice = "Let neighbouring threads take neighbouring elements; keep each field of a "
                 "structure in an array of its own.";
    } else if (stride.is_even && sample->block_x * stride.bytes < CUBIN_SECTOR_BYTES &&
               sample->block_x < WARP_SIZE) {
        cause = arena_printf(arena, "a warp spans several rows of a block %u threads wide",
                             sample->block_x);
        advice = "Make blockDim.x a multiple of 32, and let threadIdx.x index columns.";
    } else if (stride.is_even) {
        cause = "its addresses are consecutive, but do not begin on a 32-byte boundary";
        advice = "Align the first element, or pad rows as cudaMallocPitch does.";
    }
    return (Remark){.finding = arena_printf(arena,
                                            "each warp touches %.3g sectors for %.0f bytes "
                                            "in a global %s; %s",
                                            each(count->transactions, count),
                                            each(count->bytes, count), verbs[sample->event], cause),
                    .advice = advice};
}

static Remark remark_on_shared(Arena *arena, const Count *count, const Sample *sample)
{
    Stride stride = stride_of(sample);
    const char *cause = "threads want different words of one bank";
    const char *advice = "Let neighbouring threads use neighbouring words.";
    if (stride.is_even && stride.bytes > sample->bytes)
        cause =
            arena_printf(arena, "neighbouring threads are %" PRIu64 " bytes apart", stride.bytes);
    /* A stride that changes from one access to the next is no row's length. */
    if (stride.is_even && stride.bytes >= BANK_ROW_BYTES / 2 &&
        each(count->excess, count) == sample->excess)
        advice = "Pad each row of the array by one element, as in tile[32][33].";
    double passes = each(count->transactions, count);
    double fewest = each(count->transactions - count->excess, count);
    return (Remark){
        .finding = arena_printf(arena,
                                "each warp's shared %s takes %.3g passes where %.3g would do: "
                                "a bank conflict, as %s",
                                verbs[sample->event - CUBIN_SHARED_LOAD], passes, fewest, cause),
        .advice = advice};
}

static bool is_poor(uint64_t waste, uint64_t of_line, uint64_t of_kernel)
{
    return waste && waste <= of_line && (double)waste >= POOR_SHARE * (double)of_line &&
           (double)waste >= NOTABLE_SHARE * (double)of_kernel;
}

static Remark remark_on(Arena *arena, const Line *line, CubinEvent event, const Counts *whole)
{
    const Count *count = &line->counts.of[event];
    uint64_t branches = line->counts.of[CUBIN_BRANCH].warps;
    if (!count->warps)
        return (Remark){0};
    if (event < (CubinEvent)CUBIN_ACCESS_EVENTS && line->samples[event] &&
        is_poor(count->excess, count->transactions, whole->of[event].transactions))
        return (access_is_shared(event) ? remark_on_shared
                                        : remark_on_global)(arena, count, line->samples[event]);
    if (event == CUBIN_DIVERGENT_BRANCH &&
        is_poor(count->warps, branches, 5 * whole->of[CUBIN_BRANCH].warps))
        return (Remark){.finding = arena_printf(arena,
                                                "the warp diverges at %.0f%% of the branches here, "
                                                "and runs the two sides in turn",
                                                100 * (double)count->warps / (double)branches),
                        .advice = "Let neighbouring threads decide alike: `tid < n` splits one "
                                  "warp, `tid % 2` splits them all."};
    if (event == CUBIN_LOCAL_LOAD &&
        is_poor(count->warps, count->warps, whole->of[CUBIN_INSTRUCTION].warps))
        return (Remark){.finding = "a thread's own array is read from local memory, not registers",
                        .advice = "Index it only with constants, by unrolling its loops."};
    return (Remark){0};
}

Remarks remarks_on(const Kernel *kernel, Arena *arena)
{
    Remarks remarks = {0};
    Counts whole = {0};
    VEC_FOR_EACH (line, &kernel->lines)
        for (CubinEvent event = 0; event < CUBIN_EVENT_COUNT; event++)
            count_add(&whole.of[event], &(*line)->counts.of[event]);
    VEC_FOR_EACH (line, &kernel->lines) {
        for (CubinEvent event = 0; event < CUBIN_EVENT_COUNT; event++) {
            Remark remark = remark_on(arena, *line, event, &whole);
            if (remark.finding)
                VEC_PUSH(arena, &remarks, (Remark){*line, event, remark.finding, remark.advice});
        }
    }
    return remarks;
}
