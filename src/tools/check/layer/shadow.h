/* Which bytes of memory are defined. check_hooks.h says how shadows travel through a kernel.
 *
 * In memory a shadow is kept XOR SHADOW_UNWRITTEN, so that fresh pages mean "unwritten". The host
 * writes managed memory unseen, so that has no shadow: it starts full of a pattern instead. */
#pragma once

#include "format/cubin/check_hooks.h"
#include "tools/check/layer/object.h"

enum {
    SHADOW_UNWRITTEN = 0x7f,
    SHADOW_OF_UNKNOWN_ORIGIN = 0x7e,
    STORED_UNWRITTEN = 0,
    STORED_DEFINED = SHADOW_UNWRITTEN,
};
#define UNWRITTEN_PATTERN UINT32_C(0xffc5ad17) /* a NaN, and far from any index */

/* For an object that was just allocated. */
void contents_begin(Object *object);
/* Marks bytes as defined. */
void contents_define(Object *object, uint64_t offset, uint64_t size);
void contents_copy(Object *to, uint64_t to_offset, const Object *from, uint64_t from_offset,
                   uint64_t size);
/* Call before putting anything but STORED_DEFINED in its shadow. */
void contents_taint(Object *object);
/* Sets `is_defined` if that has become true. */
void contents_review(Object *object);

/* How many of those bytes, from the first, have this stored shadow. */
size_t shadow_span(const uint8_t *shadow, size_t size, uint8_t stored);

/* Where an undefined value came from: a read of unwritten memory, or a shuffle from a lane that
 * was not there. */
typedef struct Origin {
    CheckKind kind;
    Place place;
    uint64_t order; /* of the latest launch that it arose in */
    const CallStack *launch;
    Culprit culprit;
    const char *what, *help;
    Object *object; /* retained; may be NULL */
} Origin;

/* The shadow for values from that place, or 0 if it has none yet. */
uint8_t origin_find(Place place, uint64_t order);
uint8_t origin_add(const Origin *origin);
/* `use` completes "the value ...". The shadow has at least one byte that is not 0. */
void origin_report_use(uint64_t shadow, Place place, uint64_t order, uint64_t count,
                       const char *use);
