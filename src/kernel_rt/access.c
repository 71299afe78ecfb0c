#include "kernel_rt/access.h"

#include <string.h>

#include "base/os/processor.h"
#include "base/util.h"
#include "kernel_rt/atomic.h"
#include "kernel_rt/fault.h"

enum { HALF_WARP = WARP_SIZE / 2 };

typedef uint64_t Pair __attribute__((vector_size(16)));

ALWAYS_INLINE void spell_out(const CubinAccess *access, const uint64_t *starts, uint32_t first_lane,
                             uint64_t *addresses)
{
    const uint64_t *wrap_lanes = starts + access->lanes / access->segment;
    unsigned segment_bits = trailing_zeros(access->segment);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t segment = (first_lane + lane) >> segment_bits,
                 place = (first_lane + lane) & (access->segment - 1U);
        addresses[lane] = starts[segment] + place * (uint64_t)access->stride;
        if (access->jump && place > wrap_lanes[segment])
            addresses[lane] += (uint64_t)access->jump;
    }
}

static void refuse_misaligned(CubinContext *context, uint32_t mask, uint32_t bytes)
{
    CubinLanes addresses;
    uint32_t culprits = 0;
    FOR_EACH_LANE (lane, mask) {
        addresses[lane] = context->access_addresses[lane] - context->launch->bias;
        culprits |= (uint32_t)(addresses[lane] % bytes != 0) << lane;
    }
    if (culprits)
        exec_fault(context, culprits, CUBIN_FAULT_MISALIGNED, &addresses);
}

/* One instruction moves it all: libraries pack a flag beside a value and rely on that. */
static void move_whole(void *to, const void *from, uint32_t bytes)
{
    switch (bytes) {
    case 1: *(volatile uint8_t *)to = *(const volatile uint8_t *)from; break;
    case 2: *(volatile uint16_t *)to = *(const volatile uint16_t *)from; break;
    case 4: *(volatile uint32_t *)to = *(const volatile uint32_t *)from; break;
    case 8: *(volatile uint64_t *)to = *(const volatile uint64_t *)from; break;
    default:
        for (uint32_t i = 0; i < bytes / sizeof(Pair); i++)
            ((volatile Pair *)to)[i] = ((const volatile Pair *)from)[i];
    }
}

static void move_ordered(const CubinAccess *access, uint32_t mask, const uint64_t *addresses,
                         char *data)
{
    size_t size = access->element_bytes, column = size * access->lanes;
    _Alignas(Pair) char whole[8 * sizeof(uint64_t)] = {0};
    FOR_EACH_LANE (lane, mask) {
        void *memory = (void *)addresses[lane];
        if (access->kind == CUBIN_LOAD)
            move_whole(whole, memory, size * access->element_count);
        for (size_t i = 0; i < access->element_count; i++) {
            char *element = data + i * column + lane * size;
            memcpy(access->kind == CUBIN_LOAD ? element : whole + i * size,
                   access->kind == CUBIN_LOAD ? whole + i * size : element, size);
        }
        if (access->kind == CUBIN_STORE)
            move_whole(memory, whole, size * access->element_count);
    }
}

ALWAYS_INLINE void copy(char *memory, char *element, size_t size, bool is_load)
{
    memcpy(is_load ? element : memory, is_load ? memory : element, size);
}

/* One element for each lane of half a warp, which is a whole row of most two-dimensional blocks. */
ALWAYS_INLINE void move_half_warp(const uint64_t *addresses, char *data, size_t size, bool is_load)
{
    uint64_t gaps = 0, differences = 0;
    for (size_t lane = 0; lane < HALF_WARP; lane++) {
        differences |= addresses[lane] - addresses[0];
        gaps |= addresses[lane] - addresses[0] - lane * size;
    }
    if (!gaps) {
        copy((char *)addresses[0], data, HALF_WARP * size, is_load);
    } else if (!differences && is_load) {
        uint64_t value;
        memcpy(&value, (char *)addresses[0], size);
        for (size_t lane = 0; lane < HALF_WARP; lane++)
            memcpy(data + lane * size, &value, size);
    } else {
        for (size_t lane = 0; lane < HALF_WARP; lane++)
            copy((char *)addresses[lane], data + lane * size, size, is_load);
    }
}

ALWAYS_INLINE void move_plain(const CubinAccess *access, uint32_t mask, const uint64_t *addresses,
                              char *data, size_t size, bool is_load)
{
    if (access->element_count == 1 && mask == UINT32_MAX) {
        move_half_warp(addresses, data, size, is_load);
        move_half_warp(addresses + HALF_WARP, data + HALF_WARP * size, size, is_load);
        return;
    }
    for (size_t i = 0; i < access->element_count; i++, data += size * access->lanes) {
        if (mask == UINT32_MAX)
            for (size_t lane = 0; lane < WARP_SIZE; lane++)
                copy((char *)addresses[lane] + i * size, data + lane * size, size, is_load);
        else
            FOR_EACH_LANE (lane, mask)
                copy((char *)addresses[lane] + i * size, data + lane * size, size, is_load);
    }
}

ALWAYS_INLINE void move_sized(const CubinAccess *access, uint32_t mask, const uint64_t *addresses,
                              char *data, bool is_load)
{
    switch (access->element_bytes) {
    case 1: move_plain(access, mask, addresses, data, 1, is_load); break;
    case 2: move_plain(access, mask, addresses, data, 2, is_load); break;
    case 4: move_plain(access, mask, addresses, data, 4, is_load); break;
    default: move_plain(access, mask, addresses, data, 8, is_load); break;
    }
}

ALWAYS_INLINE void access_for_warp(CubinContext *context, const CubinAccess *access, uint32_t mask,
                                   char *data)
{
    const uint64_t *addresses = context->access_addresses;
    uint32_t bytes = (uint32_t)access->element_bytes * access->element_count;
    uint64_t bits = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        bits |= addresses[lane];
    if (bits & (bytes - 1))
        refuse_misaligned(context, mask, bytes);
    context->access_mask = mask;
    /* The signal handler reads the context. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (context->launch->resolve && !access->is_private)
        context->launch->resolve(context, access->kind);
    if (access->kind == CUBIN_ATOMIC)
        exec_atomic(access, mask, addresses, data);
    else if (access->is_ordered)
        move_ordered(access, mask, addresses, data);
    else if (access->kind == CUBIN_LOAD)
        move_sized(access, mask, addresses, data, true);
    else
        move_sized(access, mask, addresses, data, false);
}

static VECTORISED void access_for_group(CubinContext *context, const CubinAccess *access,
                                        const uint32_t *masks, const uint64_t *starts, void *data)
{
    uint32_t first_warp = context->warp;
    context->site = access->site;
    for (uint32_t lane = 0; lane < access->lanes; lane += WARP_SIZE) {
        uint32_t mask = masks[lane / WARP_SIZE];
        if (!mask)
            continue;
        context->warp = first_warp + lane / WARP_SIZE;
        if (access->segment > 1)
            spell_out(access, starts, lane, context->access_addresses);
        else if (starts != context->access_addresses)
            memcpy(context->access_addresses, starts + lane, sizeof(CubinLanes));
        access_for_warp(context, access, mask, (char *)data + (size_t)lane * access->element_bytes);
    }
    context->warp = first_warp;
}

void exec_access(CubinContext *context, const CubinAccess *access, const uint32_t *masks,
                 const uint64_t *starts, void *data)
{
    access_for_group(context, access, masks, starts, data);
}
