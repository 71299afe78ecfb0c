#include "assembler/vector_opt/tile_memory.h"

#include <string.h>

#include "assembler/vector_opt/passes.h"

enum { GRANULE = 128 };

struct TileBuffer {
    VirBody *body;
    VirSlot **slots;
    uint32_t count, granules;
    VirInst *writer;    /* or NULL */
    VirInst *last_user; /* in `body`: it may hold the real one */
    TileBuffer *next_to_end;
    bool is_placed;
};

void tile_memory_reserve(TileMemory *memory, VirBody *body, IrType type, uint32_t count,
                         uint32_t bytes, VirSlot **slots)
{
    VirKernel *kernel = memory->kernel;
    TileBuffer *buffer = ARENA_NEW(kernel->arena, TileBuffer);
    *buffer = (TileBuffer){body, ARENA_ARRAY(kernel->arena, VirSlot *, count), count,
                           .granules = (uint32_t)align_up(bytes, GRANULE) / GRANULE};
    memory->granules += buffer->granules;
    while (memory->buffers.count < kernel->slots.count)
        VEC_PUSH(kernel->arena, &memory->buffers, NULL);
    for (uint32_t i = 0; i < count; i++) {
        buffer->slots[i] = slots[i] = vir_new_slot(kernel, type, VIR_VARYING, VIR_IN_TILES);
        VEC_PUSH(kernel->arena, &memory->buffers, buffer);
    }
}

static TileBuffer *buffer_of(const TileMemory *memory, const VirSlot *slot)
{
    return slot && slot->id < memory->buffers.count ? memory->buffers.items[slot->id] : NULL;
}

bool tile_memory_is_buffer(const TileMemory *memory, VirSlot *const *slots, uint32_t count)
{
    const TileBuffer *buffer = buffer_of(memory, slots[0]);
    return buffer && buffer->count == count &&
           memcmp((const void *)buffer->slots, (const void *)slots, count * sizeof *slots) == 0;
}

void tile_memory_set_writer(const TileMemory *memory, const VirSlot *slot, VirInst *writer)
{
    if (buffer_of(memory, slot))
        buffer_of(memory, slot)->writer = writer;
}

VirInst *tile_memory_writer(const TileMemory *memory, const VirSlot *slot)
{
    return buffer_of(memory, slot) ? buffer_of(memory, slot)->writer : NULL;
}

static VirInst *ancestor_in(VirInst *inst, const VirBody *body)
{
    while (inst->body != body)
        inst = inst->body->owner;
    return inst;
}

static void sink_reads(const TileMemory *memory)
{
    VirKernel *kernel = memory->kernel;
    bool *is_used = ARENA_ARRAY(kernel->arena, bool, kernel->inst_count);
    VIR_FOR_EACH (inst, &kernel->body) {
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            VirInst *read = inst->args[i];
            if (read->op != VIR_GET || !buffer_of(memory, read->slot) || is_used[read->id])
                continue;
            VirInst *user = ancestor_in(inst, read->body);
            is_used[read->id] = true;
            vir_remove(read);
            vir_insert(user->body, user, read);
        }
    }
}

/* ---- A linear scan ---- */

/* The buffer that an instruction uses through an operand, or by itself for an index past those. */
static TileBuffer *used_buffer(const TileMemory *memory, const VirInst *inst, uint32_t index)
{
    if (index == inst->arg_count)
        return buffer_of(memory, inst->slot);
    return inst->args[index]->op == VIR_ADDRESS ? buffer_of(memory, inst->args[index]->slot) : NULL;
}

typedef struct Scan {
    const TileMemory *memory;
    bool *is_taken;      /* by granule */
    TileBuffer **ending; /* by VirInst.id: a list of those that it is the last to use */
} Scan;

static void mark(const Scan *scan, const TileBuffer *buffer, bool is_taken)
{
    memset(scan->is_taken + buffer->slots[0]->offset / GRANULE, is_taken, buffer->granules);
}

/* The lowest room is the likeliest to be in the cache. */
static void place(const Scan *scan, TileBuffer *buffer)
{
    uint32_t end = 0;
    for (uint32_t free = 0; free < buffer->granules; end++)
        free = scan->is_taken[end] ? 0 : free + 1;
    VirKernel *kernel = scan->memory->kernel;
    kernel->tile_bytes = max_u32(kernel->tile_bytes, end * GRANULE);
    for (uint32_t i = 0; i < buffer->count; i++)
        buffer->slots[i]->offset =
            (end - buffer->granules) * GRANULE + i * register_bytes(buffer->slots[i]->type);
    mark(scan, buffer, true);
    buffer->is_placed = true;
    buffer->next_to_end = scan->ending[buffer->last_user->id];
    scan->ending[buffer->last_user->id] = buffer;
}

static void scan_body(const Scan *scan, const VirBody *body)
{
    for (const VirInst *inst = body->first; inst; inst = inst->next) {
        TileBuffer *used = buffer_of(scan->memory, inst->slot);
        if (used && !used->is_placed)
            place(scan, used);
        for (unsigned i = 0; i < vir_op_info(inst->op).bodies; i++)
            scan_body(scan, &inst->bodies[i]);
        for (TileBuffer *ended = scan->ending[inst->id]; ended; ended = ended->next_to_end)
            mark(scan, ended, false);
    }
}

static void find_last_users(const TileMemory *memory)
{
    VIR_FOR_EACH (inst, &memory->kernel->body) {
        for (uint32_t i = 0; i <= inst->arg_count; i++) {
            TileBuffer *used = used_buffer(memory, inst, i);
            if (used)
                used->last_user = ancestor_in(inst, used->body);
        }
    }
}

static void drop_needless_writers(const TileMemory *memory)
{
    find_last_users(memory);
    VEC_FOR_EACH (each, &memory->buffers) {
        VirInst *writer = *each ? (*each)->writer : NULL;
        if (writer && writer->body && writer == (*each)->last_user)
            vir_remove(writer);
    }
}

void tile_memory_place(TileMemory *memory)
{
    VirKernel *kernel = memory->kernel;
    vopt_remove_dead_code(kernel);
    drop_needless_writers(memory);
    vopt_remove_dead_code(kernel);
    sink_reads(memory);
    find_last_users(memory);
    Scan scan = {memory, ARENA_ARRAY(kernel->arena, bool, memory->granules),
                 ARENA_ARRAY(kernel->arena, TileBuffer *, kernel->inst_count)};
    scan_body(&scan, &kernel->body);
}
