#include "ptx/blocks.h"

static bool leaves(const PtxInst *inst)
{
    if (inst->opcode->is_for_gpus)
        return false;
    switch (inst->opcode->op) {
    case PTX_OP_bra:
    case PTX_OP_brx:
    case PTX_OP_ret:
    case PTX_OP_exit:
    case PTX_OP_trap: return true;
    default: return false;
    }
}

bool ptx_falls_through(const PtxInst *inst)
{
    return inst->guard || !leaves(inst);
}

static void add_target(Arena *arena, PtxPositions *targets, const PtxOperand *label)
{
    if (label->kind == PTX_SYMBOL && label->symbol->kind == PTX_LABEL)
        VEC_PUSH(arena, targets, label->symbol->position);
}

PtxPositions ptx_branch_targets(Arena *arena, const PtxInst *inst)
{
    PtxPositions targets = {0};
    if (!leaves(inst))
        return targets;
    if (inst->opcode->op == PTX_OP_bra)
        add_target(arena, &targets, &inst->operands[0]);
    if (inst->opcode->op == PTX_OP_brx && inst->operands[1].symbol->kind == PTX_BRANCH_TARGETS)
        VEC_FOR_EACH (label, &inst->operands[1].symbol->targets)
            add_target(arena, &targets, label);
    return targets;
}

static uint32_t *number_function(Arena *arena, const PtxFunction *function, uint32_t *count)
{
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, function->inst_count + 1), position = 0;
    numbers[0] = true; /* at first, whether a block begins there */
    for (const PtxInst *inst = function->first; inst; inst = inst->next) {
        PtxPositions targets = ptx_branch_targets(arena, inst);
        VEC_FOR_EACH (target, &targets)
            numbers[*target] = true;
        numbers[++position] |= leaves(inst) || inst->opcode->op == PTX_OP_call;
    }
    for (position = 0; position < function->inst_count; position++) {
        *count += numbers[position];
        numbers[position] = *count - 1;
    }
    return numbers;
}

PtxBlocks ptx_number_blocks(Arena *arena, const PtxModule *module)
{
    PtxBlocks blocks = {0, ARENA_ARRAY(arena, uint32_t *, module->functions.count)};
    for (uint32_t i = 0; i < module->functions.count; i++)
        blocks.numbers[i] =
            number_function(arena, module->functions.items[i]->function, &blocks.count);
    return blocks;
}
