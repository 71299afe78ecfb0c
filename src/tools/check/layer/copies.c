#include "tools/check/layer/copies.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/host_room.h"
#include "tools/check/layer/api_call.h"
#include "tools/check/layer/host_heap.h"
#include "tools/check/layer/replays.h"
#include "tools/check/layer/statics.h"

static DriverTable inner;

Box copy_box(CUmemorytype type, const void *host, CUdeviceptr device, CUarray array,
             const size_t corner[3], const size_t extent[3], size_t pitch, size_t rows)
{
    if (type == CU_MEMORYTYPE_ARRAY && !tool_find_array(array, &device, &pitch, &rows))
        return (Box){.type = type};
    uint64_t base = type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device;
    return (Box){type,        base + corner[0] + pitch * (corner[1] + rows * corner[2]),
                 extent[0],   extent[1],
                 extent[2],   pitch,
                 pitch * rows};
}

uint64_t box_span(Box box)
{
    if (!box.width || !box.height || !box.depth)
        return 0;
    return box.width + (box.height - 1) * box.pitch + (box.depth - 1) * box.slice_pitch;
}

static void report(CheckKind kind, const char *side, const Object *object, const char *problem,
                   const char *help)
{
    Draft draft;
    if (!finding_begin(&draft, api_call_topic(kind), 1))
        return;
    finding_say(&draft, "the %s of %s %s%s%s", side, api_call_name(), problem, object ? " " : "",
                object ? object_describe(&draft, object) : "");
    if (object)
        object_add_notes(&draft, object);
    finding_end(&draft, help);
}

static const char direction_help[] =
    "the destination comes first, then the source; the direction must match both, or be "
    "cudaMemcpyDefault";
static const char size_help[] =
    "the size is in bytes: the number of elements times sizeof(element), as it was allocated";

static bool check_in_object(Box box, const char *side, const Object *object)
{
    uint64_t offset = box.start - object->range.start, span = box_span(box);
    if (object->freed.order) {
        report(CHECK_USE_AFTER_FREE, side, object, "was freed: it is in",
               "free memory only after its last use");
    } else if (box.type == CU_MEMORYTYPE_HOST && !object_is_host_visible(object) &&
               object->memory != MEMORY_REGISTERED) {
        report(CHECK_BAD_COPY, side, object, "should be on the host, but is in", direction_help);
    } else if (span > object->range.size - offset && !tool_memory_holds(box.start, span)) {
        char problem[96];
        snprintf(problem, sizeof problem, "covers %" PRIu64 " bytes from byte %" PRIu64 " of", span,
                 offset);
        report(CHECK_BAD_COPY, side, object, problem, size_help);
    } else {
        return true;
    }
    return false;
}

static bool is_mapped(uint64_t start, uint64_t size)
{
    uint64_t skipped = start % (uint64_t)getpagesize();
    return size + skipped >= size &&
           msync((void *)(uintptr_t)(start - skipped), size + skipped, MS_ASYNC) == 0;
}

static bool check_in_heap(Box box, const char *side, HeapBlock block)
{
    uint64_t offset = box.start - block.start, span = box_span(box);
    if (block.is_freed) {
        report(CHECK_USE_AFTER_FREE, side, NULL, "is host memory that was freed",
               "free memory only after its last use; a std::vector frees its elements when it "
               "grows, and at the end of its scope");
        return false;
    }
    if (span <= block.size - offset)
        return true;
    char problem[160];
    snprintf(problem, sizeof problem,
             "covers %" PRIu64 " bytes from byte %" PRIu64 " of a block from malloc or new "
             "(%" PRIu64 " bytes)",
             span, offset, block.size);
    report(CHECK_BAD_COPY, side, NULL, problem, size_help);
    return false;
}

static bool check_in_static(Box box, const char *side, Static variable)
{
    uint64_t offset = box.start - variable.start, span = box_span(box);
    if (span <= variable.size - offset)
        return true;
    char problem[256];
    snprintf(problem, sizeof problem,
             "covers %" PRIu64 " bytes from byte %" PRIu64 " of the host's variable '%.100s' "
             "(%" PRIu64 " bytes)",
             span, offset, variable.name, variable.size);
    report(CHECK_BAD_COPY, side, NULL, problem, size_help);
    return false;
}

static bool check_host_array(Box box, const char *side)
{
    HeapBlock block;
    if (host_heap_find(box.start, &block))
        return check_in_heap(box, side, block);
    Static variable;
    if (statics_find(box.start, &variable))
        return check_in_static(box, side, variable);
    uint64_t span = box_span(box), in_block = host_room_in_block(box.start, span);
    uint64_t room = in_block ? in_block : host_room_in_frame(box.start, span);
    if (!room)
        return true;
    char problem[128];
    snprintf(problem, sizeof problem, "covers %" PRIu64 " bytes of %s that has at most %" PRIu64,
             span, in_block ? "a block from malloc or new" : "a local variable", room);
    report(CHECK_BAD_COPY, side, NULL, problem, size_help);
    return false;
}

static bool check_on_host(Box box, const char *side)
{
    if (!box.start)
        report(CHECK_BAD_COPY, side, NULL, "is a null pointer",
               "check that the pointer was set, and that its allocation succeeded");
    else if (tool_range_has(tool_space.all, box.start))
        report(CHECK_BAD_COPY, side, NULL, "is a device address in no allocation",
               "an offset that is added to a typed pointer counts elements, not bytes");
    else if (box.type == CU_MEMORYTYPE_DEVICE)
        report(CHECK_BAD_COPY, side, NULL, "should be on the device, but is host memory",
               direction_help);
    else if (!is_mapped(box.start, box_span(box)))
        report(CHECK_BAD_COPY, side, NULL, "runs beyond the host's memory", size_help);
    else
        return check_host_array(box, side);
    return false;
}

/* False if it is faulty, and has been reported. */
static bool check_box(Box box, const char *side)
{
    if (box.type == CU_MEMORYTYPE_ARRAY || !box_span(box))
        return true;
    Object *object = object_at(box.start, true);
    if (object && object->memory == MEMORY_REGISTERED && object->is_freed) {
        object_release(object); /* it is the host's own again */
        object = NULL;
    }
    bool is_sound = object ? check_in_object(box, side, object) : check_on_host(box, side);
    HeapBlock block;
    if (is_sound && object && object->memory == MEMORY_REGISTERED &&
        host_heap_find(box.start, &block))
        is_sound = check_in_heap(box, side, block);
    object_release(object);
    return is_sound;
}

static Box row(CUmemorytype type, uint64_t start, uint64_t size)
{
    return (Box){type, start, size, 1, 1, size, size};
}

/* False for a faulty one, which is refused: the driver would crash on some. */
static bool check_copy(Box to, Box from)
{
    if (!check_box(to, "destination") || !check_box(from, "source"))
        return !check_wants(CHECK_BAD_COPY);
    bool is_linear = to.height == 1 && to.depth == 1 && to.type != CU_MEMORYTYPE_ARRAY &&
                     from.type != CU_MEMORYTYPE_ARRAY;
    if (is_linear && to.start != from.start && to.start < from.start + from.width &&
        from.start < to.start + to.width)
        report(CHECK_BAD_COPY, "destination", NULL, "overlaps its source",
               "the result is undefined; copy through a second buffer");
    return true;
}

/* A copy that goes into a graph. The graph's own allocations do not exist yet, so only the host's
 * side can be checked. */
static bool check_captured(Box to, Box from)
{
    HeapBlock block;
    replays_note_copy(to);
    replays_note_copy(from);
    bool fits = to.type == CU_MEMORYTYPE_ARRAY || !host_heap_find(to.start, &block) ||
                check_in_heap(to, "destination", block);
    fits &= from.type == CU_MEMORYTYPE_ARRAY || !host_heap_find(from.start, &block) ||
            check_in_heap(from, "source", block);
    return fits || !check_wants(CHECK_BAD_COPY);
}

static bool allow(Box to, Box from, bool is_for_graph)
{
    return is_for_graph ? check_captured(to, from) : check_copy(to, from);
}

#define CHECKED_COPY(name, to_type, To, from_type, From)                                   \
    static bool allow_##name(To to, From from, size_t size, bool is_for_graph)             \
    {                                                                                      \
        return allow(row(CU_MEMORYTYPE_##to_type, (uintptr_t)to, size),                    \
                     row(CU_MEMORYTYPE_##from_type, (uintptr_t)from, size), is_for_graph); \
    }                                                                                      \
    static CUresult checked_##name(To to, From from, size_t size)                          \
    {                                                                                      \
        return allow_##name(to, from, size, false) ? inner.name(to, from, size)            \
                                                   : CUDA_ERROR_INVALID_VALUE;             \
    }                                                                                      \
    static CUresult checked_##name##Async(To to, From from, size_t size, CUstream stream)  \
    {                                                                                      \
        return allow_##name(to, from, size, api_call_is_captured(stream))                  \
                   ? inner.name##Async(to, from, size, stream)                             \
                   : CUDA_ERROR_INVALID_VALUE;                                             \
    }
CHECKED_COPY(cuMemcpy, UNIFIED, CUdeviceptr, UNIFIED, CUdeviceptr)
CHECKED_COPY(cuMemcpyHtoD, DEVICE, CUdeviceptr, HOST, const void *)
CHECKED_COPY(cuMemcpyDtoH, HOST, void *, DEVICE, CUdeviceptr)
CHECKED_COPY(cuMemcpyDtoD, DEVICE, CUdeviceptr, DEVICE, CUdeviceptr)

#define CHECKED_FILL(name, Value)                                                          \
    static CUresult checked_##name(CUdeviceptr to, Value value, size_t count)              \
    {                                                                                      \
        check_box(row(CU_MEMORYTYPE_DEVICE, to, count * sizeof value), "destination");     \
        return inner.name(to, value, count);                                               \
    }                                                                                      \
    static CUresult checked_##name##Async(CUdeviceptr to, Value value, size_t count,       \
                                          CUstream stream)                                 \
    {                                                                                      \
        if (!api_call_is_captured(stream))                                                 \
            check_box(row(CU_MEMORYTYPE_DEVICE, to, count * sizeof value), "destination"); \
        return inner.name##Async(to, value, count, stream);                                \
    }
CHECKED_FILL(cuMemsetD8, unsigned char)
CHECKED_FILL(cuMemsetD16, unsigned short)
CHECKED_FILL(cuMemsetD32, unsigned)

static bool allow_cuMemcpy3D(const CUDA_MEMCPY3D *params, bool is_for_graph)
{
    return !params || allow(BOX_OF(params, dst), BOX_OF(params, src), is_for_graph);
}

#define RECTANGLE_OF(params, side)                                                              \
    copy_box((params)->side##MemoryType, (params)->side##Host, (params)->side##Device,          \
             (params)->side##Array, (size_t[]){(params)->side##XInBytes, (params)->side##Y, 0}, \
             (size_t[]){(params)->WidthInBytes, (params)->Height, 1}, (params)->side##Pitch, 0)

static bool allow_cuMemcpy2D(const CUDA_MEMCPY2D *params, bool is_for_graph)
{
    return !params || allow(RECTANGLE_OF(params, dst), RECTANGLE_OF(params, src), is_for_graph);
}

static CUresult checked_cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *params)
{
    return allow_cuMemcpy2D(params, false) ? inner.cuMemcpy2DUnaligned(params)
                                           : CUDA_ERROR_INVALID_VALUE;
}

#define CHECKED_BOX_COPY(name, Params)                                                      \
    static CUresult checked_##name(const Params *params)                                    \
    {                                                                                       \
        return allow_##name(params, false) ? inner.name(params) : CUDA_ERROR_INVALID_VALUE; \
    }                                                                                       \
    static CUresult checked_##name##Async(const Params *params, CUstream stream)            \
    {                                                                                       \
        return allow_##name(params, api_call_is_captured(stream))                           \
                   ? inner.name##Async(params, stream)                                      \
                   : CUDA_ERROR_INVALID_VALUE;                                              \
    }
CHECKED_BOX_COPY(cuMemcpy2D, CUDA_MEMCPY2D)
CHECKED_BOX_COPY(cuMemcpy3D, CUDA_MEMCPY3D)

/* name, which of its arguments describes the copy, parameters */
#define NODE_CALLS(X)                                                                      \
    X(cuGraphAddMemcpyNode, a5, CUgraphNode *, CUgraph, const CUgraphNode *, size_t,       \
      const CUDA_MEMCPY3D *, CUcontext)                                                    \
    X(cuGraphMemcpyNodeSetParams, a2, CUgraphNode, const CUDA_MEMCPY3D *)                  \
    X(cuGraphExecMemcpyNodeSetParams, a3, CUgraphExec, CUgraphNode, const CUDA_MEMCPY3D *, \
      CUcontext)

#define AS_NODE_WRAPPER(name, params, ...)                                           \
    static CUresult checked_##name(DRIVER_PARAMS(__VA_ARGS__))                       \
    {                                                                                \
        return allow_cuMemcpy3D(params, true) ? inner.name(DRIVER_ARGS(__VA_ARGS__)) \
                                              : CUDA_ERROR_INVALID_VALUE;            \
    }
NODE_CALLS(AS_NODE_WRAPPER)

void copies_wrap(DriverTable *table)
{
    inner = *table;
#define WRAP_BOTH(name)           \
    table->name = checked_##name; \
    table->name##Async = checked_##name##Async
    WRAP_BOTH(cuMemcpy);
    WRAP_BOTH(cuMemcpyHtoD);
    WRAP_BOTH(cuMemcpyDtoH);
    WRAP_BOTH(cuMemcpyDtoD);
    WRAP_BOTH(cuMemcpy2D);
    WRAP_BOTH(cuMemcpy3D);
    WRAP_BOTH(cuMemsetD8);
    WRAP_BOTH(cuMemsetD16);
    WRAP_BOTH(cuMemsetD32);
#define AS_ASSIGNMENT(name, ...) table->name = checked_##name;
    NODE_CALLS(AS_ASSIGNMENT)
    table->cuMemcpy2DUnaligned = checked_cuMemcpy2DUnaligned;
}
