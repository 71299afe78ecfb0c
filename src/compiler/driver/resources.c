/* The memory that PTX settles: the limits that NVIDIA's assembler sets on it, and --resource-usage.
 * Registers are allotted by the GPU's driver. */
#include "base/demangle.h"
#include "compiler/driver/stages.h"
#include "ptx/bounds.h"
#include "ptx/parser.h"

enum { KIB = 1024, MOST_SHARED = 48 * KIB };

typedef struct {
    uint64_t shared, local, parameters;
} Usage;

static uint64_t add_variable(uint64_t total, const PtxVariable *variable)
{
    return align_up(total, max_u32(variable->alignment, 1)) + variable->size;
}

static bool lies_in(PtxSpan inner, PtxSpan outer)
{
    return inner.begin >= outer.begin && inner.begin < outer.end;
}

static uint32_t first_mention_from(const PtxModule *module, PtxSpan span)
{
    uint32_t low = 0, high = module->mentions.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (module->mentions.items[middle].span.begin < span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds a symbol and all that it names to `reached`. Names are found in the text, as the
 * instructions of a later architecture are not parsed. */
static void reach(const PtxModule *module, const PtxSymbol *symbol, Map *reached)
{
    if (!symbol || map_get(reached, (const void *)&symbol, sizeof symbol))
        return;
    map_put(reached, (const void *)&symbol, sizeof symbol, reached);
    if (symbol->kind != PTX_FUNCTION || !symbol->is_defined)
        return;
    for (uint32_t i = first_mention_from(module, symbol->rest);
         i < module->mentions.count && lies_in(module->mentions.items[i].span, symbol->rest); i++)
        reach(module, module->mentions.items[i].symbol, reached);
    VEC_FOR_EACH (variable, &module->variables) {
        if ((*variable)->depth && lies_in((*variable)->rest, symbol->rest))
            reach(module, *variable, reached);
    }
}

static Usage usage_of(Arena *arena, const PtxModule *module, const PtxSymbol *kernel)
{
    Usage usage = {0};
    Map reached = {.arena = arena};
    reach(module, kernel, &reached);
    VEC_FOR_EACH (symbol, &module->variables) {
        if ((*symbol)->variable->space == PTX_SHARED &&
            map_get(&reached, (const void *)symbol, sizeof *symbol))
            usage.shared = add_variable(usage.shared, (*symbol)->variable);
    }
    VEC_FOR_EACH (symbol, &module->functions) {
        if (!(*symbol)->is_defined || !map_get(&reached, (const void *)symbol, sizeof *symbol))
            continue;
        VEC_FOR_EACH (slot, &(*symbol)->function->frame) {
            if ((*slot)->variable->space == PTX_LOCAL)
                usage.local = add_variable(usage.local, (*slot)->variable);
        }
    }
    VEC_FOR_EACH (parameter, &kernel->function->params)
        usage.parameters = add_variable(usage.parameters, (*parameter)->variable);
    return usage;
}

static uint64_t bytes_in_space(const PtxModule *module, PtxWord space)
{
    uint64_t total = 0;
    VEC_FOR_EACH (symbol, &module->variables)
        total += (*symbol)->variable->space == space ? (*symbol)->variable->size : 0;
    return total;
}

static bool is_defined_kernel(const PtxSymbol *symbol)
{
    return symbol->is_defined && symbol->function->is_kernel;
}

/* Code for exactly one architecture, such as sm_90a, may declare all that its GPU has. */
static uint64_t most_shared(const PtxModule *module)
{
    if (module->target_suffix != 'a')
        return MOST_SHARED;
    return module->target_sm >= 120 ? 99 * KIB : PTX_MAX_SHARED_BYTES;
}

static bool refuse(Diag *diag, const char *subject, const char *kind, uint64_t used, uint64_t most,
                   const char *help)
{
    diag_error(diag, NOWHERE, "%s uses too much %s (%llu bytes, and the most is %llu)", subject,
               kind, (unsigned long long)used, (unsigned long long)most);
    diag_help(diag, NOWHERE, "%s", help);
    return false;
}

static bool check_kernel(Build *build, const PtxModule *module, const PtxSymbol *kernel)
{
    Usage usage = usage_of(build->arena, module, kernel);
    if (usage.shared <= most_shared(module) && usage.parameters <= PTX_MAX_PARAM_BYTES)
        return true;
    const char *subject = arena_printf(build->arena, "%s: kernel '%s'", module->name,
                                       demangle(build->arena, kernel->name));
    if (usage.parameters > PTX_MAX_PARAM_BYTES)
        return refuse(build->diag, subject, "parameter space", usage.parameters,
                      PTX_MAX_PARAM_BYTES, "copy the data to device memory, and pass a pointer");
    return refuse(
        build->diag, subject, "shared data", usage.shared, most_shared(module),
        "for more, declare it 'extern __shared__', give its size in the launch, and raise "
        "cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute");
}

bool resources_check(Build *build, const char *name, const Text *ptx)
{
    /* PTX that does not parse is for an assembler to refuse. */
    Diag unreported = {.text.arena = build->arena};
    const PtxModule *module =
        ptx_parse_for_linking(build->arena, &unreported, name, ptx->bytes, ptx->length);
    if (!module)
        return true;
    uint64_t constant = bytes_in_space(module, PTX_CONST);
    bool fits = constant <= PTX_MAX_CONST_BYTES ||
                refuse(build->diag, name, "global constant data", constant, PTX_MAX_CONST_BYTES,
                       "declare the large tables __device__ instead of __constant__");
    VEC_FOR_EACH (symbol, &module->functions) {
        if (is_defined_kernel(*symbol))
            fits &= check_kernel(build, module, *symbol);
    }
    return fits;
}

static void report_kernel(Build *build, const PtxModule *module, const PtxSymbol *kernel)
{
    Usage usage = usage_of(build->arena, module, kernel);
    fprintf(stderr,
            "heddle info : Compiling entry function '%s' for 'compute_%u'\n"
            "heddle info : %s: %llu bytes stack frame, %llu bytes smem, %llu bytes of parameters\n",
            kernel->name, module->target_sm, demangle(build->arena, kernel->name),
            (unsigned long long)usage.local, (unsigned long long)usage.shared,
            (unsigned long long)usage.parameters);
}

static bool report(Build *build, Step *step)
{
    const char *path = step->context;
    Text text;
    if (!build_read(build, path, &text))
        return false;
    const PtxModule *module =
        ptx_parse_for_linking(build->arena, build->diag, path, text.bytes, text.length);
    if (!module)
        return false;
    fprintf(
        stderr,
        "heddle info : %llu bytes gmem, %llu bytes cmem; a GPU's driver allots registers at load\n",
        (unsigned long long)bytes_in_space(module, PTX_GLOBAL),
        (unsigned long long)bytes_in_space(module, PTX_CONST));
    VEC_FOR_EACH (symbol, &module->functions) {
        if (is_defined_kernel(*symbol))
            report_kernel(build, module, *symbol);
    }
    return true;
}

void resources_plan(Build *build, Product ptx)
{
    Step *step = plan_add(build, ptx.step);
    step->summary = "report resource usage";
    step->prepare = report;
    step->context = (void *)ptx.path;
}
