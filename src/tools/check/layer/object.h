/* Allocations and variables in global memory, including those that were freed not long ago. */
#pragma once

#include "base/ranges.h"
#include "base/sync.h"
#include "tools/check/layer/clock.h"
#include "tools/check/layer/finding.h"

typedef enum ObjectKind {
    OBJECT_ALLOCATED, /* by the program */
    OBJECT_VARIABLE,
    OBJECT_CONSTANT,
    OBJECT_HEAP_BLOCK, /* from malloc in a kernel */
    OBJECT_ARRAY,      /* a CUDA array, or one level of a mipmap */
    OBJECT_INTERNAL,   /* Heddle's own */
} ObjectKind;

/* A call that made or ended an object. */
typedef struct Deed {
    const char *call;
    Place place;
    uint64_t order;
} Deed;

/* What shadow.c knows of an object's bytes. */
typedef struct Contents {
    Lock lock;
    uint8_t *shadow;        /* NULL where definedness is not kept in one */
    atomic_bool is_defined; /* all of it, whatever the shadow says */
    bool is_stale;          /* the shadow has not been told so */
    uint64_t defined_prefix;
} Contents;

/* Bytes that some work in a stream may use. */
typedef struct GuardedSpan {
    uint64_t offset, size, stream, tick;
} GuardedSpan;

enum { MOST_GUARDED_SPANS = 8 };

typedef struct Object {
    Range range; /* with the size that was asked for */
    _Atomic uint32_t references;
    ObjectKind kind;
    MemoryKind memory;
    bool is_fresh;    /* it starts undefined, and the program should free it */
    const char *name; /* of a variable */
    Deed made, freed; /* the latter is set as soon as a free is queued */
    atomic_bool is_freed;
    Contents contents;

    /* host_access.c's own. */
    Clock *guard; /* the work that the host must wait for before it has the object to itself */
    GuardedSpan spans[MOST_GUARDED_SPANS];
    uint32_t span_count; /* above the most, none is lifted until all are */
    bool is_hidden;
    atomic_uint steps;
    struct Object *next_guarded;
} Object;

static inline bool object_is_host_visible(const Object *object)
{
    return object->memory == MEMORY_PINNED || object->memory == MEMORY_MANAGED;
}

/* Whether it has gone by the time of the launch or call with that order. */
static inline bool object_is_gone(const Object *object, uint64_t order)
{
    return object->is_freed || (object->freed.order && object->freed.order < order);
}

/* These return a reference, or NULL. An address just past the end counts with `or_end`. */
Object *object_add(uint64_t start, uint64_t size, ObjectKind kind, MemoryKind memory, Deed made);
Object *object_at(uint64_t address, bool or_end);
/* Passes over heap blocks. */
Object *object_allocated_at(uint64_t address);
/* The closest on either side, for messages. */
Object *object_near(uint64_t address);

Object *object_retain(Object *object);
void object_release(Object *object);
/* Leaves a record behind, by which a later use is recognised. */
void object_end(Object *object, Deed freed);

/* Visits the live ones, in order of address. `visit` may not look objects up. */
void objects_visit(void (*visit)(Object *object, void *data), void *data);

/* "a device allocation of 400 bytes", "the __constant__ variable 'table' (48 bytes)" */
const char *object_describe(Draft *draft, const Object *object);
/* Notes where it was made and freed. */
void object_add_notes(Draft *draft, const Object *object);
/* "4 bytes past the end of", "at byte 12 of": how an access lies to something of that size. */
const char *describe_position(Draft *draft, int64_t offset, uint64_t bytes, uint64_t size);
