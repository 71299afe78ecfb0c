/* Each test errs towards calling the loop a wait. Compare Herlihy, Luchangco and Moir,
 * "Obstruction-Free Synchronization". */
#include "assembler/vectorize/progress.h"

#include "assembler/ir/cfg.h"

enum { DEEPEST = 12, MOST_STEPS = 200 };

static const IrBlock *latch_of(const IrFunc *fn, const IrLoop *loop)
{
    return fn->blocks.items[loop->last];
}

static bool is_same_value(const IrInst *x, const IrInst *y)
{
    return x == y || (x->op == IR_CONST && y->op == IR_CONST && x->imm == y->imm);
}

static bool is_swap(const IrInst *inst)
{
    return inst->op == IR_ATOMIC && inst->access.atomic == IR_ATOMIC_CAS;
}

static bool reads_word_of(const IrInst *inst, const IrInst *swap)
{
    return inst->op == IR_LOAD && inst->type == swap->type && inst->imm == swap->imm &&
           inst->access.space == swap->access.space && is_same_value(inst->args[0], swap->args[0]);
}

/* The loop's one compare-and-swap, if every trip makes it and the loop has no other effect. */
static const IrInst *find_sole_swap(const IrFunc *fn, const IrLoop *loop)
{
    const IrInst *swap = NULL;
    for (uint32_t id = loop->header->id; id <= loop->last; id++)
        IR_FOR_EACH_INST (inst, fn->blocks.items[id])
            swap = is_swap(inst) ? inst : swap;
    if (!swap || swap->block->loop != loop || !ir_dominates(swap->block, latch_of(fn, loop)))
        return NULL;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IR_FOR_EACH_INST (inst, fn->blocks.items[id]) {
            bool has_effect = ir_effects(inst) & (FX_WRITE | FX_WARP);
            if (has_effect && inst != swap && !reads_word_of(inst, swap))
                return NULL;
        }
    }
    return swap;
}

/* Whether the condition must have this value when the swap has succeeded. */
static bool follows_from_success(const IrInst *swap, const IrInst *condition, bool value,
                                 unsigned depth)
{
    if (!depth || condition->arg_count != 2)
        return false;
    const IrInst *x = condition->args[0], *y = condition->args[1];
    if (condition->op == (value ? IR_EQ : IR_NE))
        return (x == swap && is_same_value(y, swap->args[1])) ||
               (y == swap && is_same_value(x, swap->args[1]));
    if (condition->op == IR_XOR && ir_is_const(y, 1))
        return follows_from_success(swap, x, !value, depth - 1);
    return condition->op == (value ? IR_OR : IR_AND) &&
           (follows_from_success(swap, x, value, depth - 1) ||
            follows_from_success(swap, y, value, depth - 1));
}

static bool ends_on_success(const IrFunc *fn, const IrLoop *loop, const IrInst *swap)
{
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = fn->blocks.items[id];
        if (!ir_exits_loop(loop, block) || !ir_dominates(block, latch_of(fn, loop)))
            continue;
        bool leaves_if = !ir_loop_contains(loop, block->succs[0]);
        if (follows_from_success(swap, block->last->args[0], leaves_if, DEEPEST))
            return true;
    }
    return false;
}

/* ---- How the address changes from trip to trip ---- */

typedef struct Walk {
    const IrLoop *loop;
    VEC(const IrInst *) counters;
    Arena arena;
    unsigned steps;
} Walk;

/* Whether the value follows from the loop's counters alone. Notes those that it uses. */
static bool is_computed(Walk *walk, const IrInst *value)
{
    if (!ir_loop_contains(walk->loop, value->block))
        return true;
    VEC_FOR_EACH (counter, &walk->counters)
        if (*counter == value)
            return true;
    bool is_counter = value->op == IR_PHI && value->block == walk->loop->header;
    if (walk->steps++ > MOST_STEPS || !(is_counter || ir_is_pure(value)))
        return false;
    if (is_counter)
        VEC_PUSH(&walk->arena, &walk->counters, value);
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_computed(walk, value->args[i]))
            return false;
    return true;
}

typedef enum Motion { STAYS, FOLLOWS_COUNTERS, FOLLOWS_MEMORY } Motion;

static Motion motion_of(const IrLoop *loop, const IrInst *value)
{
    Walk walk = {.loop = loop};
    Motion motion = !is_computed(&walk, value) ? FOLLOWS_MEMORY
                    : walk.counters.count      ? FOLLOWS_COUNTERS
                                               : STAYS;
    arena_free(&walk.arena);
    return motion;
}

/* ---- Retries ---- */

/* Each trip expects what it last saw in the word, so it fails only if another thread succeeded. */
static bool expects_latest(const IrFunc *fn, const IrLoop *loop, const IrInst *swap)
{
    const IrInst *expected = swap->args[1];
    if (expected->op == IR_PHI && expected->block == loop->header)
        expected = expected->args[ir_pred_index(loop->header, latch_of(fn, loop))];
    return expected == swap ||
           (reads_word_of(expected, swap) && ir_loop_contains(loop, expected->block));
}

SwapLoop vect_classify_swap_loop(const VectKernel *kernel, const IrLoop *loop)
{
    const IrFunc *fn = kernel->fn;
    const IrInst *swap = find_sole_swap(fn, loop);
    if (!swap || !ends_on_success(fn, loop, swap))
        return SWAP_OTHER;
    switch (motion_of(loop, swap->args[0])) {
    case STAYS: return expects_latest(fn, loop, swap) ? SWAP_RETRIES : SWAP_OTHER;
    case FOLLOWS_COUNTERS:
        return motion_of(loop, swap->args[1]) == STAYS ? SWAP_PROBES : SWAP_OTHER;
    default: return SWAP_OTHER;
    }
}

bool vect_may_observe(const IrInst *inst)
{
    switch (inst->op) {
    case IR_LOAD: return inst->access.order != IR_PLAIN && inst->access.space != IR_SPACE_VOTES;
    case IR_SERVICE: return cubin_service_info[inst->service].flags & SERVICE_OBSERVES;
    default: return inst->op == IR_ATOMIC || inst->op == IR_FENCE || inst->op == IR_PAUSE;
    }
}
