#pragma once

#include "assembler/ir/ir.h"

/* Which of CUBIN_KERNEL_TRAPS, CUBIN_KERNEL_LOADS_POINTERS and CUBIN_KERNEL_EXPOSES_POINTERS a
 * kernel has. It errs towards setting them. Needs SSA form. */
uint32_t opt_kernel_traits(const IrFunc *fn);
