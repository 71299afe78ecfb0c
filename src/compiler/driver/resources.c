/* --resource-usage: the figures that PTX settles. Registers are allotted by the GPU's driver. */
#include "base/demangle.h"
#include "compiler/driver/stages.h"
#include "ptx/parser.h"

typedef struct {
    uint64_t shared, local;
} Usage;

static uint64_t add_variable(uint64_t total, const PtxVariable *variable)
{
    return align_up(total, max_u32(variable->alignment, 1)) + variable->size;
}

static void add_function(Usage *usage, Map *seen, const PtxSymbol *symbol);

static void add_operand(Usage *usage, Map *seen, const PtxOperand *operand)
{
    if (operand->kind == PTX_ADDRESS)
        operand = &operand->items[0];
    const PtxSymbol *symbol = operand->kind == PTX_SYMBOL ? operand->symbol : NULL;
    if (!symbol || map_get(seen, (const void *)&symbol, sizeof symbol))
        return;
    map_put(seen, (const void *)&symbol, sizeof symbol, usage);
    if (symbol->kind == PTX_FUNCTION && symbol->is_defined)
        add_function(usage, seen, symbol);
    else if (symbol->kind == PTX_VARIABLE && symbol->variable->space == PTX_SHARED)
        usage->shared = add_variable(usage->shared, symbol->variable);
    else if (symbol->kind == PTX_VARIABLE && symbol->variable->space == PTX_LOCAL)
        usage->local = add_variable(usage->local, symbol->variable);
}

static void add_function(Usage *usage, Map *seen, const PtxSymbol *symbol)
{
    for (const PtxInst *inst = symbol->function->first; inst; inst = inst->next) {
        for (unsigned i = 0; i < inst->opcode->role_count; i++)
            add_operand(usage, seen, &inst->operands[i]);
    }
}

static void report_kernel(Build *build, const PtxModule *module, const PtxSymbol *kernel)
{
    Usage usage = {0};
    Map seen = {.arena = build->arena};
    add_function(&usage, &seen, kernel);
    uint64_t parameters = 0;
    VEC_FOR_EACH (parameter, &kernel->function->params)
        parameters = add_variable(parameters, (*parameter)->variable);
    fprintf(stderr,
            "heddle info : Compiling entry function '%s' for 'compute_%u'\n"
            "heddle info : %s: %llu bytes stack frame, %llu bytes smem, %llu bytes of parameters\n",
            kernel->name, module->target_sm, demangle(build->arena, kernel->name),
            (unsigned long long)usage.local, (unsigned long long)usage.shared,
            (unsigned long long)parameters);
}

static bool report(Build *build, Step *step)
{
    const char *path = step->context;
    Text text;
    if (!build_read(build, path, &text))
        return false;
    const PtxModule *module = ptx_parse(build->arena, build->diag, path, text.bytes, text.length);
    if (!module)
        return false;
    uint64_t global = 0, constant = 0;
    VEC_FOR_EACH (symbol, &module->variables) {
        const PtxVariable *variable = (*symbol)->variable;
        global += variable->space == PTX_GLOBAL ? variable->size : 0;
        constant += variable->space == PTX_CONST ? variable->size : 0;
    }
    fprintf(
        stderr,
        "heddle info : %llu bytes gmem, %llu bytes cmem; a GPU's driver allots registers at load\n",
        (unsigned long long)global, (unsigned long long)constant);
    VEC_FOR_EACH (symbol, &module->functions) {
        if ((*symbol)->is_defined && (*symbol)->function->is_kernel)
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
