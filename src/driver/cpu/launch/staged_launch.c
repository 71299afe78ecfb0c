/* The oldest way to launch: a function's block shape and arguments are set piece by piece. */
#include <stdlib.h>
#include <string.h>

#include "driver/cpu/module/module.h"

enum { STAGED_PARAM_BYTES = 4096 };

struct StagedLaunch {
    CubinDim block;
    unsigned shared_bytes;
    size_t param_bytes;
    char params[STAGED_PARAM_BYTES];
};

static CUresult find_stage(CUfunction handle, bool is_valid, StagedLaunch **stage)
{
    Function *function;
    CUresult status = function_find(handle, &function);
    if (status || !is_valid)
        return status ? status : CUDA_ERROR_INVALID_VALUE;
    if (!function->staged)
        function->staged = calloc(1, sizeof **stage);
    return (*stage = function->staged) ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cpu_cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
    StagedLaunch *stage;
    CUresult status = find_stage(function, x > 0 && y > 0 && z > 0, &stage);
    if (status == CUDA_SUCCESS)
        stage->block = (CubinDim){(uint32_t)x, (uint32_t)y, (uint32_t)z};
    return status;
}

CUresult cpu_cuFuncSetSharedSize(CUfunction function, unsigned bytes)
{
    StagedLaunch *stage;
    CUresult status = find_stage(function, true, &stage);
    if (status == CUDA_SUCCESS)
        stage->shared_bytes = bytes;
    return status;
}

CUresult cpu_cuParamSetSize(CUfunction function, unsigned bytes)
{
    StagedLaunch *stage;
    CUresult status = find_stage(function, bytes <= STAGED_PARAM_BYTES, &stage);
    if (status == CUDA_SUCCESS)
        stage->param_bytes = bytes;
    return status;
}

CUresult cpu_cuParamSetv(CUfunction function, int offset, void *bytes, unsigned size)
{
    StagedLaunch *stage;
    bool is_valid = bytes && offset >= 0 && (uint64_t)offset + size <= STAGED_PARAM_BYTES;
    CUresult status = find_stage(function, is_valid, &stage);
    if (status == CUDA_SUCCESS)
        memcpy(stage->params + offset, bytes, size);
    return status;
}

CUresult cpu_cuParamSeti(CUfunction function, int offset, unsigned value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cpu_cuParamSetf(CUfunction function, int offset, float value)
{
    return cpu_cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cpu_cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
    StagedLaunch *stage;
    CUresult status = find_stage(function, width > 0 && height > 0, &stage);
    if (status)
        return status;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, stage->params, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &stage->param_bytes, CU_LAUNCH_PARAM_END};
    return cpu_cuLaunchKernel(function, (unsigned)width, (unsigned)height, 1, stage->block.x,
                              stage->block.y, stage->block.z, stage->shared_bytes, stream, NULL,
                              extra);
}

CUresult cpu_cuLaunchGrid(CUfunction function, int width, int height)
{
    return cpu_cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cpu_cuLaunch(CUfunction function)
{
    return cpu_cuLaunchGrid(function, 1, 1);
}
