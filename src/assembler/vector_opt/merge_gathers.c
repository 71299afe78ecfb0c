/* Compare Anderson, Malik and Gregg, "Automatic Vectorization of Interleaved Data Revisited". */
#include <string.h>

#include "assembler/vector_opt/passes.h"

enum { MOST_NEIGHBOURS = 4, FURTHEST_NEIGHBOUR = 200 };

static bool is_single_gather(const VirInst *inst)
{
    return inst->op == IR_LOAD && vir_is_irregular(inst->form) && inst->access.count == 1 &&
           !inst->base && !(inst->flags & VIR_RARE) && !vir_is_ordered(inst);
}

/* Two reads of a slot give the same, since the search stops at any write to it. */
static bool is_same_address(const VirInst *x, const VirInst *y)
{
    return x == y || (x->op == VIR_GET && y->op == VIR_GET && x->slot == y->slot);
}

static bool reads_beside(const VirInst *load, const VirInst *other)
{
    return is_single_gather(other) && is_same_address(other->args[0], load->args[0]) &&
           vir_is_same_mask(other->mask, load->mask) &&
           memcmp(&other->access, &load->access, sizeof load->access) == 0;
}

/* Whether a load of this address may move up across the instruction. */
static bool lets_load_pass(const VirInst *inst, const VirInst *address)
{
    switch (inst->op) {
    case VIR_SET: return inst->slot != address->slot;
    case VIR_CHECK_ALIGNMENT:
    case IR_RESULT: return true;
    case VIR_IF: {
        const VirInst *guarded = inst->flags & VIR_SPECULATES ? vir_guarded_access(inst, 0) : NULL;
        return guarded && vir_effects(guarded) == FX_READ;
    }
    default: return vir_is_pure(inst) || vir_effects(inst) == FX_READ;
    }
}

/* Finds later loads of the elements next to this one's, and returns the size of the row that they
 * make with it: 1, 2 or 4. */
static uint32_t find_neighbours(VirInst *load, VirInst **row)
{
    VirInst *around[2 * MOST_NEIGHBOURS + 1] = {[MOST_NEIGHBOURS] = load}, *other = load->next;
    int64_t bytes = ir_access_bytes(load->access);
    for (unsigned i = 0; other && i < FURTHEST_NEIGHBOUR; i++, other = other->next) {
        if (!lets_load_pass(other, load->args[0]))
            break;
        int64_t gap = (int64_t)(other->imm - load->imm), place = gap / bytes;
        bool is_near =
            gap && gap % bytes == 0 && place > -MOST_NEIGHBOURS && place < MOST_NEIGHBOURS;
        if (is_near && reads_beside(load, other))
            around[MOST_NEIGHBOURS + place] = other;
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

/* The first load's check serves for its neighbours. */
static void drop_alignment_check(const VirInst *load)
{
    VirInst *check = load->prev;
    if (check->op == VIR_CHECK_ALIGNMENT && check->args[0] == load->args[0] &&
        check->imm == load->imm)
        vir_remove(check);
}

static bool merge(VirKernel *kernel, VirInst *load)
{
    VirInst *row[MOST_NEIGHBOURS];
    uint32_t count = find_neighbours(load, row);
    if (count == 1)
        return false;
    VirInst *all = vir_clone_inst(kernel, load);
    all->name = NULL;
    all->type = IR_VOID;
    all->form = VIR_FORM_RECORDS;
    all->access.count = (uint8_t)count;
    all->imm = row[0]->imm;
    vir_insert(load->body, load, all);
    for (uint32_t i = 0; i < count; i++) {
        if (row[i] != load)
            drop_alignment_check(row[i]);
        vir_reset_inst(kernel, row[i], IR_RESULT, 1);
        row[i]->args[0] = all;
        row[i]->imm = i;
    }
    return true;
}

/* ---- Scatters ---- */

static bool is_single_scatter(const VirInst *inst)
{
    return inst->op == IR_STORE && inst->form == VIR_FORM_RECORDS && inst->access.count == 1 &&
           !inst->base && !(inst->flags & VIR_RARE) && !vir_is_ordered(inst);
}

/* The next access, if it stores the element after this one's; or NULL. */
static VirInst *following_store(const VirInst *store)
{
    VirInst *other = store->next;
    while (other &&
           (vir_is_pure(other) || other->op == VIR_GET || other->op == VIR_CHECK_ALIGNMENT))
        other = other->next;
    bool follows = other && is_single_scatter(other) &&
                   is_same_address(other->args[0], store->args[0]) &&
                   other->imm == store->imm + ir_access_bytes(store->access) &&
                   memcmp(&other->access, &store->access, sizeof store->access) == 0;
    return follows ? other : NULL;
}

/* The last of the stores comes to make them all. */
static bool merge_scatters(VirKernel *kernel, VirInst *store)
{
    VirInst *row[MOST_NEIGHBOURS] = {store};
    uint32_t count = 1;
    while (count < MOST_NEIGHBOURS && (row[count] = following_store(row[count - 1])))
        count++;
    if (count == 1)
        return false;
    count -= count == 3;
    VirInst *last = row[count - 1], **args = ARENA_ARRAY(kernel->arena, VirInst *, 1 + count);
    args[0] = last->args[0];
    for (uint32_t i = 0; i < count; i++) {
        args[1 + i] = row[i]->args[1];
        if (row[i] != last)
            vir_remove(row[i]);
    }
    last->args = args;
    last->arg_count = 1 + count;
    last->access.count = (uint8_t)count;
    last->imm = store->imm;
    return true;
}

bool vopt_merge_gathers(VirKernel *kernel)
{
    bool changed = false;
    VIR_FOR_EACH (inst, &kernel->body)
        if (is_single_gather(inst))
            changed |= merge(kernel, inst);
    VirInsts stores = vir_find_all(kernel, is_single_scatter);
    VEC_FOR_EACH (store, &stores)
        if ((*store)->body && is_single_scatter(*store))
            changed |= merge_scatters(kernel, *store);
    return changed;
}
