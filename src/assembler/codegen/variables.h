/* The variables that a kernel built with -G describes: see cubin/debug_names.h. */
#pragma once

#include "assembler/codegen/lines.h"
#include "format/cubin/debug_names.h"

typedef struct Variable {
    const char *name;
    DebugRole role;
    uint32_t first_line, last_line; /* where it can be seen */
    uint32_t offset;                /* in the thread's local memory, or the block's shared */
    uint32_t call_site;             /* as IrObject's */
    LLVMMetadataRef type;
} Variable;
typedef VEC(Variable) Variables;

/* Those of the emitter's kernel, by their first lines. */
Variables variables_read(const Emitter *e);
/* The type of threadIdx and its kin. */
LLVMMetadataRef variables_coordinates_type(const Emitter *e);
