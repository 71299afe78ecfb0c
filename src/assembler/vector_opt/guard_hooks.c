/* See format/cubin/check_hooks.h. */
#include "assembler/vector_opt/passes.h"
#include "format/cubin/check_hooks.h"

static bool is_hook(const VirInst *inst)
{
    return inst->op == IR_SERVICE && (inst->service == CUBIN_SERVICE_CHECK_USE ||
                                      inst->service == CUBIN_SERVICE_CHECK_ACCESS);
}

static VirInst *any_undefined(const VirBuilder *b, VirInst *shadow, VirInst *mask)
{
    return vir_any(b, vir_and(b, mask, vir_binary_imm(b, IR_NE, shadow, 0)));
}

static void guard_use(VirKernel *kernel, VirInst *hook)
{
    VirBuilder b = vir_before(kernel, hook);
    VirInst *guard = vir_statement(&b, VIR_IF, any_undefined(&b, hook->args[0], hook->mask));
    vir_remove(hook);
    vir_insert(&guard->bodies[0], NULL, hook);
}

/* ---- Accesses ---- */

static bool may_be_inline(const VirKernel *kernel, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    bool is_plain = how.kind != CUBIN_ATOMIC && !how.is_ordered && how.strength == HOOK_PLAIN;
    return vect_is_specialised(kernel->plan) && !kernel->plan->polls && is_plain &&
           vir_is_uniform(kernel, hook->args[HOOK_ROOT]);
}

static void yield(const VirBuilder *b, uint32_t count, VirInst *const *values)
{
    vir_emit(b, VIR_YIELD, IR_VOID, VIR_VARYING, count, values);
}

/* The checker is asked about whole segments, unless they do not tell the whole story. */
static VirInst *is_allowed(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    VirKernel *kernel = b->kernel;
    VirInst *needs_lanes = vir_wraps(b, hook->args[HOOK_ADDRESS]);
    for (uint32_t i = HOOK_DATA + how.count; how.has_shadows && i < hook->arg_count; i++)
        needs_lanes = vir_or(b, needs_lanes, any_undefined(b, hook->args[i], hook->mask));
    VirInst *may_ask = vir_not(b, needs_lanes);
    VirInst *guard = vir_emit(b, VIR_IF, IR_I1, vir_uniform(kernel), 1, &may_ask);
    guard->flags = VIR_RARE;
    VirBuilder asking = vir_within(kernel, guard, 0), otherwise = vir_within(kernel, guard, 1);
    VirInst *answer = vir_emit(&asking, VIR_ASK_CHECKER, IR_I1, vir_uniform(kernel), 2, hook->args);
    answer->imm = hook->imm;
    answer->mask = hook->mask;
    yield(&asking, 1, &answer);
    yield(&otherwise, 1, (VirInst *[]){vir_bool(kernel, false)});
    return guard;
}

static IrType element_of(HookAccess how)
{
    return ir_type_of_bits(8 * how.element_bytes);
}

/* A load's results are two that mean nothing, its elements, and then their shadows. */
static IrType result_type(HookAccess how, uint32_t index)
{
    bool is_shadow = index >= HOOK_DATA + (uint32_t)how.count;
    return is_shadow && element_of(how) != IR_I64 ? IR_I32 : element_of(how);
}

static VirInst *make_access(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    bool is_load = how.kind == CUBIN_LOAD;
    VirInst *args[1 + IR_MAX_ELEMENTS] = {hook->args[HOOK_ADDRESS]};
    if (args[0]->shape.jump)
        args[0] = vir_restride(b, args[0], args[0]->shape.segment, args[0]->shape.stride);
    for (uint32_t i = 0; !is_load && i < how.count; i++)
        args[1 + i] = hook->args[HOOK_DATA + i];
    VirInst *access = vir_emit(b, is_load ? IR_LOAD : IR_STORE,
                               is_load && how.count == 1 ? element_of(how) : IR_VOID, VIR_VARYING,
                               is_load ? 1 : 1U + how.count, args);
    access->access = (IrAccess){.element = (uint8_t)element_of(how), .count = how.count};
    access->origin = hook->origin;
    access->flags = hook->flags;
    for (unsigned role = 0; role < VIR_ROLE_COUNT; role++)
        access->roles[role] = hook->roles[role];
    return access;
}

static VirInst *inline_result(const VirBuilder *b, VirInst *access, HookAccess how, uint32_t index)
{
    if (index < HOOK_DATA || index >= HOOK_DATA + (uint32_t)how.count)
        return vir_const(b->kernel, result_type(how, index), 0);
    return how.count == 1 ? access : vir_result(b, access, index - HOOK_DATA, element_of(how));
}

static void guard_access(VirKernel *kernel, VirInst *guard)
{
    VirInst *hook = vir_clone_inst(kernel, guard);
    HookAccess how = {hook->imm};
    VirBuilder b = vir_before(kernel, guard);
    VirInst *allowed = is_allowed(&b, hook);
    vir_reset_inst(kernel, guard, VIR_IF, 1);
    guard->args[0] = allowed;
    guard->flags = VIR_RARE;

    VirBuilder quick = vir_within(kernel, guard, 0), slow = vir_within(kernel, guard, 1);
    VirInst *access = make_access(&quick, hook), *results[2][HOOK_MOST_VALUES];
    vir_place(&slow, hook);
    for (uint32_t i = 0; i < hook->count; i++) {
        results[0][i] = inline_result(&quick, access, how, i);
        results[1][i] =
            i < HOOK_DATA ? results[0][i] : vir_result(&slow, hook, i, result_type(how, i));
    }
    if (hook->count) {
        yield(&quick, hook->count, results[0]);
        yield(&slow, hook->count, results[1]);
    }
}

bool vopt_guard_hooks(VirKernel *kernel)
{
    VirInsts hooks = vir_find_all(kernel, is_hook);
    bool changed = false;
    VEC_FOR_EACH (each, &hooks) {
        VirInst *hook = *each;
        if (hook->service == CUBIN_SERVICE_CHECK_USE)
            guard_use(kernel, hook);
        else if (may_be_inline(kernel, hook))
            guard_access(kernel, hook);
        else
            continue;
        changed = true;
    }
    return changed;
}
