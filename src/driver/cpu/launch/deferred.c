/* A block keeps its threads' copies, and the signals that follow them, in the order of their issue.
 * They are made with ordinary accesses, so that a fault names the copy's own thread and line. */
#include "driver/cpu/launch/deferred.h"

#include <stdlib.h>
#include <string.h>

#include "driver/cpu/launch/cluster.h"
#include "format/cubin/deferred.h"
#include "format/cubin/tensor_map.h"
#include "kernel_rt/access.h"

enum { LONGEST_COPY = 16, FIRST_CAPACITY = 1024 };

typedef struct Deferred {
    uint64_t to; /* of a signal, its mbarrier */
    uint64_t from;
    uint32_t data[LONGEST_COPY / 4]; /* the filling, until the source is read over it */
    uint32_t bytes, source_bytes, arrivals;
    uint32_t site;
    uint32_t age; /* how many groups its thread has committed to this queue since */
    uint16_t thread;
    uint8_t queue, atomic, element_bytes;
    bool is_signal, is_due, rounds;
} Deferred;

#define FOR_EACH_DEFERRED(each, block)             \
    for (Deferred *each = (block)->deferred.items; \
         each && each < (block)->deferred.items + (block)->deferred.count; each++)

/* ---- Making them ---- */

static void access(CubinContext *context, Deferred *copy, CubinAccessKind kind, uint32_t offset,
                   uint32_t bytes)
{
    uint32_t lane = copy->thread % WARP_SIZE, mask = 1U << lane, size = min_u32(bytes, 8);
    CubinAccess how = {.site = copy->site,
                       .lanes = WARP_SIZE,
                       .segment = 1,
                       .kind = (uint8_t)kind,
                       .atomic = copy->atomic,
                       .element_bytes = (uint8_t)size,
                       .element_count = (uint8_t)(bytes / size)};
    CubinLanes addresses = {0}, columns[LONGEST_COPY / 8];
    char *data = (char *)copy->data + offset;
    addresses[lane] = (kind == CUBIN_LOAD ? copy->from : copy->to) + offset + context->launch->bias;
    for (size_t i = 0; i < how.element_count; i++)
        memcpy((char *)columns[i] + lane * size, data + i * size, size);
    exec_access(context, &how, &mask, addresses, columns);
    for (size_t i = 0; i < how.element_count; i++)
        memcpy(data + i * size, (char *)columns[i] + lane * size, size);
}

static uint32_t widest_unit(const Deferred *copy)
{
    return is_power_of_two(copy->bytes) ? copy->bytes : 1;
}

static void read_source(CubinContext *context, Deferred *copy)
{
    uint32_t unit = copy->source_bytes == copy->bytes ? widest_unit(copy) : 1;
    for (uint32_t at = 0; at < copy->source_bytes; at += unit)
        access(context, copy, CUBIN_LOAD, at, unit);
    if (copy->rounds)
        tensor_round_to_tf32(copy->data, copy->source_bytes);
    copy->source_bytes = 0;
}

static void make_copy(CubinContext *context, Deferred *copy)
{
    read_source(context, copy);
    uint32_t unit = copy->element_bytes ? copy->element_bytes : widest_unit(copy);
    for (uint32_t at = 0; at < copy->bytes; at += unit)
        access(context, copy, copy->element_bytes ? CUBIN_ATOMIC : CUBIN_STORE, at, unit);
}

static void give_signal(CubinContext *context, const Deferred *signal)
{
    CubinLanes values[] = {{signal->to}, {signal->arrivals}, {-signal->bytes}};
    context->launch->services[CUBIN_SERVICE_MBARRIER_ARRIVE](context, 1, 0, values);
}

/* The running block makes them, even if they are another's of its cluster. */
static void complete_due(CubinContext *running, BlockContext *owner)
{
    uint32_t warp = running->warp;
    size_t kept = 0;
    FOR_EACH_DEFERRED(each, owner)
    {
        running->warp = each->thread / WARP_SIZE;
        if (!each->is_due)
            owner->deferred.items[kept++] = *each;
        else if (each->is_signal)
            give_signal(running, each);
        else
            make_copy(running, each);
    }
    owner->deferred.count = kept;
    running->warp = warp;
}

void deferred_finish(BlockContext *block)
{
    FOR_EACH_DEFERRED(each, block)
    each->is_due = true;
    complete_due(&block->context, block);
}

/* ---- The program's instructions ---- */

static void add(BlockContext *block, uint32_t lane, DeferCall call, Deferred item)
{
    DeferredList *list = &block->deferred;
    if (list->count == list->capacity) {
        size_t capacity = max_u64(2 * list->capacity, FIRST_CAPACITY);
        Deferred *items = realloc(list->items, capacity * sizeof *items);
        if (!items)
            fault_raise(&block->context, FAULT_NO_MEMORY, 0, NULL);
        *list = (DeferredList){items, list->count, capacity};
    }
    item.site = block->context.site;
    item.thread = (uint16_t)(block->context.warp * WARP_SIZE + lane);
    item.queue = call.queue;
    list->items[list->count++] = item;
}

static bool is_callers(const BlockContext *block, uint32_t mask, DeferCall call,
                       const Deferred *item)
{
    return item->queue == call.queue && item->thread / WARP_SIZE == block->context.warp &&
           mask >> item->thread % WARP_SIZE & 1;
}

static void commit(BlockContext *block, uint32_t mask, DeferCall call)
{
    FOR_EACH_DEFERRED(each, block)
    each->age += is_callers(block, mask, call, each);
}

static void wait_for_groups(BlockContext *block, uint32_t mask, DeferCall call, uint64_t pending)
{
    FOR_EACH_DEFERRED(each, block)
    each->is_due = is_callers(block, mask, call, each) && each->age > pending;
    complete_due(&block->context, block);
}

static void wait_for_reads(BlockContext *block, uint32_t mask, DeferCall call, uint64_t pending)
{
    FOR_EACH_DEFERRED(each, block)
    {
        if (is_callers(block, mask, call, each) && each->age > pending)
            read_source(&block->context, each);
    }
}

/* A bulk copy is a group of its own. An arrival after cp.async follows all the earlier ones. */
static void mark_with_its_copies(BlockContext *owner, Deferred *signal)
{
    for (Deferred *each = owner->deferred.items; each <= signal; each++)
        each->is_due |= each->thread == signal->thread && each->queue == signal->queue &&
                        (signal->queue == DEFER_CP_ASYNC || each->age == signal->age);
}

static void await(BlockContext *block, uint64_t mbarrier)
{
    for (uint32_t rank = 0; rank < cluster_size(block); rank++) {
        BlockContext *owner = cluster_member(block, rank);
        bool is_any_due = false;
        FOR_EACH_DEFERRED(each, owner)
        {
            if (each->is_signal && each->to == mbarrier) {
                mark_with_its_copies(owner, each);
                is_any_due = true;
            }
        }
        if (is_any_due)
            complete_due(&block->context, owner);
    }
}

static void await_each(BlockContext *block, uint32_t mask, CubinLanes *values)
{
    uint64_t previous = 0;
    FOR_EACH_LANE (lane, mask) {
        if (values[0][lane] == previous)
            continue;
        previous = values[0][lane];
        await(block, previous);
    }
}

static Deferred copy_of(DeferCall call, CubinLanes *values, uint32_t lane)
{
    Deferred copy = {.to = values[0][lane],
                     .from = values[1][lane],
                     .source_bytes = (uint32_t)values[2][lane],
                     .bytes = (uint32_t)values[3][lane],
                     .rounds = values[5][lane],
                     .atomic = call.atomic,
                     .element_bytes = call.element_bytes};
    memcpy(copy.data, (uint64_t[]){values[4][lane], values[4][lane]}, sizeof copy.data);
    return copy;
}

void service_defer(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    BlockContext *block = block_context_of(context);
    DeferCall call = {imm};
    switch ((DeferEvent)call.event) {
    case DEFER_COPY:
        FOR_EACH_LANE (lane, mask)
            add(block, lane, call, copy_of(call, values, lane));
        break;
    case DEFER_SIGNAL:
        FOR_EACH_LANE (lane, mask)
            add(block, lane, call,
                (Deferred){.to = values[0][lane],
                           .arrivals = (uint32_t)values[1][lane],
                           .bytes = (uint32_t)values[2][lane],
                           .is_signal = true});
        if (call.queue == DEFER_BULK_LOADS)
            commit(block, mask, call);
        break;
    case DEFER_COMMIT: commit(block, mask, call); break;
    case DEFER_WAIT_GROUP:
        wait_for_groups(block, mask, call, values[0][trailing_zeros(mask)]);
        break;
    case DEFER_WAIT_READS:
        wait_for_reads(block, mask, call, values[0][trailing_zeros(mask)]);
        break;
    case DEFER_AWAIT: await_each(block, mask, values); break;
    }
}
