/* Each instruction of the thread IR becomes the same one for a whole group. */
#include "assembler/ir/cfg.h"
#include "assembler/vector_ir/lowering.h"
#include "assembler/vectorize/addresses.h"
#include "format/cubin/check_hooks.h"

/* Each store is compared with every access. */
enum { LONGEST_SEARCHED_KERNEL = 1000 };

static const ValueFacts *facts_of(const Lowering *l, const IrInst *value)
{
    return &l->plan->values[value->id];
}

void lower_into(Lowering *l, VirBody *body)
{
    l->b.body = body;
    l->scope++;
}

VirSlot *lower_slot(Lowering *l, const IrInst *value, const SpillSlot *slot)
{
    if (l->slots[slot->id])
        return l->slots[slot->id];
    VirSlot *lowered = vir_new_slot(l->kernel, slot->type, slot->shape,
                                    slot->home == HOME_FRAME ? VIR_IN_FRAME : VIR_IN_REGISTERS);
    Shape likely = facts_of(l, value)->likely;
    if (vect_is_specialised(l->plan) && shape_is_varying(slot->shape) && likely.segment > 1)
        lowered->likely = (Shape){.stride = likely.stride, .segment = likely.segment};
    lowered->is_masked = slot->is_masked;
    lowered->offset = slot->offset;
    return l->slots[slot->id] = lowered;
}

VirInst *lower_operation(Lowering *l, const IrInst *inst, Shape shape)
{
    if (inst->op == IR_CONST)
        return vir_const(l->kernel, inst->type, inst->imm);
    VirInst *lowered = vir_from_thread_operation(l->kernel, inst, shape);
    lowered->site = l->b.site;
    if (inst->op == IR_OR && inst->type != IR_I1 && vect_is_sum(l->plan, inst))
        lowered->flags |= VIR_DISJOINT;
    if (inst->op == IR_ATOMIC && !facts_of(l, inst)->is_used)
        lowered->flags |= VIR_UNUSED;
    if (inst->op == IR_SERVICE)
        lowered->count = facts_of(l, inst)->result_count;
    return lowered;
}

/* ---- Operands ---- */

static bool is_in_scope(const Lowering *l, const IrInst *value)
{
    return l->values[value->id] && ir_dominates(value->block, l->block) &&
           vect_route(l->plan, value, l->block) == ROUTE_DIRECT;
}

/* For a value that follows from the thread's place and the parameters. */
static VirInst *recompute(Lowering *l, const IrInst *value)
{
    Recomputed *known = &l->recomputed[value->id];
    if (is_in_scope(l, value))
        return l->values[value->id];
    if (known->scope == l->scope)
        return known->value;
    VirInst *again = lower_operation(l, value, facts_of(l, value)->shape);
    for (uint32_t i = 0; i < value->arg_count; i++)
        again->args[i] = recompute(l, value->args[i]);
    *known = (Recomputed){value->op == IR_CONST ? again : vir_place(&l->b, again), l->scope};
    return again;
}

VirInst *lower_operand(Lowering *l, const IrInst *value)
{
    const ValueFacts *facts = facts_of(l, value);
    switch (vect_route(l->plan, value, l->block)) {
    case ROUTE_DIRECT: return l->values[value->id];
    case ROUTE_RECOMPUTED: return recompute(l, value);
    case ROUTE_KEPT: return vir_get(&l->b, lower_slot(l, value, facts->kept));
    default: return vir_get(&l->b, lower_slot(l, value, facts->held));
    }
}

void lower_define(Lowering *l, const IrInst *inst, VirInst *value)
{
    const ValueFacts *facts = facts_of(l, inst);
    l->values[inst->id] = value;
    if (facts->kept && facts->kept != facts->incoming)
        vir_set(&l->b, lower_slot(l, inst, facts->kept), value, l->mask);
    if (facts->held && facts->held != facts->incoming)
        vir_set(&l->b, lower_slot(l, inst, facts->held), value, l->mask);
}

/* ---- What is known of an address ---- */

static Shape shape_here(const Lowering *l, const IrInst *value)
{
    return vect_shape_at(l->plan, value, l->block);
}

/* A value whose first lane is aligned just if all of the address's lanes are; or NULL. */
static const IrInst *find_witness(const Lowering *l, const IrInst *address, unsigned bits)
{
    Shape shape = shape_here(l, address);
    if (!shape_is_varying(shape))
        return shape.common >= bits ? address : NULL;
    if (address->op != IR_ADD || address->block != l->block)
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        bool is_uniform = shape_is_uniform(&l->plan->geometry, shape_here(l, address->args[i]));
        if (is_uniform && shape_alignment(shape_here(l, address->args[1 - i])) >= bits)
            return address->args[i];
    }
    return NULL;
}

static void note_alignment(Lowering *l, const IrInst *address, uint64_t offset, unsigned bytes,
                           VirInst *access)
{
    unsigned needed = trailing_zeros(bytes);
    if (min_u32(shape_alignment(shape_here(l, address)), trailing_zeros(offset)) >= needed) {
        access->flags |= VIR_ALIGNED;
        return;
    }
    const IrInst *witness = access->mask ? find_witness(l, address, needed) : NULL;
    if (witness)
        access->witness = witness == address ? access->args[0] : lower_operand(l, witness);
}

static VirInst *lower_step(Lowering *l, const Step *step)
{
    if (!step)
        return NULL;
    if (step->op == IR_CONST)
        return vir_const(l->kernel, IR_I64, (uint64_t)step->constant);
    if (step->op == IR_SEXT)
        return vir_resize(&l->b, recompute(l, step->value), IR_I64, true);
    VirInst *x = lower_step(l, step->x);
    return vir_binary(&l->b, step->op, x, lower_step(l, step->y));
}

static void note_steps(Lowering *l, const IrInst *address, VirInst *access)
{
    const VectKernel *plan = l->plan;
    const IrLoop *loop = l->block->loop;
    /* The loop that fills a tile may lie within the one that walks from tile to tile. */
    const IrLoop *turns = loop;
    while (plan->geometry.coarsening == 1 && turns && !turns->header->starts_region)
        turns = turns->parent;
    if (turns && turns->header->starts_region)
        access->per_trip = lower_step(l, address_trip_step(plan, address, turns));
    if (plan->geometry.coarsening == 1 && !access->per_trip)
        access->per_block = lower_step(l, address_step(plan, address, AXIS_BLOCK_X));
    if (loop && plan->has_rows_of_blocks && !address_step(plan, address, AXIS_BLOCK_Y))
        access->flags |= VIR_REUSED;
}

static bool is_sole_store(const VectKernel *plan, const IrInst *store)
{
    IR_FOR_EACH_BLOCK (block, plan->fn) {
        IR_FOR_EACH_INST (other, block) {
            if (other == store || !ir_is_access(other))
                continue;
            Aliasing aliasing = address_aliasing(plan, store, other);
            bool reads_array = aliasing == ALIAS_SAME_ARRAY && other->op != IR_STORE;
            if (reads_array || aliasing == ALIAS_SAME_ADDRESS)
                return false;
        }
    }
    return true;
}

/* A write by this thread, or an operation by which it could learn of another's. */
static bool may_change_memory(const IrInst *inst)
{
    if (inst->op == IR_STORE && inst->access.order == IR_PLAIN)
        return inst->access.space <= IR_SPACE_GLOBAL;
    return (ir_effects(inst) & FX_WRITE) && inst->op != IR_WARP_SYNC;
}

/* By IrInst.id: whether such an instruction stands before it, or in a loop with it. */
static const bool *find_followers_of_writes(const VectKernel *plan)
{
    const IrFunc *fn = plan->fn;
    bool *follows = ARENA_ARRAY(plan->arena, bool, fn->inst_count);
    uint32_t first = fn->is_irreducible ? 0 : UINT32_MAX;
    IR_FOR_EACH_BLOCK (block, fn)
        IR_FOR_EACH_INST (inst, block)
            for (const IrLoop *loop = block->loop; loop && may_change_memory(inst);
                 loop = loop->parent)
                first = min_u32(first, loop->header->id);
    bool has_written = false;
    IR_FOR_EACH_BLOCK (block, fn) {
        IR_FOR_EACH_INST (inst, block) {
            has_written |= block->id >= first || may_change_memory(inst);
            follows[inst->id] = has_written;
        }
    }
    return follows;
}

static bool is_common_load(Lowering *l, const IrInst *inst)
{
    if (inst->op != IR_LOAD || inst->access.space != IR_SPACE_GLOBAL || inst->access.count == 1)
        return false;
    for (Axis axis = AXIS_BLOCK_X; axis < AXIS_COUNT; axis++)
        if (address_depends_on(l->plan, inst->args[0], axis))
            return false;
    if (!l->follows_write)
        l->follows_write = find_followers_of_writes(l->plan);
    return !l->follows_write[inst->id];
}

void lower_address_facts(Lowering *l, const IrInst *inst, VirInst *access)
{
    const IrInst *address = inst->args[0];
    note_alignment(l, address, inst->imm, ir_access_bytes(inst->access), access);
    if (!vect_is_specialised(l->plan))
        return;
    if (inst->access.space <= IR_SPACE_GLOBAL)
        note_steps(l, address, access);
    bool is_short = !l->kernel->has_loops && l->kernel->size <= LONGEST_SEARCHED_KERNEL;
    bool is_global_store = inst->op == IR_STORE && inst->access.space == IR_SPACE_GLOBAL;
    if (is_global_store && is_short && is_sole_store(l->plan, inst))
        access->flags |= VIR_SOLE;
    access->flags |= is_common_load(l, inst) ? VIR_COMMON : 0;
    uint32_t period = facts_of(l, address)->period;
    bool repeats = period > 1 && period < l->plan->geometry.lanes;
    if (inst->op == IR_LOAD && access->mask && repeats && !shape_is_varying(shape_here(l, address)))
        access->period = period;
}

/* The checker's hook makes an access, which a later pass may take out of it. */
static void note_checked_access(Lowering *l, const IrInst *hook, VirInst *lowered)
{
    HookAccess how = {hook->imm};
    const IrInst *address = hook->args[HOOK_ADDRESS];
    note_alignment(l, address, 0, (unsigned)how.element_bytes * how.count, lowered);
    note_steps(l, address, lowered);
}

/* ---- Instructions ---- */

void lower_instruction(Lowering *l, const IrInst *inst)
{
    l->b.site = inst->site;
    VirInst *lowered = lower_operation(l, inst, facts_of(l, inst)->shape);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        lowered->args[i] = lower_operand(l, inst->args[i]);
    if (!ir_is_pure(inst) && inst->op != IR_RESULT)
        lowered->mask = l->mask;
    if (vir_is_access(lowered))
        lower_address_facts(l, inst, lowered);
    bool is_checked_access = inst->op == IR_SERVICE && inst->service == CUBIN_SERVICE_CHECK_ACCESS;
    if (is_checked_access && vect_is_specialised(l->plan))
        note_checked_access(l, inst, lowered);
    lower_define(l, inst, inst->op == IR_CONST ? lowered : vir_place(&l->b, lowered));
}
