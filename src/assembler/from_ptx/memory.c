/* Loads, stores, atomics and fences. */
#include "assembler/from_ptx/control.h"
#include "assembler/from_ptx/formats.h"
#include "kernel_rt/routines/routines.h"

IrOrder named_order(const Translator *t, IrOrder otherwise)
{
    switch (word_among(t, PTX_RELAXED, PTX_SC)) {
    case PTX_RELAXED: return IR_RELAXED;
    case PTX_ACQUIRE: return IR_ACQUIRE;
    case PTX_RELEASE: return IR_RELEASE;
    case PTX_ACQ_REL: return IR_ACQ_REL;
    case PTX_SC: return IR_SEQ_CST;
    default: return otherwise;
    }
}

IrScope named_scope(const Translator *t, IrScope otherwise)
{
    switch (word_among(t, PTX_CTA, PTX_SYS)) {
    case PTX_NONE: return otherwise;
    case PTX_CTA: return IR_SCOPE_BLOCK;
    /* A cluster's blocks share one worker, as a block's warps do; but the checker tells them apart.
     */
    case PTX_CLUSTER: return t->hooks == CUBIN_HOOKS_CHECK ? IR_SCOPE_DEVICE : IR_SCOPE_BLOCK;
    case PTX_SYS: return IR_SCOPE_SYSTEM;
    default: return IR_SCOPE_DEVICE;
    }
}

/* A .b128 is moved as two halves. */
static PtxWord element_type(const Translator *t)
{
    return type_at(t, 0) == PTX_B128 ? PTX_B64 : type_at(t, 0);
}

static IrAccess describe_access(const Translator *t, bool bypasses_cache)
{
    bool is_volatile = bypasses_cache || has(t, PTX_VOLATILE);
    return (IrAccess){
        .element = (uint8_t)ir_type_of(element_type(t)),
        .count = (uint8_t)(t->inst->opcode->vector * (type_at(t, 0) == PTX_B128 ? 2 : 1)),
        .order = (uint8_t)named_order(t, is_volatile ? IR_VOLATILE : IR_PLAIN),
        .scope = (uint8_t)named_scope(t, IR_SCOPE_SYSTEM),
    };
}

void expand_ld(Translator *t)
{
    IrAccess access = describe_access(t, !has(t, PTX_NC) && (has(t, PTX_CG) || has(t, PTX_CV)));
    Value elements[IR_MAX_ELEMENTS];
    if (home_in_cells(t, operand(t, 1))) {
        load_param(t, operand(t, 1), access, elements);
    } else {
        Address address = get_address(t, 1, named_space(t));
        access.space = (uint8_t)address.space;
        ir_load(&t->builder, access, address.base, address.offset, elements);
    }
    write_vector(t, operand(t, 0), access.count, elements, ptx_is_signed(type_at(t, 0)));
}

void expand_st(Translator *t)
{
    IrAccess access = describe_access(t, has(t, PTX_CG) || has(t, PTX_WT));
    Value elements[IR_MAX_ELEMENTS];
    read_vector(t, operand(t, 1), access.count, element_type(t), elements);
    if (home_in_cells(t, operand(t, 0))) {
        store_param(t, operand(t, 0), access, elements);
        return;
    }
    Address address = get_address(t, 0, named_space(t));
    if (address.space == IR_SPACE_PARAM || address.space == IR_SPACE_CONST)
        refuse(t, "this memory is read-only");
    access.space = (uint8_t)address.space;
    ir_store(&t->builder, access, address.base, address.offset, elements);
}

static IrAtomic atomic_addition(PtxWord type, bool flushes)
{
    switch (type) {
    case PTX_F16:
    case PTX_F16X2: return IR_ATOMIC_HADD;
    case PTX_BF16:
    case PTX_BF16X2: return IR_ATOMIC_BFADD;
    case PTX_F32: return flushes ? IR_ATOMIC_FADD_FTZ : IR_ATOMIC_FADD;
    case PTX_F64: return IR_ATOMIC_FADD;
    default: return IR_ATOMIC_ADD;
    }
}

static IrAtomic atomic_extreme(PtxWord type, bool is_least)
{
    if (scalar_of(type) == PTX_F16)
        return is_least ? IR_ATOMIC_HMIN : IR_ATOMIC_HMAX;
    if (scalar_of(type) == PTX_BF16)
        return is_least ? IR_ATOMIC_BFMIN : IR_ATOMIC_BFMAX;
    if (ptx_is_signed(type))
        return is_least ? IR_ATOMIC_SMIN : IR_ATOMIC_SMAX;
    return is_least ? IR_ATOMIC_UMIN : IR_ATOMIC_UMAX;
}

IrAtomic named_atomic(const Translator *t, PtxWord type, bool flushes)
{
    switch (word_among(t, PTX_ADD, PTX_CAS)) {
    case PTX_AND: return IR_ATOMIC_AND;
    case PTX_OR: return IR_ATOMIC_OR;
    case PTX_XOR: return IR_ATOMIC_XOR;
    case PTX_MIN:
    case PTX_MAX: return atomic_extreme(type, has(t, PTX_MIN));
    case PTX_INC: return IR_ATOMIC_INC;
    case PTX_DEC: return IR_ATOMIC_DEC;
    case PTX_EXCH: return IR_ATOMIC_EXCH;
    case PTX_CAS: return IR_ATOMIC_CAS;
    default: return atomic_addition(type, flushes);
    }
}

static IrAccess describe_atomic(Translator *t, Address address)
{
    if (address.space == IR_SPACE_PARAM || address.space == IR_SPACE_CONST)
        refuse(t, "this memory is read-only");
    return (IrAccess){
        .space = (uint8_t)address.space,
        .order = (uint8_t)named_order(t, IR_RELAXED),
        .scope = (uint8_t)named_scope(t, IR_SCOPE_DEVICE),
        .atomic = (uint8_t)named_atomic(t, type_at(t, 0), address.space != IR_SPACE_SHARED)};
}

/* The address is operand `first`. Each element of a vector is atomic by itself. */
static void update_atomically(Translator *t, unsigned first, Value *values)
{
    Address address = get_address(t, first, named_space(t));
    IrAccess access = describe_atomic(t, address);
    Value new_value = access.atomic == IR_ATOMIC_CAS ? get(t, first + 2) : NULL;
    read_vector(t, operand(t, first + 1), t->inst->opcode->vector, type_at(t, 0), values);
    for (unsigned i = 0; i < t->inst->opcode->vector; i++) {
        uint64_t offset = (uint64_t)address.offset + i * ptx_bits(type_at(t, 0)) / 8;
        values[i] =
            ir_atomic(&t->builder, access, address.base, (int64_t)offset, values[i], new_value);
    }
}

void expand_atom(Translator *t)
{
    Value old[IR_MAX_ELEMENTS];
    update_atomically(t, 1, old);
    write_vector(t, operand(t, 0), t->inst->opcode->vector, old, false);
}

/* A routine swaps the 16 bytes. An atomic on each half changes nothing, but checks the address
 * first, and shows the access and its order to the checker. */
void expand_atom_pair(Translator *t)
{
    enum { PAIR_BYTES = 16 };
    Address address = get_address(t, 1, named_space(t));
    IrAccess half = describe_atomic(t, address);
    half.atomic = IR_ATOMIC_ADD;
    bool compares = has(t, PTX_CAS);
    Value args[PAIR_ARGUMENTS] = {[PAIR_ADDRESS] = generic_address(t, address)};
    fault_if(t, ne_k(t, band_k(t, args[PAIR_ADDRESS], PAIR_BYTES - 1), 0), CUBIN_FAULT_MISALIGNED,
             1, args);
    read_vector(t, operand(t, 2 + compares), 2, PTX_B64, args + PAIR_NEW);
    read_vector(t, operand(t, 2), 2, PTX_B64, args + PAIR_EXPECTED);
    ir_atomic(&t->builder, half, address.base, address.offset, k64(t, 0), NULL);
    IrInst *swap = ir_service(&t->builder, CUBIN_SERVICE_SWAP_PAIR, compares, PAIR_ARGUMENTS, args);
    Value old[] = {ir_result(&t->builder, swap, 0, IR_I64),
                   ir_result(&t->builder, swap, 1, IR_I64)};
    ir_atomic(&t->builder, half, address.base, address.offset + PAIR_BYTES / 2, k64(t, 0), NULL);
    write_vector(t, operand(t, 0), 2, old, false);
}

void expand_red(Translator *t)
{
    Value old[IR_MAX_ELEMENTS];
    update_atomically(t, 0, old);
}

void expand_membar(Translator *t)
{
    ir_fence(&t->builder, IR_SEQ_CST, named_scope(t, IR_SCOPE_DEVICE));
}

void expand_fence(Translator *t)
{
    ir_fence(&t->builder, named_order(t, IR_ACQ_REL), named_scope(t, IR_SCOPE_DEVICE));
}
