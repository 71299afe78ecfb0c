/* A file's times, in nanoseconds since 1970. Systems name these fields differently. */
#pragma once

#include <sys/stat.h>

#include "base/util.h"

static inline int64_t timespec_ns(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t file_modified_ns(const struct stat *status)
{
    return timespec_ns(status->st_mtim);
}

/* Of the last change to its contents or attributes. No program can set this one. */
static inline int64_t file_changed_ns(const struct stat *status)
{
    return timespec_ns(status->st_ctim);
}
