/* What the plain and the tensor forms of asynchronous copies share. */
#pragma once

#include "assembler/from_ptx/control.h"

enum { BULK_UNIT_BYTES = 16 };

static const IrAccess bulk_unit = {.element = IR_I64, .count = 2};

void copy_unit(Translator *t, Address to, Address from, IrAccess unit);
void copy_bytes(Translator *t, Address to, Address from, Value count, IrAccess unit);
/* Combines each element atomically, by the operation that the instruction names. */
void reduce_bytes(Translator *t, Address to, Address from, Value count, PtxWord type, bool flushes);
