#include "tools/prof/layer/probes.h"

#include "base/digest.h"
#include "base/map.h"
#include "driver/report.h"
#include "format/cubin/place.h"
#include "ptx/parser.h"
#include "tools/prof/layer/counters.h"
#include "tools/prof/layer/forecast.h"
#include "tools/prof/layer/recorder.h"

/* It lasts as long as the process, since a launch may be timed after its module has gone. */
typedef struct ModuleCode {
    const PtxModule *ptx;
    PtxBlocks blocks;
    Map kernels; /* by name */
} ModuleCode;

static Lock lock;
static Arena arena;
static Map by_handle = {.arena = &arena}, by_text = {.arena = &arena};

/* A handle may be used again. */
void probes_note_module(const ToolModule *module)
{
    lock_acquire(&lock);
    map_put(&by_handle, (const void *)&module->handle, sizeof(CUmodule), NULL);
    lock_release(&lock);
}

static ModuleCode *parse(const ToolModule *module)
{
    Digest digest = digest_of(module->ptx, module->ptx_size);
    ModuleCode *code = map_get(&by_text, &digest, sizeof digest);
    if (code)
        return code;
    code = ARENA_NEW(&arena, ModuleCode);
    code->kernels.arena = &arena;
    code->ptx = ptx_parse(&arena, &(Diag){.text.arena = &arena}, "",
                          arena_strndup(&arena, module->ptx, module->ptx_size), module->ptx_size);
    if (code->ptx)
        code->blocks = ptx_number_blocks(&arena, code->ptx);
    map_put(&by_text, &digest, sizeof digest, code);
    return code;
}

/* The cubin's sites begin with the PTX's .loc directives, in their order. */
static void find_lines(KernelCode *code, const CubinModule *cubin)
{
    CodeLine latest = {0};
    for (uint32_t i = 0; i < code->listing->ops.count; i++) {
        SourcePlace place = cubin_place(cubin, code->listing->ops.items[i].inst->source);
        if (place.line)
            latest = (CodeLine){recorder_name(place.file), place.line};
        code->lines[i] = latest;
    }
}

static const KernelCode *find_code(const ToolModule *module, const char *name)
{
    ModuleCode *whole = map_get(&by_handle, (const void *)&module->handle, sizeof(CUmodule));
    if (!whole)
        map_put(&by_handle, (const void *)&module->handle, sizeof(CUmodule), whole = parse(module));
    KernelCode *code = map_get_string(&whole->kernels, name);
    const GpuListing *listing =
        code || !whole->ptx ? NULL : gpu_list_kernel(&arena, whole->ptx, &whole->blocks, name);
    if (listing) {
        map_put_string(&whole->kernels, name, code = kernel_code_new(listing, forecast_card()));
        find_lines(code, module->cubin);
    }
    return code;
}

Observation *probes_begin(const CUDA_KERNEL_NODE_PARAMS *params)
{
    ToolModule module;
    const CubinKernel *kernel = tool_find_kernel(params, &module);
    if (!kernel || module.cubin->hooks != CUBIN_HOOKS_PREDICT || !module.ptx) {
        static atomic_flag said = ATOMIC_FLAG_INIT;
        if (!atomic_flag_test_and_set(&said))
            driver_say("a kernel has no PTX, so it is given the time of an empty one");
        return NULL;
    }
    lock_acquire(&lock);
    const KernelCode *code = find_code(&module, kernel->name);
    lock_release(&lock);
    LaunchShape shape = {(uint64_t)params->gridDimX * params->gridDimY * params->gridDimZ,
                         params->blockDimX * params->blockDimY * params->blockDimZ,
                         kernel->shared_bytes + params->sharedMemBytes};
    return code ? observation_begin(code, shape) : NULL;
}

static void visit(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    (void)values;
    if (mask)
        observer_visit(counters_observer(context), context->warp, (CubinProbeSite){.imm = imm});
}

static GpuSpace generic_space(const CubinContext *context, uint64_t address)
{
    if (!tool_range_has(tool_space.scratch, address))
        return GPU_GLOBAL;
    uint64_t offset = address + context->launch->bias - (uintptr_t)context->shared;
    return offset < cubin_shared_stride(tool_block(context)->kernel, context->launch) ? GPU_SHARED
                                                                                      : GPU_LOCAL;
}

static void access_memory(CubinContext *context, uint32_t mask, uint64_t imm, CubinLanes *values)
{
    if (mask)
        observer_access(counters_observer(context), context->warp, (CubinProbeSite){.imm = imm},
                        mask, values[0], generic_space(context, values[0][trailing_zeros(mask)]));
}

void probes_install(CubinService *services[CUBIN_SERVICE_COUNT])
{
    services[CUBIN_SERVICE_PROBE_VISIT] = visit;
    services[CUBIN_SERVICE_PROBE_ACCESS] = access_memory;
}

void probes_begin_block(CubinContext *context)
{
    CubinDim at = context->block_index, grid = context->launch->grid;
    Observer *observer = counters_observer(context);
    if (observer)
        observer_begin_block(observer, at.x + grid.x * (at.y + (uint64_t)grid.y * at.z));
}

void probes_end_block(CubinContext *context)
{
    Observer *observer = counters_observer(context);
    if (observer)
        observer_end_block(observer);
}
