/* Whole files and paths, for commands. On failure errno says why. */
#pragma once

#include "base/text.h"

/* Appends the file to `contents`. */
bool file_read(const char *path, Text *contents);
bool file_write(const char *path, const void *bytes, size_t size);
bool file_exists(const char *path);
/* Whether both exist and are one, through whatever links. */
bool file_is_same(const char *path, const char *other);

/* Moves a file, across file systems too, so that `to` is never seen half-written. A `to` that is
 * not a regular file, such as /dev/null, is written into. */
bool file_publish(const char *from, const char *to);

/* TMPDIR, or /tmp. */
const char *temporary_folder(void);
/* Removes a folder that holds only files. */
void folder_remove(const char *path);

/* "c.tar.gz" of "a/b/c.tar.gz" */
const char *path_name(const char *path);
/* ".gz", or "" */
const char *path_extension(const char *path);
/* "c.tar" */
char *path_stem(Arena *arena, const char *path);
/* "a/b", or "." */
char *path_folder(Arena *arena, const char *path);
/* Leaves links unresolved, so the file need not exist. */
char *path_absolute(Arena *arena, const char *path);

/* Whether it is in the folders of the system, the compiler, CCCL or an installed Heddle; or is
 * one of Python's own modules, or an installed package's. */
bool path_is_system_header(const char *path);

/* The executable that a shell would run for `name`, or NULL. */
char *path_find_program(Arena *arena, const char *name);
