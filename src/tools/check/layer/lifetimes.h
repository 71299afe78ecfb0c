/* Objects as they are allocated and freed, by the host and by kernels; and those that never are. */
#pragma once

#include "driver/tool.h"

void lifetimes_wrap(DriverTable *table);
void lifetimes_report_leaks(void);

/* For CpuTool. */
void lifetimes_allocated(const Allocation *allocation);
void lifetimes_freed(const Allocation *allocation);
void lifetimes_module_loaded(const Module *module);
CubinService service_checked_malloc, service_checked_free;
