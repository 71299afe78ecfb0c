/* The L2 cache, for the sampled lines alone: a cache that is smaller in proportion misses as often
 * (Kessler, Hill and Wood, "A comparison of trace-sampling techniques for multi-megabyte caches").
 *
 * A real one loses its hits gradually as the data outgrows it. So the lines are dealt among several
 * caches of different sizes, each of which drops the line that was used longest ago. */
#include <math.h>
#include <string.h>

#include "tools/prof/predict/line_events.h"
#include "tools/prof/predict/usage.h"

/* Memory takes as long over fewer sectors of a line: see random.*.1024_MiB in the calibration. */
enum { FEWEST_SECTORS = 3 };
enum { PARTS = 8, SAMPLING = (1ULL << 32) / CUBIN_SAMPLED_HASHES };

typedef struct Line {
    uint64_t line;
    uint32_t fetched_sectors, written_words;
} Line;

typedef struct Part {
    Line *lines; /* the latest first */
    uint32_t count, capacity;
} Part;

struct L2Cache {
    const GpuCard *card;
    Part parts[PARTS];
};

/* In sectors. */
typedef struct Traffic {
    uint32_t read, written;
    uint32_t dirtied,
        filled; /* those that will be written; those read because they are partly new */
} Traffic;

L2Cache *l2_new(Arena *arena, const GpuCard *card)
{
    L2Cache *cache = ARENA_NEW(arena, L2Cache);
    const GpuTiming *timing = card->timing;
    cache->card = card;
    for (uint32_t i = 0; i < PARTS; i++) {
        double share = timing->l2_kept_share +
                       (timing->l2_lost_share - timing->l2_kept_share) * (i + 0.5) / PARTS;
        uint32_t capacity = (uint32_t)ceil(card->l2_bytes * share / LINE_BYTES / SAMPLING / PARTS);
        cache->parts[i] = (Part){ARENA_ARRAY(arena, Line, capacity), 0, capacity};
    }
    return cache;
}

void l2_empty(L2Cache *cache)
{
    for (uint32_t i = 0; i < PARTS; i++)
        cache->parts[i].count = 0;
}

static uint32_t whole_sectors(uint32_t words)
{
    return ~sectors_of(~words) & (uint32_t)low_bits(LINE_SECTORS);
}

static uint32_t waste_of(uint32_t sectors)
{
    return sectors ? FEWEST_SECTORS - min_u32(sectors, FEWEST_SECTORS) : 0;
}

static void evict(const Line *line, Traffic *traffic)
{
    uint32_t dirty = sectors_of(line->written_words);
    traffic->written += count_bits(dirty);
    traffic->filled +=
        count_bits(dirty & ~whole_sectors(line->written_words) & ~line->fetched_sectors);
}

/* Brings the line to the front. With fewer `hashes` sampled, the cache shrinks too. */
static Line *touch(L2Cache *cache, uint64_t line, uint32_t hashes, Traffic *traffic)
{
    Part *part = &cache->parts[(uint64_t)cubin_line_hash(line * LINE_BYTES) * PARTS / hashes];
    uint32_t capacity =
        (uint32_t)div_round_up((uint64_t)part->capacity * hashes, CUBIN_SAMPLED_HASHES);
    uint32_t at = 0;
    part->count = min_u32(part->count, capacity);
    while (at < part->count && part->lines[at].line != line)
        at++;
    Line found = at < part->count ? part->lines[at] : (Line){.line = line};
    if (at == capacity)
        evict(&part->lines[--at], traffic);
    part->count += at == part->count;
    memmove(part->lines + 1, part->lines, at * sizeof(Line));
    part->lines[0] = found;
    return part->lines;
}

/* Memory is read two sectors at a time. */
static uint32_t with_partners(uint32_t sectors)
{
    return sectors | (sectors & 5) << 1 | (sectors & 10) >> 1;
}

static Traffic run_event(L2Cache *cache, const LineEvent *event, uint32_t hashes)
{
    Traffic traffic = {0};
    Line *line = touch(cache, event->line, hashes, &traffic);
    uint32_t present = line->fetched_sectors | whole_sectors(line->written_words);
    uint32_t fetched = with_partners(sectors_of(event->read_words) & ~present) & ~present;
    traffic.read = count_bits(fetched);
    traffic.dirtied =
        count_bits(sectors_of(event->written_words) & ~sectors_of(line->written_words));
    line->fetched_sectors |= fetched;
    line->written_words |= event->written_words;
    return traffic;
}

/* What leaves the cache is charged to the launch's stores, or if it has none to its loads. */
static void charge_evictions(const Observation *launch, OpUsage *ops, const double *dirtied,
                             const Usage *evicted)
{
    uint32_t count = launch->code->listing->ops.count;
    double all_dirtied = 0, all_read = 0;
    for (uint32_t i = 0; i < count; i++) {
        all_dirtied += dirtied[i];
        all_read += ops[i].actual.of[USE_DRAM_READS];
    }
    for (uint32_t i = 0; i < count && all_dirtied + all_read > 0; i++) {
        double *of = ops[i].actual.of;
        double share = all_dirtied ? dirtied[i] / all_dirtied : of[USE_DRAM_READS] / all_read;
        for (Use use = USE_DRAM_READS; use <= USE_DRAM_WASTE; use++)
            of[use] += evicted->of[use] * share;
    }
}

/* A request waits for memory if any of its lines does. */
static void find_far_share(OpUsage *op, double visits)
{
    const double *of = op->actual.of;
    double asked = of[USE_L2_READS] + of[USE_L2_ATOMICS];
    if (asked > 0)
        op->far_share =
            1 - pow(1 - fmin(of[USE_DRAM_READS] / asked, 1), fmax(of[USE_L2_REQUESTS] / visits, 1));
}

static void find_ideal(OpUsage *op)
{
    double *ideal = op->ideal.of;
    const double *actual = op->actual.of;
    ideal[USE_DRAM_READS] =
        fmin(actual[USE_DRAM_READS], ideal[USE_L2_READS] + ideal[USE_L2_ATOMICS]);
    bool stores = actual[USE_L2_WRITES] > 0;
    ideal[USE_DRAM_WRITES] =
        stores ? fmin(actual[USE_DRAM_WRITES], ideal[USE_L2_WRITES]) : actual[USE_DRAM_WRITES];
}

void l2_run_launch(L2Cache *cache, Observation *launch, OpUsage *ops)
{
    const GpuListing *listing = launch->code->listing;
    line_events_merge(&launch->events, &launch->sampled_hashes);
    uint32_t hashes = launch->sampled_hashes;
    double scale = 0x1p32 / max_u32(hashes, 1);
    Usage evicted = {0};
    double *dirtied = ARENA_ARRAY(&launch->arena, double, listing->ops.count);
    for (size_t i = 0; i < launch->events.count; i++) {
        const LineEvent *event = &launch->events.items[i];
        Traffic traffic = run_event(cache, event, hashes);
        ops[event->op].actual.of[USE_DRAM_READS] += traffic.read * scale;
        dirtied[event->op] += traffic.dirtied;
        ops[event->op].actual.of[USE_DRAM_WASTE] += waste_of(traffic.read) * scale;
        evicted.of[USE_DRAM_WRITES] += traffic.written * scale;
        evicted.of[USE_DRAM_READS] += traffic.filled * scale;
        evicted.of[USE_DRAM_WASTE] +=
            (waste_of(traffic.written) + waste_of(traffic.filled)) * scale;
    }
    for (uint32_t i = 0; i < listing->ops.count; i++)
        find_far_share(&ops[i], (double)launch->visits.of_all[listing->ops.items[i].block]);
    charge_evictions(launch, ops, dirtied, &evicted);
    for (uint32_t i = 0; i < listing->ops.count; i++)
        find_ideal(&ops[i]);
}

/* Only the end of a long range can stay in the cache. */
double l2_run_range(L2Cache *cache, uint64_t address, uint64_t bytes, bool writes)
{
    uint64_t passed = bytes - min_u64(bytes, 2ULL * cache->card->l2_bytes), sectors = 0;
    for (uint64_t line = (address + passed) / LINE_BYTES; line * LINE_BYTES < address + bytes;
         line++) {
        if (cubin_line_hash(line * LINE_BYTES) >= CUBIN_SAMPLED_HASHES)
            continue;
        LineEvent event = {line, .read_words = writes ? 0 : UINT32_MAX,
                           .written_words = writes ? UINT32_MAX : 0};
        Traffic traffic = run_event(cache, &event, CUBIN_SAMPLED_HASHES);
        sectors += traffic.read + traffic.written + traffic.filled;
    }
    return (double)passed + (double)(sectors * SAMPLING * SECTOR_BYTES);
}
