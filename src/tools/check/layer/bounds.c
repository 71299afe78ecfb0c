#include "tools/check/layer/bounds.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/os/memory.h"
#include "tools/check/layer/cluster.h"
#include "tools/check/layer/permits.h"

/* Skipping an access can leave a loop with no end, so a block may skip only so many. */
enum { MOST_BAD_ACCESSES = 1 << 22, NULL_REACH = 1 << 28, SHARED_REACH = 1 << 20 };
#define OFFSET_REACH (UINT64_C(1) << 32)

static uint64_t variable_size(const Block *block, const CubinObject *variable)
{
    return variable->size ? variable->size : block->context->launch->dynamic_shared_bytes;
}

static const CubinObject *variable_at(const Block *block, const CubinObject *variables,
                                      uint32_t count, uint64_t offset, bool is_exact)
{
    for (const CubinObject *each = variables; each < variables + count; each++)
        if (is_exact ? offset == each->offset : offset - each->offset < variable_size(block, each))
            return each;
    return NULL;
}

static Target in_variables(const Block *block, Area area, uint64_t offset, bool is_exact)
{
    const Launch *launch = block->launch;
    const CubinKernel *kernel = launch->kernel;
    Target target = {.area = area, .start = block->shared_start, .size = launch->shared_bytes};
    if (area == AREA_SHARED) {
        target.variable = variable_at(block, kernel->shared_objects, kernel->shared_object_count,
                                      offset, is_exact);
    } else {
        target.variable =
            variable_at(block, kernel->local_objects, kernel->local_object_count, offset, is_exact);
        target.start = block->local_start;
        target.size = target.thread_stride = launch->local_bytes;
    }
    if (target.variable) {
        target.start += target.variable->offset;
        target.size = variable_size(block, target.variable);
    }
    return target;
}

Target bounds_in_shared(const Block *block, uint64_t address)
{
    return in_variables(block, AREA_SHARED, address - block->shared_start, false);
}

static Target in_global(const Block *block, uint64_t pointer)
{
    Launch *launch = block->launch;
    Object *object = object_at(pointer, true);
    if (!object)
        return (Target){.area = AREA_NONE};
    Target target = {.area = AREA_GLOBAL,
                     .start = object->range.start,
                     .size = object->range.size,
                     .use = task_use(launch->task, object)};
    object_release(object);
    if (launch->traits.writes_anywhere && object->kind != OBJECT_CONSTANT)
        launch_keep_history(launch, target.use);
    return target;
}

static Target locate(const Block *block, uint32_t thread, uint64_t pointer, bool is_exact)
{
    const Launch *launch = block->launch;
    uint64_t local = pointer - block->local_start - (uint64_t)thread * launch->local_bytes;
    uint64_t params = (uintptr_t)block->context->launch->params - tool_space.bias;
    if (pointer - block->shared_start <= launch->shared_bytes)
        return in_variables(block, AREA_SHARED, pointer - block->shared_start, is_exact);
    if (local < launch->local_bytes)
        return in_variables(block, AREA_LOCAL, local, is_exact);
    if (pointer - params < launch->kernel->param_bytes)
        return (Target){.area = AREA_PARAM, .start = params, .size = launch->kernel->param_bytes};
    Block *peer = cluster_peer_at(block, pointer);
    if (!peer)
        return in_global(block, pointer);
    Target target = in_variables(peer, AREA_SHARED, pointer - peer->shared_start, is_exact);
    target.peer = peer;
    return target;
}

int64_t bounds_offset(const Target *target, uint32_t thread, uint64_t address)
{
    return (int64_t)(address - thread * target->thread_stride - target->start);
}

static bool holds(const Target *target, uint32_t thread, uint64_t address, uint32_t bytes)
{
    int64_t offset = bounds_offset(target, thread, address);
    return offset >= 0 && (uint64_t)offset + bytes <= target->size;
}

/* No index leads from a block's own memory to global memory or a peer's, or back. An address that
 * gets there has had the distance between two pointers added to it, and belongs to what it points
 * at. */
static Target rebased(const Access *access, uint32_t thread, uint64_t address, Target root)
{
    bool is_in_same_space = tool_range_has(tool_space.scratch, root.start) ==
                            tool_range_has(tool_space.scratch, address);
    if (is_in_same_space && !cluster_peer_at(access->block, address))
        return root;
    Target target = locate(access->block, thread, address, false);
    return target.area && holds(&target, thread, address, access->bytes) ? target : root;
}

static Target find_target(const Access *access, uint32_t thread, uint64_t address, uint64_t root)
{
    const Block *block = access->block;
    bool is_exact = root / ROOT_IS_EXACT == 1, is_pointer = root + OFFSET_REACH > 2 * OFFSET_REACH;
    uint64_t pointer = is_exact ? root - ROOT_IS_EXACT : root;
    Target target = is_pointer ? locate(block, thread, pointer, is_exact) : (Target){0};
    bool is_held = holds(&target, thread, address, access->bytes);
    if (target.area && !is_exact && !is_held) {
        /* A pointer to the start of one thing is also a pointer to the end of another. */
        Target before = locate(block, thread, pointer - 1, false);
        if (holds(&before, thread, address, access->bytes))
            target = before;
    }
    /* Mappings that adjoin are one array. */
    if (!target.area || (target.use && target.use->object->memory == MEMORY_MAPPED))
        target = locate(block, thread, address, false);
    else if (!is_held)
        target = rebased(access, thread, address, target);

    target.root = root - thread * target.thread_stride;
    if (!is_pointer) {
        target.root = -OFFSET_REACH;
        target.root_span = 2 * OFFSET_REACH;
    } else if (!is_exact && target.root - target.start <= target.size) {
        target.root = target.start;
        target.root_span = target.size;
    }
    return target;
}

const char *bounds_describe(Draft *draft, const Target *target)
{
    const char *size = draft_amount(draft, target->size, "byte");
    const CubinObject *variable = target->variable;
    if (target->use)
        return object_describe(draft, target->use->object);
    if (!variable)
        return arena_printf(&draft->arena, "%s (%s)",
                            target->area == AREA_SHARED  ? "the block's shared memory"
                            : target->area == AREA_LOCAL ? "the thread's local memory"
                                                         : "the kernel's parameters",
                            size);
    return arena_printf(&draft->arena, "the %s '%s' (%s)",
                        target->area == AREA_LOCAL ? "local variable"
                        : variable->size           ? "__shared__ variable"
                                                   : "extern __shared__ array",
                        source_name(variable->name, true), size);
}

static bool begin_finding(const Access *access, Draft *draft, CheckKind kind)
{
    Topic topic = block_topic(access->block, kind);
    topic.rank = access->block->has_wild_address ? RANK_VALUE : RANK_USUAL;
    return finding_begin(draft, topic, 1);
}

static void say(const Access *access, Draft *draft, uint32_t lane, const char *where)
{
    finding_say(draft, "a thread %s %s %s", access_verb(access->how),
                draft_amount(draft, access->bytes, "byte"), where);
    finding_blame(draft, block_culprit(access->block, block_thread(access->block, lane)));
}

static void report_in_target(const Access *access, uint32_t lane, const Target *target,
                             CheckKind kind, const char *remark, const char *help)
{
    Draft draft;
    if (!begin_finding(access, &draft, kind))
        return;
    int64_t offset =
        bounds_offset(target, block_thread(access->block, lane), access_address(access, lane));
    say(access, &draft, lane,
        arena_printf(&draft.arena, "%s %s%s",
                     describe_position(&draft, offset, access->bytes, target->size),
                     bounds_describe(&draft, target), remark));
    if (target->use)
        object_add_notes(&draft, target->use->object);
    block_end_finding(access->block, &draft, help);
}

static void report_overrun(const Access *access, uint32_t lane, const Target *target)
{
    const char *help = "compare the index with the array's length; it runs from 0 to length - 1";
    if (target->area == AREA_SHARED && target->variable && !target->variable->size)
        help = "the third value in <<<grid, block, bytes>>> is the size of extern __shared__ "
               "memory, in bytes: the number of elements times sizeof(element)";
    else if (target->use && target->use->object->kind == OBJECT_ALLOCATED)
        help = "a grid usually has more threads than there are elements, so guard the access with "
               "'if (i < n)'; and check that the allocation's size is in bytes";
    report_in_target(access, lane, target, CHECK_OUT_OF_BOUNDS, "", help);
}

static bool is_host_memory(uint64_t address)
{
    return !tool_range_has(tool_space.all, address) && memory_is_mapped(address);
}

static void report_wild(const Access *access, uint32_t lane, bool is_on_host)
{
    uint64_t address = access_address(access, lane);
    Draft draft;
    if (!begin_finding(access, &draft, is_on_host ? CHECK_HOST_POINTER : CHECK_OUT_OF_BOUNDS))
        return;
    say(access, &draft, lane,
        arena_printf(&draft.arena, "at 0x%" PRIx64 ", %s", address,
                     is_on_host             ? "which is the host's memory"
                     : address < NULL_REACH ? "through a null pointer"
                                            : "which is in no allocation"));
    block_end_finding(access->block, &draft,
                      is_on_host
                          ? "kernels cannot reach host memory, even through a pointer inside "
                            "a struct; copy the data to memory from cudaMalloc, or allocate "
                            "it with cudaMallocManaged"
                          : "check that the pointer was set, and that its allocation "
                            "succeeded");
}

static _Noreturn void end_launch(const Access *access, uint32_t lane, CheckKind kind)
{
    access->block->launch->has_reported_fault = check_wants(kind);
    tool_raise_fault(access->block->context, kind == CHECK_MISALIGNED, lane,
                     access_address(access, lane));
}

/* For an address whose root says nothing. */
static void report_stray(const Access *access, uint32_t lane)
{
    Block *block = access->block;
    uint64_t address = access_address(access, lane);
    if (cluster_report_absent_peer(access, lane))
        return;
    if (address - block->shared_start + SHARED_REACH < 2 * SHARED_REACH) {
        Target all = {
            .area = AREA_SHARED, .start = block->shared_start, .size = block->launch->shared_bytes};
        report_overrun(access, lane, &all);
        return;
    }
    Object *near = object_near(address);
    if (!near) {
        report_wild(access, lane,
                    is_host_memory(address) || is_host_memory(access->values[HOOK_ROOT][lane]));
        end_launch(access, lane, CHECK_OUT_OF_BOUNDS);
    }
    Target target = in_global(block, near->range.start);
    object_release(near);
    report_overrun(access, lane, &target);
}

bool bounds_aim(const Access *access, uint32_t lane)
{
    Block *block = access->block;
    uint32_t thread = block_thread(block, lane);
    uint64_t address = access_address(access, lane);
    Target target = find_target(access, thread, address, access->values[HOOK_ROOT][lane]);
    if (!target.area) {
        report_stray(access, lane);
    } else if (target.use && object_is_gone(target.use->object, block->launch->task->order)) {
        report_in_target(access, lane, &target, CHECK_USE_AFTER_FREE, " that was freed",
                         "free memory only after the last launch that uses it");
    } else if (address % access->bytes) {
        report_in_target(access, lane, &target, CHECK_MISALIGNED,
                         ", and the address is not a multiple of that size",
                         "a pointer may be cast to a wider type, such as float4 or double, only "
                         "where it is aligned to that type; pad the data, or use single elements");
        end_launch(access, lane, CHECK_MISALIGNED);
    } else if (!holds(&target, thread, address, access->bytes)) {
        report_overrun(access, lane, &target);
    } else if (target.use && !tool_can_reach(block->context, address)) {
        report_in_target(access, lane, &target, CHECK_OUT_OF_BOUNDS, ", which is on another device",
                         "call cudaDeviceEnablePeerAccess first, or copy the data with "
                         "cudaMemcpyPeer; a pool's memory needs cudaMemPoolSetAccess");
        end_launch(access, lane, CHECK_OUT_OF_BOUNDS);
    } else {
        permits_revoke(block, access->how.spot);
        *access->target = target;
        return true;
    }
    if (++block->bad_accesses > MOST_BAD_ACCESSES)
        end_launch(access, lane, CHECK_OUT_OF_BOUNDS);
    return false;
}
