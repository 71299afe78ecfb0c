#include "tools/prof/model/filter.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/demangle.h"
#include "base/text.h"

char *kernel_title(Arena *arena, const char *symbol)
{
    Text title = {.arena = arena};
    text_puts(&title, "");
    const char *name = demangle(arena, symbol);
    for (const char *at = name; *at; at++) {
        if (strcmp(at, ")") == 0 && at > name && at[-1] == '(')
            text_puts(&title, "void");
        if (*at == '*' && ends_with(text_string(&title), " const"))
            text_puts(&title, " ");
        text_append(&title, at, 1);
    }
    return title.bytes;
}

/* A C++ name has colons too, but only in pairs. */
static bool split_path(char *text, char *fields[FILTER_FIELDS])
{
    char *first = strchr(text, ':'), *second = first ? strchr(first + 1, ':') : NULL;
    char *last = strrchr(text, ':');
    size_t colons = 0;
    for (const char *at = text; *at; at++)
        colons += *at == ':';
    if (colons < 3 || colons % 2 == 0)
        return false;
    *first = *second = *last = '\0';
    memcpy((void *)fields, (char *[]){text, first + 1, second + 1, last + 1},
           FILTER_FIELDS * sizeof *fields);
    return true;
}

const char *filter_parse(Filter *filter, Arena *arena, const char *text)
{
    char *copy = arena_strdup(arena, text), *fields[FILTER_FIELDS] = {0};
    if (!split_path(copy, fields))
        fields[FILTER_NAME] = copy;
    *filter = (Filter){.name = fields[FILTER_NAME]};
    for (FilterField i = 0; i < FILTER_FIELDS; i++) {
        if (!fields[i] || !*fields[i])
            continue;
        const char *pattern =
            i == FILTER_NAME ? fields[i] : arena_printf(arena, "^(%s)$", fields[i]);
        int error = regcomp(&filter->patterns[i], pattern, REG_EXTENDED | REG_NOSUB);
        if (error) {
            char cause[128];
            regerror(error, &filter->patterns[i], cause, sizeof cause);
            return arena_printf(arena, "'%s' is no regular expression: %s", fields[i], cause);
        }
        filter->is_given[i] = true;
    }
    return NULL;
}

static bool matches(const Filter *filter, FilterField field, const char *text)
{
    return !filter->is_given[field] || regexec(&filter->patterns[field], text, 0, NULL, 0) == 0;
}

bool filter_takes_name(const Filter *filter, const char *title)
{
    if (!filter->is_given[FILTER_NAME] || starts_with(title, filter->name))
        return true;
    /* Without its parameters, so that `sum$` finds sum(int*), and `int` does not. */
    size_t length = strlen(title);
    for (int depth = 0; length && (depth || title[length - 1] == ')');) {
        length--;
        depth += (title[length] == ')') - (title[length] == '(');
    }
    Arena scratch = {0};
    bool found = matches(filter, FILTER_NAME, arena_strndup(&scratch, title, length));
    arena_free(&scratch);
    return found;
}

static bool matches_number(const Filter *filter, FilterField field, uint64_t number)
{
    char text[24];
    if (!filter->is_given[field])
        return true;
    snprintf(text, sizeof text, "%" PRIu64, number);
    return matches(filter, field, text);
}

bool filter_takes_launch(const Filter *filter, uint32_t context, uint32_t stream,
                         uint64_t invocation)
{
    return matches_number(filter, FILTER_CONTEXT, context) &&
           matches_number(filter, FILTER_STREAM, stream) &&
           matches_number(filter, FILTER_INVOCATION, invocation);
}
