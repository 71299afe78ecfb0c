/* From PTX to cubins, to a fatbin, and into the host's object. */
#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "base/file.h"
#include "base/os/object.h"
#include "compiler/driver/stages.h"
#include "format/cubin/cpu.h"

/* Libraries of templates instantiate far more kernels than a run launches. Past this much PTX the
 * driver assembles just those that are launched, and caches them, unless --cpu asks for all now. */
enum { LARGEST_PTX_ASSEMBLED_AHEAD = 512 << 10 };

typedef struct {
    const char *ptx;
    const BlockShape *block;
    Module *module;
    uint32_t image;
} Assembly;

void images_add(Build *build, Module *module, FatbinKind kind, unsigned arch, Product product)
{
    FatbinImage image = {
        .kind = kind,
        .arch = arch,
        .relocatable = module->relocatable,
        .debug = module->debug,
        .name = module->name,
        .id = module->id,
    };
    VEC_PUSH(build->arena, &module->images, (PlannedImage){image, product});
}

/* The entry that `name` spells: mangled, or as written, with or without template arguments. */
static const char *find_kernel(Arena *arena, const char *ptx, const char *name)
{
    for (const char *at = ptx; (at = strstr(at, ".entry "));) {
        at += strlen(".entry ");
        const char *symbol = arena_strndup(arena, at, strcspn(at, "( \n"));
        const char *plain = demangle(arena, symbol);
        plain += starts_with(plain, "void ") ? strlen("void ") : 0;
        if (strcmp(symbol, name) == 0 ||
            (starts_with(plain, name) && strchr("(<", plain[strlen(name)])))
            return symbol;
    }
    return NULL;
}

static bool prepare_assembly(Build *build, Step *step)
{
    const Assembly *assembly = step->context;
    const Options *options = build->options;
    PlannedImage *planned = &assembly->module->images.items[assembly->image];
    Text ptx;
    if (!build_read(build, assembly->ptx, &ptx))
        return false;
    if (options->phase == PHASE_CUBIN && !resources_check(build, assembly->module->name, &ptx))
        return false;
    bool asked =
        options->cpus.count || options->explain || options->phase == PHASE_CUBIN || assembly->block;
    bool wanted = asked || (ptx.length <= LARGEST_PTX_ASSEMBLED_AHEAD &&
                            (strstr(ptx.bytes, ".entry") || strstr(ptx.bytes, ".global") ||
                             strstr(ptx.bytes, ".const")));
    if (assembly->block && assembly->block->kernel) {
        planned->image.kernel = find_kernel(build->arena, ptx.bytes, assembly->block->kernel);
        wanted = planned->image.kernel != NULL;
        if (wanted)
            COMMAND_ADD(build, step, "--kernel", planned->image.kernel);
        else
            diag_warning(build->diag, NOWHERE, "--cpu-block: %s has no kernel named '%s'",
                         assembly->module->name, assembly->block->kernel);
    }
    if (!wanted) {
        step->command.count = 0;
        planned->product.path = NULL;
    }
    return true;
}

static void review_assembly(Build *build, Step *step)
{
    const Assembly *assembly = step->context;
    Text ptx;
    if (step->state != STEP_FAILED || !build_read(build, assembly->ptx, &ptx))
        return;
    if (!resources_check(build, assembly->module->name, &ptx)) {
        step->messages.count = 0;
        return;
    }
    ptx_origin_note(build, &step->messages, ptx.bytes);
    diag_help(build->diag, NOWHERE, "if this PTX is right, '--cpu none' builds it for GPUs alone");
}

static Step *add_cpu_cubin(Build *build, Module *module, Product ptx, unsigned arch,
                           const char *cpu, const BlockShape *block)
{
    Step *step = plan_add(build, ptx.step);
    Product cubin = {
        build_intermediate(build, module->name, arena_printf(build->arena, ".%s.cubin", cpu)),
        step};
    COMMAND_ADD(build, step, build->tools.assembler, ptx.path, "-o", cubin.path, "--cpu", cpu);
    /* A temporary folder's name would make each build differ. */
    if (ptx.path != module->name)
        COMMAND_ADD(build, step, "--name", path_name(ptx.path));
    if (module->debug)
        COMMAND_ADD(build, step, "-g");
    Assembly assembly = {ptx.path, block, module, module->images.count};
    step->context = arena_copy(build->arena, &assembly, sizeof assembly);
    step->prepare = prepare_assembly;
    step->review = review_assembly;

    images_add(build, module, FATBIN_CPU_CUBIN, arch, cubin);
    FatbinImage *image = &VEC_LAST(&module->images).image;
    image->cpu = cpu;
    if (block) {
        memcpy(image->block, block->shape, sizeof image->block);
        COMMAND_ADD(build, step, "--block",
                    arena_printf(build->arena, "%u,%u,%u", block->shape[0], block->shape[1],
                                 block->shape[2]));
    }
    return step;
}

void images_add_cpu_cubins(Build *build, Module *module, Product ptx, unsigned arch)
{
    const Options *options = build->options;
    Words cpus = options->cpus;
    if (!cpus.count)
        WORDS_ADD(build->arena, &cpus, "native");
    VEC_FOR_EACH (name, &cpus) {
        CubinCpu cpu;
        if (!cubin_cpu_parse(*name, &cpu))
            continue;
        bool explains = options->explain && name == cpus.items;
        Step *generic = add_cpu_cubin(build, module, ptx, arch, cubin_cpu_name(cpu), NULL);
        if (explains && !options->blocks.count)
            COMMAND_ADD(build, generic, "--explain");
        VEC_FOR_EACH (block, &options->blocks) {
            Step *step = add_cpu_cubin(build, module, ptx, arch, cubin_cpu_name(cpu), block);
            if (explains)
                COMMAND_ADD(build, step, "--explain");
        }
    }
}

void images_add_nvidia_cubins(Build *build, Module *module, Product ptx, const Target *target)
{
    const Options *options = build->options;
    for (uint32_t i = 0; options->ptxas && i < target->real.count; i++) {
        Arch real = target->real.items[i];
        const char *name = arena_printf(build->arena, "sm_%u%s", real.number, real.suffix);
        Step *step = plan_add(build, ptx.step);
        Product cubin = {
            build_intermediate(build, module->name, arena_printf(build->arena, ".%s.cubin", name)),
            step};
        COMMAND_ADD(build, step, options->ptxas, "-arch", name, "-m64", ptx.path, "-o", cubin.path);
        words_append(build->arena, &step->command, &options->ptxas_options);
        images_add(build, module, FATBIN_NVIDIA_CUBIN, real.number, cubin);
    }
}

typedef struct {
    const Module *module;
    const char *path;
} Packing;

/* The limits apply once code is linked, and NVRTC leaves mere PTX for the driver to judge. */
static bool has_limits(const Options *options, const FatbinImage *image)
{
    bool is_only_ptx =
        options->is_for_nvrtc && !(options->arch && options->targets.items[0].real.count);
    return image->kind == FATBIN_PTX && !image->relocatable && !is_only_ptx;
}

static bool repeats_earlier_ptx(const FatbinImage *images, uint32_t count, const Text *contents)
{
    for (const FatbinImage *image = images; image < images + count; image++) {
        if (image->kind == FATBIN_PTX && image->size == contents->length &&
            memcmp(image->data, contents->bytes, image->size) == 0)
            return true;
    }
    return false;
}

static bool pack(Build *build, Step *step)
{
    const Packing *packing = step->context;
    VEC(FatbinImage) images = {0};
    VEC_FOR_EACH (planned, &packing->module->images) {
        Text contents;
        if (!planned->product.path)
            continue;
        if (!build_read(build, planned->product.path, &contents))
            return false;
        if (has_limits(build->options, &planned->image) &&
            !resources_check(build, packing->module->name, &contents))
            return false;
        if (planned->image.kind == FATBIN_CPU_PTX &&
            repeats_earlier_ptx(images.items, images.count, &contents))
            continue;
        VEC_PUSH(build->arena, &images, planned->image);
        VEC_LAST(&images).data = contents.bytes;
        VEC_LAST(&images).size = contents.length;
    }
    size_t size;
    void *bytes = fatbin_pack(images.items, images.count, &size);
    bool written = bytes ? build_write(build, packing->path, bytes, size)
                         : diag_error(build->diag, NOWHERE, "out of memory for the fatbin");
    free(bytes);
    return written;
}

Product images_pack(Build *build, const Module *module)
{
    Packing packing = {module, build_intermediate(build, module->name, ".fatbin")};
    Step *step = plan_add(build, NULL);
    step->summary = arena_printf(build->arena, "pack %s", packing.path);
    step->prepare = pack;
    step->context = arena_copy(build->arena, &packing, sizeof packing);
    VEC_FOR_EACH (planned, &module->images)
        plan_need(build, step, planned->product.step);
    return (Product){packing.path, step};
}

typedef struct {
    const char *object, *fatbin, *section;
} Embedding;

/* The section has no relocations and one symbol, at its start, so it can simply be moved. */
static bool embed(Build *build, Step *step)
{
    const Embedding *embedding = step->context;
    Text object, fatbin;
    if (!build_read(build, embedding->object, &object) ||
        !build_read(build, embedding->fatbin, &fatbin))
        return false;
    if (!object_is_whole(object.bytes, object.length))
        return diag_error(build->diag, NOWHERE,
                          "the host options made something other than a 64-bit ELF object");
    object_replace_section(&object, embedding->section, &fatbin, FATBIN_ALIGNMENT);
    return build_write(build, embedding->object, object.bytes, object.length);
}

Product images_embed(Build *build, Product object, Product fatbin, bool relocatable)
{
    Embedding embedding = {object.path, fatbin.path,
                           relocatable ? FATBIN_RELOCATABLE_SECTION : FATBIN_SECTION};
    Step *step = plan_add(build, object.step);
    plan_need(build, step, fatbin.step);
    step->summary = arena_printf(build->arena, "embed %s in %s", fatbin.path, object.path);
    step->prepare = embed;
    step->context = arena_copy(build->arena, &embedding, sizeof embedding);
    return (Product){object.path, step};
}
