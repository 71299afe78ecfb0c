/* What the plain and the tensor forms of asynchronous copies share. */
#pragma once

#include "assembler/from_ptx/control.h"
#include "assembler/from_ptx/defer.h"

enum { BULK_UNIT_BYTES = 16 };

static const IrAccess bulk_unit = {.element = IR_I64, .count = 2};

void copy_unit(Translator *t, Address to, Address from, IrAccess unit);
void copy_bytes(Translator *t, Address to, Address from, Value count, IrAccess unit);
/* Combines each element atomically, by the operation that the instruction names. */
void reduce_bytes(Translator *t, Address to, Address from, Value count, PtxWord type, bool flushes);

/* Where a copy into shared memory goes. A multicast has one for each block of its mask. */
typedef struct Receiver {
    Address to, mbarrier;
    Loop ranks;
    IrBlock *next_rank; /* NULL unless it is a multicast */
} Receiver;

/* What is emitted until end_receivers runs for each. The destination is the first operand, and a
 * mask follows the mbarrier and any im2col offsets. */
Receiver begin_receivers(Translator *t, unsigned mbarrier_index);
/* Tells the receiver's mbarrier of the bytes, when they have been copied. */
void end_receivers(Translator *t, const Receiver *receiver, Value bytes);
