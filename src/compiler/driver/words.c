#include <ctype.h>
#include <string.h>

#include "compiler/driver/options.h"

void words_add(Arena *arena, Words *words, const char *const *list)
{
    for (; *list; list++)
        VEC_PUSH(arena, words, *list);
}

void words_append(Arena *arena, Words *words, const Words *more)
{
    VEC_FOR_EACH (word, more)
        VEC_PUSH(arena, words, *word);
}

bool words_have_prefix(const Words *words, const char *prefix)
{
    VEC_FOR_EACH (word, words) {
        if (starts_with(*word, prefix))
            return true;
    }
    return false;
}

void words_split(Arena *arena, Words *words, const char *text, bool at_commas)
{
    Text word = {.arena = arena};
    char quote = 0;
    for (const char *at = text;; at++) {
        if (!*at || (!quote && (isspace((unsigned char)*at) || (at_commas && *at == ',')))) {
            if (word.length)
                VEC_PUSH(arena, words, word.bytes);
            if (!*at)
                return;
            word = (Text){.arena = arena};
        } else if (*at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\$`", at[1]))) {
            if (*++at != '\n')
                text_append(&word, at, 1);
        } else if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = quote ? 0 : *at;
        } else {
            text_append(&word, at, 1);
        }
    }
}

const char *word_quoted(Arena *arena, const char *word)
{
    const char *at = word;
    while (isalnum((unsigned char)*at) || (*at && strchr("+,-./:=@_", *at)))
        at++;
    if (!*at && *word)
        return word;
    Text quoted = {.arena = arena};
    text_puts(&quoted, "\"");
    for (at = word; *at; at++)
        text_printf(&quoted, strchr("\"\\$`", *at) ? "\\%c" : "%c", *at);
    text_puts(&quoted, "\"");
    return quoted.bytes;
}
