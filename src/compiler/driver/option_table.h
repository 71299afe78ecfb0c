/* What the parser, the help and the spelling advice know about each option. */
#pragma once

#include "compiler/driver/options.h"

typedef enum {
    ACTION_HEADING,
    ACTION_FLAG,    /* sets the bool at `field` */
    ACTION_STRING,  /* sets the string at `field` */
    ACTION_NUMBER,  /* sets the unsigned at `field` */
    ACTION_SETTING, /* sets the Setting at `field` from true or false */
    ACTION_LIST,    /* splits the value at commas, onto the Words at `field` */
    ACTION_FOLDERS, /* the same, unless the whole value names a folder */
    ACTION_PHASE,   /* `field` is the Phase */
    ACTION_CALL,
    ACTION_IGNORE,
    ACTION_REFUSE, /* `help` says why */
} OptionAction;

typedef struct {
    const char *long_name, *short_name; /* without dashes; a one-letter name may touch its value */
    const char *value;                  /* its name in the help, or NULL if the option takes none */
    OptionAction action;
    size_t field;
    bool (*call)(Options *options, const char *value);
    const char *help;
} OptionRow;

extern const OptionRow option_table[];
extern const size_t option_count;

/* The row that `word` spells, and in `value` what is joined to it, or NULL. */
const OptionRow *option_find(const char *word, const char **value);

bool options_set_phase(Options *options, Phase phase, const char *option);
bool options_read_file(Options *options, const char *path);

/* Follows an error about `word` with what was probably meant, if anything comes to mind. */
void option_advise(Options *options, const char *word);
/* Whether `word` is really two, as in -arch=sm_80-O3. Says so if it is. */
bool option_advise_split(Options *options, const char *word);
