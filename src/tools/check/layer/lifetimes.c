#include "tools/check/layer/lifetimes.h"

#include <inttypes.h>
#include <string.h>

#include "tools/check/layer/api_call.h"
#include "tools/check/layer/host_access.h"
#include "tools/check/layer/launch.h"
#include "tools/check/layer/shadow.h"

static DriverTable inner;

/* Other calls allocate too, for the runtime's own use. */
static bool asks_for_memory(const char *call)
{
    static const char *const calls[] = {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister",
                                        "cudaGraph",  "cudaIpc",       "cuMem",
                                        "cuGraph",    "cuIpc"};
    for (size_t i = 0; i < ARRAY_LEN(calls); i++)
        if (starts_with(call, calls[i]))
            return true;
    return false;
}

void lifetimes_allocated(const ToolAllocation *allocation)
{
    Deed made = api_call_deed();
    bool is_the_programs = allocation->owner == OWNER_PROGRAM && asks_for_memory(made.call) &&
                           !made.place.stack->is_library;
    bool is_array = allocation->owner == OWNER_DRIVER && strstr(made.call, "Array");
    ObjectKind kind = is_the_programs ? OBJECT_ALLOCATED
                      : is_array      ? OBJECT_ARRAY
                                      : OBJECT_INTERNAL;
    Object *object =
        object_add(allocation->address, allocation->size, kind, allocation->kind, made);
    /* The rest is memory that was there already, or a graph's. */
    object->is_fresh = is_the_programs && allocation->must_be_freed &&
                       (strstr(made.call, "Malloc") || strstr(made.call, "Alloc"));
    if (object->is_fresh || is_array)
        contents_begin(object);
    host_access_allocated(object);
    object_release(object);
}

void lifetimes_freed(const ToolAllocation *allocation)
{
    Object *object = object_allocated_at(allocation->address);
    if (!object)
        return;
    object_end(object, api_call_deed());
    host_access_freed(object);
    object_release(object);
}

void lifetimes_module_loaded(const ToolModule *module)
{
    places_learn_module(module);
    for (uint32_t i = 0; i < module->cubin->variable_count; i++) {
        const CubinVariable *variable = &module->cubin->variables[i];
        if (!variable->size || starts_with(variable->name, "__heddle_"))
            continue;
        Object *object = object_add(
            module->symbols[i], variable->size,
            variable->flags & CUBIN_VARIABLE_CONSTANT ? OBJECT_CONSTANT : OBJECT_VARIABLE,
            variable->flags & CUBIN_VARIABLE_MANAGED ? MEMORY_MANAGED : MEMORY_DEVICE, (Deed){0});
        object->name = source_name(variable->name, true);
        object_release(object);
    }
}

/* ---- Frees ---- */

static const char *why_invalid(Draft *draft, uint64_t address, const Object *object)
{
    Arena *arena = &draft->arena;
    if (!object)
        return arena_printf(arena, "0x%" PRIx64 ", which CUDA did not allocate", address);
    const char *what = object_describe(draft, object);
    if (object->freed.order)
        return arena_printf(arena, "%s that is already freed", what);
    if (address != object->range.start)
        return arena_printf(arena, "a pointer to byte %" PRIu64 " of %s",
                            address - object->range.start, what);
    return arena_printf(arena, "%s, which is not its to free", what);
}

static bool can_free(uint64_t address, const Object *object, bool is_right_kind)
{
    return object && !object->freed.order && address == object->range.start && is_right_kind;
}

static const char free_help[] =
    "free each allocation once, by the pointer that it returned and with the matching call: "
    "cudaFree for cudaMalloc and cudaMallocManaged, cudaFreeHost for cudaMallocHost, free for "
    "malloc";

static void check_free(uint64_t address, bool is_for_pinned)
{
    Object *object = address ? object_allocated_at(address) : NULL;
    bool is_right_kind = object && !object->name && object->memory != MEMORY_REGISTERED &&
                         (object->memory == MEMORY_PINNED) == is_for_pinned;
    Draft draft;
    if (address && !can_free(address, object, is_right_kind) &&
        finding_begin(&draft, api_call_topic(CHECK_INVALID_FREE), 1)) {
        finding_say(&draft, "%s is given %s", api_call_name(),
                    why_invalid(&draft, address, object));
        if (object)
            object_add_notes(&draft, object);
        finding_end(&draft, free_help);
    }
    object_release(object);
}

static CUresult checked_free(CUdeviceptr address)
{
    check_free(address, false);
    return inner.cuMemFree(address);
}

static CUresult checked_free_async(CUdeviceptr address, CUstream stream)
{
    if (!api_call_is_captured(stream))
        check_free(address, false);
    return inner.cuMemFreeAsync(address, stream);
}

static CUresult checked_free_host(void *pointer)
{
    check_free((uintptr_t)pointer, true);
    return inner.cuMemFreeHost(pointer);
}

/* Another process may write it unseen. */
static CUresult checked_export(CUipcMemHandle *handle, CUdeviceptr address)
{
    Object *object = object_allocated_at(address);
    if (object)
        contents_define(object, 0, object->range.size);
    object_release(object);
    return inner.cuIpcGetMemHandle(handle, address);
}

void lifetimes_wrap(DriverTable *table)
{
    inner = *table;
    table->cuMemFree = checked_free;
    table->cuMemFreeAsync = checked_free_async;
    table->cuMemFreeHost = checked_free_host;
    table->cuIpcGetMemHandle = checked_export;
}

/* ---- The kernels' heap ---- */

static CubinService *plain_malloc, *plain_free;

static Deed deed_in_kernel(const Block *block, const char *call)
{
    return (Deed){call, block_place(block, block->context->site), block->launch->task->order};
}

static void service_checked_malloc(CubinContext *context, uint32_t mask, uint64_t imm,
                                   CubinLanes *values)
{
    CubinLanes sizes;
    memcpy(sizes, values[0], sizeof sizes);
    plain_malloc(context, mask, imm, values);
    FOR_EACH_LANE (lane, mask) {
        if (!values[0][lane])
            continue;
        Object *object = object_add(values[0][lane], sizes[lane], OBJECT_HEAP_BLOCK, MEMORY_DEVICE,
                                    deed_in_kernel(block_of(context), "malloc"));
        object->is_fresh = true;
        contents_begin(object);
        object_release(object);
    }
}

static void service_checked_free(CubinContext *context, uint32_t mask, uint64_t imm,
                                 CubinLanes *values)
{
    const Block *block = block_of(context);
    FOR_EACH_LANE (lane, mask) {
        uint64_t address = values[0][lane];
        Object *object = address ? object_at(address, false) : NULL;
        Draft draft;
        if (can_free(address, object, object && object->kind == OBJECT_HEAP_BLOCK)) {
            object_end(object, deed_in_kernel(block, "free"));
            plain_free(context, 1U << lane, imm, values);
        } else if (address && finding_begin(&draft, block_topic(block, CHECK_INVALID_FREE), 1)) {
            finding_say(&draft, "free is given %s", why_invalid(&draft, address, object));
            finding_blame(&draft, block_culprit(block, block_thread(block, lane)));
            if (object)
                object_add_notes(&draft, object);
            block_end_finding(block, &draft, free_help);
        }
        object_release(object);
    }
}

void lifetimes_install_services(CubinService *services[CUBIN_SERVICE_COUNT])
{
    plain_malloc = services[CUBIN_SERVICE_MALLOC];
    plain_free = services[CUBIN_SERVICE_FREE];
    services[CUBIN_SERVICE_MALLOC] = service_checked_malloc;
    services[CUBIN_SERVICE_FREE] = service_checked_free;
}

/* ---- Leaks ---- */

static bool is_leaked(const Object *object)
{
    return object->is_fresh && !object->freed.order;
}

/* The free has failed, but the program meant well. */
void lifetimes_freed_late(const void *pointer)
{
    Object *object = object_allocated_at((uintptr_t)pointer);
    if (object)
        object->is_fresh = false;
    object_release(object);
}

static void report_leak(Object *object, void *order)
{
    Draft draft;
    Topic topic = {CHECK_LEAK, .place = object->made.place, .order = *(uint64_t *)order};
    if (!is_leaked(object) || !finding_begin(&draft, topic, 1))
        return;
    finding_say(&draft, "%s is never freed", object_describe(&draft, object));
    finding_end(&draft,
                object->kind == OBJECT_HEAP_BLOCK ? "call free on it, in this kernel or a later one"
                : object->memory == MEMORY_PINNED ? "call cudaFreeHost on it after its last use"
                                                  : "call cudaFree on it after its last use");
}

void lifetimes_report_leaks(void)
{
    uint64_t order = finding_next_order();
    objects_visit(report_leak, &order);
}
