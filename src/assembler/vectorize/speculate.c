/* Lockstep on speculation. A loop that might wait for another thread seldom does for long, so the
 * kernel is compiled twice: for lockstep, and as a fallback with independent scheduling. Lanes that
 * have gone round such a loop too often write their values into the fallback's frames, and leave.
 * The rest of the block follows when it comes to wait for them. This is the deoptimisation of
 * Hölzle, Chambers and Ungar, "Debugging Optimized Code with Dynamic Deoptimization". */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/inline.h"
#include "assembler/vectorize/addresses.h"
#include "assembler/vectorize/progress.h"
#include "assembler/vectorize/steps.h"

enum {
    INDEPENDENT_THREADS_SM = 70,
    MOST_GUARDS = 32,
    LARGEST_CHEAP_KERNEL = 500,     /* in instructions */
    WAITING_INSTRUCTIONS = 1 << 15, /* some tens of microseconds: longer than a usual block */
    COLD_PATIENCE = 32,             /* times as long, if the fallback is slow */
    INNER_TRIPS = 16,               /* taken for a loop within the one that waits */
    FEWEST_TRIPS = 16,
    SEARCHING_TRIPS = 1 << 14, /* of the loop around a search's strips */
};

/* A place at which lanes may leave. */
typedef struct Guard {
    IrInst *inst;        /* the barrier or warp operation; or the first of a latch, after phis */
    IrBlock *header;     /* of that latch's loop; or NULL */
    uint32_t trips;      /* after which lanes leave the loop */
    bool waits;          /* the loop watches memory, and is no search */
    const IrBlock *twin; /* the region of the fallback at which they go on */
} Guard;

typedef struct Speculation {
    VectKernel *kernel, *fallback;
    Arena scratch;
    VEC(Guard) guards;
    IrInst **twins;     /* by the kernel's IrInst.id: the fallback's copy */
    IrInst **originals; /* the other way */
} Speculation;

/* ---- Whether to speculate ---- */

/* These come with waits that the block is sure to make, or that need the scheduler's state. */
static bool is_sure_to_wait(const IrInst *inst)
{
    if (inst->op == IR_SPECIAL)
        return inst->imm == IR_ENV_1 || inst->imm == IR_ENV_2;
    return inst->op == IR_SERVICE &&
           (inst->service == CUBIN_SERVICE_MBARRIER_ARRIVE ||
            inst->service == CUBIN_SERVICE_DEFER || inst->service == CUBIN_SERVICE_CLUSTER_ARRIVE);
}

static bool may_speculate(const VectKernel *kernel)
{
    const IrModule *module = kernel->fn->module;
    bool only_polls = kernel->is_independent && kernel->polls && kernel->waits_converge;
    bool is_watched = kernel->options.is_observed || module->options.hooks != CUBIN_HOOKS_NONE;
    /* The scheduler keeps the warps of older code together, by rules of its own. */
    bool holds_warps = module->target_sm && module->target_sm < INDEPENDENT_THREADS_SM;
    if (!only_polls || is_watched || holds_warps)
        return false;
    IR_FOR_EACH_BLOCK (block, kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            if (is_sure_to_wait(inst))
                return false;
    return true;
}

/* ---- Where lanes may leave ---- */

static Guard guard_for_loop(const IrFunc *fn, IrBlock *latch)
{
    const IrLoop *loop = latch->succs[0]->loop;
    uint32_t size = 1;
    bool observes = false, has_strips = false;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        const IrBlock *block = fn->blocks.items[id];
        has_strips |= block->loop != loop;
        IR_FOR_EACH_INST (inst, block) {
            size += block->loop == loop ? 1 : INNER_TRIPS;
            observes |= vect_may_observe(inst);
        }
    }
    bool waits = observes || !has_strips;
    uint32_t trips = waits ? max_u32(WAITING_INSTRUCTIONS / size, FEWEST_TRIPS) : SEARCHING_TRIPS;
    return (Guard){ir_first_non_phi(latch), loop->header, trips, waits, NULL};
}

static IrInst *first_barrier(const IrBlock *block)
{
    IR_FOR_EACH_INST (inst, block)
        if (inst->op == IR_BARRIER)
            return inst;
    return NULL;
}

/* Marks the blocks that a thread can enter from this one before it has passed a barrier. */
static void mark_until_barrier(const IrBlock *block, bool *is_reached)
{
    if (is_reached[block->id])
        return;
    is_reached[block->id] = true;
    for (uint32_t i = 0; i < block->succ_count && !first_barrier(block); i++)
        mark_until_barrier(block->succs[i], is_reached);
}

/* By IrInst.id: the barriers that may have to wait for threads that have left. */
static bool *find_awaiting_barriers(Speculation *s)
{
    const IrFunc *fn = s->kernel->fn;
    bool *awaits = ARENA_ARRAY(&s->scratch, bool, fn->inst_count);
    VEC_FOR_EACH (guard, &s->guards) {
        const IrBlock *latch = guard->inst->block;
        bool *is_reached = ARENA_ARRAY(&s->scratch, bool, fn->blocks.count), may_end = false;
        mark_until_barrier(latch, is_reached);
        IR_FOR_EACH_BLOCK (block, fn)
            may_end |= is_reached[block->id] && vect_is_end(block);
        IR_FOR_EACH_BLOCK (block, fn) {
            if (is_reached[block->id] && first_barrier(block))
                awaits[first_barrier(block)->id] = true;
            /* A barrier also waits for the threads that are on their way to the end. */
            bool is_behind = !block->loop && ir_dominates(block, latch);
            IR_FOR_EACH_INST (inst, block)
                awaits[inst->id] |= inst->op == IR_BARRIER && may_end && !is_behind;
        }
    }
    return awaits;
}

static void find_guards(Speculation *s)
{
    const IrFunc *fn = s->kernel->fn;
    IR_FOR_EACH_BLOCK (block, fn)
        if (block->wait == CUBIN_WAIT_POLL)
            VEC_PUSH(&s->scratch, &s->guards, guard_for_loop(fn, block));
    if (s->guards.count > MOST_GUARDS)
        return;
    const bool *awaits = find_awaiting_barriers(s);
    const bool *is_needless = vect_find_needless_waits(s->kernel);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            bool waits_for_warp = ir_op_info[inst->op].effects & FX_SYNC;
            if (awaits[inst->id] || (waits_for_warp && !is_needless[inst->id]))
                VEC_PUSH(&s->scratch, &s->guards, (Guard){.inst = inst});
        }
    }
}

/* ---- The fallback ---- */

/* A loop that reads a place of its block's own choosing is taken to look back at an earlier block.
 * That one has begun already, so it will not keep this one waiting for long. */
static bool may_wait_long(const VectKernel *kernel, const IrLoop *loop)
{
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IR_FOR_EACH_INST (inst, kernel->fn->blocks.items[id]) {
            bool looks_back =
                inst->op == IR_LOAD && address_depends_on(kernel, inst->args[0], AXIS_BLOCK_X);
            if (ir_is_access(inst) && vect_may_observe(inst) && !looks_back)
                return true;
        }
    }
    return false;
}

/* Needs the kernel to be in lockstep, for its addresses. */
static bool deserves_quick_fallback(const Speculation *s)
{
    vect_require(s->kernel, ANALYSIS_ADDRESSES);
    uint32_t size = 0;
    IR_FOR_EACH_BLOCK (block, s->kernel->fn)
        IR_FOR_EACH_INST (inst, block)
            size += inst->arg_count != 0;
    VEC_FOR_EACH (guard, &s->guards)
        if (guard->header && (!guard->waits || may_wait_long(s->kernel, guard->header->loop)))
            return true;
    return size < LARGEST_CHEAP_KERNEL;
}

static void copy_code(Speculation *s, IrFunc *copy)
{
    const IrFunc *fn = s->kernel->fn;
    Transplant made = opt_transplant(&s->scratch, copy, fn);
    s->twins = ARENA_ARRAY(&s->scratch, IrInst *, fn->inst_count);
    s->originals = ARENA_ARRAY(&s->scratch, IrInst *, copy->inst_count);
    IR_FOR_EACH_BLOCK (block, fn) {
        IrBlock *twin = made.blocks.items[block->id];
        twin->starts_region = block->starts_region;
        twin->wait = block->wait;
        twin->rank = block->rank;
        for (IrInst *x = block->first, *y = twin->first; x; x = x->next, y = y->next) {
            s->twins[x->id] = y;
            s->originals[y->id] = x;
        }
    }
}

static void make_fallback(Speculation *s)
{
    const IrFunc *fn = s->kernel->fn;
    IrFunc *copy = ir_new_func(fn->module, fn->name, true);
    copy->site = fn->site;
    copy->uses_stack = fn->uses_stack;
    copy->params = fn->params;
    copy->param_bytes = fn->param_bytes;
    copy_code(s, copy);
    s->fallback = arena_copy(s->kernel->arena, s->kernel, sizeof *s->kernel);
    s->fallback->fn = copy;
    s->fallback->is_fallback = s->fallback->is_independent = true;
    s->fallback->is_cold = !deserves_quick_fallback(s);
    vect_configure(s->fallback, s->kernel->options);
    VEC_FOR_EACH (guard, &s->guards)
        if (guard->header)
            guard->twin = s->twins[guard->inst->id]->block;
    VEC_FOR_EACH (guard, &s->guards) {
        if (guard->header)
            continue;
        IrBlock *rest = ir_split_block(copy, s->twins[guard->inst->id]);
        rest->starts_region = true;
        guard->twin = rest;
    }
    vect_cut_regions(s->fallback);
    vect_require(s->fallback, ANALYSIS_SPILL_SLOTS);
}

/* Notes what the fallback may read from its frame, from this block on. */
static void mark_read_values(const VectKernel *fallback, const IrBlock *block, bool *is_reached,
                             bool *is_read)
{
    if (is_reached[block->id])
        return;
    is_reached[block->id] = true;
    IR_FOR_EACH_INST (inst, block)
        for (uint32_t i = 0; inst->op != IR_PHI && i < inst->arg_count; i++)
            is_read[inst->args[i]->id] = true;
    for (uint32_t i = 0; i < block->succ_count; i++) {
        const IrBlock *succ = block->succs[i];
        IR_FOR_EACH_PHI (phi, succ)
            is_read[phi->args[ir_pred_index(succ, block)]->id] = true;
        mark_read_values(fallback, succ, is_reached, is_read);
    }
}

static void hand_over(Speculation *s, IrBuilder *b, const IrBlock *region)
{
    const VectKernel *fallback = s->fallback;
    bool *is_read = ARENA_ARRAY(&s->scratch, bool, fallback->fn->inst_count);
    mark_read_values(fallback, region, ARENA_ARRAY(&s->scratch, bool, fallback->fn->blocks.count),
                     is_read);
    ir_service(b, CUBIN_SERVICE_LEAVE, fallback->blocks[region->id].region_number, 0, NULL);
    /* In the order of their making, as a phi and its next value may share a slot. */
    IR_FOR_EACH_BLOCK (block, fallback->fn) {
        if (!ir_dominates(block, region))
            continue;
        IR_FOR_EACH_INST (inst, block) {
            const SpillSlot *slot = fallback->values[inst->id].held;
            bool is_made = block != region || inst->op == IR_PHI;
            if (is_made && is_read[inst->id] && slot && slot->home == HOME_FRAME)
                ir_emit(b, IR_HAND_OVER, IR_VOID, slot->offset, 1, &s->originals[inst->id]);
        }
    }
}

/* ---- The guards ---- */

static IrInst *is_time_to_leave(const Speculation *s, IrBuilder *b, const Guard *guard)
{
    /* An earlier group may have passed the barrier and left since, so it no longer comes there. */
    if (!guard->header && guard->inst->op == IR_BARRIER)
        return ir_leaf(b, IR_HAD_LEFT, IR_I1, 0);
    IrInst *has_left = ir_leaf(b, IR_HAS_LEFT, IR_I1, 0);
    if (!guard->header)
        return has_left;
    if (guard->waits)
        ir_leaf(b, IR_PAUSE, IR_VOID, 0);
    /* Otherwise one slow block in the fallback would make the next leave, and so on for ever. */
    uint32_t limit = guard->trips * (s->fallback->is_cold ? COLD_PATIENCE : 1);
    IrInst *trips = vect_count_trips(b, guard->header);
    return ir_binary(b, IR_OR, has_left, ir_binary_imm(b, IR_EQ, trips, limit));
}

/* Lanes that leave seem to come back, so that the analyses find the shapes of plain lockstep. */
static void place_guard(Speculation *s, const Guard *guard)
{
    IrFunc *fn = s->kernel->fn;
    /* Only after a barrier is it known whether any thread has left. */
    bool follows = !guard->header && guard->inst->op == IR_BARRIER;
    IrBlock *block = guard->inst->block;
    IrBlock *rest = ir_split_block(fn, follows ? guard->inst->next : guard->inst);
    IrBuilder b = {fn, block, NULL, guard->inst->site}, leaving = b;
    leaving.block = ir_new_block(fn);
    ir_remove(block->last);
    block->succ_count = rest->preds.count = 0;
    ir_branch(&b, is_time_to_leave(s, &b, guard), leaving.block, rest);
    hand_over(s, &leaving, guard->twin);
    ir_jump(&leaving, rest);
}

static void return_to_lockstep(Speculation *s)
{
    VectKernel *kernel = s->kernel;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        block->starts_region &= block->wait != CUBIN_WAIT_POLL;
        block->wait = CUBIN_WAIT_NONE;
    }
    VEC_FOR_EACH (guard, &s->guards)
        place_guard(s, guard);
    kernel->fallback = s->fallback;
    kernel->fallback_frame_bytes = s->fallback->frame_bytes;
}

bool vect_speculate_lockstep(VectKernel *kernel)
{
    vect_require(kernel, ANALYSIS_CFG);
    if (!may_speculate(kernel))
        return false;
    Speculation s = {.kernel = kernel};
    find_guards(&s);
    bool speculates = s.guards.count <= MOST_GUARDS;
    if (speculates) {
        kernel->is_independent = false;
        make_fallback(&s);
        return_to_lockstep(&s);
    }
    arena_free(&s.scratch);
    return ir_pass_done(kernel->fn, speculates, ANALYSIS_NONE);
}
