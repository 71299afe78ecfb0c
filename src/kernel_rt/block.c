#include "kernel_rt/block.h"

#include <string.h>

#include "base/map.h"

/* A loop that is left this soon is not waiting, and its lanes keep their place in the warp. */
enum { POLLS_BEFORE_RESTING = 8, MOST_REPRIEVES = 4096, BARRIER_NUMBER_BITS = 8 };
enum { HOLDS_PER_LOOK = 64, MOST_PIPELINE_ROUNDS = 256 };

static void add_path(ExecPaths *paths, ExecPath path)
{
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->items[i].region == path.region && paths->items[i].arg == path.arg) {
            paths->items[i].mask |= path.mask;
            return;
        }
    }
    paths->items[paths->count++] = path;
}

static void make_ready(ExecWarp *warp, uint32_t region, uint32_t mask)
{
    ExecPath *ready = warp->ready.items;
    uint32_t at = warp->ready.count;
    while (at && ready[at - 1].region < region)
        at--;
    if (at && ready[at - 1].region == region) {
        ready[at - 1].mask |= mask;
        return;
    }
    for (uint32_t i = warp->ready.count++; i > at; i--)
        ready[i] = ready[i - 1];
    ready[at] = (ExecPath){region, mask, 0};
}

/* Readies the paths whose argument, under `arg_mask`, is `arg`. */
static void release(ExecWarp *warp, ExecPaths *paths, uint32_t arg, uint32_t arg_mask)
{
    for (uint32_t i = paths->count; i-- > 0;) {
        if ((paths->items[i].arg & arg_mask) != arg)
            continue;
        make_ready(warp, paths->items[i].region, paths->items[i].mask);
        paths->items[i] = paths->items[--paths->count];
    }
}

static uint32_t lanes_waiting(const ExecPaths *paths, uint32_t arg, uint32_t arg_mask)
{
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < paths->count; i++)
        lanes |= (paths->items[i].arg & arg_mask) == arg ? paths->items[i].mask : 0;
    return lanes;
}

static void release_warp_sync(ExecBlock *block, ExecWarp *warp, uint32_t members)
{
    if (block->observer && block->observer->warp_sync)
        block->observer->warp_sync(block, (uint32_t)(warp - block->warps), members,
                                   lanes_waiting(&warp->at_warp_sync, members, UINT32_MAX));
    release(warp, &warp->at_warp_sync, members, UINT32_MAX);
}

static void release_complete_warp_syncs(ExecBlock *block, ExecWarp *warp)
{
    for (uint32_t i = 0; i < warp->at_warp_sync.count;) {
        uint32_t members = warp->at_warp_sync.items[i].arg;
        if (members & warp->alive & ~lanes_waiting(&warp->at_warp_sync, members, UINT32_MAX)) {
            i++;
            continue;
        }
        release_warp_sync(block, warp, members);
        i = 0;
    }
}

static void release_barrier_if_complete(ExecBlock *block, uint32_t number)
{
    ExecBarrier *barrier = &block->barriers[number];
    uint32_t expected = barrier->expected ? barrier->expected : block->warps_alive * WARP_SIZE;
    if (!barrier->arrived || barrier->arrived < expected)
        return;
    if (block->observer && block->observer->barrier)
        block->observer->barrier(block, number);
    barrier->arrived = 0;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        ExecWarp *warp = &block->warps[i];
        if (warp->signed_in >> number & 1)
            release(warp, &warp->at_barrier, number, CUBIN_ALL_BARRIERS - 1);
        warp->signed_in &= ~(1U << number);
    }
}

/* As in hardware, a barrier counts whole warps: one arrives when all its living lanes have. */
static void sign_in_if_gathered(ExecBlock *block, ExecWarp *warp)
{
    ExecPath first = warp->at_barrier.items[0];
    uint32_t number = first.arg % CUBIN_ALL_BARRIERS;
    if (warp->signed_in ||
        lanes_waiting(&warp->at_barrier, number, CUBIN_ALL_BARRIERS - 1) != warp->alive)
        return;
    block->barriers[number].arrived += WARP_SIZE;
    block->barriers[number].expected = first.arg >> BARRIER_NUMBER_BITS;
    if (block->kernel->regions[first.region].wait == CUBIN_WAIT_ARRIVE)
        release(warp, &warp->at_barrier, number, CUBIN_ALL_BARRIERS - 1);
    else
        warp->signed_in = 1U << number;
    release_barrier_if_complete(block, number);
}

/* Lanes may each bring a different argument. */
static void start_waiting(ExecPaths *paths, CubinExit exit, const uint32_t *args)
{
    for (uint32_t left = exit.mask; left;) {
        uint32_t arg = args[trailing_zeros(left)], differing = 0, same = left;
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            differing |= args[lane] ^ arg;
        if (differing)
            FOR_EACH_LANE (lane, left)
                same &= ~((uint32_t)(args[lane] != arg) << lane);
        add_path(paths, (ExecPath){exit.region, same, arg});
        left &= ~same;
    }
}

static void go_round(ExecWarp *warp, CubinExit exit)
{
    /* Lanes that leave are progress, but nested loops could show that sign for ever. */
    bool some_left = exit.mask != warp->polled_mask && (exit.mask & ~warp->polled_mask) == 0;
    warp->polls = some_left && warp->reprieves++ < MOST_REPRIEVES ? 0 : warp->polls + 1;
    warp->polled_mask = exit.mask;
    if (warp->polls < POLLS_BEFORE_RESTING && !warp->is_sleepy) {
        make_ready(warp, exit.region, exit.mask);
        return;
    }
    add_path(&warp->resting, (ExecPath){exit.region, exit.mask, 0});
}

static void finish_lanes(ExecBlock *block, ExecWarp *warp, uint32_t lanes)
{
    warp->alive &= ~lanes;
    block->threads_alive -= (uint32_t)__builtin_popcount(lanes);
    if (warp->alive)
        return;
    block->warps_alive--;
    for (uint32_t number = 0; number < CUBIN_ALL_BARRIERS; number++)
        release_barrier_if_complete(block, number);
}

static void run_path(ExecBlock *block, ExecWarp *warp, ExecPath path)
{
    CubinContext *context = block->context;
    const CubinRegion *regions = block->kernel->regions;
    warp->is_sleepy = false;
    context->exit_count = 0;
    context->alive = warp->alive;
    regions[path.region].run(context, path.mask);
    uint32_t finished = path.mask;
    for (uint32_t i = 0; i < context->exit_count; i++) {
        CubinExit exit = context->exits[i];
        finished &= ~exit.mask;
        switch (regions[exit.region].wait) {
        case CUBIN_WAIT_NONE: make_ready(warp, exit.region, exit.mask); break;
        case CUBIN_WAIT_POLL: go_round(warp, exit); break;
        case CUBIN_WAIT_WARP: start_waiting(&warp->at_warp_sync, exit, context->wait_args); break;
        default: start_waiting(&warp->at_barrier, exit, context->wait_args); break;
        }
    }
    if (finished)
        finish_lanes(block, warp, finished);
    if (warp->at_warp_sync.count)
        release_complete_warp_syncs(block, warp);
    if (warp->at_barrier.count)
        sign_in_if_gathered(block, warp);
}

static bool can_run(const ExecBlock *block, const ExecWarp *warp)
{
    return warp->ready.count && !(block->holds_warps && warp->resting.count);
}

/* Returns whether anything ran. */
static bool run_warp(ExecBlock *block, uint32_t index)
{
    ExecWarp *warp = &block->warps[index];
    if (!can_run(block, warp))
        return false;
    block->context->warp = index;
    while (can_run(block, warp))
        run_path(block, warp, warp->ready.items[--warp->ready.count]);
    return true;
}

static bool run_each_warp(ExecBlock *block)
{
    uint32_t first = 0, step = 1;
    if (block->shuffle) {
        block->shuffle = block->shuffle * 6364136223846793005U + 1442695040888963407U;
        first = (uint32_t)(block->shuffle >> 33) % block->warp_count;
        /* A prime above the number of warps visits each once. */
        static const uint8_t primes[] = {37, 41, 43, 47, 53, 59, 61, 67};
        step = primes[block->shuffle >> 61];
    }
    bool ran = false;
    for (uint32_t i = 0; i < block->warp_count; i++)
        ran |= run_warp(block, block->shuffle ? (first + i * step) % block->warp_count : i);
    return ran;
}

/* A mask that names lanes which will never come is undefined. A GPU usually carries on. */
static bool force_a_warp_sync(ExecBlock *block)
{
    for (uint32_t i = 0; i < block->warp_count; i++) {
        ExecWarp *warp = &block->warps[i];
        if (!warp->at_warp_sync.count)
            continue;
        ExecPath earliest = warp->at_warp_sync.items[0];
        for (uint32_t j = 1; j < warp->at_warp_sync.count; j++)
            if (warp->at_warp_sync.items[j].region < earliest.region)
                earliest = warp->at_warp_sync.items[j];
        release_warp_sync(block, warp, earliest.arg);
        return true;
    }
    return false;
}

/* The frame has all that a loop carries from one turn to the next. A probe of a hash table, or a
 * retried compare-and-swap, changes it; a wait for a lock does not. */
static void note_hold(const ExecBlock *block, ExecWarp *warp)
{
    if (!warp->resting.count || !warp->ready.count) {
        warp->is_spinning = false;
        return;
    }
    if (++warp->holds % HOLDS_PER_LOOK != 0)
        return;
    size_t size = block->kernel->frame_bytes;
    uint64_t state =
        hash_bytes(block->context->frames + (size_t)(warp - block->warps) * size, size);
    warp->is_spinning = state == warp->held_state;
    warp->held_state = state;
}

bool exec_is_held_by_spinning(const ExecBlock *block)
{
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (block->warps[i].is_spinning)
            return true;
    return false;
}

void exec_sleep(ExecBlock *block, const uint64_t *word, uint64_t bits)
{
    ExecWarp *warp = &block->warps[block->context->warp];
    warp->is_sleepy = true;
    warp->alarm = (ExecAlarm){word, bits, *word & bits};
}

static void wake(ExecWarp *warp)
{
    warp->polls = warp->reprieves = 0;
    warp->alarm.word = NULL;
    release(warp, &warp->resting, 0, 0);
}

static bool wake_by_alarms(ExecBlock *block)
{
    bool any = false;
    for (ExecWarp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        if (warp->alarm.word && (*warp->alarm.word & warp->alarm.bits) != warp->alarm.value) {
            any |= warp->resting.count != 0;
            wake(warp);
        }
    }
    return any;
}

static bool wake_pollers(ExecBlock *block)
{
    bool any = false;
    for (uint32_t i = 0; i < block->warp_count; i++) {
        ExecWarp *warp = &block->warps[i];
        any |= warp->resting.count != 0;
        if (block->holds_warps)
            note_hold(block, warp);
        wake(warp);
    }
    return any;
}

static uint32_t threads_of(const ExecBlock *block)
{
    CubinDim shape = block->context->launch->block;
    return shape.x * shape.y * shape.z;
}

static void begin_without_threads(ExecBlock *block)
{
    block->warp_count = (uint32_t)div_round_up(threads_of(block), WARP_SIZE);
    block->warps_alive = block->threads_alive = 0;
    memset(block->barriers, 0, sizeof block->barriers);
    for (uint32_t i = 0; i < block->warp_count; i++) {
        ExecWarp *warp = &block->warps[i];
        warp->alive = warp->polled_mask = warp->polls = warp->reprieves = warp->signed_in = 0;
        warp->held_state = warp->holds = warp->at_cluster_barrier = 0;
        warp->is_spinning = false;
        warp->alarm.word = NULL;
        warp->ready.count = warp->resting.count = warp->at_warp_sync.count =
            warp->at_barrier.count = 0;
    }
}

static void add_lanes(ExecBlock *block, ExecWarp *warp, uint32_t region, uint32_t lanes)
{
    block->warps_alive += !warp->alive;
    block->threads_alive += (uint32_t)__builtin_popcount(lanes);
    warp->alive |= lanes;
    make_ready(warp, region, lanes);
}

void exec_begin(ExecBlock *block, CubinDim index)
{
    block->context->block_index = index;
    begin_without_threads(block);
    for (uint32_t i = 0; i < block->warp_count; i++)
        add_lanes(block, &block->warps[i], block->kernel->entry_region,
                  (uint32_t)low_bits(min_u32(threads_of(block) - i * WARP_SIZE, WARP_SIZE)));
}

/* After a barrier, lockstep code counts in the lanes that left before it. */
void exec_take_over(ExecBlock *block, uint32_t region, uint32_t mask)
{
    CubinContext *context = block->context;
    if (!context->has_left)
        begin_without_threads(block);
    context->has_left = true;
    ExecWarp *warp = &block->warps[context->warp];
    uint32_t lanes = context->leaving[context->warp] = mask & ~warp->alive;
    if (lanes)
        add_lanes(block, warp, region, lanes);
}

ExecStatus exec_resume(ExecBlock *block)
{
    unsigned rounds = 0;
    while (block->warps_alive) {
        if (run_each_warp(block))
            continue;
        /* A pipeline that is getting on keeps its turn for a while, so that its tiles stay cached.
         */
        if (++rounds < MOST_PIPELINE_ROUNDS && wake_by_alarms(block))
            continue;
        if (wake_pollers(block))
            return EXEC_POLLING;
        if (!force_a_warp_sync(block))
            return EXEC_DEADLOCK;
    }
    return EXEC_DONE;
}
