#pragma once

#include "ptx/module.h"

/* Reports the first fault and returns NULL. The module points into `name` and `text`, which need
 * not end in a NUL. */
PtxModule *ptx_parse(Arena *arena, Diag *diag, const char *name, const char *text, size_t size);
/* The same, except that the instructions of a target above sm_80 are read only for their names,
 * and a variable may be too large for its state space. */
PtxModule *ptx_parse_for_linking(Arena *arena, Diag *diag, const char *name, const char *text,
                                 size_t size);
