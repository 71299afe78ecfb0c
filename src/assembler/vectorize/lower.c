#include "assembler/ir/builder.h"
#include "assembler/opt/stack.h"
#include "assembler/vectorize/steps.h"

enum { DYNAMIC_SHARED_ALIGNMENT = 16, RECIPROCAL_BITS = 20 };

CubinObject vect_shared_object(const IrVariable *variable, uint32_t offset)
{
    uint64_t size = variable->is_dynamic ? 0 : min_u64(variable->size, INT32_MAX);
    return (CubinObject){variable->name, offset, (uint32_t)size};
}

static void place_shared(VectKernel *kernel, const bool *used, bool dynamic)
{
    const IrModule *module = kernel->fn->module;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const IrVariable *variable = &module->variables.items[i];
        if (!used[i] || variable->is_dynamic != dynamic)
            continue;
        uint32_t alignment = max_u32(variable->alignment, dynamic ? DYNAMIC_SHARED_ALIGNMENT : 1);
        uint32_t offset = (uint32_t)align_up(kernel->shared_bytes, alignment);
        CubinObject object = vect_shared_object(variable, offset);
        VEC_PUSH(kernel->arena, &kernel->shared_objects, object);
        kernel->shared_bytes = min_u32(offset + object.size, INT32_MAX);
    }
}

bool vect_place_memory(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    bool *used = ARENA_ARRAY(kernel->arena, bool, fn->module->variables.count);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_SYMBOL &&
                fn->module->variables.items[inst->imm].space == IR_SPACE_SHARED)
                used[inst->imm] = true;
    place_shared(kernel, used, false);
    place_shared(kernel, used, true);
    /* Dynamic arrays all begin at one place. */
    VEC_FOR_EACH (object, &kernel->shared_objects)
        object->offset = object->size ? object->offset : kernel->shared_bytes;
    kernel->local_bytes = opt_place_locals(fn, 0, 0);
    kernel->stage = STAGE_PLACED;
    return ir_pass_done(fn, true, ANALYSIS_CFG);
}

static IrInst *block_extent(const VectKernel *kernel, IrBuilder *b, IrSpecial which)
{
    CubinDim block = kernel->options.block;
    if (!vect_is_specialised(kernel))
        return ir_special(b, which);
    return ir_const(b, IR_I32,
                    which == IR_NTID_X   ? block.x
                    : which == IR_NTID_Y ? block.y
                                         : block.z);
}

/* Exact for a dividend below 1024 and a divisor up to 1024, with no vector division. */
static IrInst *divide_small(IrBuilder *b, IrInst *dividend, IrInst *divisor)
{
    if (divisor->op == IR_CONST)
        return ir_binary(b, IR_UDIV, dividend, divisor);
    IrInst *top = ir_binary_imm(b, IR_ADD, divisor, low_bits(RECIPROCAL_BITS));
    IrInst *product = ir_binary(b, IR_MUL, dividend, ir_binary(b, IR_UDIV, top, divisor));
    return ir_binary_imm(b, IR_LSHR, product, RECIPROCAL_BITS);
}

static IrInst *remainder_small(IrBuilder *b, IrInst *dividend, IrInst *divisor)
{
    if (divisor->op == IR_CONST)
        return ir_binary(b, IR_UREM, dividend, divisor);
    return ir_binary(b, IR_SUB, dividend,
                     ir_binary(b, IR_MUL, divide_small(b, dividend, divisor), divisor));
}

static IrInst *thread_index(const VectKernel *kernel, IrBuilder *b, IrSpecial which)
{
    CubinDim block = kernel->options.block;
    IrInst *index = ir_special(b, IR_THREAD);
    if ((which == IR_TID_X ? block.x : which == IR_TID_Y ? block.y : block.z) == 1)
        return ir_const(b, IR_I32, 0);
    if (which != IR_TID_X)
        index = divide_small(b, index, block_extent(kernel, b, IR_NTID_X));
    if (which == IR_TID_Z)
        return divide_small(b, index, block_extent(kernel, b, IR_NTID_Y));
    bool is_outermost = block.z == 1 && (which == IR_TID_Y || block.y == 1);
    return is_outermost
               ? index
               : remainder_small(
                     b, index, block_extent(kernel, b, which == IR_TID_X ? IR_NTID_X : IR_NTID_Y));
}

static IrInst *lower_special(const VectKernel *kernel, IrBuilder *b, IrSpecial which)
{
    if (which <= IR_TID_Z)
        return thread_index(kernel, b, which);
    if (which <= IR_NTID_Z && vect_is_specialised(kernel))
        return block_extent(kernel, b, which);
    return which == IR_STATIC_SHARED_BYTES ? ir_const(b, IR_I32, kernel->shared_bytes) : NULL;
}

static IrInst *shared_address(const VectKernel *kernel, IrBuilder *b, const IrVariable *variable)
{
    VEC_FOR_EACH (object, &kernel->shared_objects)
        if (object->name == variable->name)
            return ir_const(b, IR_I64, object->offset);
    return NULL;
}

static IrInst *lowered_value(const VectKernel *kernel, IrBuilder *b, const IrInst *inst)
{
    switch (inst->op) {
    case IR_SPECIAL: return lower_special(kernel, b, (IrSpecial)inst->imm);
    case IR_LOCAL: return ir_const(b, IR_I64, kernel->fn->locals.items[inst->imm].offset);
    case IR_SYMBOL:
        return shared_address(kernel, b, &kernel->fn->module->variables.items[inst->imm]);
    default: return NULL;
    }
}

bool vect_lower(VectKernel *kernel)
{
    vect_lay_out_local_accesses(kernel);
    IR_FOR_EACH_BLOCK (block, kernel->fn) {
        IR_FOR_EACH_INST (inst, block) {
            IrBuilder b = ir_before(kernel->fn, inst);
            IrInst *lowered = lowered_value(kernel, &b, inst);
            if (lowered)
                ir_replace(inst, lowered);
        }
    }
    ir_apply_replacements(kernel->fn);
    vect_complete_geometry(kernel);
    kernel->stage = STAGE_LOWERED;
    return ir_pass_done(kernel->fn, true, ANALYSIS_CFG);
}
