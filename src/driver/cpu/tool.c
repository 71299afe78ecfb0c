/* The answers to what tools ask. */
#include "driver/cpu/core/settings.h"
#include "driver/cpu/launch/grid.h"
#include "driver/cpu/memory/array.h"
#include "driver/cpu/memory/peers.h"
#include "driver/cpu/sched/work.h"

bool tool_find_stream(CUstream handle, ToolStream *found)
{
    Stream *stream;
    if (stream_find(handle, &stream))
        return false;
    *found = stream_describe(stream);
    return true;
}

bool tool_find_legacy_stream(CUcontext context, ToolStream *found)
{
    if (context ? context_check(context) : context_current(&context))
        return false;
    *found = stream_describe(context->legacy);
    return true;
}

bool tool_event_was_recorded(CUevent event)
{
    return event_check(event) == CUDA_SUCCESS && event->records;
}

const CubinKernel *tool_find_kernel(const CUDA_KERNEL_NODE_PARAMS *params, ToolModule *module)
{
    Function *function;
    if (function_find(params->func ? params->func : (CUfunction)params->kern, &function))
        return NULL;
    *module = module_describe(function->module);
    return function->kernel;
}

bool tool_find_allocation(CUdeviceptr address, ToolAllocation *found)
{
    Allocation allocation;
    if (!memory_find(address, &allocation))
        return false;
    *found = memory_describe(&allocation);
    return true;
}

bool tool_find_array(CUarray array, CUdeviceptr *address, size_t *pitch, size_t *rows)
{
    ArrayLayout layout;
    if (!array_layout(array, &layout))
        return false;
    *address = layout.address;
    *pitch = layout.pitch;
    *rows = layout.rows;
    return true;
}

bool tool_memory_holds(CUdeviceptr address, size_t size)
{
    return memory_holds(address, size);
}

bool tool_in_host_function(void)
{
    return in_host_function;
}

bool tool_can_reach(const CubinContext *context, CUdeviceptr address)
{
    const Grid *grid = block_context_of(context)->grid;
    Allocation memory;
    return settings.visible_count == 1 || !memory_find(address, &memory) ||
           peers_access(&memory, grid->context->device, grid->peers);
}

void tool_raise_fault(CubinContext *context, bool is_misaligned, uint32_t lane, CUdeviceptr address)
{
    CubinLanes addresses;
    addresses[lane] = address;
    fault_raise(context, is_misaligned ? FAULT_MISALIGNED : FAULT_ADDRESS, 1U << lane, addresses);
}
