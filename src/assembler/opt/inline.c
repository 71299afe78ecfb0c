#include "assembler/opt/inline.h"

#include "assembler/ir/builder.h"
#include "assembler/ir/cfg.h"

uint32_t opt_new_words(IrFunc *fn, uint32_t count)
{
    uint32_t first = fn->vars.count;
    for (uint32_t i = 0; i < count; i++)
        ir_new_var(fn, IR_I64);
    return first;
}

static void copy_edges(IrFunc *fn, const IrBlock *original, IrBlock *const *copies)
{
    IrBlock *copy = copies[original->id];
    copy->succ_count = original->succ_count;
    for (uint32_t i = 0; i < original->succ_count; i++)
        copy->succs[i] = copies[original->succs[i]->id];
    VEC_FOR_EACH (pred, &original->preds)
        VEC_PUSH(fn->module->arena, &copy->preds, copies[(*pred)->id]);
}

Transplant opt_transplant(Arena *scratch, IrFunc *fn, const IrFunc *source)
{
    Transplant made = {.first_var = fn->vars.count, .first_local = fn->locals.count};
    VEC_FOR_EACH (type, &source->vars)
        ir_new_var(fn, *type);
    VEC_FOR_EACH (local, &source->locals)
        VEC_PUSH(fn->module->arena, &fn->locals, *local);
    IrInst **copies = ARENA_ARRAY(scratch, IrInst *, source->inst_count);
    IR_FOR_EACH_BLOCK (block, source) {
        VEC_PUSH(scratch, &made.blocks, ir_new_block(fn));
        VEC_LAST(&made.blocks)->name = block->name;
        IR_FOR_EACH_INST (inst, block) {
            IrInst *copy = copies[inst->id] = ir_clone_inst(fn, inst);
            if (inst->op == IR_VAR_GET || inst->op == IR_VAR_SET)
                copy->imm += made.first_var;
            else if (inst->op == IR_LOCAL)
                copy->imm += made.first_local;
            ir_insert(VEC_LAST(&made.blocks), NULL, copy);
        }
    }
    assert(made.blocks.items);
    IR_FOR_EACH_BLOCK (block, source) {
        copy_edges(fn, block, made.blocks.items);
        IR_FOR_EACH_INST (copy, made.blocks.items[block->id])
            for (uint32_t i = 0; i < copy->arg_count; i++)
                copy->args[i] = copies[copy->args[i]->id];
    }
    return made;
}

static void read_from_var(IrInst *inst, uint32_t first_var)
{
    inst->op = IR_VAR_GET;
    inst->arg_count = 0;
    inst->imm += first_var;
}

IrBlock *opt_cut_after_call(IrFunc *fn, IrInst *call, uint32_t first_result)
{
    for (IrInst *result = call->next; result->op == IR_RESULT; result = result->next)
        read_from_var(result, first_result);
    IrBlock *rest = ir_split_block(fn, call->next);
    ir_remove(call->next);
    call->block->succ_count = rest->preds.count = 0;
    return rest;
}

void opt_pass_operands(IrFunc *fn, IrInst *inst, uint32_t first_var)
{
    IrBuilder b = ir_before(fn, inst);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        ir_set(&b, first_var + i, inst->args[i]);
    ir_remove(inst);
}

static void bind_args(IrBlock *entry, uint32_t first_arg)
{
    IR_FOR_EACH_INST (inst, entry)
        if (inst->op == IR_ARG)
            read_from_var(inst, first_arg);
}

static uint32_t count_results(const IrInst *call)
{
    uint32_t count = 0;
    for (const IrInst *result = call->next; result->op == IR_RESULT; result = result->next)
        count = max_u32(count, (uint32_t)result->imm + 1);
    return count;
}

/* Tries each function that the pointer could mean. */
static void make_direct(const CallGraph *graph, IrFunc *fn, IrInst *call)
{
    VEC(const IrFunc *) targets = {0};
    VEC_FOR_EACH (target, &graph->addressed)
        if (callgraph_signature_fits(call, *target))
            VEC_PUSH(graph->arena, &targets, *target);
    uint32_t result_count = count_results(call), results = opt_new_words(fn, result_count);
    IrBlock *rest = opt_cut_after_call(fn, call, results);
    IrBuilder b = {fn, call->block, NULL, call->site};
    ir_remove(call);
    VEC_FOR_EACH (target, &targets) {
        IrBlock *chosen = ir_new_block(fn), *otherwise = ir_new_block(fn);
        IrInst *address = ir_leaf(&b, IR_FUNCTION, IR_I64, (*target)->index);
        ir_branch(&b, ir_binary(&b, IR_EQ, call->args[0], address), chosen, otherwise);
        b.block = chosen;
        IrInst *direct =
            ir_emit(&b, IR_CALL, IR_VOID, (*target)->index, call->arg_count - 1, call->args + 1);
        IrInst **words = ARENA_ARRAY(graph->arena, IrInst *, result_count);
        for (uint32_t i = 0; i < result_count; i++)
            words[i] = ir_result(&b, direct, i, IR_I64);
        for (uint32_t i = 0; i < result_count; i++)
            ir_set(&b, results + i, words[i]);
        ir_jump(&b, rest);
        b.block = otherwise;
    }
    ir_service(&b, CUBIN_SERVICE_FAULT, CUBIN_FAULT_BAD_CALL, 1, call->args);
    ir_leaf(&b, IR_EXIT, IR_VOID, 0);
}

static uint32_t copy_site(IrModule *module, uint32_t site, uint32_t inlined_at)
{
    CubinSite copy = module->sites.items[site];
    copy.inlined_at = inlined_at;
    VEC_PUSH(module->arena, &module->sites, copy);
    return module->sites.count - 1;
}

static void keep_call(Arena *scratch, IrFunc *fn, uint32_t site, const IrFunc *callee,
                      const Transplant *body)
{
    IrModule *module = fn->module;
    uint32_t call_site = copy_site(module, site, module->sites.items[site].inlined_at);
    Map copies = {.arena = scratch};
    map_put(&module->callees, &call_site, sizeof call_site, (void *)callee);
    for (uint32_t i = body->first_local; i < fn->locals.count; i++)
        fn->locals.items[i].call_site = call_site;
    VEC_FOR_EACH (block, &body->blocks) {
        IR_FOR_EACH_INST (inst, *block) {
            uintptr_t copy = (uintptr_t)map_get(&copies, &inst->site, sizeof inst->site);
            copy = copy ? copy : copy_site(module, inst->site, call_site);
            map_put(&copies, &inst->site, sizeof inst->site, (void *)copy);
            inst->site = (uint32_t)copy;
        }
    }
}

static void inline_call(Arena *scratch, IrFunc *fn, IrInst *call, const IrFunc *callee)
{
    uint32_t args = opt_new_words(fn, max_u32(callee->arg_words, call->arg_count));
    uint32_t results = opt_new_words(fn, max_u32(callee->result_words, count_results(call)));
    IrBlock *rest = opt_cut_after_call(fn, call, results);
    IrBuilder b = {fn, call->block, NULL, call->site};
    opt_pass_operands(fn, call, args);
    Transplant body = opt_transplant(scratch, fn, callee);
    if (ir_keeps_calls(fn->module))
        keep_call(scratch, fn, b.site, callee, &body);
    bind_args(body.blocks.items[0], args);
    ir_jump(&b, body.blocks.items[0]);
    VEC_FOR_EACH (block, &body.blocks) {
        if (!(*block)->last || (*block)->last->op != IR_RETURN)
            continue;
        b.block = *block;
        opt_pass_operands(fn, (*block)->last, results);
        ir_jump(&b, rest);
    }
}

static IrInst *next_call_to_expand(const CallGraph *graph, const IrBlock *block)
{
    IR_FOR_EACH_INST (inst, block)
        if (inst->op == IR_CALL_INDIRECT ||
            (inst->op == IR_CALL && !graph->nodes[inst->imm].is_outlined))
            return inst;
    return NULL;
}

IrFunc *opt_copy_inlining(const CallGraph *graph, const IrFunc *source)
{
    IrFunc *fn = ARENA_NEW(source->module->arena, IrFunc);
    *fn = *source;
    fn->blocks = (IrBlocks){0};
    fn->vars.count = fn->vars.capacity = fn->locals.count = fn->locals.capacity = 0;
    fn->loops.count = fn->loops.capacity = fn->inst_count = 0;
    uint32_t args = opt_new_words(fn, source->arg_words);
    bind_args(opt_transplant(graph->arena, fn, source).blocks.items[0], args);
    /* Expanding a call ends its block, and appends whatever remains to be looked at. */
    for (uint32_t id = 0; id < fn->blocks.count; id++) {
        IrInst *call = next_call_to_expand(graph, fn->blocks.items[id]);
        if (call && call->op == IR_CALL_INDIRECT)
            make_direct(graph, fn, call);
        else if (call)
            inline_call(graph->arena, fn, call, graph->nodes[call->imm].fn);
    }
    ir_require_cfg(fn);
    return fn;
}
