/* Source as editors save it and as web pages hand it over. */
#pragma once

#include "base/text.h"

/* Turns UTF-16 and UTF-32 into UTF-8, makes every kind of blank in code a plain space, and keeps a
 * double-byte comment from swallowing the next line. Strings stay as they are. */
void characters_normalise(Text *text);

/* Names the first character in a line of code that only looks like punctuation, and says what to
 * type in its place. NULL if there is none. */
const char *characters_explain_lookalike(Arena *arena, const char *line);
