/* The usual mma is only 8 columns wide, which leaves the CPU too few sums to work on at once, and
 * too many reads of A. Two that share their A are one product of 16 columns. */
#include <string.h>

#include "assembler/ir/builder.h"
#include "assembler/ir/matrix.h"
#include "assembler/vectorize/passes.h"

enum { NARROW = 8, MOST_WAITING = 64 };

typedef struct Pairer {
    IrFunc *fn;
    IrInsts waiting; /* products whose results have had no use yet, so that they can move down */
} Pairer;

static bool is_narrow_product(const IrInst *inst)
{
    if (!matrix_is_product(inst))
        return false;
    TileProduct narrow = {inst->imm}, wide = narrow;
    wide.n = 2 * NARROW;
    return narrow.n == NARROW && !narrow.is_wmma && matrix_product_is_inline(narrow) &&
           matrix_product_is_inline(wide);
}

static uint32_t first_operand(const IrInst *product, TileRole role)
{
    return matrix_first_operand((TileProduct){product->imm}, role);
}

static bool share_left_factor(const IrInst *x, const IrInst *y)
{
    return x->imm == y->imm && memcmp((const void *)x->args, (const void *)y->args,
                                      first_operand(x, TILE_B) * sizeof *x->args) == 0;
}

static void stop_waiting(Pairer *p, const IrInst *product)
{
    VEC_FOR_EACH (each, &p->waiting) {
        if (*each == product) {
            *each = VEC_LAST(&p->waiting);
            p->waiting.count--;
            return;
        }
    }
}

/* Sums that have been side by side keep their order, so that they need not be copied. Otherwise a
 * pair of right factors always has one order, so that it is packed only once. */
static bool goes_first(const IrInst *x, const IrInst *y)
{
    uint32_t b = first_operand(x, TILE_B), c = first_operand(x, TILE_C);
    const IrInst *own = x->args[c], *other = y->args[c];
    if (own->op == IR_RESULT && other->op == IR_RESULT && own->args[0] == other->args[0])
        return own->imm < other->imm;
    return x->args[b]->id <= y->args[b]->id;
}

static void move_results(IrBuilder *b, IrInst *from, IrInst *to, uint32_t first)
{
    for (IrInst *inst = from->next, *next = NULL; inst->op == IR_RESULT; inst = next) {
        next = inst->next;
        ir_replace(inst, ir_result(b, to, first + (uint32_t)inst->imm, inst->type));
    }
}

/* Returns the instruction that follows the pair and its results. */
static IrInst *merge(IrFunc *fn, IrInst *earlier, IrInst *later)
{
    bool keeps_order = goes_first(earlier, later);
    IrInst *halves[] = {keeps_order ? earlier : later, keeps_order ? later : earlier};
    IrInst *args[3 * MAX_FRAGMENT_REGISTERS], *after = later->next;
    uint32_t ends[] = {first_operand(later, TILE_B), first_operand(later, TILE_C),
                       later->arg_count};
    uint32_t count = ends[TILE_A];
    memcpy((void *)args, (const void *)later->args, count * sizeof *args);
    for (TileRole role = TILE_B; role <= TILE_C; role++)
        for (unsigned half = 0; half < 2; half++)
            for (uint32_t i = ends[role - 1]; i < ends[role]; i++)
                args[count++] = halves[half]->args[i];

    TileProduct product = {later->imm};
    uint32_t results = matrix_fragment(matrix_result(product)).registers;
    product.n = 2 * NARROW;
    while (after->op == IR_RESULT)
        after = after->next;
    IrBuilder b = ir_before(fn, later);
    IrInst *pair = ir_service(&b, CUBIN_SERVICE_MULTIPLY_TILES, product.imm, count, args);
    for (unsigned half = 0; half < 2; half++)
        move_results(&b, halves[half], pair, half * results);
    ir_remove(earlier);
    ir_remove(later);
    return after;
}

static IrInst *find_partner(const Pairer *p, const IrInst *product)
{
    VEC_FOR_EACH (each, &p->waiting)
        if (share_left_factor(*each, product))
            return *each;
    return NULL;
}

/* Whether each product's results follow it directly, as the translator leaves them. */
static bool results_follow_products(const IrBlock *block)
{
    const IrInst *source = NULL;
    IR_FOR_EACH_INST (inst, block) {
        if (inst->op != IR_RESULT)
            source = inst;
        else if (inst->args[0] != source &&
                 (matrix_is_product(inst->args[0]) || (source && matrix_is_product(source))))
            return false;
    }
    return true;
}

static bool pair_in_block(Pairer *p, IrBlock *block)
{
    bool changed = false;
    p->waiting.count = 0;
    for (IrInst *inst = block->first, *next = NULL; inst; inst = next) {
        next = inst->next;
        ir_update_args(inst);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (inst->args[i]->op == IR_RESULT)
                stop_waiting(p, inst->args[i]->args[0]);
        if (inst->op == IR_BARRIER)
            p->waiting.count = 0;
        if (!is_narrow_product(inst))
            continue;
        IrInst *partner = find_partner(p, inst);
        if (partner) {
            stop_waiting(p, partner);
            next = merge(p->fn, partner, inst);
            changed = true;
        } else if (p->waiting.count < MOST_WAITING) {
            VEC_PUSH(p->fn->module->arena, &p->waiting, inst);
        }
    }
    return changed;
}

/* Each product waits for the whole warp, which would cost an independent schedule a region. Lanes
 * that have met stay together until a wait that names only some of them. */
static bool drop_repeated_syncs(IrBlock *block)
{
    bool changed = false, are_together = false;
    IR_FOR_EACH_INST (inst, block) {
        bool gathers = inst->op == IR_WARP_SYNC && ir_is_const(inst->args[0], UINT32_MAX);
        bool waits =
            (ir_effects(inst) & FX_SYNC) || inst->op == IR_BARRIER || inst->op == IR_ARRIVE;
        if (gathers && are_together) {
            ir_remove(inst);
            changed = true;
        } else if (waits) {
            are_together = gathers;
        }
    }
    return changed;
}

static bool has_product(const IrBlock *block)
{
    IR_FOR_EACH_INST (inst, block)
        if (matrix_is_product(inst))
            return true;
    return false;
}

bool vect_pair_products(VectKernel *kernel)
{
    if (kernel->options.is_observed)
        return false;
    Pairer p = {kernel->fn, {0}};
    bool changed = false;
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        if (!has_product(block) || !results_follow_products(block))
            continue;
        changed |= pair_in_block(&p, block);
        changed |= drop_repeated_syncs(block);
    }
    ir_apply_replacements(kernel->fn);
    return ir_pass_done(kernel->fn, changed, ANALYSIS_CFG);
}
