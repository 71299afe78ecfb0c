/* -arch, -code and -gencode, as the virtual architectures to compile for. */
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/option_table.h"

enum { DEFAULT_ARCH = 75, CPU_ARCH = 80, FIRST_WITH_SUFFIX_A = 90, FIRST_WITH_SUFFIX_F = 100 };

/* Those before 75 are gone from CUDA 13, but live on in tutorials. */
static const unsigned known[] = {10, 11, 12, 13,  20,  21,  30,  32,  35, 37, 50,
                                 52, 53, 60, 61,  62,  70,  72,  75,  80, 86, 87,
                                 88, 89, 90, 100, 101, 103, 110, 120, 121};

static bool is_current(unsigned number)
{
    return number >= DEFAULT_ARCH && number != 101; /* since renamed 110 */
}

unsigned targets_current(unsigned index)
{
    for (size_t i = 0; i < ARRAY_LEN(known); i++) {
        if (is_current(known[i]) && index-- == 0)
            return known[i];
    }
    return 0;
}

void targets_print(FILE *out, const char *prefix)
{
    for (unsigned i = 0; targets_current(i); i++)
        fprintf(out, "%s_%u\n", prefix, targets_current(i));
}

static bool parse_arch(Options *options, const char *name, Arch *arch)
{
    bool has_prefix =
        starts_with(name, "sm_") || starts_with(name, "compute_") || starts_with(name, "lto_");
    const char *digits = has_prefix ? strchr(name, '_') + 1 : "";
    size_t count = strspn(digits, "0123456789");
    *arch = (Arch){count <= 3 ? strtoul(digits, NULL, 10) : 0, digits + count};
    bool suffix_fits = !*arch->suffix ||
                       (strcmp(arch->suffix, "a") == 0 && arch->number >= FIRST_WITH_SUFFIX_A) ||
                       (strcmp(arch->suffix, "f") == 0 && arch->number >= FIRST_WITH_SUFFIX_F);
    for (size_t i = 0; count && suffix_fits && i < ARRAY_LEN(known); i++) {
        if (known[i] == arch->number)
            return true;
    }
    diag_error(options->diag, NOWHERE, "unknown architecture '%s'", name);
    if (!option_advise_split(options, name))
        diag_help(options->diag, NOWHERE,
                  "write one such as sm_80 or compute_75; 'heddle cc --list-gpu-code' lists them");
    return false;
}

static int compare_archs(Arch a, Arch b)
{
    return a.number != b.number ? (int)a.number - (int)b.number : strcmp(a.suffix, b.suffix);
}

Target *targets_add(Options *options, Arch virtual)
{
    uint32_t place = 0;
    while (place < options->targets.count &&
           compare_archs(options->targets.items[place].virtual, virtual) < 0)
        place++;
    if (place == options->targets.count ||
        compare_archs(options->targets.items[place].virtual, virtual) != 0) {
        VEC_PUSH(options->arena, &options->targets, (Target){0});
        Target *at = options->targets.items + place;
        memmove(at + 1, at, (options->targets.count - 1 - place) * sizeof *at);
        *at = (Target){.virtual = virtual};
    }
    return options->targets.items + place;
}

static void add_real(Options *options, Target *target, Arch real)
{
    VEC_FOR_EACH (other, &target->real) {
        if (compare_archs(*other, real) == 0)
            return;
    }
    VEC_PUSH(options->arena, &target->real, real);
}

static void add_both(Options *options, Arch arch)
{
    add_real(options, targets_add(options, arch), arch);
}

static bool add_pair(Options *options, const char *arch, const Words *codes)
{
    Arch virtual, real;
    if (!parse_arch(options, arch, &virtual))
        return false;
    if (!starts_with(arch, "compute_")) {
        diag_error(options->diag, NOWHERE,
                   "with a code, the architecture must be a virtual one, not '%s'", arch);
        diag_help(options->diag, NOWHERE, "write compute_%u%s in its place", virtual.number,
                  virtual.suffix);
        return false;
    }
    Target *target = targets_add(options, virtual);
    VEC_FOR_EACH (code, codes) {
        if (!parse_arch(options, *code, &real))
            return false;
        if (real.number < virtual.number) {
            diag_error(options->diag, NOWHERE, "code for %s cannot be made from %s, which is newer",
                       *code, arch);
            diag_help(options->diag, NOWHERE,
                      "the virtual architecture may not be above the real one: use compute_%u",
                      real.number);
            return false;
        }
        if (starts_with(*code, "sm_"))
            add_real(options, target, real);
    }
    return true;
}

/* Lists come as a,b or [a,b] or "a,b". */
static Words list_items(Options *options, const char *text)
{
    char *plain = arena_strdup(options->arena, text);
    for (char *at = plain; (at = strpbrk(at, "[]\"'\\"));)
        *at = ' ';
    Words items = {0};
    words_split(options->arena, &items, plain, true);
    return items;
}

static bool add_gencode(Options *options, const char *text)
{
    Words items = list_items(options, text), codes = {0};
    const char *arch = NULL;
    VEC_FOR_EACH (item, &items) {
        const char *code = starts_with(*item, "code=") ? *item + strlen("code=") : *item;
        if (starts_with(*item, "arch="))
            arch = *item + strlen("arch=");
        else if (*code)
            VEC_PUSH(options->arena, &codes, code);
    }
    if (arch && codes.count)
        return add_pair(options, arch, &codes);
    return diag_error(options->diag, NOWHERE, "-gencode takes arch=compute_NN,code=sm_NN, not '%s'",
                      text);
}

static bool add_arch(Options *options, unsigned (*native_arch)(void))
{
    const char *name = options->arch;
    bool all = strcmp(name, "all") == 0;
    if (all || strcmp(name, "all-major") == 0) {
        for (size_t i = 0; i < ARRAY_LEN(known); i++) {
            if (is_current(known[i]) && (all || known[i] % 10 == 0 || known[i] == DEFAULT_ARCH))
                add_both(options, (Arch){known[i], ""});
        }
        return true;
    }
    if (strcmp(name, "native") == 0) {
        unsigned device = native_arch(), best = known[0];
        for (size_t i = 0; i < ARRAY_LEN(known) && known[i] <= device; i++)
            best = known[i];
        add_both(options, (Arch){best, ""});
        return true;
    }
    Arch arch;
    if (!parse_arch(options, name, &arch))
        return false;
    if (starts_with(name, "sm_"))
        add_both(options, arch);
    else
        targets_add(options, arch);
    return true;
}

static bool add_all(Options *options, unsigned (*native_arch)(void))
{
    VEC_FOR_EACH (text, &options->gencode) {
        if (!add_gencode(options, *text))
            return false;
    }
    if (options->code.count) {
        Words codes = {0};
        VEC_FOR_EACH (code, &options->code) {
            Words items = list_items(options, *code);
            words_append(options->arena, &codes, &items);
        }
        return add_pair(options, options->arch ? options->arch : "compute_75", &codes);
    }
    if (options->arch)
        return add_arch(options, native_arch);
    if (!options->targets.count)
        add_both(options, (Arch){DEFAULT_ARCH, ""});
    return true;
}

/* 0 if CUDA 13 has all that the options name. */
static unsigned find_dropped(const Options *options)
{
    VEC_FOR_EACH (target, &options->targets) {
        if (!is_current(target->virtual.number))
            return target->virtual.number;
        VEC_FOR_EACH (real, &target->real) {
            if (!is_current(real->number))
                return real->number;
        }
    }
    return 0;
}

bool targets_resolve(Options *options, unsigned (*native_arch)(void))
{
    if (!add_all(options, native_arch))
        return false;
    unsigned dropped = find_dropped(options);
    if (!dropped || options->no_warnings)
        return true;
    const char *text =
        arena_printf(options->arena,
                     "CUDA 13 has dropped the architecture sm_%u; nvcc 13 refuses this", dropped);
    if (options->warnings_are_errors)
        return diag_error(options->diag, NOWHERE, "%s", text);
    diag_warning(options->diag, NOWHERE, "%s", text);
    return true;
}

const Target *target_for_cpu(const Options *options)
{
    const Target *best = options->targets.items;
    VEC_FOR_EACH (target, &options->targets) {
        if (target->virtual.number <= CPU_ARCH)
            best = target;
    }
    return best;
}
