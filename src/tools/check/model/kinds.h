/* The kinds of finding. */
#pragma once

#include "base/util.h"

/* Within one launch or call, findings are reported in this order: causes before consequences. */
typedef enum CheckRank {
    RANK_USUAL,   /* that of its kind */
    RANK_CONTROL, /* threads go to the wrong address or the wrong place */
    RANK_ORDER,
    RANK_VALUE,
    RANK_LAST,
} CheckRank;

/* id, name, rank, summary */
#define CHECK_KINDS(X)                                                                             \
    X(OUT_OF_BOUNDS, "out-of-bounds", CONTROL, "an access outside the object that it came from")   \
    X(MISALIGNED, "misaligned", CONTROL, "an address that is no multiple of the access's size")    \
    X(USE_AFTER_FREE, "use-after-free", CONTROL, "an access to memory that was freed")             \
    X(INVALID_FREE, "invalid-free", CONTROL, "a free of what is not a live allocation")            \
    X(LEAK, "leak", LAST, "an allocation that is never freed")                                     \
    X(UNINITIALIZED, "uninitialized", VALUE, "a use of memory that was never written")             \
    X(RACE, "race", ORDER, "threads of a kernel use one place, and nothing orders them")           \
    X(STREAM_RACE, "stream-race", ORDER, "the same between streams, or a stream and the host")     \
    X(BARRIER_DIVERGENCE, "barrier-divergence", CONTROL, "a barrier that only some threads reach") \
    X(WARP_MASK, "warp-mask", CONTROL, "a *_sync mask that does not match the lanes that call")    \
    X(DEADLOCK, "deadlock", LAST, "threads that wait for what will never happen")                  \
    X(HOST_POINTER, "host-pointer-on-device", CONTROL, "a kernel follows a host pointer")          \
    X(DEVICE_POINTER, "device-pointer-on-host", CONTROL, "host code follows a device pointer")     \
    X(BAD_COPY, "bad-copy", CONTROL, "a copy or a fill with a wrong size, direction or pointer")   \
    X(UNCHECKED_ERROR, "unchecked-error", CONTROL, "a call or a launch fails, and nobody looks")   \
    X(COLLECTIVE_MISMATCH, "collective-mismatch", CONTROL, "NCCL ranks whose calls differ")        \
    X(TIMEOUT, "timeout", LAST, "the program outlasts --timeout")

#define AS_CHECK_ID(id, ...) CHECK_##id,
typedef enum CheckKind { CHECK_KINDS(AS_CHECK_ID) CHECK_KIND_COUNT } CheckKind;
#undef AS_CHECK_ID

typedef struct CheckKindInfo {
    const char *name, *summary;
    CheckRank rank;
} CheckKindInfo;

extern const CheckKindInfo check_kind_info[CHECK_KIND_COUNT];

/* A bit for each kind. */
typedef uint32_t CheckSet;
#define CHECK_BIT(kind) ((CheckSet)1 << (kind))
#define ALL_CHECKS (CHECK_BIT(CHECK_KIND_COUNT) - 1)

bool check_kind_parse(const char *name, CheckKind *kind);
