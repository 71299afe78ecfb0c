/* Memory from cuMemMap. */
#pragma once

#include "driver/cpu/core/device.h"

/* What cuMemSetAccess last gave that device at that address. */
CUmemAccess_flags virtual_memory_access(CUdeviceptr address, const Device *device);
