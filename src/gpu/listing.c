#include "gpu/listing.h"

#include <string.h>

#include "base/map.h"

typedef struct Lister {
    GpuListing *listing;
    const PtxBlocks *blocks;
    bool *is_listed; /* by function */
    Map registers;   /* of the current function: from PTX's number to 1 + ours */
} Lister;

static uint32_t register_of(Lister *l, const PtxOperand *operand)
{
    GpuListing *listing = l->listing;
    uintptr_t known = (uintptr_t)map_get(&l->registers, &operand->value, sizeof operand->value);
    if (known)
        return (uint32_t)known - 1;
    uint32_t words = operand->bits == 1 ? 0 : (uint32_t)div_round_up(operand->bits, 32);
    VEC_PUSH(listing->arena, &listing->registers, (GpuRegister){.words = words});
    map_put(&l->registers, &operand->value, sizeof operand->value,
            (void *)(uintptr_t)listing->registers.count);
    return listing->registers.count - 1;
}

static void add_registers(Lister *l, GpuIndices *list, const PtxOperand *operand)
{
    if (operand->kind == PTX_REGISTER)
        VEC_PUSH(l->listing->arena, list, register_of(l, operand));
    for (uint32_t i = 0; operand->kind >= PTX_ADDRESS && i < operand->count; i++)
        add_registers(l, list, &operand->items[i]);
}

static void add_op(Lister *l, const PtxInst *inst)
{
    GpuListing *listing = l->listing;
    GpuOp op = {inst, listing->blocks.count - 1, .access = gpu_access_of(inst)};
    for (unsigned i = 0; !inst->opcode->is_for_gpus && i < inst->opcode->role_count; i++)
        add_registers(l, inst->opcode->roles[i].is_result ? &op.results : &op.sources,
                      &inst->operands[i]);
    if (gpu_op_kind(&op) == PTX_OP_wgmma)
        add_registers(l, &op.sources, &inst->operands[0]);
    if (inst->guard)
        add_registers(l, &op.sources, inst->guard);
    VEC_FOR_EACH (index, &op.results) {
        listing->registers.items[*index].definitions++;
        listing->registers.items[*index].definer = listing->ops.count;
    }
    VEC_FOR_EACH (index, &op.sources) {
        listing->registers.items[*index].uses++;
        listing->registers.items[*index].user = listing->ops.count;
    }
    VEC_PUSH(listing->arena, &listing->ops, op);
    VEC_LAST(&listing->blocks).end = listing->ops.count;
}

const PtxSymbol *gpu_callee(const PtxInst *inst)
{
    if (inst->opcode->is_for_gpus || inst->opcode->op != PTX_OP_call)
        return NULL;
    const PtxOperand *target = &inst->operands[inst->operands[0].kind == PTX_LIST];
    if (target->kind != PTX_SYMBOL || target->symbol->kind != PTX_FUNCTION)
        return NULL;
    return target->symbol->function->alias_of ?: target->symbol;
}

static void want(Lister *l, const PtxSymbol *symbol)
{
    if (l->is_listed[symbol->index] || !symbol->function->inst_count)
        return;
    l->is_listed[symbol->index] = true;
    VEC_PUSH(l->listing->arena, &l->listing->functions, (GpuFunction){.symbol = symbol});
}

/* An indirect call may reach any device function. */
static void want_callees(Lister *l, const PtxInst *call)
{
    const PtxSymbol *callee = gpu_callee(call);
    VEC_FOR_EACH (symbol, &l->listing->module->functions)
        if (callee ? *symbol == callee : !(*symbol)->function->is_kernel)
            want(l, *symbol);
}

static void link_blocks(GpuListing *listing, const GpuFunction *function)
{
    GpuOp *ops = listing->ops.items;
    for (uint32_t from = ops[function->first].block; from < listing->blocks.count; from++) {
        uint32_t end = listing->blocks.items[from].end;
        PtxPositions next = ptx_branch_targets(listing->arena, ops[end - 1].inst);
        if (ptx_falls_through(ops[end - 1].inst))
            VEC_PUSH(listing->arena, &next, end - function->first);
        VEC_FOR_EACH (position, &next)
            if (function->first + *position < function->end)
                VEC_PUSH(
                    listing->arena,
                    &listing->blocks.items[ops[function->first + *position].block].predecessors,
                    from);
    }
}

static void add_function(Lister *l, uint32_t index)
{
    GpuListing *listing = l->listing;
    const PtxSymbol *symbol = listing->functions.items[index].symbol;
    const uint32_t *numbers = l->blocks->numbers[symbol->index];
    uint32_t first = listing->ops.count, position = 0;
    l->registers = (Map){.arena = listing->arena};
    for (const PtxInst *inst = symbol->function->first; inst; inst = inst->next, position++) {
        if (ptx_begins_block(numbers, position))
            VEC_PUSH(listing->arena, &listing->blocks,
                     (GpuBlock){numbers[position], listing->ops.count, .unrolling = 1});
        add_op(l, inst);
        if (gpu_op_kind(&VEC_LAST(&listing->ops)) == PTX_OP_call)
            want_callees(l, inst);
    }
    listing->functions.items[index] = (GpuFunction){symbol, first, listing->ops.count};
    link_blocks(listing, &listing->functions.items[index]);
}

static const PtxSymbol *find_kernel(const PtxModule *module, const char *name)
{
    VEC_FOR_EACH (symbol, &module->functions)
        if ((*symbol)->function->is_kernel && strcmp((*symbol)->name, name) == 0)
            return *symbol;
    return NULL;
}

GpuListing *gpu_list_kernel(Arena *arena, const PtxModule *module, const PtxBlocks *blocks,
                            const char *name)
{
    const PtxSymbol *kernel = find_kernel(module, name);
    if (!kernel || !kernel->function->inst_count)
        return NULL;
    GpuListing *listing = ARENA_NEW(arena, GpuListing);
    *listing = (GpuListing){arena, .module = module};
    Lister l = {listing, blocks, .is_listed = ARENA_ARRAY(arena, bool, module->functions.count)};
    want(&l, kernel);
    for (uint32_t i = 0; i < listing->functions.count; i++)
        add_function(&l, i);
    gpu_analyse_values(listing);
    gpu_assign_costs(listing);
    gpu_optimise(listing);
    return listing;
}
