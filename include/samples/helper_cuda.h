/* Error checks and the choice of a device, under the names that the CUDA samples gave them. The
 * libraries' errors are named if their headers come before this one. */
#ifndef COMMON_HELPER_CUDA_H_
#define COMMON_HELPER_CUDA_H_

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda_runtime_api.h>
#include <helper_string.h>

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

template <class _Status> inline const char *_cudaGetErrorEnum(_Status) { return "<unknown>"; }
inline const char *_cudaGetErrorEnum(cudaError_t status) { return cudaGetErrorName(status); }

#ifdef __cuda_cuda_h__
inline const char *_cudaGetErrorEnum(CUresult status)
{
    const char *name = NULL;
    cuGetErrorName(status, &name);
    return name ? name : "<unknown>";
}
#endif

#ifdef CUBLAS_API_H_
inline const char *_cudaGetErrorEnum(cublasStatus_t status) { return cublasGetStatusName(status); }
#endif

#define __HEDDLE_NAME(name) case name: return #name;

#ifdef _CUFFT_H_
inline const char *_cudaGetErrorEnum(cufftResult status)
{
    switch (status) {
        __HEDDLE_NAME(CUFFT_SUCCESS) __HEDDLE_NAME(CUFFT_INVALID_PLAN) __HEDDLE_NAME(CUFFT_ALLOC_FAILED)
        __HEDDLE_NAME(CUFFT_INVALID_TYPE) __HEDDLE_NAME(CUFFT_INVALID_VALUE) __HEDDLE_NAME(CUFFT_INTERNAL_ERROR)
        __HEDDLE_NAME(CUFFT_EXEC_FAILED) __HEDDLE_NAME(CUFFT_SETUP_FAILED) __HEDDLE_NAME(CUFFT_INVALID_SIZE)
        __HEDDLE_NAME(CUFFT_UNALIGNED_DATA) __HEDDLE_NAME(CUFFT_INCOMPLETE_PARAMETER_LIST)
        __HEDDLE_NAME(CUFFT_INVALID_DEVICE) __HEDDLE_NAME(CUFFT_PARSE_ERROR) __HEDDLE_NAME(CUFFT_NO_WORKSPACE)
        __HEDDLE_NAME(CUFFT_NOT_IMPLEMENTED) __HEDDLE_NAME(CUFFT_LICENSE_ERROR) __HEDDLE_NAME(CUFFT_NOT_SUPPORTED)
        __HEDDLE_NAME(CUFFT_MISSING_DEPENDENCY) __HEDDLE_NAME(CUFFT_NVRTC_FAILURE)
        __HEDDLE_NAME(CUFFT_NVJITLINK_FAILURE) __HEDDLE_NAME(CUFFT_NVSHMEM_FAILURE)
    default: return "<unknown>";
    }
}
#endif

#ifdef CURAND_H_
inline const char *_cudaGetErrorEnum(curandStatus_t status)
{
    switch (status) {
        __HEDDLE_NAME(CURAND_STATUS_SUCCESS) __HEDDLE_NAME(CURAND_STATUS_VERSION_MISMATCH)
        __HEDDLE_NAME(CURAND_STATUS_NOT_INITIALIZED) __HEDDLE_NAME(CURAND_STATUS_ALLOCATION_FAILED)
        __HEDDLE_NAME(CURAND_STATUS_TYPE_ERROR) __HEDDLE_NAME(CURAND_STATUS_OUT_OF_RANGE)
        __HEDDLE_NAME(CURAND_STATUS_LENGTH_NOT_MULTIPLE) __HEDDLE_NAME(CURAND_STATUS_DOUBLE_PRECISION_REQUIRED)
        __HEDDLE_NAME(CURAND_STATUS_LAUNCH_FAILURE) __HEDDLE_NAME(CURAND_STATUS_PREEXISTING_FAILURE)
        __HEDDLE_NAME(CURAND_STATUS_INITIALIZATION_FAILED) __HEDDLE_NAME(CURAND_STATUS_ARCH_MISMATCH)
        __HEDDLE_NAME(CURAND_STATUS_INTERNAL_ERROR)
    default: return "<unknown>";
    }
}
#endif

#undef __HEDDLE_NAME

template <class _Status> void check(_Status status, const char *const call, const char *const file, const int line)
{
    if (!status)
        return;
    fprintf(stderr, "CUDA error at %s:%d code=%d(%s) \"%s\" \n", file, line, int(status), _cudaGetErrorEnum(status), call);
    exit(EXIT_FAILURE);
}

inline bool __printLastCudaError(const char *message, const char *file, int line)
{
    cudaError_t status = cudaGetLastError();
    if (status)
        fprintf(stderr, "%s(%i) : getLastCudaError() CUDA error : %s : (%d) %s.\n", file, line, message, int(status),
                cudaGetErrorString(status));
    return status != cudaSuccess;
}

inline void __getLastCudaError(const char *message, const char *file, int line)
{
    if (__printLastCudaError(message, file, line))
        exit(EXIT_FAILURE);
}

#define checkCudaErrors(call) check((call), #call, __FILE__, __LINE__)
#define getLastCudaError(message) __getLastCudaError(message, __FILE__, __LINE__)
#define printLastCudaError(message) __printLastCudaError(message, __FILE__, __LINE__)

/* Rounds halves away from zero. */
inline int ftoi(float x) { return int(x + (x < 0 ? -0.5 : 0.5)); }

/* A multiprocessor's lanes for 32-bit floats. */
inline int _ConvertSMVer2Cores(int major, int minor)
{
    bool has_64 = major == 7 || (minor == 0 && (major == 6 || major == 8));
    return major <= 1 ? 8 : major == 2 ? (minor ? 48 : 32) : major == 3 ? 192 : has_64 ? 64 : 128;
}

inline const char *_ConvertSMVer2ArchName(int major, int minor)
{
    static const struct { int first; const char *name; } generations[] = {
        {100, "Blackwell"}, {90, "Hopper"}, {89, "Ada"},     {80, "Ampere"}, {75, "Turing"}, {72, "Xavier"},
        {70, "Volta"},      {60, "Pascal"}, {50, "Maxwell"}, {30, "Kepler"}, {20, "Fermi"}};
    for (size_t i = 0; i < sizeof generations / sizeof *generations; i++) {
        if (10 * major + minor >= generations[i].first)
            return generations[i].name;
    }
    return "Tesla";
}

namespace __heddle {

inline int __device_attribute(cudaDeviceAttr which, int device)
{
    int value = 0;
    checkCudaErrors(cudaDeviceGetAttribute(&value, which, device));
    return value;
}

struct __capability {
    int __major, __minor;
    explicit __capability(int device)
        : __major(__device_attribute(cudaDevAttrComputeCapabilityMajor, device)),
          __minor(__device_attribute(cudaDevAttrComputeCapabilityMinor, device)) {}
    const char *__name() const { return _ConvertSMVer2ArchName(__major, __minor); }
};

inline int __device_count()
{
    int count = 0;
    checkCudaErrors(cudaGetDeviceCount(&count));
    return count;
}

inline int __select_device(int device)
{
    __capability its(device);
    checkCudaErrors(cudaSetDevice(device));
    printf("GPU Device %d: \"%s\" with compute capability %d.%d\n\n", device, its.__name(), its.__major, its.__minor);
    return device;
}

} // namespace __heddle

/* Selects the device and returns its number; or a negative number if there is no such device. */
inline int gpuDeviceInit(int device)
{
    device = MAX(device, 0);
    if (device >= __heddle::__device_count()) {
        fprintf(stderr, "gpuDeviceInit: there is no device %d, but only %d in all\n", device, __heddle::__device_count());
        return -device;
    }
    checkCudaErrors(cudaSetDevice(device));
    printf("gpuDeviceInit() CUDA Device [%d]: \"%s\n", device, __heddle::__capability(device).__name());
    return device;
}

inline int gpuGetMaxGflopsDeviceId()
{
    int best = 0;
    double best_speed = 0;
    for (int device = 0; device < __heddle::__device_count(); device++) {
        __heddle::__capability its(device);
        double speed = double(_ConvertSMVer2Cores(its.__major, its.__minor)) *
                       __heddle::__device_attribute(cudaDevAttrMultiProcessorCount, device) *
                       __heddle::__device_attribute(cudaDevAttrClockRate, device);
        if (speed > best_speed)
            best = device, best_speed = speed;
    }
    return best;
}

/* Selects the device that --device=N names, or else the fastest. */
inline int findCudaDevice(int argc, const char **argv)
{
    if (!checkCmdLineFlag(argc, argv, "device"))
        return __heddle::__select_device(gpuGetMaxGflopsDeviceId());
    int device = getCmdLineArgumentInt(argc, argv, "device=");
    if (device < 0)
        fprintf(stderr, "findCudaDevice: there is no device %d\n", device);
    if (device < 0 || gpuDeviceInit(device) < 0)
        exit(EXIT_FAILURE);
    return device;
}

inline int findIntegratedGPU()
{
    for (int device = 0; device < __heddle::__device_count(); device++) {
        if (__heddle::__device_attribute(cudaDevAttrIntegrated, device))
            return __heddle::__select_device(device);
    }
    return -1;
}

/* Whether the current device has at least this compute capability. */
inline bool checkCudaCapabilities(int major, int minor)
{
    int device = 0;
    checkCudaErrors(cudaGetDevice(&device));
    __heddle::__capability its(device);
    bool suffices = its.__major != major ? its.__major > major : its.__minor >= minor;
    if (suffices)
        printf("  Device %d: <%16s >, Compute SM %d.%d detected\n", device, its.__name(), its.__major, its.__minor);
    else
        printf("  No GPU device was found that can support CUDA compute capability %d.%d.\n", major, minor);
    return suffices;
}

#endif
