/* Which device may reach which memory. The devices share their pages, so the driver must check. */
#pragma once

#include "driver/cpu/memory/memory.h"

/* What work on `device` may do to the memory, where `peers` is its context's. */
CUmemAccess_flags peers_access(const Allocation *memory, const Device *device, uint64_t peers);
/* The call that would grant more. */
const char *peers_granting_call(const Allocation *memory);
/* Lets more devices reach the memory of an allocation node. */
void peers_grant(CUdeviceptr address, const CUmemAccessDesc *grants, size_t count);
/* What each device may do to a pool's memory. Returns the number of devices. */
size_t peers_list_grants(const MemoryPool *pool, CUmemAccessDesc grants[DEVICE_MAX_COUNT]);
/* For Op.borrows: what work in `context` borrows by using that address. */
uint64_t peers_borrowing(const Context *context, CUdeviceptr address);
