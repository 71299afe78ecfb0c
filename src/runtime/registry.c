#include "runtime/registry.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/map.h"
#include "base/vec.h"
#include "format/fatbin/fatbin.h"
#include "runtime/context.h"
#include "runtime/reference.h"

typedef struct Image Image;

typedef enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED } SymbolKind;

typedef struct Symbol {
    Image *image;
    void *host_address; /* for a managed variable, the slot that caches its address */
    const char *name;
    size_t size;
    SymbolKind kind;
    bool reads_normalized;
} Symbol;

/* An image in one context. */
typedef struct Module {
    struct Module *next;
    uint64_t context_id;
    CUmodule handle;
    Status status;      /* a failure is kept, so that it is explained once */
    bool holds_managed; /* the host's slots point into this one */
} Module;

struct Image {
    Image *next;
    const void *fatbin;
    Arena arena;
    VEC(Symbol) symbols;
    CUlibrary library; /* which gives the modules, if the driver has libraries */
    Module *modules;
};

/* Registration only appends, since every program pays for it at start; the index from host
 * addresses to symbols is built when first needed. */
static struct {
    pthread_mutex_t lock;
    Image *images;
    Arena index_arena;
    Map index;
    bool index_is_current;
    Arena name_arena;
    Map names; /* of launched kernels: these outlive a dlclose */
    bool out_of_memory;
    bool exiting;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER, .names = {.arena = &registry.name_arena}};

/* A launch finds its kernel here and takes no lock. Entries of an earlier epoch are stale. */
typedef struct CachedKernel {
    const void *host_address;
    uint64_t context_id;
    unsigned epoch;
    Kernel kernel;
} CachedKernel;

enum { KERNEL_CACHE_BITS = 6 };
static _Thread_local CachedKernel kernel_cache[1 << KERNEL_CACHE_BITS];
static atomic_uint epoch = 1;

/* ---- Registration: the calls of Clang's module constructors ---- */

EXPORT void **__cudaRegisterFatBinary(const FatbinWrapper *wrapper)
{
    Image *image = calloc(1, sizeof *image);
    pthread_mutex_lock(&registry.lock);
    if (image) {
        driver_announce_image(wrapper->fatbin);
        image->fatbin = wrapper->fatbin;
        image->next = registry.images;
        registry.images = image;
    } else {
        registry.out_of_memory = true;
    }
    pthread_mutex_unlock(&registry.lock);
    return (void **)image;
}

EXPORT void __cudaRegisterFatBinaryEnd(void **handle)
{
    (void)handle;
}

static bool append_symbol(Image *image, const Symbol *symbol)
{
    jmp_buf exhausted;
    if (setjmp(exhausted))
        return false;
    image->arena.exhausted = &exhausted;
    VEC_PUSH(&image->arena, &image->symbols, *symbol);
    return true;
}

static void add_symbol(void **handle, Symbol symbol)
{
    symbol.image = (Image *)handle;
    pthread_mutex_lock(&registry.lock);
    if (!handle || !append_symbol(symbol.image, &symbol))
        registry.out_of_memory = true;
    registry.index_is_current = false;
    pthread_mutex_unlock(&registry.lock);
}

/* Clang passes more arguments to each of these than mean anything. */

EXPORT int __cudaRegisterFunction(void **handle, void *stub, const char *name)
{
    add_symbol(handle, (Symbol){.host_address = stub, .name = name, .kind = SYMBOL_KERNEL});
    return 0;
}

EXPORT void __cudaRegisterVar(void **handle, void *shadow, const char *name)
{
    add_symbol(handle, (Symbol){.host_address = shadow, .name = name, .kind = SYMBOL_VARIABLE});
}

EXPORT void __cudaRegisterSurface(void **handle, void *reference, const char *name)
{
    __cudaRegisterVar(handle, reference, name);
}

EXPORT void __cudaRegisterTexture(void **handle, void *reference, const char *name,
                                  const char *same_name, int dimensions, int reads_normalized)
{
    (void)same_name, (void)dimensions;
    add_symbol(handle, (Symbol){.host_address = reference,
                                .name = name,
                                .kind = SYMBOL_VARIABLE,
                                .reads_normalized = reads_normalized});
}

EXPORT void __cudaRegisterManagedVar(void **handle, void **slot, const char *name,
                                     const char *same_name, int is_extern, size_t size)
{
    (void)same_name, (void)is_extern;
    add_symbol(
        handle,
        (Symbol){.host_address = (void *)slot, .name = name, .size = size, .kind = SYMBOL_MANAGED});
}

static void unlink_image(Image *image)
{
    Image **link = &registry.images;
    while (*link != image)
        link = &(*link)->next;
    *link = image->next;
    registry.index_is_current = false;
    atomic_fetch_add(&epoch, 1);
}

static void free_image(Image *image)
{
    driver_withdraw_image(image->fatbin);
    for (Module *module = image->modules, *next; module; module = next) {
        next = module->next;
        if (module->handle && !image->library)
            driver()->cuModuleUnload(module->handle);
        free(module);
    }
    if (image->library)
        driver()->cuLibraryUnload(image->library);
    VEC_FOR_EACH (symbol, &image->symbols)
        if (symbol->kind == SYMBOL_VARIABLE)
            forget_reference(symbol->host_address);
    arena_free(&image->arena);
    free(image);
}

/* Runs at dlclose, and at exit. Then everything stays, since unloading would wait for kernels that
 * the program has abandoned. */
EXPORT void __cudaUnregisterFatBinary(void **handle)
{
    Image *image = (Image *)handle;
    pthread_mutex_lock(&registry.lock);
    bool unload = image && !registry.exiting;
    if (unload)
        unlink_image(image);
    pthread_mutex_unlock(&registry.lock);
    if (unload)
        free_image(image);
}

static void note_exit(void)
{
    pthread_mutex_lock(&registry.lock);
    registry.exiting = true;
    pthread_mutex_unlock(&registry.lock);
}

void registry_start(void)
{
    /* Later than the constructors' own atexit calls, so it runs before them. */
    atexit(note_exit);
}

/* ---- Lookup; the lock is held ---- */

static bool build_index(void)
{
    jmp_buf exhausted;
    arena_free(&registry.index_arena);
    if (setjmp(exhausted))
        return false;
    registry.index_arena = (Arena){.exhausted = &exhausted};
    registry.index = (Map){.arena = &registry.index_arena};
    /* Several images may register one address, a template's for instance. The oldest wins. */
    for (Image *image = registry.images; image; image = image->next)
        VEC_FOR_EACH (symbol, &image->symbols)
            map_put(&registry.index, (const void *)&symbol->host_address, sizeof(void *), symbol);
    return true;
}

/* Host code names a managed variable by its managed address. */
static Symbol *managed_symbol_at(const void *address)
{
    for (Image *image = registry.images; image; image = image->next)
        VEC_FOR_EACH (symbol, &image->symbols)
            if (symbol->kind == SYMBOL_MANAGED && *(void **)symbol->host_address == address)
                return symbol;
    return NULL;
}

static Status find_symbol(const void *host_address, Symbol **symbol)
{
    if (!registry.index_is_current)
        registry.index_is_current = build_index();
    if (!registry.index_is_current || registry.out_of_memory)
        return cudaErrorMemoryAllocation;
    *symbol = map_get(&registry.index, (const void *)&host_address, sizeof host_address);
    if (!*symbol && host_address)
        *symbol = managed_symbol_at(host_address);
    return cudaSuccess;
}

static const char *lasting_name(const char *name)
{
    static jmp_buf exhausted;
    if (setjmp(exhausted))
        return "a kernel";
    registry.name_arena.exhausted = &exhausted;
    if (!map_get_string(&registry.names, name))
        map_put_string(&registry.names, name, arena_strdup(&registry.name_arena, name));
    return map_get_string(&registry.names, name);
}

static bool has_managed(const Image *image)
{
    VEC_FOR_EACH (symbol, &image->symbols)
        if (symbol->kind == SYMBOL_MANAGED)
            return true;
    return false;
}

static bool driver_has_libraries(void)
{
    int version = 0;
    driver()->cuDriverGetVersion(&version);
    return version >= DRIVER_VERSION_WITH_LIBRARIES;
}

/* The modules of a library share its managed variables, on all devices. */
static Status load_through_library(Image *image, Module *module)
{
    CUlibraryOption is_preserved = CU_LIBRARY_BINARY_IS_PRESERVED;
    CUlibrary library = image->library;
    if (!library)
        TRY(driver()->cuLibraryLoadData(&library, image->fatbin, NULL, NULL, 0, &is_preserved,
                                        (void *[]){(void *)1}, 1));
    image->library = library;
    return driver()->cuLibraryGetModule(&module->handle, library);
}

static Status load_alone(const Image *image, Module *module)
{
    bool is_loaded_elsewhere = image->modules != module || module->next;
    if (is_loaded_elsewhere && has_managed(image)) {
        driver_say("__managed__ variables on several GPUs need a driver for CUDA 12 or later");
        return cudaErrorCallRequiresNewerDriver;
    }
    return driver()->cuModuleLoadData(&module->handle, image->fatbin);
}

static Status load_module(Image *image, Module *module)
{
    /* The program cannot know that its launch loads a module, so that must not spoil a capture. */
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver()->cuThreadExchangeStreamCaptureMode(&mode);
    Status status =
        driver_has_libraries() ? load_through_library(image, module) : load_alone(image, module);
    if (status != cudaSuccess)
        module->handle = NULL;
    driver()->cuThreadExchangeStreamCaptureMode(&mode);
    return status;
}

static Status find_module(Image *image, uint64_t context_id, Module **found)
{
    Module *module = image->modules;
    while (module && module->context_id != context_id)
        module = module->next;
    if (!module) {
        module = malloc(sizeof *module);
        if (!module)
            return cudaErrorMemoryAllocation;
        *module = (Module){.next = image->modules, .context_id = context_id};
        image->modules = module;
        module->status = load_module(image, module);
    } else if (module->status == cudaErrorMemoryAllocation && !module->handle) {
        module->status = load_module(image, module);
    }
    *found = module;
    return module->status;
}

/* Where a kernel's address is wanted, a cudaKernel_t will do. */
static Status resolve_handle(CUkernel handle, Kernel *kernel)
{
    const char *name = NULL;
    if (driver()->cuKernelGetFunction(&kernel->function, handle))
        return cudaErrorInvalidResourceHandle;
    kernel->name = driver()->cuKernelGetName(&name, handle) ? "a kernel" : lasting_name(name);
    kernel->is_from_handle = true;
    return cudaSuccess;
}

static Status resolve_kernel(const void *host_address, uint64_t context_id, Kernel *kernel)
{
    Symbol *symbol = NULL;
    Module *module = NULL;
    TRY(find_symbol(host_address, &symbol));
    if (!host_address)
        return cudaErrorInvalidDeviceFunction;
    if (!symbol && driver_has_libraries())
        return resolve_handle((CUkernel)host_address, kernel);
    if (!symbol || symbol->kind != SYMBOL_KERNEL)
        return cudaErrorInvalidResourceHandle;
    kernel->name = lasting_name(symbol->name);
    TRY(find_module(symbol->image, context_id, &module));
    Status status = driver()->cuModuleGetFunction(&kernel->function, module->handle, symbol->name);
    return status == CUDA_ERROR_NOT_FOUND ? cudaErrorInvalidDeviceFunction : status;
}

static Status resolve_variable(const void *host_address, uint64_t context_id, Variable *variable)
{
    Symbol *symbol = NULL;
    Module *module = NULL;
    TRY(find_symbol(host_address, &symbol));
    if (!symbol || symbol->kind == SYMBOL_KERNEL)
        return cudaErrorInvalidSymbol;
    TRY(find_module(symbol->image, context_id, &module));
    Status status = driver()->cuModuleGetGlobal(&variable->address, &variable->size, module->handle,
                                                symbol->name);
    variable->reads_normalized = symbol->reads_normalized;
    if (symbol->kind == SYMBOL_MANAGED)
        module->holds_managed = true;
    return status == CUDA_ERROR_NOT_FOUND ? cudaErrorInvalidSymbol : status;
}

/* ---- Lookup for the rest of the runtime ---- */

Status find_kernel(const void *host_address, Kernel *kernel)
{
    uint64_t context_id = 0;
    *kernel = (Kernel){0};
    TRY(current_context_id(&context_id));
    uint64_t hash = ((uintptr_t)host_address + context_id) * UINT64_C(0x9e3779b97f4a7c15);
    CachedKernel *cached = &kernel_cache[hash >> (64 - KERNEL_CACHE_BITS)];
    unsigned now = atomic_load_explicit(&epoch, memory_order_acquire);
    if (cached->host_address == host_address && cached->context_id == context_id &&
        cached->epoch == now) {
        *kernel = cached->kernel;
        return cudaSuccess;
    }
    pthread_mutex_lock(&registry.lock);
    Status status = resolve_kernel(host_address, context_id, kernel);
    pthread_mutex_unlock(&registry.lock);
    if (status == cudaSuccess && !kernel->is_from_handle)
        *cached = (CachedKernel){host_address, context_id, now, *kernel};
    return status;
}

void registry_load_all(void)
{
    uint64_t context_id = 0;
    if (current_context_id(&context_id) != cudaSuccess)
        return;
    pthread_mutex_lock(&registry.lock);
    for (Image *image = registry.images; image; image = image->next)
        find_module(image, context_id, &(Module *){NULL});
    pthread_mutex_unlock(&registry.lock);
}

Status find_function(const void *host_address, CUfunction *function)
{
    Kernel kernel;
    TRY(find_kernel(host_address, &kernel));
    *function = kernel.function;
    return cudaSuccess;
}

static Status resolve_kernel_handle(const void *host_address, uint64_t context_id, CUkernel *handle)
{
    Symbol *symbol = NULL;
    TRY(find_symbol(host_address, &symbol));
    if (!symbol || symbol->kind != SYMBOL_KERNEL)
        return cudaErrorInvalidDeviceFunction;
    TRY(find_module(symbol->image, context_id, &(Module *){NULL}));
    return driver()->cuLibraryGetKernel(handle, symbol->image->library, symbol->name);
}

Status find_kernel_handle(const void *host_address, CUkernel *handle)
{
    uint64_t context_id = 0;
    TRY(current_context_id(&context_id));
    pthread_mutex_lock(&registry.lock);
    Status status = resolve_kernel_handle(host_address, context_id, handle);
    pthread_mutex_unlock(&registry.lock);
    return status;
}

Status find_variable(const void *host_address, Variable *variable)
{
    uint64_t context_id = 0;
    TRY(current_context_id(&context_id));
    pthread_mutex_lock(&registry.lock);
    Status status = resolve_variable(host_address, context_id, variable);
    pthread_mutex_unlock(&registry.lock);
    return status;
}

static const void *host_address_in(const Image *image, CUmodule handle, const char *name)
{
    const Module *module = image->modules;
    while (module && module->handle != handle)
        module = module->next;
    if (module)
        VEC_FOR_EACH (symbol, &image->symbols)
            if (symbol->kind == SYMBOL_KERNEL && strcmp(symbol->name, name) == 0)
                return symbol->host_address;
    return NULL;
}

const void *kernel_host_address(CUfunction function)
{
    CUmodule module = NULL;
    const char *name = NULL;
    if (driver()->cuFuncGetModule(&module, function) || driver()->cuFuncGetName(&name, function))
        return NULL;
    const void *address = NULL;
    pthread_mutex_lock(&registry.lock);
    for (const Image *image = registry.images; image && !address; image = image->next)
        address = host_address_in(image, module, name);
    pthread_mutex_unlock(&registry.lock);
    return address;
}

/* With no device to hold a managed variable, host memory lets the program live to see its calls
 * fail. */
static void *stand_in_for_managed(void **slot, Status why)
{
    Symbol *symbol = NULL;
    pthread_mutex_lock(&registry.lock);
    if (!*slot && find_symbol((const void *)slot, &symbol) == cudaSuccess && symbol) {
        driver_say("the __managed__ variable %s is not on any device: %s", symbol->name,
                   cudaGetErrorString((cudaError_t)why));
        *slot = calloc(1, symbol->size);
    }
    pthread_mutex_unlock(&registry.lock);
    return *slot;
}

/* Host code calls this when it finds a managed variable's slot empty. */
EXPORT void *__heddle_managed_address(void **slot)
{
    Variable variable = {0};
    Status status = bind_context() ?: find_variable((const void *)slot, &variable);
    if (status != cudaSuccess)
        return stand_in_for_managed(slot, status);
    __atomic_store_n(slot, device_pointer(variable.address), __ATOMIC_RELEASE);
    return device_pointer(variable.address);
}

static void forget_module(Image *image, uint64_t context_id)
{
    Module **link = &image->modules;
    while (*link && (*link)->context_id != context_id)
        link = &(*link)->next;
    Module *module = *link;
    if (!module)
        return;
    *link = module->next;
    VEC_FOR_EACH (symbol, &image->symbols)
        if (symbol->kind == SYMBOL_MANAGED && module->holds_managed)
            *(void **)symbol->host_address = NULL;
    free(module);
}

void registry_forget_context(uint64_t context_id)
{
    forget_references_in(context_id);
    pthread_mutex_lock(&registry.lock);
    for (Image *image = registry.images; image; image = image->next)
        forget_module(image, context_id);
    atomic_fetch_add(&epoch, 1);
    pthread_mutex_unlock(&registry.lock);
}
