/* The `name=value` lists of the text. One table for each kind of object says how both to print it
 * and to read it. A field that is left out is zero. */
#pragma once

#include "assembler/ir/reader.h"

typedef enum IrFieldKind {
    FIELD_FLAG,         /* a bool: just its name */
    FIELD_NUMBER,       /* unsigned, up to `most` */
    FIELD_POWER_OF_TWO, /* up to `most` */
    FIELD_SIGNED,       /* an int64_t */
    FIELD_WORD,         /* an enumeration, spelled by `words` */
    FIELD_SITE,
    FIELD_BLOCK, /* a CubinDim, with each extent up to `most` */
    FIELD_STRING,
} IrFieldKind;

typedef struct IrField {
    const char *name; /* NULL ends a table */
    size_t offset, size;
    IrFieldKind kind;
    uint64_t most;
    const IrWords *words;
    bool shows_zero;
} IrField;

#define IR_FIELD(text, type, member, ...) \
    {(text), offsetof(type, member), sizeof(((type *)0)->member), .kind = __VA_ARGS__}

/* Prints a space before each field. */
void ir_print_fields(Text *out, const IrField *fields, const void *object);
/* Reads as long as the next word names one of the fields. */
void ir_read_fields(IrReader *reader, const IrField *fields, void *object);
/* Takes the end of a line that may hold these fields; any other word is an error that lists them.
 */
void ir_read_last_fields(IrReader *reader, const IrField *fields, void *object);

void ir_print_string(Text *out, const char *string);

extern const IrField ir_module_fields[], ir_variable_fields[], ir_relocation_fields[],
    ir_kernel_fields[], ir_function_fields[], ir_param_fields[], ir_local_fields[],
    ir_term_fields[], ir_block_fields[], ir_site_fields[];
