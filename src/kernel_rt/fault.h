#pragma once

#include "format/cubin/services.h"

/* Ends the launch, through the driver. `values` has the fault's arguments, or is NULL. */
static inline _Noreturn void exec_fault(CubinContext *context, uint32_t lanes, CubinFault cause,
                                        CubinLanes *values)
{
    context->launch->services[CUBIN_SERVICE_FAULT](context, lanes, cause, values);
    __builtin_unreachable();
}
