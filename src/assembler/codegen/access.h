/* A memory access, and the forms that it can take. */
#pragma once

#include "assembler/codegen/instructions.h"

typedef struct Access {
    const IrInst *inst;
    Value address;
    Value data[IR_MAX_ELEMENTS]; /* what is stored, or receives what is loaded */
    Ref base;                    /* address 0, with the instruction's offset */
    IrType element;
    uint32_t count, bytes;
    Memory memory;
    Ref twist; /* see Speculation */
    Ref ahead; /* see prefetch_distance */
    bool is_load, is_ordered, is_rare;
    bool is_private; /* no other worker can reach it */
    bool streams;    /* see streaming.h */
    bool blends;     /* idle lanes' memory may be read, and written back */
} Access;

/* Fills in all but the values. */
Access describe_access(const Emitter *e, const IrInst *inst);
/* In whichever form suits its address. */
void make_access(Emitter *e, Access *access);
/* Tells the user, once, what became of an access. */
void explain_access(Emitter *e, const IrInst *inst, const char *form, const char *why);

bool has_masked_moves(const Emitter *e, const Access *access);
/* The real address of the first lane of a segment. */
Ref segment_pointer(const Emitter *e, const Access *access, uint32_t segment);
/* These end the kernel if an active lane, or the given one, is misaligned. */
void check_alignment(Emitter *e, const Access *access);
void check_lane_alignment(Emitter *e, const Access *access, Ref lane, Ref address);
void define_report_misaligned(Emitter *e);

void access_in_c(Emitter *e, Access *access);
void define_rare_access(Emitter *e);
/* Stores `stored`; or, given NULL, loads. */
Ref move_scalar(const Emitter *e, const Access *access, Ref pointer, Ref stored);
/* Each segment has one address. */
void access_scalars(Emitter *e, Access *access);
/* Each segment's lanes are near enough to each other for a vector to cover them. */
void access_spans(Emitter *e, Access *access);
void access_scattered(Emitter *e, Access *access);
/* Makes a scattered load together with later ones beside it, if it has any. Their values wait in
 * Emitter.gathered. */
bool gather_with_neighbours(Emitter *e, Access *access);

/* These two make plain accesses and simple atomics. */
void access_by_lane(Emitter *e, Access *access);
/* `elements` holds what is stored or added, and receives what is read. */
void access_for_lane(const Emitter *e, const Access *access, Ref pointer, Ref *elements);
