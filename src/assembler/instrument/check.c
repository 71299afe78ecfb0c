#include "assembler/instrument/check.h"

#include "assembler/instrument/accumulators.h"
#include "assembler/instrument/bypasses.h"
#include "assembler/instrument/definedness.h"
#include "assembler/instrument/fragments.h"
#include "assembler/instrument/roles.h"
#include "assembler/ir/cfg.h"
#include "format/cubin/images.h"

typedef struct Pass {
    IrFunc *fn;
    Roles roles;
    Bypasses bypasses;
    Definedness definedness;
    Accumulators accumulators;
    Fragments fragments;
    IrInst **roots; /* these two by the IrInst.id of an access */
    IrInst **hooks;
    uint32_t spot_count;
} Pass;

static bool is_service(const IrInst *inst, CubinServiceId service)
{
    return inst->op == IR_SERVICE && inst->service == service;
}

static bool reads_image(const IrInst *inst)
{
    return is_service(inst, CUBIN_SERVICE_TEXTURE) || is_service(inst, CUBIN_SERVICE_SURFACE_LOAD);
}

static bool brings_shadow(const IrInst *inst)
{
    return roles_is_checked(inst) || reads_image(inst) || inst->op == IR_SHUFFLE;
}

static void check_use(const Pass *pass, IrBuilder *b, const IrInst *value, HookUse use)
{
    IrInst *shadow = pass->definedness.shadows[value->id];
    if (shadow)
        ir_service(b, CUBIN_SERVICE_CHECK_USE, use, 1, &shadow);
}

static IrInst *generic_address(IrBuilder *b, const IrInst *access)
{
    IrSpace space = (IrSpace)access->access.space;
    IrInst *address = ir_binary_imm(b, IR_ADD, access->args[0], access->imm);
    if (space != IR_SPACE_SHARED && space != IR_SPACE_LOCAL)
        return address;
    /* Addresses within a block's own memory have 32 bits. */
    address = ir_resize(b, ir_resize(b, address, IR_I32, false), IR_I64, true);
    return ir_binary(b, IR_ADD, ir_leaf(b, IR_WINDOW, IR_I64, space), address);
}

static HookAccess describe(Pass *pass, const IrInst *inst)
{
    const AccessRole *role = &pass->roles.accesses[inst->id];
    HookAccess how = {0};
    how.kind = inst->op == IR_LOAD ? CUBIN_LOAD : inst->op == IR_STORE ? CUBIN_STORE : CUBIN_ATOMIC;
    how.atomic = inst->access.atomic;
    how.element_bytes = ir_type_bytes((IrType)inst->access.element);
    how.count = inst->access.count;
    how.strength = role->strength;
    how.is_ordered = inst->access.order != IR_PLAIN;
    how.releases = roles_releases(inst);
    how.acquires = inst->access.order == IR_ACQUIRE || inst->access.order >= IR_ACQ_REL;
    how.is_pretest = role->is_pretest;
    if (pass->accumulators.stores_sums) {
        how.stores_sums = pass->accumulators.stores_sums[inst->id];
        how.is_consumed = inst->op == IR_LOAD && pass->accumulators.is_consumed[inst->id];
        how.changes_local = pass->fragments.changes_local[inst->id];
        how.feeds_wgmma = pass->fragments.feeds_wgmma[inst->id];
    }
    how.may_signal = role->may_signal;
    how.may_be_shared = role->may_be_shared;
    how.steers = role->steers;
    how.has_no_rival = role->has_no_rival;
    how.spot = min_u32(pass->spot_count++, HOOK_LAST_SPOT);
    for (uint32_t i = 1; inst->op == IR_STORE && i < inst->arg_count; i++)
        how.has_shadows |= pass->definedness.shadows[inst->args[i]->id] != NULL;
    return how;
}

/* Makes `value` element `index` of what the hook of `access` gives. */
static void receive(Pass *pass, IrInst *value, const IrInst *access, uint32_t index)
{
    IrInst *hook = pass->hooks[access->id];
    IrBuilder b = ir_after(pass->fn, hook);
    if (access->op == IR_LOAD)
        pass->definedness.shadows[value->id] =
            ir_result(&b, hook, HOOK_DATA + access->access.count + index, shadow_type(value->type));
    value->replacement = ir_result(&b, hook, HOOK_DATA + index, value->type);
}

static void hook_access(Pass *pass, IrInst *inst)
{
    IrBuilder b = ir_before(pass->fn, inst);
    HookAccess how = describe(pass, inst);
    IrInst *args[HOOK_MOST_VALUES], *root = pass->roots[inst->id];
    uint32_t count = HOOK_DATA;
    check_use(pass, &b, inst->args[0], HOOK_USE_ADDRESS);
    if (inst->op == IR_ATOMIC && how.atomic != IR_ATOMIC_EXCH && how.atomic != IR_ATOMIC_CAS)
        check_use(pass, &b, inst->args[1], HOOK_USE_ATOMIC);
    args[HOOK_ADDRESS] = generic_address(&b, inst);
    args[HOOK_ROOT] = root ? root : ir_const(&b, IR_I64, 0);
    for (uint32_t i = 1; i < inst->arg_count; i++)
        args[count++] = inst->args[i];
    for (uint32_t i = 1; how.has_shadows && i < inst->arg_count; i++)
        args[count++] = definedness_shadow(&pass->definedness, &b, inst->args[i]);
    bool polls = pass->roles.accesses[inst->id].polls;
    pass->hooks[inst->id] = ir_service(
        &b, polls ? CUBIN_SERVICE_CHECK_POLL : CUBIN_SERVICE_CHECK_ACCESS, how.imm, count, args);
    if (inst->type != IR_VOID)
        receive(pass, inst, inst, 0);
}

static HookSyncPoint describe_sync_point(const Pass *pass, const IrInst *inst)
{
    HookSyncPoint point = {0};
    point.number = bypasses_can_skip(inst) ? pass->bypasses.numbers[inst->block->id] : 0;
    point.is_in_loop = inst->block->loop != NULL;
    return point;
}

static void hook_barrier(const Pass *pass, IrBuilder *b, const IrInst *inst)
{
    HookSyncPoint point = describe_sync_point(pass, inst);
    point.is_loose = inst->imm == IR_MAY_DIVERGE;
    point.only_arrives = inst->op == IR_ARRIVE;
    ir_service(b, CUBIN_SERVICE_CHECK_BARRIER, point.imm, point.is_loose || point.only_arrives,
               inst->args);
}

static void hook_warp_operation(Pass *pass, IrInst *inst)
{
    IrBuilder b = ir_before(pass->fn, inst);
    IrInst *args[2] = {inst->args[inst->arg_count - 1]};
    HookSyncPoint point = describe_sync_point(pass, inst);
    static_assert(IR_WARP_SYNC - IR_SHUFFLE < 1 << HOOK_OPERATION_BITS, "too many operations");
    point.operation = inst->op - IR_SHUFFLE;
    point.orders_memory = inst->op == IR_WARP_SYNC;
    point.offers_shadow = inst->op == IR_SHUFFLE && pass->definedness.shadows[inst->args[0]->id];
    if (point.offers_shadow)
        args[1] = definedness_shadow(&pass->definedness, &b, inst->args[0]);
    ir_service(&b, CUBIN_SERVICE_CHECK_MEMBERS, point.imm, 1 + point.offers_shadow, args);
    if (inst->op == IR_SHUFFLE) {
        b = ir_after(pass->fn, inst);
        IrInst *hook = ir_service(&b, CUBIN_SERVICE_CHECK_SHUFFLED, 0, 1, &inst->args[1]);
        pass->definedness.shadows[inst->id] = ir_result(&b, hook, 0, IR_I32);
    } else if (inst->type != IR_VOID) {
        definedness_follow(&pass->definedness, inst);
    }
}

static void hook_image(Pass *pass, IrInst *inst)
{
    HookImage hook = {inst->imm};
    hook.is_checked = true;
    hook.spot = min_u32(pass->spot_count++, HOOK_LAST_SPOT);
    inst->imm = hook.imm;
}

static void hook_surface_store(Pass *pass, IrInst *inst)
{
    IrBuilder b = ir_before(pass->fn, inst);
    hook_image(pass, inst);
    pass->roles.writes_anywhere = true;
    for (uint32_t i = CUBIN_SURFACE_DATA; i < inst->arg_count; i++) {
        if (!pass->definedness.shadows[inst->args[i]->id])
            continue;
        IrInst *shadow = definedness_shadow(&pass->definedness, &b, inst->args[i]);
        IrInst *marks = ir_binary_imm(&b, IR_AND, shadow, EACH_BYTE(SHADOW_COMPUTED));
        IrInst *if_computed = ir_select(&b, ir_binary_imm(&b, IR_EQ, marks, 0), marks, shadow);
        ir_service(&b, CUBIN_SERVICE_CHECK_USE, HOOK_USE_STORE, 1, &if_computed);
    }
}

static void receive_texel(const Pass *pass, IrInst *component)
{
    IrBuilder b = ir_after(pass->fn, component);
    pass->definedness.shadows[component->id] =
        ir_result(&b, component->args[0], HOOK_TEXEL_SHADOWS + (uint32_t)component->imm,
                  shadow_type(component->type));
}

static void hook_fence(IrBuilder *b, const IrInst *fence)
{
    unsigned bits = fence->access.scope == IR_SCOPE_BLOCK ? 0 : HOOK_FENCE_LEAVES_BLOCK;
    bits |= roles_releases(fence) ? 0 : HOOK_FENCE_ONLY_ACQUIRES;
    ir_service(b, CUBIN_SERVICE_CHECK_FENCE, bits, 0, NULL);
}

static void visit(Pass *pass, IrInst *inst)
{
    IrBuilder b = ir_before(pass->fn, inst);
    const IrInst *whole = inst->op == IR_RESULT ? inst->args[0] : NULL;
    bool is_from_pure_service = whole && whole->op == IR_SERVICE &&
                                (cubin_service_info[whole->service].flags & SERVICE_PURE);
    if (roles_is_checked(inst))
        hook_access(pass, inst);
    else if (whole && roles_is_checked(whole))
        receive(pass, inst, whole, (uint32_t)inst->imm);
    else if (is_service(inst, CUBIN_SERVICE_SURFACE_STORE))
        hook_surface_store(pass, inst);
    else if (reads_image(inst))
        hook_image(pass, inst);
    else if (whole && reads_image(whole))
        receive_texel(pass, inst);
    else if (ir_op_info[inst->op].effects & FX_SYNC)
        hook_warp_operation(pass, inst);
    else if (inst->op == IR_BRANCH)
        check_use(pass, &b, inst->args[0], HOOK_USE_BRANCH);
    else if (inst->op == IR_ATOMIC && inst->access.space == IR_SPACE_VOTES)
        check_use(pass, &b, inst->args[1], HOOK_USE_VOTE);
    else if (inst->op == IR_FENCE)
        hook_fence(&b, inst);
    else if (inst->op == IR_BARRIER || inst->op == IR_ARRIVE)
        hook_barrier(pass, &b, inst);
    else if (ir_is_pure(inst) || is_from_pure_service)
        definedness_follow(&pass->definedness, inst);
}

static void announce_kernel(const Pass *pass)
{
    IrBuilder b = ir_before(pass->fn, pass->fn->blocks.items[0]->first);
    IrInst *roots[HOOK_MOST_VALUES];
    HookKernel kernel = {0};
    b.site = pass->fn->site;
    kernel.writes_anywhere = pass->roles.writes_anywhere;
    kernel.has_fences = pass->roles.has_fences;
    kernel.has_phases = pass->roles.has_phases;
    kernel.spot_count = min_u32(pass->spot_count, HOOK_LAST_SPOT + 1);
    VEC_FOR_EACH (source, &pass->roles.written) {
        IrInst *copy = ir_clone_inst(pass->fn, *source);
        if (copy->arg_count)
            copy->args[0] = ir_const(&b, IR_I64, copy->args[0]->imm);
        ir_insert(b.block, b.before, copy);
        roots[kernel.root_count++] = copy;
    }
    ir_service(&b, CUBIN_SERVICE_CHECK_BEGIN, kernel.imm, kernel.root_count, roots);
}

static void mark_bypasses(const Pass *pass)
{
    IR_FOR_EACH_BLOCK (block, pass->fn) {
        IrInst *write = pass->bypasses.writes[block->id];
        if (!write)
            continue;
        IrBuilder b = ir_before(pass->fn, write);
        ir_service(&b, CUBIN_SERVICE_CHECK_BYPASS, pass->bypasses.skipped[block->id], 0, NULL);
    }
}

/* Every hook notes its site, so a thread that never ends can be placed if each loop has one. */
static void mark_loops(IrFunc *fn)
{
    VEC_FOR_EACH (each, &fn->loops) {
        const IrBlock *header = (*each)->header;
        IrBuilder b = ir_before(fn, header->dominator->last);
        b.site = header->last->site;
        ir_service(&b, CUBIN_SERVICE_CHECK_LOOP, 0, 0, NULL);
    }
}

static bool is_announced(const IrFunc *fn)
{
    IR_FOR_EACH_INST (inst, fn->blocks.items[0])
        if (is_service(inst, CUBIN_SERVICE_CHECK_BEGIN))
            return true;
    return false;
}

bool instrument_for_check(IrFunc *fn)
{
    if (is_announced(fn))
        return false;
    ir_require_cfg(fn);
    Arena scratch = {0};
    uint32_t spot_count = 0;
    Fragments fragments = fragments_hook(&scratch, fn);
    Accumulators accumulators = accumulators_hook(&scratch, fn, &spot_count);
    IrInsts own = {0}, phis = {0};
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            VEC_PUSH(&scratch, inst->op == IR_PHI ? &phis : &own, inst);
    Provenance provenance = provenance_begin(&scratch, fn);
    Pass pass = {.fn = fn,
                 .accumulators = accumulators,
                 .fragments = fragments,
                 .spot_count = spot_count,
                 .roles = roles_find(&provenance),
                 .bypasses = bypasses_find(&scratch, fn),
                 .roots = ARENA_ARRAY(&scratch, IrInst *, fn->inst_count),
                 .hooks = ARENA_ARRAY(&scratch, IrInst *, fn->inst_count)};
    pass.definedness = definedness_begin(&scratch, fn, brings_shadow);
    VEC_FOR_EACH (inst, &own)
        if (roles_is_checked(*inst))
            pass.roots[(*inst)->id] = provenance_root(&provenance, (*inst)->args[0]);
    VEC_FOR_EACH (inst, &own)
        visit(&pass, *inst);
    definedness_end(&pass.definedness, &phis);
    announce_kernel(&pass);
    mark_bypasses(&pass);
    mark_loops(fn);
    VEC_FOR_EACH (inst, &own)
        if ((*inst)->replacement || roles_is_checked(*inst))
            ir_remove(*inst);
    ir_apply_replacements(fn);
    arena_free(&scratch);
    return ir_pass_done(fn, true, ANALYSIS_CFG);
}
