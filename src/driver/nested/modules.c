/* The modules that have a queue, from their loading until they or their contexts go. */
#include <stdio.h>
#include <stdlib.h>

#include "driver/image.h"
#include "driver/nested/layer.h"
#include "driver/nested/nested.h"

/* It gets a module in each context that uses it. */
typedef struct NestedLibrary {
    struct NestedLibrary *next;
    CUlibrary handle;
    Survey survey;
} NestedLibrary;

atomic_uint nested_image_count;

/* Guards both lists. It is never held during a wait for a family. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static NestedModule *modules;
static NestedLibrary *libraries;

static CUdeviceptr find_variable(CUmodule module, const char *name)
{
    CUdeviceptr address = 0;
    return nested_inner.cuModuleGetGlobal(&address, &(size_t){0}, module, name) ? 0 : address;
}

/* Asking for a function also loads it, which a GPU cannot do while a stream waits at a gate. */
static CUresult add_kernel(NestedModule *module, const char *name, bool is_parent)
{
    char *variable = NULL;
    if (asprintf(&variable, __HEDDLE_NAME_PREFIX "%s", name) < 0)
        return CUDA_ERROR_OUT_OF_MEMORY;
    CUdeviceptr record = find_variable(module->handle, variable);
    free(variable);
    NestedKernel kernel = {.name_address = record ? record + sizeof(uint32_t) : 0,
                           .is_parent = is_parent};
    if (!is_parent && !record)
        return CUDA_SUCCESS;
    CUresult status = nested_inner.cuModuleGetFunction(&kernel.function, module->handle, name);
    if (status)
        return status == CUDA_ERROR_NOT_FOUND ? CUDA_SUCCESS : status;
    if (module->library)
        TRY(nested_inner.cuLibraryGetKernel(&kernel.in_library, module->library, name));
    module->kernels[module->kernel_count++] = kernel;
    return CUDA_SUCCESS;
}

static CUresult add_every_kernel(NestedModule *module)
{
    unsigned count = 0;
    TRY(nested_inner.cuModuleGetFunctionCount(&count, module->handle));
    CUfunction *functions = (CUfunction *)calloc(count + 1, sizeof(CUfunction));
    module->kernels = calloc(count + 1, sizeof *module->kernels);
    CUresult status =
        functions && module->kernels
            ? nested_inner.cuModuleEnumerateFunctions(functions, count, module->handle)
            : CUDA_ERROR_OUT_OF_MEMORY;
    for (unsigned i = 0; !status && i < count; i++) {
        const char *name = NULL;
        status = nested_inner.cuFuncGetName(&name, functions[i]) ?: add_kernel(module, name, true);
    }
    free((void *)functions);
    return status;
}

static CUresult add_surveyed_kernels(NestedModule *module, const Survey *survey)
{
    if (!(module->kernels = calloc(survey->kernels.count + 1, sizeof *module->kernels)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    VEC_FOR_EACH (kernel, &survey->kernels)
        TRY(add_kernel(module, kernel->name, kernel->is_parent));
    return CUDA_SUCCESS;
}

static int by_name_address(const void *a, const void *b)
{
    CUdeviceptr left = ((const NestedKernel *)a)->name_address;
    CUdeviceptr right = ((const NestedKernel *)b)->name_address;
    return (left > right) - (left < right);
}

static bool primary_is_active(CUdevice device)
{
    int is_active = 0;
    nested_inner.cuDevicePrimaryCtxGetState(device, &(unsigned){0}, &is_active);
    return is_active;
}

static bool is_primary(CUcontext context, CUdevice device)
{
    CUcontext primary = NULL;
    if (primary_is_active(device) && !nested_inner.cuDevicePrimaryCtxRetain(&primary, device))
        nested_inner.cuDevicePrimaryCtxRelease(device);
    return context == primary;
}

static CUresult describe(NestedModule *module, const Survey *survey)
{
    TRY(nested_inner.cuCtxGetCurrent(&module->context));
    TRY(nested_inner.cuCtxGetDevice(&module->device));
    module->in_primary_context = is_primary(module->context, module->device);
    module->kernels_wait = find_variable(module->handle, __HEDDLE_WAITS_VARIABLE);
    TRY(survey->is_opaque ? add_every_kernel(module) : add_surveyed_kernels(module, survey));
    qsort(module->kernels, module->kernel_count, sizeof *module->kernels, by_name_address);
    return CUDA_SUCCESS;
}

/* For a module of the current context. The lock is held. */
static CUresult add_module(CUmodule handle, CUlibrary library, const Survey *survey)
{
    static uint64_t last_id;
    CUdeviceptr variable = find_variable(handle, __HEDDLE_QUEUE_VARIABLE);
    if (!variable)
        return CUDA_SUCCESS;
    NestedModule *module = malloc(sizeof *module);
    if (!module)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *module = (NestedModule){.next = modules,
                             .id = ++last_id,
                             .handle = handle,
                             .library = library,
                             .variable = variable,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .changed = PTHREAD_COND_INITIALIZER};
    CUresult status = describe(module, survey);
    if (status) {
        free(module->kernels);
        free(module);
        return status;
    }
    modules = module;
    nested_image_count++;
    return CUDA_SUCCESS;
}

/* ---- Lookups ---- */

static CUresult add_library_modules(CUcontext context)
{
    for (const NestedLibrary *library = libraries; library; library = library->next) {
        const NestedModule *module = modules;
        while (module && (module->library != library->handle || module->context != context))
            module = module->next;
        CUmodule handle = NULL;
        if (!module)
            TRY(nested_inner.cuLibraryGetModule(&handle, library->handle)
                    ?: add_module(handle, library->handle, &library->survey));
    }
    return CUDA_SUCCESS;
}

static bool has_parent(const NestedModule *module, CUfunction function, CUcontext current)
{
    for (size_t i = 0; i < module->kernel_count; i++) {
        const NestedKernel *kernel = &module->kernels[i];
        bool stands_for_it =
            (CUfunction)kernel->in_library == function && module->context == current;
        if (kernel->function == function || stands_for_it)
            return kernel->is_parent;
    }
    return false;
}

CUresult modules_find_parent(CUfunction function, NestedModule **found)
{
    CUcontext current = NULL;
    *found = NULL;
    if (!function)
        return CUDA_SUCCESS;
    pthread_mutex_lock(&lock);
    if (libraries)
        nested_inner.cuCtxGetCurrent(&current);
    CUresult status = current ? add_library_modules(current) : CUDA_SUCCESS;
    for (*found = modules; *found && !has_parent(*found, function, current);)
        *found = (*found)->next;
    pthread_mutex_unlock(&lock);
    return status;
}

/* The module with the highest id that is at most this; the list is in falling order. */
static NestedModule *module_up_to(uint64_t id)
{
    pthread_mutex_lock(&lock);
    NestedModule *module = modules;
    while (module && module->id > id)
        module = module->next;
    pthread_mutex_unlock(&lock);
    return module;
}

NestedModule *modules_find(uint64_t id)
{
    NestedModule *module = module_up_to(id);
    return module && module->id == id ? module : NULL;
}

CUresult modules_failure(void)
{
    CUcontext current = NULL;
    CUresult failure = CUDA_SUCCESS;
    nested_inner.cuCtxGetCurrent(&current);
    pthread_mutex_lock(&lock);
    for (const NestedModule *module = modules; module && !failure; module = module->next)
        failure = module->context == current ? module->failure : CUDA_SUCCESS;
    pthread_mutex_unlock(&lock);
    return failure;
}

bool nested_is_gate(CUdeviceptr address)
{
    bool is_gate = false;
    pthread_mutex_lock(&lock);
    for (const NestedModule *module = modules; module; module = module->next)
        is_gate |= address >= module->queue_address && address <= module->signals_address;
    pthread_mutex_unlock(&lock);
    return is_gate;
}

/* ---- Endings ---- */

/* Keeps modules from being removed while a thread waits for their families. */
static pthread_rwlock_t removal = PTHREAD_RWLOCK_INITIALIZER;

static void settle(NestedModule *module)
{
    CUevent last_family = module->last_family;
    if (!last_family)
        return;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    nested_inner.cuThreadExchangeStreamCaptureMode(&mode);
    nested_inner.cuEventSynchronize(last_family);
    nested_inner.cuThreadExchangeStreamCaptureMode(&mode);
    server_await_idle(module);
}

/* Which modules a call is about. A zero field matches all. */
typedef struct Selection {
    CUmodule module;
    CUlibrary library;
    CUcontext context;
    const CUdevice *primary_of;
} Selection;

static bool is_selected(const NestedModule *module, Selection selection)
{
    bool in_that_primary = selection.primary_of && module->in_primary_context &&
                           module->device == *selection.primary_of;
    return (!selection.module || module->handle == selection.module) &&
           (!selection.library || module->library == selection.library) &&
           (!selection.context || module->context == selection.context) &&
           (!selection.primary_of || in_that_primary);
}

static void settle_selected(Selection selection)
{
    pthread_rwlock_rdlock(&removal);
    for (NestedModule *module = module_up_to(UINT64_MAX); module;
         module = module_up_to(module->id - 1))
        if (is_selected(module, selection))
            settle(module);
    pthread_rwlock_unlock(&removal);
}

void modules_settle(void)
{
    settle_selected((Selection){0});
}

static NestedModule *take_selected(Selection selection)
{
    pthread_rwlock_wrlock(&removal);
    pthread_mutex_lock(&lock);
    NestedModule **link = &modules;
    while (*link && !is_selected(*link, selection))
        link = &(*link)->next;
    NestedModule *module = *link;
    if (module)
        *link = module->next;
    pthread_mutex_unlock(&lock);
    pthread_rwlock_unlock(&removal);
    return module;
}

/* After settle_selected. */
static void remove_selected(Selection selection, bool context_is_alive)
{
    for (NestedModule *module; (module = take_selected(selection)); free(module)) {
        server_stop(module);
        if (context_is_alive)
            queue_free(module);
        free(module->kernels);
        nested_image_count--;
    }
}

static CUresult unload_module(CUmodule module)
{
    if (nested_image_count && module) {
        modules_settle();
        remove_selected((Selection){.module = module}, true);
    }
    return nested_inner.cuModuleUnload(module);
}

static void forget_library(CUlibrary handle)
{
    pthread_mutex_lock(&lock);
    NestedLibrary **link = &libraries;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    NestedLibrary *library = *link;
    if (library) {
        *link = library->next;
        arena_free(&library->survey.arena);
        free(library);
        nested_image_count--;
    }
    pthread_mutex_unlock(&lock);
}

static CUresult unload_library(CUlibrary library)
{
    if (nested_image_count && library) {
        modules_settle();
        forget_library(library);
        remove_selected((Selection){.library = library}, true);
    }
    return nested_inner.cuLibraryUnload(library);
}

static CUresult destroy_context(CUcontext context)
{
    Selection selection = {.context = context};
    if (context)
        settle_selected(selection);
    TRY(nested_inner.cuCtxDestroy(context));
    remove_selected(selection, false);
    return CUDA_SUCCESS;
}

static CUresult reset_primary(CUdevice device)
{
    Selection selection = {.primary_of = &device};
    settle_selected(selection);
    TRY(nested_inner.cuDevicePrimaryCtxReset(device));
    remove_selected(selection, false);
    return CUDA_SUCCESS;
}

static CUresult release_primary(CUdevice device)
{
    Selection selection = {.primary_of = &device};
    settle_selected(selection);
    TRY(nested_inner.cuDevicePrimaryCtxRelease(device));
    if (nested_image_count && !primary_is_active(device))
        remove_selected(selection, false);
    return CUDA_SUCCESS;
}

/* ---- Loading ---- */

static CUresult adopt_module(CUmodule module, const void *image)
{
    Survey survey;
    CUresult status = survey_image(image, &survey);
    if (!status && survey.has_queue) {
        pthread_mutex_lock(&lock);
        status = add_module(module, NULL, &survey);
        pthread_mutex_unlock(&lock);
    }
    arena_free(&survey.arena);
    if (status)
        nested_inner.cuModuleUnload(module);
    return status;
}

static CUresult adopt_library(CUlibrary handle, const void *image)
{
    NestedLibrary *library = calloc(1, sizeof *library);
    CUresult status = library ? survey_image(image, &library->survey) : CUDA_ERROR_OUT_OF_MEMORY;
    if (!status && library->survey.has_queue) {
        library->handle = handle;
        pthread_mutex_lock(&lock);
        library->next = libraries;
        libraries = library;
        nested_image_count++;
        pthread_mutex_unlock(&lock);
        return CUDA_SUCCESS;
    }
    if (library)
        arena_free(&library->survey.arena);
    free(library);
    if (status)
        nested_inner.cuLibraryUnload(handle);
    return status;
}

/* X(name, what adopts the result, parameter types...). The second parameter is the image or its
 * path. */
#define IMAGE_LOADERS(X)                                                                    \
    X(cuModuleLoadData, adopt_module, CUmodule *, const void *)                             \
    X(cuModuleLoadFatBinary, adopt_module, CUmodule *, const void *)                        \
    X(cuModuleLoadDataEx, adopt_module, CUmodule *, const void *, unsigned, CUjit_option *, \
      void **)                                                                              \
    X(cuLibraryLoadData, adopt_library, CUlibrary *, const void *, CUjit_option *, void **, \
      unsigned, CUlibraryOption *, void **, unsigned)
#define FILE_LOADERS(X)                                                                         \
    X(cuModuleLoad, adopt_module, CUmodule *, const char *)                                     \
    X(cuLibraryLoadFromFile, adopt_library, CUlibrary *, const char *, CUjit_option *, void **, \
      unsigned, CUlibraryOption *, void **, unsigned)

#define AS_IMAGE_LOADER(name, adopt, ...)                                     \
    static CUresult adopting_##name(DRIVER_PARAMS(__VA_ARGS__))               \
    {                                                                         \
        return nested_inner.name(DRIVER_ARGS(__VA_ARGS__)) ?: adopt(*a1, a2); \
    }
IMAGE_LOADERS(AS_IMAGE_LOADER)

#define AS_FILE_LOADER(name, adopt, ...)                                       \
    static CUresult adopting_##name(DRIVER_PARAMS(__VA_ARGS__))                \
    {                                                                          \
        ImageFile file;                                                        \
        TRY(nested_inner.name(DRIVER_ARGS(__VA_ARGS__)));                      \
        CUresult status = image_read_file(a2, &file) ?: adopt(*a1, file.data); \
        free(file.data);                                                       \
        return status;                                                         \
    }
FILE_LOADERS(AS_FILE_LOADER)

void modules_wrap(DriverTable *table)
{
#define AS_ASSIGNMENT(name, ...) table->name = adopting_##name;
    IMAGE_LOADERS(AS_ASSIGNMENT)
    FILE_LOADERS(AS_ASSIGNMENT)
    table->cuModuleUnload = unload_module;
    table->cuLibraryUnload = unload_library;
    table->cuCtxDestroy = destroy_context;
    table->cuDevicePrimaryCtxReset = reset_primary;
    table->cuDevicePrimaryCtxRelease = release_primary;
}
