#include "assembler/ir/ir.h"

#include <string.h>

#define AS_INFO(id, ...) [IR_##id] = {__VA_ARGS__},
const IrOpInfo ir_op_info[IR_OP_COUNT] = {IR_OPS(AS_INFO)};

IrModule *ir_new_module(Arena *arena, const char *ptx_name)
{
    IrModule *module = ARENA_NEW(arena, IrModule);
    module->arena = module->callees.arena = arena;
    VEC_PUSH(arena, &module->sites, (CubinSite){0});
    VEC_PUSH(arena, &module->files, ptx_name);
    return module;
}

IrFunc *ir_new_func(IrModule *module, const char *name, bool is_kernel)
{
    IrFunc *fn = ARENA_NEW(module->arena, IrFunc);
    *fn = (IrFunc){
        .module = module, .name = name, .index = module->funcs.count, .is_kernel = is_kernel};
    VEC_PUSH(module->arena, &module->funcs, fn);
    return fn;
}

IrBlock *ir_new_block(IrFunc *fn)
{
    IrBlock *block = ARENA_NEW(fn->module->arena, IrBlock);
    block->id = fn->blocks.count;
    VEC_PUSH(fn->module->arena, &fn->blocks, block);
    ir_invalidate(fn, ANALYSIS_CFG);
    return block;
}

uint32_t ir_new_var(IrFunc *fn, IrType type)
{
    VEC_PUSH(fn->module->arena, &fn->vars, type);
    return fn->vars.count - 1;
}

IrInst *ir_new_inst(IrFunc *fn, IrOp op, IrType type, uint32_t arg_count)
{
    IrInst *inst = arena_alloc(fn->module->arena, 1, sizeof *inst + arg_count * sizeof(IrInst *));
    *inst = (IrInst){.op = op,
                     .type = type,
                     .id = fn->inst_count++,
                     .arg_count = arg_count,
                     .args = (IrInst **)(inst + 1)};
    return inst;
}

IrInst *ir_clone_inst(IrFunc *fn, const IrInst *inst)
{
    IrInst *clone = ir_new_inst(fn, inst->op, inst->type, inst->arg_count);
    clone->site = inst->site;
    clone->access = inst->access;
    clone->service = inst->service;
    clone->imm = inst->imm;
    clone->name = inst->name;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        clone->args[i] = inst->args[i];
    return clone;
}

void ir_insert(IrBlock *block, IrInst *before, IrInst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
}

void ir_remove(IrInst *inst)
{
    *(inst->prev ? &inst->prev->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &inst->block->last) = inst->prev;
    inst->block = NULL;
}

void ir_replace(IrInst *inst, IrInst *value)
{
    inst->replacement = value;
    value->name = value->name ? value->name : inst->name;
    ir_remove(inst);
}

void ir_update_args(IrInst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrInst *final = inst->args[i];
        while (final->replacement)
            final = final->replacement;
        /* Shorten the chain for its other users. */
        for (IrInst *link = inst->args[i], *next = NULL; link != final; link = next) {
            next = link->replacement;
            link->replacement = final;
        }
        inst->args[i] = final;
    }
}

void ir_apply_replacements(IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            ir_update_args(inst);
}

IrInst *ir_first_non_phi(const IrBlock *block)
{
    IrInst *inst = block->first;
    while (inst && inst->op == IR_PHI)
        inst = inst->next;
    return inst;
}

enum { FIRST_OPERAND = 2 }; /* in a signature */

static IrType type_of_letter(const IrInst *inst, char letter)
{
    switch (letter) {
    case 'p': return IR_I1;
    case 'w': return IR_I32;
    case 'l': return IR_I64;
    case 'T': return inst->type;
    case 'e': return (IrType)inst->access.element;
    case '=': return inst->args[0]->type;
    default: return IR_VOID;
    }
}

bool ir_fixed_type(const IrInst *inst, IrType *type)
{
    char letter = ir_op_info[inst->op].signature[0];
    if (inst->op == IR_SPECIAL)
        letter = inst->imm == IR_GRID_ID ? 'l' : 'w';
    *type = type_of_letter(inst, letter);
    return letter != 'T';
}

bool ir_accepts_operand_count(IrOp op, uint32_t count)
{
    const char *operands = ir_op_info[op].signature + FIRST_OPERAND;
    size_t letters = strcspn(operands, "*");
    return operands[letters] ? count >= letters - 1 : count == letters;
}

IrType ir_operand_type(const IrInst *inst, uint32_t index)
{
    const char *operands = ir_op_info[inst->op].signature + FIRST_OPERAND;
    size_t letters = strcspn(operands, "*");
    return letters ? type_of_letter(inst, operands[min_u64(index, letters - 1)]) : IR_VOID;
}

unsigned ir_effects(const IrInst *inst)
{
    unsigned effects = ir_op_info[inst->op].effects;
    if (inst->op == IR_LOAD && inst->access.order != IR_PLAIN)
        return effects | FX_WRITE;
    /* Parameters never change, and reading them at a fixed offset cannot fault. */
    if (inst->op == IR_LOAD && inst->access.space == IR_SPACE_PARAM && inst->access.count == 1 &&
        inst->args[0]->op == IR_CONST)
        return FX_NONE;
    if (inst->op == IR_SERVICE && (cubin_service_info[inst->service].flags & SERVICE_PURE))
        return FX_PINNED;
    return effects;
}

bool ir_is_pure(const IrInst *inst)
{
    return !(ir_effects(inst) & ~(unsigned)(FX_COMMUTES | FX_FLOAT));
}

bool ir_is_access(const IrInst *inst)
{
    return inst->op == IR_LOAD || inst->op == IR_STORE || inst->op == IR_ATOMIC;
}

bool ir_has_calls(const IrFunc *fn)
{
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            if (inst->op == IR_CALL || inst->op == IR_CALL_INDIRECT)
                return true;
    return false;
}

SrcLoc ir_location(const IrModule *module, uint32_t site)
{
    const CubinSite *place = &module->sites.items[site];
    return (SrcLoc){module->files.items[place->file], place->line, place->column};
}

uint64_t ir_function_address(uint32_t index)
{
    /* Even, because C++ marks virtual member pointers with the low bit; and far from null. */
    return 0x1000 + (uint64_t)index * 16;
}
