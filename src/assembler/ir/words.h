/* How the text spells the IR's enumerations. */
#pragma once

#include "assembler/ir/ir.h"

/* The spelling of each value from 0 on. A value whose entry is NULL has none. */
typedef struct IrWords {
    const char *what; /* for messages, as in "a type" */
    const char *const *items;
    uint32_t count;
} IrWords;

#define IR_WORDS(what, ...)                      \
    {(what), (const char *const[]){__VA_ARGS__}, \
     sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *)}

extern const IrWords ir_type_words, ir_space_words, ir_order_words, ir_scope_words, ir_atomic_words,
    ir_count_words, ir_service_words, ir_wait_words;

/* NULL for an immediate that is not spelled as a word. */
const IrWords *ir_immediate_words(IrImmediate immediate);

/* NULL if the value has no spelling. */
const char *ir_word(const IrWords *words, uint64_t value);
bool ir_find_word(const IrWords *words, const char *word, uint32_t *value);
