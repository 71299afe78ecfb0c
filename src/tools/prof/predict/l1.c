/* The blocks of a traced wave share one L1 cache. Their warps take turns, each running one block of
 * code in a round. The cache keeps sectors in lines, and drops the line of a set that was used
 * longest ago. It passes every store on to the L2. */
#include <math.h>

#include "tools/prof/predict/usage.h"

enum { WAYS = 8, UNIFIED_CACHE_ARCH = 70, WARMING_SHARE = 4 };

typedef struct Way {
    uint32_t tag, sectors;
    uint32_t used_at, filled_in; /* a count of accesses, and a round */
} Way;

typedef struct Cache {
    const GpuListing *listing;
    Way *ways;
    uint32_t sets, accesses, round;
    bool is_counting;
    OpUsage *sums;    /* by operation */
    uint64_t *visits; /* by block: those that the sums cover */
} Cache;

static uint32_t capacity_bytes(const Observation *launch)
{
    const GpuCard *card = launch->code->card;
    if (card->arch < UNIFIED_CACHE_ARCH)
        return card->l1_bytes;
    uint64_t shared =
        gpu_shared_allocation(card, launch->shape.shared_bytes) * launch->occupancy.blocks;
    return card->l1_bytes - (uint32_t)min_u64(align_up(shared, 8 << 10), card->sm_shared_bytes);
}

static Way *way_for(Cache *cache, uint32_t tag)
{
    Way *set = cache->ways + (size_t)(tag % cache->sets) * WAYS, *way = set;
    for (Way *other = set; other < set + WAYS && way->tag != tag; other++)
        if (other->tag == tag || other->used_at < way->used_at)
            way = other;
    if (way->tag != tag)
        *way = (Way){.tag = tag};
    way->used_at = ++cache->accesses;
    return way;
}

/* Returns whether the warp must wait for the L2 cache, as it also does for a line on its way. */
static bool use_line(Cache *cache, const GpuOp *op, TraceWord word, Usage *usage)
{
    uint32_t sectors = word.line.sectors, sent = sectors;
    bool waits = true;
    if (op->access.action != GPU_ATOMIC && !op->access.skips_l1) {
        Way *way = way_for(cache, word.line.tag);
        sent = op->access.action == GPU_LOAD ? sectors & ~way->sectors : sectors;
        way->filled_in = sent && op->access.action == GPU_LOAD ? cache->round : way->filled_in;
        way->sectors |= sectors;
        waits = way->filled_in == cache->round;
    }
    static const Use traffic[] = {
        [GPU_LOAD] = USE_L2_READS, [GPU_STORE] = USE_L2_WRITES, [GPU_ATOMIC] = USE_L2_ATOMICS};
    usage->of[traffic[op->access.action]] += count_bits(sent);
    usage->of[USE_L2_REQUESTS] += sent != 0;
    /* See strided.read.16_MiB.* and strided.write.16_MiB.* in the calibration. */
    usage->of[USE_L2_READ_WASTE] += op->access.action == GPU_LOAD && count_bits(sent) == 1;
    usage->of[USE_L2_WRITE_WASTE] +=
        op->access.action == GPU_STORE && count_bits(sent) < LINE_SECTORS;
    usage->of[USE_L1_READS] += op->access.action == GPU_LOAD ? count_bits(sectors) : 0;
    return waits;
}

/* In the best order, the lanes' bytes would fill their sectors and lines. */
static void add_access(OpUsage *sum, const GpuOp *op, TraceWord access, const Usage *usage,
                       uint32_t sectors)
{
    double fewest_sectors =
        fmin(sectors, ceil(WARP_SIZE * (double)op->access.bytes / SECTOR_BYTES));
    for (Use use = USE_L1_READS; sectors && use <= USE_L2_ATOMICS; use++) {
        sum->actual.of[use] += usage->of[use];
        sum->ideal.of[use] += fmin(usage->of[use], fewest_sectors);
    }
    for (Use use = USE_L2_READ_WASTE; sectors && use <= USE_L2_REQUESTS; use++) {
        sum->actual.of[use] += usage->of[use];
        sum->ideal.of[use] += fmin(usage->of[use], 1);
    }
    sum->actual.of[GPU_L1] += access.access.passes;
    sum->ideal.of[GPU_L1] += access.access.fewest_passes;
}

static TraceWord *run_access(Cache *cache, TraceWord *event)
{
    const GpuOp *op = &cache->listing->ops.items[event->event.index];
    TraceWord access = event[1], *lines = event + 2;
    Usage usage = {0};
    uint32_t sectors = 0;
    for (uint32_t i = 0; i < access.access.line_count; i++) {
        event->event.misses |= use_line(cache, op, lines[i], &usage);
        sectors += count_bits(lines[i].line.sectors);
    }
    if (cache->is_counting)
        add_access(&cache->sums[event->event.index], op, access, &usage, sectors);
    return lines + access.access.line_count;
}

typedef struct Cursor {
    TraceWord *next, *end;
} Cursor;

static void run_turn(Cache *cache, Cursor *warp)
{
    if (!warp->next->event.is_access)
        cache->visits[warp->next++->event.index] += cache->is_counting;
    while (warp->next < warp->end && warp->next->event.is_access)
        warp->next = run_access(cache, warp->next);
}

static void run_wave(Cache *cache, const Observation *launch, TracedBlock *blocks, Cursor *warps)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < launch->resident * launch->warps; i++) {
        WarpTrace *trace = &blocks[i / launch->warps].warps[i % launch->warps];
        if (trace->words.count)
            warps[count++] = (Cursor){trace->words.items, trace->words.items + trace->words.count};
    }
    while (count) {
        uint32_t kept = 0;
        cache->round++;
        for (uint32_t i = 0; i < count; i++) {
            run_turn(cache, &warps[i]);
            if (warps[i].next < warps[i].end)
                warps[kept++] = warps[i];
        }
        count = kept;
    }
}

/* For an access that no traced warp came near: coalesced, and no hit. */
static OpUsage guess(const GpuOp *op)
{
    OpUsage usage = {0};
    double lines = ceil((double)op->access.bytes * op->access.lanes / LINE_BYTES);
    usage.actual.of[GPU_L1] = lines;
    if (op->access.space == GPU_GLOBAL) {
        usage.actual.of[op->access.action == GPU_LOAD ? USE_L2_READS : USE_L2_WRITES] =
            op->access.bytes;
        usage.actual.of[USE_L2_REQUESTS] = lines;
    }
    usage.ideal = usage.actual;
    return usage;
}

static void scale_to_launch(const Cache *cache, const Observation *launch, OpUsage *ops)
{
    for (uint32_t i = 0; i < cache->listing->ops.count; i++) {
        const GpuOp *op = &cache->listing->ops.items[i];
        uint64_t traced = cache->visits[op->block], all = launch->visits.of_all[op->block];
        if (!op->access.space || !all)
            continue;
        OpUsage sum = traced ? cache->sums[i] : guess(op);
        double scale = (double)all / (double)max_u64(traced, 1);
        for (Use use = 0; use < USE_COUNT; use++) {
            ops[i].actual.of[use] += sum.actual.of[use] * scale;
            ops[i].ideal.of[use] += sum.ideal.of[use] * scale;
        }
    }
}

void model_l1(Observation *launch, OpUsage *ops)
{
    Arena *arena = &launch->arena;
    const GpuListing *listing = launch->code->listing;
    uint32_t sets = capacity_bytes(launch) / LINE_BYTES / WAYS;
    Cache cache = {listing, ARENA_ARRAY(arena, Way, (size_t)sets * WAYS), sets,
                   .sums = ARENA_ARRAY(arena, OpUsage, listing->ops.count),
                   .visits = ARENA_ARRAY(arena, uint64_t, listing->blocks.count)};
    Cursor *warps = ARENA_ARRAY(arena, Cursor, (size_t)launch->resident * launch->warps);
    /* Where waves are left out, the first that are traced only warm the cache. */
    uint32_t warming =
        launch->waves > launch->traced_waves ? launch->traced_waves / WARMING_SHARE : 0;
    for (uint32_t wave = 0; wave < launch->traced_waves; wave++) {
        cache.is_counting = wave >= warming;
        run_wave(&cache, launch, launch->traced + (size_t)wave * launch->resident, warps);
    }
    scale_to_launch(&cache, launch, ops);
}
