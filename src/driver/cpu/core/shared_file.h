/* Files in memory that other processes open by the name in an IPC handle. */
#pragma once

#include <cuda.h>
#include <sys/types.h>

#include "base/util.h"

/* The start of every IPC handle. */
typedef struct SharedFileName {
    uint32_t magic;
    int32_t process, fd;
    uint64_t inode; /* which tells a later file with the same descriptor from this one */
} SharedFileName;

typedef enum SharedFileKind { SHARED_MEMORY, SHARED_EVENT } SharedFileKind;

/* Empty; or -1. */
int shared_file_create(SharedFileKind kind);
bool shared_file_grow(int fd, uint64_t size);
SharedFileName shared_file_name(SharedFileKind kind, int fd);
/* Opens another process's file, which must have at least `size` bytes. Says why it cannot. */
CUresult shared_file_open(SharedFileKind kind, const SharedFileName *name, uint64_t size, int *fd);
