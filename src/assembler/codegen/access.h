/* The code for each form of memory access. */
#pragma once

#include "assembler/codegen/instructions.h"

/* An access's operands, translated. */
typedef struct Access {
    const VirInst *inst;
    Value address, mask;
    Value data[IR_MAX_ELEMENTS]; /* what is stored, or receives what is loaded */
    Ref base;                    /* address 0, with the instruction's offset and its `base` */
    Ref twist, ahead;            /* or NULL */
    IrType element;
    uint32_t count, bytes;
    Memory memory;
    bool is_load, is_ordered, is_private;
} Access;

/* Operand 0 of an access, or of an operation that serves one. */
Value address_of(const Emitter *e, const VirInst *inst);
/* The real address of the first lane of a segment. */
Ref segment_pointer(const Emitter *e, const Access *access, uint32_t segment);
/* Does nothing for a NULL distance. */
void prefetch_beyond(const Emitter *e, Ref pointer, Ref distance);
void define_report_misaligned(Emitter *e);

void access_in_c(Emitter *e, Access *access);
void define_rare_access(Emitter *e);
/* Stores `stored`; or, given NULL, loads. */
Ref move_scalar(const Emitter *e, const Access *access, Ref pointer, Ref stored);
/* A vector of neighbouring elements. */
Ref load_masked(const Emitter *e, const Access *access, Ref pointer, Ref mask);
void store_masked(const Emitter *e, const Access *access, Ref value, Ref pointer, Ref mask);
/* Each segment has one address. */
void access_scalars(Emitter *e, Access *access);
/* Each segment's lanes are near enough to each other for a vector to cover them. */
void access_spans(Emitter *e, Access *access);
void access_records(Emitter *e, Access *access);
void access_gather(Emitter *e, Access *access);
void access_runs(Emitter *e, Access *access);

/* These two make plain accesses and simple atomics. */
void access_by_lane(Emitter *e, Access *access);
/* `elements` holds what is stored or added, and receives what is read. */
void access_for_lane(const Emitter *e, const Access *access, Ref pointer, Ref *elements);

/* One lane's atomic. Returns what the word held. */
Ref update_word(const Emitter *e, const Access *access, Ref pointer, const Ref *operands);
void access_combined(Emitter *e, Access *access);
/* Lanes that it cannot pack are combined. */
void access_packed(Emitter *e, Access *access);
void access_locked(Emitter *e, Access *access);
