/* The entries that allocate and register memory. */
#include <sys/mman.h>
#include <unistd.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/memory/memory.h"

CUresult cpu_cuMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status == CUDA_SUCCESS && free_bytes)
        *free_bytes = memory_free_bytes(context->device);
    if (status == CUDA_SUCCESS && total_bytes)
        *total_bytes = device_total_memory();
    return status;
}

static CUresult allocate(CUdeviceptr *address, size_t size, MemoryKind kind, unsigned flags)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status || !size || !address)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    Allocation allocation = {
        .size = size, .kind = kind, .flags = flags, .context = context, .device = context->device};
    status = memory_allocate(&allocation);
    *address = status ? 0 : allocation.range.start;
    return status;
}

CUresult cpu_cuMemAlloc(CUdeviceptr *address, size_t size)
{
    return allocate(address, size, MEMORY_DEVICE, 0);
}

CUresult cpu_cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                             unsigned element_bytes)
{
    size_t size;
    if (!pitch || (element_bytes != 4 && element_bytes != 8 && element_bytes != 16))
        return CUDA_ERROR_INVALID_VALUE;
    *pitch = align_up(width, DEVICE_PITCH_ALIGNMENT);
    if (*pitch < width || __builtin_mul_overflow(*pitch, height, &size))
        return CUDA_ERROR_OUT_OF_MEMORY;
    return cpu_cuMemAlloc(address, size);
}

CUresult cpu_cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags)
{
    bool valid = flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST;
    return allocate(valid ? address : NULL, size, MEMORY_MANAGED, flags);
}

CUresult cpu_cuMemHostAlloc(void **pointer, size_t size, unsigned flags)
{
    enum {
        KNOWN = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED
    };
    if (!pointer || flags > KNOWN)
        return CUDA_ERROR_INVALID_VALUE;
    CUdeviceptr address = 0;
    CUresult status =
        size ? allocate(&address, size, MEMORY_PINNED, flags | CU_MEMHOSTALLOC_DEVICEMAP)
             : context_enter(&(Context *){NULL});
    *pointer = (void *)(uintptr_t)address;
    return status;
}

CUresult cpu_cuMemAllocHost(void **pointer, size_t size)
{
    return cpu_cuMemHostAlloc(pointer, size, 0);
}

static bool is_mapped(void *pointer, size_t size)
{
    size_t skipped = (uintptr_t)pointer % (size_t)getpagesize();
    return size + skipped >= size &&
           msync((char *)pointer - skipped, size + skipped, MS_ASYNC) == 0;
}

CUresult cpu_cuMemHostRegister(void *pointer, size_t size, unsigned flags)
{
    enum { KNOWN = 2 * CU_MEMHOSTREGISTER_READ_ONLY - 1 };
    Context *context;
    CUresult status = context_query(size && flags <= KNOWN ? pointer : NULL, &context);
    if (status)
        return status;
    if (space_contains((uintptr_t)pointer) || !is_mapped(pointer, size))
        return CUDA_ERROR_INVALID_VALUE;
    Allocation allocation = {.range = {.start = (uintptr_t)pointer, .size = size},
                             .kind = MEMORY_REGISTERED,
                             .flags = flags | CU_MEMHOSTREGISTER_DEVICEMAP,
                             .context = context,
                             .device = context->device};
    status = memory_adopt(&allocation);
    return status == CUDA_ERROR_ALREADY_MAPPED ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED : status;
}

static CUresult find_on_host(const void *result, const void *pointer, Allocation *allocation)
{
    CUresult status = context_query(result, &(Context *){NULL});
    if (status)
        return status;
    bool found = memory_find((uintptr_t)pointer, allocation) && allocation->kind != MEMORY_DEVICE &&
                 allocation->kind != MEMORY_MAPPED;
    return found ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuMemHostGetDevicePointer(CUdeviceptr *result, void *pointer, unsigned flags)
{
    Allocation allocation;
    CUresult status = find_on_host(flags ? NULL : result, pointer, &allocation);
    if (status == CUDA_SUCCESS)
        *result = (uintptr_t)pointer;
    return status;
}

CUresult cpu_cuMemHostGetFlags(unsigned *flags, void *pointer)
{
    Allocation allocation;
    CUresult status = find_on_host(flags, pointer, &allocation);
    if (status == CUDA_SUCCESS)
        *flags = allocation.flags;
    return status;
}

CUresult cpu_cuMemGetAddressRange(CUdeviceptr *base, size_t *size, CUdeviceptr address)
{
    Allocation allocation;
    CUresult status = context_enter(&(Context *){NULL});
    if (status || !memory_find(address, &allocation))
        return status ? status : CUDA_ERROR_NOT_FOUND;
    if (base)
        *base = allocation.range.start;
    if (size)
        *size = allocation.size;
    return CUDA_SUCCESS;
}
