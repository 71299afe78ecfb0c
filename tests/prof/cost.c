/* The model of shared memory's banks, against the passes that hardware took. */
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"
#include "tools/prof/model/cost.h"

TEST(passes_are_the_recorded_ones)
{
    FILE *file = fopen("banks.txt", "r");
    REQUIRE(file);
    char line[512];
    int patterns = 0;
    for (int number = 1; fgets(line, sizeof line, file); number++) {
        if (line[0] == '#')
            continue;
        char *at = line;
        uint64_t offsets[WARP_SIZE];
        WarpAccess access = {offsets, .bytes = (uint32_t)strtol(at, &at, 10)};
        long loads = strtol(at, &at, 10), stores = strtol(at, &at, 10);
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            long index = strtol(at, &at, 10);
            offsets[lane] = (uint64_t)index * access.bytes;
            access.mask |= (uint32_t)(index >= 0) << lane;
        }
        test_context(t, "banks.txt:%d", number);
        CHECK_EQ(cost_of_access(CUBIN_SHARED_LOAD, &access).transactions, loads);
        CHECK_EQ(cost_of_access(CUBIN_SHARED_STORE, &access).transactions, stores);
        patterns++;
    }
    fclose(file);
    CHECK_EQ(patterns, 172);
}
