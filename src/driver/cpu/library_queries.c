/* The calls on libraries and their kernels that need no current context. Where there is none, they
 * borrow a device's primary context to load the library in. */
#include "driver/cpu/module/library.h"

/* The library's module in a context of one device, which stays alive until visit_end. */
typedef struct Visit {
    Module *module;
    const Device *borrowed; /* if its primary context was retained for this */
} Visit;

/* With no device, any will do. */
static CUresult visit_begin(Visit *visit, CUlibrary library, const CUdevice *ordinal)
{
    Context *context;
    Device *device;
    *visit = (Visit){0};
    CUresult status = device_find(ordinal ? *ordinal : 0, &device);
    if (status)
        return status;
    if (context_current(&context) == CUDA_SUCCESS && (!ordinal || context->device == device))
        return cpu_cuLibraryGetModule(&visit->module, library);
    if ((status = cpu_cuDevicePrimaryCtxRetain(&context, device->ordinal)))
        return status;
    visit->borrowed = device;
    if ((status = cpu_cuCtxPushCurrent(context)))
        return status;
    status = cpu_cuLibraryGetModule(&visit->module, library);
    cpu_cuCtxPopCurrent(NULL);
    return status;
}

static CUresult visit_end(const Visit *visit, CUresult status)
{
    if (visit->borrowed)
        cpu_cuDevicePrimaryCtxRelease(visit->borrowed->ordinal);
    return status;
}

static CUresult visit_kernel(Visit *visit, CUkernel kernel, const CUdevice *ordinal,
                             Function **function)
{
    CUlibrary library;
    const char *name;
    *visit = (Visit){0};
    CUresult status =
        cpu_cuKernelGetLibrary(&library, kernel) ?: cpu_cuKernelGetName(&name, kernel);
    if (status)
        return status;
    return visit_begin(visit, library, ordinal)
               ?: cpu_cuModuleGetFunction(function, visit->module, name);
}

CUresult cpu_cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
    Visit visit;
    CUresult status =
        visit_begin(&visit, library, NULL) ?: cpu_cuModuleGetFunctionCount(count, visit.module);
    return visit_end(&visit, status);
}

CUresult cpu_cuLibraryEnumerateKernels(CUkernel *kernels, unsigned capacity, CUlibrary library)
{
    Visit visit;
    CUresult status = visit_begin(&visit, library, NULL)
                          ?: library_list_kernels(kernels, capacity, library, visit.module->cubin);
    return visit_end(&visit, status);
}

CUresult cpu_cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size)
{
    Visit visit;
    Function *function;
    CUresult status = visit_kernel(&visit, kernel, NULL, &function)
                          ?: cpu_cuFuncGetParamInfo(function, index, offset, size);
    return visit_end(&visit, status);
}

CUresult cpu_cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                                  CUdevice device)
{
    Visit visit;
    Function *function;
    CUresult status = visit_kernel(&visit, kernel, &device, &function)
                          ?: cpu_cuFuncGetAttribute(value, attribute, function);
    return visit_end(&visit, status);
}

CUresult cpu_cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device)
{
    Visit visit;
    Function *function;
    CUresult status = visit_kernel(&visit, kernel, &device, &function)
                          ?: cpu_cuFuncSetCacheConfig(function, config);
    return visit_end(&visit, status);
}

CUresult cpu_cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                                  CUdevice device)
{
    Visit visit;
    Function *function;
    CUresult status = visit_kernel(&visit, kernel, &device, &function)
                          ?: cpu_cuFuncSetAttribute(function, attribute, value);
    if (!status)
        status =
            library_keep_attribute(kernel, visit.module->handle.context->device, attribute, value);
    return visit_end(&visit, status);
}
