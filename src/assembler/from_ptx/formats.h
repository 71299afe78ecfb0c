/* The float formats, and the modifiers that all float instructions share. The IR computes in f32
 * and f64 only; f16 and bf16 are widened to f32 and rounded back. */
#pragma once

#include "assembler/from_ptx/emit.h"

static inline bool is_float_pair(PtxWord type)
{
    return type == PTX_F16X2 || type == PTX_BF16X2;
}

/* The type of one half of a pair; any other type is its own. */
static inline PtxWord scalar_of(PtxWord type)
{
    return type == PTX_F16X2 ? PTX_F16 : type == PTX_BF16X2 ? PTX_BF16 : type;
}

/* Element `index` of a pair, or the whole of any other type. */
static inline Value element_of(Translator *t, Value x, PtxWord type, unsigned index)
{
    return piece(t, x, ir_type_of(scalar_of(type)), index);
}

/* The instruction's .rn to .rp, or .rni to .rpi. */
IrRounding named_rounding(const Translator *t);
/* The same, as the routines' flags. */
uint64_t rounding_flags(const Translator *t);

uint64_t infinity_bits(PtxWord type);
/* Subnormals become zeros of their sign. */
Value flush(Translator *t, Value x, PtxWord type);
Value flush_if_asked(Translator *t, Value x, PtxWord type);
/* An f32 result is flushed if it is below the least normal number once rounded to all 24 bits, as
 * `doubled`, the result of doubled operands, is. */
Value flush_result(Translator *t, Value x, Value doubled);
/* To [+0, 1]; a NaN becomes 0. */
Value saturate(Translator *t, Value x);

/* Exactly, to f32; f32 and f64 stay as they are. */
Value widen(Translator *t, Value x, PtxWord type);
/* From f32 or f64 to any format that is no wider. */
Value narrow(Translator *t, Value x, PtxWord type, IrRounding rounding);
/* From f64 to f32, with the last bit set if anything was lost, so that a second rounding to a
 * narrower format gives what a single one would (Boldo and Melquiond, rounding to odd). */
Value narrow_to_odd(Translator *t, Value x);

/* Applies .sat and .relu to an f32 or f64, and rounds it to `type`. */
Value finish_float(Translator *t, Value x, PtxWord type, IrRounding rounding);

/* Computes one element from widened operands. */
typedef Value FloatFunction(Translator *t, const Value *args);
/* One element of the result of such an instruction as map_floats expands. */
Value map_element(Translator *t, FloatFunction *function, unsigned index);
/* Expands an instruction whose operands and result all have its one type. */
void map_floats(Translator *t, FloatFunction *function);
