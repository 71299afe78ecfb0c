#include "ptx/isa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const PtxWordInfo ptx_words[PTX_WORD_COUNT] = {
    [PTX_NONE] = {"", 0, PTX_NO_TYPE},
#define TYPE(id, text, bits, class) [PTX_##id] = {text, bits, PTX_CLASS_##class},
#define MODIFIER(id, text) [PTX_##id] = {text, 0, PTX_NO_TYPE},
#include "ptx/words.def"
};

const PtxInstruction ptx_instructions[] = {
#define FAMILY(title) {.family = (title)},
#define FORM(min_sm, modifiers, operands) {min_sm, modifiers, operands}
#define INSTRUCTION(id, names, ...) {NULL, PTX_OP_##id, names, (const PtxForm[]){__VA_ARGS__, {0}}},
#define VARIANT INSTRUCTION
#include "ptx/instructions.def"
};

const size_t ptx_instruction_rows = ARRAY_LEN(ptx_instructions);

const PtxSpecialInfo ptx_specials[PTX_SPECIAL_COUNT] = {
#define SPECIAL(id, text, components) {text, components},
#include "ptx/specials.def"
};

PtxPiece ptx_piece(const char *text)
{
    return (PtxPiece){text, strlen(text)};
}

bool ptx_split(PtxPiece *rest, char separator, PtxPiece *piece)
{
    while (rest->length && *rest->text == separator)
        *rest = (PtxPiece){rest->text + 1, rest->length - 1};
    const char *end = memchr(rest->text, separator, rest->length);
    *piece = (PtxPiece){rest->text, end ? (size_t)(end - rest->text) : rest->length};
    *rest = (PtxPiece){rest->text + piece->length, rest->length - piece->length};
    return piece->length > 0;
}

bool ptx_strip_optional(PtxPiece *slot)
{
    if (*slot->text != '[')
        return false;
    *slot = (PtxPiece){slot->text + 1, slot->length - 2};
    return true;
}

static bool piece_is(PtxPiece piece, const char *text)
{
    return *text == *piece.text && strncmp(text, piece.text, piece.length) == 0 &&
           text[piece.length] == '\0';
}

PtxWord ptx_find_word(const char *text, size_t length)
{
    for (int word = PTX_NONE + 1; length && word < PTX_WORD_COUNT; word++) {
        if (piece_is((PtxPiece){text, length}, ptx_words[word].text))
            return (PtxWord)word;
    }
    return PTX_NONE;
}

bool ptx_has(const PtxOpcode *opcode, PtxWord word)
{
    for (unsigned i = 0; i < opcode->word_count; i++) {
        if (opcode->words[i] == word)
            return true;
    }
    return false;
}

bool ptx_is_named(const PtxOpcode *opcode, const char *name)
{
    return piece_is((PtxPiece){opcode->spelling, opcode->name_length}, name);
}

/* The length of whichever of `names` begins the spelling, or 0. */
static size_t match_name(const char *names, const char *spelling)
{
    for (PtxPiece rest = ptx_piece(names), name; ptx_split(&rest, '|', &name);) {
        if (strncmp(name.text, spelling, name.length) == 0 &&
            (spelling[name.length] == '.' || spelling[name.length] == '\0'))
            return name.length;
    }
    return 0;
}

/* Finds m64n128k16 as m64nNk16, and notes its N. `text` lies within a string. */
static PtxWord find_warpgroup_shape(PtxPiece text, PtxOpcode *opcode)
{
    enum { MOST_COLUMNS = 256 };
    char *rest = NULL, pattern[sizeof "m64nNk256" + 1];
    unsigned long columns = strtoul(text.text + strlen("m64n"), &rest, 10);
    if (columns == 0 || columns > MOST_COLUMNS || columns % 8)
        return PTX_NONE;
    opcode->columns = (unsigned)columns;
    snprintf(pattern, sizeof pattern, "m64nN%.*s", (int)(text.text + text.length - rest), rest);
    return ptx_find_word(pattern, strlen(pattern));
}

static bool read_words(PtxOpcode *opcode)
{
    unsigned type_count = 0;
    PtxPiece rest = ptx_piece(opcode->spelling + opcode->name_length);
    for (PtxPiece text; ptx_split(&rest, '.', &text);) {
        PtxWord word = strncmp(text.text, "m64n", strlen("m64n")) == 0
                           ? find_warpgroup_shape(text, opcode)
                           : ptx_find_word(text.text, text.length);
        bool is_type = ptx_bits(word) != 0;
        if (!word || opcode->word_count == PTX_MAX_WORDS ||
            (is_type && type_count == PTX_MAX_TYPES))
            return false;
        opcode->words[opcode->word_count++] = word;
        if (is_type)
            opcode->types[type_count++] = word;
        if (word >= PTX_V2 && word <= PTX_V8)
            opcode->vector = 2U << (word - PTX_V2);
    }
    return true;
}

static bool slot_takes(PtxPiece slot, PtxWord word)
{
    for (PtxPiece choice; ptx_split(&slot, '|', &choice);) {
        if (piece_is(choice, ptx_words[word].text))
            return true;
    }
    return false;
}

/* Each slot takes the first unused word that fits it. A type or a layout may not overtake another,
 * since their order says which operand each describes. */
static bool match_modifiers(const char *modifiers, const PtxOpcode *opcode)
{
    uint64_t unused = low_bits(opcode->word_count);
    for (PtxPiece rest = ptx_piece(modifiers), slot; ptx_split(&rest, ' ', &slot);) {
        bool satisfied = ptx_strip_optional(&slot);
        bool passed_type = false, passed_layout = false;
        for (unsigned i = 0; i < opcode->word_count; i++) {
            PtxWord word = opcode->words[i];
            bool is_type = ptx_bits(word) != 0, is_layout = word == PTX_ROW || word == PTX_COL;
            if (!(unused >> i & 1) || (is_type && passed_type) || (is_layout && passed_layout))
                continue;
            if (slot_takes(slot, word)) {
                unused &= ~(1ULL << i);
                satisfied = true;
                break;
            }
            passed_type |= is_type;
            passed_layout |= is_layout;
        }
        if (!satisfied)
            return false;
    }
    return unused == 0;
}

static PtxWord role_type(const PtxOpcode *opcode, char letter)
{
    switch (letter) {
    case 'T':
    case 't':
    case 'V': return opcode->types[0];
    case 'S':
    case 's': return opcode->types[1];
    case 'R': return opcode->types[2];
    case 'W': return ptx_bits(opcode->types[0]) == 16 ? PTX_B32 : PTX_B64;
    case 'p': return PTX_PRED;
    case 'u':
    case 'v':
    case 'k': return PTX_B32;
    case 'f': return PTX_F32;
    case 'q': return PTX_B64;
    default: return PTX_NONE;
    }
}

static void read_roles(PtxOpcode *opcode, const char *operands)
{
    for (PtxPiece rest = ptx_piece(operands), text; ptx_split(&rest, ' ', &text);) {
        PtxRole *role = &opcode->roles[opcode->role_count++];
        role->is_result = *text.text == '=';
        role->letter = text.text[role->is_result];
        role->type = role_type(opcode, role->letter);
        role->is_optional = text.text[text.length - 1] == '?';
        role->allows_pair = memchr(text.text, '|', text.length) != NULL;
    }
}

PtxDecoding ptx_decode(const char *spelling, PtxOpcode *opcode)
{
    PtxDecoding outcome = PTX_UNKNOWN_NAME;
    for (size_t i = 0; i < ptx_instruction_rows; i++) {
        const PtxInstruction *row = &ptx_instructions[i];
        size_t name_length = row->family ? 0 : match_name(row->names, spelling);
        if (!name_length)
            continue;
        outcome = PTX_UNKNOWN_FORM;
        *opcode = (PtxOpcode){spelling, name_length, row->op, .vector = 1};
        if (!read_words(opcode))
            continue;
        for (const PtxForm *form = row->forms; form->modifiers; form++) {
            if (match_modifiers(form->modifiers, opcode)) {
                opcode->min_sm = form->min_sm;
                read_roles(opcode, form->operands);
                return PTX_DECODED;
            }
        }
    }
    return outcome;
}

static bool is_among(const char *choices, PtxPiece word)
{
    for (PtxPiece rest = ptx_piece(choices), choice; ptx_split(&rest, '|', &choice);)
        if (choice.length == word.length && memcmp(choice.text, word.text, word.length) == 0)
            return true;
    return false;
}

/* Whether PTX for Hopper has each word after the first, though the table may not. */
static bool has_only_hopper_words(const char *spelling)
{
    static const char more[] =
        "async|bulk|tensor|reduce|prefetch|sp|sp::ordered_metadata|mma_async|"
        "unified|L2::evict_unchanged|proxy|arrive|arrive_drop|test_wait|try_wait|init|inval";
    PtxPiece rest = ptx_piece(spelling), word;
    ptx_split(&rest, '.', &word);
    while (ptx_split(&rest, '.', &word)) {
        bool is_shape = strncmp(word.text, "m64n", strlen("m64n")) == 0;
        if (!is_shape && !ptx_find_word(word.text, word.length) && !is_among(more, word))
            return false;
    }
    return true;
}

/* Whether it has a word such as u31 or f46, which is like a type and is none. */
static bool has_mistyped_type(const char *spelling)
{
    static const char more[] = "b2|b4|b6|b256|b512|s2|u2";
    for (PtxPiece rest = ptx_piece(spelling), word; ptx_split(&rest, '.', &word);) {
        bool is_like_type = word.length > 1 && strchr("bsuf", *word.text) &&
                            strspn(word.text + 1, "0123456789") == word.length - 1;
        if (is_like_type && !ptx_find_word(word.text, word.length) && !is_among(more, word))
            return true;
    }
    return false;
}

bool ptx_may_run_on_gpu(const char *spelling, PtxDecoding outcome, unsigned target_sm)
{
    /* Up to AMPERE_SM the table has every form but those of `old_names`. Up to HOPPER_SM it may
     * lack forms of `open_names` too. Later targets may add a form to any instruction. */
    enum { AMPERE_SM = 80, HOPPER_SM = 90 };
    static const char old_names[] = "tex|tld4|txq|suld|sust|sured|suq|istypep";
    static const char open_names[] = "ld|st|atom|red|cvt|mma|wgmma|cp|fence|mbarrier|prefetch";
    static const char hopper_names[] = "multimem";
    static const char new_names[] = "tcgen05|clusterlaunchcontrol|wgmma|tensormap|cp";
    if (match_name(old_names, spelling))
        return true;
    if (target_sm <= AMPERE_SM || has_mistyped_type(spelling))
        return false;
    if (match_name(hopper_names, spelling))
        return true;
    if (target_sm <= HOPPER_SM)
        return match_name(open_names, spelling) && has_only_hopper_words(spelling);
    return outcome == PTX_UNKNOWN_FORM || match_name(new_names, spelling);
}

bool ptx_needs_specific_target(const char *spelling)
{
    return match_name("wgmma|setmaxnreg|tensormap.replace|tcgen05", spelling) != 0;
}
