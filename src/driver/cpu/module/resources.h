/* The registers and stack that a kernel would have on a GPU, estimated from its PTX. */
#pragma once

#include "driver/cpu/module/module.h"

/* What the device reports. Unless a card is emulated, a kernel has too few registers to limit it.
 */
GpuResources function_resources(const Function *function);

/* The launch's error if the emulated card lacks the registers for such a block. With none emulated,
 * the checker gets a warning instead. */
CUresult function_check_registers(Function *function, uint32_t threads);
