/* Separate compilation. Each relocatable object calls a hook named after it. The device link joins
 * their PTX into one fatbin, and makes an object that registers it and defines every hook. */
#include <string.h>

#include "base/file.h"
#include "compiler/driver/stages.h"
#include "ptx/link.h"

typedef struct {
    Fatbin fatbin;
    FatbinImage first;
    bool is_member; /* of an archive */
    bool is_lazy;   /* a member that the host's code has no use for */
} Part;

typedef struct {
    Build *build;
    VEC(Part) parts;
    Map linked; /* the ids that have a hook, here or in an earlier -dlink's object */
} Link;

static void note_linked(Link *link, const char *ids)
{
    Words words = {0};
    words_split(link->build->arena, &words, ids, false);
    VEC_FOR_EACH (id, &words)
        map_put_string(&link->linked, *id, link);
}

static bool find_parts(Link *link, const char *path)
{
    Text contents;
    if (!build_read(link->build, path, &contents))
        return false;
    FatbinScan scan = {contents.bytes, contents.length};
    for (Fatbin fatbin; fatbin_scan(&scan, &fatbin);) {
        if (!fatbin.image_count)
            continue;
        Part part = {fatbin, fatbin_image(&fatbin, 0), starts_with(contents.bytes, "!<arch>\n"),
                     false};
        if (part.first.relocatable)
            VEC_PUSH(link->build->arena, &link->parts, part);
        else
            note_linked(link, part.first.id);
    }
    return true;
}

static void drop_linked_parts(Link *link)
{
    uint32_t kept = 0;
    VEC_FOR_EACH (part, &link->parts) {
        if (map_get_string(&link->linked, part->first.id))
            continue;
        note_linked(link, part->first.id);
        link->parts.items[kept++] = *part;
    }
    link->parts.count = kept;
}

static const char *join(const Link *link, Diag *diag, FatbinKind kind, unsigned arch)
{
    Arena *arena = link->build->arena;
    PtxLinkInput *inputs = ARENA_ARRAY(arena, PtxLinkInput, link->parts.count);
    for (uint32_t i = 0; i < link->parts.count; i++) {
        const Part *part = &link->parts.items[i];
        FatbinImage image = part->first;
        if (kind != FATBIN_CHECK_PTX || !fatbin_best_image(&part->fatbin, kind, arch, &image))
            fatbin_best_ptx(&part->fatbin, kind, arch, &image);
        inputs[i] = (PtxLinkInput){image.name, image.data, image.size, part->is_lazy};
    }
    return ptx_link(arena, diag, inputs, link->parts.count);
}

/* Any member of an archive may hold a kernel that host code launches, and -dlink may not be shown
 * that code; so all are taken if they can be. If they clash, the host's linker says which ones it
 * wants. */
static bool choose_members(Link *link, const Words *objects)
{
    Build *build = link->build;
    Diag trial = {.text.arena = build->arena};
    bool has_members = false;
    VEC_FOR_EACH (part, &link->parts)
        has_members |= part->is_member;
    if (!has_members || build->options->dry_run || join(link, &trial, FATBIN_PTX, 0))
        return true;

    const char *partial = build_scratch(build, ".o");
    Step *step = plan_add(build, NULL);
    COMMAND_ADD(build, step, build->tools.clang, "-r", "-nostdlib", "-o", partial,
                "-Wl,--start-group", build->cross_target);
    words_append(build->arena, &step->command, objects);
    COMMAND_ADD(build, step, "-Wl,--end-group");
    Text wanted;
    if (!plan_run(build) || !build_read(build, partial, &wanted))
        return false;
    VEC_FOR_EACH (part, &link->parts)
        part->is_lazy = part->is_member && !memmem(wanted.bytes, wanted.length, part->first.id,
                                                   strlen(part->first.id));
    return true;
}

static bool link_ptx(Link *link, Module *module, FatbinKind kind, unsigned arch, Product *product)
{
    Build *build = link->build;
    const char *text = join(link, build->diag, kind, arch);
    if (!text)
        return false;
    const char *suffix = arena_printf(build->arena, ".compute_%u.%s", arch, fatbin_extension(kind));
    *product = (Product){build_intermediate(build, module->name, suffix), NULL};
    images_add(build, module, kind, arch, *product);
    return build_write(build, product->path, text, strlen(text));
}

/* The architectures are the objects' own. One below some object's lowest is out of reach. */
static Options targets_of_parts(const Link *link)
{
    Build *build = link->build;
    Options found = {.arena = build->arena, .diag = build->diag};
    unsigned least = 0;
    VEC_FOR_EACH (part, &link->parts) {
        FatbinImage lowest;
        if (fatbin_best_image(&part->fatbin, FATBIN_PTX, 0, &lowest))
            least = max_u32(least, lowest.arch);
    }
    VEC_FOR_EACH (part, &link->parts) {
        for (uint32_t i = 0; i < part->fatbin.image_count; i++) {
            FatbinImage image = fatbin_image(&part->fatbin, i);
            if (image.kind == FATBIN_PTX && image.arch >= least)
                targets_add(&found, (Arch){image.arch, ""});
        }
    }
    return found;
}

static bool plan_images(Link *link, Module *module)
{
    Build *build = link->build;
    Options found = targets_of_parts(link);
    VEC_FOR_EACH (target, &found.targets) {
        Product ptx, check;
        unsigned arch = target->virtual.number;
        if (!link_ptx(link, module, FATBIN_PTX, arch, &ptx))
            return false;
        VEC_FOR_EACH (asked, &build->options->targets) {
            if (asked->virtual.number == arch)
                images_add_nvidia_cubins(build, module, ptx, asked);
        }
        if (target != target_for_cpu(&found))
            continue;
        if (!link_ptx(link, module, FATBIN_CPU_PTX, arch, &ptx))
            return false;
        images_add_cpu_cubins(build, module, ptx, arch);
        if (!link_ptx(link, module, FATBIN_CHECK_PTX, arch, &check))
            return false;
    }
    return true;
}

static const char registration[] =
    "void **__cudaRegisterFatBinary(const void *);\n"
    "void __cudaUnregisterFatBinary(void **);\n"
    "int atexit(void (*)(void));\n"
    "static const char fatbin[] __attribute__((section(\"" FATBIN_SECTION
    "\"), aligned(%d))) = \"?\";\n"
    "static const struct { int magic, version; const void *fatbin, *unused; } wrapper = {%d, 1, "
    "fatbin};\n"
    "static void **handle;\n"
    "static void unregister(void) { __cudaUnregisterFatBinary(handle); }\n"
    "static void add(void (*register_names)(void **))\n"
    "{\n"
    "    if (!handle) {\n"
    "        handle = __cudaRegisterFatBinary(&wrapper);\n"
    "        atexit(unregister);\n"
    "    }\n"
    "    register_names(handle);\n"
    "}\n";

static Product plan_hooks(Link *link, const Module *module)
{
    Build *build = link->build;
    Text source = {.arena = build->arena};
    text_printf(&source, registration, FATBIN_ALIGNMENT, FATBIN_WRAPPER_MAGIC);
    /* Weak, as two static libraries may each have resolved a third's code. */
    VEC_FOR_EACH (part, &link->parts)
        text_printf(&source,
                    "__attribute__((weak, visibility(\"hidden\")))\n"
                    "void __cudaRegisterLinkedBinary_%s(void (*names)(void **)) { add(names); }\n",
                    part->first.id);
    const char *path = build_intermediate(build, module->name, ".c");
    build_write(build, path, source.bytes, source.length);
    Product object = {build_scratch(build, ".o"), plan_add(build, NULL)};
    COMMAND_ADD(build, object.step, build->tools.clang, "-x", "c", "-w", "-fPIC", "-c", path, "-o",
                object.path, build->cross_target);
    return object;
}

bool device_link_plan(Build *build, const Words *objects, bool always, Product *product)
{
    Link link = {.build = build, .linked.arena = build->arena};
    VEC_FOR_EACH (path, objects) {
        if ((!build->options->dry_run || file_exists(*path)) && !find_parts(&link, *path))
            return false;
    }
    drop_linked_parts(&link);
    *product = (Product){0};
    if (!link.parts.count && !always)
        return true;

    Module *module = ARENA_NEW(build->arena, Module);
    Text ids = {.arena = build->arena};
    VEC_FOR_EACH (part, &link.parts) {
        if (part->first.id[strspn(part->first.id, "0123456789abcdef")])
            return diag_error(build->diag, NOWHERE, "the relocatable code of '%s' is damaged",
                              part->first.name);
        text_printf(&ids, "%s ", part->first.id);
        module->debug |= part->first.debug;
    }
    module->name = "a_dlink";
    module->id = text_string(&ids);
    if (!choose_members(&link, objects) || !plan_images(&link, module))
        return false;
    Product fatbin = images_pack(build, module);
    *product = images_embed(build, plan_hooks(&link, module), fatbin, false);
    return true;
}
