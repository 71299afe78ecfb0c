/* Device memory that other processes map. As on a GPU, whole granules are shared. */
#pragma once

#include "driver/cpu/memory/memory.h"

/* Whether cuIpcGetMemHandle takes it. */
bool ipc_can_export(const Allocation *allocation);

/* Frees what cuMemPoolImportPointer gave. The result is a handle, which the caller releases once
 * nothing uses the memory; NULL for any other address. */
void *ipc_take_from_pool(CUdeviceptr address);
