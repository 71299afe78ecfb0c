/* Projects pass -Xcompiler options that were written for GCC, and Clang lacks some. Rather than
 * keep a list, we let Clang name them and run it again without. */
#include <string.h>

#include "base/os/process.h"
#include "compiler/driver/build.h"

/* An error about the command line has no place in a source. */
static bool may_be_about_options(const Step *step)
{
    VEC_FOR_EACH (message, &step->messages) {
        if (message->severity == MESSAGE_ERROR && !message->at.file)
            return true;
    }
    return false;
}

/* Each is between two newlines. */
static const char *refused_options(Build *build, const Step *step)
{
    const char *program = step->command.items[0];
    bool is_front_end = strcmp(program, build->tools.front_end) == 0;
    bool is_clang = build->tools.clang && strcmp(program, build->tools.clang) == 0;
    if (!(is_front_end || is_clang) || !may_be_about_options(step))
        return "";
    Words words = {0};
    WORDS_ADD(build->arena, &words, build->tools.front_end, "--name-refused-options");
    for (uint32_t i = is_front_end; i < step->command.count; i++)
        VEC_PUSH(build->arena, &words, step->command.items[i]);
    VEC_PUSH(build->arena, &words, NULL);
    ProcessResult result =
        process_run(&(ProcessSpec){.path = words.items[0], .words = words.items}, "", 0);
    const char *refused = arena_printf(build->arena, "\n%s", result.output ? result.output : "");
    process_result_free(&result);
    return refused;
}

static bool remove_word(Words *words, const char *word)
{
    uint32_t before = words->count;
    words->count = 0;
    for (uint32_t i = 0; i < before; i++) {
        if (strcmp(words->items[i], word) != 0)
            words->items[words->count++] = words->items[i];
    }
    return words->count < before;
}

bool gcc_options_drop(Build *build, Step *step)
{
    const char *refused = build->options->host.count ? refused_options(build, step) : "";
    bool dropped = false;
    VEC_FOR_EACH (option, &build->options->host) {
        if (!strstr(refused, arena_printf(build->arena, "\n%s\n", *option)))
            continue;
        dropped |= remove_word(&step->command, *option);
        const char *quoted = arena_printf(build->arena, "'%s'", *option);
        if (!build->options->no_warnings && !map_get_string(&build->printer.shown, quoted))
            diag_warning(build->diag, NOWHERE,
                         "Clang lacks the host option %s, and goes without it", quoted);
        map_put_string(&build->printer.shown, quoted, build);
    }
    return dropped;
}
