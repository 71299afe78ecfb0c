/* Finds the waits that lockstep cannot satisfy. Each test errs towards the independent schedule. */
#include "assembler/ir/cfg.h"
#include "assembler/vectorize/progress.h"
#include "assembler/vectorize/steps.h"

/* ---- Loops that poll ---- */

enum { PROBES_IN_A_STRIP = 64, SEARCHES_IN_A_STRIP = 1024 };

static bool observes(const IrInst *inst, const bool *used)
{
    return vect_may_observe(inst) && (!ir_is_access(inst) || used[inst->id]);
}

static bool any_observes(const IrFunc *fn, uint32_t first, uint32_t last, const bool *used)
{
    for (uint32_t id = first; id <= last; id++)
        IR_FOR_EACH_INST (inst, fn->blocks.items[id])
            if (observes(inst, used))
                return true;
    return false;
}

/* Whether the loop reads memory and changes none: unoptimised code may poll with a plain load. */
static bool only_reads(const IrFunc *fn, const IrLoop *loop)
{
    bool rereads = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IR_FOR_EACH_INST (inst, fn->blocks.items[id]) {
            if (inst->op == IR_STORE || inst->op == IR_ATOMIC || inst->op == IR_PHI)
                return false;
            rereads |= inst->op == IR_LOAD;
        }
    }
    return rereads;
}

/* Whether a value of this loop may follow from more than its counters. */
static bool hangs_on_memory(const IrLoop *loop, const IrInst *value, uint32_t *visited)
{
    if (!ir_loop_contains(loop, value->block) || visited[value->id] == loop->id + 1)
        return false;
    visited[value->id] = loop->id + 1;
    if (!ir_is_pure(value) && (value->op != IR_PHI || value->block != loop->header))
        return true;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (hangs_on_memory(loop, value->args[i], visited))
            return true;
    return false;
}

/* Whether it has exits, and counters alone decide them all. */
static bool is_counted(const IrFunc *fn, const IrLoop *loop, uint32_t *visited)
{
    const IrBlock *latch = fn->blocks.items[loop->last];
    bool has_exit = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = fn->blocks.items[id];
        if (!ir_exits_loop(loop, block))
            continue;
        if (!ir_dominates(block, latch) || hangs_on_memory(loop, block->last->args[0], visited))
            return false;
        has_exit = true;
    }
    return has_exit;
}

static bool has_fault(const IrBlock *block)
{
    IR_FOR_EACH_INST (inst, block)
        if (inst->op == IR_SERVICE && (cubin_service_info[inst->service].flags & SERVICE_ENDS))
            return true;
    return false;
}

/* By block id: whether a thread there can still end without a fault. */
static bool *find_finishers(const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    bool *finishes = ARENA_ARRAY(kernel->arena, bool, fn->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = fn->blocks.count; id-- > 0;) {
            const IrBlock *block = fn->blocks.items[id];
            bool leads_to_end = block->succ_count == 0;
            for (uint32_t i = 0; i < block->succ_count; i++)
                leads_to_end |= finishes[block->succs[i]->id];
            if (finishes[id] || !leads_to_end || has_fault(block))
                continue;
            finishes[id] = changed = true;
        }
    }
    return finishes;
}

/* Whether a trap is the only way out of the loop. Its threads then wait, in effect, for whichever
 * of them finds what they all seek. */
static bool ends_only_by_trap(const IrFunc *fn, const IrLoop *loop, const bool *finishes)
{
    bool leaves_to_trap = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = fn->blocks.items[id];
        leaves_to_trap |= ir_exits_loop(loop, block);
        /* A loop that prints before a trap is a rare path, not worth the scheduler. */
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_PRINTF)
                return false;
    }
    return leaves_to_trap && !loop->parent && !finishes[loop->header->id];
}

/* Whether it has a trap of its own, and no barrier, so that one warp may end the others' work. */
static bool may_be_search(const IrFunc *fn)
{
    bool traps = false;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op == IR_BARRIER)
                return false;
            traps |= inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_FAULT &&
                     inst->imm == CUBIN_FAULT_TRAP;
        }
    }
    return traps;
}

static bool walks_through_memory(const IrLoop *loop, const IrInst *inst)
{
    if (!ir_is_access(inst))
        return false;
    IrSpace space = inst->access.space;
    bool may_be_global = space == IR_SPACE_GLOBAL || space == IR_SPACE_GENERIC;
    const IrInst *address = inst->args[0];
    return may_be_global && address->arg_count && ir_loop_contains(loop, address->block);
}

static bool has_small_bound(const IrFunc *fn, const IrLoop *loop)
{
    enum { LARGEST_SMALL_BOUND = 1 << 16 };
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = fn->blocks.items[id];
        const IrInst *test = ir_exits_loop(loop, block) ? block->last->args[0] : NULL;
        if (!test)
            continue;
        /* A counter that is compared with zero runs down from a bound that is not known. */
        const IrInst *bound = ir_is_comparison(test->op) ? test->args[1] : NULL;
        if (!bound || bound->op != IR_CONST || !bound->imm || bound->imm > LARGEST_SMALL_BOUND)
            return false;
    }
    return true;
}

/* A loop over an array soon comes to its end. One that only computes may go on for hours. */
static bool may_compute_for_long(const IrFunc *fn, const IrLoop *loop)
{
    if (loop->parent)
        return false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++)
        IR_FOR_EACH_INST (inst, fn->blocks.items[id])
            if (walks_through_memory(loop, inst))
                return false;
    return !has_small_bound(fn, loop);
}

static void give_way_in(IrBlock *block)
{
    block->starts_region = true;
    block->wait = CUBIN_WAIT_POLL;
}

static bool mark_every_cycle(IrFunc *fn)
{
    bool any = false;
    for (uint32_t id = 0, count = fn->blocks.count; id < count; id++) {
        IrBlock *block = fn->blocks.items[id];
        for (uint32_t i = 0; i < block->succ_count; i++) {
            if (block->succs[i]->id > id)
                continue;
            give_way_in(ir_funnel_preds(fn, block->succs[i], &block, 1));
            any = true;
        }
    }
    return any;
}

/* A loop that gives way after so many trips. */
typedef struct Poll {
    IrBlock *header;
    uint32_t trips;
} Poll;

static bool mark_waiting_loops(const VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    bool *used = ARENA_ARRAY(kernel->arena, bool, fn->inst_count);
    uint32_t *visited = ARENA_ARRAY(kernel->arena, uint32_t, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                used[inst->args[i]->id] = true;
    if (fn->is_irreducible)
        return any_observes(fn, 0, fn->blocks.count - 1, used) && mark_every_cycle(fn);
    const bool *finishes = find_finishers(kernel);
    /* The checker would take a long search that gives way for a deadlock. */
    bool may_search = !kernel->options.is_observed && may_be_search(fn);
    VEC(Poll) polls = {0};
    VEC_FOR_EACH (each, &fn->loops) {
        const IrLoop *loop = *each;
        SwapLoop swaps = vect_classify_swap_loop(kernel, loop);
        bool may_wait =
            any_observes(fn, loop->header->id, loop->last, used) || only_reads(fn, loop);
        may_wait = may_wait && !is_counted(fn, loop, visited) && swaps != SWAP_RETRIES;
        bool is_search =
            ends_only_by_trap(fn, loop, finishes) || (may_search && may_compute_for_long(fn, loop));
        uint32_t trips = !may_wait              ? SEARCHES_IN_A_STRIP
                         : swaps == SWAP_PROBES ? PROBES_IN_A_STRIP
                                                : 1;
        if (is_search || may_wait)
            VEC_PUSH(kernel->arena, &polls,
                     (Poll){loop->header, kernel->options.is_observed ? 1 : trips});
    }
    VEC_FOR_EACH (poll, &polls)
        give_way_in(poll->trips > 1 ? vect_strip_mine(fn, poll->header, poll->trips)
                                    : VEC_LAST(&poll->header->preds));
    return polls.count != 0;
}

bool vect_mark_polling(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_CFG);
    bool any = mark_waiting_loops(kernel);
    kernel->polls |= any;
    return ir_pass_done(kernel->fn, any, ANALYSIS_CFG);
}

/* ---- Barriers and warp operations ---- */

enum { WAITS_FOR_WARP = 1, WAITS_FOR_BLOCK = 2 };

typedef struct Waits {
    uint8_t *within; /* by block id: the kinds that it holds */
    uint8_t *ahead;  /* the kinds that a thread entering it may come to next */
    uint8_t met;
} Waits;

static unsigned wait_kind(const IrInst *inst)
{
    return inst->op == IR_BARRIER                   ? WAITS_FOR_BLOCK
           : ir_op_info[inst->op].effects & FX_SYNC ? WAITS_FOR_WARP
                                                    : 0;
}

/* Whether all the lanes that run `from` together go on to `to` together. */
static bool stay_together(const IrFunc *fn, const IrBlock *from, const IrBlock *to)
{
    for (uint32_t id = from->id; id < to->id; id++) {
        const IrBlock *block = fn->blocks.items[id];
        for (uint32_t i = 0; i < block->succ_count; i++)
            if (block->succs[i]->id > to->id || block->succs[i]->id <= from->id)
                return false;
    }
    return from->loop == to->loop;
}

/* Whether a mask has only lanes that lockstep brings to the block, as __activemask() has. */
static bool names_present_lanes(const IrFunc *fn, const IrInst *mask, const IrBlock *at)
{
    if (mask->op == IR_BALLOT || mask->op == IR_MATCH)
        return names_present_lanes(fn, mask->args[1], at);
    return mask->op == IR_ACTIVE && stay_together(fn, mask->block, at);
}

/* The kind of wait that the instruction is, unless it has nobody to wait for. */
static unsigned open_wait_kind(const IrFunc *fn, const IrInst *inst)
{
    bool is_met = wait_kind(inst) == WAITS_FOR_WARP &&
                  names_present_lanes(fn, inst->args[inst->arg_count - 1], inst->block);
    return is_met ? 0 : wait_kind(inst);
}

/* A correct program has no lanes at a barrier while others of their warp wait for them. */
static void find_waits_ahead(const IrFunc *fn, Waits *waits)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = fn->blocks.count; id-- > 0;) {
            const IrBlock *block = fn->blocks.items[id];
            unsigned ahead = 0;
            for (uint32_t i = 0; i < block->succ_count; i++)
                ahead |= waits->ahead[block->succs[i]->id];
            for (const IrInst *inst = block->last; inst; inst = inst->prev) {
                unsigned kind = open_wait_kind(fn, inst);
                ahead = inst->op == IR_BARRIER ? WAITS_FOR_BLOCK : ahead | kind;
                waits->within[id] |= (uint8_t)kind;
            }
            changed |= ahead != waits->ahead[id];
            waits->ahead[id] = (uint8_t)ahead;
        }
    }
}

static void note_waits(void *state, const IrBlock *block)
{
    Waits *waits = state;
    waits->met |= waits->within[block->id];
}

static bool is_named_barrier(const IrInst *inst)
{
    return inst->op == IR_ARRIVE || (inst->op == IR_BARRIER && (inst->args[0]->op != IR_CONST ||
                                                                !ir_is_const(inst->args[1], 0)));
}

/* Threads that have diverged may pass a wait on one side if the other side leads to none: those
 * threads will just finish, and the finished are not waited for. */
static bool waits_converge(const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    Waits waits = {ARENA_ARRAY(kernel->arena, uint8_t, fn->blocks.count),
                   ARENA_ARRAY(kernel->arena, uint8_t, fn->blocks.count), 0};
    find_waits_ahead(fn, &waits);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block)
            if (is_named_barrier(inst))
                return false;
        Divergence level = (Divergence)kernel->blocks[block->id].branch;
        if (level < DIVERGE_GROUPS)
            continue;
        unsigned at_risk = waits.ahead[block->succs[0]->id] & waits.ahead[block->succs[1]->id];
        at_risk &= level == DIVERGE_LANES ? WAITS_FOR_WARP | WAITS_FOR_BLOCK : WAITS_FOR_BLOCK;
        waits.met = 0;
        if (at_risk)
            vect_visit_divergent_blocks(kernel, block, note_waits, &waits);
        if (waits.met & at_risk)
            return false;
    }
    return true;
}

static bool waits_only_as_whole_block(const VectKernel *kernel)
{
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            if ((ir_op_info[inst->op].effects & FX_SYNC) ||
                (inst->op == IR_BARRIER && kernel->blocks[block->id].absent != DIVERGE_NONE))
                return false;
    return true;
}

static bool lockstep_satisfies_waits(VectKernel *kernel)
{
    const VectOptions *options = &kernel->options;
    if (kernel->fn->is_irreducible || (options->is_observed && !options->follows_whole_barriers))
        return false;
    vect_require(kernel, ANALYSIS_SHAPES);
    return waits_converge(kernel) && (!options->is_observed || waits_only_as_whole_block(kernel));
}

bool vect_choose_schedule(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_CFG);
    kernel->waits_converge = lockstep_satisfies_waits(kernel);
    kernel->is_independent = kernel->polls || !kernel->waits_converge;
    kernel->stage = STAGE_SCHEDULED;
    return ir_pass_done(kernel->fn, true, kernel->is_independent ? ANALYSIS_CFG : ANALYSIS_ALL);
}

/* ---- Warp operations in a kernel that polls ---- */

static bool gathers_warp(const IrInst *inst)
{
    return inst->op == IR_BARRIER || (wait_kind(inst) == WAITS_FOR_WARP &&
                                      ir_is_const(inst->args[inst->arg_count - 1], UINT32_MAX));
}

/* Lanes keep the order of lockstep except where some rest in a polling loop while others go on.
 * They are together again after the next wait that they all share. */
bool *vect_find_needless_waits(const VectKernel *kernel)
{
    const IrFunc *fn = kernel->fn;
    bool *is_needless = ARENA_ARRAY(kernel->arena, bool, fn->inst_count);
    bool *ends_split = ARENA_ARRAY(kernel->arena, bool, fn->blocks.count);
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            bool is_split = block->wait == CUBIN_WAIT_POLL;
            VEC_FOR_EACH (pred, &block->preds)
                is_split |= ends_split[(*pred)->id];
            IR_FOR_EACH_INST (inst, block) {
                is_needless[inst->id] = !is_split && wait_kind(inst) == WAITS_FOR_WARP;
                is_split &= !gathers_warp(inst);
            }
            changed |= is_split != ends_split[block->id];
            ends_split[block->id] = is_split;
        }
    }
    return is_needless;
}
