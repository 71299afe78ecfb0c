/* Without -rdc, nvcc lets device code name these, so long as no kernel reaches it: a shared header
 * often has such a helper. Only a source that has one sees this header. */
#ifndef __HEDDLE_DEVICE_ERRORS_H__
#define __HEDDLE_DEVICE_ERRORS_H__

#pragma clang system_header

#ifndef __HEDDLE_DEVICE_RUNTIME
extern "C" {
__device__ cudaError_t cudaGetLastError(void);
__device__ cudaError_t cudaPeekAtLastError(void);
__device__ const char *cudaGetErrorName(cudaError_t);
__device__ const char *cudaGetErrorString(cudaError_t);
}
#endif

#endif
