#include "tools/check/layer/async.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/check/layer/bounds.h"
#include "tools/check/layer/mbarrier.h"
#include "tools/check/layer/move.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/proxy.h"
#include "tools/check/layer/sources.h"
#include "tools/check/layer/wgmma.h"

enum { WARPGROUP_THREADS = 128 };
enum { WGMMA_READERS = 3, BULK_READER = WGMMA_READERS, READERS };

/* Operations of one queue complete in order, so a reader may take the place of the one before. */
struct Chunk {
    Operation writers[CHUNK_WORDS];
    Operation readers[READERS];
};

static const struct {
    const char *name, *help;
} kinds[] = {
    [HOOK_CP_ASYNC] = {"a cp.async",
                       "the thread that started the copy must commit it and wait for its group "
                       "(cp.async.wait_group N, or __pipeline_wait_prior(N), leaves the newest N "
                       "groups in flight); other threads need a barrier after that wait"},
    [HOOK_BULK_LOAD] = {"a bulk copy",
                        "every thread that uses the data must first wait on the copy's mbarrier, "
                        "with the parity of this phase, or follow a thread that did; the phase "
                        "must expect all the bytes that are copied"},
    [HOOK_BULK_STORE] = {"a bulk store",
                         "the thread that started it must use cp.async.bulk.commit_group and then "
                         "cp.async.bulk.wait_group, whose .read form waits only until the source "
                         "has been read; other threads need a barrier after that wait"},
    [HOOK_WGMMA] = {"a wgmma",
                    "use wgmma.commit_group and then wgmma.wait_group before the operands are "
                    "refilled or released; wait_group N leaves the newest N groups in flight"},
};

static const char source_help[] = "an asynchronous copy may read its source at any time until it "
                                  "has been awaited; move the write after that wait";

const char *async_name(HookOperation kind)
{
    return kinds[kind].name;
}

static AsyncThread *thread_state(const Block *block, uint32_t thread)
{
    return &block->async->warps[thread / WARP_SIZE].lanes[thread % WARP_SIZE];
}

/* ---- Groups ---- */

static Queue queue_of(HookOperation kind, bool for_writes)
{
    if (kind == HOOK_BULK_STORE)
        return for_writes ? QUEUE_BULK_WRITES : QUEUE_BULK_READS;
    return kind == HOOK_WGMMA ? QUEUE_WGMMA : QUEUE_CP_ASYNC;
}

static void wait_for_groups(const Block *block, Groups *groups, uint32_t left_pending)
{
    uint32_t completed = groups->committed - min_u32(left_pending, groups->committed);
    groups->wait_site = block->context->site;
    if (completed <= groups->waits[0].completed)
        return;
    memmove(groups->waits + 1, groups->waits, sizeof groups->waits - sizeof groups->waits[0]);
    groups->waits[0].completed = completed;
    groups->waits[0].time = block->now;
}

static void serve_groups(const Block *block, uint32_t lanes, HookAsync hook)
{
    bool is_commit = hook.event == HOOK_COMMIT;
    Queue last = queue_of(hook.operation, is_commit || !hook.only_reads);
    FOR_EACH_LANE (lane, lanes) {
        for (Queue queue = queue_of(hook.operation, false); queue <= last; queue++) {
            Groups *groups = &async_warp(block)->lanes[lane].groups[queue];
            if (is_commit)
                groups->committed++;
            else
                wait_for_groups(block, groups, hook.left_pending);
        }
    }
}

static const Groups *groups_of(const Block *block, const Operation *operation, bool for_writes)
{
    return &thread_state(block, operation->thread)->groups[queue_of(operation->kind, for_writes)];
}

/* An operation with a group is one of the block whose memory it reaches. A wait that is too old to
 * be remembered is taken to be known to all. */
static bool follows_group_wait(const Access *access, uint32_t thread, const Operation *operation,
                               bool for_writes)
{
    const Block *owner = access_owner(access);
    const Groups *groups = groups_of(owner, operation, for_writes);
    size_t covering = 0;
    while (covering < REMEMBERED_WAITS && groups->waits[covering].completed >= operation->group)
        covering++;
    if (covering == 0 || covering == REMEMBERED_WAITS)
        return covering != 0;
    Stamp wait = ordering_stamp(owner, operation->thread, groups->waits[covering - 1].time);
    return ordering_precedes(access->block, thread, wait);
}

static bool is_in_flight(const Access *access, uint32_t lane, const Operation *operation,
                         bool for_writes)
{
    if (!operation->kind)
        return false;
    uint32_t thread = block_thread(access->block, lane);
    if (operation->group && follows_group_wait(access, thread, operation, for_writes))
        return false;
    const Clock *known = block_warp(access->block)->knowledge.acquired;
    return !operation->time || clock_time(known, operation->agent) < operation->time ||
           mbarrier_skips_wait(access->block, lane, operation);
}

/* ---- Reporting ---- */

static void explain_groups(const Block *block, Draft *draft, const Operation *operation,
                           bool for_writes)
{
    const Groups *groups = groups_of(block, operation, for_writes);
    Place wait = block_place(block, groups->wait_site);
    if (!groups->wait_site)
        return;
    if (groups->waits[0].completed >= operation->group)
        finding_note(draft, wait, "that thread waits for it here, but no barrier follows in time");
    else if (groups->committed < operation->group)
        finding_note(draft, wait, "this wait does not cover it, since it has not been committed");
    else
        finding_note(draft, wait, "that thread's latest wait leaves it in flight");
}

static void report(const Access *access, uint32_t lane, const Operation *operation, bool it_writes)
{
    const Block *block = access->block;
    uint32_t thread = block_thread(block, lane);
    Topic topic = block_topic(block, CHECK_RACE);
    topic.rival = block_place(block, operation->site);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    HookOperation own = async_operation_of(access);
    finding_say(&draft, "%s %s byte %" PRId64 " of %s while %s may still be %s it",
                own ? async_name(own) : "a thread", access_verb(access->how),
                bounds_offset(access->target, thread, access_address(access, lane)),
                bounds_describe(&draft, access->target), async_name(operation->kind),
                it_writes ? "writing" : "reading");
    finding_blame(&draft, block_culprit(block, thread));
    finding_rival(&draft, "thread %s starts it here",
                  draft_dim(&draft, dim_at(block->launch->shape, operation->thread)));
    if (access->target->use)
        object_add_notes(&draft, access->target->use->object);
    if (operation->kind == HOOK_BULK_LOAD)
        mbarrier_explain_early_use(block, &draft, operation);
    else
        explain_groups(access_owner(access), &draft, operation, it_writes);
    bool is_source = access->target->use && !it_writes;
    block_end_finding(block, &draft, is_source ? source_help : kinds[operation->kind].help);
}

/* ---- Accesses ---- */

/* One lane's access. */
typedef struct Probe {
    const Access *access;
    uint32_t lane;
    Operation own; /* of no kind for an ordinary access */
    bool writes;
} Probe;

/* An operation may write a place twice, and clamped indices make copies repeat each other. */
static bool is_harmless_overlap(const Probe *probe, const Operation *writer)
{
    const Operation *own = &probe->own;
    if (probe->access->how.kind == CUBIN_ATOMIC)
        return writer->reduces;
    if (!own->kind || !probe->writes)
        return false;
    bool is_same = own->site == writer->site && own->thread == writer->thread &&
                   own->group == writer->group && own->time == writer->time;
    return is_same || move_changes_nothing(probe->access, probe->lane);
}

static bool collides(const Probe *probe, const Operation *other, bool it_writes)
{
    if (!is_in_flight(probe->access, probe->lane, other, it_writes) ||
        (it_writes && is_harmless_overlap(probe, other)))
        return false;
    report(probe->access, probe->lane, other, it_writes);
    return true;
}

static bool probe_shared_word(const Probe *probe, size_t word)
{
    Chunk *chunk = &access_owner(probe->access)->async->shared[word / CHUNK_WORDS];
    Operation *writer = &chunk->writers[word % CHUNK_WORDS];
    bool is_reported = collides(probe, writer, true);
    if (probe->writes) {
        for (size_t i = 0; i < READERS && !is_reported; i++)
            is_reported = collides(probe, &chunk->readers[i], false);
        *writer = probe->own;
    } else if (probe->own.kind) {
        size_t warpgroup = probe->own.thread / WARPGROUP_THREADS;
        chunk->readers[probe->own.kind == HOOK_WGMMA ? warpgroup % WGMMA_READERS : BULK_READER] =
            probe->own;
        if (!writer->kind)
            is_reported |=
                proxy_check(probe->access, probe->lane,
                            access_owner(probe->access)->shared_start + word * WORD_BYTES);
    }
    return is_reported;
}

static bool probe_shared(const Probe *probe, uint64_t address)
{
    const Access *access = probe->access;
    uint64_t offset = address - access_owner(access)->shared_start;
    bool is_reported = false;
    for (size_t i = 0; i < div_round_up(access->bytes, WORD_BYTES); i++)
        is_reported |= probe_shared_word(probe, offset / WORD_BYTES + i);
    /* Only now is it known which mbarrier ends the copy. A peer's would not tell this block. */
    uint64_t *source = &async_warp(access->block)->lanes[probe->lane].source;
    if (*source && probe->writes && !access->target->peer)
        sources_add(access->block, *source, access->bytes, probe->own);
    *source = 0;
    return is_reported;
}

static bool probe_bulk_stores(const Probe *probe, uint64_t address)
{
    Async *async = probe->access->block->async;
    uint64_t chunk = address / CHUNK_BYTES;
    Operation *writer = map_get(&async->global_writes, &chunk, sizeof chunk);
    bool is_reported = writer && collides(probe, writer, true);
    if (!probe->writes || !probe->own.kind)
        return is_reported;
    if (!writer) {
        writer = ARENA_NEW(&async->arena, Operation);
        map_put(&async->global_writes, &chunk, sizeof chunk, writer);
    }
    *writer = probe->own;
    /* The rest of a chunk at a tensor's edge is not the store's. */
    if (probe->access->bytes < CHUNK_BYTES && !probe->own.reduces)
        writer->kind = HOOK_NO_OPERATION;
    return is_reported;
}

/* The narrower reads of a bulk or tensor copy are of its tensor map, or at the tensor's edge. */
static bool reads_source(const Probe *probe)
{
    uint32_t least = probe->own.kind == HOOK_CP_ASYNC ? WORD_BYTES : CHUNK_BYTES;
    return probe->own.kind && !probe->writes && probe->access->bytes >= least;
}

/* For memory that the kernel may write. */
static bool probe_global_word(const Probe *probe, uint64_t address)
{
    const Access *access = probe->access;
    bool is_bulk = probe->own.kind == HOOK_BULK_LOAD || probe->own.kind == HOOK_BULK_STORE;
    if (is_bulk && (probe->writes || reads_source(probe)) &&
        proxy_check(access, probe->lane, address))
        return true;
    const Operation *reader = probe->writes ? sources_find(access->block, address) : NULL;
    return reader && collides(probe, reader, false);
}

static bool probe_global(const Probe *probe, uint64_t address)
{
    const Access *access = probe->access;
    Use *use = access->target->use;
    bool is_reported = probe_bulk_stores(probe, address);
    if (!use->has_history)
        return is_reported;
    for (uint32_t at = 0; at < access->bytes && !is_reported; at += WORD_BYTES)
        is_reported = probe_global_word(probe, address + at);
    if (probe->writes && probe->own.kind)
        access->block->launch->spots[access->how.spot].is_bulk_store = true;
    if (!reads_source(probe))
        return is_reported;
    async_warp(access->block)->lanes[probe->lane].source = address;
    if (!use->is_source)
        use->is_source = true;
    return is_reported;
}

HookOperation async_operation_of(const Access *access)
{
    if (!access->block->async)
        return HOOK_NO_OPERATION;
    const AsyncWarp *warp = async_warp(access->block);
    uint32_t lanes = warp->busy_lanes & access->lanes;
    if (!lanes)
        return HOOK_NO_OPERATION;
    /* A copy ends by counting its bytes. */
    return access->how.releases ? HOOK_MBARRIER : warp->lanes[__builtin_ctz(lanes)].current.kind;
}

/* A multicast completes in each block that it writes, at the mbarrier with the same offset. */
static Operation operation_of_lane(const Access *access, uint32_t lane)
{
    const AsyncThread *thread = &async_warp(access->block)->lanes[lane];
    Operation operation = thread->current;
    if (operation.kind != HOOK_BULK_LOAD || access->target->area != AREA_SHARED)
        return operation;
    uint64_t offset = (thread->mbarrier - access->block->shared_start) % CUBIN_CLUSTER_STRIDE;
    bool is_source = access->how.kind == CUBIN_LOAD;
    mbarrier_adopt(access->block,
                   is_source ? thread->mbarrier : access_owner(access)->shared_start + offset,
                   &operation);
    return operation;
}

/* A tensor copy of TF32 rounds each chunk in place. That is no read of a source. */
static bool rereads_own_chunk(const Probe *probe)
{
    uint64_t *written = &async_warp(probe->access->block)->lanes[probe->lane].written;
    uint64_t chunk = access_address(probe->access, probe->lane) / CHUNK_BYTES;
    if (probe->writes)
        *written = chunk;
    return !probe->writes && *written == chunk;
}

bool async_check(const Access *access)
{
    const Block *block = access->block;
    const Target *target = access->target;
    if (target->area == AREA_LOCAL)
        wgmma_check_local(access);
    HookOperation kind = async_operation_of(access);
    bool is_shared = target->area == AREA_SHARED, is_reported = false;
    if (block->is_exhausted || kind == HOOK_MBARRIER || !(is_shared || target->use) ||
        !async_watches(block, target, access->how))
        return false;
    FOR_EACH_LANE (lane, access->lanes) {
        Probe probe = {access, lane, .writes = access->how.kind != CUBIN_LOAD};
        if (kind == HOOK_BULK_LOAD && is_shared && rereads_own_chunk(&probe))
            continue;
        if (kind)
            probe.own = operation_of_lane(access, lane);
        probe.own.reduces = kind && access->how.kind == CUBIN_ATOMIC;
        is_reported |=
            (is_shared ? probe_shared : probe_global)(&probe, access_address(access, lane));
    }
    return is_reported;
}

/* ---- Hooks ---- */

void async_begin(Block *block, uint32_t lanes, HookOperation kind, const uint64_t *mbarriers)
{
    AsyncWarp *warp = async_warp(block);
    warp->busy_lanes |= lanes;
    FOR_EACH_LANE (lane, lanes) {
        AsyncThread *thread = &warp->lanes[lane];
        Operation *operation = &thread->current;
        thread->written = 0;
        *operation =
            (Operation){block->context->site, (uint16_t)block_thread(block, lane), .kind = kind};
        if (kind == HOOK_BULK_LOAD)
            thread->mbarrier = mbarriers[lane];
        else
            operation->group = thread->groups[queue_of(kind, true)].committed + 1;
        if (kind == HOOK_BULK_STORE) {
            thread->store_site = operation->site;
            thread->store_group = operation->group;
        }
        if (kind == HOOK_CP_ASYNC) {
            operation->agent = block->base + FIRST_COPY_AGENT + operation->thread;
            operation->time = thread->tracked + 1;
        }
    }
}

void async_end(Block *block, uint32_t lanes)
{
    async_warp(block)->busy_lanes &= ~lanes;
}

void async_begin_block(Block *block)
{
    Async *async = check_alloc(1, sizeof *async + block->warp_count * sizeof(AsyncWarp));
    async->shared = check_alloc(block->launch->shared_bytes / CHUNK_BYTES + 1, sizeof(Chunk));
    async->global_writes.arena = async->mbarriers.arena = &async->arena;
    block->async = async;
}

/* Well-known kernels do this and work, so it is only a warning. */
static void warn_of_unfinished_stores(const Block *block)
{
    for (uint32_t i = 0; i < block->warp_count * WARP_SIZE; i++) {
        const AsyncThread *thread = thread_state(block, i);
        if (thread->store_group <= thread->groups[QUEUE_BULK_READS].waits[0].completed)
            continue;
        Topic topic = {CHECK_USE_AFTER_FREE, DOUBTFUL, block_place(block, thread->store_site),
                       .order = block->launch->task->order};
        Draft draft;
        if (!finding_begin(&draft, topic, 1))
            continue;
        finding_say(&draft,
                    "a block exits while this bulk store may still be reading its shared memory");
        finding_blame(&draft, block_culprit(block, i));
        block_end_finding(block, &draft,
                          "PTX does not promise that the memory outlasts the block; end with "
                          "cp.async.bulk.commit_group and cp.async.bulk.wait_group.read 0");
    }
}

void async_end_block(Block *block)
{
    Async *async = block->async;
    if (!async)
        return;
    if (!block_is_abandoned(block))
        warn_of_unfinished_stores(block);
    mbarrier_end_block(block);
    sources_end_block(block);
    for (HookSpace space = 0; space < HOOK_SPACES; space++)
        clock_release(async->proxy_fenced[space]);
    arena_free(&async->arena);
    free(async->shared);
    free(async);
    block->async = NULL;
}

void service_check_async(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    Block *block = block_of(context);
    HookAsync hook = {imm};
    if (!block->async)
        async_begin_block(block);
    switch ((HookEvent)hook.event) {
    case HOOK_BEGIN: async_begin(block, mask, hook.operation, values[0]); break;
    case HOOK_END: async_end(block, mask); break;
    case HOOK_COMMIT:
    case HOOK_WAIT_GROUP: serve_groups(block, mask, hook); break;
    case HOOK_PROXY_FENCE: proxy_fence(block, mask, hook.spaces); break;
    case HOOK_MBARRIER_INIT: mbarrier_init(block, mask, values[0]); break;
    case HOOK_MBARRIER_TRACK: mbarrier_track_copies(block, mask, values[0]); break;
    case HOOK_MBARRIER_WAIT: mbarrier_wait(block, mask, values); break;
    case HOOK_MULTIPLY: wgmma_issue(block, mask, hook.spot, values[0]); break;
    case HOOK_USE_SUMS: wgmma_check_use(block, mask, values[0]); break;
    case HOOK_WGMMA_FENCE: wgmma_fence(block); break;
    case HOOK_CHANGE: wgmma_mark_change(block, values[0]); break;
    case HOOK_USE_CHANGE: wgmma_use_change(block, values[0][trailing_zeros(mask)]); break;
    }
}
