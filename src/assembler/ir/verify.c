#include "assembler/ir/verify.h"

#include <string.h>

#include "assembler/ir/cfg.h"
#include "assembler/ir/matrix.h"
#include "assembler/ir/words.h"

enum { MOST_SERVICE_RESULTS = 256, MOST_CALL_RESULTS = 1 << 20 };

/* ---- Blocks and edges, which the CFG analysis takes on trust ---- */

static bool has_block(const IrFunc *fn, const IrBlock *block)
{
    return block && block->id < fn->blocks.count && fn->blocks.items[block->id] == block;
}

static bool leads_to(const IrBlock *from, const IrBlock *to)
{
    return (from->succ_count > 0 && from->succs[0] == to) ||
           (from->succ_count > 1 && from->succs[1] == to);
}

static const char *find_edge_fault(const IrFunc *fn, const IrBlock *block, uint32_t edges_in)
{
    if (block->id == 0 && edges_in)
        return "nothing may branch to the first block";
    if (block->succ_count == 2 && block->succs[0] == block->succs[1])
        return "the two targets of this block's branch must differ";
    bool preds_agree = block->preds.count == edges_in;
    VEC_FOR_EACH (pred, &block->preds)
        preds_agree &= has_block(fn, *pred) && leads_to(*pred, block);
    return preds_agree ? NULL : "this block's predecessors are not the blocks that lead to it";
}

static const char *find_placement_fault(const IrBlock *block, const IrInst *inst)
{
    bool is_terminator = ir_op_info[inst->op].effects & FX_TERMINATOR;
    uint32_t targets = inst->op == IR_BRANCH ? 2 : inst->op == IR_JUMP;
    if (inst->block != block)
        return "this instruction belongs to another block";
    if (is_terminator != (inst == block->last))
        return is_terminator ? "this instruction must end its block"
                             : "a block must end with jump, branch, return or exit";
    if (is_terminator && block->succ_count != targets)
        return "this instruction disagrees with the block's successors";
    if (inst->op == IR_PHI && inst->prev && inst->prev->op != IR_PHI)
        return "a phi must come before the other instructions of its block";
    if (inst->op == IR_PHI && (inst->arg_count != block->preds.count || !inst->arg_count))
        return "a phi needs an operand for each predecessor";
    return NULL;
}

static IrFault find_structure_fault(Arena *scratch, const IrFunc *fn)
{
    uint32_t *edges_in = ARENA_ARRAY(scratch, uint32_t, fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, fn) {
        for (uint32_t i = 0; i < block->succ_count; i++) {
            if (!has_block(fn, block->succs[i]))
                return (IrFault){"this block leads to a removed block", block, NULL};
            edges_in[block->succs[i]->id]++;
        }
    }
    IR_FOR_EACH_BLOCK (block, fn) {
        bool is_unused = block->id && !edges_in[block->id] && !block->succ_count;
        const char *message = find_edge_fault(fn, block, edges_in[block->id]);
        if (message || (!block->first && !is_unused))
            return (IrFault){message ? message : "this block is empty", block, NULL};
        IR_FOR_EACH_INST (inst, block)
            if ((message = find_placement_fault(block, inst)))
                return (IrFault){message, block, inst};
    }
    return (IrFault){0};
}

/* ---- The CFG analysis, against a fresh one ---- */

static bool same_loop(const IrLoop *a, const IrLoop *b)
{
    if (!a || !b)
        return a == b;
    return a->header == b->header && a->last == b->last && a->depth == b->depth;
}

static bool same_place(const IrBlock *a, const IrBlock *b)
{
    return a->id == b->id && a->dominator == b->dominator && a->parent == b->parent &&
           same_loop(a->loop, b->loop);
}

/* The old IrLoops are put back, since other analyses may point to them. */
static bool cfg_is_current(Arena *scratch, IrFunc *fn)
{
    IrFunc before = *fn;
    IrBlock **order = ARENA_ARRAY(scratch, IrBlock *, fn->blocks.count);
    IrBlock *copies = ARENA_ARRAY(scratch, IrBlock, fn->blocks.count);
    IR_FOR_EACH_BLOCK (block, fn) {
        order[block->id] = block;
        copies[block->id] = *block;
    }
    memset(&fn->loops, 0, sizeof fn->loops);
    ir_invalidate(fn, ANALYSIS_CFG);
    ir_require_cfg(fn);
    for (uint32_t id = 0; id < before.blocks.count; id++)
        if (!same_place(order[id], &copies[id]))
            return false;
    IR_FOR_EACH_BLOCK (block, fn)
        block->loop = copies[block->id].loop;
    bool is_current = fn->is_irreducible == before.is_irreducible;
    *fn = before;
    return is_current;
}

/* ---- Instructions ---- */

static bool is_float_width(IrType type)
{
    return type == IR_I32 || type == IR_I64;
}

static bool access_is_sound(const IrInst *inst)
{
    IrAccess access = inst->access;
    bool has_known_size = access.element >= IR_I8 && access.element <= IR_I64 &&
                          is_power_of_two(access.count) && access.count <= IR_MAX_ELEMENTS;
    if (!has_known_size)
        return false;
    if (inst->op == IR_STORE)
        return inst->arg_count == 1U + access.count;
    if (inst->op == IR_LOAD)
        return inst->type == (access.count == 1 ? access.element : IR_VOID);
    return access.count == 1 && inst->type == access.element &&
           inst->arg_count == (access.atomic == IR_ATOMIC_CAS ? 3 : 2);
}

static bool has_registers(const IrInst *inst, uint32_t first, MatrixMove tile)
{
    uint32_t end = first + matrix_fragment(tile).registers;
    for (uint32_t i = first; i < end; i++)
        if (i >= inst->arg_count || inst->args[i]->type != matrix_register_type(tile))
            return false;
    return tile.role != TILE_C || end == inst->arg_count;
}

static bool matrix_move_is_sound(const IrInst *inst)
{
    MatrixMove move = {inst->imm};
    if (inst->args[MATRIX_STEP]->type != (move.matrices ? IR_I32 : IR_I64))
        return false;
    move.role = move.matrices ? TILE_C : move.role;
    return inst->op == IR_MATRIX_LOAD ||
           (move.role == TILE_C && has_registers(inst, MATRIX_FIRST_REGISTER, move));
}

static bool product_is_sound(const IrInst *inst)
{
    TileProduct product = {inst->imm};
    for (TileRole role = TILE_A; matrix_product_is_inline(product) && role <= TILE_C; role++)
        if (!has_registers(inst, matrix_first_operand(product, role),
                           matrix_operand(product, role)))
            return false;
    return true;
}

/* The rules on types that a signature cannot express. */
static bool widths_agree(const IrFunc *fn, const IrInst *inst)
{
    IrType type = inst->type, first = inst->arg_count ? inst->args[0]->type : IR_VOID;
    switch (inst->op) {
    case IR_ZEXT:
    case IR_SEXT: return type > first;
    case IR_TRUNC: return type < first;
    case IR_FCVT: return type >= IR_I16 && first >= IR_I16 && (type == IR_I32) != (first == IR_I32);
    case IR_UNDERFLOWS: return first == IR_I32;
    case IR_FCMP:
    case IR_FTOS:
    case IR_FTOU: return is_float_width(first);
    case IR_STOF:
    case IR_UTOF: return is_float_width(type);
    case IR_MATRIX_LOAD:
    case IR_MATRIX_STORE: return matrix_move_is_sound(inst);
    case IR_SERVICE: return !matrix_is_product(inst) || product_is_sound(inst);
    case IR_VAR_GET: return fn->vars.items[inst->imm] == type;
    case IR_VAR_SET: return fn->vars.items[inst->imm] == first;
    default: return !(ir_op_info[inst->op].effects & FX_FLOAT) || is_float_width(type);
    }
}

static const char *find_type_fault(const IrFunc *fn, const IrInst *inst)
{
    IrType fixed = IR_VOID;
    if (ir_is_access(inst) && !access_is_sound(inst))
        return "this access disagrees with its operands or its type";
    if (ir_fixed_type(inst, &fixed) ? inst->type != fixed : !inst->type && inst->op != IR_LOAD)
        return "this instruction has the wrong type";
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        IrType wanted = ir_operand_type(inst, i), type = inst->args[i]->type;
        if (wanted ? type != wanted : (type == IR_VOID) != (inst->op == IR_RESULT))
            return "an operand of this instruction has the wrong type";
    }
    return widths_agree(fn, inst) ? NULL : "this operation does not take these types";
}

static bool immediate_is_sound(const IrFunc *fn, const IrInst *inst)
{
    IrImmediate kind = ir_op_info[inst->op].immediate;
    switch (kind) {
    case IMM_NONE: return inst->imm == 0;
    case IMM_CONSTANT: return inst->imm <= low_bits(ir_type_bits(inst->type));
    case IMM_BITS: return matrix_move_is_possible((MatrixMove){inst->imm});
    case IMM_OFFSET: return true;
    case IMM_NUMBER:
        return inst->op == IR_RESULT || inst->op == IR_HAND_OVER ||
               inst->imm < (inst->op == IR_ARG ? fn->arg_words : fn->locals.count);
    case IMM_SERVICE: return inst->service < CUBIN_SERVICE_COUNT;
    case IMM_SYMBOL: return inst->imm < fn->module->variables.count;
    case IMM_FUNCTION: return inst->imm < fn->module->funcs.count;
    case IMM_VARIABLE: return inst->imm < fn->vars.count;
    default: return ir_word(ir_immediate_words(kind), inst->imm) != NULL;
    }
}

const char *ir_find_operation_fault(const IrFunc *fn, const IrInst *inst)
{
    if (!immediate_is_sound(fn, inst))
        return "this instruction's number refers to nothing";
    if (!ir_accepts_operand_count(inst->op, inst->arg_count))
        return "this instruction has the wrong number of operands";
    return find_type_fault(fn, inst);
}

static const IrFunc *callee_of(const IrFunc *fn, const IrInst *call)
{
    return fn->module->funcs.items[call->imm];
}

static uint32_t most_results(const IrFunc *fn, const IrInst *source)
{
    switch (source->op) {
    case IR_LOAD: return source->access.count;
    case IR_SERVICE: return MOST_SERVICE_RESULTS;
    case IR_CALL: return callee_of(fn, source)->result_words;
    case IR_CALL_INDIRECT: return MOST_CALL_RESULTS;
    default: return 0;
    }
}

static const char *find_result_fault(const IrFunc *fn, const IrInst *result)
{
    const IrInst *source = result->args[0], *previous = result->prev;
    if (source->block != result->block)
        return "a result must be in the block of the instruction that gives it";
    MatrixMove tile;
    if (matrix_gives_tile(source, &tile))
        return matrix_has_register(tile, result->imm, result->type)
                   ? NULL
                   : "the tile has no such register";
    if (result->imm >= most_results(fn, source))
        return "the operand has no result of this number";
    if (source->op == IR_SERVICE)
        return NULL;
    if (result->type != (source->op == IR_LOAD ? source->access.element : IR_I64))
        return "this result has the wrong type";
    bool follows = previous == source || (previous->op == IR_RESULT && previous->args[0] == source);
    return follows || source->op == IR_LOAD ? NULL : "a call's results must directly follow it";
}

static const char *find_call_fault(const IrFunc *fn, const IrInst *inst)
{
    const IrFunc *callee = inst->op == IR_CALL ? callee_of(fn, inst) : NULL;
    if (callee && (callee->is_kernel || !callee->blocks.count))
        return "only a device function with a body can be called";
    if (callee && inst->arg_count != callee->arg_words)
        return "this call has the wrong number of arguments";
    if (inst->op == IR_RETURN && fn->is_kernel)
        return "a kernel ends with exit, not return";
    if (inst->op == IR_RETURN && inst->arg_count != fn->result_words)
        return "this function has another number of results";
    if (inst->op == IR_ARG && inst->block->id != 0)
        return "arguments are read in the first block";
    return inst->op == IR_RESULT ? find_result_fault(fn, inst) : NULL;
}

/* `seen` marks the instructions before this one in block order. */
static const char *find_operand_fault(const IrFunc *fn, const IrInst *inst, const bool *seen)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const IrInst *arg = inst->args[i];
        if (!arg || !has_block(fn, arg->block))
            return "an operand of this instruction is removed or unreachable";
        bool is_at_hand = inst->op == IR_PHI
                              ? ir_dominates(arg->block, inst->block->preds.items[i])
                              : ir_dominates(arg->block, inst->block) && seen[arg->id];
        if (!is_at_hand)
            return "an operand's definition does not dominate this instruction";
    }
    return NULL;
}

static const char *find_inst_fault(const IrFunc *fn, const IrInst *inst, const bool *seen)
{
    if (inst->site >= fn->module->sites.count)
        return "this instruction's site does not exist";
    const char *message = find_operand_fault(fn, inst, seen);
    message = message ? message : ir_find_operation_fault(fn, inst);
    return message ? message : find_call_fault(fn, inst);
}

static IrFault find_fault(Arena *scratch, IrFunc *fn)
{
    IrFault fault = find_structure_fault(scratch, fn);
    if (fault.message)
        return fault;
    if ((fn->valid_analyses & ANALYSIS_CFG) && !cfg_is_current(scratch, fn))
        return (IrFault){"the analysis 'cfg' was kept, but no longer holds", NULL, NULL};
    ir_require_cfg(fn);
    bool *seen = ARENA_ARRAY(scratch, bool, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            const char *message = find_inst_fault(fn, inst, seen);
            if (message)
                return (IrFault){message, block, inst};
            seen[inst->id] = true;
        }
    }
    return (IrFault){0};
}

IrFault ir_verify(IrFunc *fn)
{
    Arena scratch = {0};
    IrFault fault = fn->blocks.count ? find_fault(&scratch, fn) : (IrFault){0};
    arena_free(&scratch);
    return fault;
}
