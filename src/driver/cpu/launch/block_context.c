/* Running blocks in a block context, with their faults caught. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "driver/cpu/core/tool.h"
#include "driver/cpu/launch/grid.h"

enum {
    SPARE_LIMIT = 256,
    /* A GPU notices no overrun this small either. */
    SHARED_SLACK = 4096,
    /* A GPU keeps as much before it. And a masked load is slow if it touches an unmapped page. */
    SHARED_MARGIN = 1024,
    REPLAY_POLLS = 1000,
    POISON = 0xa5,
};

static Lock lock;
static BlockContext *spares;
static size_t spare_count;

BlockContext *block_context_take(void)
{
    lock_acquire(&lock);
    BlockContext *block = spares;
    if (block) {
        spares = block->next;
        spare_count--;
    }
    lock_release(&lock);
    if (!block && (block = aligned_alloc(64, align_up(sizeof *block, 64)))) {
        memset(block, 0, offsetof(BlockContext, scheduler.warps));
        block->context.owner = block;
        block->scheduler.context = &block->context;
    }
    return block;
}

void block_context_give_back(BlockContext *block)
{
    lock_acquire(&lock);
    bool is_kept = spare_count < SPARE_LIMIT;
    if (is_kept) {
        block->next = spares;
        spares = block;
        spare_count++;
    }
    lock_release(&lock);
    if (is_kept)
        return;
    scratch_release(&block->shared);
    scratch_release(&block->local);
    scratch_release(&block->frames);
    free(block->printed.bytes);
    free(block);
}

static _Noreturn void give_up(BlockContext *block, FaultKind kind)
{
    fault_raise(&block->context, kind, 0, NULL);
}

static void equip(BlockContext *block, const CubinKernel *kernel)
{
    const Grid *grid = block->grid;
    size_t coarsening = max_u32(kernel->coarsening, 1);
    size_t groups = div_round_up(grid_block_threads(grid), kernel->group_size) * coarsening;
    size_t shared = cubin_shared_stride(kernel, &grid->launch) * coarsening;
    block->kernel = block->scheduler.kernel = kernel;
    /* The checker places every fault itself. */
    block->is_specialised = kernel != grid->generic && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
    block->scheduler.observer = cpu_tool.observer;
    block->context.launch = &grid->launch;
    block->context.access_mask = block->printed.lanes = 0;
    if (!scratch_reserve(&block->shared, SHARED_MARGIN + shared + SHARED_SLACK) ||
        !scratch_reserve(&block->local, groups * kernel->group_size * grid->launch.local_bytes) ||
        !scratch_reserve(&block->frames, groups * kernel->frame_bytes))
        give_up(block, FAULT_NO_MEMORY);
    block->context.shared = block->shared.bytes + SHARED_MARGIN;
    block->context.local = block->local.bytes;
    block->context.frames = block->frames.bytes;
    if (grid->shuffle)
        memset(block->context.shared, POISON, shared);
    if (cpu_tool.equipped)
        cpu_tool.equipped(block);
}

void block_context_abandon(BlockContext *block)
{
    if (block->is_watched && cpu_tool.block_ended)
        cpu_tool.block_ended(block->grid, &block->context);
    block->is_watched = false;
}

static bool go_on(BlockContext *block)
{
    ExecStatus status = exec_resume(&block->scheduler);
    if (status == EXEC_DEADLOCK || (status == EXEC_POLLING && cpu_tool.block_polled &&
                                    cpu_tool.block_polled(block->grid, &block->scheduler)))
        give_up(block, FAULT_DEADLOCK);
    if (status == EXEC_DONE)
        block_context_abandon(block);
    return status == EXEC_DONE;
}

static bool begin(BlockContext *block, uint64_t index)
{
    Grid *grid = block->grid;
    block->context.block_index = dim_at(grid->launch.grid, index);
    if (cpu_tool.block_began) {
        cpu_tool.block_began(grid, &block->context);
        block->is_watched = true;
    }
    if (block->kernel->run_blocks) {
        block->kernel->run_blocks(&block->context, index, 1);
        block_context_abandon(block);
        return true;
    }
    block->scheduler.shuffle = grid->shuffle ? scramble(grid->shuffle + index) | 1 : 0;
    exec_begin(&block->scheduler, block->context.block_index);
    return go_on(block);
}

typedef struct Task {
    enum { TASK_RUN, TASK_BEGIN, TASK_RESUME } kind;
    const CubinKernel *kernel;
    uint64_t first, count;
} Task;

static bool perform(BlockContext *block, const Task *task)
{
    if (task->kind == TASK_RESUME)
        return go_on(block);
    equip(block, task->kernel);
    if (task->kind == TASK_BEGIN)
        return begin(block, task->first);
    if (task->kernel->run_blocks && !cpu_tool.block_began) {
        task->kernel->run_blocks(&block->context, task->first, task->count);
        return true;
    }
    for (uint64_t i = 0; i < task->count; i++) {
        unsigned polls = 0;
        for (bool is_over = begin(block, task->first + i); !is_over; is_over = go_on(block))
            if (block->is_replay ? ++polls > REPLAY_POLLS : block->grid->context->error != 0)
                return true;
    }
    return true;
}

typedef enum Outcome { OUTCOME_OVER, OUTCOME_WAITING, OUTCOME_FAULT } Outcome;

static Outcome attempt(BlockContext *block, const Task *task)
{
    block->catcher.signal = 0;
    if (sigsetjmp(block->catcher.escape, 0)) {
        signals_set_catcher(NULL);
        if (block->catcher.signal)
            fault_from_signal(block);
        return OUTCOME_FAULT;
    }
    signals_set_catcher(&block->catcher);
    bool is_over = perform(block, task);
    signals_set_catcher(NULL);
    return is_over ? OUTCOME_OVER : OUTCOME_WAITING;
}

/* Specialised code does not know which thread it is running, so its blocks run again. */
static Fault place_fault(BlockContext *block)
{
    const Grid *grid = block->grid;
    Fault rough = block->fault;
    bool is_of_memory = rough.kind == FAULT_ADDRESS || rough.kind == FAULT_MISALIGNED ||
                        rough.kind == FAULT_MISALIGNED_ROW;
    if (!block->is_specialised || !is_of_memory || grid->context->error)
        return rough;
    CubinDim at = rough.block, extent = grid->launch.grid;
    uint64_t first = at.x + extent.x * (at.y + (uint64_t)extent.y * at.z);
    uint64_t count = min_u64(max_u32(block->kernel->coarsening, 1), grid->block_count - first);
    block->is_replay = true;
    Outcome outcome = attempt(block, &(Task){TASK_RUN, grid->generic, first, count});
    block->is_replay = false;
    block_context_abandon(block);
    return outcome == OUTCOME_FAULT && block->fault.has_thread ? block->fault : rough;
}

static bool run_guarded(BlockContext *block, const Task *task)
{
    Outcome outcome = attempt(block, task);
    if (outcome == OUTCOME_WAITING)
        return false;
    if (outcome == OUTCOME_FAULT) {
        if (block->is_specialised)
            block_context_abandon(block);
        Fault fault = place_fault(block);
        fault_report(block->grid, &fault);
    }
    block_context_abandon(block);
    return true;
}

void block_context_run(BlockContext *block, Grid *grid, const CubinKernel *kernel, uint64_t first,
                       uint64_t count)
{
    block->grid = grid;
    run_guarded(block, &(Task){TASK_RUN, kernel, first, count});
}

bool block_context_begin(BlockContext *block, Grid *grid, const CubinKernel *kernel, uint64_t index)
{
    block->grid = grid;
    return run_guarded(block, &(Task){TASK_BEGIN, kernel, index, 1});
}

bool block_context_resume(BlockContext *block)
{
    return run_guarded(block, &(Task){.kind = TASK_RESUME});
}
