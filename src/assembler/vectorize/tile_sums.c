/* A GPU has registers for a thread's 64 sums, and takes each a step before any takes the next. A
 * CPU would load and store a sum at every step. This is register tiling, as in Carr and Kennedy,
 * "Improving the Ratio of Memory Operations to Floating-Point Operations in Loops". */
#include "assembler/opt/sums.h"
#include "assembler/vectorize/passes.h"

typedef struct Facts {
    uint32_t uses;
    IrInst *next_step; /* of its sum, if that is its only use */
    bool is_waiting;   /* it is in the stretch, and has not been given its new place */
    IrInsts results;   /* of a load */
} Facts;

typedef struct Tiler {
    VectKernel *kernel;
    Arena scratch;
    Facts *facts;    /* by IrInst.id */
    IrInsts stretch; /* instructions that may run in any order that their operands allow */
    IrInst *end;     /* the one after those */
} Tiler;

static bool may_move(const Tiler *t, const IrInst *inst)
{
    if (inst->op == IR_RESULT)
        return t->facts[inst->args[0]->id].is_waiting;
    return ir_is_pure(inst) || (inst->op == IR_LOAD && ir_effects(inst) == FX_READ);
}

static void move_to_end(const Tiler *t, IrInst *inst)
{
    Facts *facts = &t->facts[inst->id];
    for (uint32_t i = 0; facts->is_waiting && i < inst->arg_count; i++)
        move_to_end(t, inst->args[i]);
    if (!facts->is_waiting)
        return;
    facts->is_waiting = false;
    ir_remove(inst);
    ir_insert(t->end->block, t->end, inst);
    VEC_FOR_EACH (result, &facts->results)
        move_to_end(t, *result);
}

static bool is_varying_step(const Tiler *t, const IrInst *inst)
{
    return opt_running_sum(inst) && shape_is_varying(t->kernel->values[inst->id].shape);
}

static void link_steps(const Tiler *t)
{
    VEC_FOR_EACH (each, &t->stretch) {
        const IrInst *sum = opt_running_sum(*each);
        Facts *facts = sum ? &t->facts[sum->id] : NULL;
        if (facts && facts->is_waiting && facts->uses == 1 && is_varying_step(t, sum))
            facts->next_step = *each;
    }
}

/* Finds the first step of each sum that has several. Returns how many are under way at once. */
static uint32_t find_sums(Tiler *t, IrInsts *firsts)
{
    uint32_t open = 0, most = 0;
    link_steps(t);
    VEC_FOR_EACH (each, &t->stretch) {
        const IrInst *sum = opt_running_sum(*each);
        bool continues = sum && t->facts[sum->id].next_step == *each;
        bool goes_on = t->facts[(*each)->id].next_step != NULL;
        if (goes_on && !continues)
            VEC_PUSH(&t->scratch, firsts, *each);
        open += (uint32_t)goes_on - (uint32_t)continues;
        most = max_u32(most, open);
    }
    return most;
}

/* Takes these sums from their first steps to their last, side by side. */
static void finish_sums(const Tiler *t, IrInst **steps, uint32_t count)
{
    for (bool any = true; any;) {
        any = false;
        for (uint32_t i = 0; i < count; i++) {
            if (!steps[i])
                continue;
            move_to_end(t, steps[i]);
            steps[i] = t->facts[steps[i]->id].next_step;
            any = true;
        }
    }
}

/* The elements of a load that a vector's lanes share are broadcast one by one, and may each be for
 * another tile. A load that needs a check of its alignment stays whole. */
static void split_if_shared(const Tiler *t, IrInst *load)
{
    Facts *facts = &t->facts[load->id];
    if (!facts->results.count)
        return;
    Shape address = vect_shape_at(t->kernel, load->args[0], load->block);
    unsigned zeros = min_u32(shape_alignment(address), trailing_zeros(load->imm));
    if (!shape_is_flat(address) || zeros < trailing_zeros(ir_access_bytes(load->access)))
        return;
    VEC_FOR_EACH (each, &facts->results) {
        IrInst *element = *each;
        element->op = IR_LOAD;
        element->access = load->access;
        element->access.count = 1;
        element->imm = load->imm + element->imm * ir_access_bytes(element->access);
        element->args[0] = load->args[0];
    }
    facts->is_waiting = false;
    ir_remove(load);
}

static bool tile_stretch(Tiler *t)
{
    const VectOptions *options = &t->kernel->options;
    IrInsts firsts = {0};
    uint32_t at_once = find_sums(t, &firsts);
    if (at_once < FEWEST_TILED_SUMS)
        return false;
    uint32_t vectors = t->kernel->geometry.lanes / options->vector_lanes *
                       (ir_type_bits(firsts.items[0]->type) / 32);
    if (at_once * vectors < options->vector_registers)
        return false;
    VEC_FOR_EACH (each, &t->stretch)
        split_if_shared(t, *each);
    /* A tile's sums take half of the registers. */
    uint32_t tile = max_u32(options->vector_registers / 2 / vectors, 1);
    for (uint32_t i = 0; i < firsts.count; i += tile)
        finish_sums(t, firsts.items + i, min_u32(tile, firsts.count - i));
    VEC_FOR_EACH (rest, &t->stretch)
        move_to_end(t, *rest);
    return true;
}

static bool tile_block(Tiler *t, IrBlock *block)
{
    bool changed = false;
    IR_FOR_EACH_INST (inst, block) {
        if (may_move(t, inst)) {
            t->facts[inst->id].is_waiting = true;
            VEC_PUSH(&t->scratch, &t->stretch, inst);
            if (inst->op == IR_RESULT)
                VEC_PUSH(&t->scratch, &t->facts[inst->args[0]->id].results, inst);
            continue;
        }
        t->end = inst;
        changed |= tile_stretch(t);
        VEC_FOR_EACH (each, &t->stretch)
            t->facts[(*each)->id].is_waiting = false;
        t->stretch.count = 0;
    }
    return changed;
}

bool vect_tile_sums(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    uint32_t steps = 0;
    Tiler t = {.kernel = kernel};
    t.facts = ARENA_ARRAY(&t.scratch, Facts, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            steps += inst->op == IR_FMA || opt_is_dot_product(inst);
            for (uint32_t i = 0; i < inst->arg_count; i++)
                t.facts[inst->args[i]->id].uses++;
        }
    }
    bool changed = false;
    if (steps >= 2 * FEWEST_TILED_SUMS && !kernel->options.is_observed) {
        vect_require(kernel, ANALYSIS_SHAPES);
        IR_FOR_EACH_BLOCK (block, fn)
            changed |= tile_block(&t, block);
    }
    arena_free(&t.scratch);
    return ir_pass_done(fn, changed, ANALYSIS_CFG);
}
