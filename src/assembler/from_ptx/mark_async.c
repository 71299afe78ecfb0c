/* Tells the checker what the expansions of asynchronous instructions leave out: that their accesses
 * last until a wait. See HookAsync. */
#include "assembler/from_ptx/emit.h"
#include "format/cubin/check_hooks.h"

static IrInst *mark(Translator *t, HookAsync hook, uint32_t arg_count, const Value *args)
{
    return ir_service(&t->builder, CUBIN_SERVICE_CHECK_ASYNC, hook.imm, arg_count, args);
}

static HookAsync event_of(HookEvent event, HookOperation operation)
{
    HookAsync hook = {0};
    hook.event = event;
    hook.operation = operation;
    return hook;
}

static Value mbarrier_at(Translator *t, unsigned index, IrSpace space)
{
    return generic_address(t, get_address(t, index, space));
}

static HookOperation operation_of(const Translator *t)
{
    switch (t->inst->opcode->op) {
    case PTX_OP_cp_async: return HOOK_CP_ASYNC;
    case PTX_OP_cp_bulk_in:
    case PTX_OP_tensor_load:
    case PTX_OP_update_async: return HOOK_BULK_LOAD;
    case PTX_OP_cp_bulk_out:
    case PTX_OP_tensor_store: return HOOK_BULK_STORE;
    case PTX_OP_cp_async_arrive:
    case PTX_OP_mbarrier_arrive:
    case PTX_OP_mbarrier_bytes:
    case PTX_OP_mbarrier_wait: return HOOK_MBARRIER;
    default: return HOOK_NO_OPERATION;
    }
}

static void mark_beginning(Translator *t, HookOperation operation)
{
    Value mbarrier = NULL;
    if (operation == HOOK_BULK_LOAD)
        mbarrier = mbarrier_at(t, t->inst->opcode->op == PTX_OP_cp_bulk_in ? 3 : 2,
                               named(t, "st.async") || named(t, "red.async") ? named_space(t)
                                                                             : IR_SPACE_SHARED);
    mark(t, event_of(HOOK_BEGIN, operation), mbarrier != NULL, &mbarrier);
}

static void mark_groups(Translator *t)
{
    static const struct {
        const char *name;
        HookEvent event;
        HookOperation operation;
    } rows[] = {
        {"cp.async.commit_group", HOOK_COMMIT, HOOK_CP_ASYNC},
        {"cp.async.wait_group", HOOK_WAIT_GROUP, HOOK_CP_ASYNC},
        {"cp.async.wait_all", HOOK_COMMIT, HOOK_CP_ASYNC},
        {"cp.async.wait_all", HOOK_WAIT_GROUP, HOOK_CP_ASYNC},
        {"cp.async.bulk.commit_group", HOOK_COMMIT, HOOK_BULK_STORE},
        {"cp.async.bulk.wait_group", HOOK_WAIT_GROUP, HOOK_BULK_STORE},
        {"wgmma.fence", HOOK_WGMMA_FENCE, HOOK_WGMMA},
        {"wgmma.commit_group", HOOK_COMMIT, HOOK_WGMMA},
        {"wgmma.wait_group", HOOK_WAIT_GROUP, HOOK_WGMMA},
    };
    for (size_t i = 0; i < ARRAY_LEN(rows); i++) {
        if (!named(t, rows[i].name))
            continue;
        HookAsync hook = event_of(rows[i].event, rows[i].operation);
        hook.left_pending = is_given(t, 0) ? min_u64(operand(t, 0)->value, UINT16_MAX) : 0;
        hook.only_reads = has(t, PTX_READ);
        mark(t, hook, 0, NULL);
    }
}

static bool fences_async_proxy(const Translator *t)
{
    bool is_proxy_fence = named(t, "fence.proxy") || named(t, "membar.proxy");
    return is_proxy_fence && strstr(t->inst->opcode->spelling, ".async");
}

static void mark_proxy_fence(Translator *t)
{
    HookAsync hook = event_of(HOOK_PROXY_FENCE, HOOK_NO_OPERATION);
    bool names_shared = strstr(t->inst->opcode->spelling, "shared::");
    hook.spaces =
        (has(t, PTX_GLOBAL) ? 0 : 1U << HOOK_SHARED) | (names_shared ? 0 : 1U << HOOK_GLOBAL);
    mark(t, hook, 0, NULL);
}

void mark_async_before(Translator *t)
{
    PtxOp op = t->inst->opcode->op;
    if (op == PTX_OP_cp_async_arrive || op == PTX_OP_mbarrier_init) {
        HookEvent event = op == PTX_OP_mbarrier_init ? HOOK_MBARRIER_INIT : HOOK_MBARRIER_TRACK;
        mark(t, event_of(event, HOOK_MBARRIER), 1, (Value[]){mbarrier_at(t, 0, named_space(t))});
    }
    if (operation_of(t))
        mark_beginning(t, operation_of(t));
    else if (fences_async_proxy(t))
        mark_proxy_fence(t);
    else
        mark_groups(t);
}

void mark_async_after(Translator *t)
{
    if (operation_of(t))
        mark(t, event_of(HOOK_END, operation_of(t)), 0, NULL);
    if (t->inst->opcode->op != PTX_OP_mbarrier_wait || !t->writes.count)
        return;
    Value *passes = &t->writes.items[0].value;
    IrInst *hook = mark(t, event_of(HOOK_MBARRIER_WAIT, HOOK_MBARRIER), 2,
                        (Value[]){mbarrier_at(t, 1, named_space(t)), as(t, IR_I32, *passes)});
    *passes = ne_k(t, ir_result(&t->builder, hook, 0, IR_I32), 0);
}
