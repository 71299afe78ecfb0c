#include "assembler/codegen/line_locks.h"

static Ref lock_table(const Emitter *e)
{
    return load_constant(e, e->pointer, e->fn.launch, offsetof(CubinLaunch, line_locks));
}

static Ref lock_numbered(const Emitter *e, Ref number)
{
    return offset_by(e, field(e, lock_table(e), offsetof(CubinLineLocks, locks)),
                     binary_imm(e, LLVMMul, number, sizeof(CubinLineLock)));
}

static Ref number_for(const Emitter *e, Ref pointer)
{
    Ref address = LLVMBuildPtrToInt(e->builder, pointer, e->i64, "");
    return binary_imm(e, LLVMURem, binary_imm(e, LLVMUDiv, address, CUBIN_LOCKED_BYTES),
                      CUBIN_LINE_LOCKS);
}

static void acquire(const Emitter *e, Ref number)
{
    Ref swap = LLVMBuildAtomicCmpXchg(
        e->builder, lock_numbered(e, number), LLVMConstNull(e->pointer), e->fn.context,
        LLVMAtomicOrderingSequentiallyConsistent, LLVMAtomicOrderingSequentiallyConsistent, false);
    Label wait = new_label(e, "contended"), end = new_label(e, "locked");
    branch_rarely(e, LLVMBuildNot(e->builder, LLVMBuildExtractValue(e->builder, swap, 1, ""), ""),
                  wait, end);
    place_label(e, wait);
    call(e, find_service(e, CUBIN_SERVICE_LOCK_LINE),
         (Ref[]){e->fn.context, const_i32(e, 0), number, LLVMConstNull(e->pointer)}, 4);
    end_if(e, end);
}

static void release(const Emitter *e, Ref number)
{
    Ref cleared = LLVMBuildStore(e->builder, LLVMConstNull(e->pointer), lock_numbered(e, number));
    LLVMSetOrdering(cleared, LLVMAtomicOrderingRelease);
}

static void for_each_lock(const Emitter *e, HeldLines held, void (*act)(const Emitter *, Ref))
{
    if (!held.low)
        return;
    act(e, held.low);
    if (held.high == held.low)
        return;
    Label end = begin_if(e, compare(e, LLVMIntNE, held.low, held.high), "straddles");
    act(e, held.high);
    end_if(e, end);
}

HeldLines lock_word(const Emitter *e, Ref pointer)
{
    Ref number = e->kernel->traits & CUBIN_KERNEL_LOCKS_LINES ? number_for(e, pointer) : NULL;
    HeldLines held = {number, number};
    for_each_lock(e, held, acquire);
    return held;
}

/* The lower number first, so that no two workers wait for each other. */
HeldLines lock_lines(const Emitter *e, Ref pointer, uint32_t bytes)
{
    Ref first = number_for(e, pointer), last = number_for(e, field(e, pointer, bytes - 1));
    HeldLines held = {emit_integer_op(e, IR_UMIN, first, last),
                      emit_integer_op(e, IR_UMAX, first, last)};
    for_each_lock(e, held, acquire);
    return held;
}

void unlock_lines(const Emitter *e, HeldLines held)
{
    for_each_lock(e, held, release);
}

Ref has_no_outsiders(const Emitter *e)
{
    Ref count = LLVMBuildLoad2(e->builder, e->i32,
                               field(e, lock_table(e), offsetof(CubinLineLocks, outsiders)), "");
    LLVMSetOrdering(count, LLVMAtomicOrderingSequentiallyConsistent);
    return compare(e, LLVMIntEQ, count, const_i32(e, 0));
}
