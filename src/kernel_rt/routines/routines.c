#include "kernel_rt/routines/routines.h"

#include "base/os/processor.h"
#include "base/util.h"
#include "kernel_rt/fault.h"

static uint32_t find_bit(uint32_t mask, uint32_t base, int32_t offset)
{
    uint32_t step = offset < 0 ? UINT32_MAX : 1;
    uint32_t remaining = offset < 0 ? -(uint32_t)offset : (uint32_t)offset;
    if (offset == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    for (uint32_t position = base; position < 32; position += step) {
        if ((mask >> position & 1) && --remaining == 0)
            return position;
    }
    return UINT32_MAX;
}

void routine_find_bit(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)context, (void)imm;
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = find_bit((uint32_t)values[0][lane], (uint32_t)values[1][lane],
                                   (int32_t)values[2][lane]);
}

static uint64_t arrive(uint64_t state, uint64_t count, uint64_t more_bytes, bool drops)
{
    uint64_t field = low_bits(MBARRIER_COUNT_BITS), phase = state >> MBARRIER_PHASE_SHIFT;
    uint64_t expected = ((state >> MBARRIER_EXPECTED_SHIFT) - (drops ? count : 0)) & field;
    uint64_t pending = (state - count) & field;
    uint64_t bytes = ((state >> MBARRIER_BYTES_SHIFT) + more_bytes) &
                     low_bits(MBARRIER_PHASE_SHIFT - MBARRIER_BYTES_SHIFT);
    if (pending == 0 && bytes == 0) {
        pending = expected;
        phase ^= 1;
    }
    return phase << MBARRIER_PHASE_SHIFT | bytes << MBARRIER_BYTES_SHIFT |
           expected << MBARRIER_EXPECTED_SHIFT | pending;
}

/* An mbarrier is in shared memory, which only this worker touches. */
void routine_mbarrier_arrive(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    const uint64_t *completed = NULL;
    FOR_EACH_LANE (lane, mask) {
        uint64_t *state = (uint64_t *)(uintptr_t)(values[0][lane] + context->launch->bias);
        uint64_t before = *state;
        /* A warp's arrivals count as one, so none of them can belong to the next phase. */
        int64_t pending =
            state == completed ? 0 : (int64_t)(before & low_bits(MBARRIER_COUNT_BITS));
        if ((int32_t)values[1][lane] > pending && !(imm & MBARRIER_IS_CHECKED))
            exec_fault(context, 1U << lane, CUBIN_FAULT_EXTRA_ARRIVAL, NULL);
        values[0][lane] = before;
        *state = arrive(before, values[1][lane], values[2][lane], imm & MBARRIER_DROPS);
        if ((*state ^ before) >> MBARRIER_PHASE_SHIFT)
            completed = state;
    }
}

static unsigned __int128 pair_at(CubinLanes *words, uint32_t lane)
{
    return (unsigned __int128)words[1][lane] << 64 | words[0][lane];
}

void routine_swap_pair(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    FOR_EACH_LANE (lane, mask)
        context->access_addresses[lane] = values[PAIR_ADDRESS][lane] + context->launch->bias;
    context->access_mask = mask;
    if (context->launch->resolve)
        context->launch->resolve(context, CUBIN_ATOMIC);
    FOR_EACH_LANE (lane, mask) {
        void *memory = (void *)(uintptr_t)context->access_addresses[lane];
        unsigned __int128 expected, seen = imm ? pair_at(values + PAIR_EXPECTED, lane) : 0;
        do {
            expected = seen;
            seen = processor_swap_16(memory, expected, pair_at(values + PAIR_NEW, lane));
        } while (!imm && seen != expected);
        values[0][lane] = (uint64_t)seen;
        values[1][lane] = (uint64_t)(seen >> 64);
    }
}

static bool is_shared(const CubinContext *context, uint64_t address)
{
    enum { MOST_SHARED_BYTES = 1 << 20 }; /* of all the blocks in a context */
    return address + context->launch->bias - (uintptr_t)context->shared < MOST_SHARED_BYTES;
}

void routine_aligned_rows(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    RowRule rule = {imm};
    uint64_t *first = values[0], *stride = values[1], bits = 0;
    for (uint32_t lane = 0; lane < rule.lanes; lane++)
        bits |= first[lane] | stride[lane];
    if (!(bits & (rule.shared_alignment - 1U)))
        return;
    FOR_EACH_LANE (lane, mask & (uint32_t)low_bits(rule.lanes)) {
        uint64_t alignment =
            is_shared(context, first[lane]) ? rule.shared_alignment : rule.alignment;
        if (!((first[lane] | stride[lane]) & (alignment - 1)))
            continue;
        values[0][lane] += first[lane] & (alignment - 1) ? 0 : stride[lane];
        values[1][lane] = alignment;
        exec_fault(context, 1U << lane, CUBIN_FAULT_MISALIGNED_ROW, values);
    }
}

void routines_install(CubinService *services[CUBIN_SERVICE_COUNT])
{
    services[CUBIN_SERVICE_ROUNDED] = routine_rounded;
    services[CUBIN_SERVICE_FIND_BIT] = routine_find_bit;
    services[CUBIN_SERVICE_MULTIPLY_TILES] = routine_multiply_tiles;
    services[CUBIN_SERVICE_MBARRIER_ARRIVE] = routine_mbarrier_arrive;
    services[CUBIN_SERVICE_ALIGNED_ROWS] = routine_aligned_rows;
    services[CUBIN_SERVICE_MULTIPLY_SHARED] = routine_multiply_shared;
    services[CUBIN_SERVICE_COPY_BOX] = routine_copy_box;
    services[CUBIN_SERVICE_SWAP_PAIR] = routine_swap_pair;
}
