/* Reads the text that print.h writes, or a person does. docs/ir.md describes it. */
#pragma once

#include "assembler/ir/reader.h"

typedef struct IrParser IrParser;

/* What a later stage adds to the text of a function. */
typedef struct IrExtension {
    /* Is offered each line between a function's braces, and says whether it has read it. */
    bool (*read_line)(IrParser *parser, void *state, IrFunc *fn);
    void *state;
} IrExtension;

/* Whether a text is IR rather than PTX, to judge by its first word. */
bool ir_is_text(const char *text, size_t length);

/* Reports the first error, and returns NULL. What it returns has passed the verifier. */
IrModule *ir_parse(Arena *arena, Diag *diag, const char *name, const char *text, size_t length,
                   const IrExtension *extension);

/* For an extension. */
IrReader *ir_parser_reader(IrParser *parser);
/* Reads what ir_print_operation prints into a zeroed instruction. One that names a symbol gets its
 * immediate when the whole module has been read, so it must not move until then. */
void ir_read_operation(IrParser *parser, IrInst *inst);
/* Reads the name of a variable that has been declared. NULL after an error. */
const IrVariable *ir_read_variable(IrParser *parser);
