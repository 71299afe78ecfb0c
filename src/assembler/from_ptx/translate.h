#pragma once

#include "assembler/ir/ir.h"
#include "ptx/module.h"

/* Expands every instruction into IR in register form. Functions and variables keep their indices.
 * Reports the first instruction that cannot be translated, and returns NULL. */
IrModule *translate_module(Arena *arena, Diag *diag, const PtxModule *ptx, IrOptions options);
