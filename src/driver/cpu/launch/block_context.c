/* Running blocks in a slot, with their faults caught. */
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
static Slot *spares;
static size_t spare_count;

Slot *slot_take(void)
{
    lock_acquire(&lock);
    Slot *slot = spares;
    if (slot) {
        spares = slot->next;
        spare_count--;
    }
    lock_release(&lock);
    if (!slot && (slot = aligned_alloc(64, align_up(sizeof *slot, 64)))) {
        memset(slot, 0, offsetof(Slot, block.warps));
        slot->context.owner = slot;
        slot->block.context = &slot->context;
    }
    return slot;
}

void slot_give_back(Slot *slot)
{
    lock_acquire(&lock);
    bool is_kept = spare_count < SPARE_LIMIT;
    if (is_kept) {
        slot->next = spares;
        spares = slot;
        spare_count++;
    }
    lock_release(&lock);
    if (is_kept)
        return;
    scratch_release(&slot->shared);
    scratch_release(&slot->local);
    scratch_release(&slot->frames);
    free(slot->printed.bytes);
    free(slot);
}

static _Noreturn void give_up(Slot *slot, FaultKind kind)
{
    fault_raise(&slot->context, kind, 0, NULL);
}

static void equip(Slot *slot, const CubinKernel *kernel)
{
    const Grid *grid = slot->grid;
    size_t team = max_u32(kernel->coarsening, 1);
    size_t groups = div_round_up(grid_block_threads(grid), kernel->group_size) * team;
    size_t shared = cubin_shared_stride(kernel, &grid->launch) * team;
    slot->kernel = slot->block.kernel = kernel;
    /* The checker places every fault itself. */
    slot->is_specialised = kernel != grid->generic && cpu_tool.hooks != CUBIN_HOOKS_CHECK;
    slot->block.observer = cpu_tool.observer;
    slot->context.launch = &grid->launch;
    slot->context.access_mask = slot->printed.lanes = 0;
    if (!scratch_reserve(&slot->shared, SHARED_MARGIN + shared + SHARED_SLACK) ||
        !scratch_reserve(&slot->local, groups * kernel->group_size * grid->launch.local_bytes) ||
        !scratch_reserve(&slot->frames, groups * kernel->frame_bytes))
        give_up(slot, FAULT_NO_MEMORY);
    slot->context.shared = slot->shared.bytes + SHARED_MARGIN;
    slot->context.local = slot->local.bytes;
    slot->context.frames = slot->frames.bytes;
    if (grid->shuffle)
        memset(slot->context.shared, POISON, shared);
    if (cpu_tool.equipped)
        cpu_tool.equipped(slot);
}

void slot_abandon(Slot *slot)
{
    if (slot->is_watched && cpu_tool.block_ended)
        cpu_tool.block_ended(slot->grid, &slot->context);
    slot->is_watched = false;
}

static bool go_on(Slot *slot)
{
    ExecStatus status = exec_resume(&slot->block);
    if (status == EXEC_DEADLOCK || (status == EXEC_POLLING && cpu_tool.block_polled &&
                                    cpu_tool.block_polled(slot->grid, &slot->block)))
        give_up(slot, FAULT_DEADLOCK);
    if (status == EXEC_DONE)
        slot_abandon(slot);
    return status == EXEC_DONE;
}

static bool begin(Slot *slot, uint64_t index)
{
    Grid *grid = slot->grid;
    slot->context.block_index = dim_at(grid->launch.grid, index);
    if (cpu_tool.block_began) {
        cpu_tool.block_began(grid, &slot->context);
        slot->is_watched = true;
    }
    if (slot->kernel->run_blocks) {
        slot->kernel->run_blocks(&slot->context, index, 1);
        slot_abandon(slot);
        return true;
    }
    slot->block.shuffle = grid->shuffle ? scramble(grid->shuffle + index) | 1 : 0;
    exec_begin(&slot->block, slot->context.block_index);
    return go_on(slot);
}

typedef struct Task {
    enum { TASK_RUN, TASK_BEGIN, TASK_RESUME } kind;
    const CubinKernel *kernel;
    uint64_t first, count;
} Task;

static bool perform(Slot *slot, const Task *task)
{
    if (task->kind == TASK_RESUME)
        return go_on(slot);
    equip(slot, task->kernel);
    if (task->kind == TASK_BEGIN)
        return begin(slot, task->first);
    if (task->kernel->run_blocks && !cpu_tool.block_began) {
        task->kernel->run_blocks(&slot->context, task->first, task->count);
        return true;
    }
    for (uint64_t i = 0; i < task->count; i++) {
        unsigned polls = 0;
        for (bool is_over = begin(slot, task->first + i); !is_over; is_over = go_on(slot))
            if (slot->is_replay ? ++polls > REPLAY_POLLS : slot->grid->context->error != 0)
                return true;
    }
    return true;
}

typedef enum Outcome { OUTCOME_OVER, OUTCOME_WAITING, OUTCOME_FAULT } Outcome;

static Outcome attempt(Slot *slot, const Task *task)
{
    slot->catcher.signal = 0;
    if (sigsetjmp(slot->catcher.escape, 0)) {
        signals_set_catcher(NULL);
        if (slot->catcher.signal)
            fault_from_signal(slot);
        return OUTCOME_FAULT;
    }
    signals_set_catcher(&slot->catcher);
    bool is_over = perform(slot, task);
    signals_set_catcher(NULL);
    return is_over ? OUTCOME_OVER : OUTCOME_WAITING;
}

/* Specialised code does not know which thread it is running, so its blocks run again. */
static Fault place_fault(Slot *slot)
{
    const Grid *grid = slot->grid;
    Fault rough = slot->fault;
    bool is_of_memory = rough.kind == FAULT_ADDRESS || rough.kind == FAULT_MISALIGNED ||
                        rough.kind == FAULT_MISALIGNED_ROW;
    if (!slot->is_specialised || !is_of_memory || grid->context->error)
        return rough;
    CubinDim at = rough.block, extent = grid->launch.grid;
    uint64_t first = at.x + extent.x * (at.y + (uint64_t)extent.y * at.z);
    uint64_t count = min_u64(max_u32(slot->kernel->coarsening, 1), grid->block_count - first);
    slot->is_replay = true;
    Outcome outcome = attempt(slot, &(Task){TASK_RUN, grid->generic, first, count});
    slot->is_replay = false;
    slot_abandon(slot);
    return outcome == OUTCOME_FAULT && slot->fault.has_thread ? slot->fault : rough;
}

static bool run_guarded(Slot *slot, const Task *task)
{
    Outcome outcome = attempt(slot, task);
    if (outcome == OUTCOME_WAITING)
        return false;
    if (outcome == OUTCOME_FAULT) {
        if (slot->is_specialised)
            slot_abandon(slot);
        Fault fault = place_fault(slot);
        fault_report(slot->grid, &fault);
    }
    slot_abandon(slot);
    return true;
}

void slot_run(Slot *slot, Grid *grid, const CubinKernel *kernel, uint64_t first, uint64_t count)
{
    slot->grid = grid;
    run_guarded(slot, &(Task){TASK_RUN, kernel, first, count});
}

bool slot_begin(Slot *slot, Grid *grid, const CubinKernel *kernel, uint64_t index)
{
    slot->grid = grid;
    return run_guarded(slot, &(Task){TASK_BEGIN, kernel, index, 1});
}

bool slot_resume(Slot *slot)
{
    return run_guarded(slot, &(Task){.kind = TASK_RESUME});
}
