#include "assembler/codegen/descriptor.h"

#include <string.h>

#include "assembler/codegen/constant.h"

static Ref describe_regions(const Emitter *e, const VectKernel *kernel, const KernelCode *code)
{
    Constant table = constant_begin(e);
    for (uint32_t i = 0; i < kernel->vir->regions.count; i++) {
        const VirBlock *head = kernel->vir->regions.items[i];
        constant_point(&table, offsetof(CubinRegion, run), code->regions[i]);
        constant_add(&table, &(CubinRegion){.wait = head->wait, .site = head->wait_site},
                     sizeof(CubinRegion));
    }
    return constant_end(e, &table);
}

static uint32_t entry_region(const VirKernel *kernel)
{
    uint32_t number = 0;
    while (!kernel->regions.items[number]->is_entry)
        number++;
    return number;
}

static Ref describe_params(const Emitter *e, const IrFunc *fn)
{
    Constant table = constant_begin(e);
    VEC_FOR_EACH (param, &fn->params)
        constant_add(&table, &(CubinParam){param->offset, param->size}, sizeof(CubinParam));
    return constant_end(e, &table);
}

static Ref describe_shared_objects(const Emitter *e, const VectKernel *kernel)
{
    Constant table = constant_begin(e);
    VEC_FOR_EACH (object, &kernel->shared_objects) {
        constant_point(&table, offsetof(CubinObject, name), constant_string(e, object->name));
        constant_add(&table, object, sizeof *object);
    }
    return constant_end(e, &table);
}

static Ref describe_local_objects(const Emitter *e, const IrFunc *fn, uint32_t count)
{
    Constant table = constant_begin(e);
    for (uint32_t i = 0; i < count; i++) {
        const IrObject *local = &fn->locals.items[i];
        constant_point(&table, offsetof(CubinObject, name), constant_string(e, local->name));
        constant_add(&table, &(CubinObject){NULL, local->offset, local->size}, sizeof(CubinObject));
    }
    return constant_end(e, &table);
}

/* An extent that does not fit becomes one that no launch can have either. */
static void describe_cluster(const IrFunc *fn, CubinClusterRule *rule)
{
    uint32_t most = (uint32_t)low_bits(CUBIN_CLUSTER_EXTENT_BITS);
    rule->x = (uint16_t)min_u32(fn->required_cluster.x ?: fn->max_cluster_blocks, most);
    rule->y = (uint16_t)min_u32(fn->required_cluster.y, most);
    rule->z = (uint16_t)min_u32(fn->required_cluster.z, most);
    rule->needs_clusters = fn->needs_clusters;
}

static void describe_kernel(const Emitter *e, Constant *table, const VectKernel *kernel,
                            const KernelCode *code)
{
    const IrFunc *fn = kernel->fn;
    const VectKernel *independent = kernel->fallback ? kernel->fallback : kernel;
    constant_point(table, offsetof(CubinKernel, name), constant_string(e, fn->name));
    constant_point(table, offsetof(CubinKernel, run_blocks), code->run_blocks);
    constant_point(table, offsetof(CubinKernel, regions),
                   code->regions ? describe_regions(e, independent, code) : NULL);
    constant_point(table, offsetof(CubinKernel, params), describe_params(e, fn));
    constant_point(table, offsetof(CubinKernel, shared_objects),
                   describe_shared_objects(e, kernel));
    uint32_t local_count = e->options->hooks == CUBIN_HOOKS_CHECK ? fn->locals.count : 0;
    constant_point(table, offsetof(CubinKernel, local_objects),
                   describe_local_objects(e, fn, local_count));
    constant_point(table, offsetof(CubinKernel, terms),
                   constant_bytes(e, fn->terms.items, fn->terms.count * sizeof(CubinTerm)));
    constant_point(table, offsetof(CubinKernel, zero_bits),
                   kernel->zero_bits ? constant_bytes(e, kernel->zero_bits, fn->param_bytes)
                                     : NULL);
    bool has_loops = kernel->vir ? kernel->vir->has_loops : fn->loops.count || fn->is_irreducible;
    CubinKernel description;
    memset(&description, 0, sizeof description); /* padding too: cubins are reproducible */
    description.region_count = code->regions ? independent->vir->regions.count : 0;
    description.entry_region = code->regions ? entry_region(independent->vir) : 0;
    description.term_count = fn->terms.count;
    description.counter_bytes = fn->counter_bytes;
    description.param_count = fn->params.count;
    description.param_bytes = fn->param_bytes;
    description.shared_object_count = kernel->shared_objects.count;
    description.local_object_count = local_count;
    description.shared_bytes = kernel->shared_bytes;
    description.local_bytes = kernel->local_bytes;
    description.frame_bytes = kernel->vir ? kernel->vir->frame_bytes : 0;
    description.frame_bytes += kernel->geometry.lanes / WARP_SIZE * kernel->fallback_frame_bytes;
    description.group_size = kernel->geometry.lanes;
    description.coarsening = kernel->geometry.coarsening;
    description.max_threads = fn->max_threads;
    description.required_block = fn->required_block;
    describe_cluster(fn, &description.cluster);
    description.max_grid_x = kernel->geometry.max_grid_x;
    description.flags = (kernel->vir ? kernel->vir->traits : 0) |
                        (fn->uses_stack ? CUBIN_KERNEL_USES_STACK : 0) |
                        (fn->grid_counts_clusters ? CUBIN_KERNEL_COUNTS_CLUSTERS : 0) |
                        (kernel->polls ? CUBIN_KERNEL_POLLS : 0) |
                        (kernel->ignores_y ? CUBIN_KERNEL_IGNORES_Y : 0) |
                        (kernel->ignores_z ? CUBIN_KERNEL_IGNORES_Z : 0) |
                        (kernel->shares_columns ? CUBIN_KERNEL_SHARES_COLUMNS : 0) |
                        (has_loops ? 0 : CUBIN_KERNEL_STRAIGHT);
    description.site = fn->site;
    description.address = ir_function_address(fn->index);
    constant_add(table, &description, sizeof description);
}

/* The image with functions' addresses filled in; variables' are left to the driver. */
static Ref describe_image(const Emitter *e, const IrVariable *variable, CubinVariable *description,
                          Constant *relocations)
{
    description->image_size = variable->image_size;
    VEC_FOR_EACH (relocation, &variable->relocations)
        description->image_size =
            max_u64(description->image_size, relocation->offset + sizeof(uint64_t));
    char *image = ARENA_ARRAY(e->arena, char, description->image_size);
    if (variable->image_size)
        memcpy(image, variable->image, variable->image_size);
    VEC_FOR_EACH (relocation, &variable->relocations) {
        uint64_t word = 0;
        memcpy(&word, image + relocation->offset, sizeof word);
        word += relocation->is_function ? ir_function_address(relocation->target) : 0;
        memcpy(image + relocation->offset, &word, sizeof word);
        if (relocation->is_function)
            continue;
        constant_add(relocations, &(CubinRelocation){relocation->offset, relocation->target, 0},
                     sizeof(CubinRelocation));
        description->relocation_count++;
    }
    return constant_bytes(e, image, description->image_size);
}

static Ref describe_variables(const Emitter *e, const IrModule *module)
{
    Constant table = constant_begin(e);
    VEC_FOR_EACH (variable, &module->variables) {
        /* Shared variables keep their place in the list, so that the numbers are the IR's. */
        bool is_shared = variable->space == IR_SPACE_SHARED;
        CubinVariable description = {.size = is_shared ? 0 : variable->size,
                                     .alignment = max_u32(variable->alignment, 1)};
        description.flags = (variable->space == IR_SPACE_CONST ? CUBIN_VARIABLE_CONSTANT : 0) |
                            (variable->is_managed ? CUBIN_VARIABLE_MANAGED : 0);
        Constant relocations = constant_begin(e);
        constant_point(&table, offsetof(CubinVariable, name),
                       constant_string(e, is_shared ? "" : variable->name));
        constant_point(&table, offsetof(CubinVariable, image),
                       describe_image(e, variable, &description, &relocations));
        constant_point(&table, offsetof(CubinVariable, relocations), constant_end(e, &relocations));
        constant_add(&table, &description, sizeof description);
    }
    return constant_end(e, &table);
}

static Ref describe_files(const Emitter *e, const IrModule *module)
{
    Constant table = constant_begin(e);
    VEC_FOR_EACH (file, &module->files) {
        constant_point(&table, 0, constant_string(e, *file));
        constant_add(&table, &(uint64_t){0}, sizeof(uint64_t));
    }
    return constant_end(e, &table);
}

void emit_descriptor(const Emitter *e, const IrModule *module, VectKernel *const *kernels,
                     const KernelCode *code, uint32_t kernel_count)
{
    Constant table = constant_begin(e), root = constant_begin(e);
    uint32_t described = 0;
    for (uint32_t i = 0; i < kernel_count; i++) {
        if (kernels[i]->is_fallback)
            continue;
        KernelCode own = code[i];
        for (uint32_t j = 0; kernels[i]->fallback && j < kernel_count; j++)
            if (kernels[j] == kernels[i]->fallback)
                own.regions = code[j].regions;
        describe_kernel(e, &table, kernels[i], &own);
        described++;
    }
    constant_point(&root, offsetof(CubinModule, kernels), constant_end(e, &table));
    constant_point(&root, offsetof(CubinModule, variables), describe_variables(e, module));
    constant_point(&root, offsetof(CubinModule, sites),
                   constant_bytes(e, module->sites.items, module->sites.count * sizeof(CubinSite)));
    constant_point(&root, offsetof(CubinModule, files), describe_files(e, module));
    CubinModule description = {
        .version = CUBIN_VERSION,
        .cpu = e->options->cpu,
        .hooks = e->options->hooks,
        .target_sm = module->target_sm,
        .block = e->options->block,
        .kernel_count = described,
        .variable_count = module->variables.count,
        .site_count = module->sites.count,
        .file_count = module->files.count,
    };
    constant_add(&root, &description, sizeof description);
    Ref global = constant_end(e, &root);
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMSetValueName2(global, CUBIN_SYMBOL, strlen(CUBIN_SYMBOL));
}
