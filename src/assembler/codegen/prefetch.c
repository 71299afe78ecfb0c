#include "assembler/codegen/prefetch.h"

#include "assembler/ir/cfg.h"

enum { MOST_VISITS = 48, THREADS_AHEAD = 1024, FURTHEST_BYTES = 32 << 10 };

typedef struct Walk {
    const Emitter *e;
    const IrLoop *loop; /* the step is from one of its trips to the next */
    IrSpecial axis;     /* or, with no loop, from one block to the next */
    unsigned visits;
} Walk;

/* Of a uniform value that can be recomputed. */
static Ref scalar(const Emitter *e, const IrInst *inst)
{
    Ref args[IR_MOST_PURE_ARGS] = {0};
    if (!inst->arg_count || inst->op == IR_LOAD)
        return emit_leaf(e, inst);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        args[i] = scalar(e, inst->args[i]);
    return emit_arithmetic(e, inst, args);
}

static bool is_scalar(const Emitter *e, const IrInst *inst)
{
    const ValueFacts *facts = &e->kernel->values[inst->id];
    return facts->recompute_cost && shape_is_uniform(e->geometry, facts->shape);
}

/* What a trip adds to a phi of the loop's header, if that is a sum of scalars. */
static Ref increment_of(const Emitter *e, const IrInst *phi)
{
    const IrBlock *latch = e->kernel->fn->blocks.items[phi->block->loop->last];
    Ref total = const_i64(e, 0);
    for (const IrInst *sum = phi->args[ir_pred_index(phi->block, latch)]; sum != phi;) {
        bool side = sum->op == IR_ADD && is_scalar(e, sum->args[1]);
        if (sum->op != IR_ADD || !is_scalar(e, sum->args[side]))
            return NULL;
        total = binary(e, LLVMAdd, total, resize(e, scalar(e, sum->args[side]), 64, true));
        sum = sum->args[!side];
    }
    return total;
}

static Ref step_of(Walk *walk, const IrInst *inst);

static Ref step_of_first_that_moves(Walk *walk, const IrInst *inst, uint32_t from)
{
    Ref step = NULL;
    for (uint32_t i = from; !step && i < inst->arg_count; i++)
        if (inst->op != IR_PHI || inst->block->preds.items[i]->id < inst->block->id)
            step = step_of(walk, inst->args[i]);
    return step;
}

static Ref step_of_sum(Walk *walk, const IrInst *inst)
{
    const Emitter *e = walk->e;
    Ref x = step_of(walk, inst->args[0]), y = step_of(walk, inst->args[1]);
    return !y ? x : binary(e, inst->op == IR_SUB ? LLVMSub : LLVMAdd, x ? x : const_i64(e, 0), y);
}

static Ref step_of_product(Walk *walk, const IrInst *inst)
{
    const Emitter *e = walk->e;
    for (uint32_t i = 0; i < 2; i++) {
        Ref step = is_scalar(e, inst->args[i]) ? step_of(walk, inst->args[1 - i]) : NULL;
        if (step)
            return binary(e, LLVMMul, step, resize(e, scalar(e, inst->args[i]), 64, true));
    }
    return NULL;
}

static Ref step_of_shift(Walk *walk, const IrInst *inst)
{
    const IrInst *count = inst->args[1];
    Ref step = count->op == IR_CONST && count->imm < 64 ? step_of(walk, inst->args[0]) : NULL;
    return step ? binary_imm(walk->e, inst->op == IR_SHL ? LLVMShl : LLVMAShr, step, count->imm)
                : NULL;
}

/* About how much greater a value is after the step; NULL if it seems to be the same. */
static Ref step_of(Walk *walk, const IrInst *inst)
{
    if (walk->visits++ > MOST_VISITS)
        return NULL;
    if (walk->loop && inst->op == IR_PHI && inst->block == walk->loop->header)
        return increment_of(walk->e, inst);
    switch (inst->op) {
    case IR_SPECIAL: return !walk->loop && inst->imm == walk->axis ? const_i64(walk->e, 1) : NULL;
    case IR_ADD:
    case IR_SUB:
    case IR_OR: return step_of_sum(walk, inst);
    case IR_MUL: return step_of_product(walk, inst);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return step_of_shift(walk, inst);
    case IR_SELECT: return step_of_first_that_moves(walk, inst, 1);
    case IR_PHI:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return step_of_first_that_moves(walk, inst, 0);
    default: return NULL;
    }
}

/* As the terms of a matrix product are: they are cached, and their loop has no time to spare. */
static bool is_read_by_many(const Emitter *e, const IrInst *access)
{
    return access->block->loop && e->kernel->has_rows_of_blocks &&
           !step_of(&(Walk){e, .axis = IR_CTAID_Y}, access->args[0]);
}

static Ref distance_to_later_block(const Emitter *e, const IrInst *access)
{
    Ref step = step_of(&(Walk){e, .axis = IR_CTAID_X}, access->args[0]);
    if (!step || is_read_by_many(e, access))
        return NULL;
    Ref distance = binary_imm(e, LLVMMul, step, div_round_up(THREADS_AHEAD, e->geometry->threads));
    return choose(e, compare(e, LLVMIntULE, distance, const_i64(e, FURTHEST_BYTES)), distance,
                  const_i64(e, 0));
}

Ref prefetch_distance(const Emitter *e, const IrInst *access)
{
    const IrLoop *loop = access->block->loop;
    if (!vect_is_specialised(e->kernel) || access->access.space > IR_SPACE_GLOBAL)
        return NULL;
    if (e->geometry->coarsening == 1)
        return distance_to_later_block(e, access);
    /* A coarse block's rows are long streams, which the CPU's own prefetcher serves better. */
    return loop && loop->header->starts_region ? step_of(&(Walk){e, .loop = loop}, access->args[0])
                                               : NULL;
}

void prefetch_beyond(const Emitter *e, Ref pointer, Ref distance)
{
    enum { FOR_READING = 0, SECOND_CACHE = 2, DATA = 1 };
    if (!distance || LLVMIsNull(distance))
        return;
    simple_intrinsic(e, "llvm.prefetch",
                     (Ref[]){offset_by(e, pointer, distance), const_i32(e, FOR_READING),
                             const_i32(e, SECOND_CACHE), const_i32(e, DATA)},
                     4);
}
