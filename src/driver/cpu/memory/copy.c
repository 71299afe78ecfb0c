/* Copies. Each entry describes its own as a three-dimensional one. */
#include "driver/cpu/memory/array.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/memory/transfer.h"
#include "driver/cpu/memory/work.h"
#include "driver/cpu/sched/work.h"

enum { LARGEST_STAGED = 16 << 20 };

/* One end, as the program names it. */
typedef struct End {
    CUmemorytype type;
    CUdeviceptr address;
    CUarray array;
    size_t x, y, z, pitch, height;
} End;

typedef enum Residence { PAGEABLE, PINNED, MANAGED, ON_DEVICE } Residence;

typedef struct Copy {
    Transfer transfer; /* with no bytes on either side if it is empty */
    Residence to, from;
} Copy;

#define END_OF(params, side)                                                                       \
    (End)                                                                                          \
    {                                                                                              \
        (params)->side##MemoryType,                                                                \
            (params)->side##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(params)->side##Host     \
                                                             : (params)->side##Device,             \
            (params)->side##Array, (params)->side##XInBytes, (params)->side##Y, (params)->side##Z, \
            (params)->side##Pitch, (params)->side##Height                                          \
    }

static bool fits(size_t offset, size_t extent, size_t limit)
{
    return extent <= limit && offset <= limit - extent;
}

static CUresult lay_out_array(End *end, const Transfer *transfer)
{
    ArrayLayout layout;
    if (!array_layout(end->array, &layout))
        return CUDA_ERROR_INVALID_HANDLE;
    end->address = layout.address;
    end->pitch = layout.pitch;
    end->height = layout.rows;
    return fits(end->x, transfer->width, layout.row_bytes) &&
                   fits(end->y, transfer->height, layout.rows) &&
                   fits(end->z, transfer->depth, layout.depth)
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}

static CUresult check_pitches(const End *end, const Transfer *transfer)
{
    bool has_slices = transfer->depth > 1 || end->z > 0;
    bool has_rows = has_slices || transfer->height > 1;
    bool valid = end->type >= CU_MEMORYTYPE_HOST && end->type <= CU_MEMORYTYPE_UNIFIED &&
                 (!has_rows || transfer->width <= end->pitch) &&
                 (!has_slices || fits(end->y, transfer->height, end->height));
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult resolve_end(End *end, const Transfer *transfer, TransferSide *side,
                            Residence *residence)
{
    CUresult status = end->type == CU_MEMORYTYPE_ARRAY ? lay_out_array(end, transfer)
                                                       : check_pitches(end, transfer);
    if (status)
        return status;
    size_t span;
    *side = (TransferSide){.pitch = end->pitch, .slice_pitch = end->pitch * end->height};
    if (!end->address || !transfer_span(transfer, side, &span))
        return CUDA_ERROR_INVALID_VALUE;
    CUdeviceptr start = end->address + end->z * side->slice_pitch + end->y * end->pitch + end->x;
    Allocation allocation;
    if (memory_find(start, &allocation)) {
        bool on_host = allocation.kind == MEMORY_PINNED || allocation.kind == MEMORY_REGISTERED;
        *residence = on_host ? PINNED : allocation.kind == MEMORY_MANAGED ? MANAGED : ON_DEVICE;
        side->bytes = space_real(start);
        side->device = memory_home(&allocation);
        side->owner = allocation.context;
        bool whole = span <= allocation.range.start + allocation.size - start;
        if (allocation.kind == MEMORY_MAPPED)
            whole = (side == &transfer->to ? memory_holds_writable : memory_holds)(start, span);
        return whole ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    }
    *residence = PAGEABLE;
    side->bytes = (char *)(uintptr_t)start;
    return space_contains(start) || end->type == CU_MEMORYTYPE_DEVICE ? CUDA_ERROR_INVALID_VALUE
                                                                      : CUDA_SUCCESS;
}

static CUresult resolve(const CUDA_MEMCPY3D *params, Copy *copy)
{
    *copy =
        (Copy){{.width = params->WidthInBytes, .height = params->Height, .depth = params->Depth},
               ON_DEVICE,
               ON_DEVICE};
    Transfer *transfer = &copy->transfer;
    if (!transfer->width || !transfer->height || !transfer->depth)
        return CUDA_SUCCESS;
    CUresult status = resolve_end(&END_OF(params, dst), transfer, &transfer->to, &copy->to);
    return status ? status
                  : resolve_end(&END_OF(params, src), transfer, &transfer->from, &copy->from);
}

CUresult copy_check(Context *context, const Work *work)
{
    (void)context;
    Copy copy;
    return resolve(&work->copy.params, &copy);
}

CUresult copy_start(Stream *stream, const Work *work)
{
    Copy copy;
    CUresult status = resolve(&work->copy.params, &copy);
    if (status || !copy.transfer.to.bytes)
        return status;
    return transfer_start(stream, work, copy.transfer, work->copy.staged);
}

/* The null stream of the context that has the memory; NULL if that is `own`, or there is none. */
static Stream *other_null_stream(const TransferSide *side, const Stream *own)
{
    const Context *context = side->owner ?: context_primary(side->device);
    return context && context->legacy != own ? context->legacy : NULL;
}

/* It follows the work of both devices, and their later work follows it. */
static CUresult submit_between_devices(Stream *stream, const Work *work, const Transfer *transfer)
{
    Stream *others[] = {other_null_stream(&transfer->to, stream),
                        other_null_stream(&transfer->from, stream)};
    CUresult status = CUDA_SUCCESS;
    for (size_t i = 0; i < ARRAY_LEN(others) && !status; i++)
        status = others[i] ? stream_follow(stream, others[i]) : CUDA_SUCCESS;
    status = status ?: stream_submit(stream, work);
    for (size_t i = 0; i < ARRAY_LEN(others) && !status; i++)
        status = others[i] ? stream_follow(others[i], stream) : CUDA_SUCCESS;
    return status;
}

/* What a GPU promises: pageable memory is the program's again when any call returns, a copy within
 * the host is always waited for, and one from device to device never is. */
static CUresult submit(const CUDA_MEMCPY3D *params, CUstream handle, bool is_async)
{
    Stream *stream;
    Copy copy;
    CUresult status = params ? stream_enter(handle, &stream) : CUDA_ERROR_INVALID_VALUE;
    if (status || (status = resolve(params, &copy)))
        return status;
    Work work = {WORK_COPY, .copy.params = *params};
    bool within_host = copy.to <= PINNED && copy.from <= PINNED;
    if (!is_async) {
        work.will_wait = copy.to != ON_DEVICE || copy.from != ON_DEVICE;
        if (!work.will_wait && copy.transfer.to.device != copy.transfer.from.device)
            return submit_between_devices(stream, &work, &copy.transfer);
    } else if (!stream->capture && (copy.to == PAGEABLE || within_host)) {
        work.will_wait = true;
    } else if (!stream->capture && copy.from == PAGEABLE) {
        work.copy.staged =
            params->WidthInBytes * params->Height * params->Depth <= LARGEST_STAGED &&
            !queue_is_idle(stream->queue);
        work.will_wait = !work.copy.staged;
    }
    status = stream_submit(stream, &work);
    return status || !work.will_wait ? status : stream_wait(stream);
}

static End host_end(const void *pointer)
{
    return (End){CU_MEMORYTYPE_HOST, .address = (uintptr_t)pointer};
}

static End device_end(CUdeviceptr address)
{
    return (End){CU_MEMORYTYPE_DEVICE, .address = address};
}

static End unified_end(CUdeviceptr address)
{
    return (End){CU_MEMORYTYPE_UNIFIED, .address = address};
}

static End array_end(CUarray array, size_t offset)
{
    return (End){CU_MEMORYTYPE_ARRAY, .array = array, .x = offset};
}

#define AS_FIELDS(side, end)                                                        \
    .side##MemoryType = (end).type, .side##Host = (void *)(uintptr_t)(end).address, \
    .side##Device = (end).address, .side##Array = (end).array, .side##XInBytes = (end).x

static CUresult copy_row(End to, End from, size_t size, CUstream stream, bool is_async)
{
    CUDA_MEMCPY3D params = {AS_FIELDS(dst, to), AS_FIELDS(src, from), .dstPitch = size,
                            .srcPitch = size,   .WidthInBytes = size, .Height = 1,
                            .Depth = 1};
    return submit(&params, stream, is_async);
}

#define DEFINE_COPY(name, to_end, from_end, ...)              \
    CUresult cpu_##name(__VA_ARGS__, size_t size)             \
    {                                                         \
        return copy_row(to_end, from_end, size, NULL, false); \
    }
#define DEFINE_COPIES(name, to_end, from_end, ...)                        \
    DEFINE_COPY(name, to_end, from_end, __VA_ARGS__)                      \
    CUresult cpu_##name##Async(__VA_ARGS__, size_t size, CUstream stream) \
    {                                                                     \
        return copy_row(to_end, from_end, size, stream, true);            \
    }
DEFINE_COPIES(cuMemcpy, unified_end(to), unified_end(from), CUdeviceptr to, CUdeviceptr from)
DEFINE_COPIES(cuMemcpyHtoD, device_end(to), host_end(from), CUdeviceptr to, const void *from)
DEFINE_COPIES(cuMemcpyDtoH, host_end(to), device_end(from), void *to, CUdeviceptr from)
DEFINE_COPIES(cuMemcpyDtoD, device_end(to), device_end(from), CUdeviceptr to, CUdeviceptr from)
DEFINE_COPIES(cuMemcpyHtoA, array_end(to, at), host_end(from), CUarray to, size_t at,
              const void *from)
DEFINE_COPIES(cuMemcpyAtoH, host_end(to), array_end(from, at), void *to, CUarray from, size_t at)
DEFINE_COPY(cuMemcpyDtoA, array_end(to, at), device_end(from), CUarray to, size_t at,
            CUdeviceptr from)
DEFINE_COPY(cuMemcpyAtoD, device_end(to), array_end(from, at), CUdeviceptr to, CUarray from,
            size_t at)
DEFINE_COPY(cuMemcpyAtoA, array_end(to, to_offset), array_end(from, from_offset), CUarray to,
            size_t to_offset, CUarray from, size_t from_offset)

/* A synchronous copy between devices is ordered with the work of both. */
static CUresult enter_peers(Context *to, Context *from, bool is_async)
{
    CUresult status = context_check(to);
    if (status || (status = context_check(from)) || is_async)
        return status;
    queue_wait(from->legacy->queue);
    queue_wait(to->legacy->queue);
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                          CUcontext from_context, size_t size)
{
    CUresult status = enter_peers(to_context, from_context, false);
    if (status || (status = cpu_cuMemcpyDtoD(to, from, size)))
        return status;
    return cpu_cuStreamSynchronize(NULL);
}

CUresult cpu_cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                               CUcontext from_context, size_t size, CUstream stream)
{
    CUresult status = enter_peers(to_context, from_context, true);
    return status ? status : cpu_cuMemcpyDtoDAsync(to, from, size, stream);
}

#define SAME(field) .field = given->field
#define SAME_ROWS(side)                                                            \
    SAME(side##XInBytes), SAME(side##Y), SAME(side##MemoryType), SAME(side##Host), \
        SAME(side##Device), SAME(side##Array), SAME(side##Pitch)

static CUresult copy_rectangle(const CUDA_MEMCPY2D *given, CUstream stream, bool is_async)
{
    if (!given)
        return CUDA_ERROR_INVALID_VALUE;
    CUDA_MEMCPY3D params = {SAME_ROWS(src), SAME_ROWS(dst), SAME(WidthInBytes), SAME(Height),
                            .Depth = 1};
    return submit(&params, stream, is_async);
}

CUresult cpu_cuMemcpy2D(const CUDA_MEMCPY2D *params)
{
    return copy_rectangle(params, NULL, false);
}

CUresult cpu_cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *params)
{
    return copy_rectangle(params, NULL, false);
}

CUresult cpu_cuMemcpy2DAsync(const CUDA_MEMCPY2D *params, CUstream stream)
{
    return copy_rectangle(params, stream, true);
}

CUresult cpu_cuMemcpy3D(const CUDA_MEMCPY3D *params)
{
    return submit(params, NULL, false);
}

CUresult cpu_cuMemcpy3DAsync(const CUDA_MEMCPY3D *params, CUstream stream)
{
    return submit(params, stream, true);
}

static CUresult copy_peer_box(const CUDA_MEMCPY3D_PEER *given, CUstream stream, bool is_async)
{
    CUresult status = given ? enter_peers(given->dstContext, given->srcContext, is_async)
                            : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    CUDA_MEMCPY3D params = {SAME_ROWS(src),     SAME(srcZ),   SAME(srcHeight),
                            SAME_ROWS(dst),     SAME(dstZ),   SAME(dstHeight),
                            SAME(WidthInBytes), SAME(Height), SAME(Depth)};
    return submit(&params, stream, is_async);
}

CUresult cpu_cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *params)
{
    CUresult status = copy_peer_box(params, NULL, false);
    return status ? status : cpu_cuStreamSynchronize(NULL);
}

CUresult cpu_cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *params, CUstream stream)
{
    return copy_peer_box(params, stream, true);
}
