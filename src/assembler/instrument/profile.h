#pragma once

#include "assembler/ir/ir.h"

/* Gives a kernel the counters of cubin/counters.h: a count for each basic block, and a pattern for
 * each address that a block uses, at whatever offsets.
 * Needs:      SSA form, with the translator's marks.
 * Guarantees: no mark is left, and `terms` and `counter_bytes` describe the counters. A kernel
 *             that has its counters is left alone. */
bool instrument_for_profile(IrFunc *fn);
