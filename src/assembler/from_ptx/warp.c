/* Exchanges among the lanes of a warp. */
#include "assembler/from_ptx/emit.h"

static Value active_lanes(Translator *t)
{
    return ir_leaf(&t->builder, IR_ACTIVE, IR_I32, 0);
}

/* The forms from before sm_70 name no members, and act on whichever lanes are there. */
static Value get_members(Translator *t, unsigned index)
{
    return is_given(t, index) ? get(t, index) : active_lanes(t);
}

static Value collective(Translator *t, IrOp op, uint64_t imm, Value x, Value members)
{
    return ir_emit(&t->builder, op, IR_I32, imm, 2, (Value[]){x, members});
}

static Value ballot(Translator *t, Value predicate, Value members)
{
    return collective(t, IR_BALLOT, 0, predicate, members);
}

static Value lanes_present(Translator *t, Value members)
{
    return ballot(t, ir_const(&t->builder, IR_I1, 1), members);
}

void expand_activemask(Translator *t)
{
    put(t, active_lanes(t));
}

void expand_warp_barrier(Translator *t)
{
    sync_lanes(t, get(t, 0));
}

void expand_shfl(Translator *t)
{
    Value lane = lane_id(t), b = band_k(t, get(t, 2), 31), c = get(t, 3);
    Value segment = field(t, c, 8, 5, false), within = bxor_k(t, segment, 31);
    Value first = band(t, lane, segment), bound = bor(t, first, band(t, c, within));
    Value source;
    switch (word_among(t, PTX_UP, PTX_IDX)) {
    case PTX_UP: source = sub(t, lane, b); break;
    case PTX_DOWN: source = add(t, lane, b); break;
    case PTX_BFLY: source = bxor(t, lane, b); break;
    default: source = bor(t, first, band(t, b, within)); break;
    }
    Value in_range = has(t, PTX_UP) ? op2(t, IR_SLE, bound, source) : op2(t, IR_SLE, source, bound);
    /* The usual broadcast and butterfly cannot leave the warp: keep their source lane plain. */
    if (!ir_is_const(c, 31) || has(t, PTX_UP) || has(t, PTX_DOWN))
        source = choose(t, in_range, source, lane);
    put(t, shuffle(t, get(t, 1), source, get_members(t, 4)));
    put_second(t, in_range);
}

void expand_vote(Translator *t)
{
    Value predicate = get(t, 1), members = get_members(t, 2);
    Value votes = ballot(t, has(t, PTX_ALL) ? bnot(t, predicate) : predicate, members);
    if (has(t, PTX_BALLOT))
        put(t, votes);
    else if (has(t, PTX_UNI))
        put(t, bor(t, eq_k(t, votes, 0), eq(t, votes, lanes_present(t, members))));
    else
        put(t, op2_k(t, has(t, PTX_ALL) ? IR_EQ : IR_NE, votes, 0));
}

void expand_match(Translator *t)
{
    Value members = get(t, 2), peers = collective(t, IR_MATCH, 0, get(t, 1), members);
    if (has(t, PTX_ANY)) {
        put(t, peers);
        return;
    }
    Value all_agree = eq(t, peers, lanes_present(t, members));
    put(t, choose(t, all_agree, peers, k32(t, 0)));
    put_second(t, all_agree);
}

static IrOp reduction(const Translator *t)
{
    bool is_signed = ptx_is_signed(type_at(t, 0));
    switch (word_among(t, PTX_ADD, PTX_XOR)) {
    case PTX_MIN: return is_signed ? IR_SMIN : IR_UMIN;
    case PTX_MAX: return is_signed ? IR_SMAX : IR_UMAX;
    case PTX_AND: return IR_AND;
    case PTX_OR: return IR_OR;
    case PTX_XOR: return IR_XOR;
    default: return IR_ADD;
    }
}

void expand_redux(Translator *t)
{
    put(t, collective(t, IR_REDUCE, reduction(t), get(t, 1), get(t, 2)));
}

void expand_elect(Translator *t)
{
    Value leader = op1(t, IR_CLZ, op1(t, IR_BREV, lanes_present(t, get(t, 1))));
    put(t, leader);
    put_second(t, eq(t, leader, lane_id(t)));
}
