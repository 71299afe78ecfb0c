/* Guesses at what a mistyped command line meant. */
#include <string.h>

#include "base/file.h"
#include "compiler/driver/option_table.h"
#include "compiler/fixups/characters.h"

enum { LONGEST_NAME = 63 };

static size_t edit_distance(const char *a, size_t a_length, const char *b)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++)
        row[i] = i;
    for (; *b; b++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= a_length; i++) {
            size_t best = min_u64(diagonal + (a[i - 1] != *b), min_u64(row[i], row[i - 1]) + 1);
            diagonal = row[i];
            row[i] = best;
        }
    }
    return row[a_length];
}

static bool advise_spelling(Options *options, const char *word)
{
    const char *typed = word + strspn(word, "-"), *best = NULL;
    size_t length = strcspn(typed, "="), least = length / 4 + 1;
    bool is_long = false;
    for (size_t i = 0; length <= LONGEST_NAME && i < 2 * option_table.count; i++) {
        const Option *row = &option_table.rows[i / 2];
        const char *name = i % 2 ? row->long_name : row->short_name;
        size_t distance = name ? edit_distance(typed, length, name) : least;
        if (distance < least || (best && name && distance == least && i % 2 && word[1] == '-')) {
            least = distance;
            best = name;
            is_long = i % 2;
        }
    }
    if (best)
        diag_help(options->diag, NOWHERE, "did you mean '%s%s%s'?", is_long ? "--" : "-", best,
                  typed + length);
    return best != NULL;
}

/* Any word at all passes for -l or -o with a value, so those must stand alone. */
static bool is_surely_option(const char *word)
{
    const char *value;
    const Option *row = option_find_joined(word, &value);
    return row && (!value || value[-1] == '=' || strchr("ODIL", word[1]));
}

bool option_advise_split(Options *options, const char *word)
{
    for (const char *dash = word + strspn(word, "-"); *dash && (dash = strchr(dash + 1, '-'));) {
        if (is_surely_option(dash)) {
            diag_help(options->diag, NOWHERE,
                      "two words seem to have run together; put a space before '%s'", dash);
            return true;
        }
    }
    return false;
}

void option_advise(Options *options, const char *word)
{
    static const char *const headers[] = {".h", ".cuh", ".hpp"};
    bool is_header = false;
    for (size_t i = 0; i < ARRAY_LEN(headers); i++)
        is_header |= ends_with(word, headers[i]);

    if ((unsigned char)*word >= 0x80 && !file_exists(word) &&
        characters_explain_lookalike(options->arena, word))
        diag_help(options->diag, NOWHERE,
                  "an option starts with '-', not with the dash that web "
                  "pages print; type it again");
    else if (is_header)
        diag_help(options->diag, NOWHERE, "a header is #included, not named on the command line");
    else if (option_advise_split(options, word) || (*word == '-' && advise_spelling(options, word)))
        return;
    else if (*word == '-')
        diag_help(options->diag, NOWHERE,
                  "if it is for the host compiler, write '-Xcompiler %s'; 'heddle cc --help' lists "
                  "the options",
                  word);
    else
        diag_help(
            options->diag, NOWHERE,
            "sources end in .cu, .cpp or .c, or follow '-x cu'; the result's name follows -o");
}
