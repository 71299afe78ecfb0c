/* The pointers that kernels cannot simply follow: to registered memory, which lies outside the
 * device's address space, and to another device's, which must fault without peer access. */
#pragma once

#include "driver/cpu/launch/grid.h"

/* Needs the grid's packed arguments. Translates those that point to registered memory, where the
 * kernel cannot tell. If it may come upon such pointers otherwise, gives the launch a resolver. */
void pointers_prepare(Grid *grid);
