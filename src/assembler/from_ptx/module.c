/* A module's variables, functions and line table. */
#include "assembler/from_ptx/cluster.h"
#include "assembler/from_ptx/translate.h"
#include "assembler/from_ptx/translator.h"

uint32_t site_at(Translator *t, uint32_t line, uint32_t column)
{
    VEC_PUSH(t->arena, &t->module->sites, (CubinSite){0, line, column, 0});
    return t->module->sites.count - 1;
}

/* A .loc in a file that is never declared gets no site, so the PTX's own line stands in. */
static void translate_sources(Translator *t)
{
    Map files = {.arena = t->arena};
    VEC_FOR_EACH (file, &t->ptx->files) {
        map_put(&files, &file->number, sizeof file->number,
                arena_copy(t->arena, &t->module->files.count, sizeof(uint32_t)));
        VEC_PUSH(t->arena, &t->module->files, file->path);
    }
    t->source_sites = ARENA_ARRAY(t->arena, uint32_t, t->ptx->sources.count + 1);
    for (uint32_t i = 0; i < t->ptx->sources.count; i++) {
        const PtxSource *source = &t->ptx->sources.items[i];
        const uint32_t *file = map_get(&files, &source->file, sizeof source->file);
        if (!file)
            continue;
        t->source_sites[i + 1] = t->module->sites.count;
        VEC_PUSH(
            t->arena, &t->module->sites,
            (CubinSite){*file, source->line, source->column, t->source_sites[source->inlined_at]});
    }
}

static void translate_relocation(Translator *t, const PtxSymbol *owner, IrVariable *variable,
                                 const PtxRelocation *relocation)
{
    const PtxSymbol *target = relocation->target;
    bool is_function = target->kind == PTX_FUNCTION;
    if (!ptx_is_resolved(target)) {
        t->failed = true;
        diag_error(t->diag, owner->at, "'%s' holds the address of '%s', which is not defined",
                   owner->name, target->name);
    }
    if (is_function && target->function->alias_of)
        target = target->function->alias_of;
    VEC_PUSH(t->arena, &variable->relocations,
             (IrRelocation){relocation->offset, target->index, is_function});
}

static void translate_variable(Translator *t, const PtxSymbol *symbol)
{
    const PtxVariable *from = symbol->variable;
    IrVariable variable = {
        .name = symbol->name,
        .space = space_of(from->space),
        .size = symbol->is_defined ? from->size : 0,
        .alignment = from->alignment,
        .is_dynamic = from->space == PTX_SHARED && !symbol->is_defined,
        .is_managed = from->is_managed,
        .image = (const uint8_t *)from->image.bytes,
        .image_size = from->image.length,
    };
    VEC_FOR_EACH (relocation, &from->relocations)
        translate_relocation(t, symbol, &variable, relocation);
    VEC_PUSH(t->arena, &t->module->variables, variable);
}

static void declare_function(Translator *t, const PtxSymbol *symbol)
{
    const PtxFunction *from = symbol->function;
    IrFunc *fn = ir_new_func(t->module, symbol->name, from->is_kernel && symbol->is_defined);
    uint32_t source = from->first ? t->source_sites[from->first->source] : 0;
    fn->site = source ? source : site_at(t, symbol->at.line, symbol->at.column);
    if (!from->is_kernel) {
        fn->arg_words = count_words(&from->params);
        fn->result_words = count_words(&from->results);
    }
    uint64_t threads = 1;
    for (int i = 0; i < 3; i++)
        threads = min_u64(threads * from->max_threads[i], UINT32_MAX);
    fn->max_threads = (uint32_t)threads;
    fn->required_block =
        (CubinDim){from->required_threads[0], from->required_threads[1], from->required_threads[2]};
    fn->required_cluster =
        (CubinDim){from->required_cluster[0], from->required_cluster[1], from->required_cluster[2]};
    fn->needs_clusters = from->needs_clusters;
    fn->max_cluster_blocks = from->max_cluster_blocks;
    fn->grid_counts_clusters = from->grid_counts_clusters;
}

/* Takes the sites that translating it would. */
static void pass_over_function(Translator *t, const PtxFunction *function)
{
    for (const PtxInst *inst = function->first; inst; inst = inst->next) {
        if (!t->source_sites[inst->source])
            site_at(t, inst->line, inst->column);
    }
}

IrModule *translate_module(Arena *arena, Diag *diag, const PtxModule *ptx, IrOptions options)
{
    Translator t = {.arena = arena, .diag = diag, .ptx = ptx, .hooks = options.hooks};
    t.defers_copies = options.unordered && !options.hooks;
    t.ranks_addresses = stores_mapped_addresses(arena, ptx);
    t.module = ir_new_module(arena, ptx->name);
    t.module->target_sm = ptx->target_sm;
    t.module->options = options;
    translate_sources(&t);
    VEC_FOR_EACH (symbol, &ptx->variables)
        translate_variable(&t, *symbol);
    VEC_FOR_EACH (symbol, &ptx->functions)
        declare_function(&t, *symbol);
    for (uint32_t i = 0; i < ptx->functions.count && !t.failed; i++) {
        const PtxSymbol *symbol = ptx->functions.items[i];
        if (symbol->function->is_left_out)
            pass_over_function(&t, symbol->function);
        else if (ptx_is_resolved(symbol) && !symbol->function->alias_of)
            translate_function(&t, symbol);
    }
    return t.failed ? NULL : t.module;
}
