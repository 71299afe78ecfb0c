/* A build depends on the headers that it read, and also on there being none of the same name
 * earlier on the search path, and none where __has_include found nothing. */
#pragma once

#include "compiler/driver/build.h"

/* Adds those places to `files_read`, and likewise for libraries. Returns false if they cannot be
 * known, so that the result must not be cached. */
bool search_path_note_misses(Build *build);

/* The folders in one variable, and those in CPATH and all its kin. */
Words search_path_of_variable(Arena *arena, const char *variable);
Words search_path_of_environment(Arena *arena);

/* The folders that options and variables put ahead of the system's, as absolute paths. */
Words search_path_user_folders(const Build *build);

/* Whether one of those folders holds a header that would be read in place of one of `files`. */
bool search_path_shadows(Build *build, const Words *files);

/* Whether one of `files` was found through the environment's folders, other than Heddle's own. */
bool search_path_environment_holds(const Build *build, const Words *files);
