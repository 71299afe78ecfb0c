/* After Braun et al., "Simple and Efficient Construction of Static Single Assignment Form". */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "base/map.h"

typedef struct Var {
    uint32_t set_count;
    IrInst *latest; /* the last VAR_SET seen */
} Var;

typedef struct Ssa {
    IrFunc *fn;
    Arena *scratch;
    Var *vars;
    Map at_end, at_start; /* from a Place to the variable's value there */
    IrInsts unfilled_phis;
} Ssa;

typedef struct Place {
    uint32_t block, var;
} Place;

static IrInst *value_at_start(Ssa *ssa, IrBlock *block, uint32_t var);

static IrInst *value_at_end(Ssa *ssa, IrBlock *block, uint32_t var)
{
    IrInst *set = map_get(&ssa->at_end, &(Place){block->id, var}, sizeof(Place));
    return set ? set->args[0] : value_at_start(ssa, block, var);
}

static IrInst *value_at_start(Ssa *ssa, IrBlock *block, uint32_t var)
{
    /* Most of PTX's registers are set once. */
    const Var *facts = &ssa->vars[var];
    if (facts->set_count == 1 && facts->latest->block != block &&
        ir_dominates(facts->latest->block, block))
        return facts->latest->args[0];
    Place place = {block->id, var};
    IrInst *value = map_get(&ssa->at_start, &place, sizeof place);
    if (value)
        return value;
    IrType type = ssa->fn->vars.items[var];
    if (block->preds.count == 0 || facts->set_count == 0) {
        IrBuilder b = ir_before(ssa->fn, ssa->fn->blocks.items[0]->first);
        value = ir_const(&b, type, 0);
    } else if (block->preds.count == 1) {
        value = value_at_end(ssa, block->preds.items[0], var);
    } else {
        value = ir_new_inst(ssa->fn, IR_PHI, type, block->preds.count);
        value->imm = var;
        value->site = block->first->site;
        ir_insert(block, block->first, value);
        VEC_PUSH(ssa->scratch, &ssa->unfilled_phis, value);
    }
    map_put(&ssa->at_start, &place, sizeof place, value);
    return value;
}

static void resolve_within_blocks(Ssa *ssa)
{
    IR_FOR_EACH_BLOCK (block, ssa->fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op != IR_VAR_GET && inst->op != IR_VAR_SET)
                continue;
            Var *var = &ssa->vars[inst->imm];
            if (inst->op == IR_VAR_SET) {
                var->set_count++;
                var->latest = inst;
                map_put(&ssa->at_end, &(Place){block->id, (uint32_t)inst->imm}, sizeof(Place),
                        inst);
            } else if (var->latest && var->latest->block == block) {
                ir_replace(inst, var->latest->args[0]);
            }
        }
    }
}

static void resolve_across_blocks(Ssa *ssa)
{
    IR_FOR_EACH_BLOCK (block, ssa->fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_VAR_GET)
                ir_replace(inst, value_at_start(ssa, block, (uint32_t)inst->imm));
    while (ssa->unfilled_phis.count) {
        IrInst *phi = VEC_POP(&ssa->unfilled_phis);
        for (uint32_t i = 0; i < phi->arg_count; i++)
            phi->args[i] = value_at_end(ssa, phi->block->preds.items[i], (uint32_t)phi->imm);
        phi->imm = 0;
    }
}

bool opt_build_ssa(IrFunc *fn)
{
    if (!fn->vars.count)
        return false;
    Arena scratch = {0};
    Ssa ssa = {fn, &scratch, ARENA_ARRAY(&scratch, Var, fn->vars.count), .at_end.arena = &scratch,
               .at_start.arena = &scratch};
    ir_require_cfg(fn);
    resolve_within_blocks(&ssa);
    resolve_across_blocks(&ssa);
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_VAR_SET)
                ir_remove(inst);
    ir_apply_replacements(fn);
    fn->vars.count = 0;
    arena_free(&scratch);
    return ir_pass_done(fn, true, ANALYSIS_CFG);
}
