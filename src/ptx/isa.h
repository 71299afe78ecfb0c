/* The instruction table, and the decoding of a spelling such as "ld.global.v2.f32" against it. */
#pragma once

#include "base/util.h"

typedef enum PtxWord {
    PTX_NONE,
#define TYPE(id, text, bits, class) PTX_##id,
#define MODIFIER(id, text) PTX_##id,
#include "ptx/words.def"
    PTX_WORD_COUNT,
} PtxWord;

typedef enum PtxClass {
    PTX_NO_TYPE,
    PTX_CLASS_BITS,
    PTX_CLASS_UNSIGNED,
    PTX_CLASS_SIGNED,
    PTX_CLASS_FLOAT,
} PtxClass;

typedef struct PtxWordInfo {
    const char *text;
    unsigned bits;
    PtxClass class;
} PtxWordInfo;

extern const PtxWordInfo ptx_words[PTX_WORD_COUNT];

/* The text has no leading dot. PTX_NONE if it is no word. */
PtxWord ptx_find_word(const char *text, size_t length);

static inline unsigned ptx_bits(PtxWord type)
{
    return ptx_words[type].bits;
}

static inline bool ptx_is_signed(PtxWord type)
{
    return ptx_words[type].class == PTX_CLASS_SIGNED;
}

static inline bool ptx_is_float(PtxWord type)
{
    return ptx_words[type].class == PTX_CLASS_FLOAT;
}

typedef enum PtxOp {
#define INSTRUCTION(id, ...) PTX_OP_##id,
#include "ptx/instructions.def"
    PTX_OP_COUNT,
} PtxOp;

/* instructions.def explains the two notations. */
typedef struct PtxForm {
    unsigned min_sm;
    const char *modifiers, *operands;
} PtxForm;

typedef struct PtxInstruction {
    const char *family; /* set in a row of its own, which heads those that follow */
    PtxOp op;
    const char *names;
    const PtxForm *forms; /* ends with a zeroed one */
} PtxInstruction;

extern const PtxInstruction ptx_instructions[];
extern const size_t ptx_instruction_rows;

enum { PTX_MAX_WORDS = 14, PTX_MAX_TYPES = 4, PTX_MAX_OPERANDS = 10 };

/* What one operand must be. */
typedef struct PtxRole {
    char letter;
    PtxWord type; /* PTX_NONE unless it is a value */
    bool is_result, is_optional, allows_pair;
} PtxRole;

typedef struct PtxOpcode {
    const char *spelling;
    size_t name_length; /* of the part before the modifiers */
    PtxOp op;
    unsigned min_sm;
    bool is_for_gpus; /* it is not in the table: the rest is empty, and its operands are not read */
    unsigned word_count, role_count;
    unsigned vector;              /* 1, 2, 4 or 8 */
    unsigned columns;             /* the N of a shape such as m64nNk16 */
    PtxWord words[PTX_MAX_WORDS]; /* as written */
    PtxWord types[PTX_MAX_TYPES]; /* those words that are types */
    PtxRole roles[PTX_MAX_OPERANDS];
} PtxOpcode;

typedef enum PtxDecoding { PTX_DECODED, PTX_UNKNOWN_NAME, PTX_UNKNOWN_FORM } PtxDecoding;

/* Keeps the `spelling` pointer. */
PtxDecoding ptx_decode(const char *spelling, PtxOpcode *opcode);
/* Whether a spelling that ptx_decode refused may yet be right for a GPU of the target. */
bool ptx_may_run_on_gpu(const char *spelling, PtxDecoding outcome, unsigned target_sm);
/* Whether it exists only on targets with a suffix, such as sm_90a. */
bool ptx_needs_specific_target(const char *spelling);
bool ptx_has(const PtxOpcode *opcode, PtxWord word);
bool ptx_is_named(const PtxOpcode *opcode, const char *name);

/* A piece of the table's notation. */
typedef struct PtxPiece {
    const char *text;
    size_t length;
} PtxPiece;

PtxPiece ptx_piece(const char *text);
/* Takes the next piece off the front of `rest`, up to a separator. False when none is left. */
bool ptx_split(PtxPiece *rest, char separator, PtxPiece *piece);
/* Removes a slot's brackets, and says whether it had any. */
bool ptx_strip_optional(PtxPiece *slot);

typedef enum PtxSpecial {
#define SPECIAL(id, text, components) PTX_SPECIAL_##id,
#include "ptx/specials.def"
    PTX_SPECIAL_COUNT,
} PtxSpecial;

typedef struct PtxSpecialInfo {
    const char *text;
    int components; /* see specials.def */
} PtxSpecialInfo;

extern const PtxSpecialInfo ptx_specials[PTX_SPECIAL_COUNT];
