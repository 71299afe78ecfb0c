/* Fast math flushes every operand and every result, which costs more than the arithmetic. An x86
 * has a mode in which arithmetic reads subnormal operands as zero and flushes its results, just as
 * a GPU's does. In that mode a value needs flushing only where its bits are seen. */
#include "assembler/ir/builder.h"
#include "assembler/vectorize/steps.h"

enum { LEAST_NORMAL = 0x00800000, EXPONENT_BITS = 0x7f800000, FRACTION_BITS = 23 };
/* 2^-60. A subnormal term cannot change a sum with this, nor can the sum be subnormal. */
enum { LEAST_LARGE = (127 - 60) << FRACTION_BITS };

typedef struct Flusher {
    IrFunc *fn;
    /* By IrInst.id. */
    bool *may_be_subnormal, *holds_flush;
    bool *may_be_tiny_result; /* of arithmetic, so that the mode would flush it */
    IrInst **unflushed;
} Flusher;

static bool is_const_from(const IrInst *inst, uint32_t least)
{
    return inst->op == IR_CONST && (inst->imm & INT32_MAX) >= least;
}

static bool tests_for_subnormal(const IrInst *inst)
{
    return inst->op == IR_FCMP && inst->imm == IR_LESS && inst->args[0]->op == IR_FABS &&
           ir_is_const(inst->args[1], LEAST_NORMAL);
}

static bool is_sign_of(const IrInst *sign, const IrInst *x)
{
    return sign->op == IR_AND && sign->args[0] == x && ir_is_const(sign->args[1], 1U << 31);
}

/* Matches what the translator writes: fabs(x) < FLT_MIN ? x & sign : x, or the same with
 * UNDERFLOWS as the test. */
static bool is_flush(const IrInst *inst)
{
    if (inst->op != IR_SELECT || inst->type != IR_I32 || !is_sign_of(inst->args[1], inst->args[2]))
        return false;
    const IrInst *test = inst->args[0];
    return test->op == IR_UNDERFLOWS ||
           (tests_for_subnormal(test) && test->args[0]->args[0] == inst->args[2]);
}

/* Not a comparison: LLVM may join it with a select into an instruction that flushes its result. */
static bool is_arithmetic(const IrInst *inst)
{
    return inst->op == IR_FADD || inst->op == IR_FSUB || inst->op == IR_FMUL ||
           inst->op == IR_FDIV || inst->op == IR_FMA || inst->op == IR_FSQRT;
}

/* ---- Whether the mode would change any result ---- */

static bool has_large_term(const IrInst *inst)
{
    return (inst->op == IR_FADD || inst->op == IR_FSUB) &&
           (is_const_from(inst->args[0], LEAST_LARGE) || is_const_from(inst->args[1], LEAST_LARGE));
}

static bool any_may_be_subnormal(const Flusher *f, const IrInst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->arg_count; i++)
        if (f->may_be_subnormal[inst->args[i]->id])
            return true;
    return false;
}

static bool may_give_subnormal(const Flusher *f, const IrInst *inst)
{
    if (is_flush(inst) || has_large_term(inst))
        return false;
    switch (inst->op) {
    case IR_CONST: return (inst->imm & INT32_MAX) && !is_const_from(inst, LEAST_NORMAL);
    case IR_STOF:
    case IR_UTOF:
    case IR_FROUND:
    case IR_FSQRT: return false;
    case IR_FCVT: return inst->args[0]->type != IR_I16;
    case IR_SHL: return !ir_is_const(inst->args[1], FRACTION_BITS);
    case IR_FMA: return !is_const_from(inst->args[2], LEAST_LARGE);
    case IR_FMUL: return !is_const_from(inst->args[1], EXPONENT_BITS);
    case IR_FADD: return inst->args[0] != inst->args[1] || any_may_be_subnormal(f, inst, 0);
    case IR_FSUB: return inst->args[1]->op != IR_FROUND || any_may_be_subnormal(f, inst, 0);
    case IR_SELECT: return any_may_be_subnormal(f, inst, 1);
    case IR_PHI:
    case IR_FABS:
    case IR_FNEG:
    case IR_FMIN:
    case IR_FMAX: return any_may_be_subnormal(f, inst, 0);
    default: return true;
    }
}

static bool passes_flush_on(const Flusher *f, const IrInst *inst)
{
    bool keeps_size = inst->op == IR_PHI || inst->op == IR_FNEG || inst->op == IR_FABS;
    for (uint32_t i = 0; keeps_size && i < inst->arg_count; i++)
        if (f->holds_flush[inst->args[i]->id])
            return true;
    return is_flush(inst);
}

static bool hands_on_bits(const IrInst *inst)
{
    return inst->op == IR_PHI || inst->op == IR_SELECT || inst->op == IR_FNEG ||
           inst->op == IR_FABS;
}

static bool has_tiny_result_as_operand(const Flusher *f, const IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (f->may_be_tiny_result[inst->args[i]->id])
            return true;
    return false;
}

static bool may_give_tiny_result(const Flusher *f, const IrInst *inst)
{
    return may_give_subnormal(f, inst) &&
           (is_arithmetic(inst) || (hands_on_bits(inst) && has_tiny_result_as_operand(f, inst)));
}

static void classify(const Flusher *f)
{
    for (bool changed = true; changed;) {
        changed = false;
        IR_FOR_EACH_BLOCK (block, f->fn) {
            IR_FOR_EACH_INST (inst, block) {
                bool may = may_give_subnormal(f, inst), holds = passes_flush_on(f, inst);
                bool is_tiny = may_give_tiny_result(f, inst);
                changed |= may != f->may_be_subnormal[inst->id] ||
                           holds != f->holds_flush[inst->id] ||
                           is_tiny != f->may_be_tiny_result[inst->id];
                f->may_be_tiny_result[inst->id] = is_tiny;
                f->may_be_subnormal[inst->id] = may;
                f->holds_flush[inst->id] = holds;
            }
        }
    }
}

static bool depends_on_mode(const Flusher *f, const IrInst *inst)
{
    if (inst->op == IR_SERVICE)
        return !(cubin_service_info[inst->service].flags & SERVICE_ENDS);
    if (inst->op == IR_ATOMIC && inst->access.atomic >= IR_ATOMIC_FADD)
        return inst->access.atomic != IR_ATOMIC_FADD_FTZ;
    bool reads_floats = (ir_op_info[inst->op].effects & FX_FLOAT) || inst->op == IR_FCVT;
    if (hands_on_bits(inst) || inst->op == IR_UNDERFLOWS)
        return false;
    if (!reads_floats)
        return has_tiny_result_as_operand(f, inst) && !is_sign_of(inst, inst->args[0]);
    if (inst->args[0]->type != IR_I32)
        return inst->args[0]->type == IR_I64;
    bool gives_zero_anyway = inst->op == IR_FTOS || inst->op == IR_FTOU || inst->type == IR_I16;
    return !gives_zero_anyway && !tests_for_subnormal(inst) && !has_large_term(inst) &&
           any_may_be_subnormal(f, inst, 0);
}

static bool suits_mode(const Flusher *f)
{
    IR_FOR_EACH_BLOCK (block, f->fn)
        IR_FOR_EACH_INST (inst, block)
            if (depends_on_mode(f, inst))
                return false;
    return true;
}

/* ---- Taking the flushes away ---- */

static IrInst *unflushed(const Flusher *f, IrInst *value)
{
    while (is_flush(value))
        value = value->args[2];
    return f->holds_flush[value->id] ? f->unflushed[value->id] : value;
}

/* Each phi or change of sign that hands on a flushed value gets a twin that hands on the raw one.
 * opt_simplify drops whichever is not used. */
static void make_twins(const Flusher *f)
{
    IrInsts twins = {0};
    IR_FOR_EACH_BLOCK (block, f->fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (!f->holds_flush[inst->id] || is_flush(inst))
                continue;
            IrInst *twin = f->unflushed[inst->id] = ir_clone_inst(f->fn, inst);
            twin->name = NULL;
            ir_insert(block, inst, twin);
            VEC_PUSH(f->fn->module->arena, &twins, twin);
        }
    }
    VEC_FOR_EACH (twin, &twins)
        for (uint32_t i = 0; i < (*twin)->arg_count; i++)
            (*twin)->args[i] = unflushed(f, (*twin)->args[i]);
}

static IrInsts find_users(const Flusher *f)
{
    IrInsts users = {0};
    IR_FOR_EACH_BLOCK (block, f->fn) {
        IR_FOR_EACH_INST (inst, block) {
            bool gains = false;
            for (uint32_t i = 0; is_arithmetic(inst) && i < inst->arg_count; i++)
                gains |= f->holds_flush[inst->args[i]->id];
            if (gains)
                VEC_PUSH(f->fn->module->arena, &users, inst);
        }
    }
    return users;
}

/* The mode finds underflows itself, but LLVM may fold arithmetic away, so a plain test remains. */
static void drop_doubled_results(IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (!is_flush(inst) || inst->args[0]->op != IR_UNDERFLOWS)
                continue;
            IrBuilder b = ir_before(fn, inst);
            inst->args[0] = ir_fcmp(&b, IR_LESS, ir_unary(&b, IR_FABS, inst->args[2]),
                                    ir_const(&b, IR_I32, LEAST_NORMAL));
        }
    }
}

static bool has_flush(const IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (is_flush(inst))
                return true;
    return false;
}

bool vect_flush_by_mode(VectKernel *kernel)
{
    IrFunc *fn = kernel->fn;
    CubinCpu cpu = kernel->options.cpu;
    bool has_mode = cpu == CUBIN_CPU_X86_64_V3 || cpu == CUBIN_CPU_X86_64_V4;
    if (!has_mode || kernel->options.is_observed || kernel->zeroes_subnormals || !has_flush(fn))
        return false;
    Flusher f = {fn, ARENA_ARRAY(kernel->arena, bool, fn->inst_count),
                 ARENA_ARRAY(kernel->arena, bool, fn->inst_count),
                 ARENA_ARRAY(kernel->arena, bool, fn->inst_count),
                 ARENA_ARRAY(kernel->arena, IrInst *, fn->inst_count)};
    classify(&f);
    IrInsts users = find_users(&f);
    if (!users.count || !suits_mode(&f))
        return false;
    make_twins(&f);
    VEC_FOR_EACH (user, &users)
        for (uint32_t i = 0; i < (*user)->arg_count; i++)
            (*user)->args[i] = unflushed(&f, (*user)->args[i]);
    drop_doubled_results(fn);
    kernel->zeroes_subnormals = true;
    return ir_pass_done(fn, true, ANALYSIS_CFG);
}
