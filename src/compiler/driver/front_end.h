/* What front_end.c, which runs Clang, shares with repairs.c, which answers its complaints. */
#pragma once

#include "compiler/driver/stages.h"
#include "compiler/fixups/tokens.h"

typedef struct {
    const char *path; /* absolute */
    Source source;
    bool needs_copy;
    const char *copy; /* what Clang reads in its place, or NULL */
} File;

typedef struct {
    const Input *input;
    Pass pass;
    const char *overlay, *rule; /* no overlay for a compiler other than Clang */
    VEC(File *) files;
    Map by_path, braced_macros;
    Words read;
    unsigned runs;
    Messages excused; /* errors of earlier runs, as warnings */
} FrontEnd;

/* NULL for a file that is not the user's. */
Source *front_end_source(Build *build, FrontEnd *front, const char *name);

/* The flag that declares the name which an error misses, if nvcc would have had it; or NULL. */
const char *implied_header_flag(Build *build, FrontEnd *front, const Message *error);

/* Edits the sources where nvcc would not have complained, and returns whether it also changed the
 * step's command. */
bool repairs_make(Build *build, FrontEnd *front, Step *step);
/* After the last run, adds a warning for each repair of which nvcc would have warned. */
void repairs_confess(Build *build, FrontEnd *front, Step *step);
