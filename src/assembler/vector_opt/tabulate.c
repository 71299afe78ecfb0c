/* A field of four bits has as many values as an AVX-512 vector has lanes. So one permutation can
 * stand for all the arithmetic that turns a quantised weight into a float. */
#include "assembler/vector_opt/passes.h"

enum { TABLE_LANES = 16, INDEX_BITS = 4 };

/* A value that follows from an index, and from what a whole native vector has in common. */
typedef struct Table {
    VirInst *index;
    VirInst *entries; /* the value that lane l would have for the index l % 16 */
    bool is_float;
} Table;

static VirInst *with_operand(const VirBuilder *b, const VirInst *inst, const VirInst *old,
                             VirInst *operand)
{
    VirInst *copy = vir_clone_inst(b->kernel, inst);
    copy->name = NULL;
    for (uint32_t i = 0; i < copy->arg_count; i++)
        copy->args[i] = copy->args[i] == old ? operand : copy->args[i];
    return vir_place(b, copy);
}

/* Only an index's low bits count, so a mask can become part of the table. */
static Table begin_table(const VirBuilder *b, VirInst *field)
{
    const VirInst *constant = field->arg_count == 2 ? field->args[1] : field;
    bool is_masked = field->op == IR_AND && constant->op == IR_CONST && constant->imm < TABLE_LANES;
    bool is_top =
        field->op == IR_LSHR && constant->op == IR_CONST && constant->imm >= 32 - INDEX_BITS;
    if (!is_masked && !is_top)
        return (Table){0};
    VirInst *ramp = vir_restride(b, vir_const(b->kernel, IR_I32, 0), TABLE_LANES, 1);
    return is_top ? (Table){field, ramp, false}
                  : (Table){field->args[0], with_operand(b, field, field->args[0], ramp), false};
}

/* The one operand that differs within a native vector; or NULL. */
static const VirInst *only_variable(const VirInst *inst)
{
    const VirInst *found = NULL;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const VirInst *arg = inst->args[i];
        if (shape_is_flat(arg->shape) && arg->shape.segment >= TABLE_LANES)
            continue;
        if (found && found != arg)
            return NULL;
        found = arg;
    }
    return found;
}

static bool is_candidate(const VirInst *inst)
{
    return vir_is_arithmetic(inst) && inst->type == IR_I32 && shape_is_varying(inst->shape);
}

static bool makes_float(const VirInst *inst)
{
    return inst->op == IR_STOF || inst->op == IR_UTOF;
}

/* Tables that lead to no float are left for remove-dead-code. */
bool vopt_tabulate(VirKernel *kernel)
{
    if (!vect_is_specialised(kernel->plan) || kernel->plan->options.cpu != CUBIN_CPU_X86_64_V4 ||
        !vir_find_all(kernel, makes_float).count)
        return false;
    uint32_t old_count = kernel->inst_count;
    Table *tables = ARENA_ARRAY(kernel->arena, Table, old_count);
    VirInsts candidates = vir_find_all(kernel, is_candidate);
    VEC_FOR_EACH (each, &candidates) {
        VirInst *inst = *each;
        VirBuilder b = vir_before(kernel, inst);
        const VirInst *variable = only_variable(inst);
        Table *table = &tables[inst->id];
        *table = variable ? tables[variable->id] : *table;
        if (!table->index) {
            *table = begin_table(&b, inst);
            continue;
        }
        table->entries = with_operand(&b, inst, variable, table->entries);
        table->is_float |= makes_float(inst);
        if (!table->is_float)
            continue;
        vir_reset_inst(kernel, inst, VIR_LOOK_UP, 2);
        inst->args[0] = table->entries;
        inst->args[1] = table->index;
    }
    return kernel->inst_count > old_count;
}
