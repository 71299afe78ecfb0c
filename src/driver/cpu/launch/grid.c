/* Which blocks run next.
 *
 * Most kernels wait for nothing outside a block. Workers take their blocks in ascending batches,
 * each of which grows until it takes about STEP_NS; or, if they read the same columns, swizzled
 * in groups of a few rows. The blocks of a kernel that polls are taken one at a time, and one that
 * is waiting is parked so that others can run. So are clusters, each as a whole. Until one of its
 * blocks has waited, a kernel that can try lockstep is taken in short batches. */
#include "driver/cpu/launch/grid.h"

#include "base/random.h"
#include "driver/cpu/core/settings.h"
#include "driver/cpu/launch/cluster.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/module/code.h"
#include "driver/tool.h"

enum {
    STEP_NS = 200000,
    SHORTEST_STEP_DIVISOR = 64,
    SHARE_NS = 8000, /* a few times what it costs to bring in a worker that is awake */
    TRIVIAL_NS = 1000,
    LONG_SHARE_NS = 50000,
    BATCH_GROWTH = 4,
    SWIZZLE_ROWS = 8, /* few, as what each row of blocks reads should stay cached too */
    POLLING_STEP_NS = 50000,
    TURNS_IN_A_STEP = 16,
    MOST_BLOCKS_IN_A_TURN = 256,
    LONGEST_BACKOFF = 4096, /* in blocks */
    FIRST_PATIENCE_NS = 200000000,
    /* Programs count on as many blocks being resident at once as the largest GPUs hold. */
    LARGEST_GPU_SMS = 192,
};

static const CubinKernel *choose_code(const Grid *grid)
{
    const CubinKernel *specialised = grid->shaped->specialised;
    return specialised && !grid->launch.resolve && cubin_kernel_accepts(specialised, &grid->launch)
               ? specialised
               : grid->generic;
}

/* How many workers so much work deserves. Unless it is long, one core is left to the host, which is
 * either launching more or about to help. */
static uint32_t width_for(const Grid *grid, uint64_t ns)
{
    bool is_long = ns >= (uint64_t)settings.workers * LONG_SHARE_NS;
    uint64_t width = is_long ? settings.workers : min_u64(ns / SHARE_NS + 1, settings.cores - 1);
    return (uint32_t)max_u64(1, min_u64(width, grid->op.full_width));
}

/* A search may end by trapping in one block, while those before it would compute for ever. A GPU
 * runs them side by side. So while no block ends, more threads start more of them, ever less often.
 */
static bool is_stalled(Op *op, uint64_t now_ns)
{
    Grid *grid = (Grid *)op;
    uint64_t since = grid->stepped_at_ns;
    if (since && (now_ns < since + grid->patience_ns || grid->next_block >= grid->block_count))
        return false;
    grid->stepped_at_ns = now_ns;
    grid->patience_ns =
        since ? 2 * grid->patience_ns : max_u64(grid->patience_ns, FIRST_PATIENCE_NS);
    return since != 0;
}

static void note_progress(Grid *grid, uint64_t step_ns)
{
    grid->stepped_at_ns = 0;
    if (grid->patience_ns < 2 * step_ns)
        grid->patience_ns = 2 * step_ns;
    if (grid->op.width > grid->op.full_width)
        grid->op.width = grid->op.full_width;
}

static void account(Grid *grid, const CubinKernel *kernel, uint64_t ns)
{
    if (grid->op.class->is_stalled)
        note_progress(grid, ns);
    uint32_t width = width_for(grid, grid->busy_ns += ns);
    if (grid->op.width < width)
        grid->op.width = width;
    if (kernel == grid->generic && !grid->launch.resolve)
        code_charge(grid->shaped, ns);
}

static BlockContext *block_context_for(Grid *grid, WorkerToken *token)
{
    if (!token->block && !(token->block = block_context_take()))
        fault_report(grid, &(Fault){.kind = FAULT_NO_MEMORY});
    else
        token->block->context.sm = token->index;
    return token->block;
}

/* Batches shrink towards the end, so that the workers finish together. */
static uint64_t batch_size(const Grid *grid, const CubinKernel *kernel, uint64_t batch)
{
    if (grid->shuffle)
        return 1;
    /* Of a coarse block's shared memories, only the first is aligned. */
    if (grid->aligns_shared && kernel->coarsening > 1)
        return 1;
    uint64_t left = grid->block_count - min_u64(grid->next_block, grid->block_count);
    uint64_t coarsening = max_u32(kernel->coarsening, 1), workers = grid->op.full_width;
    uint64_t count = min_u64(batch, max_u64(left / (2 * workers), batch / SHORTEST_STEP_DIVISOR));
    /* So far the batch is an estimate from another launch. */
    if (!grid->busy_ns)
        count = min_u64(count, left / (2 * workers));
    bool is_too_coarse = count < coarsening && left < 2 * coarsening * workers;
    return is_too_coarse ? max_u64(count, 1) : align_up(max_u64(count, 1), coarsening);
}

/* The block that runs at this place, when each group of the grid's rows runs column by column. */
static uint64_t swizzled_index(CubinDim extent, uint64_t place)
{
    uint64_t column = place % extent.x, y = place / extent.x % extent.y, row = y % SWIZZLE_ROWS;
    uint64_t rows = min_u64(SWIZZLE_ROWS, extent.y - (y - row)), within = row * extent.x + column;
    return place - within + within % rows * extent.x + within / rows;
}

static void run_places(BlockContext *block, Grid *grid, const CubinKernel *kernel, uint64_t first,
                       uint64_t count)
{
    if (grid->shuffle)
        block_context_run(block, grid, kernel,
                          shuffled_index(first, grid->block_count, grid->shuffle), 1);
    else if (grid->is_swizzled)
        for (uint64_t place = first; place < first + count && !grid->context->error; place++)
            block_context_run(block, grid, kernel, swizzled_index(grid->launch.grid, place), 1);
    else
        block_context_run(block, grid, kernel, first, count);
}

static OpStep run_batch(Op *op, WorkerToken *token)
{
    Grid *grid = (Grid *)op;
    const CubinKernel *kernel = choose_code(grid);
    uint64_t batch = grid->batch, count = batch_size(grid, kernel, batch);
    uint64_t first = atomic_fetch_add(&grid->next_block, count);
    BlockContext *block =
        first >= grid->block_count || grid->context->error ? NULL : block_context_for(grid, token);
    if (!block)
        return OP_DRAINED;
    count = min_u64(count, grid->block_count - first);
    if (first == 0)
        code_begin_grid(grid->shaped);
    uint64_t start = monotonic_ns();
    run_places(block, grid, kernel, first, count);
    uint64_t ns = monotonic_ns() - start;
    account(grid, kernel, ns);
    if (first + count == grid->block_count)
        return OP_DRAINED;
    uint64_t fitting = min_u64(count * STEP_NS / (ns + 1), max_u64(batch, count * BATCH_GROWTH));
    if (fitting < batch / 2 || fitting > batch * 2)
        grid->batch = fitting;
    return OP_MORE;
}

static OpStep run_whole(Op *op, WorkerToken *token)
{
    Grid *grid = (Grid *)op;
    BlockContext *block = grid->context->error ? NULL : block_context_for(grid, token);
    if (block)
        block_context_run(block, grid, choose_code(grid), 0, grid->block_count);
    return OP_DRAINED;
}

static BlockContext *unpark(Parking *parking)
{
    Parked *parked = parking_take(parking);
    return parked ? (BlockContext *)((char *)parked - offsetof(BlockContext, parked)) : NULL;
}

/* ---- Kernels that poll ---- */

static bool has_both_schedules(const Grid *grid, const CubinKernel *kernel)
{
    return kernel->run_blocks && kernel->regions && !grid->shuffle && !cpu_tool.block_began &&
           !grid_has_clusters(grid);
}

/* A block that leaves lockstep has wasted some time, so ever more of those after it do not try. */
static bool should_try_lockstep(Code *code)
{
    uint32_t left = atomic_load_explicit(&code->blocks_to_back_off, memory_order_relaxed);
    if (left)
        atomic_store_explicit(&code->blocks_to_back_off, left - 1, memory_order_relaxed);
    return !left;
}

static void note_lockstep(Code *code, const CubinContext *context)
{
    if ((context->has_waited || context->has_left) && !code->has_waited)
        code->has_waited = true;
    if (context->has_left)
        code->blocks_to_back_off = code->backoff = min_u32(2 * code->backoff + 1, LONGEST_BACKOFF);
    else if (code->backoff)
        code->backoff = code->backoff / 2;
}

/* In a batch, a block could not begin until those before it had ended, and others would wait. */
static uint64_t blocks_in_turn(const Grid *grid, const CubinKernel *kernel)
{
    if (!has_both_schedules(grid, kernel) || grid->shaped->has_waited)
        return 1;
    return batch_size(grid, kernel, min_u64(grid->batch / TURNS_IN_A_STEP, MOST_BLOCKS_IN_A_TURN));
}

/* The count of residents rises first, so that the grid never looks finished while it is not. A
 * batch counts as one. */
static bool admit(Grid *grid, uint64_t count, uint64_t *first)
{
    Parking *parking = &grid->parking;
    if (grid->next_block >= grid->cluster_count || parking->resident >= parking->limit)
        return false;
    parking->resident++;
    if ((*first = atomic_fetch_add(&grid->next_block, count)) < grid->cluster_count)
        return true;
    parking->resident--;
    return false;
}

static OpStep end_turn(Grid *grid, WorkerToken *token, BlockContext *block, bool is_over)
{
    if (!is_over) {
        if (block == token->block)
            token->block = NULL;
        parking_put(&grid->parking, &block->parked);
        return OP_POLLING;
    }
    parking_leave(&grid->parking, &block->parked);
    if (block != token->block)
        block_context_give_back(block);
    return OP_MORE;
}

/* Gives each block of a batch its first turn. */
static OpStep begin_turns(Grid *grid, WorkerToken *token, const CubinKernel *kernel, uint64_t index,
                          uint64_t end)
{
    for (BlockContext *block; (block = block_context_for(grid, token)); index++) {
        bool tries = has_both_schedules(grid, kernel) && should_try_lockstep(grid->shaped);
        if (tries) {
            index += block_context_try_lockstep(block, grid, kernel, index, end - index);
            note_lockstep(grid->shaped, &block->context);
        }
        if (index == end)
            return end_turn(grid, token, block, true);
        block->parked.index = index;
        bool is_over = tries                     ? block_context_resume(block)
                       : grid_has_clusters(grid) ? cluster_begin(block, grid, kernel, index)
                                                 : block_context_begin(block, grid, kernel, index);
        if (index + 1 == end || grid->context->error)
            return end_turn(grid, token, block, is_over);
        grid->parking.resident++;
        end_turn(grid, token, block, is_over);
    }
    return OP_DRAINED;
}

/* Gives a turn to new blocks if there is room, or else to one that is parked. Counts the new. */
static OpStep take_turn(Grid *grid, WorkerToken *token, const CubinKernel *kernel, uint64_t *begun)
{
    if (grid->context->error)
        return OP_DRAINED;
    uint64_t first, count = blocks_in_turn(grid, kernel);
    if (admit(grid, count, &first)) {
        if (first == 0)
            code_begin_grid(grid->shaped);
        *begun += count;
        return begin_turns(grid, token, kernel, first, min_u64(first + count, grid->cluster_count));
    }
    BlockContext *block = unpark(&grid->parking);
    if (block)
        return end_turn(grid, token, block,
                        grid_has_clusters(grid) ? cluster_resume(block)
                                                : block_context_resume(block));
    bool all_begun = grid->next_block >= grid->cluster_count;
    return all_begun && grid->parking.resident == 0 ? OP_DRAINED : OP_IDLE;
}

static OpStep take_turns(Op *op, WorkerToken *token)
{
    Grid *grid = (Grid *)op;
    const CubinKernel *kernel = choose_code(grid);
    uint64_t start = monotonic_ns(), now, begun = 0;
    bool any_ended = false;
    OpStep step;
    do {
        step = take_turn(grid, token, kernel, &begun);
        any_ended |= step == OP_MORE;
        now = monotonic_ns();
    } while ((step == OP_MORE || step == OP_POLLING) && now - start < POLLING_STEP_NS);
    account(grid, kernel, now - start);
    if (step == OP_MORE && !grid->shaped->has_waited)
        grid->batch = begun * STEP_NS / (now - start);
    if (any_ended || step == OP_POLLING)
        parking_review(&grid->parking, any_ended, now);
    return any_ended && step == OP_POLLING ? OP_MORE : step;
}

/* ---- The whole grid ---- */

static void finish(Op *op)
{
    Grid *grid = (Grid *)op;
    for (BlockContext *block; grid->parking.oldest && (block = unpark(&grid->parking));) {
        (grid_has_clusters(grid) ? cluster_abandon : block_context_abandon)(block);
        parking_leave(&grid->parking, &block->parked);
        block_context_give_back(block);
    }
    if (grid->workspace)
        memory_free(grid->workspace);
    if (!op->is_trivial)
        code_end_grid(grid->shaped, grid->busy_ns / grid->block_count);
    handle_release(grid->function->module);
}

static void prepare_parking(Grid *grid)
{
    Parking *parking = &grid->parking;
    parking->least_limit = grid->cooperative ? (uint32_t)grid->cluster_count : 2 * settings.workers;
    parking->most_limit = LARGEST_GPU_SMS *
                          function_occupancy(grid->function, grid_block_threads(grid), 0) /
                          (uint32_t)(grid->block_count / grid->cluster_count);
    atomic_init(&parking->limit, parking->least_limit);
}

/* A kernel's first launches are never run by their caller, so that a program which forgets to wait
 * for them fails as it does on a GPU. */
static bool is_trivial(const Grid *grid, uint64_t expected_ns)
{
    return expected_ns <= TRIVIAL_NS && grid->generic->flags & CUBIN_KERNEL_STRAIGHT &&
           code_is_familiar(grid->shaped) && !grid->cooperative && !grid_has_clusters(grid) &&
           !settings.shuffle && !cpu_tool.submitted;
}

/* A prediction must not count how long a block happens to wait for another worker. And where it
 * costs little, the checker's findings must not depend on which worker wins a lock. */
static bool runs_in_order(const Grid *grid)
{
    enum { FEW_BLOCKS = 16 };
    bool is_small_check = cpu_tool.hooks == CUBIN_HOOKS_CHECK && !grid->cooperative &&
                          grid->block_count <= FEW_BLOCKS;
    return (grid->generic->flags & CUBIN_KERNEL_POLLS) &&
           (cpu_tool.hooks == CUBIN_HOOKS_PREDICT || is_small_check);
}

void grid_prepare(Grid *grid)
{
    static const OpClass in_batches = {run_batch, finish, .runs_kernel = true};
    static const OpClass in_turns = {take_turns, finish, .runs_kernel = true};
    static const OpClass with_traps = {run_batch, finish, is_stalled, .runs_kernel = true};
    static const OpClass at_once = {run_whole, finish, .runs_kernel = true};
    bool takes_turns = grid->generic->flags & CUBIN_KERNEL_POLLS || grid_has_clusters(grid);
    uint64_t block_ns = atomic_load_explicit(&grid->shaped->block_ns, memory_order_relaxed);
    uint64_t expected_ns;
    if (!block_ns || __builtin_mul_overflow(block_ns, grid->block_count, &expected_ns))
        expected_ns = UINT64_MAX;
    if (is_trivial(grid, expected_ns)) {
        grid->op.class = &at_once;
        grid->op.solo = grid->op.is_trivial = true;
        return;
    }
    bool traps = grid->generic->flags & CUBIN_KERNEL_TRAPS && grid->block_count > 1 &&
                 !(grid->generic->flags & CUBIN_KERNEL_STRAIGHT);
    grid->op.class = takes_turns ? &in_turns : traps ? &with_traps : &in_batches;
    grid->is_swizzled = grid->launch.grid.y > 1 && !cpu_tool.block_began &&
                        choose_code(grid)->flags & CUBIN_KERNEL_SHARES_COLUMNS;
    grid->op.solo = grid->cluster_count == 1 || runs_in_order(grid);
    grid->op.full_width = (uint32_t)min_u64(grid->cluster_count, settings.workers);
    atomic_init(&grid->op.width, width_for(grid, expected_ns));
    atomic_init(&grid->batch, block_ns ? STEP_NS / block_ns : 1);
    if (takes_turns)
        prepare_parking(grid);
    if (settings.shuffle)
        grid->shuffle = schedule_random() | 1;
}
