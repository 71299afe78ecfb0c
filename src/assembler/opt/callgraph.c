/* Recursion is found as in Tarjan, "Depth-first search and linear graph algorithms". */
#include "assembler/opt/callgraph.h"

/* Inlining keeps threads in lockstep, which is several times faster, so be generous. */
enum { MOST_GROWTH_BY_ONE_FUNCTION = 20000, COST_OF_A_CALL = 100 };

bool callgraph_signature_fits(const IrInst *call, const IrFunc *target)
{
    for (const IrInst *result = call->next; result && result->op == IR_RESULT;
         result = result->next)
        if (result->imm >= target->result_words)
            return false;
    return target->arg_words == call->arg_count - 1;
}

static void find_addressed(CallGraph *graph, const IrModule *module)
{
    bool *taken = ARENA_ARRAY(graph->arena, bool, module->funcs.count);
    VEC_FOR_EACH (variable, &module->variables)
        VEC_FOR_EACH (relocation, &variable->relocations)
            if (relocation->is_function)
                taken[relocation->target] = true;
    VEC_FOR_EACH (fn, &module->funcs)
        IR_FOR_EACH_BLOCK (block, *fn)
            IR_FOR_EACH_INST (inst, block)
                if (inst->op == IR_FUNCTION)
                    taken[inst->imm] = true;
    VEC_FOR_EACH (fn, &module->funcs)
        if (taken[(*fn)->index] && !(*fn)->is_kernel && (*fn)->blocks.count)
            VEC_PUSH(graph->arena, &graph->addressed, *fn);
}

static void visit(CallGraph *graph, const IrFunc *fn);

static void add_call(CallGraph *graph, CallNode *caller, const IrFunc *target)
{
    CallNode *callee = &graph->nodes[target->index];
    if (!callee->fn)
        visit(graph, target);
    if (callee->is_open) {
        caller->lowest_visit = min_u32(caller->lowest_visit, callee->lowest_visit);
        caller->is_recursive = callee->is_recursive = true;
    }
    callee->callers++;
    VEC_PUSH(graph->arena, &caller->callees, callee);
}

static void add_indirect_call(CallGraph *graph, CallNode *caller, const IrInst *call)
{
    if (!graph->addressed.count)
        find_addressed(graph, caller->fn->module);
    VEC_FOR_EACH (target, &graph->addressed)
        if (callgraph_signature_fits(call, *target))
            add_call(graph, caller, *target);
}

static void visit(CallGraph *graph, const IrFunc *fn)
{
    CallNode *node = &graph->nodes[fn->index];
    node->fn = fn;
    node->visit = node->lowest_visit = graph->visits++;
    node->is_open = true;
    VEC_PUSH(graph->arena, &graph->open, node);
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            if (inst->op == IR_CALL)
                add_call(graph, node, fn->module->funcs.items[inst->imm]);
            else if (inst->op == IR_CALL_INDIRECT)
                add_indirect_call(graph, node, inst);
        }
    }
    if (node->lowest_visit != node->visit)
        return;
    for (CallNode *member = NULL; member != node;) {
        member = VEC_POP(&graph->open);
        member->is_open = false;
        member->component = graph->components;
    }
    graph->components++;
}

static void choose_outlined(CallNode *node)
{
    if (node->size)
        return;
    node->is_outlined = node->is_recursive;
    node->size = 1;
    IR_FOR_EACH_BLOCK (block, node->fn)
        IR_FOR_EACH_INST (inst, block)
            node->size += inst->op != IR_VAR_GET && inst->op != IR_VAR_SET && inst->op != IR_CONST;
    VEC_FOR_EACH (callee, &node->callees) {
        choose_outlined(*callee);
        node->size += (*callee)->is_outlined ? COST_OF_A_CALL : (*callee)->size;
    }
    node->is_outlined |=
        node->callers > 1 && node->size * (node->callers - 1) > MOST_GROWTH_BY_ONE_FUNCTION;
}

CallGraph callgraph_build(Arena *arena, const IrFunc *kernel)
{
    CallGraph graph = {.arena = arena,
                       .nodes = ARENA_ARRAY(arena, CallNode, kernel->module->funcs.count)};
    visit(&graph, kernel);
    choose_outlined(&graph.nodes[kernel->index]);
    return graph;
}
