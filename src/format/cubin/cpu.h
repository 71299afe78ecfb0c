/* The kinds of CPU that cubins are built for. */
#pragma once

#include <stdbool.h>

#include "format/cubin/cubin.h"

/* The best kind that this machine runs. */
CubinCpu cubin_host_cpu(void);
bool cubin_cpu_runs_here(CubinCpu cpu);

/* NULL for an unknown kind. */
const char *cubin_cpu_name(CubinCpu cpu);
/* Takes those names, and "native". */
bool cubin_cpu_parse(const char *name, CubinCpu *cpu);

/* The exit status of `heddle-as --must-run` for a kernel that uses something that the CPU lacks. */
enum { CUBIN_CPU_REFUSES = 3 };

/* For a kernel with at most this many bytes of PTX, starting the assembler is most of the cost. */
enum { CUBIN_SMALL_KERNEL_PTX = 4 << 10 };
