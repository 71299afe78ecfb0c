/* Launching kernels. */
#include <limits.h>

#include "runtime/advice.h"
#include "runtime/reference.h"
#include "runtime/registry.h"

_Static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute), "the layouts are one");

/* For kernel<<<...>>>(arguments) Clang pushes the configuration, evaluates the arguments, which
 * may launch kernels of their own, and calls a stub that pops it and calls cudaLaunchKernel. */
typedef struct Configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    const void *site;
} Configuration;

/* A ring, since an exception thrown by an argument leaves its configuration behind for good. */
enum { CONFIGURATION_DEPTH = 16 };
static _Thread_local struct {
    Configuration ring[CONFIGURATION_DEPTH];
    uint64_t depth;
    bool launch_is_implicit; /* the stub will drop what cudaLaunchKernel returns */
    bool missing;
} configurations;

static unsigned push_configuration(Configuration configuration)
{
    configurations.ring[configurations.depth++ % CONFIGURATION_DEPTH] = configuration;
    return 0;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream)
{
    return push_configuration(
        (Configuration){grid, block, shared_bytes, stream, __builtin_return_address(0)});
}

EXPORT unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                                 cudaStream_t stream)
{
    return push_configuration((Configuration){grid, block, shared_bytes,
                                              stream ? stream : cudaStreamPerThread,
                                              __builtin_return_address(0)});
}

EXPORT cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream)
{
    Configuration top = {0};
    configurations.missing = configurations.depth == 0;
    configurations.launch_is_implicit = true;
    if (!configurations.missing)
        top = configurations.ring[--configurations.depth % CONFIGURATION_DEPTH];
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    this_thread.call_site = top.site;
    return configurations.missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

static Status convert_config(CUlaunchConfig *out, const cudaLaunchConfig_t *in)
{
    TRY(require(in && in->dynamicSmemBytes <= UINT_MAX));
    *out = (CUlaunchConfig){in->gridDim.x,
                            in->gridDim.y,
                            in->gridDim.z,
                            in->blockDim.x,
                            in->blockDim.y,
                            in->blockDim.z,
                            (unsigned)in->dynamicSmemBytes,
                            resolve_stream(in->stream),
                            (CUlaunchAttribute *)in->attrs,
                            in->numAttrs};
    return cudaSuccess;
}

static Status submit(CUfunction function, const CUlaunchConfig *c, void **arguments,
                     bool cooperative)
{
    if (c->numAttrs > 0)
        return driver()->cuLaunchKernelEx(c, function, arguments, NULL);
    if (cooperative)
        return driver()->cuLaunchCooperativeKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ,
                                                   c->blockDimX, c->blockDimY, c->blockDimZ,
                                                   c->sharedMemBytes, c->hStream, arguments);
    return driver()->cuLaunchKernel(function, c->gridDimX, c->gridDimY, c->gridDimZ, c->blockDimX,
                                    c->blockDimY, c->blockDimZ, c->sharedMemBytes, c->hStream,
                                    arguments, NULL);
}

static Status launch(const void *func, const cudaLaunchConfig_t *config, void **arguments,
                     bool cooperative, Kernel *kernel)
{
    TRY(bind_context());
    TRY(find_kernel(func, kernel));
    CUlaunchConfig same;
    TRY(convert_config(&same, config));
    TRY(refresh_references());
    TRY(submit(kernel->function, &same, arguments, cooperative));
    advice_launched(kernel->name);
    return cudaSuccess;
}

static Status launch_from_stub(const void *func, const cudaLaunchConfig_t *config, void **arguments)
{
    Kernel kernel = {0};
    configurations.launch_is_implicit = false;
    Status status = configurations.missing ? cudaErrorMissingConfiguration
                                           : launch(func, config, arguments, false, &kernel);
    if (status != cudaSuccess)
        advice_launch_failed(kernel.name ? kernel.name : "a kernel", (cudaError_t)status);
    return status;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, NULL, 0};
    Kernel kernel;
    return ALWAYS(configurations.launch_is_implicit
                      ? launch_from_stub(func, &config, arguments)
                      : launch(func, &config, arguments, false, &kernel));
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    cudaLaunchConfig_t config = {grid, block, shared_bytes, stream, NULL, 0};
    Kernel kernel;
    return ALWAYS(launch(func, &config, arguments, true, &kernel));
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func,
                                void **arguments)
{
    Kernel kernel;
    return ALWAYS(launch(func, config, arguments, false, &kernel));
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *size, const void *func,
                                                 const cudaLaunchConfig_t *config)
{
    CUfunction function;
    CUlaunchConfig same;
    return IN_CONTEXT(find_function(func, &function) ?: convert_config(&same, config) ?: (Status)driver()->cuOccupancyMaxPotentialClusterSize(size, function, &same));
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *func,
                                           const cudaLaunchConfig_t *config)
{
    CUfunction function;
    CUlaunchConfig same;
    return IN_CONTEXT(find_function(func, &function) ?: convert_config(&same, config) ?: (Status)driver()->cuOccupancyMaxActiveClusters(clusters, function, &same));
}
