/* What the calls that need no current context ask of a library. */
#pragma once

#include "driver/cpu/module/module.h"

/* Gives handles for the first kernels of `cubin`, which is the library's code. */
CUresult library_list_kernels(CUkernel *kernels, unsigned capacity, CUlibrary library,
                              const CubinModule *cubin);
/* Sets an attribute of the kernel in each context of the device, now and when one loads it. */
CUresult library_keep_attribute(CUkernel kernel, const Device *device,
                                CUfunction_attribute attribute, int value);
