/* A tensor copy, row by row. from_ptx/tensor.c has checked the map and the box's alignment. */
#include <string.h>

#include "base/util.h"
#include "format/cubin/tensor_map.h"
#include "kernel_rt/routines/routines.h"

enum { CHUNK_BYTES = 16, SWIZZLE_SHIFT = 3, ROWS_AHEAD = 8, LINE_BYTES = 64 };

typedef struct BoxCopy {
    CubinContext *context;
    uint32_t lane;
    TensorMap map;
    int64_t start[TENSOR_MOST_RANK];
    int64_t offset; /* of the next row, in shared memory */
    bool is_store;
} BoxCopy;

static void load_chunk(const TensorMap *map, char *cell, const char *global, uint64_t bytes_inside)
{
    uint32_t words[CHUNK_BYTES / sizeof(uint32_t)];
    memcpy(words, (uint64_t[]){map->fill, map->fill}, sizeof words);
    if (bytes_inside)
        memcpy(words, global, bytes_inside);
    if (map->type >= TENSOR_TF32)
        tensor_round_to_tf32(words, (unsigned)bytes_inside);
    memcpy(cell, words, sizeof words);
}

/* `address` is that of the tensor's row, and `length` is 0 if there is no such row. */
static void copy_row(BoxCopy *copy, uint64_t address, uint64_t length)
{
    const TensorMap *map = &copy->map;
    CubinContext *context = copy->context;
    uint64_t at = (uint64_t)copy->start[0] * map->element_bytes;
    char *global = (char *)(uintptr_t)(address + at + context->launch->bias),
         *shared = context->shared;
    int64_t offset = copy->offset, mask = map->swizzle_mask;
    int64_t end = offset + map->box[0] * map->element_bytes;
    copy->offset =
        offset + (int64_t)max_u64((uint64_t)(end - offset),
                                  (uint64_t)mask + CHUNK_BYTES); /* a row takes a whole swizzle */
    bool is_store = copy->is_store, rounds = !is_store && map->type >= TENSOR_TF32;
    /* Rows are too short and too far apart for the CPU to foresee. */
    for (int64_t i = 0; length && i < end - offset; i += LINE_BYTES)
        __builtin_prefetch(global + ROWS_AHEAD * map->strides[0] + i);
    /* The signal handler reads this. */
    context->access_addresses[copy->lane] = (uintptr_t)global;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    for (; offset < end; offset += CHUNK_BYTES, at += CHUNK_BYTES, global += CHUNK_BYTES) {
        char *cell = shared + (offset ^ (offset >> SWIZZLE_SHIFT & mask));
        uint64_t inside = at < length ? min_u64(length - at, CHUNK_BYTES) : 0;
        if (is_store && inside) /* all of a row's last chunk, as on an H100 */
            memcpy(global, cell, CHUNK_BYTES);
        else if (inside == CHUNK_BYTES && !rounds)
            memcpy(cell, global, CHUNK_BYTES);
        else if (!is_store)
            load_chunk(map, cell, global, inside);
    }
}

static void copy_along(BoxCopy *copy, unsigned axis, uint64_t address, uint64_t row_length)
{
    const TensorMap *map = &copy->map;
    if (axis == 0) {
        copy_row(copy, address, row_length);
        return;
    }
    for (int64_t along = 0; along < map->box[axis]; along += max_u32(map->steps[axis], 1)) {
        uint64_t at = (uint64_t)(copy->start[axis] + along);
        copy_along(copy, axis - 1, address + at * map->strides[axis - 1],
                   at < map->sizes[axis] ? row_length : 0);
    }
}

void routine_copy_box(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    if (context->launch->resolve) {
        memset(values[0], 0, sizeof values[0]);
        return;
    }
    FOR_EACH_LANE (lane, mask) {
        BoxCopy copy = {context, lane, .offset = (int32_t)values[BOX_OFFSET][lane],
                        .is_store = imm};
        const TensorMap *map = &copy.map;
        memcpy(&copy.map, (const void *)(uintptr_t)(values[BOX_MAP][lane] + context->launch->bias),
               sizeof *map);
        values[0][lane] = !map->slice_bytes;
        if (map->slice_bytes)
            continue;
        for (unsigned axis = 0; axis < map->rank; axis++)
            copy.start[axis] = (int32_t)values[BOX_FIRST_COORDINATE + axis][lane];
        context->access_mask = 1U << lane;
        copy_along(&copy, map->rank - 1U, map->address, map->sizes[0] * map->element_bytes);
    }
}
