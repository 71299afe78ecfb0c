/* Projects pass -Xcompiler options that were written for GCC, and Clang lacks some. Rather than
 * keep a list, we let Clang name them and run it again without. */
#include <string.h>

#include "compiler/driver/build.h"

static bool is_refused(const Step *step, const char *quoted)
{
    static const char *const complaints[] = {"unknown argument", "unsupported option",
                                             "invalid argument"};
    VEC_FOR_EACH (message, &step->messages) {
        for (size_t i = 0; i < ARRAY_LEN(complaints); i++) {
            const char *text = strstr(message->text, complaints[i]);
            if (text && !message->at.file && strchr(text, '\'') == strstr(text, quoted) &&
                strchr(text, '\''))
                return true;
        }
    }
    return false;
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
    bool dropped = false;
    VEC_FOR_EACH (option, &build->options->host) {
        const char *quoted = arena_printf(build->arena, "'%s'", *option);
        if (!is_refused(step, quoted) || !remove_word(&step->command, *option))
            continue;
        dropped = true;
        if (!build->options->no_warnings && !map_get_string(&build->printer.shown, quoted))
            diag_warning(build->diag, NOWHERE,
                         "Clang lacks the host option %s, and goes without it", quoted);
        map_put_string(&build->printer.shown, quoted, build);
    }
    return dropped;
}
