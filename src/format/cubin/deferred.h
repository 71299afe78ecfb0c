/* Asynchronous operations in code for a shuffled schedule. The driver completes each only when some
 * thread waits for it, so that a missing wait shows. */
#pragma once

#include <stdint.h>

/* ---- Copies and reductions: the service DEFER ---- */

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
    DEFER_WAIT_READS, /* likewise, but the other groups only read their sources */
    DEFER_AWAIT,      /* an mbarrier whose phase the thread has found incomplete */
} DeferEvent;

typedef union DeferCall {
    uint64_t imm;
    struct {
        uint8_t event, queue;
        /* Of a copy that is a reduction: its CubinAtomic, and the size of its elements; else 0. */
        uint8_t atomic, element_bytes;
    };
} DeferCall;

/* ---- Products of a warpgroup: the service DEFER_PRODUCT ---- */

/* Its imm. A warp numbers its groups of products from 1. */
typedef enum ProductEvent {
    PRODUCT_ISSUE, /* a wgmma's arguments up to D, and its TileProduct -> its group */
    PRODUCT_COMMIT,
    PRODUCT_WAIT,   /* how many of the latest groups may stay pending */
    PRODUCT_LATEST, /* -> the last group whose sums may be used */
} ProductEvent;

/* What a thread gets if it uses any other sums. It is a NaN in every float format. */
enum { PRODUCT_UNFINISHED = 0x7fff7fff };
