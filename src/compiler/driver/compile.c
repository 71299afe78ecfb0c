/* The way of one source:
 *
 *                           ┌ GPU's PTX ──────────┐
 *     device pass ─ ptxgen ─┼ CPU's PTX ─ cubins ─┼ fatbin ┐
 *                           └ check PTX ──────────┘        ├ object
 *     host pass ─── fix-ups ─ back end ────────────────────┘ */

#include "base/digest.h"
#include "base/file.h"
#include "compiler/driver/stages.h"

typedef struct {
    Build *build;
    const Input *input;
    const char *object_name; /* as the user will know it */
    Module *module;
    Steps front_ends;
    Product cpu_ptx; /* if cubins are made of it */
} Unit;

/* Differs between files, and between two compilations of one file, and not between two builds. */
static const char *module_id(const Unit *unit)
{
    Arena *arena = unit->build->arena;
    Hasher hasher = hasher_start();
    hasher_add_string(&hasher, path_absolute(arena, unit->input->path));
    hasher_add_string(&hasher, unit->object_name);
    VEC_FOR_EACH (word, &unit->build->options->preprocessor)
        hasher_add_string(&hasher, *word);
    Digest digest = hasher_finish(&hasher);
    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(&digest, hex);
    return arena_strndup(arena, hex, 16);
}

static Step *add_front_end(Unit *unit, Pass pass, Arch arch)
{
    Build *build = unit->build;
    Step *step = front_end_add(build, unit->input);
    if (unit->input->kind == INPUT_CUDA) {
        prelude_include(build, step, pass, arch);
        COMMAND_ADD(build, step, arena_printf(build->arena, "-cuid=%s", module_id(unit)));
        flags_for_cuda_source(build, &step->command, pass);
    } else {
        flags_for_plain_source(build, &step->command, unit->input->kind);
    }
    COMMAND_ADD(build, step, unit->input->path);
    VEC_PUSH(build->arena, &unit->front_ends, step);
    return step;
}

static Product preprocess(Unit *unit, Pass pass, Arch arch)
{
    Product text = {build_scratch(unit->build, ".ii"), add_front_end(unit, pass, arch)};
    COMMAND_ADD(unit->build, text.step, "-E", "-o", text.path);
    return text;
}

static Product preprocess_for_ccache(Unit *unit, Arch shown)
{
    Build *build = unit->build;
    Products others = {0};
    Product text = preprocess(unit, PASS_DEVICE, shown);
    VEC_PUSH(build->arena, &others, preprocess(unit, PASS_HOST, shown));
    for (uint32_t i = 0; i + 1 < build->options->targets.count; i++)
        VEC_PUSH(build->arena, &others,
                 preprocess(unit, PASS_DEVICE, build->options->targets.items[i].virtual));
    return ccache_plan_summary(build, text, others);
}

static Product parse_to_ir(Unit *unit, Pass pass, Arch arch, const char *suffix)
{
    Product ir = {build_intermediate(unit->build, unit->input->path, suffix),
                  add_front_end(unit, pass, arch)};
    COMMAND_ADD(unit->build, ir.step, "-fno-lto", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                "-c", "-o", ir.path);
    return ir;
}

static const char *arch_suffix(const Unit *unit, Arch arch, const char *extension)
{
    if (unit->build->options->targets.count == 1)
        return extension;
    return arena_printf(unit->build->arena, ".compute_%u%s%s", arch.number, arch.suffix, extension);
}

static Product make_ptx(Unit *unit, Product ir, Arch arch, bool for_checker)
{
    Build *build = unit->build;
    const char *suffix = arch_suffix(unit, arch, for_checker ? ".check.ptx" : ".ptx");
    Product ptx = {build_intermediate(build, unit->input->path, suffix), plan_add(build, ir.step)};
    /* CMake learns the default architecture from this line. */
    if (!for_checker)
        ptx.step->summary =
            arena_printf(build->arena, "PTX for -arch compute_%u%s", arch.number, arch.suffix);
    COMMAND_ADD(build, ptx.step, build->tools.ptxgen, "device", ir.path, ptx.path);
    flags_for_ptxgen(build, &ptx.step->command, arch);
    if (for_checker || build->options->device_debug)
        COMMAND_ADD(build, ptx.step, for_checker ? "--check" : "--debug");
    if (build->options->device_debug)
        COMMAND_ADD(build, ptx.step, "--variables");
    if (build->options->phase >= PHASE_PTX && build->options->phase <= PHASE_FATBIN)
        COMMAND_ADD(build, ptx.step, "--no-host");
    return ptx;
}

/* The step that makes the GPU's PTX makes this too, so that they share the optimiser's work. */
static Product make_cpu_ptx(Unit *unit, Product ptx, Arch arch)
{
    Build *build = unit->build;
    if (!ptx.step || build->options->device_debug)
        return ptx;
    ptx.path = build_intermediate(build, unit->input->path, arch_suffix(unit, arch, ".cpu.ptx"));
    COMMAND_ADD(build, ptx.step, "--cpu-ptx", ptx.path);
    images_add(build, unit->module, FATBIN_CPU_PTX, arch.number, ptx);
    return ptx;
}

static void add_device_images(Unit *unit, Product ptx, const Target *target)
{
    Build *build = unit->build;
    const Options *options = build->options;
    if (options->resource_usage && !options->ptxas)
        resources_plan(build, ptx);
    if (options->phase == PHASE_PTX)
        return;
    if (!unit->module->relocatable)
        images_add_nvidia_cubins(build, unit->module, ptx, target);
    if (target != target_for_cpu(options) || (options->phase == PHASE_CUBIN && options->ptxas))
        return;
    Product cpu_ptx = make_cpu_ptx(unit, ptx, target->virtual);
    if (unit->module->relocatable)
        return;
    unit->cpu_ptx = cpu_ptx;
    images_add_cpu_cubins(build, unit->module, cpu_ptx, target->virtual.number);
}

static void plan_device_code(Unit *unit)
{
    Build *build = unit->build;
    const Options *options = build->options;
    VEC_FOR_EACH (target, &options->targets) {
        Arch arch = target->virtual;
        Product ir = {0}, ptx = {unit->input->path, NULL};
        if (unit->input->kind == INPUT_CUDA) {
            ir = parse_to_ir(unit, PASS_DEVICE, arch, arch_suffix(unit, arch, ".device.bc"));
            ptx = make_ptx(unit, ir, arch, false);
        }
        images_add(build, unit->module, FATBIN_PTX, arch.number, ptx);
        add_device_images(unit, ptx, target);
        if (ir.step && target == target_for_cpu(options) && options->phase != PHASE_PTX &&
            options->phase != PHASE_CUBIN)
            images_add(build, unit->module, FATBIN_CHECK_PTX, arch.number,
                       make_ptx(unit, ir, arch, true));
    }
}

/* gcov's files are named after the object, which at this point has a temporary name. */
static void name_coverage_files(Unit *unit, Step *step)
{
    Build *build = unit->build;
    const Words *host = &build->options->host;
    if (!words_have_prefix(host, "--coverage") && !words_have_prefix(host, "-ftest-coverage") &&
        !words_have_prefix(host, "-fprofile-arcs"))
        return;
    const char *object = path_absolute(build->arena, unit->object_name);
    int length = (int)(path_extension(object) - object);
    COMMAND_ADD(build, step, "-Xclang",
                arena_printf(build->arena, "-coverage-notes-file=%.*s.gcno", length, object),
                "-Xclang",
                arena_printf(build->arena, "-coverage-data-file=%.*s.gcda", length, object));
}

static void specialise_for_launches(Unit *unit, Step *host_fix_ups)
{
    Build *build = unit->build;
    const Options *options = build->options;
    if (!unit->cpu_ptx.path || options->blocks.count || options->no_blocks || options->device_debug)
        return;
    Product shapes = {build_scratch(build, ".shapes"), host_fix_ups};
    COMMAND_ADD(build, shapes.step, "--shapes", shapes.path);
    images_add_launched_cubins(build, unit->module, unit->cpu_ptx,
                               target_for_cpu(options)->virtual.number, shapes);
}

static Product plan_host_code(Unit *unit)
{
    Build *build = unit->build;
    const char *placeholder = build_scratch(build, ".placeholder");
    build_write(build, placeholder, "?", 1);
    Product ir = parse_to_ir(unit, PASS_HOST, (Arch){0, ""}, ".host.bc");
    COMMAND_ADD(build, ir.step, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", placeholder);
    name_coverage_files(unit, ir.step);

    Product mended = {build_scratch(build, ".bc"), plan_add(build, ir.step)};
    COMMAND_ADD(build, mended.step, build->tools.ptxgen, "host", ir.path, mended.path);
    if (unit->module->relocatable)
        COMMAND_ADD(build, mended.step, "--id", unit->module->id);
    else if (build->options->static_template_stubs != SETTING_OFF)
        COMMAND_ADD(build, mended.step, "--static-template-stubs");
    /* The C++ compiler's own debug information would clash with it. */
    if (build->options->writes_host_source)
        COMMAND_ADD(build, mended.step, "--strip-debug");
    specialise_for_launches(unit, mended.step);

    Product object = {build_scratch(build, ".o"), plan_add(build, mended.step)};
    front_end_start_command(build, object.step);
    COMMAND_ADD(build, object.step, "-Qunused-arguments", build->cross_target);
    flags_for_host_code(build, &object.step->command);
    COMMAND_ADD(build, object.step, "-w", "-fno-lto", "-c", mended.path, "-o", object.path);
    if (build->options->writes_host_source)
        COMMAND_ADD(build, object.step, "-S", "-fno-integrated-as", "-fno-addrsig");
    name_coverage_files(unit, object.step);
    return object;
}

static Product plan_plain_object(Unit *unit)
{
    Product object = {build_scratch(unit->build, ".o"),
                      add_front_end(unit, PASS_HOST, (Arch){0, ""})};
    COMMAND_ADD(unit->build, object.step, "-c", "-o", object.path);
    name_coverage_files(unit, object.step);
    return object;
}

static Product plan_product(Unit *unit)
{
    Build *build = unit->build;
    const Options *options = build->options;
    bool is_cuda = unit->input->kind == INPUT_CUDA;
    Arch arch = VEC_LAST(&options->targets).virtual;
    if (options->phase == PHASE_PREPROCESS && is_cuda && ccache_is_asking())
        return preprocess_for_ccache(unit, arch);
    if (options->phase == PHASE_PREPROCESS)
        return preprocess(unit, is_cuda ? PASS_DEVICE : PASS_HOST, arch);
    if (options->phase == PHASE_DEPENDENCIES) {
        preprocess(unit, PASS_HOST, arch);
        if (is_cuda)
            preprocess(unit, PASS_DEVICE, arch);
        return dependencies_plan(build, &unit->front_ends, unit->object_name);
    }
    if (unit->input->kind == INPUT_C || unit->input->kind == INPUT_CXX)
        return plan_plain_object(unit);

    plan_device_code(unit);
    if (options->phase == PHASE_PTX || options->phase == PHASE_CUBIN)
        return VEC_LAST(&unit->module->images).product;
    if (options->phase == PHASE_FATBIN)
        return images_pack(build, unit->module);
    Product host = plan_host_code(unit), fatbin = images_pack(build, unit->module);
    if (options->writes_host_source)
        return host_source_plan(build, host, fatbin, unit->module->relocatable);
    return images_embed(build, host, fatbin, unit->module->relocatable);
}

Product compile_plan(Build *build, const Input *input, const char *object_name)
{
    const Options *options = build->options;
    Unit unit = {build, input, object_name, .module = ARENA_NEW(build->arena, Module)};
    unit.module->name = input->path;
    unit.module->debug = options->device_debug;
    if (options->relocatable == SETTING_ON && options->phase != PHASE_CUBIN) {
        unit.module->relocatable = true;
        unit.module->id = module_id(&unit);
    }
    Product product = plan_product(&unit);
    if (options->write_dependencies && options->phase != PHASE_DEPENDENCIES) {
        Product rule = dependencies_plan(build, &unit.front_ends, object_name);
        const char *beside = arena_printf(
            build->arena, "%.*s.d", (int)(path_extension(object_name) - object_name), object_name);
        plan_publish(build, rule.step, rule.path,
                     options->dependency_file ? options->dependency_file : beside);
    }
    return product;
}
