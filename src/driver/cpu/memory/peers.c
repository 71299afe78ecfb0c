#include "driver/cpu/memory/peers.h"

#include "driver/cpu/memory/pool.h"
#include "driver/cpu/memory/virtual_memory.h"

CUmemAccess_flags peers_access(const Allocation *memory, const Device *device, uint64_t peers)
{
    const Device *home = memory_home(memory);
    if (memory->kind == MEMORY_MAPPED)
        return virtual_memory_access(memory->range.start, device);
    if (!home || home == device)
        return CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    if (memory->pool)
        return pool_access(memory->pool, device);
    bool is_graphs = !memory->context; /* its node's list of devices is not kept */
    return is_graphs || peers & device_bit(home) ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                                                 : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

const char *peers_granting_call(const Allocation *memory)
{
    if (memory->kind == MEMORY_MAPPED)
        return "cuMemSetAccess";
    return memory->pool ? "cudaMemPoolSetAccess" : "cudaDeviceEnablePeerAccess";
}

uint64_t peers_borrowing(const Context *context, CUdeviceptr address)
{
    Allocation memory;
    return memory_find(address, &memory)
               ? context_borrowing(context, memory_home(&memory), memory.context)
               : 0;
}
