/* Asynchronous copies in code for a shuffled schedule, which hands each to the service DEFER. The
 * driver makes it only when some thread waits for it, so that a missing wait shows. */
#pragma once

#include <stdint.h>

/* Each thread has one of each. */
typedef enum DeferQueue {
    DEFER_CP_ASYNC,
    DEFER_BULK_LOADS, /* which complete on an mbarrier */
    DEFER_BULK_STORES,
} DeferQueue;

/* Beside each are its arguments. Addresses are generic. */
typedef enum DeferEvent {
    /* to, from, the bytes that `from` has, the bytes that `to` gets, 8 of filling, whether they are
     * rounded to tf32 */
    DEFER_COPY,
    DEFER_SIGNAL, /* mbarrier, arrivals, bytes: what it is told once the copies so far are made */
    DEFER_COMMIT,
    DEFER_WAIT_GROUP, /* how many of the latest groups may stay pending */
    DEFER_AWAIT,      /* an mbarrier, whether the thread has found its phase complete */
} DeferEvent;

typedef union DeferCall {
    uint64_t imm;
    struct {
        uint8_t event, queue;
    };
} DeferCall;
