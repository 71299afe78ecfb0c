#include "assembler/instrument/provenance.h"

#include "assembler/ir/builder.h"
#include "format/cubin/check_hooks.h"

static bool is_source(const IrInst *inst)
{
    return inst->type == IR_I64 &&
           (inst->op == IR_SYMBOL || inst->op == IR_LOCAL || inst->op == IR_LOAD ||
            inst->op == IR_RESULT || inst->op == IR_ATOMIC);
}

/* Whether a pointer in this operand makes the result a pointer into the same object. */
static bool passes_on(const IrInst *inst, uint32_t operand)
{
    switch (inst->op) {
    case IR_ADD:
    case IR_PHI: return true;
    case IR_SUB: return operand == 0;
    case IR_SELECT: return operand > 0;
    case IR_AND: return operand == 0 && inst->args[1]->op == IR_CONST && inst->args[1]->imm >> 63;
    default: return false;
    }
}

Provenance provenance_begin(Arena *arena, IrFunc *fn)
{
    bool *may_point = ARENA_ARRAY(arena, bool, fn->inst_count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IR_FOR_EACH_INST (inst, block) {
                bool points = is_source(inst);
                for (uint32_t i = 0; i < inst->arg_count; i++)
                    points |= passes_on(inst, i) && may_point[inst->args[i]->id];
                changed |= points != may_point[inst->id];
                may_point[inst->id] = points;
            }
        }
    }
    return (Provenance){.arena = arena,
                        .fn = fn,
                        .may_point = may_point,
                        .roots = ARENA_ARRAY(arena, IrInst *, fn->inst_count),
                        .visited = ARENA_ARRAY(arena, uint32_t, fn->inst_count)};
}

IrInsts provenance_sources(Provenance *provenance, IrInst *address)
{
    IrInsts sources = {0}, work = {0};
    uint32_t search = ++provenance->searches;
    VEC_PUSH(provenance->arena, &work, address);
    while (work.count) {
        IrInst *inst = VEC_POP(&work);
        if (!provenance->may_point[inst->id] || provenance->visited[inst->id] == search)
            continue;
        provenance->visited[inst->id] = search;
        if (is_source(inst))
            VEC_PUSH(provenance->arena, &sources, inst);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (passes_on(inst, i))
                VEC_PUSH(provenance->arena, &work, inst->args[i]);
    }
    return sources;
}

/* Offsets are within 4 GiB of zero, and no device address is. */
static IrInst *looks_like_pointer(IrBuilder *b, IrInst *root)
{
    const uint64_t reach = UINT64_C(1) << 32;
    return ir_binary(b, IR_ULT, ir_const(b, IR_I64, 2 * reach),
                     ir_binary_imm(b, IR_ADD, root, reach));
}

static IrInst *root_of_variable(IrBuilder *b, IrInst *variable)
{
    IrSpace space = variable->op == IR_LOCAL ? IR_SPACE_LOCAL
                                             : b->fn->module->variables.items[variable->imm].space;
    if (space == IR_SPACE_LOCAL || space == IR_SPACE_SHARED)
        variable = ir_binary(b, IR_ADD, ir_leaf(b, IR_WINDOW, IR_I64, space), variable);
    return ir_binary_imm(b, IR_ADD, variable, ROOT_IS_EXACT);
}

static IrInst *find_root(Provenance *provenance, IrInst *value);

static IrInst *root_or_zero(Provenance *provenance, IrBuilder *b, IrInst *value)
{
    IrInst *root = find_root(provenance, value);
    return root ? root : ir_const(b, IR_I64, 0);
}

static IrInst *root_of_sum(Provenance *provenance, IrBuilder *b, const IrInst *sum)
{
    IrInst *x = find_root(provenance, sum->args[0]), *y = find_root(provenance, sum->args[1]);
    if (!x || !y)
        return x ? x : y;
    if (sum->op == IR_SUB)
        return ir_select(b, looks_like_pointer(b, y), ir_const(b, IR_I64, 0), x);
    return ir_select(b, looks_like_pointer(b, x), x, y);
}

static IrInst *make_root(Provenance *provenance, IrInst *value)
{
    IrBuilder b = ir_after(provenance->fn, value);
    switch (value->op) {
    case IR_SYMBOL:
    case IR_LOCAL: return root_of_variable(&b, value);
    case IR_ADD:
    case IR_SUB: return root_of_sum(provenance, &b, value);
    case IR_AND: return find_root(provenance, value->args[0]);
    case IR_SELECT: {
        IrInst *if_true = root_or_zero(provenance, &b, value->args[1]);
        IrInst *if_false = root_or_zero(provenance, &b, value->args[2]);
        return ir_select(&b, value->args[0], if_true, if_false);
    }
    case IR_PHI: {
        IrInst *phi = ir_clone_inst(provenance->fn, value);
        ir_insert(value->block, value, phi);
        VEC_PUSH(provenance->arena, &provenance->open_phis, phi);
        return phi;
    }
    default: return value;
    }
}

static IrInst *find_root(Provenance *provenance, IrInst *value)
{
    if (provenance->may_point[value->id] && !provenance->roots[value->id])
        provenance->roots[value->id] = make_root(provenance, value);
    return provenance->roots[value->id];
}

IrInst *provenance_root(Provenance *provenance, IrInst *address)
{
    IrInst *root = find_root(provenance, address);
    while (provenance->open_phis.count) {
        IrInst *phi = VEC_POP(&provenance->open_phis);
        for (uint32_t i = 0; i < phi->arg_count; i++) {
            IrBuilder b = ir_before(provenance->fn, phi->block->preds.items[i]->last);
            phi->args[i] = root_or_zero(provenance, &b, phi->args[i]);
        }
    }
    return root;
}
