/* Asynchronous operations: cp.async, bulk and tensor copies, and wgmma.
 *
 * The kernel makes an operation's accesses at once, and race.c compares them with those before.
 * Here they also stay in flight. A later access races with one unless it follows a wait that covers
 * the operation: its thread's wait for a group, or any thread's wait for an mbarrier's phase. */
#pragma once

#include "tools/check/layer/access.h"

/* An operation, as its accesses remember it. */
typedef struct Operation {
    uint32_t site;
    uint16_t thread;
    uint8_t kind;   /* a HookOperation */
    bool reduces;   /* its writes are atomic */
    uint32_t group; /* among its thread's of that kind, from 1 */
    /* It is complete, too, for a warp whose clock has reached this time of this agent. */
    uint32_t time;
    uint64_t agent;
} Operation;

enum { REMEMBERED_WAITS = 4 };
/* No access of an operation crosses from one chunk to the next. */
enum { CHUNK_BYTES = 16, CHUNK_WORDS = CHUNK_BYTES / WORD_BYTES };

/* One thread's groups of one kind of operation. */
typedef struct Groups {
    uint32_t committed;
    uint32_t wait_site; /* of the latest wait, even if it completed none */
    struct {
        uint32_t completed;
        uint64_t time;
    } waits[REMEMBERED_WAITS]; /* the latest first */
} Groups;

/* A bulk store has read its source before it has written, and a thread may wait for either. */
typedef enum Queue {
    QUEUE_CP_ASYNC,
    QUEUE_BULK_READS,
    QUEUE_BULK_WRITES,
    QUEUE_WGMMA,
    QUEUES
} Queue;

typedef struct AsyncThread {
    Operation current; /* whose accesses it is making */
    uint64_t mbarrier; /* at which that completes, if it is a bulk load */
    Groups groups[QUEUES];
    uint32_t tracked;                 /* how often it has tied its copies to an mbarrier */
    uint32_t store_site, store_group; /* of its latest bulk store */
    uint64_t proxy_fenced_at[HOOK_SPACES];
    uint64_t written; /* the chunk of shared memory that it has just stored; or 0 */
    uint64_t source;  /* of the bytes that it is about to store, if those need following; or 0 */
} AsyncThread;

typedef struct Mbarrier Mbarrier;
typedef struct Chunk Chunk;

/* A phase of an mbarrier that a warp knows of only because some of its lanes waited for it. */
typedef struct LoneWait {
    uint64_t agent, time; /* as in an Operation */
    uint32_t lanes;
    Stamp stamp;
} LoneWait;

typedef struct AsyncWarp {
    uint32_t busy_lanes; /* within an operation */
    uint32_t wgmma_spot;
    uint64_t ticket;   /* of its latest wgmma */
    uint64_t *tickets; /* of the sums in its threads' local memory, by word; or NULL */
    uint64_t *marks;   /* likewise, of their latest changes: see HOOK_CHANGE */
    uint32_t wgmma_fences, wgmma_fence_site;
    uint64_t unfenced_mark; /* of a change to a register of its next wgmma; or 0 */
    Mbarrier *awaited;      /* if its latest wait for one failed */
    uint32_t await_site, failed_waits;
    LoneWait lone_wait;
    uint32_t idle_wait_site; /* of its latest wait that passed, if that needed no new phase */
    uint64_t proxy_fenced_at[HOOK_SPACES]; /* its lanes' writes before this time have been fenced */
    AsyncThread lanes[WARP_SIZE];
} AsyncWarp;

/* See sources.h. */
typedef struct Sources {
    Arena arenas[2];
    Map maps[2];
    unsigned newer;
} Sources;

/* A block has one from its first asynchronous instruction on, or throughout if it has peers. */
struct Async {
    Arena arena;
    Chunk *shared;     /* what is in flight, for each 16 bytes */
    Map global_writes; /* the same, from an address to an Operation */
    Map mbarriers;     /* by address */
    Sources sources;
    Clock *proxy_fenced[HOOK_SPACES];
    uint64_t
        proxy_fenced_at[HOOK_SPACES]; /* all the block's writes before this time have been fenced */
    AsyncWarp warps[];
};

static inline AsyncWarp *async_warp(const Block *block)
{
    return &block->async->warps[block->context->warp];
}

/* The operation that the access is part of; HOOK_NO_OPERATION for most. */
HookOperation async_operation_of(const Access *access);
/* "cp.async", and so on. */
const char *async_name(HookOperation kind);

/* Compares the access with the operations in flight, and records it if it belongs to one. Returns
 * whether it has been reported. Needs block->async. */
bool async_check(const Access *access);
/* Whether async_check must see each lane of the running warp's accesses to the target. */
static inline bool async_watches(const Block *block, const Target *target, HookAccess how)
{
    if (!block->async || !target->use)
        return block->async;
    return block->async->global_writes.count || async_warp(block)->busy_lanes ||
           (how.kind != CUBIN_LOAD && target->use->is_source);
}

/* For the lanes of the running warp. */
void async_begin(Block *block, uint32_t lanes, HookOperation kind, const uint64_t *mbarriers);
void async_end(Block *block, uint32_t lanes);

void async_begin_block(Block *block);
void async_end_block(Block *block);
CubinService service_check_async;
