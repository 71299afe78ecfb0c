/* See format/cubin/check_hooks.h. */
#include "assembler/vector_opt/passes.h"
#include "format/cubin/check_hooks.h"

static bool is_service(const VirInst *inst)
{
    return inst->op == IR_SERVICE;
}

static VirInst *any_undefined(const VirBuilder *b, VirInst *shadow, VirInst *mask)
{
    return vir_any(b, vir_and(b, mask, vir_binary_imm(b, IR_NE, shadow, 0)));
}

static void call_only_if(const VirBuilder *b, VirInst *hook, VirInst *condition)
{
    VirInst *guard = vir_statement(b, VIR_IF, condition);
    vir_remove(hook);
    vir_insert(&guard->bodies[0], NULL, hook);
}

static VirInst *is_last_group(const VirBuilder *b)
{
    const Geometry *geometry = b->kernel->geometry;
    return vir_binary_imm(b, IR_EQ, vir_firsts(b, vir_special(b, IR_THREAD)),
                          geometry->threads - geometry->lanes);
}

/* ---- Whether an access is allowed ---- */

static bool may_be_inline(const VirKernel *kernel, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    bool is_plain = how.kind != CUBIN_ATOMIC && !how.is_ordered && how.strength == HOOK_PLAIN;
    bool only_counts = how.kind == CUBIN_ATOMIC && how.has_no_rival && how.count == 1;
    return vect_is_specialised(kernel->plan) && !kernel->plan->polls && (is_plain || only_counts) &&
           vir_is_uniform(kernel, hook->args[HOOK_ROOT]);
}

static void yield(const VirBuilder *b, uint32_t count, VirInst *const *values)
{
    vir_emit(b, VIR_YIELD, IR_VOID, VIR_VARYING, count, values);
}

static VirInst *read_permit(const VirBuilder *b, HookAccess how, size_t field)
{
    VirInst *word = vir_emit(b, VIR_PERMIT, IR_I64, vir_uniform(b->kernel), 0, NULL);
    word->imm = how.spot * sizeof(HookPermit) + field;
    return word;
}

/* It tests whole segments, so an idle lane can make it fail. No index may wrap. */
static VirInst *is_permitted(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    VirInst *address = hook->args[HOOK_ADDRESS];
    Shape shape = address->shape;
    bool is_varying = shape_is_varying(shape);
    uint64_t bytes = (uint64_t)how.element_bytes * how.count;
    uint64_t step = shape.stride < 0 ? -(uint64_t)shape.stride : (uint64_t)shape.stride;
    if (!hook_may_have_permit(how) || step > UINT32_MAX || step % bytes)
        return vir_bool(b->kernel, false);

    VirInst *lowest = is_varying         ? address
                      : shape.stride < 0 ? vir_lasts(b, address)
                                         : vir_firsts(b, address);
    uint64_t extent = step * (shape.segment - 1U) + bytes;
    VirInst *size = read_permit(b, how, offsetof(HookPermit, size));
    VirInst *places = vir_binary_imm(b, IR_SMAX, vir_binary_imm(b, IR_SUB, size, extent - 1), 0);
    VirInst *start = read_permit(b, how, offsetof(HookPermit, start));
    VirInst *fits = vir_binary(b, IR_ULT, vir_binary(b, IR_SUB, lowest, start), places);
    if (!(hook->flags & VIR_ALIGNED)) {
        VirInst *odd_bits = vir_binary_imm(b, IR_AND, lowest, bytes - 1);
        fits = vir_and(b, fits, vir_binary_imm(b, IR_EQ, odd_bits, 0));
    }
    if (is_varying)
        fits = vir_or(b, fits, vir_not(b, hook->mask));
    VirInst *root = read_permit(b, how, offsetof(HookPermit, root));
    VirInst *has_root = vir_binary(b, IR_EQ, root, hook->args[HOOK_ROOT]);
    return vir_and(b, has_root, vir_all(b, fits));
}

static VirInst *ask(const VirBuilder *b, const VirInst *hook)
{
    VirInst *answer = vir_emit(b, VIR_ASK_CHECKER, IR_I1, vir_uniform(b->kernel), 2, hook->args);
    answer->imm = hook->imm;
    answer->mask = hook->mask;
    return answer;
}

/* A guard on a condition that usually holds, whose bodies are each to yield a condition. */
static VirInst *begin_choice(const VirBuilder *b, VirInst *condition, VirBuilder *sides)
{
    VirInst *guard = vir_emit(b, VIR_IF, IR_I1, vir_uniform(b->kernel), 1, &condition);
    guard->flags = VIR_RARE;
    for (unsigned side = 0; side < 2; side++)
        sides[side] = vir_within(b->kernel, guard, side);
    return guard;
}

static VirInst *ask_unless_permitted(const VirBuilder *b, const VirInst *hook)
{
    VirInst *permitted = is_permitted(b, hook);
    if (vir_is_const(permitted, 0))
        return ask(b, hook);
    VirBuilder sides[2];
    VirInst *guard = begin_choice(b, permitted, sides);
    yield(&sides[0], 1, (VirInst *[]){vir_bool(b->kernel, true)});
    yield(&sides[1], 1, (VirInst *[]){ask(&sides[1], hook)});
    return guard;
}

/* The checker is asked about whole segments, unless they do not tell the whole story. */
static VirInst *is_allowed(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    VirInst *needs_lanes = vir_wraps(b, hook->args[HOOK_ADDRESS]);
    for (uint32_t i = HOOK_DATA + how.count; how.has_shadows && i < hook->arg_count; i++)
        needs_lanes = vir_or(b, needs_lanes, any_undefined(b, hook->args[i], hook->mask));
    VirBuilder sides[2];
    VirInst *guard = begin_choice(b, vir_not(b, needs_lanes), sides);
    yield(&sides[0], 1, (VirInst *[]){ask_unless_permitted(&sides[0], hook)});
    yield(&sides[1], 1, (VirInst *[]){vir_bool(b->kernel, false)});
    return guard;
}

/* ---- Making it inline ---- */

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

/* An atomic is allowed only in shared memory, where it needs no lock. */
static VirInst *make_atomic(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    VirInst *window = vir_emit(b, IR_WINDOW, IR_I64, vir_uniform(b->kernel), 0, NULL);
    window->imm = IR_SPACE_SHARED;
    VirInst *args[] = {vir_binary(b, IR_SUB, hook->args[HOOK_ADDRESS], window),
                       hook->args[HOOK_DATA], hook->args[hook->arg_count - 1]};
    VirInst *atomic = vir_emit(b, IR_ATOMIC, element_of(how), VIR_VARYING,
                               how.atomic == IR_ATOMIC_CAS ? 3 : 2, args);
    atomic->access =
        (IrAccess){IR_SPACE_SHARED, (uint8_t)element_of(how), 1, IR_RELAXED, .atomic = how.atomic};
    atomic->mask = hook->mask;
    atomic->flags = VIR_ALIGNED | (hook->count ? 0 : VIR_UNUSED);
    return atomic;
}

static VirInst *make_access(const VirBuilder *b, const VirInst *hook)
{
    HookAccess how = {hook->imm};
    if (how.kind == CUBIN_ATOMIC)
        return make_atomic(b, hook);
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
    access->flags = hook->flags | VIR_ALIGNED; /* or it would not be allowed */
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

static bool guard_hook(VirKernel *kernel, VirInst *hook)
{
    VirBuilder b = vir_before(kernel, hook);
    if (hook->service == CUBIN_SERVICE_CHECK_USE)
        call_only_if(&b, hook, any_undefined(&b, hook->args[0], hook->mask));
    else if (hook->service == CUBIN_SERVICE_CHECK_BEGIN)
        call_only_if(
            &b, hook,
            vir_not(&b, vir_emit(&b, VIR_HAS_PERMITS, IR_I1, vir_uniform(kernel), 0, NULL)));
    else if (hook->service == CUBIN_SERVICE_CHECK_BARRIER && !kernel->plan->is_independent)
        call_only_if(&b, hook, is_last_group(&b));
    else if (hook->service == CUBIN_SERVICE_CHECK_ACCESS && may_be_inline(kernel, hook))
        guard_access(kernel, hook);
    else
        return false;
    return true;
}

bool vopt_guard_hooks(VirKernel *kernel)
{
    VirInsts services = vir_find_all(kernel, is_service);
    bool changed = false;
    VEC_FOR_EACH (each, &services)
        changed |= guard_hook(kernel, *each);
    return changed;
}
