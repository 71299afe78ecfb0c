#include "assembler/from_ptx/formats.h"

#include <float.h>

#include "kernel_rt/routines/routines.h"

enum { HALF_NAN = 0x7fff };

IrRounding named_rounding(const Translator *t)
{
    switch (word_among(t, PTX_RN, PTX_RPI)) {
    case PTX_RZ:
    case PTX_RZI: return IR_TO_ZERO;
    case PTX_RM:
    case PTX_RMI: return IR_DOWNWARD;
    case PTX_RP:
    case PTX_RPI: return IR_UPWARD;
    default: return IR_TO_NEAREST;
    }
}

uint64_t rounding_flags(const Translator *t)
{
    static const uint64_t flags[] = {[IR_TO_ZERO] = ROUNDED_TO_ZERO,
                                     [IR_DOWNWARD] = ROUNDED_DOWNWARD,
                                     [IR_UPWARD] = ROUNDED_UPWARD};
    return flags[named_rounding(t)];
}

uint64_t infinity_bits(PtxWord type)
{
    switch (type) {
    case PTX_F16: return 0x7c00;
    case PTX_BF16: return 0x7f80;
    case PTX_F64: return 0x7ff0000000000000;
    default: return 0x7f800000;
    }
}

/* Under fast math every operand is flushed, and most are results that were flushed just before. */
static bool is_known_normal(const Translator *t, Value x)
{
    return x->id < t->is_normal.count && t->is_normal.items[x->id];
}

static Value known_normal(Translator *t, Value x)
{
    while (t->is_normal.count <= x->id)
        VEC_PUSH(t->arena, &t->is_normal, false);
    t->is_normal.items[x->id] = true;
    return x;
}

Value flush(Translator *t, Value x, PtxWord type)
{
    uint64_t exponent = infinity_bits(type);
    if (x->op == IR_CONST)
        return x->imm & exponent ? x : k_like(t, x, x->imm & sign_mask(x));
    if (type != PTX_F32)
        return choose(t, eq_k(t, band_k(t, x, exponent), 0), sign_of(t, x), x);
    if (is_known_normal(t, x))
        return x;
    return known_normal(t, choose(t, f_cmp_k(t, IR_LESS, f_abs(t, x), FLT_MIN), sign_of(t, x), x));
}

Value flush_if_asked(Translator *t, Value x, PtxWord type)
{
    /* The exact rcp.f64 takes .ftz too, but hardware ignores it. */
    return has(t, PTX_FTZ) && (type != PTX_F64 || has(t, PTX_APPROX)) ? flush(t, x, type) : x;
}

Value flush_result(Translator *t, Value x, Value doubled)
{
    Value underflows = convert(t, IR_UNDERFLOWS, IR_I1, doubled);
    return known_normal(t, choose(t, underflows, sign_of(t, x), x));
}

Value saturate(Translator *t, Value x)
{
    Value positive = choose(t, f_cmp_k(t, IR_GREATER, x, 0), x, kf_like(t, x, 0));
    return choose(t, f_cmp_k(t, IR_LESS, positive, 1), positive, kf_like(t, x, 1));
}

Value widen(Translator *t, Value x, PtxWord type)
{
    if (type == PTX_BF16)
        return shl_k(t, as(t, IR_I32, x), 16);
    return type == PTX_F16 ? convert(t, IR_FCVT, IR_I32, x) : x;
}

/* Given the nearest value, and that value widened again, steps to the neighbour if it must. */
static Value redirect(Translator *t, Value nearest, Value back, Value exact, IrRounding rounding)
{
    Value size = f_abs(t, back), exact_size = f_abs(t, exact);
    Value inward = sub(t, nearest, as(t, nearest->type, f_cmp(t, IR_GREATER, size, exact_size)));
    if (rounding == IR_TO_ZERO)
        return inward;
    Value outward = add(t, nearest, as(t, nearest->type, f_cmp(t, IR_LESS, size, exact_size)));
    return choose(t, f_cmp_k(t, rounding == IR_UPWARD ? IR_GREATER : IR_LESS, exact, 0), outward,
                  inward);
}

static Value double_to_single(Translator *t, Value x, IrRounding rounding)
{
    Value nearest = convert(t, IR_FCVT, IR_I32, x);
    if (rounding == IR_TO_NEAREST)
        return nearest;
    return redirect(t, nearest, convert(t, IR_FCVT, IR_I64, nearest), x, rounding);
}

Value narrow_to_odd(Translator *t, Value x)
{
    Value cut = double_to_single(t, x, IR_TO_ZERO);
    Value lost = f_cmp(t, IR_LESS | IR_GREATER, convert(t, IR_FCVT, IR_I64, cut), x);
    return bor(t, cut, as(t, IR_I32, lost));
}

/* All in 32 bits, so that a pair of results is never narrowed and widened again. */
static Value nearest_bfloat(Translator *t, Value x)
{
    x = choose_k(t, is_nan(t, x), HALF_NAN << 16, x);
    return piece(t, add(t, add_k(t, x, 0x7fff), field(t, x, 16, 1, false)), IR_I16, 1);
}

static Value single_to_half(Translator *t, Value x, PtxWord type, IrRounding rounding)
{
    Value result = type == PTX_F16 ? convert(t, IR_FCVT, IR_I16, x) : nearest_bfloat(t, x);
    if (type != PTX_F16 && rounding == IR_TO_NEAREST)
        return result;
    if (rounding != IR_TO_NEAREST)
        result = redirect(t, result, widen(t, result, type), x, rounding);
    return choose_k(t, is_nan(t, x), HALF_NAN, result);
}

Value narrow(Translator *t, Value x, PtxWord type, IrRounding rounding)
{
    if (ptx_bits(type) == width(x))
        return x;
    if (type == PTX_F32)
        return double_to_single(t, x, rounding);
    return single_to_half(t, x->type == IR_I64 ? narrow_to_odd(t, x) : x, type, rounding);
}

Value finish_float(Translator *t, Value x, PtxWord type, IrRounding rounding)
{
    if (has(t, PTX_SAT))
        x = saturate(t, x);
    if (has(t, PTX_RELU))
        x = choose_k(t, f_cmp_k(t, IR_LESS | IR_EQUAL, x, 0), 0, x);
    return narrow(t, x, type, rounding);
}

Value map_element(Translator *t, FloatFunction *function, unsigned index)
{
    PtxWord type = type_at(t, 0), scalar = scalar_of(type);
    Value args[3] = {0};
    for (unsigned j = 1; j < t->inst->opcode->role_count; j++) {
        Value element = element_of(t, get(t, j), type, index);
        args[j - 1] = widen(t, flush_if_asked(t, element, scalar), scalar);
    }
    return flush_if_asked(t, finish_float(t, function(t, args), scalar, IR_TO_NEAREST), scalar);
}

void map_floats(Translator *t, FloatFunction *function)
{
    unsigned count = is_float_pair(type_at(t, 0)) ? 2 : 1;
    Value results[2];
    for (unsigned i = 0; i < count; i++)
        results[i] = map_element(t, function, i);
    put(t, join(t, results, count));
}
