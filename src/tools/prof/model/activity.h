/* Something that took time. */
#pragma once

#include "base/util.h"

/* id, its category in a trace file */
#define ACTIVITY_KINDS(X) \
    X(KERNEL, "kernel")   \
    X(COPY, "memcpy")     \
    X(FILL, "memset")     \
    X(LIBRARY, "library") \
    X(CALL, "api")        \
    X(RANGE, "range")     \
    X(MARK, "mark")

#define AS_ACTIVITY_KIND(id, text) ACTIVITY_##id,
typedef enum ActivityKind { ACTIVITY_KINDS(AS_ACTIVITY_KIND) ACTIVITY_KIND_COUNT } ActivityKind;
#undef AS_ACTIVITY_KIND

/* id, text, its letter in "HtoD" */
#define STORAGE_KINDS(X)         \
    X(NONE, "", '?')             \
    X(PAGEABLE, "Pageable", 'H') \
    X(PINNED, "Pinned", 'H')     \
    X(DEVICE, "Device", 'D')     \
    X(MANAGED, "Managed", 'D')   \
    X(ARRAY, "Array", 'A')

#define AS_STORAGE_KIND(id, text, letter) STORAGE_##id,
typedef enum Storage { STORAGE_KINDS(AS_STORAGE_KIND) STORAGE_KIND_COUNT } Storage;
#undef AS_STORAGE_KIND

/* Listed among the API calls. */
#define COMPILING_NAME "[Compiling for the CPU]"

/* An index into a list of strings, of which the first is empty. */
typedef uint32_t Name;

/* Times are nanoseconds since the process loaded Heddle. */
typedef struct Activity {
    uint64_t start, duration;
    uint64_t issued; /* when a host thread asked for it */
    uint32_t thread;
    uint32_t correlation; /* the number of the API call, from 1; of a range, its id if it has one */
    Name name;
    Name detail; /* the work that a call issued, or the domain of a range */
    uint8_t kind;
    uint8_t source, destination; /* each a Storage */
    uint8_t device;
    uint32_t context, stream;
    uint32_t colour; /* of a range: ARGB, or 0 */
    union {
        uint64_t bytes;
        struct {
            uint32_t grid[3], block[3];
            uint32_t static_shared, dynamic_shared;
            uint32_t registers; /* 0 where there are none to count */
        };
    };
} Activity;

static inline bool activity_is_on_device(const Activity *activity)
{
    return activity->kind <= ACTIVITY_LIBRARY;
}

typedef enum LabelKind { LABEL_DEVICE, LABEL_THREAD, LABEL_STREAM, LABEL_KIND_COUNT } LabelKind;
