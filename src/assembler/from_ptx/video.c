/* The video instructions: arithmetic on chosen bytes and halves of words. Their types are those of
 * the result (which vset lacks), of a, and of b.
 *
 * Since sm_70 NVIDIA's assembler emulates the scalar ones, and departs from the manual in ways that
 * the comments here name. We give its results, which tests/isa records. */
#include "assembler/from_ptx/emit.h"

static bool is_comparison(const Translator *t)
{
    return type_at(t, 2) == PTX_NONE;
}

static bool result_is_signed(const Translator *t)
{
    return !is_comparison(t) && ptx_is_signed(type_at(t, 0));
}

/* Of operand 1 or 2. */
static bool source_is_signed(const Translator *t, unsigned index)
{
    return ptx_is_signed(type_at(t, index - is_comparison(t)));
}

static bool begins(const Translator *t, const char *name)
{
    return starts_with(t->inst->opcode->spelling, name);
}

/* On signed values that are wide enough for the exact result. */
static Value operate(Translator *t, Value x, Value y)
{
    if (is_comparison(t))
        return as(t, x->type, compare_integers(t, x, y, true));
    if (begins(t, "vadd"))
        return add(t, x, y);
    if (begins(t, "vsub"))
        return sub(t, x, y);
    if (begins(t, "vabsdiff"))
        return op2(t, IR_SMAX, sub(t, x, y), sub(t, y, x));
    if (begins(t, "vavrg")) { /* halves round away from zero */
        Value sum = add(t, x, y);
        return ashr_k(t, add(t, add_k(t, sum, 1), ashr_k(t, sum, 31)), 1);
    }
    return op2(t, begins(t, "vmin") ? IR_SMIN : IR_SMAX, x, y);
}

typedef struct Part {
    unsigned position, bits;
} Part;

static Part selected_part(Translator *t, unsigned index)
{
    const PtxOperand *reg = operand(t, index);
    unsigned bits = !reg->selector ? 32 : reg->selector == 'h' ? 16 : 8;
    if (reg->selector && (reg->count != 1 || reg->part * bits >= 32)) {
        refuse(t, "a selector must be one of .b0 to .b3, .h0 and .h1");
        return (Part){0, 32};
    }
    return (Part){reg->part * bits, bits};
}

static Value get_part(Translator *t, unsigned index)
{
    Part part = selected_part(t, index);
    bool is_signed = source_is_signed(t, index);
    if (operand(t, index)->is_negated && t->inst->opcode->op != PTX_OP_vmad)
        refuse(t, "only vmad can negate an operand");
    return resize(t, field(t, get(t, index), part.position, part.bits, is_signed), IR_I64,
                  is_signed);
}

static Value low_word_signed(Translator *t, Value x)
{
    return resize(t, as(t, IR_I32, x), IR_I64, true);
}

static Value saturate_scalar(Translator *t, Value x, unsigned bits)
{
    bool is_signed = result_is_signed(t);
    /* A shift has 34 bits, and is clamped to a word even if only a part is written. */
    if (begins(t, "vsh"))
        return low_word_signed(t, clamp_to_bits(t, field(t, x, 0, 34, true), 32, is_signed));
    /* In a part, a negative value becomes the greatest. An unsigned word has no upper limit. */
    if (bits < 32)
        return op2_k(t, IR_UMIN, x, low_bits(bits - is_signed));
    return is_signed ? clamp_to_bits(t, x, 32, true) : op2_k(t, IR_SMAX, x, 0);
}

static Value combine_with_c(Translator *t, Value x, PtxWord operation)
{
    bool is_signed = ptx_is_signed(type_at(t, 0)); /* for vset, that of a */
    /* A sum or a difference has wrapped by now. */
    if (begins(t, "vadd") || begins(t, "vsub"))
        x = low_word_signed(t, x);
    IrOp least = is_signed ? IR_SMIN : IR_UMIN, greatest = is_signed ? IR_SMAX : IR_UMAX;
    IrOp op = operation == PTX_ADD ? IR_ADD : operation == PTX_MIN ? least : greatest;
    return op2(t, op, x, resize(t, get(t, 3), IR_I64, is_signed));
}

/* Saturates; then combines with c, or is merged into it. */
static void finish_scalar(Translator *t, Value x)
{
    Part part = selected_part(t, 0);
    PtxWord second = word_among(t, PTX_ADD, PTX_MAX);
    if ((second != PTX_NONE) + (part.bits < 32) != is_given(t, 3)) {
        refuse(t, "c goes with either a second operation or a selector on the result");
        return;
    }
    if (has(t, PTX_SAT))
        x = saturate_scalar(t, x, part.bits);
    x = as(t, IR_I32, second ? combine_with_c(t, x, second) : x);
    if (part.bits < 32) {
        uint64_t mask = low_bits(part.bits) << part.position;
        /* .h1 gets the result's upper half, not its lower. */
        x = part.bits == 16 ? x : shl_k(t, x, part.position);
        x = bor(t, band_k(t, x, mask), band_k(t, get(t, 3), ~mask));
    }
    put(t, x);
}

void expand_video(Translator *t)
{
    finish_scalar(t, operate(t, get_part(t, 1), get_part(t, 2)));
}

void expand_video_shift(Translator *t)
{
    Value x = get_part(t, 1), count = get_part(t, 2);
    count = has(t, PTX_CLAMP) ? op2_k(t, IR_UMIN, count, 32) : band_k(t, count, 31);
    finish_scalar(t, named(t, "vshr") ? ashr(t, x, count) : shl(t, x, count));
}

void expand_vmad(Translator *t)
{
    bool negates_product = operand(t, 1)->is_negated != operand(t, 2)->is_negated;
    bool negates_c = operand(t, 3)->is_negated;
    bool is_signed =
        source_is_signed(t, 1) || source_is_signed(t, 2) || negates_product || negates_c;
    if (has(t, PTX_PO) + negates_product + negates_c > 1 || operand(t, 3)->selector)
        refuse(t, "at most one of .po, a negated product and a negated c; and c has no selector");
    /* Whole words are taken as signed, whatever their types. */
    Value product = mul(t, low_word_signed(t, get_part(t, 1)), low_word_signed(t, get_part(t, 2)));
    Value c = low_word_signed(t, get(t, 3));
    Value sum = add(t, negates_product ? k_sub(t, 0, product) : product,
                    negates_c ? k_sub(t, 0, c) : add_k(t, c, has(t, PTX_PO)));
    unsigned shift = has(t, PTX_SHR7) ? 7 : has(t, PTX_SHR15) ? 15 : 0;
    sum = op2_k(t, is_signed ? IR_ASHR : IR_LSHR, sum, shift);
    if (has(t, PTX_SAT))
        sum = clamp_to_bits(t, sum, 32, is_signed);
    put(t, as(t, IR_I32, sum));
}

/* Digit `lane` of a selector numbers one of the parts of a and then b. */
static Value get_lane(Translator *t, unsigned index, unsigned lanes, unsigned lane)
{
    const PtxOperand *reg = operand(t, index);
    unsigned bits = 32 / lanes;
    unsigned part = reg->selector ? reg->part >> (4 * lane) & 15 : (index - 1) * lanes + lane;
    if (reg->is_negated || part >= 2 * lanes ||
        (reg->selector && (reg->count != lanes || (reg->selector == 'h') != (lanes == 2))))
        refuse(t, "operand %u needs a selector like %s", index + 1, lanes == 2 ? ".h10" : ".b3210");
    return field(t, get(t, part < lanes ? 1 : 2), part % lanes * bits, bits,
                 source_is_signed(t, index));
}

static bool lane_is_written(const Translator *t, unsigned lane)
{
    const PtxOperand *result = operand(t, 0);
    for (unsigned digit = 0; digit < result->count; digit++) {
        if ((result->part >> (4 * digit) & 15) == lane)
            return true;
    }
    return !result->selector;
}

void expand_video_simd(Translator *t)
{
    const PtxOpcode *opcode = t->inst->opcode;
    unsigned lanes = opcode->spelling[opcode->name_length - 1] == '2' ? 2 : 4, bits = 32 / lanes;
    Value result = get(t, 3);
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!lane_is_written(t, lane))
            continue;
        Value x = operate(t, get_lane(t, 1, lanes, lane), get_lane(t, 2, lanes, lane));
        if (has(t, PTX_SAT))
            x = clamp_to_bits(t, x, bits, result_is_signed(t));
        uint64_t position = (uint64_t)lane * bits, mask = low_bits(bits) << position;
        result = has(t, PTX_ADD)
                     ? add(t, result, x)
                     : bor(t, band_k(t, result, ~mask), band_k(t, shl_k(t, x, position), mask));
    }
    put(t, result);
}
