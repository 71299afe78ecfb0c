/* printf in kernels. Its text is held until the host waits. */
#pragma once

#include <stddef.h>

#include "format/cubin/cubin.h"

/* One for each running block, which starts zeroed but for `readable`. Free `bytes` at its end. */
typedef struct PrintBuffer {
    const char *(*readable)(uint64_t address); /* where a device address can be read */
    char *bytes;
    size_t length, capacity;
    uint32_t lanes; /* the one whose memory is being read, if any: a wild pointer faults there */
    bool has_lost_text;    /* for want of memory */
    bool has_garbled_text; /* a format had a conversion that a GPU lacks */
} PrintBuffer;

/* The local memories of a warp may be interleaved in units of `granule` bytes, which is the
 * service's imm. Its second value is then the address of a thread's first byte, and its third says
 * how far into the thread's own `bytes` the arguments begin. A granule of 0 means plain memory. */
typedef struct LocalLayout {
    uint32_t granule, bytes;
} LocalLayout;

/* Formats one warp's calls into the buffer. `values` are those of the service PRINTF. */
void print_format(PrintBuffer *buffer, uint32_t mask, CubinLanes *values, LocalLayout layout);
/* Adds the buffer's text to what is held. */
void print_hold(const PrintBuffer *buffer);
/* Writes what is held to stdout. */
void print_flush(void);
