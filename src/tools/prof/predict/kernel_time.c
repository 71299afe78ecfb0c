/* Each part of the GPU sets a least time, its use divided by its rate. Latency sets another: a
 * multiprocessor runs its blocks in waves, and a wave lasts as long as its slowest warp. The time
 * is a smooth maximum of those, as warps queue more the busier a part is. */
#include "tools/prof/predict/kernel_time.h"

#include <math.h>

#include "base/map.h"

_Static_assert((int)LIMIT_L1 == (int)GPU_L1, "the first limits are the units of a multiprocessor");

/* Mending a line is worth a remark if it gains so much. */
static const double NOTABLE_GAIN = 1.1;

typedef struct Launch {
    const Observation *seen;
    const GpuCard *card;
    double latency; /* of a block, in cycles */
} Launch;

double predict_memory_ns(const GpuCard *card, double read_bytes, double written_bytes)
{
    const GpuTiming *timing = card->timing;
    double mixed = 2 * fmin(read_bytes, written_bytes);
    return (mixed / timing->dram_mixed_share + (read_bytes - mixed / 2) / timing->dram_read_share +
            (written_bytes - mixed / 2) / timing->dram_write_share) /
           gpu_memory_gbs(card);
}

static double cycles_per_ns(const GpuCard *card)
{
    return card->clock_mhz / 1e3;
}

static bool has_warpgroup_products(const GpuListing *listing)
{
    VEC_FOR_EACH (op, &listing->ops)
        if (gpu_op_kind(op) == PTX_OP_wgmma)
            return true;
    return false;
}

static double port_cycles(const GpuTiming *timing, const double *of)
{
    return SECTOR_BYTES * fmax((of[USE_L2_READS] + of[USE_L2_READ_WASTE]) / timing->port_read_bytes,
                               (of[USE_L2_WRITES] + of[USE_L2_ATOMICS]) / timing->port_write_bytes);
}

/* Reads and writes overlap in part: see l2.copy.264_blocks in the calibration. */
static double l2_cycles(const GpuTiming *timing, const double *of)
{
    double reading =
        (of[USE_L2_READS] + of[USE_L2_READ_WASTE]) * SECTOR_BYTES / timing->l2_read_bytes;
    double writing =
        (of[USE_L2_WRITES] + of[USE_L2_WRITE_WASTE]) * SECTOR_BYTES / timing->l2_write_bytes;
    return hypot(reading, writing + of[USE_L2_ATOMICS] / timing->l2_atomic_sectors);
}

static double dram_ns(const GpuCard *card, const double *of)
{
    double sectors = of[USE_DRAM_READS] + of[USE_DRAM_WRITES];
    double bytes = SECTOR_BYTES * (sectors > 0 ? 1 + of[USE_DRAM_WASTE] / sectors : 0);
    return predict_memory_ns(card, of[USE_DRAM_READS] * bytes, of[USE_DRAM_WRITES] * bytes);
}

/* The cycles that the launch needs of each limit, on the busiest multiprocessor. */
static void find_bounds(const Launch *launch, const Usage *usage, double bounds[LIMIT_COUNT])
{
    const GpuCard *card = launch->card;
    const GpuTiming *timing = card->timing;
    const double *of = usage->of;
    double per_sm = (double)div_round_up(launch->seen->shape.blocks, card->sm_count);
    double share = per_sm / (double)launch->seen->shape.blocks;
    for (GpuPipe pipe = 0; pipe < GPU_PIPE_COUNT; pipe++)
        bounds[pipe] = of[pipe] * share * WARP_SIZE / card->lanes[pipe];
    if (card->has_clusters && of[GPU_TENSOR] &&
        !has_warpgroup_products(launch->seen->code->listing))
        bounds[LIMIT_TENSOR] /= timing->mma_share;

    bounds[LIMIT_L2] =
        fmax(port_cycles(timing, of) * share, l2_cycles(timing, of) / card->sm_count);
    bounds[LIMIT_DRAM] = cycles_per_ns(card) * dram_ns(card, of);
    bounds[LIMIT_ATOMICS] = of[USE_ATOMIC_CYCLES];
    bounds[LIMIT_BLOCKS] = per_sm * timing->block_interval;
    bounds[LIMIT_LATENCY] =
        (double)launch->seen->waves * (launch->latency + timing->block_turnaround);
}

static double largest(const double *bounds, Limit first, Limit last)
{
    double most = 0;
    for (Limit limit = first; limit <= last; limit++)
        most = fmax(most, bounds[limit]);
    return most;
}

/* The cycles of a wave with so many blocks on a multiprocessor. A warp's own use of a unit is part
 * of its latency, so only the others' delays it. A block with barriers waits and works by turns, so
 * if it is alone the two times add up. */
static double wave_cycles(const Launch *launch, const double *bounds, double blocks)
{
    const Observation *seen = launch->seen;
    double part = blocks / (double)div_round_up(seen->shape.blocks, launch->card->sm_count);
    double warps = blocks * seen->warps;
    double others = 1 - 1 / ceil(warps / GPU_SCHEDULERS);
    double terms[] = {largest(bounds, LIMIT_ISSUE, LIMIT_BARRIER) * part * others,
                      bounds[LIMIT_L1] * part * (1 - 1 / warps),
                      largest(bounds, LIMIT_L2, LIMIT_ATOMICS) * part};
    double latency = launch->latency + launch->card->timing->block_turnaround;
    double sharpness = launch->card->timing->sharpness;
    double work = 0, most = largest(bounds, LIMIT_ISSUE, LIMIT_BLOCKS) * part;
    for (size_t i = 0; i < ARRAY_LEN(terms); i++)
        work += pow(terms[i], sharpness);
    work = pow(work, 1 / sharpness);
    sharpness = seen->code->has_barriers ? fmin(blocks, sharpness) : sharpness;
    return fmax(most, pow(pow(work, sharpness) + pow(latency, sharpness), 1 / sharpness));
}

/* A block that is much longer than the rest ends after them, and the later it starts the more so.
 */
static double with_stragglers(const Launch *launch, const double *bounds, double even)
{
    const Observation *seen = launch->seen;
    const Slice *slices = seen->visits.slices;
    double all = 0, earlier = 0, end = even, alone = wave_cycles(launch, bounds, 1);
    for (uint32_t i = 0; i < GRID_SLICES; i++)
        all += (double)slices[i].sum;
    double first_wave = all / (double)seen->waves;
    for (uint32_t i = 0; i < GRID_SLICES && all > 0; i++) {
        double start = even * fmax(earlier - first_wave, 0) / all;
        end =
            fmax(end, start + alone * (double)slices[i].longest * (double)seen->shape.blocks / all);
        earlier += (double)slices[i].sum;
    }
    return end;
}

static double launch_ns(const Launch *launch, const Usage *usage, double bounds[LIMIT_COUNT])
{
    const Observation *seen = launch->seen;
    find_bounds(launch, usage, bounds);
    uint64_t per_sm = div_round_up(seen->shape.blocks, launch->card->sm_count);
    uint64_t full_waves = per_sm / seen->resident, rest = per_sm % seen->resident;
    double cycles = (double)full_waves * wave_cycles(launch, bounds, seen->resident) +
                    (rest ? wave_cycles(launch, bounds, (double)rest) : 0);
    return with_stragglers(launch, bounds, cycles) / cycles_per_ns(launch->card) +
           launch->card->timing->kernel_us * 1e3;
}

static void add_usage(Usage *sum, const Usage *more, double times)
{
    for (Use use = 0; use < USE_COUNT; use++)
        sum->of[use] += more->of[use] * times;
}

static void count_instructions(const Observation *seen, OpUsage *ops)
{
    const GpuListing *listing = seen->code->listing;
    for (uint32_t i = 0; i < listing->ops.count; i++) {
        const GpuOp *op = &listing->ops.items[i];
        for (GpuPipe pipe = 0; pipe < GPU_PIPE_COUNT; pipe++)
            ops[i].actual.of[pipe] = ops[i].ideal.of[pipe] =
                op->cost.uses[pipe] * (double)seen->visits.of_all[op->block];
    }
}

/* Lines that share a bucket by chance add about the mean to each. */
static void count_contention(const Observation *seen, OpUsage *ops)
{
    double busiest = 0, all = 0;
    for (uint32_t i = 0; seen->visits.slice_ticks && i < ATOMIC_BUCKETS; i++) {
        busiest = fmax(busiest, (double)seen->visits.slice_ticks[i]);
        all += (double)seen->visits.slice_ticks[i];
    }
    for (uint32_t i = 0; all > 0 && i < seen->code->listing->ops.count; i++)
        ops[i].actual.of[USE_ATOMIC_CYCLES] = (busiest - all / ATOMIC_BUCKETS) / TICKS_PER_CYCLE *
                                              (double)seen->visits.op_ticks[i] / all;
}

/* ---- The worst line ---- */

typedef struct LineUsage {
    CodeLine line;
    Usage actual, ideal;
    double waits;
} LineUsage;
typedef VEC(LineUsage *) LineUsages;

static LineUsages sum_by_line(Observation *seen, const OpUsage *ops, const double *waits)
{
    Map by_line = {.arena = &seen->arena};
    LineUsages lines = {0};
    for (uint32_t i = 0; i < seen->code->listing->ops.count; i++) {
        const CodeLine *place = &seen->code->lines[i];
        if (!place->number || !ops[i].actual.of[GPU_ISSUE])
            continue;
        LineUsage *line = map_get(&by_line, place, sizeof *place);
        if (!line) {
            line = ARENA_NEW(&seen->arena, LineUsage);
            line->line = *place;
            map_put(&by_line, place, sizeof *place, line);
            VEC_PUSH(&seen->arena, &lines, line);
        }
        add_usage(&line->actual, &ops[i].actual, 1);
        add_usage(&line->ideal, &ops[i].ideal, 1);
        line->waits += waits[i];
    }
    return lines;
}

static double mended_ns(const Launch *launch, Usage total, const LineUsage *line)
{
    double bounds[LIMIT_COUNT];
    add_usage(&total, &line->actual, -1);
    add_usage(&total, &line->ideal, 1);
    for (Use use = 0; use < USE_COUNT; use++)
        total.of[use] = fmax(total.of[use], 0);
    return launch_ns(launch, &total, bounds);
}

static double part_in(const Launch *launch, const LineUsage *line, Limit limit)
{
    double bounds[LIMIT_COUNT];
    find_bounds(launch, &line->actual, bounds);
    return limit == LIMIT_LATENCY ? line->waits : limit == LIMIT_BLOCKS ? 0 : bounds[limit];
}

static bool is_wasteful(const LineUsage *line)
{
    for (Use use = 0; use < USE_COUNT; use++)
        if (line->ideal.of[use] < line->actual.of[use])
            return true;
    return false;
}

/* It is the one whose mending gains most; or else the one with most of what limits the kernel. */
static void find_worst_line(const Launch *launch, const Usage *total, LineUsages lines,
                            Prediction *p)
{
    const LineUsage *busiest = NULL, *mended = NULL;
    Limit limit = prediction_limit(p);
    double all = 0, most = 0, best_ns = p->ns / NOTABLE_GAIN;
    VEC_FOR_EACH (line, &lines) {
        double part = part_in(launch, *line, limit);
        double ns = is_wasteful(*line) ? mended_ns(launch, *total, *line) : p->ns;
        all += part;
        busiest = part > most ? *line : busiest;
        mended = ns < best_ns ? *line : mended;
        most = fmax(most, part);
        best_ns = fmin(best_ns, ns);
    }
    const LineUsage *worst = mended ? mended : busiest;
    if (!worst)
        return;
    p->file = worst->line.file;
    p->line = worst->line.number;
    p->line_share = all > 0 ? part_in(launch, worst, limit) / all : 0;
    p->mended_ns = mended ? best_ns : 0;
}

/* ---- The whole ---- */

static double tensor_flops(const Observation *seen)
{
    double flops = 0;
    VEC_FOR_EACH (op, &seen->code->listing->ops) {
        if (!op->cost.uses[GPU_TENSOR])
            continue;
        GpuTileShape shape = gpu_tile_shape(op->inst->opcode);
        double warps = gpu_op_kind(op) == PTX_OP_wgmma ? GPU_WARPGROUP : 1;
        flops += 2.0 * shape.m * shape.n * shape.k / warps * (double)seen->visits.of_all[op->block];
    }
    return flops;
}

static Prediction describe(const Observation *seen, const Usage *total)
{
    const GpuCard *card = seen->code->card;
    GpuOccupancy room = seen->occupancy;
    double waves = (double)seen->shape.blocks / card->sm_count / room.blocks;
    double occupancy = (double)room.blocks * seen->warps * WARP_SIZE / card->sm_threads;
    double per_sm = (double)div_round_up(seen->shape.blocks, card->sm_count);
    return (Prediction){
        .blocks = (double)seen->shape.blocks,
        .threads = seen->shape.threads,
        .registers = seen->code->resources.registers,
        .stack_bytes = seen->code->resources.stack_bytes,
        .resident = room.blocks,
        .by_slots = room.by_slots,
        .by_warps = room.by_warps,
        .by_registers = room.by_registers,
        .by_shared = room.by_shared,
        .occupancy = occupancy,
        .achieved_occupancy = occupancy * per_sm / room.blocks / (double)seen->waves,
        .waves = waves,
        .instructions = total->of[GPU_ISSUE],
        .tensor_flops = tensor_flops(seen),
        .l1_read_bytes = total->of[USE_L1_READS] * SECTOR_BYTES,
        .l2_read_bytes = total->of[USE_L2_READS] * SECTOR_BYTES,
        .l2_write_bytes = (total->of[USE_L2_WRITES] + total->of[USE_L2_ATOMICS]) * SECTOR_BYTES,
        .dram_read_bytes = total->of[USE_DRAM_READS] * SECTOR_BYTES,
        .dram_write_bytes = total->of[USE_DRAM_WRITES] * SECTOR_BYTES};
}

Prediction predict_launch(Observation *seen, L2Cache *cache)
{
    uint32_t count = seen->code->listing->ops.count;
    OpUsage *ops = ARENA_ARRAY(&seen->arena, OpUsage, count);
    double *waits = ARENA_ARRAY(&seen->arena, double, count), bounds[LIMIT_COUNT];
    count_instructions(seen, ops);
    count_contention(seen, ops);
    model_l1(seen, ops);
    l2_run_launch(cache, seen, ops);
    Launch launch = {seen, seen->code->card, model_latency(seen, ops, waits)};
    Usage total = {0};
    for (uint32_t i = 0; i < count; i++)
        add_usage(&total, &ops[i].actual, 1);

    Prediction prediction = describe(seen, &total);
    prediction.ns = launch_ns(&launch, &total, bounds);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        prediction.limit_ns[limit] = bounds[limit] / cycles_per_ns(launch.card);
    find_worst_line(&launch, &total, sum_by_line(seen, ops, waits), &prediction);
    return prediction;
}

double predicted_share(const Prediction *prediction, const GpuCard *card)
{
    double spread = fmin(prediction->blocks / card->sm_count, 1), share = prediction->waves;
    for (Limit limit = 0; limit < LIMIT_BLOCKS; limit++)
        share = fmax(share, prediction->limit_ns[limit] / prediction->ns *
                                (limit <= LIMIT_L2 ? spread : 1));
    return fmin(share, 1);
}
