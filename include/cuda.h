/* The CUDA driver API, with the names, values and layouts of CUDA 13.0. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdlib.h>

#include "heddle/driver_api/device_types.h"
#include "heddle/driver_api/execution_types.h"
#include "heddle/driver_api/graph_types.h"
#include "heddle/driver_api/management_types.h"
#include "heddle/driver_api/memory_types.h"
#include "heddle/driver_api/results.h"
#include "heddle/driver_api/tensor_map_types.h"
#include "heddle/driver_api/texture_types.h"

#ifndef CUDA_VERSION
#define CUDA_VERSION 13000
#endif

/* Each function is the symbol heddle_NAME. NVIDIA's own library may be loaded in the same process,
 * and the dynamic linker must never take one for the other. */
#define __HEDDLE_CU(__name, ...)                                                                   \
    __attribute__((__visibility__("default"))) CUresult __name(__VA_ARGS__) __asm__("heddle_" #__name)

/* The meaning of stream 0 is chosen for each translation unit, so a function that depends on it
 * has two symbols. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_CU_STREAM(__name, ...)                                                            \
    __attribute__((__visibility__("default"))) CUresult __name(__VA_ARGS__)                        \
        __asm__("heddle_" #__name "_ptsz")
#else
#define __HEDDLE_CU_STREAM __HEDDLE_CU
#endif

#ifdef __cplusplus
extern "C" {
#endif

__HEDDLE_CU(cuGetErrorName, CUresult __error, const char **__name);
__HEDDLE_CU(cuGetErrorString, CUresult __error, const char **__text);
__HEDDLE_CU_STREAM(cuGetProcAddress, const char *__name, void **__function, int __cuda_version,
                   cuuint64_t __flags, CUdriverProcAddressQueryResult *__status);
__HEDDLE_CU(cuCtxGetDevice_v2, CUdevice *__device, CUcontext __context);
__HEDDLE_CU(cuCtxSynchronize_v2, CUcontext __context);

#include "heddle/driver_api/functions.h"
#include "heddle/driver_api/graph_functions.h"
#include "heddle/driver_api/interop_functions.h"
#include "heddle/driver_api/management_functions.h"

#ifdef __cplusplus
}
#endif

#include "heddle/driver_api/older_signatures.h"
#include "heddle/driver_api/versioned_names.h"

#endif
