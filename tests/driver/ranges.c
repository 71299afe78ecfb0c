/* The set of ranges, against a plain map of which units are taken. */
#include "base/ranges.h"

#include <string.h>

#include "base/random.h"
#include "support/test.h"

enum { LOW = 100, HIGH = 1100, SLOTS = 64, LONGEST = 40, ROUNDS = 20000 };

static uint64_t first_fit(Range *const *owners, uint64_t size)
{
    for (uint64_t at = LOW, run = 0; at < HIGH; at++)
        if ((run = owners[at] ? 0 : run + 1) == size)
            return at + 1 - size;
    return 0;
}

static void mark(Range **owners, const Range *range, Range *owner)
{
    for (uint64_t i = 0; i < range->size; i++)
        owners[range->start + i] = owner;
}

TEST(places_in_the_lowest_gap_and_finds_the_owner)
{
    static Range slots[SLOTS], *owners[HIGH];
    Ranges ranges = {0};
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t random = scramble(round), probe = (random >> 32) % HIGH;
        Range *slot = &slots[random % SLOTS];
        test_context(t, "round %d", (int)round);
        if (slot->size) {
            ranges_remove(&ranges, slot);
            mark(owners, slot, NULL);
            slot->size = 0;
        } else {
            slot->size = 1 + (random >> 8) % LONGEST;
            uint64_t want = first_fit(owners, slot->size);
            REQUIRE(ranges_place(&ranges, slot, LOW, HIGH) == (want != 0));
            REQUIRE(!want || slot->start == want);
            slot->size = want ? slot->size : 0;
            mark(owners, slot, slot);
        }
        REQUIRE(ranges_overlap(&ranges, probe, 1) == owners[probe]);
    }
}
