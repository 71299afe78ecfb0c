/* Libraries: images that are loaded into each context that uses them. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/object.h"
#include "driver/cpu/module/jit_options.h"
#include "driver/cpu/module/module.h"
#include "driver/image.h"

typedef struct CUlib_st Library;

typedef struct Instance {
    struct Instance *next;
    uint64_t context_id;
    Module *module; /* retained */
} Instance;

typedef struct CUkern_st {
    Handle handle;
    Library *library;
    char *name;
    struct CUkern_st *next;
} Kernel;

struct CUlib_st {
    Handle handle;
    void *image;
    pthread_mutex_t lock; /* for the rest */
    Instance *instances;
    Kernel *kernels;
};

static void dispose_kernel(void *object)
{
    free(((Kernel *)object)->name);
}

static void dispose_library(void *object)
{
    Library *library = object;
    for (Instance *instance = library->instances, *next; instance; instance = next) {
        next = instance->next;
        if (module_check(instance->module) == CUDA_SUCCESS)
            module_unload(instance->module);
        handle_release(instance->module);
        free(instance);
    }
    for (Kernel *kernel = library->kernels, *next; kernel; kernel = next) {
        next = kernel->next;
        handle_close(kernel);
    }
    free(library->image);
}

static HandleType kernel_type = {.size = sizeof(Kernel), .dispose = dispose_kernel};
static HandleType library_type = {.size = sizeof(Library), .dispose = dispose_library};

static CUresult load_instance(Library *library, Context *context, const JitOptions *options,
                              Module **module)
{
    for (const Instance *instance = library->instances; instance; instance = instance->next) {
        *module = instance->module;
        if (instance->context_id == context->id)
            return CUDA_SUCCESS;
    }
    Instance *instance = malloc(sizeof *instance);
    if (!instance)
        return CUDA_ERROR_OUT_OF_MEMORY;
    char *complaint;
    CUresult status = module_load(context, library->image, module, &complaint);
    jit_options_report(options, complaint);
    free(complaint);
    if (status) {
        free(instance);
        return status;
    }
    handle_retain(*module);
    *instance = (Instance){library->instances, context->id, *module};
    library->instances = instance;
    return CUDA_SUCCESS;
}

static CUresult module_here(Library *library, const JitOptions *options, Module **module)
{
    Context *context;
    CUresult status = context_enter(&context);
    if (status || !handle_is(library, &library_type))
        return status ? status : CUDA_ERROR_INVALID_HANDLE;
    pthread_mutex_lock(&library->lock);
    status = load_instance(library, context, options, module);
    pthread_mutex_unlock(&library->lock);
    return status;
}

static void *copy_of(const void *image)
{
    Fatbin fatbin;
    size_t size = image_kind(image) == IMAGE_ELF ? object_size(image) : strlen(image) + 1;
    if (fatbin_open_unsized(&fatbin, image) == FATBIN_OK) {
        image = fatbin.bytes;
        size = fatbin.size;
    }
    void *copy = malloc(size);
    return copy ? memcpy(copy, image, size) : NULL;
}

/* The entries' signatures are the API's. */
// NOLINTBEGIN(readability-non-const-parameter)
CUresult cpu_cuLibraryLoadData(CUlibrary *result, const void *image, CUjit_option *names,
                               void **values, unsigned count, CUlibraryOption *library_names,
                               void **library_values, unsigned library_count)
{
    JitOptions options;
    Fatbin fatbin;
    bool valid = result && image && (!library_count || (library_names && library_values));
    CUresult status = valid ? device_ready() : CUDA_ERROR_INVALID_VALUE;
    if (status || (status = jit_options_read(&options, count, names, values)))
        return status;
    if (image_kind(image) == IMAGE_FATBIN && fatbin_open_unsized(&fatbin, image) != FATBIN_OK)
        return CUDA_ERROR_INVALID_IMAGE;
    Library *library = handle_new(&library_type, NULL);
    if (!library)
        return CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_init(&library->lock, NULL);
    if (!(library->image = copy_of(image)))
        status = CUDA_ERROR_OUT_OF_MEMORY;
    else if (context_enter(&(Context *){NULL}) == CUDA_SUCCESS)
        status = module_here(library, &options, &(Module *){NULL});
    if (status)
        handle_close(library);
    else
        *result = library;
    return status;
}
// NOLINTEND(readability-non-const-parameter)

CUresult cpu_cuLibraryLoadFromFile(CUlibrary *result, const char *path, CUjit_option *names,
                                   void **values, unsigned count, CUlibraryOption *library_names,
                                   void **library_values, unsigned library_count)
{
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS)
        status = cpu_cuLibraryLoadData(result, file.data, names, values, count, library_names,
                                       library_values, library_count);
    free(file.data);
    return status;
}

CUresult cpu_cuLibraryUnload(CUlibrary library)
{
    CUresult status = device_ready();
    if (status || !handle_is(library, &library_type))
        return status ? status : CUDA_ERROR_INVALID_HANDLE;
    handle_close(library);
    return CUDA_SUCCESS;
}

CUresult cpu_cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    return module ? module_here(library, &(JitOptions){0}, module) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuLibraryGetGlobal(CUdeviceptr *address, size_t *size, CUlibrary library,
                                const char *name)
{
    Module *module;
    CUresult status = cpu_cuLibraryGetModule(&module, library);
    return status ? status : cpu_cuModuleGetGlobal(address, size, module, name);
}

static CUresult function_here(Library *library, const char *name, Function **function)
{
    Module *module;
    CUresult status = cpu_cuLibraryGetModule(&module, library);
    return status ? status : cpu_cuModuleGetFunction(function, module, name);
}

static Kernel *kernel_named(Library *library, const char *name)
{
    for (Kernel *kernel = library->kernels; kernel; kernel = kernel->next)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    Kernel *kernel = handle_new(&kernel_type, NULL);
    if (!kernel)
        return NULL;
    if (!(kernel->name = strdup(name))) {
        handle_close(kernel);
        return NULL;
    }
    kernel->library = library;
    kernel->next = library->kernels;
    return library->kernels = kernel;
}

/* With no context to load it in, a wrong name is found out when the kernel is first used. */
CUresult cpu_cuLibraryGetKernel(CUkernel *result, CUlibrary library, const char *name)
{
    if (!result || !name)
        return CUDA_ERROR_INVALID_VALUE;
    if (!handle_is(library, &library_type))
        return CUDA_ERROR_INVALID_HANDLE;
    CUresult status = function_here(library, name, &(Function *){NULL});
    if (status && status != CUDA_ERROR_INVALID_CONTEXT)
        return status;
    pthread_mutex_lock(&library->lock);
    *result = kernel_named(library, name);
    pthread_mutex_unlock(&library->lock);
    return *result ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult library_find_function(CUkernel kernel, Function **function)
{
    return handle_is(kernel, &kernel_type) ? function_here(kernel->library, kernel->name, function)
                                           : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cpu_cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
    return library_find_function(kernel, function);
}
