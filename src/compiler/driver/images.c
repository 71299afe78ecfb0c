/* From PTX and cubins to a fatbin, and into the host's object. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/os/object.h"
#include "compiler/driver/stages.h"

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
