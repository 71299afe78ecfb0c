#include "driver/cpu/launch/parking.h"

enum { TURNS_PER_FAVOUR = 8, STALL_NS_PER_BLOCK = 50000 };

static void insert(Parking *parking, Parked *block)
{
    Parked *older = parking->newest;
    while (older && older->index > block->index)
        older = older->older;
    block->older = older;
    block->newer = older ? older->newer : parking->oldest;
    *(older ? &older->newer : &parking->oldest) = block;
    *(block->newer ? &block->newer->older : &parking->newest) = block;
    block->is_listed = true;
}

void parking_put(Parking *parking, Parked *block)
{
    lock_acquire(&parking->lock);
    if (!block->is_listed)
        insert(parking, block);
    block->is_out = false;
    lock_release(&parking->lock);
}

static Parked *first_present(Parked *block)
{
    while (block && block->is_out)
        block = block->newer;
    return block;
}

/* All take turns, but blocks most often wait for earlier ones, so the oldest has more. */
Parked *parking_take(Parking *parking)
{
    lock_acquire(&parking->lock);
    bool favours = parking->turns++ % TURNS_PER_FAVOUR == 0;
    Parked *block = favours ? NULL : first_present(parking->cursor);
    if (!block)
        block = first_present(parking->oldest);
    if (block && !favours)
        parking->cursor = block->newer;
    if (block)
        block->is_out = true;
    lock_release(&parking->lock);
    return block;
}

void parking_leave(Parking *parking, Parked *block)
{
    uint32_t limit = parking->limit;
    if (limit > parking->least_limit)
        atomic_compare_exchange_strong(&parking->limit, &limit, limit - 1);
    if (block->is_listed) {
        lock_acquire(&parking->lock);
        *(block->older ? &block->older->newer : &parking->oldest) = block->newer;
        *(block->newer ? &block->newer->older : &parking->newest) = block->older;
        if (parking->cursor == block)
            parking->cursor = block->newer;
        parking->turns = 0;
        block->is_listed = false;
        lock_release(&parking->lock);
    }
    parking->resident--;
}

/* Blocks that wait long may be waiting for one that has not begun. */
void parking_review(Parking *parking, bool any_ended, uint64_t now_ns)
{
    uint32_t limit = parking->limit;
    uint64_t since = parking->last_progress_ns;
    if (any_ended || !since)
        parking->last_progress_ns = now_ns;
    else if (limit < parking->most_limit && now_ns > since + (uint64_t)limit * STALL_NS_PER_BLOCK)
        atomic_compare_exchange_strong(&parking->limit, &limit,
                                       min_u32(2 * limit, parking->most_limit));
}
