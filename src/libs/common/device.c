#include "libs/common/device.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/diag.h"
#include "base/os/library.h"

void library_say(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s\n", text);
}

void library_advise(atomic_flag *said, const char *text)
{
    if (!advice_is_silenced() && !atomic_flag_test_and_set(said))
        library_say("%s", text);
}

bool library_property(libraryPropertyType property, int major, int minor, int patch, int *value)
{
    if (!value || property > PATCH_LEVEL)
        return false;
    *value = (const int[]){major, minor, patch}[property];
    return true;
}

bool device_bind(void)
{
    CUcontext context = NULL;
    return (cuCtxGetCurrent(&context) == CUDA_SUCCESS && context) || cudaFree(NULL) == cudaSuccess;
}

CUresult device_enqueue(const HeddleLibraryCall *call, CUstream stream)
{
    /* Without a context the call fails by itself, and releases its arguments. */
    device_bind();
    return heddle_library_call(call, stream);
}

bool is_only_on_device(const void *address)
{
    void *on_host = NULL;
    return heddle_device_range_is_mapped((CUdeviceptr)address, 1) &&
           !cuPointerGetAttributes(1, &(CUpointer_attribute){CU_POINTER_ATTRIBUTE_HOST_POINTER},
                                   (void *[]){(void *)&on_host}, (CUdeviceptr)address) &&
           !on_host;
}

bool stream_is_capturing(CUstream stream)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return cuStreamIsCapturing(stream, &status) == CUDA_SUCCESS &&
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

static void *open_nvidia(const NvidiaLibrary *library)
{
    static const char *const folders[] = {"", "/usr/local/cuda/lib64/"};
    for (size_t f = 0; f < ARRAY_LEN(folders); f++) {
        for (size_t i = 0; i < ARRAY_LEN(library->sonames) && library->sonames[i]; i++) {
            char path[128];
            snprintf(path, sizeof path, "%s%s", folders[f], library->sonames[i]);
            void *handle =
                library_open_genuine(path, RTLD_LAZY | RTLD_LOCAL, &(const char *){NULL});
            if (handle)
                return handle;
        }
    }
    library_say("on a GPU, %s is NVIDIA's own library, and %s was not found; install it, put its "
                "folder on LD_LIBRARY_PATH, or run on the CPU with HEDDLE_DEVICE=cpu",
                library->name, library->sonames[0]);
    return NULL;
}

void *nvidia_function(NvidiaLibrary *library, const char *name, void *_Atomic *cache)
{
    /* NVIDIA's library works in whichever context is current. */
    bool has_context = device_bind();
    void *function = *cache;
    if (function || !has_context)
        return function;

    lock_acquire(&library->lock);
    if (!library->sought)
        library->handle = open_nvidia(library);
    library->sought = true;
    lock_release(&library->lock);
    if (!library->handle)
        return NULL;
    function = dlsym(library->handle, name);
    if (!function)
        library_say("the installed version of NVIDIA's %s has no %s", library->name, name);
    return *cache = function;
}
