/* The vector IR as text, which docs/ir.md describes. It stands in a kernel's braces, after the
 * plan, in place of the thread IR's blocks. */
#pragma once

#include "assembler/ir/fields.h"
#include "assembler/ir/parse.h"
#include "assembler/ir/print.h"
#include "assembler/vector_ir/verify.h"

/* `fault` may be NULL. It is safe on IR that the verifier refuses. */
void vir_print(IrPrinter *printer, const VirKernel *kernel, const VirFault *fault);
/* Reads the vector IR of a kernel, if the next line begins it. */
bool vir_read(IrParser *parser, VectKernel *plan);

/* ---- What the printer and the parser share ---- */

extern const IrField vir_kernel_fields[], vir_slot_fields[], vir_block_fields[], vir_inst_fields[],
    vir_form_fields[], vir_served_access_fields[];
extern const IrWords vir_role_words, vir_flag_words;

/* The word between an instruction's two bodies. */
const char *vir_second_body_word(VirOp op);
/* Whether its first operand is written as an address, with `imm` for its offset. */
bool vir_has_address(const VirInst *inst);
/* The type of a number that is written without one; or VOID. It looks only at earlier operands. */
IrType vir_implied_type(const VirInst *inst, uint32_t index);
