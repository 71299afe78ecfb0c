/* Our ptxas, for tools that run NVIDIA's. It checks the PTX and wraps it in a fatbin; the driver
 * assembles that when it is loaded, for the device and the tool that are then in use. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/options.h"
#include "compiler/driver/options.h"
#include "format/fatbin/fatbin.h"
#include "ptx/parser.h"

typedef struct {
    const char *input, *output, *gpu;
    bool relocatable, debug, version, help;
} Request;

#define FIELD(kind, name) option_set_##kind, offsetof(Request, name)

/* clang-format off */
static const Option rows[] = {
    {"output-file", "o", "FILE", FIELD(string, output), "where to write the fatbin (elf.o)"},
    {"gpu-name", "arch", "sm_NN", FIELD(string, gpu), "refuse PTX for a later architecture"},
    {"compile-only", "c", NULL, FIELD(flag, relocatable), "other modules will be linked with it"},
    {"device-debug", "g", NULL, FIELD(flag, debug), "assemble it for a debugger"},
    {"version", "V", NULL, FIELD(flag, version), "print the version"},
    {"help", "h", NULL, FIELD(flag, help), "print this"},
    /* These tune code for a GPU. Lines are always kept, and arithmetic is never fused. */
    {"generate-line-info", "lineinfo", NULL, NULL, 0, NULL},
    {"suppress-debug-info", NULL, NULL, NULL, 0, NULL},
    {"verbose", "v", NULL, NULL, 0, NULL},
    {"disable-warnings", "w", NULL, NULL, 0, NULL},
    {"warning-as-error", "Werror", NULL, NULL, 0, NULL},
    {"warn-on-spills", "warn-spills", NULL, NULL, 0, NULL},
    {"m64", NULL, NULL, NULL, 0, NULL},
    {"O0", "O1", NULL, NULL, 0, NULL},
    {"O2", "O3", NULL, NULL, 0, NULL},
    {"opt-level", "O", "N", NULL, 0, NULL},
    {"Ofast-compile", "Ofc", "LEVEL", NULL, 0, NULL},
    {"regAllocOptLevel", NULL, "N", NULL, 0, NULL},
    {"register-usage-level", "regUsageLevel", "N", NULL, 0, NULL},
    {"maxrregcount", NULL, "N", NULL, 0, NULL},
    {"def-load-cache", "dlcm", "MODE", NULL, 0, NULL},
    {"def-store-cache", "dscm", "MODE", NULL, 0, NULL},
    {"fmad", NULL, "true|false", NULL, 0, NULL},
};
/* clang-format on */

static const OptionTable table = {rows, ARRAY_LEN(rows), true};

static bool parse_options(Request *request, Diag *diag, const char *const *words)
{
    while (*words && !diag->errors) {
        if (option_take(&table, &words, request, diag))
            continue;
        if (**words == '-')
            return diag_error(diag, NOWHERE, "ptxas has no option '%s'", *words);
        if (request->input)
            return diag_error(diag, NOWHERE, "ptxas takes one file at a time");
        request->input = *words++;
    }
    return !diag->errors;
}

static bool suits_gpu(const Request *request, Diag *diag, const PtxModule *module)
{
    if (!request->gpu)
        return true;
    if (!starts_with(request->gpu, "sm_"))
        return diag_error(diag, NOWHERE, "--gpu-name takes sm_NN, not '%s'", request->gpu);
    return module->target_sm <= strtoul(request->gpu + strlen("sm_"), NULL, 10) ||
           diag_error(diag, NOWHERE, "'%s' targets sm_%u, which is later than %s", request->input,
                      module->target_sm, request->gpu);
}

/* Triton's LLVM gives the Nth line of a piece of inline PTX the Nth source line from its statement,
 * as if the piece were spelt out there. Without those marks it all belongs to the statement. */
static void blank_inline_locations(char *ptx)
{
    bool is_inline = false;
    for (char *line = ptx; line && *(line += strspn(line, " \t\r\n"));
         line += strcspn(line, "\n")) {
        if (starts_with(line, "// begin inline asm") || starts_with(line, "// end inline asm"))
            is_inline = starts_with(line, "// begin");
        else if (is_inline && (starts_with(line, ".loc\t") || starts_with(line, ".loc ")))
            memset(line, ' ', strcspn(line, "\n"));
    }
}

static bool wrap(const Request *request, Diag *diag)
{
    Arena *arena = diag->text.arena;
    Text ptx = {.arena = arena};
    if (!request->input)
        return diag_error(diag, NOWHERE, "ptxas needs a PTX file");
    if (!file_read(request->input, &ptx))
        return diag_error(diag, NOWHERE, "cannot read '%s': %s", request->input, strerror(errno));
    blank_inline_locations(ptx.bytes);
    const char *text = text_string(&ptx);
    const PtxModule *module = ptx_parse(arena, diag, request->input, text, strlen(text));
    if (!module || !suits_gpu(request, diag, module))
        return false;
    FatbinImage image = {.kind = FATBIN_PTX,
                         .relocatable = request->relocatable,
                         .debug = request->debug,
                         .arch = module->target_sm,
                         .data = text,
                         .size = strlen(text)};
    size_t size;
    void *fatbin = fatbin_pack(&image, 1, &size);
    bool is_written = fatbin && file_write(request->output, fatbin, size);
    if (!is_written)
        diag_error(diag, NOWHERE, "cannot write '%s': %s", request->output, strerror(errno));
    free(fatbin);
    return is_written;
}

static bool serve(const Request *request, Diag *diag)
{
    if (request->version) {
        /* Tools read the release from the last line, and key their caches by the whole text. */
        puts("ptxas: Heddle " HEDDLE_VERSION ", which writes a fatbin of PTX\n"
             "Cuda compilation tools, release " CUDA_MAJOR "." CUDA_MINOR ", V" CUDA_MAJOR
             "." CUDA_MINOR "." CUDA_BUILD);
        return true;
    }
    if (request->help) {
        puts("Usage: ptxas [OPTION]... FILE.ptx\n"
             "Checks PTX and wraps it in Heddle's fatbin, which cuModuleLoad accepts.\n");
        option_print_table(stdout, &table);
        return true;
    }
    return wrap(request, diag);
}

int main(int argc, char **argv)
{
    static Arena arena;
    Diag diag = {.text.arena = &arena};
    Request request = {.output = "elf.o"};
    bool is_done = argc > 0 && parse_options(&request, &diag, (const char *const *)argv + 1) &&
                   serve(&request, &diag);
    diag_flush(&diag);
    return is_done ? 0 : 1;
}
