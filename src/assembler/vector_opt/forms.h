/* Which form suits an access. */
#pragma once

#include "assembler/vector_ir/vir.h"

/* If its address had this shape. */
VirForm choose_form(const VirKernel *kernel, const VirInst *access, Shape address);

/* Whether the form moves whole vectors of memory, idle lanes' and all. */
static inline bool moves_vectors(VirForm form)
{
    return form == VIR_FORM_VECTOR || form == VIR_FORM_STRIDED;
}
