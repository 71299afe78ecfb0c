/* A request becomes a build of a fatbin, in that build's scratch folder. */
#include "compiler/nvrtc/compile.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "compiler/driver/build_cache.h"
#include "compiler/driver/foreign_sdk.h"
#include "compiler/driver/search_path.h"
#include "compiler/driver/stages.h"
#include "compiler/nvrtc/message.h"
#include "compiler/ptxgen/lowered_names.h"

/* NVRTC's options that nvcc lacks, and what each adds to the command line. */
static const struct {
    const char *spelling, *word;
} own_options[] = {
    {"default-device", "-D__HEDDLE_DEFAULT_DEVICE"},
    {"device-as-default-execution-space", "-D__HEDDLE_DEFAULT_DEVICE"},
    {"builtin-move-forward=false", "-D__HEDDLE_NO_BUILTIN_MOVE_FORWARD"},
    {"builtin-initializer-list=false", "-D__HEDDLE_NO_BUILTIN_INITIALIZER_LIST"},
    {"device-int128", "-D__CUDACC_RTC_INT128__"},
    {"minimal", "-D__CUDACC_RTC_MINIMAL__"},
    {"builtin-", NULL},
    {"brief-diagnostics", NULL},
    {"create-pch", NULL},
    {"fdevice-", NULL},
    {"frandom-seed", NULL},
    {"instantiate-templates-in-pch", NULL},
    {"no-cache", NULL},
    {"no-source-include", NULL},
    {"opt-info", NULL},
    {"optimization-info", NULL},
    {"pch", NULL},
    {"time", NULL},
    {"use-pch", NULL},
    {"version-ident", NULL},
};

/* Our form of LTO IR is relocatable PTX: the assembler inlines across modules once they are linked.
 */
static bool asks_for_lto(const char *option)
{
    const char *name = option + strspn(option, " -");
    return strcmp(name, "dlto") == 0 || strcmp(name, "dlink-time-opt") == 0;
}

static void add_option(Options *options, Words *words, const char *option)
{
    Arena *arena = options->arena;
    option += strspn(option, " ");
    const char *name = option + strspn(option, "-");
    if (asks_for_lto(option)) {
        WORDS_ADD(arena, words, "-rdc=true");
        return;
    }
    for (size_t i = 0; name > option && i < ARRAY_LEN(own_options); i++) {
        if (starts_with(name, own_options[i].spelling)) {
            WORDS_ADD(arena, words, own_options[i].word);
            return;
        }
    }
    /* One string may hold an option and its value: "-I dir". But "-Imy dir" names one folder. */
    size_t length = strcspn(option, " =");
    const char *rest = option + length + strspn(option + length, " ");
    bool is_one_folder =
        starts_with(option, "-I") && length > strlen("-I") && *rest && *rest != '-';
    if (option[length] == ' ' && name > option && !is_one_folder)
        WORDS_ADD(arena, words, arena_strndup(arena, option, length), rest);
    else
        WORDS_ADD(arena, words, option);
}

static unsigned default_arch(void)
{
    return targets_current(0);
}

static bool configure(Options *options, const Text *request)
{
    Words given = message_strings(options->arena, request, FIELD_OPTION), words = {0};
    WORDS_ADD(options->arena, &words, "-fatbin", "--cpu", "none", "--extended-lambda");
    VEC_FOR_EACH (option, &given)
        add_option(options, &words, *option);
    if (!options_parse(options, &words) || !targets_resolve(options, default_arch))
        return false;
    if (options->inputs.count || options->output || options->dry_run || options->keep ||
        options->write_dependencies || options->targets.count > 1)
        return diag_error(options->diag, NOWHERE,
                          "NVRTC compiles for one architecture, and names and writes no files");
    options->is_for_nvrtc = options->is_freestanding = true;
    return true;
}

/* Python packages carry copies of NVIDIA's half-precision headers, which must not hide ours. */
static bool bundles_toolkit_headers(Arena *arena, const char *folder)
{
    bool is_ours = file_exists(arena_printf(arena, "%s/heddle/prelude.h", folder));
    return !is_ours && !sdk_is_include_folder(arena, folder) &&
           file_exists(arena_printf(arena, "%s/cuda_fp16.hpp", folder));
}

/* Relative names meant the program's folder, which the build is about to leave. */
static void anchor_folders(Options *options, const char *source_name)
{
    Arena *arena = options->arena;
    Words folders = {0};
    WORDS_ADD(arena, &folders, ".");
    VEC_FOR_EACH (folder, &options->include_folders) {
        const char *path = path_absolute(arena, *folder);
        if (bundles_toolkit_headers(arena, path))
            WORDS_ADD(arena, &options->preprocessor, "-idirafter", path);
        else
            WORDS_ADD(arena, &folders, path);
    }
    options->include_folders = folders;
    VEC_FOR_EACH (folder, &options->system_folders)
        *folder = path_absolute(arena, *folder);
    WORDS_ADD(arena, &options->preprocessor, "-iquote",
              path_absolute(arena, path_folder(arena, source_name)), "-iquote",
              path_absolute(arena, "."));
}

static void place_headers(Build *build, const Text *request)
{
    Words names = message_strings(build->arena, request, FIELD_HEADER_NAME);
    Words texts = message_strings(build->arena, request, FIELD_HEADER);
    for (uint32_t i = 0; i < min_u32(names.count, texts.count); i++)
        VEC_PUSH(build->arena, &build->virtual_files,
                 (VirtualFile){path_absolute(build->arena, names.items[i]), texts.items[i]});
}

static Text whole_source(const Options *options, const Text *request)
{
    Text source = {.arena = options->arena};
    text_printf(&source, "%s\n\n", message_field(request, FIELD_SOURCE).bytes);

    Words expressions = message_strings(options->arena, request, FIELD_EXPRESSION);
    for (uint32_t i = 0; i < expressions.count; i++)
        text_printf(&source,
                    "#line 1 \"name expression\"\n"
                    "__device__ const void *" NAME_VARIABLE "%u = (const void *)(%s);\n",
                    i, expressions.items[i]);
    return source;
}

static bool wants_lto_ir(Arena *arena, const Text *request)
{
    Words options = message_strings(arena, request, FIELD_OPTION);
    bool wants = false;
    VEC_FOR_EACH (option, &options)
        wants |= asks_for_lto(*option);
    return wants;
}

static void put_products(Build *build, const Text *request, const Text *bytes, Text *reply)
{
    Fatbin fatbin;
    FatbinImage ptx = {.data = ""};
    fatbin_open(&fatbin, bytes->bytes, bytes->length);
    fatbin_best_image(&fatbin, FATBIN_PTX, 0, &ptx);
    message_put(reply, FIELD_PTX, ptx.data, ptx.size);
    if (wants_lto_ir(build->arena, request))
        message_put(reply, FIELD_LTO_IR, ptx.data, ptx.size);
    for (const char *at = ptx.data; (at = strstr(at, "\n" NAME_COMMENT));) {
        at += strlen("\n" NAME_COMMENT);
        message_put(reply, FIELD_LOWERED, at, strcspn(at, "\n"));
    }
    if (build->options->arch && build->options->targets.items[0].real.count)
        message_put(reply, FIELD_CUBIN, bytes->bytes, bytes->length);
}

static void put_files(Build *build, Text *reply)
{
    Words files = {0};
    if (!search_path_note_misses(build))
        return;
    build_note_tools(build);
    VEC_FOR_EACH (path, &build->files_read) {
        const char *file = file_list_path(*path);
        bool is_virtual = file == *path && !file_exists(file);
        if (*file == '/' && !is_virtual && !starts_with(file, build->scratch))
            VEC_PUSH(build->arena, &files, *path);
    }
    Text list = file_list_pack(build->arena, &files);
    message_put(reply, FIELD_FILES, list.bytes, list.length);
}

/* Such headers, which Thrust, CUB and libcu++ include, clash with the freestanding prelude. */
static bool failed_in_host_header(const Build *build)
{
    VEC_FOR_EACH (step, &build->steps) {
        VEC_FOR_EACH (message, &(*step)->messages) {
            if (message->severity == MESSAGE_ERROR && (strstr(message->printed, "/include/c++/") ||
                                                       strstr(message->printed, "/cuda_wrappers/")))
                return true;
        }
    }
    return false;
}

static bool compile_source(Build *build, const char *name, Text *fatbin)
{
    Input input = {INPUT_CUDA, name};
    Product product = compile_plan(build, &input, name);
    return plan_run(build) && build_read(build, product.path, fatbin);
}

static bool compile_with_host_headers(Build *build, const char *name, Text *fatbin)
{
    /* The log starts again. */
    if (ftruncate(STDERR_FILENO, 0) == 0)
        fseek(stderr, 0, SEEK_SET);
    build->printer.errors = 0;
    build->printer.shown = (Map){.arena = build->arena};
    build->options->is_freestanding = false;
    return compile_source(build, name, fatbin);
}

static bool build_fatbin(Build *build, const Text *request, Text *reply)
{
    const char *given = message_field(request, FIELD_NAME).bytes, *name = path_name(given);
    if (strchr("-.@", *name) || strlen(name) > NAME_MAX || starts_with(name, "tmp"))
        name = "default_program";
    anchor_folders(build->options, given);
    if (chdir(build->scratch) != 0)
        return diag_error(build->diag, NOWHERE, "cannot enter '%s'", build->scratch);
    place_headers(build, request);
    Text source = whole_source(build->options, request), fatbin;
    if (!build_write(build, name, source.bytes, source.length))
        return false;
    if (!compile_source(build, name, &fatbin) &&
        !(failed_in_host_header(build) && compile_with_host_headers(build, name, &fatbin)))
        return false;
    put_products(build, request, &fatbin, reply);
    put_files(build, reply);
    return true;
}

nvrtcResult rtc_compile(Arena *arena, Diag *diag, const Text *request, Text *reply)
{
    Options options = {.arena = arena, .diag = diag};
    Build build = {
        .arena = arena, .diag = diag, .options = &options, .tools = toolchain_find(arena)};
    if (!configure(&options, request))
        return NVRTC_ERROR_INVALID_OPTION;
    if (!toolchain_can_compile(&build.tools, diag)) {
        message_put_string(reply, FIELD_NO_COMPILER, "");
        return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
    }
    bool built = build_open(&build) && build_fatbin(&build, request, reply);
    build_close(&build);
    return built ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}
