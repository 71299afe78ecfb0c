#include "assembler/ir/cfg.h"
#include "assembler/opt/fold.h"
#include "assembler/opt/passes.h"
#include "base/map.h"

/* Long chains of phis fall a link a round; what is left after these rounds is merely slower. */
enum { MOST_ROUNDS = 16 };

typedef struct ValueKey {
    uint64_t imm;
    uint32_t op, type, space, args[IR_MOST_PURE_ARGS];
} ValueKey;

/* An equal value that is already at hand, or NULL. */
static IrInst *find_equal(Map *known, IrInst *inst)
{
    ValueKey key = {inst->imm, inst->op, inst->type, inst->access.space, {0}};
    for (uint32_t i = 0; i < inst->arg_count; i++)
        key.args[i] = inst->args[i]->id;
    IrInst *earlier = map_get(known, &key, sizeof key);
    bool is_live = earlier && earlier != inst && earlier->block;
    if (is_live && ir_dominates(earlier->block, inst->block))
        return earlier;
    map_put(known, &key, sizeof key, inst);
    return NULL;
}

/* In the first block, a constant or a special register serves every other use of it. */
static bool hoist_if_leaf(IrFunc *fn, IrInst *inst)
{
    IrBlock *entry = fn->blocks.items[0];
    if (inst->arg_count || !ir_is_pure(inst) || inst->block == entry)
        return false;
    ir_remove(inst);
    ir_insert(entry, entry->last, inst);
    return true;
}

static bool is_same_computation(const IrInst *x, const IrInst *y, unsigned depth)
{
    if (x == y)
        return !x->replacement;
    bool is_arithmetic = x->arg_count && ir_is_pure(x) && x->op != IR_LOAD;
    bool is_same_operation = x->op == y->op && x->type == y->type && x->imm == y->imm;
    if (!depth || !is_arithmetic || !is_same_operation)
        return false;
    for (uint32_t i = 0; i < x->arg_count; i++)
        if (!is_same_computation(x->args[i], y->args[i], depth - 1))
            return false;
    return true;
}

static IrInst *compute_again(IrBuilder *b, IrInst *value)
{
    if (value->block != b->block && ir_dominates(value->block, b->block))
        return value;
    IrInst *args[IR_MOST_PURE_ARGS];
    for (uint32_t i = 0; i < value->arg_count; i++)
        args[i] = compute_again(b, value->args[i]);
    return ir_emit(b, value->op, value->type, value->imm, value->arg_count, args);
}

/* Both sides of a branch often work out one address. As a phi, it would lose its stride. */
static IrInst *merge_equal_operands(IrFunc *fn, IrInst *phi)
{
    enum { DEEPEST = 5 };
    if (phi->op != IR_PHI || phi->arg_count < 2 || ir_is_header(phi->block))
        return NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++)
        if (phi->block->preds.items[i]->id >= phi->block->id ||
            !is_same_computation(phi->args[0], phi->args[i], DEEPEST))
            return NULL;
    IrBuilder b = ir_after(fn, phi);
    return compute_again(&b, phi->args[0]);
}

static bool simplify_block(Map *known, IrFunc *fn, IrBlock *block, bool *has_tidied)
{
    bool changed = false;
    for (IrInst *inst = block->first, *next = NULL; inst; inst = next) {
        IrInst *previous = inst->prev;
        IrBuilder b = ir_before(fn, inst);
        next = inst->next;
        ir_update_args(inst);
        IrInst *better = opt_fold(&b, inst);
        if (!better)
            better = ir_is_pure(inst) ? find_equal(known, inst) : merge_equal_operands(fn, inst);
        if (!better) {
            *has_tidied |= hoist_if_leaf(fn, inst);
            continue;
        }
        if (better != inst)
            ir_replace(inst, better);
        changed = true;
        /* Go back over whatever the rule made. */
        next = previous ? previous->next : block->first;
    }
    return changed;
}

static bool simplify_branch(IrFunc *fn, IrBlock *block)
{
    if (!block->last || block->last->op != IR_BRANCH)
        return false;
    IrInst *condition = block->last->args[0];
    if (condition->op == IR_CONST) {
        ir_keep_successor(fn, block, condition->imm ? 0 : 1);
        return true;
    }
    if (condition->op != IR_XOR || !ir_is_const(condition->args[1], 1))
        return false;
    IrBlock *first = block->succs[0];
    block->succs[0] = block->succs[1];
    block->succs[1] = first;
    block->last->args[0] = condition->args[0];
    ir_invalidate(fn, ANALYSIS_CFG);
    return true;
}

static bool merge_chain(IrFunc *fn, IrBlock *block)
{
    bool changed = false;
    while (block->succ_count == 1) {
        const IrBlock *succ = block->succs[0];
        bool only_follows = succ != block && succ->preds.count == 1;
        if (!only_follows || succ->starts_region || succ->first->op == IR_PHI)
            break;
        ir_merge_successor(fn, block);
        changed = true;
    }
    return changed;
}

static bool remove_dead_code(IrFunc *fn)
{
    Arena scratch = {0};
    bool *needed = ARENA_ARRAY(&scratch, bool, fn->inst_count);
    IrInsts work = {0};
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (ir_effects(inst) & (FX_WRITE | FX_SYNC | FX_TERMINATOR))
                VEC_PUSH(&scratch, &work, inst);
    while (work.count) {
        IrInst *inst = VEC_POP(&work);
        if (needed[inst->id])
            continue;
        needed[inst->id] = true;
        for (uint32_t i = 0; i < inst->arg_count; i++)
            VEC_PUSH(&scratch, &work, inst->args[i]);
    }
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (!needed[inst->id]) {
                ir_remove(inst);
                changed = true;
            }
        }
    }
    arena_free(&scratch);
    return changed;
}

/* Returns whether a rule applied, so that another round may find more. `has_tidied` is set by the
 * changes that open up nothing new. */
static bool simplify_once(IrFunc *fn, bool *has_tidied)
{
    Arena scratch = {0};
    Map known = {.arena = &scratch};
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, fn)
        changed |= simplify_block(&known, fn, block, has_tidied);
    arena_free(&scratch);
    ir_apply_replacements(fn);
    IR_FOR_EACH_BLOCK (block, fn)
        changed |= simplify_branch(fn, block);
    IR_FOR_EACH_BLOCK (block, fn)
        changed |= merge_chain(fn, block);
    ir_require_cfg(fn);
    *has_tidied |= remove_dead_code(fn);
    return changed;
}

bool opt_simplify(IrFunc *fn)
{
    ir_require_cfg(fn);
    bool has_tidied = false;
    unsigned rounds = 0;
    while (rounds < MOST_ROUNDS && simplify_once(fn, &has_tidied))
        rounds++;
    return ir_pass_done(fn, rounds > 0 || has_tidied, ANALYSIS_CFG);
}
