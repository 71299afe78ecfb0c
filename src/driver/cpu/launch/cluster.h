/* Clusters of several blocks. Each block has a context of its own, and they take turns on one
 * worker. Another context, the host, stands for them all when they are parked. */
#pragma once

#include "driver/cpu/launch/grid.h"

struct Cluster {
    CubinContext *members[DEVICE_CLUSTER_BLOCKS]; /* by rank */
    uint32_t size;
    uint32_t begun, running; /* a bit for each rank */
    uint32_t withdrawn;      /* likewise: it has finished, and its shared memory faults */
    bool is_pipeline;        /* a block has signalled an mbarrier of another */
    Scratch row;             /* the addresses of their shared memories */
    const CubinKernel *kernel;
    uint64_t index;
};

/* These three are as the same for a block context. `index` counts the grid's clusters. */
bool cluster_begin(BlockContext *host, Grid *grid, const CubinKernel *kernel, uint64_t index);
bool cluster_resume(BlockContext *host);
void cluster_abandon(BlockContext *host);
/* Frees the cluster that a context has hosted, if any. */
void cluster_destroy(BlockContext *host);

/* A block that is in no larger cluster makes one by itself. */
static inline uint32_t cluster_size(const BlockContext *block)
{
    return block->cluster ? block->cluster->size : 1;
}

static inline BlockContext *cluster_member(BlockContext *block, uint32_t rank)
{
    return block->cluster ? block_context_of(block->cluster->members[rank]) : block;
}

/* Whether a real address is where mapa leads for a block that has finished, or does not exist. */
bool cluster_lacks_block_at(const BlockContext *block, uint64_t real);

CubinService service_cluster_arrive, service_cluster_test, service_mbarrier_arrive;
