/* What the parser, the help and the spelling advice know about each option. */
#pragma once

#include "base/options.h"
#include "compiler/driver/options.h"

extern const OptionTable option_table;

/* As option_find, but a one-letter name may also touch its value, as in -O3. */
const Option *option_find_joined(const char *word, const char **value);

bool options_set_phase(Options *options, Phase phase, const char *option);
bool options_read_file(Options *options, const char *path);

/* Follows an error about `word` with what was probably meant, if anything comes to mind. */
void option_advise(Options *options, const char *word);
/* Whether `word` is really two, as in -arch=sm_80-O3. Says so if it is. */
bool option_advise_split(Options *options, const char *word);
