#pragma once

#include "format/cubin/cubin.h"

/* One warp's part of an atomic access. */
void exec_atomic(const CubinAccess *access, uint32_t mask, const uint64_t *addresses, char *data);
