#include "assembler/instrument/roles.h"

#include "assembler/ir/cfg.h"

enum { MOST_WRITTEN_ROOTS = HOOK_MOST_VALUES };

/* A bit for each shared variable; some may have the same. */
typedef uint64_t SharedSet;
#define ANY_SHARED UINT64_MAX

bool roles_is_checked(const IrInst *inst)
{
    return ir_is_access(inst) && !inst->access.is_hidden && inst->access.space < IR_SPACE_PARAM;
}

bool roles_releases(const IrInst *inst)
{
    return inst->access.order >= IR_RELEASE &&
           (inst->op == IR_FENCE || inst->op == IR_STORE || inst->op == IR_ATOMIC);
}

/* ---- Accesses that synchronise ---- */

/* Marks what the values in `work` are computed from, as far back as the loads. */
static bool *mark_inputs(Arena *arena, const IrFunc *fn, IrInsts work)
{
    bool *marked = ARENA_ARRAY(arena, bool, fn->inst_count);
    while (work.count) {
        const IrInst *inst = VEC_POP(&work);
        if (marked[inst->id])
            continue;
        marked[inst->id] = true;
        for (uint32_t i = 0; !ir_is_access(inst) && i < inst->arg_count; i++)
            VEC_PUSH(arena, &work, inst->args[i]);
    }
    return marked;
}

/* As in `if (v > *best) atomicMax(best, v)`, or the first load of a compare-and-swap loop. */
static bool is_retested(const IrInst *load, const IrInsts *atomics)
{
    VEC_FOR_EACH (each, atomics)
        if ((*each)->args[0] == load->args[0] && (*each)->imm == load->imm &&
            ir_dominates(load->block, (*each)->block))
            return true;
    return false;
}

static bool is_conditional(IrAtomic atomic)
{
    return atomic == IR_ATOMIC_CAS || atomic == IR_ATOMIC_OR || atomic == IR_ATOMIC_EXCH ||
           (atomic >= IR_ATOMIC_UMIN && atomic <= IR_ATOMIC_SMAX);
}

/* Unoptimised code may wait on a plain load, in a loop that changes nothing. */
static bool changes_nothing(const IrFunc *fn, const IrLoop *loop)
{
    for (uint32_t id = loop->header->id; id <= loop->last; id++)
        IR_FOR_EACH_INST (inst, fn->blocks.items[id])
            if (inst->op == IR_STORE || inst->op == IR_ATOMIC ||
                (inst->op == IR_PHI && id == loop->header->id))
                return false;
    return true;
}

static HookStrength declared_strength(const IrInst *inst)
{
    if (inst->access.order <= IR_VOLATILE)
        return inst->access.order == IR_PLAIN ? HOOK_PLAIN : HOOK_VOLATILE;
    return inst->access.scope == IR_SCOPE_BLOCK ? HOOK_BLOCK_ATOMIC : HOOK_ATOMIC;
}

/* Whether it can raise or test a flag. A counter's increment, or a compare-and-swap that starts
 * from what memory held, only updates a value. */
static bool suits_flag(const IrInst *inst)
{
    if (inst->op != IR_ATOMIC)
        return inst->access.order != IR_PLAIN;
    return inst->access.atomic == IR_ATOMIC_EXCH || ir_is_const(inst->args[1], 0) ||
           (inst->access.atomic == IR_ATOMIC_CAS && inst->args[1]->op != IR_PHI &&
            !ir_is_access(inst->args[1]));
}

/* Marks what is computed from the thread's index, with no load between. */
static bool *mark_per_thread(Arena *arena, const IrFunc *fn)
{
    bool *marked = ARENA_ARRAY(arena, bool, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            marked[inst->id] =
                inst->op == IR_SPECIAL && (inst->imm <= IR_TID_Z || inst->imm == IR_THREAD);
            for (uint32_t i = 0; !ir_is_access(inst) && i < inst->arg_count; i++)
                marked[inst->id] |= marked[inst->args[i]->id];
        }
    }
    return marked;
}

/* What each value goes on to decide. All but the last are by IrInst.id. */
typedef struct Uses {
    const bool *is_tested, *ends_loop, *is_in_address;
    const bool *is_expected; /* by a compare-and-swap */
    const bool *is_per_thread;
    IrInsts conditional_atomics;
} Uses;

static Uses find_uses(Arena *arena, const IrFunc *fn)
{
    IrInsts conditions = {0}, exits = {0}, addresses = {0}, expected = {0}, atomics = {0};
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op == IR_BRANCH)
                VEC_PUSH(arena, &conditions, inst->args[0]);
            if (inst->op == IR_BRANCH && block->loop && ir_exits_loop(block->loop, block))
                VEC_PUSH(arena, &exits, inst->args[0]);
            if (ir_is_access(inst))
                VEC_PUSH(arena, &addresses, inst->args[0]);
            if (inst->op == IR_ATOMIC && is_conditional((IrAtomic)inst->access.atomic))
                VEC_PUSH(arena, &atomics, inst);
            if (inst->op == IR_ATOMIC && inst->access.atomic == IR_ATOMIC_CAS)
                VEC_PUSH(arena, &expected, inst->args[1]);
        }
    }
    return (Uses){.is_tested = mark_inputs(arena, fn, conditions),
                  .ends_loop = mark_inputs(arena, fn, exits),
                  .is_in_address = mark_inputs(arena, fn, addresses),
                  .is_expected = mark_inputs(arena, fn, expected),
                  .is_per_thread = mark_per_thread(arena, fn),
                  .conditional_atomics = atomics};
}

/* Whether a plain or volatile load is meant to see other threads' writes, as an atomic one is. */
static bool acts_as_atomic(const Uses *uses, const IrInst *load, SharedSet reached, bool has_fences)
{
    bool is_tested = uses->is_tested[load->id];
    bool reads_own_element =
        reached && reached != ANY_SHARED && uses->is_per_thread[load->args[0]->id];
    /* As in a reduction's `if (s[t + 16] > s[t])`, which waits for nothing. */
    bool is_data = reads_own_element && !uses->ends_loop[load->id] && !has_fences;
    bool tests_flag = is_tested && load->access.order == IR_VOLATILE && !is_data;
    bool prepares_atomic = is_tested || uses->is_expected[load->id];
    return tests_flag || (prepares_atomic && is_retested(load, &uses->conditional_atomics));
}

static void find_strengths(Arena *arena, const IrFunc *fn, const SharedSet *reached, Roles *roles)
{
    Uses uses = find_uses(arena, fn);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (!roles_is_checked(inst))
                continue;
            AccessRole *role = &roles->accesses[inst->id];
            bool is_plain = inst->access.order == IR_PLAIN, is_tested = uses.is_tested[inst->id];
            bool is_weak_load = inst->op == IR_LOAD && inst->access.order <= IR_VOLATILE;
            role->may_be_shared = reached[inst->id] != 0;
            role->steers = is_tested || uses.is_in_address[inst->id];
            role->strength = declared_strength(inst);
            role->may_signal = suits_flag(inst) || (roles->has_fences && !is_plain);
            role->polls =
                is_tested && (!is_plain || (block->loop && changes_nothing(fn, block->loop)));
            if (is_weak_load && acts_as_atomic(&uses, inst, reached[inst->id], roles->has_fences))
                role->strength = HOOK_ATOMIC;
            role->is_pretest =
                is_plain && role->strength == HOOK_ATOMIC && !uses.is_expected[inst->id];
        }
    }
}

/* ---- Where writes may go ---- */

static bool is_parameter(const IrInst *source)
{
    return source->op == IR_LOAD && source->access.space == IR_SPACE_PARAM && ir_is_pure(source);
}

static const IrVariable *shared_variable(const IrFunc *fn, const IrInst *source)
{
    const IrVariable *variable =
        source->op == IR_SYMBOL ? &fn->module->variables.items[source->imm] : NULL;
    return variable && variable->space == IR_SPACE_SHARED ? variable : NULL;
}

static void note_written(Arena *arena, Roles *roles, IrInst *source)
{
    VEC_FOR_EACH (known, &roles->written)
        if ((*known)->op == source->op && (*known)->imm == source->imm &&
            (!source->arg_count || (*known)->args[0] == source->args[0]))
            return;
    if (roles->written.count < MOST_WRITTEN_ROOTS)
        VEC_PUSH(arena, &roles->written, source);
    else
        roles->writes_anywhere = true;
}

/* Returns the shared variables that the access may reach. */
static SharedSet survey_access(Provenance *provenance, Roles *roles, const IrInst *inst)
{
    IrSpace space = (IrSpace)inst->access.space;
    bool writes_global =
        inst->op != IR_LOAD && (space == IR_SPACE_GENERIC || space == IR_SPACE_GLOBAL);
    IrInsts sources = provenance_sources(provenance, inst->args[0]);
    bool is_unknown = !sources.count;
    SharedSet reached = 0;
    VEC_FOR_EACH (source, &sources) {
        const IrVariable *variable = shared_variable(provenance->fn, *source);
        if (variable)
            reached |= variable->is_dynamic ? 1 : (SharedSet)2 << (*source)->imm % 63;
        else if ((*source)->op != IR_SYMBOL && !is_parameter(*source))
            is_unknown |= (*source)->op != IR_LOCAL;
        else if (writes_global)
            note_written(provenance->arena, roles, *source);
    }
    roles->writes_anywhere |= writes_global && is_unknown;
    if (space != IR_SPACE_GENERIC && space != IR_SPACE_SHARED)
        return 0;
    return is_unknown || (space == IR_SPACE_SHARED && !reached) ? ANY_SHARED : reached;
}

/* ---- Shared accesses that cannot race ---- */

/* The sets hold what the rivals of `op` may reach: those are the accesses of any other kind. */
typedef struct Phases {
    IrOp op;
    const SharedSet *reached; /* by IrInst.id */
    SharedSet *ahead;         /* by block: from its start to the next barrier */
    SharedSet *current;       /* by block: in a phase that enters it */
    SharedSet *after;         /* by IrInst.id of a barrier: in the phase after it */
} Phases;

static bool look_ahead(const Phases *phases, const IrBlock *block)
{
    SharedSet rivals = 0;
    for (uint32_t i = 0; i < block->succ_count; i++)
        rivals |= phases->ahead[block->succs[i]->id];
    for (const IrInst *inst = block->last; inst; inst = inst->prev) {
        if (inst->op == IR_BARRIER) {
            phases->after[inst->id] = rivals;
            rivals = 0;
        } else if (inst->op != phases->op) {
            rivals |= phases->reached[inst->id];
        }
    }
    bool changed = rivals != phases->ahead[block->id];
    phases->ahead[block->id] = rivals;
    return changed;
}

static bool pass_through(const Phases *phases, const IrBlock *block, Roles *roles)
{
    SharedSet rivals = phases->current[block->id];
    IR_FOR_EACH_INST (inst, block) {
        rivals = inst->op == IR_BARRIER ? phases->after[inst->id] : rivals;
        SharedSet reached = phases->reached[inst->id];
        if (inst->op == phases->op)
            roles->accesses[inst->id].has_no_rival = reached && !(rivals & reached);
    }
    bool changed = false;
    for (uint32_t i = 0; i < block->succ_count; i++) {
        SharedSet *next = &phases->current[block->succs[i]->id];
        changed |= (rivals & ~*next) != 0;
        *next |= rivals;
    }
    return changed;
}

/* A phase runs from one barrier to the next. Needs every barrier to be one that the whole block
 * must reach together. */
static void find_unrivalled(Arena *arena, const IrFunc *fn, IrOp op, const SharedSet *reached,
                            Roles *roles)
{
    Phases phases = {op, reached, ARENA_ARRAY(arena, SharedSet, fn->blocks.count),
                     ARENA_ARRAY(arena, SharedSet, fn->blocks.count),
                     ARENA_ARRAY(arena, SharedSet, fn->inst_count)};
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t id = fn->blocks.count; id-- > 0;)
            changed |= look_ahead(&phases, fn->blocks.items[id]);
    }
    phases.current[0] = phases.ahead[0];
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn)
            changed |= pass_through(&phases, block, roles);
    }
}

/* A block's barriers end neither an asynchronous access, nor those of the rest of its cluster. */
static bool escapes_barriers(const IrInst *inst)
{
    return inst->op == IR_SERVICE && (inst->service == CUBIN_SERVICE_CHECK_ASYNC ||
                                      inst->service == CUBIN_SERVICE_CLUSTER_ARRIVE);
}

Roles roles_find(Provenance *provenance)
{
    Arena *arena = provenance->arena;
    const IrFunc *fn = provenance->fn;
    Roles roles = {.accesses = ARENA_ARRAY(arena, AccessRole, fn->inst_count)};
    SharedSet *reached = ARENA_ARRAY(arena, SharedSet, fn->inst_count);
    bool has_phases = true;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            roles.has_fences |= roles_releases(inst);
            if (roles_is_checked(inst))
                reached[inst->id] = survey_access(provenance, &roles, inst);
            has_phases &= !escapes_barriers(inst);
            if (inst->op == IR_BARRIER || inst->op == IR_ARRIVE)
                has_phases &= inst->op == IR_BARRIER && inst->imm != IR_MAY_DIVERGE &&
                              ir_is_const(inst->args[1], 0);
        }
    }
    find_strengths(arena, fn, reached, &roles);
    roles.has_phases = has_phases;
    if (has_phases)
        find_unrivalled(arena, fn, IR_LOAD, reached, &roles);
    /* After a fence, an atomic may be a flag or a lock. */
    if (has_phases && !roles.has_fences)
        find_unrivalled(arena, fn, IR_ATOMIC, reached, &roles);
    return roles;
}
