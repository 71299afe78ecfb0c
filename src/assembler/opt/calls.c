/* Joins outlined functions to a kernel's own graph, as a GPU does: each thread keeps its own
 * return address. Threads can then wait for each other anywhere, and no warp needs a native stack.
 */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "assembler/opt/stack.h"

typedef struct Outlined {
    IrBlock *entry;
    IrBlocks returning, return_places;
    /* Variables that carry a call in and out. They are copied at once, so recursion is safe. */
    uint32_t args, results, return_place;
    uint32_t own_return_place;
} Outlined;

typedef struct Joiner {
    const CallGraph *graph;
    IrFunc *kernel;
    Outlined *outlined; /* by IrFunc.index */
    uint32_t stack_pointer;
} Joiner;

/* A copy of `value` at the cursor. `homes` has, by IrInst.id, 1 + the variable that holds it. */
static IrInst *fetch(IrBuilder *b, uint32_t *homes, IrInst *value)
{
    if (value->op == IR_CONST)
        return ir_const(b, value->type, value->imm);
    if (!homes[value->id]) {
        homes[value->id] = ir_new_var(b->fn, value->type) + 1;
        IrBuilder after = ir_after(b->fn, value);
        ir_set(&after, homes[value->id] - 1, value);
    }
    return ir_get(b, homes[value->id] - 1);
}

/* Returning by a jump breaks dominance, so values must cross blocks in variables. */
static void demote_crossing_values(Arena *scratch, IrFunc *fn)
{
    uint32_t *homes = ARENA_ARRAY(scratch, uint32_t, fn->inst_count);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                IrInst *user = inst->op == IR_PHI ? block->preds.items[i]->last : inst;
                IrBuilder before = ir_before(fn, user);
                if (inst->args[i]->block != user->block)
                    inst->args[i] = fetch(&before, homes, inst->args[i]);
            }
        }
    }
}

/* Leaves each call last in its block, followed by its RESULTs at the start of the successor. */
static IrFunc *copy_for_joining(const CallGraph *graph, const IrFunc *source)
{
    IrFunc *fn = opt_copy_inlining(graph, source);
    for (uint32_t id = 0; id < fn->blocks.count; id++) {
        IrInst *call = fn->blocks.items[id]->first;
        while (call && call->op != IR_CALL)
            call = call->next;
        if (!call)
            continue;
        for (IrInst *result = call->next; result->op == IR_RESULT; result = result->next)
            result->arg_count = 0;
        ir_split_block(fn, call->next);
        ir_remove(call->next);
    }
    demote_crossing_values(graph->arena, fn);
    /* Room for what a call must do on entry. */
    ir_split_block(fn, fn->blocks.items[0]->first);
    ir_require_cfg(fn);
    return fn;
}

/* Callees run before their callers, so that a warp's lanes come back from a call together. */
static void rank_blocks(const IrBlocks *blocks, const CallNode *node)
{
    enum { RANKS_FOR_A_COMPONENT = 1 << 20 };
    for (uint32_t i = 0; i < blocks->count; i++)
        blocks->items[i]->rank = (node->component + 1) * RANKS_FOR_A_COMPONENT + i;
}

static void receive_call(IrFunc *fn, Outlined *outlined, const IrFunc *source,
                         const Transplant *body)
{
    IrBuilder b = ir_before(fn, outlined->entry->first);
    for (uint32_t i = 0; i < source->arg_words; i++)
        ir_set(&b, body->first_var + i, ir_get(&b, outlined->args + i));
    outlined->own_return_place = ir_new_var(fn, IR_I32);
    ir_set(&b, outlined->own_return_place, ir_get(&b, outlined->return_place));
    VEC_FOR_EACH (block, &body->blocks) {
        if ((*block)->last->op != IR_RETURN)
            continue;
        b = ir_before(fn, (*block)->last);
        ir_set(&b, outlined->return_place, ir_get(&b, outlined->own_return_place));
        VEC_PUSH(fn->module->arena, &outlined->returning, *block);
    }
}

static void add_outlined(Joiner *joiner, const CallNode *node)
{
    IrFunc *fn = joiner->kernel;
    Outlined *outlined = &joiner->outlined[node->fn->index];
    outlined->args = opt_new_words(fn, node->fn->arg_words);
    outlined->results = opt_new_words(fn, node->fn->result_words);
    outlined->return_place = ir_new_var(fn, IR_I32);
    Transplant body =
        opt_transplant(joiner->graph->arena, fn, copy_for_joining(joiner->graph, node->fn));
    outlined->entry = body.blocks.items[0];
    outlined->entry->starts_region = true;
    rank_blocks(&body.blocks, node);
    receive_call(fn, outlined, node->fn, &body);
    if (node->is_recursive)
        opt_give_stack_frame(joiner->graph, node, fn, &body, joiner->stack_pointer);
    VEC_FOR_EACH (block, &outlined->returning)
        opt_pass_operands(fn, (*block)->last, outlined->results);
}

static void jump_to_callee(Joiner *joiner, IrInst *call)
{
    Outlined *callee = &joiner->outlined[call->imm];
    IrBlock *rest = call->block->succs[0];
    IrBuilder b = {joiner->kernel, call->block, NULL, call->site};
    b.block->succ_count = rest->preds.count = 0;
    opt_pass_operands(joiner->kernel, call, callee->args);
    ir_set(&b, callee->return_place, ir_const(&b, IR_I32, callee->return_places.count));
    ir_jump(&b, callee->entry);
    VEC_PUSH(joiner->graph->arena, &callee->return_places, rest);
    rest->starts_region = true;
    IR_FOR_EACH_INST (inst, rest) {
        if (inst->op == IR_RESULT && inst->arg_count == 0) {
            inst->op = IR_VAR_GET;
            inst->imm += callee->results;
        }
    }
}

/* A binary search among the places from `first` to before `end`. */
static IrBlock *choose_return(IrFunc *fn, const Outlined *outlined, uint32_t first, uint32_t end,
                              uint32_t rank)
{
    if (end - first == 1)
        return outlined->return_places.items[first];
    uint32_t middle = (first + end) / 2;
    IrBuilder b = {fn, ir_new_block(fn), NULL, 0};
    b.block->rank = rank;
    IrBlock *low = choose_return(fn, outlined, first, middle, rank),
            *high = choose_return(fn, outlined, middle, end, rank);
    ir_branch(&b, ir_binary_imm(&b, IR_ULT, ir_get(&b, outlined->return_place), middle), low, high);
    return b.block;
}

static void jump_back(IrFunc *fn, const Outlined *outlined)
{
    uint32_t rank = 0;
    VEC_FOR_EACH (block, &outlined->returning)
        rank = max_u32(rank, (*block)->rank);
    IrBlock *choice = outlined->return_places.count
                          ? choose_return(fn, outlined, 0, outlined->return_places.count, rank)
                          : NULL;
    VEC_FOR_EACH (block, &outlined->returning) {
        IrBuilder b = {fn, *block, NULL, 0};
        if (choice)
            ir_jump(&b, choice);
        else
            ir_leaf(&b, IR_EXIT, IR_VOID, 0);
    }
}

static IrFunc *join_outlined(const CallGraph *graph, const IrFunc *kernel)
{
    uint32_t func_count = kernel->module->funcs.count;
    IrFunc *fn = copy_for_joining(graph, kernel);
    Joiner joiner = {graph, fn, ARENA_ARRAY(graph->arena, Outlined, func_count),
                     ir_new_var(fn, IR_I64)};
    rank_blocks(&fn->blocks, &graph->nodes[kernel->index]);
    for (uint32_t i = 0; i < func_count; i++)
        if (graph->nodes[i].is_outlined)
            add_outlined(&joiner, &graph->nodes[i]);
    IR_FOR_EACH_BLOCK (block, fn)
        if (block->last && block->last->op == IR_CALL)
            jump_to_callee(&joiner, block->last);
    for (uint32_t i = 0; i < func_count; i++)
        jump_back(fn, &joiner.outlined[i]);
    IrBuilder b = ir_before(fn, fn->blocks.items[0]->first);
    ir_set(&b, joiner.stack_pointer, ir_const(&b, IR_I64, opt_place_locals(fn, 0, 0)));
    ir_apply_replacements(fn);
    fn->has_subroutines = true;
    ir_invalidate(fn, ANALYSIS_CFG);
    return fn;
}

static void inline_into(IrFunc *kernel)
{
    Arena scratch = {0};
    CallGraph graph = callgraph_build(&scratch, kernel);
    bool any_outlined = false;
    for (uint32_t i = 0; i < kernel->module->funcs.count; i++)
        any_outlined |= graph.nodes[i].is_outlined;
    *kernel = *(any_outlined ? join_outlined(&graph, kernel) : opt_copy_inlining(&graph, kernel));
    arena_free(&scratch);
}

bool opt_inline_calls(IrModule *module)
{
    bool changed = false;
    VEC_FOR_EACH (fn, &module->funcs) {
        if ((*fn)->is_kernel && ir_has_calls(*fn)) {
            inline_into(*fn);
            changed = true;
        }
    }
    VEC_FOR_EACH (each, &module->funcs) {
        IrFunc *fn = *each;
        if (!fn->is_kernel && fn->blocks.count) {
            fn->blocks.count = fn->loops.count = 0;
            changed = true;
        }
    }
    return changed;
}
