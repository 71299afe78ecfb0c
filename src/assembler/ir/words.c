#include "assembler/ir/words.h"

#include <string.h>

#define AS_TEXT(id, text, ...) text,
#define AS_SPECIAL_TEXT(id, text) text,

const IrWords ir_type_words = IR_WORDS("a type", NULL, "i1", "i8", "i16", "i32", "i64");
const IrWords ir_space_words =
    IR_WORDS("a space", "generic", "global", "const", "shared", "local", "param", "votes", "memo");
const IrWords ir_order_words = IR_WORDS("an order", "plain", "volatile", "relaxed", "acquire",
                                        "release", "acq_rel", "seq_cst");
const IrWords ir_scope_words = IR_WORDS("a scope", "block", "device", "system");
const IrWords ir_atomic_words = IR_WORDS(
    "an atomic operation", "add", "and", "or", "xor", "umin", "umax", "smin", "smax", "inc", "dec",
    "exch", "cas", "fadd", "fadd_ftz", "hadd", "bfadd", "hmin", "hmax", "bfmin", "bfmax");
const IrWords ir_count_words = IR_WORDS("a vector's size", [2] = "v2", [4] = "v4", [8] = "v8");
const IrWords ir_service_words = IR_WORDS("a service", CUBIN_SERVICES(AS_TEXT));

static const IrWords immediates[] = {
    [IMM_SPECIAL] = IR_WORDS("a special register", IR_SPECIALS(AS_SPECIAL_TEXT)),
    [IMM_SPACE] = IR_WORDS("a space with a window", [IR_SPACE_SHARED] = "shared",
                           [IR_SPACE_LOCAL] = "local", [IR_SPACE_PARAM] = "param"),
    [IMM_ROUNDING] = IR_WORDS("a rounding", "nearest", "zero", "down", "up"),
    /* LLVM's names, for the same bits. */
    [IMM_RELATION] = IR_WORDS("a relation", "false", "oeq", "ogt", "oge", "olt", "ole", "one",
                              "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"),
    [IMM_OPERATION] = IR_WORDS(
        "a reduction", [IR_ADD] = "add", [IR_AND] = "and", [IR_OR] = "or", [IR_XOR] = "xor",
        [IR_UMIN] = "umin", [IR_UMAX] = "umax", [IR_SMIN] = "smin", [IR_SMAX] = "smax"),
    [IMM_BARRIER] = IR_WORDS("a kind of barrier", "aligned", [IR_MAY_DIVERGE] = "divergent"),
};

const IrWords *ir_immediate_words(IrImmediate immediate)
{
    return immediates[immediate].items ? &immediates[immediate] : NULL;
}

const char *ir_word(const IrWords *words, uint64_t value)
{
    return value < words->count ? words->items[value] : NULL;
}

bool ir_find_word(const IrWords *words, const char *word, uint32_t *value)
{
    for (uint32_t i = 0; i < words->count; i++) {
        if (words->items[i] && strcmp(words->items[i], word) == 0) {
            *value = i;
            return true;
        }
    }
    return false;
}
