/* What can be asked about a pointer, and the advice that managed memory remembers. All memory is
 * in one place, so advice moves nothing. */
#include <stdlib.h>
#include <string.h>

#include "driver/cpu/memory/ipc.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/sched/stream.h"

#define PUT(type, value) (*(type *)result = (value), true)

/* Memory that is not known has all zeros. */
static bool describe(void *result, CUpointer_attribute attribute, CUdeviceptr address,
                     const Allocation *memory)
{
    bool known = memory->size != 0;
    bool on_host = memory->kind == MEMORY_PINNED || memory->kind == MEMORY_REGISTERED;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return PUT(CUcontext, memory->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return PUT(unsigned, !known ? 0 : on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: return PUT(CUdeviceptr, known ? address : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return PUT(uintptr_t, on_host || memory->kind == MEMORY_MANAGED || !known ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: return PUT(unsigned, memory->syncs_operations);
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return PUT(unsigned long long, memory->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return PUT(unsigned, memory->kind == MEMORY_MANAGED);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return PUT(int, memory->device ? memory->device->ordinal : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return PUT(CUdeviceptr, memory->range.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return PUT(size_t, memory->size);
    case CU_POINTER_ATTRIBUTE_MAPPED: return PUT(unsigned, known);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
        return PUT(unsigned, known ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return PUT(CUmemoryPool, memory->pool);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES: return PUT(unsigned long long, 0);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        return PUT(unsigned, ipc_can_export(memory));
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return PUT(unsigned, 0);
    default: return false;
    }
}

CUresult cpu_cuPointerGetAttribute(void *result, CUpointer_attribute attribute, CUdeviceptr address)
{
    Allocation memory;
    CUresult status = device_ready();
    if (status)
        return status;
    bool valid = result && memory_find(address, &memory) &&
                 describe(result, attribute, address, &memory) &&
                 (attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || *(void **)result);
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **results,
                                    CUdeviceptr address)
{
    Allocation memory;
    CUresult status = count && attributes && results ? device_ready() : CUDA_ERROR_INVALID_VALUE;
    if (status)
        return status;
    if (!memory_find(address, &memory))
        memory = (Allocation){0};
    for (unsigned i = 0; i < count; i++)
        if (!results[i] || !describe(results[i], attributes[i], address, &memory))
            return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

static CUresult set_syncs(Allocation *memory, void *value)
{
    memory->syncs_operations = *(const unsigned *)value != 0;
    return CUDA_SUCCESS;
}

CUresult cpu_cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                                   CUdeviceptr address)
{
    CUresult status = device_ready();
    if (status || !value || attribute != CU_POINTER_ATTRIBUTE_SYNC_MEMOPS)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    return memory_update(address, set_syncs, (void *)value);
}

enum { ADVICE_PAGE = 4096 };

/* Of one page; zeros until something is said. Places are counted from CU_DEVICE_INVALID. */
typedef struct Advice {
    uint64_t accessed_by;
    bool accessed_by_host, read_mostly;
    uint8_t preferred, prefetched;
} Advice;

typedef struct AdviceRequest {
    CUdeviceptr address;
    size_t size;
    CUmem_advise advice; /* 0 for a prefetch */
    CUdevice place;
    Advice common; /* the answer to a query */
} AdviceRequest;

static bool page_range(const Allocation *memory, const AdviceRequest *request, size_t *first,
                       size_t *end)
{
    size_t offset = request->address - memory->range.start;
    *first = offset / ADVICE_PAGE;
    *end = div_round_up(offset + request->size, ADVICE_PAGE);
    return memory->kind == MEMORY_MANAGED && request->size &&
           request->size <= memory->size - offset;
}

static void advise_page(Advice *page, CUmem_advise advice, CUdevice place)
{
    bool sets = advice % 2 == 1;
    uint8_t counted = (uint8_t)(place - CU_DEVICE_INVALID);
    if (!advice)
        page->prefetched = counted;
    else if (advice <= CU_MEM_ADVISE_UNSET_READ_MOSTLY)
        page->read_mostly = sets;
    else if (advice <= CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION)
        page->preferred = sets ? counted : 0;
    else if (place == CU_DEVICE_CPU)
        page->accessed_by_host = sets;
    else
        page->accessed_by = (page->accessed_by & ~((uint64_t)1 << place)) | (uint64_t)sets << place;
}

static CUresult advise(Allocation *memory, void *argument)
{
    const AdviceRequest *request = argument;
    size_t first, end;
    if (!page_range(memory, request, &first, &end))
        return CUDA_ERROR_INVALID_VALUE;
    if (!memory->detail &&
        !(memory->detail = calloc(div_round_up(memory->size, ADVICE_PAGE), sizeof(Advice))))
        return CUDA_ERROR_OUT_OF_MEMORY;
    for (Advice *pages = memory->detail; first < end; first++)
        advise_page(&pages[first], request->advice, request->place);
    return CUDA_SUCCESS;
}

static CUresult find_place(CUmemLocation location, CUdevice *place)
{
    *place = location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : CU_DEVICE_CPU;
    if (location.type == CU_MEM_LOCATION_TYPE_DEVICE)
        return device_find(location.id, &(Device *){NULL});
    return location.type >= CU_MEM_LOCATION_TYPE_HOST &&
                   location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT
               ? CUDA_SUCCESS
               : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice,
                         CUmemLocation location)
{
    AdviceRequest request = {address, size, .advice = advice};
    bool has_place =
        advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION || advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
    CUresult status = advice && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY
                          ? context_enter(&(Context *){NULL})
                          : CUDA_ERROR_INVALID_VALUE;
    if (status || (has_place && (status = find_place(location, &request.place))))
        return status;
    return memory_update(address, advise, &request);
}

CUresult cpu_cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUmemLocation location,
                                unsigned flags, CUstream stream)
{
    AdviceRequest request = {.address = address, .size = size};
    CUresult status = flags ? CUDA_ERROR_INVALID_VALUE : stream_enter(stream, &(Stream *){NULL});
    if (status || (status = find_place(location, &request.place)))
        return status;
    return memory_update(address, advise, &request);
}

static CUresult gather_advice(Allocation *memory, void *argument)
{
    AdviceRequest *request = argument;
    const Advice *pages = memory->detail;
    Advice *common = &request->common;
    size_t first, end;
    if (!page_range(memory, request, &first, &end))
        return CUDA_ERROR_INVALID_VALUE;
    if (pages)
        *common = pages[first];
    for (; pages && first < end; first++) {
        common->accessed_by &= pages[first].accessed_by;
        common->accessed_by_host &= pages[first].accessed_by_host;
        common->read_mostly &= pages[first].read_mostly;
        common->preferred = common->preferred == pages[first].preferred ? common->preferred : 0;
        common->prefetched = common->prefetched == pages[first].prefetched ? common->prefetched : 0;
    }
    return CUDA_SUCCESS;
}

static void list_accessors(int *list, size_t capacity, const Advice *advice)
{
    size_t count = 0;
    if (advice->accessed_by_host)
        list[count++] = CU_DEVICE_CPU;
    for (int device = 0; device < DEVICE_MAX_COUNT && count < capacity; device++)
        if (advice->accessed_by >> device & 1)
            list[count++] = device;
    while (count < capacity)
        list[count++] = CU_DEVICE_INVALID;
}

static int location_type(CUdevice place)
{
    if (place == CU_DEVICE_INVALID)
        return CU_MEM_LOCATION_TYPE_INVALID;
    return place == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;
}

CUresult cpu_cuMemRangeGetAttribute(void *result, size_t result_size,
                                    CUmem_range_attribute attribute, CUdeviceptr address,
                                    size_t size)
{
    AdviceRequest request = {.address = address, .size = size};
    bool is_list = attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY;
    bool fits =
        is_list ? result_size && result_size % sizeof(int) == 0 : result_size == sizeof(int);
    CUresult status = context_query(fits ? result : NULL, &(Context *){NULL});
    if (status || (status = memory_update(address, gather_advice, &request)))
        return status;
    int *value = result;
    CUdevice preferred = request.common.preferred + CU_DEVICE_INVALID;
    CUdevice prefetched = request.common.prefetched + CU_DEVICE_INVALID;
    switch (attribute) {
    case CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY: *value = request.common.read_mostly; break;
    case CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY:
        list_accessors(value, result_size / sizeof(int), &request.common);
        break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID: *value = preferred; break;
    case CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE: *value = location_type(preferred); break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION:
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID: *value = prefetched; break;
    case CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE:
        *value = location_type(prefetched);
        break;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuMemRangeGetAttributes(void **results, size_t *result_sizes,
                                     CUmem_range_attribute *attributes, size_t count,
                                     CUdeviceptr address, size_t size)
{
    CUresult status =
        results && result_sizes && attributes ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count && status == CUDA_SUCCESS; i++)
        status =
            cpu_cuMemRangeGetAttribute(results[i], result_sizes[i], attributes[i], address, size);
    return status;
}

/* The host and every stream may use managed memory at any time, so an attachment limits nothing. */
CUresult cpu_cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t size,
                                    unsigned flags)
{
    Allocation memory;
    CUresult status = stream_enter(stream, &(Stream *){NULL});
    if (status)
        return status;
    bool is_legacy = !stream || stream == CU_STREAM_LEGACY;
    bool valid = is_power_of_two(flags) && flags <= CU_MEM_ATTACH_SINGLE &&
                 !(flags == CU_MEM_ATTACH_SINGLE && is_legacy) && memory_find(address, &memory) &&
                 memory.kind == MEMORY_MANAGED && memory.range.start == address &&
                 (size == 0 || size == memory.size);
    return valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
