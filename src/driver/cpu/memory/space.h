/* The device's address space.
 *
 * A device address is the real address less a constant, which kernels add back as they address
 * memory. So a host pointer faults in a kernel and a device pointer faults on the host, at no cost.
 * Pinned and managed memory is mapped at both addresses. Registered memory cannot be, so its
 * device address is its real one, and launch/pointers.c leads kernels to it. */
#pragma once

#include "base/util.h"

enum { SPACE_GRANULE = 2 << 20 };

typedef enum Zone {
    ZONE_DEVICE,
    ZONE_INTERNAL, /* variables and the driver's own, out of reach of an array's overrun */
    ZONE_SHARED_WITH_HOST,
    ZONE_RESERVED, /* for cuMemAddressReserve */
    ZONE_SCRATCH,  /* shared and local memory */
    ZONE_COUNT,
} Zone;

typedef struct Space {
    uint64_t bias;
    uint64_t bounds[ZONE_COUNT + 1]; /* the device address at which each zone starts */
} Space;

extern Space space;

/* Finds room in the process. Nothing is reserved, so a limit on address space is no obstacle. */
bool space_init(void);

static inline bool space_contains(uint64_t address)
{
    return address >= space.bounds[0] && address < space.bounds[ZONE_COUNT];
}

/* Where the driver itself reads and writes the address of an allocation. */
static inline void *space_real(uint64_t address)
{
    return (void *)(uintptr_t)(address + (space_contains(address) ? space.bias : 0));
}

static inline uint64_t space_address(const void *real)
{
    return (uintptr_t)real - space.bias;
}

static inline bool space_is_in(uint64_t address, Zone zone)
{
    return address >= space.bounds[zone] && address < space.bounds[zone + 1];
}

/* A file in memory, to be mapped more than once; or -1. */
int space_new_file(size_t size);
