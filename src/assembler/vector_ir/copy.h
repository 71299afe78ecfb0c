/* Copies code with some of its values replaced, and folds what then becomes constant: masks, the
 * sides of forks that no lane takes, and the blocks that those lead to. */
#pragma once

#include "assembler/vector_ir/builder.h"

/* Only the newest copier of a kernel may be used. */
typedef struct VirCopier {
    VirKernel *kernel;
    uint32_t stamp;  /* marks the instructions whose `copy` is this copier's */
    Map known_sides; /* by VirBlock.id: the constant mask that a fork has just sent there */
} VirCopier;

VirCopier vir_begin_copy(VirKernel *kernel);
/* `value` is not copied, and its users get `replacement`. For an ENTER, that is its mask. */
void vir_substitute(const VirCopier *copier, VirInst *value, VirInst *replacement);
void vir_copy_body(VirCopier *copier, const VirBuilder *to, const VirBody *from);
