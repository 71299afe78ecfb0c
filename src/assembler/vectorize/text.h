/* A kernel's plan in the IR's text. Decisions are lines that are read back; what the analyses have
 * found is comments. */
#pragma once

#include "assembler/ir/parse.h"
#include "assembler/ir/print.h"
#include "assembler/vectorize/plan.h"

typedef enum VectDetail {
    DETAIL_PLAN, /* enough for the kernel's descriptor */
    DETAIL_CODE,
    DETAIL_ANALYSES, /* computes those that the kernel's stage allows */
} VectDetail;

/* `fault` may be NULL. */
void vect_print(IrPrinter *printer, VectKernel *kernel, VectDetail detail, const IrFault *fault);
/* Only the lines of the plan. */
void vect_print_plan(IrPrinter *printer, const VectKernel *kernel);
/* Reads a line of the plan, if the next line is one. */
bool vect_read_line(IrParser *parser, VectKernel *kernel);

const char *vect_stage_name(VectStage stage);
