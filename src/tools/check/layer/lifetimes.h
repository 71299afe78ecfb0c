/* Objects as they are allocated and freed, by the host and by kernels; and those that never are. */
#pragma once

#include "driver/tool.h"

void lifetimes_wrap(DriverTable *table);
void lifetimes_freed_late(const void *pointer);
void lifetimes_report_leaks(void);

/* For CpuTool. */
void lifetimes_allocated(const ToolAllocation *allocation);
void lifetimes_freed(const ToolAllocation *allocation);
void lifetimes_module_loaded(const ToolModule *module);
/* Wraps malloc and free in kernels. */
void lifetimes_install_services(CubinService *services[CUBIN_SERVICE_COUNT]);
