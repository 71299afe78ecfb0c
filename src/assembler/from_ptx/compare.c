/* Comparison and selection. */
#include "assembler/from_ptx/formats.h"

static PtxWord named_relation(const Translator *t)
{
    return word_among(t, PTX_EQ, PTX_NAN);
}

Value compare_integers(Translator *t, Value x, Value y, bool is_signed)
{
    IrOp less = is_signed ? IR_SLT : IR_ULT, at_most = is_signed ? IR_SLE : IR_ULE;
    switch (named_relation(t)) {
    case PTX_EQ: return eq(t, x, y);
    case PTX_NE: return ne(t, x, y);
    case PTX_LT:
    case PTX_LO: return op2(t, less, x, y);
    case PTX_LE:
    case PTX_LS: return op2(t, at_most, x, y);
    case PTX_GT:
    case PTX_HI: return op2(t, less, y, x);
    default: return op2(t, at_most, y, x);
    }
}

static unsigned float_relations(PtxWord relation)
{
    static const unsigned ordered[] = {IR_EQUAL,   IR_LESS | IR_GREATER,
                                       IR_LESS,    IR_LESS | IR_EQUAL,
                                       IR_GREATER, IR_GREATER | IR_EQUAL};
    if (relation >= PTX_NUM)
        return relation == PTX_NAN ? IR_UNORDERED : IR_LESS | IR_EQUAL | IR_GREATER;
    assert(relation >= PTX_EQ);
    return relation >= PTX_EQU ? ordered[relation - PTX_EQU] | IR_UNORDERED
                               : ordered[relation - PTX_EQ];
}

/* Compares element `index` of operands 1 and 2. */
static Value compare(Translator *t, PtxWord type, unsigned index)
{
    if (!ptx_is_float(type))
        return compare_integers(t, get(t, 1), get(t, 2), ptx_is_signed(type));
    Value sides[2];
    for (unsigned i = 0; i < 2; i++) {
        Value element = element_of(t, get(t, 1 + i), type, index);
        sides[i] = widen(t, flush_if_asked(t, element, scalar_of(type)), scalar_of(type));
    }
    return f_cmp(t, float_relations(named_relation(t)), sides[0], sides[1]);
}

static Value combine(Translator *t, Value outcome)
{
    PtxWord word = word_among(t, PTX_AND, PTX_XOR);
    if (is_given(t, 3) != (word != PTX_NONE))
        refuse(t, "a last predicate goes with .and, .or or .xor");
    if (!word)
        return outcome;
    return op2(t, word == PTX_AND ? IR_AND : word == PTX_OR ? IR_OR : IR_XOR, outcome, get(t, 3));
}

void expand_setp(Translator *t)
{
    PtxWord type = type_at(t, 0);
    Value outcome = compare(t, type, 0);
    put(t, combine(t, outcome));
    if (operand(t, 0)->kind == PTX_PAIR)
        put_second(t, combine(t, is_float_pair(type) ? compare(t, type, 1) : bnot(t, outcome)));
}

static uint64_t truth_in(PtxWord type)
{
    switch (scalar_of(type)) {
    case PTX_F32: return 0x3f800000;
    case PTX_F16: return 0x3c00;
    case PTX_BF16: return 0x3f80;
    default: return UINT64_MAX;
    }
}

void expand_set(Translator *t)
{
    PtxWord to = type_at(t, 0), from = type_at(t, 1);
    unsigned count = is_float_pair(from) ? 2 : 1;
    Value results[2], zero = ir_const(&t->builder, ir_type_of_bits(ptx_bits(to) / count), 0);
    for (unsigned i = 0; i < count; i++)
        results[i] = choose_k(t, combine(t, compare(t, from, i)), truth_in(to), zero);
    put(t, join(t, results, count));
}

void expand_selp(Translator *t)
{
    put(t, choose(t, get(t, 3), get(t, 1), get(t, 2)));
}

void expand_slct(Translator *t)
{
    Value c = get(t, 3);
    Value first = type_at(t, 1) == PTX_F32
                      ? f_cmp_k(t, IR_GREATER | IR_EQUAL, flush_if_asked(t, c, PTX_F32), 0)
                      : op2(t, IR_SLE, k32(t, 0), c);
    put(t, choose(t, first, get(t, 1), get(t, 2)));
}
