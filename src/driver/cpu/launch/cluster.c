#include "driver/cpu/launch/cluster.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/random.h"
#include "driver/cpu/module/cluster_shape.h"
#include "kernel_rt/routines/routines.h"

/* Blocks that poll are most likely waiting for each other, so each has several turns in a row. */
enum { ROUNDS_BEFORE_PARKING = 16 };

void cluster_destroy(BlockContext *host)
{
    Cluster *cluster = host->hosted;
    if (!cluster)
        return;
    for (uint32_t rank = 0; rank < cluster->size; rank++) {
        BlockContext *member = block_context_of(cluster->members[rank]);
        scratch_release(&member->shared);
        member->cluster = NULL;
        member->has_canary = false;
        block_context_give_back(member);
    }
    scratch_release(&cluster->row);
    free(cluster);
    host->hosted = NULL;
}

static bool add_member(Cluster *cluster)
{
    BlockContext *member = block_context_take();
    if (!member)
        return false;
    member->cluster = cluster;
    member->has_canary = false;
    cluster->members[cluster->size] = &member->context;
    return scratch_map_in_row(&member->shared, &cluster->row, cluster->size++);
}

static bool provide_cluster(BlockContext *host, uint32_t size)
{
    if (host->hosted && host->hosted->size == size)
        return true;
    cluster_destroy(host);
    Cluster *cluster = host->hosted = calloc(1, sizeof *cluster);
    bool has_room = cluster && scratch_reserve_row(&cluster->row, size);
    while (has_room && cluster->size < size)
        has_room = add_member(cluster);
    if (!has_room)
        cluster_destroy(host);
    return has_room;
}

static uint64_t block_index(const CubinLaunch *launch, uint64_t cluster_index, uint32_t rank)
{
    CubinDim grid = launch->grid, shape = launch->cluster;
    CubinDim clusters = {grid.x / shape.x, grid.y / shape.y, grid.z / shape.z};
    CubinDim at = dim_at(clusters, cluster_index), within = dim_at(shape, rank);
    uint64_t x = at.x * shape.x + within.x, y = at.y * shape.y + within.y,
             z = at.z * shape.z + within.z;
    return x + grid.x * (y + grid.y * z);
}

/* ---- Blocks that are not there ---- */

static void protect(Cluster *cluster, uint32_t rank, int protection)
{
    const Scratch *shared = &block_context_of(cluster->members[rank])->shared;
    mprotect(shared->bytes, shared->size, protection);
}

/* That takes a system call, so specialised code does it only for a grid's first cluster. The blocks
 * of a pipeline keep in step on a GPU, and many a program counts on that for its last signals. */
static bool withdraws_finished_blocks(const BlockContext *host)
{
    const Cluster *cluster = host->hosted;
    bool is_sampled = cluster->kernel == host->grid->generic || cluster->index == 0;
    bool is_strict = host->grid->shuffle || (is_sampled && !cluster->is_pipeline);
    return is_strict && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
}

static void finish_member(BlockContext *host, uint32_t rank)
{
    Cluster *cluster = host->hosted;
    cluster->running &= ~(1U << rank);
    if (!cluster->running || !withdraws_finished_blocks(host))
        return;
    cluster->withdrawn |= 1U << rank;
    protect(cluster, rank, PROT_NONE);
}

bool cluster_lacks_block_at(const BlockContext *block, uint64_t real)
{
    uintptr_t nowhere = (uintptr_t)block->context.shared - CUBIN_CLUSTER_STRIDE / 2;
    if (real - nowhere < cubin_shared_stride(block->kernel, &block->grid->launch))
        return block->grid->launch.has_clusters;
    FOR_EACH_LANE (rank, block->cluster ? block->cluster->withdrawn : 0) {
        const Scratch *shared = &block_context_of(block->cluster->members[rank])->shared;
        if (real - (uintptr_t)shared->bytes < shared->size)
            return true;
    }
    return false;
}

void service_mbarrier_arrive(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    Cluster *cluster = block_context_of(context)->cluster;
    uint64_t own = (uintptr_t)context->shared - context->launch->bias;
    FOR_EACH_LANE (lane, cluster ? mask : 0)
        cluster->is_pipeline |= values[0][lane] - own >= CUBIN_CLUSTER_STRIDE / 2;
    routine_mbarrier_arrive(context, mask, imm, values);
}

/* ---- Taking turns ---- */

static void give_turn(BlockContext *host, uint32_t rank)
{
    Cluster *cluster = host->hosted;
    BlockContext *member = block_context_of(cluster->members[rank]);
    uint32_t bit = 1U << rank;
    bool is_over;
    if (cluster->begun & bit) {
        is_over = block_context_resume(member);
    } else {
        cluster->begun |= bit;
        member->context.sm = host->context.sm;
        is_over = block_context_begin(member, host->grid, cluster->kernel,
                                      block_index(&host->grid->launch, cluster->index, rank));
    }
    if (is_over)
        finish_member(host, rank);
}

bool cluster_resume(BlockContext *host)
{
    const Grid *grid = host->grid;
    Cluster *cluster = host->hosted;
    uint32_t first = grid->shuffle ? (uint32_t)(scramble(grid->shuffle + cluster->index) >> 48) : 0;
    for (uint32_t turn = 0; cluster->running && turn < ROUNDS_BEFORE_PARKING * cluster->size;
         turn++) {
        uint32_t rank = (first + turn) % cluster->size;
        if (grid->context->error)
            cluster_abandon(host);
        else if (cluster->running >> rank & 1)
            give_turn(host, rank);
    }
    return !cluster->running;
}

bool cluster_begin(BlockContext *host, Grid *grid, const CubinKernel *kernel, uint64_t index)
{
    if (!provide_cluster(host, (uint32_t)cluster_shape_blocks(grid->launch.cluster))) {
        fault_report(grid, &(Fault){.kind = FAULT_NO_MEMORY});
        return true;
    }
    Cluster *cluster = host->hosted;
    host->grid = grid;
    cluster->kernel = kernel;
    cluster->index = index;
    FOR_EACH_LANE (rank, cluster->withdrawn)
        protect(cluster, rank, PROT_READ | PROT_WRITE);
    cluster->begun = cluster->withdrawn = 0;
    cluster->is_pipeline = false;
    cluster->running = (uint32_t)low_bits(cluster->size);
    return cluster_resume(host);
}

void cluster_abandon(BlockContext *host)
{
    Cluster *cluster = host->hosted;
    FOR_EACH_LANE (rank, cluster->running & cluster->begun)
        block_context_abandon(block_context_of(cluster->members[rank]));
    cluster->running = 0;
}

/* ---- The cluster's barrier ---- */

void service_cluster_arrive(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm, (void)values;
    block_context_of(context)->scheduler.warps[context->warp].at_cluster_barrier |= mask;
}

/* Threads that have finished are not waited for. */
static bool have_all_arrived(BlockContext *block)
{
    if (block->cluster && block->cluster->begun != low_bits(block->cluster->size))
        return false;
    for (uint32_t rank = 0; rank < cluster_size(block); rank++) {
        const ExecBlock *member = &cluster_member(block, rank)->scheduler;
        for (uint32_t i = 0; i < member->warp_count; i++)
            if (member->warps[i].alive & ~member->warps[i].at_cluster_barrier)
                return false;
    }
    return true;
}

static void begin_next_phase(BlockContext *block)
{
    for (uint32_t rank = 0; rank < cluster_size(block); rank++) {
        ExecBlock *member = &cluster_member(block, rank)->scheduler;
        for (uint32_t i = 0; i < member->warp_count; i++)
            member->warps[i].at_cluster_barrier = 0;
    }
}

void service_cluster_test(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)imm;
    BlockContext *block = block_context_of(context);
    const ExecWarp *warp = &block->scheduler.warps[context->warp];
    if ((warp->at_cluster_barrier & mask) && have_all_arrived(block))
        begin_next_phase(block);
    FOR_EACH_LANE (lane, mask)
        values[0][lane] = !(warp->at_cluster_barrier >> lane & 1);
}
