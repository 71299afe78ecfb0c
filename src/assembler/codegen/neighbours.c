/* An unrolled walk along a row, or the fields of a structure, need only one move for each lane. */
#include <string.h>

#include "assembler/codegen/access.h"

enum { MOST_NEIGHBOURS = 4, FURTHEST_NEIGHBOUR = 200 };

static bool reads_beside(const IrInst *load, const IrInst *other)
{
    return other->op == IR_LOAD && other->args[0] == load->args[0] &&
           memcmp(&other->access, &load->access, sizeof load->access) == 0;
}

/* Finds later loads of the elements next to this one's, and returns the size of the row that they
 * make with it: 1, 2 or 4. */
static uint32_t find_neighbours(const Emitter *e, const IrInst *load, const IrInst **row)
{
    const IrInst *around[2 * MOST_NEIGHBOURS + 1] = {[MOST_NEIGHBOURS] = load}, *other = load->next;
    int64_t bytes = ir_access_bytes(load->access);
    for (unsigned i = 0;
         i < FURTHEST_NEIGHBOUR && (ir_is_pure(other) || ir_effects(other) == FX_READ);
         i++, other = other->next) {
        int64_t gap = (int64_t)(other->imm - load->imm);
        if (reads_beside(load, other) && !e->gathered[other->id] && gap && gap % bytes == 0 &&
            gap / bytes > -MOST_NEIGHBOURS && gap / bytes < MOST_NEIGHBOURS)
            around[MOST_NEIGHBOURS + gap / bytes] = other;
    }
    uint32_t first = MOST_NEIGHBOURS, end = first + 1;
    while (around[end])
        end++;
    while (around[first - 1] && end - first < MOST_NEIGHBOURS)
        first--;
    uint32_t count = end - first == 3 ? 2 : end - first;
    first += first + count <= MOST_NEIGHBOURS;
    memcpy((void *)row, (const void *)(around + first), count * sizeof *row);
    return count;
}

bool gather_with_neighbours(Emitter *e, Access *access)
{
    const IrInst *inst = access->inst, *row[MOST_NEIGHBOURS];
    Access all = *access;
    bool is_plain = access->is_load && access->count == 1 && e->options->hooks != CUBIN_HOOKS_CHECK;
    all.count = is_plain ? find_neighbours(e, inst, row) : 1;
    if (all.count == 1)
        return false;
    all.base = field(e, access->base, row[0]->imm - inst->imm);
    access_scattered(e, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        if (row[i] == inst)
            access->data[0] = all.data[i];
        else
            e->gathered[row[i]->id] = arena_copy(e->arena, &all.data[i], sizeof(Value));
    }
    return true;
}
