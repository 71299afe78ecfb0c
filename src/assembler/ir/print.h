/* Prints the IR as text that ir_parse reads back. It is safe on IR that the verifier refuses. */
#pragma once

#include "assembler/ir/verify.h"

typedef struct IrPrinter {
    Text *out;
    const IrModule *module;
    Arena scratch;
    const char **variable_names, **func_names; /* by index; no two are alike */

    /* Of the function being printed. */
    const IrFunc *fn;
    const char **value_names, **block_names; /* by id; NULL for a value that needs none */
    uint32_t site;                           /* of the last instruction */
} IrPrinter;

/* What a later stage adds to the text of a function. Any member may be zero. */
typedef struct IrAnnotations {
    void *state;
    /* Prints whole lines before the first block. */
    void (*before_body)(IrPrinter *printer, void *state);
    /* Prints more on an instruction's line. */
    void (*after_inst)(IrPrinter *printer, void *state, const IrInst *inst);
    const IrFault *fault; /* is shown under the line that has it */
    bool omits_body;
} IrAnnotations;

/* Prints nothing; ir_printer_free must follow. */
IrPrinter ir_printer_new(Text *out, const IrModule *module);
void ir_printer_free(IrPrinter *printer);

/* A module's text is its head, each function in order, and its sites. */
void ir_print_head(IrPrinter *printer);
void ir_print_func(IrPrinter *printer, const IrFunc *fn, const IrAnnotations *annotations);
void ir_print_sites(IrPrinter *printer);

/* An instruction's operation, modifiers, type and immediate. It needs no block and no operands. An
 * access's offset is not printed, nor is a constant's value: those go with the operands. */
void ir_print_operation(const IrPrinter *printer, const IrInst *inst);
/* Pads the line, so that comments stand in a column, and begins one. */
void ir_begin_comment(const IrPrinter *printer);
void ir_print_number(Text *out, uint64_t bits, IrType type);
/* `wanted`; or if that is taken, the first of wanted.1, wanted.2 and so on that is not. */
const char *ir_unique_name(Map *taken, const char *wanted);
