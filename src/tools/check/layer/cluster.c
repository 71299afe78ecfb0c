#include "tools/check/layer/cluster.h"

#include <stdlib.h>

#include "tools/check/layer/async.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/permits.h"

enum { MOST_BLOCKS = 16 };

/* A warp's latest access to another block's shared memory. */
typedef struct Visit {
    Stamp stamp;
    uint32_t site;
    HookAccess how;
} Visit;

typedef struct Member {
    Block *block; /* NULL unless it is running */
    bool has_ended;
    Visit visits[MOST_BLOCKS][MOST_WARPS];     /* to it, by the visitor's rank and warp */
    uint8_t arrivals[CUBIN_MAX_BLOCK_THREADS]; /* of each thread at the barrier, modulo 256 */
} Member;

struct Cluster {
    const void *identity;
    Cluster *next; /* among the launch's */
    uint32_t size, ended;
    Clock *released[2]; /* by the barrier's even and odd phases */
    Member members[];
};

static CubinService *plain_arrive, *plain_test;

static const char exit_help[] = "a block's shared memory ends with the block; put cluster.sync() "
                                "after the last access to it, in every block of the cluster";

static void join(Block *block)
{
    Launch *launch = block->launch;
    CubinContext *const *contexts = tool_block(block->context)->cluster;
    const void *identity = contexts ? (const void *)contexts : block;
    CubinDim shape = block->context->launch->cluster;
    lock_acquire(&launch->lock);
    Cluster *cluster = launch->clusters;
    while (cluster && cluster->identity != identity)
        cluster = cluster->next;
    if (!cluster) {
        uint32_t size = contexts ? shape.x * shape.y * shape.z : 1;
        cluster = check_alloc(1, sizeof *cluster + size * sizeof(Member));
        *cluster = (Cluster){identity, launch->clusters, .size = size};
        launch->clusters = cluster;
    }
    lock_release(&launch->lock);
    block->cluster = cluster;
    block->rank = 0;
    while (contexts && contexts[block->rank] != block->context)
        block->rank++;
    cluster->members[block->rank].block = block;
}

void cluster_begin_block(Block *block)
{
    if (!tool_block(block->context)->cluster)
        return;
    join(block);
    /* A target that an earlier block left may lead to a peer that has gone. */
    permits_forget_targets(block);
    async_begin_block(block);
}

/* ---- The barrier ---- */

static uint8_t *arrivals_of(const Block *block, uint32_t lane)
{
    return &block->cluster->members[block->rank].arrivals[block_thread(block, lane)];
}

static void service_checked_arrive(CubinContext *context, uint32_t mask, uint64_t imm,
                                   CubinLanes *values)
{
    Block *block = block_of(context);
    if (!block->cluster)
        join(block);
    ordering_fence(block, mask, false);
    FOR_EACH_LANE (lane, mask)
        ++*arrivals_of(block, lane);
    ordering_release_to(block,
                        &block->cluster->released[*arrivals_of(block, trailing_zeros(mask)) % 2]);
    plain_arrive(context, mask, imm, values);
}

static void service_checked_test(CubinContext *context, uint32_t mask, uint64_t imm,
                                 CubinLanes *values)
{
    Block *block = block_of(context);
    uint32_t lane = trailing_zeros(mask);
    block_warp(block)->poll_site = context->site;
    plain_test(context, mask, imm, values);
    if (block->cluster && values[0][lane])
        ordering_acquire_from(block, block->cluster->released[*arrivals_of(block, lane) % 2]);
}

void cluster_install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_arrive = services[CUBIN_SERVICE_CLUSTER_ARRIVE];
    plain_test = services[CUBIN_SERVICE_CLUSTER_TEST];
    services[CUBIN_SERVICE_CLUSTER_ARRIVE] = service_checked_arrive;
    services[CUBIN_SERVICE_CLUSTER_TEST] = service_checked_test;
}

/* ---- Other blocks' shared memory ---- */

/* Not below the cluster's size if the address is in no other block's shared memory. */
static uint64_t rank_at(const Block *block, uint64_t address)
{
    uint64_t offset = address - block->shared_start + (uint64_t)block->rank * CUBIN_CLUSTER_STRIDE;
    uint64_t rank = offset / CUBIN_CLUSTER_STRIDE;
    bool is_in_memory = offset % CUBIN_CLUSTER_STRIDE <= block->launch->shared_bytes;
    return is_in_memory && rank != block->rank ? rank : MOST_BLOCKS;
}

Block *cluster_peer_at(const Block *block, uint64_t address)
{
    const Cluster *cluster = block->cluster;
    uint64_t rank = cluster ? rank_at(block, address) : 0;
    return cluster && rank < cluster->size ? cluster->members[rank].block : NULL;
}

static void report_visit(const Block *block, Visit visit, uint32_t rank, bool has_ended)
{
    const Launch *launch = block->launch;
    Topic topic = {has_ended ? CHECK_USE_AFTER_FREE : CHECK_RACE,
                   .place = block_place(block, visit.site), .order = launch->task->order};
    Draft draft;
    if (!finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "a thread %s the shared memory of block %u of its cluster, which may %s",
                access_verb(visit.how), rank, has_ended ? "have exited" : "not have started");
    Culprit culprit = block_culprit(block, stamp_thread(visit.stamp));
    culprit.block = dim_at(launch->extent, visit.stamp >> launch->block_shift);
    finding_blame(&draft, culprit);
    block_end_finding(block, &draft,
                      has_ended ? exit_help
                                : "put cluster.sync() before the first access to another block");
}

static Visit visit_by(const Access *access, uint32_t lane)
{
    const Block *block = access->block;
    return (Visit){ordering_stamp(block, block_thread(block, lane), block->now),
                   block->context->site, access->how};
}

bool cluster_report_absent_peer(const Access *access, uint32_t lane)
{
    const Cluster *cluster = access->block->cluster;
    uint64_t rank = cluster ? rank_at(access->block, access_address(access, lane)) : 0;
    if (!cluster || rank >= cluster->size)
        return false;
    report_visit(access->block, visit_by(access, lane), (uint32_t)rank,
                 cluster->members[rank].has_ended);
    return true;
}

void cluster_note_remote_access(const Access *access)
{
    const Block *block = access->block;
    /* The owner waits for a signal itself, not for what comes after it. */
    if (access->how.may_signal || async_operation_of(access) == HOOK_MBARRIER)
        return;
    Member *owner = &block->cluster->members[access->target->peer->rank];
    owner->visits[block->rank][block->context->warp] =
        visit_by(access, trailing_zeros(access->lanes));
}

static bool has_waited_for(const Block *block, Stamp stamp)
{
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (ordering_precedes(block, i * WARP_SIZE, stamp))
            return true;
    return false;
}

static void check_visits(const Block *block)
{
    const Member *member = &block->cluster->members[block->rank];
    for (uint32_t rank = 0; rank < block->cluster->size; rank++) {
        for (uint32_t i = 0; i < block->warp_count; i++) {
            Visit visit = member->visits[rank][i];
            if (visit.stamp && !has_waited_for(block, visit.stamp))
                report_visit(block, visit, block->rank, true);
        }
    }
}

static void dissolve(Launch *launch, Cluster *cluster)
{
    lock_acquire(&launch->lock);
    Cluster **link = &launch->clusters;
    while (*link != cluster)
        link = &(*link)->next;
    *link = cluster->next;
    lock_release(&launch->lock);
    clock_release(cluster->released[0]);
    clock_release(cluster->released[1]);
    free(cluster);
}

void cluster_end_block(Block *block)
{
    Cluster *cluster = block->cluster;
    if (!cluster)
        return;
    if (!block_is_abandoned(block) && !block->is_exhausted)
        check_visits(block);
    cluster->members[block->rank].block = NULL;
    cluster->members[block->rank].has_ended = true;
    for (uint32_t rank = 0; rank < cluster->size; rank++)
        if (cluster->members[rank].block)
            permits_forget_targets(cluster->members[rank].block);
    block->cluster = NULL;
    if (++cluster->ended == cluster->size)
        dissolve(block->launch, cluster);
}

void cluster_end_launch(Launch *launch)
{
    while (launch->clusters)
        dissolve(launch, launch->clusters);
}
