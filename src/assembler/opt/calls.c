/* Joins outlined functions to a kernel's own graph, as a GPU does: each thread keeps its own
 * return address. Threads can then wait for each other anywhere, and no warp needs a native stack.
 *
 * Where no thread waits inside them, recursive functions become a loop instead, one for each call
 * from outside. Every call and return then passes through the loop's header, so the kernel stays
 * reducible, and the rest of it is scheduled as if it had no recursion. */
#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"
#include "assembler/opt/passes.h"
#include "assembler/opt/stack.h"

enum { MOST_GROWTH_BY_LOOPS = 40000 }; /* in instructions, before SSA */

typedef struct Outlined {
    IrBlock *entry;
    IrBlocks returning, return_places;
    /* Variables that carry a call in and out. They are copied at once, so recursion is safe. */
    uint32_t args, results, return_place;
    uint32_t own_return_place;
    IrBlocks blocks;
    IrBlocks headers;      /* of the loops that a recursive call returns into */
    IrBlock *way_in;       /* where a call jumps to */
    uint32_t entry_number; /* among the places that a loop's header goes on to */
} Outlined;

typedef struct Joiner {
    const CallGraph *graph;
    IrFunc *kernel;
    Outlined *outlined; /* by IrFunc.index */
    uint32_t stack_pointer;
    uint64_t most_insts; /* that loops may bring the kernel to */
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

static IrInst *call_ending(const IrBlock *block)
{
    return block->last && block->last->op == IR_CALL ? block->last : NULL;
}

static bool calls_component(const CallGraph *graph, const IrBlock *block, uint32_t component)
{
    return call_ending(block) && graph->nodes[block->last->imm].component == component;
}

static void add_outlined(Joiner *joiner, const CallNode *node)
{
    IrFunc *fn = joiner->kernel;
    Outlined *outlined = &joiner->outlined[node->fn->index];
    outlined->args = opt_new_words(fn, node->fn->arg_words);
    outlined->results = opt_new_words(fn, node->fn->result_words);
    outlined->return_place = ir_new_var(fn, IR_I32);
    const IrFunc *copy = copy_for_joining(joiner->graph, node->fn);
    Transplant body = opt_transplant(joiner->graph->arena, fn, copy);
    outlined->entry = body.blocks.items[0];
    outlined->way_in = outlined->entry;
    VEC_FOR_EACH (loop, &copy->loops) {
        bool recurs = false;
        for (uint32_t id = (*loop)->header->id; id <= (*loop)->last; id++)
            recurs |= calls_component(joiner->graph, copy->blocks.items[id], node->component);
        if (recurs)
            VEC_PUSH(joiner->graph->arena, &outlined->headers,
                     body.blocks.items[(*loop)->header->id]);
    }
    rank_blocks(&body.blocks, node);
    uint32_t first_block = outlined->entry->id;
    receive_call(fn, outlined, node->fn, &body);
    if (node->is_recursive)
        opt_give_stack_frame(joiner->graph, node, fn, &body, joiner->stack_pointer);
    VEC_FOR_EACH (block, &outlined->returning)
        opt_pass_operands(fn, (*block)->last, outlined->results);
    for (uint32_t id = first_block; id < fn->blocks.count; id++)
        VEC_PUSH(joiner->graph->arena, &outlined->blocks, fn->blocks.items[id]);
}

static void jump_to_callee(Joiner *joiner, IrInst *call)
{
    Outlined *callee = &joiner->outlined[call->imm];
    IrBlock *rest = call->block->succs[0];
    IrBuilder b = {joiner->kernel, call->block, NULL, call->site};
    b.block->succ_count = rest->preds.count = 0;
    opt_pass_operands(joiner->kernel, call, callee->args);
    ir_set(&b, callee->return_place, ir_const(&b, IR_I32, callee->return_places.count));
    ir_jump(&b, callee->way_in);
    VEC_PUSH(joiner->graph->arena, &callee->return_places, rest);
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

/* NULL if nothing calls the function. */
static IrBlock *new_way_back(IrFunc *fn, const Outlined *outlined)
{
    uint32_t rank = 0, count = outlined->return_places.count;
    VEC_FOR_EACH (block, &outlined->returning)
        rank = max_u32(rank, (*block)->rank);
    return count ? choose_return(fn, outlined, 0, count, rank) : NULL;
}

static void jump_back(IrFunc *fn, const Outlined *outlined, IrBlock *way_back)
{
    VEC_FOR_EACH (block, &outlined->returning) {
        IrBuilder b = {fn, *block, NULL, 0};
        if (way_back)
            ir_jump(&b, way_back);
        else
            ir_leaf(&b, IR_EXIT, IR_VOID, 0);
    }
}

static Joiner begin_joining(const CallGraph *graph, const IrFunc *kernel)
{
    IrFunc *fn = copy_for_joining(graph, kernel);
    rank_blocks(&fn->blocks, &graph->nodes[kernel->index]);
    return (Joiner){graph, fn, ARENA_ARRAY(graph->arena, Outlined, kernel->module->funcs.count),
                    ir_new_var(fn, IR_I64), (uint64_t)fn->inst_count + MOST_GROWTH_BY_LOOPS};
}

static IrFunc *end_joining(const Joiner *joiner)
{
    IrFunc *fn = joiner->kernel;
    IrBuilder b = ir_before(fn, fn->blocks.items[0]->first);
    ir_set(&b, joiner->stack_pointer, ir_const(&b, IR_I64, opt_place_locals(fn, 0, 0)));
    ir_apply_replacements(fn);
    ir_invalidate(fn, ANALYSIS_CFG);
    return fn;
}

static IrFunc *join_as_subroutines(const CallGraph *graph, const IrFunc *kernel)
{
    Joiner joiner = begin_joining(graph, kernel);
    IrFunc *fn = joiner.kernel;
    for (uint32_t i = 0; i < kernel->module->funcs.count; i++)
        if (graph->nodes[i].is_outlined)
            add_outlined(&joiner, &graph->nodes[i]);
    IR_FOR_EACH_BLOCK (block, fn) {
        if (!call_ending(block))
            continue;
        joiner.outlined[block->last->imm].entry->starts_region = true;
        block->succs[0]->starts_region = true;
        jump_to_callee(&joiner, block->last);
    }
    for (uint32_t i = 0; i < kernel->module->funcs.count; i++)
        jump_back(fn, &joiner.outlined[i], new_way_back(fn, &joiner.outlined[i]));
    fn->has_subroutines = true;
    return end_joining(&joiner);
}

/* ---- Recursion as a loop ---- */

/* Its header goes on to one of several places, by a variable that holds their number. */
typedef struct Dispatch {
    IrFunc *fn;
    IrBlock *header, *next_test;
    uint32_t var, count;
} Dispatch;

static IrBlock *new_detour_by_number(const Dispatch *dispatch, uint32_t number)
{
    IrBuilder detour = {dispatch->fn, ir_new_block(dispatch->fn), NULL, 0};
    ir_set(&detour, dispatch->var, ir_const(&detour, IR_I32, number));
    ir_jump(&detour, dispatch->header);
    return detour.block;
}

/* Gives a block that leads to `target` by way of the header. */
static IrBlock *new_detour(Dispatch *dispatch, IrBlock *target, bool is_last)
{
    IrFunc *fn = dispatch->fn;
    IrBuilder test = {fn, dispatch->next_test, NULL, 0};
    if (is_last)
        ir_jump(&test, target);
    else
        ir_branch(&test, ir_binary_imm(&test, IR_EQ, ir_get(&test, dispatch->var), dispatch->count),
                  target, dispatch->next_test = ir_new_block(fn));
    return new_detour_by_number(dispatch, dispatch->count++);
}

/* A return into a loop would be a second entry to it, so its trips take the detour too. */
static void reroute_back_edges(Dispatch *dispatch, IrBlock *header)
{
    IrBlocks latches = {0};
    VEC_FOR_EACH (pred, &header->preds)
        if ((*pred)->id >= header->id)
            VEC_PUSH(dispatch->fn->module->arena, &latches, *pred);
    IrBlock *funnel = ir_funnel_preds(dispatch->fn, header, latches.items, latches.count);
    ir_remove(funnel->last);
    funnel->succ_count = 0;
    header->preds.count--;
    ir_jump(&(IrBuilder){dispatch->fn, funnel, NULL, 0}, new_detour(dispatch, header, false));
}

static bool ends_in_fault(const IrBlock *block)
{
    const IrInst *before = block->last && block->last->op == IR_EXIT ? block->last->prev : NULL;
    return before && before->op == IR_SERVICE &&
           (cubin_service_info[before->service].flags & SERVICE_ENDS);
}

/* A fault does not return. If it seems to, the loops around the call keep their exits. */
static void return_from_faults(IrFunc *fn, const Outlined *outlined, IrBlock *after_call)
{
    VEC_FOR_EACH (block, &outlined->blocks) {
        if (!ends_in_fault(*block))
            continue;
        ir_remove((*block)->last);
        ir_jump(&(IrBuilder){fn, *block, NULL, 0}, after_call);
    }
}

/* Or the loops around the call would carry these variables from trip to trip. */
static void clear_variables(IrBuilder *b, const Outlined *outlined, const IrFunc *source)
{
    for (uint32_t i = 0; i < source->arg_words; i++)
        ir_set(b, outlined->args + i, ir_const(b, IR_I64, 0));
    for (uint32_t i = 0; i < source->result_words; i++)
        ir_set(b, outlined->results + i, ir_const(b, IR_I64, 0));
    ir_set(b, outlined->return_place, ir_const(b, IR_I32, 0));
}

static void expand_as_loop(const Joiner *outer, IrInst *call);

/* It gives up once the kernel is too large. */
static void expand_calls(const Joiner *joiner, const IrBlocks *blocks)
{
    for (uint32_t i = 0, count = blocks->count; i < count; i++)
        if (call_ending(blocks->items[i]) && joiner->kernel->inst_count <= joiner->most_insts)
            expand_as_loop(joiner, blocks->items[i]->last);
}

/* Copies all the functions that the callee is recursive with. */
static void expand_as_loop(const Joiner *outer, IrInst *call)
{
    const CallGraph *graph = outer->graph;
    IrFunc *fn = outer->kernel;
    uint32_t component = graph->nodes[call->imm].component;
    IrBlock *header = ir_new_block(fn), *after_call = call->block->succs[0];
    Dispatch dispatch = {fn, header, header, ir_new_var(fn, IR_I32), 0};
    IrBuilder before = ir_before(fn, call);
    Joiner own = *outer, *joiner = &own;
    /* With a pointer of its own, the loop leaves the caller's as the analyses knew it. */
    own.stack_pointer = ir_new_var(fn, IR_I64);
    ir_set(&before, own.stack_pointer, ir_get(&before, outer->stack_pointer));
    VEC(Outlined *) members = {0};
    for (uint32_t i = 0; i < fn->module->funcs.count; i++) {
        if (!graph->nodes[i].is_outlined || graph->nodes[i].component != component)
            continue;
        Outlined *member = &joiner->outlined[i];
        *member = (Outlined){0};
        add_outlined(joiner, &graph->nodes[i]);
        member->entry_number = dispatch.count;
        member->way_in = new_detour(&dispatch, member->entry, false);
        VEC_FOR_EACH (each, &member->headers)
            reroute_back_edges(&dispatch, *each);
        clear_variables(&before, member, graph->nodes[i].fn);
        VEC_PUSH(graph->arena, &members, member);
    }
    /* A detour that the call from outside shared would head a second loop. */
    Outlined *callee = &joiner->outlined[call->imm];
    IrBlock *way_in = callee->way_in;
    callee->way_in = new_detour_by_number(&dispatch, callee->entry_number);
    jump_to_callee(joiner, call);
    callee->way_in = way_in;
    VEC_FOR_EACH (member, &members) {
        return_from_faults(fn, *member, after_call);
        VEC_FOR_EACH (block, &(*member)->blocks)
            if (calls_component(graph, *block, component))
                jump_to_callee(joiner, (*block)->last);
    }
    VEC_FOR_EACH (member, &members)
        jump_back(fn, *member,
                  new_detour(&dispatch, new_way_back(fn, *member), *member == VEC_LAST(&members)));
    IrBlocks calling = {0};
    VEC_FOR_EACH (member, &members)
        VEC_FOR_EACH (block, &(*member)->blocks)
            if (call_ending(*block))
                VEC_PUSH(graph->arena, &calling, *block);
    expand_calls(joiner, &calling);
}

/* Whether threads may wait for each other in the function, or see who runs beside them. */
static bool may_meet_in(const CallNode *node, bool *is_seen)
{
    if (is_seen[node->fn->index])
        return false;
    is_seen[node->fn->index] = true;
    IR_FOR_EACH_BLOCK (block, node->fn) {
        IR_FOR_EACH_INST (inst, block) {
            bool needs_warp = inst->op != IR_SERVICE && (ir_op_info[inst->op].effects & FX_WARP);
            bool is_barrier = inst->op == IR_BARRIER || inst->op == IR_ARRIVE;
            /* Only a text has phis this early, and a detour would not keep them right. */
            if (needs_warp || is_barrier || inst->op == IR_PHI)
                return true;
        }
    }
    VEC_FOR_EACH (callee, &node->callees)
        if (may_meet_in(*callee, is_seen))
            return true;
    return false;
}

static bool suits_loops(const CallGraph *graph, const IrModule *module)
{
    bool *is_seen = ARENA_ARRAY(graph->arena, bool, module->funcs.count);
    for (const CallNode *node = graph->nodes; node < graph->nodes + module->funcs.count; node++)
        if (node->is_outlined && (!node->is_recursive || may_meet_in(node, is_seen)))
            return false;
    /* Tools show threads in the order in which a GPU runs them. */
    return !module->options.debug && module->options.hooks == CUBIN_HOOKS_NONE;
}

/* NULL if the copies would be too large. */
static IrFunc *join_as_loops(const CallGraph *graph, const IrFunc *kernel)
{
    Joiner joiner = begin_joining(graph, kernel);
    expand_calls(&joiner, &joiner.kernel->blocks);
    return joiner.kernel->inst_count <= joiner.most_insts ? end_joining(&joiner) : NULL;
}

static IrFunc *join_outlined(const CallGraph *graph, const IrFunc *kernel)
{
    IrFunc *fn = suits_loops(graph, kernel->module) ? join_as_loops(graph, kernel) : NULL;
    return fn ? fn : join_as_subroutines(graph, kernel);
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
