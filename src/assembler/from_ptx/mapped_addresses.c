/* Follows what mapa.shared::cluster gives through a function's registers, whatever the order of its
 * instructions, to see whether it may leave them. */
#include "assembler/from_ptx/cluster.h"

static bool is_mapa(const PtxInst *inst)
{
    return inst->opcode->op == PTX_OP_mapa && ptx_has(inst->opcode, PTX_SHARED_CLUSTER);
}

static bool has_items(const PtxOperand *operand)
{
    return operand->kind == PTX_VECTOR || operand->kind == PTX_LIST || operand->kind == PTX_PAIR;
}

/* What an access finds at an address does not follow from that address. */
static bool holds_mapped(const bool *is_mapped, const PtxOperand *operand)
{
    bool holds = operand->kind == PTX_REGISTER && is_mapped[operand->value];
    for (unsigned i = 0; has_items(operand) && i < operand->count; i++)
        holds |= holds_mapped(is_mapped, &operand->items[i]);
    return holds;
}

/* Returns whether that was news. */
static bool mark_mapped(bool *is_mapped, const PtxOperand *operand)
{
    bool is_news = operand->kind == PTX_REGISTER && !is_mapped[operand->value];
    if (is_news)
        is_mapped[operand->value] = true;
    for (unsigned i = 0; has_items(operand) && i < operand->count; i++)
        is_news |= mark_mapped(is_mapped, &operand->items[i]);
    return is_news;
}

static bool takes_mapped(const bool *is_mapped, const PtxInst *inst)
{
    for (unsigned i = 0; i < inst->opcode->role_count; i++)
        if (!inst->opcode->roles[i].is_result && holds_mapped(is_mapped, &inst->operands[i]))
            return true;
    return false;
}

static bool only_makes_result(const PtxOpcode *opcode)
{
    return opcode->roles[0].is_result && opcode->op != PTX_OP_atom;
}

static bool function_stores_mapped(Arena *arena, const PtxFunction *function)
{
    /* Compilers define registers before they use them, so few sweeps are needed. */
    enum { MOST_SWEEPS = 8 };
    const PtxInst *first = function->first;
    while (first && !is_mapa(first))
        first = first->next;
    if (!first)
        return false;
    bool *is_mapped = ARENA_ARRAY(arena, bool, function->register_count);
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool has_news = false;
        for (const PtxInst *inst = function->first; inst; inst = inst->next) {
            if (!is_mapa(inst) && !takes_mapped(is_mapped, inst))
                continue;
            if (!only_makes_result(inst->opcode))
                return true;
            has_news |= mark_mapped(is_mapped, &inst->operands[0]);
        }
        if (!has_news)
            return false;
    }
    return true;
}

bool stores_mapped_addresses(Arena *arena, const PtxModule *ptx)
{
    VEC_FOR_EACH (symbol, &ptx->functions)
        if (function_stores_mapped(arena, (*symbol)->function))
            return true;
    return false;
}
