#include "tools/check/layer/clock.h"

#include "base/random.h"
#include "support/test.h"

enum { CLOCKS = 6, AGENTS = 40, STEPS = 3000 };

/* Neighbours, as a block's threads are, and numbers that differ only in their top bits. */
static uint64_t agent_number(unsigned index)
{
    return index % 2 ? index : (uint64_t)index << 58;
}

TEST(clocks_agree_with_plain_arrays)
{
    Clock *clocks[CLOCKS] = {0};
    uint64_t times[CLOCKS][AGENTS] = {0};
    for (uint64_t step = 1; step <= STEPS; step++) {
        uint64_t dice = scramble(step), time = (dice >> 32) % step + 1;
        unsigned a = dice % CLOCKS, b = (dice >> 8) % CLOCKS, agent = (dice >> 16) % AGENTS;
        unsigned action = (dice >> 24) % 16;
        if (action == 0)
            clock_clear(&clocks[a]);
        else if (action < 4)
            clock_join(&clocks[a], clocks[b]);
        else
            clock_advance(&clocks[a], agent_number(agent), time);

        bool covers = true;
        for (unsigned i = 0; i < AGENTS; i++) {
            uint64_t learnt = action < 4 ? times[b][i] : i == agent ? time : 0;
            times[a][i] = action ? max_u64(times[a][i], learnt) : 0;
            covers &= times[a][i] >= times[b][i];
            CHECK(clock_time(clocks[a], agent_number(i)) == times[a][i]);
            CHECK(clock_time(clocks[b], agent_number(i)) == times[b][i]);
        }
        CHECK(clock_covers(clocks[a], clocks[b]) == covers);
    }
    for (unsigned i = 0; i < CLOCKS; i++)
        clock_clear(&clocks[i]);
}
