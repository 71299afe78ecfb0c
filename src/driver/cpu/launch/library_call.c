/* The calls of our libraries, which run in a stream as kernels do. */
#include <stdlib.h>
#include <string.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/launch/work.h"
#include "driver/cpu/memory/peers.h"
#include "driver/report.h"
#include "driver/tool.h"

typedef struct LibraryOp {
    Op op;
    Context *context;
    HeddleLibraryCall call;
    CUdeviceptr wild_address;
    const char *why_wild; /* NULL if every operand is within reach */
    _Alignas(16) char args[];
} LibraryOp;

static OpStep run_library_call(Op *op, WorkerToken *token)
{
    (void)token;
    LibraryOp *library = (LibraryOp *)op;
    Context *context = library->context;
    if (library->why_wild && context_fail(context, CUDA_ERROR_ILLEGAL_ADDRESS))
        driver_say("illegal address in %s: the operand at 0x%llx %s", library->call.name,
                   library->wild_address, library->why_wild);
    CUresult status =
        context->error ? CUDA_SUCCESS : library->call.run(library->args, (ptrdiff_t)space.bias);
    if (status == CUDA_ERROR_NOT_READY)
        return OP_IDLE;
    if (status && context_fail(context, status) && status == CUDA_ERROR_OUT_OF_MEMORY)
        driver_say("%s ran out of the host's memory", library->call.name);
    if (library->call.release)
        library->call.release(library->args);
    return OP_DRAINED;
}

static const char *why_unreachable(const Context *context, const HeddleAccess *access)
{
    Allocation memory;
    if (!access->bytes)
        return NULL;
    if (!memory_holds_with_padding(access->address, access->bytes) ||
        !memory_find(access->address, &memory))
        return "is not all device memory";
    return peers_access(&memory, context->device, context->peers)
               ? NULL
               : "is another device's memory, and this device has not been given access to it";
}

CUresult library_start(Stream *stream, const Work *work)
{
    static const OpClass library_class = {.step = run_library_call};
    const HeddleLibraryCall *call = work->library;
    LibraryOp *library = malloc(sizeof *library + call->args_size);
    if (!library)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *library =
        (LibraryOp){{.class = &library_class, .solo = true}, stream->handle.context, .call = *call};
    if (call->args_size)
        memcpy(library->args, call->args, call->args_size);
    for (size_t i = 0; i < call->access_count && !library->why_wild; i++) {
        const HeddleAccess *access = &call->accesses[i];
        library->why_wild = why_unreachable(library->context, access);
        library->wild_address = access->address;
        library->op.borrows |= peers_borrowing(library->context, access->address);
    }
    stream_push(stream, work, &library->op);
    if (settings.launch_blocking && !work->awaits_peers)
        stream_wait(stream);
    return CUDA_SUCCESS;
}

static CUresult submit(const HeddleLibraryCall *call, CUstream stream, bool awaits_peers)
{
    Work work = {WORK_LIBRARY, .awaits_peers = awaits_peers, .library = call};
    CUresult status = stream_submit_to(stream, &work);
    if (status && call->release)
        call->release((void *)call->args);
    return status;
}

CUresult heddle_library_call(const HeddleLibraryCall *call, CUstream stream)
{
    return submit(call, stream, false);
}

CUresult heddle_library_collective(const HeddleLibraryCall *call, CUstream stream)
{
    return submit(call, stream, true);
}

bool heddle_is_device_address(CUdeviceptr address)
{
    return space_contains(address);
}

bool heddle_device_range_is_mapped(CUdeviceptr address, size_t bytes)
{
    return memory_holds_with_padding(address, bytes);
}

const char *heddle_library_place(void)
{
    return cpu_tool.library_place ? cpu_tool.library_place() : NULL;
}

void heddle_library_mismatch(const char *deed, const char *place, const char *other_deed,
                             const char *other_place)
{
    if (cpu_tool.library_mismatch)
        cpu_tool.library_mismatch(deed, place, other_deed, other_place);
}
