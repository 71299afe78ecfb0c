/* Which CPU code is assembled during the build, so that the program's first run need not wait. */
#include <string.h>

#include "base/demangle.h"
#include "base/file.h"
#include "compiler/driver/stages.h"
#include "format/cubin/cpu.h"
#include "ptx/selection.h"

/* Libraries of templates instantiate far more kernels than a run launches. Past this much PTX the
 * driver assembles just those that are launched, and caches them, unless --cpu asks for all now. */
enum { LARGEST_PTX_ASSEMBLED_AHEAD = 512 << 10 };
/* A module of small kernels is an exception, up to this many. */
enum { MOST_SMALL_KERNELS = 2048 };
/* What a file may spend on the block shapes that it finds for itself. */
enum { MOST_LAUNCHED_SHAPES = 6, MOST_LAUNCHED_PTX = 32 << 10 };

typedef struct {
    const char *ptx;
    const BlockShape *block;
    Module *module;
    uint32_t image;
} Assembly;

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

static bool is_worth_assembling_ahead(const Text *ptx)
{
    size_t kernels = 0;
    for (const char *at = ptx->bytes; (at = strstr(at, ".entry")); at++)
        kernels++;
    if (ptx->length > LARGEST_PTX_ASSEMBLED_AHEAD)
        return ptx->length <= min_u64(kernels, MOST_SMALL_KERNELS) * CUBIN_SMALL_KERNEL_PTX;
    return kernels || strstr(ptx->bytes, ".global") || strstr(ptx->bytes, ".const");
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
    bool wanted = asked || is_worth_assembling_ahead(&ptx);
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

static void specialise(Build *build, Step *step, FatbinImage *image, const BlockShape *block)
{
    memcpy(image->block, block->shape, sizeof image->block);
    COMMAND_ADD(
        build, step, "--block",
        arena_printf(build->arena, "%u,%u,%u", block->shape[0], block->shape[1], block->shape[2]));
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
    if (block)
        specialise(build, step, image, block);
    return step;
}

static Words cpu_levels(Build *build)
{
    Words names = build->options->cpus, levels = {0};
    if (!names.count)
        WORDS_ADD(build->arena, &names, "native");
    VEC_FOR_EACH (name, &names) {
        CubinCpu cpu;
        if (cubin_cpu_parse(*name, &cpu))
            VEC_PUSH(build->arena, &levels, cubin_cpu_name(cpu));
    }
    return levels;
}

void images_add_cpu_cubins(Build *build, Module *module, Product ptx, unsigned arch)
{
    const Options *options = build->options;
    Words cpus = cpu_levels(build);
    VEC_FOR_EACH (cpu, &cpus) {
        bool explains = options->explain && cpu == cpus.items;
        Step *generic = add_cpu_cubin(build, module, ptx, arch, *cpu, NULL);
        if (explains && !options->blocks.count)
            COMMAND_ADD(build, generic, "--explain");
        VEC_FOR_EACH (block, &options->blocks) {
            Step *step = add_cpu_cubin(build, module, ptx, arch, *cpu, block);
            if (explains)
                COMMAND_ADD(build, step, "--explain");
        }
    }
}

/* ---- The block shapes that the host's launches have as constants ---- */

typedef struct {
    const char *ptx, *list;
    VEC(BlockShape) chosen;
} Launches;

/* The plan is made before the shapes are known, so it has a step for as many as there may be. */
typedef struct {
    Assembly assembly;
    Words command;
    const Launches *launches;
    uint32_t number;
} Reservation;

static bool choose_shapes(Build *build, Step *step)
{
    Launches *launches = step->context;
    Text ptx, list;
    if (!build_read(build, launches->ptx, &ptx) || !build_read(build, launches->list, &list))
        return false;
    size_t budget = ptx.length <= LARGEST_PTX_ASSEMBLED_AHEAD ? MOST_LAUNCHED_PTX : 0;
    char *rest = arena_strdup(build->arena, text_string(&list));
    for (BlockShape block;
         budget && block_shape_parse(build->arena, strsep(&rest, "\n"), &block);) {
        size_t bytes = ptx_kernel_bytes(ptx.bytes, block.kernel);
        if (!bytes || bytes > budget)
            continue;
        budget -= bytes;
        VEC_PUSH(build->arena, &launches->chosen, block);
    }
    return true;
}

static PlannedImage *reserved_image(const Reservation *reservation)
{
    return &reservation->assembly.module->images.items[reservation->assembly.image];
}

static bool fill_reservation(Build *build, Step *step)
{
    const Reservation *reservation = step->context;
    PlannedImage *planned = reserved_image(reservation);
    if (reservation->number >= reservation->launches->chosen.count) {
        planned->product.path = NULL;
        return true;
    }
    const BlockShape *block = &reservation->launches->chosen.items[reservation->number];
    planned->image.kernel = block->kernel;
    step->command = reservation->command;
    COMMAND_ADD(build, step, "--kernel", block->kernel, "--must-run");
    specialise(build, step, &planned->image, block);
    return true;
}

/* Nobody asked for this code, and whatever is wrong with the kernel is said of its generic code. */
static void review_reservation(Build *build, Step *step)
{
    (void)build;
    if (step->state == STEP_FAILED)
        reserved_image(step->context)->product.path = NULL;
    step->state = STEP_DONE;
    step->messages.count = 0;
}

void images_add_launched_cubins(Build *build, Module *module, Product ptx, unsigned arch,
                                Product shapes)
{
    Launches *launches = ARENA_NEW(build->arena, Launches);
    *launches = (Launches){.ptx = ptx.path, .list = shapes.path};
    Step *choice = plan_add(build, ptx.step);
    plan_need(build, choice, shapes.step);
    choice->context = launches;
    choice->prepare = choose_shapes;
    Words cpus = cpu_levels(build);
    for (uint32_t i = 0; i < cpus.count * MOST_LAUNCHED_SHAPES; i++) {
        Step *step = add_cpu_cubin(build, module, (Product){ptx.path, choice}, arch,
                                   cpus.items[i % cpus.count], NULL);
        Reservation reservation = {*(Assembly *)step->context, step->command, launches,
                                   i / cpus.count};
        step->command = (Words){0};
        step->context = arena_copy(build->arena, &reservation, sizeof reservation);
        step->prepare = fill_reservation;
        step->review = review_reservation;
    }
}
