#pragma once

#include "assembler/codegen/value.h"

/* Of PROBE_VISIT or PROBE_ACCESS. It needs a group of one warp. */
void emit_probe(Emitter *e, const VirInst *inst);
