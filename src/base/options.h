/* Command lines. Each program lists its options in a table, and this reads and describes them. */
#pragma once

#include <stdio.h>

#include "base/diag.h"

typedef struct Option Option;

/* An option as it stands on a command line. */
typedef struct OptionUse {
    const Option *option;
    const char *word;
    const char *value; /* NULL if it has none */
    void *target;      /* the program's settings */
    Diag *diag;
} OptionUse;

struct Option {
    const char *long_name, *short_name; /* without dashes; the short one may be NULL */
    /* The value's name in the help, or NULL for a flag. "a|b" lists its choices, and brackets
     * around it make it optional. */
    const char *value;
    bool (*apply)(const OptionUse *use); /* NULL for an option that is accepted and ignored */
    size_t field;                        /* for `apply`: usually an offset in the settings */
    const char *help;
};

typedef struct OptionTable {
    const Option *rows; /* one with no name is a heading */
    size_t count;
    bool mixes_dashes; /* either name may follow one dash or two, as with nvcc */
} OptionTable;

/* The row that `word` spells, or NULL. Sets `value` to what follows an equals sign, or NULL. */
const Option *option_find(const OptionTable *table, const char *word, const char **value);

/* Applies the option in **words, and moves past it and its value. `words` ends in NULL. */
bool option_apply(const Option *option, const char *joined_value, const char *const **words,
                  void *target, Diag *diag);

/* Finds and applies. False means that **words is no option of the table; errors go to `diag`. */
bool option_take(const OptionTable *table, const char *const **words, void *target, Diag *diag);

static inline void *option_field(const OptionUse *use)
{
    return (char *)use->target + use->option->field;
}

/* For `apply`. They set a bool, a string, an unsigned, and an int to the choice's position. */
bool option_set_flag(const OptionUse *use);
bool option_set_string(const OptionUse *use);
bool option_set_number(const OptionUse *use);
bool option_set_choice(const OptionUse *use);

/* The value's position among the option's choices; or -1, after an error. */
int option_choice(const OptionUse *use);
/* Says that the option takes `wanted`, and returns false. */
bool option_refuse_value(const OptionUse *use, const char *wanted);

/* A row's line in the help. */
void option_print(FILE *out, const Option *option);
/* The lines of all rows that have help. */
void option_print_table(FILE *out, const OptionTable *table);
