/* Advice on what a build cannot find. The front end has its own on errors in source. */
#pragma once

#include "base/arena.h"

/* Each returns the cause and the mend, or NULL if the error says enough. */
const char *advice_for_header(Arena *arena, const char *name);
const char *advice_for_linker(Arena *arena, const char *message);
