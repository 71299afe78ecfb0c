/* Logic, shifts and bit fields. The IR's shifts clamp their count, as PTX's do. */
#include "assembler/from_ptx/emit.h"

void expand_logic(Translator *t)
{
    IrOp op = named(t, "and") ? IR_AND : named(t, "or") ? IR_OR : IR_XOR;
    put(t, op2(t, op, get(t, 1), get(t, 2)));
}

void expand_not(Translator *t)
{
    put(t, bnot(t, get(t, 1)));
}

void expand_cnot(Translator *t)
{
    Value x = get(t, 1);
    put(t, as(t, x->type, eq_k(t, x, 0)));
}

/* Shannon's expansion of a truth table of `count` inputs, the first being the most significant. */
static Value from_truth_table(Translator *t, uint64_t table, const Value *inputs, unsigned count)
{
    uint64_t all = low_bits(1U << count);
    if (table == 0 || table == all)
        return k32(t, table ? UINT32_MAX : 0);
    unsigned half = (1U << count) / 2;
    uint64_t if_clear = table & low_bits(half), changes = (table >> half) ^ if_clear;
    Value base = from_truth_table(t, if_clear, inputs + 1, count - 1);
    if (!changes)
        return base;
    return bxor(t, base, band(t, inputs[0], from_truth_table(t, changes, inputs + 1, count - 1)));
}

void expand_lop3(Translator *t)
{
    Value inputs[] = {get(t, 1), get(t, 2), get(t, 3)};
    Value result = from_truth_table(t, operand(t, 4)->value & 0xff, inputs, 3);
    put(t, result);
    if (is_given(t, 5))
        put_second(t, op2(t, has(t, PTX_AND) ? IR_AND : IR_OR, ne_k(t, result, 0), get(t, 5)));
}

/* A 32-bit count, as wide as x and with the same effect. */
static Value count_for(Translator *t, Value x, Value count)
{
    if (count->op == IR_CONST)
        return k_like(t, x, min_u64(count->imm, width(x)));
    return as(t, x->type, x->type < IR_I32 ? op2_k(t, IR_UMIN, count, width(x)) : count);
}

void expand_shl(Translator *t)
{
    Value x = get(t, 1);
    put(t, shl(t, x, count_for(t, x, get(t, 2))));
}

void expand_shr(Translator *t)
{
    Value x = get(t, 1);
    put(t, op2(t, ptx_is_signed(type_at(t, 0)) ? IR_ASHR : IR_LSHR, x, count_for(t, x, get(t, 2))));
}

static Value get_count(Translator *t, unsigned index)
{
    Value count = get(t, index);
    return has(t, PTX_CLAMP) ? op2_k(t, IR_UMIN, count, 32) : band_k(t, count, 31);
}

void expand_shf(Translator *t)
{
    Value count = get_count(t, 3), rest = k_sub(t, 32, count);
    bool left = has(t, PTX_L);
    put(t, bor(t, shl(t, get(t, 2), left ? count : rest), lshr(t, get(t, 1), left ? rest : count)));
}

void expand_popc(Translator *t)
{
    put(t, as(t, IR_I32, op1(t, IR_POPC, get(t, 1))));
}

void expand_clz(Translator *t)
{
    put(t, as(t, IR_I32, op1(t, IR_CLZ, get(t, 1))));
}

void expand_brev(Translator *t)
{
    put(t, op1(t, IR_BREV, get(t, 1)));
}

void expand_bfind(Translator *t)
{
    Value x = get(t, 1);
    if (ptx_is_signed(type_at(t, 0)))
        x = bxor(t, x, ashr_k(t, x, width(x) - 1));
    Value zeros = as(t, IR_I32, op1(t, IR_CLZ, x));
    put(t, has(t, PTX_SHIFTAMT) ? choose_k(t, eq_k(t, x, 0), UINT32_MAX, zeros)
                                : k_sub(t, width(x) - 1, zeros));
}

void expand_fns(Translator *t)
{
    put(t,
        ask(t, CUBIN_SERVICE_FIND_BIT, 0, IR_I32, 3, (Value[]){get(t, 1), get(t, 2), get(t, 3)}));
}

static Value ones(Translator *t, Value count)
{
    return sub_k(t, shl(t, k_like(t, count, 1), count), 1);
}

/* A field's position or length, as wide as x. Only the 32-bit forms ignore its upper bits. */
static Value get_extent(Translator *t, unsigned index, Value x)
{
    return x->type == IR_I64 ? as(t, IR_I64, get(t, index)) : band_k(t, get(t, index), 0xff);
}

void expand_bfe(Translator *t)
{
    Value x = get(t, 1), position = get_extent(t, 2, x), length = get_extent(t, 3, x);
    if (!ptx_is_signed(type_at(t, 0))) {
        put(t, band(t, lshr(t, x, position), ones(t, length)));
        return;
    }
    Value above = k_sub(t, width(x), op2_k(t, IR_UMIN, add(t, position, length), width(x)));
    put(t, choose_k(t, eq_k(t, length, 0), 0, ashr(t, shl(t, x, above), add(t, above, position))));
}

void expand_bfi(Translator *t)
{
    Value inserted = get(t, 1), base = get(t, 2), position = get_extent(t, 3, base);
    Value mask = shl(t, ones(t, get_extent(t, 4, base)), position);
    put(t, bor(t, band(t, base, bnot(t, mask)), band(t, shl(t, inserted, position), mask)));
}

void expand_szext(Translator *t)
{
    Value above = k_sub(t, 32, get_count(t, 2));
    IrOp back = ptx_is_signed(type_at(t, 0)) ? IR_ASHR : IR_LSHR;
    put(t, op2(t, back, shl(t, get(t, 1), above), above));
}

void expand_bmsk(Translator *t)
{
    put(t, shl(t, ones(t, get_count(t, 2)), get_count(t, 1)));
}

/* Each special mode is four ordinary selectors, among which two bits choose. */
static Value get_byte_selectors(Translator *t)
{
    static const uint64_t tables[] = {
        0x6543543243213210, 0x0123701267015670, 0x3333222211110000, /* f4e, b4e, rc8 */
        0x3333322232113210, 0x3210221011100000, 0x3232101032321010, /* ecl, ecr, rc16 */
    };
    PtxWord mode = word_among(t, PTX_F4E, PTX_RC16);
    if (!mode)
        return get(t, 3);
    Value shift = as(t, IR_I64, shl_k(t, band_k(t, get(t, 3), 3), 4));
    return as(t, IR_I32, lshr(t, k64(t, tables[mode - PTX_F4E]), shift));
}

/* Compilers use prmt for every byte access, so a known selector gets the plainest code. */
static Value pick_known_byte(Translator *t, Value a, Value b, unsigned selector)
{
    Value word = selector & 4 ? b : a;
    unsigned position = 8 * (selector & 3);
    if (ir_is_const(word, 0))
        return word;
    return selector & 8 ? band_k(t, field(t, word, position + 7, 1, true), 0xff)
                        : field(t, word, position, 8, false);
}

static Value pick_byte(Translator *t, Value a, Value b, Value selector)
{
    Value word = choose(t, eq_k(t, band_k(t, selector, 4), 0), a, b);
    Value byte = lshr(t, word, shl_k(t, band_k(t, selector, 3), 3));
    Value keeps_value = eq_k(t, band_k(t, selector, 8), 0);
    return band_k(t, choose(t, keeps_value, byte, field(t, byte, 7, 1, true)), 0xff);
}

void expand_prmt(Translator *t)
{
    Value a = get(t, 1), b = get(t, 2), selectors = get_byte_selectors(t), result = NULL;
    for (unsigned i = 0; i < 4; i++) {
        Value byte = selectors->op == IR_CONST
                         ? pick_known_byte(t, a, b, selectors->imm >> (4 * i) & 15)
                         : pick_byte(t, a, b, lshr_k(t, selectors, 4ULL * i));
        result = i ? bor(t, result, shl_k(t, byte, 8ULL * i)) : byte;
    }
    put(t, result);
}
