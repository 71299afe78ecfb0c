#include "base/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool spells(const char *text, const char *name, const char **value)
{
    if (!name || !starts_with(text, name))
        return false;
    text += strlen(name);
    *value = *text == '=' ? text + 1 : NULL;
    return !*text || *text == '=';
}

const Option *option_find(const OptionTable *table, const char *word, const char **value)
{
    bool is_long = starts_with(word, "--");
    for (size_t i = 0; *word == '-' && i < table->count; i++) {
        const Option *row = &table->rows[i];
        const char *usual = is_long ? row->long_name : row->short_name;
        const char *other = is_long ? row->short_name : row->long_name;
        if (spells(word + 1 + is_long, usual, value) ||
            (table->mixes_dashes && spells(word + 1 + is_long, other, value)))
            return row;
    }
    *value = NULL;
    return NULL;
}

static int find_choice(const char *choices, const char *word)
{
    const char *at = choices + (*choices == '[');
    for (int position = 0; *at; position++) {
        size_t length = strcspn(at, "|]");
        if (strlen(word) == length && memcmp(at, word, length) == 0)
            return position;
        at += length + (at[length] != '\0');
    }
    return -1;
}

static bool takes_as_value(const Option *option, const char *next)
{
    if (!option->value || !next)
        return false;
    if (*option->value != '[')
        return true;
    return strchr(option->value, '|') ? find_choice(option->value, next) >= 0 : *next != '-';
}

bool option_apply(const Option *option, const char *joined_value, const char *const **words,
                  void *target, Diag *diag)
{
    OptionUse use = {option, *(*words)++, joined_value, target, diag};
    if (!use.value && takes_as_value(option, **words))
        use.value = *(*words)++;
    if (use.value && !option->value)
        return diag_error(diag, NOWHERE, "--%s takes no value", option->long_name);
    if (!use.value && option->value && *option->value != '[')
        return diag_error(diag, NOWHERE, "%s needs a value: %s %s", use.word, use.word,
                          option->value);
    return !option->apply || option->apply(&use);
}

bool option_take(const OptionTable *table, const char *const **words, void *target, Diag *diag)
{
    const char *value;
    const Option *option = option_find(table, **words, &value);
    if (option)
        option_apply(option, value, words, target, diag);
    return option;
}

bool option_refuse_value(const OptionUse *use, const char *wanted)
{
    return diag_error(use->diag, NOWHERE, "--%s takes %s, not '%s'", use->option->long_name, wanted,
                      use->value);
}

bool option_set_flag(const OptionUse *use)
{
    *(bool *)option_field(use) = true;
    return true;
}

bool option_set_string(const OptionUse *use)
{
    *(const char **)option_field(use) = use->value;
    return true;
}

bool option_set_number(const OptionUse *use)
{
    bool is_digits = *use->value && !use->value[strspn(use->value, "0123456789")];
    unsigned long long number = strtoull(use->value, NULL, 10);
    if (!is_digits || number > INT_MAX)
        return option_refuse_value(use, "a whole number");
    *(unsigned *)option_field(use) = (unsigned)number;
    return true;
}

/* "a, b or c" of "a|b|c". */
static const char *spell_choices(Arena *arena, const char *choices)
{
    Text text = {.arena = arena};
    const char *last = strrchr(choices, '|');
    for (const char *at = choices; *at; at++) {
        if (*at == '|')
            text_puts(&text, at == last ? " or " : ", ");
        else
            text_append(&text, at, 1);
    }
    return text_string(&text);
}

int option_choice(const OptionUse *use)
{
    int position = find_choice(use->option->value, use->value);
    if (position < 0)
        option_refuse_value(use, spell_choices(use->diag->text.arena, use->option->value));
    return position;
}

bool option_set_choice(const OptionUse *use)
{
    int position = option_choice(use);
    if (position >= 0)
        *(int *)option_field(use) = position;
    return position >= 0;
}

void option_print(FILE *out, const Option *option)
{
    enum { HELP_COLUMN = 38 };
    if (!option->long_name) {
        fprintf(out, "\n%s:\n", option->help);
        return;
    }
    int width = fprintf(out, "  --%s", option->long_name);
    if (option->short_name)
        width += fprintf(out, ", -%s", option->short_name);
    if (option->value)
        width += fprintf(out, " %s", option->value);
    if (option->help && width >= HELP_COLUMN - 1)
        fprintf(out, "\n%*s%s", HELP_COLUMN, "", option->help);
    else if (option->help)
        fprintf(out, "%*s%s", HELP_COLUMN - width, "", option->help);
    fputc('\n', out);
}

void option_print_table(FILE *out, const OptionTable *table)
{
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].help)
            option_print(out, &table->rows[i]);
}
