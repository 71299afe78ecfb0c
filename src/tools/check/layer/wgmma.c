#include "tools/check/layer/wgmma.h"

#include "kernel_rt/routines/routines.h"

/* A ticket is the wgmma's group, then its site. A mark is 1 + the number of fences before the
 * change, then its site. */
enum { TICKET_GROUP_SHIFT = 32, WARPGROUP_WARPS = 4 };

static CubinService *plain_multiply;

static const Groups *groups_of(const Block *block, uint32_t lanes)
{
    return &async_warp(block)->lanes[trailing_zeros(lanes)].groups[QUEUE_WGMMA];
}

/* ---- Fences ---- */

void wgmma_fence(Block *block)
{
    async_warp(block)->wgmma_fences++;
    async_warp(block)->wgmma_fence_site = block->context->site;
}

static uint64_t mark_here(const Block *block)
{
    return (async_warp(block)->wgmma_fences + UINT64_C(1)) << TICKET_GROUP_SHIFT |
           block->context->site;
}

void wgmma_mark_change(Block *block, uint64_t *marks)
{
    uint64_t mark = mark_here(block);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        marks[lane] = mark;
}

void wgmma_use_change(Block *block, uint64_t mark)
{
    AsyncWarp *warp = async_warp(block);
    if (mark >> TICKET_GROUP_SHIFT > warp->wgmma_fences)
        warp->unfenced_mark = mark;
}

static void report_missing_fence(const Block *block, uint32_t lanes)
{
    const AsyncWarp *warp = async_warp(block);
    Topic topic = block_topic(block, CHECK_RACE);
    if (warp->wgmma_fences)
        topic.rival = block_place(block, (uint32_t)warp->unfenced_mark);
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a wgmma may see old values in its registers, since no wgmma.fence %s",
                warp->wgmma_fences ? "follows the thread's last change to them"
                                   : "comes before it");
    finding_blame(&draft, block_culprit(block, block_thread(block, trailing_zeros(lanes))));
    if (warp->wgmma_fences) {
        finding_rival(&draft, "the thread changes one here");
        finding_note(&draft, block_place(block, warp->wgmma_fence_site),
                     "the latest fence is here");
    }
    block_end_finding(block, &draft,
                      "put wgmma.fence before the first wgmma, and again after any code that sets "
                      "its accumulators or its registers of A");
}

void wgmma_issue(Block *block, uint32_t lanes, uint32_t spot, uint64_t *tickets)
{
    AsyncWarp *warp = async_warp(block);
    uint64_t group = groups_of(block, lanes)->committed + 1;
    if (!warp->wgmma_fences || warp->unfenced_mark)
        report_missing_fence(block, lanes);
    warp->unfenced_mark = 0;
    warp->wgmma_spot = spot;
    warp->ticket = group << TICKET_GROUP_SHIFT | block->context->site;
    FOR_EACH_LANE (lane, lanes)
        tickets[lane] = warp->ticket;
}

/* ---- Sums ---- */

static void check_ticket(const Block *block, uint32_t lanes, uint64_t ticket)
{
    const Groups *groups = groups_of(block, lanes);
    if (ticket >> TICKET_GROUP_SHIFT <= groups->waits[0].completed)
        return;
    Topic topic = block_topic(block, CHECK_RACE);
    topic.rival = block_place(block, (uint32_t)ticket);
    Draft draft;
    if (!finding_begin(&draft, topic, (uint64_t)__builtin_popcount(lanes)))
        return;
    finding_say(&draft, "a thread uses an accumulator while a wgmma may still be writing it");
    finding_blame(&draft, block_culprit(block, block_thread(block, trailing_zeros(lanes))));
    finding_rival(&draft, "the wgmma starts here");
    if (groups->wait_site)
        finding_note(&draft, block_place(block, groups->wait_site),
                     "the latest wait leaves it in flight");
    block_end_finding(block, &draft,
                      "use wgmma.commit_group and then wgmma.wait_group before the accumulators "
                      "are used; wait_group N leaves the newest N groups in flight");
}

void wgmma_check_use(Block *block, uint32_t lanes, const uint64_t *tickets)
{
    check_ticket(block, lanes, tickets[trailing_zeros(lanes)]);
}

static void follow_local_word(const Access *access, size_t word)
{
    AsyncWarp *warp = async_warp(access->block);
    HookAccess how = access->how;
    if (how.stores_sums)
        warp->tickets[word] = warp->ticket;
    else if (how.is_consumed || how.changes_local)
        check_ticket(access->block, access->lanes, warp->tickets[word]);
    if (how.changes_local)
        warp->marks[word] = mark_here(access->block);
    if (how.feeds_wgmma)
        wgmma_use_change(access->block, warp->marks[word]);
}

void wgmma_check_local(const Access *access)
{
    const Block *block = access->block;
    AsyncWarp *warp = async_warp(block);
    uint32_t local_bytes = block->launch->local_bytes;
    if (!warp->tickets && (access->how.stores_sums || access->how.changes_local)) {
        warp->tickets = ARENA_ARRAY(&block->async->arena, uint64_t, local_bytes / WORD_BYTES + 1);
        warp->marks = ARENA_ARRAY(&block->async->arena, uint64_t, local_bytes / WORD_BYTES + 1);
    }
    uint64_t address = access_address(access, trailing_zeros(access->lanes));
    size_t first = (address - block->local_start) % local_bytes / WORD_BYTES;
    for (size_t i = 0; warp->tickets && i < div_round_up(access->bytes, WORD_BYTES); i++)
        follow_local_word(access, first + i);
}

/* ---- Operands ---- */

/* Reads every `step`th chunk, a lane for each. */
static void read_chunks(Block *block, const uint32_t *offsets, size_t count, size_t step)
{
    HookAccess how = {0};
    how.kind = CUBIN_LOAD;
    how.element_bytes = sizeof(uint64_t);
    how.count = 2;
    how.spot = async_warp(block)->wgmma_spot;
    CubinLanes values[HOOK_DATA + 2 * 2] = {0};
    for (size_t next = 0; next < count;) {
        uint32_t lanes = 0;
        for (; lanes < WARP_SIZE && next < count; next += step)
            values[HOOK_ADDRESS][lanes++] = block->shared_start + offsets[next];
        service_check_access(block->context, (uint32_t)low_bits(lanes), how.imm, values);
    }
}

static void service_checked_multiply(CubinContext *context, uint32_t mask, uint64_t imm,
                                     CubinLanes *values)
{
    Block *block = block_of(context);
    if (block->async && !block->is_exhausted) {
        uint32_t offsets[WARPGROUP_MOST_CHUNKS];
        async_begin(block, UINT32_MAX, HOOK_WGMMA, NULL);
        read_chunks(block, offsets, warpgroup_chunks(context, imm, values, WARPGROUP_A, offsets),
                    1);
        /* All four warps read the whole of B, so each can answer for a quarter. */
        size_t first = context->warp % WARPGROUP_WARPS;
        size_t count = warpgroup_chunks(context, imm, values, WARPGROUP_B, offsets);
        read_chunks(block, offsets + first, count - first, WARPGROUP_WARPS);
        async_end(block, UINT32_MAX);
    }
    plain_multiply(context, mask, imm, values);
}

void wgmma_install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_multiply = services[CUBIN_SERVICE_MULTIPLY_SHARED];
    services[CUBIN_SERVICE_MULTIPLY_SHARED] = service_checked_multiply;
}
