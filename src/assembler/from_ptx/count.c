/* Marks what each PTX instruction counts as, while that is still known: ex2 is one operation on a
 * GPU, though it expands into a polynomial here. src/assembler/instrument/profile.c sums the marks.
 */
#include "assembler/from_ptx/emit.h"
#include "format/cubin/counters.h"

static void mark(Translator *t, CubinEvent event, Value condition)
{
    ir_service(&t->builder, CUBIN_SERVICE_PROFILE_MARK, event, condition != NULL, &condition);
}

static void mark_arithmetic(Translator *t, Value guard)
{
    PtxWord type = type_at(t, 0);
    CubinEvent add = type == PTX_F64   ? CUBIN_DOUBLE_ADD
                     : type == PTX_F32 ? CUBIN_SINGLE_ADD
                                       : CUBIN_HALF_ADD;
    CubinEvent event = add + (t->inst->opcode->op == PTX_OP_fma ? 2 : named(t, "mul"));
    mark(t, event, guard);
    if (type == PTX_F16X2 || type == PTX_BF16X2)
        mark(t, event, guard);
}

void mark_instruction(Translator *t)
{
    Value guard = t->inst->guard ? read_operand(t, t->inst->guard, PTX_PRED) : NULL;
    mark(t, CUBIN_INSTRUCTION, NULL);
    switch (t->inst->opcode->op) {
    case PTX_OP_bra:
        mark(t, CUBIN_BRANCH, NULL);
        if (guard)
            mark(t, CUBIN_DIVERGENT_BRANCH, guard);
        break;
    case PTX_OP_float_binary:
    case PTX_OP_fma: mark_arithmetic(t, guard); break;
    case PTX_OP_float_div:
    case PTX_OP_rcp:
    case PTX_OP_sqrt:
    case PTX_OP_rsqrt:
    case PTX_OP_sine:
    case PTX_OP_lg2:
    case PTX_OP_ex2:
    case PTX_OP_tanh: mark(t, CUBIN_SPECIAL_FUNCTION, guard); break;
    case PTX_OP_ld:
    case PTX_OP_st:
        if (has(t, PTX_LOCAL))
            mark(t, named(t, "st") ? CUBIN_LOCAL_STORE : CUBIN_LOCAL_LOAD, guard);
        break;
    default: break;
    }
}
