/* printf in kernels. As with a GPU, the text appears when the host next waits. */
#pragma once

#include "format/cubin/cubin.h"

CubinService service_printf;

/* Writes what has been printed to stdout. */
void print_flush(void);
