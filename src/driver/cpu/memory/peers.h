/* Which device may reach which memory. The devices share their pages, so the driver must check. */
#pragma once

#include "driver/cpu/memory/memory.h"

/* What work on `device` may do to the memory, where `peers` is its context's. */
CUmemAccess_flags peers_access(const Allocation *memory, const Device *device, uint64_t peers);
/* The call that would grant more. */
const char *peers_granting_call(const Allocation *memory);
/* For Op.borrows: what work in `context` borrows by using that address. */
uint64_t peers_borrowing(const Context *context, CUdeviceptr address);
