/* What code with CUBIN_HOOKS_PROFILE counts, and where.
 *
 * A kernel keeps its counters in CubinContext.counters, CubinKernel.counter_bytes of memory that
 * starts zeroed. Its terms say what each counter's count stands for. Counting is inline code: it
 * calls C only when the pattern of an access changes. */
#pragma once

#include "format/cubin/cubin.h"

typedef enum CubinEvent {
    /* These are counted by a CubinPattern. */
    CUBIN_GLOBAL_LOAD,
    CUBIN_GLOBAL_STORE,
    CUBIN_GLOBAL_ATOMIC,
    CUBIN_SHARED_LOAD,
    CUBIN_SHARED_STORE,
    CUBIN_SHARED_ATOMIC,
    /* The rest by a CubinCount. */
    CUBIN_INSTRUCTION,
    CUBIN_BRANCH,
    CUBIN_DIVERGENT_BRANCH,
    CUBIN_LOCAL_LOAD,
    CUBIN_LOCAL_STORE,
    CUBIN_HALF_ADD,
    CUBIN_HALF_MUL,
    CUBIN_HALF_FMA,
    CUBIN_SINGLE_ADD,
    CUBIN_SINGLE_MUL,
    CUBIN_SINGLE_FMA,
    CUBIN_DOUBLE_ADD,
    CUBIN_DOUBLE_MUL,
    CUBIN_DOUBLE_FMA,
    CUBIN_SPECIAL_FUNCTION,
    CUBIN_EVENT_COUNT,
} CubinEvent;

enum { CUBIN_ACCESS_EVENTS = CUBIN_INSTRUCTION, CUBIN_SECTOR_BYTES = 32 };

/* Those of one counter are consecutive. */
struct CubinTerm {
    uint32_t counter; /* its offset in CubinContext.counters */
    uint32_t site;
    uint32_t event;  /* a CubinEvent */
    uint32_t amount; /* events for each count; of an access, its bytes */
    int64_t offset;  /* of an access, from the pattern's addresses */
};

typedef struct CubinCount {
    uint64_t warps, threads;
} CubinCount;

/* Warps whose addresses differ only by a constant cost the same, but for where that puts them in a
 * sector. So a counter holds one pattern, and counts how often it fell at each place. Before it
 * takes a new one, the service PROFILE_ACCESS must read and clear the counts. */
typedef struct CubinPattern {
    uint64_t key;    /* the mask and the address's shape, if it may be counted again; else 0 */
    uint32_t places; /* a bit for each count that is not 0 */
    uint32_t mask;   /* 0 until there is a pattern */
    uint32_t warp;   /* that brought it */
    uint64_t offsets[WARP_SIZE];
    uint64_t counts[CUBIN_SECTOR_BYTES]; /* by the address, within its sector, of offset 0 */
} CubinPattern;

/* An access's counter has several patterns, so that the steps of a reduction do not displace each
 * other. A warp takes the one that has the highest bit of its number of lanes. */
enum { CUBIN_PATTERN_WAYS = 6 };

static inline uint32_t cubin_pattern_way(uint32_t mask)
{
    return 31 - (uint32_t)__builtin_clz((uint32_t)__builtin_popcount(mask) | 1);
}

/* The `imm` of a service that counts. */
static inline uint64_t cubin_counter_imm(uint32_t counter, uint32_t first_term)
{
    return counter | (uint64_t)first_term << 32;
}
