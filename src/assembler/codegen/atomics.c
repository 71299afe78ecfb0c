/* The code for atomics. They give the same bits as kernel_rt/atomic.c, and use the CPU's locked
 * instructions on the words themselves, so any mix of forms may meet on one word. Only the form
 * `locked` may do without them: see kernel_rt/line_locks.h. */
#include "assembler/codegen/access.h"
#include "assembler/codegen/lanes.h"
#include "assembler/codegen/line_locks.h"
#include "base/float_bits.h"

enum { EXPONENT_BITS = 0x7f800000 };

/* ---- The new value, for a scalar or a vector of words ---- */

static Ref sum_of_floats(const Emitter *e, const Access *access, Ref x, Ref y)
{
    VirInst sum = {
        .op = IR_FADD, .type = access->element, .arg_count = 2, .args = access->inst->args + 1};
    return emit_arithmetic(e, &sum, (Ref[]){x, y});
}

static Ref with_gpu_nan(const Emitter *e, Ref bits)
{
    Ref size = binary_imm(e, LLVMAnd, bits, INT32_MAX);
    Ref is_nan = compare(e, LLVMIntUGT, size, const_like(size, EXPONENT_BITS));
    return choose(e, is_nan, const_like(bits, GPU_NAN), bits);
}

static Ref flushed(const Emitter *e, Ref bits)
{
    Ref exponent = binary_imm(e, LLVMAnd, bits, EXPONENT_BITS);
    return choose(e, compare(e, LLVMIntEQ, exponent, const_like(bits, 0)),
                  binary_imm(e, LLVMAnd, bits, 1U << 31), bits);
}

static Ref flushed_sum(const Emitter *e, const Access *access, Ref x, Ref y)
{
    x = flushed(e, x);
    y = flushed(e, y);
    return flushed(e, with_gpu_nan(e, sum_of_floats(e, access, x, y)));
}

/* A subnormal term cannot change a sum of 2^-99 or more. A branch on that keeps the flushing out of
 * the chain of additions to one word. */
static Ref flushed_scalar_sum(const Emitter *e, const Access *access, Ref x, Ref y)
{
    enum { LEAST_SAFE = (127 - 99) << 23 };
    Ref sum = sum_of_floats(e, access, x, y), result = new_cell(e, e->i32);
    Ref excess = binary_imm(e, LLVMSub, binary_imm(e, LLVMAnd, sum, INT32_MAX), LEAST_SAFE);
    Label rare = new_label(e, "flush"), end = new_label(e, "end");
    write_cell(e, result, sum);
    branch_rarely(e, compare(e, LLVMIntUGT, excess, const_i32(e, EXPONENT_BITS - LEAST_SAFE)), rare,
                  end);
    place_label(e, rare);
    write_cell(e, result, flushed_sum(e, access, x, y));
    end_if(e, end);
    return read_cell(e, result);
}

static Ref updated(const Emitter *e, const Access *access, Ref old, const Ref *operands)
{
    static const IrOp integer_ops[] = {[IR_ATOMIC_ADD] = IR_ADD,   [IR_ATOMIC_AND] = IR_AND,
                                       [IR_ATOMIC_OR] = IR_OR,     [IR_ATOMIC_XOR] = IR_XOR,
                                       [IR_ATOMIC_UMIN] = IR_UMIN, [IR_ATOMIC_UMAX] = IR_UMAX,
                                       [IR_ATOMIC_SMIN] = IR_SMIN, [IR_ATOMIC_SMAX] = IR_SMAX};
    Ref x = operands[0];
    switch (access->inst->access.atomic) {
    case IR_ATOMIC_INC: {
        Ref wraps = compare(e, LLVMIntUGE, old, x);
        return choose(e, wraps, const_like(old, 0), binary_imm(e, LLVMAdd, old, 1));
    }
    case IR_ATOMIC_DEC: return emit_integer_op(e, IR_UMIN, binary_imm(e, LLVMSub, old, 1), x);
    case IR_ATOMIC_EXCH: return x;
    case IR_ATOMIC_CAS: return choose(e, compare(e, LLVMIntEQ, old, x), operands[1], old);
    case IR_ATOMIC_FADD: {
        Ref sum = sum_of_floats(e, access, old, x);
        return access->element == IR_I32 ? with_gpu_nan(e, sum) : sum;
    }
    case IR_ATOMIC_FADD_FTZ:
        return (vector_length(old) ? flushed_sum : flushed_scalar_sum)(e, access, old, x);
    default: return emit_integer_op(e, integer_ops[access->inst->access.atomic], old, x);
    }
}

/* ---- One word ---- */

static Ref load_word(const Emitter *e, const Access *access, Ref pointer)
{
    Ref word = load(e, element_type(e, access->element), pointer, access->memory);
    LLVMSetOrdering(word, LLVMAtomicOrderingSequentiallyConsistent);
    LLVMSetAlignment(word, access->bytes);
    return word;
}

/* Gives whether the memory still held `old`. */
static Ref swap_if_unchanged(const Emitter *e, Ref pointer, Ref old, Ref value)
{
    Ref swap = LLVMBuildAtomicCmpXchg(e->builder, pointer, old, value,
                                      LLVMAtomicOrderingSequentiallyConsistent,
                                      LLVMAtomicOrderingSequentiallyConsistent, false);
    return LLVMBuildExtractValue(e->builder, swap, 1, "");
}

/* Goes back to `retry` if another worker came between. A word that keeps its value is only read. */
static void commit(const Emitter *e, Ref pointer, Ref old, Ref value, Label retry)
{
    Label end = begin_if(e, compare(e, LLVMIntNE, old, value), "commit");
    HeldLines held = lock_word(e, pointer);
    Ref is_done = swap_if_unchanged(e, pointer, old, value);
    unlock_lines(e, held);
    leave_unless(e, is_done, retry);
    end_if(e, end);
}

Ref update_word(const Emitter *e, const Access *access, Ref pointer, const Ref *operands)
{
    if (access->is_private) {
        Ref old = load(e, LLVMTypeOf(operands[0]), pointer, access->memory);
        store(e, updated(e, access, old, operands), pointer, access->memory);
        return old;
    }
    if (access->inst->access.atomic == IR_ATOMIC_ADD) {
        HeldLines held = lock_word(e, pointer);
        Ref old = LLVMBuildAtomicRMW(e->builder, LLVMAtomicRMWBinOpAdd, pointer, operands[0],
                                     LLVMAtomicOrderingSequentiallyConsistent, false);
        unlock_lines(e, held);
        return old;
    }
    Label retry = new_label(e, "retry");
    end_if(e, retry);
    Ref old = load_word(e, access, pointer);
    commit(e, pointer, old, updated(e, access, old, operands), retry);
    return old;
}

/* ---- Runs of lanes with one address ---- */

typedef struct Runs {
    Column addresses, operands[2], seen;
    Ref waiting; /* a cell with a bit for each lane */
} Runs;

static Ref lowest_lane(const Emitter *e, Ref bits)
{
    Ref args[] = {bits, LLVMConstAllOnes(e->i1)};
    return resize(e, simple_intrinsic(e, "llvm.cttz", args, 2), 64, false);
}

static Ref has_lanes(const Emitter *e, Ref bits)
{
    return compare(e, LLVMIntNE, bits, const_like(bits, 0));
}

/* Applies lanes to `old` in turn while they have this address, and takes them out of `rest`. */
static Ref apply_run(const Emitter *e, const Access *access, const Runs *runs, Ref address, Ref old,
                     Ref rest)
{
    Ref word = new_cell(e, LLVMTypeOf(old)), operands[2] = {0};
    Label top = new_label(e, "lane"), end = new_label(e, "end");
    write_cell(e, word, old);
    end_if(e, top);
    Ref bits = read_cell(e, rest), lane = lowest_lane(e, bits), before = read_cell(e, word);
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        operands[i] = read_column(e, &runs->operands[i], lane);
    if (runs->seen.memory)
        write_column(e, &runs->seen, lane, before);
    write_cell(e, word, updated(e, access, before, operands));
    bits = binary(e, LLVMAnd, bits, binary_imm(e, LLVMSub, bits, 1));
    write_cell(e, rest, bits);
    leave_unless(e, has_lanes(e, bits), end);
    Ref next = read_column(e, &runs->addresses, lowest_lane(e, bits));
    LLVMBuildCondBr(e->builder, compare(e, LLVMIntEQ, next, address), top, end);
    place_label(e, end);
    return read_cell(e, word);
}

/* `lanes` has a bit for each. What they saw goes to `seen`, if that has memory. */
static void update_runs(const Emitter *e, const Access *access, Ref lanes, Column seen)
{
    Runs runs = {.addresses = column_of(e, &access->address),
                 .seen = seen,
                 .waiting = new_cell(e, LLVMTypeOf(lanes))};
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        runs.operands[i] = column_of(e, &access->data[i]);
    Ref rest = new_cell(e, LLVMTypeOf(lanes));
    Label top = new_label(e, "run");
    write_cell(e, runs.waiting, lanes);
    end_if(e, top);
    Ref bits = read_cell(e, runs.waiting);
    Label end = begin_if(e, has_lanes(e, bits), "");
    Ref address = read_column(e, &runs.addresses, lowest_lane(e, bits));
    Ref pointer = offset_by(e, access->base, address), old = load_word(e, access, pointer);
    write_cell(e, rest, bits);
    commit(e, pointer, old, apply_run(e, access, &runs, address, old, rest), top);
    write_cell(e, runs.waiting, read_cell(e, rest));
    jump_to(e, top);
    place_label(e, end);
}

static Column column_for_results(const Emitter *e, const Access *access)
{
    return access->inst->flags & VIR_UNUSED ? (Column){0} : new_column(e, access->element);
}

void access_combined(Emitter *e, Access *access)
{
    Column seen = column_for_results(e, access);
    update_runs(e, access, mask_bits(e, &access->mask), seen);
    if (seen.memory)
        access->data[0] = whole_column(e, &seen);
}

/* ---- Neighbouring words, several to a locked instruction ---- */

static Ref pack_of(const Emitter *e, Ref words, uint32_t first, uint32_t count)
{
    return LLVMBuildBitCast(e->builder, subvector(e, words, first, count),
                            int_type(e, 8 * VIR_PACK_BYTES), "");
}

/* Gives a bit for each of these lanes whose word another worker changed first. */
static Ref update_packs(const Emitter *e, const Access *access, Ref pointer, uint32_t first,
                        uint32_t lanes, const Column *seen)
{
    Ref operands[2] = {0}, failed = LLVMConstNull(int_type(e, lanes));
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        operands[i] = lanes_of(e, &access->data[i], first, lanes);
    Ref old = load(e, LLVMTypeOf(operands[0]), pointer, access->memory);
    LLVMSetVolatile(old, true);
    Ref value = updated(e, access, old, operands);
    if (seen->memory)
        write_column(e, seen, const_i64(e, first), old);
    for (uint32_t lane = 0, count = VIR_PACK_BYTES / access->bytes; lane < lanes; lane += count) {
        Ref is_done =
            swap_if_unchanged(e, field(e, pointer, (size_t)lane * access->bytes),
                              pack_of(e, old, lane, count), pack_of(e, value, lane, count));
        Ref own = const_like(failed, low_bits(count) << lane);
        failed = binary(e, LLVMOr, failed, choose(e, is_done, const_like(failed, 0), own));
    }
    return failed;
}

static Ref pointer_of_lane(const Emitter *e, const Access *access, uint32_t lane)
{
    uint32_t segment = access->address.shape.segment;
    return field(e, segment_pointer(e, access, lane / segment),
                 (size_t)(lane % segment) * access->bytes);
}

/* Gives a bit for each of these lanes that is still to be served. */
static Ref try_packs(const Emitter *e, const Access *access, uint32_t first, uint32_t lanes,
                     const Column *seen)
{
    Ref pointer = pointer_of_lane(e, access, first), left = new_cell(e, int_type(e, lanes));
    Ref active = bits_of(e, lanes_of(e, &access->mask, first, lanes));
    Ref excess = binary_imm(e, LLVMAnd, LLVMBuildPtrToInt(e->builder, pointer, e->i64, ""),
                            VIR_PACK_BYTES - 1);
    Ref is_full = compare(e, LLVMIntEQ, active, const_like(active, UINT64_MAX));
    Ref is_aligned = compare(e, LLVMIntEQ, excess, const_i64(e, 0));
    Ref is_even = LLVMBuildNot(e->builder, any_wraps(e, &access->address), "");
    write_cell(e, left, active);
    Label end =
        begin_if(e, binary(e, LLVMAnd, is_full, binary(e, LLVMAnd, is_aligned, is_even)), "packs");
    write_cell(e, left, update_packs(e, access, pointer, first, lanes, seen));
    end_if(e, end);
    return read_cell(e, left);
}

/* What serves some neighbouring lanes. It gives a bit for each that is still to be served. */
typedef Ref Server(const Emitter *e, const Access *access, uint32_t first, uint32_t lanes,
                   const Column *seen);

static Ref serve_in_parts(const Emitter *e, const Access *access, uint32_t first, uint32_t lanes,
                          const Column *seen, Server *serve, uint32_t part)
{
    Ref left = LLVMConstNull(int_type(e, lanes));
    for (uint32_t lane = 0; lane < lanes; lane += part) {
        Ref own = resize(e, serve(e, access, first + lane, part, seen), lanes, false);
        left = binary(e, LLVMOr, left,
                      binary(e, LLVMShl, own, resize(e, const_i32(e, lane), lanes, false)));
    }
    return left;
}

static void serve_neighbours(Emitter *e, Access *access, Server *serve, uint32_t part)
{
    uint32_t group = e->geometry->lanes;
    uint32_t step = min_u32(access->address.shape.segment, e->native_lanes);
    Column seen = column_for_results(e, access);
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        access->data[i] = as_vectors(e, &access->data[i]);
    /* A locked instruction keeps later loads waiting, so their misses would not overlap. */
    for (uint32_t lane = 0; lane < group; lane += step)
        prefetch_beyond(e, pointer_of_lane(e, access, lane), const_i64(e, 0));
    Ref left = serve_in_parts(e, access, 0, group, &seen, serve, part);
    Label end = begin_if(e, has_lanes(e, left), "left");
    update_runs(e, access, left, seen);
    end_if(e, end);
    if (seen.memory)
        access->data[0] = whole_column(e, &seen);
}

static Ref try_packs_under_lock(const Emitter *e, const Access *access, uint32_t first,
                                uint32_t lanes, const Column *seen)
{
    bool locks = e->kernel->traits & CUBIN_KERNEL_LOCKS_LINES;
    HeldLines held = locks ? lock_lines(e, pointer_of_lane(e, access, first), lanes * access->bytes)
                           : (HeldLines){0};
    Ref left = try_packs(e, access, first, lanes, seen);
    unlock_lines(e, held);
    return left;
}

void access_packed(Emitter *e, Access *access)
{
    serve_neighbours(e, access, try_packs_under_lock,
                     min_u32(access->address.shape.segment, e->native_lanes));
}

/* ---- Neighbouring words, as vectors under a lock ---- */

static Ref update_vector(const Emitter *e, const Access *access, uint32_t first, uint32_t lanes,
                         const Column *seen)
{
    Ref pointer = pointer_of_lane(e, access, first), operands[2] = {0};
    Ref active = lanes_of(e, &access->mask, first, lanes);
    for (uint32_t i = 0; i + 1 < access->inst->arg_count; i++)
        operands[i] = lanes_of(e, &access->data[i], first, lanes);
    Ref old = load_masked(e, access, pointer, active);
    if (seen->memory)
        write_column(e, seen, const_i64(e, first), old);
    store_masked(e, access, updated(e, access, old, operands), pointer, active);
    return LLVMConstNull(int_type(e, lanes));
}

static Ref try_lines(const Emitter *e, const Access *access, uint32_t first, uint32_t lanes,
                     const Column *seen)
{
    uint32_t part = min_u32(lanes, e->native_lanes);
    Ref active = bits_of(e, lanes_of(e, &access->mask, first, lanes));
    Ref left = new_cell(e, LLVMTypeOf(active));
    Ref is_even = LLVMBuildNot(e->builder, any_wraps(e, &access->address), "");
    write_cell(e, left, active);
    Label end = begin_if(e, binary(e, LLVMAnd, has_lanes(e, active), is_even), "lines");
    HeldLines held = lock_lines(e, pointer_of_lane(e, access, first), lanes * access->bytes);
    Label alone = new_label(e, "alone"), beside = new_label(e, "beside"),
          done = new_label(e, "end");
    branch_rarely(e, LLVMBuildNot(e->builder, has_no_outsiders(e), ""), beside, alone);
    place_label(e, beside);
    write_cell(e, left, serve_in_parts(e, access, first, lanes, seen, try_packs, part));
    jump_to(e, done);
    place_label(e, alone);
    write_cell(e, left, serve_in_parts(e, access, first, lanes, seen, update_vector, part));
    end_if(e, done);
    unlock_lines(e, held);
    end_if(e, end);
    return read_cell(e, left);
}

void access_locked(Emitter *e, Access *access)
{
    serve_neighbours(e, access, try_lines,
                     min_u32(access->address.shape.segment, CUBIN_LOCKED_BYTES / access->bytes));
}
