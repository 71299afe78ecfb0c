/* What gdb needs of a kernel built with -G: a frame for each call, and the variables of one thread.
 * That thread is the first of the running lanes, unless share/heddle/gdb.py chooses another. */
#pragma once

#include "assembler/codegen/lines.h"

/* Without its parameters, which gdb shows by themselves. */
const char *debug_function_name(const Emitter *e, const IrFunc *fn);
/* After the function has its subprogram. */
void debug_begin_function(Emitter *e);
LLVMMetadataRef debug_location(const Emitter *e, uint32_t site);
/* Shows the first of these lanes. */
void debug_choose_thread(Emitter *e, const Value *mask);
