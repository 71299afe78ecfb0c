#include "driver/cpu/module/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/object.h"
#include "driver/cpu/core/settings.h"
#include "driver/cpu/module/jit_options.h"
#include "driver/cpu/module/variables.h"
#include "driver/cpu/sched/wait.h"
#include "driver/image.h"
#include "driver/report.h"
#include "driver/tool.h"
#include "format/cubin/cpu.h"

/* The kernels of longer PTX are assembled one by one, if they are launched. */
enum { LARGEST_PTX_ASSEMBLED_WHOLE = 16 << 10 };

enum { REQUESTS_FOR_DOUBLING = 2, MOST_DOUBLINGS = 6 };

static const CubinDim any_block = {0};

static void dispose(void *object)
{
    Module *module = object;
    variables_dispose(module);
    for (uint32_t i = 0; module->functions && i < module->cubin->kernel_count; i++)
        if (module->functions[i])
            handle_close(module->functions[i]);
    for (LoadedCubin *cubin = module->loaded, *next; cubin; cubin = next) {
        next = cubin->next;
        loader_close(cubin);
    }
    arena_free(&module->arena);
}

static HandleType module_type = {.size = sizeof(Module), .dispose = dispose};

CUresult module_check(const Module *module)
{
    CUresult status = device_ready();
    return status || handle_is(module, &module_type) ? status : CUDA_ERROR_INVALID_HANDLE;
}

static const CubinModule *keep(Module *module, LoadedCubin *cubin)
{
    lock_acquire(&module->lock);
    cubin->next = module->loaded;
    module->loaded = cubin;
    lock_release(&module->lock);
    return cubin->module;
}

static CUresult assemble(Module *module, Assembly assembly, const CubinModule **result,
                         char **complaint)
{
    if (!module->ptx.data)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    lock_acquire(&module->lock);
    if (!module->has_digest)
        module->ptx_digest = digest_of(module->ptx.data, module->ptx.size);
    module->has_digest = true;
    lock_release(&module->lock);
    assembly.ptx = &module->ptx;
    assembly.ptx_digest = module->ptx_digest;
    LoadedCubin *cubin;
    CUresult status = assembler_get(&assembly, &cubin, complaint);
    if (status == CUDA_SUCCESS)
        *result = keep(module, cubin);
    return status;
}

/* The module's own cubin for that shape and kernel (or NULL, for all) and the best CPU. */
static const CubinModule *load_embedded(Module *module, CubinDim block, const char *kernel)
{
    const FatbinImage *best = NULL;
    CubinCpu best_cpu = 0, cpu;
    for (const FatbinImage *image = module->cubins; image < module->cubins + module->cubin_count;
         image++) {
        if (memcmp(image->block, &block, sizeof block) == 0 &&
            (!*image->kernel || (kernel && strcmp(image->kernel, kernel) == 0)) &&
            cubin_cpu_parse(image->cpu, &cpu) && cubin_cpu_runs_here(cpu) && cpu > best_cpu) {
            best = image;
            best_cpu = cpu;
        }
    }
    LoadedCubin *cubin;
    if (!best || loader_open(best->data, best->size, NULL, &cubin) != CUDA_SUCCESS)
        return NULL;
    if (cubin->module->version == CUBIN_VERSION || module->takes_old_cubins)
        return keep(module, cubin);
    loader_close(cubin);
    return NULL;
}

static const CubinKernel *code_in(const CubinModule *cubin, size_t index, CubinDim block)
{
    if (!cubin || index >= cubin->kernel_count || memcmp(&cubin->block, &block, sizeof block) != 0)
        return NULL;
    const CubinKernel *kernel = &cubin->kernels[index];
    return kernel->run_blocks || kernel->regions ? kernel : NULL;
}

/* A program that has launched many small kernels will probably launch more, so ever larger batches
 * of them share one run of the assembler. The result is a power of two. */
static size_t next_batch_size(Module *module)
{
    if (module->ptx.size > (size_t)module->cubin->kernel_count * CUBIN_SMALL_KERNEL_PTX)
        return 1;
    lock_acquire(&module->lock);
    uint32_t doublings = module->generic_requests++ / REQUESTS_FOR_DOUBLING;
    lock_release(&module->lock);
    return (size_t)1 << min_u32(doublings, MOST_DOUBLINGS);
}

/* Generic code for the batch that a kernel is in; or NULL, and then it may do better alone. */
static const CubinModule *assemble_batch(Module *module, size_t index)
{
    size_t size = next_batch_size(module), first = index & -size, length = 0;
    char *names = NULL, *complaint = NULL;
    FILE *list = size > 1 ? open_memstream(&names, &length) : NULL;
    if (!list)
        return NULL;
    for (size_t i = first; i < min_u64(first + size, module->cubin->kernel_count); i++)
        fprintf(list, "%s%s", i == first ? "" : ",", module->cubin->kernels[i].name);
    const CubinModule *cubin = NULL;
    if (fclose(list) == 0)
        assemble(module, (Assembly){.kernel = names}, &cubin, &complaint);
    free(names);
    free(complaint);
    return cubin;
}

CUresult module_find_code(const Function *function, CubinDim block, CodeSource farthest,
                          const CubinKernel **code, char **complaint)
{
    Module *module = function->module;
    const char *name = function->kernel->name;
    size_t index = (size_t)(function->kernel - module->cubin->kernels);
    *code = NULL;
    *complaint = NULL;
    lock_acquire(&module->lock);
    for (const LoadedCubin *cubin = module->loaded; cubin && !*code; cubin = cubin->next)
        *code = code_in(cubin->module, index, block);
    lock_release(&module->lock);
    if (*code || (*code = code_in(load_embedded(module, block, name), index, block)))
        return CUDA_SUCCESS;
    if (!block.x && (*code = code_in(assemble_batch(module, index), index, block)))
        return CUDA_SUCCESS;
    const CubinModule *cubin;
    Assembly assembly = {.kernel = name, .block = block, .only_if_cached = farthest == CODE_CACHED};
    CUresult status = assemble(module, assembly, &cubin, complaint);
    return status || (*code = code_in(cubin, index, block)) ? status : CUDA_ERROR_INVALID_IMAGE;
}

/* The program may free its image as soon as the module is loaded. */
static FatbinImage copy_image(Arena *arena, FatbinImage image)
{
    image.data = arena_strndup(arena, image.data, image.size);
    image.cpu = arena_strdup(arena, image.cpu);
    image.kernel = arena_strdup(arena, image.kernel);
    image.name = arena_strdup(arena, image.name);
    image.id = "";
    return image;
}

FatbinKind module_ptx_variant(void)
{
    return cpu_tool.hooks >= CUBIN_HOOKS_PROFILE ? FATBIN_PTX : FATBIN_CPU_PTX;
}

static CUresult unpack_fatbin(Module *module, const void *data)
{
    Fatbin fatbin;
    FatbinImage ptx, any;
    FatbinStatus opened = fatbin_open_unsized(&fatbin, data);
    if (opened != FATBIN_OK) {
        driver_say("cannot load a fatbin: %s", fatbin_status_text(opened));
        return opened == FATBIN_FROM_NVCC ? CUDA_ERROR_NO_BINARY_FOR_GPU : CUDA_ERROR_INVALID_IMAGE;
    }
    bool is_debugged = cpu_tool.is_debugged &&
                       fatbin_best_image(&fatbin, FATBIN_PTX, card_code_arch(), &ptx) && ptx.debug;
    bool prefers_check_ptx = cpu_tool.hooks == CUBIN_HOOKS_CHECK && !is_debugged;
    bool has_ptx =
        prefers_check_ptx && fatbin_best_image(&fatbin, FATBIN_CHECK_PTX, card_code_arch(), &ptx);
    if (!has_ptx)
        has_ptx = fatbin_best_ptx(&fatbin, module_ptx_variant(), card_code_arch(), &ptx);
    if (has_ptx)
        module->ptx = copy_image(&module->arena, ptx);
    bool counts_registers = card_is_emulated() || cpu_tool.hooks == CUBIN_HOOKS_CHECK;
    if (counts_registers && fatbin_best_image(&fatbin, FATBIN_PTX, card_code_arch(), &ptx))
        module->gpu_ptx = copy_image(&module->arena, ptx);
    bool needs_other_code = module->ptx.data && (cpu_tool.hooks || settings.shuffle);
    if (needs_other_code || !fatbin_best_image(&fatbin, FATBIN_CPU_CUBIN, card_code_arch(), &any))
        return CUDA_SUCCESS;
    /* Only cubins that were made from one PTX text number their variables alike. */
    uint32_t arch = module->ptx.data ? module->ptx.arch : any.arch;
    module->cubins = ARENA_ARRAY(&module->arena, FatbinImage, fatbin.image_count);
    for (uint32_t i = 0; i < fatbin.image_count; i++) {
        FatbinImage image = fatbin_image(&fatbin, i);
        if (image.kind == FATBIN_CPU_CUBIN && image.arch == arch)
            module->cubins[module->cubin_count++] = copy_image(&module->arena, image);
    }
    return CUDA_SUCCESS;
}

static CUresult describe_from_elf(Module *module, const void *image)
{
    LoadedCubin *cubin;
    CUresult status = loader_open(image, object_size(image), NULL, &cubin);
    if (status == CUDA_SUCCESS)
        module->cubin = keep(module, cubin);
    else if (status == CUDA_ERROR_NO_BINARY_FOR_GPU)
        driver_say("this cubin is for a GPU, another CPU or another Heddle; load PTX or a fatbin");
    return status;
}

static CUresult describe(Module *module, const void *image, char **complaint)
{
    ImageKind kind = image_kind(image);
    if (kind == IMAGE_ELF)
        return describe_from_elf(module, image);
    CUresult status = kind == IMAGE_FATBIN ? unpack_fatbin(module, image) : CUDA_SUCCESS;
    if (kind == IMAGE_PTX) {
        if (!strstr(image, ".version"))
            return CUDA_ERROR_INVALID_IMAGE;
        module->ptx = (FatbinImage){
            .kind = FATBIN_PTX, .data = arena_strdup(&module->arena, image), .size = strlen(image)};
        module->gpu_ptx = module->ptx;
    }
    if (status || (module->cubin = load_embedded(module, any_block, NULL)))
        return status;
    static const CubinModule empty = {.version = CUBIN_VERSION};
    const char *text = module->ptx.data;
    if (kind == IMAGE_FATBIN && text && !strstr(text, ".entry") && !strstr(text, ".global") &&
        !strstr(text, ".const")) {
        module->cubin = &empty;
        return CUDA_SUCCESS;
    }
    bool is_long = module->ptx.size > LARGEST_PTX_ASSEMBLED_WHOLE;
    Assembly assembly = {.no_kernels = is_long && image_loading() != LOADING_EAGER};
    status = assemble(module, assembly, &module->cubin, complaint);
    if (status == CUDA_SUCCESS)
        return status;
    module->takes_old_cubins = true;
    module->cubin = load_embedded(module, any_block, NULL);
    if (!module->cubin)
        return status;
    free(*complaint);
    *complaint = NULL;
    return CUDA_SUCCESS;
}

static bool needs_wide_alignment(const CubinModule *cubin)
{
    for (uint32_t i = 0; i < cubin->variable_count; i++) {
        bool is_shared = !*cubin->variables[i].name;
        if (is_shared && cubin->variables[i].alignment > CUBIN_SHARED_ALIGNMENT)
            return true;
    }
    return false;
}

static CUresult fill_in(Module *module, const void *image, char **complaint)
{
    CUresult status = describe(module, image, complaint);
    if (status)
        return status;
    const CubinModule *cubin = module->cubin;
    card_suit(cubin->target_sm);
    module->aligns_shared = needs_wide_alignment(cubin);
    module->symbols = ARENA_ARRAY(&module->arena, uint64_t, cubin->variable_count);
    module->functions = ARENA_ARRAY(&module->arena, Function *, cubin->kernel_count);
    module->functions_by_name.arena = &module->arena;
    for (uint32_t i = 0; i < cubin->kernel_count; i++) {
        if (!(module->functions[i] = function_create(module, &cubin->kernels[i])))
            return CUDA_ERROR_OUT_OF_MEMORY;
        map_put_string(&module->functions_by_name, cubin->kernels[i].name, module->functions[i]);
    }
    return variables_place(module);
}

static CUresult fill_in_guarded(Module *module, const void *image, char **complaint)
{
    jmp_buf exhausted;
    module->arena.exhausted = &exhausted;
    return setjmp(exhausted) ? CUDA_ERROR_OUT_OF_MEMORY : fill_in(module, image, complaint);
}

CUresult module_load(Context *context, const void *image, Module **result, char **complaint)
{
    *complaint = NULL;
    Module *module = handle_new(&module_type, context);
    if (!module)
        return CUDA_ERROR_OUT_OF_MEMORY;
    assembler_locate();
    CUresult status = fill_in_guarded(module, image, complaint);
    module->arena.exhausted = NULL;
    if (status) {
        handle_close(module);
        return status;
    }
    ToolModule description = module_describe(module);
    if (cpu_tool.module_loaded)
        cpu_tool.module_loaded(&description);
    *result = module;
    return CUDA_SUCCESS;
}

void module_unload(Module *module)
{
    context_wait_to_free(module->handle.context);
    variables_free(module);
    handle_close(module);
}

CUresult cpu_cuModuleLoadDataEx(CUmodule *result, const void *image, unsigned count,
                                CUjit_option *names, void **values)
{
    Context *context;
    JitOptions options;
    CUresult status = context_query(image ? result : NULL, &context);
    if (status || (status = jit_options_read(&options, count, names, values)))
        return status;
    char *complaint;
    status = module_load(context, image, result, &complaint);
    jit_options_report(&options, complaint);
    free(complaint);
    return status;
}

CUresult cpu_cuModuleLoadData(CUmodule *result, const void *image)
{
    return cpu_cuModuleLoadDataEx(result, image, 0, NULL, NULL);
}

CUresult cpu_cuModuleLoadFatBinary(CUmodule *result, const void *image)
{
    return cpu_cuModuleLoadData(result, image);
}

CUresult cpu_cuModuleLoad(CUmodule *result, const char *path)
{
    ImageFile file;
    CUresult status = context_query(result, &(Context *){NULL});
    if (status || (status = image_read_file(path, &file)))
        return status;
    status = cpu_cuModuleLoadData(result, file.data);
    free(file.data);
    return status;
}

CUresult cpu_cuModuleUnload(CUmodule module)
{
    CUresult status = module_check(module);
    if (status == CUDA_SUCCESS)
        module_unload(module);
    return status;
}

CUresult cpu_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    if (!mode)
        return CUDA_ERROR_INVALID_VALUE;
    *mode = image_loading() == LOADING_EAGER ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
    return CUDA_SUCCESS;
}

static CUresult module_query(const void *result, const Module *module)
{
    CUresult status = module_check(module);
    return status || result ? status : CUDA_ERROR_INVALID_VALUE;
}

CUresult cpu_cuModuleGetFunction(CUfunction *result, CUmodule module, const char *name)
{
    CUresult status = module_query(name ? result : NULL, module);
    if (status)
        return status;
    *result = map_get_string(&module->functions_by_name, name);
    return *result ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cpu_cuModuleGetFunctionCount(unsigned *count, CUmodule module)
{
    CUresult status = module_query(count, module);
    if (status == CUDA_SUCCESS)
        *count = module->cubin->kernel_count;
    return status;
}

CUresult cpu_cuModuleEnumerateFunctions(CUfunction *functions, unsigned capacity, CUmodule module)
{
    CUresult status = module_query((const void *)functions, module);
    for (uint32_t i = 0; !status && i < min_u32(capacity, module->cubin->kernel_count); i++)
        functions[i] = module->functions[i];
    return status;
}

CUresult cpu_cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module,
                               const char *name)
{
    CUresult status = module_query(address || size ? name : NULL, module);
    if (status)
        return status;
    for (uint32_t i = 0; i < module->cubin->variable_count; i++) {
        const CubinVariable *variable = &module->cubin->variables[i];
        if (!module->symbols[i] || strcmp(variable->name, name) != 0)
            continue;
        if (address)
            *address = module->symbols[i];
        if (size)
            *size = variable->size;
        return CUDA_SUCCESS;
    }
    return CUDA_ERROR_NOT_FOUND;
}
