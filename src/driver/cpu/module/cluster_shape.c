#include "driver/cpu/module/cluster_shape.h"

#include <string.h>

#include "driver/report.h"

static uint32_t launch_bound(const Function *function)
{
    CubinClusterRule rule = function->kernel->cluster;
    return rule.x && !rule.y ? rule.x : UINT32_MAX;
}

static uint32_t most_blocks(const Function *function)
{
    return function->allows_large_clusters ? DEVICE_CLUSTER_BLOCKS : DEVICE_PORTABLE_CLUSTER_BLOCKS;
}

static bool is_given(CubinDim shape)
{
    return shape.x || shape.y || shape.z;
}

static CubinDim required_shape(const Function *function)
{
    return (CubinDim){function->required_cluster[0], function->required_cluster[1],
                      function->required_cluster[2]};
}

static uint32_t saturated_product(uint32_t x, uint32_t y)
{
    return (uint32_t)min_u64((uint64_t)x * y, UINT32_MAX);
}

CubinDim cluster_shape_grid_in_blocks(const Function *function, CubinDim grid)
{
    CubinDim shape = required_shape(function);
    if (!(function->kernel->flags & CUBIN_KERNEL_COUNTS_CLUSTERS))
        return grid;
    return (CubinDim){saturated_product(grid.x, shape.x), saturated_product(grid.y, shape.y),
                      saturated_product(grid.z, shape.z)};
}

static bool divides(uint32_t extent, uint32_t grid_extent)
{
    return extent >= 1 && extent <= DEVICE_CLUSTER_BLOCKS && grid_extent % extent == 0;
}

/* NULL if nothing is wrong. */
static const char *find_mistake(const Function *function, CubinDim shape, CubinDim grid)
{
    CubinDim required = required_shape(function);
    if (!is_given(shape))
        return function->kernel->cluster.needs_clusters
                   ? "its kernel has __cluster_dims__(), so the launch must give a shape"
                   : NULL;
    if (is_given(required) && memcmp(&required, &shape, sizeof shape) != 0)
        return "its kernel requires another shape";
    if (cluster_shape_blocks(shape) > launch_bound(function))
        return "its kernel's __launch_bounds__ allow fewer";
    if (cluster_shape_blocks(shape) > most_blocks(function))
        return "the most is 8 blocks, or 16 with cudaFuncAttributeNonPortableClusterSizeAllowed";
    if (!divides(shape.x, grid.x) || !divides(shape.y, grid.y) || !divides(shape.z, grid.z))
        return "each extent of the grid must be a multiple of the cluster's";
    return NULL;
}

CUresult cluster_shape_settle(const Function *function, CubinDim named, CubinDim grid,
                              CubinDim *shape)
{
    *shape = is_given(named) ? named : required_shape(function);
    const char *mistake =
        find_mistake(function, *shape, cluster_shape_grid_in_blocks(function, grid));
    if (mistake) {
        driver_advise("a launch cannot have clusters of (%u,%u,%u) blocks: %s", shape->x, shape->y,
                      shape->z, mistake);
        return CUDA_ERROR_INVALID_CLUSTER_SIZE;
    }
    if (cluster_shape_blocks(*shape) <= 1 || card_model()->has_clusters)
        return CUDA_SUCCESS;
    driver_say("clusters need compute capability 9.0; build with -arch=sm_90, or set "
               "HEDDLE_EMULATE=h100");
    return CUDA_ERROR_NOT_SUPPORTED;
}

static CUresult require_extent(Function *function, unsigned axis, uint32_t extent)
{
    if (function->kernel->cluster.y)
        return CUDA_ERROR_INVALID_VALUE;
    function->required_cluster[axis] = extent;
    return CUDA_SUCCESS;
}

CUresult cluster_shape_set_attribute(Function *function, CUfunction_attribute attribute, int value)
{
    if (value < 0 || !card_model()->has_clusters)
        return CUDA_ERROR_INVALID_VALUE;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
        return require_extent(function, attribute - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                              (uint32_t)value);
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
        function->allows_large_clusters = value != 0;
        return CUDA_SUCCESS;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        if (value > CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING)
            return CUDA_ERROR_INVALID_VALUE;
        function->cluster_policy = value;
        return CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

/* ---- Occupancy ---- */

static CUresult count_resident_blocks(const int *result, CUfunction handle,
                                      const CUlaunchConfig *config, Function **function,
                                      uint32_t *blocks)
{
    CUresult status = function_find(handle, function);
    if (status || !result || !config || (config->numAttrs && !config->attrs))
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    uint32_t threads = config->blockDimX * config->blockDimY * config->blockDimZ;
    *blocks = device_sm_count() *
              function_occupancy(*function, max_u32(threads, 1), config->sharedMemBytes);
    return CUDA_SUCCESS;
}

static CUresult settle_config(const Function *function, const CUlaunchConfig *config,
                              CubinDim *shape)
{
    CubinDim named = {0}, grid = {config->gridDimX, config->gridDimY, config->gridDimZ};
    for (const CUlaunchAttribute *each = config->attrs; each < config->attrs + config->numAttrs;
         each++)
        if (each->id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
            named = (CubinDim){each->value.clusterDim.x, each->value.clusterDim.y,
                               each->value.clusterDim.z};
    return cluster_shape_settle(function, named, grid, shape);
}

/* As on an H100, a shape that the launch or the kernel names must be valid, but is not the answer.
 */
CUresult cpu_cuOccupancyMaxPotentialClusterSize(int *size, CUfunction handle,
                                                const CUlaunchConfig *config)
{
    Function *function;
    uint32_t blocks;
    CUresult status = count_resident_blocks(size, handle, config, &function, &blocks);
    CubinDim shape;
    if (status || (status = settle_config(function, config, &shape)))
        return status;
    uint32_t most = card_model()->has_clusters ? most_blocks(function) : 1;
    *size = blocks ? (int)most : 0;
    return CUDA_SUCCESS;
}

/* One worker can hold a whole cluster, so one fits wherever a block does. */
CUresult cpu_cuOccupancyMaxActiveClusters(int *count, CUfunction handle,
                                          const CUlaunchConfig *config)
{
    Function *function;
    uint32_t blocks;
    CUresult status = count_resident_blocks(count, handle, config, &function, &blocks);
    CubinDim shape;
    if (status || (status = settle_config(function, config, &shape)))
        return status;
    uint64_t size = cluster_shape_blocks(shape);
    *count = blocks && size ? (int)max_u64(blocks / size, 1) : 0;
    return CUDA_SUCCESS;
}
