/* Blocks read memory in short bursts, often from many rows, and a CPU's own prefetcher loses track.
 * But later blocks, and later trips of a loop, mostly make the same accesses a fixed step further
 * on. A wrong estimate costs only time. Compare Mowry, Lam and Gupta, "Design and Evaluation of a
 * Compiler Algorithm for Prefetching". */
#include "assembler/vector_opt/passes.h"

enum { THREADS_AHEAD = 1024, FURTHEST_BYTES = 32 << 10, LARGEST_TILE_BYTES = 96 << 10 };

/* Workers take the blocks of a kernel that polls in turn, so no stream leads from one to the next.
 */
static VirInst *distance_to_next_turn(const VirBuilder *b, VirInst *step)
{
    VirInst *none = vir_const(b->kernel, IR_I64, 0);
    if (!b->kernel->plan->polls)
        return none;
    VirInst *workers = vir_resize(b, vir_special(b, IR_SM_COUNT), IR_I64, false);
    return vir_select(b, vir_binary_imm(b, IR_ULE, step, LARGEST_TILE_BYTES),
                      vir_binary(b, IR_MUL, step, workers), none);
}

static VirInst *distance_to_later_block(const VirBuilder *b, VirInst *step)
{
    uint64_t blocks = div_round_up(THREADS_AHEAD, b->kernel->geometry->threads);
    VirInst *distance = vir_binary_imm(b, IR_MUL, step, blocks);
    VirInst *otherwise = distance_to_next_turn(b, step);
    return vir_select(b, vir_binary_imm(b, IR_ULE, distance, FURTHEST_BYTES), distance, otherwise);
}

/* NULL if no memory is worth asking for. */
static VirInst *choose_distance(VirKernel *kernel, VirInst *access)
{
    /* A coarse block's rows are long streams, which the CPU's own prefetcher serves better. */
    if (access->per_trip || kernel->geometry->coarsening > 1)
        return access->per_trip;
    /* As the terms of a matrix product are: they are cached, and their loop has no time to spare.
     */
    if (!access->per_block || (access->flags & VIR_REUSED))
        return NULL;
    VirBuilder b = vir_before(kernel, access);
    return distance_to_later_block(&b, access->per_block);
}

bool vopt_prefetch(VirKernel *kernel)
{
    bool changed = false;
    VIR_FOR_EACH (inst, &kernel->body) {
        if (!inst->per_block && !inst->per_trip)
            continue;
        VirInst *distance = vir_is_access(inst) ? choose_distance(kernel, inst) : NULL;
        inst->ahead = distance && !vir_is_const(distance, 0) ? distance : NULL;
        inst->per_block = inst->per_trip = NULL;
        changed = true;
    }
    return changed;
}
