/* A context's flags, limits and peers. */
#include "driver/cpu/core/settings.h"
#include "driver/cpu/sched/wait.h"

static CUresult check_limit(CUlimit limit)
{
    if ((unsigned)limit >= CU_LIMIT_MAX)
        return CUDA_ERROR_INVALID_VALUE;
    return limit > CU_LIMIT_PERSISTING_L2_CACHE_SIZE ? CUDA_ERROR_UNSUPPORTED_LIMIT : CUDA_SUCCESS;
}

CUresult cpu_cuCtxGetLimit(size_t *value, CUlimit limit)
{
    Context *context;
    CUresult status = context_query(value, &context);
    if (status || (status = check_limit(limit)))
        return status;
    *value = context->limits[limit];
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSetLimit(CUlimit limit, size_t value)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status || (status = check_limit(limit)) || (status = context_wait(context)))
        return status;
    switch (limit) {
    case CU_LIMIT_STACK_SIZE:
        if (value > DEVICE_LOCAL_BYTES)
            return CUDA_ERROR_INVALID_VALUE;
        value = align_up(value, 16);
        break;
    case CU_LIMIT_MALLOC_HEAP_SIZE:
        if (context->heap)
            return CUDA_ERROR_INVALID_VALUE;
        value = min_u64(value, settings.device_memory / 2);
        break;
    case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
        if (value > 128)
            return CUDA_ERROR_INVALID_VALUE;
        break;
    case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
        value = min_u64(value, device_persisting_cache_bytes());
        break;
    default: break;
    }
    context->limits[limit] = value;
    return CUDA_SUCCESS;
}

#define DEFINE_GETTER(name, pointer_type, value)           \
    CUresult cpu_##name(pointer_type result)               \
    {                                                      \
        Context *context;                                  \
        CUresult status = context_query(result, &context); \
        if (status == CUDA_SUCCESS)                        \
            *result = (value);                             \
        return status;                                     \
    }
DEFINE_GETTER(cuCtxGetFlags, unsigned *, context->flags)
DEFINE_GETTER(cuCtxGetCacheConfig, CUfunc_cache *, (CUfunc_cache)context->cache_config)
/* Banks have been four bytes wide, whatever is asked, since compute capability 5.0. */
DEFINE_GETTER(cuCtxGetSharedMemConfig, CUsharedconfig *, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE)

CUresult cpu_cuCtxSetFlags(unsigned flags)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status || !context_flags_are_valid(flags))
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    context->flags = flags;
    return CUDA_SUCCESS;
}

static CUresult given_or_current(const void *result, Context **context)
{
    CUresult status = *context ? context_check(*context) : context_current(context);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuCtxGetId(CUcontext context, unsigned long long *id)
{
    CUresult status = given_or_current(id, &context);
    if (status == CUDA_SUCCESS)
        *id = context->id;
    return status;
}

CUresult cpu_cuCtxGetApiVersion(CUcontext context, unsigned *version)
{
    CUresult status = given_or_current(version, &context);
    if (status == CUDA_SUCCESS)
        *version = 3020; /* when contexts last changed */
    return status;
}

CUresult cpu_cuCtxSetCacheConfig(CUfunc_cache config)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status || (unsigned)config > CU_FUNC_CACHE_PREFER_EQUAL)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    context->cache_config = config;
    return CUDA_SUCCESS;
}

CUresult cpu_cuCtxSetSharedMemConfig(CUsharedconfig config)
{
    Context *context;
    CUresult status = context_enter(&context);
    bool known = (unsigned)config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE;
    return status || known ? status : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status == CUDA_SUCCESS && least)
        *least = 0;
    if (status == CUDA_SUCCESS && greatest)
        *greatest = DEVICE_HIGHEST_PRIORITY;
    return status;
}

/* No line persists, so all are already as this would leave them. */
CUresult cpu_cuCtxResetPersistingL2Cache(void)
{
    Context *context;
    return context_enter(&context);
}

static CUresult enter_with_peer(const Context *peer, Context **context, uint64_t *bit)
{
    CUresult status = context_enter(context);
    if (status || (status = context_check(peer)))
        return status;
    *bit = device_bit(peer->device);
    return peer->device == (*context)->device ? CUDA_ERROR_PEER_ACCESS_UNSUPPORTED : CUDA_SUCCESS;
}

CUresult cpu_cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
    Context *context;
    uint64_t bit;
    CUresult status = flags ? CUDA_ERROR_INVALID_VALUE : enter_with_peer(peer, &context, &bit);
    if (status)
        return status;
    return atomic_fetch_or(&context->peers, bit) & bit ? CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
                                                       : CUDA_SUCCESS;
}

CUresult cpu_cuCtxDisablePeerAccess(CUcontext peer)
{
    Context *context;
    uint64_t bit;
    CUresult status = enter_with_peer(peer, &context, &bit);
    if (status)
        return status == CUDA_ERROR_PEER_ACCESS_UNSUPPORTED ? CUDA_ERROR_PEER_ACCESS_NOT_ENABLED
                                                            : status;
    return atomic_fetch_and(&context->peers, ~bit) & bit ? CUDA_SUCCESS
                                                         : CUDA_ERROR_PEER_ACCESS_NOT_ENABLED;
}
