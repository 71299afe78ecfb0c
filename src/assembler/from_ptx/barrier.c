/* Barriers of a block, and mbarriers. */
#include "assembler/from_ptx/control.h"
#include "assembler/from_ptx/defer.h"
#include "kernel_rt/routines/routines.h"

typedef struct Barrier {
    Value args[2]; /* number, threads */
} Barrier;

static Barrier get_barrier(Translator *t, unsigned first)
{
    Value number = get(t, first), threads = is_given(t, first + 1) ? get(t, first + 1) : k32(t, 0);
    if (operand(t, first)->kind == PTX_INTEGER && number->imm >= CUBIN_BARRIERS)
        refuse(t, "barriers are numbered from 0 to %d", CUBIN_BARRIERS - 1);
    if (operand(t, first + 1)->kind == PTX_INTEGER && threads->imm % WARP_SIZE)
        refuse(t, "the thread count must be a multiple of %d", WARP_SIZE);
    if (operand(t, first)->kind != PTX_INTEGER)
        number = band_k(t, number, CUBIN_BARRIERS - 1);
    return (Barrier){{number, threads}};
}

static void meet(Translator *t, IrOp how, Barrier barrier)
{
    bool may_diverge = starts_with(t->inst->opcode->spelling, "barrier") && !has(t, PTX_ALIGNED);
    ir_emit(&t->builder, how, IR_VOID, may_diverge ? IR_MAY_DIVERGE : 0, 2, barrier.args);
}

void expand_barrier(Translator *t)
{
    meet(t, has(t, PTX_ARRIVE) ? IR_ARRIVE : IR_BARRIER, get_barrier(t, 0));
}

/* Each thread takes back what it added once all have read the sum, so the count needs no reset. */
void expand_barrier_red(Translator *t)
{
    Barrier barrier = get_barrier(t, 1);
    Address votes = {IR_SPACE_VOTES, as(t, IR_I64, shl_k(t, barrier.args[0], 2)), 0};
    IrAccess sum = {.space = IR_SPACE_VOTES, .order = IR_RELAXED, .atomic = IR_ATOMIC_ADD};
    Value vote = as(t, IR_I32, has(t, PTX_AND) ? bnot(t, get(t, 3)) : get(t, 3));

    ir_atomic(&t->builder, sum, votes.base, 0, vote, NULL);
    meet(t, IR_BARRIER, barrier);
    Value total = load_one(t, (IrAccess){.element = IR_I32}, votes);
    meet(t, IR_BARRIER, barrier);
    ir_atomic(&t->builder, sum, votes.base, 0, k_sub(t, 0, vote), NULL);

    put(t, has(t, PTX_POPC) ? total : op2_k(t, has(t, PTX_AND) ? IR_EQ : IR_NE, total, 0));
}

void expand_mbarrier_init(Translator *t)
{
    Value count = as(t, IR_I64, band_k(t, get(t, 1), low_bits(MBARRIER_COUNT_BITS)));
    store_one(t, (IrAccess){0}, get_address(t, 0, named_space(t)),
              bor(t, count, shl_k(t, count, MBARRIER_EXPECTED_SHIFT)));
}

/* The atomic changes nothing, but it checks the address and releases this thread's writes. */
static void release_to(Translator *t, Address address)
{
    IrAccess access = {.space = (uint8_t)address.space,
                       .order = (uint8_t)named_order(t, IR_RELEASE),
                       .atomic = IR_ATOMIC_ADD};
    ir_atomic(&t->builder, access, address.base, address.offset, k64(t, 0), NULL);
}

static Value update(Translator *t, Address address, Value arrivals, Value bytes_due)
{
    release_to(t, address);
    unsigned flags = (named(t, "mbarrier.arrive_drop") ? MBARRIER_DROPS : 0) |
                     (t->hooks == CUBIN_HOOKS_CHECK ? MBARRIER_IS_CHECKED : 0);
    return ask(t, CUBIN_SERVICE_MBARRIER_ARRIVE, flags, IR_I64, 3,
               (Value[]){generic_address(t, address), arrivals, bytes_due});
}

void expand_mbarrier_arrive(Translator *t)
{
    Address address = get_address(t, 1, named_space(t));
    if (has(t, PTX_EXPECT_TX))
        put(t, update(t, address, k32(t, 1), get(t, 2)));
    else
        put(t, update(t, address, is_given(t, 2) ? get(t, 2) : k32(t, 1), k32(t, 0)));
}

void mbarrier_deliver(Translator *t, Address mbarrier, Value bytes)
{
    update(t, mbarrier, k32(t, 0), k_sub(t, 0, bytes));
}

void expand_mbarrier_bytes(Translator *t)
{
    Address address = get_address(t, 0, named_space(t));
    if (has(t, PTX_EXPECT_TX))
        update(t, address, k32(t, 0), get(t, 1));
    else
        mbarrier_deliver(t, address, get(t, 1));
}

static void arrive_after_copies(Translator *t, Address mbarrier)
{
    if (has(t, PTX_NOINC))
        release_to(t, mbarrier);
    else
        update(t, mbarrier, k32(t, UINT32_MAX), k32(t, 0));
    defer_signal(t, DEFER_CP_ASYNC, mbarrier, k32(t, 1), k32(t, 0));
}

/* Without .noinc the count rises, and falls again when the copies are complete. */
void expand_cp_async_arrive(Translator *t)
{
    Address address = get_address(t, 0, named_space(t));
    if (t->defers_copies)
        arrive_after_copies(t, address);
    else if (has(t, PTX_NOINC))
        update(t, address, k32(t, 1), k32(t, 0));
    else
        release_to(t, address);
}

static void await_if(Translator *t, Value must_wait, Address address)
{
    IrBlock *rest = begin_if(t, must_wait);
    Value mbarrier = generic_address(t, address);
    ir_service(&t->builder, CUBIN_SERVICE_MBARRIER_SLEEP, 0, 1, &mbarrier);
    if (t->defers_copies)
        defer(t, DEFER_AWAIT, DEFER_BULK_LOADS, 1, &mbarrier);
    end_if(t, rest);
}

void expand_mbarrier_wait(Translator *t)
{
    IrAccess access = {.element = IR_I64, .order = (uint8_t)named_order(t, IR_ACQUIRE)};
    Address address = get_address(t, 1, named_space(t));
    Value state = load_one(t, access, address);
    Value awaited = get(t, 2);
    if (has(t, PTX_PARITY))
        awaited = shl_k(t, as(t, IR_I64, awaited), MBARRIER_PHASE_SHIFT);
    Value is_complete = ne_k(t, lshr_k(t, bxor(t, state, awaited), MBARRIER_PHASE_SHIFT), 0);
    /* The checker has its own view of which waits are over. */
    if (t->hooks != CUBIN_HOOKS_CHECK)
        await_if(t, bnot(t, is_complete), address);
    put(t, is_complete);
}

void expand_mbarrier_pending(Translator *t)
{
    put(t, band_k(t, as(t, IR_I32, get(t, 1)), low_bits(MBARRIER_COUNT_BITS)));
}
