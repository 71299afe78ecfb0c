/* Asynchronous copies. Each is made at once, which is one of the moments that PTX allows, unless
 * the code is for a shuffled schedule. */
#include "assembler/from_ptx/copy.h"

#include "assembler/from_ptx/cluster.h"

void copy_unit(Translator *t, Address to, Address from, IrAccess unit)
{
    Value elements[IR_MAX_ELEMENTS];
    unit.space = (uint8_t)from.space;
    ir_load(&t->builder, unit, from.base, from.offset, elements);
    unit.space = (uint8_t)to.space;
    ir_store(&t->builder, unit, to.base, to.offset, elements);
}

static Address advanced(Translator *t, Address address, Value bytes)
{
    address.base = add(t, address.base, bytes);
    return address;
}

void copy_bytes(Translator *t, Address to, Address from, Value count, IrAccess unit)
{
    Loop loop = begin_loop(t, count);
    copy_unit(t, advanced(t, to, loop.index), advanced(t, from, loop.index), unit);
    end_loop(t, &loop, ir_access_bytes(unit));
}

/* `bytes` come from `from` or, if that has no base, from `value`. `how` has the operation and the
 * size of the elements if they are reduced. */
static void defer_update(Translator *t, DeferCall how, Address to, Address from, Value value,
                         unsigned bytes)
{
    how.event = DEFER_COPY;
    how.queue = to.space == IR_SPACE_GLOBAL ? DEFER_BULK_STORES : DEFER_BULK_LOADS;
    Value source = from.base ? generic_address(t, from) : k64(t, 0);
    ir_service(&t->builder, CUBIN_SERVICE_DEFER, how.imm, 6,
               (Value[]){generic_address(t, to), source, k32(t, from.base ? bytes : 0),
                         k32(t, bytes), as(t, IR_I64, value), k32(t, 0)});
}

static void defer_bytes(Translator *t, DeferCall how, Address to, Address from, Value count)
{
    Loop loop = begin_loop(t, count);
    defer_update(t, how, advanced(t, to, loop.index), advanced(t, from, loop.index), k64(t, 0),
                 BULK_UNIT_BYTES);
    end_loop(t, &loop, BULK_UNIT_BYTES);
}

static DeferCall named_reduction(const Translator *t, PtxWord type, bool flushes)
{
    DeferCall how = {0};
    how.atomic = (uint8_t)named_atomic(t, type, flushes);
    how.element_bytes = (uint8_t)(ptx_bits(type) / 8);
    return how;
}

void reduce_bytes(Translator *t, Address to, Address from, Value count, PtxWord type, bool flushes)
{
    DeferCall how = named_reduction(t, type, flushes);
    if (t->defers_copies) {
        defer_bytes(t, how, to, from, count);
        return;
    }
    IrAccess access = {.space = (uint8_t)to.space,
                       .order = IR_RELAXED,
                       .scope = IR_SCOPE_DEVICE,
                       .atomic = how.atomic};
    Loop loop = begin_loop(t, count);
    Value value =
        load_one(t, (IrAccess){.element = ir_type_of(type)}, advanced(t, from, loop.index));
    ir_atomic(&t->builder, access, add(t, to.base, loop.index), to.offset, value, NULL);
    end_loop(t, &loop, how.element_bytes);
}

/* How many of the `size` bytes come from the source; the rest become zero. NULL for all. */
static Value source_bytes(Translator *t, uint64_t size)
{
    if (!is_given(t, 3) || (has(t, PTX_L2_CACHE_HINT) && !is_given(t, 4)))
        return NULL;
    if (operand(t, 3)->kind == PTX_REGISTER && operand(t, 3)->bits == 1)
        return choose_k(t, read_operand(t, operand(t, 3), PTX_PRED), 0, k32(t, size));
    Value count = read_operand(t, operand(t, 3), PTX_U32);
    return ir_is_const(count, size) ? NULL : count;
}

void expand_cp_async(Translator *t)
{
    uint64_t size = operand(t, 2)->value;
    if (size != 16 && (has(t, PTX_CG) || (size != 4 && size != 8))) {
        refuse(t, "a copy has 16 bytes or, with .ca, 4 or 8");
        return;
    }
    IrBuilder *b = &t->builder;
    Address to = get_address(t, 0, IR_SPACE_SHARED), from = get_address(t, 1, IR_SPACE_GLOBAL);
    IrAccess unit = {.space = IR_SPACE_SHARED, .element = IR_I32, .count = (uint8_t)(size / 4)};
    Value count = source_bytes(t, size);
    if (t->defers_copies) {
        Value bytes = k32(t, size);
        defer_copy(t, DEFER_CP_ASYNC, to, from, count ? op2(t, IR_UMIN, count, bytes) : bytes,
                   bytes, k64(t, 0), k32(t, 0));
        return;
    }
    IrBlock *done = NULL;
    if (count) {
        IrBlock *partial = new_block(t), *whole = new_block(t);
        ir_branch(b, ult_k(t, count, size), partial, whole);
        b->block = partial;
        Value zero = k32(t, 0);
        ir_store(b, unit, to.base, to.offset, (Value[]){zero, zero, zero, zero});
        copy_bytes(t, to, from, count, (IrAccess){.element = IR_I8, .count = 1});
        ir_jump(b, done = new_block(t));
        b->block = whole;
    }
    copy_unit(t, to, from, unit);
    if (done) {
        ir_jump(b, done);
        b->block = done;
    }
}

void expand_copy_group(Translator *t)
{
    if (!t->defers_copies)
        return;
    bool is_bulk = starts_with(t->inst->opcode->spelling, "cp.async.bulk");
    DeferQueue queue = is_bulk ? DEFER_BULK_STORES : DEFER_CP_ASYNC;
    bool has_count = is_given(t, 0);
    if (!has_count)
        defer(t, DEFER_COMMIT, queue, 0, NULL);
    if (has_count || named(t, "cp.async.wait_all"))
        defer(t, has(t, PTX_READ) ? DEFER_WAIT_READS : DEFER_WAIT_GROUP, queue, 1,
              (Value[]){k32(t, has_count ? operand(t, 0)->value : 0)});
}

static Address in_block(Translator *t, Address address, Value rank)
{
    Value place = add_k(t, address.base, (uint64_t)address.offset);
    return (Address){IR_SPACE_SHARED, map_to_rank(t, place, rank), 0};
}

Receiver begin_receivers(Translator *t, unsigned mbarrier_index)
{
    Receiver receiver = {.to = get_address(t, 0, IR_SPACE_SHARED)};
    receiver.mbarrier = get_address(t, mbarrier_index, IR_SPACE_SHARED);
    if (!has(t, PTX_MULTICAST))
        return receiver;
    Value mask = as(t, IR_I32,
                    read_operand(t, operand(t, mbarrier_index + 1 + has(t, PTX_IM2COL)), PTX_B16));
    receiver.ranks = begin_loop(t, k_sub(t, 32, op1(t, IR_CLZ, mask)));
    Value rank = as(t, IR_I32, receiver.ranks.index);
    receiver.next_rank = begin_if(t, ne_k(t, band_k(t, lshr(t, mask, rank), 1), 0));
    receiver.to = in_block(t, receiver.to, rank);
    receiver.mbarrier = in_block(t, receiver.mbarrier, rank);
    return receiver;
}

static void deliver_after_copies(Translator *t, Address mbarrier, Value bytes)
{
    if (t->defers_copies) {
        mbarrier_deliver(t, mbarrier, k32(t, 0)); /* checks its address */
        defer_signal(t, DEFER_BULK_LOADS, mbarrier, k32(t, 0), bytes);
    } else {
        mbarrier_deliver(t, mbarrier, bytes);
    }
}

void end_receivers(Translator *t, const Receiver *receiver, Value bytes)
{
    deliver_after_copies(t, receiver->mbarrier, bytes);
    if (!receiver->next_rank)
        return;
    end_if(t, receiver->next_rank);
    end_loop(t, &receiver->ranks, 1);
}

/* A GPU ignores what is left over after the last whole unit. */
static Value bulk_bytes(Translator *t)
{
    return band_k(t, get(t, 2), -BULK_UNIT_BYTES);
}

static void copy_in_bulk(Translator *t, Address to, IrSpace from_space)
{
    Address from = get_address(t, 1, from_space);
    if (named(t, "cp.reduce.async.bulk"))
        reduce_bytes(t, to, from, bulk_bytes(t), type_at(t, 0), false);
    else if (t->defers_copies)
        defer_bytes(t, (DeferCall){0}, to, from, bulk_bytes(t));
    else
        copy_bytes(t, to, from, bulk_bytes(t), bulk_unit);
}

static void require_cluster(Translator *t)
{
    Value is_alone = bnot(t, as(t, IR_I1, ir_special(&t->builder, IR_HAS_CLUSTERS)));
    fault_if(t, is_alone, CUBIN_FAULT_NEEDS_CLUSTER, 0, NULL);
}

void expand_cp_bulk_in(Translator *t)
{
    if (!has(t, PTX_GLOBAL))
        require_cluster(t);
    Receiver receiver = begin_receivers(t, 3);
    copy_in_bulk(t, receiver.to, has(t, PTX_GLOBAL) ? IR_SPACE_GLOBAL : IR_SPACE_SHARED);
    end_receivers(t, &receiver, bulk_bytes(t));
}

void expand_cp_bulk_out(Translator *t)
{
    copy_in_bulk(t, get_address(t, 0, IR_SPACE_GLOBAL), IR_SPACE_SHARED);
}

static void defer_elements(Translator *t)
{
    PtxWord type = type_at(t, 0);
    DeferCall how = named(t, "red.async") ? named_reduction(t, type, false) : (DeferCall){0};
    Address to = get_address(t, 0, named_space(t));
    Value elements[IR_MAX_ELEMENTS];
    unsigned count = t->inst->opcode->vector, bytes = ptx_bits(type) / 8;
    read_vector(t, operand(t, 1), count, type, elements);
    for (unsigned i = 0; i < count; i++, to.offset += bytes)
        defer_update(t, how, to, (Address){0}, elements[i], bytes);
}

void expand_update_async(Translator *t)
{
    require_cluster(t);
    if (t->defers_copies)
        defer_elements(t);
    else if (named(t, "st.async"))
        expand_st(t);
    else
        expand_red(t);
    unsigned bytes = t->inst->opcode->vector * ptx_bits(type_at(t, 0)) / 8;
    deliver_after_copies(t, get_address(t, 2, named_space(t)), k32(t, bytes));
}
