#include "tools/check/layer/launch.h"

#include <heddle/device_queue.h>
#include <stdlib.h>
#include <string.h>

#include "driver/report.h"
#include "tools/check/layer/async.h"
#include "tools/check/layer/cluster.h"
#include "tools/check/layer/flags.h"
#include "tools/check/layer/host_access.h"
#include "tools/check/layer/ordering.h"
#include "tools/check/layer/permits.h"
#include "tools/check/layer/shadow.h"

enum {
    MOST_BLOCK_BITS = 24,
    SMALL_LAUNCH_THREADS = 1 << 16,
    LARGEST_SEARCHED = 4096, /* for pointers to follow */
};

static bool launches_kernels(const CubinModule *cubin)
{
    for (uint32_t i = 0; i < cubin->variable_count; i++)
        if (strcmp(cubin->variables[i].name, __HEDDLE_QUEUE_VARIABLE) == 0)
            return true;
    return false;
}

/* Its writes go unseen, so nothing can be called unwritten any more. */
static void note_unchecked_module(void)
{
    static atomic_flag said = ATOMIC_FLAG_INIT;
    check_options.checks &= ~CHECK_BIT(CHECK_UNINITIALIZED);
    if (!atomic_flag_test_and_set(&said))
        driver_say("the kernels of a bare cubin cannot be checked; load PTX or a fatbin");
}

void launch_prepare(Task *task, const Work *work)
{
    const CUDA_KERNEL_NODE_PARAMS *params = &work->kernel.params;
    ToolModule module;
    const CubinKernel *kernel = tool_find_kernel(params, &module);
    Launch *launch = task->launch = CHECK_NEW(Launch);
    launch->task = task;
    launch->extent = (CubinDim){params->gridDimX, params->gridDimY, params->gridDimZ};
    launch->shape = (CubinDim){params->blockDimX, params->blockDimY, params->blockDimZ};
    launch->flags.arena = &launch->flag_arena;
    uint64_t blocks = (uint64_t)params->gridDimX * params->gridDimY * params->gridDimZ;
    launch->block_shift = max_u32((uint32_t)__builtin_clzll(blocks), 64 - MOST_BLOCK_BITS);

    if (module.cubin->hooks != CUBIN_HOOKS_CHECK)
        note_unchecked_module();
    task->name = source_name(kernel->name, false);
    task->lines = places_of_module(&module);
    /* Its children run in streams of the runtime's own, which orders them as it goes. */
    task->is_adrift = launches_kernels(module.cubin);
    /* A stream may be made later, so footprints are kept wherever they cost little. */
    uint32_t threads = params->blockDimX * params->blockDimY * params->blockDimZ;
    task->has_footprints |=
        check_wants(CHECK_STREAM_RACE) && blocks <= SMALL_LAUNCH_THREADS / threads;
}

static void guard_pointees(const Task *task, const char *bytes, size_t size, unsigned depth)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        bool may_lead_to_host = tool_range_has(tool_space.host_visible, word) ||
                                (depth && tool_range_has(tool_space.device, word));
        Object *object = may_lead_to_host ? object_at(word, true) : NULL;
        if (object && !object->freed.order && object->memory != MEMORY_MAPPED) {
            host_access_guard(task, object, 0, object->range.size, true);
            if (depth && object->range.size <= LARGEST_SEARCHED)
                guard_pointees(task, tool_real_address(object->range.start), object->range.size,
                               depth - 1);
        }
        object_release(object);
    }
}

void launch_guard_arguments(const Task *task, const Work *work)
{
    const CUDA_KERNEL_NODE_PARAMS *params = &work->kernel.params;
    ToolModule module;
    const CubinKernel *kernel = tool_find_kernel(params, &module);
    for (uint32_t i = 0; params->kernelParams && i < kernel->param_count; i++)
        guard_pointees(task, params->kernelParams[i], kernel->params[i].size, 1);
    guard_pointees(task, (const char *)module.symbols,
                   module.cubin->variable_count * sizeof *module.symbols, 1);
}

static void free_block(Block *block)
{
    for (uint32_t i = 0; i < block->warp_count; i++)
        free(block->warps[i].pairs);
    free(block->targets);
    free(block->permits.by_spot);
    free(block->permits.granted);
    free(block->shared_shadow);
    free(block->local_shadow);
    free(block->shared_stamps);
    free(block);
}

void launch_end(Task *task)
{
    Launch *launch = task->launch;
    for (Block *block = launch->blocks, *next; block; block = next) {
        next = block->next;
        free_block(block);
    }
    for (Use *use = task->uses; use; use = use->next) {
        history_end(&use->history);
        task->has_footprints |= object_is_host_visible(use->object);
    }
    task->signals = launch->polls || launch->traits.has_fences;
    cluster_end_launch(launch);
    flags_end_launch(launch);
    free((void *)launch->proxy_fence_times);
    free(launch->spots);
    free(launch);
    task->launch = NULL;
}

void launch_keep_history(Launch *launch, Use *use)
{
    if (use->has_history || use->object->kind == OBJECT_INTERNAL)
        return;
    lock_acquire(&launch->task->lock);
    if (!use->has_history)
        history_begin(&use->history, use->object->range.size + HISTORY_ALIGNMENT);
    use->has_history = true;
    lock_release(&launch->task->lock);
}

static Block *new_block(Launch *launch, const CubinContext *context)
{
    const CubinKernel *kernel = tool_block(context)->kernel;
    CubinDim shape = context->launch->block;
    uint32_t warp_count = (uint32_t)div_round_up((uint64_t)shape.x * shape.y * shape.z, WARP_SIZE);
    Block *block = check_alloc(1, sizeof *block + warp_count * sizeof(Warp));
    launch->kernel = kernel;
    launch->polls = kernel->flags & CUBIN_KERNEL_POLLS;
    launch->shared_bytes = kernel->shared_bytes + context->launch->dynamic_shared_bytes;
    launch->local_bytes = context->launch->local_bytes;
    block->launch = launch;
    block->warp_count = warp_count;
    block->shared_words = div_round_up(launch->shared_bytes, WORD_BYTES);
    block->shared_shadow = check_alloc(launch->shared_bytes, 1);
    block->local_shadow = check_alloc((size_t)warp_count * WARP_SIZE, launch->local_bytes);
    block->shared_stamps = check_alloc(3 * block->shared_words, sizeof(Stamp));
    return block;
}

/* The one that last ran in this context, if there is one, since its targets still hold. */
static Block *find_spare(const Launch *launch, const CubinContext *context)
{
    Block *any = NULL;
    for (Block *block = launch->blocks; block; block = block->next) {
        if (!block->is_running && block->context == context)
            return block;
        any = !block->is_running && block->may_move ? block : any;
    }
    return any;
}

static bool kernel_polls(const CubinContext *context)
{
    return tool_block(context)->kernel->flags & CUBIN_KERNEL_POLLS;
}

static Block *take_block(Launch *launch, CubinContext *context)
{
    /* Within a batch of blocks, the context still has the one that has just run. */
    Block *block = block_of(context);
    if (block && !kernel_polls(context)) {
        atomic_store_explicit(&block->is_running, true, memory_order_release);
        return block;
    }
    lock_acquire(&launch->lock);
    if (!(block = find_spare(launch, context))) {
        block = new_block(launch, context);
        block->next = launch->blocks;
        launch->blocks = block;
    }
    block->context = context;
    block->may_move = kernel_polls(context);
    block->is_running = true;
    lock_release(&launch->lock);
    return block;
}

static void start_afresh(Block *block, CubinContext *context)
{
    const Launch *launch = block->launch;
    uint64_t shared = (uintptr_t)context->shared - tool_space.bias,
             local = (uintptr_t)context->local - tool_space.bias;
    if (shared != block->shared_start || local != block->local_start)
        permits_forget_targets(block);
    permits_review(block);
    context->permits = block->permits.by_spot;
    block->shared_start = shared;
    block->local_start = local;
    block->first_era = ++block->shared_era;
    uint8_t fresh = check_wants(CHECK_UNINITIALIZED) ? STORED_UNWRITTEN : STORED_DEFINED;
    memset(block->shared_shadow, fresh, launch->shared_bytes);
    memset(block->local_shadow, fresh, (size_t)block->warp_count * WARP_SIZE * launch->local_bytes);
    memset(block->shared_stamps, 0, 2 * block->shared_words * sizeof(Stamp));

    /* Knowledge was cleared as the last block ended. */
    memset(&block->base, 0, offsetof(Block, arrivals) - offsetof(Block, base));
    CubinDim at = context->block_index;
    uint64_t number = at.x + launch->extent.x * (at.y + (uint64_t)launch->extent.y * at.z);
    block->base = number << launch->block_shift;
    block->is_exhausted = !check_wants(CHECK_RACE);
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        warp->synced_at = warp->met_at = 0;
        warp->has_pairs = false;
        memset(&warp->site, 0, offsetof(Warp, offered) - offsetof(Warp, site));
    }
}

void launch_begin_block(CubinContext *context)
{
    Launch *launch = ((Task *)tool_block(context)->launch_note)->launch;
    Block *block = take_block(launch, context);
    start_afresh(block, context);
    tool_block(context)->note = block;
    cluster_begin_block(block);
}

void launch_end_block(CubinContext *context)
{
    Block *block = block_of(context);
    cluster_end_block(block);
    async_end_block(block);
    ordering_end_block(block);
    atomic_store_explicit(&block->is_running, false, memory_order_release);
}

static void note_written_root(Launch *launch, uint64_t root)
{
    Object *object = object_at(root, true);
    if (object && object->memory != MEMORY_MAPPED)
        launch_keep_history(launch, task_use(launch->task, object));
    else if (tool_range_has(tool_space.all, root))
        launch->traits.writes_anywhere = true;
    object_release(object);
}

void launch_announce(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    Block *block = block_of(context);
    Launch *launch = block->launch;
    lock_acquire(&launch->lock);
    if (!launch->is_announced) {
        launch->traits.imm = imm;
        launch->spots = check_alloc(launch->traits.spot_count, sizeof *launch->spots);
        for (uint32_t i = 0; i < launch->traits.root_count; i++)
            note_written_root(launch, values[i][trailing_zeros(mask)]);
        launch->is_announced = true;
    }
    lock_release(&launch->lock);
    size_t spot_count = launch->traits.spot_count;
    block->targets = check_alloc(spot_count, sizeof(Target));
    block->permits = (Permits){check_alloc(spot_count, sizeof(HookPermit)),
                               .granted = check_alloc(spot_count, sizeof(uint16_t))};
    context->permits = block->permits.by_spot;
}

Culprit block_culprit(const Block *block, uint32_t thread)
{
    return (Culprit){block->launch->task->name, block->context->block_index,
                     dim_at(block->launch->shape, thread)};
}

void block_end_finding(const Block *block, Draft *draft, const char *help)
{
    finding_note(draft, place_on_host(block->launch->task->stack), "the kernel was launched here");
    finding_end(draft, help);
}
