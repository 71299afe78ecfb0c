#include "tools/prof/model/cost.h"

static Cost cost_of_global(const WarpAccess *access)
{
    enum { SLOTS = 256 }; /* of a hash table, so empty that searches seldom go on */
    uint8_t slots[SLOTS] = {0};
    uint64_t seen[WARP_SIZE + 1]; /* sectors, from 1 */
    uint32_t starts[WARP_SIZE + 1], addresses = 0, sectors = 0;
    FOR_EACH_LANE (lane, access->mask) {
        uint64_t address = access->base + access->offsets[lane];
        uint64_t sector = address / CUBIN_SECTOR_BYTES;
        uint8_t at = (uint8_t)(sector * 0x9e3779b97f4a7c15 >> 56);
        while (slots[at] && seen[slots[at]] != sector)
            at++;
        if (!slots[at]) {
            slots[at] = (uint8_t)++sectors;
            seen[sectors] = sector;
            starts[sectors] = 0;
        }
        uint32_t start = 1U << address % CUBIN_SECTOR_BYTES;
        addresses += !(starts[slots[at]] & start);
        starts[slots[at]] |= start;
    }
    uint32_t bytes = addresses * access->bytes;
    uint32_t fewest = (uint32_t)div_round_up(bytes, CUBIN_SECTOR_BYTES);
    return (Cost){sectors, sectors - min_u32(sectors, fewest), bytes};
}

static uint32_t shared_address(const WarpAccess *access, uint32_t lane)
{
    return (uint32_t)(access->base + access->offsets[lane]);
}

/* Whether every lane reads what the lane `distance` from it reads, or that one is idle. */
static bool lanes_pair_up(const WarpAccess *access, uint32_t distance)
{
    FOR_EACH_LANE (lane, access->mask)
        if ((access->mask >> (lane ^ distance) & 1) &&
            shared_address(access, lane) != shared_address(access, lane ^ distance))
            return false;
    return true;
}

/* A bank serves one row a pass, to any number of lanes. */
static Cost cost_of_phase(const WarpAccess *access, uint32_t lanes)
{
    uint32_t banks = 0, count = 0;
    FOR_EACH_LANE (lane, lanes) {
        banks |= 1U << shared_address(access, lane) / BANK_BYTES % BANKS;
        count++;
    }
    if ((uint32_t)__builtin_popcount(banks) == count) /* as is usual, each has its own */
        return (Cost){count > 0, 0, count * access->bytes};

    uint8_t latest[BANKS] = {0}, rows[BANKS] = {0}, earlier[WARP_SIZE]; /* lanes count from 1 */
    Cost cost = {0};
    FOR_EACH_LANE (lane, lanes) {
        uint32_t address = shared_address(access, lane), bank = address / BANK_BYTES % BANKS;
        bool is_new = true, is_new_row = true;
        for (uint32_t other = latest[bank]; other && is_new; other = earlier[other - 1]) {
            uint32_t theirs = shared_address(access, other - 1);
            is_new = theirs != address;
            is_new_row &= theirs / BANK_BYTES != address / BANK_BYTES;
        }
        if (!is_new)
            continue;
        earlier[lane] = latest[bank];
        latest[bank] = (uint8_t)(lane + 1);
        rows[bank] += is_new_row;
        cost.transactions = max_u32(cost.transactions, rows[bank]);
        cost.bytes += access->bytes;
    }
    return cost;
}

/* Wide accesses go in phases of 128 bytes: half a warp of 8 bytes each, a quarter of 16. A load
 * whose lanes pair up takes twice as many at once. tests/prof/banks.txt has the measurements. */
static Cost cost_of_shared(const WarpAccess *access, bool is_load)
{
    uint32_t width = BANK_ROW_BYTES / max_u32(access->bytes, BANK_BYTES);
    if (is_load && width < WARP_SIZE && (lanes_pair_up(access, 1) || lanes_pair_up(access, 2)))
        width *= 2;
    Cost total = {0};
    for (uint32_t first = 0; first < WARP_SIZE; first += width) {
        Cost phase = cost_of_phase(access, access->mask & (uint32_t)(low_bits(width) << first));
        total.transactions += phase.transactions;
        total.excess += phase.transactions - (phase.transactions > 0);
        total.bytes += phase.bytes;
    }
    return total;
}

Cost cost_of_access(CubinEvent event, const WarpAccess *access)
{
    /* A GPU retries most of these in a loop, as often as its timing makes it. */
    if (event == CUBIN_SHARED_ATOMIC)
        return (Cost){0};
    return access_is_shared(event) ? cost_of_shared(access, event == CUBIN_SHARED_LOAD)
                                   : cost_of_global(access);
}
