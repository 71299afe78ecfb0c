#include "driver/cpu/memory/memory.h"
#include "driver/cpu/memory/transfer.h"
#include "driver/cpu/memory/work.h"
#include "driver/cpu/sched/work.h"

static CUresult resolve(const CUDA_MEMSET_NODE_PARAMS *fill, Transfer *transfer, MemoryKind *kind)
{
    static const uint32_t repeaters[] = {[1] = 0x01010101, [2] = 0x00010001, [4] = 1};
    size_t element = fill->elementSize, span;
    *transfer = (Transfer){.to.pitch = fill->pitch, .height = fill->height, .depth = 1};
    if (element >= ARRAY_LEN(repeaters) || !repeaters[element] ||
        __builtin_mul_overflow(fill->width, element, &transfer->width))
        return CUDA_ERROR_INVALID_VALUE;
    if (!fill->width || !fill->height)
        return CUDA_SUCCESS;
    Allocation allocation;
    CUdeviceptr address = fill->dst;
    bool pitch_is_valid =
        fill->height == 1 || (fill->pitch >= transfer->width && fill->pitch % element == 0);
    if (address % element != 0 || !pitch_is_valid || !transfer_span(transfer, &transfer->to, &span))
        return CUDA_ERROR_INVALID_VALUE;
    if (!memory_find(address, &allocation) || !memory_holds_writable(address, span))
        return CUDA_ERROR_INVALID_VALUE;
    transfer->to.bytes = space_real(address);
    transfer->to.device = memory_home(&allocation);
    transfer->to.owner = allocation.context;
    transfer->pattern =
        (uint32_t)(fill->value & low_bits(fill->elementSize * 8)) * repeaters[element];
    *kind = allocation.kind;
    return CUDA_SUCCESS;
}

CUresult fill_check(Context *context, const Work *work)
{
    (void)context;
    return resolve(&work->fill, &(Transfer){0}, &(MemoryKind){0});
}

CUresult fill_start(Stream *stream, const Work *work)
{
    Transfer transfer;
    CUresult status = resolve(&work->fill, &transfer, &(MemoryKind){0});
    return status || !transfer.to.bytes ? status : transfer_start(stream, work, transfer, false);
}

static CUresult fill_in_stream(CUDA_MEMSET_NODE_PARAMS fill, CUstream stream)
{
    return stream_submit_to(stream, &(Work){WORK_FILL, .fill = fill});
}

/* As with a GPU, it waits only for memory that the host can see. */
static CUresult fill_now(CUDA_MEMSET_NODE_PARAMS fill)
{
    Stream *stream;
    MemoryKind kind = MEMORY_DEVICE;
    CUresult status = stream_enter(NULL, &stream);
    if (status || (status = resolve(&fill, &(Transfer){0}, &kind)))
        return status;
    bool waits = kind != MEMORY_DEVICE && kind != MEMORY_MAPPED;
    status = stream_submit(stream, &(Work){WORK_FILL, waits, .fill = fill});
    return status || !waits ? status : stream_wait(stream);
}

#define FILL(to, pitch, width, height)                \
    (CUDA_MEMSET_NODE_PARAMS)                         \
    {                                                 \
        to, pitch, value, sizeof value, width, height \
    }
#define DEFINE_FILLS(bits, type)                                                                   \
    CUresult cpu_cuMemsetD##bits(CUdeviceptr to, type value, size_t count)                         \
    {                                                                                              \
        return fill_now(FILL(to, 0, count, 1));                                                    \
    }                                                                                              \
    CUresult cpu_cuMemsetD##bits##Async(CUdeviceptr to, type value, size_t count, CUstream stream) \
    {                                                                                              \
        return fill_in_stream(FILL(to, 0, count, 1), stream);                                      \
    }                                                                                              \
    CUresult cpu_cuMemsetD2D##bits(CUdeviceptr to, size_t pitch, type value, size_t width,         \
                                   size_t height)                                                  \
    {                                                                                              \
        return fill_now(FILL(to, pitch, width, height));                                           \
    }                                                                                              \
    CUresult cpu_cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, type value, size_t width,  \
                                          size_t height, CUstream stream)                          \
    {                                                                                              \
        return fill_in_stream(FILL(to, pitch, width, height), stream);                             \
    }
DEFINE_FILLS(8, unsigned char)
DEFINE_FILLS(16, unsigned short)
DEFINE_FILLS(32, unsigned)
