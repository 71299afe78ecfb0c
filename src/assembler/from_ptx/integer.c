/* Integer arithmetic, with and without a carry. */
#include "assembler/from_ptx/emit.h"

static bool is_signed(const Translator *t)
{
    return ptx_is_signed(type_at(t, 0));
}

static bool is_pair(const Translator *t)
{
    return type_at(t, 0) == PTX_U16X2 || type_at(t, 0) == PTX_S16X2;
}

static Value twice_as_wide(Translator *t, Value x)
{
    return resize(t, x, (IrType)(x->type + 1), is_signed(t));
}

static Value saturated(Translator *t, IrOp op, Value x, Value y)
{
    Value exact = op2(t, op, twice_as_wide(t, x), twice_as_wide(t, y));
    return as(t, IR_I32, clamp_to_bits(t, exact, 32, true));
}

/* Applies to each half of a packed pair, or to the whole of anything else. */
static Value lanewise(Translator *t, IrOp op, Value x, Value y)
{
    if (!is_pair(t))
        return op2(t, op, x, y);
    Value halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] = op2(t, op, piece(t, x, IR_I16, i), piece(t, y, IR_I16, i));
    return join(t, halves, 2);
}

static Value sum(Translator *t, IrOp op, Value x, Value y)
{
    return has(t, PTX_SAT) ? saturated(t, op, x, y) : lanewise(t, op, x, y);
}

void expand_int_add(Translator *t)
{
    put(t, sum(t, IR_ADD, get(t, 1), get(t, 2)));
}

void expand_int_sub(Translator *t)
{
    put(t, sum(t, IR_SUB, get(t, 1), get(t, 2)));
}

static Value product(Translator *t)
{
    Value x = get(t, 1), y = get(t, 2);
    if (has(t, PTX_WIDE))
        return mul(t, twice_as_wide(t, x), twice_as_wide(t, y));
    return has(t, PTX_HI) ? op2(t, is_signed(t) ? IR_SMULHI : IR_UMULHI, x, y) : mul(t, x, y);
}

void expand_int_mul(Translator *t)
{
    put(t, product(t));
}

void expand_int_mad(Translator *t)
{
    put(t, sum(t, IR_ADD, product(t), get(t, 3)));
}

static Value product24(Translator *t)
{
    Value x = field(t, get(t, 1), 0, 24, is_signed(t)),
          y = field(t, get(t, 2), 0, 24, is_signed(t));
    if (has(t, PTX_LO))
        return mul(t, x, y);
    return as(t, IR_I32, lshr_k(t, mul(t, twice_as_wide(t, x), twice_as_wide(t, y)), 16));
}

void expand_mul24(Translator *t)
{
    put(t, product24(t));
}

void expand_mad24(Translator *t)
{
    put(t, sum(t, IR_ADD, product24(t), get(t, 3)));
}

void expand_int_div(Translator *t)
{
    static const IrOp ops[2][2] = {{IR_UDIV, IR_SDIV}, {IR_UREM, IR_SREM}};
    put(t, op2(t, ops[named(t, "rem")][is_signed(t)], get(t, 1), get(t, 2)));
}

void expand_int_abs(Translator *t)
{
    Value x = get(t, 1);
    put(t, op2(t, IR_SMAX, x, k_sub(t, 0, x)));
}

void expand_int_neg(Translator *t)
{
    put(t, k_sub(t, 0, get(t, 1)));
}

static IrOp extreme(const Translator *t, bool is_max)
{
    static const IrOp ops[2][2] = {{IR_UMIN, IR_SMIN}, {IR_UMAX, IR_SMAX}};
    return ops[is_max][is_signed(t)];
}

void expand_int_extreme(Translator *t)
{
    Value result = lanewise(t, extreme(t, named(t, "max")), get(t, 1), get(t, 2));
    put(t, has(t, PTX_RELU) ? lanewise(t, IR_SMAX, result, k32(t, 0)) : result);
}

void expand_sad(Translator *t)
{
    Value x = get(t, 1), y = get(t, 2);
    Value distance = sub(t, op2(t, extreme(t, true), x, y), op2(t, extreme(t, false), x, y));
    put(t, add(t, distance, get(t, 3)));
}

void expand_dp4a(Translator *t)
{
    Value a = get(t, 1), b = get(t, 2), product;
    if (is_signed(t) == ptx_is_signed(type_at(t, 1)))
        product = op2(t, is_signed(t) ? IR_SDOT : IR_UDOT, a, b);
    else
        product = is_signed(t) ? op2(t, IR_SUDOT, a, b) : op2(t, IR_SUDOT, b, a);
    put(t, add(t, get(t, 3), product));
}

void expand_dp2a(Translator *t)
{
    Value a = get(t, 1), b = get(t, 2), total = get(t, 3);
    for (unsigned i = 0, first = has(t, PTX_HI) ? 2 : 0; i < 2; i++) {
        Value x = field(t, a, i * 16, 16, is_signed(t));
        Value y = field(t, b, (first + i) * 8, 8, ptx_is_signed(type_at(t, 1)));
        total = add(t, total, mul(t, x, y));
    }
    put(t, total);
}

/* x + y + carry. As in the hardware, x - y is x + ~y + 1, so a clear flag means a borrow. */
static void add_with_carry(Translator *t, Value x, Value y, Value carry)
{
    Value partial = add(t, x, y), total = add(t, partial, as(t, x->type, carry));
    if (has(t, PTX_CC))
        cell_write(t, &t->carry, bor(t, ult(t, partial, x), ult(t, total, partial)));
    put(t, total);
}

void expand_add_cc(Translator *t)
{
    bool subtracts = named(t, "sub");
    add_with_carry(t, get(t, 1), subtracts ? bnot(t, get(t, 2)) : get(t, 2),
                   ir_const(&t->builder, IR_I1, subtracts));
}

void expand_addc(Translator *t)
{
    add_with_carry(t, get(t, 1), named(t, "subc") ? bnot(t, get(t, 2)) : get(t, 2),
                   cell_read(t, &t->carry, IR_I1));
}

void expand_mad_cc(Translator *t)
{
    add_with_carry(t, product(t), get(t, 3), ir_const(&t->builder, IR_I1, 0));
}

void expand_madc(Translator *t)
{
    add_with_carry(t, product(t), get(t, 3), cell_read(t, &t->carry, IR_I1));
}
