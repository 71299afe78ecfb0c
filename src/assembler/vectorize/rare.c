/* A side of a branch is rare if it is there for something slow: a message, a fault, the heap, a
 * lock or recursion. Even when it does run, that is what takes the time. Compare the call heuristic
 * of Ball and Larus, "Branch Prediction for Free". */
#include "assembler/vectorize/rare.h"

#include "assembler/ir/cfg.h"
#include "assembler/vectorize/progress.h"

enum { MOST_OTHER_INSTRUCTIONS = 64, LONGEST_WAITING_LOOP = 160 };

static bool is_slow_service(const IrInst *inst)
{
    if (inst->op != IR_SERVICE)
        return false;
    return (cubin_service_info[inst->service].flags & SERVICE_ENDS) ||
           inst->service == CUBIN_SERVICE_PRINTF || inst->service == CUBIN_SERVICE_MALLOC ||
           inst->service == CUBIN_SERVICE_FREE;
}

static uint32_t size_of(const IrBlock *block)
{
    uint32_t size = 0;
    IR_FOR_EACH_INST (inst, block)
        size += inst->arg_count != 0;
    return size;
}

static bool is_slow_loop(const VectKernel *kernel, const IrLoop *loop)
{
    uint32_t size = 0;
    bool waits = vect_classify_swap_loop(kernel, loop) != SWAP_OTHER;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        size += vect_leaves_lockstep(block) ? 0 : size_of(block);
        IR_FOR_EACH_INST (inst, block) {
            if (block->loop == loop && vect_uses_stack(inst))
                return true;
            waits |= block->loop == loop && inst->op == IR_PAUSE;
        }
    }
    return waits && size <= LONGEST_WAITING_LOOP;
}

/* Blocks that are rare already count for nothing. */
static bool holds_little_else(const VectKernel *kernel, const IrBlock *side, const IrBlock **sides)
{
    uint32_t others = 0;
    bool is_slow = false;
    for (uint32_t id = side->id; id < side->subtree_end; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        if (sides[id])
            continue;
        if (ir_is_header(block) && !is_slow_loop(kernel, block->loop))
            return false;
        if (ir_is_header(block)) {
            is_slow = true;
            id = block->loop->last;
            continue;
        }
        if ((others += size_of(block)) > MOST_OTHER_INSTRUCTIONS)
            return false;
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op == IR_BARRIER)
                return false;
            is_slow |= is_slow_service(inst);
        }
    }
    return is_slow;
}

static const IrInst *condition_of(const IrBlock *side)
{
    return side->preds.items[0]->last->args[0];
}

bool vect_is_chosen_by_index(const VectKernel *kernel, const IrBlock *side)
{
    const ValueFacts *facts = &kernel->values[condition_of(side)->id];
    return facts->recompute_cost && facts->shape.source == DIVERGE_GROUPS;
}

/* As `if (i < n)` is. */
static bool is_bounds_check(const VectKernel *kernel, const IrBlock *side)
{
    IrOp op = condition_of(side)->op;
    return op != IR_EQ && op != IR_NE && vect_is_chosen_by_index(kernel, side);
}

static bool is_rare_side(const VectKernel *kernel, const IrBlock *block, const IrBlock **sides)
{
    if (block->preds.count != 1 || block->preds.items[0]->succ_count != 2)
        return false;
    if (vect_leaves_lockstep(block))
        return true;
    const IrBlock *from = block->preds.items[0];
    bool ends_loop = from->loop != block->loop;
    bool is_all_that_is_left = vect_is_end(from->succs[from->succs[0] == block]);
    return !ends_loop && !(is_all_that_is_left && is_bounds_check(kernel, block)) &&
           holds_little_else(kernel, block, sides);
}

const IrBlock **vect_find_rare_blocks(const VectKernel *kernel)
{
    const IrBlock **sides = ARENA_ARRAY(kernel->arena, const IrBlock *, kernel->fn->blocks.count);
    if (!vect_is_specialised(kernel) || kernel->fn->is_irreducible)
        return sides;
    /* Inner sides first: what is around one of them is not there for its sake. */
    for (uint32_t id = kernel->fn->blocks.count; id-- > 0;) {
        const IrBlock *side = kernel->fn->blocks.items[id];
        if (!is_rare_side(kernel, side, sides))
            continue;
        for (uint32_t inner = id; inner < side->subtree_end; inner++)
            sides[inner] = sides[inner] ? sides[inner] : side;
    }
    return sides;
}
