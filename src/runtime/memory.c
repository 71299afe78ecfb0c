/* Allocating memory, and asking about it. */
#include "runtime/advice.h"
#include "runtime/context.h"
#include "runtime/registry.h"

_Static_assert(sizeof(cudaMemPoolProps) == sizeof(CUmemPoolProps), "the layouts are one");
_Static_assert(sizeof(cudaMemAccessDesc) == sizeof(CUmemAccessDesc), "the layouts are one");

/* The driver refuses to allocate no bytes; the runtime gives a null pointer. */
#define ALLOCATE(pointer, size, allocation)                     \
    (!(pointer)                         ? cudaErrorInvalidValue \
     : (*(pointer) = NULL, (size) == 0) ? cudaSuccess           \
                                        : (Status)(allocation))

static CUdeviceptr *address_out(void **pointer)
{
    return (CUdeviceptr *)(void *)pointer;
}

static CUmemLocation driver_location(cudaMemLocation location)
{
    return (CUmemLocation){(CUmemLocationType)location.type, location.id};
}

/* ---- Device and managed memory ---- */

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    return IN_CONTEXT(ALLOCATE(pointer, size, driver()->cuMemAlloc(address_out(pointer), size)));
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    return IN_CONTEXT(
        ALLOCATE(pointer, size, driver()->cuMemAllocManaged(address_out(pointer), size, flags)));
}

static Status allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height)
{
    enum { WIDEST_ACCESS = 16 };
    TRY(require(pointer && pitch));
    *pitch = 0;
    return ALLOCATE(
        pointer, width && height,
        driver()->cuMemAllocPitch(address_out(pointer), pitch, width, height, WIDEST_ACCESS));
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    return IN_CONTEXT(allocate_pitched(pointer, pitch, width, height));
}

static Status allocate_volume(cudaPitchedPtr *volume, cudaExtent extent)
{
    size_t rows = 0;
    TRY(require(volume));
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
        return cudaErrorMemoryAllocation;
    volume->xsize = extent.width;
    volume->ysize = extent.height;
    return allocate_pitched(&volume->ptr, &volume->pitch, extent.width, rows);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *volume, cudaExtent extent)
{
    return IN_CONTEXT(allocate_volume(volume, extent));
}

static Status free_device(void *pointer)
{
    if (!pointer)
        return sticky_error();
    advice_waited();
    return driver()->cuMemFree(device_address(pointer));
}

cudaError_t cudaFree(void *pointer)
{
    return after_free(pointer, IN_CONTEXT(free_device(pointer)));
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return IN_CONTEXT(driver()->cuMemGetInfo(free_bytes, total_bytes));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream)
{
    return IN_CONTEXT(driver()->cuMemPrefetchAsync(
        device_address(pointer), size, driver_location(location), flags, resolve_stream(stream)));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation location)
{
    return IN_CONTEXT(driver()->cuMemAdvise(device_address(pointer), size, (CUmem_advise)advice,
                                            driver_location(location)));
}

cudaError_t cudaMemRangeGetAttribute(void *value, size_t value_size,
                                     cudaMemRangeAttribute attribute, const void *pointer,
                                     size_t size)
{
    return IN_CONTEXT(driver()->cuMemRangeGetAttribute(
        value, value_size, (CUmem_range_attribute)attribute, device_address(pointer), size));
}

cudaError_t cudaMemRangeGetAttributes(void **values, size_t *value_sizes,
                                      cudaMemRangeAttribute *attributes, size_t count,
                                      const void *pointer, size_t size)
{
    return IN_CONTEXT(driver()->cuMemRangeGetAttributes(values, value_sizes,
                                                        (CUmem_range_attribute *)attributes, count,
                                                        device_address(pointer), size));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags)
{
    return IN_CONTEXT(driver()->cuStreamAttachMemAsync(resolve_stream(stream),
                                                       device_address(pointer), size, flags));
}

/* ---- Host memory ---- */

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    return IN_CONTEXT(ALLOCATE(pointer, size, driver()->cuMemHostAlloc(pointer, size, 0)));
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    return IN_CONTEXT(ALLOCATE(pointer, size, driver()->cuMemHostAlloc(pointer, size, flags)));
}

static Status free_host(void *pointer)
{
    if (!pointer)
        return cudaSuccess;
    advice_waited();
    return driver()->cuMemFreeHost(pointer);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return after_free(pointer, IN_CONTEXT(free_host(pointer)));
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    return IN_CONTEXT(driver()->cuMemHostRegister(pointer, size, flags));
}

cudaError_t cudaHostUnregister(void *pointer)
{
    return IN_CONTEXT(advice_after_wait(driver()->cuMemHostUnregister(pointer)));
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *pointer, unsigned flags)
{
    return IN_CONTEXT(driver()->cuMemHostGetDevicePointer(address_out(on_device), pointer, flags));
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer)
{
    return IN_CONTEXT(driver()->cuMemHostGetFlags(flags, pointer));
}

/* ---- Pointers and symbols ---- */

static Status describe_pointer(cudaPointerAttributes *out, const void *pointer)
{
    TRY(require(out));
    unsigned type = 0, managed = 0;
    *out = (cudaPointerAttributes){0};
    CUpointer_attribute attributes[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,    CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_HOST_POINTER,
    };
    void *values[] = {&type, &managed, &out->device, (void *)&out->devicePointer,
                      (void *)&out->hostPointer};
    TRY(driver()->cuPointerGetAttributes(ARRAY_LEN(attributes), attributes, values,
                                         device_address(pointer)));
    out->type = managed ? cudaMemoryTypeManaged : (cudaMemoryType)type;
    if (out->type == cudaMemoryTypeUnregistered)
        out->device = cudaInvalidDeviceId;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer)
{
    return IN_CONTEXT(describe_pointer(attributes, pointer));
}

static Status describe_symbol(void **address, size_t *size, const void *symbol)
{
    Variable variable;
    TRY(require(address && size));
    TRY(find_variable(symbol, &variable));
    *address = device_pointer(variable.address);
    *size = variable.size;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    return IN_CONTEXT(describe_symbol(address, &(size_t){0}, symbol));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    return IN_CONTEXT(sticky_error() ?: describe_symbol(&(void *){NULL}, size, symbol));
}

/* ---- Pools ---- */

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    return IN_CONTEXT(
        ALLOCATE(pointer, size,
                 driver()->cuMemAllocAsync(address_out(pointer), size, resolve_stream(stream))));
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream)
{
    return IN_CONTEXT(ALLOCATE(pointer, size,
                               driver()->cuMemAllocFromPoolAsync(address_out(pointer), size, pool,
                                                                 resolve_stream(stream))));
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    cudaError_t status = IN_CONTEXT(
        pointer ? driver()->cuMemFreeAsync(device_address(pointer), resolve_stream(stream))
                : CUDA_SUCCESS);
    return after_free(pointer, status);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties)
{
    return IN_CONTEXT(driver()->cuMemPoolCreate(pool, (const CUmemPoolProps *)properties));
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    return IN_CONTEXT(driver()->cuMemPoolDestroy(pool));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes_to_keep)
{
    return IN_CONTEXT(driver()->cuMemPoolTrimTo(pool, bytes_to_keep));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return IN_CONTEXT(driver()->cuMemPoolGetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value)
{
    return IN_CONTEXT(driver()->cuMemPoolSetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location)
{
    return IN_CONTEXT(
        driver()->cuMemPoolGetAccess((CUmemAccess_flags *)flags, pool, (CUmemLocation *)location));
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *accesses,
                                 size_t count)
{
    return IN_CONTEXT(driver()->cuMemPoolSetAccess(pool, (const CUmemAccessDesc *)accesses, count));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    return IN_CONTEXT(check_device(device)
                          ?: (Status)driver()->cuDeviceGetDefaultMemPool(pool, device));
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return IN_CONTEXT(check_device(device) ?: (Status)driver()->cuDeviceGetMemPool(pool, device));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool)
{
    return IN_CONTEXT(check_device(device) ?: (Status)driver()->cuDeviceSetMemPool(device, pool));
}
