/* Running blocks in a block context, with their faults caught. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "driver/cpu/launch/cluster.h"
#include "driver/cpu/launch/deferred.h"
#include "driver/cpu/launch/dry_run.h"
#include "driver/cpu/launch/late_products.h"
#include "driver/cpu/launch/shared.h"
#include "driver/report.h"
#include "driver/tool.h"
#include "kernel_rt/line_locks.h"

enum {
    SPARE_LIMIT = 256,
    DRY_RUN_POLLS = 1000,
    /* A GPU does not fault just outside a thread's frame, as in `a[j] > key && j >= 0`. */
    LOCAL_MARGIN = 1024,
    INDEPENDENT_THREADS_SM = 70,
    LONGEST_HOLD_NS = 1000000000,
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
        block->context.owner = &block->tool;
        block->scheduler.context = &block->context;
        signals_add_catcher(&block->catcher);
    }
    return block;
}

void block_context_give_back(BlockContext *block)
{
    cluster_destroy(block);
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
    signals_remove_catcher(&block->catcher);
    free(block->deferred.items);
    scratch_release(&block->shared);
    scratch_release(&block->shared_slots);
    scratch_release(&block->local);
    scratch_release(&block->frames);
    free(block->printed.bytes);
    free(block);
}

static _Noreturn void give_up(BlockContext *block, FaultKind kind)
{
    fault_raise(&block->context, kind, 0, NULL);
}

typedef struct Task {
    enum { TASK_RUN, TASK_BEGIN, TASK_RESUME, TASK_TRY_LOCKSTEP } kind;
    const CubinKernel *kernel;
    uint64_t first, count;
} Task;

static void equip(BlockContext *block, const Task *task)
{
    const Grid *grid = block->grid;
    const CubinKernel *kernel = task->kernel;
    size_t groups =
        div_round_up(grid_block_threads(grid), kernel->group_size) * max_u32(kernel->coarsening, 1);
    block->kernel = block->scheduler.kernel = kernel;
    /* The checker places every fault itself. */
    block->is_specialised = kernel != grid->generic && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
    block->scheduler.observer = cpu_tool.observer;
    block->context.launch = block->dry_run ? dry_run_launch(block->dry_run) : &grid->launch;
    block->context.access_mask = block->printed.lanes = block->reachable_count = 0;
    block->first_suspect = task->first;
    block->suspect_count = task->count;
    size_t local_bytes = groups * kernel->group_size * grid->launch.local_bytes;
    if (!shared_place(block, task->count) ||
        !scratch_reserve(&block->local, LOCAL_MARGIN + local_bytes + LOCAL_MARGIN) ||
        !scratch_reserve(&block->frames, groups * kernel->frame_bytes))
        give_up(block, FAULT_NO_MEMORY);
    block->context.local = block->local.bytes + LOCAL_MARGIN;
    block->context.frames = block->frames.bytes;
    block->tool =
        (ToolBlock){NULL,   grid->op.note,     grid->function->module->cubin,
                    kernel, &block->scheduler, block->cluster ? block->cluster->members : NULL};
    if (cpu_tool.equipped)
        cpu_tool.equipped(&block->context);
}

void block_context_abandon(BlockContext *block)
{
    if (block->is_watched && cpu_tool.block_ended)
        cpu_tool.block_ended(&block->context);
    block->is_watched = false;
    block->deferred.count = 0;
    late_products_forget(block);
}

/* Code for the cards before Volta counts on a warp to stay together. If its lanes wait for each
 * other all the same, it would hang on those cards; here they are let go after a while. */
static void review_hold(BlockContext *block)
{
    Function *function = block->grid->function;
    if (!exec_is_held_by_spinning(&block->scheduler)) {
        block->spinning_since_ns = 0;
    } else if (!block->spinning_since_ns) {
        block->spinning_since_ns = coarse_ns();
    } else if (coarse_ns() - block->spinning_since_ns > LONGEST_HOLD_NS &&
               !atomic_exchange(&function->lanes_wait_for_each_other, true)) {
        driver_advise("threads of a kernel built for sm_%u seem to wait for others of their warp, "
                      "which hangs on a GPU; build it with -arch=sm_70 or newer",
                      function->module->cubin->target_sm);
    }
    block->scheduler.holds_warps = !function->lanes_wait_for_each_other;
}

static bool go_on(BlockContext *block)
{
    ExecStatus status = exec_resume(&block->scheduler);
    if (status == EXEC_POLLING && block->scheduler.holds_warps)
        review_hold(block);
    if (status == EXEC_DEADLOCK ||
        (status == EXEC_POLLING && cpu_tool.block_polled && cpu_tool.block_polled(&block->context)))
        give_up(block, FAULT_DEADLOCK);
    if (status == EXEC_DONE && block->deferred.count)
        deferred_finish(block);
    if (status == EXEC_DONE)
        block_context_abandon(block);
    return status == EXEC_DONE;
}

static bool begin(BlockContext *block, uint64_t index)
{
    Grid *grid = block->grid;
    block->context.block_index = dim_at(grid->launch.grid, index);
    if (cpu_tool.block_began) {
        cpu_tool.block_began(&block->context);
        block->is_watched = true;
    }
    if (!block->kernel->regions) {
        block->kernel->run_blocks(&block->context, index, 1);
        block_context_abandon(block);
        return true;
    }
    block->scheduler.shuffle = grid->shuffle ? scramble(grid->shuffle + index) | 1 : 0;
    block->scheduler.holds_warps =
        grid->function->module->cubin->target_sm < INDEPENDENT_THREADS_SM &&
        !grid->function->lanes_wait_for_each_other;
    block->spinning_since_ns = 0;
    exec_begin(&block->scheduler, block->context.block_index);
    return go_on(block);
}

static bool perform(BlockContext *block, const Task *task)
{
    if (task->kind == TASK_RESUME)
        return go_on(block);
    equip(block, task);
    if (task->kind == TASK_BEGIN)
        return begin(block, task->first);
    if (task->kind == TASK_TRY_LOCKSTEP) {
        block->context.has_left = block->context.has_waited = false;
        block->scheduler.shuffle = block->scheduler.holds_warps = 0;
        task->kernel->run_blocks(&block->context, task->first, task->count);
        return !block->context.has_left;
    }
    if (!task->kernel->regions && !cpu_tool.block_began) {
        task->kernel->run_blocks(&block->context, task->first, task->count);
        return true;
    }
    for (uint64_t i = 0; i < task->count; i++) {
        unsigned polls = 0;
        for (bool is_over = begin(block, task->first + i); !is_over; is_over = go_on(block))
            if (block->dry_run ? ++polls > DRY_RUN_POLLS : block->grid->context->error != 0)
                return true;
    }
    return true;
}

typedef enum Outcome { OUTCOME_OVER, OUTCOME_WAITING, OUTCOME_FAULT } Outcome;

static uintptr_t address_in_code(const CubinKernel *kernel)
{
    return kernel->run_blocks ? (uintptr_t)kernel->run_blocks : (uintptr_t)kernel->regions->run;
}

static Outcome attempt(BlockContext *block, const Task *task)
{
    Catcher *catcher = &block->catcher;
    if (sigsetjmp(catcher->escape, 0)) {
        signals_leave(catcher);
        line_locks_abandon(&block->context);
        if (catcher->signal)
            fault_from_signal(block);
        return catcher->was_interrupted ? OUTCOME_OVER : OUTCOME_FAULT;
    }
    atomic_store_explicit(&catcher->group, block->grid->context, memory_order_relaxed);
    catcher->code = address_in_code(task->kernel);
    signals_enter(catcher);
    bool is_over = perform(block, task);
    if (is_over && shared_was_overrun(block))
        give_up(block, FAULT_SHARED_OVERRUN);
    signals_leave(catcher);
    return is_over ? OUTCOME_OVER : OUTCOME_WAITING;
}

static bool is_of_memory(FaultKind kind)
{
    return kind == FAULT_ADDRESS || kind == FAULT_SHARED_OVERRUN || kind == FAULT_MISALIGNED ||
           kind == FAULT_MISALIGNED_ROW;
}

static uint64_t index_of_block(const Grid *grid, CubinDim at)
{
    CubinDim extent = grid->launch.grid;
    return at.x + extent.x * (at.y + (uint64_t)extent.y * at.z);
}

/* The blocks that specialised code was running together; or all that have had the same canary. */
static Task suspects(const BlockContext *block, const Fault *rough)
{
    const Grid *grid = block->grid;
    if (rough->kind == FAULT_SHARED_OVERRUN && !block->catcher.signal)
        return (Task){TASK_RUN, grid->generic, block->first_suspect, block->suspect_count};
    uint64_t first = index_of_block(grid, rough->block);
    uint64_t count = min_u64(max_u32(block->kernel->coarsening, 1), grid->block_count - first);
    return (Task){TASK_RUN, grid->generic, first, count};
}

static Fault place_fault(BlockContext *block)
{
    const Grid *grid = block->grid;
    Fault rough = block->fault;
    bool is_vague =
        block->is_specialised || (rough.kind == FAULT_SHARED_OVERRUN && !rough.has_thread);
    /* A block of a cluster cannot run again without the others. */
    if (!is_vague || !is_of_memory(rough.kind) || grid->context->error || block->cluster)
        return rough;
    Task task = suspects(block, &rough);
    block->dry_run = dry_run_begin(&grid->launch);
    if (!block->dry_run)
        return rough;
    bool is_placed = attempt(block, &task) == OUTCOME_FAULT && block->fault.has_thread &&
                     is_of_memory(block->fault.kind);
    dry_run_end(block->dry_run);
    block->dry_run = NULL;
    block_context_abandon(block);
    return is_placed ? block->fault : rough;
}

static bool run_guarded(BlockContext *block, const Task *task)
{
    bool takes_locks = task->kernel->flags & CUBIN_KERNEL_LOCKS_LINES;
    line_locks_enter(takes_locks);
    Outcome outcome = attempt(block, task);
    line_locks_leave(takes_locks);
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

uint64_t block_context_try_lockstep(BlockContext *block, Grid *grid, const CubinKernel *kernel,
                                    uint64_t first, uint64_t count)
{
    block->grid = grid;
    return run_guarded(block, &(Task){TASK_TRY_LOCKSTEP, kernel, first, count})
               ? count
               : index_of_block(grid, block->context.block_index) - first;
}

bool block_context_resume(BlockContext *block)
{
    return run_guarded(block, &(Task){.kind = TASK_RESUME, .kernel = block->kernel});
}
