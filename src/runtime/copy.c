/* Linear copies, and fills. */
#include "runtime/copy.h"

#include "runtime/advice.h"
#include "runtime/context.h"
#include "runtime/registry.h"

Status finish_copy(Status status, Order order)
{
    /* An asynchronous copy may block as well: it does when the host side is pageable. */
    advice_waited();
    if (status == cudaSuccess && order.blocking && order.stream)
        return driver()->cuStreamSynchronize(order.stream);
    return status;
}

static Status copy_blocking(void *to, const void *from, size_t size, cudaMemcpyKind kind)
{
    CUdeviceptr target = device_address(to), source = device_address(from);
    switch (kind) {
    case cudaMemcpyHostToDevice: return driver()->cuMemcpyHtoD(target, from, size);
    case cudaMemcpyDeviceToHost: return driver()->cuMemcpyDtoH(to, source, size);
    case cudaMemcpyDeviceToDevice: return driver()->cuMemcpyDtoD(target, source, size);
    default: return driver()->cuMemcpy(target, source, size);
    }
}

static Status copy_queued(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                          CUstream stream)
{
    CUdeviceptr target = device_address(to), source = device_address(from);
    switch (kind) {
    case cudaMemcpyHostToDevice: return driver()->cuMemcpyHtoDAsync(target, from, size, stream);
    case cudaMemcpyDeviceToHost: return driver()->cuMemcpyDtoHAsync(to, source, size, stream);
    case cudaMemcpyDeviceToDevice: return driver()->cuMemcpyDtoDAsync(target, source, size, stream);
    default: return driver()->cuMemcpyAsync(target, source, size, stream);
    }
}

static Status copy(void *to, const void *from, size_t size, cudaMemcpyKind kind, Order order)
{
    if (size == 0)
        return cudaSuccess;
    if ((unsigned)kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    return finish_copy(in_legacy_call(order) ? copy_blocking(to, from, size, kind)
                                             : copy_queued(to, from, size, kind, order.stream),
                       order);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind)
{
    return IN_CONTEXT(copy(to, from, size, kind, blocking()));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return IN_CONTEXT(copy(to, from, size, kind, in_stream(stream)));
}

cudaError_t cudaMemcpyBatchAsync(void *const *to, const void *const *from, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes, size_t *firsts,
                                 size_t attribute_count, cudaStream_t stream)
{
    _Static_assert(sizeof *attributes == sizeof(CUmemcpyAttributes), "the layouts are one");
    return IN_CONTEXT(driver()->cuMemcpyBatchAsync(
        (CUdeviceptr *)(void *)to, (CUdeviceptr *)(void *)from, (size_t *)sizes, count,
        (CUmemcpyAttributes *)attributes, firsts, attribute_count, resolve_stream(stream)));
}

static Status copy_peer(void *to, int to_device, const void *from, int from_device, size_t size,
                        Order order)
{
    CUcontext to_context = NULL, from_context = NULL;
    CUdeviceptr target = device_address(to), source = device_address(from);
    TRY(primary_context(to_device, &to_context));
    TRY(primary_context(from_device, &from_context));
    if (size == 0)
        return cudaSuccess;
    return finish_copy(in_legacy_call(order)
                           ? driver()->cuMemcpyPeer(target, to_context, source, from_context, size)
                           : driver()->cuMemcpyPeerAsync(target, to_context, source, from_context,
                                                         size, order.stream),
                       order);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t size)
{
    return IN_CONTEXT(copy_peer(to, to_device, from, from_device, size, blocking_on_peers()));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream)
{
    return IN_CONTEXT(copy_peer(to, to_device, from, from_device, size, in_stream(stream)));
}

/* ---- Device variables ---- */

Status symbol_range(void **pointer, const void *symbol, size_t offset, size_t size,
                    cudaMemcpyKind kind, cudaMemcpyKind host_kind)
{
    Variable variable;
    TRY(find_variable(symbol, &variable));
    TRY(require(offset <= variable.size && size <= variable.size - offset));
    if (kind != host_kind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    *pointer = device_pointer(variable.address + offset);
    return cudaSuccess;
}

static Status copy_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                             cudaMemcpyKind kind, Order order)
{
    void *to = NULL;
    if (size == 0)
        return cudaSuccess;
    TRY(symbol_range(&to, symbol, offset, size, kind, cudaMemcpyHostToDevice));
    return copy(to, from, size, kind, order);
}

static Status copy_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                               cudaMemcpyKind kind, Order order)
{
    void *from = NULL;
    if (size == 0)
        return cudaSuccess;
    TRY(symbol_range(&from, symbol, offset, size, kind, cudaMemcpyDeviceToHost));
    return copy(to, from, size, kind, order);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind)
{
    return IN_CONTEXT(copy_to_symbol(symbol, from, size, offset, kind, blocking()));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream)
{
    return IN_CONTEXT(copy_to_symbol(symbol, from, size, offset, kind, in_stream(stream)));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind)
{
    return IN_CONTEXT(copy_from_symbol(to, symbol, size, offset, kind, blocking()));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream)
{
    return IN_CONTEXT(copy_from_symbol(to, symbol, size, offset, kind, in_stream(stream)));
}

/* ---- Fills ---- */

static bool host_can_see(CUdeviceptr address)
{
    void *on_host = NULL;
    return !driver()->cuPointerGetAttribute((void *)&on_host, CU_POINTER_ATTRIBUTE_HOST_POINTER,
                                            address);
}

/* A blocking fill is waited for only if the host could tell. */
static Status finish_fill(Status status, CUdeviceptr address, Order order)
{
    if (status == cudaSuccess && order.blocking && host_can_see(address))
        return driver()->cuStreamSynchronize(order.stream);
    return status;
}

static Status fill(void *pointer, int value, size_t size, Order order)
{
    CUdeviceptr address = device_address(pointer);
    unsigned char byte = (unsigned char)value;
    if (size == 0)
        return cudaSuccess;
    if (in_legacy_call(order))
        return driver()->cuMemsetD8(address, byte, size);
    return finish_fill(driver()->cuMemsetD8Async(address, byte, size, order.stream), address,
                       order);
}

static Status fill_rows(CUdeviceptr address, size_t pitch, int value, size_t width, size_t height,
                        Order order)
{
    unsigned char byte = (unsigned char)value;
    if (width == 0 || height == 0)
        return cudaSuccess;
    if (in_legacy_call(order))
        return driver()->cuMemsetD2D8(address, pitch, byte, width, height);
    return finish_fill(
        driver()->cuMemsetD2D8Async(address, pitch, byte, width, height, order.stream), address,
        order);
}

static Status fill_volume(cudaPitchedPtr volume, int value, cudaExtent extent, Order order)
{
    CUdeviceptr address = device_address(volume.ptr);
    size_t rows = 0;
    TRY(require(!__builtin_mul_overflow(extent.height, extent.depth, &rows)));
    if (extent.width == 0 || extent.depth <= 1 || extent.height == volume.ysize)
        return fill_rows(address, volume.pitch, value, extent.width, rows, order);
    TRY(require(extent.height < volume.ysize));
    for (size_t z = 0; z < extent.depth && rows > 0; z++)
        TRY(fill_rows(address + z * volume.ysize * volume.pitch, volume.pitch, value, extent.width,
                      extent.height, order));
    return cudaSuccess;
}

cudaError_t cudaMemset(void *pointer, int value, size_t size)
{
    return IN_CONTEXT(fill(pointer, value, size, blocking()));
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t size, cudaStream_t stream)
{
    return IN_CONTEXT(fill(pointer, value, size, in_stream(stream)));
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height)
{
    return IN_CONTEXT(fill_rows(device_address(pointer), pitch, value, width, height, blocking()));
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    return IN_CONTEXT(
        fill_rows(device_address(pointer), pitch, value, width, height, in_stream(stream)));
}

cudaError_t cudaMemset3D(cudaPitchedPtr volume, int value, cudaExtent extent)
{
    return IN_CONTEXT(fill_volume(volume, value, extent, blocking()));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr volume, int value, cudaExtent extent,
                              cudaStream_t stream)
{
    return IN_CONTEXT(fill_volume(volume, value, extent, in_stream(stream)));
}
