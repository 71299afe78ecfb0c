/* Loops over the lanes of a mask, for work that a vector cannot do. */
#pragma once

#include "assembler/codegen/value.h"

typedef struct LaneLoop {
    Ref lane; /* I64 */
    Label top, end;
} LaneLoop;

/* What is emitted until end_lanes runs for each lane of the mask, in ascending order.
 * Under a full mask it may serve `step` lanes at a time. */
LaneLoop begin_lanes(const Emitter *e, const Value *mask, uint32_t step);
void end_lanes(const Emitter *e, const LaneLoop *loop);

/* A value that single lanes can read: a uniform scalar, or memory with an element for each. */
typedef struct Column {
    IrType type;
    Ref scalar, memory;
} Column;

Column new_column(const Emitter *e, IrType type);
Column column_of(const Emitter *e, const Value *value);
Ref read_column(const Emitter *e, const Column *column, Ref lane);
void write_column(const Emitter *e, const Column *column, Ref lane, Ref value);
/* Lanes that wrote nothing hold anything. */
Value whole_column(const Emitter *e, const Column *column);
