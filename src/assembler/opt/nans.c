/* A CPU's NaNs carry a sign and a payload, so 0.0f / 0.0f would print as -nan. Mending every
 * result would double the arithmetic; instead, work back from the uses that can see the bits. */
#include "assembler/ir/builder.h"
#include "assembler/ir/matrix.h"
#include "assembler/opt/passes.h"
#include "base/float_bits.h"

typedef struct Mender {
    IrFunc *fn;
    uint32_t original_count;
    /* By id: whether it may be a computed float, or other bits, and if both, is being mended. */
    bool *computed, *raw, *mended;
} Mender;

static bool computes_float(const IrInst *inst)
{
    if (inst->type != IR_I32 || inst->op == IR_FTOS || inst->op == IR_FTOU)
        return false;
    if (inst->op == IR_RESULT)
        return matrix_is_product(inst->args[0]) && (TileProduct){inst->args[0]->imm}.d == TILE_F32;
    if (inst->op == IR_FCVT) /* a double's NaN keeps its sign and payload */
        return inst->args[0]->type != IR_I64;
    return (ir_op_info[inst->op].effects & FX_FLOAT);
}

static uint32_t first_choice(const IrInst *inst)
{
    return inst->op == IR_SELECT;
}

static bool only_chooses(const IrInst *inst)
{
    return inst->type == IR_I32 && (inst->op == IR_PHI || inst->op == IR_SELECT);
}

static IrInst *canonical(IrBuilder *b, IrInst *value)
{
    return ir_select(b, ir_fcmp(b, IR_UNORDERED, value, value), ir_const(b, IR_I32, GPU_NAN),
                     value);
}

static bool is_number(const IrInst *inst)
{
    return inst->op == IR_STOF || inst->op == IR_UTOF ||
           (inst->op == IR_CONST && (inst->imm & INT32_MAX) <= 0x7f800000);
}

/* Marks the choices that may give a computed float, and those that may give other bits. */
static void classify(const IrFunc *fn, bool *computed, bool *raw)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IR_FOR_EACH_INST (inst, block) {
                bool is_computed = computes_float(inst);
                bool is_raw = !is_computed && !only_chooses(inst) && !is_number(inst);
                for (uint32_t i = first_choice(inst); only_chooses(inst) && i < inst->arg_count;
                     i++) {
                    is_computed |= computed[inst->args[i]->id];
                    is_raw |= raw[inst->args[i]->id];
                }
                changed |= is_computed != computed[inst->id] || is_raw != raw[inst->id];
                computed[inst->id] = is_computed;
                raw[inst->id] = is_raw;
            }
        }
    }
}

static void mend_operand(const Mender *mender, IrInst *user, uint32_t index)
{
    IrInst *value = user->args[index];
    if (value->id >= mender->original_count || !mender->computed[value->id])
        return;
    if (!mender->raw[value->id]) {
        /* At the use, which keeps the work out of any loop that makes the value. */
        IrBuilder b = ir_before(mender->fn,
                                user->op == IR_PHI ? user->block->preds.items[index]->last : user);
        user->args[index] = canonical(&b, value);
    } else if (!mender->mended[value->id]) {
        mender->mended[value->id] = true;
        for (uint32_t i = first_choice(value); i < value->arg_count; i++)
            mend_operand(mender, value, i);
    }
}

static bool sees_bits(const IrInst *inst, uint32_t index)
{
    TileProduct product = {inst->imm};
    if (matrix_is_product(inst) && product.c == TILE_F32 && matrix_product_is_inline(product))
        return index < matrix_first_operand(product, TILE_C);
    if (inst->op == IR_SERVICE)
        return !(cubin_service_info[inst->service].flags & SERVICE_HOOK);
    return !only_chooses(inst) && !(ir_op_info[inst->op].effects & FX_FLOAT);
}

/* By id: whether an instruction can see the bits of this value, or pass them on. */
static bool *find_exposed(Arena *scratch, const IrFunc *fn)
{
    bool *exposed = ARENA_ARRAY(scratch, bool, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            for (uint32_t i = 0; i < inst->arg_count; i++)
                exposed[inst->args[i]->id] |= !(ir_op_info[inst->op].effects & FX_FLOAT);
    return exposed;
}

/* As in a reduction across the warp. */
static bool is_shuffled_into_arithmetic(const bool *exposed, const IrInst *inst, uint32_t index)
{
    return inst->op == IR_SHUFFLE && index == 0 && !exposed[inst->id];
}

bool opt_canonicalise_nans(IrFunc *fn)
{
    Arena scratch = {0};
    uint32_t count = fn->inst_count;
    Mender mender = {fn, count, ARENA_ARRAY(&scratch, bool, count),
                     ARENA_ARRAY(&scratch, bool, count), ARENA_ARRAY(&scratch, bool, count)};
    classify(fn, mender.computed, mender.raw);
    const bool *exposed = find_exposed(&scratch, fn);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            for (uint32_t i = 0; inst->id < mender.original_count && i < inst->arg_count; i++)
                if (sees_bits(inst, i) && !is_shuffled_into_arithmetic(exposed, inst, i))
                    mend_operand(&mender, inst, i);
    arena_free(&scratch);
    return ir_pass_done(fn, fn->inst_count > count, ANALYSIS_CFG);
}
