/* PTX has no pointer type, so this follows every 64-bit value that might be one from its source. */
#include "assembler/opt/traits.h"

enum { FROM_PARAMETER = 1, FROM_MEMORY = 2, FROM_EITHER = 3, LARGEST_SCALE_BITS = 12 };

static bool is_shift_by(const IrInst *inst, uint64_t least, uint64_t most)
{
    return inst->op == IR_SHL && inst->args[1]->op == IR_CONST && inst->args[1]->imm >= least &&
           inst->args[1]->imm <= most;
}

static unsigned sources_of_read(const IrInst *read)
{
    if (read->op == IR_SERVICE)
        return 0;
    return read->access.space == IR_SPACE_PARAM ? FROM_PARAMETER : FROM_MEMORY;
}

static unsigned sources_of(const IrInst *inst, const uint8_t *sources)
{
    if (inst->type != IR_I64 || (ir_op_info[inst->op].effects & FX_FLOAT))
        return 0;
    if (ir_is_access(inst) || inst->op == IR_RESULT)
        return sources_of_read(inst->op == IR_RESULT ? inst->args[0] : inst);
    bool is_scaled_index = inst->op == IR_MUL || is_shift_by(inst, 1, LARGEST_SCALE_BITS);
    if (is_scaled_index)
        return 0;
    /* A pointer crosses a shuffle, or leaves a packed structure, in pieces. */
    bool joins_pieces = is_shift_by(inst, 32, 56);
    unsigned found = joins_pieces ? FROM_EITHER : 0;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        found |= sources[inst->args[i]->id];
    return found;
}

static void find_sources(const IrFunc *fn, uint8_t *sources)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, fn) {
            IR_FOR_EACH_INST (inst, block) {
                unsigned found = sources_of(inst, sources);
                changed |= found != sources[inst->id];
                sources[inst->id] = (uint8_t)found;
            }
        }
    }
}

static bool traps(const IrInst *inst)
{
    return inst->op == IR_SERVICE &&
           (inst->service == CUBIN_SERVICE_ASSERT ||
            (inst->service == CUBIN_SERVICE_FAULT && inst->imm == CUBIN_FAULT_TRAP));
}

/* Every tensor copy tests its map. */
static bool swizzles(const IrInst *inst)
{
    return inst->op == IR_SERVICE &&
           (inst->service == CUBIN_SERVICE_MULTIPLY_SHARED ||
            (inst->service == CUBIN_SERVICE_FAULT && inst->imm == CUBIN_FAULT_BAD_TENSOR_MAP));
}

static bool follows_loaded_pointer(const IrInst *inst, const uint8_t *sources)
{
    bool may_be_global = ir_is_access(inst) && (inst->access.space == IR_SPACE_GENERIC ||
                                                inst->access.space == IR_SPACE_GLOBAL);
    return may_be_global && (sources[inst->args[0]->id] & FROM_MEMORY);
}

/* Whether the value of a pointer parameter can be told from what this does. */
static bool exposes_parameter(const IrInst *inst, const uint8_t *sources)
{
    unsigned operands = 0;
    for (uint32_t i = ir_is_access(inst); i < inst->arg_count; i++)
        operands |= sources[inst->args[i]->id];
    if (ir_is_comparison(inst->op) || inst->op == IR_SUB)
        return operands == FROM_EITHER;
    bool takes_high_bits =
        inst->op == IR_LSHR && inst->args[1]->op == IR_CONST && inst->args[1]->imm >= 32;
    bool hands_on = ir_is_access(inst) || inst->op == IR_SERVICE || takes_high_bits;
    return hands_on && (operands & FROM_PARAMETER);
}

uint32_t opt_kernel_traits(const IrFunc *fn)
{
    uint8_t *sources = ARENA_ARRAY(fn->module->arena, uint8_t, fn->inst_count);
    uint32_t traits = 0;
    find_sources(fn, sources);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            traits |= traps(inst) ? CUBIN_KERNEL_TRAPS : 0;
            traits |= swizzles(inst) ? CUBIN_KERNEL_SWIZZLES : 0;
            traits |= follows_loaded_pointer(inst, sources) ? CUBIN_KERNEL_LOADS_POINTERS : 0;
            traits |= exposes_parameter(inst, sources) ? CUBIN_KERNEL_EXPOSES_POINTERS : 0;
        }
    }
    return traits;
}
