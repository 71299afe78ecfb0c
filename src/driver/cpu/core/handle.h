/* The objects behind the API's handles. Their memory is reused only for objects of the same type,
 * and late, so a stale handle is refused rather than followed. */
#pragma once

#include "base/sync.h"
#include "driver/cpu/core/entries.h"

typedef struct CUctx_st Context;
typedef struct Handle Handle;

typedef struct HandleType {
    size_t size;
    /* Releases what the object holds. May be NULL. */
    void (*dispose)(void *object);
    Handle *oldest_free, *newest_free;
    size_t free_count;
} HandleType;

/* The first member of each object. */
struct Handle {
    _Atomic(HandleType *) type; /* NULL once it is closed */
    Context *context;           /* whose end destroys it; may be NULL */
    Handle *previous, *next;
    HandleType *home;
    _Atomic uint32_t references;
};

/* Zeroed, open, and with one reference; NULL if there is no memory. */
void *handle_new(HandleType *type, Context *context);

static inline bool handle_is(const void *object, const HandleType *type)
{
    return (uintptr_t)object > 4095 && ((const Handle *)object)->type == type;
}

/* Makes the handle invalid and drops the first reference. */
void handle_close(void *object);

/* The object is disposed of with its last reference. */
void handle_retain(void *object);
void handle_release(void *object);

void handle_close_all(Context *context);
