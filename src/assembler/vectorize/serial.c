/* Which loops are quicker as scalar code, for one lane after another. */
#include <stdlib.h>

#include "assembler/ir/cfg.h"
#include "assembler/vectorize/addresses.h"
#include "assembler/vectorize/progress.h"
#include "assembler/vectorize/steps.h"

/* In tenths of a cycle for each lane. Diverged vectors are taken to be half full. */
enum { SCALAR_OPERATION = 3, SCALAR_ACCESS = 5, GATHER = 30, SCATTER = 50, WHOLE_VECTOR = 10 };
enum { SCALAR_DIVISION = 45, VECTOR_DIVISION = 100 };
enum { LOCKED_ACCESS = 200 };
enum { SCALAR_WAIT = 25 }; /* for a load that no other can overlap */

static bool uses_divider(const IrInst *inst)
{
    bool is_integer = inst->op >= IR_UDIV && inst->op <= IR_SREM;
    return is_integer ? inst->args[1]->op != IR_CONST && inst->type != IR_I64
                      : inst->op == IR_FDIV || inst->op == IR_FSQRT || inst->op == IR_FRSQRT;
}

bool vect_is_simple_atomic(IrAccess access)
{
    return access.atomic < IR_ATOMIC_HADD;
}

static bool can_run_alone(const IrInst *inst)
{
    if (inst->op == IR_ATOMIC)
        return vect_is_simple_atomic(inst->access);
    if (ir_is_access(inst))
        return inst->access.order == IR_PLAIN;
    return ir_is_pure(inst) || inst->op == IR_PHI || inst->op == IR_RESULT || inst->op == IR_JUMP ||
           inst->op == IR_BRANCH;
}

/* Threads that share out a range, each from its own start, leave the loop within a trip of each
 * other. */
static bool is_shared_out(const VectKernel *kernel, const IrLoop *loop)
{
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        if (!ir_exits_loop(loop, block))
            continue;
        const IrInst *test = block->last->args[0];
        if (!ir_is_comparison(test->op) ||
            shape_is_varying(kernel->values[test->args[0]->id].shape) ||
            shape_is_varying(kernel->values[test->args[1]->id].shape))
            return false;
    }
    return true;
}

static bool is_scattered(Shape address)
{
    return shape_is_varying(address) || address.stride >= VECT_LINE_BYTES;
}

static bool can_be_scalar(const VectKernel *kernel, const IrLoop *loop)
{
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        IR_FOR_EACH_INST (inst, block)
            if (block->starts_region || !can_run_alone(inst))
                return false;
    }
    return true;
}

/* For each lane: how much more an atomic costs as a vector than as a scalar. */
static int atomic_penalty(const VectKernel *kernel, const IrInst *inst)
{
    Shape address = vect_shape_at(kernel, inst->args[0], inst->block);
    /* Lanes that swap one word together mostly fail, and go round again. */
    if (inst->access.atomic == IR_ATOMIC_CAS && (shape_is_flat(address) || is_scattered(address)))
        return SCATTER;
    bool is_locked = inst->access.space <= IR_SPACE_GLOBAL;
    bool shares_locks = is_locked && !is_scattered(address) && inst->access.atomic != IR_ATOMIC_ADD;
    return shares_locks ? -LOCKED_ACCESS : 0;
}

static bool is_quicker_as_scalars(const VectKernel *kernel, const IrLoop *loop)
{
    if (!can_be_scalar(kernel, loop))
        return false;
    uint64_t scalar = 0, vector = 0, lanes = kernel->options.vector_lanes;
    bool recurs = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = kernel->fn->blocks.items[id];
        uint64_t weight = (uint64_t)1 << min_u32(3 * (block->loop->depth - loop->depth), 24);
        IR_FOR_EACH_INST (inst, block) {
            if (!inst->arg_count || inst->op == IR_PHI || inst->op == IR_RESULT)
                continue;
            scalar += weight * lanes * (ir_is_access(inst) ? SCALAR_ACCESS : SCALAR_OPERATION);
            vector += weight * WHOLE_VECTOR * (inst->type == IR_I64 ? 2 : 1);
            bool uses_stack = vect_uses_stack(inst);
            recurs |= uses_stack;
            if (inst->op == IR_LOAD && !uses_stack &&
                address_is_chased_in(kernel, inst->args[0], block->loop))
                scalar += weight * lanes * SCALAR_WAIT;
            if (uses_divider(inst)) {
                scalar += weight * lanes * SCALAR_DIVISION;
                vector += weight * VECTOR_DIVISION;
            }
            int penalty = inst->op == IR_ATOMIC ? atomic_penalty(kernel, inst) : 0;
            *(penalty > 0 ? &vector : &scalar) += weight * lanes * (uint64_t)abs(penalty);
            if (ir_is_access(inst) && inst->op != IR_ATOMIC &&
                is_scattered(vect_shape_at(kernel, inst->args[0], block)))
                vector += weight * lanes * (inst->op == IR_LOAD ? GATHER : SCATTER);
        }
    }
    /* On each trip a lane either calls or returns, but a vector does both. */
    scalar /= recurs ? 2 : 1;
    return scalar < (is_shared_out(kernel, loop) ? vector / 2 : vector);
}

bool vect_suits_scalar_code(const VectKernel *kernel, const IrLoop *loop)
{
    return kernel->loop_exits[loop->id] == DIVERGE_LANES && is_quicker_as_scalars(kernel, loop);
}

bool vect_serialise_loops(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_ADDRESSES);
    bool changed = false;
    VEC_FOR_EACH (loop, &kernel->fn->loops)
        if (!(*loop)->header->runs_by_lane && vect_suits_scalar_code(kernel, *loop))
            changed = (*loop)->header->runs_by_lane = true;
    return changed;
}

bool vect_runs_lane_by_lane(const VectKernel *kernel, const IrLoop *loop)
{
    return loop->header->runs_by_lane && vect_is_specialised(kernel) &&
           kernel->loop_exits[loop->id] == DIVERGE_LANES && can_be_scalar(kernel, loop);
}

/* Each thread writes along a row of its own, and no access would be a plain vector. */
static bool fills_own_row(const VectKernel *kernel, const IrLoop *loop)
{
    bool writes = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IR_FOR_EACH_INST (inst, kernel->fn->blocks.items[id]) {
            if (!ir_is_access(inst) || shape_is_flat(kernel->values[inst->args[0]->id].shape))
                continue;
            if (!address_is_row_apart(kernel, inst->args[0]))
                return false;
            writes |= inst->op == IR_STORE;
        }
    }
    return writes;
}

bool vect_diverge_row_writers(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_ADDRESSES);
    bool changed = false;
    VEC_FOR_EACH (loop, &kernel->fn->loops) {
        IrBlock *header = (*loop)->header;
        if (!header->forces_divergence && fills_own_row(kernel, *loop) &&
            is_quicker_as_scalars(kernel, *loop))
            changed = header->forces_divergence = true;
    }
    return ir_pass_done(kernel->fn, changed, ANALYSIS_CFG);
}
