/* Once a block's shape is known, so is the trip count of a tree reduction or a scan. Unrolled, each
 * step has a constant stride, and stride analysis can see which lanes take part. A loop over a
 * thread's patch of a matrix product is unrolled too, so that its sums can be tiled. */
#include "assembler/ir/cfg.h"
#include "assembler/opt/fold.h"
#include "assembler/opt/passes.h"
#include "assembler/opt/sums.h"

enum { MOST_TRIPS = 12, MOST_LOOP_GROWTH = 600, MOST_GROWTH = 4000, DEEPEST_COUNTER = 8 };
enum { MOST_SUMMING_TRIPS = 32, MOST_SUMMING_GROWTH = 1400 };

typedef struct Counter {
    const IrLoop *loop;
    bool *is_known;  /* by IrInst.id, of the header's phis */
    uint64_t *value; /* likewise */
} Counter;

static bool evaluate(const Counter *counter, const IrInst *inst, unsigned depth, uint64_t *result)
{
    if (inst->op == IR_CONST || inst->op == IR_PHI) {
        *result = inst->op == IR_CONST ? inst->imm : counter->value[inst->id];
        return inst->op == IR_CONST ||
               (inst->block == counter->loop->header && counter->is_known[inst->id]);
    }
    uint64_t args[IR_MOST_PURE_ARGS] = {0};
    if (!depth || !inst->arg_count || !ir_is_pure(inst))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!evaluate(counter, inst->args[i], depth - 1, &args[i]))
            return false;
    return opt_evaluate(inst, args, result);
}

/* Gives the header's phis the values that they take from one predecessor. */
static void take_edge(Arena *scratch, const Counter *counter, uint32_t pred)
{
    typedef struct {
        bool is_known;
        uint64_t value;
    } Next;
    VEC(Next) all = {0};
    IR_FOR_EACH_PHI (phi, counter->loop->header) {
        Next next = {0};
        next.is_known = evaluate(counter, phi->args[pred], DEEPEST_COUNTER, &next.value);
        VEC_PUSH(scratch, &all, next);
    }
    uint32_t index = 0;
    IR_FOR_EACH_PHI (phi, counter->loop->header) {
        counter->is_known[phi->id] = all.items[index].is_known;
        counter->value[phi->id] = all.items[index++].value;
    }
}

typedef struct Candidate {
    const IrLoop *loop;
    IrBlock *exiting;
    uint32_t staying; /* the successor of `exiting` that is in the loop */
    uint32_t latch;   /* its place among the header's two predecessors */
    uint32_t size;
    bool has_many_sums;
} Candidate;

static bool has_many_sums(const IrLoop *loop, uint32_t latch)
{
    uint32_t sums = 0;
    IR_FOR_EACH_PHI (phi, loop->header)
        sums += opt_running_sum(phi->args[latch]) != NULL;
    return sums >= FEWEST_TILED_SUMS;
}

/* Wants a loop that synchronises or keeps many sums, and has one exit, which every trip passes. */
static bool survey(const IrFunc *fn, const IrLoop *loop, Candidate *found)
{
    const IrBlock *latch = fn->blocks.items[loop->last];
    uint32_t exits = 0;
    bool waits = false;
    *found = (Candidate){.loop = loop, .latch = ir_pred_index(loop->header, latch)};
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IrBlock *block = fn->blocks.items[id];
        IR_FOR_EACH_INST (inst, block) {
            found->size += inst->op != IR_CONST;
            waits |= inst->op == IR_BARRIER || (ir_effects(inst) & FX_SYNC);
        }
        for (uint32_t i = 0; i < block->succ_count; i++) {
            if (ir_loop_contains(loop, block->succs[i]))
                continue;
            exits++;
            found->exiting = block;
            found->staying = 1 - i;
        }
    }
    found->has_many_sums = !waits && has_many_sums(loop, found->latch);
    return (waits || found->has_many_sums) && exits == 1 && found->exiting->loop == loop &&
           ir_dominates(found->exiting, latch);
}

/* How often the header runs; 0 if that is unknown or too often. */
static uint32_t count_trips(Arena *scratch, const Counter *counter, const Candidate *found)
{
    take_edge(scratch, counter, 1 - found->latch);
    uint32_t most = found->has_many_sums ? MOST_SUMMING_TRIPS : MOST_TRIPS;
    for (uint32_t trips = 1; trips <= most; trips++) {
        uint64_t condition = 0;
        if (!evaluate(counter, found->exiting->last->args[0], DEEPEST_COUNTER, &condition))
            return 0;
        if (condition == found->staying)
            return trips;
        take_edge(scratch, counter, found->latch);
    }
    return 0;
}

typedef struct Copy {
    const IrLoop *loop;
    IrBlock **blocks; /* by id, from the header's */
    IrInst **values;  /* by IrInst.id */
    uint32_t value_count;
} Copy;

static IrBlock *block_copy(const Copy *copy, const IrBlock *block)
{
    return copy->blocks[block->id - copy->loop->header->id];
}

static IrInst *value_copy(const Copy *copy, IrInst *value)
{
    bool is_copied = value->id < copy->value_count && ir_loop_contains(copy->loop, value->block);
    return is_copied ? copy->values[value->id] : value;
}

static void copy_instructions(IrFunc *fn, const Copy *copy, const Candidate *found)
{
    const IrLoop *loop = copy->loop;
    for (uint32_t id = loop->header->id; id <= loop->last; id++) {
        IrBlock *block = copy->blocks[id - loop->header->id] = ir_new_block(fn);
        IR_FOR_EACH_INST (inst, fn->blocks.items[id]) {
            if (inst->op == IR_PHI && id == loop->header->id)
                copy->values[inst->id] = inst->args[1 - found->latch];
            else
                ir_insert(block, NULL, copy->values[inst->id] = ir_clone_inst(fn, inst));
        }
    }
}

static void copy_edges(IrFunc *fn, const Copy *copy, const Candidate *found, const IrBlock *from)
{
    IrBlock *block = block_copy(copy, from), *header = copy->loop->header;
    IR_FOR_EACH_INST (inst, block)
        for (uint32_t i = 0; i < inst->arg_count; i++)
            inst->args[i] = value_copy(copy, inst->args[i]);
    for (uint32_t i = 0; from != header && i < from->preds.count; i++)
        VEC_PUSH(fn->module->arena, &block->preds, block_copy(copy, from->preds.items[i]));
    for (uint32_t i = 0; i < from->succ_count; i++)
        if (from != found->exiting || i == found->staying)
            block->succs[block->succ_count++] =
                from->succs[i] == header ? header : block_copy(copy, from->succs[i]);
    if (from == found->exiting) {
        block->last->op = IR_JUMP;
        block->last->arg_count = 0;
    }
}

/* Puts a copy of the first trip, which is known not to leave, before the loop. */
static void peel(IrFunc *fn, const Copy *copy, const Candidate *found)
{
    IrBlock *header = copy->loop->header, **entry = &header->preds.items[1 - found->latch];
    copy_instructions(fn, copy, found);
    for (uint32_t id = header->id; id <= copy->loop->last; id++)
        copy_edges(fn, copy, found, fn->blocks.items[id]);
    (*entry)->succs[0] = block_copy(copy, header);
    VEC_PUSH(fn->module->arena, &block_copy(copy, header)->preds, *entry);
    *entry = block_copy(copy, header->preds.items[found->latch]);
    IR_FOR_EACH_PHI (phi, header)
        phi->args[1 - found->latch] = value_copy(copy, phi->args[found->latch]);
}

/* The loop itself becomes the last trip, so nothing that follows it need change. */
static bool unroll_outermost(IrFunc *fn, uint32_t *budget)
{
    ir_require_cfg(fn);
    Arena scratch = {0};
    Counter counter = {NULL, ARENA_ARRAY(&scratch, bool, fn->inst_count),
                       ARENA_ARRAY(&scratch, uint64_t, fn->inst_count)};
    Copy copy = {NULL, ARENA_ARRAY(&scratch, IrBlock *, fn->blocks.count),
                 ARENA_ARRAY(&scratch, IrInst *, fn->inst_count), fn->inst_count};
    bool any = false;
    for (uint32_t id = 0, count = fn->blocks.count; id < count; id++) {
        Candidate found;
        const IrBlock *block = fn->blocks.items[id];
        if (!ir_is_header(block) || !survey(fn, block->loop, &found))
            continue;
        counter.loop = copy.loop = block->loop;
        uint32_t trips = count_trips(&scratch, &counter, &found);
        uint32_t most_growth = found.has_many_sums ? MOST_SUMMING_GROWTH : MOST_LOOP_GROWTH;
        if (!trips || (trips - 1) * found.size > min_u32(*budget, most_growth))
            continue;
        *budget -= (trips - 1) * found.size;
        while (--trips)
            peel(fn, &copy, &found);
        ir_keep_successor(fn, found.exiting, 1 - found.staying);
        id = found.loop->last;
        any = true;
    }
    arena_free(&scratch);
    return any;
}

bool opt_unroll_loops(IrFunc *fn)
{
    bool changed = false;
    /* An inner loop's trip count may be constant only in the simplified copies. */
    for (uint32_t budget = MOST_GROWTH; unroll_outermost(fn, &budget); changed = true) {
        opt_simplify(fn);
        opt_normalise_cfg(fn);
    }
    return ir_pass_done(fn, changed, ANALYSIS_NONE);
}
