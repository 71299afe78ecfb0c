/* Copies and prefetches that come in batches. Each is submitted as if it had come alone. */
#include "driver/cpu/memory/memory.h"

/* `firsts` gives the first operation that each of `groups` settings applies to. */
static bool divides(const size_t *firsts, size_t groups, size_t count)
{
    bool is_rising = firsts && groups > 0 && firsts[0] == 0;
    for (size_t i = 1; is_rising && i < groups; i++)
        is_rising = firsts[i] > firsts[i - 1];
    return is_rising && firsts[groups - 1] < count;
}

static CUresult check_batch(bool is_valid, CUstream stream)
{
    bool is_legacy = !stream || stream == CU_STREAM_LEGACY;
    return is_valid && !is_legacy ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static bool is_access_order(CUmemcpySrcAccessOrder order)
{
    return order >= CU_MEMCPY_SRC_ACCESS_ORDER_STREAM && order <= CU_MEMCPY_SRC_ACCESS_ORDER_ANY;
}

// NOLINTBEGIN(readability-non-const-parameter): the signatures are the API's
CUresult cpu_cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                                CUmemcpyAttributes *attributes, size_t *firsts,
                                size_t attribute_count, CUstream stream)
{
    if (!to || !from || !sizes || !attributes)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = check_batch(divides(firsts, attribute_count, count), stream);
    bool sources_may_go = false;
    for (size_t i = 0; !status && i < attribute_count; i++) {
        status = check_batch(is_access_order(attributes[i].srcAccessOrder), stream);
        sources_may_go |=
            attributes[i].srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
    }
    for (size_t i = 0; !status && i < count; i++)
        status = cpu_cuMemcpyAsync(to[i], from[i], sizes[i], stream);
    return status || !sources_may_go ? status : cpu_cuStreamSynchronize(stream);
}

CUresult cpu_cuMemPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes, size_t count,
                                     CUmemLocation *places, size_t *firsts, size_t place_count,
                                     unsigned long long flags, CUstream stream)
{
    if (!addresses || !sizes || !places)
        return CUDA_ERROR_INVALID_VALUE;
    CUresult status = check_batch(!flags && divides(firsts, place_count, count), stream);
    for (size_t i = 0, place = 0; !status && i < count; i++) {
        place += place + 1 < place_count && firsts[place + 1] == i;
        status = cpu_cuMemPrefetchAsync(addresses[i], sizes[i], places[place], 0, stream);
    }
    return status;
}
// NOLINTEND(readability-non-const-parameter)
