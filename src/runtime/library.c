/* Libraries: device code that the program loads itself, for all devices at once. */
#include "runtime/context.h"
#include "runtime/registry.h"

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *image, cudaJitOption *options,
                                void **values, unsigned count, cudaLibraryOption *library_options,
                                void **library_values, unsigned library_count)
{
    return IN_CONTEXT(driver()->cuLibraryLoadData(library, image, (CUjit_option *)options, values,
                                                  count, (CUlibraryOption *)library_options,
                                                  library_values, library_count));
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    cudaJitOption *options, void **values, unsigned count,
                                    cudaLibraryOption *library_options, void **library_values,
                                    unsigned library_count)
{
    return IN_CONTEXT(driver()->cuLibraryLoadFromFile(
        library, path, (CUjit_option *)options, values, count, (CUlibraryOption *)library_options,
        library_values, library_count));
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library)
{
    return WITH_DRIVER(driver()->cuLibraryUnload(library));
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name)
{
    return IN_CONTEXT(driver()->cuLibraryGetKernel(kernel, library, name));
}

cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
                                 const char *name)
{
    return IN_CONTEXT(
        driver()->cuLibraryGetGlobal((CUdeviceptr *)(void *)pointer, size, library, name));
}

cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
                                  const char *name)
{
    return IN_CONTEXT(
        driver()->cuLibraryGetManaged((CUdeviceptr *)(void *)pointer, size, library, name));
}

cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library, const char *name)
{
    return IN_CONTEXT(driver()->cuLibraryGetUnifiedFunction(function, library, name));
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library)
{
    return IN_CONTEXT(driver()->cuLibraryGetKernelCount(count, library));
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned capacity,
                                        cudaLibrary_t library)
{
    return IN_CONTEXT(driver()->cuLibraryEnumerateKernels(kernels, capacity, library));
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device)
{
    return IN_CONTEXT(check_device(device)
                          ?: (Status)driver()->cuKernelSetAttribute((CUfunction_attribute)attribute,
                                                                    value, kernel, device));
}

cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *func)
{
    return IN_CONTEXT(require(kernel) ?: find_kernel_handle(func, kernel));
}
