#include "assembler/codegen/tiles.h"

#include <inttypes.h>

enum { MOST_PARAMS = 1 + MAX_FRAGMENT_REGISTERS };

static bool moves_rows(const VirInst *inst)
{
    return inst->op == VIR_LOAD_TILE || inst->op == VIR_LOAD_PANEL || inst->op == VIR_STORE_TILE;
}

static bool is_tile_operation(const VirInst *inst)
{
    return moves_rows(inst) || inst->op == VIR_PACK_TILE || inst->op == VIR_MULTIPLY_PANELS;
}

static bool is_stride(const VirInst *inst, uint32_t index)
{
    return moves_rows(inst) && index == 1 + MATRIX_STEP && !(MatrixMove){inst->imm}.matrices;
}

static const char *function_name(const Emitter *e, const VirInst *inst)
{
    return arena_printf(e->arena, "%s.%" PRIx64, vir_op_info(inst->op).text, inst->imm);
}

static void define_function(Emitter *e, const VirInst *inst)
{
    LLVMTypeRef types[MOST_PARAMS];
    Ref params[MOST_PARAMS];
    for (uint32_t i = 0; i < inst->arg_count; i++)
        types[i] = is_stride(inst, i) ? e->i64 : e->pointer;
    begin_function(e, function_name(e, inst), types, inst->arg_count);
    add_attribute(e, e->fn.self, "noinline");
    LLVMGetParams(e->fn.self, params);
    switch (inst->op) {
    case VIR_LOAD_TILE: emit_tile_load(e, (MatrixMove){inst->imm}, params); break;
    case VIR_LOAD_PANEL: emit_panel_load(e, (MatrixMove){inst->imm}, params); break;
    case VIR_STORE_TILE: emit_tile_store(e, (MatrixMove){inst->imm}, params); break;
    case VIR_PACK_TILE: emit_tile_pack(e, (MatrixMove){inst->imm}, params); break;
    default: emit_panel_product(e, (TileProduct){inst->imm}, params); break;
    }
    LLVMBuildRetVoid(e->builder);
}

void define_tile_functions(Emitter *e)
{
    VIR_FOR_EACH (inst, &e->kernel->body)
        if (is_tile_operation(inst) && !LLVMGetNamedFunction(e->module, function_name(e, inst)))
            define_function(e, inst);
}

void emit_tile_operation(Emitter *e, const VirInst *inst)
{
    Ref args[MOST_PARAMS], function = LLVMGetNamedFunction(e->module, function_name(e, inst));
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        args[i] = scalar_operand(e, inst->args[i]);
        if (moves_rows(inst) && i == 1 + MATRIX_ADDRESS)
            args[i] = offset_by(e, space_base(e, IR_SPACE_GENERIC), args[i]);
        else if (!is_stride(inst, i))
            args[i] = LLVMBuildIntToPtr(e->builder, args[i], e->pointer, "");
    }
    LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, args, inst->arg_count,
                   "");
}
