/* Kernels' handles, their attributes, and occupancy. */
#include <stdlib.h>

#include "driver/cpu/module/cluster_shape.h"
#include "driver/cpu/module/code.h"
#include "driver/cpu/module/resources.h"

static void dispose(void *object)
{
    Function *function = object;
    for (Code *code = function->codes, *next; code; code = next) {
        next = code->next;
        free(code);
    }
    free(function->staged);
}

static HandleType function_type = {.size = sizeof(Function), .dispose = dispose};

Function *function_create(Module *module, const CubinKernel *kernel)
{
    Function *function = handle_new(&function_type, NULL);
    if (!function)
        return NULL;
    function->module = module;
    function->kernel = kernel;
    function->max_dynamic_shared_bytes =
        DEVICE_SHARED_BYTES - min_u32(kernel->shared_bytes, DEVICE_SHARED_BYTES);
    function->carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;
    function->required_cluster[0] = kernel->cluster.y ? kernel->cluster.x : 0;
    function->required_cluster[1] = kernel->cluster.y;
    function->required_cluster[2] = kernel->cluster.z;
    return function;
}

CUresult function_find(CUfunction handle, Function **function)
{
    if (!handle_is(handle, &function_type))
        return library_find_function((CUkernel)handle, function);
    *function = handle;
    return module_check(handle->module);
}

static CUresult function_query(const void *result, CUfunction handle, Function **function)
{
    CUresult status = function_find(handle, function);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

uint32_t function_max_threads(const Function *function)
{
    const CubinKernel *kernel = function->kernel;
    CubinDim required = kernel->required_block;
    uint32_t bound = required.x ? required.x * required.y * required.z : kernel->max_threads;
    return bound ? min_u32(bound, DEVICE_BLOCK_THREADS) : DEVICE_BLOCK_THREADS;
}

static int constant_bytes(const CubinModule *cubin)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < cubin->variable_count; i++)
        bytes += cubin->variables[i].flags & CUBIN_VARIABLE_CONSTANT ? cubin->variables[i].size : 0;
    return (int)bytes;
}

CUresult cpu_cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle)
{
    Function *function;
    CUresult status = function_query((unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX ? value : NULL,
                                     handle, &function);
    if (status)
        return status;
    const CubinModule *cubin = function->module->cubin;
    GpuResources resources = function_resources(function);
    uint32_t threads = min_u32(function_max_threads(function),
                               gpu_threads_for_registers(card_model(), resources.registers));
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = (int)threads,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)function->kernel->shared_bytes,
        [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = constant_bytes(cubin),
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)resources.stack_bytes,
        [CU_FUNC_ATTRIBUTE_NUM_REGS] = (int)resources.registers,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = (int)cubin->target_sm,
        [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = (int)card_model()->arch,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = (int)function->max_dynamic_shared_bytes,
        [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = function->carveout,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET] = function->kernel->cluster.needs_clusters,
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH] = (int)function->required_cluster[0],
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT] = (int)function->required_cluster[1],
        [CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH] = (int)function->required_cluster[2],
        [CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED] = function->allows_large_clusters,
        [CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE] = function->cluster_policy,
    };
    *value = values[attribute];
    return CUDA_SUCCESS;
}

CUresult cpu_cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value)
{
    Function *function;
    CUresult status = function_find(handle, &function);
    if (status)
        return status;
    if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0 &&
        (uint32_t)value + function->kernel->shared_bytes <= card_model()->shared_opt_in_bytes)
        function->max_dynamic_shared_bytes = (uint32_t)value;
    else if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT &&
             value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED)
        function->carveout = value;
    else
        return cluster_shape_set_attribute(function, attribute, value);
    return CUDA_SUCCESS;
}

/* These two are preferences, which a device is free to pass over. */

CUresult cpu_cuFuncSetCacheConfig(CUfunction handle, CUfunc_cache config)
{
    return (unsigned)config > CU_FUNC_CACHE_PREFER_EQUAL
               ? CUDA_ERROR_INVALID_VALUE
               : function_find(handle, &(Function *){NULL});
}

CUresult cpu_cuFuncSetSharedMemConfig(CUfunction handle, CUsharedconfig config)
{
    return (unsigned)config > CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE
               ? CUDA_ERROR_INVALID_VALUE
               : function_find(handle, &(Function *){NULL});
}

/* A function that has a handle can be launched. */
CUresult cpu_cuFuncLoad(CUfunction handle)
{
    return function_find(handle, &(Function *){NULL});
}

CUresult cpu_cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction handle)
{
    CUresult status = function_query(state, handle, &(Function *){NULL});
    if (status == CUDA_SUCCESS)
        *state = CU_FUNCTION_LOADING_STATE_LOADED;
    return status;
}

CUresult cpu_cuFuncGetModule(CUmodule *module, CUfunction handle)
{
    Function *function;
    CUresult status = function_query((const void *)module, handle, &function);
    if (status == CUDA_SUCCESS)
        *module = function->module;
    return status;
}

CUresult cpu_cuFuncGetName(const char **name, CUfunction handle)
{
    Function *function;
    CUresult status = function_query((const void *)name, handle, &function);
    if (status == CUDA_SUCCESS)
        *name = function->kernel->name;
    return status;
}

CUresult cpu_cuFuncGetParamInfo(CUfunction handle, size_t index, size_t *offset, size_t *size)
{
    Function *function;
    CUresult status = function_query(offset, handle, &function);
    if (status || index >= function->kernel->param_count)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    *offset = function->kernel->params[index].offset;
    if (size)
        *size = function->kernel->params[index].size;
    return CUDA_SUCCESS;
}

uint32_t function_occupancy(const Function *function, uint32_t threads, size_t dynamic_shared)
{
    if (threads > function_max_threads(function) ||
        dynamic_shared > function->max_dynamic_shared_bytes)
        return 0;
    GpuBlockNeeds needs = {threads, function_resources(function).registers,
                           function->kernel->shared_bytes + dynamic_shared};
    return gpu_occupancy(card_model(), needs).blocks;
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction handle,
                                                                  int threads,
                                                                  size_t dynamic_shared,
                                                                  unsigned flags)
{
    Function *function;
    bool valid = threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE;
    CUresult status = function_query(valid ? blocks : NULL, handle, &function);
    if (status)
        return status;
    *blocks = (int)function_occupancy(function, (uint32_t)threads, dynamic_shared);
    function->has_told_occupancy = true;
    return CUDA_SUCCESS;
}

CUresult cpu_cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction handle,
                                                         int threads, size_t dynamic_shared)
{
    return cpu_cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, handle, threads,
                                                                    dynamic_shared, 0);
}

CUresult cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block, CUfunction handle,
                                                       CUoccupancyB2DSize shared_for,
                                                       size_t dynamic_shared, int limit,
                                                       unsigned flags)
{
    Function *function;
    bool valid = grid && limit >= 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE;
    CUresult status = function_query(valid ? block : NULL, handle, &function);
    if (status)
        return status;
    uint32_t most = min_u32(function_max_threads(function), limit ? (uint32_t)limit : UINT32_MAX);
    uint32_t best = 0;
    *grid = *block = 0;
    function->has_told_occupancy = true;
    for (uint32_t warps = (uint32_t)div_round_up(most, WARP_SIZE); warps > 0; warps--) {
        uint32_t threads = min_u32(warps * WARP_SIZE, most);
        uint32_t blocks = function_occupancy(
            function, threads, shared_for ? shared_for((int)threads) : dynamic_shared);
        if (blocks * threads <= best)
            continue;
        best = blocks * threads;
        *block = (int)threads;
        *grid = (int)(blocks * device_tell_sm_count());
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuOccupancyMaxPotentialBlockSize(int *grid, int *block, CUfunction handle,
                                              CUoccupancyB2DSize shared_for, size_t dynamic_shared,
                                              int limit)
{
    return cpu_cuOccupancyMaxPotentialBlockSizeWithFlags(grid, block, handle, shared_for,
                                                         dynamic_shared, limit, 0);
}

CUresult cpu_cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction handle, int blocks,
                                                     int threads)
{
    Function *function;
    CUresult status = function_query(blocks > 0 && threads > 0 ? bytes : NULL, handle, &function);
    if (status || function_occupancy(function, (uint32_t)threads, 0) < (uint32_t)blocks)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    size_t each = gpu_shared_for_blocks(card_model(), (uint32_t)blocks);
    *bytes = min_u64(each - function->kernel->shared_bytes, function->max_dynamic_shared_bytes);
    return CUDA_SUCCESS;
}
