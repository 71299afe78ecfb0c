#include "tools/check/layer/move.h"

#include "kernel_rt/access.h"

ALWAYS_INLINE void transfer(char *memory, uint64_t *slot, size_t size, bool is_load)
{
    uint64_t word = is_load ? 0 : *slot;
    if (!is_load) {
        memcpy(memory, &word, size);
        return;
    }
    memcpy(&word, memory, size);
    *slot = word;
}

ALWAYS_INLINE void move_row(const Access *access, uint32_t lanes, uint64_t *restrict row,
                            uint64_t shift, size_t size, bool is_load)
{
    const uint64_t *restrict addresses = access->values[HOOK_ADDRESS];
    if (lanes != UINT32_MAX) {
        FOR_EACH_LANE (lane, lanes)
            transfer((char *)(addresses[lane] + shift), &row[lane], size, is_load);
    } else if (access->is_run && access->bytes == size) {
        char *restrict run = (char *)(addresses[0] + shift);
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            transfer(run + lane * size, &row[lane], size, is_load);
    } else {
        for (size_t lane = 0; lane < WARP_SIZE; lane++)
            transfer((char *)(addresses[lane] + shift), &row[lane], size, is_load);
    }
}

ALWAYS_INLINE void move_rows(const Access *access, uint32_t lanes, CubinLanes *rows, uint64_t shift,
                             bool is_load)
{
    size_t size = access->how.element_bytes;
    for (size_t i = 0; i < access->how.count; i++, shift += size) {
        if (size == sizeof(uint32_t))
            move_row(access, lanes, rows[i], shift, sizeof(uint32_t), is_load);
        else if (size == sizeof(uint64_t))
            move_row(access, lanes, rows[i], shift, sizeof(uint64_t), is_load);
        else if (size == sizeof(uint8_t))
            move_row(access, lanes, rows[i], shift, sizeof(uint8_t), is_load);
        else
            move_row(access, lanes, rows[i], shift, sizeof(uint16_t), is_load);
    }
}

static VECTORISED void load_rows(const Access *access, CubinLanes *rows, uint64_t shift)
{
    move_rows(access, access->lanes, rows, shift, true);
}

static VECTORISED void store_rows(const Access *access, uint32_t lanes, CubinLanes *rows,
                                  uint64_t shift)
{
    move_rows(access, lanes, rows, shift, false);
}

void move_in(const Access *access, CubinLanes *rows, uint64_t shift)
{
    load_rows(access, rows, shift);
}

void move_out(const Access *access, uint32_t lanes, const CubinLanes *rows, uint64_t shift)
{
    store_rows(access, lanes, (CubinLanes *)rows, shift);
}

void move_fill(const Access *access, uint8_t byte, uint64_t shift)
{
    size_t bytes = access->bytes;
    if (access->is_run)
        memset((void *)(access_address(access, 0) + shift), byte, WARP_SIZE * bytes);
    else if (bytes == sizeof(uint32_t))
        FOR_EACH_LANE (lane, access->lanes)
            memset((void *)(access_address(access, lane) + shift), byte, sizeof(uint32_t));
    else
        FOR_EACH_LANE (lane, access->lanes)
            memset((void *)(access_address(access, lane) + shift), byte, bytes);
}

/* The plain accessor takes each row packed. */
ALWAYS_INLINE void call_accessor(const Access *access, uint32_t lanes, size_t size)
{
    HookAccess how = access->how;
    CubinContext *context = access->block->context;
    CubinLanes *rows = access->values + HOOK_DATA;
    size_t operands = how.kind == CUBIN_ATOMIC ? 1 + (how.atomic == CUBIN_ATOMIC_CAS) : how.count;
    char packed[8 * sizeof(CubinLanes)];
    FOR_EACH_LANE (lane, lanes) {
        context->access_addresses[lane] = access_address(access, lane) + move_shift(access);
        for (size_t i = 0; how.kind != CUBIN_LOAD && i < operands; i++)
            transfer(packed + (i * WARP_SIZE + lane) * size, &rows[i][lane], size, false);
    }
    CubinAccess plain = {.site = context->site,
                         .lanes = WARP_SIZE,
                         .segment = 1,
                         .kind = how.kind,
                         .atomic = how.atomic,
                         .element_bytes = (uint8_t)size,
                         .element_count = how.count,
                         .is_ordered = true,
                         .is_private = access->target->area != AREA_GLOBAL};
    exec_access(context, &plain, &lanes, context->access_addresses, packed);
    for (size_t i = 0; how.kind != CUBIN_STORE && i < how.count; i++)
        FOR_EACH_LANE (lane, lanes)
            transfer(packed + (i * WARP_SIZE + lane) * size, &rows[i][lane], size, true);
}

void move_ordered(const Access *access, uint32_t lanes)
{
    if (access->how.element_bytes == sizeof(uint32_t))
        call_accessor(access, lanes, sizeof(uint32_t));
    else
        call_accessor(access, lanes, access->how.element_bytes);
}

void move_store(const Access *access, uint32_t lanes)
{
    if (access->how.is_ordered)
        move_ordered(access, lanes);
    else
        move_out(access, lanes, access->values + HOOK_DATA, move_shift(access));
}

bool move_changes_nothing(const Access *access, uint32_t lane)
{
    const char *memory = tool_real_address(access_address(access, lane));
    size_t size = access->how.element_bytes;
    for (size_t i = 0; i < access->how.count; i++)
        if (memcmp(memory + i * size, &access->values[HOOK_DATA + i][lane], size) != 0)
            return false;
    return true;
}
