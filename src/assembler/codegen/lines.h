/* DWARF line tables, so that gdb and perf show a kernel's source. All do nothing without
 * lines_begin. */
#pragma once

#include <llvm-c/DebugInfo.h>

#include "assembler/codegen/emitter.h"

typedef struct Debugger Debugger;

struct LineTable {
    const IrModule *module;
    LLVMDIBuilderRef builder;
    LLVMMetadataRef *files;
    LLVMMetadataRef function;
    uint32_t site;      /* that the builder has now */
    Debugger *debugger; /* with -G */
};

void lines_begin(Emitter *e, const IrModule *module);
LLVMMetadataRef lines_new_subprogram(const Emitter *e, const char *name, uint32_t site);
void lines_begin_function(Emitter *e, const char *name, uint32_t site);
/* What is emitted next comes from here. */
void lines_set(const Emitter *e, uint32_t site);
void lines_end(Emitter *e);
