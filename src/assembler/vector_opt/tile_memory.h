/* Buffers for tiles, which live in memory from one operation on them to the next. */
#pragma once

#include "assembler/vector_ir/builder.h"

typedef struct TileBuffer TileBuffer;

typedef struct TileMemory {
    VirKernel *kernel;
    VEC(TileBuffer *) buffers; /* by VirSlot.id; NULL for a slot with another home */
    uint32_t granules;         /* of all of them together */
} TileMemory;

/* Fills in `slots` with new ones that lie one after another. Each may be written only once, in
 * `body`, and has no offset yet. A panel is one slot with room after it. */
void tile_memory_reserve(TileMemory *memory, VirBody *body, IrType type, uint32_t count,
                         uint32_t bytes, VirSlot **slots);
/* Whether these are all of one buffer, in order. */
bool tile_memory_is_buffer(const TileMemory *memory, VirSlot *const *slots, uint32_t count);
/* Notes the instruction that fills a slot's buffer, and is needless if nothing else uses that. A
 * slot with another home has none. */
void tile_memory_set_writer(const TileMemory *memory, const VirSlot *slot, VirInst *writer);
VirInst *tile_memory_writer(const TileMemory *memory, const VirSlot *slot);
/* Moves each read down to its first use, and gives the buffers their offsets. Those that are never
 * in use together share memory. */
void tile_memory_place(TileMemory *memory);

static inline uint32_t register_bytes(IrType type)
{
    return WARP_SIZE * ir_type_bytes(type);
}
