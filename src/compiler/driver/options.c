#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compiler/driver/option_table.h"

enum { MOST_OPTION_FILES = 256 };

static bool is_one_of(const char *word, const char *choices)
{
    size_t length = strlen(word);
    for (const char *at = choices; *at; at += strspn(at, " ")) {
        size_t choice = strcspn(at, " ");
        if (choice == length && memcmp(at, word, length) == 0)
            return true;
        at += choice;
    }
    return false;
}

const Option *option_find_joined(const char *word, const char **value)
{
    const Option *exact = option_find(&option_table, word, value), *joined = NULL;
    if (exact || *word != '-' || word[1] == '-')
        return exact;
    for (size_t i = 0; i < option_table.count; i++) {
        const Option *row = &option_table.rows[i];
        bool begins = row->value && row->short_name && starts_with(word + 1, row->short_name);
        if (begins && (!row->short_name[1] || starts_with(word, "-isystem/")))
            joined = row;
    }
    /* -march=native is not -m, nor -traditional a thread count. */
    if (joined && strchr("mt", word[1]) && !strchr("0123456789", word[2]))
        return NULL;
    *value = joined ? word + 1 + strlen(joined->short_name) : NULL;
    return joined;
}

bool options_set_phase(Options *options, Phase phase, const char *option)
{
    Phase old = options->phase;
    /* Makefiles put -c beside -dlink, -M and the like. */
    bool old_yields =
        !options->phase_option || old == phase || (old == PHASE_OBJECT && phase != PHASE_LINK);
    bool new_yields = phase == PHASE_OBJECT && old != PHASE_LINK;
    if (old_yields) {
        options->phase = phase;
        options->phase_option = option;
    }
    return old_yields || new_yields ||
           diag_error(options->diag, NOWHERE, "%s and %s ask for different results; give only one",
                      options->phase_option, option);
}

static bool refuse_value(Options *options, const char *option, const char *value, const char *want)
{
    diag_error(options->diag, NOWHERE, "%s takes %s, not '%s'", option, want, value);
    option_advise_split(options, value);
    return false;
}

/* People type these without -Xcompiler, and they can mean nothing else. */
static bool is_plain_host_option(const char *word)
{
    return is_one_of(word, "-fopenmp -fPIC -fpic -pthread -rdynamic -Wall -Wextra --coverage") ||
           starts_with(word, "-fsanitize=") || starts_with(word, "-Wl,") ||
           starts_with(word, "-march=");
}

/* With no value after them, these two are the host compiler's. */
static bool stands_alone(const char *word, const char *next)
{
    return is_one_of(word, "-O -Werror") && (!next || *next == '-' || strchr(next, '.'));
}

static bool take_option(Options *options, const Option *row, const char *value,
                        const char *const **words)
{
    if (option_apply(row, value, words, options, options->diag))
        return true;
    if (value)
        option_advise_split(options, value);
    return false;
}

static bool parse_words(Options *options, const Words *words)
{
    Words ended = {0};
    words_append(options->arena, &ended, words);
    VEC_PUSH(options->arena, &ended, NULL);
    for (const char *const *rest = ended.items; *rest;) {
        const char *word = *rest, *value;
        bool is_for_host = stands_alone(word, rest[1]);
        const Option *row = is_for_host ? NULL : option_find_joined(word, &value);
        if (row) {
            if (!take_option(options, row, value, &rest))
                return false;
            continue;
        }
        rest++;
        if (is_for_host) {
            VEC_PUSH(options->arena, &options->host, word);
        } else if (*word == '@') {
            if (!options_read_file(options, word + 1))
                return false;
        } else if (*word != '-') {
            if (*word)
                VEC_PUSH(options->arena, &options->inputs, (Input){INPUT_LINKED, word});
        } else {
            VEC_PUSH(options->arena, &options->host, word);
            if (!options->first_unknown && !is_plain_host_option(word))
                options->first_unknown = word;
        }
    }
    return true;
}

bool options_read_file(Options *options, const char *path)
{
    if (options->option_files.count >= MOST_OPTION_FILES)
        return diag_error(options->diag, NOWHERE,
                          "more than %d options files; does '%s' name itself?", MOST_OPTION_FILES,
                          path);
    Text text = {.arena = options->arena};
    if (!file_read(path, &text))
        return diag_error(options->diag, NOWHERE, "cannot read the options file '%s': %s", path,
                          strerror(errno));
    VEC_PUSH(options->arena, &options->option_files, path);
    Words words = {0};
    words_split(options->arena, &words, text_string(&text), false);
    return parse_words(options, &words);
}

static bool classify(Options *options, Input *input)
{
    const char *extension = path_extension(input->path), *language = options->language;
    if (is_one_of(extension, ".o .obj .a .lib .so .lo") || strstr(path_name(input->path), ".so."))
        input->kind = INPUT_LINKED;
    else if (language ? strcmp(language, "cu") == 0 : is_one_of(extension, ".cu .CU"))
        input->kind = INPUT_CUDA;
    else if (language ? strcmp(language, "c") == 0 : strcmp(extension, ".c") == 0)
        input->kind = INPUT_C;
    else if (language || is_one_of(extension, ".cpp .cc .cxx .C .c++ .ii"))
        input->kind = INPUT_CXX;
    else if (strcmp(extension, ".ptx") == 0)
        input->kind = INPUT_PTX;
    else {
        diag_error(options->diag, NOWHERE, "cannot tell what kind of file '%s' is", input->path);
        option_advise(options, input->path);
        return false;
    }
    return true;
}

/* Meson tests nvcc with --run "NAME.exe", in quotes that it means for a shell. */
static void notice_built_program(Options *options)
{
    if (!options->run || options->inputs.count != 1 ||
        options->inputs.items[0].kind != INPUT_LINKED)
        return;
    const char *path = options->inputs.items[0].path;
    if (*path == '"' && ends_with(path + 1, "\""))
        path = arena_strndup(options->arena, path + 1, strlen(path) - 2);
    if (ends_with(path, ".exe")) {
        options->built_program = path;
        options->inputs.count = 0;
    }
}

static bool check_choice(Options *options, const char *option, const char *value,
                         const char *choices)
{
    return !value || is_one_of(value, choices) ||
           refuse_value(options, option, value,
                        arena_printf(options->arena, "one of: %s", choices));
}

/* Two of them matter without NVIDIA's assembler: a kernel may need its register limit to launch. */
static void read_ptxas_options(Options *options)
{
    const Words *words = &options->ptxas_options;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *name = word + strspn(word, "-");
        options->resource_usage |= is_one_of(word, "-v --verbose");
        if (starts_with(name, "maxrregcount="))
            options->max_registers = strtoul(strchr(name, '=') + 1, NULL, 10);
        else if (strcmp(name, "maxrregcount") == 0 && i + 1 < words->count)
            options->max_registers = strtoul(words->items[i + 1], NULL, 10);
    }
}

static bool is_question(const char *host_option)
{
    return is_one_of(host_option, "--version -dumpversion -dumpfullversion -dumpmachine") ||
           starts_with(host_option, "-print-");
}

bool options_parse(Options *options, const Words *words)
{
    if (!parse_words(options, words))
        return false;
    if (options->first_unknown && !options->forward_unknown) {
        diag_error(options->diag, NOWHERE, "unknown option '%s'", options->first_unknown);
        option_advise(options, options->first_unknown);
        return false;
    }
    if (!check_choice(options, "-x", options->language, "c c++ cu") ||
        !check_choice(options, "-O", options->optimisation, "0 1 2 3 4 5 s z g fast") ||
        !check_choice(
            options, "-std", options->standard,
            "c++03 c++11 c++14 c++17 c++20 c++23 gnu++11 gnu++14 gnu++17 gnu++20 gnu++23") ||
        !check_choice(options, "--default-stream", options->default_stream,
                      "legacy null per-thread") ||
        !check_choice(options, "--cudart", options->cudart, "static shared hybrid none"))
        return false;
    if (options->run && options->phase != PHASE_LINK)
        return diag_error(options->diag, NOWHERE, "-run needs a program, which %s does not make",
                          options->phase_option);
    read_ptxas_options(options);
    VEC_FOR_EACH (option, &options->host) {
        options->asks_host_compiler |= is_question(*option);
        options->no_warnings |= strcmp(*option, "-w") == 0;
        if (strcmp(*option, "-export-dynamic") == 0)
            *option = "-rdynamic"; /* the name that Clang knows too */
    }
    /* The input is then a dummy, such as ".c". */
    if (options->asks_host_compiler)
        return true;
    notice_built_program(options);
    VEC_FOR_EACH (input, &options->inputs) {
        if (input->kind != INPUT_LIBRARY && !classify(options, input))
            return false;
    }
    return true;
}
