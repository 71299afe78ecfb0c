#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/options.h"
#include "base/vec.h"
#include "format/fatbin/fatbin.h"
#include "tools/cli/commands.h"

typedef struct {
    Arena *arena;
    Diag *diag;
    FatbinKind printed; /* 0 to list */
    const char *folder;
    bool help;
} Dump;

static const char *describe(Arena *arena, const FatbinImage *image)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s_%u", image->kind == FATBIN_NVIDIA_CUBIN ? "sm" : "compute", image->arch);
    if (*image->cpu)
        text_printf(&text, " cpu=%s", image->cpu);
    if (image->block[0])
        text_printf(&text, " block=%u,%u,%u", image->block[0], image->block[1], image->block[2]);
    if (*image->kernel)
        text_printf(&text, " kernel=%s", image->kernel);
    text_printf(&text, "%s%s", image->relocatable ? " relocatable" : "",
                image->debug ? " debug" : "");
    return text.bytes;
}

/* The name is made of the file's own and of numbers, never of strings from inside it. */
static bool extract(const Dump *dump, const char *file, unsigned number, const FatbinImage *image)
{
    const char *path =
        arena_printf(dump->arena, "%s/%s.%u.%s_%u.%s", dump->folder, path_stem(dump->arena, file),
                     number, image->kind == FATBIN_NVIDIA_CUBIN ? "sm" : "compute", image->arch,
                     fatbin_extension(image->kind));
    if (!file_write(path, image->data, image->size))
        return diag_error(dump->diag, NOWHERE, "cannot write '%s': %s", path, strerror(errno));
    puts(path);
    return true;
}

static bool show_fatbin(const Dump *dump, const char *path, const Fatbin *fatbin, unsigned *number)
{
    for (uint32_t i = 0; i < fatbin->image_count; i++) {
        FatbinImage image = fatbin_image(fatbin, i);
        ++*number;
        if (dump->printed && image.kind != dump->printed)
            continue;
        if (dump->folder) {
            if (!extract(dump, path, *number, &image))
                return false;
        } else if (dump->printed) {
            fwrite(image.data, 1, image.size, stdout);
        } else {
            if (i == 0)
                printf("%s: Heddle fatbin of %s\n", path, image.name);
            printf("%4u  %-12s %9zu bytes  %s\n", *number, fatbin_kind_name(image.kind), image.size,
                   describe(dump->arena, &image));
        }
    }
    return true;
}

static bool contains(const Text *file, const char *text)
{
    return memmem(text_string(file), file->length, text, strlen(text) + 1) != NULL;
}

static bool explain_absence(const Dump *dump, const char *path, const Text *file)
{
    Fatbin fatbin;
    FatbinStatus status = fatbin_open(&fatbin, text_string(file), file->length);
    if (contains(file, ".nv_fatbin") || contains(file, "__nv_relfatbin"))
        status = FATBIN_FROM_NVCC;
    else if (contains(file, FATBIN_SECTION) || contains(file, FATBIN_RELOCATABLE_SECTION))
        status = FATBIN_DAMAGED;
    if (status != FATBIN_NOT_A_FATBIN && status != FATBIN_OK)
        return diag_error(dump->diag, NOWHERE, "cannot use '%s': %s", path,
                          fatbin_status_text(status));
    if (!contains(file, "libheddle.so.1"))
        return diag_error(dump->diag, NOWHERE, "'%s' holds no fatbin that Heddle built", path);
    if (!dump->printed)
        printf("%s: linked with Heddle, with no device code of its own\n", path);
    return true;
}

static bool dump_file(const Dump *dump, const char *path)
{
    Text file = {.arena = dump->arena};
    if (!file_read(path, &file))
        return diag_error(dump->diag, NOWHERE, "cannot read '%s': %s", path, strerror(errno));
    unsigned number = 0;
    FatbinScan scan = {file.bytes, file.length};
    for (Fatbin fatbin; fatbin_scan(&scan, &fatbin);) {
        if (!show_fatbin(dump, path, &fatbin, &number))
            return false;
    }
    return number > 0 || explain_absence(dump, path, &file);
}

static bool set_printed(const OptionUse *use)
{
    Dump *dump = use->target;
    dump->printed = (FatbinKind)use->option->field;
    return true;
}

static bool refuse_sass(const OptionUse *use)
{
    return diag_error(use->diag, NOWHERE,
                      "Heddle writes no SASS; --ptx prints what a GPU is given");
}

/* clang-format off */
static const Option rows[] = {
    {"ptx", "ptx", NULL, set_printed, FATBIN_PTX, "print the PTX instead"},
    {"cpu-ptx", NULL, NULL, set_printed, FATBIN_CPU_PTX, "print the PTX for the CPU, where it differs"},
    {"check-ptx", NULL, NULL, set_printed, FATBIN_CHECK_PTX, "print the PTX that 'heddle check' runs"},
    {"extract", NULL, "DIR", option_set_string, offsetof(Dump, folder), "write each image to a file in DIR"},
    {"help", "h", NULL, option_set_flag, offsetof(Dump, help), NULL},
    {"dump-ptx", NULL, NULL, set_printed, FATBIN_PTX, NULL},
    {"dump-sass", "sass", NULL, refuse_sass, 0, NULL},
    {"list-ptx", "lptx", NULL, NULL, 0, NULL},
    {"list-elf", "lelf", NULL, NULL, 0, NULL},
};
/* clang-format on */

static const OptionTable table = {.rows = rows, .count = ARRAY_LEN(rows)};

static int print_usage(void)
{
    puts("Usage: heddle dump [OPTION]... FILE...\n"
         "Lists the device code in programs, libraries, objects and fatbins that Heddle built.\n"
         "The status is 1 if Heddle did not build one of them.\n");
    option_print_table(stdout, &table);
    puts("\nExamples:\n"
         "  heddle dump app\n"
         "  heddle dump --ptx app | less");
    return 0;
}

int cmd_dump(int argc, char **argv)
{
    static Arena arena;
    Diag diag = {.text.arena = &arena};
    Dump dump = {.arena = &arena, .diag = &diag};
    VEC(const char *) files = {0};
    for (const char *const *words = (const char *const *)argv + 1; argc > 1 && *words;) {
        if (**words != '-')
            VEC_PUSH(&arena, &files, *words++);
        else if (!option_take(&table, &words, &dump, &diag))
            diag_error(&diag, NOWHERE, "unknown option '%s'; see 'heddle dump --help'", *words++);
    }
    if (dump.help)
        return print_usage();
    if (!files.count && !diag.errors)
        diag_error(&diag, NOWHERE, "name a file, as in 'heddle dump app'");
    if (diag.errors)
        return cli_finish(&diag, false);
    VEC_FOR_EACH (path, &files)
        dump_file(&dump, *path);
    return cli_finish(&diag, diag.errors == 0);
}
