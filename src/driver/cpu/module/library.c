/* Libraries: images that are loaded into each context that uses them. */
#include "driver/cpu/module/library.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/object.h"
#include "driver/cpu/memory/memory.h"
#include "driver/cpu/module/jit_options.h"
#include "driver/cpu/module/module.h"
#include "driver/cpu/module/variables.h"
#include "driver/image.h"

typedef struct CUlib_st Library;

typedef struct Instance {
    struct Instance *next;
    uint64_t context_id;
    Module *module; /* retained */
} Instance;

/* What cuKernelSetAttribute gave a kernel, for every context of a device. */
typedef struct Setting {
    struct Setting *next;
    const Device *device;
    CUfunction_attribute attribute;
    int value;
} Setting;

typedef struct CUkern_st {
    Handle handle;
    Library *library;
    char *name;
    Setting *settings; /* oldest first */
    struct CUkern_st *next;
} Kernel;

struct CUlib_st {
    Handle handle;
    const void *image;
    void *copy;           /* of the image, unless the program keeps that */
    pthread_mutex_t lock; /* for the rest */
    Instance *instances;
    Kernel *kernels;
};

static void dispose_kernel(void *object)
{
    Kernel *kernel = object;
    for (Setting *setting = kernel->settings, *next; setting; setting = next) {
        next = setting->next;
        free(setting);
    }
    free(kernel->name);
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
    free(library->copy);
}

static HandleType kernel_type = {.size = sizeof(Kernel), .dispose = dispose_kernel};
static HandleType library_type = {.size = sizeof(Library), .dispose = dispose_library};

static void apply_setting(const Kernel *kernel, const Setting *setting, Module *module)
{
    Function *function;
    if (!cpu_cuModuleGetFunction(&function, module, kernel->name) &&
        module->handle.context->device == setting->device)
        cpu_cuFuncSetAttribute(function, setting->attribute, setting->value);
}

/* A library's managed variables, and its kernels' settings, are one for all its modules. */
static void join_instances(const Library *library, Module *module)
{
    const Instance *earlier = library->instances;
    while (earlier && !variables_share_managed(module, earlier->module))
        earlier = earlier->next;
    for (const Kernel *kernel = library->kernels; kernel; kernel = kernel->next)
        for (const Setting *setting = kernel->settings; setting; setting = setting->next)
            apply_setting(kernel, setting, module);
}

/* Those whose contexts have gone. */
static void drop_dead_instances(Library *library)
{
    for (Instance **link = &library->instances, *instance; (instance = *link);) {
        if (module_check(instance->module) == CUDA_SUCCESS) {
            link = &instance->next;
            continue;
        }
        *link = instance->next;
        handle_release(instance->module);
        free(instance);
    }
}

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
    drop_dead_instances(library);
    join_instances(library, *module);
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

static bool is_preserved(const CUlibraryOption *names, void *const *values, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (names[i] == CU_LIBRARY_BINARY_IS_PRESERVED)
            return values[i];
    return false;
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
    bool needs_copy = !is_preserved(library_names, library_values, library_count);
    library->copy = needs_copy ? copy_of(image) : NULL;
    if (!(library->image = needs_copy ? library->copy : image))
        status = CUDA_ERROR_OUT_OF_MEMORY;
    else if (context_enter(&(Context *){NULL}) == CUDA_SUCCESS)
        status = module_here(library, &options, &(Module *){NULL});
    if (status)
        handle_close(library);
    else
        *result = library;
    return status;
}

CUresult cpu_cuLibraryLoadFromFile(CUlibrary *result, const char *path, CUjit_option *names,
                                   void **values, unsigned count, CUlibraryOption *library_names,
                                   void **library_values, unsigned library_count)
{
    (void)library_names, (void)library_values, (void)library_count; /* they concern the buffer */
    ImageFile file;
    CUresult status = image_read_file(path, &file);
    if (status == CUDA_SUCCESS)
        status = cpu_cuLibraryLoadData(result, file.data, names, values, count, NULL, NULL, 0);
    free(file.data);
    return status;
}
// NOLINTEND(readability-non-const-parameter)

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

CUresult cpu_cuLibraryGetManaged(CUdeviceptr *address, size_t *size, CUlibrary library,
                                 const char *name)
{
    CUdeviceptr found = 0;
    Allocation allocation;
    CUresult status = address || size ? cpu_cuLibraryGetGlobal(&found, size, library, name)
                                      : CUDA_ERROR_INVALID_VALUE;
    if (status || !memory_find(found, &allocation) || allocation.kind != MEMORY_MANAGED)
        return status ?: CUDA_ERROR_NOT_FOUND;
    if (address)
        *address = found;
    return CUDA_SUCCESS;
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

CUresult library_list_kernels(CUkernel *kernels, unsigned capacity, CUlibrary library,
                              const CubinModule *cubin)
{
    CUresult status = kernels ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    pthread_mutex_lock(&library->lock);
    for (uint32_t i = 0; !status && i < min_u32(capacity, cubin->kernel_count); i++)
        if (!(kernels[i] = kernel_named(library, cubin->kernels[i].name)))
            status = CUDA_ERROR_OUT_OF_MEMORY;
    pthread_mutex_unlock(&library->lock);
    return status;
}

static CUresult kernel_query(const void *result, const Kernel *kernel)
{
    if (!handle_is(kernel, &kernel_type))
        return CUDA_ERROR_INVALID_HANDLE;
    return result ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuKernelGetLibrary(CUlibrary *library, CUkernel kernel)
{
    CUresult status = kernel_query((const void *)library, kernel);
    if (!status)
        *library = kernel->library;
    return status;
}

CUresult cpu_cuKernelGetName(const char **name, CUkernel kernel)
{
    CUresult status = kernel_query((const void *)name, kernel);
    if (!status)
        *name = kernel->name;
    return status;
}

CUresult library_keep_attribute(CUkernel kernel, const Device *device,
                                CUfunction_attribute attribute, int value)
{
    Setting wanted = {NULL, device, attribute, value};
    Library *library = kernel->library;
    pthread_mutex_lock(&library->lock);
    Setting **link = &kernel->settings;
    while (*link && ((*link)->device != wanted.device || (*link)->attribute != wanted.attribute))
        link = &(*link)->next;
    Setting *setting = *link = *link ?: calloc(1, sizeof *setting);
    if (setting) {
        wanted.next = setting->next;
        *setting = wanted;
        for (const Instance *instance = library->instances; instance; instance = instance->next)
            apply_setting(kernel, setting, instance->module);
    }
    pthread_mutex_unlock(&library->lock);
    return setting ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}
