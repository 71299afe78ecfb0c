/* What is known of each register's value. All three facts start out true, and are withdrawn until
 * nothing changes, so they can hold round a loop. */
#include "gpu/listing.h"

enum { WIDEST_ALIGNMENT_BITS = 4 };

typedef struct Facts {
    bool is_constant, is_uniform;
    unsigned zero_bits;
} Facts;

static bool is_launch_shape(const PtxOperand *operand)
{
    return operand->value == PTX_SPECIAL_NTID || operand->value == PTX_SPECIAL_NCTAID;
}

/* The assembler places shared variables itself, so it knows that they are well aligned. */
static Facts facts_of_operand(const GpuListing *listing, const GpuOp *op, unsigned index)
{
    const PtxOperand *operands = op->inst->operands, *operand = &operands[index];
    unsigned earlier = 0;
    switch (operand->kind) {
    case PTX_REGISTER:
        for (unsigned i = 1; i < index; i++)
            earlier += operands[i].kind == PTX_REGISTER;
        const GpuRegister *known = &listing->registers.items[op->sources.items[earlier]];
        return (Facts){known->is_constant, known->is_uniform, known->zero_bits};
    case PTX_SPECIAL:
        return (Facts){is_launch_shape(operand),
                       is_launch_shape(operand) || operand->value == PTX_SPECIAL_CTAID, 0};
    case PTX_INTEGER:
    case PTX_SYMBOL: return (Facts){true, true, trailing_zeros(operand->value)};
    case PTX_SINGLE:
    case PTX_DOUBLE:
    case PTX_ABSENT: return (Facts){true, true, 0};
    default: return (Facts){0};
    }
}

static Facts facts_of_load(const GpuListing *listing, const GpuOp *op)
{
    bool is_in_kernel = (uint32_t)(op - listing->ops.items) < listing->functions.items[0].end;
    const PtxOperand *base = &op->inst->operands[1].items[0];
    bool is_kernel_parameter =
        is_in_kernel && base->kind == PTX_SYMBOL &&
        base->symbol->index < listing->functions.items[0].symbol->function->params.count;
    bool is_in_bank = ptx_has(op->inst->opcode, PTX_CONST) || is_kernel_parameter;
    bool is_constant = op->access.space == GPU_NO_SPACE && is_in_bank;
    return (Facts){is_constant, is_constant, 0};
}

static bool is_integer_arithmetic(PtxOp kind)
{
    switch (kind) {
    case PTX_OP_int_add:
    case PTX_OP_int_sub:
    case PTX_OP_int_mul:
    case PTX_OP_int_mad:
    case PTX_OP_int_neg:
    case PTX_OP_logic:
    case PTX_OP_not:
    case PTX_OP_shl:
    case PTX_OP_shr:
    case PTX_OP_setp:
    case PTX_OP_selp:
    case PTX_OP_cvt_integer: return true;
    default: return false;
    }
}

static unsigned zero_bits_of(const GpuOp *op, const Facts *in)
{
    const PtxOperand *second = &op->inst->operands[2];
    unsigned product = ptx_has(op->inst->opcode, PTX_HI) ? 0 : in[1].zero_bits + in[2].zero_bits;
    switch (gpu_op_kind(op)) {
    case PTX_OP_int_add:
    case PTX_OP_int_sub:
    case PTX_OP_selp: return min_u32(in[1].zero_bits, in[2].zero_bits);
    case PTX_OP_logic:
        return (ptx_is_named(op->inst->opcode, "and") ? max_u32 : min_u32)(in[1].zero_bits,
                                                                           in[2].zero_bits);
    case PTX_OP_int_mul: return product;
    case PTX_OP_int_mad: return min_u32(product, in[3].zero_bits);
    case PTX_OP_shl:
        return in[1].zero_bits + (second->kind == PTX_INTEGER ? (unsigned)second->value % 64 : 0);
    case PTX_OP_cvt_integer: return in[1].zero_bits;
    default: return 0;
    }
}

static Facts facts_of_result(const GpuListing *listing, const GpuOp *op)
{
    PtxOp kind = gpu_op_kind(op);
    if (kind == PTX_OP_ld)
        return facts_of_load(listing, op);
    if (kind == PTX_OP_mov || kind == PTX_OP_cvta)
        return facts_of_operand(listing, op, 1);
    if (!is_integer_arithmetic(kind))
        return (Facts){0};
    Facts in[PTX_MAX_OPERANDS] = {0};
    bool is_uniform = true;
    for (unsigned i = 1; i < op->inst->opcode->role_count; i++) {
        in[i] = facts_of_operand(listing, op, i);
        is_uniform &= in[i].is_uniform;
    }
    return (Facts){false, is_uniform, zero_bits_of(op, in)};
}

static bool withdraw(GpuRegister *known, Facts facts)
{
    bool changes = known->is_constant > facts.is_constant || known->is_uniform > facts.is_uniform ||
                   known->zero_bits > facts.zero_bits;
    known->is_constant &= facts.is_constant;
    known->is_uniform &= facts.is_uniform;
    known->zero_bits = (uint8_t)min_u32(known->zero_bits, facts.zero_bits);
    return changes;
}

void gpu_analyse_values(GpuListing *listing)
{
    VEC_FOR_EACH (known, &listing->registers) {
        known->is_constant = known->definitions == 1;
        known->is_uniform = known->definitions > 0;
        known->zero_bits = known->definitions ? WIDEST_ALIGNMENT_BITS : 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        VEC_FOR_EACH (op, &listing->ops) {
            Facts facts = op->results.count ? facts_of_result(listing, op) : (Facts){0};
            VEC_FOR_EACH (result, &op->results)
                changed |= withdraw(&listing->registers.items[*result], facts);
        }
    }
}
