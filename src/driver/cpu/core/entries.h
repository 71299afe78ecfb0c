/* The CPU driver's entries. Defining cpu_cuNAME anywhere in this folder puts it in the table. */
#pragma once

#include "driver/table.h"

#define AS_CPU_PROTOTYPE(name, ...) __typeof__(name) cpu_##name;
DRIVER_API(AS_CPU_PROTOTYPE)
#undef AS_CPU_PROTOTYPE

void cpu_hold_stream(CUstream handle, bool is_held);
