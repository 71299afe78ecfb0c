/* From a launch's description to a grid in a queue. */
#include <stdlib.h>
#include <string.h>

#include "driver/cpu/core/settings.h"
#include "driver/cpu/launch/pointers.h"
#include "driver/cpu/launch/shared.h"
#include "driver/cpu/launch/work.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/module/cluster_shape.h"
#include "driver/cpu/module/code.h"
#include "driver/cpu/module/resources.h"
#include "driver/report.h"
#include "kernel_rt/access.h"
#include "kernel_rt/line_locks.h"

enum {
    WORKSPACE_BYTES = 64,
    /* Our frames are larger than a GPU's, which keeps more in registers. */
    STACK_FACTOR = 4,
    STACK_SLACK = 4096,
    EMULATED_STACK_FACTOR = 2,
};

static CUresult find_function(const CUDA_KERNEL_NODE_PARAMS *params, Function **function)
{
    return function_find(params->func ? params->func : (CUfunction)params->kern, function);
}

/* A kernel with __block_size__ is launched with a grid of clusters, and need not be given a block.
 */
static CUDA_KERNEL_NODE_PARAMS in_blocks(const Work *work, const Function *function)
{
    CUDA_KERNEL_NODE_PARAMS params = work->kernel.params;
    if (!(function->kernel->flags & CUBIN_KERNEL_COUNTS_CLUSTERS))
        return params;
    CubinDim grid = {params.gridDimX, params.gridDimY, params.gridDimZ};
    grid = cluster_shape_grid_in_blocks(function, grid);
    params.gridDimX = grid.x, params.gridDimY = grid.y, params.gridDimZ = grid.z;
    CubinDim block = function->kernel->required_block;
    if (params.blockDimX == 1 && params.blockDimY == 1 && params.blockDimZ == 1)
        params.blockDimX = block.x, params.blockDimY = block.y, params.blockDimZ = block.z;
    return params;
}

static uint64_t count_blocks(const CUDA_KERNEL_NODE_PARAMS *params)
{
    return (uint64_t)params->gridDimX * params->gridDimY * params->gridDimZ;
}

static bool is_within(unsigned value, unsigned most)
{
    return value >= 1 && value <= most;
}

static bool shape_is_valid(const CUDA_KERNEL_NODE_PARAMS *params, const Function *function)
{
    CubinDim block = {params->blockDimX, params->blockDimY, params->blockDimZ};
    CubinDim required = function->kernel->required_block;
    return is_within(params->gridDimX, INT32_MAX) && is_within(params->gridDimY, DEVICE_GRID_YZ) &&
           is_within(params->gridDimZ, DEVICE_GRID_YZ) &&
           is_within(block.x, DEVICE_BLOCK_THREADS) && is_within(block.y, DEVICE_BLOCK_THREADS) &&
           is_within(block.z, DEVICE_BLOCK_Z) &&
           block.x * block.y * block.z <= function_max_threads(function) &&
           (!required.x || memcmp(&required, &block, sizeof block) == 0) &&
           params->sharedMemBytes <= function->max_dynamic_shared_bytes;
}

/* The arguments as one buffer, if `extra` gives them so. */
static bool read_extra(void **extra, const void **buffer, size_t *size)
{
    *buffer = NULL;
    *size = 0;
    for (; extra && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
        if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
            *buffer = extra[1];
        else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
            *size = *(const size_t *)extra[1];
        else
            return false;
    }
    return true;
}

static CUresult check_arguments(const CUDA_KERNEL_NODE_PARAMS *params, const CubinKernel *kernel)
{
    const void *buffer;
    size_t size;
    if (!read_extra(params->extra, &buffer, &size) || (buffer && params->kernelParams) ||
        size > DEVICE_PARAM_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    if (!kernel->param_count || buffer)
        return CUDA_SUCCESS;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (!params->kernelParams || !params->kernelParams[i])
            return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}

static void pack_arguments(const CUDA_KERNEL_NODE_PARAMS *params, const CubinKernel *kernel,
                           char *to)
{
    const void *buffer;
    size_t size;
    memset(to, 0, kernel->param_bytes);
    if (read_extra(params->extra, &buffer, &size) && buffer) {
        memcpy(to, buffer, min_u64(size, kernel->param_bytes));
        return;
    }
    for (uint32_t i = 0; i < kernel->param_count; i++)
        memcpy(to + kernel->params[i].offset, params->kernelParams[i], kernel->params[i].size);
}

/* Any number of blocks can be resident here, so a grid may be as large as on the card that we
 * present. But a program that has learnt this device's own limit, and asks for just over it or for
 * a multiple of it, is trying the limit, and expects to be refused. */
static bool can_cooperate(const CUDA_KERNEL_NODE_PARAMS *params, const Function *function)
{
    uint32_t threads = params->blockDimX * params->blockDimY * params->blockDimZ;
    uint64_t each = function_occupancy(function, threads, params->sharedMemBytes);
    uint64_t blocks = count_blocks(params), sms = device_sm_count(), own_limit = sms * each;
    if (blocks <= own_limit)
        return true;
    if (blocks > card_model()->sm_count * each)
        return false;
    bool knows_limit = function->has_told_occupancy && device_has_told_sm_count();
    bool follows_from_limit = blocks <= own_limit + sms || blocks % own_limit == 0;
    return !(knows_limit && follows_from_limit);
}

static CUresult settle_cluster(const Work *work, const Function *function, CubinDim *shape)
{
    const CUDA_KERNEL_NODE_PARAMS *params = &work->kernel.params;
    const unsigned *named = work->kernel.cluster;
    return cluster_shape_settle(function, (CubinDim){named[0], named[1], named[2]},
                                (CubinDim){params->gridDimX, params->gridDimY, params->gridDimZ},
                                shape);
}

CUresult kernel_check(Context *context, const Work *work)
{
    Function *function;
    CUresult status = find_function(&work->kernel.params, &function);
    if (status || function->module->handle.context != context)
        return status ? status : CUDA_ERROR_INVALID_HANDLE;
    const CUDA_KERNEL_NODE_PARAMS settled = in_blocks(work, function), *params = &settled;
    if (!shape_is_valid(params, function))
        return CUDA_ERROR_INVALID_VALUE;
    if ((status = function_check_registers(function, params->blockDimX * params->blockDimY *
                                                         params->blockDimZ)))
        return status;
    if (work->kernel.cooperative && !can_cooperate(params, function))
        return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    status = settle_cluster(work, function, &(CubinDim){0});
    return status ? status : check_arguments(params, function->kernel);
}

static uint32_t local_bytes(const Context *context, const CubinKernel *kernel)
{
    size_t limit = context->limits[CU_LIMIT_STACK_SIZE];
    size_t stack =
        card_is_emulated() ? limit * EMULATED_STACK_FACTOR : limit * STACK_FACTOR + STACK_SLACK;
    return (uint32_t)align_up(
        kernel->local_bytes + (kernel->flags & CUBIN_KERNEL_USES_STACK ? stack : 0), 16);
}

static CUresult add_workspace(Grid *grid)
{
    CUresult status = memory_allocate_internal(grid->context, WORKSPACE_BYTES, &grid->workspace);
    if (status)
        return status;
    memset(space_real(grid->workspace), 0, WORKSPACE_BYTES);
    grid->launch.env[0] = (uint32_t)(grid->workspace >> 32);
    grid->launch.env[1] = (uint32_t)grid->workspace;
    return CUDA_SUCCESS;
}

/* The program may have installed handlers of its own. Asking costs more than a launch does. */
static void keep_handlers_in_front(void)
{
    static _Atomic uint64_t checked_at;
    uint64_t now = coarse_ns();
    if (now == atomic_load_explicit(&checked_at, memory_order_relaxed))
        return;
    checked_at = now;
    signals_install();
}

CUresult kernel_start(Stream *stream, const Work *work)
{
    static _Atomic uint64_t last_grid_id;
    Function *function;
    CubinDim cluster;
    CUresult status = find_function(&work->kernel.params, &function);
    if (status || (status = settle_cluster(work, function, &cluster)))
        return status;
    const CUDA_KERNEL_NODE_PARAMS settled = in_blocks(work, function), *params = &settled;
    CubinDim block = {params->blockDimX, params->blockDimY, params->blockDimZ};
    Code *code;
    if ((status = code_prepare(function, block, &code)))
        return status;
    const CubinKernel *kernel = function->generic;
    Grid *grid = malloc(sizeof *grid + align_up(kernel->param_bytes, 16));
    if (!grid)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *grid = (Grid){
        .launch = {.grid = {params->gridDimX, params->gridDimY, params->gridDimZ},
                   .block = code->block,
                   .dynamic_shared_bytes = params->sharedMemBytes,
                   .local_bytes = local_bytes(stream->handle.context, kernel),
                   .sm_count = device_sm_count(),
                   .grid_id = ++last_grid_id,
                   .bias = space.bias,
                   .params = grid->params,
                   .symbols = function->module->symbols,
                   .services = services_table(),
                   .access = exec_access,
                   .line_locks = line_locks_table(),
                   .cluster = cluster.x ? cluster : (CubinDim){1, 1, 1},
                   .has_clusters = cluster.x != 0},
        .context = stream->handle.context,
        .function = function,
        .shaped = code,
        .generic = kernel,
        .block_count = count_blocks(params),
        .cluster_count =
            cluster.x ? count_blocks(params) / cluster_shape_blocks(cluster) : count_blocks(params),
        .peers = stream->handle.context->peers,
        .cooperative = work->kernel.cooperative,
    };
    if (grid->cooperative && (status = add_workspace(grid))) {
        free(grid);
        return status;
    }
    pack_arguments(params, kernel, grid->params);
    pointers_prepare(grid);
    shared_prepare(grid);
    grid_prepare(grid);
    keep_handlers_in_front();
    handle_retain(function->module);
    stream_push(stream, work, &grid->op);
    return settings.launch_blocking ? stream_wait(stream) : CUDA_SUCCESS;
}

static Work work_of(CUfunction function, const CUlaunchConfig *config, void **arguments,
                    void **extra)
{
    return (Work){WORK_KERNEL,
                  .kernel.params = {function, config->gridDimX, config->gridDimY, config->gridDimZ,
                                    config->blockDimX, config->blockDimY, config->blockDimZ,
                                    config->sharedMemBytes, arguments, .extra = extra}};
}

CUresult cpu_cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z,
                            unsigned shared_bytes, CUstream stream, void **arguments, void **extra)
{
    CUlaunchConfig config = {grid_x,  grid_y,  grid_z,       block_x,
                             block_y, block_z, shared_bytes, .hStream = stream};
    Work work = work_of(function, &config, arguments, extra);
    return stream_submit_to(stream, &work);
}

CUresult cpu_cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                       unsigned grid_z, unsigned block_x, unsigned block_y,
                                       unsigned block_z, unsigned shared_bytes, CUstream stream,
                                       void **arguments)
{
    CUlaunchConfig config = {grid_x,  grid_y,  grid_z,       block_x,
                             block_y, block_z, shared_bytes, .hStream = stream};
    Work work = work_of(function, &config, arguments, NULL);
    work.kernel.cooperative = true;
    return stream_submit_to(stream, &work);
}

/* Those that are not named here are hints, or events. */
static CUresult read_attribute(const CUlaunchAttribute *attribute, Work *work)
{
    const CUlaunchAttributeValue *value = &attribute->value;
    switch (attribute->id) {
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
        work->kernel.cooperative = value->cooperative;
        return CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
        memcpy(work->kernel.cluster, &value->clusterDim, sizeof work->kernel.cluster);
        return CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
        work->kernel.may_start_early = value->programmaticStreamSerializationAllowed;
        return CUDA_SUCCESS;
    case CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE:
        return driver_unsupported("a launch with an updatable node as its attribute");
    default:
        return (unsigned)attribute->id > CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT
                   ? CUDA_ERROR_INVALID_VALUE
                   : CUDA_SUCCESS;
    }
}

/* A GPU may record these events as soon as the kernel has begun. Here they follow its end. */
static CUresult record_event(const CUlaunchAttribute *attribute, CUstream stream)
{
    const CUlaunchAttributeValue *value = &attribute->value;
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT)
        return cpu_cuEventRecord(value->programmaticEvent.event, stream);
    if (attribute->id == CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT)
        return cpu_cuEventRecord(value->launchCompletionEvent.event, stream);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                              void **extra)
{
    if (!config || (config->numAttrs && !config->attrs))
        return CUDA_ERROR_INVALID_VALUE;
    Work work = work_of(function, config, arguments, extra);
    CUresult status = CUDA_SUCCESS;
    for (unsigned i = 0; i < config->numAttrs && !status; i++)
        status = read_attribute(&config->attrs[i], &work);
    if (!status)
        status = stream_submit_to(config->hStream, &work);
    for (unsigned i = 0; i < config->numAttrs && !status; i++)
        status = record_event(&config->attrs[i], config->hStream);
    return status;
}
