/* Reading a module for the sake of a few of its kernels. */
#pragma once

#include "ptx/module.h"

/* Whether the name is in a list that has commas between its items. */
bool ptx_list_has(const char *list, const char *name);

/* About how long the kernel's own text is, found without parsing; 0 if there is no such kernel. */
size_t ptx_kernel_bytes(const char *text, const char *name);

/* As ptx_parse, but the functions that the listed kernels cannot reach are marked as left out, and
 * faults in their instructions may go unseen. Everything is numbered as in the whole module. */
PtxModule *ptx_parse_kernels(Arena *arena, Diag *diag, const char *name, const char *text,
                             size_t size, const char *kernels);
