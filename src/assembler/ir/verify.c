/* Checks the rules that passes rely on. A failure is a bug of ours, not of the user's. */
#include "assembler/ir/cfg.h"

static bool all_args_have(const IrInst *inst, uint32_t first, IrType type)
{
    for (uint32_t i = first; i < inst->arg_count; i++)
        if (inst->args[i]->type != type)
            return false;
    return true;
}

static bool is_float_width(IrType type)
{
    return type == IR_I32 || type == IR_I64;
}

static bool access_types_agree(const IrInst *inst)
{
    IrAccess access = inst->access;
    if (!inst->arg_count || inst->args[0]->type != IR_I64 || access.element < IR_I8 ||
        !is_power_of_two(access.count) || access.count > IR_MAX_ELEMENTS ||
        !all_args_have(inst, 1, (IrType)access.element))
        return false;
    if (inst->op == IR_STORE)
        return inst->arg_count == 1U + access.count;
    if (inst->op == IR_ATOMIC && inst->arg_count != (access.atomic == IR_ATOMIC_CAS ? 3 : 2))
        return false;
    return inst->type == (access.count == 1 ? access.element : IR_VOID);
}

static bool types_agree(const IrFunc *fn, const IrInst *inst)
{
    IrType type = inst->type, first = inst->arg_count ? inst->args[0]->type : IR_VOID;
    if (ir_is_access(inst))
        return access_types_agree(inst);
    if (ir_is_comparison(inst->op))
        return type == IR_I1 && all_args_have(inst, 0, first);
    if (ir_op_info[inst->op].effects & FX_SYNC)
        return inst->args[inst->arg_count - 1]->type == IR_I32 &&
               (inst->op != IR_SHUFFLE || all_args_have(inst, 0, type));
    switch (inst->op) {
    case IR_SELECT: return first == IR_I1 && all_args_have(inst, 1, type);
    case IR_ZEXT:
    case IR_SEXT: return type > first;
    case IR_TRUNC: return type < first;
    case IR_FCMP: return type == IR_I1 && is_float_width(first) && all_args_have(inst, 0, first);
    case IR_FCVT:
        return type != first && (type == IR_I32 || first == IR_I32) && type >= IR_I16 &&
               first >= IR_I16;
    case IR_FTOS:
    case IR_FTOU: return is_float_width(first);
    case IR_STOF:
    case IR_UTOF: return is_float_width(type);
    case IR_BRANCH: return first == IR_I1;
    case IR_BARRIER:
    case IR_ARRIVE: return all_args_have(inst, 0, IR_I32);
    case IR_CALL:
    case IR_CALL_INDIRECT:
    case IR_RETURN: return all_args_have(inst, 0, IR_I64);
    case IR_VAR_GET: return inst->imm < fn->vars.count && fn->vars.items[inst->imm] == type;
    case IR_VAR_SET: return inst->imm < fn->vars.count && fn->vars.items[inst->imm] == first;
    case IR_RESULT: return first == IR_VOID && inst->args[0]->block == inst->block;
    case IR_SERVICE:
    case IR_PUBLISH: return true;
    default:
        return all_args_have(inst, 0, type) &&
               (!(ir_op_info[inst->op].effects & FX_FLOAT) || is_float_width(type));
    }
}

/* `seen` marks the instructions before this one in block order. */
static const char *find_fault(const IrFunc *fn, const IrInst *inst, const bool *seen)
{
    const IrOpInfo *info = &ir_op_info[inst->op];
    const IrBlock *block = inst->block;
    bool is_phi = inst->op == IR_PHI;
    if (info->args != IR_ANY_ARGS && (uint32_t)info->args != inst->arg_count)
        return "has the wrong number of operands";
    if (((info->effects & FX_TERMINATOR) != 0) != (inst == block->last))
        return "breaks the rule that a terminator, and nothing else, ends a block";
    if (inst == block->last &&
        block->succ_count != (inst->op == IR_BRANCH ? 2U : inst->op == IR_JUMP))
        return "disagrees with the block's successors";
    if (is_phi &&
        (inst->arg_count != block->preds.count || (inst->prev && inst->prev->op != IR_PHI)))
        return "is a misplaced phi, or lacks an operand for a predecessor";
    if (fn->is_ssa ? inst->op == IR_VAR_GET || inst->op == IR_VAR_SET : is_phi)
        return "does not belong to this form";
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *arg = inst->args[i];
        if (!arg || !arg->block)
            return "uses a removed value";
        if (!ir_dominates(arg->block, is_phi ? block->preds.items[i] : block) ||
            (!is_phi && !seen[arg->id]))
            return "uses a value that does not dominate it";
    }
    return types_agree(fn, inst) ? NULL : "has operands of the wrong type";
}

bool ir_verify(Diag *diag, IrFunc *fn)
{
    if (!fn->blocks.count)
        return true;
    ir_analyse_cfg(fn);
    Arena scratch = {0};
    bool *seen = ARENA_ARRAY(&scratch, bool, fn->inst_count);
    bool sound = true;
    IR_FOR_EACH_BLOCK (block, fn) {
        if (!block->last || (block->id == 0 && block->preds.count))
            sound = diag_error(diag, NOWHERE, "internal: block b%u is empty, or a re-entered entry",
                               block->id);
        IR_FOR_EACH_INST (inst, block) {
            const char *fault = find_fault(fn, inst, seen);
            if (fault)
                sound =
                    diag_error(diag, ir_location(fn->module, inst->site), "internal: %%%u (%s) %s",
                               inst->id, ir_op_info[inst->op].text, fault);
            seen[inst->id] = true;
        }
    }
    arena_free(&scratch);
    if (!sound)
        ir_print_func(&diag->text, fn);
    return sound;
}
