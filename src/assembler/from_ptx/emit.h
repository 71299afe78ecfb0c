/* Shorthand for the builder, so that an expansion reads like the formula that it is. A name that
 * ends in _k takes a constant for its last operand. */
#pragma once

#include "assembler/from_ptx/translator.h"

static inline unsigned width(Value x)
{
    return ir_type_bits(x->type);
}

static inline Value k32(Translator *t, uint64_t value)
{
    return ir_const(&t->builder, IR_I32, value);
}

static inline Value k64(Translator *t, uint64_t value)
{
    return ir_const(&t->builder, IR_I64, value);
}

/* A constant as wide as `like`. */
static inline Value k_like(Translator *t, Value like, uint64_t value)
{
    return ir_const(&t->builder, like->type, value);
}

static inline Value kf_like(Translator *t, Value like, double value)
{
    return like->type == IR_I64 ? ir_const_f64(&t->builder, value)
                                : ir_const_f32(&t->builder, (float)value);
}

static inline Value op1(Translator *t, IrOp op, Value x)
{
    return ir_unary(&t->builder, op, x);
}

static inline Value op2(Translator *t, IrOp op, Value x, Value y)
{
    return ir_binary(&t->builder, op, x, y);
}

static inline Value op2_k(Translator *t, IrOp op, Value x, uint64_t y)
{
    return ir_binary_imm(&t->builder, op, x, y);
}

#define DEFINE_SHORTHAND(name, op, constant_type, constant)               \
    static inline Value name(Translator *t, Value x, Value y)             \
    {                                                                     \
        return op2(t, op, x, y);                                          \
    }                                                                     \
    static inline Value name##_k(Translator *t, Value x, constant_type y) \
    {                                                                     \
        return op2(t, op, x, constant(t, x, y));                          \
    }

DEFINE_SHORTHAND(add, IR_ADD, uint64_t, k_like)
DEFINE_SHORTHAND(sub, IR_SUB, uint64_t, k_like)
DEFINE_SHORTHAND(mul, IR_MUL, uint64_t, k_like)
DEFINE_SHORTHAND(band, IR_AND, uint64_t, k_like)
DEFINE_SHORTHAND(bor, IR_OR, uint64_t, k_like)
DEFINE_SHORTHAND(bxor, IR_XOR, uint64_t, k_like)
DEFINE_SHORTHAND(shl, IR_SHL, uint64_t, k_like)
DEFINE_SHORTHAND(lshr, IR_LSHR, uint64_t, k_like)
DEFINE_SHORTHAND(ashr, IR_ASHR, uint64_t, k_like)
DEFINE_SHORTHAND(eq, IR_EQ, uint64_t, k_like)
DEFINE_SHORTHAND(ne, IR_NE, uint64_t, k_like)
DEFINE_SHORTHAND(ult, IR_ULT, uint64_t, k_like)
DEFINE_SHORTHAND(slt, IR_SLT, uint64_t, k_like)
DEFINE_SHORTHAND(f_add, IR_FADD, double, kf_like)
DEFINE_SHORTHAND(f_sub, IR_FSUB, double, kf_like)
DEFINE_SHORTHAND(f_mul, IR_FMUL, double, kf_like)
DEFINE_SHORTHAND(f_div, IR_FDIV, double, kf_like)
#undef DEFINE_SHORTHAND

static inline Value bnot(Translator *t, Value x)
{
    return ir_not(&t->builder, x);
}

/* k - x. */
static inline Value k_sub(Translator *t, uint64_t k, Value x)
{
    return sub(t, k_like(t, x, k), x);
}

static inline Value choose(Translator *t, Value condition, Value if_true, Value if_false)
{
    return ir_select(&t->builder, condition, if_true, if_false);
}

static inline Value choose_k(Translator *t, Value condition, uint64_t if_true, Value if_false)
{
    return choose(t, condition, k_like(t, if_false, if_true), if_false);
}

static inline Value resize(Translator *t, Value x, IrType type, bool is_signed)
{
    if (x->op != IR_CONST)
        return ir_resize(&t->builder, x, type, is_signed);
    return ir_const(&t->builder, type,
                    is_signed ? (uint64_t)sign_extend(x->imm, width(x)) : x->imm);
}

/* Zero-extends or truncates. */
static inline Value as(Translator *t, IrType type, Value x)
{
    return resize(t, x, type, false);
}

static inline Value convert(Translator *t, IrOp op, IrType type, Value x)
{
    return ir_convert(&t->builder, op, type, x);
}

static inline Value clamp_signed(Translator *t, Value x, int64_t lowest, int64_t highest)
{
    return op2_k(t, IR_SMIN, op2_k(t, IR_SMAX, x, (uint64_t)lowest), (uint64_t)highest);
}

/* Clamps a signed value to the range of a narrower integer. */
static inline Value clamp_to_bits(Translator *t, Value x, unsigned bits, bool is_signed)
{
    int64_t highest = (int64_t)low_bits(bits - is_signed);
    return clamp_signed(t, x, is_signed ? -highest - 1 : 0, highest);
}

/* `bits` bits of x from `position` up, extended to the width of x. */
static inline Value field(Translator *t, Value x, unsigned position, unsigned bits, bool is_signed)
{
    if (is_signed)
        return ashr_k(t, shl_k(t, x, width(x) - position - bits), width(x) - bits);
    return band_k(t, lshr_k(t, x, position), low_bits(bits));
}

/* Piece `index` of x, cut into pieces of `type` from the low end. */
static inline Value piece(Translator *t, Value x, IrType type, unsigned index)
{
    return as(t, type, index ? lshr_k(t, x, (uint64_t)index * ir_type_bits(type)) : x);
}

/* The inverse. */
static inline Value join(Translator *t, const Value *pieces, unsigned count)
{
    IrType type = ir_type_of_bits(count * width(pieces[0]));
    Value whole = as(t, type, pieces[0]);
    for (unsigned i = 1; i < count; i++)
        whole = bor(t, whole, shl_k(t, as(t, type, pieces[i]), (uint64_t)i * width(pieces[0])));
    return whole;
}

static inline Value f_cmp(Translator *t, unsigned relations, Value x, Value y)
{
    return ir_fcmp(&t->builder, relations, x, y);
}

static inline Value f_cmp_k(Translator *t, unsigned relations, Value x, double y)
{
    return f_cmp(t, relations, x, kf_like(t, x, y));
}

static inline Value is_nan(Translator *t, Value x)
{
    return f_cmp(t, IR_UNORDERED, x, x);
}

static inline Value f_abs(Translator *t, Value x)
{
    return op1(t, IR_FABS, x);
}

static inline Value f_fma(Translator *t, Value x, Value y, Value z)
{
    return ir_fma(&t->builder, x, y, z);
}

static inline Value f_round(Translator *t, IrRounding rounding, Value x)
{
    return ir_fround(&t->builder, rounding, x);
}

static inline uint64_t sign_mask(Value x)
{
    return low_bits(width(x)) ^ low_bits(width(x) - 1);
}

static inline Value sign_of(Translator *t, Value x)
{
    return band_k(t, x, sign_mask(x));
}

static inline Value magnitude_of(Translator *t, Value x)
{
    return band_k(t, x, ~sign_mask(x));
}

/* Calls a service for its one result. */
static inline Value ask(Translator *t, CubinServiceId service, uint64_t imm, IrType type,
                        uint32_t arg_count, const Value *args)
{
    return ir_result(&t->builder, ir_service(&t->builder, service, imm, arg_count, args), 0, type);
}

static inline void sync_lanes(Translator *t, Value members)
{
    ir_emit(&t->builder, IR_WARP_SYNC, IR_VOID, 0, 1, &members);
}

static inline Value shuffle(Translator *t, Value x, Value source_lane, Value members)
{
    return ir_emit(&t->builder, IR_SHUFFLE, IR_I32, 0, 3, (Value[]){x, source_lane, members});
}

static inline Value load_one(Translator *t, IrAccess access, Address address)
{
    Value value;
    access.space = (uint8_t)address.space;
    access.count = 1;
    ir_load(&t->builder, access, address.base, address.offset, &value);
    return value;
}

static inline void store_one(Translator *t, IrAccess access, Address address, Value value)
{
    access.space = (uint8_t)address.space;
    access.element = (uint8_t)value->type;
    access.count = 1;
    ir_store(&t->builder, access, address.base, address.offset, &value);
}
