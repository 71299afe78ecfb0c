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
    uint64_t has_access =
        memory->context ? peers & device_bit(home) : memory->granted & device_bit(device);
    return has_access ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
}

const char *peers_granting_call(const Allocation *memory)
{
    if (memory->kind == MEMORY_MAPPED)
        return "cuMemSetAccess";
    if (memory->context)
        return "cudaDeviceEnablePeerAccess";
    return memory->pool ? "cudaMemPoolSetAccess" : "the accessDescs of its allocation node";
}

static CUresult add_grants(Allocation *memory, void *devices)
{
    memory->granted |= *(const uint64_t *)devices;
    return CUDA_SUCCESS;
}

void peers_grant(CUdeviceptr address, const CUmemAccessDesc *grants, size_t count)
{
    uint64_t devices = 0;
    for (const CUmemAccessDesc *grant = grants; grants && grant < grants + count; grant++) {
        Device *device;
        bool names_device = grant->location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
                            device_find(grant->location.id, &device) == CUDA_SUCCESS;
        if (names_device && grant->flags != CU_MEM_ACCESS_FLAGS_PROT_NONE)
            devices |= device_bit(device);
    }
    memory_update(address, add_grants, &devices);
}

size_t peers_list_grants(const MemoryPool *pool, CUmemAccessDesc grants[DEVICE_MAX_COUNT])
{
    size_t count = 0;
    for (Device *device; device_find((CUdevice)count, &device) == CUDA_SUCCESS; count++)
        grants[count] = (CUmemAccessDesc){{CU_MEM_LOCATION_TYPE_DEVICE, device->ordinal},
                                          pool_access(pool, device)};
    return count;
}

uint64_t peers_borrowing(const Context *context, CUdeviceptr address)
{
    Allocation memory;
    return memory_find(address, &memory)
               ? context_borrowing(context, memory_home(&memory), memory.context)
               : 0;
}
