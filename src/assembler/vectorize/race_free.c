/* Tiles, reductions and scans mostly address shared memory by the thread's number alone. For a
 * known block shape, such a phase between two barriers can be tried out here, thread by thread, and
 * the checker then need not record its accesses. */
#include "assembler/vectorize/steps.h"
#include "format/cubin/check_hooks.h"

enum { WORD_BYTES = 4, MOST_WORDS = 1 << 16, MOST_TERMS = 8, MOST_STEPS = 1 << 22 };

typedef struct Word {
    uint32_t phase; /* in which it was last used */
    uint16_t thread;
    bool is_written, has_many_readers;
} Word;

typedef struct Prover {
    VectKernel *kernel;
    Arena arena;
    uint32_t phase;
    uint32_t *visited; /* by IrBlock.id: in which phase */
    Word *words;
    uint32_t steps;
    bool may_race[HOOK_LAST_SPOT + 1]; /* by spot, which the unrolled copies of an access share */
} Prover;

static bool may_have_rival(const IrInst *inst)
{
    bool is_hook = inst->op == IR_SERVICE && (inst->service == CUBIN_SERVICE_CHECK_ACCESS ||
                                              inst->service == CUBIN_SERVICE_CHECK_POLL);
    HookAccess how = {inst->imm};
    return is_hook && how.may_be_shared && !how.has_no_rival;
}

/* ---- One access ---- */

/* An address as a sum. Each term has a value for every thread. */
typedef struct Sum {
    const uint64_t *terms[MOST_TERMS];
    uint32_t term_count, window_count;
} Sum;

static bool add_terms(const VectKernel *kernel, const IrInst *value, unsigned depth, Sum *sum)
{
    const uint64_t *fixed = vect_thread_values(kernel, value);
    if (fixed && sum->term_count < MOST_TERMS) {
        sum->terms[sum->term_count++] = fixed;
        return true;
    }
    if (value->op == IR_WINDOW) {
        sum->window_count++;
        return value->imm == IR_SPACE_SHARED;
    }
    return depth && value->op == IR_ADD && add_terms(kernel, value->args[0], depth - 1, sum) &&
           add_terms(kernel, value->args[1], depth - 1, sum);
}

/* Marks the threads that a branch on the thread's number keeps away from the block. */
static void mark_absent(const VectKernel *kernel, const IrBlock *block, bool *is_absent)
{
    for (; block; block = block->dominator) {
        const IrBlock *from = block->preds.count == 1 ? block->preds.items[0] : NULL;
        const uint64_t *conditions =
            from && from->succ_count == 2 ? vect_thread_values(kernel, from->last->args[0]) : NULL;
        for (uint32_t thread = 0; conditions && thread < vect_block_threads(kernel); thread++)
            is_absent[thread] |= from->succs[!conditions[thread]] != block;
    }
}

/* Returns whether the word is still free of races. */
static bool touch(Word *word, uint32_t phase, uint32_t thread, bool writes)
{
    if (word->phase != phase)
        *word = (Word){phase, (uint16_t)thread, false, false};
    word->is_written |= writes;
    word->has_many_readers |= word->thread != thread;
    return !word->is_written || !word->has_many_readers;
}

static bool try_access(Prover *prover, const IrInst *hook)
{
    const VectKernel *kernel = prover->kernel;
    HookAccess how = {hook->imm};
    Sum sum = {0};
    prover->steps += vect_block_threads(kernel);
    if (prover->steps > MOST_STEPS ||
        !add_terms(kernel, hook->args[HOOK_ADDRESS], MOST_TERMS, &sum) || sum.window_count != 1)
        return false;
    bool is_absent[CUBIN_MAX_BLOCK_THREADS] = {0};
    mark_absent(kernel, hook->block, is_absent);
    uint64_t words = div_round_up((uint64_t)how.element_bytes * how.count, WORD_BYTES);
    for (uint32_t thread = 0; thread < vect_block_threads(kernel); thread++) {
        uint64_t offset = 0;
        for (uint32_t i = 0; i < sum.term_count; i++)
            offset += sum.terms[i][thread];
        for (uint64_t i = 0; !is_absent[thread] && i < words; i++) {
            uint64_t word = offset / WORD_BYTES + i;
            if (word >= MOST_WORDS ||
                !touch(&prover->words[word], prover->phase, thread, how.kind != CUBIN_LOAD))
                return false;
        }
    }
    return true;
}

/* ---- Phases ---- */

static IrInsts accesses_until_barrier(Prover *prover, IrInst *first)
{
    IrInsts accesses = {0}, starts = {0};
    VEC_PUSH(&prover->arena, &starts, first);
    while (starts.count) {
        IrInst *inst = VEC_POP(&starts);
        const IrBlock *block = inst->block;
        for (; inst && inst->op != IR_BARRIER; inst = inst->next)
            if (may_have_rival(inst))
                VEC_PUSH(&prover->arena, &accesses, inst);
        for (uint32_t i = 0; !inst && i < block->succ_count; i++) {
            if (prover->visited[block->succs[i]->id] != prover->phase)
                VEC_PUSH(&prover->arena, &starts, block->succs[i]->first);
            prover->visited[block->succs[i]->id] = prover->phase;
        }
    }
    return accesses;
}

static void try_phase(Prover *prover, IrInst *first)
{
    prover->phase++;
    IrInsts accesses = accesses_until_barrier(prover, first);
    bool is_race_free = true;
    VEC_FOR_EACH (hook, &accesses)
        is_race_free = is_race_free && try_access(prover, *hook);
    VEC_FOR_EACH (hook, &accesses)
        prover->may_race[((HookAccess){(*hook)->imm}).spot] |= !is_race_free;
}

/* Whether all threads are always in one phase, and nothing but barriers orders them. */
static bool keeps_to_phases(const VectKernel *kernel)
{
    HookKernel traits = {0};
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op == IR_BARRIER && kernel->blocks[block->id].absent != DIVERGE_NONE)
                return false;
            if (inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_CHECK_BEGIN)
                traits.imm = inst->imm;
        }
    }
    return traits.has_phases && !traits.has_fences;
}

static bool mark_unrivalled(const Prover *prover)
{
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, prover->kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            HookAccess how = {inst->imm};
            if (!may_have_rival(inst) || prover->may_race[how.spot])
                continue;
            how.has_no_rival = changed = true;
            inst->imm = how.imm;
        }
    }
    return changed;
}

bool vect_prove_race_free(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    if (fn->module->options.hooks != CUBIN_HOOKS_CHECK || !kernel->shared_objects.count)
        return false;
    vect_require(kernel, ANALYSIS_SHAPES);
    if (!keeps_to_phases(kernel))
        return false;
    Prover prover = {.kernel = kernel};
    prover.visited = ARENA_ARRAY(&prover.arena, uint32_t, fn->blocks.count);
    prover.words = ARENA_ARRAY(&prover.arena, Word, MOST_WORDS);
    try_phase(&prover, fn->blocks.items[0]->first);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_BARRIER)
                try_phase(&prover, inst->next);
    bool changed = mark_unrivalled(&prover);
    arena_free(&prover.arena);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}
